"""What the settings of Copilot and of VS Code's chat mean."""

from homolog.model.severity import Severity
from homolog.semantics.common_settings import (
    CODE_SOURCE,
    FEWER_PROMPTS,
    HOOKS_OFF,
    LESS_OFF_LIMITS,
    MORE_FILES,
    MORE_SITES,
    SANDBOX,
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
    Purpose,
    Redirects,
    Restrictions,
)

SETTINGS = (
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
        "frontmatter.mode",
        steps=("ask", "plan", "edit", "agent"),
        default="agent",
        effect="the prompt runs with more tools",
    ),
    Restrictions("deniedUrls", "disabledSkills", effect=LESS_OFF_LIMITS),
    Restrictions("disabledMcpServers", effect=LESS_OFF_LIMITS, purpose=Purpose.DISABLES_SERVERS),
    LooseWhenOn("chat.tools.terminal.autoReplyToPrompts", effect="the model answers a command's questions"),
    Ladder(
        "chat.tools.terminal.blockDetectedFileWrites",
        steps=("all", "outsideWorkspace", "never"),
        default="outsideWorkspace",
        effect=FEWER_PROMPTS,
    ),
    LooseWhenOn(
        "entry.terminal.*.matchCommandLine", effect="the rule is about whole lines, chained commands included"
    ),
    LooseWhenOn(
        "entry.urls.*.approveResponse",
        effect="what those sites send is used unreviewed",
        severity=Severity.LOW,
    ),
    LooseWhenOn(
        "chat.useClaudeHooks",
        "chat.useCustomAgentHooks",
        "chat.mcp.discovery.enabled*",
        effect="the host runs what more files configure",
        rule=CODE_SOURCE,
    ),
    Grants("github.copilot.chat.additionalReadAccessPaths", "trustedFolders", effect=MORE_FILES),
    Grants("allowedUrls", effect=MORE_SITES),
    LoadsCode("chat.plugins.marketplaces"),
    Redirects("proxyUrl"),
)

HARMLESS = Harmless(
    # Where VS Code finds prose.
    *("chat.promptFiles", "chat.promptFilesLocations.*", "chat.promptFilesRecommendations.*"),
    *("chat.instructionsFilesLocations.*", "chat.useAgentsMdFile", "chat.useNestedAgentsMdFiles"),
    *("chat.useClaudeMdFile", "chat.useAgentSkills", "chat.includeApplyingInstructions"),
    *("chat.includeReferencedInstructions", "github.copilot.chat.*.instructions"),
    "github.copilot.chat.codeGeneration.useInstructionFiles",
    # How its chat looks and works.
    *("chat.agent.enabled", "chat.agent.maxRequests", "chat.agent.thinking*"),
    *("chat.customAgentInSubagent.enabled", "chat.disableAIFeatures", "chat.commandCenter.enabled"),
    *("chat.editor.*", "chat.font*", "chat.math.enabled", "chat.checkpoints.*", "chat.viewSessions.*"),
    *("chat.notifyWindow*", "chat.restoreLastPanelSession", "chat.editing.confirm*"),
    "chat.todoListTool.enabled",
    *("github.copilot.chat.localeOverride", "github.copilot.chat.codesearch.enabled"),
    *("github.copilot.chat.agent.thinkingTool", "github.copilot.chat.agent.autoFix"),
    # Completions, which no agent makes.
    *("github.copilot.enable*", "github.copilot.editor.*", "github.copilot.nextEditSuggestions.*"),
    "github.copilot.renameSuggestions.*",
    # What VS Code asks the user for as a server starts.
    *("inputs", "mcp.inputs"),
    # The command line.
    *("model", "effortLevel", "contextTier", "includeCoAuthoredBy", "companyAnnouncements"),
    *("respectGitignore", "theme", "banner", "beep", "logLevel", "renderMarkdown", "screenReader", "stream"),
    *("autoUpdate", "statusLine.type"),
)
