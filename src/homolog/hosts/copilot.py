"""GitHub Copilot and VS Code."""

from functools import partial

from homolog.model.inventory import Effect
from homolog.read.file import File, Node, Source, config
from homolog.read.hooks import read_hooks, read_hooks_file
from homolog.read.permissions import add_rule
from homolog.read.prompts import (
    Fields,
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

_AGENT_KEYS = ("chat.", "github.copilot.", "mcp")
_APPROVALS = {"terminal": "approve", "urls": "approveRequest", "edits": "approve"}


def read_editor_settings(file: File) -> None:
    """Read the agent's keys in VS Code's settings. The rest configure the editor."""
    if not any(f'"{start}' in file.text for start in _AGENT_KEYS):
        return
    root = file.json()
    for tool, key in _APPROVALS.items():
        for index, entry in enumerate(root.take(f"chat.tools.{tool}.autoApprove").members()):
            if decision := entry[key] or entry["approveResponse"] or entry:
                effect: Effect = "allow" if decision.flag() else "ask"
                add_rule(entry, effect, "vscode", tool, entry.name, rank=index if tool == "edits" else 0)
    read_servers(root["mcp"].take("servers"))
    for member in root.members():
        if not member.name.startswith(_AGENT_KEYS):
            root.take(member.name)
    read_settings(root)


def read_cli_settings(file: File) -> None:
    root = file.json()
    read_hooks(root.take("hooks"))
    read_settings(root)


def agent(header: Node) -> Fields:
    read_servers(header.take("mcp-servers"))
    read_hooks(header.take("hooks"))
    if isinstance((others := header.take("agents")).value, list) and "*" not in others.value:
        add_setting(others, others.name, others.value)
    return prompt_file(header)


def prompt_file(header: Node) -> Fields:
    if header["agent"].text in ("ask", "plan", "edit"):
        add_setting(header.take("agent"), "agent", header["agent"].text)
    return {"tools": limit(header.take("tools"))}


def _applies_everywhere(header: Node) -> bool:
    return header["applyTo"].text.strip() in ("**", "**/*", "*")


SOURCES = (
    Source(".github/copilot-instructions.md", read_instructions),
    Source(".github/instructions/**/*.instructions.md", partial(read_rule, always=_applies_everywhere)),
    Source(
        ".github/instructions/**/*.md", partial(not_loaded, reason="its name must end in .instructions.md")
    ),
    Source(".github/agents/*.md", partial(read_agent, extras=agent)),
    Source(".github/chatmodes/*.chatmode.md", partial(read_agent, extras=agent)),
    Source(".github/prompts/**/*.prompt.md", partial(read_command, extras=prompt_file)),
    Source(".github/prompts/**/*.md", partial(not_loaded, reason="its name must end in .prompt.md")),
    Source(".github/skills/*/SKILL.md", read_skill),
    config(".vscode/mcp.json", partial(read_servers_file, key="servers")),
    config(".github/mcp.json", read_servers_file),
    config(".vscode/settings.json", read_editor_settings),
    config(".github/copilot/settings.json", read_cli_settings),
    config(".github/copilot/settings.local.json", read_cli_settings),
    config(".github/hooks/*.json", read_hooks_file),
)
