"""The solution streams over the Diophantine drivers."""

import random
from itertools import product
from math import sumprod

import pytest

from numgames import TooHardError
from numgames.diophantine.model.problem import Problem
from numgames.partitioning import searches
from numgames.runtime.budget import Budget
from numgames.runtime.streams import iter_results
from tests.support.partition_instances import generate_sizes


@pytest.mark.parametrize("max_entries", [0, 1000])
def test_solutions_are_unique_and_sorted(max_entries, monkeypatch):
    monkeypatch.setattr(searches, "_MAX_SORTED_ENTRIES", max_entries)
    monkeypatch.setattr(searches, "_INITIAL_CORE_SIZE", 2)
    rng = random.Random(0)
    for min_cost, cost_range in [(-5, 9), (1, 0), (1000, 9), (1000, 2)] * 2:
        row = generate_sizes(rng, 7, -3, 9)
        costs = generate_sizes(rng, 7, min_cost, min_cost + cost_range)
        problem = Problem([row], [8], [12], [0] * 7, [1] * 7)
        stream = searches.iter_solutions_with_bounds(problem, costs, Budget(None))
        entries = list(iter_results(stream, Budget(None)))
        expected = [x for x in product((0, 1), repeat=7) if 8 <= sumprod(row, x) <= 12]
        assert sorted(x for _, x in entries if x) == expected, (row, costs)
        assert all(cost == sumprod(costs, x) for cost, x in entries if x), (row, costs)
        assert [cost for cost, _ in entries] == sorted(cost for cost, _ in entries), (row, costs)


def test_reaching_the_work_limit_raises():
    row = generate_sizes(random.Random(0), 80, 10**29, 10**30)
    problem = Problem([row], [sum(row) // 2], [sum(row) // 2], [0] * 80, [1] * 80)
    budget = Budget(99_999)
    with pytest.raises(TooHardError):
        next(iter_results(searches.iter_solutions(problem, None, budget), budget))
