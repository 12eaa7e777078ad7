"""The common core of a family: a harness made of what most of its members have."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

from homolog.compare.parts import identity, plain_name, version
from homolog.model.inventory import (
    Flaw,
    Hook,
    Inventory,
    Item,
    Permission,
    Prompt,
    Repository,
    Server,
    Setting,
    Sketch,
    Skipped,
    Wording,
)

T = TypeVar("T")


def common_core(inventories: Iterable[Inventory], text: Sketch) -> Inventory:
    """Make the harness that more than half of these agree on. It holds one of them in memory at a time.

    A rule, a setting or a server needs a majority for its exact value, so that no tie can make the wider of
    two values the norm. A prompt or a hook needs one for being there, and comes in its commonest version.
    """
    size = 0
    holders: Counter[Hashable] = Counter()
    faults: Counter[Flaw | Skipped] = Counter()
    copies: defaultdict[Hashable, defaultdict[str, _Copies]] = defaultdict(lambda: defaultdict(_Copies))
    for inventory in inventories:
        size += 1
        own = {(_ballot(item), item.host): item for item in inventory.items()}
        holders.update({ballot for ballot, _ in own})
        faults.update(dict.fromkeys((f._replace(line=None) for f in inventory.flaws + inventory.skipped), 1))
        for (ballot, host), item in own.items():
            copies[ballot][host].add(item)

    items: list[Item] = []
    for ballot, by_host in copies.items():
        if 2 * holders[ballot] >= size:
            first, *others = (by_host[host] for host in sorted(by_host, key=lambda h: (-by_host[h].count, h)))
            if 2 * holders[ballot] > size or _wins_ties(first.usual()):
                items += (
                    found.usual() for found in (first, *others) if found is first or 2 * found.count > size
                )
    usual = [fault for fault, votes in faults.items() if 2 * votes > size]
    return _inventory(items, usual, Repository(), Wording(lambda: text, dict))


def as_installed_in(core: Inventory, member: Inventory) -> Inventory:
    """Put a core in a member's repository, with the member's spelling of each name that both have."""
    exact = {(prompt.host, prompt.scope, prompt.label) for prompt in member.roles}
    roles = {(p.host, p.scope, plain_name(p.label)): p for p in core.roles + member.roles}

    def respell(item: Item) -> Item:
        label = item.label if isinstance(item, Prompt) else item.owner
        role = roles.get((item.host, item.scope, plain_name(label)))
        if (
            not (label and role)
            or (item.host, item.scope, label) in exact
            or label.startswith("instructions:")
        ):
            return item
        if isinstance(item, Prompt):
            return item._replace(kind=role.kind, name=role.name)
        return item._replace(owner=role.label)

    items = list(map(respell, core.items()))
    return _inventory(items, core.flaws + core.skipped, member.repository, core.wording)


class _Copies:
    """The members' copies of one item, for one host."""

    __slots__ = ("_items", "_said", "_versions", "count")

    def __init__(self) -> None:
        self.count = 0
        self._versions: Counter[str] = Counter()
        self._items: dict[str, Item] = {}
        self._said: Counter[tuple[str, str]] = Counter()

    def add(self, item: Item) -> None:
        self.count += 1
        text = item.digest if isinstance(item, Prompt) else repr(item._replace(path="", line=None))
        self._versions[text] += 1
        self._items.setdefault(text, item)
        if isinstance(item, Prompt):
            self._said.update({("quote", quote.text) for quote in item.prohibitions + item.runs})
            self._said.update({("withheld", tool) for tool in item.withheld})
            self._said.update(
                [("all", "")] if item.tools is None else {("tool", tool) for tool in item.tools}
            )

    def usual(self) -> Item:
        text = min(self._versions, key=lambda text: (-self._versions[text], text))
        item = self._items[text]._replace(line=None)
        if not isinstance(item, Prompt):
            return item

        def agreed(kind: str, own: Iterable[str], head_start: int = 0) -> tuple[str, ...]:
            named = dict.fromkeys([*own, *sorted(name for said, name in self._said if said == kind)])
            return tuple(name for name in named if 2 * (self._said[kind, name] + head_start) > self.count)

        # Each may have written its own text, and what one of them forbids is no rule of the family.
        quotes, unlimited = set(agreed("quote", ())), self._said["all", ""]
        return item._replace(
            digest=item.digest if self._versions[text] > 1 else "",
            prohibitions=tuple(quote for quote in item.prohibitions if quote.text in quotes),
            runs=tuple(quote for quote in item.runs if quote.text in quotes),
            tools=None if 2 * unlimited > self.count else agreed("tool", item.tools or (), unlimited),
            withheld=agreed("withheld", item.withheld),
        )


def _ballot(item: Item) -> Hashable:
    return (identity(item), version(item)) if isinstance(item, Server | Setting) else identity(item)


def _wins_ties(item: Item) -> bool:
    """When just half have a rule that restricts the whole project, the other half allow more."""
    return isinstance(item, Permission) and item.effect != "allow" and not (item.owner or item.scope)


def _inventory(
    items: list[Item], faults: Sequence[Flaw | Skipped], repository: Repository, wording: Wording
) -> Inventory:
    entries = [*sorted(items, key=lambda item: (item.scope, item.host, item.path, item.name)), *faults]

    def of(kind: type[T]) -> tuple[T, ...]:
        return tuple(entry for entry in entries if isinstance(entry, kind))

    def prompts(kind: str) -> tuple[Prompt, ...]:
        return tuple(prompt for prompt in of(Prompt) if prompt.kind == kind)

    texts = prompts("instructions"), prompts("agent"), prompts("skill"), prompts("command")
    configuration = of(Server), of(Permission), of(Hook), of(Setting)
    return Inventory(*texts, *configuration, of(Flaw), of(Skipped), repository, wording)
