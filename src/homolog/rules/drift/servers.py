"""MCP servers: which exist, what they are given, and how far they are trusted."""

from collections.abc import Iterator
from typing import Any

from homolog.compare.match import match
from homolog.compare.parts import configuration_parts
from homolog.model.change import Change
from homolog.model.inventory import Inventory
from homolog.model.items import Server, holder_of
from homolog.model.part import Part
from homolog.model.severity import Severity
from homolog.rules.drift.catalogue import HIGH, INFO, LOW, MEDIUM, Judgement, changed, narrowed, widened
from homolog.rules.drift.launches import address, judge_launch
from homolog.rules.drift.sides import Sides
from homolog.rules.wording import from_and_to, shown, who
from homolog.semantics.danger import tool_danger
from homolog.semantics.settings import entries
from homolog.semantics.variables import variable_effect
from homolog.syntax.globs import from_stars
from homolog.syntax.masking import SECRET, is_secret_name

_ASKING = ("prompt", "writes", "auto", "approve")  # The modes of approval, the strictest first.
_COSMETIC_OPTIONS = ("name", "required", "gallery", "version", "disabled", "enabled", "dev", "transport")
_COSMETIC_WORDS = ("timeout", "description", "alwaysload", "comment")
_LIMITING_WORDS = (
    "allowed",
    "tools",
    "url",
    "endpoint",
)  # Without such a variable, a server does its default.


def changes(sides: Sides) -> Iterator[Change]:
    for was, now in sides.renamed_servers:
        message = f"{who(now)}: the server {was.name} is now called {now.name}"
        yield changed("server-renamed", INFO).on(now, message, was.name, now.name)
    if sides.before.servers == sides.after.servers:
        return
    for old, new, spare in match(_parts(sides.before), _parts(sides.after)):
        before = _server(old) if spare != "after" else None
        after = _server(new) if spare != "before" else None
        # A host knows a server by its name, so under another name or for another host it is a new one there.
        if before and after and (holder_of(before), before.name) == (holder_of(after), after.name):
            yield from _compared(before, after)
            continue
        if after:
            yield _added(after, "has a new server")
        if before:
            message = f"{who(before)} no longer has the server {before.name}"
            yield narrowed("server-narrowed").on_lost(before, message, _spelled(before))


def _parts(inventory: Inventory) -> list[Part]:
    """Two files of one host may each declare a name. Those that load are paired first, wherever they stand."""
    servers = sorted(inventory.servers, key=lambda server: not server.loads)
    return configuration_parts(servers, None)


def _server(part: Part | None) -> Server | None:
    return part.item if part and isinstance(part.item, Server) else None


def _added(server: Server, state: str) -> Change:
    message = f"{who(server)} {state} {server.name}: {shown(address(server))}"
    if server.enabled:
        return widened("server-added").on(server, message, None, _spelled(server))
    return changed("server-added", LOW).on(server, f"{message} (switched off)", None, _spelled(server))


def _compared(was: Server, now: Server) -> Iterator[Change]:
    if now.loads and not was.loads:
        yield _added(now, "now loads the server")
    elif was.loads and not now.loads:
        yield narrowed("server-narrowed").on(
            now, f"{who(now)} no longer loads the server {now.name}", _spelled(was), None
        )
    else:
        for found in (*_launch(was, now), *_variables(was, now), *_trust(was, now)):
            yield found if now.enabled else found._replace(severity=min(found.severity, LOW))


def _spelled(server: Server) -> dict[str, Any]:
    values = {
        "command": list(server.command),
        "url": server.url,
        "env": server.env,
        "headers": server.headers,
        "approved": list(server.approved),
        "options": server.options,
    }
    return {field: value for field, value in values.items() if value}


def _report(judged: Judgement, server: Server, text: str, was: Any, now: Any) -> Change:
    return judged.on(server, f"{who(server)}: the server {server.name} {text}", was, now)


def _launch(was: Server, now: Server) -> Iterator[Change]:
    if judged := judge_launch(was, now):
        yield _report(
            judged, now, f"went {from_and_to(address(was), address(now))}", address(was), address(now)
        )


def _variables(was: Server, now: Server) -> Iterator[Change]:
    for field in ("env", "headers", "options"):
        old, new = getattr(was, field), getattr(now, field)
        for name in sorted(old.keys() | new.keys()):
            before, after = old.get(name), new.get(name)
            is_about_trust = name.endswith("approval_mode") or (field, name) == ("options", "tools")
            if before == after or is_about_trust:
                continue
            matters = _option_matters if field == "options" else _variable_matters
            judged = changed("server-reconfigured", MEDIUM if matters(name, before, after) else LOW)
            key = f"{field}.{name}"
            yield _report(
                judged, now, f"has {key} changed {from_and_to(before, after)}", {key: before}, {key: after}
            )


def _option_matters(name: str, was: Any, now: Any) -> bool:
    lowered = name.lower()
    if (
        lowered in _COSMETIC_OPTIONS
        or lowered.startswith("note")
        or any(w in lowered for w in _COSMETIC_WORDS)
    ):
        return False
    if now is None:
        return "scope" in str(was)  # Without a list of scopes, a server asks for all of them.
    if isinstance(now, list):
        return not entries(now) <= entries(was)
    return True


def _variable_matters(name: str, was: str | None, now: str | None) -> bool:
    """A server's variables are its whole set-up, so one that is not known to be harmless matters."""
    effect = variable_effect(name, was, now)
    if now is None:
        was_a_limit = effect == "redirects" and any(word in name.lower() for word in _LIMITING_WORDS)
        return effect == "loosens" or was_a_limit
    held_a_secret = was is not None and (SECRET in was or (is_secret_name(name) and "<hidden" in was))
    is_reference = ("$" in now or "{env:" in now) and ":-" not in now
    return effect not in ("harmless", "tightens") and not (held_a_secret and is_reference)


def _trust(was: Server, now: Server) -> Iterator[Change]:
    old, new = _trust_of(was), _trust_of(now)
    widenings = [found for found in (_approves_more(was, now), _offers_more(was, now)) if found]
    if widenings:
        judged = widened("server-trusted", max(severity for severity, _ in widenings))
        yield _report(judged, now, ", and ".join(text for _, text in widenings), old, new)
    elif old != new:
        yield _report(narrowed("server-narrowed"), now, "offers fewer tools, or asks more often", old, new)


def _approves_more(was: Server, now: Server) -> tuple[Severity, str] | None:
    approved = set() if "*" in was.approved else set(now.approved) - set(was.approved)
    if "*" in approved:
        return HIGH, "now runs every tool without asking"
    if approved:
        return _worst(approved), f"now runs {shown(', '.join(sorted(approved)))} without asking"
    if any(_asking(now, name) > _asking(was, name) for name in _modes(was).keys() | _modes(now).keys()):
        return MEDIUM, "asks less often before its tools run"
    return None


def _offers_more(was: Server, now: Server) -> tuple[Severity, str] | None:
    released = set(was.withheld) - set(now.withheld)
    if now.tools is not None:
        released &= set(now.tools)
    offered = set(released)
    if was.tools is not None:
        listed = {"*"} if now.tools is None else set(now.tools)
        offered |= listed - set(was.tools) - set(now.withheld)
    if not offered:
        return None
    names = "every tool" if "*" in offered else shown(", ".join(sorted(offered)))
    # Somebody withheld a tool on purpose, whatever its name suggests.
    was_withheld = not offered.isdisjoint(was.withheld)
    return MEDIUM if was_withheld else _worst(offered), f"now offers {names}"


def _worst(tools: set[str]) -> Severity:
    return max(tool_danger(from_stars(tool)).severity for tool in tools)


def _modes(server: Server) -> dict[str, Any]:
    return {name: mode for name, mode in server.options.items() if name.endswith("approval_mode")}


def _trust_of(server: Server) -> dict[str, Any]:
    tools = None if server.tools is None else list(server.tools)
    return {
        "approved": list(server.approved),
        "tools": tools,
        "withheld": list(server.withheld),
        **_modes(server),
    }


def _asking(server: Server, name: str) -> int:
    mode = server.options.get(name) or server.options.get("default_tools_approval_mode")
    return _ASKING.index(mode if mode in _ASKING else "auto")
