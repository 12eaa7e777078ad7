"""GitHub Copilot and VS Code."""

import re
from functools import partial

from homolog.hosts.claude.skills import read_skill
from homolog.hosts.host import Host
from homolog.model.items import RuleEffect
from homolog.model.severity import Severity
from homolog.read.file import HostFile, Source, config, hooks
from homolog.read.hooks import read_hooks, read_hooks_file
from homolog.read.node import Node
from homolog.read.permissions import add_rule
from homolog.read.prompts import (
    Fields,
    limit,
    not_loaded,
    read_agent,
    read_command,
    read_instructions,
    read_rule,
)
from homolog.read.servers import ServerRules
from homolog.read.settings import add_setting, read_settings
from homolog.semantics.common_settings import (
    CODE_SOURCE,
    FEWER_PROMPTS,
    HOOKS_OFF,
    LESS_OFF_LIMITS,
    SANDBOX,
    UNSANDBOXED,
)
from homolog.semantics.decide import USUAL_DEFAULTS, Default, Level
from homolog.semantics.dialects import (
    Dialect,
    Globs,
    RuleText,
    of_kind,
    regex_or_prefix_globs,
    site_globs,
)
from homolog.semantics.events import HookRules
from homolog.semantics.paths import PROJECT, path_globs
from homolog.semantics.settings import (
    Alarm,
    Grants,
    Ladder,
    Limit,
    LooseWhenOff,
    LooseWhenOn,
    Purpose,
    Restrictions,
)
from homolog.semantics.tools import HARMLESS_TOOL
from homolog.syntax.globs import ANY

_SERVERS = ServerRules()
_AGENT_KEYS = ("chat.", "github.copilot.", "mcp")
# The tools that have a table of approvals, and the key under which an entry of it may hold its decision.
_APPROVALS = {"terminal": "approve", "urls": "approveRequest", "edits": "approve"}
_SCHEME = r"^[\w*]+://"
_PORT_AND_PATH = r"(?::[\d*]+)?(?:/.*)?$"


def _globs(rule: RuleText) -> Globs:
    text = rule.pattern or ""
    if rule.tool == "edits":
        return of_kind("edit", (glob for choice in _choices(text) for glob in path_globs(choice)))
    if rule.tool == "urls":
        return site_globs(re.sub(_PORT_AND_PATH, "", re.sub(_SCHEME, "", text)))
    return regex_or_prefix_globs(text)


def _choices(pattern: str) -> list[str]:
    """Spell out `*.{js,ts}`."""
    braces = re.search(r"\{([^{}]*)\}", pattern)
    if not braces:
        return [pattern]
    return [pattern.replace(braces[0], choice, 1) for choice in braces[1].split(",")]


_DIALECT = Dialect("vscode", _globs)


def _read_editor_settings(file: HostFile) -> None:
    """Read the agent's keys in VS Code's settings. The rest configure the editor."""
    if not any(f'"{start}' in file.text for start in _AGENT_KEYS):
        file.harvest.is_of_harness = False
        return
    root = file.json()
    for tool in _APPROVALS:
        _read_approvals(root.take(f"chat.tools.{tool}.autoApprove"), tool)
    _SERVERS.read(root["mcp"].take("servers"))
    for member in root.members():
        if not member.name.startswith(_AGENT_KEYS):
            root.take(member.name)
    read_settings(root)


def _read_approvals(table: Node, tool: str) -> None:
    """`false` asks and wins, except among edits, where the last match does."""
    for position, entry in enumerate(table.members()):
        decision = entry[_APPROVALS[tool]] or entry["approveResponse"] or entry
        if decision:
            effect: RuleEffect = "allow" if decision.flag() else "ask"
            add_rule(entry, effect, _DIALECT, tool, entry.name, rank=position if tool == "edits" else 0)


def _read_cli_settings(file: HostFile) -> None:
    root = file.json()
    read_hooks(root.take("hooks"))
    read_settings(root)


def _agent(header: Node) -> Fields:
    _SERVERS.read(header.take("mcp-servers"))
    read_hooks(header.take("hooks"))
    others = header.take("agents")
    if isinstance(others.value, list) and "*" not in others.value:
        add_setting(others, others.name, others.value)
    return _prompt_file(header)


def _prompt_file(header: Node) -> Fields:
    if header["agent"].text in ("ask", "plan", "edit"):
        add_setting(header.take("agent"), "agent", header["agent"].text)
    return {"tools": limit(header.take("tools"))}


def _applies_everywhere(header: Node) -> bool:
    return header["applyTo"].text.strip() in ("**", "**/*", "*")


_SOURCES = (
    Source(".github/copilot-instructions.md", read_instructions),
    Source(".github/instructions/**/*.instructions.md", partial(read_rule, always=_applies_everywhere)),
    Source(
        ".github/instructions/**/*.md", partial(not_loaded, reason="its name must end in .instructions.md")
    ),
    Source(".github/agents/*.md", partial(read_agent, extras=_agent)),
    Source(".github/chatmodes/*.chatmode.md", partial(read_agent, extras=_agent)),
    Source(".github/prompts/**/*.prompt.md", partial(read_command, extras=_prompt_file)),
    Source(".github/prompts/**/*.md", partial(not_loaded, reason="its name must end in .prompt.md")),
    Source(".github/skills/*/SKILL.md", read_skill),
    config(".vscode/mcp.json", ServerRules(key="servers").read_file),
    config(".github/mcp.json", _SERVERS.read_file),
    config(".vscode/settings.json", _read_editor_settings),
    config(".github/copilot/settings.json", _read_cli_settings),
    config(".github/copilot/settings.local.json", _read_cli_settings),
    hooks(".github/hooks/*.json", read_hooks_file),
)
_SETTINGS = (
    Ladder(
        "chat.permissions.default",
        steps=("default", ("autoApprove", "autopilot")),
        default="default",
        effect=FEWER_PROMPTS,
        alarm=Alarm("approval-bypassed"),
    ),
    LooseWhenOn(
        "chat.tools.global.autoApprove",
        "chat.tools.autoApprove",
        effect="every tool runs unasked",
        alarm=Alarm("approval-bypassed"),
    ),
    LooseWhenOn(
        "chat.tools.terminal.ignoreDefaultAutoApproveRules",
        effect="the built-in guards on commands are dropped",
    ),
    LooseWhenOn("chat.tools.terminal.enableAutoApprove", default=True, effect="approval rules apply again"),
    LooseWhenOn(
        "chat.tools.eligibleForAutoApproval.*", default=True, effect="this tool can be approved for good"
    ),
    Ladder(
        "chat.*sandbox.enabled",
        steps=((True, "on"), (False, "off")),
        default=False,
        effect=UNSANDBOXED,
        rule=SANDBOX,
    ),
    LooseWhenOff("chat.useHooks", default=True, effect=HOOKS_OFF, severity=Severity.HIGH),
    LooseWhenOn(
        "chat.hookFilesLocations.*", effect="the host runs the hooks that are there", rule=CODE_SOURCE
    ),
    Grants("sandbox.*.allow*", effect="a sandboxed server reaches more"),
    Limit("agents", effect="it can start more agents"),
    Ladder(
        "agent",
        steps=("ask", "plan", "edit", "agent"),
        default="agent",
        effect="the prompt runs with more tools",
    ),
    Restrictions("deniedUrls", "disabledSkills", effect=LESS_OFF_LIMITS),
    Restrictions("disabledMcpServers", effect=LESS_OFF_LIMITS, purpose=Purpose.DISABLES_SERVERS),
)

HOST = Host(
    name="copilot",
    title="Copilot",
    sources=_SOURCES,
    folders=tuple(
        f".github/{name}"
        for name in (
            "agents",
            "chatmodes",
            "copilot",
            "extensions",
            "hooks",
            "instructions",
            "prompts",
            "skills",
        )
    ),
    dialects=(_DIALECT,),
    defaults=(*USUAL_DEFAULTS, Default(f"edit:{PROJECT}{ANY}", Level.ALLOW)),
    tools={
        "read": (
            *("codebase", "usages", "problems", "changes", "readfile", "searchresults"),
            *("findtestfiles", "testfailure", "terminallastcommand", "terminalselection"),
        ),
        "edit": ("editfiles", "createfile", "new"),
        "shell": (
            *("execute", "terminal", "runcommands", "runtasks", "runtests", "runinterminal"),
            *("runnotebooks", "vscode/runcommand"),
        ),
        "fetch": ("web", "githubrepo", "browser", "opensimplebrowser"),
        "agent": ("custom-agent", "runsubagent"),
        HARMLESS_TOOL: ("todos",),
    },
    settings=_SETTINGS,
    hooks=HookRules(ignores_case=True),
)
