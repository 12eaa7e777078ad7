"""Sketches as sorted arrays, which take a twentieth of the memory, and what many of them have in common."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from homolog.model.wording import Sketch

Hashes = NDArray[np.uint32]

_HASHES = 2**32


class Sample(NamedTuple):
    total: int
    ceiling: int
    hashes: Hashes  # In ascending order.

    @classmethod
    def of(cls, sketch: Sketch) -> "Sample":
        hashes = np.fromiter(sketch.hashes, np.uint32, len(sketch.hashes))
        return cls(sketch.total, sketch.ceiling, np.sort(hashes))

    @classmethod
    def below(cls, ceiling: int, hashes: Hashes) -> "Sample":
        """Make a sample of a text whose size is known only from the sample."""
        return cls(round(len(hashes) * _HASHES / (ceiling + 1)), ceiling, hashes)

    def sketch(self) -> Sketch:
        return Sketch(self.total, self.ceiling, frozenset(self.hashes.tolist()))


def majority(samples: Sequence[Sample]) -> Sample:
    """Sample the text that more than half of them hold. Each votes only on the hashes below its ceiling."""
    ceilings = np.sort([sample.ceiling for sample in samples])
    ceiling = int(ceilings[(len(samples) - 1) // 2])
    hashes, votes = np.unique(np.concatenate([sample.hashes for sample in samples]), return_counts=True)
    voters = len(samples) - np.searchsorted(ceilings, hashes)
    return Sample.below(ceiling, hashes[(hashes <= ceiling) & (2 * votes > voters)])


def containment(samples: Sequence[Sample]) -> NDArray[np.float64]:
    """Return the share of each row's text that each column holds: `overlap(...).a_in_b` for every pair."""
    from scipy.sparse import csr_array

    columns = np.unique(np.concatenate([sample.hashes for sample in samples]), return_inverse=True)[1]
    starts = np.cumsum([0, *(len(sample.hashes) for sample in samples)])
    shape = len(samples), len(columns) + 1
    holds = csr_array((np.ones(len(columns), np.int32), columns, starts), shape=shape)
    ceilings = [sample.ceiling for sample in samples]
    comparable = np.array([np.searchsorted(sample.hashes, ceilings, "right") for sample in samples])
    shares: NDArray[np.float64] = (holds @ holds.T).toarray() / np.maximum(comparable, 1)
    return shares


def leaf_order(shares: NDArray[np.float64]) -> list[int]:
    """Order the rows of `containment` so that those that share most are neighbours."""
    from scipy.cluster.hierarchy import leaves_list, linkage

    if len(shares) < 3:
        return list(range(len(shares)))
    distances = 1 - (shares + shares.T) / 2
    return list(map(int, leaves_list(linkage(distances[np.triu_indices(len(shares), 1)], "average"))))
