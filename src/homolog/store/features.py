"""What search reads of a harness's text: weighted terms, its roles, and a small sample of its 5-grams.

They depend on that harness alone, so they are worked out as it is read and kept beside its record. Terms are
kept as hashes.
"""

import math
import re
import struct
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple
from zlib import crc32

from homolog.model.inventory import Inventory
from homolog.model.wording import Sketch
from homolog.text.terms import stem, words

EDITION = 2  # Raise it when terms or weights change; older features are then worked out again.
SAMPLED = 256
LEVELS = 255
_TITLES = 3  # Later headings tell how a prompt is laid out more than what it is for.

_HEADER = struct.Struct(
    "<IfIIII"
)  # Edition, scale, numbers of terms and roles, the sketch's total and ceiling.


class Features(NamedTuple):
    """The packed form, opened but not copied."""

    scale: float  # What one level of weight is worth.
    total: int
    ceiling: int
    terms: bytes  # Sorted 32-bit keys.
    levels: bytes  # One byte for each term.
    roles: bytes  # Sorted 32-bit hashes.
    grams: bytes  # Sorted 32-bit hashes.

    @property
    def sketch(self) -> Sketch:
        return Sketch(
            self.total, self.ceiling, frozenset(struct.unpack(f"<{len(self.grams) // 4}I", self.grams))
        )


def term_key(word: str) -> int:
    return crc32(stem(word).encode(errors="replace"))


def fields(inventory: Inventory) -> tuple[Mapping[str, int], Mapping[str, int]]:
    """Count the words in what a harness says it is for, and in the bodies of its prompts."""
    said = {
        (p.name if p.kind != "instructions" else "", p.description, *p.titles[:_TITLES])
        for p in inventory.prompts
    }
    names = {inventory.repository.plugin, *(server.name for server in inventory.servers)}
    heads = " ".join(sorted([*names, *map(" ".join, said)]))
    return Counter(words(heads)), inventory.wording.terms


def weigh(counted: Iterable[Mapping[str, int]]) -> dict[int, float]:
    """Weigh terms by the logarithm of their counts. Each field has an equal say, whatever its length."""
    weights: dict[int, float] = {}
    for field in counted:
        counts: dict[int, int] = {}
        for word, times in field.items():
            key = term_key(word)
            counts[key] = counts.get(key, 0) + times
        damped = {key: 1 + math.log(times) for key, times in counts.items() if times > 0}
        length = math.hypot(*damped.values())
        for key, weight in damped.items():
            weights[key] = weights.get(key, 0) + weight / length / 2
    return weights


def features_of(inventory: Inventory) -> bytes:
    weights, sketch = weigh(fields(inventory)), inventory.wording.sketch
    # Each host spells a namespace its own way: gsd:plan, gsd-plan, gsd.plan.
    names = [prompt.name for prompt in inventory.invocable] + [server.name for server in inventory.servers]
    roles = sorted({crc32(re.sub(r"[\W_]+", "-", name.lower()).encode(errors="replace")) for name in names})
    keys, scale = sorted(weights), max(weights.values(), default=1) / LEVELS
    grams = sorted(sketch.hashes)[:SAMPLED]
    ceiling = grams[-1] if len(sketch.hashes) > SAMPLED else sketch.ceiling
    counts = (min(max(value, 0), 2**32 - 1) for value in (sketch.total, ceiling))
    return (
        _HEADER.pack(EDITION, scale, len(keys), len(roles), *counts)
        + struct.pack(f"<{len(keys) + len(roles) + len(grams)}I", *keys, *roles, *grams)
        + bytes(max(1, round(weights[key] / scale)) for key in keys)
    )


def is_current(packed: bytes) -> bool:
    return packed[:4] == EDITION.to_bytes(4, "little")


def unpack(packed: bytes) -> Features:
    _, scale, terms, roles, total, ceiling = _HEADER.unpack_from(packed)
    roles_at, levels_at = _HEADER.size + 4 * terms, len(packed) - terms
    grams_at = roles_at + 4 * roles
    parts = (
        packed[_HEADER.size : roles_at],
        packed[levels_at:],
        packed[roles_at:grams_at],
        packed[grams_at:levels_at],
    )
    return Features(scale, total, ceiling, *parts)
