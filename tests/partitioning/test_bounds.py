"""The bounds on loads, against exhaustive search."""

import random
from collections import Counter

import pytest

from numgames.partitioning.bounds import list_heavy_groups
from numgames.partitioning.model import merge_counts
from numgames.runtime.budget import Budget
from tests.support.partition_oracles import compute_optimal_loads


def compute_bounds(sizes, part_count, min_items, max_items):
    """Return the best bounds on the minimum and the maximum load that the groups give."""
    items, total = merge_counts(Counter(sizes).items()), sum(sizes)
    groups = list_heavy_groups(items, part_count, min_items, max_items, Budget(None))
    min_loads = [(total - group.load) // (part_count - group.part_count) for group in groups]
    max_loads = [-(-group.load // group.part_count) for group in groups]
    return min(min_loads, default=total), max(max_loads, default=0)


def test_balance_bounds_are_valid():
    for seed in range(300):
        rng = random.Random(seed)
        sizes = [rng.randint(0, 200) >> rng.randint(0, 4) for _ in range(rng.randint(0, 7))]
        part_count = rng.randint(1, 4)
        min_items = rng.randint(0, len(sizes) // part_count)
        max_items = -(-len(sizes) // part_count) + rng.choice([0, 0, 1, 7])
        makespan, negated_min_load = compute_optimal_loads(
            sizes, part_count, [1] * len(sizes), max_items, min_items
        )
        min_load_bound, max_load_bound = compute_bounds(sizes, part_count, min_items, max_items)
        assert max_load_bound <= makespan, seed
        assert min_load_bound >= -negated_min_load, seed


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (([3, 3, 2, 2, 1], 2, 0, 5), (11, 0)),  # no group is above the mean load
        (([50, 50, 50, 5, 4, 3, 2, 1], 2, 0, 4), (62, 103)),  # two large and two small items
        (([10, 10, 10, 1, 1], 2, 0, 5), (12, 20)),  # two of the three largest share a part
        (([50, 4, 3, 3, 2, 1], 2, 3, 6), (10, 53)),  # min_items forces the two smallest
        (([50, 4, 3, 3, 2, 1], 2, 0, 4), (12, 51)),  # max_items forces the smallest
        (([50, 50, 9, 8, 7, 2], 3, 2, 2), (17, 55)),  # two parts share the two smallest
    ],
)
def test_balance_bounds_are_tight(arguments, expected):
    assert compute_bounds(*arguments) == expected
