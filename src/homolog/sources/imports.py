"""ruflo's stored audits, from its memory database or from the JSON that it exports."""

import io
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime
from typing import Any, TypeGuard

from homolog.model.errors import SourceError
from homolog.store.audits import from_ruflo_record
from homolog.store.changes import Entry
from homolog.store.database import APPLICATION_ID, open_untouched
from homolog.store.documents import read_document, text_at
from homolog.store.harnesses import storable, to_entry
from homolog.store.records import identity_of

SQLITE_MAGIC = b"SQLite format 3\0"
NAMESPACE = "metaharness-audit"

Audit = tuple[str, Any, Any]  # Its key, its record as JSON text, and when it was stored in milliseconds.

_LIVE = """
    SELECT key, content, created_at FROM memory_entries
    WHERE namespace = ? AND coalesce(status, 'active') = 'active' ORDER BY created_at, key
"""
_NONE = f"holds no audits in the namespace {NAMESPACE}"


def from_database(path: str) -> list[Audit]:
    """Read the live audits, including those that ruflo's other backend keeps in a file beside this one."""
    beside = os.path.join(os.path.dirname(path), "agentdb-memory.db")
    paths = [path, beside] if os.path.basename(path) == "memory.db" and os.path.isfile(beside) else [path]
    audits = {key: (str(key), content, at) for each in paths for key, content, at in _rows(each)}
    if not audits:
        raise SourceError(_NONE)
    return list(audits.values())


def is_export(document: Any) -> TypeGuard[dict[str, Any]]:
    return isinstance(document, dict) and document.get("schema") == "ruflo-memory-export/v1"


def from_export(document: dict[str, Any]) -> list[Audit]:
    entries = document.get("entries")
    audits = [
        (str(entry.get("key")), entry.get("value"), entry.get("createdAt"))
        for entry in (entries if isinstance(entries, list) else ())
        if isinstance(entry, dict) and entry.get("namespace") == NAMESPACE
    ]
    if not audits:
        raise SourceError(_NONE)
    return audits


def to_audit_entry(path: str, audit: Audit) -> Entry:
    """Make an audit a record under its own key, in the history of the repository that it examined."""
    key, content, created = audit
    if not isinstance(content, str | bytes):
        raise SourceError("it has no value")
    content = content if isinstance(content, bytes) else content.encode(errors="backslashreplace")
    record = read_document(io.BytesIO(content), "its value")
    harness = from_ruflo_record(record, "its value", "")

    # Only the scan's folder is ever absolute. Without that, the best clue is where the audits were kept.
    folder = text_at(record, "components", "mcpScan", "json", "dir") or text_at(record, "path") or "."
    home = os.path.dirname(path)
    home = os.path.dirname(home) if os.path.basename(home) == ".swarm" else home
    source = os.path.normpath(os.path.join(home, folder))
    name = text_at(record, "fingerprint", "score", "repo") or os.path.basename(source) or key
    stored_at = moment(text_at(record, "finishedAt"))
    if stored_at is None and isinstance(created, int) and 0 <= created < 10**14:
        stored_at = created / 1000
    # Its history is apart from homolog's own for that folder, whose newest record it must not displace.
    identity = identity_of(f"ruflo:{storable(source)}", storable(name))
    harness = harness._replace(name=name, source=source)
    return to_entry(harness, identity=identity, key=key, extra=record, stored_at=stored_at)


def moment(text: object) -> float | None:
    """Read an ISO 8601 time as seconds since the epoch, or return None."""
    try:
        parsed = datetime.fromisoformat(str(text))
    except ValueError:
        return None
    return max(0.0, parsed.replace(tzinfo=parsed.tzinfo or UTC).timestamp())


def _rows(path: str) -> Iterator[tuple[Any, Any, Any]]:
    try:
        with closing(open_untouched(path)) as db:
            if db.execute("PRAGMA application_id").fetchone() == (APPLICATION_ID,):
                raise SourceError("a homolog store; index the file that `homolog export` writes from it")
            if db.execute("SELECT 1 FROM sqlite_master WHERE name = 'memory_entries'").fetchone():
                yield from db.execute(_LIVE, [NAMESPACE])
    except sqlite3.Error as error:
        raise SourceError(f"cannot read {os.path.basename(path)} as ruflo's memory: {error}") from error
