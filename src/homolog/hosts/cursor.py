"""Cursor, the editor and the command line."""

from functools import partial

from homolog.read.file import File, Node, Source, config
from homolog.read.hooks import read_hooks_file
from homolog.read.permissions import add_rule, read_rule_lists
from homolog.read.prompts import (
    Fields,
    not_loaded,
    read_agent,
    read_command,
    read_instructions,
    read_rule,
    read_skill,
)
from homolog.read.servers import read_servers_file
from homolog.read.settings import read_ignore_file, read_settings


def read_cli_permissions(file: File) -> None:
    root = file.json()
    root.take("version")
    read_rule_lists(root["permissions"], "cursor")
    read_settings(root)


def read_editor_permissions(file: File) -> None:
    """The editor has its own lists, which the command line's deny rules do not touch."""
    root = file._replace(owner="editor").json()
    for key, tool in (("terminalAllowlist", "Shell"), ("mcpAllowlist", "Mcp")):
        for entry in root.take(key).elements():
            add_rule(entry, "allow", "cursor", tool, entry.text)
    read_settings(root.within(file))


def agent(header: Node) -> Fields:
    return {"tools": ("Read",) if header.take("readonly").flag() else None}


SOURCES = (
    Source(".cursorrules", read_instructions),
    Source(".cursor/rules/**/*.mdc", partial(read_rule, always=lambda header: header["alwaysApply"].flag())),
    Source(".cursor/rules/**/*.md", partial(not_loaded, reason="Cursor loads rules only from .mdc files")),
    Source(".cursor/agents/*.md", partial(read_agent, extras=agent)),
    Source(".cursor/skills/**/SKILL.md", read_skill),
    Source(".cursor/commands/**/*.md", read_command),
    config(".cursor/mcp.json", read_servers_file),
    config(".cursor/cli.json", read_cli_permissions),
    config(".cursor/permissions.json", read_editor_permissions),
    config(".cursor/sandbox.json", lambda file: read_settings(file.json(), "sandbox.")),
    config(".cursor/worktrees.json", lambda file: read_settings(file.json(), "worktrees.")),
    config(".cursor/environment.json", lambda file: read_settings(file.json(), "environment.")),
    config(".cursorignore", read_ignore_file),
    config(".cursor/hooks.json", read_hooks_file),
)
