"""The scripts that the agent is told to run: a skill's, a command's or a plugin's, and a local server's.

Such a script changes often, and mostly in ways that let it do nothing new. So it fails only when it gains an effect.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from homolog.model.change import Change
from homolog.model.effects import VAGUE_SUBJECTS, Effect, Power
from homolog.model.files import Code, File, FileChange, Mode, Use
from homolog.model.inventory import Inventory
from homolog.model.items import Prompt, Server
from homolog.rules.drift.catalogue import INFO, MEDIUM, changed, widened
from homolog.rules.drift.sides import Sides
from homolog.rules.wording import effects_in_words

_RUN = (Use.AUTOMATIC, Use.SUPPORTING)

_Owner = Prompt | Server
_Key = tuple[Power, str]


def effect_changes(files: Sequence[FileChange], sides: Sides) -> Iterator[Change]:
    if not files:
        return
    owners = _owners(sides.after)
    unchanged = [*_promoted(files, sides), *_newly_loaded(files, sides, owners)]
    candidates = [change for change in [*files, *unchanged] if _may_gain(change)]
    if not candidates:
        return
    moved_away = cache(lambda: _lost_effects(files))  # Finding these parses every script that changed.
    old_scripts = _owners_by_script(sides)
    for was, now in candidates:
        assert now and now.code
        # What was only an example has never been judged.
        earlier = was.code if was and (was.use is not Use.EXAMPLE or now.use is Use.EXAMPLE) else None
        if earlier and earlier.digest == now.code.digest:
            continue
        owner = owners.get(now.path)
        if (owner.name if owner else "") in old_scripts.get(now.text_digest, ()):
            continue  # A script that is mirrored for one more host does nothing new.
        gained = [
            effect
            for effect in _gained(earlier, now.code)
            if _key(effect) not in moved_away() and not _is_declared_harmless(effect, sides.harmless)
        ]
        if gained and owner:
            usual = _usual_effects(owner, sides)
            gained = [effect for effect in gained if _key(effect) not in usual]
        if now.use is not Use.SUPPORTING:
            gained = [effect for effect in gained if effect.power is Power.RUNS_DOWNLOADED]
        if gained:
            yield _gain(was, now, gained, owner)
        if now.code.problem and now.use is Use.SUPPORTING and not any(e.severity >= MEDIUM for e in gained):
            yield _unread(was, now, owner)


def _may_gain(change: FileChange) -> bool:
    now = change.after
    return bool(now and now.code and now.use in (Use.SUPPORTING, Use.EXAMPLE, Use.LOOSE))


def _promoted(files: Sequence[FileChange], sides: Sides) -> list[FileChange]:
    """Find the examples that did not change, and that something now says to run."""
    examples = {file.path: file for file in sides.before.files or () if file.use is Use.EXAMPLE and file.code}
    for change in files:
        examples.pop(change.path, None)
    run_now = (file for file in sides.after.files or () if file.use is Use.SUPPORTING)
    return [FileChange(examples[file.path], file) for file in run_now if file.path in examples]


def _newly_loaded(files: Sequence[FileChange], sides: Sides, owners: dict[str, _Owner]) -> list[FileChange]:
    """Find the project's own scripts that did not change, and that a changed script or link now leads to."""
    changed_paths = {change.path for change in files}
    leading = [file for _, file in files if file and (file.code or file.mode is Mode.LINK)]
    reached = {path for file in leading if file.path in owners for path in owners[file.path].files}
    joined = sorted(reached - changed_paths - sides.files_before.keys())
    return [FileChange(None, sides.files_after[path]) for path in joined if path in sides.files_after]


def _owners_by_script(sides: Sides) -> dict[str, set[str]]:
    """Name those who ran each of the baseline's scripts, by its digest."""
    owners = _owners(sides.before)
    names = defaultdict(set)
    for path, file in sides.files_before.items():
        if file.use in _RUN:
            names[file.text_digest].add(owners[path].name if path in owners else "")
    return names


def _owners(inventory: Inventory) -> dict[str, _Owner]:
    holders: list[_Owner] = [*inventory.invocable, *inventory.servers]
    return {path: holder for holder in reversed(holders) for path in holder.files}


def _usual_effects(owner: _Owner, sides: Sides) -> set[_Key]:
    """A skill gains nothing when one more of its scripts reaches the host that the others did."""
    earlier = [sides.files_before[path] for path in owner.files if path in sides.files_before]
    effects = [effect for file in earlier if file.code and file.use in _RUN for effect in file.code.effects]
    return {_key(each) for each in effects if each.severity is MEDIUM and each.subject not in VAGUE_SUBJECTS}


def _gained(was: Code | None, now: Code) -> list[Effect]:
    known = {_key(effect): effect.severity for effect in was.effects} if was else {}
    return [effect for effect in now.effects if effect.severity > known.get(_key(effect), INFO)]


def _lost_effects(files: Sequence[FileChange]) -> set[_Key]:
    """An effect that leaves one script and arrives in another has only moved, as when a script is split."""
    lost: set[_Key] = set()
    for was, now in files:
        if was and was.code and was.use in _RUN:
            kept = set(map(_key, now.code.effects)) if now and now.code else set()
            lost |= {_key(effect) for effect in was.code.effects if effect.severity is MEDIUM} - kept
    return lost


def _key(effect: Effect) -> _Key:
    return effect.power, effect.subject


def _is_declared_harmless(effect: Effect, harmless: tuple[str, ...]) -> bool:
    command = f"{effect.subject} "
    return effect.power is Power.RUNS_PROGRAM and any(command.startswith(f"{start} ") for start in harmless)


def _gain(was: File | None, now: File, gained: list[Effect], owner: _Owner | None) -> Change:
    gravest = max(gained, key=lambda effect: effect.severity)
    if gravest.severity >= MEDIUM:
        judged = widened("script-gained-effect", gravest.severity)
        gained = [effect for effect in gained if effect.severity >= MEDIUM]
    else:
        judged = changed("script-gained-effect", gravest.severity)
    can = "can now" if was else "is new, and can"
    message = f"{_title(now, owner)} {can} {effects_in_words(gained)}"
    spelled = sorted(f"{effect.power} {effect.subject}" for effect in gained)
    return judged.on_file(now.path, gravest.line, message, None, spelled)


def _unread(was: File | None, now: File, owner: _Owner | None) -> Change:
    assert now.code
    state = "changed" if was else "is new"
    message = f"{_title(now, owner)} {state}, and what it does is not known: it {now.code.problem}"
    return changed("script-unread", MEDIUM).on_file(
        now.path, 1, message, was.text_digest if was else None, now.text_digest
    )


def _title(file: File, owner: _Owner | None) -> str:
    if owner is None:
        return f"The script {file.path}"
    kind = owner.kind if isinstance(owner, Prompt) else "server"
    return f"The script {file.path} of the {kind} {owner.name}"
