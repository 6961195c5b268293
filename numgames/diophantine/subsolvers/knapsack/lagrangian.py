"""Lagrangian relaxation of the side constraints of a depth-first search.

The LP relaxation gives each side constraint a dual value. With those folded into the costs, the
search starts near a point that satisfies all rows, and one cutoff bound limits the deviation.
"""

from numgames.arithmetic.simplex import Simplex
from numgames.arithmetic.vectors import add_scaled
from numgames.diophantine.model.objective import Objective, create_zero_objective
from numgames.diophantine.model.problem import PresolvedProblem
from numgames.diophantine.model.rows import compute_activity_bounds
from numgames.runtime.budget import Budget
from numgames.runtime.streams import Task


def _build_max_slack_lp(problem: PresolvedProblem, budget: Budget) -> Simplex:
    """Return the LP that maximizes the minimum slack of the one-sided rows, relative to range."""
    rows, variable_count = [], problem.variable_count
    for row, row_lower, row_upper in zip(problem.rows, problem.row_lower, problem.row_upper):
        min_activity, max_activity = compute_activity_bounds(row, problem.upper_bounds)
        # 1 if only row_upper can be violated, and -1 if only row_lower can.
        sense = (row_lower == min_activity) - (row_upper == max_activity)
        rows.append([*row, sense * (row_upper - row_lower)])
    lower = [0] * (variable_count + 1) + problem.row_lower
    upper = [*problem.upper_bounds, 1, *problem.row_upper]
    return Simplex(rows, lower, upper, [0] * variable_count + [-1], budget)


def compute_lagrangian_objective(
    problem: PresolvedProblem, primary_index: int, objective: Objective | None, budget: Budget
) -> Task[Objective | None]:
    """Return Lagrangian costs, with a cutoff bound that every solution within the original meets.

    Return ``None`` if the LP relaxation proves that there is no such solution.
    """
    variable_count = problem.variable_count
    yield from budget.wait_and_charge(variable_count * len(problem.rows))
    if objective is not None:
        lp = problem.build_lp_relaxation(objective.costs, budget)
        primary_activity_variable = variable_count + primary_index
    else:
        lp, primary_activity_variable = _build_max_slack_lp(problem, budget), None
        objective = create_zero_objective(0)  # every solution has a non-negative minimum slack
    if not (yield from lp.solve(objective.get_cutoff_bound())):
        return None
    # The cost is the LP optimum plus, for each nonbasic variable, its reduced cost times the
    # distance from its bound. Each summand is non-negative, so omitting those of the side
    # constraints leaves a lower bound.
    optimum, scale = lp.get_objective_value()
    costs, offset = [0] * variable_count, -optimum
    for variable, sense, reduced_cost in lp.iter_reduced_costs():
        signed_cost = sense * reduced_cost
        if variable < variable_count:
            costs[variable] += signed_cost
        elif variable == primary_activity_variable:
            costs = add_scaled(costs, signed_cost, problem.rows[primary_index])
        else:
            continue
        offset += signed_cost * ((lp.lower if sense > 0 else lp.upper)[variable] or 0)
    return objective.rescale(costs, scale, offset)
