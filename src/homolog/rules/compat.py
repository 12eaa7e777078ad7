"""What a plugin needs of a harness, and whether the harness has it and allows it.

A plugin has no field for its needs. They are read from its agents' tool limits, its skills' approvals, the
commands that its skills run and the MCP tools that its prompts name.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import Any, Literal, NamedTuple, TypeVar

from homolog.model.facts import fact
from homolog.model.inventory import Hook, Inventory, Item, Permission, Prompt, Server, Setting, Skipped, place
from homolog.read.permissions import split_call
from homolog.semantics.decide import Level, Policy, Rule
from homolog.semantics.dialects import meaning
from homolog.semantics.shell import simple_commands
from homolog.semantics.tools import capability, mcp_glob
from homolog.syntax.globs import covers, from_stars, head, is_wild, literal, meet, spell

T = TypeVar("T", bound=Item)
How = Literal["lists", "approves", "runs", "names", "brings"]

_GROUPS = ("agents", "skills", "commands", "servers", "permissions", "hooks", "settings")
_HOST_SERVERS = ("ide", "claude-in-chrome")  # The host starts these itself.
_PLACEHOLDER = re.compile(r"(?i)(?:(?:my|your|some|example)[-_]?)?(?:mcp[-_]?)?(?:server)?[-_]?(?:name)?")
# The host matches its rules against what these wrap.
_WRAPPERS = re.compile(r"(?:(?:\w+=\S*|timeout \S+|time|nice|nohup|command|builtin|noglob|xargs) +(?!-))*")


class Need(NamedTuple):
    tool: str  # As the plugin writes it, such as "Bash(terraform plan *)".
    how: How
    by: str  # The label of the part that needs it.
    path: str
    line: int | None


class Unmet(NamedTuple):
    """A tool that the plugin would not get, or not freely, with every part that needs it."""

    tool: str
    reason: str
    needs: tuple[Need, ...]
    server: str | None = None
    rule: Permission | Setting | None = None  # What stands in the way, in the harness.


class Clash(NamedTuple):
    kind: str
    name: str
    path: str  # In the plugin.
    existing: str  # The place in the harness.
    identical: bool


class Fit(NamedTuple):
    missing: list[Unmet]
    denied: list[Unmet]
    restricted: list[Unmet]  # Asked about, denied in part, or unknown. The plugin may still work.

    @property
    def compatible(self) -> bool:
        return not (self.missing or self.denied)


def shipped(plugin: Inventory) -> Inventory:
    """Leave out what serves the plugin's own development: installing it copies no project configuration."""

    def kept(items: tuple[T, ...]) -> tuple[T, ...]:
        return tuple(
            item
            for item in items
            if item.host == "claude" and not item.scope and not item.path.startswith(".claude/")
        )

    groups: dict[str, Any] = {group: kept(getattr(plugin, group)) for group in _GROUPS}
    parts = plugin._replace(instructions=(), **groups)
    # A manifest may also point into .claude/, and then that is all there is.
    return parts if plugin.repository.plugin and (parts.roles or parts.servers or parts.hooks) else plugin


def installed(plugin: Inventory, name: str, harness: Inventory) -> Inventory:
    """Return the harness with the plugin in it. As in the host, a part that clashes gets a prefix."""
    taken = {(clash.kind, clash.name) for clash in clashes(plugin, harness)}

    def renamed(kind: str, part: str) -> str:
        return f"{name}:{part}" if (kind, part) in taken else part

    def moved(item: Item) -> Item:
        changes: dict[str, Any] = {"scope": ""}
        if isinstance(item, Prompt | Server):
            changes["name"] = renamed(_kind(item), item.name)
        if not isinstance(item, Prompt) and item.owner:
            kind, _, part = item.owner.partition(":")
            changes["owner"] = f"{kind}:{renamed(kind, part)}" if part else kind
        return item._replace(**changes)

    groups: dict[str, Any] = {
        group: (*getattr(harness, group), *map(moved, getattr(plugin, group))) for group in _GROUPS
    }
    paths = {item.path for item in plugin.items()}
    flaws = tuple(flaw for flaw in plugin.flaws if flaw.path in paths)
    return harness._replace(**groups, flaws=harness.flaws + flaws)


def clashes(plugin: Inventory, harness: Inventory) -> list[Clash]:
    """Find the names in use on both sides. Skills and commands share one set of names."""
    existing = {part.role.lower(): part for part in reversed(_parts(harness))}
    found = {
        (_kind(ours), ours.name): Clash(
            _kind(ours), ours.name, ours.path, place(theirs.path, theirs.line), fact(ours) == fact(theirs)
        )
        for ours in _parts(plugin)
        if (theirs := existing.get(ours.role.lower()))
    }
    return sorted(found.values())


def needs(plugin: Inventory) -> dict[str, tuple[Need, ...]]:
    """Gather the plugin's needs by tool."""
    by_tool: dict[str, dict[str, Need]] = {}
    for need in _needs(plugin):
        by_tool.setdefault(need.tool, {}).setdefault(need.by, need)
    return {tool: tuple(found.values()) for tool, found in sorted(by_tool.items())}


def hosts_for(plugin: Inventory, harness: Inventory) -> list[str]:
    """Name the hosts that would load the plugin: its own if the harness uses one, else the harness's."""
    ours, theirs = (set(inventory.hosts) - {"shared"} for inventory in (plugin, harness))
    return sorted(ours & theirs or theirs or ours)


def unread_policy(harness: Inventory, hosts: list[str]) -> Skipped | None:
    """Find a file of these hosts' root configuration that could not be read, and may deny anything."""
    starts = tuple(start for host in hosts for start in (f".{host}/", f"{host}."))
    configuration = (s for s in harness.skipped if s.path.startswith(starts) and s.path.count("/") < 2)
    return next((s for s in configuration if s.unreadable and not s.path.endswith(".md")), None)


def fit(plugin: Inventory, name: str, harness: Inventory) -> Fit:
    site = _Site(plugin, name, harness)
    found = Fit([], [], [])
    for tool, wanted in needs(plugin).items():
        if capability(tool) == "mcp" and (reason := site.absence(tool)):
            found.missing.append(Unmet(tool, reason, wanted, spell(_server_and_tool(tool)[0])))
        if obstacle := site.obstacle(tool, wanted):
            (found.denied if obstacle[0] else found.restricted).append(obstacle[1])
    found.denied.extend(site.switched_off())
    return found


def _needs(plugin: Inventory) -> Iterator[Need]:
    for rule in plugin.permissions:
        if rule.effect == "allow" and rule.dialect == "claude":
            yield Need(rule.name, "approves", rule.owner or "settings", rule.path, rule.line)
    for prompt in plugin.roles:
        at = (prompt.label, prompt.path, prompt.line)
        yield from (
            Need(tool, "lists", prompt.label, prompt.path, prompt.tools_line) for tool in prompt.tools or ()
        )
        for tool in prompt.calls:
            if not _PLACEHOLDER.fullmatch(_server_and_tool(tool)[0]):
                yield Need(tool, "names", *at)
        for text, line in prompt.runs:
            for part in simple_commands(text):
                command = _WRAPPERS.sub("", part, count=1)
                yield Need(f"Bash({command})", "runs", prompt.label, prompt.path, line)
        if prompt.kind == "agent":
            yield Need(f"Agent({prompt.name})", "brings", *at)
    for server in plugin.servers:
        yield Need(
            f"mcp__{as_tool(server.name)}", "brings", f"server:{server.name}", server.path, server.line
        )


class _Site:
    """A harness as one plugin would find it: at its root, on the hosts that would load the plugin."""

    def __init__(self, plugin: Inventory, name: str, harness: Inventory) -> None:
        self.plugin, self.name, self.harness = plugin, name, harness
        self.hosts = hosts_for(plugin, harness)
        rules = list(self._in_force(harness.permissions))
        self.policies = [Policy(host, (rule for rule in rules if rule.host == host)) for host in self.hosts]
        denials = (rule for policy in self.policies for rule in policy.rules if rule.level is Level.DENY)
        self.denied = sorted(
            ((glob, rule) for rule in denials for glob in rule.meaning.globs), key=itemgetter(0)
        )
        self.settings = {setting.name: setting for setting in self._in_force(harness.settings)}
        self.prefix = as_tool(f"plugin_{name}_")
        self.own = {as_tool(server.name) for server in plugin.servers if not server.ignored}

    def _in_force(self, items: Iterable[Any]) -> Iterator[Any]:
        return (item for item in items if item.host in self.hosts and not item.scope and not item.owner)

    def absence(self, tool: str) -> str:
        """Say why an MCP tool would not be there, or nothing if it would."""
        server, name = _server_and_tool(tool)
        enabled = (
            key.removeprefix("enabledPlugins.").partition("@")[0]
            for key, setting in self.settings.items()
            if key.startswith("enabledPlugins.") and setting.value
        )
        if (
            is_wild(server)
            or server in _HOST_SERVERS
            or server.removeprefix(self.prefix) in self.own
            or server.startswith(tuple(as_tool(f"plugin_{other}_") for other in enabled))
        ):
            return ""
        reasons = [self._unusable(s, name) for s in self.harness.servers if as_tool(s.name) == server]
        return "" if "" in reasons else next(iter(reasons), f"no server named {server} is declared")

    def _unusable(self, server: Server, tool: str) -> str:
        subject = f"the server {server.name} in {server.path}"
        if server.host not in (*self.hosts, "shared"):
            return f"{subject} is for {server.host}, not {' or '.join(self.hosts)}"
        if server.scope or server.owner:
            return f"{subject} is only for {server.owner or server.scope + '/'}"
        if server.ignored:
            return f"{subject} is not loaded: {server.ignored}"
        switches = ("disabledMcpjsonServers", "disabledMcpServers", "deniedMcpServers")
        if not server.enabled or any(self._lists(switch, server.name) for switch in switches):
            return f"{subject} is switched off"
        offered = server.tools is None or any(meet(from_stars(name), tool) for name in server.tools)
        if not offered or any(covers(from_stars(name), tool) for name in server.withheld):
            return f"{subject} is set up without this tool"
        return ""

    def _lists(self, key: str, server: str) -> bool:
        listed = self.settings[key].value if key in self.settings else None
        return isinstance(listed, list) and (server in listed or {"serverName": server} in listed)

    def obstacle(self, tool: str, wanted: tuple[Need, ...]) -> tuple[bool, Unmet] | None:
        """Find what most stands in a tool's way, and say whether it rules the tool out."""

        def by_rule(rule: Rule, effect: str) -> Unmet:
            return Unmet(tool, f"{rule.permission.name} {effect}", wanted, rule=rule.permission)

        spellings = list(self._requests(tool, wanted))
        decided = [
            [p.decide(request) for request in requests] for p in self.policies for requests in spellings
        ]
        for level, effect in ((Level.DENY, "denies it"), (Level.ASK, "makes it ask each time")):
            for decisions in decided:
                if all(d.level <= level for d in decisions) and (rule := decisions[0].rule):
                    mode = self.settings.get("permissions.defaultMode")
                    if level is Level.ASK and mode and mode.value == "dontAsk":
                        return True, by_rule(rule, "would ask, and the mode dontAsk refuses instead")
                    return level is Level.DENY, by_rule(rule, effect)
        # Any deny rule takes a part of a whole tool such as Bash, so only a narrower need is worth a word.
        if split_call(tool)[1] not in (None, "*") or capability(tool) == "mcp":
            requests = [request for requests in spellings for request in requests]
            for request in requests:
                # Only a glob that starts as the request does can be a part of it, and those lie together.
                first, last = (
                    bisect_left(self.denied, head(request) + end, key=itemgetter(0))
                    for end in ("", "\U0010ffff")
                )
                for glob, rule in self.denied[first:last]:
                    if covers(request, glob):
                        return False, by_rule(rule, "denies part of it")
        if capability(tool) == "unknown":
            return False, Unmet(tool, "no host that homolog knows has a tool of this name", wanted)
        return None

    def _requests(self, tool: str, wanted: tuple[Need, ...]) -> Iterator[list[str]]:
        """Yield each way that a rule could refer to a tool, as the requests that make it up."""
        name, pattern = split_call(tool)
        if capability(tool) == "mcp":
            server, member = _server_and_tool(tool)
            bare = server.removeprefix(self.prefix)
            for alias in (bare, self.prefix + bare) if bare in self.own else (server,):
                yield [f"mcp:{alias}/{member}"]
        elif all(need.how == "runs" for need in wanted):
            yield [f"shell:{literal(pattern or '')}"]
        elif wanted[0].how == "brings":
            yield from ([f"agent:{literal(alias)}"] for alias in (str(pattern), f"{self.name}:{pattern}"))
        else:
            # Write, for one, is governed both by the rules for Edit and by a rule that names it.
            yield [f"tool:{literal(name)}"]
            governor = {"edit": "Edit", "read": "Read"}.get(capability(name), name)
            if globs := meaning(
                Permission("claude", "", tool, "", None, "allow", "claude", governor, pattern)
            ).globs:
                yield [glob for glob in globs if glob.partition(":")[0] == globs[0].partition(":")[0]]

    def switched_off(self) -> Iterator[Unmet]:
        """Yield what a setting, not a rule, keeps from running."""
        hooks = [_hook_need(hook) for hook in self.plugin.hooks]
        runs = [Need("", "runs", p.label, p.path, p.runs[0].line) for p in self.plugin.roles if p.runs]
        for key, what, wanted in (
            ("disableAllHooks", "hooks", hooks),
            ("disableSkillShellExecution", "commands run by skills", runs),
        ):
            if wanted and key in self.settings and self.settings[key].value is True:
                yield Unmet(what, f"{key} turns them off", tuple(wanted), rule=self.settings[key])
        for server in self.plugin.servers:
            if self._lists("deniedMcpServers", server.name):
                need = Need("", "brings", f"server:{server.name}", server.path, server.line)
                rule = self.settings["deniedMcpServers"]
                yield Unmet(f"mcp__{server.name}", "deniedMcpServers lists it", (need,), server.name, rule)


def _hook_need(hook: Hook) -> Need:
    return Need("", "brings", f"hook:{hook.name}", hook.path, hook.line)


def _server_and_tool(tool: str) -> tuple[str, str]:
    server, _, name = mcp_glob(split_call(tool)[0]).partition("/")
    return server, name


def as_tool(server: str) -> str:
    """Spell a server's name as it appears in the names of its tools."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", server)


def _parts(inventory: Inventory) -> list[Prompt | Server]:
    return [*inventory.roles, *inventory.servers]


def _kind(part: Prompt | Server) -> str:
    return part.kind if isinstance(part, Prompt) else "server"
