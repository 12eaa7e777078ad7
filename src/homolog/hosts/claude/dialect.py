"""Claude Code's rules, `Tool` and `Tool(pattern)`. A skill's `allowed-tools` is written the same way."""

import re

from homolog.semantics.dialects import (
    Dialect,
    Globs,
    IgnoredRuleError,
    RuleText,
    kinds_named,
    of_kind,
    prefix_globs,
    site_globs,
    star_globs,
    whole_tools,
)
from homolog.semantics.paths import PROJECT, gitignore_globs
from homolog.semantics.tools import mcp_glob
from homolog.syntax.globs import ANY, from_stars

# The kind of request that each tool makes.
_KINDS = {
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
# The host consults no path on these tools, but that on another.
_GOVERNED_BY = {"Write": "Edit", "MultiEdit": "Edit", "NotebookEdit": "Edit", "Glob": "Read"}


def _globs(rule: RuleText) -> Globs:
    globs = _own_globs(rule)
    paths = [glob.partition(":")[2] for glob in globs]
    if rule.tool == "Read" and rule.effect == "deny" and rule.pattern:
        return globs + of_kind("edit", paths)  # What may not be read may not be edited.
    if rule.tool == "Edit" and rule.effect == "allow":
        return globs + of_kind("read", paths)  # What may be edited may be read.
    return globs


def _own_globs(rule: RuleText) -> Globs:
    _check_form(rule)
    if rule.tool.startswith("mcp__"):
        return _mcp_globs(rule)
    if "*" in rule.tool:
        return whole_tools(kinds_named(rule.tool, _KINDS | {"mcp__": "mcp"}), rule.tool)
    if rule.pattern is None or rule.pattern == "*":
        return _whole_tool_globs(rule)
    if rule.tool in _GOVERNED_BY:
        raise IgnoredRuleError(
            f"a path on {rule.tool} is never consulted; write {_GOVERNED_BY[rule.tool]}(...)"
        )
    pattern = re.sub(r"\\([()\\])", r"\1", rule.pattern)
    match _KINDS.get(rule.tool):
        case "shell":
            return _command_globs(rule, "shell", pattern)
        case "powershell":
            return _command_globs(rule, "powershell", pattern.lower())
        case "read" | "edit" as kind:
            return _path_globs(rule, kind, pattern)
        case "fetch" if pattern.startswith("domain:"):
            return site_globs(pattern.removeprefix("domain:"))
        case "fetch":
            raise IgnoredRuleError("WebFetch takes domain:HOST")
        case "search" if "*" in pattern:
            raise IgnoredRuleError("WebSearch takes no wildcard")
        case None:
            return star_globs(f"tool:{rule.tool} {pattern}")
        case kind:
            return star_globs(f"{kind}:{pattern}")


def _check_form(rule: RuleText) -> None:
    tool = rule.tool
    is_name = bool(tool) and all(character.isalnum() or character in "_*:.-" for character in tool)
    lacks_capital = tool.isalpha() and tool[0].islower()
    if rule.pattern == "" or not is_name or lacks_capital:
        raise IgnoredRuleError("it is not a valid rule; write Tool or Tool(pattern)")
    server_or_tool = tool.split("__")[1] if tool.startswith("mcp__") else tool
    if "*" in server_or_tool and not rule.restricts:
        raise IgnoredRuleError("a wildcard in a tool's name works only in deny and ask")


def _mcp_globs(rule: RuleText) -> Globs:
    if rule.pattern is None or rule.pattern == "*":
        return (f"mcp:{mcp_glob(rule.tool)}",)
    if not rule.restricts:
        raise IgnoredRuleError("an MCP allow rule takes no parentheses")
    return (f"mcp:{mcp_glob(rule.tool)} {from_stars(rule.pattern)}",)


def _whole_tool_globs(rule: RuleText) -> Globs:
    if not rule.restricts and rule.capability in ("read", "edit"):
        return (f"{rule.capability}:{PROJECT}{ANY}",)
    if rule.tool in _KINDS:
        return (f"{_KINDS[rule.tool]}:{ANY}",)
    return star_globs(f"tool:{rule.tool} *")


def _command_globs(rule: RuleText, kind: str, pattern: str) -> Globs:
    if pattern == ":*" or (rule.restricts and pattern.startswith("command:")):
        raise IgnoredRuleError(f"it matches no command; write {rule.tool}(prefix *)")
    if pattern.endswith(":*"):
        return prefix_globs(f"{kind}:{pattern.removesuffix(':*').strip()}")
    return star_globs(f"{kind}:{pattern}")


def _path_globs(rule: RuleText, kind: str, pattern: str) -> Globs:
    if ":*" in pattern:
        raise IgnoredRuleError("`:*` is for commands; a path takes * or **")
    if rule.restricts and pattern.startswith("!"):
        return ()  # The reader has made it an exception to the rules before it.
    return of_kind(kind, gitignore_globs(pattern, guard=rule.restricts))


DIALECT = Dialect("claude", _globs)
