"""Reducing a ``Problem`` to the arguments of a single-row algorithm."""

from typing import NamedTuple

from numgames.arithmetic.vectors import get_max_bit_length
from numgames.diophantine.model.problem import Problem
from numgames.diophantine.model.rows import Bounds
from numgames.diophantine.single_row.aggregation import AggregatedRow
from numgames.diophantine.single_row.limits import (
    MAX_OPERAND_BITS,
    UNSOLVED,
    compute_work_limit,
    estimate_shift_work,
)
from numgames.diophantine.single_row.normal_form import NormalizedRow, try_normalize_row

_MIN_TYPICAL_RADIX = 16  # the factor by which aggregation lengthens a bitset

type StageResult = list[int] | UNSOLVED | None  # None: the problem is infeasible


class RowQuery(NamedTuple):
    """``low <= weights @ y <= high`` and ``0 <= y <= upper_bounds``, for the ``y`` of ``row``."""

    row: NormalizedRow
    weights: list[int]
    upper_bounds: Bounds
    low: int
    high: int


def is_supported(problem: Problem) -> bool:
    """Return whether ``problem`` has one row besides a sum row, and only short integers."""
    rows, lower, upper = problem.rows, problem.variable_lower, problem.variable_upper
    if not lower or not (len(rows) == 1 or (len(rows) == 2 and rows[1].count(1) == len(lower))):
        return False
    operands = [*rows[0], *lower, *upper, *problem.row_lower, *problem.row_upper]
    return get_max_bit_length(operands) <= MAX_OPERAND_BITS


def has_two_sided_row(problem: Problem) -> bool:
    """Return whether the first row has both bounds. The greedy heuristic is better for others."""
    return bool(problem.rows) and None not in (problem.row_lower[0], problem.row_upper[0])


def is_free(problem: Problem) -> bool:
    """Return whether ``problem`` is one row over the caller's variables, which have no bounds."""
    lower, upper = problem.variable_lower, problem.variable_upper
    is_plain_row = len(problem.rows) == 1 and problem.user_variable_count == len(lower)
    return is_plain_row and lower.count(None) == len(lower) == upper.count(None)


def get_sum_bounds(problem: Problem) -> tuple[int | None, int | None]:
    """Return the bounds of the sum row, which are infinite if there is none."""
    return (problem.row_lower[1], problem.row_upper[1]) if len(problem.rows) > 1 else (None, None)


def try_normalize_problem(problem: Problem) -> NormalizedRow | None:
    """Return the normal form of the first row, if it has one."""
    return try_normalize_row(problem.rows[0], problem.variable_lower, problem.variable_upper)


def try_aggregate(problem: Problem, row: NormalizedRow, form: list[int]) -> AggregatedRow | None:
    """Aggregate the first row with ``form``, if it is a short equation in every variable."""
    low, high = row.convert_range(problem.row_lower[0], problem.row_upper[0])
    if low != high or len(row.weights) < len(form):
        return None
    # The radix is about the number of steps in a solution, and each variable takes a shift.
    bit_count = low * max(low // max(row.weights), _MIN_TYPICAL_RADIX)
    # The general solver merges duplicate columns, so only distinct weights add to its work.
    if len(form) * estimate_shift_work(bit_count) > compute_work_limit(len(set(row.weights))):
        return None
    return AggregatedRow(row.weights, row.upper_bounds, low, row.convert_costs(form))


def try_build_query(problem: Problem) -> RowQuery | None:
    """Return the problem as one row with a finite range, or ``None`` if it has no such form."""
    if (row := try_normalize_problem(problem)) is None:
        return None
    if len(problem.rows) == 1:
        low, high = row.convert_range(problem.row_lower[0], problem.row_upper[0])
        return None if high is None else RowQuery(row, row.weights, row.upper_bounds, low, high)
    if (aggregated := try_aggregate(problem, row, problem.rows[1])) is None:
        return None
    offset, (sum_lower, sum_upper) = sum(row.offsets), get_sum_bounds(problem)
    low, high = aggregated.convert_range(
        None if sum_lower is None else sum_lower - offset,
        None if sum_upper is None else sum_upper - offset,
    )
    return RowQuery(row, aggregated.weights, aggregated.upper_bounds, low, high)
