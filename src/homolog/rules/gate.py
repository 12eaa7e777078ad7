"""The gate's configuration, `.homolog.toml`. Only the baseline's counts, so no change can approve itself."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from homolog.model.arguments import threshold
from homolog.model.change import Change
from homolog.model.clock import timestamp
from homolog.model.errors import HomologError, UnreadableFileError, UsageError
from homolog.model.severity import Severity, gate_level
from homolog.model.subject import Subject
from homolog.syntax.data import decode, parse_toml
from homolog.syntax.masking import mask
from homolog.trees.tree import FILE, Tree

NAME = ".homolog.toml"


class Acceptance(NamedTuple):
    reason: str
    expires: str | None = None  # The last day on which it holds, in UTC.


class Gate(NamedTuple):
    fail_on: Severity = Severity.MEDIUM
    threshold: float | None = None
    accepted: dict[str, Acceptance] = {}
    problem: str = ""  # Why the file cannot be used. The other fields are then the defaults.


def read_gate(tree: Tree) -> Gate:
    found = tree.find("", NAME)
    if not found or found[1] != FILE:
        return Gate()
    try:
        return _gate(parse_toml(decode(tree.read(found[0])))[0])
    except UnreadableFileError as error:
        return Gate(problem=f"{NAME} {error.reason}" + (f" (line {error.line})" if error.line else ""))
    except HomologError as error:
        return Gate(problem=f"{NAME}: {mask(str(error))}")


def change_ids(given: Iterable[str]) -> list[str]:
    ids = [
        part.strip() for text in ([given] if isinstance(given, str) else given) for part in text.split(",")
    ]
    for identifier in ids:
        if not re.fullmatch("[0-9a-f]{16}", identifier):
            raise UsageError(
                f"{identifier!r} is not a change's id, which is the 16 hex digits that drift prints"
            )
    return ids


def with_acceptances(changes: Iterable[Change], accepted: dict[str, Acceptance]) -> Iterator[Change]:
    today = timestamp()[:10]
    for change in changes:
        entry = accepted.get(change.id)
        if entry and entry.expires and entry.expires < today:
            yield change._replace(message=f"{change.message} (its acceptance expired on {entry.expires})")
        else:
            yield change._replace(reason=entry.reason) if entry else change


def gate_changes(before: Gate, after: Gate) -> Iterator[Change]:
    """Report what the gate will let through once this is the baseline."""

    def report(looser: bool, severity: Severity, subject: str, text: str, was: Any, now: Any) -> Change:
        return Change(
            "gate-changed",
            "widened" if looser else "changed",
            severity,
            text,
            Subject(subject),
            was,
            now,
            NAME,
        )

    if after.problem:
        if after.problem != before.problem:
            yield report(False, Severity.HIGH, NAME, after.problem, None, after.problem)
        return
    moves = {
        "fail-on": (str(before.fail_on), str(after.fail_on), after.fail_on > before.fail_on),
        "threshold": (before.threshold, after.threshold, (after.threshold or 0) < (before.threshold or 0)),
    }
    for key, (was, now, looser) in moves.items():
        if was != now:
            text = f"The gate's {key} goes from {was or 'unset'} to {now or 'unset'} once this is merged"
            yield report(looser, Severity.HIGH if looser else Severity.INFO, key, text, was, now)
    for identifier, entry in after.accepted.items():
        if entry != before.accepted.get(identifier):
            text = f"The change {identifier} is accepted once this is merged: {entry.reason}"
            yield report(False, Severity.LOW, identifier, text, None, entry._asdict())


def _gate(document: dict[str, Any]) -> Gate:
    _only(document, "fail-on", "threshold", "accept")
    entries = document.get("accept", [])
    if not (isinstance(entries, list) and all(isinstance(entry, dict) for entry in entries)):
        raise UsageError("each acceptance is a table that starts with [[accept]]")
    accepted: dict[str, Acceptance] = {}
    for entry in entries:
        _only(entry, "id", "reason", "expires")
        reason, expires = str(entry.get("reason", "")).strip(), str(entry.get("expires", ""))
        if not reason:
            raise UsageError("each acceptance needs a reason")
        if expires and not re.fullmatch(r"\d{4}-(?:0[1-9]|1[0-2])-[0-3]\d", expires):
            raise UsageError(f"expires takes a date such as 2030-01-31, not {expires!r}")
        accepted |= dict.fromkeys(
            change_ids(str(entry.get("id", ""))), Acceptance(mask(reason), expires or None)
        )
    return Gate(
        gate_level(document.get("fail-on", "medium"), "fail-on"),
        threshold("threshold", document.get("threshold")),
        accepted,
    )


def _only(table: dict[str, Any], *keys: str) -> None:
    for key in table:
        if key not in keys:
            raise UsageError(f"unknown key {key!r}; the keys here are {', '.join(keys)}")
