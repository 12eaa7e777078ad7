"""The unit that people work with: this skill, that server, that rule."""

from typing import Literal, NamedTuple

from homolog.model.files import File
from homolog.model.items import Configuration, Holder, Item, Owner, Prompt, holder_of
from homolog.model.wording import Sketch

PartKind = Literal["instructions", "agent", "skill", "command", "server", "hook", "rule", "setting"]


class Identity(NamedTuple):
    """What a part is known by on its host, wherever its file is."""

    scope: str
    owner: Owner
    kind: PartKind
    key: str  # Its name. A hook and a rule have none, and are known by what they say.


class Version(NamedTuple):
    """Digests of everything that a part says, grants and runs, apart from what it is called."""

    declaration: str
    files: str | None  # None means unknown, and is taken to equal any.

    def equals(self, other: "Version") -> bool:
        if self.declaration != other.declaration:
            return False
        return self.files is None or other.files is None or self.files == other.files


class Part(NamedTuple):
    identity: Identity
    items: tuple[Item, ...]  # One, but for a hook under several matchers or a setting in several files.
    declared: tuple[Configuration, ...] = ()  # The rules, hooks, servers and settings in a prompt's header.
    files: tuple[File, ...] | None = None  # Its own first. None means unknown.

    @property
    def item(self) -> Item:
        return self.items[0]

    @property
    def kind(self) -> PartKind:
        return self.identity.kind

    @property
    def name(self) -> str:
        return self.items[0].name

    @property
    def host(self) -> str:
        return self.items[0].host

    @property
    def holder(self) -> Holder:
        return holder_of(self.items[0])

    @property
    def path(self) -> str:
        return self.items[0].path

    @property
    def line(self) -> int | None:
        return self.items[0].line

    @property
    def sketch(self) -> Sketch | None:
        """A sample of a prompt's text, if it is known."""
        item = self.items[0]
        return item.prose.sketch if isinstance(item, Prompt) else None

    def __repr__(self) -> str:
        return f"<Part {self.kind} {self.name!r} in {self.path}>"
