"""The suffix tables against explicit sets of subset sums."""

import random
from itertools import product

import pytest

from numgames.arithmetic.bitsets import split_binary
from numgames.diophantine.subsolvers.knapsack import suffix_tables
from numgames.diophantine.subsolvers.knapsack.suffix_tables import MinCostTable, SubsetSumTable
from numgames.runtime.budget import Budget
from tests.support.seeds import annotate_failure


@pytest.mark.parametrize("upper_bound", range(70))
def test_binary_splitting_reaches_each_value(upper_bound):
    sums = {0}
    for multiplier in split_binary(upper_bound):
        sums |= {subset_sum + multiplier for subset_sum in sums}
    assert sums == set(range(upper_bound + 1))


def test_subset_sum_table_is_exact_as_a_list_and_as_a_bitset():
    rng = random.Random(seed := 5)
    for _ in range(300):
        max_sum = rng.choice([10, 100, 10**6, 10**15])
        table, sums = SubsetSumTable(max_sum, Budget(0)), {0}
        terms = [(1, rng.randint(1, 5))] * rng.randint(0, 2)
        terms += [(rng.randint(1, max_sum // 4), rng.randint(1, 3)) for _ in range(5)]
        with annotate_failure(seed, (max_sum, terms)):
            for coefficient, upper_bound in terms:
                is_reachable = table.add_term(coefficient, upper_bound, 0, 0)
                values = range(upper_bound + 1)
                sums = {subset_sum + coefficient * value for subset_sum in sums for value in values}
                for residual in map(sum, product(sums, (-1, 0, 1, 9))):
                    if 0 <= residual <= max_sum:
                        assert is_reachable(residual, 0) == (residual in sums)


@pytest.mark.parametrize("scale", [1, 10**6])
@pytest.mark.parametrize("reduced_cost", [-2, 3])
def test_subset_sum_table_limits_the_slack_by_its_reduced_cost(monkeypatch, scale, reduced_cost):
    monkeypatch.setattr(suffix_tables, "_MIN_BITSET_SUMS", 0)
    monkeypatch.setattr(suffix_tables, "_MAX_SCANNED_BITS", 3)
    table = SubsetSumTable(100 * scale, Budget(0))
    table.add_term(7 * scale, 2, 0, 0)
    table.add_term(1, 5, reduced_cost, 0)
    is_reachable = table.add_term(17 * scale, 1, 0, 0)
    sums = [scale * (7 * x + 17 * y) for x, y in product(range(3), range(2))]
    nonbasic_value = 5 if reduced_cost < 0 else 0
    for subset_sum, offset, gap in product(sums, range(-2, 9), range(9)):
        residual = subset_sum + offset
        slacks = [slack for slack in range(6) if reduced_cost * (slack - nonbasic_value) <= gap]
        expected = any(residual - slack in sums for slack in slacks)
        # An interval wider than _MAX_SCANNED_BITS may give a false positive.
        assert is_reachable(residual, gap) == expected or (len(slacks) > 4 and not expected)


def test_min_cost_table_has_no_false_negatives():
    rng = random.Random(seed := 11)
    for _ in range(300):
        basic_coefficient, basic_upper_bound = rng.randint(2, 9), rng.choice([2, 20])
        cutoff_bound = rng.randint(0, 30)
        modulus = rng.choice([basic_coefficient, 10, 10**4])
        table, min_costs = MinCostTable(modulus, Budget(0)), {0: 0}
        terms = [(basic_coefficient, basic_upper_bound, 0)]
        terms += [(rng.randint(1, 12), rng.randint(1, 4), rng.randint(-6, 6)) for _ in range(3)]
        with annotate_failure(seed, (terms, cutoff_bound)):
            for coefficient, upper_bound, reduced_cost in terms:
                is_reachable = table.add_term(coefficient, upper_bound, reduced_cost, cutoff_bound)
                nonbasic_value = upper_bound if reduced_cost < 0 else 0
                entries = [
                    (activity + coefficient * value, cost + reduced_cost * (value - nonbasic_value))
                    for activity, cost in min_costs.items()
                    for value in range(upper_bound + 1)
                ]
                min_costs = dict(sorted(entries, reverse=True))
                for activity, cost in min_costs.items():
                    assert cost > cutoff_bound or is_reachable(activity, cost)
                    if modulus == 10**4:  # above every activity, so the table is exact
                        assert not is_reachable(activity, min(cost - 1, cutoff_bound))
