"""Feasibility of large instances, under work limits that need a suitable subsolver."""

from math import sumprod
from random import Random

import pytest

import numgames as ng
from tests.support import oracles
from tests.support.instances import generate_feasible_target, generate_integers
from tests.support.seeds import annotate_failure

MAX_WORK = 10**7


def assert_feasible(row, target, lower=0, upper=None):
    x = ng.diophantine_solve(row, target, lower=lower, upper=upper, max_work=MAX_WORK)
    assert oracles.is_solution(x, [row], [target], [lower] * len(row), [upper] * len(row))


@pytest.mark.parametrize(
    ("variable_count", "coefficient_limit"),
    [(12, 10**9), (13, 10**9), (20, 10**9), (21, 10**9), (28, 10**12), (40, 10**6), (2000, 10**7)],
)
def test_subset_sum(variable_count, coefficient_limit):
    rng = Random(1)
    row = generate_integers(rng, variable_count, 1, coefficient_limit)
    assert_feasible(row, generate_feasible_target(rng, row), upper=1)


def test_low_density_subset_sum():
    rng = Random(2)
    row = generate_integers(rng, 44, 1, 2**150)
    expected = tuple(generate_integers(rng, 44, 0, 2))
    target = sumprod(row, expected)
    assert ng.diophantine_solve(row, target, upper=1, max_work=5 * MAX_WORK) == expected


@pytest.mark.parametrize("excluded_count", [3, 197])
def test_subset_sum_with_almost_all_or_almost_no_items(excluded_count):
    rng = Random(10)
    row = generate_integers(rng, 200, 1, 10**18)
    assert_feasible(row, sum(row) - sum(rng.sample(row, excluded_count)), upper=1)


@pytest.mark.parametrize(
    ("min_coefficient", "lower"), [(1, 0), (25_000, 0), (-50_000, 0), (1, None)]
)
def test_5000_variables(min_coefficient, lower):
    assert_feasible(generate_integers(Random(3), 5000, min_coefficient, 50_000), 10**9, lower)


def test_300_coefficients_of_64_bits():
    assert_feasible(generate_integers(Random(4), 300, 1, 2**64), 2**75)


def test_few_non_multiples_of_a_common_factor():
    rng = Random(5)
    quotients = generate_integers(rng, 1000, 1, 10**4)
    row = [100 * q for q in quotients] + [97 * q for q in quotients[:15]]
    assert_feasible(row, generate_feasible_target(rng, row), upper=1)


@pytest.mark.parametrize("seed", range(6))
def test_system_with_one_non_multiple_of_a_common_factor(seed):
    rng = Random(seed)
    amounts = [50 * rng.randint(1, 10**7) + (index == 7) for index in range(60)]
    rows = [amounts, generate_integers(rng, 60, 1, 10**9 + 1), [1] * 60]
    point = generate_integers(rng, 60, 0, 1001)
    targets = [sumprod(row, point) for row in rows]
    with annotate_failure(seed, (rows, targets)):
        x = ng.diophantine_solve(rows, targets, max_work=10**6)
        assert oracles.is_solution(x, rows, targets, [0] * 60, [None] * 60)


@pytest.mark.parametrize("function", [ng.diophantine_solve, ng.diophantine_minimize])
def test_unreachable_residue_is_proved_infeasible_with_little_work(function):
    row, upper = [1, 5, 10, 20, 50, 100], [3] + [10**6] * 5
    assert function(row, 10**7 + 4, upper=upper, max_work=2000) is None


def test_target_between_two_variable_sums_of_near_equal_coefficients():
    row = generate_integers(Random(6), 200, 10**9, 10**9 + 1000)
    assert not ng.diophantine_reachable(row, 100 * 10**9 + 10**8, upper=1, max_work=MAX_WORK)


def test_target_at_and_above_the_maximum_activity():
    assert ng.diophantine_solve(range(1, 101), 5050, upper=1) == (1,) * 100
    assert ng.diophantine_solve(range(1, 101), 5051, upper=1) is None


@pytest.mark.parametrize("lower", [0, None])
def test_integer_solutions_far_from_the_lp_vertices(lower):
    moduli = [1009, 1013, 1019]
    rows = [[1] + [-m * (i == j) for j, m in enumerate(moduli)] for i in range(3)]
    n, *_ = ng.diophantine_solve(rows, [5, 700, 11], lower=lower)
    assert [n % m for m in moduli] == [5, 700, 11]


def test_two_free_variables_get_a_reduced_solution():
    assert ng.diophantine_solve([10**9 + 7, 10**9 + 9], 10**30, lower=None)[0] in range(10**9 + 9)
    assert ng.diophantine_solve([3, 0], 6, lower=None)[0] == 2
