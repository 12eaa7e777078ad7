"""The stored harnesses nearest to a fingerprint, an inventory or some words, each with the reasons."""

from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from homolog.formula import Profile, Weights, profile
from homolog.indexes import genome
from homolog.indexes.arrayfile import Array, Arrays
from homolog.indexes.segments import Segment, current
from homolog.model.fingerprint import Fingerprint
from homolog.model.version import PRODUCER
from homolog.store import records
from homolog.store.database import Store
from homolog.store.harnesses import to_harness
from homolog.store.records import Record

# The text index's modules are imported where they are used, so that a search by genome does not pay for them.
if TYPE_CHECKING:
    from homolog.indexes.text import Match, Query
    from homolog.model.inventory import Inventory
    from homolog.model.wording import Sketch
    from homolog.store.features import Features

NAMED = 5  # How many terms or roles a reason names.

M = TypeVar("M", genome.Match, "Match")


class Near(NamedTuple):
    record: Record
    score: float  # From 0 to 1.
    why: list[str]


def prepare(store: Store) -> None:
    """Bring both indexes level with the store now, so that the next search need not."""
    _genome_index(store)
    _text_index(store)


def by_genome(
    store: Store, query: Profile, weights: Weights, top: int, left_out: Sequence[int] = ()
) -> list[tuple[Record, genome.Match]]:
    """Rank by the formula. Here and below, `left_out` holds values of `Record.harness`."""
    with store.reading():
        found = [genome.nearest(segment, query, weights, top, left_out) for segment in _genome_index(store)]
        return _best(store, found, top)


def by_content(store: Store, inventory: "Inventory", top: int, left_out: Sequence[int] = ()) -> list[Near]:
    """Rank the harnesses that have text by how much like an inventory's it is."""
    from homolog.indexes import text
    from homolog.store import features

    counted = features.fields(inventory)
    sketch = inventory.wording.sketch
    ours = features.unpack(features.features_of(inventory))
    spelt = [word for field in counted for word in sorted(field, key=field.__getitem__, reverse=True)]
    return _by_text(store, lambda first: text.like(first, ours, sketch), spelt, top, left_out)


def by_words(store: Store, wanted: Mapping[str, float], top: int, left_out: Sequence[int] = ()) -> list[Near]:
    """Rank the harnesses that have any of some weighted words, spelt as `text.terms.words` gives them."""
    from homolog.indexes import text
    from homolog.store import features

    # Of two words with one stem, the heavier comes last and so counts.
    terms = {features.term_key(word): wanted[word] for word in sorted(wanted, key=wanted.__getitem__)}
    return _by_text(store, lambda first: text.about(first, terms), list(wanted), top, left_out)


def with_text(store: Store) -> int:
    """Count the harnesses that can be searched by content."""
    return sum(segment.size - len(segment.dead) for segment in _text_index(store))


def fingerprint_of(store: Store, record: Record) -> Fingerprint:
    """Return a record's fingerprint as this release would derive it."""
    stored = record.fingerprint
    if stored.genome.get("producer") == PRODUCER or stored.external:
        return stored
    return to_harness(store, record).fingerprint


def _by_text(
    store: Store, ask: "Callable[[Segment], Query]", spelt: list[str], top: int, left_out: Sequence[int]
) -> list[Near]:
    from homolog.indexes import text
    from homolog.store.features import term_key

    with store.reading():
        if not (segments := _text_index(store)):
            return []
        query = ask(segments[0])
        spelling = {term_key(word): word for word in reversed(spelt)}
        results = []
        found = [text.nearest(segment, query, top, left_out) for segment in segments]
        for record, match in _best(store, found, top):
            theirs = _features(store, record)
            why = _copy_reasons(query.sketch, theirs.sketch) if query.sketch else []
            if terms := text.shared_terms(query, theirs, NAMED):
                why.append(f"terms: {', '.join(spelling[key] for key in terms)}")
            results.append(Near(record, min(match.score, 1.0), why))
    return results


def _copy_reasons(ours: "Sketch", theirs: "Sketch") -> list[str]:
    from homolog.compare.content import are_relatives
    from homolog.text.sketch import overlap

    shares = overlap(ours, theirs)
    if not are_relatives(shares):
        return []
    if shares.a_in_b > shares.b_in_a:
        return [f"text: about {shares.a_in_b:.0%} of the query is in it"]
    return [f"text: about {shares.b_in_a:.0%} of it is in the query"]


def _best(store: Store, by_segment: list[list[M]], top: int) -> list[tuple[Record, M]]:
    matches = list(chain.from_iterable(by_segment))
    found = list(zip(records.by_harness(store, [match.harness for match in matches]), matches, strict=True))
    return sorted(found, key=lambda pair: (-pair[1].score, pair[0].name))[:top]


def _genome_index(store: Store) -> list[Segment]:
    def build(position: int, _: Arrays | None) -> dict[str, Array]:
        with store.reading() as db:
            changed = records.changed_since(db, position)
            derived = ((record, fingerprint_of(store, record)) for record in changed)
            return genome.build(
                (record.harness, profile(*found), found.external) for record, found in derived
            )

    return current(store, "genome", build)


def _text_index(store: Store) -> list[Segment]:
    def build(position: int, first: Arrays | None) -> dict[str, Array]:
        from homolog.indexes import text

        with store.reading() as db:
            changed = records.with_text_since(db, position)
            return text.build(((record.harness, _features(store, record)) for record in changed), first)

    return current(store, "text", build)


def _features(store: Store, record: Record) -> "Features":
    from homolog.store import features

    packed = records.features(store, record) or b""
    if not features.is_current(packed) and (inventory := to_harness(store, record).inventory):
        packed = features.features_of(inventory)
    return features.unpack(packed)
