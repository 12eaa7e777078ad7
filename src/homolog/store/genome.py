"""The exact nearest fingerprints under the formula, without scoring most of them.

Each label and each role has a bitmap of the rows that hold it. Adding up the query's bitmaps, 64 rows to a
machine word, sorts every row into a class by how many labels and how many roles it shares. A class bounds
its rows' scores, so classes are scored best first until none that is left can reach the top k.
"""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from hashlib import blake2b

import numpy as np

from homolog.measure.formula import CATEGORICAL, NUMERIC, Profile, Weights
from homolog.store.arrayfile import Array, Arrays
from homolog.store.segments import Segment, locate

TIE_DIGITS = 12  # Scores that agree this far are equal, whatever the order in which they were summed.
_SLACK = 10.0**-TIE_DIGITS
_ROLE = len(CATEGORICAL)
_NO_ROLES = _ROLE + 1


def build(profiles: Iterable[tuple[int, Profile]]) -> dict[str, Array]:
    """Lay out (harness id, profile) pairs. Of rows with equal scores, the earlier ranks first."""
    harnesses, directions, labels, roles, keys = array("q"), array("d"), array("B"), array("I"), array("Q")
    for harness, profile in profiles:
        own_labels, own_roles = _keys(profile)
        harnesses.append(harness)
        directions.extend(profile.direction)
        labels.append(len(own_labels))
        roles.append(len(own_roles))
        keys.extend(own_labels + own_roles)
    return {
        "harness": np.array(harnesses, np.int64),
        "direction": np.frombuffer(directions).reshape(-1, len(NUMERIC)),
        "role_count": np.maximum(np.array(roles), 1),  # An invalid topology is one role that nothing shares.
        **_bitmaps(np.array(keys, np.uint64), np.add(labels, roles, dtype=np.intp)),
    }


def nearest(
    segment: Segment, query: Profile, weights: Weights, top: int, left_out: Sequence[int]
) -> list[tuple[float, int]]:
    """Return the best `top` of a segment, as (score, harness id)."""
    arrays, (labels, roles) = segment.arrays, _keys(query)
    alive = _all_but(segment.hidden(left_out), segment.size)
    label_tally, role_tally = _Tally(arrays, labels, alive), _Tally(arrays, roles, alive)
    classes = [
        (weights.blend(1, matches / len(CATEGORICAL), shared / max(len(roles), 1)), matches, shared)
        for matches in range(label_tally.most + 1)
        for shared in range(role_tally.most + 1)
    ]
    scores, best, floor = np.empty(0), np.empty(0, np.intp), -np.inf
    for bound, matches, shared in sorted(classes, reverse=True):
        if bound < floor:
            break
        rows = _rows(label_tally.exactly(matches) & role_tally.exactly(shared))
        if not len(rows):
            continue
        categorical = matches / len(CATEGORICAL)
        jaccard = shared / (arrays["role_count"][rows] + float(len(roles) - shared))
        hopeful = weights.blend(1, categorical, jaccard) >= floor
        rows = rows[hopeful]
        found = weights.blend(_cosines(arrays["direction"], rows, query), categorical, jaccard[hopeful])
        good = found >= floor
        scores, best = best_of(
            np.append(scores, found[good].round(TIE_DIGITS)), np.append(best, rows[good]), top
        )
        if len(scores) == top:
            floor = scores[-1] - _SLACK
    return list(zip(scores.tolist(), arrays["harness"][best].tolist(), strict=True))


def best_of(scores: Array, rows: Array, top: int) -> tuple[Array, Array]:
    """Keep the `top` highest scores, in order; of equal ones, the earlier row first."""
    if len(scores) > 4 * top:
        kept = scores >= np.partition(scores, -top)[-top]
        scores, rows = scores[kept], rows[kept]
    order = np.lexsort((rows, -scores))[:top]
    return scores[order], rows[order]


class _Tally:
    """For every row at once, how many of some keys it has: a binary counter with a bitmap for each digit."""

    def __init__(self, arrays: Arrays, keys: Sequence[int], alive: Array) -> None:
        self._alive = alive
        self._digits: list[Array] = []
        self.most = 0
        self.exactly = cache(self._exactly)
        for carry in _bitmaps_of(arrays, keys, len(alive)):
            self.most += 1
            for place, digit in enumerate(self._digits):
                self._digits[place], carry = digit ^ carry, digit & carry
            if self.most.bit_length() > len(self._digits):
                self._digits.append(carry)

    def _exactly(self, count: int) -> Array:
        bitmap = self._alive
        for place, digit in enumerate(self._digits):
            bitmap = bitmap & (digit if count >> place & 1 else ~digit)
        return bitmap


def _keys(profile: Profile) -> tuple[list[int], list[int]]:
    labels = [_key(field, label) for field, label in enumerate(profile.labels) if label is not None]
    if profile.roles == frozenset():  # Two empty topologies are as alike as two with the same one role.
        return labels, [_key(_NO_ROLES, "")]
    return labels, [_key(_ROLE, role) for role in profile.roles or ()]


@lru_cache(maxsize=2**16)
def _key(field: int, value: str) -> int:
    return int.from_bytes(blake2b(f"{field}{value}".encode(errors="surrogatepass"), digest_size=8).digest())


def _bitmaps(keys: Array, per_row: Array) -> dict[str, Array]:
    """Make each key's bitmap. Only its words that are not zero are kept, each with its place."""
    order = keys.argsort(kind="stable")
    keys, rows = keys[order], np.arange(len(per_row), dtype=np.uint32).repeat(per_row)[order]
    places = rows >> 6
    firsts = np.flatnonzero(np.append(len(keys) > 0, (keys[1:] != keys[:-1]) | (places[1:] != places[:-1])))
    distinct, starts = np.unique(keys[firsts], return_index=True)
    return {
        "key": distinct,
        "start": np.append(starts, len(firsts)),
        "place": places[firsts],
        "word": np.bitwise_or.reduceat(np.uint64(1) << (rows & 63), firsts).astype("<u8"),
    }


def _bitmaps_of(arrays: Arrays, keys: Sequence[int], length: int) -> Iterator[Array]:
    places = locate(arrays["key"], np.array(keys, np.uint64))[1]
    for start, end in zip(
        arrays["start"][places].tolist(), arrays["start"][places + 1].tolist(), strict=True
    ):
        if end - start == length:
            yield arrays["word"][start:end]
        else:
            bitmap = np.zeros(length, "<u8")
            bitmap[arrays["place"][start:end].astype(np.intp)] = arrays["word"][start:end]
            yield bitmap


def _all_but(rows: Array, size: int) -> Array:
    bitmap = np.full(size // 64 + 1, 2**64 - 1, "<u8")
    bitmap[-1] = (1 << size % 64) - 1
    np.bitwise_and.at(bitmap, rows >> 6, ~(np.uint64(1) << (rows & 63).astype(np.uint64)))
    return bitmap[: -(-size // 64)]


def _rows(bitmap: Array) -> Array:
    places = (bitmap != 0).nonzero()[0]
    bits = np.unpackbits(bitmap[places].view(np.uint8), bitorder="little").view(bool).nonzero()[0]
    return np.asarray(places[bits >> 6] << 6 | bits & 63)


def _cosines(directions: Array, rows: Array, query: Profile) -> Array:
    if not any(query.direction):  # A zero vector is like another zero vector, and like nothing else.
        return np.asarray(~directions[rows].any(axis=1))
    vector = np.array(query.direction)
    if len(rows) > len(directions) // 8:  # Reading every row in order is quicker than picking this many.
        return np.asarray((directions @ vector)[rows])
    return np.asarray(directions.take(rows, axis=0) @ vector)
