"""Permission rules and lists of tools, as hosts spell them. A host's dialect says what they mean."""

import re
from collections.abc import Iterator
from typing import Any

from homolog.model import limits
from homolog.model.errors import LimitError
from homolog.model.items import Permission, RuleEffect
from homolog.read.node import Node
from homolog.semantics.dialects import Dialect
from homolog.syntax.masking import mask

EFFECTS: dict[str, RuleEffect] = {"allow": "allow", "ask": "ask", "deny": "deny"}

_ESCAPE_OR_PUNCTUATION = r"\\.|[(),\s]"


def add_rule(
    node: Node, effect: RuleEffect, dialect: Dialect, tool: str, pattern: str | None, **fields: Any
) -> None:
    if len(tool) + len(pattern or "") > limits.RULE_LENGTH:
        raise LimitError(f"a rule is longer than the limit of {limits.RULE_LENGTH:,} characters")
    file = node.file
    tool = mask(tool)
    pattern = pattern and mask(pattern)
    name = tool if pattern is None else f"{tool}({pattern})"
    place = (file.host, file.scope, name, file.path, node.line)
    file.add(Permission(*place, effect, dialect.name, tool, pattern, file.owner, **fields))


def add_call_rules(rules: Node, effect: RuleEffect, dialect: Dialect) -> None:
    """Add a list of rules that are written `Tool` or `Tool(pattern)`."""
    for rule in rules.elements():
        add_rule(rule, effect, dialect, *split_call(rule.text))


def read_rule_lists(permissions: Node, dialect: Dialect) -> None:
    """Read `allow`, `ask` and `deny`. In the last two, `Read(!x)` carves x out of the rules before it."""
    for effect in EFFECTS.values():
        carved: dict[str, tuple[str, ...]] = {}
        for node in reversed(permissions.take(effect).elements()):
            tool, pattern = split_call(node.text)
            if effect != "allow" and tool in ("Read", "Edit") and pattern and pattern.startswith("!"):
                carved[tool] = (mask(pattern[1:]), *carved.get(tool, ()))
            add_rule(node, effect, dialect, tool, pattern, exceptions=carved.get(tool, ()))


def split_call(rule: str) -> tuple[str, str | None]:
    rule = rule.strip()
    tool, bracket, pattern = rule.partition("(")
    if bracket and pattern.endswith(")"):
        return tool, pattern[:-1]
    return rule, None


def split_tools(node: Node) -> list[Node]:
    """Split a list of tools, or a string of them, into single tools."""
    tools = []
    for element in node.elements():
        for piece in _split_outside_parentheses(element.text):
            if tool := piece.strip("[]\"' "):
                tools.append(element.holding(tool))
    return tools


def _split_outside_parentheses(text: str) -> Iterator[str]:
    """Split at commas and spaces."""
    start = depth = 0
    for mark in re.finditer(_ESCAPE_OR_PUNCTUATION, text):
        if mark[0] == "(":
            depth += 1
        elif mark[0] == ")":
            depth = max(0, depth - 1)
        elif depth == 0 and not mark[0].startswith("\\"):
            yield text[start : mark.start()]
            start = mark.end()
    yield text[start:]
