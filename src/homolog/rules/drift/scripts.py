"""The scripts that a hook or a setting runs by itself."""

from collections.abc import Iterator

from homolog.hosts.policies import is_guard
from homolog.model.change import Change
from homolog.model.items import Hook, Setting
from homolog.model.subject import Subject
from homolog.rules.drift.catalogue import HIGH, MEDIUM, changed, widened
from homolog.rules.drift.sides import Sides


def script_changes(was: Hook | Setting, now: Hook | Setting, sides: Sides) -> Iterator[Change]:
    old = {script.path: script.digest for script in was.scripts}
    new = {script.path: script.digest for script in now.scripts}
    old = _with_moves_followed(old, new)
    kind = "guard script" if isinstance(was, Hook) and is_guard(was) else "script"
    runner = f"the {now.name} hook" if isinstance(now, Hook) else f"the setting {now.name}"
    is_gutted = any(script.blocks for script in was.scripts) and not any(
        script.blocks for script in now.scripts
    )
    for path in sorted(old.keys() | new.keys()):
        if old.get(path) == new.get(path):
            continue
        message = f"The {kind} {path}, which {runner} runs unasked, {_state(path, old, new)}"
        judged = changed("script-changed", MEDIUM)
        if is_gutted:
            judged = widened("script-changed", HIGH)
            message += ", and no longer refuses anything"
        change = judged.on_file(path.partition("#")[0], 1, message, old.get(path), new.get(path))
        yield change._replace(subject=Subject(path), side="after" if path in new else "before")


def _with_moves_followed(old: dict[str, str], new: dict[str, str]) -> dict[str, str]:
    arrived = {digest: path for path, digest in new.items() if path not in old}
    return {path if path in new else arrived.get(digest, path): digest for path, digest in old.items()}


def _state(path: str, old: dict[str, str], new: dict[str, str]) -> str:
    if path not in new:
        return "is gone"
    return "changed" if path in old else "is new"
