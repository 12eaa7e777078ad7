"""What a finding or a change is about, wherever its file is."""

from typing import NamedTuple

from homolog.model.items import NOBODY, Item, Owner, Prompt


class Subject(NamedTuple):
    """Its text is part of a change's id, which users record, so that spelling never changes."""

    name: str
    host: str = ""  # Empty for what belongs to no host, such as a file or the harness's scores.
    scope: str = ""
    owner: Owner = NOBODY

    @classmethod
    def of(cls, item: Item, name: str | None = None) -> "Subject":
        """Name an item or, with `name`, something else that belongs where it does."""
        if isinstance(item, Prompt):
            return cls(item.label if name is None else name, item.host, item.scope)
        return cls(item.name if name is None else name, item.host, item.scope, item.owner)

    @classmethod
    def parse(cls, text: str) -> "Subject":
        match text.split("|", 3):
            case [host, scope, owner, name] if host.isidentifier() and str(Owner.parse(owner)) == owner:
                return cls(name, host, scope, Owner.parse(owner))
            case _:
                return cls(text)

    def __str__(self) -> str:
        return f"{self.host}|{self.scope}|{self.owner}|{self.name}" if self.host else self.name
