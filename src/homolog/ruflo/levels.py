"""ruflo's scale of severity, and its alerts."""

from collections.abc import Collection

from homolog.model.errors import Keyword, UsageError
from homolog.model.harness import Json

RANKS = {"clean": 0, "info": 0, "low": 1, "medium": 2, "warn": 2, "high": 3, "error": 3, "critical": 4}
NEW_SEVERITIES = tuple(name for name in RANKS if name != "clean")  # Those that a finding can have.


def level(keyword: str, name: str, known: Collection[str] = RANKS) -> str:
    if name.lower() not in known:
        raise UsageError(Keyword(keyword), f" must be one of {', '.join(known)}, not {name!r}")
    return name.lower()


def alert(threshold: object, triggered: bool, fired: str, passed: str) -> Json:
    return {
        "threshold": threshold,
        "triggered": triggered,
        "reason": fired if triggered else f"{passed} — OK",
    }


def worst_alert(label: str, worst: str, threshold: str) -> Json:
    """A threshold of `clean` never fires."""
    triggered = RANKS[worst] >= RANKS[threshold] > 0
    passed = f"below {threshold}" if RANKS[threshold] else f"and {threshold} never alerts"
    return alert(
        threshold, triggered, f"{label}={worst} at or above {threshold}", f"{label}={worst} {passed}"
    )
