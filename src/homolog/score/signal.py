"""A field of the fingerprint, with the reasons for its value."""

from collections.abc import Iterable
from typing import Any, NamedTuple


class Signal(NamedTuple):
    value: Any
    evidence: list[str]


class Points(NamedTuple):
    """What one signal adds to a score, or takes off it."""

    amount: float
    reason: str


def out_of_100(points: Iterable[Points]) -> Signal:
    """Add up points into a whole number from 0 to 100."""
    return _tally(points, top=100, digits=None)


def out_of_1(points: Iterable[Points]) -> Signal:
    """Add up points into a fraction from 0 to 1."""
    return _tally(points, top=1, digits=3)


def _tally(points: Iterable[Points], top: int, digits: int | None) -> Signal:
    # Each amount is rounded first, so that the evidence adds up to the score.
    rounded = [Points(round(amount, digits), reason) for amount, reason in points]
    total = sum(amount for amount, _ in rounded)
    value = round(min(top, max(0, total)), digits)
    evidence = [f"{amount:+g} {reason}" for amount, reason in rounded if amount]
    return Signal(value, evidence or ["no signals"])
