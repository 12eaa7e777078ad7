"""A field of the fingerprint, with the reasons for its value."""

from collections.abc import Iterable
from typing import Any, NamedTuple


class Signal(NamedTuple):
    value: Any
    evidence: list[str]


def tally(points: Iterable[tuple[float, str]], *, top: int = 100) -> Signal:
    """Add up points, each with its reason, into a whole score out of 100 or a fraction of 1."""
    digits = None if top == 100 else 3
    counted = [(round(amount, digits), reason) for amount, reason in points]
    total = round(min(top, max(0, sum(amount for amount, _ in counted))), digits)
    return Signal(total, [f"{amount:+g} {reason}" for amount, reason in counted if amount] or ["no signals"])
