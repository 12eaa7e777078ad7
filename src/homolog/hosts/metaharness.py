"""MetaHarness: its generator's manifest, its MCP policy, and its own checks of that, under its own ids."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from homolog.hosts.host import Host
from homolog.model.inventory import Flaw, Inventory
from homolog.model.items import Setting
from homolog.read.file import HostFile, config
from homolog.read.settings import add_setting, read_settings
from homolog.semantics.settings import Ceiling, LooseWhenOff, LooseWhenOn
from homolog.syntax.masking import mask

_MANIFEST = ".harness/manifest.json"
_GUARD_IS_OFF = "a guard of the MCP policy is off"

# Each key of the policy, and the finding that it is when it is not so.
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


def mcp_policy(inventory: Inventory) -> dict[str, Any]:
    """Return the keys of the root's policy; nothing if it has none."""
    return {name: setting.value for name, setting in _policies(inventory).get("", {}).items()}


def _read_manifest(file: HostFile) -> None:
    if not file.scope:
        file.harvest.facts["template"] = mask(file.json()["template"].text)


def _read_policy(file: HostFile) -> None:
    root = file.json(comments=False)
    add_setting(root, "policy", True)  # An empty policy is still a policy, and one that guards nothing.
    read_settings(root)


def _policies(inventory: Inventory) -> dict[str, dict[str, Setting]]:
    """Return each scope's policy."""
    found: dict[str, dict[str, Setting]] = defaultdict(dict)
    for setting in inventory.settings:
        if setting.host == HOST.name:
            found[setting.scope][setting.name] = setting
    return found


def _check(inventory: Inventory) -> Iterator[Flaw]:
    policies = _policies(inventory)
    for scope, policy in policies.items():
        yield from _check_policy(scope, policy)
    if not (inventory.repository.template or "" in policies):
        return
    if inventory.servers and "" not in policies:
        yield Flaw("no-policy", _MANIFEST, None, "", "")
    for rule in inventory.permissions:
        if rule.effect == "allow" and rule.name in ("*", "mcp__*", "mcp__*__*"):
            yield Flaw("wildcard-tool-perm", rule.path, rule.line, rule.name, rule.name)
    if floating := inventory.repository.floating:
        yield Flaw("unpinned-deps", "package.json", None, "", ", ".join(floating))


def _check_policy(scope: str, policy: dict[str, Setting]) -> Iterator[Flaw]:
    path = next(iter(policy.values())).path
    switched_on = {name for name, setting in policy.items() if setting.value}
    wrong = {name: rule for name, rule in _MUST_BE_SET.items() if name not in switched_on}
    wrong |= {name: rule for name, rule in _MUST_BE_OFF.items() if name in switched_on}
    for name, rule in wrong.items():
        yield Flaw(rule, path, policy[name].line if name in policy else None, scope, name)


HOST: Host = Host(
    name="metaharness",
    title="MetaHarness",
    sources=(config(_MANIFEST, _read_manifest), config(".harness/mcp-policy.json", _read_policy)),
    settings=(
        LooseWhenOff("defaultDeny", effect=_GUARD_IS_OFF, confines=(True,)),
        LooseWhenOff("policy", "requireApprovalForDangerous", "auditLog", effect=_GUARD_IS_OFF),
        LooseWhenOn(*_MUST_BE_OFF, effect="MCP tools may do this"),
        Ceiling("toolTimeoutMs", "maxToolCallsPerTurn", effect="tools may run for longer"),
    ),
    check=_check,
)
