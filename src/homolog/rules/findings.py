"""What is wrong with a harness as it stands. Each check is a pure function of the inventory."""

import json
import re
from collections.abc import Iterable, Iterator

from homolog.model.finding import Finding
from homolog.model.inventory import Hook, Inventory, Item, Permission, Prompt, Server, Setting
from homolog.model.severity import Severity
from homolog.rules.catalogue import finding
from homolog.rules.metaharness import check_policy
from homolog.rules.wording import host_name, identity, shown, who
from homolog.semantics.danger import danger
from homolog.semantics.decide import Level, Policy, policies
from homolog.semantics.downloads import downloads_and_runs
from homolog.semantics.launch import fetched_package
from homolog.semantics.paths import PROJECT
from homolog.semantics.settings import effective, known, runs_command
from homolog.syntax.globs import ANY
from homolog.syntax.masking import SECRET

BY_DEFAULT = "opencode|default"

_GRANTS = "`allowed-tools` approves what it lists, and limits nothing."
_FLAWS = {
    "literal-secret": "Holds what looks like a real credential",
    "download-and-run": "This script, which the host runs by itself, downloads code and runs it",
    "invisible-text": "Holds invisible characters that the model reads: {detail}",
    "stray-character": "Holds a zero-width character: {detail}",
    "not-utf8": "Has bytes that are not UTF-8, which the host reads as garbage",
    "ignored-file": "Not loaded: {detail}",
    "ignored-rule": "Has no effect: {detail}",
}
# A name without a dot is this machine, or a neighbour in its container network.
_LOCAL = (
    r"\w+://(?:[^/@]*@)?(?:[\w-]+|127\.\d+\.\d+\.\d+|\[::1\]|0\.0\.0\.0|host\.docker\.internal"
    r"|[\w.-]+\.localhost)(?:[:/]|$)"
)


def find(inventory: Inventory) -> tuple[Finding, ...]:
    """Return every finding, the worst first."""
    checks = (_permissions, _open_by_default, _settings, _servers, _commands, _secrets, _files, check_policy)
    found = dict.fromkeys(entry for check in checks for entry in check(inventory))
    by_place = sorted(found, key=lambda entry: (entry.path, entry.line or 0, entry.rule, entry.message))
    return tuple(sorted(by_place, key=lambda entry: entry.severity, reverse=True))


def worst(findings: Iterable[Finding]) -> Severity:
    return max((entry.severity for entry in findings), default=Severity.CLEAN)


def _about(item: Item, rule: str, message: str, subject: object, severity: Severity | None = None) -> Finding:
    return finding(rule, item.path, item.line, message, identity(item, subject), severity)


def _permissions(inventory: Inventory) -> Iterator[Finding]:
    for (host, _, owner), policy in policies(inventory.permissions).items():
        reported = set()
        for rule, request in policy.granted():
            severity, action, found = danger(request)
            if found and (rule.permission, found) not in reported:
                reported.add((rule.permission, found))
                # A grant lasts only while its skill or command is in use.
                is_grant = owner.startswith(("skill", "command"))
                severity = min(severity, Severity.MEDIUM) if is_grant else severity
                message = f"{who(rule.permission)} can {action} without asking: {shown(rule.permission.name)}"
                entry = _about(rule.permission, found, message, action, severity)
                yield entry._replace(remedy=f"{_GRANTS} {entry.remedy}") if is_grant else entry
        for permission, (_, _, ignored) in policy.rules:
            if ignored:
                message = f"The {permission.effect} rule {shown(permission.name)} has no effect: {ignored}"
                yield _about(permission, "ignored-rule", message, permission.name)
        if (
            host in ("claude", "cursor")
            and not owner
            and policy.decide(f"read:{PROJECT}.env").level is Level.ALLOW
        ):
            first = next((rule.permission for rule in policy.rules if rule.level is Level.ALLOW), None)
            if first:
                message = f"{who(first)} has permission rules, and none keeps it from reading .env"
                yield _about(first._replace(line=None), "no-secret-guard", message, ".env")


def _open_by_default(inventory: Inventory) -> Iterator[Finding]:
    """OpenCode needs no rule to run a command, so its configuration must have one to stop it."""
    found = policies(rule for rule in inventory.permissions if rule.host == "opencode")
    for item in inventory.items():
        if (
            item.host == "opencode"
            and not isinstance(item, Prompt | Hook)
            and not item.owner
            and not item.scope
        ):
            policy = found.get(("opencode", "", ""), Policy("opencode", []))
            if policy.decide(f"shell:{ANY}") == (Level.ALLOW, None):
                message = "OpenCode runs any shell command without asking, as no rule says otherwise"
                yield finding("unrestricted-shell", item.path, None, message, BY_DEFAULT, Severity.MEDIUM)
            return


def _settings(inventory: Inventory) -> Iterator[Finding]:
    settings = effective(inventory.settings)
    for setting in settings.values():
        meaning = known(setting.host, setting.name)
        if meaning and meaning.is_alarming(setting.value):
            # Codex keeps its sandbox when it stops asking.
            severity = Severity.MEDIUM if setting.name == "approval_policy" else None
            effect = {
                "sandbox-disabled": "nothing confines its commands",
                "approval-bypassed": "it acts without asking",
            }
            message = f"{who(setting)} has {setting.name} set to {shown(setting.value)}, so "
            yield _about(
                setting,
                meaning.alarm,
                message + effect.get(meaning.alarm, meaning.effect),
                setting.name,
                severity,
            )


def _servers(inventory: Inventory) -> Iterator[Finding]:
    loaded = {(server.scope, server.name) for server in inventory.servers if not server.ignored}
    for server in inventory.servers:
        name = f"{host_name(server.host)}'s server {server.name}"
        if server.ignored and (server.scope, server.name) not in loaded:
            yield _about(
                server,
                "ignored-rule",
                f"The server {server.name} is not loaded: {server.ignored}",
                server.name,
            )
        if server.ignored or not server.enabled:
            continue
        package = fetched_package(server.command)
        # Without a version, a package that the project depends on runs at the version in its lockfile.
        if (
            package
            and not package.pinned
            and (package.version or package.name not in inventory.repository.dependencies)
        ):
            message = f"{name} fetches and runs the newest {shown(package.name)} each time it starts"
            yield _about(server, "unpinned-server", message, server.name)
        urls = (
            word for word in (server.url, *server.command) if word.lower().startswith(("http://", "ws://"))
        )
        if url := next((url for url in urls if not re.match(_LOCAL, url)), None):
            yield _about(
                server, "plain-http-server", f"{name} is reached in the clear: {shown(url)}", server.name
            )
        if "*" in server.approved:
            yield _about(
                server, "auto-approved-server", f"Every tool of {name} runs without asking", server.name
            )


def _commands(inventory: Inventory) -> Iterator[Finding]:
    """Check every command that a host runs by itself."""
    commands: list[tuple[Item, str, str]] = [
        *(
            (hook, f"The {hook.name} hook", hook.command)
            for hook in inventory.hooks
            if hook.type == "command"
        ),
        *((s, f"The setting {s.name}", str(s.value)) for s in inventory.settings if runs_command(s.name)),
        *((server, f"The server {server.name}", " ".join(server.command)) for server in inventory.servers),
        *((p._replace(line=run.line), who(p), run.text) for p in inventory.roles for run in p.runs),
    ]
    unpinned = set()
    for item, name, command in commands:
        if downloads_and_runs(command):
            yield _about(
                item, "download-and-run", f"{name} downloads code and runs it: {shown(command)}", command
            )
        elif isinstance(item, Hook | Setting) and "@" in command:
            for package in re.findall(
                r"\b(?:npx|bunx|uvx|dlx) (?:-\S+ )*+(\S+?)@(?:latest|alpha|beta|next)\b", command
            ):
                if (item.path, package) not in unpinned:
                    unpinned.add((item.path, package))
                    message = f"{name} fetches and runs the newest {shown(package)}, with nobody asked"
                    yield _about(item, "unpinned-hook", message, package)


def _secrets(inventory: Inventory) -> Iterator[Finding]:
    for item in inventory.items():
        for where, value in _values(item):
            if SECRET in (text := value if isinstance(value, str) else json.dumps(value)):
                masks = re.findall(rf"{SECRET}[-\w]*>", text)
                yield _about(
                    item, "literal-secret", f"A literal secret is in {where}", f"{item.name}|{where}|{masks}"
                )


def _values(item: Item) -> list[tuple[str, object]]:
    match item:
        case Server():
            named = {
                **item.env,
                **item.headers,
                **item.options,
                "the command": item.command,
                "the URL": item.url,
            }
            return [(f"{name} of the server {item.name}", value) for name, value in named.items()]
        case Hook():
            return [(f"a {item.name} hook", [item.command, item.options])]
        case Permission():
            return (
                [(f"the {item.effect} rule {shown(item.name)}", item.name)] if item.effect == "allow" else []
            )
        case Setting():
            return [(f"the setting {item.name}", item.value)]
        case _:
            return []  # The reader has checked the text of a prompt.


def _files(inventory: Inventory) -> Iterator[Finding]:
    for rule, path, line, subject, detail in inventory.flaws:
        message = _FLAWS.get(rule, "This file {detail}").format(detail=detail)
        yield finding(rule, path, line, message, subject)
    for skipped in inventory.skipped:
        if skipped.unreadable and skipped.reason.startswith(("has ", "is ", "does ")):
            yield finding(
                "unloadable-file", skipped.path, skipped.line, f"This file {skipped.reason}", skipped.path
            )
