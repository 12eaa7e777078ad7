"""Findings and changes as SARIF 2.1.0, in the subset that GitHub code scanning reads.

Code scanning ignores `suppressions`, and closes an alert only when it is absent. So what was accepted is left out.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import quote

from homolog.model.harness import Json
from homolog.model.severity import Severity
from homolog.model.version import VERSION
from homolog.render.blocks import visible


class _Grade(NamedTuple):
    level: str
    score: str  # Code scanning shows Critical above 9, High from 7, Medium from 4, and else Low.


_GRADES = {
    Severity.CRITICAL: _Grade("error", "9.5"),
    Severity.HIGH: _Grade("error", "8.0"),
    Severity.MEDIUM: _Grade("warning", "5.5"),
}
_LOW = _Grade("note", "2.0")

# In a SARIF message, brackets make a link and braces a placeholder.
_ESCAPES = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})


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
    alerts = [result for result in results if result.accepted is None]
    alerts.sort(key=lambda result: result.severity, reverse=True)
    by_rule = defaultdict(list)
    for alert in alerts:
        by_rule[alert.rule].append(alert)
    driver = {
        "name": "homolog",
        "semanticVersion": VERSION,
        "rules": [_rule(by_rule[rule]) for rule in sorted(by_rule)],
    }
    run = {
        "tool": {"driver": driver},
        "automationDetails": {"id": f"homolog-{category}/{prefix}"},
        "results": [_result(alert, prefix) for alert in alerts],
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _grade(result: Result) -> _Grade:
    return _GRADES.get(result.severity, _LOW)


def _rule(results: list[Result]) -> Json:
    """Describe a rule from its results, the worst first."""
    worst = results[0]
    properties: Json = {"tags": ["security"]}
    # A rule's score is shown on every one of its results. Without one, each is shown at its own level.
    if all(_grade(result) == _grade(worst) for result in results):
        properties["security-severity"] = _grade(worst).score
    return {
        "id": worst.rule,
        "shortDescription": {"text": worst.title},
        "fullDescription": {"text": worst.title},
        "help": {"text": worst.help or worst.title},
        "defaultConfiguration": {"level": _grade(worst).level},
        "properties": properties,
    }


def _result(result: Result, prefix: str) -> Json:
    location = {
        "artifactLocation": {"uri": quote(prefix + result.path, errors="surrogateescape") or "."},
        "region": {"startLine": result.line or 1},
    }
    return {
        "ruleId": result.rule,
        "level": _grade(result).level,
        "message": {"text": visible(result.message).translate(_ESCAPES) or result.rule},
        "locations": [{"physicalLocation": location}],
    }
