"""The exact nearest fingerprints under the formula, without scoring most of them.

Rows are sorted by their labels and cut into pieces: runs that have the same labels and lie within one 64-bit
word of a bitmap. Each role has a bitmap of the rows that hold it. A search takes the pieces that match four
labels, then three, and so on. Adding up the query's bitmaps over those pieces counts each row's shared roles,
64 rows at a time. The two counts bound a row's score, and only rows that can reach the top k are scored.
"""

from array import array
from collections.abc import Iterable, Sequence
from functools import lru_cache, reduce
from hashlib import blake2b
from itertools import compress
from typing import NamedTuple

import numpy as np

from homolog.formula import CATEGORICAL, NUMERIC, Profile, Weights
from homolog.indexes import bitmaps
from homolog.indexes.arrayfile import Array, Arrays
from homolog.indexes.segments import Segment, locate

_TIE_DIGITS = 12  # Scores that agree this far are equal, whatever the order in which they were summed.
_LABELS = len(CATEGORICAL)
_NO_ROLES = 0  # Two empty topologies are as alike as two with the same one role, so this is that role's key.
_FEW = 64  # Scoring the rows of this many pieces costs about as much as narrowing them down.
_WORD_SHIFT = 6  # Shifting a row by this gives its word in a bitmap.
_WITHIN_WORD = bitmaps.WORD - 1


class Match(NamedTuple):
    score: float  # The formula's, to 12 decimals.
    harness: int
    labels: list[str]  # The fields in which it agrees with the query.
    roles: list[str]  # Those that it shares with the query.
    external: bool
    incomplete: bool  # Whether it has a missing or invalid value.


def build(rows: Iterable[tuple[int, Profile, bool]]) -> dict[str, Array]:
    """Lay out (harness id, profile, external) rows. Of two with equal scores, the earlier ranks first."""
    harnesses = array("q")
    directions = array("d")
    flags = array("B")
    labels = array("Q")
    roles = array("Q")
    role_counts = array("I")
    for harness, profile, external in rows:
        harnesses.append(harness)
        directions.extend(profile.direction)
        flags.extend((external, bool(profile.problems)))
        labels.extend(_key(label or "") for label in profile.labels)
        own_roles = _role_keys(profile).values()
        roles.extend(own_roles)
        role_counts.append(len(own_roles))

    label_keys, label_ids = np.unique(np.array(labels), return_inverse=True)
    columns = label_ids.astype(np.min_scalar_type(len(label_keys))).reshape(-1, _LABELS).T
    order = np.lexsort(columns)
    columns = columns[:, order]
    numbers = np.arange(len(order), dtype=np.uint32)
    has_other_labels = (columns != np.roll(columns, 1, axis=1)).any(axis=0)  # Than the row before it.
    firsts = np.flatnonzero((numbers % bitmaps.WORD == 0) | has_other_labels)
    counts = np.maximum(role_counts, 1)  # An invalid topology counts as one role that nothing shares.
    holders = order.argsort().astype(np.uint32).repeat(role_counts)
    return {
        "harness": np.array(harnesses, np.int64)[order],
        "rank": order.astype(np.uint32),
        "direction": np.frombuffer(directions).reshape(-1, len(NUMERIC))[order],
        "flags": np.array(flags, bool).reshape(-1, 2)[order],
        "role_count": counts.astype(np.min_scalar_type(counts.max(initial=1)))[order],
        "label_key": label_keys,
        "piece_first": firsts,
        "piece_labels": np.ascontiguousarray(columns[:, firsts]),
        "piece_bits": bitmaps.words(numbers, firsts),
        **bitmaps.build(np.array(roles), holders, len(order)),
    }


def nearest(
    segment: Segment, query: Profile, weights: Weights, top: int, left_out: Sequence[int]
) -> list[Match]:
    """Return the best `top` of a segment."""
    search = _Search(segment.arrays, query, weights, top, segment.hidden(left_out))
    matches = reduce(np.add, search.agreeing.view(np.uint8))
    for count in range(_LABELS, -1, -1):
        if search.roles_needed(count / _LABELS) is None:
            break
        if len(pieces := (matches == count).nonzero()[0]):
            search.examine(pieces, count / _LABELS)
    return search.results()


class _Search:
    def __init__(self, arrays: Arrays, query: Profile, weights: Weights, top: int, hidden: Array) -> None:
        self.arrays = arrays
        self.query = query
        self.weights = weights
        self.top = top
        self.hidden = hidden
        self.vector = np.array(query.direction)
        self.role_keys = _role_keys(query)
        self.bitmaps = bitmaps.look_up(arrays, self.role_keys)
        labels = arrays["piece_labels"]
        wanted = np.array([[_label_id(arrays["label_key"], label)] for label in query.labels], labels.dtype)
        self.agreeing: Array = labels == wanted  # For each field and piece.
        self.scores = np.empty(0)
        self.rows = np.empty(0, np.intp)
        self.floor = -1.0  # What a row must score to be worth keeping.

    def roles_needed(self, categorical: float) -> int | None:
        """Return the fewest shared roles with which a row could reach the floor, if any number would do."""
        ours = len(self.role_keys) or 1
        for shared in range(len(self.bitmaps) + 1):
            if self.weights.blend(1, categorical, shared / ours) >= self.floor:
                return shared
        return None

    def examine(self, pieces: Array, categorical: float) -> None:
        places = self.arrays["piece_first"].take(pieces) >> _WORD_SHIFT
        waiting = self.arrays["piece_bits"].take(pieces)
        tally = bitmaps.Tally([bitmap.take(places) for bitmap in self.bitmaps.values()])
        while (needed := self.roles_needed(categorical)) is not None:
            # When many rows qualify, those with the most shared roles go first and raise the floor.
            asked = needed
            chosen = tally.at_least(asked, waiting)
            while np.count_nonzero(chosen) > _FEW + self.top:
                narrower = tally.at_least(asked + 1, waiting)
                if np.count_nonzero(narrower) < self.top:
                    break
                chosen = narrower
                asked += 1
            if len(found := bitmaps.members(chosen)):
                rows = (places.take(found >> _WORD_SHIFT) << _WORD_SHIFT) | (found & _WITHIN_WORD)
                self._score(rows, categorical, tally.of(found))
            if asked == needed:
                return
            waiting = waiting ^ chosen

    def results(self) -> list[Match]:
        arrays = self.arrays
        rows = self.rows
        pieces = arrays["piece_first"].searchsorted(rows, "right") - 1
        columns = [rows, self.scores, arrays["harness"].take(rows), arrays["flags"].take(rows, axis=0)]
        columns.append(self.agreeing.take(pieces, axis=1).T)
        held = sorted(self.bitmaps.items()) if self.query.roles else []
        matches = []
        for row, score, harness, flags, agreeing in zip(
            *(column.tolist() for column in columns), strict=True
        ):
            word = row >> _WORD_SHIFT
            bit = 1 << (row & _WITHIN_WORD)
            roles = [role for role, bitmap in held if bitmap.item(word) & bit]
            matches.append(Match(score, harness, list(compress(CATEGORICAL, agreeing)), roles, *flags))
        return matches

    def _score(self, rows: Array, categorical: float, shared: Array) -> None:
        jaccard = shared / (self.arrays["role_count"].take(rows) - shared + float(len(self.role_keys)))
        if len(rows) > _FEW:
            hopeful = (self.weights.blend(1, categorical, jaccard) >= self.floor).nonzero()[0]
            rows = rows.take(hopeful)
            jaccard = jaccard.take(hopeful)
        directions = self.arrays["direction"].take(rows, axis=0)
        # A zero vector is like another zero vector, and like nothing else.
        cosines = directions @ self.vector if any(self.query.direction) else ~directions.any(axis=1)
        scores = self.weights.blend(cosines, categorical, jaccard)
        if len(self.hidden):
            scores[locate(self.hidden, rows)[0]] = -np.inf
        if len(scores) > _FEW + self.top:
            self._raise_floor(np.partition(scores, -self.top)[-self.top])
        if len(good := (scores >= self.floor).nonzero()[0]):
            scores = np.concatenate((self.scores, scores.take(good).round(_TIE_DIGITS)))
            rows = np.concatenate((self.rows, rows.take(good)))
            order = np.lexsort((self.arrays["rank"].take(rows), -scores))[: self.top]
            self.scores = scores.take(order)
            self.rows = rows.take(order)
            if len(order) == self.top:
                self._raise_floor(self.scores[-1])

    def _raise_floor(self, score: float) -> None:
        self.floor = max(self.floor, float(score) - 2 * 10.0**-_TIE_DIGITS)


def _label_id(known: Array, label: str | None) -> int:
    """A label that is missing, or that no row has, gets an id that matches none."""
    place = bitmaps.place_of(known, _key(label)) if label else None
    return len(known) if place is None else place


def _role_keys(profile: Profile) -> dict[str, int]:
    if profile.roles == frozenset():
        return {"": _NO_ROLES}
    return {role: _key(role) for role in profile.roles or ()}


@lru_cache(maxsize=2**16)
def _key(name: str) -> int:
    return int.from_bytes(blake2b(name.encode(errors="surrogatepass"), digest_size=8).digest())
