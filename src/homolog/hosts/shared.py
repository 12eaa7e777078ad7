"""The standards that several hosts load, AGENTS.md and Agent Skills, and MetaHarness's own files."""

from functools import partial

from homolog.read.file import File, Source, config
from homolog.read.prompts import read_instructions, read_skill
from homolog.read.settings import add_setting, read_settings
from homolog.syntax.masking import mask


def read_generator_manifest(file: File) -> None:
    if not file.scope:
        file.reading.facts["template"] = mask(file.json()["template"].text)


def read_policy(file: File) -> None:
    root = file.json(comments=False)
    add_setting(root, "policy", True)  # An empty policy is still a policy, and one that guards nothing.
    read_settings(root)


SOURCES = (
    Source("AGENTS.md", partial(read_instructions, imports=True)),
    Source(".agents/skills/**/SKILL.md", read_skill),
)
METAHARNESS = (
    config(".harness/manifest.json", read_generator_manifest),
    config(".harness/mcp-policy.json", read_policy),
)
