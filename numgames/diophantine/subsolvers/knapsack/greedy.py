"""A greedy heuristic: start at the minimum-cost bounds, and move the largest coefficients first."""

from typing import cast

from numgames.arithmetic.vectors import sumprod
from numgames.diophantine.model.problem import Problem
from numgames.diophantine.model.rows import estimate_matrix_pass_work, is_signed_copy
from numgames.diophantine.subsolvers.knapsack.residue_bounds import compute_min_item_count
from numgames.runtime.budget import Budget
from numgames.runtime.incumbent import Incumbent, SolveStatus


def _repair_first_row(problem: Problem, point: list[int], signs: list[int]) -> SolveStatus:
    """Move each ``point[i]`` in the direction ``signs[i]`` until the first row is satisfied.

    Return the status for that row alone, with the number of unit steps as the objective. It is
    optimal unless a step was omitted because it would violate the row's opposite bound.
    """
    row, row_lower, row_upper = problem.rows[0], problem.row_lower[0], problem.row_upper[0]
    activity = sumprod(row, point)
    if row_lower is not None and activity < row_lower:
        direction, violation = 1, row_lower - activity
    elif row_upper is not None and activity > row_upper:
        direction, violation = -1, activity - row_upper
    else:
        return SolveStatus.OPTIMAL
    range_width = None if row_lower is None or row_upper is None else row_upper - row_lower
    gains = row  # the decrease in violation for each unit step
    if direction < 0 or -1 in signs:
        gains = [coefficient * sign * direction for coefficient, sign in zip(row, signs)]
    status = SolveStatus.OPTIMAL
    for index in sorted(range(len(row)), key=gains.__getitem__, reverse=True):
        if (gain := gains[index]) <= 0:
            break
        step_count = -(-violation // gain)
        bound = problem.variable_upper[index] if signs[index] > 0 else problem.variable_lower[index]
        if bound is not None and abs(bound - point[index]) < step_count:
            step_count = abs(bound - point[index])
        elif range_width is not None and step_count * gain - violation > range_width:
            step_count, status = step_count - 1, SolveStatus.FEASIBLE
        point[index] += signs[index] * step_count
        if (violation := violation - step_count * gain) <= 0:
            return status
    return SolveStatus.UNKNOWN


def _has_min_variable_sum(
    problem: Problem, costs: list[int] | None, point: list[int], budget: Budget
) -> bool:
    """Return whether a bound proves ``point`` optimal for the uniform ``costs``."""
    row, target = problem.rows[0], problem.row_lower[0]
    if not costs or costs[0] <= 0 or target is None or target != problem.row_upper[0]:
        return False
    if min(row) <= 0 or any(problem.variable_lower):
        return False
    return sum(point) <= compute_min_item_count(row, problem.variable_upper, target, budget)


def run_greedy_heuristic(
    problem: Problem, costs: list[int] | None, incumbent: Incumbent[list[int]], budget: Budget
) -> SolveStatus:
    """Offer the greedy point to the incumbent if it is feasible, and return its status."""
    rows, lower = problem.rows, problem.variable_lower
    if not rows:
        return SolveStatus.UNKNOWN
    row_lower, row_upper = problem.row_lower[0], problem.row_upper[0]
    if row_lower == row_upper and 1 not in rows[0]:
        # The greedy point rarely satisfies an equation that has no unit coefficient.
        return SolveStatus.UNKNOWN
    start, signs = lower, [1] * len(lower)
    if costs and min(costs) < 0:
        signs = [-1 if cost < 0 else 1 for cost in costs]
        start = [
            upper_bound if cost < 0 else lower_bound
            for cost, lower_bound, upper_bound in zip(costs, lower, problem.variable_upper)
        ]
    if None in start:
        return SolveStatus.UNKNOWN
    point = list(cast("list[int]", start))
    budget.charge_work(estimate_matrix_pass_work(rows, [*point, row_lower, row_upper]))
    has_uniform_costs = not costs or len(set(costs)) == 1
    if not has_uniform_costs and problem.satisfies_rows(point):
        status = SolveStatus.OPTIMAL
    elif costs and not has_uniform_costs and not is_signed_copy(costs, rows[0]):
        return SolveStatus.UNKNOWN  # the order of the coefficients is unrelated to the costs
    else:
        status = _repair_first_row(problem, point, signs)
        if status is SolveStatus.UNKNOWN or (len(rows) > 1 and not problem.satisfies_rows(point)):
            return SolveStatus.UNKNOWN
        if not has_uniform_costs:
            status = SolveStatus.FEASIBLE
        elif status is SolveStatus.FEASIBLE and _has_min_variable_sum(
            problem, costs, point, budget
        ):
            status = SolveStatus.OPTIMAL
    incumbent.try_solution(point, sumprod(costs, point) if costs else 0)
    return status if costs else SolveStatus.OPTIMAL
