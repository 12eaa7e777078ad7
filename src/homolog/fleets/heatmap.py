"""What each pair in a fleet shares. This alone compares every pair, so it takes a bounded number of them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from homolog.compare.parts import label_of, parts_of, plain_identity
from homolog.compare.versions import version_of
from homolog.fleets.samples import Sample, containment, leaf_order
from homolog.model.inventory import Inventory
from homolog.model.part import Identity, Version
from homolog.sources.population import Population

MOST_MEMBERS = 600


class Holding(NamedTuple):
    """One part of a harness, on however many hosts."""

    label: str
    versions: set[Version]


class HeatMap(NamedTuple):
    names: list[str]  # Group by group, and within a group with the closest side by side.
    shares: NDArray[np.float64]  # How much of each row's content each column holds.
    parts: list[dict[Identity, Holding]]

    def __eq__(self, other: object) -> bool:
        # A tuple's own comparison would ask an array for one truth value, which NumPy refuses.
        if not isinstance(other, HeatMap):
            return False
        same_shares = np.array_equal(self.shares, other.shares)
        return self.names == other.names and same_shares and self.parts == other.parts

    def __ne__(self, other: object) -> bool:
        return not self == other


def draw_map(found: Population, groups: Sequence[Sequence[str]]) -> HeatMap:
    """Map groups of harnesses. If there are too many, each group gives its first few, in proportion."""
    places = [(rank / len(group), name) for group in groups for rank, name in enumerate(group)]
    chosen = {name for _, name in sorted(places, key=lambda place: place[0])[:MOST_MEMBERS]}
    rows: dict[str, int] = {}
    samples, parts = [], []
    for name in sorted(chosen):
        if inventory := found.loaders[name]().inventory:
            rows[name] = len(rows)
            samples.append(Sample.of(inventory.wording.sketch))
            parts.append(_holdings(inventory))
    shares = containment(samples) if samples else np.zeros((0, 0))
    order = []
    for group in groups:
        own = sorted(rows[name] for name in group if name in rows)
        order += [own[leaf] for leaf in leaf_order(shares[np.ix_(own, own)])]
    names = list(rows)
    return HeatMap([names[row] for row in order], shares[np.ix_(order, order)], [parts[row] for row in order])


def _holdings(inventory: Inventory) -> dict[Identity, Holding]:
    found: dict[Identity, Holding] = {}
    for part in parts_of(inventory):
        holding = found.setdefault(plain_identity(part.identity), Holding(label_of(part), set()))
        holding.versions.add(version_of(part))
    return found
