"""Masking again what an earlier release wrote, since this one recognises more secrets.

Each field is masked as its reader masks it, so that an unchanged file gives the same item then and now.
"""

import re
from typing import Any

from homolog.model.finding import Finding
from homolog.model.inventory import Flaw, Inventory
from homolog.model.items import Hook, Item, Permission, Prompt, Prose, Quote, Server, Setting
from homolog.model.wording import Wording
from homolog.syntax.masking import mask, mask_arguments, mask_prose, mask_setting, mask_variable


def remasked(inventory: Inventory) -> Inventory:
    items = list(inventory.items())
    masked = [_item(item) for item in items]
    flaws = tuple(_flaw(flaw) for flaw in inventory.flaws)
    hidden: set[str] = set()
    for was, now in zip(items, masked, strict=True):
        if isinstance(was, Prompt) and isinstance(now, Prompt) and was != now:
            hidden |= _words(was) - _words(now)
    terms = {word: count for word, count in inventory.wording.terms.items() if word not in hidden}
    wording = Wording(sketch=inventory.wording.sketch, terms=terms)
    return inventory.holding(masked)._replace(flaws=flaws, wording=wording)


def remasked_finding(finding: Finding) -> Finding:
    return finding._replace(message=mask(finding.message), remedy=mask(finding.remedy))


def _item(item: Item) -> Item:
    match item:
        case Prompt():
            return _prompt(item)
        case Server():
            return item._replace(
                command=mask_arguments(item.command),
                url=mask(item.url),
                env=_variables(item.env),
                headers=_variables(item.headers),
                options=mask_setting((), item.options),
            )
        case Permission():
            return _rule(item)
        case Hook():
            return item._replace(command=mask(item.command), options=mask_setting((), item.options))
        case Setting():
            return item._replace(value=mask_setting(item.name.split("."), item.value))


def _prompt(prompt: Prompt) -> Prompt:
    prohibitions = tuple(Quote(mask_prose(text), line) for text, line in prompt.prohibitions)
    return prompt._replace(
        description=mask_prose(prompt.description),
        titles=tuple(map(mask_prose, prompt.titles)),
        tools=None if prompt.tools is None else tuple(map(mask, prompt.tools)),
        withheld=tuple(map(mask, prompt.withheld)),
        runs=tuple(Quote(mask(text), line) for text, line in prompt.runs),
        prose=Prose(prohibitions=prohibitions, sketch=prompt.prose.sketch),
    )


def _rule(rule: Permission) -> Permission:
    if not rule.pattern:
        return rule
    pattern = mask(rule.pattern)
    return rule._replace(name=rule.name.replace(rule.pattern, pattern), pattern=pattern)


def _flaw(flaw: Flaw) -> Flaw:
    return flaw._replace(subject=mask(flaw.subject))


def _variables(values: dict[str, Any]) -> dict[str, str]:
    return {name: mask_variable(name, value) for name, value in values.items()}


def _words(prompt: Prompt) -> set[str]:
    quotes = [quote.text for quote in (*prompt.prohibitions, *prompt.runs)]
    return set(re.findall(r"[^\W\d_]+", " ".join([prompt.description, *prompt.titles, *quotes]).lower()))
