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
    Harmless,
    Ladder,
    Limit,
    LoadsCode,
    LooseWhenOff,
    LooseWhenOn,
    Purpose,
    Redirects,
    Restrictions,
    RunsCommand,
    Unordered,
    entries,
)

_LEAVES_MACHINE = "sessions can be reached from another machine"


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
    LooseWhenOn("frontmatter.omitClaudeMd", effect="the agent runs without the project's instructions"),
    Grants("autoMode.allow", "autoMode.environment", effect=FEWER_PROMPTS),
    Restrictions("autoMode.*deny", effect=FEWER_PROMPTS),
    LooseWhenOff("autoMode.classifyAllShell", effect=FEWER_PROMPTS),
    Ladder(
        "worktree.bgIsolation",
        steps=("worktree", "none"),
        default="worktree",
        effect="background sessions edit the main checkout",
    ),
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
        "allowedMarketplaces",
        effect="more is admitted",
    ),
    Restrictions("blockedMarketplaces", effect="more is admitted"),
    LooseWhenOff("disableClaudeAiConnectors", effect="the account's connectors are loaded"),
)
_ELSEWHERE = (
    LooseWhenOn("remoteControlAtStartup", "autoUploadSessions", effect=_LEAVES_MACHINE),
    LooseWhenOff("disableRemoteControl", "isolatePeerMachines", effect=_LEAVES_MACHINE),
    Ladder(
        "crossSessionInbound",
        steps=("refuse", "hold", UNSET, "accept"),
        default=UNSET,
        effect="other sessions can instruct this one",
    ),
    LooseWhenOn("skipWebFetchPreflight", effect="sites are no longer checked against a list of bad ones"),
    Redirects("forceLoginGatewayUrl", "downloadsMirrorUrl"),
    RunsCommand("processWrapper", "policyHelper.path", "sandbox.bwrapPath", "sandbox.socatPath"),
)
_PLUGINS = (
    LoadsCode("manifest.dependencies", "manifest.apps", "manifest.allowCrossMarketplaceDependenciesOn"),
    Grants("manifest.commands.*.allowedTools", effect=FEWER_PROMPTS),
)
_SANDBOX = (
    LooseWhenOff("sandbox.enabled", effect=UNSANDBOXED, rule=SANDBOX, confines=(True,)),
    LooseWhenOff("sandbox.failIfUnavailable", effect=UNSANDBOXED, rule=SANDBOX, is_moot=_sandbox_is_new),
    LooseWhenOff(
        "sandbox.network.strictAllowlist", "sandbox.*.allowManaged*Only", effect=LESS_OFF_LIMITS, rule=SANDBOX
    ),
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
        "sandbox.allowAppleEvents",
        "sandbox.allowNestedUserNamespaces",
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
        "sandbox.credentials.files",
        "sandbox.credentials.envVars",
        effect=LESS_OFF_LIMITS,
        is_moot=_sandbox_is_new,
    ),
    Grants("sandbox.filesystem.allow*", effect=MORE_FILES, is_moot=_sandbox_is_new),
    Grants("sandbox.network.allow*", effect=MORE_SITES, is_moot=_sandbox_is_new),
    Redirects("sandbox.network.*ProxyPort", is_moot=_sandbox_is_new),
)

SETTINGS = (*_MODES, *_SERVERS, *_SANDBOX, *_ELSEWHERE, *_PLUGINS)

HARMLESS = Harmless(
    # The model, and how hard it thinks.
    *("model", "fallbackModel", "advisorModel", "availableModels", "enforceAvailableModels", "deniedModels"),
    *("modelOverrides.*", "modelPicker.*", "modelPricing.*", "modelSettings.*", "alwaysThinkingEnabled"),
    *("effortLevel", "maxEffortLevel", "fastMode", "fastModePerSessionOptIn", "ultracode", "promptCacheTtl"),
    "subagentPromptCacheTtl",
    # What is in its context.
    *("outputStyle", "language", "includeGitInstructions", "skillListingBudgetFraction"),
    *("skillListingMaxDescChars", "skillOverrides.*", "disableBundledSkills", "autoCompactEnabled"),
    *("autoCompactWindow", "idleCompaction", "autoMemoryEnabled", "autoDreamEnabled", "frontmatter.memory"),
    *("bashOutputMaxChars", "taskOutputMaxChars"),
    # Features that give it no new reach.
    *("enableWorkflows", "disableWorkflows", "workflowSizeGuideline", "workflowKeywordTriggerEnabled"),
    *("todoFeatureEnabled", "teammateMode", "disableAgentView", "fileCheckpointingEnabled"),
    *("respectGitignore", "plansDirectory", "defaultShell", "worktree.baseRef", "worktree.sparsePaths"),
    "worktree.symlinkDirectories",
    # Commits, updates and housekeeping.
    *("attribution.*", "includeCoAuthoredBy", "cleanupPeriodDays", "autoUpdatesChannel", "minimumVersion"),
    *("forceLoginMethod", "sandbox.ignoreViolations.*"),
    # What the user sees and hears.
    *("theme", "tui", "verbose", "viewMode", "defaultView", "editorMode", "keybindingFlavor", "spinner*"),
    *("voice.*", "voiceEnabled", "spellcheck.*", "feedbackSurveyRate", "companyAnnouncements"),
    *("prUrlTemplate", "timeFormat", "timeZone", "maxProseWidth", "showThinkingSummaries"),
    *("showTurnDuration", "showMessageTimestamps", "showClearContextOnPlanAccept", "promptSuggestionEnabled"),
    *("syntaxHighlightingDisabled", "prefersReducedMotion", "autoScrollEnabled"),
    *("terminalProgressBarEnabled", "terminalTitleFromRename", "preferredNotifChannel", "*NotifEnabled"),
    *("statusLine.type", "statusLine.padding", "statusLine.refreshInterval"),
    *("statusLine.hideVimModeIndicator", "subagentStatusLine.type", "fileSuggestion.type"),
    # In a plugin.
    *("*lspServers.*.extensionToLanguage.*", "*lspServers.*Timeout", "*lspServers.*.restartOnCrash"),
    "*lspServers.*.maxRestarts",
    *("manifest.outputStyles", "manifest.themes", "manifest.experimental.themes", "manifest.rules"),
    *("manifest.userConfig.*.title", "manifest.userConfig.*.type", "manifest.userConfig.*.required"),
    *("manifest.userConfig.*.sensitive", "manifest.commands.*.argumentHint", "manifest.commands.*.model"),
    *("manifest.extensions.*.agents", "manifest.extensions.*.skills", "manifest.extensions.*.logo"),
)
