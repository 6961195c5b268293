"""Constraint aggregation: a system of equations as one equivalent knapsack equation.

The rows become the digits of a mixed-radix number. Each radix exceeds the width of the activity
range of its row, so no carry occurs and the aggregated equation has the same solutions.
"""

from numgames.arithmetic.vectors import add_scaled, get_max_bit_length
from numgames.diophantine.model.objective import Objective
from numgames.diophantine.model.problem import PresolvedProblem
from numgames.diophantine.model.rows import compute_activity_bounds
from numgames.diophantine.model.search import SearchStream
from numgames.diophantine.subsolvers.knapsack.depth_first import search_depth_first
from numgames.diophantine.subsolvers.systems.slack_variables import search_with_slacks
from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_product_work

_VARIABLE_WORK = 100


def _search_aggregated_equation(
    problem: PresolvedProblem, objective: Objective | None, budget: Budget
) -> SearchStream:
    """Aggregate the rows, which must all be equations, and search the result depth first."""
    rows, upper_bounds = problem.rows, problem.upper_bounds
    activity_bits = (
        max(map(get_max_bit_length, rows), default=0)
        + get_max_bit_length(upper_bounds)
        + len(upper_bounds).bit_length()
    )
    entry_work = 2 * estimate_product_work(len(rows) * activity_bits, activity_bits)
    yield from budget.wait_and_charge(len(upper_bounds) * (_VARIABLE_WORK + len(rows) * entry_work))
    activity_bounds = [compute_activity_bounds(row, upper_bounds) for row in rows]
    radices = [max_activity - min_activity + 1 for min_activity, max_activity in activity_bounds]
    aggregated_row, aggregated_rhs = [0] * len(upper_bounds), 0
    # The row with the smallest radix is the most significant digit, since pruning by activity
    # bounds is effective only on that digit.
    for radix, row, rhs in sorted(zip(radices, rows, problem.row_lower)):
        aggregated_row = add_scaled(row, radix, aggregated_row)
        aggregated_rhs = rhs + radix * aggregated_rhs
    knapsack = PresolvedProblem([aggregated_row], [aggregated_rhs], [aggregated_rhs], upper_bounds)
    yield from search_depth_first(knapsack, objective, budget)


def search_aggregated_constraints(
    problem: PresolvedProblem, objective: Objective | None, budget: Budget
) -> SearchStream:
    """Convert the rows to equations, aggregate them into one, and search it depth first."""
    return search_with_slacks(_search_aggregated_equation, problem, objective, budget)
