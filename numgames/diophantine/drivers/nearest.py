"""The activity of the first row that is nearest to its right-hand side.

Each side of the target is a minimization whose objective is the row itself. The incumbent's
solution is the activity, and its objective is twice the distance, plus 1 below the target, so that
a tie goes to the larger activity.
"""

from numgames.arithmetic.euclid import compute_gcd
from numgames.diophantine.drivers.optimization import minimize_objectives
from numgames.diophantine.drivers.single_row.nearest import create_neighbor_search, try_find_nearest
from numgames.diophantine.model.problem import Problem
from numgames.diophantine.model.rows import estimate_matrix_pass_work
from numgames.diophantine.presolve.duplicate_columns import merge_duplicate_columns
from numgames.diophantine.single_row.limits import UNSOLVED
from numgames.runtime.budget import Budget
from numgames.runtime.incumbent import Incumbent
from numgames.runtime.portfolio import SubsolverSpec, create_subsolvers, run_portfolio
from numgames.runtime.streams import Task

_MIN_SEARCH_WORK_PER_VARIABLE = 200
_DIRECTIONS = {"above": [1], "below": [-1], "either": [1, -1]}


def _compute_objective(activity: int, target: int) -> int:
    return 2 * abs(activity - target) + (activity < target)


class _SideQuery:
    """The search on one side of ``target``. Row 0 of ``problem`` is divided by its gcd, ``unit``.

    ``start`` is the first activity of that row on this side.
    """

    __slots__ = ("direction", "incumbent", "is_last", "problem", "start", "target", "unit")

    def __init__(
        self,
        problem: Problem,
        unit: int,
        target: int,
        direction: int,
        is_last: bool,
        incumbent: Incumbent[int],
    ) -> None:
        self.problem, self.unit, self.target = problem, unit, target
        self.direction, self.is_last, self.incumbent = direction, is_last, incumbent
        self.start = -(-target // unit) if direction > 0 else target // unit

    def compute_objective(self, activity: int) -> int:
        """Return the incumbent's objective for an activity of the divided row."""
        return _compute_objective(activity * self.unit, self.target)

    def try_activity(self, activity: int) -> None:
        """Offer a reachable activity of the divided row to the incumbent."""
        self.incumbent.try_solution(activity * self.unit, self.compute_objective(activity))

    def get_last_activity(self) -> int | None:
        """Return the farthest activity that could improve the incumbent, if there is one."""
        if (cutoff_bound := self.incumbent.cutoff_bound) is None:
            return None
        return (self.target - (cutoff_bound + 1) // 2) // self.unit + 1  # the side below is second


def _search_by_bitset(query: _SideQuery, budget: Budget) -> Task[None]:
    search = create_neighbor_search(query.problem, query.start)
    assert search is not None
    yield search.work
    budget.require_subsolver_memory(search.limit)
    below, above = search.find_neighbors(budget)
    if (activity := above if query.direction > 0 else below) is not None:
        query.try_activity(activity)


def _search_by_optimization(query: _SideQuery, budget: Budget) -> Task[None]:
    row = query.problem.rows[0]
    direction = query.direction
    last_activity = query.get_last_activity()
    yield _MIN_SEARCH_WORK_PER_VARIABLE * len(row)
    bounds = (query.start, last_activity) if direction > 0 else (last_activity, query.start)
    problem = query.problem.replace_row_bounds(0, *bounds)
    side_incumbent: Incumbent[list[int]] = Incumbent()

    def update_incumbent() -> None:
        if (cost := side_incumbent.get_reported_objective()) is not None:
            query.try_activity(direction * cost)
        if query.is_last and (bound := side_incumbent.get_reported_bound()) is not None:
            nearest_activity = direction * max(bound, direction * query.start)
            query.incumbent.raise_dual_bound(query.compute_objective(nearest_activity))

    costs = [direction * coefficient for coefficient in row]
    try:
        for work_estimate in minimize_objectives(problem, [costs], side_incumbent, budget):
            update_incumbent()
            yield work_estimate
    finally:
        update_incumbent()


NEAREST_SPECS: list[SubsolverSpec[Problem, [_SideQuery, Budget], int, None]] = [
    SubsolverSpec(
        "bitset",
        _search_by_bitset,
        is_applicable=lambda problem: create_neighbor_search(problem, 0) is not None,
        is_complete=True,
        rationale="For a small target, one pass over the variables gives every activity.",
    ),
    SubsolverSpec(
        "optimization",
        _search_by_optimization,
        is_complete=True,
        rationale="The nearest activity is the optimum of the row itself as the objective.",
    ),
]


def find_nearest_activity(
    problem: Problem, side: str, incumbent: Incumbent[int], budget: Budget
) -> Task[None]:
    """Make the incumbent the activity nearest to ``row_lower[0]``. The other rows must hold."""
    target = problem.row_lower[0] or 0
    incumbent.raise_dual_bound(0)
    if merged := merge_duplicate_columns(problem, [], budget):
        problem = merged.problem
    if (activity := try_find_nearest(problem, side, budget)) is not UNSOLVED:
        if activity is not None:
            incumbent.try_solution(activity, _compute_objective(activity, target))
        return
    row, *other_rows = problem.rows
    unit = compute_gcd(row, budget) or 1
    operands = [target, unit, *problem.variable_lower, *problem.variable_upper]
    budget.charge_work(estimate_matrix_pass_work([row], operands))
    rows = [[coefficient // unit for coefficient in row], *other_rows]
    problem = problem.replace_rows(rows, problem.row_lower, problem.row_upper)
    directions = _DIRECTIONS[side]
    for direction in directions:
        query = _SideQuery(problem, unit, target, direction, direction == directions[-1], incumbent)
        if (last_activity := query.get_last_activity()) is None or last_activity <= query.start:
            subsolvers = create_subsolvers(NEAREST_SPECS, problem, query, budget)
            yield from run_portfolio(subsolvers, budget)
