"""Instructions, agents, skills and commands: which exist, and the tools that they have."""

from collections.abc import Iterator
from typing import Any, TypeVar

from homolog.model.change import Change
from homolog.model.inventory import Hook, Inventory, Permission, Prompt, Server, Setting
from homolog.model.severity import Severity
from homolog.rules.drift.catalogue import INFO, LOW, MEDIUM, change
from homolog.rules.wording import shown, who
from homolog.semantics.danger import tool_danger
from homolog.semantics.decide import Holder
from homolog.semantics.shell import command_danger
from homolog.semantics.tools import POWERS, abilities
from homolog.syntax.globs import ANY, covers, literal, spell

Owned = TypeVar("Owned", Permission, Hook, Server, Setting)

# These OpenCode agents exist whether or not a project configures them.
_BUILT_IN = ("agent:build", "agent:plan", "agent:general", "agent:explore")


def holder(prompt: Prompt) -> Holder:
    return prompt.host, prompt.scope, prompt.label


def departed(before: Inventory, after: Inventory) -> set[Holder]:
    """Find the agents, skills and commands that are gone. Their guards went with what they guarded."""
    gone = set(map(holder, before.roles)) - set(map(holder, after.roles))
    return {key for key in gone if not (key[0] == "opencode" and key[2] in _BUILT_IN)}


def follow_renames(before: Inventory, after: Inventory) -> tuple[Inventory, list[Change]]:
    """Give each renamed role its new name in the baseline too, so that it is still compared with itself."""
    gone, known = departed(before, after), set(map(holder, before.roles))
    left = {clue: prompt for prompt in before.roles if holder(prompt) in gone for clue in _clues(prompt)}
    renames: dict[Holder, Prompt] = {}
    reports = []
    for prompt in (prompt for prompt in after.roles if left and holder(prompt) not in known):
        candidates = (left[clue] for clue in _clues(prompt) if clue in left)
        if was := next((old for old in candidates if holder(old) not in renames), None):
            renames[holder(was)] = prompt
            message = f"{who(was)} is now the {prompt.kind} {prompt.name}"
            reports.append(change("prompt-edited", "changed", INFO, prompt, message, was.label, prompt.label))
    if not renames:
        return before, []

    def rename(prompts: tuple[Prompt, ...]) -> tuple[Prompt, ...]:
        return tuple(
            p._replace(name=new.name, kind=new.kind) if (new := renames.get(holder(p))) else p
            for p in prompts
        )

    def rehome(items: tuple[Owned, ...]) -> tuple[Owned, ...]:
        return tuple(
            i._replace(owner=new.label) if (new := renames.get((i.host, i.scope, i.owner))) else i
            for i in items
        )

    renamed = before._replace(
        agents=rename(before.agents),
        skills=rename(before.skills),
        commands=rename(before.commands),
        servers=rehome(before.servers),
        permissions=rehome(before.permissions),
        hooks=rehome(before.hooks),
        settings=rehome(before.settings),
    )
    return renamed, reports


def changes(before: Inventory, after: Inventory) -> Iterator[Change]:
    old, new = _by_holder(before), _by_holder(after)
    old_texts, new_texts = ({p.digest for p in side.instructions} for side in (before, after))
    for key, prompts in new.items():
        unchanged = {(p.digest, p.tools, p.withheld) for p in old.get(key, ())}
        for prompt in (p for p in prompts if (p.digest, p.tools, p.withheld) not in unchanged):
            # Two files may claim one name. Each is compared with the likest that the baseline had.
            was = max(
                old.get(key, ()),
                key=lambda p: (p.digest == prompt.digest, p.path == prompt.path),
                default=None,
            )
            yield from _inline_commands(was, prompt)
            if was:
                yield from _tools(was, prompt)
            if was and was.digest != prompt.digest:
                message = f"{_title(prompt)} was edited ({was.words:,} words, now {prompt.words:,})"
                yield change(
                    "prompt-edited",
                    "changed",
                    INFO,
                    prompt,
                    message,
                    was.digest,
                    prompt.digest,
                    name=prompt.label,
                )
            elif not was and not (prompt.kind == "instructions" and prompt.digest in old_texts):
                unlimited = prompt.kind == "agent" and prompt.tools is None
                message = f"{_title(prompt)} is new" + ", and has no tool limit" * unlimited
                yield change(
                    "prompt-added",
                    "changed",
                    LOW if unlimited else INFO,
                    prompt,
                    message,
                    None,
                    prompt.digest,
                    name=prompt.label,
                )
    for prompt in (prompt for key in old.keys() - new.keys() for prompt in old[key]):
        if not (prompt.kind == "instructions" and prompt.digest in new_texts):
            message = f"{_title(prompt)} is gone"
            yield change(
                "prompt-removed",
                "changed",
                INFO,
                prompt,
                message,
                prompt.digest,
                None,
                gone=True,
                name=prompt.label,
            )


def _by_holder(inventory: Inventory) -> dict[Holder, list[Prompt]]:
    found: dict[Holder, list[Prompt]] = {}
    for prompt in inventory.prompts:
        found.setdefault(holder(prompt), []).append(prompt)
    return found


def _clues(prompt: Prompt) -> list[tuple[object, ...]]:
    """What a renamed role keeps: its file, its text, or its name as a command becomes a skill."""
    kept = (prompt.path if prompt.path.endswith(".md") else None, prompt.digest, prompt.role)
    return [(prompt.host, prompt.scope, prompt.kind == "agent", clue) for clue in kept if clue]


def _title(prompt: Prompt) -> str:
    return prompt.path if prompt.kind == "instructions" else who(prompt)


def _tools(was: Prompt, now: Prompt) -> Iterator[Change]:
    if (was.tools, was.withheld) == (now.tools, now.withheld):
        return
    old, new = abilities(was.tools, was.withheld), abilities(now.tools, now.withheld)
    gained, lost = _beyond(new, old), _beyond(old, new)
    if now.tools is None:  # Taking a name off `disallowedTools` gives it back, whatever else was there.
        gained += _beyond(
            abilities(set(was.withheld) - set(now.withheld), now.withheld),
            abilities(gained, ()) if was.tools is not None else set(),
        )
        gained = list(dict.fromkeys(gained))
    # Whether `Bash(git *)` narrows a tool is not documented, but whoever lifts it means to allow more.
    specified = {tool.partition("(")[0] for tool in was.tools or () if "(" in tool} - set(was.tools or ())
    gained += sorted(abilities(specified & set(now.tools or ())) - {"other", *gained})
    before, after = _limit(was), _limit(now)
    now = now._replace(line=now.tools_line or now.line)
    if gained:
        severity = max(map(_weight, gained))
        lifted = "has lost its tool limit, and " * (was.tools is not None and now.tools is None)
        message = f"{who(now)} {lifted}can now {_powers(gained)}"
        yield change("tools-widened", "widened", severity, now, message, before, after, name=now.label)
    elif lost:
        message = f"{who(now)} can no longer {_powers(lost)}"
        yield change("tools-narrowed", "narrowed", INFO, now, message, before, after, name=now.label)


def _limit(prompt: Prompt) -> dict[str, Any]:
    return {"tools": None if prompt.tools is None else list(prompt.tools), "withheld": list(prompt.withheld)}


def _beyond(ours: set[str], theirs: set[str]) -> list[str]:
    wide = [ability for ability in theirs if ANY in ability]
    beyond = (
        ability for ability in ours - theirs - {"other"} if not any(covers(glob, ability) for glob in wide)
    )
    return sorted(
        beyond, key=lambda ability: (list(POWERS).index(ability) if ability in POWERS else 9, ability)
    )


def _weight(ability: str) -> Severity:
    kind, _, name = ability.partition(":")
    if kind in ("mcp", "unknown"):
        return tool_danger(name.rpartition("/")[2]).severity
    return LOW if kind in ("read", "search") else MEDIUM


def _powers(found: list[str]) -> str:
    named = [
        spell(ability.partition(":")[2])
        for ability in found
        if ":" in ability and ability != f"unknown:{ANY}"
    ]
    phrases = [POWERS[ability] for ability in found if ability in POWERS]
    phrases += ["call MCP tools"] if "*/*" in named else [f"use {shown(', '.join(named))}"] if named else []
    return ", ".join(phrases) or "use other tools"


def _inline_commands(was: Prompt | None, now: Prompt) -> Iterator[Change]:
    known = {run.text for run in was.runs} if was else set()
    for text, line in now.runs:
        if text not in known:
            severity = min(MEDIUM, command_danger(literal(text)).severity)
            message = f"{who(now)} now runs this when it is invoked: {shown(text)}"
            item = now._replace(line=line)
            yield change(
                "inline-command-added",
                "widened" if severity > LOW else "changed",
                severity,
                item,
                message,
                None,
                text,
                name=now.label,
            )
