"""The files of a source, the same whether they lie in a folder or in git's object store.

Links are resolved here, by name and never by the operating system, so that none can lead out of the tree.
"""

import posixpath
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple, Self

from homolog.model import limits
from homolog.model.errors import LimitError, UnreadableFileError
from homolog.syntax.globs import covers, from_stars

FILE, FOLDER, LINK, SUBMODULE, SPECIAL = range(5)
Entries = dict[str, int]

_FOREIGN = frozenset(
    """
    .git .hg .svn .worktrees .venv .tox .nox .cache .next .nuxt .gradle .terraform .yarn .pnpm-store .direnv
    .mypy_cache .pytest_cache .ruff_cache __pycache__ node_modules bower_components site-packages
    """.split()  # noqa: SIM905
)
_OUTPUT = frozenset(("build", "dist", "out", "target", "vendor", "venv", "coverage", "_build", "Pods"))
# Under these, "build" is the name of a package or a skill and not of a build's output.
_NAMESPACES = frozenset(("packages", "apps", "crates", "libs", "services", "src", "plugins", "skills"))
_MOST_HOPS = 40


class Match(NamedTuple):
    """A file that a pattern found."""

    seen: str  # The path by which a host reaches it.
    path: str  # Where it really is, links resolved. For a problem, where the trouble is.
    problem: str = ""
    evidence: str = ""  # What is there instead, such as a link's target.


class Tree(ABC):
    name: str
    source: str
    commit: str | None = None

    def __init__(self) -> None:
        self._listed: dict[str, Entries] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._listed.clear()

    @abstractmethod
    def _list(self, folder: str) -> Entries: ...

    @abstractmethod
    def read(self, path: str, limit: int = limits.FILE_BYTES) -> bytes:
        """Return the bytes of a file whose path has no link in it."""

    @abstractmethod
    def target(self, path: str) -> str:
        """Return where a link points, or the commit that a submodule is at."""

    def entries(self, folder: str) -> Entries:
        if folder not in self._listed:
            if folder.count("/") >= limits.NESTING:
                raise LimitError(f"{folder[:60]}...: {limits.too_deep()}")
            self._listed[folder] = self._list(folder)
        return self._listed[folder]

    @cached_property
    def folders(self) -> dict[str, Entries]:
        """The project's own folders: not dependencies, build output, worktrees or other repositories."""
        found, waiting, files = {}, [""], 0
        while waiting:
            folder = waiting.pop()
            try:
                entries = self.entries(folder)
            except UnreadableFileError:
                entries = {}  # If a host would look inside, `glob` reports it.
            if folder and ".git" in entries:
                continue
            found[folder] = entries
            if (files := files + len(entries)) > limits.TREE_FILES:
                raise LimitError(f"{self.source}: more than the limit of {limits.TREE_FILES:,} files")
            if FOLDER in entries.values():
                names = (name for name, kind in entries.items() if kind == FOLDER)
                waiting += [join(folder, name) for name in names if _is_own(folder, name)]
        return found

    def find(self, folder: str, path: str) -> tuple[str, int] | None:
        """Return the real path and kind of what `path` names from `folder`, if it is in the tree."""
        try:
            return self._resolve(folder, path)
        except UnreadableFileError:
            return None

    def glob(self, folder: str, pattern: str) -> Iterator[Match]:
        """Yield the files that match a pattern under a real folder, in the order of their names."""
        parts = tuple(pattern.split("/")[: limits.NESTING])
        return self._glob(folder, folder, parts + ("*",) * (parts[-1] == "**"), set())

    def _glob(
        self, seen: str, real: str, pattern: tuple[str, ...], visited: set[tuple[str, int]]
    ) -> Iterator[Match]:
        if (real, len(pattern)) in visited:
            return
        visited.add((real, len(pattern)))
        try:
            entries = self.entries(real)
        except UnreadableFileError as error:
            yield Match(seen, real, error.reason)
            return
        head, rest = pattern[0], pattern[1:]
        if head == "**":
            yield from self._glob(seen, real, rest, visited)
            names, rest = (
                [name for name, kind in entries.items() if kind != FILE and name not in _FOREIGN],
                pattern,
            )
        elif "*" in head:
            names = [name for name in entries if covers(from_stars(head), name)]
        else:
            names = [head] if head in entries else []
        for name in sorted(names, key=lambda name: (entries[name] == LINK, name)):
            here, there = join(seen, name), join(real, name)
            try:
                path, kind = self._resolve(real, name)
                if kind == FOLDER and entries[name] == LINK and f"{real}/".startswith(join(path, "")):
                    raise UnreadableFileError("a link that loops")
            except UnreadableFileError as error:
                yield Match(here, there, error.reason, self.target(there))
                continue
            if kind == SUBMODULE and rest:
                yield Match(here, path, "a git submodule, whose files are elsewhere", self.target(path))
            elif kind == FOLDER and rest:
                yield from self._glob(here, path, rest, visited)
            elif kind in (FILE, SPECIAL) and not rest:
                yield Match(here, path, "" if kind == FILE else "not a regular file")

    def _resolve(self, folder: str, path: str) -> tuple[str, int]:
        kind, hops, parts = FOLDER, 0, path.split("/")[::-1]
        while parts:
            name = parts.pop()
            if name in ("", "."):
                continue
            if name == ".." and not folder:
                raise UnreadableFileError("a link that leaves the tree")
            if name == "..":
                folder = posixpath.dirname(folder)
                continue
            found = self.entries(folder).get(name) if kind == FOLDER and name != ".git" else None
            if found is None:
                raise UnreadableFileError("a link that dangles")
            if found != LINK:
                folder, kind = join(folder, name), found
                continue
            target = self.target(join(folder, name)).replace("\\", "/")
            if target.startswith("/") or target[1:2] == ":":
                raise UnreadableFileError("a link that leaves the tree")
            if (hops := hops + 1) > _MOST_HOPS:
                raise UnreadableFileError("a link that loops")
            parts += target.split("/")[::-1]
        return folder, kind


def join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


def _is_own(folder: str, name: str) -> bool:
    parent = folder.rpartition("/")[2]
    if name in _OUTPUT:
        return parent in _NAMESPACES
    return name not in _FOREIGN and not (name == "worktrees" and parent.startswith("."))
