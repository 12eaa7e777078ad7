"""A skill's files that hold commands and are no scripts: a package's tasks, a Makefile, a file to be sourced."""

import posixpath
from collections.abc import Iterator, Sequence

from homolog.model.change import Change
from homolog.model.effects import Effect, Power
from homolog.model.errors import HomologError
from homolog.model.files import FileChange, Use
from homolog.model.inventory import Inventory
from homolog.rules.drift.catalogue import MEDIUM, widened
from homolog.rules.drift.evidence import Evidence
from homolog.rules.wording import effects_in_words
from homolog.semantics.code import effects_of_command
from homolog.semantics.file_kinds import is_inert
from homolog.syntax.data import parse_json

# Such a file may not be commands at all, and then any word of it would look like an unknown program.
_TELLING = (Power.NETWORK, Power.DELETES, Power.RUNS_DOWNLOADED)


def recipe_changes(files: Sequence[FileChange], after: Inventory, evidence: Evidence) -> Iterator[Change]:
    servers_own = {path for server in after.servers for path in server.files}
    for was, now in files:
        if not (now and now.use is Use.SUPPORTING and now.code is None and _may_hold_commands(now.path)):
            continue
        if now.path in servers_own:
            continue  # That is often the whole project's package.json.
        old = _effects(was.path, evidence.text_before(was)) if was else []
        known = {(effect.power, effect.subject) for effect in old}
        new = _effects(now.path, evidence.text_after(now))
        if gained := [effect for effect in new if (effect.power, effect.subject) not in known]:
            judged = widened("script-gained-effect", max(effect.severity for effect in gained))
            message = f"The commands in {now.path} can now {effects_in_words(gained)}"
            spelled = sorted(f"{effect.power} {effect.subject}" for effect in gained)
            line = None if now.path.endswith(".json") else gained[0].line
            yield judged.on_file(now.path, line, message, None, spelled)


def _may_hold_commands(path: str) -> bool:
    name = posixpath.basename(path)
    return name == "package.json" or name.endswith((".env", ".mk")) or not ("." in name or is_inert(name))


def _effects(path: str, text: str | None) -> list[Effect]:
    if text is None:
        return []
    lines = _package_tasks(text) if path.endswith(".json") else text.split("\n")
    commands = "\n".join(line.lstrip("\t @-") for line in lines)
    return [
        each for each in effects_of_command(commands) if each.power in _TELLING and each.severity >= MEDIUM
    ]


def _package_tasks(text: str) -> list[str]:
    try:
        package = parse_json(text, comments=False)[0]
    except HomologError:
        return []
    tasks = package.get("scripts") if isinstance(package, dict) else None
    return [str(task) for task in tasks.values()] if isinstance(tasks, dict) else []
