"""MCP servers. Hosts name the same few things differently, and one reader knows every spelling."""

import re

from homolog.model.inventory import Server
from homolog.read.file import File, Node
from homolog.read.settings import add_setting, read_settings
from homolog.syntax.masking import mask, mask_arguments, mask_setting, mask_variable

# The hosts that have no switch in a server's entry, so that `"disabled": true` there changes nothing.
_NO_SWITCH = ("claude", "cursor", "copilot", "gemini", "shared")


def read_servers_file(file: File, *, key: str = "mcpServers", comments: bool = True) -> None:
    """Read a file of servers, with or without its wrapper key."""
    root = file.json(comments=comments)
    other = "servers" if key == "mcpServers" else "mcpServers"
    read_servers(root.take(key))
    read_servers(root.take(other), ignored=f"its host looks under {key}, not {other}")
    for member in list(root.rest()):
        if member["command"] or member["url"]:
            add_server(root.take(member.name))
    read_settings(root)


def read_servers(servers: Node, *, ignored: str = "") -> None:
    for entry in servers.members():
        add_server(entry, ignored=ignored)


def add_server(entry: Node, *, ignored: str = "") -> None:
    if not isinstance(entry.value, dict):
        if not entry.name.startswith(("//", "_", "$")):
            entry.complain("should be an object")
        return
    file = entry.file
    url = mask(entry.take("url", "httpUrl", "http_url", "serverUrl").text)
    transport = entry.take("type").text
    if file.host == "claude" and url and not transport:
        ignored = ignored or "Claude Code skips a server that has a url and no type"
    switches = file.host not in _NO_SWITCH
    enabled = not switches or (entry.take("enabled").flag(True) and not entry.take("disabled").flag())
    approved = _approved(entry)
    if helper := entry.take("headersHelper"):
        add_setting(helper, f"mcpServers.{entry.name}.headersHelper", helper.value)
    only = entry.take("enabled_tools", "includeTools", "include_tools", "tools")
    tools = _names(only) if isinstance(only.value, list) else None
    server = Server(
        *file.at(entry.name, entry.line),
        file.owner,
        command=_command(entry),
        url=url,
        env=_variables(entry.take("env", "environment")),
        headers=_variables(entry.take("headers", "http_headers")),
        enabled=enabled,
        ignored=ignored,
        approved=approved,
        tools=None if tools is None or "*" in tools else tools,
        withheld=_names(entry.take("disabled_tools", "excludeTools", "exclude_tools", "disabledTools")),
        options=mask_setting((), {node.name: node.value for node in entry.rest()} | _asking(entry)),
    )
    file.add(server)


def _command(entry: Node) -> tuple[str, ...]:
    program = entry.take("command")
    words = [word.text for word in program.elements()]
    if isinstance(program.value, str):  # Some hosts hand it to a shell, so people put arguments in it.
        words = re.findall(r"""(?:"[^"]*+"|'[^']*+'|\S)++""", program.value)
    return mask_arguments(words + [word.text for word in entry.take("args").elements()])


def _approved(entry: Node) -> tuple[str, ...]:
    """Gather the tools that never ask, under any host's name for that."""
    approved = {*_names(entry.take("autoApprove")), *_names(entry.take("alwaysAllow"))}
    trusted = entry.take("trust").flag() | entry.take("sandboxEnabled").flag()
    if trusted or entry["default_tools_approval_mode"].text == "approve" or "True" in approved:
        approved.add("*")
    if isinstance(entry["tools"].value, dict):
        approved |= {mask(t.name) for t in entry["tools"].members() if t["approval_mode"].text == "approve"}
    return tuple(sorted(approved - {"True", "False"}))


def _asking(entry: Node) -> dict[str, str]:
    """Codex's modes for single tools, as options beside the one for the whole server."""
    tools = entry["tools"].members() if isinstance(entry["tools"].value, dict) else []
    return {f"tools.{tool.name}.approval_mode": tool["approval_mode"].text for tool in tools}


def _names(node: Node) -> tuple[str, ...]:
    return tuple(sorted({mask(element.text) for element in node.elements()}))


def _variables(node: Node) -> dict[str, str]:
    found = {mask(member.name): mask_variable(member.name, member.text) for member in node.members()}
    return dict(sorted(found.items()))
