"""The scores for how good a harness is at its job. Each is a heuristic over a few stated signals."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from homolog.model.finding import Finding
from homolog.model.inventory import Inventory
from homolog.score.signal import Points, Signal, out_of_100

USD_PER_MILLION_TOKENS = 3.0
TOKENS_PER_WORD = 1.4
TOKENS_PER_SERVER = 2000  # Its tools' descriptions, which cannot be seen without starting it.
TOKENS_OF_THE_HOST = 3000

# Each everyday task, and the words that speak of it.
_TASKS = {
    "plan": "plan planning planner design architect architecture spec requirements",
    "build": "build implement implementation implementer develop development compile",
    "test": "test tests testing tester tdd qa coverage",
    "review": "review reviewer reviews lint linting critic",
    "debug": "debug debugging debugger troubleshoot troubleshooting bug bugs diagnose incident",
    "document": "document documentation docs readme",
    "secure": "security secure secrets vulnerability threat",
    "release": "release releases releasing deploy deployment publish changelog",
}
TASK_WORDS = frozenset(" ".join(_TASKS.values()).split())

_ENOUGH_WORDS = 150  # Shorter instructions earn a part of their points.
_TOO_MANY_WORDS = 3000  # Instructions lose points when more than this loads in every session.
_FINDINGS_OF_NO_EFFECT = ("ignored-rule", "ignored-file", "missing-reference")


class _Rate(NamedTuple):
    """So many points for each of something, up to a limit."""

    each: int
    most: int

    def points_for(self, number: int) -> int:
        return min(self.most, self.each * number)


_FOUND_REFERENCES = _Rate(each=4, most=20)
_BROKEN_FILES = _Rate(each=10, most=30)
_THINGS_OF_NO_EFFECT = _Rate(each=2, most=20)
_NAMED_REFERENCES = _Rate(each=3, most=30)
_HEADINGS = _Rate(each=2, most=10)

# These are given, or taken off, in proportion to a share from 0 to 1.
_FOR_ALL_REFERENCES_FOUND = 80
_FOR_ALL_FILES_BROKEN = 50
_FOR_ENOUGH_WORDS = 30
_FOR_EXCESS_WORDS = 30


def harness_fit(inventory: Inventory) -> Signal:
    found = inventory.repository.found
    missing = inventory.repository.missing
    named = len(found) + len(missing)
    if named:
        reason = f"{len(found)} of the {named} paths, scripts and toolchains that it names are there"
    else:
        reason = "names no path, script or toolchain to check"
    if missing:
        reason += f" (not {', '.join(missing[:3])})"
    # Counting one more found and one more missing keeps a single reference from swinging the score.
    share_found = (len(found) + 1) / (named + 2)
    points = [
        Points(_FOR_ALL_REFERENCES_FOUND * share_found, reason),
        Points(_FOUND_REFERENCES.points_for(len(found)), "is written for this repository"),
    ]
    return out_of_100(points)


def compile_confidence(inventory: Inventory, findings: Sequence[Finding]) -> Signal:
    unreadable = {skipped.path for skipped in inventory.skipped if skipped.unreadable}
    unloadable = {finding.path for finding in findings if finding.rule == "unloadable-file"}
    files = len(unreadable | {item.path for item in inventory.items()})
    broken = len(unreadable | unloadable)
    idle = sum(finding.rule in _FINDINGS_OF_NO_EFFECT for finding in findings)
    points = [
        Points(100, "to start"),
        Points(-_BROKEN_FILES.points_for(broken), f"files that cannot be loaded: {broken}"),
        Points(-_FOR_ALL_FILES_BROKEN * broken / max(1, files), f"of {files} in all"),
        Points(-_THINGS_OF_NO_EFFECT.points_for(idle), f"rules, files or references with no effect: {idle}"),
    ]
    return out_of_100(points)


def task_coverage(words: Counter[str]) -> Signal:
    covered = [task for task, names in _TASKS.items() if any(name in words for name in names.split())]
    lacking = [task for task in _TASKS if task not in covered]
    reason = f"provides for {', '.join(covered)}"
    if lacking:
        reason += f"; not {', '.join(lacking)}"
    return out_of_100([Points(100 * len(covered) / len(_TASKS), reason)])


def memory_usefulness(inventory: Inventory) -> Signal:
    # A text that several hosts load counts once.
    words_by_text = {prompt.digest: prompt.words for prompt in inventory.instructions}
    total = sum(words_by_text.values())
    if not total:
        return Signal(0, ["has no standing instructions"])
    standing = _standing_words(inventory)
    excess = max(0, 1 - _TOO_MANY_WORDS / max(1, standing))
    named = len(inventory.repository.found) + len(inventory.repository.missing)
    headings = sum(len(prompt.titles) for prompt in inventory.instructions)
    points = [
        Points(30, "has standing instructions"),
        Points(_FOR_ENOUGH_WORDS * min(1, total / _ENOUGH_WORDS), f"of {total:,} words"),
        Points(_NAMED_REFERENCES.points_for(named), f"they name {named} paths, scripts and toolchains"),
        Points(_HEADINGS.points_for(headings), "they have headings"),
        Points(-_FOR_EXCESS_WORDS * excess, f"{standing:,} words load in every session"),
    ]
    return out_of_100(points)


def cost_per_run(inventory: Inventory) -> Signal:
    descriptions = {prompt.description for prompt in inventory.invocable}
    description_words = sum(len(text.split()) for text in descriptions)
    servers = {server.name for server in inventory.servers if server.enabled}
    tokens = {
        "the host's own prompt": TOKENS_OF_THE_HOST,
        "standing instructions": round(_standing_words(inventory) * TOKENS_PER_WORD),
        "descriptions": round(description_words * TOKENS_PER_WORD),
        "servers' tools": len(servers) * TOKENS_PER_SERVER,
    }
    evidence = [f"{count:,} tokens for {part}" for part, count in tokens.items() if count]
    evidence.append(f"at ${USD_PER_MILLION_TOKENS:g} a million")
    usd = sum(tokens.values()) * USD_PER_MILLION_TOKENS / 1e6
    return Signal(round(usd, 4), evidence)


def _standing_words(inventory: Inventory) -> int:
    """Count the words that load in every session, on the host that loads the most."""
    by_host: Counter[str] = Counter()
    for prompt in inventory.instructions:
        if prompt.always and not prompt.scope:
            by_host[prompt.host] += prompt.words
    return max(by_host.values(), default=0)
