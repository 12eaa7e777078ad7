"""Adding and removing records. Each call is one transaction."""

import os
import re
import sqlite3
from collections.abc import Iterable, Iterator
from hashlib import blake2b
from itertools import chain, count
from typing import Any, Literal, NamedTuple

from homolog.model.clock import now
from homolog.store.database import Store
from homolog.store.records import Record

Outcome = Literal["added", "updated", "unchanged"]


class Entry(NamedTuple):
    """A record that is ready to be stored: masked, serialised and compressed."""

    identity: str
    name: str  # The name that it asks for.
    source: str
    commit: str | None
    worst: str | None
    digest: bytes  # Of the fingerprint and the audit, to tell whether anything changed.
    fingerprint_json: str
    features: bytes | None = None
    extra_json: str | None = None
    document: bytes | None = None
    key: str | None = None  # With a key it is a record of its own, even if nothing changed.
    stored_at: float | None = None  # None means now.


class Receipt(NamedTuple):
    outcome: Outcome
    name: str
    key: str


def add(store: Store, entries: Iterable[Entry]) -> list[Receipt]:
    with store.writing() as db:
        moment, stamp = now(), _stamp()
        return [_add(db, entry, moment, stamp) for entry in entries]


def delete(store: Store, records: Iterable[Record]) -> None:
    """Delete records. A harness goes with its last one."""
    with store.writing() as db:
        stamp = _stamp()
        for record in records:
            db.execute("DELETE FROM audits WHERE record = ?", [record.id])
            db.execute("DELETE FROM records WHERE id = ?", [record.id])
            left = db.execute(
                "SELECT id FROM records WHERE harness = ? ORDER BY stored_at DESC, id DESC", [record.harness]
            ).fetchone()
            if left:
                db.execute("UPDATE harnesses SET newest = ? WHERE id = ?", [left[0], record.harness])
            else:
                db.execute("DELETE FROM harnesses WHERE id = ?", [record.harness])
            _note(db, record.harness, stamp)


def _add(db: sqlite3.Connection, entry: Entry, moment: float, stamp: int) -> Receipt:
    known = db.execute(
        "SELECT h.id, name, key, digest, stored_at FROM harnesses h JOIN records r ON r.id = newest"
        " WHERE identity = ?",
        [entry.identity],
    ).fetchone()
    harness: Any
    harness, name, last_key, last_digest, last_at = known or (None, _free_name(db, entry), "", b"", 0.0)
    if entry.key is None and entry.digest == last_digest:
        return Receipt("unchanged", name, last_key)

    # A key names its content and what came before, so no later record can take over a removed one's key.
    wanted = entry.key or f"{name}#{blake2b(last_key.encode() + entry.digest, digest_size=4).hexdigest()}"
    for key in _numbered(wanted):
        holder = db.execute(
            "SELECT harness, digest, extra FROM records LEFT JOIN audits ON record = id WHERE key = ?", [key]
        ).fetchone()
        if holder is None:
            break
        # An imported record is the same one wherever it is found; its original tells.
        if (
            entry.key
            and holder[1:] == (entry.digest, entry.extra_json)
            and (holder[0] == harness or holder[2])
        ):
            return Receipt("unchanged", name, key)

    if not known:
        harness = db.execute("INSERT INTO harnesses VALUES (NULL, ?, ?, 0)", [entry.identity, name]).lastrowid
    # What is stored now is the newest, even if the clock has gone back.
    stored_at = max(round(moment, 3), last_at) if entry.stored_at is None else entry.stored_at
    record = db.execute(
        "INSERT INTO records VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
        [
            harness,
            key,
            entry.source,
            entry.commit,
            stored_at,
            entry.worst,
            entry.digest,
            entry.fingerprint_json,
        ],
    ).lastrowid
    if entry.document or entry.extra_json:
        attached = [record, entry.features, entry.extra_json, entry.document]
        db.execute("INSERT INTO audits VALUES (?, ?, ?, ?)", attached)
    if stored_at >= last_at:
        db.execute("UPDATE harnesses SET newest = ? WHERE id = ?", [record, harness])
        _note(db, harness, stamp)
    return Receipt("updated" if known else "added", name, key)


def _free_name(db: sqlite3.Connection, entry: Entry) -> str:
    def free(name: str) -> bool:
        return not db.execute("SELECT 1 FROM harnesses WHERE name = ?", [name]).fetchone()

    return next(filter(free, chain(possible_names(entry), _numbered(entry.name))))


def possible_names(entry: Entry) -> Iterator[str]:
    """Yield its own name, then with the folders above it: api, team-b/api, work/team-b/api."""
    yield (name := entry.name)
    *folders, last = re.split(r"[/\\:]+", entry.source.rstrip("/"))
    for folder in filter(None, reversed(folders if last.startswith(name) else [*folders, last])):
        yield (name := f"{folder}/{name}")


def _numbered(name: str) -> Iterator[str]:
    yield name
    yield from (f"{name}-{number}" for number in count(2))


def _note(db: sqlite3.Connection, harness: int, stamp: int) -> None:
    db.execute("INSERT INTO journal VALUES (NULL, ?, ?)", [harness, stamp])


def _stamp() -> int:
    """Mark a transaction, so that an index cannot be taken for that of a store with another history."""
    return int.from_bytes(os.urandom(6))
