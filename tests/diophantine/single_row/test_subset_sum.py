from collections import Counter
from math import sumprod
from random import Random

import pytest

from numgames.diophantine.single_row import subset_sum
from numgames.diophantine.single_row.limits import UNSOLVED, estimate_shift_work
from numgames.diophantine.single_row.subset_sum import (
    count_items,
    find_bounded_solution,
    find_fullest_solution,
    find_subset,
    split_into_items,
)
from numgames.runtime.budget import Budget
from tests.diophantine.single_row.grid import (
    MAX_ACTIVITY,
    RANGES,
    compute_sums,
    iter_rows,
    select_solutions,
)
from tests.support.instances import generate_integers
from tests.support.seeds import annotate_failure


def test_items_have_the_activities_as_subset_sums():
    for weights, bounds, points in iter_rows():
        items, _ = split_into_items(weights, bounds, MAX_ACTIVITY)
        assert len(items) == count_items(weights, bounds, MAX_ACTIVITY)
        actual = compute_sums(items, [1] * len(items), MAX_ACTIVITY)
        assert actual == {sumprod(weights, y) for y in points}, (weights, bounds)


def test_bounded_solution_on_the_grid(monkeypatch):
    monkeypatch.setattr(subset_sum, "compute_work_limit", lambda _: 1000)
    for weights, bounds, points in iter_rows():
        for low, high in RANGES:
            actual = find_bounded_solution(weights, bounds, low, high, None)
            expected = select_solutions(weights, points, low, high) or [None]
            assert actual in expected, (weights, bounds, low, high)


def test_fullest_solution_on_the_grid():
    for weights, bounds, points in iter_rows():
        for high in range(MAX_ACTIVITY + 1):
            y, remainder = find_fullest_solution(weights, bounds, high, Budget(None))
            expected = max(sumprod(weights, y) for y in select_solutions(weights, points, 0, high))
            assert y in points, (weights, bounds, high)
            assert sumprod(weights, y) == high - remainder == expected, (weights, bounds, high)


@pytest.mark.parametrize("count", [15, 16, 17, 24, 60])
def test_many_items_match_a_set_of_sums(count):
    statuses = Counter()
    for seed in range(12):
        rng = Random(seed)
        # Items that are 1 modulo 40 have a gcd of 1, but defeat the core heuristic.
        factor, addend = [(1, 0), (1, 0), (6, 0), (40, 1)][seed % 4]
        items = sorted(factor * c + addend for c in generate_integers(rng, count, 1, 900 // factor))
        sums = compute_sums(items, [1] * count, sum(items))
        for low in generate_integers(rng, 30, 0, sum(items) + 9):
            high = low + rng.choice([0, 0, 2])
            with annotate_failure(seed, (items, low, high)):
                indices = find_subset(items, low, high, 10**6, None)
                assert (indices is None) == sums.isdisjoint(range(low, high + 1))
                if indices is not None:
                    assert len(set(indices)) == len(indices)
                    assert low <= sum(items[i] for i in indices) <= high
            statuses[indices is None] += 1
    assert min(statuses[True], statuses[False]) > 20


def test_core_heuristic_solves_a_row_whose_full_bitset_is_too_long():
    items = sorted(generate_integers(Random(1), 200, 100, 1000))
    target, budget = sum(items) // 2, Budget(None)
    assert sum(items[i] for i in find_subset(items, target, target, 100, budget)) == target
    assert 0 < budget.work_used <= 100
    assert find_subset(items, target, target, 5, None) is UNSOLVED


def test_work_limit_is_inclusive():
    items, target = [10_000, 20_000, 40_000, 50_000], 55_000
    work = len(items) * estimate_shift_work(target)
    for rhs in (target, sum(items) - target):
        assert find_subset(items, rhs, rhs, work, None) is None
        assert find_subset(items, rhs, rhs, work - 1, None) is UNSOLVED


def test_long_bitsets_and_many_items_are_declined():
    assert find_bounded_solution([10**9] * 4, [1] * 4, 10**9, 10**9, None) is UNSOLVED
    assert find_bounded_solution([2, 3, 5, 7], [None] * 4, 2**99, 2**99, None) is UNSOLVED
    assert find_bounded_solution([999, 1000, 1001], [1] * 3, 3000, 3000, None) == [1, 1, 1]
    assert find_bounded_solution([999, 1000, 1001], [1] * 3, 3000, 3001, None) is UNSOLVED
    assert find_fullest_solution([2, 3], [9, 9], 10**9, None) is UNSOLVED
