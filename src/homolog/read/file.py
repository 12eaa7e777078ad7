"""What a host's reader is handed: one file, the values in it with their lines, and somewhere to put items."""

import posixpath
from collections import deque
from collections.abc import Callable, Iterator
from hashlib import sha256
from typing import Any, NamedTuple

from homolog.model.errors import UnreadableFileError
from homolog.model.inventory import Flaw, Item, Skipped
from homolog.syntax.data import Keys, Parsed, parse_json, parse_toml
from homolog.syntax.masking import mask
from homolog.trees.tree import Tree

Reader = Callable[["File"], None]


class Source(NamedTuple):
    """A row of a host's table: which files, and how to read them."""

    pattern: str
    read: Reader
    is_prompt: bool = True  # A prompt reached by two paths counts once. Configuration counts for each host.


def config(pattern: str, read: Reader) -> Source:
    return Source(pattern, read, is_prompt=False)


class Reading:
    """All that has been found so far in one tree."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.items: list[Item] = []
        self.flaws: list[Flaw] = []
        self.skipped: list[Skipped] = []
        self.texts: dict[str, str] = {}  # Each prompt's description and body, by digest.
        self.guidance: list[tuple[str, str]] = []  # The scope and text of each file of instructions.
        self.facts: dict[str, str] = {}  # Fields of `Repository` that a host's files supply.
        self.scripts: dict[str, Any] = {}  # What `read.scripts` has already worked out, by path.
        self.waiting: deque[tuple[str, str, str, Source, int]] = deque()  # Host, scope, folder, source, hops.


class File(NamedTuple):
    reading: Reading
    host: str
    scope: str
    path: str  # Where it really is.
    relative: str  # The path by which the host reaches it, from the fixed start of its pattern.
    text: str
    hops: int = 0  # How many references led here.
    owner: str = ""

    @property
    def stem(self) -> str:
        """Its relative path without its endings: `qa/x` for `qa/x.agent.md`."""
        stem = posixpath.splitext(self.relative)[0]
        for ending in (".agent", ".prompt", ".instructions", ".chatmode"):
            stem = stem.removesuffix(ending)
        return stem

    def at(self, name: str, line: int | None) -> tuple[str, str, str, str, int | None]:
        """Return the five fields that every item starts with."""
        return self.host, self.scope, mask(name), self.path, line

    def add(self, item: Item) -> None:
        self.reading.items.append(item)

    def flaw(self, rule: str, line: int | None, subject: str, detail: str) -> None:
        self.reading.flaws.append(Flaw(rule, self.path, line, mask(subject), detail))

    def skip(self, reason: str, line: int | None = None, *, unreadable: bool = False) -> None:
        self.reading.skipped.append(Skipped(self.path, line, reason, unreadable, digest(self.text)))

    def follow(self, folder: str, source: Source) -> None:
        """Ask for files that this one refers to."""
        self.reading.waiting.append((self.host, self.scope, folder, source, self.hops + 1))

    def json(self, *, comments: bool = True) -> "Node":
        return self.root(parse_json(self.text, comments=comments))

    def toml(self) -> "Node":
        return self.root(parse_toml(self.text))

    def root(self, parsed: Parsed) -> "Node":
        value, lines = parsed
        if not isinstance(value, dict):
            raise UnreadableFileError("does not hold an object at its top level")
        return Node(self, value, (), lines, set())


class Node:
    """A value in a file. A value of the wrong shape is reported, and then reads as empty."""

    def __init__(self, file: File, value: Any, keys: Keys, lines: dict[Keys, int], taken: set[Keys]) -> None:
        self.file = file
        self.value = value
        self.keys = keys
        self._lines = lines
        self._taken = taken

    def __bool__(self) -> bool:
        return self.value is not None

    def __getitem__(self, key: str) -> "Node":
        return self._child(key, self.value.get(key) if isinstance(self.value, dict) else None)

    @property
    def name(self) -> str:
        return str(self.keys[-1]) if self.keys else ""

    @property
    def line(self) -> int | None:
        prefixes = (self.keys[:length] for length in range(len(self.keys), 0, -1))
        return next((self._lines[keys] for keys in prefixes if keys in self._lines), None)

    @property
    def text(self) -> str:
        """The value as text, unmasked."""
        if isinstance(self.value, list):
            return " ".join(entry.text for entry in self.elements())
        return "" if self.value is None else str(self.value)

    def flag(self, default: bool = False) -> bool:
        return self.text.lower() in ("true", "yes", "on", "1") if self else default

    def take(self, *names: str) -> "Node":
        """Return the first of these keys that is there, and leave it out of `rest`."""
        node = next((child for name in names if (child := self[name])), self[names[0]])
        self._taken.add(node.keys)
        return node

    def members(self) -> list["Node"]:
        if isinstance(self.value, dict):
            return [self._child(key, value) for key, value in self.value.items()]
        if self.value:
            self.complain("should be an object")
        return []

    def elements(self) -> list["Node"]:
        """The entries of a list. A lone value counts as a list of one."""
        if isinstance(self.value, list):
            return [self._child(index, value) for index, value in enumerate(self.value)]
        return [self] if self else []

    def rest(self) -> Iterator["Node"]:
        """The members that no reader has taken."""
        return (member for member in self.members() if member.keys not in self._taken)

    def within(self, file: File) -> "Node":
        """The same value, credited to another host or owner."""
        return Node(file, self.value, self.keys, self._lines, self._taken)

    def holding(self, value: Any) -> "Node":
        """A part of this value, at the same line."""
        return Node(self.file, value, self.keys, self._lines, self._taken)

    def complain(self, problem: str) -> None:
        name = mask(".".join(key for key in self.keys if isinstance(key, str)))
        self.file.skip(f"has a value that its host cannot use: {name} {problem}", self.line, unreadable=True)

    def _child(self, key: str | int, value: Any) -> "Node":
        return Node(self.file, value, (*self.keys, key), self._lines, self._taken)


def digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:16]
