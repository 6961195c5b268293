"""The single-row stage for the nearest activity."""

from numgames.diophantine.drivers.single_row.feasibility import try_decide
from numgames.diophantine.drivers.single_row.reduction import (
    get_sum_bounds,
    is_supported,
    try_normalize_problem,
)
from numgames.diophantine.model.problem import Problem
from numgames.diophantine.single_row.limits import (
    UNSOLVED,
    compute_work_limit,
)
from numgames.diophantine.single_row.reachable_sums import NeighborSearch
from numgames.runtime.budget import Budget

# The general solver's work for a nearest activity, in depth-first searches, by the number of rows.
_NEAREST_SEARCH_COUNTS = {1: 2, 2: 10}


def create_neighbor_search(problem: Problem, target: int) -> NeighborSearch | None:
    """Return the bitset search of the first row around ``target``, if the problem allows one."""
    if not is_supported(problem) or (row := try_normalize_problem(problem)) is None:
        return None
    if len(problem.rows) == 1:
        return NeighborSearch(row, target)
    offset, (sum_lower, sum_upper) = sum(row.offsets), get_sum_bounds(problem)
    # The offsets must be the minimum of sum(x), and each step must add 1 to it.
    is_increasing = -1 not in row.signs and None not in problem.variable_lower
    if not is_increasing or sum_lower is not None or sum_upper is None or sum_upper <= offset:
        return None
    return NeighborSearch(row, target, sum_upper - offset)


def try_find_nearest(problem: Problem, side: str, budget: Budget) -> int | UNSOLVED | None:
    """Return the activity on ``side`` that is nearest to ``row_lower[0]``, or ``None``."""
    target, search_work = problem.row_lower[0] or 0, compute_work_limit(problem.variable_count)
    search = create_neighbor_search(problem, target)
    if search is None or search.work > _NEAREST_SEARCH_COUNTS[len(problem.rows)] * search_work:
        return target if try_decide(problem, budget) is True else UNSOLVED
    below, above = search.find_neighbors(budget)
    if side != "either":
        return below if side == "below" else above
    if below is None or above is None:
        return above if below is None else below
    return below if target - below < above - target else above
