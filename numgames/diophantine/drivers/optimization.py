"""Lexicographic minimization: each objective in turn, with the earlier optima fixed."""

from itertools import pairwise

from numgames.arithmetic.euclid import compute_gcd
from numgames.arithmetic.vectors import sumprod
from numgames.diophantine.drivers.feasibility import find_solution, require_infeasible
from numgames.diophantine.drivers.initial_search import run_initial_searches
from numgames.diophantine.drivers.pipeline import run_root_stages, run_search_stages
from numgames.diophantine.drivers.single_row.nearest import create_neighbor_search
from numgames.diophantine.model.problem import Problem
from numgames.diophantine.model.rows import can_be_negative, is_signed_copy
from numgames.diophantine.presolve.finite_bounds import UnboundedError
from numgames.diophantine.presolve.signed_variables import split_signed_variables
from numgames.runtime.budget import WORK_PER_TIME_SLICE, Budget
from numgames.runtime.incumbent import Incumbent, SolveStatus
from numgames.runtime.streams import Task

_UNBOUNDED_MESSAGE = (
    "the objective is unbounded, so there is no minimum: "
    "bound the variables with lower and upper, or change costs"
)


def _is_within_row_bounds(problem: Problem, row_index: int, activity: int) -> bool:
    lower, upper = problem.row_lower[row_index], problem.row_upper[row_index]
    return (lower is None or lower <= activity) and (upper is None or activity <= upper)


def _fix_optimal_activity(
    problem: Problem, costs: list[int], incumbent: Incumbent[list[int]], budget: Budget
) -> Task[Problem]:
    """If the objective is a row, fix that row's optimal activity where little work finds it.

    A small bitset gives that activity. Otherwise the row's own bound is often attainable.
    """
    matches = [is_signed_copy(costs, row) for row in problem.rows]
    if True not in matches:
        return problem
    row = problem.rows[index := matches.index(True)]
    lower, upper = problem.row_lower[index], problem.row_upper[index]
    bound, sign = (lower, 1) if costs == row else (upper, -1)
    if lower == upper or bound is None:
        return problem
    activity = bound + sign * (-sign * bound % (compute_gcd(row, budget) or 1))
    search = create_neighbor_search(problem, activity) if index == 0 else None
    if search is not None and search.work <= WORK_PER_TIME_SLICE:
        below, above = search.find_neighbors(budget)
        nearest = above if sign > 0 else below
        if nearest is None or not _is_within_row_bounds(problem, index, nearest):
            return problem
        return problem.replace_row_bounds(index, nearest, nearest)
    if not _is_within_row_bounds(problem, index, activity):
        return problem
    equation = problem.replace_row_bounds(index, activity, activity)
    if incumbent.objective != sign * activity:
        trial: Incumbent[list[int]] = Incumbent()
        yield from run_initial_searches(equation, None, trial, budget)
        if trial.solution is None:
            return problem
        incumbent.try_solution(trial.solution, sign * activity)
    return equation


def _minimize_single_objective(
    problem: Problem, costs: list[int], incumbent: Incumbent[list[int]], budget: Budget
) -> Task[SolveStatus]:
    problem = yield from _fix_optimal_activity(problem, costs, incumbent, budget)
    for row, rhs in problem.list_equations():
        if is_signed_copy(costs, row):  # every solution has the same cost
            cost = rhs if costs == row else -rhs
            incumbent.raise_dual_bound(cost)
            if incumbent.objective != cost:
                solution = yield from find_solution(problem, budget)
                if solution is not None:
                    incumbent.try_solution(solution, cost)
            return incumbent.get_status(is_search_complete=True)
    try:
        return (yield from run_search_stages(problem, costs, incumbent, budget))
    except UnboundedError:
        yield from require_infeasible(problem, _UNBOUNDED_MESSAGE, budget)
        return SolveStatus.INFEASIBLE


def minimize_objectives(
    problem: Problem, objectives: list[list[int]], incumbent: Incumbent[list[int]], budget: Budget
) -> Task[SolveStatus]:
    """Make the incumbent optimal for one or more lexicographic objectives.

    :raises ValueError: if the problem is feasible and an objective is unbounded.
    """
    status, problem, objectives = run_root_stages(problem, objectives, incumbent, budget)
    if not status.is_proven:
        status = yield from _minimize_single_objective(problem, objectives[0], incumbent, budget)
    for previous_costs, costs in pairwise(objectives):
        if (solution := incumbent.solution) is None:
            break
        problem = problem.fix_activity(previous_costs, sumprod(previous_costs, solution))
        incumbent.start_next_objective(sumprod(costs, solution))
        status = yield from _minimize_single_objective(problem, costs, incumbent, budget)
    return status


def find_optimum(
    problem: Problem, objectives: list[list[int]], budget: Budget
) -> Task[list[int] | None]:
    """Return an optimal solution or ``None``, as a subroutine whose incumbent is not reported."""
    incumbent: Incumbent[list[int]] = Incumbent()
    yield from minimize_objectives(problem, objectives, incumbent, budget)
    solution: list[int] | None = incumbent.get_result()
    return solution


def minimize_user_objectives(
    problem: Problem,
    objectives: list[list[int] | None],
    incumbent: Incumbent[list[int]],
    budget: Budget,
) -> Task[SolveStatus]:
    """Minimize costs of the caller's variables, where ``None`` stands for ``sum(abs(x))``."""
    has_auxiliary_variables = problem.user_variable_count < problem.variable_count
    if has_auxiliary_variables or (None in objectives and can_be_negative(problem.variable_lower)):
        split = split_signed_variables(problem, objectives, budget)
        incumbent.push_postsolve(split.postsolve)
        return minimize_objectives(split.problem, split.objectives, incumbent, budget)
    linear_objectives = [costs or [1] * problem.variable_count for costs in objectives]
    return minimize_objectives(problem, linear_objectives, incumbent, budget)
