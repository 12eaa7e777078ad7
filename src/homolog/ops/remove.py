"""Deleting harnesses, or single records, from the store."""

from collections.abc import Iterable
from typing import Annotated, NamedTuple

from homolog.model.brief import brief
from homolog.model.command import Argument, Command
from homolog.model.errors import UsageError
from homolog.model.harness import Json
from homolog.store import records
from homolog.store.changes import delete
from homolog.store.database import Store, StoreLike, opened
from homolog.store.harnesses import lookup, storable
from homolog.store.records import Record


class Removal(NamedTuple):
    removed: list[str]  # The names and keys that were given.
    records: int

    def __repr__(self) -> str:
        return brief(self, removed=len(self.removed), records=self.records)

    def to_json(self) -> Json:
        return {"removed": self.removed, "records": self.records}


def remove(
    names: Annotated[
        str | Iterable[str], Argument("a name or key that `homolog list` shows", list[str], metavar="NAME")
    ],
    *,
    store: StoreLike = None,
) -> Removal:
    """Delete each named harness with all its records; a key deletes that record alone.

    If any of them is not in the store, nothing is deleted.
    """
    given = [str(name).removeprefix("store:") for name in _as_list(names)]
    if not given:
        raise UsageError("give the name or key of what to remove; `homolog list` shows them")
    with opened(store) as target:
        lookup(target, given[0])  # So that a mistake creates no store.
        with target.writing():
            doomed = {record for name in given for record in _meant(target, name)}
            delete(target, sorted(doomed))
    return Removal(list(dict.fromkeys(given)), len(doomed))


COMMAND = Command(
    remove,
    "Delete harnesses from the store, with all their records. A record's key deletes that record alone.",
    tool=None,
)


def _as_list(names: object) -> list[object]:
    if names is None:
        return []
    if isinstance(names, Iterable) and not isinstance(names, str):
        return list(names)
    return [names]


def _meant(store: Store, name_or_key: str) -> list[Record]:
    found = lookup(store, name_or_key)
    return records.history(store, harness=found.harness) if found.name == storable(name_or_key) else [found]
