"""Each query, from a validated problem to its result, for the functions and ``PreparedEquation``.

A query runs its driver to completion, unless the single-row stage answers it first.
"""

from collections.abc import Iterator
from operator import itemgetter
from typing import Any

from numgames.diophantine.drivers.counting import count_solutions
from numgames.diophantine.drivers.enumeration import enumerate_presolved, presolve_for_enumeration
from numgames.diophantine.drivers.feasibility import find_solution
from numgames.diophantine.drivers.k_best import enumerate_by_cost, select_ranking_objectives
from numgames.diophantine.drivers.nearest import find_nearest_activity
from numgames.diophantine.drivers.optimization import minimize_user_objectives
from numgames.diophantine.drivers.single_row.counting import try_count
from numgames.diophantine.drivers.single_row.feasibility import (
    try_decide,
    try_solve_directly,
)
from numgames.diophantine.drivers.single_row.optimization import (
    try_minimize,
)
from numgames.diophantine.model.problem import Problem
from numgames.diophantine.parsing import ObjectiveConverter
from numgames.diophantine.single_row.limits import UNSOLVED
from numgames.runtime.budget import Budget, UnmeteredBudget
from numgames.runtime.incumbent import Incumbent, run_minimization
from numgames.runtime.iterators import create_result_iterator
from numgames.runtime.streams import iter_results, run_to_completion
from numgames.validation.amounts import ExactAmount, unscale_amount

LIMIT_HINT = "use fewer variables, tighter bounds or amounts of fewer digits"


def run_reachable(problem: Problem, budget: Budget) -> bool:
    """Return whether ``problem`` is feasible."""
    if (result := try_decide(problem, budget)) is not UNSOLVED:
        return result
    return run_to_completion(find_solution(problem, budget), budget) is not None


def run_solve(problem: Problem, budget: Budget) -> tuple[int, ...] | None:
    """Return the caller's variables of one solution, or ``None``."""
    if (solution := try_solve_directly(problem, budget)) is UNSOLVED:
        solution = run_to_completion(find_solution(problem, budget), budget)
    return None if solution is None else tuple(solution[: problem.user_variable_count])


def run_count(problem: Problem, budget: Budget) -> int:
    """Return the number of solutions."""
    if (count := try_count(problem, budget)) is not UNSOLVED:
        return count
    return run_to_completion(count_solutions(problem, budget), budget)


def run_minimize(
    problem: Problem,
    objectives: list[list[int] | None],
    convert_objective: ObjectiveConverter,
    budget: Budget,
) -> tuple[int, ...] | None:
    """Return an optimal solution or ``None``. An objective of ``None`` is ``sum(abs(x))``."""
    if len(objectives) == 1:
        solution = try_minimize(problem, objectives[0], budget)
        if solution is not UNSOLVED:
            return None if solution is None else tuple(solution)
    incumbent: Incumbent[list[int]] = Incumbent(tuple, convert_objective)
    task = minimize_user_objectives(problem, objectives, incumbent, budget)
    optimum: tuple[int, ...] | None = run_minimization(task, incumbent, budget)
    return optimum


def run_nearest(
    problem: Problem, side: str, scale: int, amounts: list[Any], budget: Budget
) -> ExactAmount | None:
    """Return the activity nearest to ``row_lower[0]``, unscaled to the type of ``amounts``."""

    def convert_activity(activity: int) -> ExactAmount:
        return unscale_amount(activity, scale, amounts, UnmeteredBudget())

    incumbent: Incumbent[int] = Incumbent(
        convert_activity, lambda objective: convert_activity(objective // 2)
    )
    task = find_nearest_activity(problem, side, incumbent, budget)
    total: ExactAmount | None = run_minimization(task, incumbent, budget)
    return total


def iter_solutions(
    problem: Problem, objectives: list[list[int]] | None, budget: Budget
) -> Iterator[tuple[int, ...]]:
    """Return an iterator over all solutions, ranked by ``objectives`` unless that is ``None``."""
    # The steps that can reject the arguments run now, and not at the first next().
    if objectives is None:
        presolved = run_to_completion(presolve_for_enumeration(problem, budget), budget)
        stream = enumerate_presolved(presolved, budget)
    else:
        objectives = list(map(problem.pad_costs, objectives))
        ranking = run_to_completion(select_ranking_objectives(problem, objectives, budget), budget)
        if ranking is None:
            return iter(())
        stream = enumerate_by_cost(problem, ranking, budget)
    batches = iter_results(stream, budget)
    if problem.variable_count > problem.user_variable_count:
        drop_auxiliary = itemgetter(slice(problem.user_variable_count))
        batches = (map(drop_auxiliary, batch) for batch in batches)
    return create_result_iterator(batches, budget)
