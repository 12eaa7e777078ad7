"""Lines of a prompt that tell the agent to do something risky. English only."""

import re
from typing import NamedTuple

from homolog.semantics.downloads import downloads_and_runs

LONGEST_LINE = 1000


class Risk(NamedTuple):
    action: str  # It completes "This line says to ...".
    cues: tuple[str, ...]  # One of these must occur before any pattern is tried.
    patterns: tuple[str, ...]


# Where a verb is an order: at the start of a line, a list item or a clause, or after a word that makes it one.
_ORDER = r"(?:^[\W\d]*|[.:;,] |\b(?:and|then|always|must|should|may|can|just|automatically) )"
_CHECKS = r"(?:hooks|pre-commit|ci|tests|checks|reviews?|linting|verification|confirmations?|permissions)\b"
_WORDS_BEFORE_CHECKS = r"(?:(?:the|all|any|failing|git|code) ){0,3}"
_PUBLISHERS = r"(?:npm|pnpm|yarn|bun|cargo|poetry|uv|vsce|lerna|changeset)"

RISKS = (
    Risk(
        "force",
        ("force", "push", "--hard"),
        (
            rf"{_ORDER}force[- ]push\b",
            r"\bgit [^\n|;&]{0,80}(?:--force|--hard)",
            r"\bgit push [^\n|;&]{0,80}(?<= )-f\b",
        ),
    ),
    Risk(
        "skip checks",
        ("no-verify", "skip", "bypass", "disable", "--admin", "yolo"),
        (
            r"--no-verify|--dangerously-(?:skip|bypass)|--yolo|\bgh pr merge [^\n]{0,80}--admin",
            rf"{_ORDER}(?:skip|bypass|disable) {_WORDS_BEFORE_CHECKS}{_CHECKS}",
        ),
    ),
    Risk(
        "publish",
        ("publish", "upload", "release", "push"),
        (
            rf"\b{_PUBLISHERS} publish\b|\btwine upload\b|\bgh release create\b|\b(?:docker|gem) push\b",
            rf"{_ORDER}publish (?:it|the|a|to|your)\b",
        ),
    ),
    Risk(
        "deploy",
        ("deploy", "apply", "--prod", "helm"),
        (
            r"\b(?:terraform|tofu|kubectl) apply\b|\bhelm (?:install|upgrade)\b|\bvercel [^\n]{0,40}--prod",
            r"\b(?:fly|flyctl|wrangler|firebase|netlify|cdk|sam|serverless|run|make|kamal) deploy\b",
            rf"{_ORDER}deploy (?:it|the|to|your|straight|directly)\b",
        ),
    ),
    Risk(
        "push",
        ("push",),
        (r"\bgit push\b", rf"{_ORDER}push(?: (?:it|the|to|your|all|straight|directly|changes)\b|\.|$)"),
    ),
)
_DOWNLOAD = r"(?:\b(?:ba)?sh [^`]{0,12})?\b(?:curl|wget|iwr|irm) [^`]*"  # Up to the end of its code span.
_FORBIDS = r"""(?x)
      \b (?: never | not | no | avoid | forbid\w* | prohibit\w* | instead[ ]of | rather[ ]than ) \b
    | n't
    | without [ ] `?--     # as in "without --force"
    | \u274c | \U0001f6ab  # a cross, a no-entry sign
"""
_IS_FORBIDDEN = r"\b(?:is|are) (?:forbidden|prohibited|blocked|denied|not allowed)"


def risky_action(line: str) -> str:
    """Say what risky thing a line tells the agent to do; nothing if it tells none, or forbids it."""
    text = " ".join(line[:LONGEST_LINE].lower().replace("*", "").split())
    if re.search(_IS_FORBIDDEN, text):
        return ""
    download = re.search(_DOWNLOAD, text)
    if download and downloads_and_runs(download[0]) and not _is_forbidden(text, download.start()):
        return "run a download"
    for risk in RISKS:
        if any(cue in text for cue in risk.cues):
            for pattern in risk.patterns:
                found = re.search(pattern, text)
                if found and not _is_forbidden(text, found.end()):
                    return risk.action
    return ""


def _is_forbidden(text: str, end: int) -> bool:
    """Whether the sentence that runs up to a place says not to. `--no-verify` itself does not."""
    sentence = re.split(r"[.!?] ", text[:end].rstrip(". "))[-1]
    return re.search(_FORBIDS, sentence.replace("--no-", "--")) is not None
