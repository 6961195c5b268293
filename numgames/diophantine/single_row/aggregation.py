"""An equation and a second linear form as one row, so that single-row algorithms handle both.

Adding a multiple of the equation to the form makes its coefficients ``c`` non-negative. Let
``radix`` exceed ``c @ y`` for every ``y`` with ``weights @ y <= target + 1``. Then the aggregated
weights ``radix * weights - c`` leave a remainder in ``[0, radix)`` of ``radix * target`` exactly if
``weights @ y == target``, and that remainder is ``c @ y``.
"""

from operator import floordiv

from numgames.diophantine.model.rows import Bounds
from numgames.diophantine.single_row.normal_form import tighten_upper_bounds


class AggregatedRow:
    """The equation ``weights @ y == target`` with ``form``, for ``0 <= y <= upper_bounds``.

    ``y`` satisfies the equation if and only if ``remainder = high - self.weights @ y`` is in
    ``[0, radix)``. Then ``form @ y == form_offset + remainder``.
    """

    __slots__ = ("form_offset", "high", "radix", "upper_bounds", "weights")

    def __init__(
        self, weights: list[int], upper_bounds: Bounds, target: int, form: list[int]
    ) -> None:
        multiplier = min(map(floordiv, form, weights))
        reduced = [c - multiplier * weight for c, weight in zip(form, weights)]
        self.upper_bounds = bounds = tighten_upper_bounds(weights, upper_bounds, target)
        # With radix above c * (target + 1) / weight for each usable variable, c @ y is less than
        # radix * activity / (target + 1), so no activity above target + 1 leaves such a remainder.
        terms = [(c, weight, bound) for c, weight, bound in zip(reduced, weights, bounds) if bound]
        self.radix = radix = 1 + min(
            max([c * (target + 1) // weight for c, weight, _ in terms], default=0),
            sum([c * bound for c, _, bound in terms]),
        )
        self.weights = [
            radix * weight - c if bound else 1 for c, weight, bound in zip(reduced, weights, bounds)
        ]
        self.high, self.form_offset = radix * target, multiplier * target

    def convert_range(self, form_lower: int | None, form_upper: int | None) -> tuple[int, int]:
        """Return the range of aggregated activities for these bounds on ``form @ y``."""
        min_remainder, max_remainder = 0, self.radix - 1
        if form_lower is not None:
            min_remainder = max(min_remainder, form_lower - self.form_offset)
        if form_upper is not None:
            max_remainder = min(max_remainder, form_upper - self.form_offset)
        return max(self.high - max_remainder, 0), self.high - min_remainder
