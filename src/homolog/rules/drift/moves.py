"""What only moved is not new: a whole plugin or package, and a rule that follows the file that it guards."""

import posixpath
import re
from collections import Counter, defaultdict

from homolog.hosts.policies import meaning
from homolog.model.inventory import Inventory
from homolog.model.items import Item, Permission, Prompt, holder_of
from homolog.rules.drift.evidence import Evidence
from homolog.semantics.paths import PROJECT, is_secret_path
from homolog.syntax.globs import head
from homolog.trees.tree import join

_MOST_TRIED = 20
_PLUGINS_OWN = r"(?:hooks|skills|agents|commands|\.\w+-plugin)/"


def with_folders_followed(before: Inventory, after: Inventory, evidence: Evidence) -> Inventory:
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
            is_harmless = _is_plugin(old_items[scope]) or _was_renamed(scope, home, evidence)
            if 2 * shared > len(marks) and is_free and is_harmless:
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


def _is_plugin(items: list[Item]) -> bool:
    """A plugin does the same wherever it lies. A package's settings govern the folder that they are in."""
    paths = [_inside_scope(item) for item in items if not isinstance(item, Prompt)]
    return all(re.match(_PLUGINS_OWN, path) for path in paths)


def _was_renamed(old: str, new: str, evidence: Evidence) -> bool:
    """Whether one place is gone, and the other has taken its place."""
    existed, exists = evidence.existed, evidence.exists
    if not (existed and exists and old and new):
        return False
    return existed(old) and not exists(old) and exists(new) and not existed(new)


def with_guards_following_moves(before: Inventory, after: Inventory, evidence: Evidence) -> Inventory:
    """Leave out of the baseline each guard whose place is gone, and that has a successor where that went."""
    if before.permissions == after.permissions:
        return before
    old, new = _guards(before), _guards(after)
    successors = defaultdict(list)
    for key, rule in new.items():
        if key not in old and _place(rule):
            for likeness in _likenesses(rule):
                successors[likeness].append(rule)
    followed = set()
    for key, rule in old.items():
        if key not in new and _place(rule):
            candidates = [other for each in _likenesses(rule) for other in successors[each][:_MOST_TRIED]]
            if any(_follows(rule, other, evidence) for other in candidates):
                followed.add(rule)
    if not followed:
        return before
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


def _likenesses(rule: Permission) -> list[object]:
    """A file that moves keeps its name, and one that is renamed keeps its folder."""
    folder, name = posixpath.split(_place(rule))
    kind = (holder_of(rule), rule.effect, rule.tool)
    return [(kind, "named", name), (kind, "in", folder)]


def _follows(was: Permission, now: Permission, evidence: Evidence) -> bool:
    old, new = join(was.scope, _place(was)), join(now.scope, _place(now))
    if _was_renamed(old, new, evidence):
        return True
    if not (evidence.existed and evidence.exists) or evidence.existed(old) or evidence.exists(old):
        return False
    # What must not be edited may be generated, and never committed. Anything else has to be seen to move.
    guards_edits = all(glob.startswith("edit:") for glob in meaning(was).globs)
    return guards_edits and posixpath.basename(old) == posixpath.basename(new) and not is_secret_path(old)
