"""What a baseline from an earlier release does not hold is unknown. It is never taken for new or for gone."""

import posixpath

from homolog.model.inventory import Inventory
from homolog.model.items import Hook, Item, Script, Setting, holder_of
from homolog.rules.wording import host_name


def as_far_as_known(after: Inventory, before: Inventory) -> Inventory:
    """Leave out of `after` what the baseline's reader could not have seen."""
    if before.files is not None and not _unknown_hosts(before, after):
        return after
    items = [item for item in after.items() if item.host in before.known_hosts]
    seen = {item.path for item in items} | {entry.path for entry in before.skipped}
    skipped = [entry for entry in after.skipped if entry.host in before.known_hosts or entry.path in seen]
    if before.files is None:
        items = _with_scripts_of(before, items)
        scripts = {
            script.file for item in items if isinstance(item, Hook | Setting) for script in item.scripts
        }
        unchanged = _scripts(before) & _scripts(after)
        seen |= scripts - {path for path, _ in unchanged}
    seen |= {entry.path for entry in skipped}
    flaws = {*before.flaws} & {*after.flaws} | {
        flaw for flaw in after.flaws if flaw.path in seen or flaw.path.endswith(".json")
    }
    return after.holding(items)._replace(
        flaws=tuple(flaw for flaw in after.flaws if flaw in flaws),
        skipped=tuple(skipped),
        files=None if before.files is None else after.files,
    )


def what_is_unknown(before: Inventory, after: Inventory) -> list[str]:
    """Say, for people, what could not be compared."""
    found = []
    if before.files is None or after.files is None:
        found.append("skills' scripts and other files")
    found += [f"the set-up of {host_name(host)}" for host in _unknown_hosts(before, after)]
    return found


def _unknown_hosts(before: Inventory, after: Inventory) -> list[str]:
    return [host for host in after.hosts if host not in before.known_hosts]


def _scripts(inventory: Inventory) -> set[tuple[str, str]]:
    runners: list[Hook | Setting] = [*inventory.hooks, *inventory.settings]
    return {(script.path, script.digest) for runner in runners for script in runner.scripts}


def _with_scripts_of(before: Inventory, items: list[Item]) -> list[Item]:
    """Releases differ in how far they follow what a script loads.

    So a script that only one side has counts as new or gone only if the command itself names it.
    """
    runners: list[Hook | Setting] = [*before.hooks, *before.settings]
    earlier = {(holder_of(runner), runner.name, _command(runner)): runner.scripts for runner in runners}

    def comparable(item: Item) -> Item:
        if not isinstance(item, Hook | Setting):
            return item
        old = earlier.get((holder_of(item), item.name, _command(item)))
        if old is None:
            return item
        command = _command(item)
        old_paths = {script.path for script in old}
        new_paths = {script.path for script in item.scripts}
        kept = [script for script in item.scripts if script.path in old_paths or _is_named(script, command)]
        kept += [script for script in old if script.path not in new_paths and not _is_named(script, command)]
        return item._replace(scripts=tuple(sorted(kept)))

    return [comparable(item) for item in items]


def _command(runner: Hook | Setting) -> str:
    return runner.command if isinstance(runner, Hook) else str(runner.value)


def _is_named(script: Script, command: str) -> bool:
    return posixpath.basename(script.path).rpartition("#")[2] in command
