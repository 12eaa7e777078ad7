"""The whole store as JSON Lines, which `index` reads back."""

import json
import os
import sys
from collections.abc import Generator
from contextlib import closing, suppress
from typing import IO, Annotated, NamedTuple

from homolog.model.brief import brief
from homolog.model.command import Argument, Command
from homolog.model.errors import UsageError
from homolog.model.harness import Json
from homolog.store import records
from homolog.store.database import Store, StoreError, StoreLike, opened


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
    store: StoreLike = None,
) -> Export:
    """Write every record, one to a line, to a file or a stream; by default, or for "-", to standard output.

    A file is replaced only once the whole export is on disk.
    """
    if output == "-":
        output = None
    with opened(store) as source:
        if not isinstance(output, str | os.PathLike):
            return Export(None, _write(source, output or sys.stdout))
        try:
            return Export(os.path.abspath(output), _write_file(source, os.fspath(output)))
        except BrokenPipeError:
            raise
        except OSError as error:
            raise StoreError(f"{output}: {error.strerror}") from error


COMMAND = Command(
    export,
    "Write every record in the store as JSON Lines, which `homolog index` reads back whole.",
    tool=None,
)


def _write_file(store: Store, output: str) -> int:
    if os.path.exists(output) and not os.path.isfile(output):  # A pipe or a device cannot be replaced.
        with open(output, "w", encoding="utf-8") as file:
            return _write(store, file)
    path = os.path.realpath(output)
    if path in (store.path, f"{store.path}-wal", f"{store.path}-shm"):
        raise UsageError(f"{output} is the store itself; export to another file")
    if not records.size(store) and os.path.exists(path) and os.path.getsize(path):
        raise UsageError(f"the store at {store.path} is empty, so {output} was left as it is")
    if os.path.exists(path) and not _is_replaceable(path):
        raise UsageError(f"{output} exists and is no export, so it was left as it is; name another file")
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


def _is_replaceable(path: str) -> bool:
    with open(path, "rb") as file:
        start = file.read(2**16)
    return not start or b'"identity":' in start.partition(b"\n")[0]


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
            line = {**record.to_json(), "identity": record.identity, **records.document(store, record)}
            if line["worst"] is None and "inventory" not in line:
                del line["worst"]
            if (extra := records.extra(store, record)) is not None:
                line["extra"] = extra
            yield json.dumps(line, separators=(",", ":")) + "\n"
