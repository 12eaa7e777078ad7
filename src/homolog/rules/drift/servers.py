"""MCP servers: which exist, what they run, what they are given, and how far they are trusted."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from homolog.model.change import Change, Direction
from homolog.model.inventory import Inventory, Server
from homolog.model.severity import Severity
from homolog.rules.drift.catalogue import HIGH, INFO, LOW, MEDIUM, change
from homolog.rules.wording import shown, who
from homolog.semantics.danger import tool_danger
from homolog.semantics.launch import fetched_package
from homolog.semantics.settings import entries
from homolog.semantics.variables import variable_effect
from homolog.syntax.globs import from_stars
from homolog.syntax.masking import SECRET, is_secret_name

_ASKING = ("prompt", "writes", "auto", "approve")  # Codex's modes, the strictest first.
_COSMETIC = (
    r"(?i)timeout|description|^name$|^required$|alwaysLoad|^gallery$|^version$|^note|comment|^disabled$"
    r"|^enabled$|^dev$|^transport$"
)
_NOISE = r" (?:-y|--yes|--verbose|--quiet|--debug|--log-?level[ =]\w+)(?!\S)"
_RESTRICTING = r"--(?:read-?only|isolated|headless|sandbox|restricted|safe(?:-mode)?|dry-run)(?:=true)?"


def changes(before: Inventory, after: Inventory) -> Iterator[Change]:
    old, new = _by_identity(before.servers), _by_identity(after.servers)
    for key, server in new.items():
        was = old.get(key)
        if was is None or (_loads(server) and not _loads(was)):
            state = "has a new server" if was is None else "now loads the server"
            message = f"{who(server)} {state} {server.name}: {shown(_address(server))}"
            direction: Direction = "widened" if server.enabled else "changed"
            message += "" if server.enabled else " (switched off)"
            yield change(
                "server-added",
                direction,
                MEDIUM if server.enabled else LOW,
                server,
                message,
                None,
                _spelled(server),
            )
        elif _loads(was) and not _loads(server):
            message = f"{who(server)} no longer loads the server {server.name}"
            yield change("server-narrowed", "narrowed", INFO, server, message, _spelled(was), None)
        else:
            for found in (*_launch(was, server), *_variables(was, server), *_trust(was, server)):
                yield found if server.enabled else found._replace(severity=min(found.severity, LOW))
    for key in old.keys() - new.keys():
        message = f"{who(old[key])} no longer has the server {old[key].name}"
        yield change(
            "server-narrowed", "narrowed", INFO, old[key], message, _spelled(old[key]), None, gone=True
        )


def _by_identity(servers: Iterable[Server]) -> dict[tuple[object, ...], Server]:
    """Two files of one host may each declare a name. Each is followed, the one that loads first."""
    found: dict[tuple[object, ...], Server] = {}
    repeats: dict[tuple[str, ...], int] = {}
    for server in sorted(servers, key=lambda server: not _loads(server)):
        key = (server.host, server.scope, server.owner, server.name)
        repeats[key] = repeats.get(key, 0) + 1
        found[*key, repeats[key]] = server
    return found


def _loads(server: Server) -> bool:
    return server.enabled and not server.ignored


def _address(server: Server) -> str:
    return " ".join(filter(None, (server.url, *server.command)))


def _spelled(server: Server) -> dict[str, Any]:
    fields = ("command", "url", "env", "headers", "approved", "options")
    values = {field: getattr(server, field) for field in fields}
    return {
        field: list(value) if isinstance(value, tuple) else value for field, value in values.items() if value
    }


def _report(
    rule: str, direction: Direction, severity: Severity, server: Server, text: str, was: Any, now: Any
) -> Change:
    return change(
        rule, direction, severity, server, f"{who(server)}: the server {server.name} {text}", was, now
    )


def _launch(was: Server, now: Server) -> Iterator[Change]:
    old, new = (tuple(re.sub(_NOISE, "", " ".join(side.command)).split()) for side in (was, now))
    if (old, was.url.rstrip("/")) == (new, now.url.rstrip("/")):
        return
    direction: Direction = "changed"
    severity = MEDIUM
    if old == new and was.url.replace("http://", "https://", 1) == now.url:
        direction, severity = "narrowed", INFO
    elif was.url == now.url and (verdict := _same_program(old, new)):
        direction, severity = verdict
    elif _secret_moved_out(_address(was), _address(now)):
        direction, severity = "narrowed", INFO
    text = f"went from {shown(_address(was))} to {shown(_address(now))}"
    yield _report("server-swapped", direction, severity, now, text, _address(was), _address(now))


def _same_program(old: tuple[str, ...], new: tuple[str, ...]) -> tuple[Direction, Severity] | None:
    """Judge a command that differs only in its version, or in flags that restrict it."""
    a, b = fetched_package(old), fetched_package(new)
    verdict: tuple[Direction, Severity] = ("narrowed", INFO)
    if a and b and a.name == b.name and a.version != b.version:
        old, new = old[: a.position] + old[a.position + 1 :], new[: b.position] + new[b.position + 1 :]
        numbers = [[int(part) for part in re.findall(r"\d{1,9}", side.version)] for side in (a, b)]
        is_upgrade = "." in a.version and (
            b.version.startswith("sha256:") or ("." in b.version and numbers[1] > numbers[0])
        )
        if a.pinned:
            verdict = ("changed", LOW if is_upgrade else MEDIUM) if b.pinned else ("widened", MEDIUM)
        elif not b.pinned:
            verdict = ("changed", LOW)
    kept = tuple(word for word in new if word in old or not re.fullmatch(_RESTRICTING, word))
    # The folders at the end of a command are those that it serves, so fewer is less.
    folders = old[max(1, len(kept) - 1) :]
    has_fewer = kept == old[: len(kept)] and all(word.startswith(("/", ".", "~", "$")) for word in folders)
    return verdict if kept == old or (has_fewer and len(folders) > 1) else None


def _secret_moved_out(was: str, now: str) -> bool:
    """Whether the only difference is that a masked literal became a reference."""
    masked = r"<(?:secret|hidden)[-\w]*>"
    return re.sub(masked, "\0", was) == re.sub(r"\$\{[\w:-]+\}|\{env:\w+\}", "\0", now) != now


def _variables(was: Server, now: Server) -> Iterator[Change]:
    for field in ("env", "headers", "options"):
        old, new = getattr(was, field), getattr(now, field)
        for name in sorted(old.keys() | new.keys()):
            a, b = old.get(name), new.get(name)
            if a == b or name.endswith("approval_mode") or (field, name) == ("options", "tools"):
                continue
            matters = _option_matters(name, a, b) if field == "options" else _variable_matters(name, a, b)
            text = f"has {field}.{name} changed from {shown(a)} to {shown(b)}"
            severity = MEDIUM if matters else LOW
            yield _report(
                "server-reconfigured",
                "changed",
                severity,
                now,
                text,
                {f"{field}.{name}": a},
                {f"{field}.{name}": b},
            )


def _option_matters(name: str, was: Any, now: Any) -> bool:
    if re.search(_COSMETIC, name):
        return False
    if now is None or isinstance(now, list):
        return not entries(now) <= entries(was) or ("scope" in str(was) and now is None)
    return True


def _variable_matters(name: str, was: str | None, now: str | None) -> bool:
    """A server's variables are its whole set-up, so one that is not known to be harmless matters."""
    effect = variable_effect(name, was, now)
    if now is None:
        return effect == "loosens" or (
            re.search(r"(?i)allowed|tools|url|endpoint", name) is not None and effect == "redirects"
        )
    held_a_secret = was is not None and (SECRET in was or (is_secret_name(name) and "<hidden" in was))
    moved_out = held_a_secret and re.search(r"\$\w|\$\{|\{env:", now) and ":-" not in now
    return effect not in ("harmless", "tightens") and not moved_out


def _trust(was: Server, now: Server) -> Iterator[Change]:
    old, new = _trust_of(was), _trust_of(now)
    approved = sorted(set(now.approved) - set(was.approved)) if "*" not in was.approved else []
    exposed = set(was.withheld) - set(now.withheld)
    exposed = exposed if now.tools is None else exposed & set(now.tools)
    if was.tools is not None:
        exposed |= set(now.tools if now.tools is not None else "*") - set(was.tools) - set(now.withheld)
    modes = [name for name in old.keys() | new.keys() if name.endswith("approval_mode")]
    eased = any(_asking(now, name) > _asking(was, name) for name in modes)
    if approved:
        severity = (
            HIGH if "*" in approved else max(tool_danger(from_stars(tool)).severity for tool in approved)
        )
        text = f"now runs {'every tool' if '*' in approved else shown(', '.join(approved))} without asking"
    elif eased:
        severity, text = MEDIUM, "asks less often before its tools run"
    if exposed:
        more = f"now offers {'every tool' if '*' in exposed else shown(', '.join(sorted(exposed)))}"
        risk = (
            MEDIUM
            if exposed & set(was.withheld)
            else max(tool_danger(from_stars(tool)).severity for tool in exposed)
        )
        severity, text = (max(severity, risk), f"{text}, and {more}") if approved or eased else (risk, more)
    if approved or eased or exposed:
        yield _report("server-trusted", "widened", severity, now, text, old, new)
    elif old != new:
        yield _report(
            "server-narrowed", "narrowed", INFO, now, "offers fewer tools, or asks more often", old, new
        )


def _trust_of(server: Server) -> dict[str, Any]:
    modes = {name: mode for name, mode in server.options.items() if name.endswith("approval_mode")}
    tools = None if server.tools is None else list(server.tools)
    return {"approved": list(server.approved), "tools": tools, "withheld": list(server.withheld), **modes}


def _asking(server: Server, name: str) -> int:
    mode = server.options.get(name) or server.options.get("default_tools_approval_mode")
    return _ASKING.index(mode if mode in _ASKING else "auto")
