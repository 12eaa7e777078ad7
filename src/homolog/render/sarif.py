"""Findings and changes as SARIF 2.1.0, in the subset that GitHub code scanning reads."""

from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import quote

from homolog.model.harness import Json
from homolog.model.severity import Severity
from homolog.model.version import VERSION
from homolog.render.blocks import visible

_LEVELS = {
    Severity.CRITICAL: ("error", "9.5"),
    Severity.HIGH: ("error", "8.0"),
    Severity.MEDIUM: ("warning", "5.5"),
}
_QUIET = ("note", "2.0")


class Result(NamedTuple):
    rule: str
    title: str
    help: str
    severity: Severity
    path: str
    line: int | None
    message: str
    accepted: str | None = None  # The reason, if someone has accepted it.


def to_sarif(category: str, results: Iterable[Result], prefix: str = "") -> Json:
    """`prefix` is the way from the repository's root to the harness, which code scanning needs in each path."""
    results = sorted(results, key=lambda result: result.severity, reverse=True)
    worst = {result.rule: result for result in reversed(results)}
    driver = {
        "name": "homolog",
        "semanticVersion": VERSION,
        "rules": [_rule(worst[rule]) for rule in sorted(worst)],
    }
    run = {
        "tool": {"driver": driver},
        "automationDetails": {"id": f"homolog-{category}/{prefix}"},
        "results": [_result(result, prefix) for result in results],
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _rule(result: Result) -> Json:
    level, score = _LEVELS.get(result.severity, _QUIET)
    return {
        "id": result.rule,
        "shortDescription": {"text": result.title},
        "fullDescription": {"text": result.title},
        "help": {"text": result.help or result.title},
        "defaultConfiguration": {"level": level},
        "properties": {"tags": ["security"], "security-severity": score},
    }


def _result(result: Result, prefix: str) -> Json:
    # In a SARIF message, brackets make a link and braces a placeholder.
    text = visible(result.message).translate(
        {ord(c): f"\\{c}" for c in "\\[]"} | {ord(c): c * 2 for c in "{}"}
    )
    location = {
        "artifactLocation": {"uri": quote(prefix + result.path, errors="surrogateescape") or "."},
        "region": {"startLine": result.line or 1},
    }
    suppression = {"suppressions": [{"kind": "external", "justification": result.accepted}]}
    return {
        "ruleId": result.rule,
        "level": _LEVELS.get(result.severity, _QUIET)[0],
        "message": {"text": text or result.rule},
        "locations": [{"physicalLocation": location}],
        **(suppression if result.accepted else {}),
    }
