"""Counting solutions by a generating function that is packed into one integer.

Field ``r`` of the integer is the number of assignments to the variables so far whose activity is
``r`` below a value in ``[low, high]``. Multiplying the series by ``1 + z**c`` is one right shift
and one addition. Up to degree ``high``, ``1 / (1 - z**c)`` is the product of ``1 + z**(c * 2**k)``,
and an upper bound ``u`` adds the factor ``1 - z**(c * (u + 1))``.
"""

from collections.abc import Sequence
from itertools import compress
from math import factorial, prod

from numgames.diophantine.model.rows import Bounds
from numgames.diophantine.single_row.limits import (
    BITS_PER_WORK,
    MAX_STAGE_WORK,
    UNSOLVED,
    estimate_shift_work,
)
from numgames.diophantine.single_row.normal_form import tighten_upper_bounds
from numgames.runtime.budget import Budget

_MAX_TINY_SERIES_BITS = 12_000  # up to this, a tighter estimate would save no time
_MAX_VOLUME_VARIABLES = 1000  # the volume bound takes superlinear time
# The work of the counting portfolio on a row whose series has a moderate length.
_PORTFOLIO_BASE_WORK = 100
_PORTFOLIO_WORK_PER_VARIABLE_TRIPLE = 20
_MAX_PORTFOLIO_WORK_PER_VARIABLE = 900


def compute_field_bits(weights: Sequence[int], upper_bounds: list[int], high: int) -> int:
    """Return a bit length for the number of assignments with activity up to ``high``.

    The result is monotone in ``high``, if ``upper_bounds`` are tightened to it.
    """
    box_bits = 1 + sum(map(int.bit_length, upper_bounds))
    if max(upper_bounds) > 1:  # such a variable is unbounded until its numerator is applied
        box_bits += high.bit_length()
    if len(weights) > _MAX_VOLUME_VARIABLES:
        return box_bits
    # The unit cubes at these assignments are disjoint, and lie in the simplex for high + sum(used).
    used = list(compress(weights, upper_bounds))
    volume: int = (high + sum(used)) ** len(used) // (factorial(len(used)) * prod(used))
    return min(box_bits, volume.bit_length())


def count_shifts(weights: Sequence[int], upper_bounds: list[int], high: int) -> int:
    """Return an upper bound on the number of shifts in :func:`expand_series`."""
    pairs = zip(weights, upper_bounds)
    return sum(
        [bound if bound < 2 else 1 + (high // weight).bit_length() for weight, bound in pairs]
    )


def expand_series(
    weights: Sequence[int],
    upper_bounds: Bounds,
    low: int,
    high: int,
    field_bits: int,
    budget: Budget | None,
) -> int:
    """Return the packed series, with ``field_bits`` bits for each remainder up to ``high``."""
    top = high * field_bits
    series = 1 << top
    if low < high:
        series = ((series << field_bits) - (1 << low * field_bits)) // ((1 << field_bits) - 1)
    for weight, bound in zip(weights, upper_bounds):
        shift = weight * field_bits
        last_shift = top if bound is None or bound > 1 else shift * bound
        while shift <= last_shift:
            if budget:
                budget.charge_work(estimate_shift_work(top))
            series += series >> shift
            shift += shift
        if bound and bound > 1 and weight * (bound + 1) <= high:
            series -= series >> weight * (bound + 1) * field_bits
    return series


def count_by_series(
    weights: Sequence[int], upper_bounds: Bounds, low: int, high: int, budget: Budget | None
) -> int | UNSOLVED:
    """Count the solutions with activity in ``[low, high]``. Requires ``0 <= low <= high``."""
    count = len(weights)
    field_bits = 1 + count * high.bit_length()  # no variable exceeds high
    if field_bits * high > _MAX_TINY_SERIES_BITS:
        work_per_variable = min(
            _PORTFOLIO_WORK_PER_VARIABLE_TRIPLE * count**2, _MAX_PORTFOLIO_WORK_PER_VARIABLE
        )
        work_limit = min(_PORTFOLIO_BASE_WORK + work_per_variable * count, MAX_STAGE_WORK)
        if high > work_limit * BITS_PER_WORK:
            return UNSOLVED
        upper_bounds = bounds = tighten_upper_bounds(weights, upper_bounds, high)
        field_bits = compute_field_bits(weights, bounds, high)
        shift_count = 1 + count_shifts(weights, bounds, high)
        if shift_count * estimate_shift_work(high * field_bits) > work_limit:
            return UNSOLVED
    series = expand_series(weights, upper_bounds, low, high, field_bits, budget)
    return series & (1 << field_bits) - 1
