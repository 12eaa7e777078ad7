"""Audits at one moment: from `oia-audit` or imported from ruflo, in the store or in a file."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from homolog.measure.formula import profile
from homolog.model.clock import now
from homolog.model.errors import SourceError, UsageError
from homolog.model.harness import Fingerprint, Harness, Json
from homolog.ops.audits import with_audit
from homolog.ops.documents import from_document, read_document
from homolog.ops.imports import NAMESPACE
from homolog.ops.stored import lookup, save, to_harness
from homolog.store import records
from homolog.store.database import Store, StoreLike, opened
from homolog.store.records import Record

# The key under which `oia-audit` prints homolog's own audit, so that the file is a baseline for every rule.
OWN_AUDIT = "homolog"

_HOURS = {"h": 1, "d": 24, "w": 7 * 24, "m": 30 * 24}


class Snapshot(NamedTuple):
    key: str
    harness: Harness
    record: Json  # As `oia-audit` printed it. Empty for an audit that another homolog command made.

    @property
    def worst(self) -> str:
        return str(self.harness.worst or "clean")

    @property
    def has_fingerprint(self) -> bool:
        return not profile(*self.harness.fingerprint).problems

    def to_json(self) -> Json:
        return {
            "startedAt": text_at(self.record, "startedAt"),
            "composite": composite(self.record, self.worst),
        }


def at(value: Any, *keys: str) -> Any:
    """Follow keys into a record, which may come from anywhere and lack any of them."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text_at(value: Any, *keys: str) -> str | None:
    found = at(value, *keys)
    return found if isinstance(found, str) else None


def composite(record: Json, worst: str | None) -> Json:
    parts = {key: text_at(record, "composite", key) for key in ("threatModelWorst", "mcpScanWorst")}
    return {"worst": worst, **parts}


def persist(harness: Harness, record: Json, store: StoreLike) -> Json:
    key = save(harness, store, key=f"audit-{re.sub('[:.]', '-', record['finishedAt'])}", extra=record)
    return {"ok": True, "namespace": NAMESPACE, "key": key, "error": None}


def stored(store: Store) -> Iterator[tuple[Record, Json]]:
    """Yield the audits in ruflo's shape, newest first. What `index` read from a folder is not among them."""
    for record in records.history(store):
        if record.worst and at(extra := records.extra(store, record), "composite") is not None:
            yield record, extra


def cutoff(flag: str, age: str | None) -> float:
    """Turn an age such as 7d into the earliest moment that it covers."""
    if age is None:
        return 0
    if not re.fullmatch(r"[0-9]{1,9}[hdwm]", age):
        raise UsageError(f"{flag} takes a number and h, d, w or m (30 days), such as 7d, not {age!r}")
    return now() - int(age[:-1]) * _HOURS[age[-1]] * 3600


def load(flag: str, file: str | None, key: str | None, store: StoreLike) -> Snapshot:
    """Load the audit that a pair of flags names. A file outranks a key."""
    if file is not None:
        snapshot = _from_file(file)
    elif key is not None:
        with opened(store) as source, source.reading():
            record = lookup(source, key)
            snapshot = Snapshot(record.key, to_harness(source, record), records.extra(source, record) or {})
    else:
        raise UsageError(f"{flag} or {flag}-key is required")
    if snapshot.harness.worst is None:
        raise SourceError(f"{file or key}: not an audit; it has no `composite`, which `oia-audit` writes")
    return snapshot


def _from_file(path: str) -> Snapshot:
    try:
        with open(path, "rb") as file:
            record = read_document(file, path)
    except OSError as error:
        raise SourceError(f"{path}: {error.strerror}") from error
    document = at(record, OWN_AUDIT) or record
    try:
        harness = from_document(document, path, path)
    except SourceError:
        if at(document, "composite") is None:
            raise
        # ruflo's oldest audits have findings and no fingerprint.
        harness = with_audit(Harness(path, path, Fingerprint({}, {})), document)
    return Snapshot(f"file:{path}", harness, record)
