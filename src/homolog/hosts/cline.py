"""Cline."""

from functools import partial

from homolog.hosts.claude.skills import read_skill
from homolog.hosts.host import Host
from homolog.read.file import Source, config
from homolog.read.prompts import (
    has_no_paths,
    read_command,
    read_instructions,
    read_rule,
)
from homolog.read.settings import read_ignore_file

HOST = Host(
    name="cline",
    title="Cline",
    sources=(
        Source(".clinerules", read_instructions),
        Source(".clinerules/workflows/*.md", read_command),
        Source(".clinerules/skills/*/SKILL.md", read_skill),
        Source(".clinerules/*.md", partial(read_rule, always=has_no_paths)),
        Source(".cline/skills/*/SKILL.md", read_skill),
        config(".clineignore", read_ignore_file),
    ),
    folders=(".cline", ".clinerules"),
)
