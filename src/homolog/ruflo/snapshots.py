"""Audits at one moment: from `oia-audit` or imported from ruflo, in the store or in a file."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from homolog.formula import profile
from homolog.model.clock import now
from homolog.model.errors import Keyword, SourceError, UsageError
from homolog.model.harness import Harness, Json
from homolog.sources.imports import NAMESPACE
from homolog.store import records
from homolog.store.audits import from_ruflo_record
from homolog.store.database import Store, StoreLike, opened
from homolog.store.documents import at, read_document_at, text_at, with_names_masked
from homolog.store.harnesses import lookup, save, to_harness
from homolog.store.records import Record
from homolog.syntax.masking import mask_setting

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


def cutoff(keyword: str, age: str | None) -> float:
    """Turn an age such as 7d into the earliest moment that it covers."""
    if age is None:
        return 0
    if not re.fullmatch(r"[0-9]{1,9}[hdwm]", age):
        raise UsageError(
            Keyword(keyword), f" takes a number and h, d, w or m (30 days), such as 7d, not {age!r}"
        )
    return now() - int(age[:-1]) * _HOURS[age[-1]] * 3600


def load(keyword: str, file: str | None, key: str | None, store: StoreLike) -> Snapshot:
    """Load the audit that a pair of flags names. A file outranks a key."""
    if file is not None:
        snapshot = _from_file(file)
    elif key is not None:
        with opened(store) as source, source.reading():
            record = lookup(source, key)
            snapshot = Snapshot(record.key, to_harness(source, record), records.extra(source, record) or {})
    else:
        raise UsageError(Keyword(keyword), " or ", Keyword(f"{keyword}_key"), " is required")
    if snapshot.harness.worst is None:
        raise SourceError(f"{file or key}: not an audit; it has no `composite`, which `oia-audit` writes")
    return snapshot


def _from_file(path: str) -> Snapshot:
    record = read_document_at(path)
    harness = with_names_masked(from_ruflo_record(record, path, path))
    return Snapshot(
        f"file:{path}", harness, mask_setting((), {k: v for k, v in record.items() if k != OWN_AUDIT})
    )
