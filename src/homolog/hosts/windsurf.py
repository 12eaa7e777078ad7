"""Windsurf, which also looks under the name Devin."""

from functools import partial

from homolog.hosts.claude.skills import read_skill
from homolog.hosts.host import Host
from homolog.read.file import Source, config, hooks
from homolog.read.hooks import read_hooks_file
from homolog.read.node import Node
from homolog.read.prompts import (
    Fields,
    read_command,
    read_instructions,
    read_rule,
)
from homolog.read.servers import ServerRules
from homolog.read.settings import read_frontmatter_settings, read_ignore_file
from homolog.semantics.common_settings import FEWER_PROMPTS
from homolog.semantics.settings import Ladder


def _is_always_on(header: Node) -> bool:
    return header["trigger"].text in ("", "always_on")


def _workflow(header: Node) -> Fields:
    read_frontmatter_settings(header, "auto_execution_mode")
    return {}


HOST = Host(
    name="windsurf",
    title="Windsurf",
    sources=(
        Source(".windsurfrules", read_instructions),
        Source(".windsurf/rules/**/*.md", partial(read_rule, always=_is_always_on)),
        Source(".devin/rules/**/*.md", partial(read_rule, always=_is_always_on)),
        Source(".windsurf/workflows/*.md", partial(read_command, extras=_workflow)),
        Source(".windsurf/skills/*/SKILL.md", read_skill),
        Source(".devin/skills/*/SKILL.md", read_skill),
        hooks(".windsurf/hooks.json", read_hooks_file),
        config(".devin/mcp_config.json", ServerRules(has_switch=True).read_file),
        config(".codeiumignore", read_ignore_file),
        config(".windsurfignore", read_ignore_file),
        config(".devinignore", read_ignore_file),
    ),
    folders=(".windsurf", ".devin", ".devin-plugin"),
    settings=(
        Ladder(
            "frontmatter.auto_execution_mode", steps=(("0", "1"), "2", "3"), default="1", effect=FEWER_PROMPTS
        ),
    ),
)
