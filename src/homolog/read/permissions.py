"""Permission rules and lists of tools, as hosts spell them. `policy.dialects` says what they mean."""

import re
from typing import Any

from homolog.model import limits
from homolog.model.errors import LimitError
from homolog.model.inventory import Effect, Permission
from homolog.read.file import Node
from homolog.syntax.masking import mask

EFFECTS: dict[str, Effect] = {"allow": "allow", "ask": "ask", "deny": "deny"}


def add_rule(node: Node, effect: Effect, dialect: str, tool: str, pattern: str | None, **fields: Any) -> None:
    if len(tool) + len(pattern or "") > limits.RULE_LENGTH:
        raise LimitError(f"a rule is longer than the limit of {limits.RULE_LENGTH:,} characters")
    file = node.file
    tool, pattern = mask(tool), pattern and mask(pattern)
    host, scope, _, path, line = file.at("", node.line)
    name = tool if pattern is None else f"{tool}({pattern})"
    file.add(Permission(host, scope, name, path, line, effect, dialect, tool, pattern, file.owner, **fields))


def add_call_rule(node: Node, effect: Effect, dialect: str, **fields: Any) -> None:
    """Add a rule written `Tool` or `Tool(pattern)`."""
    add_rule(node, effect, dialect, *split_call(node.text), **fields)


def read_rule_lists(permissions: Node, dialect: str) -> None:
    """Read `allow`, `ask` and `deny`. In the last two, `Read(!x)` carves x out of the rules before it."""
    for effect in EFFECTS.values():
        rules = [(node, *split_call(node.text)) for node in permissions.take(effect).elements()]
        carved: dict[str, tuple[str, ...]] = {}
        for node, tool, pattern in reversed(rules):
            if effect != "allow" and tool in ("Read", "Edit") and pattern and pattern.startswith("!"):
                carved[tool] = (mask(pattern[1:]), *carved.get(tool, ()))
            add_rule(node, effect, dialect, tool, pattern, exceptions=carved.get(tool, ()))


def split_call(rule: str) -> tuple[str, str | None]:
    rule = rule.strip()
    tool, bracket, pattern = rule.partition("(")
    return (tool, pattern[:-1]) if bracket and pattern.endswith(")") else (rule, None)


def split_tools(node: Node) -> list[Node]:
    """Split a list of tools, or a string of them, at the commas and spaces outside parentheses."""
    tools = []
    for element in node.elements():
        text, start, depth = element.text + ",", 0, 0
        for mark in re.finditer(r"\\.|[(),\s]", text):
            depth = max(0, depth + (mark[0] == "(") - (mark[0] == ")"))
            if (depth == 0 and (mark[0] == "," or mark[0].isspace())) or mark.end() == len(text):
                if tool := text[start : mark.start()].strip("[]\"' "):
                    tools.append(element.holding(tool))
                start = mark.end()
    return tools
