"""The construction heuristics of load balancing."""

import random
from collections import Counter

from numgames.partitioning.load_balancing.balancing_heuristics import (
    partition_by_differencing,
    partition_by_lpt,
    partition_by_round_robin,
)
from numgames.partitioning.model import merge_counts
from numgames.runtime.budget import Budget
from tests.support.partition_instances import generate_sizes


def assert_partition(parts, items, min_items, max_items, seed):
    assert sum(map(Counter, parts), Counter()) == Counter(items), seed
    assert all(0 not in part.values() for part in parts), seed
    assert all(min_items <= sum(part.values()) <= max_items for part in parts), seed


def test_heuristics_respect_the_cardinality_bounds():
    for seed in range(300):
        rng = random.Random(seed)
        runs = [(rng.randint(0, 50), rng.choice([1, 1, 3, 500])) for _ in range(rng.randint(0, 9))]
        items, part_count = merge_counts(runs), rng.randint(1, 6)
        item_count = sum(items.values())
        low, high = item_count // part_count, -(-item_count // part_count)
        assert_partition(partition_by_round_robin(items, part_count), items, low, high, seed)
        limits = rng.choice([0, low // 2, low]), rng.choice([high, high + 1, item_count])
        parts = partition_by_lpt(items, part_count, *limits, Budget(None))
        assert_partition(parts, items, *limits, seed)
        halves = partition_by_differencing(items, Budget(None))
        assert_partition(halves, items, item_count // 2, -(-item_count // 2), seed)


def test_differencing_assigns_every_item_and_balances_cardinalities():
    for count in range(40):
        items = Counter(generate_sizes(random.Random(count), count, 0, 30))
        parts = partition_by_differencing(merge_counts(items.items()), Budget(None))
        first, second = map(Counter, parts)
        assert first + second == items, (count, items)
        assert abs(first.total() - second.total()) == count % 2, (count, items)
