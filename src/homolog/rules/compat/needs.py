"""What a plugin needs of a harness.

A plugin has no field for its needs. They are read from its agents' tool limits, its skills' approvals, the
commands that its skills run and the MCP tools that its prompts name.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from homolog.hosts.claude.dialect import DIALECT
from homolog.model.inventory import Inventory
from homolog.model.items import Prompt, Server
from homolog.read.permissions import split_call
from homolog.semantics.tools import as_tool, mcp_glob
from homolog.syntax.shell import parse, unwrap

How = Literal["lists", "approves", "runs", "names", "brings"]

# A name that is made only of these, as `my-server` is, comes from an example.
_PLACEHOLDER_WORDS = ("my", "your", "some", "example", "mcp", "server", "name")


class Need(NamedTuple):
    tool: str  # As the plugin writes it, such as "Bash(terraform plan *)".
    how: How
    by: str  # The label of the part that needs it.
    path: str
    line: int | None


def needs(plugin: Inventory) -> dict[str, tuple[Need, ...]]:
    """Gather the plugin's needs by tool."""
    by_tool: dict[str, dict[str, Need]] = {}
    for need in _needs(plugin):
        by_tool.setdefault(need.tool, {}).setdefault(need.by, need)
    return {tool: tuple(found.values()) for tool, found in sorted(by_tool.items())}


def server_and_tool(tool: str) -> tuple[str, str]:
    server, _, name = mcp_glob(split_call(tool)[0]).partition("/")
    return server, name


def server_need(server: Server) -> Need:
    return Need(f"mcp__{as_tool(server.name)}", "brings", f"server:{server.name}", server.path, server.line)


def _needs(plugin: Inventory) -> Iterator[Need]:
    for rule in plugin.permissions:
        if rule.effect == "allow" and rule.dialect == DIALECT.name:
            yield Need(rule.name, "approves", str(rule.owner) or "settings", rule.path, rule.line)
    for prompt in plugin.invocable:
        yield from _needs_of(prompt)
    yield from map(server_need, plugin.servers)


def _needs_of(prompt: Prompt) -> Iterator[Need]:
    for tool in prompt.tools or ():
        yield Need(tool, "lists", prompt.label, prompt.path, prompt.tools_line)
    for tool in prompt.calls:
        if not _is_placeholder(server_and_tool(tool)[0]):
            yield Need(tool, "names", prompt.label, prompt.path, prompt.line)
    for text, line in prompt.runs:
        for command in _as_rules_see_them(text):
            yield Need(f"Bash({command})", "runs", prompt.label, prompt.path, line)
    if prompt.kind == "agent":
        yield Need(f"Agent({prompt.name})", "brings", prompt.label, prompt.path, prompt.line)


def _as_rules_see_them(text: str) -> Iterator[str]:
    """A host matches its rules against each simple command, less any wrapper such as `timeout 5`."""
    for command in parse(text).commands:
        words = unwrap(command.words, options=False)
        if words and not command.inline:
            yield command.text[words[0].start - command.start :]


def _is_placeholder(server: str) -> bool:
    rest = server.lower()
    for word in _PLACEHOLDER_WORDS:
        rest = rest.removeprefix(word).lstrip("-_")
    return not rest
