"""From the sources that `index` takes to entries for the store, as jobs that any process can run."""

import io
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import nullcontext
from functools import partial
from hashlib import blake2b
from itertools import chain, islice
from typing import Any, NamedTuple

from homolog.model.errors import HomologError, LimitError, NoHarnessError, SourceError, UsageError
from homolog.model.harness import Harness, Json
from homolog.sources import imports
from homolog.sources.source import Audited, Source, locate, open_tree, resolve
from homolog.store.changes import Entry
from homolog.store.database import Store
from homolog.store.documents import MAX_DOCUMENT_BYTES, from_document, read_document, text_at
from homolog.store.harnesses import from_store, storable, to_entry
from homolog.store.records import identity_of

_JOB_CHARACTERS = 2**19  # Of JSON Lines, so that a job is worth sending to another process.
_JOB_DICTS = 1000


class Failure(NamedTuple):
    source: str
    reason: str
    empty: bool = False  # Whether it was read without trouble, and holds no harness.
    entry: Entry | None = None  # If so, that emptiness: it matters where there was or should be a harness.

    def to_json(self) -> Json:
        return {"source": self.source, "reason": self.reason}


Job = Callable[[], list[Entry | Failure]]
Permit = Callable[[str], object]


def listed(sources: Any) -> Iterable[Source]:
    """Take one source, or many. A result of `audit` stands for its harness."""
    if isinstance(sources, str | os.PathLike | Mapping | Harness | Audited):
        sources = [sources]
    if not isinstance(sources, Iterable):
        raise UsageError(f"expected a source or a list of them, not {type(sources).__name__}")
    return (source.harness if isinstance(source, Audited) else source for source in sources)


def unread(failed: Iterable[Failure]) -> int:
    """Count the sources that could not be read. A folder that simply has no harness does not count."""
    return sum(not failure.empty for failure in failed)


def jobs(sources: Iterable[Source], store: Store, permit: Permit | None) -> Iterator[Job]:
    dicts: list[tuple[str, Any]] = []
    for number, source in enumerate(sources, 1):
        if imports.is_export(source):
            yield from _audit_jobs(f"source {number}", "", imports.from_export(source))
            continue
        if isinstance(source, Mapping):
            dicts.append((f"source {number}", dict(source)))
        if dicts and (len(dicts) == _JOB_DICTS or not isinstance(source, Mapping)):
            yield partial(_each, partial(_from_line, ""), dicts)
            dicts = []
        if isinstance(source, Harness | Audited):
            harness = resolve(source)
            yield _done(attempt(harness.name, to_entry, harness))
        elif not isinstance(source, Mapping):
            try:
                yield from _jobs_of(source, store, permit)
            except (HomologError, OSError) as error:
                yield _done(_failure(str(source), error))
    if dicts:
        yield partial(_each, partial(_from_line, ""), dicts)


def _jobs_of(source: str | os.PathLike[str], store: Store, permit: Permit | None) -> Iterator[Job]:
    kind, where, _ = locate(source)
    if kind == "store":
        found = from_store(where, store)
        raise SourceError(f"already in the store, as {found.name}")
    if kind not in ("file", "stdin"):
        yield partial(_each, _from_tree, [(str(source), os.fspath(source))])
        return
    path = os.path.abspath(where) if kind == "file" else ""
    if path and os.path.realpath(path) == store.path:  # Closing it here would drop SQLite's locks on it.
        raise SourceError("this is the store itself")
    with open(path, "rb") if path else nullcontext(sys.stdin.buffer) as file:
        head = file.read(len(imports.SQLITE_MAGIC))
        if head == imports.SQLITE_MAGIC and path:
            yield from _audit_jobs(where, path, imports.from_database(path))
        elif path.endswith(".db"):
            raise SourceError(
                "not SQLite; if it is encrypted, index the file that `ruflo memory export` writes"
            )
        else:
            encoded = io.BufferedReader(_Rejoined(head, file))
            text = io.TextIOWrapper(encoded, json.detect_encoding(head), "backslashreplace")
            yield from _json_jobs(where if path else "standard input", path, text, permit)


def _json_jobs(label: str, path: str, text: io.TextIOWrapper, permit: Permit | None) -> Iterator[Job]:
    lines = _lines(label, text)
    first = list(islice(lines, 2))
    if not first:
        raise (
            NoHarnessError("it is empty")
            if path.endswith((".jsonl", ".ndjson"))
            else SourceError("it is empty")
        )
    if path.endswith((".jsonl", ".ndjson")) or (len(first) == 2 and _is_object(first[0][1])):
        for batch in _batches(chain(first, lines)):
            yield partial(_each, partial(_from_text, path), batch)
        return
    # Padding keeps the line numbers of errors right, for a file that starts with blank lines.
    opening, reached = "", 1
    for place, line in first:
        number = int(place.rpartition(":")[2])
        opening, reached = opening + "\n" * (number - reached) + line, number + 1
    document = read_document(io.BytesIO((opening + text.read(MAX_DOCUMENT_BYTES)).encode()), label)
    if imports.is_export(document):
        yield from _audit_jobs(label, path, imports.from_export(document))
    elif path and isinstance(document, dict) and isinstance(document.get("plugins"), list):
        yield from _marketplace_jobs(label, path, permit)
    else:
        yield partial(_each, partial(_from_file if path else _from_line, path), [(label, document)])


def _marketplace_jobs(label: str, path: str, permit: Permit | None) -> Iterator[Job]:
    from homolog.sources.trees import marketplace_entries

    for name, place, manifest in marketplace_entries(path):
        plugin = f"{label}: {name}"
        try:
            if place is None:
                raise SourceError("its source is neither a folder of the marketplace nor a git repository")
            if permit:
                permit(str(place))
            yield partial(_each, partial(_from_plugin, name, manifest), [(plugin, place)])
        except HomologError as error:
            yield _done(_failure(plugin, error))


def _audit_jobs(label: str, path: str, audits: Iterable[tuple[str, Any, Any]]) -> Iterator[Job]:
    for audit in audits:
        yield partial(_each, partial(imports.to_audit_entry, path), [(f"{label}: {audit[0]}", audit)])


def _each(convert: Callable[[Any], Entry | Failure], inputs: list[tuple[str, Any]]) -> list[Entry | Failure]:
    return [attempt(label, convert, given) for label, given in inputs]


def attempt(label: str, convert: Callable[[Any], Entry | Failure], given: Any) -> Entry | Failure:
    try:
        return convert(given)
    except (HomologError, OSError, RecursionError) as error:
        return _failure(label, error)


def _failure(label: str, error: Exception) -> Failure:
    reason = "nested too deeply" if isinstance(error, RecursionError) else getattr(error, "strerror", None)
    reason = (reason or str(error)).removeprefix(f"{label}: ").removeprefix(f"{os.path.abspath(label)}: ")
    return Failure(storable(label), storable(reason), isinstance(error, NoHarnessError))


def _done(result: Entry | Failure) -> Job:
    return partial(list, [result])


def _from_tree(source: str) -> Entry | Failure:
    from homolog.sources.trees import no_harness

    harness = resolve(source, allow_empty=True)
    # Two ways to one folder are one harness.
    real = os.path.realpath(harness.source) if os.path.isdir(source) else None
    entry = to_entry(harness, identity=real and identity_of(real, os.path.basename(real)))
    if harness.inventory and harness.inventory.is_empty:
        return _failure(source, no_harness(harness))._replace(entry=entry)
    return entry


def _from_plugin(name: str, manifest: Json, place: str) -> Entry:
    from homolog.sources.trees import from_tree

    with open_tree(locate(place)) as tree:
        return to_entry(from_tree(tree, allow_empty=False, manifest=manifest)._replace(name=name))


def _from_file(path: str, document: Any) -> Entry:
    """A file is its own origin, since audits made on two machines may well give one name and folder."""
    if text_at(document, "identity"):
        return _from_line(path, document)
    harness = from_document(document, os.path.basename(path).removesuffix(".json"), path)
    extra = document if "composite" in document else None
    return to_entry(harness._replace(commit=text_at(document, "commit")), extra=extra)


def _from_text(path: str, line: str) -> Entry:
    return _from_line(path, read_document(io.BytesIO(line.encode()), "this line"))


def _from_line(path: str, line: Any) -> Entry:
    """A line is known by the name and source that it gives, whichever file it is in."""
    name = text_at(line, "name") or f"unnamed-{blake2b(ascii(line).encode(), digest_size=6).hexdigest()}"
    harness = from_document(line, name, "")
    origin = line.get("source") if isinstance(line.get("source"), str) else None
    harness = harness._replace(source=path if origin is None else origin, commit=text_at(line, "commit"))
    if identity := text_at(line, "identity"):  # It is from `export`.
        key, stored_at = text_at(line, "key"), imports.moment(line.get("storedAt"))
        return to_entry(harness, identity=identity, key=key, extra=line.get("extra"), stored_at=stored_at)
    return to_entry(harness, identity=identity_of(storable(origin or ""), storable(name)))


def _lines(label: str, text: io.TextIOWrapper) -> Iterator[tuple[str, str]]:
    for number, line in enumerate(iter(partial(text.readline, MAX_DOCUMENT_BYTES), ""), 1):
        if len(line) == MAX_DOCUMENT_BYTES:
            raise LimitError(f"line {number} is larger than the limit of {MAX_DOCUMENT_BYTES >> 20} MB")
        if not line.isspace():
            yield f"{label}:{number}", line


def _batches(lines: Iterable[tuple[str, str]]) -> Iterator[list[tuple[str, str]]]:
    batch, size = [], 0
    for line in lines:
        batch.append(line)
        if (size := size + len(line[1])) >= _JOB_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _is_object(line: str) -> bool:
    try:
        return isinstance(json.loads(line), dict)
    except (ValueError, RecursionError):
        return False


class _Rejoined(io.RawIOBase):
    """A stream with the bytes that were read from it put back, since a pipe cannot be rewound."""

    def __init__(self, head: bytes, rest: Any) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._head.readinto(buffer) or int(self._rest.readinto(buffer))
