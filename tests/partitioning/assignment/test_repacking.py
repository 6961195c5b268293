"""The repacking local search: every incumbent is valid, and planted optima are reached."""

import random
from collections import Counter

from numgames.partitioning.assignment import repacking
from numgames.partitioning.assignment.repacking import run_repacking
from numgames.partitioning.bin_model import BinPackingProblem, BinType
from numgames.partitioning.model import compute_load, merge_counts
from numgames.runtime.budget import Budget
from numgames.runtime.incumbent import Incumbent
from numgames.runtime.streams import run_to_completion, run_until
from tests.support.partition_instances import generate_sizes, generate_triplets


def count_items(patterns):
    return sum(map(Counter, patterns), Counter())


def test_triplets_are_packed_without_waste():
    items, budget = (
        merge_counts((size, 1) for size in generate_triplets(random.Random(0), 60)),
        Budget(10**7),
    )
    problem, incumbent = BinPackingProblem(items, [BinType(1000, 1, 60, None)], 60), Incumbent()
    incumbent.set_initial_cutoff(60)
    search = run_repacking(problem, incumbent, budget)
    run_to_completion(run_until(lambda: incumbent.objective == 20, search), budget)
    patterns = [pattern for _, pattern, count in incumbent.solution for _ in range(count)]
    assert list(map(compute_load, patterns)) == [1000] * 20
    assert count_items(patterns) == items


def search_packing(sizes, bin_types, max_items):
    budget, incumbent = Budget(None), Incumbent()
    incumbent.set_initial_cutoff(sum(each.cost * each.count for each in bin_types))
    problem = BinPackingProblem(merge_counts((size, 1) for size in sizes), bin_types, max_items)
    run_to_completion(run_repacking(problem, incumbent, budget), budget)
    return incumbent.solution


def test_packing_respects_capacities_stock_and_the_item_limit(monkeypatch):
    monkeypatch.setattr(repacking, "_MAX_STALL_ROUNDS", 8)
    for seed in range(40):
        rng = random.Random(seed)
        unit, max_items = rng.choice([1, 10**6]), rng.choice([3, 40])
        sizes = generate_sizes(rng, 40, 0, 30 * unit)
        stock = [(25, rng.randint(0, 9), 2), (40, 11, 3), (60, 20, 40)]
        bin_types = [BinType(size * unit, cost, count, None) for size, cost, count in stock]
        packing = search_packing(sizes, bin_types, max_items)
        bins = [(each, pattern) for each, pattern, count in packing for _ in range(count)]
        assert count_items(pattern for _, pattern in bins) == Counter(sizes), seed
        assert all(
            count <= each.count for each, count in Counter(each for each, _ in bins).items()
        ), seed
        for bin_type, pattern in bins:
            assert compute_load(pattern) <= bin_type.capacity, seed
            assert sum(pattern.values()) <= max_items, seed


def test_search_ends_without_a_packing_if_bins_run_out_or_numbers_are_huge():
    assert search_packing([6, 6, 6], [BinType(11, 1, 2, None)], 3) is None
    assert search_packing([6, 6, 6], [BinType(10**100, 1, 2, None)], 3) is None
