"""The scores for how good a harness is at its job. Each is a heuristic over a few stated signals."""

from collections import Counter
from collections.abc import Sequence

from homolog.model.finding import Finding
from homolog.model.inventory import Inventory
from homolog.score.signal import Signal, tally

USD_PER_MILLION_TOKENS = 3.0
TOKENS_PER_WORD = 1.4
TOKENS_PER_SERVER = 2000  # Its tools' descriptions, which cannot be seen without starting it.
TOKENS_OF_THE_HOST = 3000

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
_USABLE_WORDS = (150, 3000)


def harness_fit(inventory: Inventory) -> Signal:
    found, missing = inventory.repository.found, inventory.repository.missing
    named = len(found) + len(missing)
    # One imagined hit and one miss keep a single reference from swinging the score.
    share = (len(found) + 1) / (named + 2)
    reason = f"{len(found)} of the {named} paths, scripts and toolchains that it names are there"
    gaps = f" (not {', '.join(missing[:3])})" if missing else ""
    return tally(
        [
            (80 * share, reason + gaps if named else "names no path, script or toolchain to check"),
            (4 * min(5, len(found)), "is written for this repository"),
        ]
    )


def compile_confidence(inventory: Inventory, findings: Sequence[Finding]) -> Signal:
    files = {item.path for item in inventory.items()} | {s.path for s in inventory.skipped if s.unreadable}
    broken = {s.path for s in inventory.skipped if s.unreadable}
    broken |= {finding.path for finding in findings if finding.rule == "unloadable-file"}
    idle = sum(finding.rule in ("ignored-rule", "ignored-file", "missing-reference") for finding in findings)
    return tally(
        [
            (100, "to start"),
            (-min(30, 10 * len(broken)), f"files that cannot be loaded: {len(broken)}"),
            (-50 * len(broken) / max(1, len(files)), f"of {len(files)} in all"),
            (-min(20, 2 * idle), f"rules, files or references with no effect: {idle}"),
        ]
    )


def task_coverage(words: Counter[str]) -> Signal:
    covered = [task for task, names in _TASKS.items() if any(name in words for name in names.split())]
    lacking = [task for task in _TASKS if task not in covered]
    reason = f"provides for {', '.join(covered)}" + (f"; not {', '.join(lacking)}" if lacking else "")
    return tally([(100 * len(covered) / len(_TASKS), reason)])


def memory_usefulness(inventory: Inventory) -> Signal:
    total = sum({prompt.digest: prompt.words for prompt in inventory.instructions}.values())
    if not total:
        return Signal(0, ["has no standing instructions"])
    least, most = _USABLE_WORDS
    standing = _standing_words(inventory)
    named = len(inventory.repository.found) + len(inventory.repository.missing)
    headings = sum(len(prompt.titles) for prompt in inventory.instructions)
    return tally(
        [
            (30, "has standing instructions"),
            (30 * min(1, total / least), f"of {total:,} words"),
            (3 * min(10, named), f"they name {named} paths, scripts and toolchains"),
            (2 * min(5, headings), "they have headings"),
            (-30 * max(0, 1 - most / max(1, standing)), f"{standing:,} words load in every session"),
        ]
    )


def cost_per_run(inventory: Inventory) -> Signal:
    summaries = sum(len(text.split()) for text in {prompt.description for prompt in inventory.invocable})
    tokens = {
        "the host's own prompt": TOKENS_OF_THE_HOST,
        "standing instructions": round(_standing_words(inventory) * TOKENS_PER_WORD),
        "descriptions": round(summaries * TOKENS_PER_WORD),
        "servers' tools": len({server.name for server in inventory.servers if server.enabled})
        * TOKENS_PER_SERVER,
    }
    evidence = [f"{count:,} tokens for {part}" for part, count in tokens.items() if count]
    price = f"at ${USD_PER_MILLION_TOKENS:g} a million"
    return Signal(round(sum(tokens.values()) * USD_PER_MILLION_TOKENS / 1e6, 4), [*evidence, price])


def _standing_words(inventory: Inventory) -> int:
    """Count what the host that loads the most puts into every session."""
    by_host: Counter[str] = Counter()
    for prompt in inventory.instructions:
        by_host[prompt.host] += prompt.words if prompt.always and not prompt.scope else 0
    return max(by_host.values(), default=0)
