"""Scalarization: lexicographic objectives as one weighted objective.

Over the box ``0 <= x <= upper_bounds``, objective ``k`` takes at most
``radix[k] = sum(abs(objectives[k][i]) * upper_bounds[i]) + 1`` consecutive integer values. Its
weight is the product of the radixes of the later objectives, as in a mixed-radix number. The later
objectives together then vary by less than that weight, so the weighted objective orders the points
of the box lexicographically. The order is the same on a translate or reflection of the box.
"""

from collections.abc import Sequence

from numgames.arithmetic.vectors import get_max_bit_length, sumprod


def estimate_weighted_cost_bits(objectives: Sequence[list[int]], upper_bounds: list[int]) -> int:
    """Return an upper bound on the bit length of a weighted cost, without computing any."""
    sum_bits = sum(upper_bounds).bit_length()
    return sum(get_max_bit_length(objective) + sum_bits + 1 for objective in objectives)


class WeightedObjective:
    """One or more ``objectives``, in descending priority, combined into ``costs``."""

    __slots__ = ("_max_secondary_value", "_primary_weight", "costs")

    def __init__(self, objectives: Sequence[list[int]], upper_bounds: list[int]) -> None:
        primary, *secondary_objectives = objectives
        weight, secondary_costs = 1, [0] * len(primary)
        for objective in reversed(secondary_objectives):
            secondary_costs = [weight * c + later for c, later in zip(objective, secondary_costs)]
            weight *= sumprod(list(map(abs, objective)), upper_bounds) + 1
        self.costs = [weight * cost + later for cost, later in zip(primary, secondary_costs)]
        self._primary_weight = weight
        self._max_secondary_value = sumprod([max(c, 0) for c in secondary_costs], upper_bounds)

    def compute_primary_value(self, weighted_value: int) -> int:
        """Return the first objective at a point of the box, given its weighted objective.

        The function is monotone, so it also maps a lower bound to a lower bound.
        """
        # weighted_value = _primary_weight * primary + secondary, where
        # 0 <= _max_secondary_value - secondary < _primary_weight.
        return -((self._max_secondary_value - weighted_value) // self._primary_weight)
