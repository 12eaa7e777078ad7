"""Families of harnesses, found from their text alone and without comparing every pair.

A kit is a body of text that several harnesses hold. Finding one starts from one shared 5-gram: what most of
its holders have in common is a kit, if that is a good part of them and not mere boilerplate. The kit's text
is then set aside and the search goes on, the most widely held 5-grams first. So a harness can hold several
kits without joining them into one, and is compared only with the few kits that it shares text with.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from homolog.compare.content import are_relatives
from homolog.fleets.samples import Hashes, Sample, majority
from homolog.text.sketch import Overlap, overlap

_SEEDS = 12  # How many of its shared 5-grams each harness offers as a place to start.
_VOTERS = 31  # How many holders are asked what they have in common.
_WIDER = 4  # Text that is held this many times more widely than a kit is no sign of that kit.

Kit = dict[int, Overlap]  # How each harness that holds it compares with it.


class Cluster(NamedTuple):
    """Harnesses are given by their position among the samples."""

    members: list[int]
    guests: list[int]  # Members of other families that hold this one's kit too.


def find_families(samples: Sequence[Sample]) -> list[Cluster]:
    """Return the families of two or more, the largest first. No harness is a member of two."""
    # Working in an order of content keeps the order given, and so the names, from deciding anything.
    order = sorted(range(len(samples)), key=lambda i: (samples[i].total, samples[i].hashes.tobytes()))
    kits = list(_kits([samples[i] for i in order]))
    clusters = [
        Cluster(sorted(order[i] for i in members), sorted(order[i] for i in kits[kit].keys() - set(members)))
        for kit, members in _settle(kits).items()
    ]
    return sorted(clusters, key=lambda cluster: (-len(cluster.members), cluster.members))


class _Postings:
    """Who holds each hash that two or more hold, and whether a kit has claimed it."""

    def __init__(self, samples: Sequence[Sample]) -> None:
        pairs = np.empty(sum(len(sample.hashes) for sample in samples), "<u8")
        holders, hashes = pairs.view("<u4").reshape(-1, 2).T
        end = 0
        for holder, sample in enumerate(samples):
            start, end = end, end + len(sample.hashes)
            holders[start:end], hashes[start:end] = holder, sample.hashes
        pairs.sort()
        repeats = np.concatenate([[False], hashes[1:] == hashes[:-1], [False]])
        starts, lasts = np.flatnonzero(repeats[1:] != repeats[:-1]).reshape(-1, 2).T
        self._holders, self._starts = holders, starts
        self.hashes: Hashes = hashes[starts]
        self.spread = lasts - starts + 1
        self.claimed = np.zeros(len(starts), bool)

    def find(self, hashes: Hashes) -> NDArray[np.intp]:
        """Return the positions of those that are shared."""
        at = np.searchsorted(self.hashes, hashes[hashes <= self.hashes[-1]])
        return np.compress(self.hashes[at] == hashes[: len(at)], at)

    def holders(self, positions: Sequence[int] | NDArray[np.intp]) -> list[int]:
        """Return everyone who holds any of them."""
        sizes = self.spread[positions]
        firsts = np.repeat(self._starts[positions] - np.cumsum(sizes) + sizes, sizes)
        return list(map(int, np.unique(self._holders[firsts + np.arange(len(firsts))])))


def _kits(samples: Sequence[Sample]) -> Iterator[Kit]:
    postings = _Postings(samples)
    if not len(postings.hashes):
        return
    seeds = np.unique(np.concatenate([postings.find(sample.hashes)[:_SEEDS] for sample in samples]))

    def common(holders: list[int]) -> tuple[Sample, NDArray[np.intp]]:
        text = majority([samples[i] for i in _voters(holders)])
        at = postings.find(text.hashes)
        at = at[~postings.claimed[at] & (postings.spread[at] <= _WIDER * len(holders))]
        return Sample.below(text.ceiling, postings.hashes[at]), at

    def compare(text: Sample, holders: list[int]) -> dict[int, Overlap]:
        sketch = text.sketch()
        return {i: overlap(samples[i].sketch(), sketch) for i in holders}

    tried = set()
    for seed in seeds[np.argsort(-postings.spread[seeds], kind="stable")]:
        if postings.claimed[seed] or (key := tuple(holders := postings.holders([seed]))) in tried:
            continue
        tried.add(key)
        text, at = common(holders)
        # Boilerplate is wholly inside its holders too, so only the part that it makes of them counts here.
        votes = [
            are_relatives(found._replace(b_in_a=0)) for found in compare(text, _voters(holders)).values()
        ]
        if 2 * sum(votes) < len(votes):
            continue
        shares = compare(text, postings.holders(at))
        kit = {i: found for i, found in shares.items() if are_relatives(found)}
        if len(kit) > 1:
            postings.claimed[np.concatenate([at, common(list(kit))[1]])] = True
            yield kit


def _voters(holders: list[int]) -> list[int]:
    return holders[:: -(-len(holders) // _VOTERS)]


def _settle(kits: list[Kit]) -> dict[int, list[int]]:
    """Give each harness to one of its kits, preferring one that is whole, widely held and, less so, long."""
    ranked = defaultdict(list)
    for number, kit in enumerate(kits):
        for holder, found in kit.items():
            ranked[holder].append((-found.b_in_a * sqrt(found.shared) * (len(kit) - 1), number))
    choices = {holder: [number for _, number in sorted(ranks)] for holder, ranks in ranked.items()}

    deserted: set[int] = set()
    while True:
        home = {
            holder: left[0]
            for holder, numbers in choices.items()
            if (left := [number for number in numbers if number not in deserted])
        }
        sizes = Counter(home.values())
        if 1 not in sizes.values():
            break
        deserted |= {number for number, size in sizes.items() if size == 1}

    families = defaultdict(list)
    for holder, number in home.items():
        families[number].append(holder)
    # One whose fellow holders all chose other kits follows them, to a family that mostly holds its kit.
    for holder in sorted(choices.keys() - home.keys()):
        fellows = Counter(home[fellow] for fellow in kits[choices[holder][0]] if fellow in home)
        for number in [number for number, held in fellows.most_common() if 2 * held > sizes[number]][:1]:
            families[number].append(holder)
    return families
