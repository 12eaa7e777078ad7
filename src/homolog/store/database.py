"""The store: one SQLite file that keeps each harness's records over time.

    harnesses   one row for each name, pointing at its newest record
    records     a fingerprint at one moment, with where it came from
    audits      the rest of a record that has more than a fingerprint
    journal     which harness changed, in order, so that a search index can tell what it lacks

The file is in write-ahead mode and every commit is synced. So readers never wait, writers take turns, and
what was committed survives a kill or a full disk.
"""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from typing import Any, Self
from urllib.parse import quote

from homolog.model.errors import HomologError, UsageError

FORMAT = 1
APPLICATION_ID = int.from_bytes(b"hmlg")
PATIENCE_SECONDS = 120

_SCHEMA = f"""
CREATE TABLE harnesses (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    identity TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL UNIQUE,
    newest INTEGER NOT NULL
);
CREATE TABLE records (
    id INTEGER PRIMARY KEY,
    harness INTEGER NOT NULL,
    key TEXT NOT NULL UNIQUE,
    source TEXT NOT NULL,
    revision TEXT,
    stored_at REAL NOT NULL,
    worst TEXT,
    digest BLOB NOT NULL,
    fingerprint TEXT NOT NULL
);
CREATE INDEX records_by_harness ON records (harness);
CREATE TABLE audits (record INTEGER PRIMARY KEY, features BLOB, extra TEXT, document BLOB);
CREATE TABLE journal (position INTEGER PRIMARY KEY, harness INTEGER NOT NULL, stamp INTEGER NOT NULL);
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT}
"""


class StoreError(HomologError):
    """The store cannot be opened, read or written."""


class Store:
    """An open store. Keeping one open between searches keeps its indexes loaded.

    `path` defaults to $HOMOLOG_STORE, and then to the user's data folder. Nothing is created until the first
    write. Threads may share a store; they take turns.
    """

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        if not isinstance(path, str | os.PathLike | None) or path == "":
            raise UsageError(f"a store is the path of a file, not {path!r}")
        self.path = os.path.realpath(os.path.expanduser(path or _default_path()))
        self.loaded: dict[str, Any] = {}  # What was derived from it and is in use, by kind.
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None
        self._held: dict[int, sqlite3.Connection] = {}  # The thread that is in a transaction, and on what.
        with self.reading():
            pass

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Store({self.path!r})"

    def close(self) -> None:
        with self._lock:
            self.loaded.clear()
            if self._connection:
                self._connection.close()
                self._connection = None

    def reading(self) -> AbstractContextManager[sqlite3.Connection]:
        """Hold one unchanging view of the store. A store that does not exist yet reads as empty."""
        held = self._held.get(threading.get_ident())
        return nullcontext(held) if held else self._read()

    @contextmanager
    def _read(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._explained():
            if self._connection is None and self._exists():
                self._connection = self._connect()
            if self._connection is None:
                with closing(sqlite3.connect(":memory:")) as empty:
                    empty.executescript(_SCHEMA)
                    with self._transaction(empty, "DEFERRED"):
                        yield empty
            else:
                with self._transaction(self._connection, "DEFERRED"):
                    yield self._connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """Make changes that are all on disk when the block ends, or none of them."""
        with self._lock, self._explained():
            if self._connection is None:
                if not self._exists():
                    self._create()
                self._connection = self._connect()
            if not self._connection.in_transaction:
                _write_ahead(self._connection)
            with self._transaction(self._connection, "IMMEDIATE"):
                yield self._connection

    def _exists(self) -> bool:
        """Say whether there is a store at the path, and refuse anything else that is there."""
        if not os.path.exists(self.path):
            return False
        if not os.path.isfile(self.path):
            raise StoreError(f"{self.path}: not a file; name one, such as {self.path}{os.sep}homolog.db")
        # Closing a writable connection would fold a leftover log into a file that may not be ours.
        logged = os.path.exists(f"{self.path}-wal")
        with closing(_open(self.path, "mode=ro" if logged else self._access())) as connection:
            application, version, tables = connection.execute(
                "SELECT *, (SELECT count(*) FROM sqlite_master)"
                " FROM pragma_application_id, pragma_user_version"
            ).fetchone()
        # SQLite takes a file of one byte for an empty one.
        if not (application or version or tables) and os.path.getsize(self.path) != 1:
            return False
        if application != APPLICATION_ID:
            raise StoreError(f"{self.path}: not a homolog store; it was left as it is")
        if version > FORMAT:
            raise StoreError(
                f"{self.path}: made by a newer homolog (store format {version}; this one reads {FORMAT}); "
                "upgrade homolog to use it"
            )
        return True

    def _create(self) -> None:
        os.makedirs(os.path.dirname(self.path), exist_ok=True)
        with closing(_open(self.path, "mode=rwc")) as connection, self._transaction(connection, "IMMEDIATE"):
            if not connection.execute(
                "SELECT 1 FROM sqlite_master"
            ).fetchone():  # Another writer may be first.
                for statement in _SCHEMA.split(";"):
                    connection.execute(statement)

    def _connect(self) -> sqlite3.Connection:
        connection = _open(self.path, self._access())
        connection.executescript(
            "PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA cache_size = -32000"
        )
        return connection

    def _access(self) -> str:
        writable = os.access(self.path, os.W_OK) and os.access(os.path.dirname(self.path), os.W_OK)
        return "mode=rw" if writable else _untouched(self.path)

    @contextmanager
    def _transaction(self, connection: sqlite3.Connection, kind: str) -> Iterator[None]:
        if connection.in_transaction:
            yield
            return
        connection.execute(f"BEGIN {kind}")
        outer, self._held = self._held, {threading.get_ident(): connection}
        try:
            with connection:
                yield
        finally:
            self._held = outer

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            reason = {
                sqlite3.SQLITE_NOTADB: "not a homolog store; it was left as it is",
                sqlite3.SQLITE_CORRUPT: "the store is damaged; restore it, or index into a new one",
                sqlite3.SQLITE_FULL: "the disk is full; what was stored before is safe",
                sqlite3.SQLITE_IOERR: "the disk is full or failing; what was stored before is safe",
                sqlite3.SQLITE_BUSY: f"another program has held the store for {PATIENCE_SECONDS} seconds",
            }.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, str(error))
            raise StoreError(f"{self.path}: {reason}") from error
        except OSError as error:
            raise StoreError(f"{self.path}: {error.strerror}") from error


StoreLike = Store | str | os.PathLike[str] | None


@contextmanager
def opened(store: StoreLike) -> Iterator[Store]:
    """Use a `store` argument: an open store stays open, and a path is opened for the block."""
    if isinstance(store, Store):
        yield store
    else:
        with Store(store) as ours:
            yield ours


def open_untouched(path: str) -> sqlite3.Connection:
    """Open any SQLite file for reading, without changing it or leaving files beside it."""
    return _open(path, _untouched(path))


def _untouched(path: str) -> str:
    return "mode=ro" if os.path.exists(f"{path}-wal") else "immutable=1"


def _open(path: str, access: str) -> sqlite3.Connection:
    uri = f"file:{quote(os.fsencode(os.path.abspath(path)))}?{access}"
    return sqlite3.connect(
        uri, timeout=PATIENCE_SECONDS, isolation_level=None, check_same_thread=False, uri=True
    )


def _write_ahead(connection: sqlite3.Connection) -> None:
    """Switch to write-ahead mode: the one step at which SQLite gives up instead of waiting its turn."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL").fetchall()
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)


def _default_path() -> str:
    if chosen := os.environ.get("HOMOLOG_STORE"):
        return chosen
    from platformdirs import user_data_dir

    return os.path.join(user_data_dir("homolog", appauthor=False), "homolog.db")
