"""Harnesses given as JSON: a bare fingerprint, ruflo's audit record, or homolog's own audit."""

import json
import re
from collections.abc import Mapping
from typing import IO, Any

from homolog.formula import profile
from homolog.model.errors import LimitError, SourceError
from homolog.model.fingerprint import Fingerprint
from homolog.model.harness import Harness

MAX_DOCUMENT_BYTES = 256 * 2**20
# Most names are plain enough to spare importing the masks.
_PLAIN_NAME = r"""(?x)
      [\w +:.-]{0,19}   # too short for a token
    | [a-z:_.-]*        # lower-case words
    | [\dTZ:.-]*        # a time
"""

compact = json.JSONEncoder(separators=(",", ":")).encode


def read_document_at(path: str) -> Any:
    try:
        with open(path, "rb") as file:
            return read_document(file, path)
    except OSError as error:
        raise SourceError(f"{path}: {error.strerror}") from error


def read_document(file: IO[bytes], label: str) -> Any:
    chunks = []
    while chunk := file.read(2**20):
        chunks.append(chunk)
        if len(chunks) * 2**20 > MAX_DOCUMENT_BYTES:
            raise LimitError(
                f"{label}: larger than the limit of {MAX_DOCUMENT_BYTES >> 20} MB for JSON input"
            )
    if not any(chunk.strip() for chunk in chunks):
        raise SourceError(f"{label}: empty; give a fingerprint, an audit or a folder")
    try:
        return json.loads(b"".join(chunks))
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise SourceError(f"{label}: not valid JSON at {where}: {error.msg.removesuffix(' at')}") from error
    except UnicodeDecodeError as error:
        raise SourceError(f"{label}: not UTF-8 or UTF-16 text (at byte {error.start})") from error
    except (ValueError, RecursionError) as error:
        raise SourceError(f"{label}: not valid JSON: a number too long, or nested too deeply") from error


def from_document(document: Any, name: str, source: str) -> Harness:
    """Make a harness of parsed JSON. `name` is used when the document has none of its own."""
    record = fullest_in(document)
    fingerprint = fingerprint_in(record)
    label = source or name
    if not profile(*fingerprint).usable:
        raise SourceError(f'{label}: no usable fingerprint; expected {{"genome": {{...}}, "score": {{...}}}}')
    own_name = record.get("name")
    harness = Harness(own_name if isinstance(own_name, str) and own_name else name, source, fingerprint)
    if not ("inventory" in record or "composite" in record or "worst" in record):
        return harness

    # Imported here so that a bare fingerprint does not pay for the inventory's records.
    from homolog.store.audits import with_audit

    try:
        return with_audit(harness, record)
    except SourceError as error:
        raise SourceError(f"{label}: {error}") from error


def fullest_in(document: Any) -> Mapping[str, Any]:
    """What `metaharness oia-audit` prints has our own audit inside it, and that holds more."""
    return _mapping(at(document, "homolog")) or _mapping(document)


def fingerprint_in(record: Any) -> Fingerprint:
    holder = at(record, "fingerprint") or record
    return Fingerprint(_mapping(at(holder, "genome")), _mapping(at(holder, "score")))


def with_names_masked(harness: Harness) -> Harness:
    """Mask the names and labels of a harness that came as JSON, since reports show them."""
    genome = {field: _masked(value) for field, value in harness.fingerprint.genome.items()}
    score = {field: _masked(value) for field, value in harness.fingerprint.score.items()}
    return harness._replace(name=_masked(harness.name), fingerprint=Fingerprint(genome, score))


def at(value: Any, *keys: str) -> Any:
    """Follow keys into a document, which may come from anywhere and lack any of them."""
    for key in keys:
        value = _mapping(value).get(key)
    return value


def text_at(value: Any, *keys: str) -> str | None:
    found = at(value, *keys)
    return found if isinstance(found, str) and found else None


def _masked(value: Any) -> Any:
    if isinstance(value, list):
        return [_masked(entry) if isinstance(entry, str) else entry for entry in value]
    if not isinstance(value, str) or re.fullmatch(_PLAIN_NAME, value):
        return value
    from homolog.syntax.masking import mask_name

    return mask_name(value)


def _mapping(value: object) -> Mapping[str, Any]:
    return value if isinstance(value, Mapping) else {}
