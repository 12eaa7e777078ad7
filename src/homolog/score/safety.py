"""The fields for what the agent may do unasked, and what stands in its way."""

from collections import Counter
from collections.abc import Sequence

from homolog.hosts.metaharness import mcp_policy
from homolog.hosts.policies import is_guard, known, meaning, policies
from homolog.model.finding import Finding
from homolog.model.inventory import Inventory
from homolog.model.items import Setting
from homolog.model.severity import Severity
from homolog.rules.catalogue import ABOUT_LOADING
from homolog.score.signal import Signal, tally
from homolog.semantics.danger import danger
from homolog.semantics.settings import Ladder

_EXPOSURE = {"off": 0.0, "local_default_deny": 0.05, "local_permissive": 0.1, "remote": 0.15}
_WORST = {Severity.MEDIUM: 0.1, Severity.HIGH: 0.25}


def tool_safety(inventory: Inventory, findings: Sequence[Finding]) -> Signal:
    kinds = Counter(
        severity for _, severity in {(f.rule, f.severity) for f in findings if f.rule not in ABOUT_LOADING}
    )
    risky = {
        rule.permission.name
        for policy in policies(inventory.permissions).values()
        for rule, request in policy.granted()
        if danger(request).severity >= Severity.MEDIUM
    }
    guarded = any(rule.effect != "allow" and meaning(rule).globs for rule in inventory.permissions)
    return tally(
        [
            (80, "to start"),
            (10 * guarded, "has deny or ask rules"),
            (5 * any(map(is_guard, inventory.hooks)), "a hook can refuse an action"),
            (5 * any(map(_confines, inventory.settings)), "has a sandbox or a default-deny policy"),
            (-30 * kinds[Severity.HIGH], f"kinds of high finding: {kinds[Severity.HIGH]}"),
            (-8 * kinds[Severity.MEDIUM], f"kinds of medium finding: {kinds[Severity.MEDIUM]}"),
            (-min(15, 2 * len(risky)), f"risky allow rules: {len(risky)}"),
        ]
    )


def risk(inventory: Inventory, findings: Sequence[Finding], safety: int) -> Signal:
    worst = max((finding.severity for finding in findings), default=Severity.CLEAN)
    surface = mcp_surface(inventory).value
    points = [
        (0.6 * (1 - safety / 100), f"toolSafety is {safety}"),
        (_WORST.get(worst, 0.0), f"the worst finding is {worst}"),
        (_EXPOSURE[surface], f"the MCP surface is {surface}"),
    ]
    return tally(points, top=1)


def mcp_surface(inventory: Inventory) -> Signal:
    servers = [server for server in inventory.servers if server.enabled]
    policy = mcp_policy(inventory)
    if not servers:
        return Signal("off", ["no server is enabled"])
    if remote := sorted({server.name for server in servers if server.url}):
        return Signal("remote", [f"remote servers: {', '.join(remote[:5])}"])
    whole = any(
        r.effect == "allow" and r.tool.startswith("mcp__") and r.tool.endswith("__*")
        for r in inventory.permissions
    )
    if not policy.get("defaultDeny") and (policy or whole or any(server.approved for server in servers)):
        return Signal("local_permissive", ["local servers, with tools that run unasked"])
    return Signal("local_default_deny", ["local servers, whose tools ask or are denied by default"])


def _confines(setting: Setting) -> bool:
    described = known(setting)
    return isinstance(described, Ladder) and described.confines(setting.value)
