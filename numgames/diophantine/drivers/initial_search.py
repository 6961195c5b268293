"""Short searches by the first row before presolve, which solve most small and realistic problems.

The search in order of cardinality comes first where it applies, as its setup is the cheaper one.
"""

from typing import cast

from numgames.arithmetic.vectors import sumprod
from numgames.diophantine.model.inequalities import iter_less_equal_rows
from numgames.diophantine.model.objective import Objective
from numgames.diophantine.model.problem import Problem
from numgames.diophantine.model.search import SearchStream
from numgames.diophantine.portfolios.features import (
    MAX_KNAPSACK_ROW_COUNT,
    MAX_LOW_DIMENSION,
    has_near_equal_coefficients,
)
from numgames.diophantine.subsolvers.knapsack.cardinality_search import CardinalitySearch
from numgames.diophantine.subsolvers.knapsack.depth_first import search_knapsack
from numgames.diophantine.subsolvers.knapsack.normal_form import normalize_row
from numgames.diophantine.subsolvers.knapsack.residue_bounds import is_range_unreachable
from numgames.diophantine.subsolvers.knapsack.side_constraints import SideConstraint
from numgames.runtime.budget import WORK_PER_TIME_SLICE, Budget
from numgames.runtime.incumbent import Incumbent, SolveStatus
from numgames.runtime.streams import Task

_NAME = "initial search"  # in Budget.work_by_subsolver
_CARDINALITY_TIME_SLICES = 5
_SINGLE_ROW_TIME_SLICES = 10
_MIN_TIME_SLICES = 2  # where the first row alone is a weak guide
_VARIABLES_PER_TIME_SLICE = 2  # that a single equation gets in addition
_MAX_FEW_VARIABLES = 12  # with more, side constraints need the dual values of an LP
_MAX_VARIABLE_COUNT = 200  # unless the problem is a single equation or has no objective
_MAX_ENUMERATED_ITEMS = 16  # up to this sum of upper bounds, the costs need not guide the search
_SQUARED_VARIABLES_PER_ITEM = 6  # the cardinality may be up to variable_count**2 / this
_MAX_BITS = 128  # longer coefficients and right-hand sides require presolve


def _bound_by_first_row(problem: Problem, costs: list[int] | None) -> Problem | None:
    """Return the problem with finite variable bounds, or ``None`` if it requires presolve.

    It does if the first row has long integers, or leaves a variable unbounded.
    """
    row, row_lower, row_upper = problem.rows[0], problem.row_lower[0], problem.row_upper[0]
    magnitude = max(max(row), -min(row)) + abs(row_lower or 0) + abs(row_upper or 0)
    if None in problem.variable_lower or magnitude >> _MAX_BITS:
        return None
    if None not in problem.variable_upper:
        return problem
    if min(row) <= 0:
        return None
    lower = cast("list[int]", problem.variable_lower)
    min_activity = sumprod(row, lower)
    if row_upper is None:
        if len(problem.rows) > 1 or (costs and min(costs) < 0):
            return None
        # Some optimal cover is minimal, so it exceeds row_lower by less than one coefficient.
        row_upper = max(row_lower or 0, min_activity) + max(row)
        problem = problem.replace_row_bounds(0, row_lower, row_upper)
    if (slack := row_upper - min_activity) >> _MAX_BITS:  # too long, or negative
        return None
    upper = [
        lower_bound + slack // coefficient if upper_bound is None else upper_bound
        for coefficient, lower_bound, upper_bound in zip(row, lower, problem.variable_upper)
    ]
    return problem.replace_variable_bounds(lower, upper)


def _is_multidimensional(problem: Problem) -> bool:
    """Return whether the first row is only one of several inequalities over many variables."""
    is_one_sided = problem.row_lower[0] is None or problem.row_upper[0] is None
    return is_one_sided and len(problem.rows) > 1 and problem.variable_count > _MAX_FEW_VARIABLES


def _suits_cardinality_search(problem: Problem, costs: list[int] | None) -> bool:
    """Return whether the order of cardinality leads to an optimal solution early."""
    row, upper = problem.rows[0], problem.variable_upper
    has_side_constraints = len(problem.rows) > 1
    # In a row that sums to zero, as after splitting signed variables, the weights prune little.
    if any(problem.variable_lower) or not sum(row):
        return False
    # With few variables and many items, it is faster to branch on the values of the variables.
    max_weight, min_activity = max(max(row), -min(row)), abs(problem.row_lower[0] or 0)
    if _SQUARED_VARIABLES_PER_ITEM * min_activity > len(row) ** 2 * max_weight:
        return False
    if not costs:
        return has_side_constraints
    if costs.count(costs[0]) == len(costs):
        if costs[0] >= 0 or None in upper:
            return costs[0] > 0
        # Side constraints other than a sum row usually decide how many items fit.
        return not _is_multidimensional(problem) or set(problem.rows[1]) == {1}
    return (
        has_side_constraints
        and None not in [*upper, problem.row_lower[0], problem.row_upper[0]]
        and sum(cast("list[int]", upper)) <= _MAX_ENUMERATED_ITEMS
    )


def _compute_depth_first_time_slices(problem: Problem, costs: list[int] | None) -> int:
    """Return the number of time slices for the depth-first search, or 0 to skip it."""
    rows, variable_count = problem.rows, problem.variable_count
    if len(rows) == 1 and not costs:
        return 1 + variable_count // MAX_LOW_DIMENSION
    if costs and variable_count > MAX_LOW_DIMENSION:  # branching on sum(x) may be stronger
        if len(set(costs)) == 1 and None not in problem.variable_upper:
            return 0
        if has_near_equal_coefficients(rows[0]):
            return _MIN_TIME_SLICES if variable_count <= _MAX_VARIABLE_COUNT else 0
    if len(rows) == 1 and problem.row_lower[0] == problem.row_upper[0]:
        return _SINGLE_ROW_TIME_SLICES + variable_count // _VARIABLES_PER_TIME_SLICE
    if variable_count > _MAX_VARIABLE_COUNT:
        return 0
    if costs and _is_multidimensional(problem):
        return 1
    return _SINGLE_ROW_TIME_SLICES if len(rows) == 1 else _MIN_TIME_SLICES


def _list_side_constraints(problem: Problem) -> list[SideConstraint] | None:
    """Return the other rows as inequalities, or ``None`` if the first row cannot guide a search."""
    if len(problem.rows) == 1:
        return []
    side_rows = problem.rows[1:], problem.row_lower[1:], problem.row_upper[1:]
    if any(lower == upper and set(row) != {1} for row, lower, upper in zip(*side_rows)):
        return None  # a search by the first row seldom satisfies a second equation
    return list(iter_less_equal_rows(*side_rows))


def _run_time_slices(
    search: SearchStream,
    slice_count: int,
    costs: list[int] | None,
    incumbent: Incumbent[list[int]],
    budget: Budget,
) -> Task[bool]:
    """Update the incumbent from ``search``, and return whether that proves the result."""
    work_before, work_left = budget.work_used, slice_count * WORK_PER_TIME_SLICE
    try:
        for item in search:
            if isinstance(item, int):
                if (work_left := work_left - (item or WORK_PER_TIME_SLICE)) <= 0:
                    return False
                yield item
                continue
            incumbent.try_solution(item.start, sumprod(costs, item.start) if costs else 0)
            if costs is None or incumbent.is_gap_closed():
                break
        return True
    finally:
        work = budget.work_used - work_before
        budget.work_by_subsolver[_NAME] = budget.work_by_subsolver.get(_NAME, 0) + work


def run_initial_searches(
    problem: Problem, costs: list[int] | None, incumbent: Incumbent[list[int]], budget: Budget
) -> Task[SolveStatus]:
    """Search by the first row for a limited number of time slices, and update the incumbent."""
    if (
        not (problem.variable_count and 0 < len(problem.rows) <= MAX_KNAPSACK_ROW_COUNT)
        or (side_constraints := _list_side_constraints(problem)) is None
        or (bounded := _bound_by_first_row(problem, costs)) is None
    ):
        return incumbent.get_status(is_search_complete=False)
    row = bounded.rows[0], bounded.row_lower[0], bounded.row_upper[0]
    lower = cast("list[int]", bounded.variable_lower)
    upper = cast("list[int]", bounded.variable_upper)
    if is_range_unreachable(*row, lower, upper, budget):
        return SolveStatus.INFEASIBLE
    objective = None
    if costs is not None:
        incumbent.set_initial_cutoff(sum(map(abs, costs)) * max(max(upper), -min(lower)))
        objective = Objective(costs, incumbent)
    if _suits_cardinality_search(problem, costs):
        subsets = CardinalitySearch(*row, upper, side_constraints, objective, budget)
        search, slice_count = subsets.iter_solutions(), _CARDINALITY_TIME_SLICES
        if (yield from _run_time_slices(search, slice_count, costs, incumbent, budget)):
            return incumbent.get_status(is_search_complete=True)
    is_complete = False
    if slice_count := _compute_depth_first_time_slices(problem, costs):
        knapsack = normalize_row(*row, lower, upper, budget)
        if knapsack.range_width >= 0 and not knapsack.rhs >> _MAX_BITS:
            search = search_knapsack(knapsack, side_constraints, objective, budget)
            is_complete = yield from _run_time_slices(search, slice_count, costs, incumbent, budget)
    return incumbent.get_status(is_search_complete=is_complete)
