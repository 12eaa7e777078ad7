"""The standards that several hosts load: AGENTS.md and Agent Skills."""

from homolog.hosts.claude.skills import read_skill
from homolog.hosts.host import Host
from homolog.read.file import Source
from homolog.read.prompts import read_importing_instructions
from homolog.semantics.common_settings import INVOKES_BY_ITSELF
from homolog.semantics.settings import LooseWhenOn

HOST = Host(
    name="shared",
    title="any host that reads AGENTS.md or .agents/",
    sources=(
        Source("AGENTS.md", read_importing_instructions),
        Source(".agents/skills/**/SKILL.md", read_skill),
    ),
    folders=(".agents",),
    is_standard=True,
    settings=(
        LooseWhenOn("skillMetadata.policy.allow_implicit_invocation", default=True, effect=INVOKES_BY_ITSELF),
    ),
)
