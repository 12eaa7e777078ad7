"""Which stored harnesses are nearest to this one, or to this description?"""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from homolog.measure.formula import DIGITS, Weights, components, profile, verdict_for
from homolog.model.errors import SourceError, UsageError
from homolog.model.harness import Harness, Json
from homolog.ops import nearest
from homolog.ops.arguments import WeightsLike, scaled_weights
from homolog.ops.listing import positive
from homolog.ops.source import Source, locate, resolve
from homolog.ops.stored import HOW_TO_FILL, lookup, storable
from homolog.store import records
from homolog.store.database import Store, StoreLike, opened

By = Literal["genome", "content", "text"]


class Hit(NamedTuple):
    name: str
    key: str
    source: str
    score: float  # What the results are ranked by, from 0 to 1.
    overall: float | None  # The formula's score against the query. None for a search by text.
    why: list[str]
    external: bool  # Whether another tool produced its fingerprint.
    degraded: bool  # Whether `overall` rests on missing values, or on fingerprints from different producers.

    @property
    def verdict(self) -> str | None:
        return None if self.overall is None else verdict_for(self.overall)

    def to_json(self) -> Json:
        return {**self._asdict(), "verdict": self.verdict}


class Search(NamedTuple):
    query: str  # The harness's name, or the text.
    by: By
    results: list[Hit]
    warnings: list[str]

    def to_json(self) -> Json:
        return {**self._asdict(), "results": [hit.to_json() for hit in self.results]}


def search(
    source: Source | None = None,
    *,
    text: str | None = None,
    top: int = 10,
    by: str | None = None,
    weights: WeightsLike = None,
    store: StoreLike = None,
) -> Search:
    """Rank the stored harnesses against a harness, leaving out its own entry, or against a description.

    `by` is "genome", the exact ranking under the formula, or "content". The default is content when the
    harness and the store have text and no `weights` are given.
    """
    top, scaled = positive("--top", top), scaled_weights(weights)
    if (source is None) == (text is None):
        raise UsageError(
            'give either a harness or a description: homolog search ./api, or --text "review code"'
        )
    if by not in (None, "genome", "content"):
        raise UsageError(f"--by takes genome or content, not {by!r}")
    if text is not None and (by == "genome" or weights is not None):
        raise UsageError(
            "a description has no fingerprint, so --text takes neither --by genome nor --weights"
        )
    with opened(store) as stored:
        harness = None if source is None else resolve(source, store=stored)
        with stored.reading():
            if records.is_empty(stored):
                raise SourceError(f"the store at {stored.path} is empty; {HOW_TO_FILL}")
            if source is None or harness is None:
                return _by_text(stored, str(text), top)
            if by == "content" and not harness.inventory:
                raise UsageError(f"{harness.name} is a fingerprint without text; search it --by genome")
            if by is None and weights is None and harness.inventory and nearest.with_text(stored):
                by = "content"
            return _by_harness(stored, harness, own_entries(stored, source, harness), by, scaled, top)


def own_entries(store: Store, source: Source, harness: Harness) -> list[int]:
    """Return the ids of the stored harnesses that are the query itself."""
    if not isinstance(source, Harness | Mapping) and (address := locate(source)).kind == "store":
        return [lookup(store, address.where).harness]
    name, place = storable(harness.name), storable(harness.source)
    if isinstance(source, Mapping) and isinstance(source.get("source"), str):
        place = storable(source["source"])
    if (named := records.find(store, name)) and (place, harness.fingerprint) == (
        named.source,
        named.fingerprint,
    ):
        return [named.harness]
    if named and named.identity == records.identity_of("", name) and named.fingerprint == harness.fingerprint:
        return [named.harness]
    return records.read_from(store, place, None if place else name)


def _by_harness(
    store: Store, harness: Harness, own: list[int], by: str | None, weights: Weights, top: int
) -> Search:
    ours, external = profile(*harness.fingerprint), harness.fingerprint.external
    inventory = harness.inventory if by == "content" else None
    if inventory:
        found, warnings = nearest.by_content(store, inventory, top, own), _without_text(store)
    else:
        found, warnings = nearest.by_genome(store, ours, weights, top, own), []
    hits = []
    for record, score, why in found:
        fingerprint = nearest.fingerprint_of(store, record)
        theirs, mixed = profile(*fingerprint), fingerprint.external != external
        overall = round(weights.blend(*components(ours, theirs)), DIGITS)
        if inventory:
            why = [*why, *nearest.role_reasons(ours, theirs)] or [
                "related topics" if score else "nothing in common"
            ]
        else:
            score, why = overall, nearest.shape_reasons(ours, theirs)
        if mixed:
            why.append("another producer's fingerprint: its numbers mean other things")
        degraded = mixed or bool(ours.problems or theirs.problems)
        where = record.name, record.key, record.source
        hits.append(Hit(*where, round(score, DIGITS), overall, why, external != mixed, degraded))
    return Search(harness.name, "content" if inventory else "genome", hits, [*ours.problems, *warnings])


def _by_text(store: Store, text: str, top: int) -> Search:
    from homolog.measure.terms import words

    if not (wanted := dict.fromkeys(words(text), 1.0)):
        raise UsageError("--text has no word to search for; say what the harness should do")
    hits = [
        Hit(record.name, record.key, record.source, round(score, DIGITS), None, why, False, False)
        for record, score, why in nearest.by_words(store, wanted, top)
    ]
    return Search(text, "text", hits, _without_text(store))


def _without_text(store: Store) -> list[str]:
    total = records.size(store)
    if bare := total - nearest.with_text(store):
        return [f"{bare:,} of the {total:,} stored harnesses have no text; only --by genome finds those"]
    return []
