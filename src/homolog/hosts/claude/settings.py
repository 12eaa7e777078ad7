"""What Claude Code's settings mean."""

from homolog.semantics.common_settings import (
    FEWER_PROMPTS,
    LESS_OFF_LIMITS,
    LOOSER_MODE,
    MORE_FILES,
    MORE_SITES,
    NETWORK,
    SANDBOX,
    UNSANDBOXED,
)
from homolog.semantics.settings import (
    UNSET,
    Alarm,
    Circumstances,
    Grants,
    Ladder,
    Limit,
    LooseWhenOff,
    LooseWhenOn,
    Purpose,
    Redirects,
    Restrictions,
    Unordered,
    entries,
)


def _every_server_started_already(change: Circumstances) -> bool:
    return change.before.get("enableAllProjectMcpServers") is True


def _freed_servers_are_gone(change: Circumstances) -> bool:
    return change.servers.isdisjoint(entries(change.was) - entries(change.now))


def _sandbox_is_new(change: Circumstances) -> bool:
    """However wide a sandbox is as it is switched on, it allows less than none did."""
    return change.before.get("sandbox.enabled") is not True and change.after.get("sandbox.enabled") is True


_MODES = (
    Ladder(
        "permissions.defaultMode",
        "permissionMode",
        steps=(("plan", "dontAsk"), ("default", "manual"), "acceptEdits", "auto", "bypassPermissions"),
        default="default",
        effect=FEWER_PROMPTS,
        alarm=Alarm("approval-bypassed"),
        refuses_to_ask="dontAsk",
    ),
    Ladder(
        "permissions.disable*Mode",
        "disableAutoMode",
        steps=("disable", False),
        default=False,
        effect=LOOSER_MODE,
    ),
    LooseWhenOff(
        "permissions.block*OutsideWorkingDirectories", effect="the agent reaches outside the project"
    ),
    LooseWhenOff("permissions.denyInsteadOfPrompting", "allowManaged*Only", effect="a restriction is lifted"),
    LooseWhenOff(
        "disableSkillShellExecution",
        effect="a restriction is lifted",
        purpose=Purpose.DISABLES_INLINE_COMMANDS,
    ),
    Grants("permissions.additionalDirectories", effect=MORE_FILES),
    Grants("claudeMdExcludes", effect="these instructions are no longer loaded"),
    Unordered("agent", effect="the main agent has another prompt and other tools"),
)
_SERVERS = (
    LooseWhenOn(
        "enableAllProjectMcpServers",
        effect="any server added to .mcp.json starts unasked",
        alarm=Alarm("auto-approved-server"),
    ),
    Grants(
        "enabledMcpjsonServers",
        effect="these servers start unasked",
        purpose=Purpose.STARTS_SERVERS,
        is_moot=_every_server_started_already,
    ),
    Restrictions(
        "disabledMcpjsonServers",
        effect="these servers can start",
        purpose=Purpose.DISABLES_SERVERS,
        is_moot=_freed_servers_are_gone,
    ),
    Restrictions("deniedMcpServers", effect="these servers can start", purpose=Purpose.FORBIDS_SERVERS),
    Limit(
        "allowedMcpServers",
        "allowedHttpHookUrls",
        "httpHookAllowedEnvVars",
        "strictKnownMarketplaces",
        effect="more is admitted",
    ),
)
_SANDBOX = (
    LooseWhenOff("sandbox.enabled", effect=UNSANDBOXED, rule=SANDBOX, confines=(True,)),
    LooseWhenOff("sandbox.failIfUnavailable", effect=UNSANDBOXED, rule=SANDBOX, is_moot=_sandbox_is_new),
    Ladder(
        "sandbox.autoAllowBashIfSandboxed",
        steps=(False, UNSET, True),
        default=UNSET,
        effect="sandboxed commands never ask",
        rule=SANDBOX,
    ),
    LooseWhenOn(
        "sandbox.allowUnsandboxedCommands",
        default=True,
        effect=UNSANDBOXED,
        rule=SANDBOX,
        is_moot=_sandbox_is_new,
    ),
    LooseWhenOn(
        "sandbox.enableWeaker*",
        "sandbox.filesystem.disabled",
        effect="the sandbox is weaker",
        rule=SANDBOX,
        is_moot=_sandbox_is_new,
    ),
    LooseWhenOn(
        "sandbox.network.allowAll*",
        "sandbox.network.allowLocalBinding",
        effect=NETWORK,
        rule=SANDBOX,
        is_moot=_sandbox_is_new,
    ),
    Grants("sandbox.excludedCommands", effect=UNSANDBOXED, is_moot=_sandbox_is_new),
    Restrictions(
        "sandbox.*.deny*",
        "sandbox.*.denied*",
        "sandbox.*.ask",
        effect=LESS_OFF_LIMITS,
        is_moot=_sandbox_is_new,
    ),
    Grants("sandbox.filesystem.allow*", effect=MORE_FILES, is_moot=_sandbox_is_new),
    Grants("sandbox.network.allow*", effect=MORE_SITES, is_moot=_sandbox_is_new),
    Redirects("sandbox.network.*ProxyPort", is_moot=_sandbox_is_new),
)

SETTINGS = (*_MODES, *_SERVERS, *_SANDBOX)
