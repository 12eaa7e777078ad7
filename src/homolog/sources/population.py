"""The harnesses that a question is about: those of some sources or, with none, those in the store."""

import json
import os
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from typing import NamedTuple

from homolog.model.errors import SourceError, UsageError
from homolog.model.harness import Harness
from homolog.sources.intake import Failure, Permit, attempt, jobs, listed
from homolog.sources.parallel import in_order
from homolog.sources.source import Source
from homolog.store import records
from homolog.store.changes import Entry, possible_names
from homolog.store.database import Store, StoreLike, opened
from homolog.store.documents import from_document
from homolog.store.harnesses import HOW_TO_FILL, from_store, to_entry, to_harness

Sources = Source | Iterable[Source] | None


class Population(NamedTuple):
    """Harnesses stay packed until they are asked for, so a caller need hold only one at a time."""

    loaders: dict[str, Callable[[], Harness]]  # By name, in order of name.
    failed: list[Failure]

    def harnesses(self) -> Iterator[Harness]:
        return (load() for load in self.loaders.values())


@contextmanager
def population(
    sources: Sources = None,
    *,
    store: StoreLike = None,
    permit: Permit | None = None,
    keep_empty: bool = False,
) -> Iterator[Population]:
    """Read whatever `index` takes, and `store:NAME`, on all cores. Nothing is written.

    Every harness gets a name of its own. A bad source is listed in `failed`; having no harness at all raises.
    `keep_empty` counts a folder without a harness as an empty one.
    """
    given = [] if sources is None else list(listed(sources))
    if sources is not None and not given:
        raise UsageError("the list of sources is empty; give none at all to use the store")
    with opened(store) as source:
        if given:
            yield _from_sources(given, source, permit, keep_empty)
            return
        with source.reading():
            loaders = {record.name: partial(to_harness, source, record) for record in records.newest(source)}
            if not loaders:
                raise SourceError(f"the store at {source.path} is empty; name some folders, or {HOW_TO_FILL}")
            yield Population(dict(loaders), [])


def _from_sources(sources: list[Source], store: Store, permit: Permit | None, keep_empty: bool) -> Population:
    stored = [s for s in sources if isinstance(s, str) and s.startswith("store:") and not os.path.exists(s)]
    results: list[Entry | Failure] = [attempt(s, partial(_stored, store), s) for s in stored]
    with closing(in_order(jobs((s for s in sources if s not in stored), store, permit))) as batches:
        results += (result for batch in batches for result in batch)
    if keep_empty:
        results = [(result.entry or result) if isinstance(result, Failure) else result for result in results]
    entries = sorted((r for r in results if isinstance(r, Entry)), key=lambda entry: entry.stored_at or 0)
    failed = [result for result in results if isinstance(result, Failure)]
    # A source given twice counts once, and of exported records only the newest.
    distinct = {
        entry.identity if entry.key else (entry.identity, entry.commit, entry.digest): entry
        for entry in entries
    }
    if not distinct:
        reasons = "".join(f"; {failure.source}: {failure.reason}" for failure in failed[:1])
        raise SourceError(f"none of the sources holds a harness{reasons}")
    named = _named(sorted(distinct.values(), key=lambda entry: (entry.name, entry.source, entry.digest)))
    return Population({name: partial(_unpack, name, named[name]) for name in sorted(named)}, failed)


def _stored(store: Store, source: str) -> Entry:
    return to_entry(from_store(source.removeprefix("store:"), store))


def _named(entries: list[Entry]) -> dict[str, Entry]:
    """Lengthen every name that is shared, so that no name depends on the order of the sources."""
    choices = list(map(_names, entries))
    claims = Counter(name for names in choices for name in set(names))
    numbers: Counter[str] = Counter()
    named = {}
    for entry, names in zip(entries, choices, strict=True):
        name = next((name for name in names if claims[name] == 1), None)
        while name is None:
            numbers[entry.name] += 1
            numbered = f"{entry.name}-{numbers[entry.name]}"
            name = None if numbered in claims else numbered
        named[name] = entry
    return named


def _names(entry: Entry) -> list[str]:
    """List what a harness could be called, best first: api, team-b/api, work/team-b/api, api@1a2b3c4."""
    names = list(possible_names(entry))
    return [*names, f"{entry.name}@{entry.commit[:7]}"] if entry.commit else names


def _unpack(name: str, entry: Entry) -> Harness:
    audit = json.loads(zlib.decompress(entry.document)) if entry.document else {}
    harness = from_document(audit | json.loads(entry.fingerprint_json), name, entry.source)
    return harness._replace(commit=entry.commit)
