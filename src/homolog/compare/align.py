"""Lining up two sequences, such as lines or words, in time that grows about as fast as they do.

Items that occur once on each side are paired first, as in a patience diff, which keeps a function with its own
closing brace. What lies between them is paired by its longest common subsequence. That takes quadratic time, so
it is done on pieces of a bounded size. The result is always a true alignment, if not always the best one.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_LARGEST_PIECE = 2000

Pair = tuple[int, int]  # An item's position in the old sequence, and in the new.


class Stretch(NamedTuple):
    """Positions in the old sequence and in the new, whose items are all the same or were all replaced."""

    is_same: bool
    old: range
    new: range


def align(old: Sequence[str], new: Sequence[str]) -> list[Stretch]:
    """Return stretches that cover both sequences in order. Those that are the same alternate with the others."""
    stretches: list[Stretch] = []
    old_next = new_next = 0
    for old_at, new_at in _pairs(old, new):
        if (old_at, new_at) != (old_next, new_next):
            stretches.append(Stretch(False, range(old_next, old_at), range(new_next, new_at)))
        old_next, new_next = old_at + 1, new_at + 1
        if stretches and stretches[-1].is_same:
            extended = stretches.pop()
            old_at, new_at = extended.old.start, extended.new.start
        stretches.append(Stretch(True, range(old_at, old_next), range(new_at, new_next)))
    if (old_next, new_next) != (len(old), len(new)):
        stretches.append(Stretch(False, range(old_next, len(old)), range(new_next, len(new))))
    return stretches


def _pairs(old: Sequence[str], new: Sequence[str]) -> Iterator[Pair]:
    old_next = new_next = 0
    end = (len(old), len(new))
    for anchor in [*_anchors(old, new), end]:
        old_at, new_at = anchor
        if old_at > old_next and new_at > new_next:
            for old_offset, new_offset in _between_anchors(old[old_next:old_at], new[new_next:new_at]):
                yield old_next + old_offset, new_next + new_offset
        if anchor != end:
            yield anchor
        old_next, new_next = old_at + 1, new_at + 1


def _anchors(old: Sequence[str], new: Sequence[str]) -> list[Pair]:
    """Pair the items that occur once on each side, and keep the most pairs that do not cross."""
    old_counts = Counter(old)
    new_counts = Counter(new)
    in_new = {item: position for position, item in enumerate(new) if new_counts[item] == 1}
    pairs = [(at, in_new[item]) for at, item in enumerate(old) if old_counts[item] == 1 and item in in_new]

    ends: list[Pair] = []  # For each length of chain, the pair that ends one earliest in the new sequence.
    previous: dict[Pair, Pair | None] = {}
    for pair in pairs:
        length = bisect_left(ends, pair[1], key=lambda end: end[1])
        previous[pair] = ends[length - 1] if length else None
        ends[length : length + 1] = [pair]

    chain = []
    link = ends[-1] if ends else None
    while link:
        chain.append(link)
        link = previous[link]
    return chain[::-1]


def _between_anchors(old: Sequence[str], new: Sequence[str]) -> Iterator[Pair]:
    start = _shared_start(old, new)
    end = _shared_start(old[start:][::-1], new[start:][::-1])
    old_end = len(old) - end
    new_end = len(new) - end
    yield from zip(range(start), range(start), strict=True)
    for at in range(start, min(old_end, new_end), _LARGEST_PIECE):
        old_piece = old[at : min(at + _LARGEST_PIECE, old_end)]
        new_piece = new[at : min(at + _LARGEST_PIECE, new_end)]
        for old_offset, new_offset in _longest_common(old_piece, new_piece):
            yield at + old_offset, at + new_offset
    yield from zip(range(old_end, len(old)), range(new_end, len(new)), strict=True)


def _shared_start(old: Sequence[str], new: Sequence[str]) -> int:
    length = 0
    while length < min(len(old), len(new)) and old[length] == new[length]:
        length += 1
    return length


def _longest_common(old: Sequence[str], new: Sequence[str]) -> list[Pair]:
    """Fill the usual table a whole row at a time, with a bit for each old item (Hyyrö's bit-parallel method).

    A row's bit is set where taking in that old item makes the common subsequence no longer.
    """
    places: dict[str, int] = {}
    for position, item in enumerate(old):
        places[item] = places.get(item, 0) | (1 << position)
    all_set = (1 << len(old)) - 1
    rows = [all_set]
    for item in new:
        row = rows[-1]
        matches = row & places.get(item, 0)
        rows.append(((row + matches) | (row - matches)) & all_set)

    pairs = []
    old_left, new_left = len(old), len(new)
    while old_left and new_left:
        if old[old_left - 1] == new[new_left - 1]:
            old_left -= 1
            new_left -= 1
            pairs.append((old_left, new_left))
        elif rows[new_left] & (1 << (old_left - 1)):
            old_left -= 1
        else:
            new_left -= 1
    return pairs[::-1]
