"""Roo Code."""

from functools import partial

from homolog.hosts.claude.skills import read_skill
from homolog.hosts.host import Host
from homolog.read.file import HostFile, Source, config
from homolog.read.prompts import (
    add_prompt,
    has_no_paths,
    read_command,
    read_instructions,
    read_rule,
)
from homolog.read.servers import ServerRules


def _read_rule_of_one_mode(file: HostFile) -> None:
    add_prompt(file.blank(), "instructions", file.relative, file.text, always=False)


HOST = Host(
    name="roo",
    title="Roo",
    sources=(
        Source(".roorules", read_instructions),
        Source(".roo/rules/**/*.md", partial(read_rule, always=has_no_paths)),
        Source(".roo/rules-*/**/*.md", _read_rule_of_one_mode),
        Source(".roo/commands/*.md", read_command),
        Source(".roo/skills/*/SKILL.md", read_skill),
        config(".roo/mcp.json", ServerRules(has_switch=True).read_file),
    ),
    folders=(".roo",),
)
