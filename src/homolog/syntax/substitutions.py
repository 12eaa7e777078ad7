"""Command substitutions in a shell word, among them those that the grammar overlooks.

It misreads backticks that stand side by side, and sees no substitution in a pattern such as `${x#$(y)}` or at the
start of an indented line of a here-document.
"""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from tree_sitter import Node

_MARK = r"(?s)\\.|\$\((?!\()|[()`]"


class Substitution(NamedTuple):
    """The commands inside `$(...)`, `<(...)` or backticks."""

    start: int
    end: int
    node: "Node | None"  # None if the grammar gave no tree of them, so that their text must be parsed again.


def with_overlooked(
    text: str, start: int, end: int, known: Sequence[Substitution]
) -> tuple[Substitution, ...]:
    """Add the substitutions that lie in a stretch of text between the known ones."""
    found: list[Substitution] = []
    for substitution in known:
        found += _between(text, start, substitution.start - 1)
        found.append(substitution)
        start = substitution.end + 1
    return (*found, *_between(text, start, end))


def _between(text: str, start: int, end: int) -> Iterator[Substitution]:
    opening = ""
    first = depth = 0
    for mark in re.compile(_MARK).finditer(text, start, end):
        if not opening and mark[0] in ("$(", "`"):
            opening, first, depth = mark[0], mark.end(), 1
        elif opening == "$(" and mark[0] in ("$(", "(", ")"):
            depth += -1 if mark[0] == ")" else 1
        elif opening == mark[0] == "`":
            depth = 0
        if opening and depth == 0:
            yield Substitution(first, mark.start(), None)
            opening = ""
