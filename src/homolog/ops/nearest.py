"""The stored harnesses nearest to a fingerprint, an inventory or some words, each with the reasons."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from homolog.measure.formula import CATEGORICAL, Profile, Weights, components, profile
from homolog.model.harness import Fingerprint
from homolog.model.version import PRODUCER
from homolog.ops.stored import to_harness
from homolog.store import genome, records
from homolog.store.arrayfile import Array, Arrays
from homolog.store.database import Store
from homolog.store.records import Record
from homolog.store.segments import Segment, current

# The text index's modules are imported where they are used, so that a search by genome does not pay for them.
if TYPE_CHECKING:
    from homolog.model.inventory import Inventory, Sketch
    from homolog.store.features import Features
    from homolog.store.text import Query

_NAMED = 5  # How many terms or roles a reason names.


class Near(NamedTuple):
    record: Record
    score: float  # From 0 to 1.
    why: list[str]


def prepare(store: Store) -> None:
    """Bring both indexes level with the store now, so that the next search need not."""
    for segments in (_genome_index, _text_index):
        segments(store)


def by_genome(
    store: Store, query: Profile, weights: Weights, top: int, left_out: Sequence[int] = ()
) -> list[Near]:
    """Rank by the formula. `left_out` holds values of `Record.harness`. `why` is left to `shape_reasons`."""
    with store.reading():
        found = _best(
            store, _genome_index(store), lambda s: genome.nearest(s, query, weights, top, left_out), top
        )
    return [Near(record, score, []) for score, record in found]


def by_content(store: Store, inventory: "Inventory", top: int, left_out: Sequence[int] = ()) -> list[Near]:
    """Rank the harnesses that have text by how much like an inventory's it is."""
    from homolog.store import features, text

    counted, sketch = features.fields(inventory), inventory.wording.sketch
    ours = features.unpack(features.pack(features.weigh(counted), sketch))
    spelt = [word for field in counted for word in sorted(field, key=field.__getitem__, reverse=True)]
    return _by_text(store, lambda first: text.like(first, ours, sketch), spelt, top, left_out)


def by_words(store: Store, wanted: Mapping[str, float], top: int, left_out: Sequence[int] = ()) -> list[Near]:
    """Rank the harnesses that have any of some weighted words, spelt as `measure.terms.words` gives them."""
    from homolog.store import features, text

    terms = {features.term_key(word): weight for word, weight in sorted(wanted.items(), key=lambda e: e[1])}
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


def shape_reasons(a: Profile, b: Profile) -> list[str]:
    same = [field for field, x, y in zip(CATEGORICAL, a.labels, b.labels, strict=True) if x and x == y]
    labels = [f"same {', '.join(same)}"] if same else []
    return [*role_reasons(a, b), *labels, f"scores' cosine {components(a, b).cosine:.4f}"]


def role_reasons(a: Profile, b: Profile) -> list[str]:
    shared = sorted(a.roles & b.roles) if a.roles and b.roles else []
    more = f" and {len(shared) - _NAMED} more" if len(shared) > _NAMED else ""
    return [f"roles: {', '.join(shared[:_NAMED])}{more}"] if shared else []


def _by_text(
    store: Store, ask: "Callable[[Segment], Query]", spelt: list[str], top: int, left_out: Sequence[int]
) -> list[Near]:
    from homolog.store import text
    from homolog.store.features import term_key

    with store.reading():
        if not (segments := _text_index(store)):
            return []
        query = ask(segments[0])
        spelling = {term_key(word): word for word in reversed(spelt)}
        results = []
        for score, record in _best(store, segments, lambda s: text.nearest(s, query, top, left_out), top):
            theirs = _features(store, record)
            why = _copy_reasons(query.sketch, theirs.sketch) if query.sketch else []
            if terms := text.shared_terms(query, theirs, _NAMED):
                why.append(f"terms: {', '.join(spelling[key] for key in terms)}")
            results.append(Near(record, min(score, 1.0), why))
    return results


def _copy_reasons(ours: "Sketch", theirs: "Sketch") -> list[str]:
    from homolog.measure.content import are_relatives
    from homolog.measure.sketch import overlap

    shares = overlap(ours, theirs)
    if not are_relatives(shares):
        return []
    if shares.a_in_b > shares.b_in_a:
        return [f"text: it has about {shares.a_in_b:.0%} of the query's"]
    return [f"text: about {shares.b_in_a:.0%} of it is in the query"]


def _best(
    store: Store, segments: Iterable[Segment], search: Callable[[Segment], list[tuple[float, int]]], top: int
) -> list[tuple[float, Record]]:
    found = list(chain.from_iterable(map(search, segments)))
    named = zip(found, records.by_harness(store, [harness for _, harness in found]), strict=True)
    return sorted(((score, record) for (score, _), record in named), key=lambda e: (-e[0], e[1].name))[:top]


def _genome_index(store: Store) -> list[Segment]:
    def build(position: int, _: Arrays | None) -> dict[str, Array]:
        with store.reading() as db:
            changed = records.changed_since(db, position)
            return genome.build(
                (record.harness, profile(*fingerprint_of(store, record))) for record in changed
            )

    return current(store, "genome", build)


def _text_index(store: Store) -> list[Segment]:
    def build(position: int, first: Arrays | None) -> dict[str, Array]:
        from homolog.store import text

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
