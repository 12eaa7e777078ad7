"""What `fleet` shows."""

import sys
from collections.abc import Iterator, Sequence
from typing import Annotated

from homolog.model.change import Change
from homolog.model.severity import Severity
from homolog.ops.fleet import Family, Fleet, Member
from homolog.render.blocks import (
    SEVERITY_TONES,
    Block,
    Entries,
    Entry,
    Heading,
    Table,
    Text,
    count,
    percent,
    some,
)
from homolog.render.views import (
    ALL,
    GATE_FIRED,
    View,
    completeness_status,
    failures,
)
from homolog.render.views.changes import change_entries

_EXPLAINED = 5  # Members whose widenings the short report spells out.
_CHANGES = 3  # Of each of those members.
_ROWS = 50  # Of each table.
_NAMES = 4  # Of each family's members.
_LONERS = 12
_ALL = ALL._replace(help="explain every member, and shorten no list")


def view(result: Fleet, *, everything: Annotated[bool, _ALL] = False) -> Iterator[Block]:
    rows = sys.maxsize if everything else _ROWS
    names = sys.maxsize if everything else _NAMES
    compared = [member for member in result.members if member.parts]
    yield from summary(result)
    if not everything:
        for member in _widened(result)[:_EXPLAINED]:
            yield Heading(f"{member.name} allows more than {baseline(result, member)}")
            yield from _changes(member.widenings(result.level), _CHANGES)

    if result.families:
        yield Heading("Families")
        yield Table(
            ("family", "size", "core", "members"),
            [
                (family.name, str(len(family.members)), count(len(family.core), "part"), _who(family, names))
                for family in result.families[:rows]
            ],
        )
    if compared:
        yield Heading(f"Against {result.template or 'the core of each family'}")
        yield Table(
            ("member", "holds", "shape", "kept", "edited", "renamed", "missing", "added", "allows more"),
            [_row(result, member) for member in compared[:rows]],
        )
    if loners := sorted(member.name for member in result.members if not (member.family or member.bare)):
        yield Text(f"In no family: {some(loners, max(names, _LONERS))}.")

    if everything:
        for member in compared:
            yield Heading(member.name)
            yield from explain(result, member, sys.maxsize)
    elif compared:
        hint = "--all explains every member, and --format html draws the fleet."
        if len(compared) > rows:
            unlisted = count(len(compared) - rows, "more member is", "more members are")
            hint = f"{unlisted} not listed. {hint}"
        yield Text(hint, "quiet")


def summary(result: Fleet) -> Iterator[Block]:
    yield Text(f"{count(len(result.members), 'harness', 'harnesses')}: {_families_found(result)}.", "strong")

    widened = len(_widened(result))
    core = "their family's core" if widened > 1 else "its family's core"
    than = f"more than {result.template or core}"
    if widened:
        yield Text(f"{count(widened, 'allows', 'allow')} {than}, at {result.level} or above.", "bad")
    elif any(member.parts for member in result.members):
        yield Text(f"None allows {than}, at {result.level} or above.", "good")
    if result.bare:
        yield Text(f"Only a fingerprint, with no content to compare: {some(result.bare)}.", "warn")
    if unread := [failure.source for failure in result.failed if not failure.empty]:
        yield Text(f"Could not be read: {some(unread)}.", "warn")
    if result.failing:
        yield Text(f"FAILED at --fail-on {result.fail_on}: {some(m.name for m in result.failing)}.", "bad")
    elif result.fail_on and result.passed:
        yield _passed(result)


def _families_found(result: Fleet) -> str:
    size = len(result.members)
    if size < 2:
        return "a family takes two"
    if not result.families:
        return "no family, as no two share enough content"
    related = sum(len(family.members) for family in result.families)
    found = f"{related:,} in {count(len(result.families), 'family', 'families')}"
    if size > related:
        found += f", and {size - related:,} in none"
    return found


def _passed(result: Fleet) -> Text:
    passed = f"Passed --fail-on {result.fail_on}."
    unchecked = [member for member in result.members if not member.parts]
    if unchecked:
        return Text(
            f"{passed} It does not cover the {len(unchecked):,} in no family; --template would.", "warn"
        )
    return Text(passed, "good")


def explain(result: Fleet, member: Member, most: int) -> Iterator[Block]:
    """Say how one member stands to its baseline. `most` bounds each list."""
    if member.bare:
        yield Text("It is only a fingerprint.")
        return
    content = member.content
    if content is None:
        yield Text(
            "It shares too little content with the others to be in a family, so it has no core to leave."
        )
        return
    standing = (
        f"It holds {percent(content.a_in_b)} of {baseline(result, member)}, which makes up "
        f"{percent(content.b_in_a)} of it. Shape {member.overall:.4f}: {member.verdict}."
    )
    if member.also_holds:
        standing += f" It also holds the kit of {some(member.also_holds, most)}."
    yield Text(standing)
    notable = [c for c in member.changes if c.direction == "widened" or c.severity >= Severity.MEDIUM]
    yield from _changes(notable, most)
    states = [(state, list(map(str, labels))) for state, labels in content.parts._asdict().items() if labels]
    yield Table(("", "", ""), [(state, str(len(labels)), some(labels, most)) for state, labels in states])


def baseline(result: Fleet, member: Member) -> str:
    return result.template or f'the core of "{member.family}"'


def allows_more(result: Fleet, member: Member) -> Text:
    """Count its widenings at their worst severity, if that matters."""
    if member.worst < result.level:
        return Text("")
    return Text(f"{len(member.widenings(member.worst))} {member.worst}", SEVERITY_TONES[member.worst])


def _widened(result: Fleet) -> list[Member]:
    return [member for member in result.members if member.worst >= result.level]


def _changes(changes: Sequence[Change], most: int) -> Iterator[Block]:
    if not changes:
        return
    entries = list(change_entries(changes[:most]).entries)
    if len(changes) > most:
        entries.append(Entry(Text("and", "quiet"), f"{len(changes) - most:,} more"))
    yield Entries(entries)


def _who(family: Family, most: int) -> str:
    who = some(family.members, most)
    if family.guests:
        who += f"; also in {some(family.guests, most)}"
    return who


def _row(result: Fleet, member: Member) -> list[str | Text]:
    assert member.content and member.parts
    return [
        member.name,
        percent(member.content.a_in_b),
        f"{member.overall:.4f}",
        *(str(len(labels)) for labels in member.parts),
        allows_more(result, member),
    ]


def _page(result: Fleet) -> str:
    from homolog.render.views.fleet_page import to_page

    return to_page(result)


def _status(result: Fleet) -> int:
    return GATE_FIRED if result.failing else completeness_status(result)


VIEW = View(
    view,
    formats={"html": _page},
    needs={"html": {"heat_map": True}},
    status=_status,
    notices=lambda result: failures(result.failed),
    error=lambda result: result.reason,
)
