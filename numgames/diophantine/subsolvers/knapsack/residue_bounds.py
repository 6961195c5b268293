"""What divisibility implies about a row, before any search: infeasibility, and a dual bound."""

from math import gcd

from numgames.arithmetic.bitsets import split_binary
from numgames.arithmetic.vectors import sumprod
from numgames.diophantine.model.rows import Bounds
from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_product_work

_WORK_PER_TERM = 6
_FRACTION_BITS = 32  # of the fixed-point item counts, which round down
_MIN_SAMPLED_ROW_LENGTH = 9  # in a shorter row, a sample's divisor is a coincidence
_MAX_MODULUS = 1000  # bits in the set of residues


def compute_min_item_count(
    row: list[int], upper_bounds: Bounds, target: int, budget: Budget
) -> int:
    """Return a lower bound on ``sum(x)``, given ``row @ x == target`` and ``row > 0``.

    For the ascending coefficients ``a[j]``, let ``s[j]`` be the activity of the terms up to ``j``.
    Then ``sum(x)`` is the sum of ``(s[j] - s[j - 1]) / a[j]``, which increases with each ``s[j]``.
    The larger terms have limited capacity and a common divisor, and that bounds each ``s[j]`` from
    below. The bound is usually exact for currencies, where most coefficients divide the next.
    """
    bits = (target + max(row)).bit_length()
    budget.charge_work(len(row) * _WORK_PER_TERM * estimate_product_work(bits, bits))
    order = sorted(range(len(row)), key=row.__getitem__, reverse=True)
    terms, uncovered, divisor = [], target, 0  # the last two describe the larger terms
    for index in order:
        terms.append((coefficient := row[index], uncovered, divisor))
        upper_bound = upper_bounds[index]
        uncovered = 0 if upper_bound is None else uncovered - coefficient * upper_bound
        divisor = gcd(divisor, coefficient)
    activity = scaled_count = 0
    for coefficient, uncovered, divisor in reversed(terms):
        increase = uncovered - activity if uncovered > activity else 0
        if divisor:
            increase += (target - activity - increase) % divisor
        activity += increase
        scaled_count += (increase << _FRACTION_BITS) // coefficient
    return -(-scaled_count >> _FRACTION_BITS)


def is_range_unreachable(
    row: list[int],
    row_lower: int | None,
    row_upper: int | None,
    lower: list[int],
    upper: list[int],
    budget: Budget,
) -> bool:
    """Return whether all activities miss the range modulo a divisor of most short coefficients."""
    if row_lower is None or row_upper is None or len(row) < _MIN_SAMPLED_ROW_LENGTH:
        return False
    # If at most two coefficients are not multiples, one of these samples omits both.
    modulus = max(gcd(*row[::3]), gcd(*row[1::3]), gcd(*row[2::3]))
    if not 0 <= row_upper - row_lower < modulus - 1 < _MAX_MODULUS:
        return False
    # Bit r is set if some activity is congruent to row_lower + r.
    all_residues, residues = (1 << modulus) - 1, 1 << (sumprod(row, lower) - row_lower) % modulus
    range_residues = (1 << (row_upper - row_lower + 1)) - 1
    for coefficient, lower_bound, upper_bound in zip(row, lower, upper):
        if residues & range_residues:
            return False
        if coefficient % modulus:
            for multiplier in split_binary(min(upper_bound - lower_bound, modulus)):
                budget.charge_work(_WORK_PER_TERM)
                shifted = residues << coefficient * multiplier % modulus
                residues |= (shifted & all_residues) | (shifted >> modulus)
    return not residues & range_residues
