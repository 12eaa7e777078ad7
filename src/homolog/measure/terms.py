"""The words by which a harness is searched and classified."""

import re
from collections import Counter
from collections.abc import Iterable

KEPT = 400

# A run with a digit in it is no word. That also keeps keys and tokens out of the index.
_WORD = re.compile(r"(?<![^\W_])[^\W\d_]{2,24}(?![^\W_])")

_COMMON = """
    a about after all also an and any are as at be been before being both but by can could did do does each
    for from had has have how if in into is it its just may more most must my no not now of on once one only
    or other our out over same should so some such than that the their them then there these they this those
    through to too under until up use used uses using very was we were what when where which while who why
    will with would you your
"""
STOP_WORDS = frozenset(_COMMON.split())


def words(text: str) -> list[str]:
    return [word for word in _WORD.findall(text.lower()) if word not in STOP_WORDS]


def count_terms(texts: Iterable[str]) -> dict[str, int]:
    """Count the KEPT most frequent words. Ties go by spelling, so the order of the texts plays no part."""
    counts: Counter[str] = Counter()
    for text in texts:
        counts.update(words(text))
    return dict(sorted(counts.items(), key=lambda entry: (-entry[1], entry[0]))[:KEPT])
