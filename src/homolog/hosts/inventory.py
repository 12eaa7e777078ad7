"""Reading a whole tree: find each folder that holds a harness, and run every host's table over it."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from homolog.hosts import HOSTS, plugin
from homolog.model import limits
from homolog.model.errors import LimitError, UnreadableFileError
from homolog.model.facts import configuration
from homolog.model.inventory import (
    Hook,
    Inventory,
    Item,
    Permission,
    Prompt,
    Server,
    Setting,
    Skipped,
    Wording,
)
from homolog.read import prose
from homolog.read.file import File, Reading, Source, digest
from homolog.read.repository import describe_repository
from homolog.syntax.data import decode
from homolog.syntax.masking import without_secrets
from homolog.text.sketch import sketch
from homolog.trees.tree import Match, Tree, join

T = TypeVar("T")

_TABLE = [
    *((host, source) for host, sources in HOSTS.items() for source in sources),
    *(("claude", source) for source in plugin.SOURCES),
]
_ROWS = [(source.pattern.partition("/")[0], host, source) for host, source in _TABLE]
# A folder that holds one of these names is the scope of a harness.
MARKERS = frozenset(marker for marker, _, _ in _ROWS)
PATTERNS = sorted({source.pattern for source in (*(row[2] for row in _ROWS), *plugin.without_manifest({}))})


def read_inventory(tree: Tree, manifest: Mapping[str, Any] | None = None) -> Inventory:
    """Read every harness file of a tree. `manifest` is a plugin's entry in its marketplace."""
    reader = _Reader(tree)
    for scope in sorted(
        folder for folder, entries in tree.folders.items() if not MARKERS.isdisjoint(entries)
    ):
        for marker, host, source in _ROWS:
            if marker in tree.folders[scope]:
                reader.read(host, scope, scope, source)
    if manifest is not None:
        plugin.read_components(
            File(reader.found, "claude", "", "marketplace.json", "", "").root((dict(manifest), {}))
        )
    if "plugin" not in reader.found.facts:
        for source in plugin.without_manifest(tree.entries("")):
            reader.read("claude", "", "", source)
    reader.read_waiting()
    return _inventory(reader.found)


class _Reader:
    def __init__(self, tree: Tree) -> None:
        self.found = Reading(tree)
        self._seen: set[tuple[str, ...]] = set()
        self._bytes = 0

    def read(self, host: str, scope: str, folder: str, source: Source) -> None:
        self.found.waiting.append((host, scope, folder, source, 0))
        self.read_waiting()

    def read_waiting(self) -> None:
        while self.found.waiting:
            host, scope, folder, source, hops = self.found.waiting.popleft()
            fixed = source.pattern.partition("*")[0].rpartition("/")[0] if "*" in source.pattern else ""
            start = join(join(folder, fixed).rstrip("/"), "")
            matches = list(self.found.tree.glob(folder, source.pattern))
            self._check(len(matches))
            for match in matches:
                key = (match.path,) if source.is_prompt or match.problem else (match.seen, host)
                if key not in self._seen:
                    self._seen.add(key)
                    relative = match.seen.removeprefix(start)
                    self._read_file(
                        File(self.found, host, scope, match.path, relative, "", hops), source, match
                    )

    def _read_file(self, file: File, source: Source, match: Match) -> None:
        if match.problem:
            self.found.skipped.append(Skipped(match.path, None, match.problem, True, digest(match.evidence)))
            return
        try:
            data = self.found.tree.read(match.path)
            self._bytes += len(data)
            file = file._replace(text=decode(data))
            if "\0" in file.text:
                raise UnreadableFileError("is not text")
            before = len(self.found.items)
            source.read(file)
        except UnreadableFileError as error:
            file.skip(error.reason, error.line, unreadable=True)
        except LimitError as error:
            raise LimitError(f"{match.path}: {error}") from None
        else:
            if len(self.found.items) > before:
                _check_characters(file, data)
        self._check(len(self._seen))

    def _check(self, files: int) -> None:
        source = self.found.tree.source
        if files > limits.HARNESS_FILES:
            raise LimitError(f"{source}: more than the limit of {limits.HARNESS_FILES:,} harness files")
        if self._bytes > limits.HARNESS_BYTES:
            raise LimitError(
                f"{source}: more than the limit of {limits.HARNESS_BYTES // limits.MB} MB of harness"
            )


def _check_characters(file: File, data: bytes) -> None:
    for line, run in prose.find_invisible(file.text):
        points = " ".join(f"U+{ord(character):04X}" for character in sorted(set(run))[:3])
        # A lone zero-width character comes from pasting. Tags, overrides and runs can carry a message.
        stray = len(run) == 1 and run in "\u200b\u200c\u200d\u2060\ufeff"
        file.flaw(
            "stray-character" if stray else "invisible-text", line, digest(run)[:12], f"{len(run)} ({points})"
        )
    if "\ufffd" in file.text and "\ufffd".encode() not in data:
        file.flaw("not-utf8", file.text.count("\n", 0, file.text.index("\ufffd")) + 1, file.relative, "")


def _inventory(found: Reading) -> Inventory:
    items = sorted(
        _once(found), key=lambda item: (item.scope, item.host, item.path, item.line or 0, item.name)
    )
    texts = list(found.texts.values())

    def terms() -> dict[str, int]:
        from homolog.text.terms import count_terms

        return count_terms(map(without_secrets, texts))

    prompts = _of(Prompt, items)
    instructions, agents, skills, commands = (
        tuple(prompt for prompt in prompts if prompt.kind == kind)
        for kind in ("instructions", "agent", "skill", "command")
    )
    return Inventory(
        instructions,
        agents,
        skills,
        commands,
        _of(Server, items),
        _of(Permission, items),
        _of(Hook, items),
        _of(Setting, items),
        tuple(
            sorted(set(found.flaws), key=lambda flaw: (flaw.path, flaw.line or 0, flaw.rule, flaw.subject))
        ),
        tuple(sorted(set(found.skipped), key=lambda entry: (entry.path, entry.line or 0, entry.reason))),
        describe_repository(found.tree, found.guidance, **found.facts),
        Wording(lambda: sketch(texts, configuration(items)), terms),
    )


def _once(found: Reading) -> Iterable[Item]:
    """Leave out a second copy of a prompt or server under the same identity, as scaffolds and plugins have."""
    first: dict[object, Item] = {}
    for index, item in enumerate(found.items):
        key: object = index
        if isinstance(item, Prompt):
            key = item._replace(path="", line=None, tools_line=None)
        elif isinstance(item, Server):
            key = repr(item._replace(path="", line=None))
        if first.setdefault(key, item).path != item.path and isinstance(item, Prompt):
            found.skipped.append(Skipped(item.path, None, f"a copy of {first[key].path}", unreadable=False))
    return first.values()


def _of(kind: type[T], items: Iterable[object]) -> tuple[T, ...]:
    return tuple(item for item in items if isinstance(item, kind))
