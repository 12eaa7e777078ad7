"""Modes, sandboxes and every other setting."""

from collections.abc import Iterator
from typing import Any

from homolog.model.change import Change, Direction
from homolog.model.inventory import Inventory, Setting
from homolog.model.severity import Severity
from homolog.rules.drift.catalogue import INFO, LOW, MEDIUM, change
from homolog.rules.drift.prompts import departed
from homolog.rules.wording import shown, who
from homolog.semantics.settings import Key, Known, effective, entries, known, variable_name
from homolog.semantics.variables import variable_effect
from homolog.syntax.globs import covers, from_stars


def changes(before: Inventory, after: Inventory) -> Iterator[Change]:
    yield from _changes(before, after, effective(before.settings), effective(after.settings))
    # A local file can override a shared mode for one person, and everyone else still gets it.
    old, new = (effective(s for s in side.settings if ".local." not in s.path) for side in (before, after))
    shared = _changes(before, after, old, new)
    yield from (found for found in shared if found.rule == "mode-loosened" and found.after is not None)


def _changes(
    before: Inventory, after: Inventory, old: dict[Key, Setting], new: dict[Key, Setting]
) -> Iterator[Change]:
    gone = departed(before, after)
    for key in sorted(key for key in old.keys() | new.keys() if key[:3] not in gone):
        was, now = _value(key, old, new), _value(key, new, new)
        setting = new.get(key) or old[key]
        meaning = known(setting.host, setting.name)
        ordered = meaning and meaning.shape == "runs"
        if was == now or (not ordered and isinstance(was, list) and entries(was) == entries(now)):
            continue
        found = _judge(setting, meaning, was, now)
        if key[3] == "sandbox_mode" and was is None and (*key[:3], "default_permissions") in old:
            message = f"{who(setting)}: sandbox_mode is now set, which switches off its permission profile"
            found = change("sandbox-loosened", "widened", MEDIUM, setting, message, was, now)
        if found and found.direction == "widened" and _is_moot(key, was, now, old, after):
            found = found._replace(direction="changed", severity=LOW)
        if found:
            yield found._replace(side="after" if key in new else "before")


def _value(key: Key, side: dict[Key, Setting], today: dict[Key, Setting]) -> Any:
    """An agent inherits what it does not set, and so does a nested Codex folder."""
    host, scope, _, name = key
    inherited = [(host, scope, "", name), *([(host, "", "", name)] if host == "codex" else [])]
    found = side.get(key) or next(
        (today[outer] for outer in inherited if outer != key and outer in today), None
    )
    return found.value if found else None


def _judge(setting: Setting, meaning: Known | None, was: Any, now: Any) -> Change | None:
    def report(rule: str, direction: Direction, severity: Severity, text: str) -> Change:
        return change(rule, direction, severity, setting, f"{who(setting)}: {setting.name} {text}", was, now)

    moved = f"went from {shown(was)} to {shown(now)}"
    effect = variable_effect(variable, was, now) if (variable := variable_name(setting.name)) else None
    if effect == "loosens":
        return report("mode-loosened", "widened", MEDIUM, f"{moved}; by its name, this lifts a safeguard")
    if effect == "redirects" and now is not None:
        return report(
            "traffic-redirected", "widened", MEDIUM, f"{moved}; this can redirect traffic or load code"
        )
    if meaning is None or (meaning.shape == "runs" and now is None):
        return report("setting-changed", "changed", LOW, moved)
    looser, tighter = _movement(meaning, was, now)
    if looser:
        text = looser if isinstance(looser, str) else moved
        return report(meaning.rule, "widened", meaning.severity, f"{text}; {meaning.effect}")
    return report("setting-tightened", "narrowed", INFO, moved) if tighter else None


def _movement(meaning: Known, was: Any, now: Any) -> tuple[bool | str, bool]:
    """Say whether a setting is looser, in words for a list, and whether it is tighter."""
    if meaning.shape == "ladder":
        old, new = meaning.step(was), meaning.step(now)
        if old is None or new is None:  # A value that is not on the ladder is not known to be safe.
            return new != 0, True
        return new > old, new < old
    if meaning.shape == "ceiling":
        old_top, new_top = (
            value if isinstance(value, int | float) and value > 0 else float("inf") for value in (was, now)
        )
        return new_top > 2 * old_top, new_top < old_top
    if meaning.shape == "runs":
        return now not in (None, "", []), True
    if meaning.shape == "limit" and None in (was, now):
        return now is None, True
    added, removed = _beyond(now, was), _beyond(was, now)
    if meaning.shape == "guards":
        return bool(removed) and f"lost {shown(', '.join(removed))}", bool(added)
    return bool(added) and f"gained {shown(', '.join(added))}", bool(removed)


def _beyond(value: Any, other: Any) -> list[str]:
    """List the entries that none of the other's covers, as a pattern or as a folder."""
    ours, theirs = ({entry.rstrip("/") or entry for entry in entries(side)} for side in (value, other))
    patterns = [from_stars(entry) for entry in theirs if "*" in entry]

    def is_covered(entry: str) -> bool:
        parts = entry.split("/")
        folders = (
            "/".join(parts[:depth]) + end
            for depth in range(1, len(parts))
            for end in ("", "/")
            if ".." not in parts[depth:]
        )
        return any(folder in theirs for folder in folders) or any(
            covers(p, from_stars(entry)) for p in patterns
        )

    return sorted(entry for entry in ours - theirs if not is_covered(entry))


def _is_moot(key: Key, was: Any, now: Any, old: dict[Key, Setting], after: Inventory) -> bool:
    """Whether a looser value allows nothing that was not allowed already."""
    host, scope, owner, name = key
    if host != "claude":
        return False

    def was_on(switch: str) -> bool:
        return (setting := old.get((host, scope, owner, switch))) is not None and setting.value is True

    if name == "enabledMcpjsonServers":
        return was_on("enableAllProjectMcpServers")
    if name == "disabledMcpjsonServers":
        return not (entries(was) - entries(now)) & {server.name for server in after.servers}
    turned_on = not was_on("sandbox.enabled") and any(
        s.name == "sandbox.enabled" and s.value is True and s.scope == scope for s in after.settings
    )
    return turned_on and name.startswith("sandbox.") and name != "sandbox.autoAllowBashIfSandboxed"
