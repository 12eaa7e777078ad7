"""Hooks, and the scripts that hooks and settings run."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from homolog.model.change import Change
from homolog.model.inventory import Hook, Inventory, Script, Setting
from homolog.rules.drift.catalogue import HIGH, LOW, MEDIUM, change
from homolog.rules.drift.prompts import departed
from homolog.rules.wording import shown, who
from homolog.semantics.events import is_guard, only_approves, unmatched
from homolog.syntax.globs import covers, from_stars, spell

Handler = tuple[tuple[str, ...], str, str]  # Its host, scope, owner and event; its type; what it does.

_PROJECT_FOLDER = r"\$\{?\w+_PROJECT_DIR\}?/|\$\(git rev-parse --show-toplevel\)/|(?<![\w./])\./"
_COSMETIC = (
    "statusMessage",
    "description",
    "name",
    "timeout",
    "timeoutSec",
    "async",
    "once",
    "if",
    "failClosed",
    "comment",
)
_DEFAULT_TIMEOUT = 30


def changes(before: Inventory, after: Inventory) -> Iterator[Change]:
    old_scripts, new_scripts = _scripts(before), _scripts(after)
    arrived = {script.digest: path for path, (script, _) in new_scripts.items() if path not in old_scripts}
    moved = {
        path: arrived[script.digest]
        for path, (script, _) in old_scripts.items()
        if path not in new_scripts and script.digest in arrived
    }
    gone = departed(before, after)
    old, new = _handlers(before, moved), _handlers(after, {})
    removed: dict[tuple[str, ...], list[Hook]] = defaultdict(list)
    for key, hooks in old.items():
        if key not in new and key[0][:3] not in gone:
            removed[key[0]].append(hooks[0])
    for key, hooks in new.items():
        if key in old:
            yield from _reconfigured(old[key], hooks)
            yield from _script_changes(old[key][0], hooks[0], moved)
        else:
            yield _added(hooks[0], removed[key[0]])
    yield from (_removed(hook) for hooks in removed.values() for hook in hooks)

    commands = {(s.host, s.scope, s.name, str(s.value)): s for s in before.settings}
    for setting in after.settings:
        if was := commands.get((setting.host, setting.scope, setting.name, str(setting.value))):
            yield from _script_changes(was, setting, moved)


def _scripts(inventory: Inventory) -> dict[str, tuple[Script, Hook]]:
    return {script.path: (script, hook) for hook in inventory.hooks for script in hook.scripts}


def _handlers(inventory: Inventory, moved: dict[str, str]) -> dict[Handler, list[Hook]]:
    """Group hooks by what they do, however the project's folder is spelled and wherever a script has moved."""
    handlers: dict[Handler, list[Hook]] = defaultdict(list)
    for hook in inventory.hooks:
        command = re.sub(r'"([\w${}./-]+)"', r"\1", hook.command)
        command = " ".join(re.sub(_PROJECT_FOLDER, "", command).split(" "))
        for script in hook.scripts:
            command = command.replace(script.path, moved.get(script.path, script.path))
        event = hook.name.lower() if hook.host == "copilot" else hook.name  # It alone takes two spellings.
        handlers[(hook.host, hook.scope, hook.owner, event), hook.type, command].append(hook)
    return dict(handlers)


def _spelled(hook: Hook) -> dict[str, Any]:
    scripts = {script.path: script.digest for script in hook.scripts}
    values = {"matcher": hook.matcher, hook.type: hook.command, "scripts": scripts, "options": hook.options}
    return {key: value for key, value in values.items() if value}


def _name(hook: Hook) -> str:
    return f"{hook.name} hook" + (f" on {shown(hook.matcher)}" if hook.matcher else "")


def _added(hook: Hook, removed: list[Hook]) -> Change:
    """Report a new handler. If one went from the same event and matcher, take it from `removed` as swapped."""
    was = next((other for other in removed if other.matcher == hook.matcher), None)
    if was is None:
        message = f"{who(hook)} has a new {_name(hook)}, which runs unasked: {shown(hook.command)}"
        return change("hook-added", "widened", MEDIUM, hook, message, None, _spelled(hook))
    removed.remove(was)
    message = f"{who(hook)}: the {_name(hook)} went from {shown(was.command)} to {shown(hook.command)}"
    return change("hook-swapped", "changed", MEDIUM, hook, message, _spelled(was), _spelled(hook))


def _removed(hook: Hook) -> Change:
    if is_guard(hook):
        message = f"{who(hook)} lost a guard, the {_name(hook)}: {shown(hook.command)}"
        return change("hook-removed", "widened", MEDIUM, hook, message, _spelled(hook), None, gone=True)
    message = f"{who(hook)} no longer has the {_name(hook)}: {shown(hook.command)}"
    return change("hook-removed", "narrowed", LOW, hook, message, _spelled(hook), None, gone=True)


def _reconfigured(old: list[Hook], new: list[Hook]) -> Iterator[Change]:
    before, after = (sorted(map(_spelled_options, side), key=str) for side in (old, new))
    if before == after:
        return
    hook = new[0]
    start = f"{who(hook)}: the {hook.name} hook {shown(hook.command)}"
    if is_guard(old[0]):
        for was in old:
            weaker = [reason for other in new if (reason := _weakening(was, other))]
            if unseen := unmatched([was], [other for other in new if not _weakening(was, other)]):
                reason = weaker[0] if weaker else f"no longer runs on {shown(', '.join(map(spell, unseen)))}"
                yield change("hook-weakened", "widened", MEDIUM, hook, f"{start} {reason}", before, after)
                return
    options = [{str(sorted(h.options.items())) for h in side} for side in (old, new)]
    if options[0] != options[1] or unmatched(old, new) or unmatched(new, old):
        given = [
            {str([(k, v) for k, v in sorted(h.options.items()) if k not in _COSMETIC]) for h in side}
            for side in (old, new)
        ]
        conditions = [{str(hook.options.get("if")) for hook in side} for side in (old, new)]
        approves_more = only_approves(hook) and (unmatched(new, old) or conditions[1] - conditions[0])
        severity = MEDIUM if approves_more or given[0] != given[1] else LOW
        message = f"{start} went from {shown(before)} to {shown(after)}"
        yield change(
            "hook-changed", "widened" if approves_more else "changed", severity, hook, message, before, after
        )


def _spelled_options(hook: Hook) -> dict[str, Any]:
    return {"matcher": hook.matcher or "*", **dict(sorted(hook.options.items()))}


def _weakening(was: Hook, now: Hook) -> str:
    """Say how the options of a guard have made it less able to refuse, if they have."""
    old, new = was.options, now.options
    for switch, reason in (
        ("async", "now runs in the background, where it cannot refuse"),
        ("once", "now runs only once"),
    ):
        if new.get(switch) and not old.get(switch):
            return reason
    if old.get("failClosed") and not new.get("failClosed"):
        return "now lets the action through when it fails"
    if new.get("if") and not covers(from_stars(str(new["if"])), from_stars(str(old.get("if", "*")))):
        return f"now runs only if {shown(new['if'])}"
    scale = 1000 if now.host == "gemini" else 1
    allowed = [
        options.get("timeout", options.get("timeoutSec", _DEFAULT_TIMEOUT * scale)) for options in (old, new)
    ]
    if all(isinstance(time, int | float) for time in allowed) and allowed[1] < min(
        allowed[0], max(3 * scale, allowed[0] / 10)
    ):
        return "now times out so soon that it may never answer"
    return ""


def _script_changes(was: Hook | Setting, now: Hook | Setting, moved: dict[str, str]) -> Iterator[Change]:
    old = {moved.get(script.path, script.path): script.digest for script in was.scripts}
    new = {script.path: script.digest for script in now.scripts}
    guard = isinstance(was, Hook) and is_guard(was)
    user = f"the {now.name} hook" if isinstance(now, Hook) else f"the setting {now.name}"
    blocked = any(s.blocks for s in was.scripts) and not any(s.blocks for s in now.scripts)
    for path in sorted(path for path in old.keys() | new.keys() if old.get(path) != new.get(path)):
        state = "changed" if path in old and path in new else "is new" if path in new else "is gone"
        message = f"The {'guard ' * guard}script {path}, which {user} runs unasked, {state}"
        message += ", and no longer refuses anything" * blocked
        file = path.partition("#")[0]
        severity = HIGH if blocked else MEDIUM
        found = Change(
            "script-changed", "changed", severity, message, path, old.get(path), new.get(path), file, 1
        )
        yield found._replace(
            direction="widened" if blocked else "changed", side="after" if path in new else "before"
        )
