"""Whether a row has a solution with its activity in ``[low, high]``, without constructing one.

The bitsets hold remainders, as in ``subset_sum.py``: bit ``r`` is set if some activity so far is
``r`` below a value in the range. So bit 0 decides the query.
"""

from collections.abc import Sequence
from math import gcd

from numgames.diophantine.single_row.limits import (
    MAX_OPERAND_BITS,
    UNSOLVED,
    compute_work_limit,
    estimate_shift_work,
)
from numgames.diophantine.single_row.subset_sum import find_subset

MAX_SHORT_BITSET_BITS = 12_000  # up to this, the fixed work of a variable covers its shifts
_CORE_WEIGHT_COUNT = 8
_CORE_RESIDUAL_FACTOR = 80  # over the squared count: fewer weights need a longer bitset
_MIN_GCD_TEST_ACTIVITY = 2000  # below this, the bitset is as fast as the gcd test


def check_free_row(coefficients: Sequence[int], low: int, high: int) -> bool | UNSOLVED:
    """Decide a row of variables without bounds, whose activities are the multiples of the gcd."""
    # Each step of the gcd is linear in its operand once a short non-zero coefficient is in it.
    first = coefficients[0] or next(filter(None, coefficients), 0)
    if first.bit_length() > MAX_OPERAND_BITS:
        return UNSOLVED
    return high % gcd(*coefficients) <= high - low if first else low <= 0 <= high


def check_unbounded_row(
    weights: Sequence[int], low: int, high: int, max_bits: int = MAX_SHORT_BITSET_BITS
) -> bool | UNSOLVED:
    """Decide positive ``weights`` with non-negative variables. Requires ``0 <= low <= high``."""
    if high >= _MIN_GCD_TEST_ACTIVITY:
        if (first := weights[0]).bit_length() > MAX_OPERAND_BITS:
            return UNSOLVED
        if high % gcd(*weights) > high - low:
            return False
        # Schur's bound: modulo any weight w, each multiple of the gcd is congruent to a sum of
        # fewer than w weights. So from w * max(weights) on, every such multiple is reachable.
        max_weight = max(weights)
        if high >= first * max_weight or high >= min(weights) * max_weight:
            return True
        if high > max_bits:
            return UNSOLVED
    remainders = (2 << high) - (1 << low)
    for shift in weights:
        while shift <= high:
            remainders |= remainders >> shift
            shift += shift
        if remainders & 1:
            return True
    return False


def check_binary_row(weights: Sequence[int], low: int, high: int) -> bool | UNSOLVED:
    """Decide positive ``weights`` with binary variables. Requires ``0 <= low <= high``."""
    total = sum(weights)
    if low + high > total:  # the complement has the shorter bitset
        if high >= total:
            return low <= total
        low, high = total - high, total - low
    if high > MAX_SHORT_BITSET_BITS:
        return UNSOLVED
    remainders = (2 << high) - (1 << low)
    for weight in weights:
        remainders |= remainders >> weight
        if remainders & 1:
            return True
    return False


def check_long_unbounded_row(weights: Sequence[int], target: int) -> bool | UNSOLVED:
    """Decide an unbounded equation below Schur's bound, whose bitset is not short.

    The smallest weights usually suffice, for a target that is a few times their sum. So multiples
    of the smallest are subtracted, and the bitset takes only as many weights as the limit allows.
    """
    ascending = sorted(set(weights))
    core = ascending[:_CORE_WEIGHT_COUNT]
    if target >> MAX_OPERAND_BITS or core[-1] >> MAX_OPERAND_BITS:
        return UNSOLVED
    min_residual = _CORE_RESIDUAL_FACTOR * sum(core) // len(core) ** 2
    residual = min(target, min_residual + (target - min_residual) % core[0])
    shift_limit, count = compute_work_limit(len(weights)) // estimate_shift_work(residual), 0
    for weight in ascending:
        if (shift_limit := shift_limit - (residual // weight).bit_length()) < 0:
            break
        count += 1
    if count < len(core):
        return UNSOLVED
    if check_unbounded_row(ascending[:count], residual, residual, max_bits=residual):
        return True
    return False if residual == target and count == len(ascending) else UNSOLVED


def check_long_binary_row(weights: Sequence[int], target: int) -> bool | UNSOLVED:
    """Decide a binary equation whose bitset is not short. Requires ``target <= sum(weights)``."""
    if target >> MAX_OPERAND_BITS:
        return UNSOLVED
    target = min(target, sum(weights) - target)  # saves mapping a complement back
    indices = find_subset(sorted(weights), target, target, compute_work_limit(len(weights)), None)
    return UNSOLVED if indices is UNSOLVED else indices is not None
