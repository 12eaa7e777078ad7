"""An inverted index: for each 32-bit key, the rows that have it and how strongly."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from homolog.indexes.arrayfile import Array, Arrays
from homolog.indexes.segments import locate

_DENSE = 8  # A key in one row of this many gets a byte for every row, which is far quicker to add up.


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
        starts, ends = self.start[places], self.start[places + 1]
        if spans := list(map(slice, starts.tolist(), ends.tolist())):
            amounts = weights[found].repeat(ends - starts)
            amounts *= np.concatenate([self.level[span] for span in spans])
            np.add.at(totals, np.concatenate([self.row[span] for span in spans]), amounts)
        return totals


def invert(rows: Iterable[tuple[Array, Array | int]], entries: int) -> Postings:
    """Index rows of (keys, levels) that hold `entries` keys in all."""
    # One word for each entry, so that a single sort in place orders them: key, then row, then level.
    packed, at, size = np.empty(entries, "<u8"), 0, 0
    halves = packed.view("<u4").reshape(-1, 2)
    for size, (keys, levels) in enumerate(rows, 1):
        halves[at : at + len(keys), 1] = keys
        halves[at : at + len(keys), 0] = np.uint32(size - 1 << 8) | levels
        at += len(keys)
    packed.sort()
    keys, rest = halves[:, 1], halves[:, 0]
    starts = np.flatnonzero(np.append(entries > 0, keys[1:] != keys[:-1]))
    counts = np.diff(starts, append=entries)
    common = counts * _DENSE > size
    dense = np.zeros((common.sum(), size), np.uint8)
    for levels, start, count in zip(dense, starts[common], counts[common], strict=True):
        levels[rest[start : start + count] >> 8] = rest[start : start + count].astype(np.uint8)
    sparse = rest[np.repeat(~common, counts)]
    level = sparse.astype(np.uint8)
    sparse >>= 8
    start = np.append(0, np.where(common, 0, counts).cumsum())
    return Postings(keys[starts], counts.astype(np.uint32), start, sparse, level, keys[starts[common]], dense)
