"""What is allowed in effect: rules, their precedence, and what a host does when none matches."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import NamedTuple

from homolog.model.errors import LimitError
from homolog.model.inventory import Permission
from homolog.semantics.dialects import Meaning, meaning
from homolog.semantics.paths import PROJECT
from homolog.syntax.globs import ANY, covers, head

MOST_ALIKE = 2000  # Patterns with one literal start, all of which a request must be tried against.

Holder = tuple[str, str, str]  # Host, scope and owner: whose rules they are.


class Level(IntEnum):
    DENY = 0
    ASK = 1  # Asks whatever the mode, and whatever a user's own settings allow.
    UNSET = 2  # The mode decides. By default it asks.
    ALLOW = 3


_LEVELS = {"deny": Level.DENY, "ask": Level.ASK, "allow": Level.ALLOW}


class Rule(NamedTuple):
    permission: Permission
    meaning: Meaning

    @property
    def level(self) -> Level:
        return _LEVELS[self.permission.effect]

    def covers(self, request: str) -> bool:
        globs, unless, _ = self.meaning
        return any(covers(glob, request) for glob in globs) and not any(covers(g, request) for g in unless)


class Decision(NamedTuple):
    level: Level
    rule: Rule | None  # None when the host's default decides.


_FREE = (f"read:{PROJECT}{ANY}", f"agent:{ANY}", f"tool:{ANY}")
# For each host, what needs no rule. The last entry that matches holds.
_DEFAULTS: dict[str, list[tuple[str, Level]]] = {
    "gemini": [(glob, Level.ALLOW) for glob in (*_FREE, f"search:{ANY}")],
    "copilot": [(glob, Level.ALLOW) for glob in (*_FREE, f"edit:{PROJECT}{ANY}")],
    "opencode": [
        (ANY, Level.ALLOW),
        *((glob, Level.UNSET) for glob in (f"outside:{ANY}", f"read:{ANY}.env", f"read:{ANY}.env.{ANY}")),
        (f"read:{ANY}.env.example", Level.ALLOW),
    ],
}
_USUAL = [(glob, Level.ALLOW) for glob in _FREE]


class Policy:
    """The rules that govern one agent in one scope.

    A request may itself be a glob. It then stands for its most general member: one that only the rules
    which cover the whole glob match.
    """

    def __init__(self, host: str, permissions: Iterable[Permission], parent: "Policy | None" = None) -> None:
        self.defaults = _DEFAULTS.get(host, _USUAL)
        self.rules = [Rule(permission, meaning(permission)) for permission in permissions]
        self.parent = parent
        # Indexed by the text before the first wildcard, so that a decision does not try every rule.
        self._by_head: dict[str, list[tuple[str, Rule]]] = defaultdict(list)
        for rule in self.rules:
            for glob in rule.meaning.globs:
                self._by_head[head(glob)].append((glob, rule))
        if any(len(alike) > MOST_ALIKE for alike in self._by_head.values()):
            raise LimitError(f"more than the limit of {MOST_ALIKE:,} permission patterns start alike")
        self._lengths = sorted({len(start) for start in self._by_head})

    def near(self, request: str) -> Iterator[tuple[str, Rule]]:
        """Yield the globs, with their rules, that start as the request does."""
        for length in self._lengths:
            if length > len(request):
                break
            yield from self._by_head.get(request[:length], ())
        if self.parent:
            yield from self.parent.near(request)

    def decide(self, request: str) -> Decision:
        matching = [
            rule
            for glob, rule in self.near(request)
            if covers(glob, request) and (not rule.meaning.unless or rule.covers(request))
        ]
        if matching:
            winner = max(matching, key=lambda rule: (rule.permission.rank, -rule.level))
            return Decision(winner.level, winner)
        levels = [level for glob, level in self.defaults if covers(glob, request)]
        return Decision(levels[-1] if levels else Level.UNSET, None)

    def granted(self) -> Iterator[tuple[Rule, str]]:
        """Yield each glob of its own allow rules that no other rule overrides."""
        for rule in self.rules:
            if rule.level is Level.ALLOW:
                yield from (
                    (rule, glob) for glob in rule.meaning.globs if self.decide(glob).level is Level.ALLOW
                )


def by_holder(permissions: Iterable[Permission]) -> dict[Holder, list[Permission]]:
    held = defaultdict(list)
    for permission in permissions:
        held[permission.host, permission.scope, permission.owner].append(permission)
    return dict(held)


def policies(permissions: Iterable[Permission]) -> dict[Holder, Policy]:
    """Build each holder's policy. An agent's or a skill's rules apply on top of its project's."""
    found: dict[Holder, Policy] = {}
    for holder, rules in sorted(by_holder(permissions).items()):
        found[holder] = Policy(holder[0], rules, parent_of(holder, found))
    return found


def parent_of(holder: Holder, found: dict[Holder, Policy]) -> Policy | None:
    host, scope, owner = holder
    return found.get((host, scope, "")) if ":" in owner else None
