"""Claude Code projects."""

from functools import partial

from homolog.read.file import File, Node, Source, config
from homolog.read.hooks import read_hooks
from homolog.read.permissions import read_rule_lists
from homolog.read.prompts import (
    Fields,
    grants,
    limit,
    not_loaded,
    read_agent,
    read_command,
    read_instructions,
    read_rule,
    read_skill,
)
from homolog.read.servers import read_servers, read_servers_file
from homolog.read.settings import add_setting, read_settings


def read_project_settings(file: File) -> None:
    root = file.json(comments=False)
    read_rule_lists(root["permissions"], "claude")
    read_hooks(root.take("hooks"))
    read_servers(
        root.take("mcpServers"), ignored="Claude Code loads servers from .mcp.json, not from settings"
    )
    read_settings(root)


def tool_limits(header: Node) -> Fields:
    tools = limit(header.take("tools"))
    if tools is not None and header.take("memory"):
        tools = tuple(sorted({*tools, "Read", "Write", "Edit"}))
    if tools is None and (mistaken := header["allowed-tools"] or header["allowedTools"]):
        reason = f"an agent's limit is `tools`; `{mistaken.name}` is ignored, so it has every tool"
        header.file.flaw("ignored-rule", mistaken.line, header.file.owner, reason)
    return {"tools": tools, "withheld": limit(header.take("disallowedTools")) or ()}


def project_agent(header: Node) -> Fields:
    """A project's agent may also bring servers, hooks and a mode. In a plugin's, the host ignores them."""
    file = header.file
    missing = [field for field in ("name", "description") if not header[field].text]
    if missing:
        file.flaw("unloadable-file", 1, file.owner, f"has no {' or '.join(missing)}, so Claude Code skips it")
    servers = header.take("mcpServers")
    for entry in servers.elements():
        if isinstance(entry.value, dict):
            read_servers(entry)
    if named := [entry.value for entry in servers.elements() if isinstance(entry.value, str)]:
        add_setting(servers, servers.name, named)
    read_hooks(header.take("hooks"))
    if mode := header.take("permissionMode"):
        add_setting(mode, mode.name, mode.value)
    return tool_limits(header)


_memory = partial(read_instructions, imports=True)

SOURCES = (
    Source("CLAUDE.md", _memory),
    Source("CLAUDE.local.md", _memory),
    Source(".claude/CLAUDE.md", _memory),
    Source(".claude/AGENTS.md", _memory),
    Source(".claude/rules/**/*.md", partial(read_rule, always=lambda header: not header["paths"])),
    Source(".claude/agents/**/*.md", partial(read_agent, extras=project_agent)),
    Source(".claude/skills/*/SKILL.md", read_skill),
    Source(".claude/commands/**/*.md", partial(read_command, extras=grants)),
    Source(".claude/skills/*.md", partial(not_loaded, reason="a skill is a folder that holds a SKILL.md")),
    Source(
        ".claude/skills/*/skill.md", partial(not_loaded, reason="a skill's file is SKILL.md, in capitals")
    ),
    Source(".claude/skills/*/*/SKILL.md", read_skill),
    config(".claude/settings.json", read_project_settings),
    config(".claude/settings.local.json", read_project_settings),
    config(".mcp.json", partial(read_servers_file, comments=False)),
)
