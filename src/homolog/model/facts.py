"""What an item says, as text that is equal for equal items."""

import json
from collections.abc import Iterable, Iterator

from homolog.model.items import Hook, Item, Permission, Prompt, Server, Setting


def fact(item: Item) -> str:
    """Spell what an item says, apart from its host, file and order. Equal items give equal strings."""
    said: list[object]
    match item:
        case Prompt(kind="instructions"):
            said = [item.digest]
        case Prompt():
            said = [item.role, item.digest, item.tools, item.withheld]
        case Server():
            said = [item.role, item.command, item.url, item.env, item.headers, item.enabled, item.approved]
        case Permission():
            pattern = item.pattern and item.pattern.replace(":*", " *")
            said = [str(item.owner), item.effect, item.tool, pattern]
        case Hook():
            said = [item.name, item.matcher, item.command, [script.digest for script in item.scripts]]
        case Setting():
            said = [str(item.owner), item.name, item.value]
    return json.dumps(said, sort_keys=True)


def configuration_facts(items: Iterable[Item]) -> Iterator[str]:
    """Yield the facts that are not text, for a harness's sketch."""
    return (fact(item) for item in items if not isinstance(item, Prompt))
