"""What `drift` shows."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated

from homolog.model.change import Change
from homolog.model.harness import Json
from homolog.model.items import place
from homolog.model.severity import Severity
from homolog.ops.drift import Drift
from homolog.ops.similarity import compare_harnesses
from homolog.render.blocks import SEVERITY_TONES, Block, Entries, Entry, Heading, Table, Text, count
from homolog.render.views import (
    ALL,
    View,
    gate_status,
    warnings_of,
)
from homolog.rules.drift.catalogue import RULES
from homolog.sources.source import path_in_repository

_MOST_FAILING = 100
_MOST_OTHERS = 15
_HOW_TO_ACCEPT = (
    "If a change is intended, pass its id to --accept, or record it in .homolog.toml on the base branch."
)


def view(result: Drift, *, everything: Annotated[bool, ALL] = False) -> Iterator[Block]:
    base, failing = result.base, result.failing
    against = base.name + (
        f" ({base.commit[:8]})" if base.commit and base.commit[:8] not in base.name else ""
    )
    if failing:
        yield Text(
            f"Failed: {count(len(failing), 'change')} at {result.fail_on} or above, against {against}.", "bad"
        )
        yield from _listed(failing, None if everything else _MOST_FAILING, ids=True)
        yield Text(_HOW_TO_ACCEPT, "quiet")
    else:
        state = (
            f"nothing unaccepted at {result.fail_on} or above"
            if any(c.accepted for c in result.changes)
            else f"nothing at {result.fail_on} or above"
        )
        yield Text(
            f"Passed: {state if result.changes else 'no change in effect'}, against {against}.", "good"
        )

    if accepted := [change for change in result.changes if change.accepted]:
        yield Heading("Accepted")
        yield change_entries(accepted, ids=True)
    if others := [
        change for change in result.changes if change.severity < result.fail_on and not change.accepted
    ]:
        yield Heading("Also changed" if failing or accepted else "Changed")
        yield from _listed(others, None if everything else _MOST_OTHERS, ids=everything)
    reported = {change.path for change in result.changes if change.rule == "unreadable-file"}
    if unread := [entry for entry in result.skipped if entry.unreadable and entry.path not in reported]:
        yield Heading("Unreadable, as in the baseline")
        rows = [(place(entry.path, entry.line), entry.reason) for entry in unread]
        yield Table(("", ""), rows if everything else rows[:_MOST_OTHERS])
    if result.changes:
        shape = compare_harnesses(base._replace(inventory=None), result.current)
        yield Text(f"Shape {shape.overall:.4f}: {shape.verdict}", "quiet")


def change_entries(changes: Iterable[Change], *, ids: bool = False) -> Entries:
    entries = []
    for change in changes:
        where = place(change.path, change.line) + " (in the baseline)" * (change.side == "before")
        note = "  ".join(filter(None, (where, f"{change.direction}: {change.rule}", f"id {change.id}" * ids)))
        mark = Text(change.severity, "quiet" if change.accepted else SEVERITY_TONES[change.severity])
        notes = [note] if ids or change.severity > Severity.INFO else []
        entries.append(Entry(mark, change.message, notes + [f"Reason: {change.reason}"] * change.accepted))
    return Entries(entries)


def sarif(result: Drift) -> Json:
    from homolog.render.sarif import Result, to_sarif

    results = (
        # A line that is gone cannot be annotated, so such a change points at the top of its file.
        Result(
            c.rule,
            RULES[c.rule],
            _HOW_TO_ACCEPT,
            c.severity,
            c.path,
            c.line if c.side == "after" else None,
            f"{c.message} (id {c.id})",
            c.reason,
        )
        for c in result.changes
        if c.severity > Severity.INFO
    )
    return to_sarif("drift", results, path_in_repository(result.current.source))


def _listed(changes: Sequence[Change], most: int | None, *, ids: bool) -> Iterator[Block]:
    yield change_entries(changes[:most], ids=ids)
    if most and len(changes) > most:
        yield Text(f"And {len(changes) - most:,} more; --all lists them.", "quiet")


VIEW = View(view, formats={"sarif": sarif}, status=gate_status, notices=warnings_of)
