"""What each pair in a fleet shares. This alone compares every pair, so it takes a bounded number of them."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from homolog.compare.parts import Part, parts_of
from homolog.fleets.samples import Sample, containment, leaf_order
from homolog.sources.population import Population

MOST_MEMBERS = 600


class HeatMap(NamedTuple):
    names: list[str]  # Group by group, and within a group with the closest side by side.
    shares: NDArray[np.float64]  # How much of each row's content each column holds.
    parts: list[dict[Hashable, Part]]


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
            parts.append(parts_of(inventory))
    shares = containment(samples) if samples else np.zeros((0, 0))
    order = []
    for group in groups:
        own = sorted(rows[name] for name in group if name in rows)
        order += [own[leaf] for leaf in leaf_order(shares[np.ix_(own, own)])]
    names = list(rows)
    return HeatMap([names[row] for row in order], shares[np.ix_(order, order)], [parts[row] for row in order])
