"""The scale on which findings and changes are judged."""

from enum import StrEnum

from homolog.model.errors import Keyword, UsageError


class Severity(StrEnum):
    """Prints as its name and orders by how much it matters."""

    CLEAN = "clean"  # Only ever the `worst` of no findings.
    INFO = "info"
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"
    CRITICAL = "critical"  # Only ever read from external audits.

    def __lt__(self, other: str) -> bool:
        return _RANKS[self] < _RANKS[other]

    def __le__(self, other: str) -> bool:
        return _RANKS[self] <= _RANKS[other]

    def __gt__(self, other: str) -> bool:
        return _RANKS[self] > _RANKS[other]

    def __ge__(self, other: str) -> bool:
        return _RANKS[self] >= _RANKS[other]


_RANKS: dict[str, int] = {severity: rank for rank, severity in enumerate(Severity)}

GATE_LEVELS = ("low", "medium", "high")


def gate_level(name: str, keyword: str = "fail_on") -> Severity:
    """Read the least severity at which a gate fails."""
    if name not in GATE_LEVELS:
        raise UsageError(Keyword(keyword), f" must be one of {', '.join(GATE_LEVELS)}, not {name!r}")
    return Severity(name)
