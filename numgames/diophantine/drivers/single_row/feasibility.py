"""The single-row stage for deciding feasibility, and for finding one solution."""

import math

from numgames.diophantine.drivers.single_row.optimization import (
    try_minimize_norm,
    try_minimize_sum,
)
from numgames.diophantine.drivers.single_row.reduction import (
    StageResult,
    has_two_sided_row,
    is_free,
    is_supported,
    try_build_query,
    try_normalize_problem,
)
from numgames.diophantine.model.problem import Problem
from numgames.diophantine.single_row.change_making import find_short_solution
from numgames.diophantine.single_row.decision import (
    MAX_SHORT_BITSET_BITS,
    check_binary_row,
    check_free_row,
    check_unbounded_row,
)
from numgames.diophantine.single_row.limits import (
    UNSOLVED,
)
from numgames.diophantine.single_row.subset_sum import (
    find_bounded_solution,
    find_fullest_solution,
    split_into_items,
)
from numgames.diophantine.subsolvers.knapsack.two_variables import (
    is_two_variable_equation,
    solve_two_variables,
)
from numgames.runtime.budget import Budget

_MAX_EAGER_VARIABLES = 10  # with more, a decision tries the greedy heuristic before a bitset


def try_solve_directly(problem: Problem, budget: Budget) -> StageResult:
    """Solve an equation in two variables or with a short solution, before any other stage."""
    lower, upper = problem.variable_lower, problem.variable_upper
    if len(problem.rows) != 1 or problem.row_lower[0] != problem.row_upper[0]:
        return UNSOLVED
    row, target = problem.rows[0], problem.row_lower[0] or 0
    if is_two_variable_equation(problem):
        return solve_two_variables(row[0], row[1], target, lower, upper, budget)
    if 0 < len(row) == lower.count(0) == upper.count(None) and min(row) > 0 and target >= 0:
        return find_short_solution(row, target, budget)
    return UNSOLVED


def try_solve(problem: Problem, budget: Budget) -> StageResult:
    """Return a solution of ``problem``, or ``None`` if it is infeasible."""
    if not has_two_sided_row(problem) or not is_supported(problem):
        return UNSOLVED
    if is_free(problem):
        return try_minimize_norm(problem, budget)
    if len(problem.rows) > 1 and (solution := try_minimize_sum(problem, budget)) is not UNSOLVED:
        return solution
    if (query := try_build_query(problem)) is None:
        return try_minimize_sum(problem, budget) if len(problem.rows) == 1 else UNSOLVED
    row, weights, bounds, low, high = query
    if low > high:
        return None
    if len(problem.rows) == 1:
        values = find_bounded_solution(weights, bounds, low, high, budget)
        return values if values is None or values is UNSOLVED else row.postsolve_solution(values)
    # An aggregated row is too sparse for the core heuristic.
    if (fullest := find_fullest_solution(weights, bounds, high, budget)) is UNSOLVED:
        return UNSOLVED
    values, remainder = fullest
    return row.postsolve_solution(values) if remainder <= high - low else None


def _check_feasible_by_gcd(problem: Problem) -> bool | UNSOLVED:
    """Decide a row that has no normal form, so its activity is constant or unbounded both ways.

    The variables with an infinite bound then reach every multiple of their gcd.
    """
    (row,), (low,), (high,) = problem.rows, problem.row_lower, problem.row_upper
    bounds = zip(row, problem.variable_lower, problem.variable_upper)
    divisor = math.gcd(*[c for c, lower, upper in bounds if lower is None or upper is None])
    if low is None or high is None:
        return True if divisor else UNSOLVED
    result = check_free_row(row, low, high)
    return result if not result or divisor == math.gcd(*row) else UNSOLVED


def try_decide(problem: Problem, budget: Budget) -> bool | UNSOLVED:
    """Return whether ``problem`` is feasible, if that is faster than finding a solution."""
    if is_two_variable_equation(problem):
        return try_solve_directly(problem, budget) is not None
    if not is_supported(problem):
        return UNSOLVED
    if len(problem.rows) > 1:
        is_small = has_two_sided_row(problem) and problem.variable_count <= _MAX_EAGER_VARIABLES
        solution = try_minimize_sum(problem, budget) if is_small else UNSOLVED
        return UNSOLVED if solution is UNSOLVED else solution is not None
    if not has_two_sided_row(problem) and min(problem.rows[0]) < 0 and problem.has_finite_bounds():
        return UNSOLVED  # the greedy heuristic is faster than complementing variables
    if (row := try_normalize_problem(problem)) is None:
        return _check_feasible_by_gcd(problem)
    weights, bounds = row.weights, row.upper_bounds
    low, high = row.convert_range(problem.row_lower[0], problem.row_upper[0])
    if high is not None and low > high:
        return False
    # Raising the variables one unit at a time cannot skip a range that is as wide as a weight.
    if high is None or low == 0 or high == row.max_activity or high - low + 1 >= max(weights):
        return True
    if bounds.count(None) == len(bounds):
        return check_unbounded_row(weights, low, high)
    if bounds.count(1) == len(bounds):
        return check_binary_row(weights, low, high)
    if None in bounds:  # above Schur's bound, the unbounded variables may suffice
        unbounded = [weight for weight, bound in zip(weights, bounds) if bound is None]
        is_large = high >= min(unbounded) * max(unbounded)
        if is_large and check_unbounded_row(unbounded, low, high) is True:
            return True
    if len(weights) > _MAX_EAGER_VARIABLES or high > MAX_SHORT_BITSET_BITS:
        return UNSOLVED
    return check_binary_row(split_into_items(weights, bounds, high)[0], low, high)
