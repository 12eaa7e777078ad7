"""Sets of rows as bitmaps, 64 rows to a word."""

from collections.abc import Iterable, Mapping

import numpy as np

from homolog.indexes.arrayfile import Array, Arrays

_DENSE = 4  # A bitmap is kept whole if one word in this many is set; else only those words, with places.
_ONE = np.uint64(1)


def words(rows: Array, firsts: Array) -> Array:
    """Make a word of each run of rows. A run starts at each of `firsts`, and must lie within one word."""
    return np.asarray(np.bitwise_or.reduceat(_ONE << (rows & 63), firsts), "<u8")


def build(keys: Array, rows: Array, size: int) -> dict[str, Array]:
    """Make each key's bitmap from pairs of a key and a row that holds it."""
    order = np.lexsort((rows, keys))
    keys, rows = keys[order], rows[order]
    firsts = np.flatnonzero(np.append(len(keys) > 0, (keys[1:] != keys[:-1]) | (np.diff(rows >> 6) != 0)))
    distinct, counts = np.unique(keys[firsts], return_counts=True)
    places, bits, length = rows[firsts] >> 6, words(rows, firsts), -(-size // 64)
    common = counts * _DENSE > length
    whole, dense = common.repeat(counts), np.zeros((common.sum(), length), "<u8")
    dense[np.arange(len(dense)).repeat(counts[common]), places[whole]] = bits[whole]
    return {
        "bitmap_key": distinct,
        "bitmap_whole": np.where(common, common.cumsum() - 1, -1),
        "bitmap_start": np.append(0, np.where(common, 0, counts).cumsum()),
        "bitmap_place": places[~whole].astype(np.intp),
        "bitmap_word": bits[~whole],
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
    return np.asarray(places.take(bits >> 3) << 3 | bits & 7)


class Tally:
    """For every row at once, how many of some bitmaps hold it, in binary: one bitmap for each digit."""

    def __init__(self, bitmaps: Iterable[Array]) -> None:
        self._digits: list[Array] = []
        column = list(bitmaps)
        while column:  # Add one column two at a time, as on paper; what they carry is the next column.
            digit, carries = column.pop(), []
            while column:
                other = column.pop()
                carry, digit = digit & other, digit ^ other
                if column:
                    other = column.pop()
                    carry, digit = carry | digit & other, digit ^ other
                carries.append(carry)
            self._digits.append(digit)
            column = carries

    def at_least(self, count: int, among: Array) -> Array:
        if count >> len(self._digits):
            return np.zeros_like(among)
        enough = None  # Over the digits so far, from the lowest. None stands for every row.
        for place, digit in enumerate(self._digits):
            if count >> place & 1:
                enough = digit if enough is None else enough & digit
            elif enough is not None:
                enough = enough | digit
        return among if enough is None else among & enough

    def of(self, positions: Array) -> Array:
        """Read the counts of single rows."""
        counts = np.zeros(len(positions), np.min_scalar_type(1 << len(self._digits)))
        octets, shifts = positions >> 3, positions.astype(np.uint8) & 7
        for digit in reversed(self._digits):
            counts += counts
            counts += digit.view(np.uint8).take(octets) >> shifts & 1
        return counts
