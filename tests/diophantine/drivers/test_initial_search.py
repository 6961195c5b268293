"""The searches before presolve, alone and within minimization, against exhaustive enumeration."""

import random
from math import sumprod

import pytest

import numgames as ng
from numgames.diophantine.drivers.initial_search import run_initial_searches
from numgames.diophantine.drivers.optimization import minimize_objectives
from numgames.diophantine.model.problem import Problem
from numgames.runtime.budget import Budget
from numgames.runtime.incumbent import Incumbent
from numgames.runtime.streams import run_to_completion
from tests.support.seeds import annotate_failure
from tests.support.subsolvers import enumerate_solutions
from tests.support.work import measure_work_by_subsolver


def generate_case(rng):
    """Return a knapsack with up to two side constraints, and costs that may equal a row."""
    count, scale = rng.randint(5, 9), rng.choice([1, 10, 10**7])
    upper = rng.choices([0, 1, 1, 2], k=count)
    point = [rng.randint(0, bound) for bound in upper]
    rows = [[scale * rng.randint(-2, 12) + (rng.random() < 0.2) for _ in point]]
    rows += rng.sample([[1] * count, rng.choices(range(-2, 6), k=count)], rng.randint(0, 2))
    row_lower, row_upper = [], []
    for row in rows:
        activity = sumprod(row, point) + rng.choice([0, 0, 1])
        row_lower.append(rng.choice([activity, activity - 2, None]))
        row_upper.append(rng.choice([activity, activity, None]))
    sign = rng.choice([1, -1])
    costs = rng.choice([[1] * count, rng.choices(range(-4, 9), k=count), rng.choice(rows)])
    return Problem(rows, row_lower, row_upper, [0] * count, upper), [sign * c for c in costs]


def minimize_single_objective(problem, costs, incumbent, budget):
    return minimize_objectives(problem, [costs], incumbent, budget)


@pytest.mark.parametrize("driver", [run_initial_searches, minimize_single_objective])
def test_proven_results_and_dual_bounds_are_correct(driver):
    rng, proven_count = random.Random(seed := 1), 0
    for _ in range(800):
        (problem, costs), incumbent, budget = generate_case(rng), Incumbent(), Budget(None)
        with annotate_failure(seed, (problem, costs)):
            status = run_to_completion(driver(problem, costs, incumbent, budget), budget)
            solutions = enumerate_solutions(problem)
            optimum = min((sumprod(costs, x) for x in solutions), default=None)
            if status.is_proven:
                proven_count += 1
                assert incumbent.get_reported_objective() == optimum
                assert optimum is None or tuple(incumbent.get_result()) in solutions
            if optimum is not None and (bound := incumbent.get_reported_bound()) is not None:
                assert bound <= optimum
    assert proven_count > 600


def test_sum_limit_needs_no_portfolio():
    prices = [100 * k + 99 for k in random.Random(1).sample(range(10, 500), 60)]
    for target, cost in (sum(prices[:9]), 1), (ng.AtMost(sum(prices[:20])), -1):
        options = {"costs": cost, "upper": 1, "max_pieces": 12}
        work_by_subsolver = measure_work_by_subsolver(
            ng.diophantine_minimize, prices, target, **options
        )
        assert list(work_by_subsolver) == ["initial search"]


def test_banknotes_need_no_search():
    notes, stock = [1, 5, 10, 20, 50, 100], [9, 20, 11, 5, 22, 13]
    assert measure_work_by_subsolver(ng.diophantine_minimize, notes, 1787, upper=stock) == {}
    assert sum(ng.diophantine_minimize(notes, 1787, upper=stock)) == 27


@pytest.mark.parametrize("row", [[6, 10], [6 * 10**400, 10 * 10**400]])
def test_objective_row_without_a_reachable_activity_in_its_range_is_infeasible(row):
    unit = row[0] // 6
    for low, high in (13 * unit, 15 * unit), (2 * unit + 1, 4 * unit - 1), (17 * unit, 19 * unit):
        target = ng.Between(low, high)
        assert ng.diophantine_minimize(row, target, costs=row, upper=1) is None


def test_greedy_solution_with_a_lower_bound_is_not_taken_as_optimal():
    assert ng.diophantine_minimize([1, 3000, 4000], 6001, lower=[1, 0, 0], upper=9999) == (1, 2, 0)
