"""Checks on arguments, made here so that the library, the command line and MCP refuse the same things."""

import math
from collections.abc import Mapping, Sequence

from homolog.formula import Weights
from homolog.model.command import Argument
from homolog.model.errors import Keyword, UsageError

WeightsLike = str | Sequence[float] | Mapping[str, float] | None

WEIGHTS = Argument("for cosine, categorical and jaccard", metavar="C,K,J", otherwise="0.6,0.25,0.15")


def threshold(keyword: str, value: float | str | None, top: float = 1) -> float | None:
    """Read a gate's level. A mistake is an error, because a gate that is silently off passes everything."""
    if value is None:
        return None
    try:
        number = math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError):
        number = math.nan
    if not 0 <= number <= top:
        raise UsageError(
            Keyword(keyword), f" takes a number from 0 to {top}, such as {0.8 * top:g}, not {value!r}"
        )
    return number


def scaled_weights(given: WeightsLike) -> Weights:
    """Read weights for cosine, categorical and jaccard, and scale them to sum to 1."""
    if given is None:
        return Weights()
    try:
        parts = _numbers(given)
    except (KeyError, TypeError, ValueError):
        parts = []
    if len(parts) != len(Weights._fields) or min(parts) < 0 or not 0 < sum(parts) < math.inf:
        raise UsageError(
            Keyword("weights"),
            f" takes three numbers of 0 or more, not all 0, such as 0.6,0.25,0.15, not {given!r}",
        )
    return Weights(*(part / math.fsum(parts) for part in parts))


def _numbers(weights: str | Sequence[float] | Mapping[str, float]) -> list[float]:
    if isinstance(weights, Mapping):
        return [float(weights[name]) for name in Weights._fields]
    if isinstance(weights, str):
        return [float(part) for part in weights.split(",")]
    return [float(part) for part in weights]


def positive(keyword: str, value: object) -> int:
    """Read a count of results."""
    if isinstance(value, bool) or not isinstance(value, int) or not 0 < value < 2**31:
        raise UsageError(Keyword(keyword), f" takes a whole number of 1 or more, not {value!r}")
    return value
