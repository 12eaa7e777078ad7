import math
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage

from homolog.fleets import linkage as module
from homolog.fleets.linkage import clusters


def unit(weights):
    length = math.hypot(*weights.values())
    return {term: weight / length for term, weight in weights.items()}


def crowd(size, topics):
    """Rows that each have a topic's four terms, a term that all have, and one of their own."""
    chance = random.Random(1)
    terms = ([*(f"{row % topics}-{n}" for n in range(4)), "common", f"own-{row}"] for row in range(size))
    return [unit({term: 1 + chance.random() for term in row}) for row in terms]


@given(st.integers(0, 10**6), st.integers(2, 9), st.floats(0.2, 0.9))
def test_a_few_rows_are_clustered_exactly_as_scipy_does(seed, size, floor):
    chance = random.Random(seed)
    rows = [unit({term: chance.random() for term in chance.sample("abcdefg", 3)}) for _ in range(size)]
    dense = [[row.get(term, 0) for term in "abcdefg"] for row in rows]
    labels = fcluster(linkage(dense, "average", "cosine"), 1 - floor, "distance")

    assert clusters(rows, floor) == sorted(np.flatnonzero(labels == n).tolist() for n in set(labels))


@pytest.mark.parametrize("rows", [[], [{}], [{}, {}], [{}, {"a": 1.0}]])
def test_rows_without_terms_stay_alone(rows):
    assert clusters(rows, 0.3) == [[row] for row in range(len(rows))]


def test_crowds_far_larger_than_the_window_are_found_whole():
    assert clusters(crowd(1500, 3), 0.4) == [list(range(topic, 1500, 3)) for topic in range(3)]


def test_ten_times_the_rows_take_about_ten_times_the_comparisons(monkeypatch):
    compared = []
    measure = module._Cluster.linkage
    monkeypatch.setattr(module._Cluster, "linkage", lambda a, b: compared.append(1) or measure(a, b))

    clusters(crowd(200, 4), 0.4)
    few = len(compared)
    clusters(crowd(2000, 4), 0.4)

    assert 0 < len(compared) - few < 15 * few
