"""Sparse vectors of terms. This imports no NumPy, so a command can name them before it has work to do."""

import math
from collections.abc import Iterable, Mapping

Vector = Mapping[str, float]  # The weight of each term.


def total(vectors: Iterable[Vector]) -> Vector:
    sums: dict[str, float] = {}
    for vector in vectors:
        for term, weight in vector.items():
            sums[term] = sums.get(term, 0) + weight
    return sums


def unit(vector: Vector) -> Vector:
    length = math.hypot(*vector.values())
    return {term: weight / length for term, weight in vector.items()}


def dot(short: Vector, long: Vector) -> float:
    return sum(weight * long.get(term, 0) for term, weight in short.items())
