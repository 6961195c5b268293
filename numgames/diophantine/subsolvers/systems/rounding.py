"""A primal heuristic for few rows: round an LP optimum, then shift single variables (1-opt).

An LP optimum has at most one fractional variable for each row, so every rounding can be tried.
"""

from operator import add, itemgetter

from numgames.arithmetic.simplex import Simplex
from numgames.arithmetic.vectors import add_scaled, sumprod
from numgames.diophantine.model.problem import PresolvedProblem
from numgames.diophantine.model.rows import estimate_matrix_pass_work
from numgames.runtime.budget import Budget

MAX_ROUNDED_ROW_COUNT = 6  # there are up to 2**row_count roundings
_MAX_SHIFTED_VARIABLES = 12  # the nonbasic variables of least reduced cost
_WORK_PER_COLUMN = 15  # to add a column to the slacks, and test them


class RoundingHeuristic:
    """The rounding of LP relaxations of ``problem``, whose ``costs`` are to be minimized."""

    def __init__(self, problem: PresolvedProblem, costs: list[int], budget: Budget) -> None:
        self._problem, self._costs, self._budget = problem, costs, budget
        self._pass_work = estimate_matrix_pass_work(problem.rows, problem.upper_bounds)

    def _get_slack_column(self, variable: int) -> list[int]:
        """Return the change in the slacks of the lower and then the upper row bounds, per unit."""
        column = [row[variable] for row in self._problem.rows]
        return column + [-entry for entry in column]

    def _shift_variables(self, point: list[int], slacks: list[int], variables: list[int]) -> None:
        """Move each of ``variables`` in its improving direction, as far as the slacks allow."""
        for variable in variables:
            sign = 1 if self._costs[variable] < 0 else -1
            step = (
                self._problem.upper_bounds[variable] - point[variable]
                if sign > 0
                else point[variable]
            )
            if step:
                self._budget.charge_work(_WORK_PER_COLUMN)
                column = self._get_slack_column(variable)
                limits = [slack // abs(c) for slack, c in zip(slacks, column) if sign * c < 0]
                if step := min([step, *limits]):
                    point[variable] += sign * step
                    slacks = add_scaled(slacks, sign * step, column)

    def find_solution(self, relaxation: Simplex) -> list[int] | None:
        """Return a solution near the optimum of ``relaxation``, or ``None`` if none is found."""
        problem, costs, variable_count = self._problem, self._costs, self._problem.variable_count
        fractional = [
            variable for _, variable in relaxation.list_fractional_variables(variable_count)
        ]
        self._budget.charge_work(self._pass_work + (_WORK_PER_COLUMN << len(fractional)))
        point = relaxation.get_rounded_down_values()[:variable_count]
        activities = [sumprod(row, point) for row in problem.rows]
        slacks = add_scaled(activities, -1, problem.row_lower)
        slacks += add_scaled(problem.row_upper, -1, activities)
        # A rounding is its added cost, the variables that it rounds up, and its slacks.
        roundings: list[tuple[int, list[int], list[int]]] = [(0, [], slacks)]
        for variable in fractional:
            column = self._get_slack_column(variable)
            roundings += [
                (cost + costs[variable], [*raised, variable], list(map(add, slacks, column)))
                for cost, raised, slacks in roundings
            ]
        feasible = [rounding for rounding in roundings if min(rounding[2], default=0) >= 0]
        if not feasible:
            return None
        _, raised, slacks = min(feasible)
        for variable in raised:
            point[variable] += 1
        nonbasic = sorted(relaxation.iter_reduced_costs(), key=itemgetter(2))
        candidates = [variable for variable, _, _ in nonbasic if variable < variable_count]
        self._shift_variables(point, slacks, fractional + candidates[:_MAX_SHIFTED_VARIABLES])
        return point
