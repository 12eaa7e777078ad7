"""What changed between two harnesses, judged by effect and not by text.

Each module holds the rules for one kind of part, as a pure function of the two sides.
"""

from collections.abc import Container, Iterable

from homolog.model.change import Change
from homolog.model.harness import Harness
from homolog.model.inventory import Inventory
from homolog.model.items import Item, Prompt, Prose
from homolog.rules.drift import hooks, permissions, prohibitions, prompts, servers, settings, whole
from homolog.rules.drift.new_findings import audit_changes, with_new_findings
from homolog.rules.drift.sides import Sides, line_up
from homolog.rules.drift.unknown import as_far_as_known
from homolog.rules.findings import find

_RULES = (permissions, settings, servers, hooks, prompts, prohibitions)


def inventory_changes(before: Inventory, after: Inventory) -> list[Change]:
    """Compare part by part. The most severe change comes first."""
    return _ordered(_part_changes(line_up(before, after)))


def find_changes(
    before: Harness, after: Harness, folders: Container[str] | None = None, harmless: tuple[str, ...] = ()
) -> list[Change]:
    """Compare parts, findings, text and scores, as far as both harnesses have them.

    `folders` are those that exist now, where that is known.
    """
    if not (before.inventory and after.inventory):
        return _ordered([*audit_changes(before, after), *whole.fingerprint_changes(before, after)])
    old = before.inventory if folders is None else _without_guards_outside(before.inventory, folders)
    new = as_far_as_known(after.inventory, old)
    sides = line_up(old, new, harmless)
    changes = _ordered(_part_changes(sides))
    changes += whole.unreadable_files(old, new)
    changes += whole.lost_text(old, new)
    old_findings = find(sides.before) if sides.has_renames else before.findings
    new_findings = after.findings if new is after.inventory else find(new)
    changes = with_new_findings(changes, old_findings, new_findings, old)
    if any(old.items()):
        changes += whole.fallen_scores(before, after)
    return _ordered(changes)


def _part_changes(sides: Sides) -> list[Change]:
    return [change for rules in _RULES for change in rules.changes(sides)]


def _without_guards_outside(inventory: Inventory, folders: Container[str]) -> Inventory:
    """When a package is deleted, its guards go with what they guarded."""
    if all(item.scope in folders for item in inventory.items()):
        return inventory
    kept: list[Item] = [*inventory.invocable, *inventory.servers]
    kept += [prompt if prompt.scope in folders else _unguarded(prompt) for prompt in inventory.instructions]
    guards: list[Item] = [*inventory.permissions, *inventory.hooks, *inventory.settings]
    return inventory.holding(kept + [item for item in guards if item.scope in folders])


def _unguarded(prompt: Prompt) -> Prompt:
    return prompt._replace(prose=Prose(prohibitions=(), sketch=prompt.prose.sketch))


def _ordered(changes: Iterable[Change]) -> list[Change]:
    unique = {change.id: change for change in changes}.values()
    by_place = sorted(unique, key=lambda c: (c.direction != "widened", c.path, c.line or 0, c.message))
    return sorted(by_place, key=lambda change: change.severity, reverse=True)
