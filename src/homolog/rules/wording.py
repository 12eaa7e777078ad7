"""How messages name the things that they are about."""

import json
from typing import Any

from homolog.model.inventory import Item, Prompt

HOST_NAMES = {
    "claude": "Claude Code",
    "codex": "Codex",
    "copilot": "Copilot",
    "cursor": "Cursor",
    "gemini": "Gemini CLI",
    "opencode": "OpenCode",
    "metaharness": "MetaHarness",
    "shared": "any host that reads AGENTS.md or .agents/",
}
_LONGEST = 160


def host_name(host: str) -> str:
    return HOST_NAMES.get(host, host.capitalize())


def who(item: Item) -> str:
    """Name the one that an item governs: "Claude Code in packages/api", or "the agent reviewer"."""
    kind, _, name = (item.label if isinstance(item, Prompt) else item.owner).partition(":")
    subject = f"The {kind} {name}" if name else host_name(item.host) + (f"'s {kind}" if kind else "")
    return subject + (f" in {item.scope}" if item.scope else "")


def identity(item: Item, *more: object) -> str:
    """Spell what makes an item the same item, wherever its file is."""
    owner = "" if isinstance(item, Prompt) else item.owner
    return "|".join(map(str, (item.host, item.scope, owner, *more)))


def shown(value: Any) -> str:
    """Spell a value for a sentence."""
    text = (
        "unset"
        if value is None
        else value
        if isinstance(value, str)
        else json.dumps(value, ensure_ascii=False)
    )
    text = " ".join(text.split())
    return text if len(text) <= _LONGEST else text[: _LONGEST - 3] + "..."
