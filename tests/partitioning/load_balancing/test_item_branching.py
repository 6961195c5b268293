"""Item branching on instances beyond exhaustive search, against the trial values."""

import random

import pytest

from numgames import split_evenly
from numgames.partitioning.load_balancing import balancing
from numgames.partitioning.load_balancing.item_branching import _can_complete
from numgames.runtime.memory import CacheAllocation
from tests.partitioning.portfolios import select_subsolver
from tests.support.partition_oracles import normalize_even_parts


@pytest.mark.parametrize("seed", range(30))
def test_item_branching_matches_the_trial_values(seed):
    rng = random.Random(seed)
    sizes = [rng.randint(20, 999) >> rng.choice([0, 0, 4]) for _ in range(rng.randint(10, 15))]
    part_count = rng.randint(3, 5)
    limits = {
        "min_pieces": rng.choice([0, len(sizes) // part_count]),
        "max_pieces": rng.choice([None, -(-len(sizes) // part_count)]),
    }
    results = []
    for name in "trial values", "item branching":
        with pytest.MonkeyPatch.context() as monkeypatch:
            monkeypatch.setattr(balancing, "_MAX_FEW_ITEMS", 15)
            select_subsolver(monkeypatch, balancing.BALANCING_SPECS, name)
            if seed % 2:  # the nogoods are discarded at each yield point
                monkeypatch.setattr(CacheAllocation, "capacity_bytes", 0)
            parts = split_evenly(sizes, part_count, **limits)
        results.append(normalize_even_parts(parts, sizes, part_count, **limits))
    assert results[0] == results[1]


def test_node_is_pruned_if_the_parts_together_need_too_many_items():
    prefix_sums = [0, 10, 20, 30, 40]  # each of three parts needs two of the four items
    assert not _can_complete(((0, 0),) * 3, 0, prefix_sums, (0, 40), (2, 4))
    assert _can_complete(((0, 0),) * 2, 0, prefix_sums, (0, 40), (2, 4))
