"""The packed knapsack table, against exhaustive enumeration."""

import random
from itertools import product
from math import sumprod

from numgames.partitioning.model import PartitionProblem, compute_load, merge_counts
from numgames.partitioning.patterns.pricing_table import create_pricing_table
from numgames.runtime.budget import Budget
from numgames.runtime.streams import run_to_completion
from tests.support.partition_instances import generate_sizes


def test_table_gives_the_minimum_price_of_every_capacity():
    for seed in range(200):
        rng, budget = random.Random(seed), Budget(None)
        items = merge_counts((size, rng.randint(1, 4)) for size in generate_sizes(rng, 4, 1, 25))
        prices = generate_sizes(rng, len(items), -rng.choice([3, 1000, 10**30]), 2)
        problem = PartitionProblem(items, {(0, 40): 1}, sum(items.values()))
        table = create_pricing_table(problem, prices, 40, budget)
        run_to_completion(table.fill_stages(), budget)
        vectors = list(product(*(range(count + 1) for count in items.values())))
        for capacity in rng.sample(range(41), 4):
            expected = min(sumprod(prices, x) for x in vectors if sumprod(items, x) <= capacity)
            min_price, patterns = table.list_patterns(capacity, 0, rng.choice([1, 5]))
            actual = [tuple(pattern.get(size, 0) for size in items) for pattern in patterns]
            assert min_price == expected, seed
            assert [sumprod(prices, x) for x in actual[:1]] == [expected] * (expected < 0), seed
            assert all(x in vectors and sumprod(prices, x) < 0 for x in actual), seed
            assert all(compute_load(pattern) <= capacity for pattern in patterns), seed


def test_no_table_is_created_if_the_item_limit_binds_or_it_is_too_large():
    def has_table(capacity, max_items):
        problem = PartitionProblem({5: 3, 2: 2}, {(0, capacity): 1}, max_items)
        return create_pricing_table(problem, [-1, -1], capacity, Budget(None)) is not None

    assert has_table(8, 2)
    assert not has_table(9, 2)
    assert not has_table(10**7, 5)
