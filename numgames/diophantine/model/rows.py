"""Operations on the rows and bounds of a constraint matrix."""

from collections.abc import Iterable, Sequence
from operator import add, mul

from numgames.arithmetic.euclid import compute_gcd
from numgames.arithmetic.vectors import get_max_bit_length
from numgames.runtime.budget import Budget

type Bounds = Sequence[int | None]  # None is an infinite bound

_MAX_SHORT_BITS = 512  # up to this length, an operand costs no more than the interpreter step
_BITS_PER_WORK = 200  # of long operands, for a linear operation
_BIT_PRODUCTS_PER_WORK = 1 << 14  # for a multiplication or division


def can_be_negative(variable_lower: Bounds) -> bool:
    """Return whether some variable's lower bound is negative or infinite."""
    if variable_lower.count(0) == len(variable_lower):
        return False
    return any(lower is None or lower < 0 for lower in variable_lower)


def is_signed_copy(costs: list[int], row: list[int]) -> bool:
    """Return whether ``costs`` equals ``row`` or ``-row``."""
    return costs == row or not any(map(add, costs, row))


def compute_activity_bounds(row: Iterable[int], upper_bounds: Iterable[int]) -> tuple[int, int]:
    """Return the minimum and maximum of ``row @ x`` over ``0 <= x <= upper_bounds``."""
    products = list(map(mul, row, upper_bounds))
    signed_sum, absolute_sum = sum(products), sum(map(abs, products))
    return (signed_sum - absolute_sum) >> 1, (signed_sum + absolute_sum) >> 1


def estimate_matrix_pass_work(rows: list[list[int]], operands: Bounds) -> int:
    """Return the work of multiplying or dividing each matrix entry by one of the operands."""
    entry_count = len(rows) * len(rows[0]) if rows else 0
    work = 20 + len(operands) + entry_count // 4
    if (operand_bits := get_max_bit_length(operands)) > _MAX_SHORT_BITS:
        matrix_bits = sum(sum(map(int.bit_length, row)) for row in rows)
        work += (entry_count + len(operands)) * operand_bits // _BITS_PER_WORK
        work += matrix_bits * operand_bits // _BIT_PRODUCTS_PER_WORK
    return work


def estimate_polled_entry_work(operands: Bounds, budget: Budget) -> int:
    """Return the ``item_work`` for polling a loop with one linear operation on ``operands``."""
    if not budget.is_monitored:
        return 1
    return 1 + get_max_bit_length(budget.iter_with_polling(operands)) // _BITS_PER_WORK


def divide_by_gcd(row: list[int], budget: Budget) -> tuple[list[int], int]:
    """Return ``row`` divided by its gcd, and that gcd. A row of zeros has a divisor of 1."""
    if 1 in row or (divisor := compute_gcd(row, budget)) <= 1:
        return row, 1
    budget.charge_work(estimate_matrix_pass_work([row], [divisor]))
    return [entry // divisor for entry in row], divisor
