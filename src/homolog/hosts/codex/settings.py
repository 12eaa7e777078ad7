"""What Codex's settings mean."""

from homolog.model.severity import Severity
from homolog.semantics.common_settings import (
    CODE_SOURCE,
    FEWER_PROMPTS,
    HOOKS_OFF,
    LESS_OFF_LIMITS,
    LOADS_PLUGIN,
    MORE_FILES,
    MORE_SITES,
    NETWORK,
    SANDBOX,
    SEES_SECRETS,
    WIDER_SANDBOX,
)
from homolog.semantics.settings import (
    UNSET,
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

_PROFILES = (":read-only", ":workspace", ":danger-full-access")
_NO_SANDBOX = Alarm("sandbox-disabled")
_SANDBOX_SETTINGS = (
    Ladder(
        "sandbox_mode",
        steps=("read-only", "workspace-write", "danger-full-access"),
        default="workspace-write",
        effect=WIDER_SANDBOX,
        rule=SANDBOX,
        alarm=_NO_SANDBOX,
        confines=("read-only", "workspace-write"),
        overrides="default_permissions",
    ),
    Ladder(
        "default_permissions",
        steps=_PROFILES,
        default=":workspace",
        effect=WIDER_SANDBOX,
        rule=SANDBOX,
        alarm=_NO_SANDBOX,
    ),
    Ladder(
        "permissions.*.extends",
        steps=_PROFILES,
        default=":read-only",
        effect=WIDER_SANDBOX,
        rule=SANDBOX,
        alarm=_NO_SANDBOX,
    ),
    LooseWhenOn("*.network_access", "permissions.*.network.enabled", effect=NETWORK, rule=SANDBOX),
    LooseWhenOff(
        "*.exclude_slash_tmp",
        "*.exclude_tmpdir_env_var",
        effect="temporary folders are writable",
        rule=SANDBOX,
        severity=Severity.LOW,
    ),
    Grants("*.writable_roots", effect=MORE_FILES),
    Ladder(
        "permissions.*.filesystem.*",
        steps=(("deny", "none"), UNSET, "read", "write"),
        default=UNSET,
        effect=MORE_FILES,
        rule=SANDBOX,
    ),
    Ladder(
        "permissions.*.network.domains.*",
        steps=("deny", UNSET, "allow"),
        default=UNSET,
        effect=MORE_SITES,
        rule=SANDBOX,
    ),
    LooseWhenOn("permissions.*.network.allow_*", effect=NETWORK, rule=SANDBOX),
)
_SEES_MORE = "commands see more of the environment"
_OTHER_SETTINGS = (
    Ladder(
        "approval_policy",
        steps=("untrusted", ("on-request", "on-failure"), "never"),
        default="on-request",
        effect="Codex never stops to ask",
        alarm=Alarm("approval-bypassed", Severity.MEDIUM),  # It keeps its sandbox when it stops asking.
    ),
    LooseWhenOn(
        "approval_policy.granular.*",
        default=True,
        effect="such requests are no longer refused",
        severity=Severity.LOW,
    ),
    Ladder(
        "approvals_reviewer",
        steps=("user", ("auto_review", "guardian_subagent")),
        default="user",
        effect="a model approves in the user's place",
    ),
    Ladder(
        "web_search",
        steps=("disabled", "cached", "indexed", "live"),
        default="cached",
        effect="searches reach more of the live web",
    ),
    LooseWhenOn("features.web_search_request", "tools.web_search", effect="searches reach the live web"),
    LooseWhenOff(
        "features.hooks", "features.codex_hooks", default=True, effect=HOOKS_OFF, severity=Severity.HIGH
    ),
    Ladder(
        "shell_environment_policy.inherit", steps=("none", "core", "all"), default="all", effect=_SEES_MORE
    ),
    LooseWhenOn("shell_environment_policy.ignore_default_excludes", effect=SEES_SECRETS),
    Restrictions("shell_environment_policy.exclude", effect=LESS_OFF_LIMITS),
    Limit("shell_environment_policy.include_only", effect=_SEES_MORE),
    RunsCommand("setup.script", "setup.*.script", "cleanup.script", "cleanup.*.script", "actions"),
    RunsCommand("zsh_path", "js_repl_node_path"),
    Limit("entry.host_executable.*", effect="programs at more paths count as the one that rules name"),
    Unordered("auto_review.policy", effect="the model that approves follows other instructions"),
    Ladder(
        "projects.*.trust_level",
        steps=("untrusted", "trusted"),
        default="untrusted",
        effect="that project's own configuration is loaded",
    ),
    Ladder(
        "apps.*approval_mode",
        steps=("prompt", "writes", "auto", "approve"),
        default="auto",
        effect=FEWER_PROMPTS,
    ),
    LooseWhenOn("apps.*.destructive_enabled", default=True, effect="an app's destructive tools can run"),
    LooseWhenOn("plugins.*.enabled", effect=LOADS_PLUGIN, rule=CODE_SOURCE),
    LoadsCode("agents.*.config_file", effect="that file configures an agent"),
    LoadsCode("marketplaces.*.source", "js_repl_node_module_dirs"),
    Redirects("model_provider", "mcp_oauth_callback_url"),
)

SETTINGS = (*_SANDBOX_SETTINGS, *_OTHER_SETTINGS)

HARMLESS = Harmless(
    # The model, and how hard it thinks.
    *("model", "review_model", "model_reasoning_*", "plan_mode_reasoning_effort", "model_verbosity"),
    *("model_supports_reasoning_summaries", "personality", "service_tier", "profiles.*.model"),
    *("profiles.*.model_reasoning_*", "profiles.*.model_verbosity"),
    # What is in its context. The instructions that a key names are read, and judged as such.
    *("model_context_window", "model_auto_compact_*", "compact_prompt", "tool_output_token_limit"),
    *("project_doc_*", "model_instructions_file", "project_root_markers", "include_apps_instructions"),
    *("include_environment_context", "memories.*", "skills.config"),
    # Subagents.
    *("agents.max_*", "agents.job_max_runtime_seconds", "*nickname_candidates"),
    # Features that give it no new reach.
    *("features.multi_agent", "features.multi_agent_v2*", "features.collab", "features.collaboration_modes"),
    *("features.fast_mode", "features.goals", "features.memories", "features.personality"),
    *("features.prevent_idle_sleep", "features.shell_snapshot", "features.shell_tool"),
    *("features.unified_exec", "features.apply_patch_freeform", "features.undo", "features.steer"),
    *("features.view_image", "tools.view_image", "background_terminal_max_timeout"),
    # What the user sees, and housekeeping.
    *("tui.*", "notice.*", "file_opener", "hide_agent_reasoning", "show_raw_agent_reasoning"),
    *("disable_paste_burst", "suppress_unstable_features_warning", "check_for_update_on_startup"),
    *("commit_attribution", "history.*", "ghost_snapshot.*", "analytics.enabled", "feedback.enabled"),
    # In an environment's file.
    *("name", "version"),
)
