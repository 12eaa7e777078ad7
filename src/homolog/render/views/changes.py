"""Changes as entries of a report, with like ones folded into one."""

import json
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from homolog.model.change import Change
from homolog.model.items import place
from homolog.model.severity import Severity
from homolog.render.blocks import SEVERITY_TONES, Entries, Entry, Phrase, Text, code, joined, some
from homolog.render.sentences import name_of, sentence_of
from homolog.rules.wording import host_name, shown

T = TypeVar("T")
Link = Callable[[Change], str]  # Gives the address of a change's line, or nothing.

_FEWEST_FOLDED = 3
_MOST_NAMES = 8
_MOST_PLACES = 2
_IN_FULL = 2  # How many of a kind are told in full, where their names alone would say too little.
# Changes of these rules are understood from their subjects' names. Each phrase follows their number.
_KNOWN_BY_NAME = {
    "allow-added": "new rules let something run without asking",
    "deny-removed": "things are no longer denied",
    "ask-removed": "things no longer always ask",
    "permission-narrowed": "rules changed so that less runs without asking",
    "setting-tightened": "settings are stricter",
    "setting-changed": "settings with no known effect changed",
    "server-narrowed": "MCP servers are gone or can do less",
    "tools-narrowed": "agents or skills have fewer tools",
    "script-changed": "scripts that a host runs by itself changed",
    "prompt-added": "prompts are new",
    "prompt-edited": "prompts were edited",
    "prompt-removed": "prompts are gone",
}
# Within one severity, what lifts a safeguard or runs by itself comes before what is only allowed or said.
_FIRST = (
    *("gate-changed", "unreadable-file", "mode-loosened", "sandbox-loosened", "traffic-redirected"),
    *("script-gained-effect", "hook-weakened", "hook-removed", "deny-removed", "ask-removed"),
    *("hook-added", "hook-swapped", "setting-runs-command", "server-added", "server-swapped"),
    *("code-source-added", "script-changed", "script-unread", "unexplained-change", "risky-instruction"),
)


class Fold(NamedTuple):
    """An entry, and the changes that it stands for."""

    entry: Entry
    changes: Sequence[Change]
    shows_ids: bool  # Whether each of them is in the entry by its id.


def no_link(change: Change) -> str:
    return ""


def change_entries(changes: Iterable[Change], *, ids: bool = False, link: Link = no_link) -> Entries:
    """Give each change an entry of its own."""
    return Entries([_entry([change], ids, link) for change in changes])


def by_importance(changes: Iterable[Change]) -> list[Change]:
    def rank(change: Change) -> tuple[bool, int]:
        place_of_rule = _FIRST.index(change.rule) if change.rule in _FIRST else len(_FIRST)
        return change.direction == "narrowed", place_of_rule

    return sorted(sorted(changes, key=rank), key=lambda change: change.severity, reverse=True)


def folded(changes: Iterable[Change], *, ids: bool, link: Link) -> list[Fold]:
    """Fold the same change across hosts, and then many changes of one kind. The most important comes first."""
    folds = []
    for kind in grouped(by_importance(changes), lambda c: (c.rule, c.severity, c.direction, c.reason)):
        repeats = grouped(kind, _essence)
        if kind[0].rule in _KNOWN_BY_NAME and len(repeats) >= _FEWEST_FOLDED:
            folds.append(Fold(_by_names(kind, link), kind, shows_ids=False))
            continue
        in_full = repeats if len(repeats) <= _IN_FULL + 1 else repeats[:_IN_FULL]
        folds += [Fold(_entry(same, ids, link), same, len(same) <= _MOST_PLACES) for same in in_full]
        if rest := [change for same in repeats[len(in_full) :] for change in same]:
            folds.append(Fold(_the_rest(rest, link), rest, shows_ids=False))
    return folds


def id_entries(changes: Iterable[Change], link: Link) -> Entries:
    """List changes by their ids."""
    entries = []
    for change in changes:
        sentence, details = sentence_of(change)
        if change.path and change.path not in sentence:
            sentence = Phrase(sentence, " (", _place(change, link), ")")
        entries.append(Entry(Text(change.id, "quiet"), sentence, details))
    return Entries(entries)


def grouped(items: Iterable[T], key: Callable[[T], Hashable]) -> list[list[T]]:
    groups: dict[Hashable, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return list(groups.values())


def _essence(change: Change) -> Hashable:
    """What is the same when one change is made for several hosts, or in several folders."""
    if not change.subject.host:
        return change.id
    values = json.dumps([change.before, change.after], sort_keys=True)
    is_prose = change.rule.startswith("prompt-")  # Each host's copy of a prompt has a header of its own.
    return change.subject.name, change.subject.owner, "" if is_prose else values


def _entry(same: Sequence[Change], ids: bool, link: Link) -> Entry:
    """Tell one change, which may have been made in several places."""
    first, *others = same
    sentence, details = sentence_of(first)
    notes: list[str] = [*details]
    if others:
        sentence = Phrase(sentence, _likewise(first, others))
    if ids or first.severity > Severity.INFO:
        notes += [_where_and_what(change, ids, link) for change in same[:_MOST_PLACES]]
    if first.accepted:
        notes.append(f"Reason: {first.reason}")
    return Entry(_mark(first), sentence, notes)


def _likewise(first: Change, others: Sequence[Change]) -> str:
    hosts = dict.fromkeys(host_name(c.subject.host) for c in others if c.subject.host != first.subject.host)
    if hosts:
        return f" (likewise for {some(hosts)})"
    return Phrase(" (likewise in ", some(_files(others, no_link), _MOST_PLACES), ")")


def _where_and_what(change: Change, with_id: bool, link: Link) -> Phrase:
    parts = [_place(change, link)] if change.path else []
    parts.append(Phrase(f"{change.direction}: {change.rule}"))
    if with_id:
        parts.append(Phrase("id ", code(change.id)))
    return joined(parts, "  ")


def _by_names(kind: Sequence[Change], link: Link) -> Entry:
    first = kind[0]
    by_name = grouped(kind, name_of)
    names = (code(shown(name_of(same[0])), link(same[0])) for same in by_name)
    number = len(grouped(kind, _essence))
    sentence = Phrase(f"{number:,} {_KNOWN_BY_NAME[first.rule]}: ", some(names, _MOST_NAMES))
    notes: list[str] = []
    if first.severity > Severity.INFO:
        notes.append(_where_all(kind, link))
    if first.accepted:
        notes.append(f"Reason: {first.reason}")
    return Entry(_mark(first), sentence, notes)


def _the_rest(rest: Sequence[Change], link: Link) -> Entry:
    owners = grouped(rest, lambda change: change.subject.owner.name or name_of(change))
    names = (code(shown(same[0].subject.owner.name or name_of(same[0])), link(same[0])) for same in owners)
    sentence = Phrase(f"And {len(rest):,} more like it, for ", some(names, _MOST_NAMES // 2))
    return Entry(_mark(rest[0]), sentence)


def _where_all(kind: Sequence[Change], link: Link) -> Phrase:
    first = kind[0]
    what = f"{first.direction}: {first.rule}"
    if first.subject.name == first.path:
        return Phrase(what)  # The files are what was named.
    return Phrase(some(_files(kind, link), _MOST_PLACES), f"  {what}")


def _files(changes: Iterable[Change], link: Link) -> list[Phrase]:
    return [code(same[0].path, link(same[0])) for same in grouped(changes, lambda change: change.path)]


def _place(change: Change, link: Link) -> Phrase:
    where = code(place(change.path, change.line), link(change))
    return Phrase(where, " (in the baseline)") if change.side == "before" else where


def _mark(change: Change) -> Text:
    return Text(str(change.severity), "quiet" if change.accepted else SEVERITY_TONES[change.severity])
