"""A deny or ask rule that follows its file to another folder guards what it did before."""

import posixpath
from collections.abc import Callable

from homolog.hosts.policies import meaning
from homolog.model.inventory import Inventory
from homolog.model.items import Permission, holder_of
from homolog.semantics.paths import PROJECT, is_secret_path
from homolog.syntax.globs import head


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
