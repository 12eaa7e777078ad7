"""A change's message for a reader: its names and commands set as code, and what changed shown by what differs.

A rule writes a plain sentence. Which of its words are code is known from the change's own subject and values.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from homolog.compare.words import changed_words, kept_share, near_changes
from homolog.model.change import Change
from homolog.model.diff import FileDiff, Words
from homolog.render.blocks import Phrase, code, count
from homolog.render.diffs import can_be_marked, marked, shortened
from homolog.rules.wording import from_and_to, shown, spelled_out

_LONGEST_MESSAGE = 1000
_LONGEST_COMMAND = 600
_READ_AT_A_GLANCE = 50  # Characters. Two values this short are compared as well by eye.
_LEAST_KEPT = 0.5
_MOST_VALUES = 40
_MOST_RUNS = 60
_CONTEXT = 40
_MOST_GLIMPSED = 3
_LONGEST_GLIMPSE = 200
_PROMPT_KINDS = ("instructions", "agent", "skill", "command")
_PATH_OR_ADDRESS = r"""(?x)
    (?<!\S) (?P<name> [\w.~$:@{}-]* / [^\s,;()]* [\w*/}] ) (?= [,;:.)]? (?:\s|$) )
"""
_OWNER = r"of the (?:agent|skill|command|server) (?P<name>\S+)"
_EVENT = r"which the (?P<name>\w+) hook"


def sentence_of(change: Change) -> tuple[Phrase, list[Phrase]]:
    """Return a change's sentence, and the lines to go under it."""
    message = change.message
    details: list[Phrase] = []
    for was, now in _changed_values(change):
        both = from_and_to(was, now)
        old, new = spelled_out(was), spelled_out(now)
        if both in message and max(len(old), len(new)) > _READ_AT_A_GLANCE:
            message = message.replace(f"went {both}", "changed").replace(f" {both}", "")
            details = _difference(old, new)
            break
    return with_code(shortened(message, _LONGEST_MESSAGE), _terms(change)), details


def glimpse_of(diff: FileDiff) -> list[str]:
    """Show a file's changed lines if they are very few, and else count them."""
    lines = [line for hunk in diff.hunks for line in hunk.lines if not line.is_context]
    if len(lines) > _MOST_GLIMPSED:
        return [f"{count(diff.added, 'line')} added and {diff.removed:,} removed; see its diff below"]
    glimpse: list[str] = []
    for line in lines:
        where = f"line {line.after or line.before}"
        if line.is_edited and can_be_marked(line.old_text + line.new_text) and len(line.words) <= _MOST_RUNS:
            first, *rest = line.words
            unindented = Words(first.fate, first.text.lstrip()) if first.fate == "same" else first
            glimpse.append(Phrase(where, ": ", _marked_code(_near_changes([unindented, *rest]))))
            continue
        for verb, text in (("removed", line.old_text), ("added", line.new_text)):
            if text.strip():
                glimpse.append(Phrase(where, f", {verb}: ", code(shortened(text.strip(), _LONGEST_GLIMPSE))))
    return glimpse


def name_of(change: Change) -> str:
    """Name what a change is about. A prompt's subject starts with its kind, which is left off."""
    kind, colon, name = change.subject.name.partition(":")
    if colon and kind in _PROMPT_KINDS:
        return change.path if kind == "instructions" else name
    return change.subject.name


def with_code(text: str, terms: Iterable[str]) -> Phrase:
    """Set each term as code where it first stands as a whole, the longest first; and then paths and owners."""
    is_taken = [False] * len(text)
    found = []

    def take(start: int, end: int) -> bool:
        if any(is_taken[start:end]) or _splits_a_word(text, start) or _splits_a_word(text, end):
            return False
        is_taken[start:end] = [True] * (end - start)
        found.append((start, end))
        return True

    for term in sorted(set(terms) - {""}, key=lambda term: (-len(term), term)):
        start = text.find(term)
        while start >= 0 and not take(start, start + len(term)):
            start = text.find(term, start + 1)
    for pattern in (_PATH_OR_ADDRESS, _OWNER, _EVENT):
        for name in re.finditer(pattern, text):
            take(*name.span("name"))

    parts = []
    position = 0
    for start, end in sorted(found):
        parts += [text[position:start], code(text[start:end])]
        position = end
    return Phrase(*parts, text[position:])


def _splits_a_word(text: str, position: int) -> bool:
    if position in (0, len(text)):
        return False
    before, after = text[position - 1], text[position]
    ends_a_clause = after in ".,;:)" and text[position + 1 : position + 2] in ("", " ", ",", ";", ".")
    is_possessive = text.startswith("'s ", position)
    return not (before in " (" or after == " " or ends_a_clause or is_possessive)


def _terms(change: Change) -> Iterator[str]:
    subject = change.subject
    yield from (shown(name_of(change)), subject.owner.name, subject.scope, change.path)
    if change.rule == "new-finding":
        return  # Its value is the finding's own sentence.
    for value in islice(_values([change.before, change.after]), _MOST_VALUES):
        yield shown(value)
        if isinstance(value, str) and value.startswith(("allow ", "ask ", "deny ")):
            yield shown(value.partition(" ")[2])
        if change.rule == "script-gained-effect" and isinstance(value, str):
            subject_of_effect = value.partition(" ")[2]
            if not subject_of_effect.startswith(("a ", "an ", "any ")):  # These describe what has no name.
                yield subject_of_effect


def _values(holder: Any) -> Iterator[Any]:
    """Yield each value in a list or an object, in every form in which a message may spell it."""
    for value in holder.values() if isinstance(holder, dict) else holder:
        if value is not None and not isinstance(value, int | float):
            yield value
        if isinstance(value, list) and all(isinstance(word, str) for word in value):
            yield " ".join(value)
        if isinstance(value, dict | list):
            yield from _values(value)


def _changed_values(change: Change) -> Iterator[tuple[Any, Any]]:
    was, now = change.before, change.after
    if was is None or now is None:
        return
    yield was, now
    if isinstance(was, dict) and isinstance(now, dict):
        yield from ((was[key], now[key]) for key in was if key in now and was[key] != now[key])


def _difference(old: str, new: str) -> list[Phrase]:
    words = changed_words(old, new)
    near = _near_changes(words)
    if kept_share(words) >= _LEAST_KEPT and can_be_marked(old + new) and len(near) <= _MOST_RUNS:
        return [_marked_code(near)]
    was = "".join(text for fate, text in near if fate != "added")
    now = "".join(text for fate, text in near if fate != "removed")
    return [
        Phrase("was: ", code(shortened(was, _LONGEST_COMMAND))),
        Phrase("now: ", code(shortened(now, _LONGEST_COMMAND))),
    ]


def _near_changes(words: Iterable[Words]) -> list[Words]:
    return [
        Words(fate, shortened(text, _LONGEST_COMMAND)) for fate, text in near_changes(list(words), _CONTEXT)
    ]


def _marked_code(words: Iterable[Words]) -> Phrase:
    return Phrase(*(code(span.text) if span.style == "plain" else span for span in marked(words).spans))
