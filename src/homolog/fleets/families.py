"""Families of harnesses, found from their text alone and without comparing every pair.

A kit is a body of text that several harnesses hold. Finding one starts from one shared 5-gram: what most of
its holders have in common is a kit, if that is a good part of them and not mere boilerplate. The kit's text
is then set aside and the search goes on, the most widely held 5-grams first. So a harness can hold several
kits without joining them into one, and is compared only with the few kits that it shares text with.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import ceil, sqrt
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
Positions = NDArray[np.intp]  # Of some hashes, in `_Postings.hashes`.


class Cluster(NamedTuple):
    """Harnesses are given by their position among the samples."""

    members: list[int]
    guests: list[int]  # Members of other families that hold this one's kit too.


def find_families(samples: Sequence[Sample]) -> list[Cluster]:
    """Return the families of two or more, the largest first. No harness is a member of two."""
    # The samples are sorted by content, so that the order in which they were given cannot change the result.
    order = sorted(range(len(samples)), key=lambda i: (samples[i].total, samples[i].hashes.tobytes()))
    kits = list(_KitSearch([samples[i] for i in order]).kits())
    clusters = []
    for number, members in _members_by_kit(kits).items():
        guests = kits[number].keys() - set(members)
        clusters.append(Cluster(sorted(order[i] for i in members), sorted(order[i] for i in guests)))
    return sorted(clusters, key=lambda cluster: (-len(cluster.members), cluster.members))


class _Postings:
    """Who holds each hash that two or more hold, and whether a kit has claimed it."""

    def __init__(self, samples: Sequence[Sample]) -> None:
        self._holders, hashes = _sorted_by_hash(samples)
        # A shared hash is a run of equal neighbours. `edges` has the first and the last index of each run.
        equals_previous = np.concatenate([[False], hashes[1:] == hashes[:-1], [False]])
        edges = np.flatnonzero(equals_previous[1:] != equals_previous[:-1])
        self._starts = edges[0::2]
        lasts = edges[1::2]
        self.hashes: Hashes = hashes[self._starts]
        self.spread = lasts - self._starts + 1  # How many harnesses hold each hash.
        self.claimed = np.zeros(len(self.hashes), bool)

    def find(self, hashes: Hashes) -> Positions:
        """Return the positions of those of these ascending hashes that are shared."""
        in_range = hashes[hashes <= self.hashes[-1]]
        positions = np.searchsorted(self.hashes, in_range)
        return np.compress(self.hashes[positions] == in_range, positions)

    def holders(self, positions: Sequence[int] | Positions) -> list[int]:
        """Return everyone who holds any of the hashes at these positions."""
        sizes = self.spread[positions]
        # This lays `range(start, start + size)` for each hash end to end, without a loop in Python.
        offsets = np.cumsum(sizes) - sizes
        indexes = np.repeat(self._starts[positions] - offsets, sizes) + np.arange(sizes.sum())
        return list(map(int, np.unique(self._holders[indexes])))


def _sorted_by_hash(samples: Sequence[Sample]) -> tuple[NDArray[np.uint32], Hashes]:
    """Return the holder and the hash of every hash in every sample, in the order of the hashes."""
    # A pair is one 64-bit number with the hash as its high half, so that all can be sorted in place.
    pairs = np.empty(sum(len(sample.hashes) for sample in samples), "<u8")
    halves = pairs.view("<u4")
    holders = halves[0::2]
    hashes = halves[1::2]
    start = 0
    for holder, sample in enumerate(samples):
        end = start + len(sample.hashes)
        holders[start:end] = holder
        hashes[start:end] = sample.hashes
        start = end
    pairs.sort()
    return holders, hashes


class _KitSearch:
    def __init__(self, samples: Sequence[Sample]) -> None:
        self._samples = samples
        self._postings = _Postings(samples)

    def kits(self) -> Iterator[Kit]:
        if not len(self._postings.hashes):
            return
        tried = set()
        for seed in self._seeds():
            if self._postings.claimed[seed]:
                continue
            holders = self._postings.holders([seed])
            if tuple(holders) in tried:
                continue
            tried.add(tuple(holders))
            if kit := self._claim_kit_of(holders):
                yield kit

    def _seeds(self) -> Positions:
        """Return the shared 5-grams to start from, the most widely held first."""
        offered = [self._postings.find(sample.hashes)[:_SEEDS] for sample in self._samples]
        seeds = np.unique(np.concatenate(offered))
        return seeds[np.argsort(-self._postings.spread[seeds], kind="stable")]

    def _claim_kit_of(self, holders: list[int]) -> Kit | None:
        """If what these have in common is a kit, find all who hold it, and set its text aside."""
        text, positions = self._common_text(holders)
        if self._is_boilerplate(text, holders):
            return None
        overlaps = self._overlaps(text, self._postings.holders(positions))
        kit = {holder: found for holder, found in overlaps.items() if are_relatives(found)}
        if len(kit) < 2:
            return None
        _, common_to_kit = self._common_text(list(kit))
        self._postings.claimed[positions] = True
        self._postings.claimed[common_to_kit] = True
        return kit

    def _common_text(self, holders: list[int]) -> tuple[Sample, Positions]:
        """Return the text that most of them hold, less what other kits have claimed or far more harnesses hold."""
        postings = self._postings
        text = majority([self._samples[voter] for voter in _voters(holders)])
        positions = postings.find(text.hashes)
        is_free = ~postings.claimed[positions]
        is_telling = postings.spread[positions] <= _WIDER * len(holders)
        positions = positions[is_free & is_telling]
        return Sample.below(text.ceiling, postings.hashes[positions]), positions

    def _is_boilerplate(self, text: Sample, holders: list[int]) -> bool:
        """Whether the text is only a small part of most of its holders."""
        overlaps = self._overlaps(text, _voters(holders)).values()
        # Holders have all of a piece of boilerplate, as they have all of a kit, so that share is left out.
        relatives = sum(are_relatives(found._replace(b_in_a=0)) for found in overlaps)
        return 2 * relatives < len(overlaps)

    def _overlaps(self, text: Sample, holders: list[int]) -> dict[int, Overlap]:
        """Compare each holder, as A, with the text, as B."""
        sketch = text.sketch()
        return {holder: overlap(self._samples[holder].sketch(), sketch) for holder in holders}


def _voters(holders: list[int]) -> list[int]:
    """Choose a bounded number of the holders, evenly spaced."""
    step = ceil(len(holders) / _VOTERS)
    return holders[::step]


def _members_by_kit(kits: list[Kit]) -> dict[int, list[int]]:
    """Make each harness a member of at most one kit's family. A kit is known by its position in `kits`."""
    preferences = _preferences(kits)
    homes = _homes(preferences)
    sizes = Counter(homes.values())
    members = defaultdict(list)
    for holder, home in homes.items():
        members[home].append(holder)

    # A harness has no family yet if everyone else who holds its kits preferred another kit. It joins a family
    # in which more than half of the members hold its own first choice.
    for holder in sorted(preferences.keys() - homes.keys()):
        first_choice = kits[preferences[holder][0]]
        holders_by_family = Counter(homes[other] for other in first_choice if other in homes)
        for family, holders in holders_by_family.most_common():
            if 2 * holders > sizes[family]:
                members[family].append(holder)
                break
    return members


def _preferences(kits: list[Kit]) -> dict[int, list[int]]:
    """List each harness's kits, the best first. A kit is better for being whole, widely held and, less so, long."""
    ranked = defaultdict(list)
    for number, kit in enumerate(kits):
        other_holders = len(kit) - 1
        for holder, found in kit.items():
            merit = found.b_in_a * sqrt(found.shared) * other_holders
            ranked[holder].append((-merit, number))
    return {holder: [number for _, number in sorted(ranks)] for holder, ranks in ranked.items()}


def _homes(preferences: dict[int, list[int]]) -> dict[int, int]:
    """Give each harness its best kit. A family takes two, so a kit that only one chose is dropped for the next."""
    dropped: set[int] = set()
    while True:
        homes = {}
        for holder, numbers in preferences.items():
            remaining = [number for number in numbers if number not in dropped]
            if remaining:
                homes[holder] = remaining[0]
        chosen_once = {number for number, size in Counter(homes.values()).items() if size == 1}
        if not chosen_once:
            return homes
        dropped |= chosen_once
