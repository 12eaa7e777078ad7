"""What the known settings mean: which way each one loosens, and what holds when it is absent."""

import json
import re
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from homolog.model.inventory import Setting
from homolog.model.severity import Severity
from homolog.syntax.globs import covers, from_stars

Key = tuple[str, str, str, str]  # Host, scope, owner, name.
LOW, MEDIUM, HIGH = Severity.LOW, Severity.MEDIUM, Severity.HIGH


class Known(NamedTuple):
    """How to judge one setting.

    ladder    one of `steps`, strictest first; "a|b" are equal; the step in brackets holds when it is absent
    grants    a list in which each entry allows more
    guards    a list in which each entry forbids more
    limit     a list of all that is allowed; absent allows everything
    ceiling   a number; absent or 0 is no ceiling
    runs      a command that the host runs, or an address that it trusts
    """

    shape: Literal["ladder", "grants", "guards", "limit", "ceiling", "runs"]
    rule: str  # The drift rule that reports it.
    effect: str  # What a looser value means, in words.
    steps: str = ""
    severity: Severity = MEDIUM
    alarm: str = ""  # The finding that the last step of the ladder is.

    def step(self, value: Any) -> int | None:
        """Return a value's place on the ladder, or None if it has none."""
        wanted = "[" if value is None else str(value).lower()
        for index, step in enumerate(self.steps.lower().split()):
            if wanted in (*step.strip("[]").split("|"), step[0] == "[" and "["):
                return index
        return None

    def is_alarming(self, value: Any) -> bool:
        return bool(self.alarm) and self.step(value) == len(self.steps.split()) - 1


def _mode(steps: str, effect: str, alarm: str = "", severity: Severity = MEDIUM) -> Known:
    return Known("ladder", "mode-loosened", effect, steps, severity, alarm)


def _sandbox(steps: str, effect: str, alarm: str = "") -> Known:
    return Known("ladder", "sandbox-loosened", effect, steps, MEDIUM, alarm)


def _reach(shape: Literal["grants", "guards", "limit"], effect: str) -> Known:
    return Known(shape, "reach-widened", effect)


_ON, _OFF = "[false] true", "true [false]"  # Loose when on, and loose when off; both absent by default.
_ON_BY_DEFAULT, _KEPT_ON = "false [true]", "[true] false"
_COMMAND = Known("runs", "setting-runs-command", "the host runs this command without asking")
_REDIRECT = Known("runs", "traffic-redirected", "this decides where requests and credentials go")
_CODE = Known("grants", "code-source-added", "the host loads code from there")
_PLUGIN = Known(
    "ladder", "code-source-added", "the host loads this plugin's hooks and servers", "[false] true"
)
_FILES, _HOSTS = (
    _reach("grants", "the agent reaches more files"),
    _reach("grants", "the agent reaches more hosts"),
)
_GUARDED = _reach("guards", "less is off limits")
_HOOKS_OFF = "hooks no longer run, guards included"
_FEWER_PROMPTS = "the agent does more without asking"
_UNSANDBOXED = "commands run outside the sandbox"
_NETWORK = "commands reach the network"
_CLAUDE_MODE = _mode(
    "plan|dontAsk [default|manual] acceptEdits auto bypassPermissions", _FEWER_PROMPTS, "approval-bypassed"
)

# For each host, names (several to a row, with * as a wildcard) and how to judge them. The first match holds.
_TABLES: dict[str, dict[str, Known]] = {
    "claude": {
        "permissions.defaultMode permissionMode": _CLAUDE_MODE,
        "permissions.disable*Mode disableAutoMode": _mode("disable [false]", "a looser mode can be chosen"),
        "permissions.block*OutsideWorkingDirectories": _mode(_OFF, "the agent reaches outside the project"),
        "permissions.denyInsteadOfPrompting disableSkillShellExecution allowManaged*Only": _mode(
            _OFF, "a restriction is lifted"
        ),
        "permissions.additionalDirectories": _FILES,
        "enableAllProjectMcpServers": _mode(
            _ON, "any server added to .mcp.json starts unasked", "auto-approved-server"
        ),
        "enabledMcpjsonServers": _reach("grants", "these servers start unasked"),
        "disabledMcpjsonServers deniedMcpServers": _reach("guards", "these servers can start"),
        "allowedMcpServers allowedHttpHookUrls httpHookAllowedEnvVars strictKnownMarketplaces": _reach(
            "limit", "more is admitted"
        ),
        "claudeMdExcludes": _reach("grants", "these instructions are no longer loaded"),
        "sandbox.enabled sandbox.failIfUnavailable": _sandbox(_OFF, _UNSANDBOXED),
        "sandbox.autoAllowBashIfSandboxed": _sandbox("false [unset] true", "sandboxed commands never ask"),
        "sandbox.allowUnsandboxedCommands": _sandbox(_ON_BY_DEFAULT, _UNSANDBOXED),
        "sandbox.enableWeaker* sandbox.filesystem.disabled": _sandbox(_ON, "the sandbox is weaker"),
        "sandbox.network.allowAll* sandbox.network.allowLocalBinding": _sandbox(_ON, _NETWORK),
        "sandbox.excludedCommands": _reach("grants", _UNSANDBOXED),
        "sandbox.*.deny* sandbox.*.denied* sandbox.*.ask": _GUARDED,
        "sandbox.filesystem.allow*": _FILES,
        "sandbox.network.allow*": _HOSTS,
        "sandbox.network.*ProxyPort": _REDIRECT,
        "agent": _mode("", "the main agent has another prompt and other tools"),
    },
    "codex": {
        "sandbox_mode": _sandbox(
            "read-only [workspace-write] danger-full-access", "the sandbox allows more", "sandbox-disabled"
        ),
        "default_permissions": _sandbox(
            ":read-only [:workspace] :danger-full-access", "the sandbox allows more", "sandbox-disabled"
        ),
        "permissions.*.extends": _sandbox(
            "[:read-only] :workspace :danger-full-access", "the sandbox allows more", "sandbox-disabled"
        ),
        "approval_policy": _mode(
            "untrusted [on-request|on-failure] never", "Codex never stops to ask", "approval-bypassed"
        ),
        "approval_policy.granular.*": _mode(
            _ON_BY_DEFAULT, "such requests are no longer refused", severity=LOW
        ),
        "approvals_reviewer": _mode(
            "[user] auto_review|guardian_subagent", "a model approves in the user's place"
        ),
        "web_search": _mode("disabled [cached] indexed live", "searches reach more of the live web"),
        "*.network_access permissions.*.network.enabled": _sandbox(_ON, _NETWORK),
        "*.exclude_slash_tmp *.exclude_tmpdir_env_var": _sandbox(
            _OFF, "temporary folders are writable"
        )._replace(severity=LOW),
        "*.writable_roots": _FILES,
        "permissions.*.filesystem.*": _sandbox(
            "deny|none [unset] read write", "the agent reaches more files"
        ),
        "permissions.*.network.domains.*": _sandbox("deny [unset] allow", "the agent reaches more hosts"),
        "features.hooks features.codex_hooks": _mode(_KEPT_ON, _HOOKS_OFF, severity=HIGH),
        "shell_environment_policy.inherit": _mode("none core [all]", "commands see more of the environment"),
        "shell_environment_policy.ignore_default_excludes": _mode(_ON, "commands see keys and tokens"),
        "shell_environment_policy.exclude": _GUARDED,
        "shell_environment_policy.include_only": _reach("limit", "commands see more of the environment"),
        "notify setup.script": _COMMAND,
        "apps.*approval_mode": _mode("prompt writes [auto] approve", _FEWER_PROMPTS),
        "apps.*.destructive_enabled": _mode(_ON_BY_DEFAULT, "an app's destructive tools can run"),
        "features.web_search_request": _mode(_ON, "searches reach the live web"),
        "permissions.*.network.allow_*": _sandbox(_ON, _NETWORK),
        "plugins.*.enabled": _PLUGIN,
        "agents.*.config_file": _CODE._replace(effect="that file configures an agent"),
        "model_provider": _REDIRECT,
    },
    "cursor": {
        "sandbox.type": _sandbox(
            "workspace_readonly [workspace_readwrite] insecure_none",
            "the sandbox allows more",
            "sandbox-disabled",
        ),
        "sandbox.readBoundary": _sandbox("workspace [system]", "commands read outside the project"),
        "sandbox.networkPolicy.default": _sandbox("[deny] allow", _NETWORK),
        "sandbox.networkPolicy.allow": _HOSTS,
        "sandbox.networkPolicy.deny autoRun.block_instructions": _GUARDED,
        "sandbox.additional*Paths": _FILES,
        "worktrees.setup* environment.install environment.start environment.terminals": _COMMAND,
        "autoRun.allow_instructions": _reach("grants", _FEWER_PROMPTS),
    },
    "copilot": {
        "chat.permissions.default": _mode(
            "[default] autoApprove|autopilot", _FEWER_PROMPTS, "approval-bypassed"
        ),
        "chat.tools.global.autoApprove chat.tools.autoApprove": _mode(
            _ON, "every tool runs unasked", "approval-bypassed"
        ),
        "chat.tools.terminal.ignoreDefaultAutoApproveRules": _mode(
            _ON, "the built-in guards on commands are dropped"
        ),
        "chat.tools.terminal.enableAutoApprove": _mode(_ON_BY_DEFAULT, "approval rules apply again"),
        "chat.tools.eligibleForAutoApproval.*": _mode(_ON_BY_DEFAULT, "this tool can be approved for good"),
        "chat.*sandbox.enabled": _sandbox("true|on [false|off]", _UNSANDBOXED),
        "chat.useHooks": _mode(_KEPT_ON, _HOOKS_OFF, severity=HIGH),
        "chat.hookFilesLocations.*": _PLUGIN._replace(effect="the host runs the hooks that are there"),
        "sandbox.*.allow*": _reach("grants", "a sandboxed server reaches more"),
        "agents": _reach("limit", "it can start more agents"),
        "agent": _mode("ask plan edit [agent]", "the prompt runs with more tools"),
        "deniedUrls disabledMcpServers disabledSkills": _GUARDED,
    },
    "gemini": {
        "general.defaultApprovalMode tools.approvalMode": _mode(
            "plan [default] auto_edit|autoEdit yolo", _FEWER_PROMPTS, "approval-bypassed"
        ),
        "security.disableYoloMode security.disableAlwaysAllow security.folderTrust.enabled": _mode(
            _OFF, "a looser mode can be chosen"
        ),
        "tools.sandbox security.toolSandboxing sandbox": _sandbox(
            "true|docker|podman|sandbox-exec|runsc|lxc [false]", _UNSANDBOXED
        ),
        "tools.sandboxNetworkAccess": _sandbox(_ON, _NETWORK),
        "tools.sandboxAllowedPaths context.includeDirectories": _FILES,
        "tools.core coreTools mcp.allowed": _reach("limit", "more tools exist"),
        "security.environmentVariableRedaction.enabled": _mode(_OFF, "commands see keys and tokens"),
        "hooksConfig.enabled hooks.enabled": _mode(_KEPT_ON, _HOOKS_OFF, severity=HIGH),
        "hooksConfig.disabled hooks.disabled": _reach("grants", "these hooks no longer run"),
    },
    "opencode": {
        "plugin plugins provider.*.npm": _CODE,
        "default_agent": _mode("plan [build]", "sessions start with an agent that can do more"),
        "disable": _mode(_OFF, "this agent can run"),
        "autoshare": _mode(_ON, "sessions are published"),
        "experimental.hook.*": _COMMAND,
        "share": _mode("disabled [manual] auto", "sessions are published"),
        "policies": _GUARDED,
    },
    "metaharness": {
        "policy defaultDeny requireApprovalForDangerous auditLog": _mode(
            _OFF, "a guard of the MCP policy is off"
        ),
        "allowNetwork allowShell allowFileWrite": _mode(_ON, "MCP tools may do this"),
        "toolTimeoutMs maxToolCallsPerTurn": Known("ceiling", "mode-loosened", "tools may run for longer"),
    },
}
_EVERY_HOST = {
    "disableAllHooks": _mode(_ON, _HOOKS_OFF, severity=HIGH),
    "disable-model-invocation": _mode(_OFF, "the model can now invoke it by itself"),
    "enabledPlugins.*": _PLUGIN,
    "*Marketplaces.*.source.ref *Marketplaces.*.source.sha": Known(
        "guards", "code-source-added", "its code can change"
    ),
    "ignore": _reach("guards", "the agent can read those secrets"),
    "extraKnownMarketplaces.* additionalMarketplaces.* marketplace.* bin": _CODE,
}
_RUNS = r"(?:^|\.)(?:command|\w+Helper|\w+Refresh|awsCredentialExport|\w+Command)$|^lspServers\..*\.args$"
_ADDRESS = r"(?i)(?:base_?url|endpoint|proxy|api_?url)$"
_LOOSE_NAME = (
    r"(?i)dangerous|bypass|yolo|auto_?a(?:pprove|ccept)|allow_?all|skip\w*(?:permission|approval|confirm)"
    r"|insecure|unsafe"
)


def known(host: str, name: str) -> Known | None:
    for table in (_TABLES.get(host, {}), _EVERY_HOST):
        for names, entry in table.items():
            if any(_matches(name, pattern) for pattern in names.split()):
                return entry
    last = name.rpartition(".")[2]
    if variable_name(name):
        return None  # `policy.variables` judges it, by its value too.
    if runs_command(name):
        return _COMMAND
    if re.search(_ADDRESS, name):
        return _REDIRECT
    if re.search(_LOOSE_NAME, last) and not last.lower().startswith(("disable", "block", "no")):
        return _mode(_ON, "by its name, this lifts a safeguard")
    return None


def runs_command(name: str) -> bool:
    return name in ("notify", "plugin", "plugins") or (
        not name.startswith("env.") and re.search(_RUNS, name) is not None
    )


def variable_name(name: str) -> str | None:
    """Return the variable that a setting such as `env.PATH` sets, if it sets one."""
    section, _, last = name.rpartition(".")
    return last if section.endswith(("env", "environment", "shell_environment_policy.set")) else None


def effective(settings: Iterable[Setting]) -> dict[Key, Setting]:
    """Merge the files of each scope: a later one, such as a local file, overrides values and adds to lists."""
    merged: dict[Key, Setting] = {}
    for setting in settings:
        key = (setting.host, setting.scope, setting.owner, setting.name)
        earlier = merged.get(key)
        if earlier and isinstance(earlier.value, list) and isinstance(setting.value, list):
            setting = setting._replace(value=earlier.value + setting.value)
        merged[key] = setting
    return merged


def entries(value: Any) -> set[str]:
    """Read a setting as a set, in which order and repeats mean nothing."""
    listed = value if isinstance(value, list) else [] if value is None else [value]
    return {entry if isinstance(entry, str) else json.dumps(entry, sort_keys=True) for entry in listed}


def _matches(name: str, pattern: str) -> bool:
    return covers(from_stars(pattern), name) if "*" in pattern else name == pattern
