"""Cursor, the editor and the command line."""

from functools import partial

from homolog.hosts.claude.skills import read_skill
from homolog.hosts.host import Host
from homolog.read.file import HostFile, Source, config, hooks
from homolog.read.hooks import read_hooks_file
from homolog.read.node import Node
from homolog.read.permissions import add_rule, read_rule_lists
from homolog.read.prompts import (
    Fields,
    not_loaded,
    read_agent,
    read_command,
    read_instructions,
    read_rule,
)
from homolog.read.servers import ServerRules
from homolog.read.settings import read_commands, read_ignore_file, read_settings
from homolog.semantics.common_settings import (
    CODE_SOURCE,
    FEWER_PROMPTS,
    LESS_OFF_LIMITS,
    LOADS_PLUGIN,
    MORE_FILES,
    MORE_SITES,
    NETWORK,
    SANDBOX,
    WIDER_SANDBOX,
    Section,
)
from homolog.semantics.dialects import (
    Dialect,
    Globs,
    IgnoredRuleError,
    RuleText,
    of_kind,
    site_globs,
    star_globs,
)
from homolog.semantics.events import HookRules
from homolog.semantics.paths import path_globs
from homolog.semantics.settings import (
    Alarm,
    Grants,
    Harmless,
    Ladder,
    LoadsCode,
    LooseWhenOn,
    Restrictions,
    RunsCommand,
)
from homolog.semantics.tools import mcp_glob


def _globs(rule: RuleText) -> Globs:
    text = rule.pattern or "*"
    match rule.tool:
        case "Shell":
            program, colon, arguments = text.partition(":")
            if program == "*":
                return star_globs("shell:*")
            return star_globs(f"shell:{program} {arguments if colon else '*'}")
        case "Read":
            return of_kind("read", path_globs(rule.pattern or "**"))
        case "Write":
            return of_kind("edit", path_globs(rule.pattern or "**"))
        case "WebFetch":
            return site_globs(text)
        case "Mcp" if ":" in text or text == "*":
            return (f"mcp:{mcp_glob(text.lower())}",)
    raise IgnoredRuleError(
        "Cursor knows Shell(...), Read(...), Write(...), WebFetch(...) and Mcp(server:tool)"
    )


_DIALECT = Dialect("cursor", _globs)


def _read_cli_permissions(file: HostFile) -> None:
    root = file.json()
    root.take("version")
    read_rule_lists(root["permissions"], _DIALECT)
    read_settings(root)


def _read_editor_permissions(file: HostFile) -> None:
    """The editor has its own lists, which the command line's deny rules do not touch."""
    root = file.owned_by("editor").json()
    for key, tool in (("terminalAllowlist", "Shell"), ("mcpAllowlist", "Mcp")):
        for entry in root.take(key).elements():
            add_rule(entry, "allow", _DIALECT, tool, entry.text)
    read_settings(root.within(file))


def _read_settings_named_after_file(file: HostFile) -> None:
    root = file.json()
    prefix = f"{file.stem.rpartition('/')[2]}."
    read_commands(root, prefix, "setup*", "install", "start", "terminals")
    read_settings(root, prefix)


def _read_editor_settings(file: HostFile) -> None:
    read_settings(file.json(), Section.EDITOR)


def _agent(header: Node) -> Fields:
    return {"tools": ("Read",) if header.take("readonly").flag() else None}


def _always_applies(header: Node) -> bool:
    return header["alwaysApply"].flag()


HOST = Host(
    name="cursor",
    title="Cursor",
    sources=(
        Source(".cursorrules", read_instructions),
        Source(".cursor/rules/**/*.mdc", partial(read_rule, always=_always_applies)),
        Source(
            ".cursor/rules/**/*.md", partial(not_loaded, reason="Cursor loads rules only from .mdc files")
        ),
        Source(".cursor/agents/*.md", partial(read_agent, extras=_agent)),
        Source(".cursor/skills/**/SKILL.md", read_skill),
        Source(".cursor/commands/**/*.md", read_command),
        config(".cursor/mcp.json", ServerRules().read_file),
        config(".cursor/cli.json", _read_cli_permissions),
        config(".cursor/permissions.json", _read_editor_permissions),
        config(".cursor/sandbox.json", _read_settings_named_after_file),
        config(".cursor/worktrees.json", _read_settings_named_after_file),
        config(".cursor/environment.json", _read_settings_named_after_file),
        config(".cursor/settings.json", _read_editor_settings),
        config(".cursorignore", partial(read_ignore_file, secrets_name="ignore")),
        hooks(".cursor/hooks.json", read_hooks_file),
    ),
    folders=(".cursor", ".cursor-plugin"),
    dialects=(_DIALECT,),
    denies_reads_by_rule=True,
    settings=(
        Ladder(
            "sandbox.type",
            steps=("workspace_readonly", "workspace_readwrite", "insecure_none"),
            default="workspace_readwrite",
            effect=WIDER_SANDBOX,
            rule=SANDBOX,
            alarm=Alarm("sandbox-disabled"),
            confines=("workspace_readonly", "workspace_readwrite"),
        ),
        Ladder(
            "sandbox.readBoundary",
            steps=("workspace", "system"),
            default="system",
            effect="commands read outside the project",
            rule=SANDBOX,
        ),
        Ladder(
            "sandbox.networkPolicy.default",
            steps=("deny", "allow"),
            default="deny",
            effect=NETWORK,
            rule=SANDBOX,
        ),
        Grants("sandbox.networkPolicy.allow", effect=MORE_SITES),
        Restrictions("sandbox.networkPolicy.deny", "autoRun.block_instructions", effect=LESS_OFF_LIMITS),
        Grants("sandbox.additional*Paths", effect=MORE_FILES),
        RunsCommand("worktrees.setup*", "environment.install", "environment.start", "environment.terminals"),
        Grants("autoRun.allow_instructions", effect=FEWER_PROMPTS),
        LooseWhenOn("editor.plugins.*.enabled", effect=LOADS_PLUGIN, rule=CODE_SOURCE),
        LoadsCode("environment.build.*", "environment.snapshot", effect="cloud agents run in what it builds"),
        Grants("environment.repositoryDependencies", effect="cloud agents reach these repositories"),
    ),
    harmless=Harmless(
        *("environment.name", "environment.ports", "editor.vimMode", "model.*", "hasChangedDefaultModel"),
        "attribution.*",
        # People put an editor's own settings in .cursor/settings.json.
        *("editor.editor.*", "editor.files.*", "editor.search.*"),
    ),
    hooks=HookRules(
        gates=("beforeshellexecution", "beforemcpexecution", "beforereadfile", "beforetabfileread")
    ),
)
