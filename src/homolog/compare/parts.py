"""The parts of a harness, known across hosts, which install one kit as commands, skills or agents."""

import re
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from homolog.model.facts import fact
from homolog.model.inventory import Hook, Inventory, Item, Permission, Prompt


class Part(NamedTuple):
    """One thing in a harness, on however many hosts."""

    label: str  # Such as "agent reviewer" or "deny Read(.env)".
    versions: frozenset[str]


class Parts(NamedTuple):
    """The labels of a harness's parts, by what became of them since a baseline."""

    kept: list[str]
    edited: list[str]
    missing: list[str]
    added: list[str]


def parts_of(inventory: Inventory) -> dict[Hashable, Part]:
    """List a harness's parts. The rules, hooks and servers that a prompt declares belong to its version."""
    declared: dict[Hashable, set[str]] = {(p.host, p.scope, p.label): set() for p in inventory.prompts}
    versions: list[tuple[Item, set[str]]] = []
    for item in inventory.items():
        own = declared.get((item.host, item.scope, item.label if isinstance(item, Prompt) else item.owner))
        if own is None or isinstance(item, Prompt):
            versions.append((item, set() if own is None else own))
        else:
            own.add(version(item))
    parts: dict[Hashable, Part] = {}
    for item, own in versions:
        label, known = parts.get(key := identity(item)) or (" ".join(filter(None, _words(item))), set())
        parts[key] = Part(label, frozenset({*known, "".join([version(item), *sorted(own)])}))
    return parts


def compare_parts(baseline: dict[Hashable, Part], own: dict[Hashable, Part]) -> Parts:
    found = Parts([], [], [], [part.label for key, part in own.items() if key not in baseline])
    for key, (label, versions) in baseline.items():
        if key not in own:
            found.missing.append(label)
        else:
            (found.kept if versions & own[key].versions else found.edited).append(label)
    return Parts(*map(sorted, found))


def identity(item: Item) -> Hashable:
    match item:
        case Prompt():
            return item.scope, item.kind == "instructions", plain_name(item.label)
        case Permission():
            return item.scope, plain_name(item.owner), version(item)
        case Hook():
            return item.scope, plain_name(item.owner), item.name, item.matcher, item.command
    return item.scope, plain_name(item.owner), type(item).__name__, item.name


def version(item: Item) -> str:
    """Spell what an item says, apart from what it or its owner is called."""
    return fact(item._replace(name="", kind="agent") if isinstance(item, Prompt) else item._replace(owner=""))


def plain_name(label: str) -> str:
    """Give "command:kit.plan", "command:kit:plan" and "skill:kit-plan" one name."""
    return re.sub(r"[-_.:/ ]+", "-", label.partition(":")[2].lower())


def _words(item: Item) -> Iterator[str]:
    match item:
        case Prompt():
            yield from (item.kind, item.name)
        case Permission():
            yield from (item.effect, item.name)
        case Hook():
            yield from ("hook", item.name, item.matcher, item.command)
        case _:
            yield from (type(item).__name__.lower(), item.name)
    if not isinstance(item, Prompt) and item.owner:
        yield f"of {item.owner}"
    if item.scope:
        yield f"in {item.scope}"
