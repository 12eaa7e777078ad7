"""How messages name the things that they are about."""

import json
from typing import Any

from homolog.hosts.registry import host_named
from homolog.model.items import Item, holder_of

_LONGEST = 160
_CONTEXT = 24  # The characters kept on each side of a difference.


def host_name(host: str) -> str:
    return host_named(host).title


def who(item: Item) -> str:
    """Name the one that an item governs: "Claude Code in packages/api", or "The agent reviewer"."""
    host, scope, owner = holder_of(item)
    if owner.is_prompt:
        subject = f"The {owner.kind} {owner.name}"
    elif owner:
        subject = f"{host_name(host)}'s {owner.kind}"
    else:
        subject = host_name(host)
    return f"{subject} in {scope}" if scope else subject


def shown(value: Any) -> str:
    """Spell a value for a sentence."""
    text = spelled_out(value)
    return text if len(text) <= _LONGEST else text[: _LONGEST - 3] + "..."


def spelled_out(value: Any) -> str:
    if value is None:
        return "unset"
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return " ".join(text.split())


def from_and_to(was: Any, now: Any) -> str:
    """Say "from A to B". Of two long values, the start and the end that they share are left out."""
    old, new = spelled_out(was), spelled_out(now)
    if max(len(old), len(new)) <= _LONGEST:
        return f"from {old} to {new}"
    start = max(0, _shared_start(old, new) - _CONTEXT)
    shared_end = _shared_start(old[start + _CONTEXT :][::-1], new[start + _CONTEXT :][::-1])
    end = max(0, shared_end - _CONTEXT)
    return f"from {_middle(old, start, end)} to {_middle(new, start, end)}"


def _shared_start(a: str, b: str) -> int:
    differences = (place for place, (ours, theirs) in enumerate(zip(a, b, strict=False)) if ours != theirs)
    return next(differences, min(len(a), len(b)))


def _middle(text: str, start: int, end: int) -> str:
    """Leave so many characters off the start and off the end."""
    opening = "..." if start else ""
    closing = "..." if end else ""
    return shown(opening + text[start : len(text) - end] + closing)
