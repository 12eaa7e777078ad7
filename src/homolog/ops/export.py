"""The whole store as JSON Lines, which `index` reads back."""

import json
import os
import sys
from collections.abc import Generator
from contextlib import closing, suppress
from shutil import copyfileobj
from tempfile import SpooledTemporaryFile
from typing import IO, Annotated, NamedTuple

from homolog.model.brief import brief
from homolog.model.command import Argument, Command
from homolog.model.errors import Keyword, UsageError
from homolog.model.harness import Json
from homolog.store import records
from homolog.store.changes import has_held
from homolog.store.database import Store, StoreError, StoreLike, opened
from homolog.store.documents import compact, text_at
from homolog.store.harnesses import document_of, masked_json, storable, to_harness
from homolog.store.records import Record

_MOST_IN_MEMORY = 2**24


class Export(NamedTuple):
    output: str | None  # None for a stream.
    records: int

    def __repr__(self) -> str:
        return brief(self, output=self.output, records=self.records)

    def to_json(self) -> Json:
        return {"output": self.output, "records": self.records}


def export(
    output: Annotated[
        str | os.PathLike[str] | IO[str] | None,
        Argument("the file to write", metavar="FILE", otherwise="standard output"),
    ] = None,
    *,
    force: Annotated[bool, Argument("replace an export that holds another store's records", bool)] = False,
    store: StoreLike = None,
) -> Export:
    """Write every record, one to a line, to a file or a stream; by default, or for "-", to standard output.

    A file is replaced only once the whole export is on disk, and only if it is an earlier export of this store.
    """
    if output == "-":
        output = None
    with opened(store) as source:
        if not isinstance(output, str | os.PathLike):
            return Export(None, _write_stream(source, output or sys.stdout))
        try:
            return Export(os.path.abspath(output), _write_file(source, os.fspath(output), force))
        except BrokenPipeError:
            raise
        except OSError as error:
            raise StoreError(f"{output}: {error.strerror}") from error


COMMAND = Command(
    export,
    "Write every record in the store as JSON Lines, which `homolog index` reads back whole.",
    tool=None,
)


def _write_stream(store: Store, stream: IO[str]) -> int:
    """Writers wait for whoever reads the store, so a slow pipe is fed only after the reading has ended."""
    with SpooledTemporaryFile(_MOST_IN_MEMORY, "w+", encoding="utf-8", newline="\n") as spool:
        written = _write(store, spool)
        spool.seek(0)
        copyfileobj(spool, stream)
    return written


def _write_file(store: Store, output: str, force: bool) -> int:
    if os.path.exists(output) and not os.path.isfile(output):  # A pipe or a device cannot be replaced.
        with open(output, "w", encoding="utf-8") as file:
            return _write_stream(store, file)
    path = os.path.realpath(output)
    if path in (store.path, f"{store.path}-wal", f"{store.path}-shm"):
        raise UsageError(f"{output} is the store itself; export to another file")
    if os.path.exists(path) and os.path.getsize(path):
        _check_replaceable(store, output, force)
    partial = f"{path}.{os.getpid()}.partial"
    try:
        with open(partial, "w", encoding="utf-8", newline="\n") as file:
            written = _write(store, file)
            file.flush()
            os.fsync(file.fileno())
        os.replace(partial, path)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(partial)
    return written


def _check_replaceable(store: Store, output: str, force: bool) -> None:
    if records.is_empty(store):
        raise UsageError(f"the store at {store.path} is empty, so {output} was left as it is")
    with open(output, "rb") as file:
        if b'"identity":' not in file.readline(2**16):
            raise UsageError(f"{output} exists and is no export, so it was left as it is; name another file")
        file.seek(0)
        if not force and (number := _first_foreign_line(store, file)):
            raise UsageError(
                f"{output} has a record that this store does not know (line {number:,}), so it may be another "
                "store's backup and was left as it is; name another file, or replace it with ",
                Keyword("force"),
            )


def _first_foreign_line(store: Store, file: IO[bytes]) -> int | None:
    with store.reading() as db:
        for number, line in enumerate(file, 1):
            if not line.isspace() and not has_held(db, *_key_and_time(line)):
                return number
    return None


def _key_and_time(line: bytes) -> tuple[str, str]:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        record = None
    key = text_at(record, "key") or ""
    stored_at = text_at(record, "storedAt") or ""
    return storable(key), storable(stored_at)


def _write(store: Store, file: IO[str]) -> int:
    written = 0
    with closing(_lines(store)) as lines:
        for line in lines:
            file.write(line)
            written += 1
    return written


def _lines(store: Store) -> Generator[str, None, None]:
    with store.reading() as db:
        for record in records.oldest_first(db):
            yield compact(_line(store, record)) + "\n"


def _line(store: Store, record: Record) -> Json:
    document = document_of(store, record)
    extra = records.extra(store, record)
    if document.get("schema") == 1:  # That release masked fewer secrets.
        from homolog.store.audits import original_of, to_document

        extra = masked_json(extra)
        if original_of(document) is None:
            document = to_document(to_harness(store, record))
            document |= {half: document.pop(half) for half in ("genome", "score")}  # They come last.
    line = {**record.to_json(), "identity": record.identity, **document}
    if line["worst"] is None and "inventory" not in line:
        del line["worst"]
    if extra is not None:
        line["extra"] = extra
    return line
