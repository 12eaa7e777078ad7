"""The tools that an agent, a skill or a command is limited to."""

from collections.abc import Iterator
from typing import Any

from homolog.hosts.tools import abilities
from homolog.model.change import Change
from homolog.model.items import Prompt
from homolog.model.severity import Severity
from homolog.rules.drift.catalogue import LOW, MEDIUM, narrowed, widened
from homolog.rules.wording import shown, who
from homolog.semantics.danger import tool_danger
from homolog.semantics.tools import HARMLESS_TOOL, POWERS, UNKNOWN_TOOL
from homolog.syntax.globs import ANY, covers, spell

_ORDER = {capability: place for place, capability in enumerate(POWERS)}


def tool_changes(was: Prompt, now: Prompt) -> Iterator[Change]:
    if (was.tools, was.withheld) == (now.tools, now.withheld):
        return
    old = abilities(was.tools, was.withheld)
    new = abilities(now.tools, now.withheld)
    gained = list(dict.fromkeys([*_beyond(new, old), *_given_back(was, now), *_no_longer_narrowed(was, now)]))
    at_limit = now._replace(line=now.tools_line or now.line)
    if gained:
        if was.tools is not None and now.tools is None:
            message = f"{who(now)} has lost its tool limit, and can now {_powers(gained)}"
        else:
            message = f"{who(now)} can now {_powers(gained)}"
        yield widened("tools-widened", max(map(_weight, gained))).on(
            at_limit, message, _limit(was), _limit(now)
        )
    elif lost := _beyond(old, new):
        message = f"{who(now)} can no longer {_powers(lost)}"
        yield narrowed("tools-narrowed").on(at_limit, message, _limit(was), _limit(now))


def _given_back(was: Prompt, now: Prompt) -> list[str]:
    """Without a limit, taking a name off `disallowedTools` gives that tool back, whatever else was there."""
    if now.tools is not None:
        return []
    return _beyond(abilities(set(was.withheld) - set(now.withheld), now.withheld), set())


def _no_longer_narrowed(was: Prompt, now: Prompt) -> list[str]:
    """Whether `Bash(git *)` narrows a tool is not documented, but whoever lifts it means to allow more."""
    old_tools = set(was.tools or ())
    only_in_part = {tool.partition("(")[0] for tool in old_tools if "(" in tool} - old_tools
    return sorted(abilities(only_in_part & set(now.tools or ())) - {HARMLESS_TOOL})


def _limit(prompt: Prompt) -> dict[str, Any]:
    return {"tools": None if prompt.tools is None else list(prompt.tools), "withheld": list(prompt.withheld)}


def _beyond(ours: set[str], theirs: set[str]) -> list[str]:
    """List our abilities that they lack, those that matter most first."""
    wide = [ability for ability in theirs if ANY in ability]
    found = [
        ability
        for ability in ours - theirs - {HARMLESS_TOOL}
        if not any(covers(glob, ability) for glob in wide)
    ]
    return sorted(found, key=lambda ability: (_ORDER.get(ability, len(_ORDER)), ability))


def _weight(ability: str) -> Severity:
    kind, _, name = ability.partition(":")
    if kind in ("mcp", UNKNOWN_TOOL):
        return tool_danger(name.rpartition("/")[2]).severity
    return LOW if kind in ("read", "search") else MEDIUM


def _powers(found: list[str]) -> str:
    phrases = [POWERS[ability] for ability in found if ability in POWERS]
    single = [ability for ability in found if ":" in ability and ability != f"{UNKNOWN_TOOL}:{ANY}"]
    names = [spell(ability.partition(":")[2]) for ability in single]
    if "*/*" in names:
        phrases.append(POWERS["mcp"])
    elif names:
        phrases.append(f"use {shown(', '.join(names))}")
    return ", ".join(phrases) or "use other tools"
