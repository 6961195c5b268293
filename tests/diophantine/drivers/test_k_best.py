"""Enumeration in order of objective value."""

from itertools import islice
from math import sumprod
from random import Random

import pytest

import numgames as ng
from tests.support import range_oracles
from tests.support.seeds import annotate_failure


def test_matches_exhaustive_search():
    for seed in range(200):
        with annotate_failure(seed):
            range_oracles.check_k_best(Random(seed))


def test_more_ties_than_the_solution_pool_holds():
    solutions = list(ng.diophantine_solutions([1] * 7, ng.AtLeast(3), upper=1, costs=1))
    assert list(map(sum, solutions)) == [3] * 35 + [4] * 35 + [5] * 21 + [6] * 7 + [7]
    assert len(set(solutions)) == 99


def test_enumeration_is_lazy():
    solutions = ng.diophantine_solutions([3, 5], ng.AtLeast(10**30), costs=[3, 5], max_work=10**6)
    assert [sumprod([3, 5], x) for x in islice(solutions, 3)] == [10**30] * 3


def test_first_objective_may_be_constant_on_an_unbounded_feasible_set():
    solutions = ng.diophantine_solutions([3, -5], 7, costs=[[3, -5], 1])
    assert list(islice(solutions, 3)) == [(4, 1), (9, 4), (14, 7)]


def test_l1_norm_is_rejected_as_a_lexicographic_objective():
    with pytest.raises(TypeError, match=r"^costs\[1\]"):
        ng.diophantine_solutions([1, 10, 8], 8, costs=[[0, 0, 1], None])


def test_zero_and_duplicate_coefficients():
    row = Random(1).choices([-30, 0, 7, 30, 31, 60], k=70)
    costs, target = [c + 10 for c in row], sum(row[::2])
    solutions = ng.diophantine_solutions(row, target, costs=costs, upper=3, max_work=10**6)
    objective_values = [sumprod(costs, x) for x in islice(solutions, 100)]
    assert len(objective_values) == 100
    assert objective_values == sorted(objective_values)
