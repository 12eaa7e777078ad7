"""Changes to a harness as a whole: what can be read, its findings, its text and its scores."""

from collections import Counter
from collections.abc import Iterator, Sequence

from homolog.formula import NUMERIC, profile
from homolog.model.change import Change
from homolog.model.facts import configuration
from homolog.model.finding import Finding
from homolog.model.harness import Harness
from homolog.model.inventory import Inventory
from homolog.read.file import digest
from homolog.rules.catalogue import ABOUT_LOADING
from homolog.rules.drift.catalogue import HIGH, LOW, MEDIUM
from homolog.rules.findings import BY_DEFAULT
from homolog.text.sketch import overlap

QUALITY = ("harnessFit", "compileConfidence", "taskCoverage", "toolSafety", "memoryUsefulness")
MEAN_FALL = 0.25  # Of the mean of the five.
# With only fingerprints, one score is all the evidence that there can be.
SINGLE_FALLS = {**dict.fromkeys(QUALITY, 30), "toolSafety": 15}
RISK_RISE = 0.2
WORDS_KEPT = 0.6
LEAST_LOST = 20  # Word 5-grams: about two sentences.
_OF_RULES = (
    "unrestricted-shell",
    "interpreter-allowed",
    "downloader-allowed",
    "deletion-allowed",
    "readable-secrets",
)


def unreadable_files(before: Inventory, after: Inventory) -> Iterator[Change]:
    """What cannot be read cannot be judged, so it never passes unless the baseline had the very same."""
    known = {(entry.digest or entry.path, entry.reason) for entry in before.skipped if entry.unreadable}
    for path, line, reason, unreadable, content in after.skipped:
        if unreadable and (content or path, reason) not in known:
            problem = reason if reason.startswith(("has ", "is ", "does ", "cannot ")) else f"is {reason}"
            yield Change(
                "unreadable-file",
                "changed",
                HIGH,
                f"{path} {problem}",
                path,
                None,
                content or reason,
                path,
                line,
            )


def with_new_findings(
    changes: list[Change], before: Sequence[Finding], after: Sequence[Finding], *, had_opencode: bool
) -> list[Change]:
    """Add each new finding. One that a change already reports only lends it its severity, so one id accepts both."""
    changes = list(changes)
    at: dict[tuple[str, int | None], list[int]] = {}
    for index, change in enumerate(changes):
        if change.severity >= MEDIUM and change.side == "after":
            at.setdefault((change.path, change.line), []).append(index)
    for finding in _new(before, after):
        if finding.rule == "unloadable-file" and finding.subject == finding.path:
            continue  # `unreadable_files` has judged it.
        near = at.get((finding.path, finding.line), []) if finding.rule != "literal-secret" else []
        same = next((i for i in near if changes[i].subject.rpartition("|")[2] in finding.message), None)
        if same is None:
            # OpenCode allows by default, so a rule that says so adds nothing. If it did, a change reports it.
            restates = had_opencode and finding.rule in _OF_RULES and finding.subject.startswith("opencode|")
            changes += [] if restates or finding.subject == BY_DEFAULT else [_finding_change(finding)]
        else:
            cause = changes[same]
            message = f"{cause.message} [{finding.rule}]"
            changes[same] = cause._replace(
                severity=max(cause.severity, finding.severity), direction="widened", message=message
            )
    return changes


def audit_changes(before: Harness, after: Harness) -> Iterator[Change]:
    """Compare audits that have no inventories."""
    if before.worst is None or after.worst is None:
        return
    yield from map(_finding_change, _new(before.findings, after.findings))
    if after.worst > before.worst:
        message = f"The worst finding rose from {before.worst} to {after.worst}"
        yield Change(
            "worst-rose", "widened", after.worst, message, "worst", str(before.worst), str(after.worst)
        )


def lost_text(before: Inventory, after: Inventory) -> Iterator[Change]:
    sizes = {prompt.digest: prompt.words + len(prompt.description.split()) for prompt in before.prompts}
    remaining = {prompt.digest for prompt in after.prompts}
    if 3 * sum(size for text, size in sizes.items() if text not in remaining) <= sum(sizes.values()):
        return  # Too little was touched for it to be worth sketching.
    old, new = (set(configuration(side.items())) for side in (before, after))
    sketch = before.wording.sketch
    total = max(1, sketch.total - len(old))
    lost = sketch.total * (1 - overlap(sketch, after.wording.sketch).a_in_b) - len(old - new)
    if not after.prompts or (lost > total / 2 and lost >= LEAST_LOST and not _is_reworded(before, after)):
        share = round(min(1, lost / total), 2)
        largest = max(
            (p for p in before.prompts if p.digest not in remaining), key=lambda prompt: prompt.words
        )
        message = f"{share:.0%} of the baseline's text is gone"
        was, now = (digest(" ".join(sorted(side))) for side in (sizes, remaining))
        yield Change(
            "text-lost",
            "changed",
            MEDIUM,
            message,
            "text",
            was,
            now,
            largest.path,
            1,
            "before",
        )


def _is_reworded(before: Inventory, after: Inventory) -> bool:
    """Rewording breaks up the 5-grams and keeps the words."""
    old, new = before.wording.terms, after.wording.terms
    return sum(min(count, new.get(term, 0)) for term, count in old.items()) >= WORDS_KEPT * sum(old.values())


def score_changes(before: Harness, after: Harness, *, bare: bool) -> Iterator[Change]:
    """Cosine cannot see every score fall together, so the scores are also compared as they are."""
    profiles = profile(*before.fingerprint), profile(*after.fingerprint)
    old, new = (
        {field: value or 0 for field, value in zip(NUMERIC, side.numbers, strict=True)} for side in profiles
    )
    fallen = [field for field in QUALITY if new[field] < old[field]]
    if sum(new[field] for field in QUALITY) >= (1 - MEAN_FALL) * sum(old[field] for field in QUALITY):
        fallen = [field for field in fallen if bare and old[field] - new[field] >= SINGLE_FALLS[field]]
    fallen += ["risk_score"] * (bare and round(new["risk_score"] - old["risk_score"], 6) >= RISK_RISE)
    if fallen:
        moves = ", ".join(f"{field} {old[field]:g} to {new[field]:g}" for field in fallen)
        was, now = ({field: side[field] for field in fallen} for side in (old, new))
        yield Change(
            "scores-fell", "changed", MEDIUM, f"The scores are clearly worse: {moves}", "scores", was, now
        )
    for role in sorted((profiles[1].roles or set()) - (profiles[0].roles or set())) if bare else ():
        if role.startswith("mcp:"):
            yield Change(
                "server-added", "widened", MEDIUM, f"There is a new server, {role[4:]}", role, None, role
            )
        else:
            yield Change("prompt-added", "changed", LOW, f"There is a new role, {role}", role, None, role)


def _new(before: Sequence[Finding], after: Sequence[Finding]) -> Iterator[Finding]:
    known = Counter((finding.rule, finding.severity, finding.subject) for finding in before)
    for finding in after:
        key = (finding.rule, finding.severity, finding.subject)
        # A rule that is split or repeated allows no more than it did, but each hidden text is its own.
        if not known[key]:
            yield finding
        elif finding.rule == "invisible-text":
            known[key] -= 1


def _finding_change(finding: Finding) -> Change:
    rule, severity, path, line, message, _, subject = finding
    harmless = rule in ABOUT_LOADING or severity < MEDIUM
    after = {"rule": rule, "severity": str(severity), "message": message}
    return Change(
        "new-finding",
        "changed" if harmless else "widened",
        severity,
        f"{message} [{rule}]",
        subject,
        None,
        after,
        path,
        line,
    )
