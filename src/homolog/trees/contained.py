"""All the files under a folder, and those that its links lead to."""

from collections.abc import Iterable
from typing import NamedTuple

from homolog.trees.names import is_foreign
from homolog.trees.tree import FILE, FOLDER, LINK, SUBMODULE, BlockedError, Found, Tree, join


class Contained(NamedTuple):
    paths: set[str]  # Of files, links and submodules.
    blocked: dict[str, BlockedError]  # The folders that could not be listed.


def contained_in(tree: Tree, folder: str, names: Iterable[str] | None = None) -> Contained:
    """List what lies under a real folder, or only under some of the names in it."""
    found = Contained(set(), {})
    visited = {folder}
    waiting = [(folder, names)]
    while waiting:
        folder, names = waiting.pop()
        try:
            names = tree.entries(folder) if names is None else names
        except BlockedError as error:
            found.blocked[folder] = error
            continue
        for name in names:
            for path, kind in _reached_by(tree, folder, name):
                if kind is not FOLDER:
                    found.paths.add(path)
                elif path not in visited:
                    visited.add(path)
                    waiting.append((path, None))
    return found


def _reached_by(tree: Tree, folder: str, name: str) -> list[Found]:
    """List what one name stands for and is worth counting: itself, and for a link also its target."""
    kind = tree.kind(folder, name)
    here = join(folder, name)
    if name == ".git":
        return []
    if kind is FILE or kind is SUBMODULE:
        return [Found(here, kind)]
    if kind is FOLDER and (not is_foreign(folder, name) or tree.counts(here)):
        return [Found(here, kind)]
    if kind is not LINK:
        return []
    target = tree.find(folder, name)
    if target is None or target.kind not in (FILE, FOLDER, SUBMODULE):
        return [Found(here, kind)]
    leads_back = target.kind is FOLDER and here.startswith(join(target.path, ""))
    return [Found(here, kind)] if leads_back else [Found(here, kind), target]
