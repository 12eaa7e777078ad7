"""Windsurf, Cline, Roo and Kiro: their instructions, workflows, skills and servers."""

from functools import partial

from homolog.read.file import File, Source, config
from homolog.read.hooks import read_hooks_file
from homolog.read.prompts import read_command, read_instructions, read_rule, read_skill
from homolog.read.servers import read_servers_file


def _read_mode_rule(file: File) -> None:
    read_instructions(file, always=False)


_triggered = partial(read_rule, always=lambda header: header["trigger"].text in ("", "always_on"))
_unless_paths = partial(read_rule, always=lambda header: not header["paths"])
_steering = partial(read_rule, always=lambda header: header["inclusion"].text in ("", "always"))

WINDSURF = (
    Source(".windsurfrules", read_instructions),
    Source(".windsurf/rules/**/*.md", _triggered),
    Source(".devin/rules/**/*.md", _triggered),
    Source(".windsurf/workflows/*.md", read_command),
    Source(".windsurf/skills/*/SKILL.md", read_skill),
    Source(".devin/skills/*/SKILL.md", read_skill),
    config(".windsurf/hooks.json", read_hooks_file),
    config(".devin/mcp_config.json", read_servers_file),
)
CLINE = (
    Source(".clinerules", read_instructions),
    Source(".clinerules/workflows/*.md", read_command),
    Source(".clinerules/skills/*/SKILL.md", read_skill),
    Source(".clinerules/*.md", _unless_paths),
    Source(".cline/skills/*/SKILL.md", read_skill),
)
ROO = (
    Source(".roorules", read_instructions),
    Source(".roo/rules/**/*.md", _unless_paths),
    Source(".roo/rules-*/**/*.md", _read_mode_rule),
    Source(".roo/commands/*.md", read_command),
    Source(".roo/skills/*/SKILL.md", read_skill),
    config(".roo/mcp.json", read_servers_file),
)
KIRO = (
    Source(".kiro/steering/**/*.md", _steering),
    Source(".kiro/prompts/*.md", read_command),
    Source(".kiro/skills/*/SKILL.md", read_skill),
    config(".kiro/settings/mcp.json", read_servers_file),
)
