"""The row that every table uses, and the packing of a solution in an integer.

The row is in the normal form of ``single_row/normal_form.py``, with finite bounds and a positive
divisor. In the caller's units, an activity is ``(activity_offset + divisor * activity) / scale``.

A packed solution has one bit field for each variable. An infinite upper bound is replaced by
``MAX_VARIABLE_VALUE``, and no table extends to an activity at which that bound is active.
"""

from decimal import Decimal, DecimalException
from fractions import Fraction
from math import floor
from operator import index
from struct import Struct
from typing import Any, cast

from numgames.arithmetic.vectors import get_max_bit_length
from numgames.diophantine.model.problem import Problem
from numgames.diophantine.model.rows import can_be_negative
from numgames.diophantine.single_row.normal_form import tighten_upper_bounds, try_normalize_row
from numgames.diophantine.targets import RANGE_TYPES
from numgames.validation.amounts import SHORT_DECIMAL_CONTEXT
from numgames.validation.integers import try_read_integer

_FIELD_BITS = 32
MAX_VARIABLE_VALUE = 2 ** (_FIELD_BITS - 1)  # a smaller lower bound plus this fits in a field
_MAX_OPERAND_BITS = 256  # arithmetic on longer integers must be charged to a budget
_multiply_short_decimal = SHORT_DECIMAL_CONTEXT.multiply


def try_floor_product(amount: Any, factor: int) -> int | None:
    """Return ``floor(amount * factor)``, or ``None`` if ``amount`` needs full validation."""
    if type(amount) is int:
        return amount * factor
    if type(amount) is Decimal:
        try:
            return floor(_multiply_short_decimal(amount, factor)) if amount.is_finite() else None
        except DecimalException:
            return None
    if type(amount) is Fraction:
        numerator, denominator = index(amount.numerator), index(amount.denominator)
        return None if denominator >> _MAX_OPERAND_BITS else numerator * factor // denominator
    integer = try_read_integer(amount)
    return None if integer is None else integer * factor


def can_pack(problem: Problem, scale: int, sum_limit: int | None) -> bool:
    """Return whether the first row of ``problem`` can be written as a :class:`PackedRow`."""
    row, lower, upper = problem.rows[0], problem.variable_lower, problem.variable_upper
    if (
        not row
        or 0 in row
        or get_max_bit_length([*row, scale]) >= _MAX_OPERAND_BITS
        or can_be_negative(lower)
    ):
        return False
    # A variable with a negative coefficient is complemented, so its offset is its upper bound.
    offsets = [low if c > 0 else high for c, low, high in zip(row, lower, upper)]
    if any(offset is None or offset >= MAX_VARIABLE_VALUE for offset in offsets):
        return False
    return sum_limit is None or (min(row) > 0 and sum(filter(None, lower)) <= sum_limit)


class PackedRow:
    """The first row of a problem that satisfies :func:`can_pack`.

    ``sum_limit``, unless it is ``None``, bounds the sum of the original variables.
    """

    def __init__(self, problem: Problem, scale: int, sum_limit: int | None) -> None:
        row = problem.rows[0]
        lower = [low or 0 for low in problem.variable_lower]
        max_value = MAX_VARIABLE_VALUE
        if sum_limit is not None:
            max_value = min(sum_limit - sum(lower), max_value)
        upper = [
            low + max_value if high is None else min(high, low + max_value)
            for low, high in zip(lower, problem.variable_upper)
        ]
        normalized = try_normalize_row(row, lower, upper)
        assert normalized is not None
        self.weights, self.divisor, self.scale = normalized.weights, normalized.divisor, scale
        self.upper_bounds = cast("list[int]", normalized.upper_bounds)
        self.offsets, self.signs = normalized.offsets, normalized.signs
        self.activity_offset = normalized.activity_offset
        self.max_weight, self.max_activity = max(self.weights), normalized.max_activity or 0
        self.sum_limit = sum_limit
        if sum_limit is not None:
            self.max_activity = min(self.max_activity, max_value * self.max_weight)
        self._struct = Struct(f">{len(row)}I")
        self._unpack, self._packed_bytes = self._struct.unpack, self._struct.size
        self.packed_bits = _FIELD_BITS * len(row)
        self._packed_mask = (1 << self.packed_bits) - 1

    def try_read_range(self, target: Any) -> tuple[int, int] | None:
        """Return the inclusive range ``(low, high)`` of the activities that satisfy ``target``.

        ``low >= 0`` and ``high <= max_activity``; the range is empty if ``low > high``. Return
        ``None`` for a congruence, and for any target that needs full validation.
        """
        target_low = target_high = target
        if type(target) in RANGE_TYPES:
            target_low, target_high = target.low, target.high
        elif target is None:
            return None
        low, high = 0, self.max_activity
        if target_low is not None:
            if (negated_low := try_floor_product(target_low, -self.scale)) is None:
                return None
            low = -((negated_low + self.activity_offset) // self.divisor)
        if target_high is not None:
            if (scaled_high := try_floor_product(target_high, self.scale)) is None:
                return None
            high = (scaled_high - self.activity_offset) // self.divisor
        return low if low > 0 else 0, high if high < self.max_activity else self.max_activity

    def tighten_upper_bounds(self, limit: int) -> list[int]:
        """Return the upper bounds that hold for activities up to ``limit``."""
        return tighten_upper_bounds(self.weights, self.upper_bounds, limit)

    def pack_offsets(self) -> int:
        """Return the packed solution for ``y = 0``."""
        return int.from_bytes(self._struct.pack(*self.offsets))

    def pack_increment(self, i: int) -> int:
        """Return the change in a packed solution when ``y[i]`` increases by 1."""
        return self.signs[i] << (self.packed_bits - _FIELD_BITS * (i + 1))

    def unpack_solution(self, key: int) -> tuple[int, ...]:
        """Return the solution in the low ``packed_bits`` bits of ``key``."""
        return self._unpack((key & self._packed_mask).to_bytes(self._packed_bytes))
