"""The single-row stage for one objective."""

from operator import add, neg
from typing import cast

from numgames.arithmetic.vectors import get_max_bit_length, sumprod
from numgames.diophantine.drivers.single_row.reduction import (
    StageResult,
    get_sum_bounds,
    has_two_sided_row,
    is_free,
    is_supported,
    try_aggregate,
    try_normalize_problem,
)
from numgames.diophantine.model.problem import Problem
from numgames.diophantine.model.rows import can_be_negative
from numgames.diophantine.single_row.change_making import find_min_sum_solution
from numgames.diophantine.single_row.limits import (
    MAX_OPERAND_BITS,
    UNSOLVED,
)
from numgames.diophantine.single_row.subset_sum import (
    find_fullest_solution,
)
from numgames.runtime.budget import Budget


def try_minimize_norm(problem: Problem, budget: Budget) -> StageResult:
    """Minimize ``sum(abs(x))`` over free variables, each as the difference of two parts."""
    row, low, high = problem.rows[0], problem.row_lower[0] or 0, problem.row_upper[0] or 0
    if not any(row):
        return UNSOLVED
    sign = -1 if high < 0 else 1
    low, high = sorted([sign * low, sign * high])
    parts = find_min_sum_solution([*row, *map(neg, row)], max(low, 0), high, budget)
    if parts is None or parts is UNSOLVED:
        return parts
    return [sign * (plus - minus) for plus, minus in zip(parts, parts[len(row) :])]


def try_minimize_sum(problem: Problem, budget: Budget) -> StageResult:
    """Minimize ``sum(x)`` without the upper bounds on it and on ``x``, and then check those."""
    row, low, high = problem.rows[0], problem.row_lower[0] or 0, problem.row_upper[0] or 0
    sum_lower, sum_upper = get_sum_bounds(problem)
    if None in problem.variable_lower or sum_lower is not None:
        return UNSOLVED
    lower, upper = cast("list[int]", problem.variable_lower), problem.variable_upper
    offset = sumprod(row, lower)
    low, high = low - offset, high - offset
    if high < 0:
        row, low, high = list(map(neg, row)), -high, -low
    if (max_step := max(row)) <= 0:
        return None if low > 0 else UNSOLVED
    widths = [end - start for c, start, end in zip(row, lower, upper) if c and end is not None]
    if widths and min(widths) <= max(low // max_step, 1):
        return UNSOLVED  # an upper bound is likely to be violated
    steps = find_min_sum_solution(row, max(low, 0), high, budget)
    if steps is None or steps is UNSOLVED:
        return steps
    solution = list(map(add, lower, steps))
    if sum_upper is not None and sum(solution) > sum_upper:
        return None
    is_violated = widths and any(end is not None and x > end for x, end in zip(solution, upper))
    return UNSOLVED if is_violated else solution


def try_minimize(problem: Problem, costs: list[int] | None, budget: Budget) -> StageResult:
    """Return an optimal solution for ``costs``, or for ``sum(abs(x))`` if that is ``None``."""
    if not has_two_sided_row(problem) or problem.user_variable_count < problem.variable_count:
        return UNSOLVED
    if not is_supported(problem):
        return UNSOLVED
    if costs is None:
        if can_be_negative(problem.variable_lower):
            return try_minimize_norm(problem, budget) if is_free(problem) else UNSOLVED
        costs = [1] * problem.variable_count
    is_uniform = costs[0] > 0 and costs.count(costs[0]) == len(costs)
    if is_uniform and (solution := try_minimize_sum(problem, budget)) is not UNSOLVED:
        return solution
    if is_uniform and problem.variable_upper.count(None) == len(costs):
        return UNSOLVED  # aggregation takes more work than the search that was declined
    if is_uniform and 1 in problem.rows[0] and set(problem.variable_upper) != {1}:
        return UNSOLVED  # change-making: the greedy heuristic and its bound are faster
    if problem.row_lower[0] != problem.row_upper[0] or (len(problem.rows) > 1 and not is_uniform):
        return UNSOLVED
    if (
        get_max_bit_length(budget.iter_with_polling(costs)) > MAX_OPERAND_BITS
        or (row := try_normalize_problem(problem)) is None
    ):
        return UNSOLVED
    budget.poll_monitors()
    if (aggregated := try_aggregate(problem, row, costs)) is None:
        low, high = row.convert_range(problem.row_lower[0], problem.row_upper[0])
        return None if high is not None and low > high else UNSOLVED
    fullest = find_fullest_solution(
        aggregated.weights, aggregated.upper_bounds, aggregated.high, budget
    )
    if fullest is UNSOLVED:
        return UNSOLVED
    values, remainder = fullest
    if remainder >= aggregated.radix:
        return None
    solution = row.postsolve_solution(values)
    return solution if problem.satisfies_rows(solution) else UNSOLVED
