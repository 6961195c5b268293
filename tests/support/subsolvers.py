"""Random presolved problems, and checks of a subsolver against exhaustive enumeration."""

import random
from math import sumprod

from numgames.diophantine.model.objective import Objective
from numgames.diophantine.model.problem import Problem
from numgames.diophantine.model.rows import compute_activity_bounds
from numgames.diophantine.model.solution_pool import SolutionPool
from numgames.diophantine.presolve.reductions import run_presolve
from numgames.diophantine.subsolvers.knapsack.depth_first import search_depth_first
from numgames.diophantine.subsolvers.systems.propagation import search_propagation
from numgames.runtime.budget import Budget
from numgames.runtime.streams import iter_results, run_to_completion
from tests.support import oracles
from tests.support.instances import generate_small_system
from tests.support.seeds import annotate_failure


def enumerate_solutions(problem):
    """Return all solutions of a ``Problem`` with finite variable bounds, in sorted order."""
    constraints = list(zip(problem.rows, problem.row_lower, problem.row_upper))
    return [
        point
        for point in oracles.iter_box_points(problem.variable_lower, problem.variable_upper)
        if all(
            (lower is None or lower <= sumprod(row, point))
            and (upper is None or sumprod(row, point) <= upper)
            for row, lower, upper in constraints
        )
    ]


def list_segment_points(segment):
    """Return the solutions of ``segment`` as tuples, in step order."""
    return [
        tuple(start + step * change for start, change in zip(segment.start, segment.direction))
        for step in range(segment.solution_count)
    ]


def generate_problem(rng, row_count):
    """Return a problem with edge-case coefficients or many solutions, and mixed row bounds."""
    rows, targets, lower, upper = generate_small_system(rng, row_count, 9)
    if rng.random() < 0.5:
        values = rng.choice([[-5, -2, 0, 1, 2, 3, 4, 7], [1, 2, 4, 10, 20, 50], range(30, 45)])
        rows = [rng.choices(values, k=len(lower)) for _ in rows]
        if len(rows) > 1 and rng.random() < 0.5:
            rows[rng.randrange(2)] = [1] * len(lower)
        point = [rng.randint(*bounds) for bounds in zip(lower, upper)]
        targets = [sumprod(row, point) + rng.choice([0, 0, 1]) for row in rows]
    widths = rng.choice([[0], [0, 1, 3, 40, None], [0, 0, 2]])
    row_lower, row_upper = (
        [
            None if (width := rng.choice(widths)) is None else target + sign * width
            for target in targets
        ]
        for sign in (-1, 1)
    )
    return Problem(rows, row_lower, row_upper, lower, upper)


def presolve_problem(problem, **options):
    budget = Budget(None)
    return run_to_completion(run_presolve(problem, None, budget, **options), budget)


def iter_presolved_cases(seed, case_count, is_applicable=lambda problem: True, row_count=None):
    """Yield ``(problem, solutions)`` for presolved problems that satisfy ``is_applicable``."""
    rng = random.Random(seed)
    while case_count:
        result = presolve_problem(generate_problem(rng, row_count), keeps_empty_columns=True)
        if result and result.problem.upper_bounds and is_applicable(result.problem):
            case_count -= 1
            yield result.problem, enumerate_solutions(result.problem.convert_to_problem())


def has_rows(problem):
    return bool(problem.rows)


def has_single_row(problem):
    return len(problem.rows) == 1


def has_side_constraints(problem):
    return len(problem.rows) > 1


def search_nested_problem(problem, objective, budget):
    """Act as the nested solver of the subsolvers that require one."""
    search = search_depth_first if problem.rows else search_propagation
    return search(problem, objective, budget)


def assert_finds_best_solutions(search, pool_sizes, seed, *case_arguments):
    """Check the k best solutions of ``iter_presolved_cases(seed, *case_arguments)``."""
    rng = random.Random(2)
    for problem, solutions in iter_presolved_cases(seed, *case_arguments):
        max_cost = rng.choice([1, 9, 10**6])
        costs = rng.choice(
            [[rng.randint(-max_cost, max_cost) for _ in problem.upper_bounds]] * 4
            + [[rng.choice([-2, 1])] * problem.variable_count, *problem.rows[:1]]
        )
        pool_size, budget = rng.choice(pool_sizes), Budget(None)
        min_cost, cutoff_bound = compute_activity_bounds(costs, problem.upper_bounds)
        if pool_size > 1 and solutions:
            min_cost = sumprod(costs, rng.choice(solutions))
        if rng.random() < 0.3:
            cutoff_bound = rng.randint(min_cost, cutoff_bound)
        with annotate_failure(seed, (problem, costs, pool_size, min_cost, cutoff_bound)):
            pool = SolutionPool(costs, pool_size, min_cost, cutoff_bound, budget)
            objective = Objective(costs, pool, pool_size == 1)
            for segment in iter_results(search(problem, objective, budget), budget):
                assert set(list_segment_points(segment)) <= set(solutions)
                pool.try_segment(segment)
            all_costs = sorted(sumprod(costs, point) for point in solutions)
            expected = [cost for cost in all_costs if min_cost <= cost <= cutoff_bound][:pool_size]
            assert [sumprod(costs, point) for _, point in pool.list_ranked()] == expected
            assert len(set(pool.list_ranked())) == len(expected)
            assert budget.cache_bytes == 0
