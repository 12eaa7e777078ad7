"""Average-linkage clustering of sparse vectors, without comparing every pair.

Two rows are compared only if they are neighbours in the list of some term that is among the strongest of
both, so the work grows with the number of rows. The mean cosine between two clusters is the product of their
mean vectors, which makes each merge exact even though most pairs were never compared.
"""

import heapq
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from homolog.fleets.vectors import Vector

_KEYS = 6  # How many of its strongest terms a row is listed under.
_WINDOW = 16  # How many rows on each side of it, in every list, it is compared with.
_LINKS = 8  # How many of the closest it keeps, as its ways to join a cluster.
# Many similar rows can fill a window and hide a neighbour. Once merged they take one place, so it is repeated.
_PASSES = 3
_ROUNDING = 1e-6  # Cosines are first taken in single precision, and may fall this far short of the floor.


class _Link(NamedTuple):
    """Two clusters, by index, that are close enough to merge."""

    cosine: float
    first: int
    second: int


class _Cluster:
    def __init__(self, row: int, vector: Vector) -> None:
        self.rows = [row]
        self.total = dict(vector)  # The sum of its rows' vectors.

    def linkage(self, other: "_Cluster") -> float:
        """Return the mean cosine between its rows and the other's."""
        short, long = sorted((self.total, other.total), key=len)
        product = sum([weight * long[term] for term, weight in short.items() if term in long])
        return product / (len(self.rows) * len(other.rows))

    def absorb(self, other: "_Cluster") -> None:
        self.rows += other.rows
        for term, weight in other.total.items():
            self.total[term] = self.total.get(term, 0) + weight


def clusters(vectors: Sequence[Vector], floor: float) -> list[list[int]]:
    """Group unit vectors, by index, until no two linked groups have a mean cosine of `floor` or more."""
    found = [_Cluster(row, vector) for row, vector in enumerate(vectors)]
    for _ in range(_PASSES):
        merged = _merge(found, _links(found, floor), floor)
        if len(merged) == len(found):
            break
        found = merged
    return sorted(sorted(cluster.rows) for cluster in found)


def _merge(found: list[_Cluster], links: list[_Link], floor: float) -> list[_Cluster]:
    """Merge along the links, the closest first. A link is measured again if either end has grown."""
    owner = list(range(len(found)))  # For each cluster, the one that absorbed it, or else itself.

    def root(index: int) -> int:
        while owner[index] != index:
            owner[index] = owner[owner[index]]
            index = owner[index]
        return index

    def size(a: int, b: int) -> int:
        return len(found[a].rows) + len(found[b].rows)

    heap = [(-cosine, a, b, size(a, b)) for cosine, a, b in links]
    heapq.heapify(heap)
    size_when_measured: dict[tuple[int, int], int] = {}
    while heap:
        _, first, second, size_then = heapq.heappop(heap)
        a, b = root(first), root(second)
        if a == b:
            continue
        is_up_to_date = (a, b) == (first, second) and size(a, b) == size_then
        if is_up_to_date:
            # Adding the shorter vector to the longer is less work.
            keeper, gone = (a, b) if len(found[a].total) >= len(found[b].total) else (b, a)
            found[keeper].absorb(found[gone])
            found[gone].total = {}
            owner[gone] = keeper
            continue
        pair = (min(a, b), max(a, b))
        if size_when_measured.get(pair) != size(a, b):
            size_when_measured[pair] = size(a, b)
            cosine = found[a].linkage(found[b])
            if cosine >= floor - _ROUNDING:
                heapq.heappush(heap, (-cosine, *pair, size(a, b)))
    return [cluster for index, cluster in enumerate(found) if owner[index] == index]


def _links(found: list[_Cluster], floor: float) -> list[_Link]:
    """Link each cluster to its closest neighbours."""
    if not any(cluster.total for cluster in found):
        return []
    count = len(found)
    means = _means(found)
    rows, terms = _lists(means)
    # A pair is kept as one number, `first * count + second`, so that NumPy can drop the repeated ones.
    pairs = np.zeros(0, np.int64)
    cosines = np.zeros(0, np.float32)
    for gap in range(1, _WINDOW + 1):
        in_one_list = terms[gap:] == terms[:-gap]
        earlier = rows[:-gap][in_one_list]
        later = rows[gap:][in_one_list]
        new_pairs = np.unique(np.minimum(earlier, later) * count + np.maximum(earlier, later))
        firsts, seconds = np.divmod(new_pairs, count)
        new_cosines: NDArray[np.float32] = np.asarray(means[firsts].multiply(means[seconds]).sum(axis=1))

        is_close = new_cosines >= floor - _ROUNDING
        pairs, origins = np.unique(np.append(pairs, new_pairs[is_close]), return_index=True)
        cosines = np.append(cosines, new_cosines[is_close])[origins]

        is_kept = _is_among_the_closest(pairs, cosines, count)
        pairs = pairs[is_kept]
        cosines = cosines[is_kept]
    measured = zip(pairs.tolist(), cosines.tolist(), strict=True)
    return [_Link(cosine, pair // count, pair % count) for pair, cosine in measured]


def _is_among_the_closest(
    pairs: NDArray[np.int64], cosines: NDArray[np.float32], count: int
) -> NDArray[np.bool_]:
    """Say of each pair whether it is one of the best links of either of its ends."""
    firsts, seconds = np.divmod(pairs, count)
    ranks = _ranks(np.concatenate([firsts, seconds]), np.concatenate([cosines, cosines]))
    rank_for_first = ranks[: len(pairs)]
    rank_for_second = ranks[len(pairs) :]
    return (rank_for_first < _LINKS) | (rank_for_second < _LINKS)


def _means(found: list[_Cluster]) -> "csr_array[np.float32]":
    """Return the mean vector of each cluster, as the rows of a matrix with a column for each term."""
    columns: dict[str, int] = {}
    lengths = [len(cluster.total) for cluster in found]
    terms = [columns.setdefault(term, len(columns)) for cluster in found for term in cluster.total]
    totals = np.fromiter(chain.from_iterable(cluster.total.values() for cluster in found), np.float32)
    sizes = np.repeat([len(cluster.rows) for cluster in found], lengths).astype(np.float32)
    means = csr_array((totals / sizes, terms, np.cumsum([0, *lengths])), shape=(len(found), len(columns)))
    means.sort_indices()
    return means


def _lists(means: "csr_array[np.float32]") -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Return every term's list of rows, end to end, and beside each row the term that it is listed under."""
    all_rows = np.repeat(np.arange(means.shape[0]), np.diff(means.indptr))
    ranks = _ranks(all_rows, means.data)
    is_key = ranks < _KEYS
    rows = all_rows[is_key]
    terms = means.indices.astype(np.int64)[is_key]
    keys = np.full((_KEYS, means.shape[0]), -1)  # Each row's strongest term, its second strongest, and so on.
    keys[ranks[is_key], rows] = terms
    # Within a list, rows are sorted by their keys, so that similar rows are neighbours. `lexsort` takes the
    # most important criterion last.
    weakest_key_first = keys[::-1][:, rows]
    order = np.lexsort((*weakest_key_first, terms))
    return rows[order], terms[order]


def _ranks(groups: NDArray[np.int64], values: NDArray[np.float32]) -> NDArray[np.int64]:
    """Give each value its place within its group, 0 for the largest."""
    order = np.lexsort((-values, groups))
    ranks = np.empty(len(order), np.int64)
    group_starts = np.searchsorted(groups[order], groups[order])
    ranks[order] = np.arange(len(order)) - group_starts
    return ranks
