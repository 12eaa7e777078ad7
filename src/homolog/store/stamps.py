"""What each source looked like when it was last read. `sources.seen` makes and checks the details."""

import sqlite3
from typing import NamedTuple

from homolog.store.database import Store


class Stamp(NamedTuple):
    place: bytes  # A digest of how the source is named.
    identity: str  # Of the harness that it gave.
    conditions: bytes  # A digest of all else that the reading depended on, such as the release.
    commit: str | None  # For a revision or a URL.
    emptiness: str | None  # Why it holds no harness, if it holds none.
    seen: bytes  # For a folder.


_NEWEST = "(SELECT newest FROM harnesses WHERE identity = {})"


def find(store: Store, place: bytes, conditions: bytes) -> tuple[Stamp, int | None] | None:
    """Return a source's stamp with its record, unless the harness has had another record since.

    A source without a harness has no record, unless it had a harness before.
    """
    query = f"""
        SELECT record, place, identity, conditions, revision, emptiness, seen FROM stamps
        WHERE place = ? AND conditions = ? AND record IS {_NEWEST.format("stamps.identity")}
    """
    with store.reading() as db:
        row = db.execute(query, [place, conditions]).fetchone()
    return (Stamp(*row[1:]), row[0]) if row else None


def keep(db: sqlite3.Connection, stamp: Stamp) -> None:
    """Stamp the harness's newest record. Call this in the transaction that stored what was read."""
    statement = f"INSERT OR REPLACE INTO stamps VALUES (?1, {_NEWEST.format('?2')}, ?2, ?3, ?4, ?5, ?6)"
    db.execute(statement, stamp)


def refresh(db: sqlite3.Connection, stale: Stamp, seen: bytes) -> None:
    """Note a source's new file status, unless another program has stamped it meanwhile."""
    db.execute("UPDATE stamps SET seen = ? WHERE place = ? AND seen = ?", [seen, stale.place, stale.seen])
