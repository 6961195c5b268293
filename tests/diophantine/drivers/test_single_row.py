"""The single-row stage against brute force, whichever algorithm it selects."""

from collections import Counter
from math import sumprod
from random import Random

import pytest

import numgames as ng
from numgames.diophantine.drivers.single_row.counting import try_count
from numgames.diophantine.drivers.single_row.feasibility import (
    try_decide,
    try_solve,
    try_solve_directly,
)
from numgames.diophantine.drivers.single_row.nearest import try_find_nearest
from numgames.diophantine.drivers.single_row.optimization import (
    try_minimize,
)
from numgames.diophantine.model.problem import Problem
from numgames.diophantine.single_row.limits import MAX_OPERAND_BITS, UNSOLVED
from numgames.runtime.budget import Budget
from tests.support.oracles import find_nearest, iter_box_points, replace_infinite_bounds
from tests.support.seeds import annotate_failure
from tests.support.work import measure_work_by_subsolver

DOMAINS = [(0, None), (0, 1), (None, None), (0, 3), (-1, 2), (1, None), (None, 1), (2, 2)]


def generate_problem(rng):
    """Return a problem whose optima, if they exist, have no variable beyond 20 in magnitude."""
    count = rng.choice([1, 2, 2, 3])
    row = rng.choices(rng.choice([[1, 2, 3, 4, 6], [-4, -1, 0, 2, 3, 6]]), k=count)
    domains = rng.choice([[rng.choice(DOMAINS[:3])] * count, rng.choices(DOMAINS, k=count)])
    if count == 3:  # keeps brute force quick
        domains[0] = rng.choice([(0, 1), (0, 3)])
    low = rng.randint(-4, 9)
    row_lower, row_upper = rng.choice([(low, low)] * 4 + [(low, low + 1), (low, None), (None, low)])
    problem = Problem([row], [row_lower], [row_upper], *map(list, zip(*domains)))
    sum_range = rng.choice([None] * 4 + [(None, 3), (2, 2), (1, None)])
    return problem.add_row([1] * count, *sum_range) if sum_range else problem


def list_points(problem, radius):
    bounds = replace_infinite_bounds(problem.variable_lower, problem.variable_upper, radius)
    return [list(x) for x in iter_box_points(*bounds)]


def check_problem(problem, costs, side):
    """Check each result of the stage, and yield the query with the truth value of that result."""
    budget, points = Budget(None), list_points(problem, 20)
    solutions = list(filter(problem.satisfies_rows, points))
    if (is_feasible := try_decide(problem, budget)) is not UNSOLVED:
        assert is_feasible is bool(solutions)
        yield "decide", is_feasible
    if (x := try_solve(problem, budget)) is not UNSOLVED:
        assert x in (solutions or [None])
        yield "solve", bool(x)
    if (x := try_solve_directly(problem, budget)) is not UNSOLVED:
        assert x in (solutions or [None])
    if (count := try_count(problem, budget)) is not UNSOLVED:
        assert count == len(solutions)
        yield "count", bool(count)
    if (x := try_minimize(problem, costs, budget)) is not UNSOLVED:
        assert x in (solutions or [None])
        values = [sumprod(costs, y) if costs else sum(map(abs, y)) for y in solutions]
        assert x is None or values[solutions.index(x)] == min(values)
        yield "minimize", bool(x)
    target = problem.row_lower[0]
    if target != problem.row_upper[0]:
        return
    points = filter(problem.replace_row_bounds(0, None, None).satisfies_rows, points)
    if (activity := try_find_nearest(problem, side, budget)) is not UNSOLVED:
        assert activity == find_nearest({sumprod(problem.rows[0], x) for x in points}, target, side)
        yield "nearest", activity is not None


def test_stage_matches_brute_force():
    results = Counter()
    for seed in range(4000):
        rng = Random(seed)
        problem = generate_problem(rng)
        count = problem.variable_count
        costs = rng.choice([None, [2] * count, rng.choices(range(-2, 6), k=count)])
        side = rng.choice(["either", "above", "below"])
        with annotate_failure(seed, (problem, costs, side)):
            results.update(check_problem(problem, costs, side))
    assert len(results) == 10
    assert min(results.values()) > 50


@pytest.mark.parametrize(
    ("target", "options"),
    [
        (ng.Between(50, 51), {}),
        (50, {"upper": [9, 3, 4]}),
        (50, {"lower": 1}),
        (50, {"max_pieces": 8}),
    ],
    ids=repr,
)
@pytest.mark.parametrize(
    "function",
    [ng.diophantine_reachable, ng.diophantine_solve, ng.diophantine_minimize, ng.diophantine_count],
)
def test_small_calls_run_no_subsolver(function, options, target):
    assert measure_work_by_subsolver(function, [7, 11, 9], target, **options) == {}


def test_operands_at_the_length_limit():
    longest = (1 << MAX_OPERAND_BITS) - 1
    for number, is_supported in (longest, True), (longest + 1, False):
        problem = Problem([[2, 3, 5]], [7], [7], [0] * 3, [number] * 3)
        assert try_count(problem, Budget(None)) == (2 if is_supported else UNSOLVED)
        assert try_minimize(problem, None, Budget(None)) == (
            [1, 0, 1] if is_supported else UNSOLVED
        )
        problem = Problem([[2, 3, 5]], [7], [7], [0] * 3, [9] * 3)
        assert try_minimize(problem, [number, 1, 1], Budget(None)) is UNSOLVED


def test_systems_are_declined():
    problem = Problem([[2, 3, 5], [1, 2, 1]], [7, 2], [7, 2], [0] * 3, [None] * 3)
    for try_query in (try_decide, try_solve, try_count):
        assert try_query(problem, Budget(None)) is UNSOLVED


def test_long_aggregated_row_is_declined():
    problem = Problem([[7, 11, 13], [1, 1, 1]], [9000, 700], [9000, 700], [0] * 3, [None] * 3)
    assert try_solve(problem, Budget(None)) is UNSOLVED


def test_nearest_beyond_the_bitset_limit_tries_the_target_itself():
    for target, expected in (10**30, 10**30), (10**30 + 1, UNSOLVED):
        problem = Problem([[6, 10, 14]], [target], [target], [0] * 3, [None] * 3)
        assert try_find_nearest(problem, "either", Budget(None)) == expected
