"""An inverted index: for each 32-bit key, the rows that have it and how strongly."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from homolog.indexes.arrayfile import Array, Arrays
from homolog.indexes.segments import locate

_DENSE = 8  # A key in one row of this many gets a byte for every row, which is far quicker to add up.
_LEVEL_BITS = 8


class Postings(NamedTuple):
    key: Array  # Sorted.
    rows: Array  # How many rows have each key.
    start: Array  # Where each key's stretch of `row` and `level` starts; it is empty for a dense key.
    row: Array
    level: Array
    dense_key: Array
    dense: Array  # A row of levels for each of `dense_key`.

    @classmethod
    def within(cls, arrays: Arrays, prefix: str) -> "Postings":
        return cls(*(arrays[f"{prefix}.{field}"] for field in cls._fields))

    def named(self, prefix: str) -> dict[str, Array]:
        return {f"{prefix}.{field}": array for field, array in self._asdict().items()}

    def frequencies(self, keys: Array) -> Array:
        """Count the rows that have each key."""
        counts = np.zeros(len(keys), np.float32)
        found, places = locate(self.key, keys)
        counts[found] = self.rows[places]
        return counts

    def add_up(self, keys: Array, weights: Array) -> Array:
        """Return, for every row, the sum of its level times the weight over the given keys."""
        weights = weights.astype(np.float32)
        found, places = locate(self.dense_key, keys)
        totals: Array = np.einsum("k,kr->r", weights[found], self.dense[places], dtype=np.float32)
        found, places = locate(self.key, keys)
        starts = self.start[places]
        ends = self.start[places + 1]
        if spans := list(map(slice, starts.tolist(), ends.tolist())):
            amounts = weights[found].repeat(ends - starts)
            amounts *= np.concatenate([self.level[span] for span in spans])
            np.add.at(totals, np.concatenate([self.row[span] for span in spans]), amounts)
        return totals


def invert(rows: Iterable[tuple[Array, Array | int]], entries: int) -> Postings:
    """Index rows of (keys, levels) that hold `entries` keys in all."""
    keys, rows_and_levels, size = _sorted_entries(rows, entries)
    is_first_of_key = np.append(entries > 0, keys[1:] != keys[:-1])
    starts = np.flatnonzero(is_first_of_key)
    counts = np.diff(starts, append=entries)
    is_dense = counts * _DENSE > size

    dense = np.zeros((is_dense.sum(), size), np.uint8)
    for levels, start, count in zip(dense, starts[is_dense], counts[is_dense], strict=True):
        stretch = rows_and_levels[start : start + count]
        levels[stretch >> _LEVEL_BITS] = stretch.astype(np.uint8)

    sparse = rows_and_levels[np.repeat(~is_dense, counts)]
    sparse_levels = sparse.astype(np.uint8)
    sparse >>= _LEVEL_BITS
    return Postings(
        key=keys[starts],
        rows=counts.astype(np.uint32),
        start=np.append(0, np.where(is_dense, 0, counts).cumsum()),
        row=sparse,
        level=sparse_levels,
        dense_key=keys[starts[is_dense]],
        dense=dense,
    )


def _sorted_entries(rows: Iterable[tuple[Array, Array | int]], entries: int) -> tuple[Array, Array, int]:
    """Return each entry's key, its row and level in one number, and how many rows there are.

    An entry is one 64-bit word, so that a single sort in place orders them by key, then row, then level.
    """
    words = np.empty(entries, "<u8")
    halves = words.view("<u4").reshape(-1, 2)
    low_halves = halves[:, 0]
    high_halves = halves[:, 1]
    filled = 0
    row = 0
    for keys, levels in rows:
        stretch = slice(filled, filled + len(keys))
        high_halves[stretch] = keys
        low_halves[stretch] = np.uint32(row << _LEVEL_BITS) | levels
        filled += len(keys)
        row += 1
    words.sort()
    return high_halves, low_halves, row
