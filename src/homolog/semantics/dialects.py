"""What hosts' ways of writing a rule have in common: each becomes globs over one vocabulary of requests.

    shell:git push origin    read:/<project>/.env    edit:/<home>/.zshrc    fetch:docs/python/org
    mcp:server/tool          agent:NAME              skill:NAME             search:
    powershell:COMMAND       outside:PATH            tool:NAME

A site's name has its dots turned into "/", so that STAR stays within one label.
"""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from homolog.model.items import RuleEffect
from homolog.syntax.globs import ANY, STAR, covers, from_stars, literal
from homolog.syntax.regexes import regex_globs

Globs = tuple[str, ...]

# The kinds of request that a rule for every tool takes in.
EVERY_KIND = ("agent", "edit", "fetch", "mcp", "powershell", "read", "search", "shell", "skill")


class RuleText(NamedTuple):
    """A rule as a dialect is given it."""

    tool: str
    pattern: str | None  # None means the whole tool.
    effect: RuleEffect
    capability: str  # What a tool of that name does, on any host.

    @property
    def restricts(self) -> bool:
        return self.effect != "allow"


class Dialect(NamedTuple):
    name: str  # Audits keep it beside each rule, so it never changes.
    globs: Callable[
        [RuleText], Globs
    ]  # It raises IgnoredRuleError for a rule that the host does not consult.


class IgnoredRuleError(Exception):
    """Its message says why the host does not consult a rule."""


class Meaning(NamedTuple):
    globs: Globs
    unless: Globs = ()
    ignored: str = ""  # Why the host does not consult the rule. Then it has no globs.


def prefix_globs(request: str) -> Globs:
    """A command alone, or followed by a space and anything."""
    return literal(request), f"{literal(request)} {ANY}"


def star_globs(pattern: str) -> Globs:
    """`*` is any text, and a final ` *` also matches the bare command."""
    glob = from_stars(pattern)
    return (glob, glob[:-2]) if pattern.endswith(" *") else (glob,)


def regex_or_prefix_globs(pattern: str) -> Globs:
    """Read `/a regular expression/` for a command, or else how a command starts."""
    regex = re.fullmatch(r"(?s)/(.*)/[a-z]*", pattern)
    if regex:
        return of_kind("shell", regex_globs(regex[1]).globs)
    return prefix_globs(f"shell:{pattern}")


def site_globs(pattern: str) -> Globs:
    """Read a site's name, in which a leading `*` takes in any number of labels."""
    site = literal(pattern).lower().strip().rstrip(".")
    start = ""
    if site == "*" or site.startswith("*."):
        start, site = ANY, site[1:]
    return (f"fetch:{start}" + site.replace(".", "/").replace("*", STAR),)


def kinds_named(pattern: str, kinds_by_tool: dict[str, str]) -> list[str]:
    """List the kinds of request that the tools make whose names a pattern matches."""
    return sorted({kind for tool, kind in kinds_by_tool.items() if covers(from_stars(pattern), tool)})


def whole_tools(kinds: Iterable[str], pattern: str) -> Globs:
    """Every request of some kinds, and every use of the other tools whose names a pattern matches."""
    return (*(f"{kind}:{ANY}" for kind in kinds), f"tool:{from_stars(pattern)}")


def of_kind(kind: str, globs: Iterable[str]) -> Globs:
    return tuple(f"{kind}:{glob}" for glob in globs)
