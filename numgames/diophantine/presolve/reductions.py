"""Presolve: from a ``Problem`` to the ``PresolvedProblem`` that subsolvers take, and back.

Bounds are tightened, and variables are shifted to a lower bound of zero. Fixed variables and
redundant rows are removed, and then empty columns. Each row is divided by its gcd, with its bounds
rounded inwards, and rows that are then equal are merged.
"""

from collections.abc import Iterator, Sequence
from itertools import compress
from operator import sub
from typing import cast

from numgames.arithmetic.euclid import compute_gcd
from numgames.arithmetic.vectors import sumprod
from numgames.diophantine.model.objective import Objective
from numgames.diophantine.model.problem import PresolvedProblem, Problem
from numgames.diophantine.model.rows import (
    compute_activity_bounds,
    estimate_matrix_pass_work,
    estimate_polled_entry_work,
)
from numgames.diophantine.model.search import SearchFunction, SearchStream
from numgames.diophantine.model.segments import SolutionSegment, create_point_segment
from numgames.diophantine.presolve.bound_tightening import BoundDerivation, tighten_to_finite_bounds
from numgames.runtime.budget import Budget
from numgames.runtime.streams import Task, map_stream


class PresolveResult:
    """A presolved problem, and the map back to the original variables ``x``.

    Variable ``k`` is ``x[i] - offset[i]``, for ``i = variable_indices[k]``.
    ``empty_columns`` has the index of each variable that occurs in no row, and how far it may rise
    above its offset.
    """

    __slots__ = ("empty_columns", "offset", "problem", "variable_indices")

    def __init__(
        self,
        problem: PresolvedProblem,
        offset: list[int],
        variable_indices: Sequence[int],
        empty_columns: list[tuple[int, int]],
    ) -> None:
        self.problem, self.offset = problem, offset
        self.variable_indices, self.empty_columns = variable_indices, empty_columns

    def presolve_costs(self, costs: list[int]) -> tuple[list[int], int]:
        """Return the costs of the presolved variables, and the constant term of the objective."""
        return [costs[index] for index in self.variable_indices], sumprod(costs, self.offset)

    def postsolve(self, presolved_solution: Sequence[int]) -> list[int]:
        """Return the original problem's solution, with each empty column at its offset."""
        solution = self.offset[:]
        for index, value in zip(self.variable_indices, presolved_solution):
            solution[index] += value
        return solution

    def postsolve_segment(self, segment: SolutionSegment) -> SolutionSegment:
        """Return the segment in the original variables."""
        direction = segment.direction
        if len(self.variable_indices) < len(self.offset):
            direction = [0] * len(self.offset)
            for index, change in zip(self.variable_indices, segment.direction):
                direction[index] = change
        return SolutionSegment(self.postsolve(segment.start), direction, segment.solution_count)

    def run_search(
        self, search: SearchFunction, objective: Objective | None, budget: Budget
    ) -> SearchStream:
        """Search the presolved problem, with objective and solutions in the original variables.

        The objective may be that of a larger problem, so no dual bound is reported to it.
        """
        if not self.problem.variable_count:
            yield create_point_segment(self.offset)
            return
        if objective:
            costs, constant = self.presolve_costs(objective.costs)
            objective = objective.restrict_to_subproblem(costs, -constant)
        yield from map_stream(self.postsolve_segment, search(self.problem, objective, budget))


def _tighten_coefficients(
    row: list[int], lower: int, upper: int, upper_bounds: list[int]
) -> tuple[list[int], int, int]:
    """Shrink the coefficients of a one-sided row, without changing its solutions.

    No activity violates the row by more than ``max_violation``. One unit of a variable with a
    larger coefficient satisfies the row whatever the others do, and so does that coefficient.
    """
    min_activity, max_activity = compute_activity_bounds(row, upper_bounds)
    max_violation = max(max_activity - upper, lower - min_activity)
    row = [entry and max(-max_violation, min(entry, max_violation)) for entry in row]
    new_min_activity, new_max_activity = compute_activity_bounds(row, upper_bounds)
    if lower == min_activity:
        return row, new_min_activity, new_max_activity - max_violation
    return row, new_min_activity + max_violation, new_max_activity


def _iter_reduced_rows(
    problem: Problem, offset: list[int], domain_widths: list[int], budget: Budget
) -> Iterator[tuple[list[int], int, int]]:
    """Yield each row that is not redundant, over the unfixed variables. Its bounds may cross."""
    upper_bounds, is_shifted = list(filter(None, domain_widths)), any(offset)
    entry_work = estimate_polled_entry_work(upper_bounds, budget)
    rows = budget.iter_with_polling(problem.rows, len(offset) * entry_work)
    for row, lower, upper in zip(rows, problem.row_lower, problem.row_upper):
        constant = sumprod(filter(None, row), compress(offset, row)) if is_shifted else 0
        if len(upper_bounds) < len(domain_widths):
            row = list(compress(row, domain_widths))
        nonzeros = list(filter(None, row))
        min_activity, max_activity = compute_activity_bounds(
            budget.iter_with_polling(nonzeros, entry_work), compress(upper_bounds, row)
        )
        lower = min_activity if lower is None else max(lower - constant, min_activity)
        upper = max_activity if upper is None else min(upper - constant, max_activity)
        if lower == min_activity and upper == max_activity:
            continue
        is_one_sided = lower <= upper and (lower == min_activity or upper == max_activity)
        max_violation = max(max_activity - upper, lower - min_activity)
        if is_one_sided and max(map(abs, nonzeros)) > max_violation:
            budget.charge_work(3 * len(row))
            row, lower, upper = _tighten_coefficients(row, lower, upper, upper_bounds)
            nonzeros = list(filter(None, row))
        divisor = compute_gcd(nonzeros, budget)
        if nonzeros and nonzeros[0] < 0:
            divisor, lower, upper = -divisor, upper, lower
        if divisor and divisor != 1:
            budget.charge_work(estimate_matrix_pass_work([row], [divisor]) + len(row))
            row = [coefficient // divisor for coefficient in row]
            lower, upper = -(-lower // divisor), upper // divisor
        yield row, lower, upper


def _subtract_fixed_sum(problem: Problem, budget: Budget) -> Problem:
    """Subtract a multiple of a fixed ``sum(x)`` from each row whose gcd then exceeds 1."""
    ones = [1] * problem.variable_count
    fixed_sum = next((rhs for row, rhs in problem.list_equations() if row == ones), None)
    if fixed_sum is None:
        return problem
    rows, row_lower, row_upper = problem.rows[:], list(problem.row_lower), list(problem.row_upper)
    for row_index, row in enumerate(rows):
        multiplier = min(row, default=0)
        shifted_row = [coefficient - multiplier for coefficient in row]
        if compute_gcd(shifted_row, budget) > 1:
            rows[row_index] = shifted_row
            for bounds in (row_lower, row_upper):
                if (bound := bounds[row_index]) is not None:
                    bounds[row_index] = bound - multiplier * fixed_sum
    return problem.replace_rows(rows, row_lower, row_upper)


def _reduce_problem(
    problem: Problem, keeps_empty_columns: bool, budget: Budget
) -> PresolveResult | None:
    """Presolve a problem with finite bounds; return ``None`` if that proves it infeasible."""
    offset = cast("list[int]", problem.variable_lower)
    variable_upper = cast("list[int]", problem.variable_upper)
    upper_bounds = list(map(sub, variable_upper, offset) if any(offset) else variable_upper)
    rows: list[list[int]] = []
    row_lower: list[int] = []
    row_upper: list[int] = []
    row_indices: dict[tuple[int, ...], int] = {}
    for row, lower, upper in _iter_reduced_rows(problem, offset, upper_bounds, budget):
        row_index = row_indices.setdefault(tuple(row), len(rows))
        if row_index == len(rows):
            rows.append(row)
            row_lower.append(lower)
            row_upper.append(upper)
        else:
            row_lower[row_index] = max(row_lower[row_index], lower)
            row_upper[row_index] = min(row_upper[row_index], upper)
        if row_lower[row_index] > row_upper[row_index]:
            return None
    indices: Sequence[int] = range(len(upper_bounds))
    if not all(upper_bounds):
        indices = list(compress(indices, upper_bounds))
        upper_bounds = list(filter(None, upper_bounds))
    empty_columns = []
    if not keeps_empty_columns and not (rows and all(rows[0])):
        columns = zip([0] * len(upper_bounds), *rows)
        is_used = list(map(any, budget.iter_with_polling(columns, len(rows))))
        empty_columns = [
            column for column, used in zip(zip(indices, upper_bounds), is_used) if not used
        ]
        if empty_columns:
            rows = [
                list(compress(row, is_used)) for row in budget.iter_with_polling(rows, len(is_used))
            ]
            indices = list(compress(indices, is_used))
            upper_bounds = list(compress(upper_bounds, is_used))
    presolved = PresolvedProblem(rows, row_lower, row_upper, upper_bounds)
    return PresolveResult(presolved, offset, indices, empty_columns)


def run_presolve(
    problem: Problem,
    derive_bounds: BoundDerivation | None,
    budget: Budget,
    *,
    keeps_empty_columns: bool = False,
) -> Task[PresolveResult | None]:
    """Return the presolved problem, or ``None`` if presolve proves it infeasible.

    ``derive_bounds`` may be ``None`` if every variable has both bounds.
    """
    problem = _subtract_fixed_sum(problem, budget)
    tightened = yield from tighten_to_finite_bounds(problem, derive_bounds, budget)
    return None if tightened is None else _reduce_problem(tightened, keeps_empty_columns, budget)


def search_subproblem(
    search: SearchFunction, subproblem: Problem, objective: Objective | None, budget: Budget
) -> SearchStream:
    """Presolve and search a presolved problem to which tighter bounds or rows were added."""
    if presolved := (yield from run_presolve(subproblem, None, budget, keeps_empty_columns=True)):
        yield from presolved.run_search(search, objective, budget)
