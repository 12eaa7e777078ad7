"""An audit as JSON, written and read back. It carries all that comparing, drift and search need."""

from collections.abc import Collection, Mapping
from typing import Any

from homolog.formula import profile
from homolog.model.codec import dump, load
from homolog.model.errors import SourceError
from homolog.model.finding import Finding
from homolog.model.fingerprint import Fingerprint
from homolog.model.harness import Harness, Json
from homolog.model.inventory import Inventory
from homolog.model.severity import Severity
from homolog.model.subject import Subject
from homolog.model.version import PRODUCER
from homolog.store.documents import at, fingerprint_in, from_document, text_at
from homolog.store.schema1 import upgrade_inventory

SCHEMA = 2

_KEYS_OF_SCHEMA_1 = ("schema", "producer", "evidence", "findings", "worst", "skipped", "inventory")
_EXTERNAL_SEVERITIES = {"warn": Severity.MEDIUM, "error": Severity.HIGH} | {str(s): s for s in Severity}


def to_document(harness: Harness, leave_out: Collection[str] = ()) -> Json:
    """Write a harness so that `documents.from_document` reads all of it back, unless something is left out."""
    inventory = dump(harness.inventory, leave_out)
    return {
        "schema": SCHEMA,
        "producer": None if harness.fingerprint.external else harness.fingerprint.genome.get("producer"),
        **harness.fingerprint.to_json(),
        "evidence": dict(harness.evidence),
        "findings": dump(harness.findings),
        "worst": dump(harness.worst),
        "skipped": inventory.pop("skipped") if inventory else [],
        "inventory": inventory,
    }


def from_ruflo_record(record: Any, name: str, source: str) -> Harness:
    """Like `from_document`, but ruflo's oldest audits, which have findings and no fingerprint, are read too."""
    if at(record, "composite") is None or at(record, "homolog") or profile(*fingerprint_in(record)).usable:
        return from_document(record, name, source)
    return with_audit(Harness(name, source, Fingerprint({}, {})), record)


def with_audit(harness: Harness, record: Mapping[str, Any]) -> Harness:
    """Add to a bare fingerprint whatever else its record holds."""
    if "composite" in record:
        return _with_ruflo_audit(harness, record)
    harness = _with_audit_as_written(harness, record)
    if harness.inventory and record.get("producer") == PRODUCER:
        return harness._replace(evidence=_evidence(record))
    if record.get("schema") == 1:
        harness = _remasked(harness)
    if harness.inventory is None:
        return harness

    # Another release scored it. Scoring it again keeps an upgrade from looking like drift.
    from homolog.score.assess import assess

    return assess(harness.inventory, harness.name, harness.source)


def original_of(record: Mapping[str, Any]) -> Json | None:
    """Return an audit of schema 1 as it was written, unless it shows a secret that is masked now."""
    if record.get("schema") != 1 or "composite" in record:
        return None
    harness = _with_audit_as_written(Harness("", "", fingerprint_in(record)), record)
    if _remasked(harness) != harness:
        return None
    return {
        name: record[name] for name in _KEYS_OF_SCHEMA_1 if name in record
    } | harness.fingerprint.to_json()


def _with_audit_as_written(harness: Harness, record: Mapping[str, Any]) -> Harness:
    schema = record.get("schema", SCHEMA)
    if schema not in (1, SCHEMA):
        raise SourceError(
            f"written in a format that this homolog does not know (it reads schemas 1 to {SCHEMA})"
        )
    findings = record.get("findings") or []
    if not isinstance(findings, list):
        raise SourceError("its findings are not a list")
    harness = harness._replace(
        findings=tuple(load(Finding, finding) for finding in findings),
        worst=None if record.get("worst") is None else load(Severity, record["worst"]),
    )
    if not isinstance(record.get("inventory"), Mapping):
        return harness
    stored = {**record["inventory"], "skipped": record.get("skipped", [])}
    return harness._replace(inventory=load(Inventory, upgrade_inventory(stored) if schema == 1 else stored))


def _remasked(harness: Harness) -> Harness:
    from homolog.store.remask import remasked, remasked_finding

    if harness.inventory:  # Its findings quote nothing else, and are found again.
        return harness._replace(inventory=remasked(harness.inventory))
    return harness._replace(findings=tuple(map(remasked_finding, harness.findings)))


def _evidence(record: Mapping[str, Any]) -> dict[str, list[str]]:
    evidence = _get(record, "evidence", kind=dict) or {}
    return {field: list(map(str, lines)) for field, lines in evidence.items() if isinstance(lines, list)}


def _with_ruflo_audit(harness: Harness, record: Mapping[str, Any]) -> Harness:
    findings = []
    for entry in _get(record, "components", "mcpScan", "json", "findings", kind=list) or []:
        rule = text_at(entry, "id") or ""
        title = _masked(text_at(entry, "title") or "")
        detail = _masked(text_at(entry, "detail") or "")
        severity = _EXTERNAL_SEVERITIES.get(_get(entry, "severity", kind=str), Severity.INFO)
        findings.append(Finding(rule, severity, "", None, title, detail, Subject(rule)))
    worst = _EXTERNAL_SEVERITIES.get(_get(record, "composite", "worst", kind=str))
    return harness._replace(findings=tuple(findings), worst=worst)


def _masked(text: str) -> str:
    """An external finding quotes the rule that it is about, secrets and all."""
    from homolog.syntax.masking import mask

    return mask(text)


def _get(value: Any, *keys: str, kind: type) -> Any:
    found = at(value, *keys)
    return found if isinstance(found, kind) else None
