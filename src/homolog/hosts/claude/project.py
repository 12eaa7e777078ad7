"""The files that Claude Code loads from a project."""

from functools import partial

from homolog.hosts.claude.dialect import DIALECT
from homolog.hosts.claude.skills import read_skill, read_skill_like_command
from homolog.hosts.host import Displacement
from homolog.model.inventory import Inventory
from homolog.model.items import Prompt
from homolog.read.file import HostFile, Source, config
from homolog.read.hooks import read_hooks
from homolog.read.node import Node
from homolog.read.permissions import read_rule_lists
from homolog.read.prompts import (
    Fields,
    has_no_paths,
    limit,
    not_loaded,
    read_agent,
    read_importing_instructions,
    read_rule,
)
from homolog.read.servers import ServerRules
from homolog.read.settings import add_setting, read_frontmatter_settings, read_settings

SERVERS = ServerRules(
    strict_json=True, url_needs_type="Claude Code skips a server that has a url and no type"
)


def _read_settings(file: HostFile) -> None:
    root = file.json(comments=False)
    read_rule_lists(root["permissions"], DIALECT)
    read_hooks(root.take("hooks"))
    SERVERS.read(
        root.take("mcpServers"), ignored="Claude Code loads servers from .mcp.json, not from settings"
    )
    read_settings(root)


def tool_limits(header: Node) -> Fields:
    tools = limit(header.take("tools"))
    if tools is not None and header["memory"]:
        read_frontmatter_settings(header, "memory")
        header.take("memory")
        tools = tuple(sorted({*tools, "Read", "Write", "Edit"}))  # It needs them to keep its memory.
    mistaken = header["allowed-tools"] or header["allowedTools"]
    if tools is None and mistaken:
        reason = f"an agent's limit is `tools`; `{mistaken.name}` is ignored, so it has every tool"
        header.file.flaw("ignored-rule", mistaken.line, str(header.file.owner), reason)
    return {"tools": tools, "withheld": limit(header.take("disallowedTools")) or ()}


def _agent(header: Node) -> Fields:
    """A project's agent may also bring servers, hooks and a mode. In a plugin's, the host ignores them."""
    file = header.file
    missing = [field for field in ("name", "description") if not header[field].text]
    if missing:
        file.flaw(
            "unloadable-file", 1, str(file.owner), f"has no {' or '.join(missing)}, so Claude Code skips it"
        )
    servers = header.take("mcpServers")
    for entry in servers.elements():
        if isinstance(entry.value, dict):
            SERVERS.read(entry)
    if named := [entry.value for entry in servers.elements() if isinstance(entry.value, str)]:
        add_setting(servers, servers.name, named)
    read_hooks(header.take("hooks"))
    if mode := header.take("permissionMode"):
        add_setting(mode, mode.name, mode.value)
    read_frontmatter_settings(header, "omitClaudeMd")
    return tool_limits(header)


def unimported(was: Prompt, now: Prompt, before: Inventory, after: Inventory) -> Displacement | None:
    """An AGENTS.md is Claude Code's while CLAUDE.md imports it, and otherwise only other hosts'."""
    if (was.host, now.host) != ("claude", "shared"):
        return None
    for prompt in after.instructions:
        if (prompt.scope, prompt.name) == (now.scope, "CLAUDE.md"):
            return Displacement(prompt, "CLAUDE.md no longer imports it")
    return None


SOURCES = (
    Source("CLAUDE.md", read_importing_instructions),
    Source("CLAUDE.local.md", read_importing_instructions),
    Source(".claude/CLAUDE.md", read_importing_instructions),
    Source(".claude/AGENTS.md", read_importing_instructions),
    Source(".claude/rules/**/*.md", partial(read_rule, always=has_no_paths)),
    Source(".claude/agents/**/*.md", partial(read_agent, extras=_agent)),
    Source(".claude/skills/*/SKILL.md", read_skill),
    Source(".claude/commands/**/*.md", read_skill_like_command),
    Source(".claude/skills/*.md", partial(not_loaded, reason="a skill is a folder that holds a SKILL.md")),
    Source(
        ".claude/skills/*/skill.md", partial(not_loaded, reason="a skill's file is SKILL.md, in capitals")
    ),
    Source(".claude/skills/*/*/SKILL.md", read_skill),
    config(".claude/settings.json", _read_settings),
    config(".claude/settings.local.json", _read_settings),
    config(".mcp.json", SERVERS.read_file),
)
