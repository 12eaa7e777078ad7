"""Each host's way of writing a rule, as globs over one vocabulary of requests.

    shell:git push origin    read:/<project>/.env    edit:/<home>/.zshrc    fetch:docs/python/org
    mcp:server/tool          agent:NAME              skill:NAME             search:
    powershell:COMMAND       outside:PATH            tool:NAME

A host's name has its dots turned into "/", so that STAR stays within one label.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from homolog.model.inventory import Permission
from homolog.semantics.paths import PROJECT, gitignore_globs, path_globs, place
from homolog.semantics.tools import capability, mcp_glob
from homolog.syntax.globs import ANY, ONE, STAR, covers, from_stars, literal
from homolog.syntax.regexes import regex_globs

Globs = tuple[str, ...]

_CLAUDE_TOOLS = {
    "Bash": "shell",
    "PowerShell": "powershell",
    "Read": "read",
    "Edit": "edit",
    "WebFetch": "fetch",
    "WebSearch": "search",
    "Agent": "agent",
    "Task": "agent",
    "Skill": "skill",
}
_OPENCODE_TOOLS = {
    "bash": "shell",
    "shell": "shell",
    "read": "read",
    "webfetch": "fetch",
    "websearch": "search",
    **dict.fromkeys(("edit", "write", "patch", "apply_patch", "multiedit"), "edit"),
    "task": "agent",
    "subagent": "agent",
    "skill": "skill",
    "external_directory": "outside",
}


class Meaning(NamedTuple):
    globs: Globs
    unless: Globs = ()
    ignored: str = ""  # Why the host does not consult the rule. Then it has no globs.


class _IgnoredError(Exception):
    pass


def meaning(rule: Permission) -> Meaning:
    if rule.ignored:
        return Meaning((), ignored=rule.ignored)
    return _meaning(
        rule.dialect, rule.effect != "allow", rule.effect == "deny", rule.tool, rule.pattern, rule.exceptions
    )


@lru_cache(maxsize=8192)
def _meaning(
    dialect: str, guard: bool, deny: bool, tool: str, pattern: str | None, exceptions: Globs
) -> Meaning:
    def expand(text: str | None) -> Globs:
        globs = _DIALECTS.get(dialect, _unknown)(tool, text, guard)
        if dialect == "claude" and ((tool == "Read" and deny and text) or (tool == "Edit" and not guard)):
            # What may not be read may not be edited, and what may be edited may be read.
            return globs + tuple(("edit" if deny else "read") + glob[4:] for glob in globs)
        return globs

    try:
        return Meaning(expand(pattern), tuple(glob for exception in exceptions for glob in expand(exception)))
    except _IgnoredError as error:
        return Meaning((), ignored=str(error))


def _claude(tool: str, pattern: str | None, guard: bool) -> Globs:
    if pattern == "" or not re.fullmatch(r"[\w*:.-]+", tool) or (tool.isalpha() and tool[0].islower()):
        raise _IgnoredError("it is not a valid rule; write Tool or Tool(pattern)")
    if "*" in (tool.split("__")[1] if tool.startswith("mcp__") else tool) and not guard:
        raise _IgnoredError("a wildcard in a tool's name works only in deny and ask")
    if tool.startswith("mcp__"):
        if pattern not in (None, "*") and not guard:
            raise _IgnoredError("an MCP allow rule takes no parentheses")
        return (
            f"mcp:{mcp_glob(tool)}" + ("" if pattern in (None, "*") else f" {from_stars(pattern or '')}"),
        )
    if "*" in tool:
        return _by_name(tool, _CLAUDE_TOOLS | {"mcp__": "mcp"})
    kind = _CLAUDE_TOOLS.get(tool)
    if pattern is None or pattern == "*":
        if not guard and capability(tool) in ("read", "edit"):
            return (f"{capability(tool)}:{PROJECT}{ANY}",)
        return (f"{kind}:{ANY}",) if kind else _command(f"tool:{tool} *")
    if tool in ("Write", "MultiEdit", "NotebookEdit", "Glob"):
        raise _IgnoredError(
            f"a path on {tool} is never consulted; write {'Read' if tool == 'Glob' else 'Edit'}(...)"
        )
    pattern = re.sub(r"\\([()\\])", r"\1", pattern)
    match kind:
        case "shell" | "powershell":
            if pattern == ":*" or (guard and pattern.startswith("command:")):
                raise _IgnoredError(f"it matches no command; write {tool}(prefix *)")
            pattern = pattern.lower() if kind == "powershell" else pattern
            return (
                _prefix(f"{kind}:{pattern[:-2].strip()}")
                if pattern.endswith(":*")
                else _command(f"{kind}:{pattern}")
            )
        case "read" | "edit":
            if ":*" in pattern:
                raise _IgnoredError("`:*` is for commands; a path takes * or **")
            return (
                ()
                if guard and pattern.startswith("!")
                else _each(kind, gitignore_globs(pattern, guard=guard))
            )
        case "fetch":
            if not pattern.startswith("domain:"):
                raise _IgnoredError("WebFetch takes domain:HOST")
            return _hosts(pattern.removeprefix("domain:"))
        case "search" if "*" in pattern:
            raise _IgnoredError("WebSearch takes no wildcard")
    return _command(f"{kind}:{pattern}" if kind else f"tool:{tool} {pattern}")


def _cursor(tool: str, pattern: str | None, guard: bool) -> Globs:
    text = pattern or "*"
    match tool:
        case "Shell":
            program, colon, arguments = text.partition(":")
            return _command(f"shell:{program} {arguments if colon else '*'}" if program != "*" else "shell:*")
        case "Read" | "Write":
            return _each("read" if tool == "Read" else "edit", path_globs(pattern or "**"))
        case "WebFetch":
            return _hosts(text)
        case "Mcp" if ":" in text or text == "*":
            return (f"mcp:{mcp_glob(text.lower())}",)
    raise _IgnoredError("Cursor knows Shell(...), Read(...), Write(...), WebFetch(...) and Mcp(server:tool)")


def _vscode(tool: str, pattern: str | None, guard: bool) -> Globs:
    text = pattern or ""
    if tool == "edits":
        return _each("edit", tuple(glob for choice in _braces(text) for glob in path_globs(choice)))
    if tool == "urls":
        return _hosts(re.sub(r"^[\w*]+://|(?::[\d*]+)?(?:/.*)?$", "", text))
    return _regex_or_prefix(text)


def _gemini(tool: str, pattern: str | None, guard: bool) -> Globs:
    kind = capability(tool)
    if tool == "*":
        return _by_name(tool, _CLAUDE_TOOLS | {"mcp__": "mcp"})
    if kind == "mcp":
        return (f"mcp:{mcp_glob(tool)}",)
    if kind == "shell":
        return _regex_or_prefix(pattern) if pattern else (f"shell:{ANY}",)
    if kind in ("fetch", "search"):
        return (f"{kind}:{ANY}",)
    # Several tools read or edit, so a guard on one of them leaves the others.
    return (f"{kind}:{PROJECT}{ANY}",) * (kind in ("read", "edit") and not guard) + _command(f"tool:{tool} *")


def _opencode(tool: str, pattern: str | None, guard: bool) -> Globs:
    kinds = {kind for name, kind in _OPENCODE_TOOLS.items() if covers(from_stars(tool), name)}
    globs: Globs = ()
    for kind in sorted(kinds):
        text = pattern or "*"
        is_path = kind in ("read", "edit", "outside") and not text.startswith("*")
        globs += tuple(
            glob.replace("?", ONE) for glob in _command(f"{kind}:{place(text) if is_path else text}")
        )
    if tool not in _OPENCODE_TOOLS:
        builtin = capability(tool) != "unknown"
        globs += _command(f"tool:{tool} {pattern or '*'}") if builtin or tool == "*" else ()
        globs += () if builtin else (f"mcp:{from_stars(tool)}",)
    return globs


def _unknown(tool: str, pattern: str | None, guard: bool) -> Globs:
    raise _IgnoredError("it is in a syntax that this homolog does not know")


def _prefix(command: str) -> Globs:
    """A command alone, or followed by a space and anything."""
    return literal(command), f"{literal(command)} {ANY}"


def _command(pattern: str) -> Globs:
    """`*` is any text, and a final ` *` also matches the bare command."""
    glob = from_stars(pattern)
    return (glob, glob[:-2]) if pattern.endswith(" *") else (glob,)


def _regex_or_prefix(pattern: str) -> Globs:
    regex = re.fullmatch(r"(?s)/(.*)/[a-z]*", pattern)
    return _each("shell", regex_globs(regex[1]).globs) if regex else _prefix(f"shell:{pattern}")


def _hosts(pattern: str) -> Globs:
    host = literal(pattern).lower().strip().rstrip(".")
    subdomains = host == "*" or host.startswith("*.")
    return ("fetch:" + ANY * subdomains + host[subdomains:].replace(".", "/").replace("*", STAR),)


def _by_name(pattern: str, tools: dict[str, str]) -> Globs:
    kinds = {kind for name, kind in tools.items() if covers(from_stars(pattern), name)}
    return (*(f"{kind}:{ANY}" for kind in sorted(kinds)), f"tool:{from_stars(pattern)}")


def _braces(pattern: str) -> list[str]:
    found = re.search(r"\{([^{}]*)\}", pattern)
    return [pattern.replace(found[0], choice, 1) for choice in found[1].split(",")] if found else [pattern]


def _each(kind: str, globs: Globs) -> Globs:
    return tuple(f"{kind}:{glob}" for glob in globs)


_DIALECTS: dict[str, Callable[[str, str | None, bool], Globs]] = {
    "claude": _claude,
    "cursor": _cursor,
    "gemini": _gemini,
    "opencode": _opencode,
    "prefix": lambda tool, pattern, guard: _prefix(f"{tool}:{pattern}"),
    "vscode": _vscode,
}
