"""The store: one SQLite file that keeps each harness's records over time. `store.schema` has its tables.

The file is in write-ahead mode and every commit is synced. So readers never wait, writers take turns, and
what was committed survives a kill or a full disk. A commit is then copied from the log into the file itself,
so that a copy of that one file is a whole backup. Reading never changes a store; the first write upgrades it.
"""

import errno
import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from typing import Any, Self

from homolog.model.errors import HomologError, UsageError
from homolog.store import schema
from homolog.store.schema import APPLICATION_ID, FORMAT

PATIENCE_SECONDS = 120.0

_PAUSE_SECONDS = 0.01
_ZEROS_AT_ONCE = 2**20
_NOT_A_STORE = "not a homolog store; it was left as it is"
_FULL = "the disk is full; what was stored before is safe"
_REASONS = {
    sqlite3.SQLITE_NOTADB: _NOT_A_STORE,
    sqlite3.SQLITE_CORRUPT: "the store is damaged; restore it, or index into a new one",
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_IOERR: "the disk is full or failing; what was stored before is safe",
    sqlite3.SQLITE_BUSY: f"another program has held the store for {PATIENCE_SECONDS:g} seconds",
}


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
        self._is_writing = False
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

    def writing(self) -> AbstractContextManager[sqlite3.Connection]:
        """Make changes that are all in the store's file when the block ends, or none of them."""
        held = self._held.get(threading.get_ident())
        if held and not self._is_writing:
            raise StoreError(f"{self.path}: cannot be written while this thread is reading it")
        return nullcontext(held) if held else self._write()

    @contextmanager
    def _read(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._explained():
            if self._connection is None and self._exists():
                self._connection = self._connect()
            if self._connection is None:
                with closing(sqlite3.connect(":memory:")) as empty, self._transaction(empty, "DEFERRED"):
                    schema.upgrade(empty)
                    yield empty
                return
            with self._transaction(self._connection, "DEFERRED") as found:
                if found < FORMAT:
                    schema.stand_in_for_missing_tables(self._connection)
                yield self._connection

    @contextmanager
    def _write(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._explained():
            if self._connection is None:
                if not self._exists():
                    self._create()
                self._connection = self._connect()
            db = self._connection
            _write_ahead(db)
            with self._transaction(db, "IMMEDIATE"):
                self._is_writing = True
                schema.upgrade(db)
                yield db
                with _room_to_grow(db, self.path):
                    db.commit()
            self._empty_the_log(db)

    @contextmanager
    def _transaction(self, db: sqlite3.Connection, kind: str) -> Iterator[int]:
        """Yield the store's format. Whatever the block does not commit is rolled back."""
        db.execute(f"BEGIN {kind}")
        self._held = {threading.get_ident(): db}
        try:
            found = schema.format_of(db)  # Another program may have upgraded it since it was opened.
            self._refuse_newer(found)
            yield found
        finally:
            self._held = {}
            self._is_writing = False
            db.rollback()

    def _empty_the_log(self, db: sqlite3.Connection) -> None:
        """Copy what was committed into the store's file. That has to wait for those who read an older view."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            is_busy, logged, copied = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            if not is_busy or logged == copied >= 0:
                return
            if time.monotonic() > deadline:
                raise StoreError(
                    f"{self.path}: another program has been reading the store for {PATIENCE_SECONDS:g} seconds, "
                    "so the last change is still in the -wal file beside it; run this again when that has ended"
                )
            time.sleep(_PAUSE_SECONDS)  # SQLite does not wait for another program that is copying.

    def _exists(self) -> bool:
        """Say whether there is a store at the path, and refuse anything else that is there."""
        if not os.path.exists(self.path):
            return False
        if not os.path.isfile(self.path):
            raise StoreError(f"{self.path}: not a file; name one, such as {self.path}{os.sep}homolog.db")
        # Closing a writable connection would fold a leftover log into a file that may not be ours.
        has_log = os.path.exists(f"{self.path}-wal")
        with closing(_open(self.path, "mode=ro" if has_log else self._access())) as db:
            application, version, tables = db.execute(
                "SELECT *, (SELECT count(*) FROM sqlite_master)"
                " FROM pragma_application_id, pragma_user_version"
            ).fetchone()
        # SQLite takes a file of one byte for an empty one.
        if not (application or version or tables) and os.path.getsize(self.path) != 1:
            return False
        if application != APPLICATION_ID:
            raise StoreError(f"{self.path}: {_NOT_A_STORE}")
        self._refuse_newer(version)
        return True

    def _refuse_newer(self, found: int) -> None:
        if found > FORMAT:
            raise StoreError(
                f"{self.path}: made by a newer homolog (store format {found}; this one reads {FORMAT}); "
                "upgrade homolog to use it"
            )

    def _create(self) -> None:
        os.makedirs(os.path.dirname(self.path), exist_ok=True)
        with closing(_open(self.path, "mode=rwc")) as db, self._transaction(db, "IMMEDIATE"):
            schema.upgrade(db)
            db.commit()

    def _connect(self) -> sqlite3.Connection:
        db = _open(self.path, self._access())
        db.executescript(
            "PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;"
            " PRAGMA cache_size = -32000; PRAGMA temp_store = MEMORY"
        )
        return db

    def _access(self) -> str:
        is_writable = os.access(self.path, os.W_OK) and os.access(os.path.dirname(self.path), os.W_OK)
        return "mode=rw" if is_writable else _untouched(self.path)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            raise StoreError(f"{self.path}: {_REASONS.get(_primary_code(error), error)}") from error
        except OSError as error:
            is_full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
            raise StoreError(f"{self.path}: {_FULL if is_full else error.strerror}") from error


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
    escaped = "".join(f"%{byte:02X}" for byte in os.fsencode(os.path.abspath(path)))
    uri = f"file:{escaped}?{access}"
    return sqlite3.connect(
        uri, timeout=PATIENCE_SECONDS, isolation_level=None, check_same_thread=False, uri=True
    )


def _write_ahead(db: sqlite3.Connection) -> None:
    """Switch to write-ahead mode. At this step SQLite gives up instead of waiting its turn."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            db.execute("PRAGMA journal_mode = WAL").fetchall()
            return
        except sqlite3.OperationalError as error:
            if _primary_code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(_PAUSE_SECONDS)


@contextmanager
def _room_to_grow(db: sqlite3.Connection, path: str) -> Iterator[None]:
    """Hold the disk space that the store's file will need, while a transaction is committed to the log.

    A commit that fitted in the log but not in the file would leave the file half written.
    """
    (needed,) = db.execute(
        "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    ).fetchone()
    size = os.path.getsize(path)
    if needed <= size:
        yield
        return
    from tempfile import TemporaryFile

    with TemporaryFile(dir=os.path.dirname(path)) as placeholder:
        if os.name == "posix":  # There a gap takes no room, and starting after one tests any limit on size.
            placeholder.seek(size)
        for start in range(size, needed, _ZEROS_AT_ONCE):
            placeholder.write(bytes(min(_ZEROS_AT_ONCE, needed - start)))
        placeholder.flush()
        yield


def _primary_code(error: sqlite3.DatabaseError) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _default_path() -> str:
    if chosen := os.environ.get("HOMOLOG_STORE"):
        return chosen
    from platformdirs import user_data_dir

    return os.path.join(user_data_dir("homolog", appauthor=False), "homolog.db")
