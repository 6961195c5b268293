"""Linearizing ``sum(abs(x))``: each signed variable becomes a positive minus a negative part.

A solution of minimum ``sum(abs(x))`` has at most one of the two parts above zero.
"""

from numgames.diophantine.model.problem import Problem
from numgames.diophantine.presolve.substitution import Substitution
from numgames.runtime.budget import Budget


def split_signed_variables(
    problem: Problem, objectives: list[list[int] | None], budget: Budget
) -> Substitution:
    """Return linear objectives, given costs of the caller's variables or ``None`` for the 1-norm.

    The negative parts follow the existing variables. Postsolve drops the auxiliary variables too.
    """
    user_count, variable_count = problem.user_variable_count, problem.variable_count
    normed_lower = problem.variable_lower[:user_count] if None in objectives else []
    signed_indices = [i for i, lower in enumerate(normed_lower) if lower is None or lower < 0]
    split_lower, split_upper = list(problem.variable_lower), list(problem.variable_upper)
    for index in signed_indices:
        lower, upper = split_lower[index], split_upper[index]
        split_lower[index], split_upper[index] = 0, None if upper is None else max(upper, 0)
        split_lower.append(max(-(upper or 0), 0))
        split_upper.append(None if lower is None else -lower)

    def split_row(row: list[int]) -> list[int]:
        budget.charge_work(len(split_lower))
        return problem.pad_costs(row) + [-row[index] for index in signed_indices]

    def postsolve_solution(split_solution: list[int]) -> list[int]:
        solution = split_solution[:user_count]
        for index, negative_part in zip(signed_indices, split_solution[variable_count:]):
            solution[index] -= negative_part
        return solution

    norm_costs = problem.pad_costs([1] * user_count) + [1] * len(signed_indices)
    rows = list(map(split_row, problem.rows))
    split_problem = Problem(rows, problem.row_lower, problem.row_upper, split_lower, split_upper)
    split_objectives = [norm_costs if costs is None else split_row(costs) for costs in objectives]
    return Substitution(split_problem, split_objectives, postsolve_solution)
