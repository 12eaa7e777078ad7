"""The common core of a family: a harness made of what most of its members have."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from typing import TypeVar

from homolog.compare.parts import identity_of, plain_identity, plain_name
from homolog.model.facts import fact
from homolog.model.files import File, Use
from homolog.model.inventory import Flaw, Inventory, Repository
from homolog.model.items import (
    NOBODY,
    Hook,
    Item,
    Owner,
    Permission,
    Prompt,
    Prose,
    Server,
    Setting,
    holder_of,
)
from homolog.model.skipped import Skipped
from homolog.model.wording import Sketch, Wording

T = TypeVar("T", bound=Hashable)


def common_core(inventories: Iterable[Inventory], text: Sketch) -> Inventory:
    """Make the harness that more than half of these agree on. It holds one of them in memory at a time.

    A rule, a setting or a server needs a majority for its exact value, so that no tie can make the wider of
    two values the norm. A prompt, a hook or a file needs one for being there, and comes in its commonest version.
    """
    poll = _Poll()
    for inventory in inventories:
        poll.add(inventory)
    items = sorted(
        _with_owners_respelt(poll.items()), key=lambda item: (item.scope, item.host, item.path, item.name)
    )
    core = Inventory.empty(Repository(), Wording(sketch=text, terms={})).holding(items)
    return core._replace(
        flaws=tuple(poll.majority(poll.flaws)),
        skipped=tuple(poll.majority(poll.skipped)),
        files=poll.files(),
        known_hosts=tuple(poll.majority(poll.known_hosts)),
    )


class _Poll:
    """How many members have each item, file and flaw."""

    def __init__(self) -> None:
        self.size = 0
        self.flaws: Counter[Flaw] = Counter()
        self.skipped: Counter[Skipped] = Counter()
        self.known_hosts: Counter[str] = Counter()
        self._holders: Counter[Hashable] = Counter()
        self._copies: dict[Hashable, dict[str, _Copies]] = defaultdict(lambda: defaultdict(_Copies))
        self._with_files = 0  # How many members' files are known.
        self._file_versions: dict[str, Counter[str]] = defaultdict(Counter)
        self._files: dict[tuple[str, str], File] = {}

    def add(self, inventory: Inventory) -> None:
        self.size += 1
        own = {(_ballot(item), item.host): item for item in inventory.items()}
        self._holders.update({ballot for ballot, _ in own})
        for (ballot, host), item in own.items():
            self._copies[ballot][host].add(item)
        self.flaws.update(dict.fromkeys((flaw._replace(line=None) for flaw in inventory.flaws), 1))
        self.skipped.update(dict.fromkeys((entry._replace(line=None) for entry in inventory.skipped), 1))
        self.known_hosts.update(inventory.known_hosts)
        if inventory.files is not None:
            self._with_files += 1
        for file in inventory.files or ():
            if file.use is not Use.DEFINITION:
                self._file_versions[file.path][file.text_digest] += 1
                self._files.setdefault((file.path, file.text_digest), file)

    def majority(self, votes: Counter[T]) -> list[T]:
        return [candidate for candidate, count in votes.items() if 2 * count > self.size]

    def items(self) -> list[Item]:
        items = []
        for ballot, by_host in self._copies.items():
            if 2 * self._holders[ballot] < self.size:
                continue
            hosts = sorted(by_host, key=lambda host: (-by_host[host].count, host))
            usual = by_host[hosts[0]].usual()
            is_tie = 2 * self._holders[ballot] == self.size
            if is_tie and not _wins_ties(usual):
                continue
            # The core has the item on its commonest host, and on any other where most members have it.
            items.append(usual)
            for host in hosts[1:]:
                if 2 * by_host[host].count > self.size:
                    items.append(by_host[host].usual())
        return items

    def files(self) -> tuple[File, ...] | None:
        """Return the commonest version of each file, or None if most members' files are unknown.

        A file that belongs to a part needs no majority, as it counts only if a part of the core names it.
        """
        if 2 * self._with_files <= self.size:
            return None
        files = []
        for path, versions in sorted(self._file_versions.items()):
            file = self._files[path, _commonest(versions)]
            if file.use is not Use.LOOSE or 2 * versions.total() > self._with_files:
                files.append(file)
        return tuple(files)


class _Copies:
    """The members' copies of one item, for one host."""

    __slots__ = ("_items", "_quotes", "_tools", "_unlimited", "_versions", "_withheld", "count")

    def __init__(self) -> None:
        self.count = 0
        self._versions: Counter[str] = Counter()
        self._items: dict[str, Item] = {}
        self._quotes: Counter[str] = Counter()
        self._tools: Counter[str] = Counter()
        self._withheld: Counter[str] = Counter()
        self._unlimited = 0

    def add(self, item: Item) -> None:
        self.count += 1
        version = item.digest if isinstance(item, Prompt) else repr(item._replace(path="", line=None))
        self._versions[version] += 1
        self._items.setdefault(version, item)
        if isinstance(item, Prompt):
            self._quotes.update({quote.text for quote in item.prohibitions + item.runs})
            self._tools.update(item.tools or ())
            self._withheld.update(item.withheld)
            if item.tools is None:
                self._unlimited += 1

    def usual(self) -> Item:
        version = _commonest(self._versions)
        item = self._items[version]._replace(line=None)
        if not isinstance(item, Prompt):
            return item
        # The commonest text may be one member's own, so it keeps only the prohibitions and commands that most have.
        quotes = self._agreed(self._quotes, ())
        prohibitions = tuple(quote for quote in item.prohibitions if quote.text in quotes)
        is_unlimited = 2 * self._unlimited > self.count
        return item._replace(
            digest=item.digest if self._versions[version] > 1 else "",
            prose=Prose(prohibitions=prohibitions, sketch=item.prose.sketch),
            runs=tuple(quote for quote in item.runs if quote.text in quotes),
            # A copy with no limit has every tool, and so votes for each.
            tools=None if is_unlimited else self._agreed(self._tools, item.tools or (), self._unlimited),
            withheld=self._agreed(self._withheld, item.withheld),
        )

    def _agreed(self, votes: Counter[str], first: Iterable[str], votes_for_all: int = 0) -> tuple[str, ...]:
        """Return the names that most copies have, those of `first` in their order and then the rest."""
        names = dict.fromkeys([*first, *sorted(votes)])
        return tuple(name for name in names if 2 * (votes[name] + votes_for_all) > self.count)


def _with_owners_respelt(items: list[Item]) -> list[Item]:
    """Make each item of a prompt's header name its owner as the core's prompt spells it.

    The prompt and the item may come from two members, one with `kit.plan` and the other with `kit:plan`.
    """
    prompts = [item for item in items if isinstance(item, Prompt) and item.kind != "instructions"]
    exact = set(map(holder_of, prompts))
    owners = {(prompt.host, prompt.scope, plain_name(prompt.name)): prompt.as_owner for prompt in prompts}

    def respelt(item: Item) -> Item:
        if isinstance(item, Prompt) or holder_of(item) in exact:
            return item
        return item._replace(
            owner=owners.get((item.host, item.scope, plain_name(item.owner.name)), item.owner)
        )

    return [respelt(item) for item in items]


def _commonest(versions: Counter[str]) -> str:
    return min(versions, key=lambda version: (-versions[version], version))


def _ballot(item: Item) -> Hashable:
    """Say what members must have alike to be voting for the same item. Its host and its spelling may differ."""
    identity = plain_identity(identity_of(item))
    if isinstance(item, Prompt):
        return identity._replace(kind="skill") if identity.kind == "agent" else identity
    identity = identity._replace(owner=Owner(name=plain_name(item.owner.name)))
    if isinstance(item, Server | Setting):
        return identity, fact(item._replace(owner=NOBODY))
    if isinstance(item, Hook):
        return identity, item.matcher
    return identity


def _wins_ties(item: Item) -> bool:
    """A deny or ask rule for the whole project needs only half, so that those without it are seen to allow more."""
    return isinstance(item, Permission) and item.effect != "allow" and not (item.owner or item.scope)
