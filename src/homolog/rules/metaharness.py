"""MetaHarness's checks of its MCP policy, under its own ids."""

from collections.abc import Iterator

from homolog.model.finding import Finding
from homolog.model.inventory import Inventory, Setting
from homolog.rules.catalogue import FINDINGS, finding

_MUST_BE_SET = {
    "defaultDeny": "no-default-deny",
    "requireApprovalForDangerous": "no-approval-gate",
    "auditLog": "no-audit-log",
    "toolTimeoutMs": "no-timeout",
    "maxToolCallsPerTurn": "no-call-budget",
}
_MUST_BE_OFF = {
    "allowShell": "allow-shell",
    "allowNetwork": "allow-network",
    "allowFileWrite": "allow-file-write",
}


def check_policy(inventory: Inventory) -> Iterator[Finding]:
    scopes: dict[str, dict[str, Setting]] = {}
    for setting in inventory.settings:
        if setting.host == "metaharness":
            scopes.setdefault(setting.scope, {})[setting.name] = setting
    for scope, policy in scopes.items():
        on = {name for name, setting in policy.items() if setting.value}
        broken = {name: rule for name, rule in _MUST_BE_SET.items() if name not in on}
        for name, rule in (
            broken | {name: rule for name, rule in _MUST_BE_OFF.items() if name in on}
        ).items():
            line = policy[name].line if name in policy else None
            yield finding(
                rule, next(iter(policy.values())).path, line, f"{FINDINGS[rule].title} ({name})", scope
            )

    if not (inventory.repository.template or "" in scopes):
        return
    if inventory.servers and "" not in scopes:
        yield finding("no-policy", ".harness/manifest.json", None, FINDINGS["no-policy"].title, "")
    for allowed in inventory.permissions:
        if allowed.effect == "allow" and allowed.name in ("*", "mcp__*", "mcp__*__*"):
            message = f"The allow rule {allowed.name} names every tool"
            yield finding("wildcard-tool-perm", allowed.path, allowed.line, message, allowed.name)
    if floating := inventory.repository.floating:
        message = f"These dependencies can change without a commit: {', '.join(floating)}"
        yield finding("unpinned-deps", "package.json", None, message, "")
