"""What Gemini CLI's settings mean. Its forks have inherited some of them."""

from homolog.model.severity import Severity
from homolog.semantics.common_settings import (
    FEWER_PROMPTS,
    HOOKS_OFF,
    LOOSER_MODE,
    MORE_FILES,
    MORE_SITES,
    NETWORK,
    SANDBOX,
    SEES_SECRETS,
    UNSANDBOXED,
)
from homolog.semantics.settings import (
    Alarm,
    Grants,
    Harmless,
    Ladder,
    Limit,
    LoadsCode,
    LooseWhenOff,
    LooseWhenOn,
    Redirects,
    Restrictions,
    RunsCommand,
    Unordered,
)

_SANDBOXES = (True, "docker", "podman", "sandbox-exec", "runsc", "lxc")

INHERITED_SETTINGS = (
    LooseWhenOff("security.folderTrust.enabled", effect=LOOSER_MODE),
    Ladder(
        "tools.sandbox",
        "security.toolSandboxing",
        "sandbox",
        steps=(_SANDBOXES, False),
        default=False,
        effect=UNSANDBOXED,
        rule=SANDBOX,
        confines=_SANDBOXES,
    ),
    Grants("context.includeDirectories", effect=MORE_FILES),
    Limit("tools.core", "coreTools", "mcp.allowed", effect="more tools exist"),
    LooseWhenOff(
        "context.fileFiltering.respectGitIgnore", default=True, effect=MORE_FILES, severity=Severity.LOW
    ),
    LooseWhenOff("context.fileFiltering.respect*Ignore", default=True, effect=MORE_FILES),
    Restrictions("context.fileFiltering.customIgnore*", effect=MORE_FILES),
    Restrictions("advanced.excludedEnvVars", effect="a project's .env file can set these variables"),
    RunsCommand("tools.shell.pager"),
)
SETTINGS = (
    *INHERITED_SETTINGS,
    Ladder(
        "general.defaultApprovalMode",
        "tools.approvalMode",
        steps=("plan", "default", ("auto_edit", "autoEdit"), "yolo"),
        default="default",
        effect=FEWER_PROMPTS,
        alarm=Alarm("approval-bypassed"),
    ),
    LooseWhenOff("security.disableYoloMode", "security.disableAlwaysAllow", effect=LOOSER_MODE),
    LooseWhenOn(
        "security.enablePermanentToolApproval",
        "security.autoAddToPolicyByDefault",
        effect="an approval can last beyond the session",
    ),
    LooseWhenOn("tools.sandboxNetworkAccess", effect=NETWORK, rule=SANDBOX),
    Grants("tools.sandboxAllowedPaths", effect=MORE_FILES),
    Grants("security.environmentVariableRedaction.allowed", effect=SEES_SECRETS),
    Restrictions("security.environmentVariableRedaction.blocked", effect=SEES_SECRETS),
    LooseWhenOff("security.environmentVariableRedaction.enabled", effect=SEES_SECRETS),
    LooseWhenOff(
        "hooksConfig.enabled", "hooks.enabled", default=True, effect=HOOKS_OFF, severity=Severity.HIGH
    ),
    Grants("hooksConfig.disabled", "hooks.disabled", effect="these hooks no longer run"),
    LooseWhenOff("security.blockGitExtensions", effect="extensions can be installed from git"),
    Limit("security.allowedExtensions", effect="more extensions can be installed"),
    Limit("agents.browser.allowedDomains", effect=MORE_SITES),
    Unordered("policyPaths", "adminPolicyPaths", effect="other policies apply"),
    Unordered("policyFile.*.conditions", effect="a policy's rule applies in other cases"),
    Redirects("frontmatter.agent_card_*", "experimental.extensionRegistryURI"),
    RunsCommand("experimental.gemmaModelRouter.binaryPath"),
    LoadsCode("migratedTo"),
)

INHERITED_HARMLESS = (
    *("ui.*", "ide.*", "output.*", "privacy.usageStatisticsEnabled", "telemetry.enabled"),
    *("general.preferredEditor", "general.vimMode", "general.enableAutoUpdate*", "general.disableAutoUpdate"),
    "general.checkpointing.enabled",
    *("model.name", "model.maxSessionTurns", "model.skipNextSpeakerCheck", "model.chatCompression.*"),
    *("model.summarizeToolOutput.*", "context.fileName", "context.importFormat", "context.discoveryMaxDirs"),
    "context.fileFiltering.enable*",
    *("tools.useRipgrep", "tools.truncateToolOutput*", "tools.shell.showColor"),
    *("tools.shell.enableInteractiveShell", "security.auth.selectedType", "advanced.autoConfigureMemory"),
    *("advanced.dnsResolutionOrder", "skills.enabled", "skills.disabled", "hookGroup.*.sequential"),
    # As they were spelled before the settings had sections.
    *("theme", "vimMode", "preferredEditor", "hideTips", "hideBanner", "usageStatisticsEnabled"),
    *("selectedAuthType", "contextFileName", "model", "checkpointing.enabled"),
)
HARMLESS = Harmless(
    *INHERITED_HARMLESS,
    *("general.previewFeatures", "general.devtools", "general.enableNotifications"),
    *("general.notificationMethod", "general.plan.*", "general.sessionRetention.*"),
    *("general.retryFetchErrors", "general.maxAttempts", "general.topicUpdateNarration"),
    *("model.compressionThreshold", "model.disableLoopDetection", "modelConfigs.*", "contextManagement.*"),
    *("context.includeDirectoryTree", "context.memoryBoundaryMarkers", "tools.disableLLMCorrection"),
    *("tools.shell.inactivityTimeout", "useWriteTodos", "hooksConfig.notifications"),
    *("experimental.enableAgents", "experimental.plan", "experimental.skills", "experimental.worktrees"),
    *("experimental.taskTracker", "experimental.modelSteering", "experimental.autoMemory"),
    *("experimental.contextManagement", "experimental.topicUpdateNarration", "experimental.voice*"),
    *("experimental.extensionReloading", "experimental.adk.*"),
    # In an extension's manifest.
    *("name", "version", "themes"),
)
