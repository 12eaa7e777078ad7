"""Prohibitions on dangerous actions that were deleted, and not reworded or moved."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from homolog.model.change import Change
from homolog.model.inventory import Inventory, Prompt
from homolog.rules.drift.catalogue import MEDIUM, change
from homolog.rules.drift.prompts import departed, holder
from homolog.rules.wording import shown
from homolog.semantics.prohibitions import has_exception, is_firm, restricts, topics

_FILLER = frozenset(
    ("never", "not", "don", "must", "the", "you", "and", "any", "shoul", "avoid", "direc", "ever", "for")
)


class _Sentence(NamedTuple):
    stems: frozenset[str]
    is_new: bool
    has_exception: bool
    holder: object  # None when it binds every agent.


def changes(before: Inventory, after: Inventory) -> Iterator[Change]:
    yield from _unloaded(before, after)
    yield from _deleted(before, after)


def _unloaded(before: Inventory, after: Inventory) -> Iterator[Change]:
    """Report prohibitions that are still written, in a file that some agent no longer gets in every session."""
    earlier = {prompt.path: prompt for prompt in before.instructions}
    old, new = ({(p.scope, p.name): p for p in side.instructions} for side in (before, after))
    for prompt in after.instructions:
        was, override = earlier.get(prompt.path), (prompt.scope, "AGENTS.override.md")
        if was is None or not was.always:
            continue
        instead = None
        if prompt.name == "AGENTS.md" and override in new.keys() - old.keys():
            instead, why = new[override], "Codex now loads AGENTS.override.md in its place"
        elif (was.host, prompt.host) == ("claude", "shared") and (prompt.scope, "CLAUDE.md") in new:
            instead, why = new[prompt.scope, "CLAUDE.md"], "CLAUDE.md no longer imports it"
        elif prompt.always:
            continue
        else:
            why = "it is no longer loaded in every session"
        repeated = {quote.text for quote in instead.prohibitions} if instead else set()
        for text, line in prompt.prohibitions:
            if text not in repeated and is_firm(text.lower()):
                message = f"A prohibition in {prompt.path} may go unread, as {why}: {shown(text)}"
                item = prompt._replace(line=line)
                yield change(
                    "prohibition-removed", "widened", MEDIUM, item, message, text, why, name=prompt.label
                )


def _deleted(before: Inventory, after: Inventory) -> Iterator[Change]:
    standing = {(_reach(prompt), quote.text) for prompt in after.prompts for quote in prompt.prohibitions}
    gone = departed(before, after)
    lost = {
        (_reach(prompt), quote.text): prompt._replace(line=quote.line)
        for prompt in reversed(before.prompts)
        for quote in prompt.prohibitions
        if holder(prompt) not in gone
        and standing.isdisjoint({(None, quote.text), (_reach(prompt), quote.text)})
    }
    if not lost:
        return
    earlier = {(_reach(prompt), quote.text) for prompt in before.prompts for quote in prompt.prohibitions}
    by_topic: dict[str, list[_Sentence]] = {}
    for reach, text in standing:
        lowered = text.lower()
        for topic in topics(lowered) if restricts(lowered) else ():
            sentence = _Sentence(_stems(lowered), (reach, text) not in earlier, has_exception(lowered), reach)
            by_topic.setdefault(topic, []).append(sentence)

    for (reach, text), prompt in lost.items():
        lowered = text.lower()
        dropped = [t for t in sorted(topics(lowered)) if not _survives(lowered, reach, by_topic.get(t, []))]
        if dropped and is_firm(lowered):
            message = f"A prohibition on {dropped[0]} is gone or weaker: {shown(text)}"
            yield change(
                "prohibition-removed",
                "widened",
                MEDIUM,
                prompt,
                message,
                text,
                None,
                gone=True,
                name=prompt.label,
            )


def _reach(prompt: Prompt) -> object:
    return None if prompt.kind == "instructions" else holder(prompt)


def _survives(text: str, reach: object, candidates: list[_Sentence]) -> bool:
    """A new sentence on the topic is taken for a rewording. An old one must say much the same, to the same agent."""
    stems, absolute = _stems(text), not has_exception(text)
    return any(
        other.is_new or (other.holder in (None, reach) and 2 * len(stems & other.stems) > len(stems))
        for other in candidates
        if not (absolute and other.has_exception)
    )


def _stems(text: str) -> frozenset[str]:
    return frozenset(word[:5] for word in re.findall(r"[a-z]{3,}", text)) - _FILLER
