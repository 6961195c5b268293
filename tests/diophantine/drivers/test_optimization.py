"""Optimal solutions, unbounded objectives, and the incumbent at a work limit."""

import pickle
from decimal import Decimal
from heapq import heappop, heappush
from itertools import accumulate, islice
from math import sumprod
from random import Random

import pytest

import numgames as ng
from tests.support import families, oracles, range_oracles
from tests.support.instances import generate_feasible_target, generate_integers
from tests.support.model import Model
from tests.support.seeds import annotate_failure

MAX_WORK = 10**7


def test_matches_exhaustive_search():
    for seed in range(200):
        with annotate_failure(seed):
            range_oracles.check_optimization(Random(seed))


def test_zero_objective_is_bounded():
    x, y = ng.diophantine_minimize([3, -5], 1, costs=0)
    assert 3 * x - 5 * y == 1


def test_unbounded_objective_over_30_variables():
    with pytest.raises(ValueError, match="objective is unbounded"):
        ng.diophantine_minimize(range(-15, 15), 7, costs=-1, max_work=MAX_WORK)


def test_default_objective_is_the_l1_norm():
    assert ng.diophantine_minimize([1, 10], 8, lower=-20, upper=20) == (-2, 1)
    assert ng.diophantine_minimize([1, 10], 8, lower=-20, upper=20, costs=1) == (-12, 2)


def test_l1_norm_of_negative_variables():
    assert ng.diophantine_minimize([-3, -5], 30, lower=-20, upper=-1) == (-5, -3)


def test_l1_norm_as_a_lexicographic_objective():
    costs = [[0, 0, 1], None]
    assert ng.diophantine_minimize([1, 10, 8], 8, lower=[-20, -20, 0], costs=costs) == (-2, 1, 0)


@pytest.mark.parametrize("cost", [1, -1])
def test_minimum_and_maximum_cardinality_over_2000_variables(cost):
    rng = Random(7)
    row = generate_integers(rng, 2000, 1, 10**7)
    target = generate_feasible_target(rng, row)
    x = ng.diophantine_minimize(row, target, upper=1, costs=cost, max_work=MAX_WORK)
    prefix_sums = accumulate(sorted(row, reverse=cost > 0))
    assert sumprod(row, x) == target
    assert sum(x) == sum(prefix_sum < target for prefix_sum in prefix_sums) + (cost > 0)


@pytest.mark.parametrize("upper", [1, None])
def test_minimum_variable_sum_with_mixed_signs(upper):
    rng = Random(9)
    row = generate_integers(rng, 200, 1000, 10**10)
    row = [-c if index % 10 == 0 else c for index, c in enumerate(row)]
    target = row[0] + sum(rng.sample(row[1:], 2))
    x = ng.diophantine_minimize(row, target, upper=upper, max_work=MAX_WORK)
    assert (sumprod(row, x), sum(x), min(x)) == (target, 3, 0)


def tabulate_costs_by_dijkstra(row, costs, radius):
    """Map each activity to its minimum cost, over paths within ``radius`` of zero."""
    min_costs, queue = {}, [(0, 0)]
    while queue:
        path_cost, activity = heappop(queue)
        if activity not in min_costs and abs(activity) < radius:
            min_costs[activity] = path_cost
            for coefficient, cost in zip(row, costs):
                heappush(queue, (path_cost + cost, activity + coefficient))
    return min_costs


@pytest.mark.parametrize("variable_count", [5, 12, 40])
def test_mixed_signs_without_upper_bounds_match_dijkstra(variable_count):
    for seed in range(15):
        rng = Random(seed)
        row = generate_integers(rng, variable_count, -60, 60)
        costs, target = generate_integers(rng, variable_count, 1, 21), rng.randint(-500, 500)
        # Some order of a solution's terms keeps each partial sum within 60 of [0, target].
        expected = tabulate_costs_by_dijkstra(row, costs, radius=600).get(target)
        with annotate_failure(seed, (row, target, costs)):
            x = ng.diophantine_minimize(row, target, costs=costs, max_work=MAX_WORK)
            assert (x and sumprod(costs, x)) == expected


def test_mixed_signs_without_upper_bounds_over_600_variables():
    rng = Random(11)
    row, costs = generate_integers(rng, 600, -(10**4), 10**4), generate_integers(rng, 600, 1, 100)
    x = ng.diophantine_minimize(row, 10**6, costs=costs, max_work=MAX_WORK)
    assert (sumprod(row, x), min(x)) == (10**6, 0)
    assert sumprod(costs, x) == 149  # proved optimal by CP-SAT


@pytest.mark.parametrize("factor", [1, 2])  # with a factor of 2, odd targets are infeasible
def test_optimum_is_periodic_for_large_targets(factor):
    """Above a threshold, only the variable with the minimum cost per unit increases."""
    for seed in range(10):
        rng = Random(seed)
        row = [c * factor for c in generate_integers(rng, 5, 2, 40)]
        costs, target = [c + rng.randint(-1, 9) for c in row], 10**16 + seed
        period, period_cost = min(zip(row, costs), key=lambda column: column[1] / column[0])
        min_costs = oracles.tabulate_min_costs(row, [2000] * 5, costs, 2000)
        period_count = (target - 2000) // period + 1
        residual = target - period_count * period
        with annotate_failure(seed, (row, target, costs)):
            x = ng.diophantine_minimize(row, target, costs=costs, max_work=10**5)
            if residual in min_costs:
                assert (sumprod(row, x), min(x) >= 0) == (target, True)
                assert sumprod(costs, x) == min_costs[residual] + period_count * period_cost
            else:
                assert x is None


def get_incumbent_at_limit(function, *arguments, **options):
    """Return ``best`` of the error that the call must raise, and check that it pickles."""
    with pytest.raises(ng.TooHardError) as error_info:
        function(*arguments, **options)
    error = pickle.loads(pickle.dumps(error_info.value))
    assert error.best == error_info.value.best
    assert (".best" in str(error)) == (error.best is not None)
    return error.best


@pytest.mark.parametrize("max_work", [14_000, 300_000])
@pytest.mark.parametrize("lower", [0, -1])
def test_work_limit_error_carries_the_incumbent(max_work, lower):
    rng = Random(3)
    row = [Decimal(rng.getrandbits(60)) / 100 for _ in range(45)]
    row += row[:10]
    rhs, options = sum(row) // 2, {"lower": lower, "upper": 1, "max_work": max_work}
    incumbent = get_incumbent_at_limit(
        ng.diophantine_minimize, row, ng.AtLeast(rhs), costs=[row, None], **options
    )
    assert isinstance(incumbent, tuple)
    assert families.is_solution(Model([row], [rhs], [None], [lower] * 55, [1] * 55), incumbent)

    options["max_work"] *= 3
    activity = get_incumbent_at_limit(ng.diophantine_nearest, row, rhs, side="above", **options)
    assert rhs < activity < 2 * rhs
    k_best = ng.diophantine_solutions(row, ng.AtLeast(rhs), costs=row, **options)
    assert get_incumbent_at_limit(lambda: list(islice(k_best, 2))) is None
    assert get_incumbent_at_limit(ng.diophantine_minimize, row, rhs, **options) is None
