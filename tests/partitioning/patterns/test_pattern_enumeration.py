"""Pattern enumeration by price, against exhaustive enumeration."""

import random

import pytest

from numgames.partitioning.model import PartitionProblem, merge_counts
from numgames.partitioning.patterns import pattern_enumeration
from numgames.runtime.budget import Budget
from numgames.runtime.streams import iter_results
from tests.partitioning.selections import list_priced_patterns
from tests.support.partition_instances import generate_sizes


@pytest.mark.parametrize(
    "limits", [{}, {"_MAX_TABLE_ENTRIES": 10}, {"_MIN_MATCH_LIMIT": 0}], ids=str
)
def test_each_pattern_is_yielded_once_by_price(limits, monkeypatch):
    for name, value in limits.items():
        monkeypatch.setattr(pattern_enumeration, name, value)
    for seed in range(150):
        rng, budget = random.Random(seed), Budget(None)
        sizes = generate_sizes(rng, rng.randint(0, 6), rng.choice([-9, 0, 1]), 12)
        items = merge_counts((size, rng.randint(1, 2)) for size in sizes)
        prices = generate_sizes(rng, len(items), *rng.choice([(1, 1), (95, 105), (-5, 5)]))
        min_load, min_items = rng.randint(-8, 25), rng.choice([0, 0, 1, 3])
        bounds, max_items = (min_load, min_load + rng.choice([0, 2, 20])), rng.choice([3, 4, 9])
        root = PartitionProblem(items, {bounds: 2}, max_items, min_items)
        problem = root.fix_parts([(bounds, dict.fromkeys(sizes[: rng.randint(0, 2)], 1))])
        enumerator = pattern_enumeration.PatternEnumerator(root, prices, budget)
        entries = list(iter_results(enumerator.iter_patterns(problem, bounds), budget))
        actual = [(price, sorted(each.items())) for price, each in entries if each is not None]
        residual_prices = [price for size, price in zip(items, prices) if size in problem.items]
        instance = seed, problem.items, prices, bounds, min_items, max_items
        assert sorted(actual) == list_priced_patterns(problem, bounds, residual_prices), instance
        assert entries == sorted(entries, key=lambda entry: entry[0]), instance
        assert not entries or entries[0][1] is not None, instance
