"""Overlap of word 5-grams, estimated from samples.

A sketch keeps the smallest hashes of a harness's 5-grams. Two sketches are compared below the lower of their
ceilings, where both are complete, so what they share there is a uniform sample of what the harnesses share.
Up to SAMPLE 5-grams the result is exact. Above that the standard error of a share is at most 0.016 between
harnesses of like size; and as one 5-gram in THINNEST is always kept, a small harness is still found in a
very large one.
"""

from collections.abc import Iterable
from typing import NamedTuple
from zlib import crc32

from homolog.model.inventory import Sketch

GRAM = 5
SAMPLE = 1024
THINNEST = 16
_TOP = 2**32 - 1

# Lower-cases ASCII and turns its punctuation into spaces. Other scripts' bytes pass through.
_FOLD = bytes(
    byte if byte > 127 else ord(c.lower() if (c := chr(byte)).isalnum() else " ") for byte in range(256)
)


class Overlap(NamedTuple):
    similarity: float  # Jaccard.
    a_in_b: float
    b_in_a: float
    shared: int  # About how many 5-grams they have in common.


def grams(text: str) -> set[int]:
    """Hash each run of five words, whatever the case, punctuation and line breaks. Fewer words make one."""
    words = text.encode(errors="replace").translate(_FOLD).split()
    runs = zip(*(words[start:] for start in range(min(GRAM, len(words)))), strict=False)
    return set(map(crc32, map(b" ".join, runs)))


def sketch(texts: Iterable[str], facts: Iterable[str]) -> Sketch:
    """Sample the 5-grams of some texts. Each fact, a piece of configuration, counts as one more."""
    hashes = {crc32(fact.encode(errors="replace")) for fact in facts}
    for text in texts:
        hashes |= grams(text)
    if len(hashes) <= SAMPLE:
        return Sketch(len(hashes), _TOP, frozenset(hashes))
    ceiling = max(_TOP * SAMPLE // len(hashes), _TOP // THINNEST)
    return Sketch(len(hashes), ceiling, frozenset(filter(ceiling.__ge__, hashes)))


def overlap(a: Sketch, b: Sketch) -> Overlap:
    ceiling = min(a.ceiling, b.ceiling)
    in_a, in_b = (
        len(side.hashes) if side.ceiling == ceiling else sum(map(ceiling.__ge__, side.hashes))
        for side in (a, b)
    )
    common = len(a.hashes & b.hashes)
    if not common:
        return Overlap(0.0, 0.0, 0.0, 0)
    shared = round(common / (in_a + in_b) * (a.total + b.total))
    return Overlap(common / (in_a + in_b - common), common / in_a, common / in_b, shared)
