"""Harnesses into the store and out of it."""

import json
import zlib
from collections.abc import Mapping
from functools import lru_cache
from hashlib import blake2b
from typing import Any

from homolog.formula import CATEGORICAL, NUMERIC, profile
from homolog.model.errors import SourceError
from homolog.model.harness import Harness, Json
from homolog.store import records
from homolog.store.audits import to_document, with_audit
from homolog.store.changes import Entry, add
from homolog.store.database import Store, StoreLike, opened
from homolog.store.documents import from_document
from homolog.store.records import Record, identity_of
from homolog.syntax.masking import mask_name, mask_setting

HOW_TO_FILL = "add harnesses with `homolog index FOLDER...`"

_NAMES = {*CATEGORICAL, "agent_topology", "repo"}
_compact = json.JSONEncoder(separators=(",", ":")).encode


def save(harness: Harness, store: StoreLike = None, *, key: str | None = None, extra: Any = None) -> str:
    """Store a harness and return its record's key.

    Without `key`, a harness that has not changed keeps the record that it has. A `key` that another record
    holds gets a number added. `extra` is any JSON to keep beside the record; its secrets are masked here.
    """
    entry = to_entry(harness, key=key, extra=extra)
    with opened(store) as target:
        return add(target, [entry])[0].key


def from_store(name_or_key: str, store: StoreLike = None) -> Harness:
    with opened(store) as source, source.reading():
        return to_harness(source, lookup(source, name_or_key))


def lookup(store: Store, name_or_key: str) -> Record:
    if found := records.find(store, storable(name_or_key)):
        return found
    hint = "`homolog list` shows what is there" if records.size(store) else f"it is empty; {HOW_TO_FILL}"
    raise SourceError(f"no name or key {name_or_key!r} in the store at {store.path}: {hint}")


def to_harness(store: Store, record: Record) -> Harness:
    document = records.document(store, record)
    if profile(*record.fingerprint).usable:
        harness = from_document(document, record.name, record.source)
    else:  # One of ruflo's oldest audits, with findings alone.
        harness = with_audit(Harness(record.name, record.source, record.fingerprint), document)
    return harness._replace(commit=record.commit)


def to_entry(
    harness: Harness,
    *,
    identity: str | None = None,
    key: str | None = None,
    extra: Any = None,
    stored_at: float | None = None,
) -> Entry:
    """Do all the work of storing a harness that needs no store, so that other processes can share it."""
    name, source = storable(harness.name) or "unnamed", storable(harness.source)
    fingerprint = _compact(
        {"genome": _masked(harness.fingerprint.genome), "score": _masked(harness.fingerprint.score)}
    )
    audit, features = b"", None
    if harness.inventory or harness.worst or harness.findings:
        from homolog.store.features import features_of

        features = features_of(harness.inventory) if harness.inventory else None
        rest = {key: value for key, value in to_document(harness).items() if key not in ("genome", "score")}
        audit = _compact(rest).encode()
    return Entry(
        identity_of(source, name) if identity is None else "\n".join(map(storable, identity.split("\n"))),
        name,
        source,
        harness.commit and storable(harness.commit),
        harness.worst and str(harness.worst),
        blake2b(fingerprint.encode() + audit, digest_size=16).digest(),
        fingerprint,
        features,
        None if extra is None else _compact(mask_setting((), extra)),
        zlib.compress(audit, 3) if audit else None,
        key and storable(key),
        stored_at,
    )


def _masked(part: Mapping[str, Any]) -> Json:
    """Mask the genome or the score of a fingerprint, which may come from anywhere and hold anything."""
    masked: Json = {}
    for field, value in part.items():
        if field in NUMERIC and type(value) in (int, float) and abs(value) < 1e300:
            masked[field] = value
        elif field in _NAMES and isinstance(value, str):
            masked[field] = storable(value)
        elif field in _NAMES and isinstance(value, list | tuple | set | frozenset):
            names = sorted(value, key=str) if isinstance(value, set | frozenset) else value
            masked[field] = [storable(name) if isinstance(name, str) else None for name in names]
        else:
            masked |= mask_setting((), {field: value})
    return masked


@lru_cache(maxsize=2**14)
def storable(name: str) -> str:
    """Make a name, path or URL fit to store: credentials masked, and bytes that are not UTF-8 spelt out."""
    return mask_name(name).encode(errors="backslashreplace").decode()
