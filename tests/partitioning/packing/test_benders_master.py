"""Both Benders masters, against exhaustive enumeration, with cuts added between vectors."""

import random
from itertools import product
from math import sumprod

import pytest

from numgames.partitioning.packing.benders_master import BestFirstMaster, RestartingMaster
from numgames.runtime.budget import Budget
from numgames.runtime.streams import run_to_completion
from tests.support.partition_instances import generate_sizes


@pytest.mark.parametrize("master_class", [RestartingMaster, BestFirstMaster])
def test_master_returns_distinct_vectors_by_ascending_cost(master_class):
    for seed in range(100):
        rng, budget = random.Random(seed), Budget(None)
        costs = generate_sizes(rng, rng.randint(1, 6), 0, rng.choice([5, 3000, 10**9]))
        upper = generate_sizes(rng, len(costs), 0, 2)
        lower = [0 if cost else count for cost, count in zip(costs, upper)]
        remaining = set(product(*(range(low, high + 1) for low, high in zip(lower, upper))))
        master, max_cost = master_class(costs, lower, upper, budget), sumprod(costs, upper) * 4 // 5
        for step in range(12):
            if step % 3 == 0:
                row = generate_sizes(rng, len(costs), 0, 9)
                min_activity = rng.randint(0, sumprod(row, upper) // 2 + 1)
                master.add_row(row, min_activity)
                remaining = {x for x in remaining if sumprod(row, x) >= min_activity}
            actual = run_to_completion(master.find_next_counts(max_cost), budget)
            expected_cost = min([sumprod(costs, x) for x in remaining], default=max_cost + 1)
            if expected_cost > max_cost:
                assert actual is None, seed
                break
            assert actual in remaining, seed
            assert sumprod(costs, actual) == expected_cost, seed
            remaining.remove(actual)
