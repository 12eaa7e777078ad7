"""ruflo's stored audits, from its memory database or from the JSON that it exports."""

import io
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from typing import Any, NamedTuple, TypeGuard

from homolog.model.errors import SourceError
from homolog.sources.inputs import Arrival, moment
from homolog.store.database import open_untouched
from homolog.store.documents import read_document, text_at
from homolog.store.harnesses import storable
from homolog.store.records import identity_of
from homolog.store.schema import APPLICATION_ID

SQLITE_MAGIC = b"SQLite format 3\0"
NAMESPACE = "metaharness-audit"

_LIVE = """
    SELECT key, content, created_at FROM memory_entries
    WHERE namespace = ? AND coalesce(status, 'active') = 'active' ORDER BY created_at, key
"""
_LATEST_MILLISECONDS = 10**14


class RufloAudit(NamedTuple):
    """It becomes a record under its own key, in the history of the repository that it examined."""

    label: str
    path: str  # Of the file that holds it.
    key: str
    content: Any  # Its record, as JSON text.
    created: Any  # When it was stored, in milliseconds.

    def read(self) -> Arrival:
        from homolog.store.audits import from_ruflo_record

        record = self._record()
        source = self._examined_folder(record)
        name = text_at(record, "fingerprint", "score", "repo") or os.path.basename(source) or self.key
        harness = from_ruflo_record(record, "its value", "")._replace(name=name, source=source)
        # Its history is apart from homolog's own for that folder, whose newest record it must not displace.
        identity = identity_of(f"ruflo:{storable(source)}", storable(name))
        return Arrival(harness, identity, key=self.key, extra=record, stored_at=self._stored_at(record))

    def _record(self) -> Any:
        content = self.content
        if isinstance(content, str):
            content = content.encode(errors="backslashreplace")
        if not isinstance(content, bytes):
            raise SourceError("it has no value")
        return read_document(io.BytesIO(content), "its value")

    def _examined_folder(self, record: Any) -> str:
        """Only the scan's folder is ever absolute. Without that, the best clue is where the audits were kept."""
        folder = text_at(record, "components", "mcpScan", "json", "dir") or text_at(record, "path") or "."
        home = os.path.dirname(self.path)
        if os.path.basename(home) == ".swarm":
            home = os.path.dirname(home)
        return os.path.normpath(os.path.join(home, folder))

    def _stored_at(self, record: Any) -> float | None:
        finished = moment(text_at(record, "finishedAt"))
        if finished is None and isinstance(self.created, int) and 0 <= self.created < _LATEST_MILLISECONDS:
            return self.created / 1000
        return finished


def from_database(label: str, path: str) -> list[RufloAudit]:
    """Read the live audits, including those that ruflo's other backend keeps in a file beside this one."""
    rows = list(_rows(path))
    beside = os.path.join(os.path.dirname(path), "agentdb-memory.db")
    if os.path.basename(path) == "memory.db" and os.path.isfile(beside):
        rows += _rows(beside)
    by_key = {row[0]: row for row in rows}
    return _audits(label, path, list(by_key.values()))


def is_export(document: Any) -> TypeGuard[dict[str, Any]]:
    return isinstance(document, dict) and document.get("schema") == "ruflo-memory-export/v1"


def from_export(label: str, path: str, document: dict[str, Any]) -> list[RufloAudit]:
    entries = document.get("entries")
    rows = [
        (entry.get("key"), entry.get("value"), entry.get("createdAt"))
        for entry in (entries if isinstance(entries, list) else ())
        if isinstance(entry, dict) and entry.get("namespace") == NAMESPACE
    ]
    return _audits(label, path, rows)


def _audits(label: str, path: str, rows: list[tuple[Any, Any, Any]]) -> list[RufloAudit]:
    if not rows:
        raise SourceError(f"holds no audits in the namespace {NAMESPACE}")
    return [RufloAudit(f"{label}: {key}", path, str(key), content, created) for key, content, created in rows]


def _rows(path: str) -> Iterator[tuple[Any, Any, Any]]:
    try:
        with closing(open_untouched(path)) as db:
            if db.execute("PRAGMA application_id").fetchone() == (APPLICATION_ID,):
                raise SourceError("a homolog store; index the file that `homolog export` writes from it")
            if db.execute("SELECT 1 FROM sqlite_master WHERE name = 'memory_entries'").fetchone():
                yield from db.execute(_LIVE, [NAMESPACE])
    except sqlite3.Error as error:
        raise SourceError(f"cannot read {os.path.basename(path)} as ruflo's memory: {error}") from error
