"""Slack variables, for subsolvers that accept only equations."""

from numgames.diophantine.model.objective import Objective
from numgames.diophantine.model.problem import PresolvedProblem
from numgames.diophantine.model.search import SearchFunction, SearchStream
from numgames.diophantine.model.segments import SolutionSegment
from numgames.runtime.budget import Budget
from numgames.runtime.streams import map_stream


def search_with_slacks(
    search: SearchFunction, problem: PresolvedProblem, objective: Objective | None, budget: Budget
) -> SearchStream:
    """Run ``search`` with a slack variable per ranged row, and drop them from its solutions."""
    if problem.row_lower == problem.row_upper:
        yield from search(problem, objective, budget)
        return
    variable_count, row_count = problem.variable_count, len(problem.rows)
    yield from budget.wait_and_charge(row_count * (variable_count + row_count))
    equations = problem.add_slack_variables()
    if objective:
        slack_costs = [0] * (len(equations.upper_bounds) - variable_count)
        objective = objective.rescale(objective.costs + slack_costs)

    def drop_slack_variables(segment: SolutionSegment) -> SolutionSegment:
        start, direction = segment.start[:variable_count], segment.direction[:variable_count]
        return SolutionSegment(start, direction, segment.solution_count)

    yield from map_stream(drop_slack_variables, search(equations, objective, budget))
