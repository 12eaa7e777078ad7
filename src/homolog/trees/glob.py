"""Finding a tree's files by a pattern, through the links that stay in the tree."""

from collections.abc import Iterator
from typing import NamedTuple

from homolog.model import limits
from homolog.model.skipped import Cause
from homolog.syntax.globs import covers, from_stars
from homolog.trees.names import FOREIGN
from homolog.trees.tree import (
    FILE,
    FOLDER,
    LINK,
    SPECIAL,
    SUBMODULE,
    BadLinkError,
    BlockedError,
    Found,
    Tree,
    join,
)

Pattern = tuple[str, ...]


class Obstacle(NamedTuple):
    cause: Cause
    reason: str
    evidence: str = ""  # What is there instead, such as a link's target.


class Match(NamedTuple):
    """A file that a pattern found, or what kept it from looking further."""

    seen: str  # The path by which a host reaches it.
    path: str  # Where it really is, links resolved. For an obstacle, where that is.
    obstacle: Obstacle | None = None


def glob(tree: Tree, folder: str, pattern: str) -> list[Match]:
    """List the files that match a pattern under a real folder, in the order of their names."""
    return tree.remember((glob, folder, pattern), lambda: _search(tree, folder, pattern))


def _search(tree: Tree, folder: str, pattern: str) -> list[Match]:
    steps = tuple(pattern.split("/")[: limits.NESTING])
    if steps[-1] == "**":
        steps += ("*",)
    return list(_Search(tree).under(folder, folder, steps))


def submodule_obstacle(tree: Tree, path: str) -> Obstacle:
    return Obstacle(Cause.SUBMODULE, "a git submodule, whose files are elsewhere", tree.target(path))


class _Search:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._visited: set[tuple[str, int]] = set()

    def under(self, seen: str, real: str, pattern: Pattern) -> Iterator[Match]:
        if (real, len(pattern)) in self._visited:
            return
        self._visited.add((real, len(pattern)))
        step, rest = pattern[0], pattern[1:]
        try:
            names = _names(self._tree, real, step)
        except BlockedError as error:
            yield Match(seen, real, Obstacle(error.cause, error.reason))
            return
        if step == "**":
            yield from self.under(seen, real, rest)
            rest = pattern
        for name in names:
            yield from self._enter(join(seen, name), real, name, rest)

    def _enter(self, seen: str, folder: str, name: str, rest: Pattern) -> Iterator[Match]:
        tree = self._tree
        try:
            path, kind = self._resolve(folder, name)
        except BlockedError as error:
            link = join(folder, name)
            yield Match(seen, link, Obstacle(error.cause, error.reason, tree.target(link)))
            return
        is_linked = path != join(folder, name)
        if kind is FOLDER and rest:
            yield from self.under(seen, path, rest)
        elif kind is SUBMODULE and (rest or is_linked):
            yield Match(seen, path, submodule_obstacle(tree, path))
        elif kind is FILE and not rest:
            yield Match(seen, path)
        elif kind is SPECIAL and not rest:
            yield Match(seen, path, Obstacle(Cause.SPECIAL, "not a regular file"))

    def _resolve(self, folder: str, name: str) -> Found:
        kind = self._tree.kind(folder, name)
        if kind and kind is not LINK:
            return Found(join(folder, name), kind)
        found = self._tree.resolve(folder, name)
        if found.kind is FOLDER and f"{folder}/".startswith(join(found.path, "")):
            raise BadLinkError("a link that loops")
        return found


def _names(tree: Tree, folder: str, step: str) -> list[str]:
    """List the names that one step of a pattern takes. Links come last, so that a file is first met directly."""
    if "*" not in step:
        return [step] if tree.kind(folder, step) and step != ".git" else []
    entries = tree.entries(folder)
    if step == "**":
        names = [name for name, kind in entries.items() if kind is not FILE and name not in FOREIGN]
    elif "*" not in step[1:]:
        names = [name for name in entries if name.endswith(step[1:]) and name != ".git"]
    else:
        names = [name for name in entries if covers(from_stars(step), name)]
    return sorted(names, key=lambda name: (entries[name] is LINK, name))
