"""The normal form of one row: positive coprime weights, and lower bounds of zero."""

from collections.abc import Sequence
from itertools import compress
from math import gcd
from typing import cast

from numgames.arithmetic.vectors import sumprod
from numgames.diophantine.model.rows import Bounds


class NormalizedRow:
    """A row over the variables ``0 <= y[k] <= upper_bounds[k]``, independent of any target.

    The original variable ``i = indices[k]`` is ``offsets[i] + signs[k] * y[k]``. A variable with
    a zero coefficient is not in ``indices``, and stays at its offset. The *activity* of ``y`` is
    ``weights @ y``, at most ``max_activity`` unless that is ``None``. The original row then has the
    value ``activity_offset + divisor * activity``, where ``divisor`` may be negative.
    """

    __slots__ = (
        "activity_offset",
        "divisor",
        "indices",
        "max_activity",
        "offsets",
        "signs",
        "upper_bounds",
        "weights",
    )

    def __init__(
        self,
        coefficients: list[int],
        upper_bounds: Bounds,
        direction: int,
        activity_offset: int,
        offsets: Sequence[int],
        indices: Sequence[int],
        signs: list[int],
    ) -> None:
        divisor = gcd(*coefficients)
        self.weights = coefficients if divisor == 1 else [c // divisor for c in coefficients]
        self.upper_bounds, self.divisor = upper_bounds, direction * divisor
        self.activity_offset, self.offsets = activity_offset, offsets
        self.indices, self.signs = indices, signs
        self.max_activity = None
        if None not in upper_bounds:
            self.max_activity = sumprod(self.weights, cast("list[int]", upper_bounds))

    def convert_range(self, lower: int | None, upper: int | None) -> tuple[int, int | None]:
        """Return the inclusive range of activities for these bounds on the original row."""
        if self.divisor < 0:
            lower, upper = upper, lower
        low = 0 if lower is None else -((self.activity_offset - lower) // self.divisor)
        high = None if upper is None else (upper - self.activity_offset) // self.divisor
        if high is None or (self.max_activity is not None and high > self.max_activity):
            high = self.max_activity
        return low if low > 0 else 0, high

    def convert_costs(self, costs: list[int]) -> list[int]:
        """Return the cost of each ``y[k]``, given the costs of the original variables."""
        return [costs[index] * sign for index, sign in zip(self.indices, self.signs)]

    def postsolve_solution(self, values: list[int]) -> list[int]:
        """Return the original variables for ``y = values``."""
        solution = list(self.offsets)
        for index, sign, value in zip(self.indices, self.signs, values):
            solution[index] += sign * value
        return solution


def try_normalize_row(row: list[int], lower: Bounds, upper: Bounds) -> NormalizedRow | None:
    """Return the normal form, or ``None`` if ``row`` is zero or has no minimum and no maximum."""
    count = len(row)
    if lower.count(0) == count and row and min(row) > 0:
        return NormalizedRow(row, upper, 1, 0, [0] * count, range(count), [1] * count)
    for direction in (1, -1) if any(row) else ():
        # Each variable starts at the bound that minimizes direction times its term.
        starts = [high if c * direction < 0 else low for c, low, high in zip(row, lower, upper)]
        if 0 in row:
            starts = [
                (high or 0) if start is None and not c else start
                for c, start, high in zip(row, starts, upper)
            ]
        if None not in starts:
            offsets, nonzeros = cast("list[int]", starts), list(filter(None, row))
            bounds = compress(zip(lower, upper), row)
            return NormalizedRow(
                list(map(abs, nonzeros)),
                [None if low is None or high is None else high - low for low, high in bounds],
                direction,
                sumprod(row, offsets),
                offsets,
                list(compress(range(count), row)),
                [direction if c > 0 else -direction for c in nonzeros],
            )
    return None


def tighten_upper_bounds(weights: Sequence[int], upper_bounds: Bounds, high: int) -> list[int]:
    """Return the finite upper bounds that hold for activities up to ``high``."""
    return [
        high // weight if bound is None or bound * weight > high else bound
        for weight, bound in zip(weights, upper_bounds)
    ]
