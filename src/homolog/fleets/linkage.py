"""Average-linkage clustering of sparse vectors, without comparing every pair.

Two rows are compared only if they are neighbours in the list of some term that is among the strongest of
both, so the work grows with the number of rows. The mean cosine between two clusters is the product of their
mean vectors, which makes each merge exact even though most pairs were never compared.
"""

import heapq
from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Vector = Mapping[str, float]

_KEYS = 6  # A row is listed under this many of its strongest terms,
_WINDOW = 16  # is compared with this many rows on each side of it in every list,
_LINKS = 8  # and keeps this many of the best as the ways in which it can join a cluster.
_PASSES = 3  # Clusters are then listed in their turn, which finds what a crowd of similar rows hid.
_ROUNDING = 1e-6


class _Cluster:
    def __init__(self, row: int, vector: Vector) -> None:
        self.rows = [row]
        self.total = dict(vector)

    def linkage(self, other: "_Cluster") -> float:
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
        before, found = len(found), _merge(found, _links(found, floor), floor)
        if len(found) == before:
            break
    return sorted(sorted(cluster.rows) for cluster in found)


def _merge(found: list[_Cluster], links: list[tuple[float, int, int]], floor: float) -> list[_Cluster]:
    """Merge along the links, the closest first. A link is measured again if either end has grown."""
    owner = list(range(len(found)))

    def root(index: int) -> int:
        while owner[index] != index:
            owner[index] = owner[owner[index]]
            index = owner[index]
        return index

    def size(a: int, b: int) -> int:
        return len(found[a].rows) + len(found[b].rows)

    heap = [(-linkage, a, b, size(a, b)) for linkage, a, b in links]
    heapq.heapify(heap)
    measured: dict[tuple[int, int], int] = {}
    while heap:
        _, first, second, size_then = heapq.heappop(heap)
        a, b = root(first), root(second)
        if a == b:
            continue
        if size(a, b) == size_then and (a, b) == (first, second):
            keeper, gone = (a, b) if len(found[a].total) >= len(found[b].total) else (b, a)
            found[keeper].absorb(found[gone])
            found[gone].total, owner[gone] = {}, keeper
        elif measured.get(pair := (min(a, b), max(a, b))) != size(a, b):
            measured[pair] = size(a, b)
            if (linkage := found[a].linkage(found[b])) >= floor - _ROUNDING:
                heapq.heappush(heap, (-linkage, *pair, size(a, b)))
    return [cluster for index, cluster in enumerate(found) if owner[index] == index]


def _links(found: list[_Cluster], floor: float) -> list[tuple[float, int, int]]:
    """List each cluster's best neighbours as (mean cosine, index, index)."""
    if not any(cluster.total for cluster in found):
        return []
    means = _means(found)
    listed, under = _lists(means)
    pairs, scores = np.zeros(0, np.int64), np.zeros(0, np.float32)
    for gap in range(1, _WINDOW + 1):
        together = under[gap:] == under[:-gap]
        a, b = listed[:-gap][together], listed[gap:][together]
        new = np.unique(np.minimum(a, b) * len(found) + np.maximum(a, b))
        products = np.asarray(means[new // len(found)].multiply(means[new % len(found)]).sum(axis=1))
        close = products >= floor - _ROUNDING
        pairs, first = np.unique(np.append(pairs, new[close]), return_index=True)
        scores = np.append(scores, products[close])[first]
        kept = _ranks(np.concatenate(np.divmod(pairs, len(found))), np.tile(scores, 2)) < _LINKS
        kept = kept[: len(pairs)] | kept[len(pairs) :]
        pairs, scores = pairs[kept], scores[kept]
    return list(
        zip(scores.tolist(), (pairs // len(found)).tolist(), (pairs % len(found)).tolist(), strict=True)
    )


def _means(found: list[_Cluster]) -> "csr_array[np.float32]":
    columns: dict[str, int] = {}
    lengths = [len(cluster.total) for cluster in found]
    terms = [columns.setdefault(term, len(columns)) for cluster in found for term in cluster.total]
    totals = np.fromiter(chain.from_iterable(cluster.total.values() for cluster in found), np.float32)
    sizes = np.repeat([len(cluster.rows) for cluster in found], lengths).astype(np.float32)
    means = csr_array((totals / sizes, terms, np.cumsum([0, *lengths])), shape=(len(found), len(columns)))
    means.sort_indices()
    return means


def _lists(means: "csr_array[np.float32]") -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Return rows and the term that each is listed under. Rows with the same other terms adjoin."""
    rows = np.repeat(np.arange(means.shape[0]), np.diff(means.indptr))
    terms = means.indices.astype(np.int64)
    ranks = _ranks(rows, means.data)
    strongest = np.full((_KEYS, means.shape[0]), -1)
    key = ranks < _KEYS
    rows, terms = rows[key], terms[key]
    strongest[ranks[key], rows] = terms
    order = np.lexsort((*strongest[::-1][:, rows], terms))
    return rows[order], terms[order]


def _ranks(groups: NDArray[np.int64], values: NDArray[np.float32]) -> NDArray[np.int64]:
    """Give each value its place within its group, 0 for the largest."""
    order = np.lexsort((-values, groups))
    ranks = np.empty(len(order), np.int64)
    ranks[order] = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    return ranks
