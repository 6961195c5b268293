"""Recognizing the congruences of a presolved problem, which are stated as equations.

In ``row @ x + modulus * k == rhs``, suppose that ``k`` occurs in no other row, has no cost, and is
within its bounds whenever ``x`` is within its own. Then ``k`` is a *modulus column*: the equation
only says that ``row @ x`` is congruent to ``rhs``, and ``x`` determines ``k``.
"""

from collections.abc import Sequence

from numgames.diophantine.model.problem import PresolvedProblem
from numgames.diophantine.model.rows import compute_activity_bounds, estimate_polled_entry_work
from numgames.runtime.budget import Budget

MAX_MODULUS = 1 << 24  # a table with one entry per residue must fit in memory

type ModulusColumns = dict[int, int]  # the index of the modulus column, by row index


def find_modulus_columns(
    problem: PresolvedProblem, costs: Sequence[int], budget: Budget
) -> ModulusColumns:
    """Return the modulus column of each row that has one, with a modulus up to ``MAX_MODULUS``."""
    rows, entry_work = problem.rows, estimate_polled_entry_work(problem.upper_bounds, budget)
    polled_rows = budget.iter_with_polling(rows, problem.variable_count * entry_work)
    upper_bounds = budget.iter_with_polling(problem.upper_bounds, entry_work)
    modulus_columns = {}
    for row_index, (row, rhs) in enumerate(zip(polled_rows, problem.row_lower)):
        if rhs < problem.row_upper[row_index]:
            continue
        # With k one step beyond either bound, the activity must be unable to reach rhs.
        min_activity, max_activity = compute_activity_bounds(row, upper_bounds)
        max_distance = max(max_activity - rhs, rhs - min_activity)
        if max(max(row), -min(row)) * (max(upper_bounds) + 1) <= max_distance:
            continue  # the usual case, without a loop
        for index, (entry, upper) in enumerate(zip(row, upper_bounds)):
            if (
                abs(entry) * (upper + 1) > max_distance
                and abs(entry) <= MAX_MODULUS
                and not (costs and costs[index])
                and sum([other_row[index] != 0 for other_row in rows]) == 1
            ):
                modulus_columns[row_index] = index
    return modulus_columns


def list_other_columns(problem: PresolvedProblem, modulus_columns: ModulusColumns) -> list[int]:
    """Return the indices of the variables that are not modulus columns."""
    return sorted(set(range(problem.variable_count)).difference(modulus_columns.values()))
