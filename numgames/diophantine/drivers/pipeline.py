"""The stages of a search for one solution, which feasibility and optimization share.

In order: the greedy heuristic, merging duplicate columns, the initial searches, presolve
and the portfolio. Each stage updates the incumbent, and runs only while the result is unproven.
"""

from functools import partial

from numgames.arithmetic.vectors import sumprod
from numgames.diophantine.drivers.initial_search import run_initial_searches
from numgames.diophantine.model.objective import Objective
from numgames.diophantine.model.problem import Problem
from numgames.diophantine.model.rows import compute_activity_bounds, divide_by_gcd
from numgames.diophantine.portfolios.search import run_search_portfolio
from numgames.diophantine.presolve.duplicate_columns import merge_duplicate_columns
from numgames.diophantine.presolve.finite_bounds import derive_optimality_bounds
from numgames.diophantine.presolve.reductions import PresolveResult, run_presolve
from numgames.diophantine.subsolvers.knapsack.greedy import run_greedy_heuristic
from numgames.diophantine.subsolvers.knapsack.two_variables import (
    is_two_variable_equation,
    solve_two_variables,
)
from numgames.runtime.budget import Budget
from numgames.runtime.incumbent import Incumbent, SolveStatus
from numgames.runtime.streams import Task, take_first

_WORK_PER_CANDIDATE = 25  # plus one unit per variable


def run_root_stages(
    problem: Problem, objectives: list[list[int]], incumbent: Incumbent[list[int]], budget: Budget
) -> tuple[SolveStatus, Problem, list[list[int]]]:
    """Run the stages that need no search. With no ``objectives``, any solution is optimal.

    Return the status of the first objective, and the problem and objectives in the incumbent's
    current variables.
    """
    while True:
        if not objectives and is_two_variable_equation(problem):
            (a, b), rhs = problem.rows[0], problem.row_lower[0] or 0
            lower, upper = problem.variable_lower, problem.variable_upper
            if solution := solve_two_variables(a, b, rhs, lower, upper, budget):
                incumbent.try_solution(solution)
            return incumbent.get_status(is_search_complete=True), problem, objectives
        costs = objectives[0] if objectives else None
        status = run_greedy_heuristic(problem, costs, incumbent, budget)
        if status is SolveStatus.OPTIMAL and len(objectives) <= 1:
            return status, problem, objectives
        if (merged := merge_duplicate_columns(problem, objectives, budget)) is None:
            return status, problem, objectives
        incumbent.push_postsolve(merged.postsolve, merged.objective_offset)
        problem, objectives = merged.problem, merged.objectives


def _minimize_presolved(
    presolved: PresolveResult, costs: list[int], incumbent: Incumbent[list[int]], budget: Budget
) -> Task[None]:
    """Run the portfolio until it ends, or the dual bound proves the incumbent optimal."""
    problem = presolved.problem
    for index, domain_width in presolved.empty_columns:
        if costs[index] < 0:
            presolved.offset[index] += domain_width
    presolved_costs, constant = presolved.presolve_costs(costs)
    if not problem.variable_count:
        incumbent.try_solution(presolved.offset, constant)
        return
    # After division by their gcd, an improvement takes a whole unit of the costs.
    unit_costs, divisor = divide_by_gcd(presolved_costs, budget)
    min_cost, max_cost = compute_activity_bounds(unit_costs, problem.upper_bounds)
    incumbent.set_initial_cutoff(constant + divisor * max_cost)
    incumbent.raise_dual_bound(constant + divisor * min_cost)
    objective = Objective(unit_costs, incumbent, True, offset=-constant, divisor=divisor)
    for item in run_search_portfolio(problem, objective, budget):
        if not isinstance(item, int):
            budget.charge_work(_WORK_PER_CANDIDATE + len(costs))
            solution = item.sort_by_cost(unit_costs).start
            cost = constant + divisor * sumprod(unit_costs, solution)
            if cost <= incumbent.get_cutoff_bound():
                incumbent.try_solution(presolved.postsolve(solution), cost)
        if incumbent.is_gap_closed():
            return
        yield item if isinstance(item, int) else 0


def run_search_stages(
    problem: Problem, costs: list[int] | None, incumbent: Incumbent[list[int]], budget: Budget
) -> Task[SolveStatus]:
    """Search until the incumbent is optimal for ``costs``, or the problem is proven infeasible.

    :raises UnboundedError: if the objective is unbounded over the LP relaxation.
    """
    status = yield from run_initial_searches(problem, costs, incumbent, budget)
    if status.is_proven:
        return status
    derive_bounds = partial(derive_optimality_bounds, costs or [0] * problem.variable_count)
    if presolved := (yield from run_presolve(problem, derive_bounds, budget)):
        if costs is not None:
            yield from _minimize_presolved(presolved, costs, incumbent, budget)
        elif segment := (
            yield from take_first(presolved.run_search(run_search_portfolio, None, budget))
        ):
            incumbent.try_solution(segment.start)
    return incumbent.get_status(is_search_complete=True)
