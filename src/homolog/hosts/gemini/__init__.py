"""Gemini CLI."""

from functools import partial

from homolog.hosts.gemini.settings import HARMLESS, SETTINGS
from homolog.hosts.host import Host
from homolog.model.items import RuleEffect
from homolog.model.skipped import Content
from homolog.read.file import HostFile, Source, config
from homolog.read.hooks import read_hooks
from homolog.read.node import Node
from homolog.read.permissions import add_call_rules, add_rule
from homolog.read.prompts import (
    Fields,
    add_prompt,
    limit,
    read_agent,
    read_importing_instructions,
    read_plain_skill,
)
from homolog.read.servers import ServerRules
from homolog.read.settings import add_setting, read_frontmatter_settings, read_ignore_file, read_settings
from homolog.semantics.common_settings import Section
from homolog.semantics.decide import USUAL_DEFAULTS, Default, Level
from homolog.semantics.dialects import (
    EVERY_KIND,
    Dialect,
    Globs,
    RuleText,
    regex_or_prefix_globs,
    star_globs,
    whole_tools,
)
from homolog.semantics.events import HookRules
from homolog.semantics.paths import PROJECT
from homolog.semantics.tools import HARMLESS_TOOL, mcp_glob
from homolog.syntax.globs import ANY
from homolog.syntax.masking import mask
from homolog.trees.tree import FILE

_SERVERS = ServerRules()

_TOOL_LISTS: dict[str, RuleEffect] = {"exclude": "deny", "confirmationRequired": "ask", "allowed": "allow"}
_DECISIONS: dict[str, RuleEffect] = {"allow": "allow", "ask_user": "ask", "deny": "deny"}
_AGENT_KEYS = {"description", "model", "kind", "temperature", "max_turns", "timeout_mins", "display_name"}
_POLICY_RANK = 1000  # Policy files outrank the lists in the settings.


def _globs(rule: RuleText) -> Globs:
    if rule.tool == "*":
        return whole_tools(EVERY_KIND, "*")
    match rule.capability:
        case "mcp":
            return (f"mcp:{mcp_glob(rule.tool)}",)
        case "shell":
            return regex_or_prefix_globs(rule.pattern) if rule.pattern else (f"shell:{ANY}",)
        case "fetch" | "search":
            return (f"{rule.capability}:{ANY}",)
        case "read" | "edit" if not rule.restricts:
            return (f"{rule.capability}:{PROJECT}{ANY}", *star_globs(f"tool:{rule.tool} *"))
    # Several tools read or edit, so a guard on one of them leaves the others.
    return star_globs(f"tool:{rule.tool} *")


_DIALECT = Dialect("gemini", _globs)


def _read_tool_lists(root: Node) -> None:
    """Read the lists of tools and servers in a file of settings."""
    for key, effect in _TOOL_LISTS.items():
        add_call_rules(root["tools"].take(key), effect, _DIALECT)
    add_call_rules(root.take("excludeTools"), "deny", _DIALECT)
    add_call_rules(root.take("allowedTools"), "allow", _DIALECT)
    _add_server_rules(root["mcp"].take("excluded"), "deny")
    # These two limit what exists, so they stay as settings, and they also approve what they list.
    add_call_rules(root["tools"]["core"], "allow", _DIALECT)
    _add_server_rules(root["mcp"]["allowed"], "allow")


def follow_context_files(root: Node) -> None:
    for name in (root["context"]["fileName"] or root["contextFileName"]).elements():
        root.file.follow(root.file.scope, Source(name.text, read_importing_instructions))


def read_toml_command(file: HostFile, *, title: str = "Gemini CLI") -> None:
    root = file.toml()
    prompt = root.take("prompt")
    if not prompt:
        file.flaw("unloadable-file", 1, file.stem, f"has no prompt, which {title} requires")
    add_prompt(root, "command", file.stem.replace("/", ":"), prompt.text, prompt.line or 1)


def _add_server_rules(names: Node, effect: RuleEffect) -> None:
    for entry in names.elements():
        add_rule(entry, effect, _DIALECT, f"mcp_{entry.text}_*", None)


def _read_settings(file: HostFile) -> None:
    root = file.json()
    _read_tool_lists(root)
    follow_context_files(root)
    for path in root["policyPaths"].elements():
        found = file.tree.find(file.scope, path.text)
        if found and found.kind is FILE:
            file.follow("", Source(found.path, _read_policies))
        elif found:
            file.follow(found.path, Source("*.toml", _read_policies))
    _SERVERS.read(root.take("mcpServers"))
    read_hooks(root.take("hooks"))
    read_settings(root)


def _read_policies(file: HostFile, *, ignored: str = "") -> None:
    root = file._replace(holds=Content.CONFIGURATION).toml()
    for rule in root.take("rule").elements():
        _read_policy_rule(rule, ignored)
    if not ignored:
        read_settings(root, Section.POLICY_FILE)


def _read_policy_rule(rule: Node, ignored: str) -> None:
    effect = _DECISIONS.get(rule.take("decision").text)
    if effect is None:
        rule.complain("needs a decision: allow, ask_user or deny")
        return
    priority = rule.take("priority").value
    rank = _POLICY_RANK + (priority if isinstance(priority, int) else 0)
    patterns = [prefix.text for prefix in rule.take("commandPrefix").elements()]
    patterns += [f"/{regex.text}/" for regex in (rule.take("commandRegex"), rule["argsPattern"]) if regex]
    server = f"mcp_{rule['mcpName'].text}_" if rule.take("mcpName") else ""
    tools = [server + name.text for name in rule.take("toolName").elements()]
    if not tools:
        tools = [server + ("run_shell_command" if patterns else "*")]
    for tool in tools:
        for pattern in patterns or [""]:
            add_rule(rule, effect, _DIALECT, tool, pattern or None, rank=rank, ignored=ignored)

    rule.take("denyMessage", "deny_message")
    conditions = {node.name: node.value for node in rule.rest()}
    if conditions and not ignored:
        # In a list, so that those of several rules for one tool are all kept.
        name = f"{Section.POLICY_FILE}{effect}.{','.join(tools)}.conditions"
        add_setting(rule, name, [{"patterns": patterns, **conditions}])


def _agent(header: Node) -> Fields:
    _SERVERS.read(header.take("mcp_servers", "mcpServers"))
    tools = limit(header.take("tools"))
    unknown = [node for node in header.rest() if node.name not in _AGENT_KEYS]
    if unknown and header["kind"].text != "remote":
        detail = f"has the unknown key {mask(unknown[0].name)}, so Gemini CLI rejects it"
        header.file.flaw("unloadable-file", unknown[0].line, str(header.file.owner), detail)
    read_frontmatter_settings(header, "agent_card_url", "agent_card_json", "auth")
    return {"tools": tools}


_SOURCES = (
    Source("GEMINI.md", read_importing_instructions),
    Source(".gemini/GEMINI.md", read_importing_instructions),
    Source(".gemini/agents/*.md", partial(read_agent, extras=_agent)),
    Source(".gemini/skills/*/SKILL.md", read_plain_skill),
    Source(".gemini/commands/**/*.toml", read_toml_command),
    config(".gemini/settings.json", _read_settings),
    config(".geminiignore", partial(read_ignore_file, secrets_name="ignore")),
    config(".aiexclude", read_ignore_file),
    config("gemini-extension.json", _read_settings),
    # Read once, like a prompt: a policy that the settings name has been read by now, with its effect.
    Source(
        ".gemini/policies/*.toml",
        partial(_read_policies, ignored="Gemini CLI loads a project's policies only through policyPaths"),
    ),
)

HOST = Host(
    name="gemini",
    title="Gemini CLI",
    sources=_SOURCES,
    folders=(".gemini",),
    dialects=(_DIALECT,),
    defaults=(*USUAL_DEFAULTS, Default(f"search:{ANY}", Level.ALLOW)),
    tools={
        "read": ("read_many_files", "list_directory", "grep_search", "search_file_content", "readfiletool"),
        "edit": ("replace", "writefile", "writefiletool", "edittool"),
        "shell": ("run_shell_command", "shelltool"),
        "search": ("google_web_search",),
        "agent": ("invoke_agent",),
        HARMLESS_TOOL: ("write_todos", "save_memory"),
    },
    settings=SETTINGS,
    harmless=HARMLESS,
    hooks=HookRules(gates=("beforetool",), ticks_per_second=1000),
)
