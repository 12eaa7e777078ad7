"""Sets of rows as bitmaps, 64 rows to a word."""

import math
from collections.abc import Iterable, Mapping

import numpy as np

from homolog.indexes.arrayfile import Array, Arrays

WORD = 64
_DENSE = 4  # A bitmap is kept whole if one word in this many is set; else only those words, with places.
_ONE = np.uint64(1)


def words(rows: Array, firsts: Array) -> Array:
    """Make a word of each run of rows. A run starts at each of `firsts`, and must lie within one word."""
    return np.asarray(np.bitwise_or.reduceat(_ONE << (rows % WORD), firsts), "<u8")


def build(keys: Array, rows: Array, size: int) -> dict[str, Array]:
    """Make each key's bitmap from pairs of a key and a row that holds it."""
    order = np.lexsort((rows, keys))
    keys = keys[order]
    rows = rows[order]
    starts_a_word = (keys[1:] != keys[:-1]) | (np.diff(rows // WORD) != 0)
    firsts = np.flatnonzero(np.append(len(keys) > 0, starts_a_word))
    places = rows[firsts] // WORD
    bits = words(rows, firsts)
    distinct, counts = np.unique(keys[firsts], return_counts=True)

    length = math.ceil(size / WORD)
    is_dense = counts * _DENSE > length  # For each key.
    in_dense = is_dense.repeat(counts)  # For each word.
    dense = np.zeros((is_dense.sum(), length), "<u8")
    dense[np.arange(len(dense)).repeat(counts[is_dense]), places[in_dense]] = bits[in_dense]
    return {
        "bitmap_key": distinct,
        "bitmap_whole": np.where(is_dense, is_dense.cumsum() - 1, -1),
        "bitmap_start": np.append(0, np.where(is_dense, 0, counts).cumsum()),
        "bitmap_place": places[~in_dense].astype(np.intp),
        "bitmap_word": bits[~in_dense],
        "bitmaps": dense,
    }


def look_up(arrays: Arrays, keys: Mapping[str, int]) -> dict[str, Array]:
    """Return the bitmaps of those of some named keys that any row holds."""
    found = {}
    for name, key in keys.items():
        if (place := place_of(arrays["bitmap_key"], key)) is None:
            continue
        if (whole := arrays["bitmap_whole"].item(place)) >= 0:
            found[name] = arrays["bitmaps"][whole]
        else:
            span = slice(arrays["bitmap_start"].item(place), arrays["bitmap_start"].item(place + 1))
            found[name] = np.zeros(arrays["bitmaps"].shape[1], "<u8")
            found[name][arrays["bitmap_place"][span]] = arrays["bitmap_word"][span]
    return found


def place_of(keys: Array, key: int) -> int | None:
    """Find one 64-bit key in a sorted array."""
    place = int(keys.searchsorted(np.uint64(key)))
    return place if place < len(keys) and keys.item(place) == key else None


def members(bitmap: Array) -> Array:
    """Return the positions of a bitmap's set bits."""
    octets = bitmap.view(np.uint8)
    places = (octets != 0).nonzero()[0]
    bits = np.unpackbits(octets.take(places), bitorder="little").view(bool).nonzero()[0]
    return np.asarray((places.take(bits >> 3) << 3) | (bits & 7))


class Tally:
    """For every row at once, how many of some bitmaps hold it, in binary: one bitmap for each digit."""

    def __init__(self, bitmaps: Iterable[Array]) -> None:
        self._digits: list[Array] = []
        column = list(bitmaps)
        while column:  # Add one column two at a time, as on paper; what they carry is the next column.
            digit = column.pop()
            carries = []
            while column:
                other = column.pop()
                carry = digit & other
                digit = digit ^ other
                if column:
                    other = column.pop()
                    carry = carry | (digit & other)
                    digit = digit ^ other
                carries.append(carry)
            self._digits.append(digit)
            column = carries

    def at_least(self, count: int, among: Array) -> Array:
        if count >> len(self._digits):
            return np.zeros_like(among)
        enough = None  # Over the digits so far, from the lowest. None stands for every row.
        for place, digit in enumerate(self._digits):
            if (count >> place) & 1:
                enough = digit if enough is None else enough & digit
            elif enough is not None:
                enough = enough | digit
        return among if enough is None else among & enough

    def of(self, positions: Array) -> Array:
        """Read the counts of single rows."""
        counts = np.zeros(len(positions), np.min_scalar_type(1 << len(self._digits)))
        octets = positions >> 3
        shifts = positions.astype(np.uint8) & 7
        for digit in reversed(self._digits):
            counts += counts  # Doubling makes room for the next digit.
            counts += (digit.view(np.uint8).take(octets) >> shifts) & 1
        return counts
