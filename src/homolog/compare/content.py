"""How much of one harness is in another, and whether one was copied from the other."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple

from homolog.formula import DIGITS
from homolog.model.facts import fact
from homolog.model.harness import Json
from homolog.model.inventory import Inventory, Prompt, Server
from homolog.text.sketch import Overlap, overlap

Relation = Literal["identical", "derived", "independent"]

# Two harnesses are relatives when they share a good part of the smaller, or pages of text in any case.
DERIVED_SHARE = 0.2
DERIVED_GRAMS = 1000
# Less than a paragraph in common is what any two files written from the same docs have.
CHANCE_GRAMS = 40


class Split(NamedTuple):
    """The names of one kind of item, by which side has them."""

    shared: list[str]
    edited: list[str]
    only_a: list[str]
    only_b: list[str]

    def to_json(self) -> Json:
        return {"shared": self.shared, "edited": self.edited, "onlyA": self.only_a, "onlyB": self.only_b}


class Content(NamedTuple):
    similarity: float
    a_in_b: float
    b_in_a: float
    relation: Relation
    agents: Split
    skills: Split  # Commands too.
    servers: Split

    def to_json(self) -> Json:
        return {
            "similarity": self.similarity,
            "aInB": self.a_in_b,
            "bInA": self.b_in_a,
            "relation": self.relation,
            "agents": self.agents.to_json(),
            "skills": self.skills.to_json(),
            "servers": self.servers.to_json(),
        }


def compare_content(a: Inventory, b: Inventory) -> Content:
    shares = overlap(a.wording.sketch, b.wording.sketch)
    relation: Relation = "derived" if are_relatives(shares) else "independent"
    if a.wording.sketch == b.wording.sketch and _facts(a) == _facts(b):
        relation, shares = "identical", Overlap(1.0, 1.0, 1.0, a.wording.sketch.total)
    return Content(
        round(shares.similarity, DIGITS),
        round(shares.a_in_b, DIGITS),
        round(shares.b_in_a, DIGITS),
        relation,
        split(a.agents, b.agents),
        split(a.skills + a.commands, b.skills + b.commands),
        split(a.servers, b.servers),
    )


def are_relatives(shares: Overlap) -> bool:
    part = max(shares.a_in_b, shares.b_in_a)
    if shares.shared < CHANCE_GRAMS:
        return shares.similarity >= 0.5 and shares.shared >= CHANCE_GRAMS / 4
    return part >= DERIVED_SHARE or shares.shared >= DERIVED_GRAMS


def split(a: Iterable[Prompt | Server], b: Iterable[Prompt | Server]) -> Split:
    """Pair items by name, across hosts."""
    ours, theirs = _versions(a), _versions(b)
    both = sorted(ours.keys() & theirs.keys())
    return Split(
        [name for name in both if ours[name] & theirs[name]],
        [name for name in both if not ours[name] & theirs[name]],
        sorted(ours.keys() - theirs.keys()),
        sorted(theirs.keys() - ours.keys()),
    )


def _facts(inventory: Inventory) -> set[str]:
    return set(map(fact, inventory.items()))


def _versions(items: Iterable[Prompt | Server]) -> dict[str, set[str]]:
    versions = defaultdict(set)
    for item in items:
        versions[item.name].add(fact(item))
    return versions
