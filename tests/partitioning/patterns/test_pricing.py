"""The pricing search, against exhaustive enumeration."""

import random
from itertools import product
from math import sumprod

from numgames.partitioning.model import PartitionProblem, merge_counts
from numgames.partitioning.patterns.pricing import search_pattern
from numgames.runtime.budget import Budget
from tests.support.partition_instances import generate_sizes


def test_pricing_finds_a_pattern_below_the_threshold_or_proves_that_none_exists():
    for seed in range(300):
        rng = random.Random(seed)
        items = merge_counts((size, rng.randint(1, 3)) for size in generate_sizes(rng, 4, 1, 12))
        prices, threshold = generate_sizes(rng, len(items), -9, 9), rng.randint(-20, 20)
        bounds, max_items = tuple(sorted(generate_sizes(rng, 2, -2, 30))), rng.randint(1, 8)
        min_items = rng.randint(0, max_items // 2)
        problem = PartitionProblem(items, {bounds: 1}, max_items, min_items)
        expected = [
            problem.decode_pattern(x)
            for x in product(*(range(count + 1) for count in items.values()))
            if bounds[0] <= sumprod(items, x) <= bounds[1]
            and min_items <= sum(x) <= max_items
            and sumprod(prices, x) < threshold
        ]
        actual = search_pattern(problem, bounds, prices, threshold, Budget(None))
        instance = seed, items, prices, threshold, bounds, min_items, max_items
        assert actual[0] in expected if expected else actual == (None, True), instance
