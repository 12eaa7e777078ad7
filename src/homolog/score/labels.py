"""The fields that are names: roles, mode, the kind of work, and the kit."""

import math
import re
from collections import Counter
from functools import lru_cache
from itertools import chain

from homolog.model.inventory import Inventory
from homolog.score.quality import TASK_WORDS
from homolog.score.signal import Signal

NO_TEMPLATE = "custom"  # The template of a harness that was made from none.

# The kind of work, and words that speak of it.
_ARCHETYPES = {
    "software": "code refactor lint commit debug bug compile implement implementation build test tests testing api",
    "spec-driven": """spec specs specification prd epic epics story stories requirements roadmap milestone
        backlog proposal""",
    "frontend": """frontend ui ux css react vue component components accessibility responsive tailwind
        mobile ios android""",
    "devops": """devops deploy deployment kubernetes docker terraform infrastructure incident runbook runbooks
        postmortem oncall cloud aws helm monitoring observability sre alerts""",
    "security": "security vulnerability vulnerabilities threat owasp penetration cve exploit encryption secrets",
    "data-pipeline": "dataset datasets etl sql database warehouse training ml embeddings analytics inference",
    "ai-agent-framework": "swarm orchestrator orchestration llm coordinator consensus hive agentic federation",
    "research": "research literature hypothesis experiment paper papers sources synthesis citations",
    "writing": "documentation docs blog writer writing tutorial editorial narrative lesson tutor quiz",
    "consulting": """business customer customers client sales marketing campaign legal contract contracts counsel
        compliance ticket tickets billing finance revenue strategy crm lead leads invoice trading patient""",
}
_ARCHETYPE_OF_WORD = {word: archetype for archetype, words in _ARCHETYPES.items() for word in words.split()}
_TELLING = TASK_WORDS.union(_ARCHETYPE_OF_WORD)

# A kit, and how the names of the agents, skills, commands and servers that it installs begin.
_KITS = {
    "spec-kit": ("speckit",),
    "bmad": ("bmad",),
    "claude-flow": ("claude-flow", "ruflo", "sparc", "hive-mind", "ruv-swarm"),
    "gsd": ("gsd",),
    "openspec": ("openspec", "opsx"),
    "cc-sdd": ("kiro:", "kiro-"),
    "ccpm": ("pm:epic-", "pm:prd-"),
    "task-master": ("tm:", "taskmaster", "task-master"),
    "agent-os": ("agent-os",),
    "superclaude": ("sc:",),
    "laravel-boost": ("laravel-boost",),
}


def topology(inventory: Inventory) -> Signal:
    roles = sorted(
        {prompt.role for prompt in inventory.invocable} | {server.role for server in inventory.servers}
    )
    return Signal(roles, [f"{len(roles)} distinct agents, skills, commands and servers"])


def mode(inventory: Inventory) -> Signal:
    servers = {server.name for server in inventory.servers}
    if servers:
        return Signal("CLI + MCP", [f"declares {len(servers)} MCP servers"])
    return Signal("CLI", ["declares no MCP servers"])


def topic_words(inventory: Inventory) -> Counter[str]:
    """Count, for each telling word, the prompts that have it in their name, description or headings."""
    texts = {" ".join((p.name, p.description, *p.titles)).lower() for p in inventory.prompts}
    return Counter(chain.from_iterable(map(_telling_words, texts)))


@lru_cache(maxsize=2**14)
def _telling_words(text: str) -> tuple[str, ...]:
    """Find the words that speak of a task or a kind of work. The next revision has most of the same texts."""
    return tuple(_TELLING.intersection(re.findall("[a-z]+", text)))


def archetype(words: Counter[str]) -> Signal:
    weights: dict[str, float] = dict.fromkeys(_ARCHETYPES, 0.0)
    for word in sorted(words.keys() & _ARCHETYPE_OF_WORD.keys()):
        # The square root makes several different words outweigh one that many prompts repeat.
        weights[_ARCHETYPE_OF_WORD[word]] += math.sqrt(words[word])
    best = max(weights, key=lambda name: weights[name])
    if not weights[best]:
        return Signal("general-harness", ["no word of any kind of work"])
    seen = [word for word in _ARCHETYPES[best].split() if word in words]
    seen.sort(key=lambda word: -words[word])
    return Signal(f"{best}-harness", [f"speaks of {', '.join(seen[:5])}"])


def template(inventory: Inventory) -> Signal:
    if inventory.repository.template:
        return Signal(inventory.repository.template, ["named in .harness/manifest.json"])
    names = sorted({p.name.lower() for p in inventory.prompts} | {s.name.lower() for s in inventory.servers})
    parts = {kit: [name for name in names if name.startswith(starts)] for kit, starts in _KITS.items()}
    best = max(parts, key=lambda kit: len(parts[kit]))
    if not parts[best]:
        return Signal(NO_TEMPLATE, ["no manifest and no known kit"])
    return Signal(best, [f"has {len(parts[best])} of the kit's parts, such as {parts[best][0]}"])
