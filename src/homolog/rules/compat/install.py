"""A harness as it would be with a plugin installed."""

from typing import NamedTuple

from homolog.compare.match import Status, match
from homolog.compare.parts import parts_of, paths_of
from homolog.compare.versions import is_same_version
from homolog.hosts.claude.plugins import is_shipped
from homolog.model.files import File
from homolog.model.inventory import Inventory
from homolog.model.items import Item, Prompt, Server, place
from homolog.model.part import Part

_NAMED_KINDS = ("agent", "skill", "command", "server")


class Clash(NamedTuple):
    """A part of the plugin whose name is taken, or that the harness already has under another name."""

    kind: str
    name: str
    path: str  # In the plugin.
    existing: str  # The place in the harness.
    identical: bool
    known_as: str | None = None  # Its name in the harness, if that is another.


def shipped(plugin: Inventory) -> Inventory:
    """Leave out what serves the plugin's own development: installing it copies no project configuration."""
    parts = plugin.holding(filter(is_shipped, (*plugin.invocable, *plugin.configuration)))
    has_components = parts.invocable or parts.servers or parts.hooks
    # A manifest may also point into the host's own folder, and then that is all there is.
    return parts if plugin.repository.plugin and has_components else plugin


def installed(plugin: Inventory, name: str, harness: Inventory) -> Inventory:
    """Return the harness with the plugin in it. As in the host, a part whose name is taken gets a prefix."""
    taken = {(clash.kind, clash.name) for clash in clashes(plugin, harness) if clash.known_as is None}

    def renamed(kind: str, part: str) -> str:
        return f"{name}:{part}" if (kind, part) in taken else part

    def moved(item: Item) -> Item:
        if isinstance(item, Prompt):
            return item._replace(scope="", name=renamed(item.kind, item.name))
        if isinstance(item, Server):
            item = item._replace(name=renamed("server", item.name))
        return item._replace(scope="", owner=item.owner._replace(name=renamed(*item.owner)))

    arriving: list[Item] = [*plugin.invocable, *plugin.configuration]
    paths = {item.path for item in arriving}
    flaws = harness.flaws + tuple(flaw for flaw in plugin.flaws if flaw.path in paths)
    together = harness.holding([*harness.items(), *map(moved, arriving)])
    return together._replace(flaws=flaws, files=_files_together(harness, plugin, arriving))


def _files_together(harness: Inventory, plugin: Inventory, arriving: list[Item]) -> tuple[File, ...] | None:
    if plugin.files is None:
        return None
    used = {path for item in arriving for path in paths_of(item)}
    # Folders such as `.claude` serve the plugin's own development.
    brought = [file for file in plugin.files if file.path in used or not file.path.startswith(".")]
    return tuple({file.path: file for file in (*(harness.files or ()), *brought)}.values())


def clashes(plugin: Inventory, harness: Inventory) -> list[Clash]:
    ours, theirs = _named_parts(plugin), _named_parts(harness)
    found: dict[tuple[str, str], Clash] = {}
    for pair in match(theirs, ours):
        if pair.before and pair.after and pair.status is Status.RENAMED:
            clash = _clash(pair.after, pair.before)._replace(known_as=pair.before.name)
            found[clash.kind, clash.name] = clash
    in_use = {_role(part): part for part in reversed(theirs)}
    for part in ours:
        if existing := in_use.get(_role(part)):
            found[part.kind, part.name] = _clash(part, existing)
    return [found[key] for key in sorted(found)]


def _named_parts(inventory: Inventory) -> list[Part]:
    return [part for part in parts_of(inventory) if part.kind in _NAMED_KINDS]


def _role(part: Part) -> str:
    """Skills and commands share one set of names."""
    assert isinstance(part.item, Prompt | Server)
    return part.item.role.lower()


def _clash(ours: Part, theirs: Part) -> Clash:
    return Clash(
        ours.kind, ours.name, ours.path, place(theirs.path, theirs.line), is_same_version(ours, theirs)
    )
