"""Merging duplicate columns, for a query that needs only one solution.

Variables with equal columns and equal costs become one variable, whose bounds are the sums of
theirs. A column is dominated if a duplicate has lower costs and no upper bound; it is then fixed at
its lower bound.
"""

from collections.abc import Sequence
from itertools import compress, count
from operator import eq
from typing import cast

from numgames.diophantine.model.problem import Problem
from numgames.diophantine.presolve.substitution import Substitution
from numgames.runtime.budget import Budget
from numgames.runtime.polling import sort_with_polling

_WORK_PER_VARIABLE = 4
# Merging is worthwhile if over one variable in so many is a duplicate.
_VARIABLES_PER_DUPLICATE = 10


def _select_representatives(
    problem: Problem, objectives: list[list[int]], budget: Budget
) -> list[int]:
    """Return, for each variable, the index of the variable that it merges into, or its own."""
    indices, row_count = range(problem.variable_count), len(problem.rows)
    key_work = row_count + len(objectives)  # a key is the column, then the costs
    keys = list(budget.iter_with_polling(zip(*problem.rows, *objectives), key_work))
    representatives = dict(
        zip(budget.iter_with_polling(reversed(keys), key_work), reversed(indices))
    )
    if objectives and None in problem.variable_upper:
        unbounded = [(keys[i], i) for i in indices if problem.variable_upper[i] is None]
        sort_with_polling(unbounded, budget, reverse=True)
        representatives.update(unbounded)
        dominating_keys = {key[:row_count]: key for key, _ in unbounded}
        keys = [min(key, dominating_keys.get(key[:row_count], key)) for key in keys]
    return list(map(representatives.__getitem__, budget.iter_with_polling(keys, key_work)))


def merge_duplicate_columns(
    problem: Problem, objectives: list[list[int]], budget: Budget
) -> Substitution | None:
    """Return the problem with its duplicate columns merged, or ``None`` if it has too few."""
    rows, upper, variable_count = problem.rows, problem.variable_upper, problem.variable_count
    max_distinct_count = variable_count - variable_count // _VARIABLES_PER_DUPLICATE - 1
    if not rows or None in problem.variable_lower:
        return None
    if len(set(budget.iter_with_polling(rows[0]))) > max_distinct_count:
        return None
    budget.charge_work(variable_count * (_WORK_PER_VARIABLE + len(rows) + len(objectives)) // 2)
    if (
        len(rows) > 1
        and len(set(budget.iter_with_polling(zip(*rows), len(rows)))) > max_distinct_count
    ):
        return None
    representatives = budget.iter_with_polling(_select_representatives(problem, objectives, budget))
    is_kept = list(map(eq, representatives, count()))
    if all(is_kept):
        return None
    lower = cast("list[int]", problem.variable_lower)
    merged_lower, merged_upper = list(lower), list(upper)
    removed = [(index, kept) for index, kept in enumerate(representatives) if kept != index]
    for index, kept in budget.iter_with_polling(removed):
        merged_lower[kept] += lower[index]
        if (kept_upper := merged_upper[kept]) is not None:
            own_upper = upper[index]
            merged_upper[kept] = None if own_upper is None else kept_upper + own_upper

    def postsolve_solution(merged_solution: list[int]) -> list[int]:
        solution = list(lower)
        for kept, value in zip(compress(count(), is_kept), merged_solution):
            solution[kept] += value - merged_lower[kept]
        # The excess over a representative's upper bound goes to its duplicates. One that dominates
        # a column has no upper bound, so dominated columns stay at their lower bounds.
        for index, kept in removed:
            if (kept_upper := upper[kept]) is not None and solution[kept] > kept_upper:
                excess = solution[kept] - kept_upper
                if (own_upper := upper[index]) is not None:
                    excess = min(excess, own_upper - lower[index])
                solution[index] += excess
                solution[kept] -= excess
        return solution

    def select_kept[Value](values: Sequence[Value]) -> list[Value]:
        return list(compress(budget.iter_with_polling(values), is_kept))

    objective_offset = 0
    if objectives and any(lower):  # the merged problem prices a dominated column too low
        costs = objectives[0]
        objective_offset = sum([lower[i] * (costs[i] - costs[kept]) for i, kept in removed])
    merged_problem = Problem(
        list(map(select_kept, rows)),
        problem.row_lower,
        problem.row_upper,
        select_kept(merged_lower),
        select_kept(merged_upper),
    )
    merged_objectives = list(map(select_kept, objectives))
    return Substitution(merged_problem, merged_objectives, postsolve_solution, objective_offset)
