"""What only moved is not new: a whole plugin or package, and a rule that follows the file that it guards."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable

from homolog.hosts.policies import meaning
from homolog.model.inventory import Inventory
from homolog.model.items import Item, Permission, Prompt, holder_of
from homolog.semantics.paths import PROJECT, is_secret_path
from homolog.syntax.globs import head
from homolog.trees.tree import join

_PLUGINS_OWN = r"(?:hooks|skills|agents|commands|\.\w+-plugin)/"


def with_folders_followed(before: Inventory, after: Inventory) -> Inventory:
    """Give the baseline's items the scope to which their folder has moved."""
    old_items, new_items = _by_scope(before), _by_scope(after)
    gone = [scope for scope in old_items if scope not in new_items]
    arrived = [scope for scope in new_items if scope not in old_items]
    if not (gone and arrived):
        return before
    homes: dict[object, set[str]] = defaultdict(set)
    for scope in arrived:
        for mark in _marks(new_items[scope]):
            homes[mark].add(scope)
    moves: dict[str, str] = {}
    for scope in gone:
        marks = _marks(old_items[scope])
        votes = Counter(home for mark in marks for home in sorted(homes.get(mark, ())))
        for home, shared in votes.most_common(1):
            is_free = home not in moves.values()
            if 2 * shared > len(marks) and is_free and not _reaches_further(scope, home, old_items[scope]):
                moves[scope] = home
    if not moves:
        return before
    return before.holding(item._replace(scope=moves.get(item.scope, item.scope)) for item in before.items())


def _by_scope(inventory: Inventory) -> dict[str, list[Item]]:
    found = defaultdict(list)
    for item in inventory.items():
        found[item.scope].append(item)
    return found


def _marks(items: list[Item]) -> set[tuple[str, str]]:
    return {(_inside_scope(item), item.name) for item in items}


def _inside_scope(item: Item) -> str:
    return item.path.removeprefix(join(item.scope, ""))


def _reaches_further(old: str, new: str, items: list[Item]) -> bool:
    """A package's settings govern more from a folder above it. A plugin does the same wherever it lies."""
    if not old.startswith(join(new, "")) and not new.startswith(join(old, "")):
        return False
    paths = [_inside_scope(item) for item in items if not isinstance(item, Prompt)]
    return not all(re.match(_PLUGINS_OWN, path) for path in paths)


def with_guards_following_moves(
    before: Inventory, after: Inventory, exists: Callable[[str], bool]
) -> Inventory:
    """Leave out of the baseline each guard whose place is gone, and that has a successor for the same name."""
    old, new = _guards(before), _guards(after)
    arrived = [rule for key, rule in new.items() if key not in old]
    successors = {_likeness(rule) for rule in arrived if _has_arrived(rule, exists)}
    if not successors:
        return before
    followed = {
        rule
        for key, rule in old.items()
        if key not in new and _likeness(rule) in successors and _has_left(rule, exists)
    }
    return before._replace(permissions=tuple(rule for rule in before.permissions if rule not in followed))


def _guards(inventory: Inventory) -> dict[object, Permission]:
    rules = (rule for rule in inventory.permissions if rule.effect != "allow")
    return {(holder_of(rule), rule.effect, rule.name): rule for rule in rules}


def _place(rule: Permission) -> str:
    """Return the one file or folder of the project that a rule is about, or nothing."""
    globs = meaning(rule).globs
    places = {head(glob).partition(PROJECT)[2].rstrip("/") for glob in globs}
    is_exact = "*" not in (rule.pattern or "").removesuffix("/**")
    return places.pop() if len(places) == 1 and is_exact else ""


def _likeness(rule: Permission) -> object:
    return holder_of(rule), rule.effect, rule.tool, posixpath.basename(_place(rule))


def _has_arrived(rule: Permission, exists: Callable[[str], bool]) -> bool:
    """What must not be edited may be generated, and not committed. What must not be read has to be seen to move."""
    place = _place(rule)
    guards_edits = all(glob.startswith("edit:") for glob in meaning(rule).globs)
    return bool(place) and (guards_edits or exists(posixpath.join(rule.scope, place)))


def _has_left(rule: Permission, exists: Callable[[str], bool]) -> bool:
    """A file of secrets is seldom committed, so that it is not there shows nothing."""
    place = _place(rule)
    return bool(place) and not is_secret_path(place) and not exists(posixpath.join(rule.scope, place))
