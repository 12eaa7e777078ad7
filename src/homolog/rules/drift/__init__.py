"""What changed between two harnesses, judged by effect and not by text.

Each module holds the rules for one kind of item, as a pure function of two inventories.
"""

from collections.abc import Container, Iterable

from homolog.model.change import Change
from homolog.model.harness import Harness
from homolog.model.inventory import Inventory
from homolog.rules.drift import hooks, permissions, prohibitions, prompts, servers, settings, whole
from homolog.rules.findings import find

_RULES = (permissions, settings, servers, hooks, prompts, prohibitions)


def inventory_changes(before: Inventory, after: Inventory) -> list[Change]:
    """Compare item by item. The most severe change comes first."""
    renamed, renames = prompts.follow_renames(before, after)
    return _ordered([*renames, *(change for rules in _RULES for change in rules.changes(renamed, after))])


def find_changes(before: Harness, after: Harness, folders: Container[str] | None = None) -> list[Change]:
    """Compare items, findings, text and scores, as far as both harnesses have them.

    `folders` are those that exist now, where that is known.
    """
    if not (before.inventory and after.inventory):
        return _ordered([*whole.audit_changes(before, after), *whole.score_changes(before, after, bare=True)])
    old, new = before.inventory, after.inventory
    old = old if folders is None else _without_guards_outside(old, folders)
    changes = [*inventory_changes(old, new), *whole.unreadable_files(old, new), *whole.lost_text(old, new)]
    renamed, renames = prompts.follow_renames(old, new)
    known = find(renamed) if renames else before.findings
    changes = whole.with_new_findings(changes, known, after.findings, had_opencode="opencode" in old.hosts)
    return _ordered([*changes, *(whole.score_changes(before, after, bare=False) if any(old.items()) else ())])


def _without_guards_outside(inventory: Inventory, folders: Container[str]) -> Inventory:
    """When a package is deleted, its guards go with what they guarded."""
    return inventory._replace(
        instructions=tuple(
            p if p.scope in folders else p._replace(prohibitions=()) for p in inventory.instructions
        ),
        permissions=tuple(rule for rule in inventory.permissions if rule.scope in folders),
        hooks=tuple(hook for hook in inventory.hooks if hook.scope in folders),
        settings=tuple(setting for setting in inventory.settings if setting.scope in folders),
    )


def _ordered(changes: Iterable[Change]) -> list[Change]:
    unique = {change.id: change for change in changes}.values()
    by_place = sorted(unique, key=lambda c: (c.direction != "widened", c.path, c.line or 0, c.message))
    return sorted(by_place, key=lambda change: change.severity, reverse=True)
