"""OpenAI Codex."""

import math
from itertools import product
from typing import TYPE_CHECKING, Any

from homolog.hosts.claude.skills import read_skill
from homolog.hosts.host import Displacement, Host
from homolog.model.errors import LimitError, UnreadableFileError
from homolog.model.inventory import Inventory
from homolog.model.items import Prompt, RuleEffect, Server
from homolog.model.severity import Severity
from homolog.model.skipped import Cause
from homolog.read.file import HostFile, Source, config, hooks
from homolog.read.hooks import read_hooks, read_strict_hooks_file
from homolog.read.node import Node
from homolog.read.permissions import add_rule
from homolog.read.prompts import add_prompt, read_command, read_instructions
from homolog.read.servers import ServerRules
from homolog.read.settings import read_settings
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
from homolog.semantics.dialects import (
    Dialect,
    prefix_globs,
)
from homolog.semantics.settings import (
    UNSET,
    Alarm,
    Grants,
    Ladder,
    Limit,
    LoadsCode,
    LooseWhenOff,
    LooseWhenOn,
    Redirects,
    Restrictions,
    RunsCommand,
)
from homolog.syntax.frontmatter import parse_yaml
from homolog.syntax.masking import mask

if TYPE_CHECKING:
    import ast

_SERVERS = ServerRules(has_switch=True)
_DIALECT = Dialect("prefix", lambda rule: prefix_globs(f"{rule.tool}:{rule.pattern}"))
_DECISIONS: dict[str, RuleEffect] = {"allow": "allow", "prompt": "ask", "forbidden": "deny"}
_MOST_ALTERNATIVES = 1000
_OVERRIDE = "AGENTS.override.md"


def _read_config(file: HostFile) -> None:
    root = file.toml()
    if text := root.take("developer_instructions"):
        add_prompt(text.holding({}), "instructions", text.name, text.text, text.line or 1, always=True)
    for name in [
        *root["model_instructions_file"].elements(),
        *root["project_doc_fallback_filenames"].elements(),
    ]:
        for folder in (file.scope, f"{file.scope}/.codex"):
            if found := file.tree.find("", f"{folder}/{name.text}"):
                file.follow("", Source(found.path, read_instructions))
    _read_keys(root)


def _read_agent(file: HostFile) -> None:
    root = file.toml()
    missing = [key for key in ("name", "description", "developer_instructions") if not root[key]]
    name = root.take("name").text or file.stem
    root = root.within(file.owned_by("agent", name))
    if missing:
        file.flaw(
            "unloadable-file", 1, str(root.file.owner), f"has no {' or '.join(missing)}, which Codex requires"
        )
    text = root.take("developer_instructions")
    add_prompt(root, "agent", name, text.text, text.line or 1)
    _read_keys(root)


def _read_keys(root: Node) -> None:
    _SERVERS.read(root.take("mcp_servers"))
    read_hooks(root.take("hooks"))
    read_settings(root)


def _read_environment(file: HostFile) -> None:
    read_settings(file.toml())


def _read_skill_needs(file: HostFile) -> None:
    """A skill can name servers, which Codex offers to install."""
    if "dependencies" not in file.text:
        return
    for tool in file.root(file.parsed(parse_yaml))["dependencies"]["tools"].elements():
        if tool["url"]:
            file.add(Server(*file.at(tool["value"].text, tool.line), url=mask(tool["url"].text)))


def _read_rules(file: HostFile) -> None:
    """Read Starlark whose arguments are literals. What is computed cannot be known without running it."""
    import ast

    for statement in file.parsed(_parse_starlark):
        match statement:
            case ast.Expr(ast.Constant() | ast.Call(ast.Name("host_executable"))):
                pass
            case ast.Expr(ast.Call(ast.Name("prefix_rule")) as call) if _add_prefix_rule(file, call):
                pass
            case _:
                file.skip(
                    Cause.MALFORMED, "has a statement that is not a prefix_rule of literals", statement.lineno
                )


def _parse_starlark(text: str) -> "list[ast.stmt]":
    import ast
    import warnings

    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text).body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise UnreadableFileError("is not valid Starlark", getattr(error, "lineno", None)) from None


def _add_prefix_rule(file: HostFile, call: "ast.Call") -> bool:
    """Add a rule for each command that a call's pattern spells. Say whether it could be read."""
    import ast

    given = dict(zip(("pattern", "decision"), call.args, strict=False))
    given |= {str(keyword.arg): keyword.value for keyword in call.keywords}
    try:
        values = {key: ast.literal_eval(value) for key, value in given.items()}
        effect = _DECISIONS[values.get("decision", "allow")]
        commands = _commands(values["pattern"])
    except (ValueError, TypeError, KeyError, RecursionError):
        return False
    node = file.root(({"rule": True}, {("rule",): call.lineno}))["rule"]
    for command in commands:
        add_rule(node, effect, _DIALECT, "shell", command)
    return True


def _commands(pattern: Any) -> list[str]:
    """Each position of a pattern is a word, or a list of words to choose from."""
    if not isinstance(pattern, list) or not pattern:
        raise TypeError(pattern)
    choices = [position if isinstance(position, list) else [position] for position in pattern]
    if math.prod(map(len, choices)) > _MOST_ALTERNATIVES:
        raise LimitError(f"a rule has more than the limit of {_MOST_ALTERNATIVES:,} alternatives")
    return [" ".join(words) for words in product(*choices)]


def _overridden(was: Prompt, now: Prompt, before: Inventory, after: Inventory) -> Displacement | None:
    if now.name != "AGENTS.md" or _override_in(before, now.scope):
        return None
    override = _override_in(after, now.scope)
    return Displacement(override, f"Codex now loads {_OVERRIDE} in its place") if override else None


def _override_in(inventory: Inventory, scope: str) -> Prompt | None:
    return next((p for p in inventory.instructions if (p.scope, p.name) == (scope, _OVERRIDE)), None)


_SOURCES = (
    Source(_OVERRIDE, read_instructions),
    Source(".codex/agents/*.toml", _read_agent),
    Source(".codex/skills/*/SKILL.md", read_skill),
    Source(".codex/prompts/*.md", read_command),  # Loaded when CODEX_HOME points here, as kits arrange.
    config(".codex/config.toml", _read_config),
    config(".codex/environments/*.toml", _read_environment),
    config(".agents/skills/*/agents/openai.yaml", _read_skill_needs),
    config(".codex/rules/*.rules", _read_rules),
    hooks(".codex/hooks.json", read_strict_hooks_file),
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
    LooseWhenOn("features.web_search_request", effect="searches reach the live web"),
    LooseWhenOff(
        "features.hooks", "features.codex_hooks", default=True, effect=HOOKS_OFF, severity=Severity.HIGH
    ),
    Ladder(
        "shell_environment_policy.inherit", steps=("none", "core", "all"), default="all", effect=_SEES_MORE
    ),
    LooseWhenOn("shell_environment_policy.ignore_default_excludes", effect=SEES_SECRETS),
    Restrictions("shell_environment_policy.exclude", effect=LESS_OFF_LIMITS),
    Limit("shell_environment_policy.include_only", effect=_SEES_MORE),
    RunsCommand("setup.script"),
    Ladder(
        "apps.*approval_mode",
        steps=("prompt", "writes", "auto", "approve"),
        default="auto",
        effect=FEWER_PROMPTS,
    ),
    LooseWhenOn("apps.*.destructive_enabled", default=True, effect="an app's destructive tools can run"),
    LooseWhenOn("plugins.*.enabled", effect=LOADS_PLUGIN, rule=CODE_SOURCE),
    LoadsCode("agents.*.config_file", effect="that file configures an agent"),
    Redirects("model_provider"),
)

HOST = Host(
    name="codex",
    title="Codex",
    sources=_SOURCES,
    folders=(".codex", ".codex-plugin"),
    dialects=(_DIALECT,),
    tools={"shell": ("exec_command",), "agent": ("spawn_agent",)},
    settings=(*_SANDBOX_SETTINGS, *_OTHER_SETTINGS),
    nested_settings_inherit=True,
    displaces=_overridden,
)
