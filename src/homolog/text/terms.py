"""The words by which a harness is searched and classified."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

KEPT = 400

# Chinese, Japanese and Thai put no spaces between words, so each pair of their characters stands for one.
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]+")
# Digits are part of a word only in a short name such as k8s or oauth2. That keeps keys and tokens out.
_WORD = re.compile(r"(?<![^\W_])(?:[^\W\d_]{2,24}|[a-z]{1,5}\d\d?[a-z]?)(?![^\W_])")
_SPACES = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256))

_COMMON = """
    a about after all also an and any are as at be been before being both but by can could did do does each
    for from had has have how if in into is it its just may more most must my no not now of on once one only
    or other our out over same should so some such than that the their them then there these they this those
    through to too under until up use used uses using very was we were what when where which while who why
    will with would you your
"""
STOP_WORDS = frozenset(_COMMON.split())

_SUFFIXES = (
    "ing",
    "ed",
    "ion",
    "er",
    "or",
    "e",
    "y",
    "i",
    "at",
    "iz",
    "ment",
)  # In the order that they come off.
_SHORTEST_STEM = 4


def words(text: str) -> list[str]:
    if not text.isascii():
        text = _UNSPACED.sub(lambda run: f" {' '.join(map(str.__add__, run[0], run[0][1:]))} ", text)
    return [word for word in _WORD.findall(text.lower()) if word not in STOP_WORDS]


def count_terms(texts: Iterable[str]) -> dict[str, int]:
    """Count the KEPT most frequent words. Ties go by spelling, so the order of the texts plays no part."""
    # Splitting is several times quicker than matching, so only each distinct run is matched.
    runs: Counter[bytes] = Counter()
    for text in texts:
        runs.update(text.encode(errors="replace").lower().translate(_SPACES).split())
    counts: dict[str, int] = {}
    for run, times in runs.items():
        for word in words(run.decode()):
            counts[word] = counts.get(word, 0) + times
    return dict(sorted(counts.items(), key=lambda entry: (-entry[1], entry[0]))[:KEPT])


@lru_cache(maxsize=2**16)
def stem(word: str) -> str:
    """Strip common English endings, so that "review", "reviews" and "reviewer" are one term."""
    if len(word) >= _SHORTEST_STEM and word.endswith("s") and not word.endswith(("ss", "us", "sis")):
        word = word[:-1]
    for suffix in _SUFFIXES:
        if word.endswith(suffix) and len(word) - len(suffix) >= _SHORTEST_STEM:
            word = word.removesuffix(suffix)
    return word[:-1] if len(word) > _SHORTEST_STEM and word[-1] == word[-2] else word
