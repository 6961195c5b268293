"""The single-row stage for counting solutions."""

from numgames.diophantine.drivers.single_row.reduction import is_supported, try_build_query
from numgames.diophantine.model.problem import Problem
from numgames.diophantine.single_row.limits import (
    MAX_OPERAND_BITS,
    UNSOLVED,
)
from numgames.diophantine.single_row.series import count_by_series
from numgames.runtime.budget import Budget


def try_count(problem: Problem, budget: Budget) -> int | UNSOLVED:
    """Return the number of solutions of ``problem``."""
    if not is_supported(problem) or (query := try_build_query(problem)) is None:
        return UNSOLVED
    row, weights, bounds, low, high = query
    if low > high:
        return 0
    multiplier = 1  # the number of assignments to the variables with a zero coefficient
    if len(weights) < problem.variable_count:
        for c, lower, upper in zip(problem.rows[0], problem.variable_lower, problem.variable_upper):
            if not c:
                if lower is None or upper is None or multiplier >> MAX_OPERAND_BITS:
                    return UNSOLVED
                multiplier *= upper - lower + 1
    total = row.max_activity
    if len(problem.rows) == 1 and total is not None and low + high > total:
        low, high = total - high, total - low  # the complement has the shorter series
    count = count_by_series(weights, bounds, low, high, budget)
    return UNSOLVED if count is UNSOLVED else multiplier * count
