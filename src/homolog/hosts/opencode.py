"""OpenCode, in both dialects of its configuration. The last rule that matches wins, so order is kept."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from homolog.hosts.host import Host
from homolog.model.items import Hook
from homolog.read.file import HostFile, Source, config, hooks
from homolog.read.node import Node
from homolog.read.permissions import EFFECTS, add_rule
from homolog.read.prompts import (
    Fields,
    add_prompt,
    read_command,
    read_instructions,
    read_markdown,
    read_plain_skill,
)
from homolog.read.scripts import scripts_in
from homolog.read.servers import ServerRules
from homolog.read.settings import add_setting, read_frontmatter_settings, read_settings
from homolog.semantics.common_settings import LESS_OFF_LIMITS, Section
from homolog.semantics.decide import Default, Level
from homolog.semantics.dialects import (
    Dialect,
    Globs,
    RuleText,
    kinds_named,
    star_globs,
)
from homolog.semantics.events import HookRules
from homolog.semantics.paths import place
from homolog.semantics.settings import (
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
)
from homolog.semantics.tools import HARMLESS_TOOL, UNKNOWN_TOOL
from homolog.syntax.globs import ANY, ONE, from_stars

_SERVERS = ServerRules(has_switch=True)
_AGENT_RANK = 1_000_000  # An agent's rules come after all of the project's.
_MORE_PROVIDERS = "requests can go to more providers"
# The kind of request that each tool makes.
_KINDS = {
    **dict.fromkeys(("bash", "shell"), "shell"),
    **dict.fromkeys(("edit", "write", "patch", "apply_patch", "multiedit"), "edit"),
    **dict.fromkeys(("task", "subagent"), "agent"),
    "read": "read",
    "webfetch": "fetch",
    "websearch": "search",
    "skill": "skill",
    "external_directory": "outside",
}


def _globs(rule: RuleText) -> Globs:
    text = rule.pattern or "*"
    globs: list[str] = []
    for kind in kinds_named(rule.tool, _KINDS):
        is_path = kind in ("read", "edit", "outside") and not text.startswith("*")
        globs += [glob.replace("?", ONE) for glob in star_globs(f"{kind}:{place(text) if is_path else text}")]
    if rule.tool in _KINDS:
        return tuple(globs)
    is_built_in = rule.capability != UNKNOWN_TOOL
    if is_built_in or rule.tool == "*":
        globs += star_globs(f"tool:{rule.tool} {text}")
    if not is_built_in:
        globs.append(f"mcp:{from_stars(rule.tool)}")
    return tuple(globs)


_DIALECT = Dialect("opencode", _globs)


class _Rule(NamedTuple):
    node: Node
    effect: str
    tool: str
    pattern: str = "*"


def _read_permissions(holder: Node) -> None:
    first_rank = _AGENT_RANK if holder.file.owner else 1
    for rank, (node, effect, tool, pattern) in enumerate(_rules(holder), first_rank):
        if effect in EFFECTS:
            add_rule(node, EFFECTS[effect], _DIALECT, tool, None if pattern == "*" else pattern, rank=rank)
        else:
            node.complain("should be allow, ask or deny")


def _rules(holder: Node) -> Iterator[_Rule]:
    """Yield the switches under `tools`, then V1's `permission`, then V2's `permissions`."""
    switches = holder.take("tools")
    if isinstance(switches.value, dict):
        for tool in switches.members():
            yield _Rule(tool, "allow" if tool.flag() else "deny", tool.name)
    elif switches:
        switches.complain("should map each tool to true or false")

    permission = holder.take("permission")
    if isinstance(permission.value, dict):
        for tool in permission.members():
            yield from _rules_of_tool(tool, tool.name)
    else:
        for tool in permission.elements():
            yield from _rules_of_tool(tool, "*" if tool is permission else tool.name)

    for rule in holder.take("permissions").elements():
        action = rule.take("action").text
        yield _Rule(rule, rule.take("effect").text, action, rule.take("resource").text or "*")
        if isinstance(rule.value, dict):
            read_settings(rule, f"{Section.ENTRY}permissions.{action}.")


def _rules_of_tool(node: Node, tool: str) -> list[_Rule]:
    if isinstance(node.value, dict):
        return [_Rule(pattern, pattern.text, tool, pattern.name) for pattern in node.members()]
    return [_Rule(node, node.text, tool)]


def _read_config(file: HostFile) -> None:
    root = file.json()
    _read_permissions(root)
    for entry in root.take("mcp").members():
        is_v2_table = entry.name == "servers" and not entry["type"]
        if is_v2_table:
            _SERVERS.read(entry)
        elif isinstance(entry.value, dict):
            _SERVERS.add(entry)
        else:
            add_setting(entry, f"{Section.ENTRY}mcp.{entry.name}", entry.value)
    for entry in _members(root, "mode", "agent", "agents"):
        header = entry.within(file.owned_by("agent", entry.name))
        text = header.take("prompt", "system")
        add_prompt(header, "agent", entry.name, text.text, text.line or 1, **_agent(header))
    for entry in _members(root, "command", "commands"):
        header = entry.within(file.owned_by("command", entry.name))
        text = header.take("template")
        add_prompt(header, "command", entry.name, text.text, text.line or 1, **_command(header))
    for pattern in root["instructions"].elements():
        if "://" in pattern.text:
            add_setting(pattern, f"{Section.ENTRY}instructions", [pattern.text])
        elif pattern.text.endswith((".md", ".mdc", ".txt")):
            file.follow(file.scope, Source(pattern.text.removeprefix("./"), read_instructions))
    read_settings(root)


def _members(root: Node, *keys: str) -> list[Node]:
    return [member for key in keys for member in root.take(key).members()]


def _read_agent(file: HostFile) -> None:
    read_markdown(file, "agent", file.stem, _agent)


def _agent(header: Node) -> Fields:
    _read_permissions(header)
    switch = header.take("disable", "disabled")
    if switch.flag():
        add_setting(switch, "disable", True)
    return {}


def _command(header: Node) -> Fields:
    if header["agent"].text == "plan":
        read_frontmatter_settings(header, "agent")
    return {}


def _read_plugin(file: HostFile) -> None:
    """OpenCode has no hooks to configure. It loads code, which can see and refuse every call."""
    scripts = scripts_in(file, file.path)
    file.add(Hook(*file.at("plugin", 1), type="plugin", command=file.relative, scripts=scripts))


HOST = Host(
    name="opencode",
    title="OpenCode",
    sources=(
        *(Source(f".opencode/{name}/**/*.md", _read_agent) for name in ("agent", "agents", "mode", "modes")),
        *(
            Source(f".opencode/{name}/**/*.md", partial(read_command, extras=_command))
            for name in ("command", "commands")
        ),
        *(Source(f".opencode/{name}/**/SKILL.md", read_plain_skill) for name in ("skill", "skills")),
        config("opencode.json", _read_config),
        config("opencode.jsonc", _read_config),
        config(".opencode/opencode.json", _read_config),
        config(".opencode/opencode.jsonc", _read_config),
        *(
            hooks(f".opencode/{name}/*.{ending}", _read_plugin)
            for name in ("plugin", "plugins", "tool", "tools")
            for ending in ("js", "ts")
        ),
    ),
    folders=(".opencode",),
    dialects=(_DIALECT,),
    defaults=(
        Default(ANY, Level.ALLOW),
        Default(f"outside:{ANY}", Level.UNSET),
        Default(f"read:{ANY}.env", Level.UNSET),
        Default(f"read:{ANY}.env.{ANY}", Level.UNSET),
        Default(f"read:{ANY}.env.example", Level.ALLOW),
    ),
    tools={HARMLESS_TOOL: ("question", "doom_loop")},
    built_in_agents=("build", "plan", "general", "explore"),
    settings=(
        LoadsCode("plugin", "plugins", "provider.*.npm"),
        Ladder(
            "default_agent",
            steps=("plan", "build"),
            default="build",
            effect="sessions start with an agent that can do more",
        ),
        Ladder(
            "frontmatter.agent",
            steps=("plan", "build"),
            default="build",
            effect="the command runs with more tools",
        ),
        LooseWhenOff("disable", effect="this agent can run"),
        LooseWhenOn("autoshare", effect="sessions are published"),
        Ladder(
            "share", steps=("disabled", "manual", "auto"), default="manual", effect="sessions are published"
        ),
        RunsCommand("experimental.hook.*", "shell"),
        Restrictions(
            "policies", "experimental.policies", "experimental.primary_tools", effect=LESS_OFF_LIMITS
        ),
        Grants("entry.instructions", "skills.urls", effect="the agent follows whatever is served there"),
        Restrictions("disabled_providers", effect=_MORE_PROVIDERS),
        Limit("enabled_providers", effect=_MORE_PROVIDERS),
        Redirects("provider.*.api", "provider.*.enterpriseUrl", "enterprise.url", "server.hostname"),
        Grants("server.cors", effect="those sites can drive the agent"),
    ),
    harmless=Harmless(
        # Models.
        *("model", "small_model", "provider.*.name", "provider.*.whitelist", "provider.*.blacklist"),
        *("provider.*.options.timeout", "provider.*.options.*Timeout", "provider.*.options.setCacheKey"),
        *("provider.*.models.*.limit.*", "provider.*.models.*.cost.*", "provider.*.models.*.modalities.*"),
        *("provider.*.models.*.reasoning*", "provider.*.models.*.tool_call"),
        "provider.*.models.*.temperature",
        # What is in its context, and which files it attends to.
        *("instructions", "compaction.*", "tool_output.*", "attachment.*", "subagent_depth", "snapshot"),
        *("watcher.ignore", "formatter.*.extensions", "formatter.*.disabled"),
        *("lsp.*.extensions", "lsp.*.disabled"),
        # What the user sees, and housekeeping.
        *("theme", "layout", "tui.*", "keybinds.*", "username", "logLevel", "autoupdate", "server.port"),
        *("experimental.batch_tool", "experimental.chatMaxRetries"),
        *("experimental.disable_paste_summary", "experimental.mcp_timeout"),
    ),
    hooks=HookRules(gates=("plugin",)),
)
