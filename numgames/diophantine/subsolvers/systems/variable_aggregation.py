"""Variable aggregation: a two-stage search over groups of variables.

Variables with the same coefficient in the primary row form a group. The master problem has one
variable for the sum of each group, with the most favorable coefficient of the group in each
inequality and in the objective. It is a relaxation, so its infeasibility often decides the problem.
Each master solution gives a subproblem in the original variables, with the group sums fixed.
"""

from collections.abc import Callable, Iterable

from numgames.arithmetic.vectors import add_scaled, sumprod
from numgames.diophantine.model.objective import Objective
from numgames.diophantine.model.problem import PresolvedProblem, Problem, select_primary_row
from numgames.diophantine.model.search import SearchFunction, SearchStream
from numgames.diophantine.model.segments import SolutionSegment
from numgames.diophantine.presolve.reductions import search_subproblem
from numgames.runtime.budget import Budget
from numgames.runtime.streams import flat_map_stream

_VARIABLE_WORK = 12
_BYTES_PER_GROUP_ROW_ENTRY = 32  # with the copies that presolve makes


def _build_indicator_row(group: list[int], variable_count: int) -> list[int]:
    row = [0] * variable_count
    for index in group:
        row[index] = 1
    return row


def search_aggregated_variables(
    search: SearchFunction, problem: PresolvedProblem, objective: Objective | None, budget: Budget
) -> SearchStream:
    """Run ``search`` on the master problem, and then on the subproblem of each master solution."""
    rows, upper_bounds = problem.rows, problem.upper_bounds
    yield from budget.wait_and_charge(_VARIABLE_WORK * len(upper_bounds) * len(rows))
    groups_by_coefficient: dict[int, list[int]] = {}
    for index, coefficient in enumerate(rows[select_primary_row(problem)]):
        groups_by_coefficient.setdefault(coefficient, []).append(index)
    groups = list(groups_by_coefficient.values())

    def aggregate_groups(combine: Callable[[Iterable[int]], int], row: list[int]) -> list[int]:
        return [combine(map(row.__getitem__, group)) for group in groups]

    master = Problem([], [], [], [0] * len(groups), aggregate_groups(sum, upper_bounds))
    for row, row_lower, row_upper in zip(rows, problem.row_lower, problem.row_upper):
        master = master.add_row(aggregate_groups(min, row), None, row_upper)
        master = master.add_row(aggregate_groups(max, row), row_lower, None)
    master_objective = None
    if objective:
        costs = aggregate_groups(min, objective.costs)
        master_objective = Objective(costs, objective, requires_improvement=False)
    subproblem_bytes = _BYTES_PER_GROUP_ROW_ENTRY * len(groups) * len(upper_bounds)
    visited_sums = set()  # only a search with an objective can yield a solution twice

    def search_subproblems(segment: SolutionSegment) -> SearchStream:
        for step in range(segment.solution_count):
            group_sums = add_scaled(segment.start, step, segment.direction)
            yield from budget.wait_and_charge(_VARIABLE_WORK * len(groups), subproblem_bytes)
            if master_objective:
                dual_bound = sumprod(master_objective.costs, group_sums)
                cutoff_bound = master_objective.get_cutoff_bound()
                if tuple(group_sums) in visited_sums or dual_bound > cutoff_bound:
                    continue
                visited_sums.add(tuple(group_sums))
            subproblem = Problem(
                rows + [_build_indicator_row(group, len(upper_bounds)) for group in groups],
                problem.row_lower + group_sums,
                problem.row_upper + group_sums,
                [0] * len(upper_bounds),
                upper_bounds,
            )
            yield from search_subproblem(search, subproblem, objective, budget)

    master_solutions = search_subproblem(search, master, master_objective, budget)
    yield from flat_map_stream(search_subproblems, master_solutions)
