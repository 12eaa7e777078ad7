"""Adding harnesses to the store."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from typing import Annotated, NamedTuple

from homolog.model.brief import brief
from homolog.model.command import Argument, Command, Tool
from homolog.model.harness import Json
from homolog.sources.intake import Failure, Permit, jobs, listed
from homolog.sources.parallel import in_order
from homolog.sources.source import Source
from homolog.store import records
from homolog.store.changes import Entry, add
from homolog.store.database import Store, StoreLike, opened

BATCH_SECONDS = 0.5  # A kill costs about this much work.


class Indexed(NamedTuple):
    store: str
    added: int
    updated: int
    unchanged: int
    failed: list[Failure]
    renamed: list[tuple[str, str]]  # The source and stored name of each whose own name was taken.

    @property
    def degraded(self) -> bool:
        """Whether a source could not be read, or none held a harness."""
        stored = self.added + self.updated + self.unchanged
        return any(not (failure.empty and stored) for failure in self.failed)

    def __repr__(self) -> str:
        return brief(
            self, added=self.added, updated=self.updated, unchanged=self.unchanged, failed=len(self.failed)
        )

    def to_json(self) -> Json:
        return {
            "store": self.store,
            "added": self.added,
            "updated": self.updated,
            "unchanged": self.unchanged,
            "failed": [failure.to_json() for failure in self.failed],
            "renamed": [{"source": source, "name": name} for source, name in self.renamed],
            "degraded": self.degraded,
            "reason": f"could not index {len(self.failed)} of the sources" if self.degraded else None,
        }


def index(
    sources: Annotated[
        Source | Iterable[Source],
        Argument(
            "the harnesses, or ruflo's memory.db or its export", list[str], metavar="SOURCE", reads="source"
        ),
    ],
    *,
    store: StoreLike = None,
    progress: Callable[[Indexed], object] | None = None,
    permit: Permit | None = None,
) -> Indexed:
    """Read harnesses on all cores and store the new and changed ones. A bad source is listed in `failed`.

    `progress` is told the totals after each commit, so whatever it hears of is on disk. `permit` is shown the
    folder or URL of each plugin that a marketplace lists, and may refuse it by raising a `HomologError`.
    """
    given = listed(sources)
    repeats: dict[str, dict[bytes, int] | bytes] = {}
    outcomes: Counter[str] = Counter()
    with opened(store) as target, closing(in_order(jobs(given, target, permit))) as results:
        report = Indexed(target.path, 0, 0, 0, [], [])
        for batch in _batches(results):
            batch = [_if_known(target, result) if isinstance(result, Failure) else result for result in batch]
            report.failed.extend(result for result in batch if isinstance(result, Failure))
            entries = [_apart(result, repeats) for result in batch if isinstance(result, Entry)]
            for entry, (outcome, name, _) in zip(
                entries, add(target, entries) if entries else (), strict=True
            ):
                outcomes[outcome] += 1
                if outcome == "added" and name != entry.name:
                    report.renamed.append((entry.source, name))
            report = report._replace(
                added=outcomes["added"], updated=outcomes["updated"], unchanged=outcomes["unchanged"]
            )
            if progress:
                progress(report)
        if report.added or report.updated:
            # Imported here so that NumPy's threads do not start before the workers are forked.
            from homolog.indexes.nearest import prepare

            prepare(target)
    return report


COMMAND = Command(
    index,
    "Add harnesses to the store. What has not changed is skipped; a bad source is named, and the rest go on.",
    Tool(
        "Add harnesses to the store, for search, recommend, fleet and graph. It deletes nothing, and skips "
        "what has not changed. A source that cannot be read is listed in `failed`, and the rest go on.",
        keys={"added": "integer", "updated": "integer", "unchanged": "integer", "failed": "array"},
        writes=True,
    ),
)


def _if_known(store: Store, failure: Failure) -> Entry | Failure:
    """A folder that had a harness and now has none has changed, and its old record must not stand for it."""
    with store.reading():
        return failure.entry if failure.entry and records.has(store, failure.entry.identity) else failure


def _apart(entry: Entry, seen: dict[str, dict[bytes, int] | bytes]) -> Entry:
    """Keep two different fingerprints that one run gives the same name from taking each other's place."""
    if entry.key or entry.document:
        return entry
    earlier = seen.setdefault(entry.identity, entry.digest)  # Only the rare repeated name gets a dict.
    numbers = {earlier: 0} if isinstance(earlier, bytes) else earlier
    if number := numbers.setdefault(entry.digest, len(numbers)):
        seen[entry.identity] = numbers
        return entry._replace(identity=f"{entry.identity}\n{number}")
    return entry


def _batches(results: Iterable[list[Entry | Failure]]) -> Iterator[list[Entry | Failure]]:
    batch: list[Entry | Failure] = []
    due = 0.0
    for result in results:
        batch += result
        if time.monotonic() >= due:
            yield batch
            batch, due = [], time.monotonic() + BATCH_SECONDS
    if batch:
        yield batch
