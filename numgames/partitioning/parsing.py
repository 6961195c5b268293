"""Validation of the partitioning arguments, and their conversion to integer sizes and costs."""

from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from numgames.arithmetic.vectors import get_max_bit_length
from numgames.diophantine.model.lexicographic import WeightedObjective, estimate_weighted_cost_bits
from numgames.diophantine.model.rows import (
    compute_activity_bounds,
    divide_by_gcd,
    estimate_matrix_pass_work,
)
from numgames.diophantine.parsing import ObjectiveConverter, parse_objectives
from numgames.diophantine.targets import Congruent, Range
from numgames.errors import create_type_error, format_integer
from numgames.partitioning.model import CostTiers, LoadBounds, merge_counts
from numgames.runtime.budget import Budget, UnmeteredBudget
from numgames.runtime.costs import estimate_product_work
from numgames.validation.amounts import (
    format_amount,
    read_amount,
    scale_to_integers,
    unscale_amount,
)
from numgames.validation.integers import read_integer
from numgames.validation.iterables import Axis, is_collection, read_sequence

_WORK_PER_TIER = 5


class SelectionObjective(NamedTuple):
    """The integer objective of a problem in which items may stay unassigned."""

    item_costs: list[int]  # indexed like ``amounts``
    unmatched_cost: int | None  # per unmatched target, or ``None`` if all must be matched
    convert_cost: ObjectiveConverter  # from a total to the first level, in the caller's units


class ParsedItems:
    """The validated ``amounts`` and ``counts``, scaled to integer sizes with a gcd of 1.

    ``sizes`` and ``counts`` are indexed like ``amounts``. ``items`` aggregates them by size.
    """

    __slots__ = (
        "_amounts",
        "_axis",
        "_budget",
        "_gcd",
        "_scale",
        "counts",
        "item_count",
        "items",
        "sizes",
    )

    def __init__(
        self, amounts: Any, counts: Any, budget: Budget, *, allow_negative: bool = False
    ) -> None:
        self._budget, self._axis = budget, Axis("amount", budget)
        self._amounts = values = self._axis.read_first(amounts, "amounts")
        sizes, self._scale = scale_to_integers(
            values, "amounts", f"amounts[{len(values) - 1}]", budget
        )
        if not allow_negative and min(sizes, default=0) < 0:
            index = next(index for index, size in enumerate(sizes) if size < 0)
            value = format_amount(read_amount(values[index], "amounts"))
            raise ValueError(f"amounts[{index}] must not be negative, not {value}")
        self.sizes, self._gcd = divide_by_gcd(sizes, budget)
        if is_collection(counts):
            counts = self._axis.read_matching(counts, "counts")
            self.counts = [read_integer(count, f"counts[{i}]", 0) for i, count in enumerate(counts)]
        else:
            self.counts = [read_integer(counts, "counts", 0)] * len(values)
        budget.charge_work(estimate_matrix_pass_work([self.sizes], self.counts))
        self.items = merge_counts(zip(self.sizes, self.counts))
        self.item_count = sum(self.counts)

    def scale_amount(self, amount: Any, name: str) -> tuple[int, int]:
        """Return the ceiling and the floor of ``amount`` in the unit of ``sizes``."""
        (numerator,), denominator = scale_to_integers([amount], name, name, self._budget)
        self._budget.charge_work(
            estimate_matrix_pass_work([[numerator, denominator]], [self._scale, self._gcd])
        )
        quotient, remainder = divmod(numerator * self._scale, denominator * self._gcd)
        return quotient + (remainder > 0), quotient

    def parse_max_items(self, max_pieces: Any) -> int:
        """Return the maximum number of items in a part."""
        return self.item_count if max_pieces is None else read_integer(max_pieces, "max_pieces", 0)

    def parse_cardinality_bounds(self, min_pieces: Any, max_pieces: Any) -> tuple[int, int]:
        """Return the minimum and the maximum number of items in a part, which are in order."""
        min_items = read_integer(min_pieces, "min_pieces", 0)
        max_items = self.parse_max_items(max_pieces)
        if max_pieces is not None and min_items > max_items:
            raise ValueError(
                f"min_pieces ({format_integer(min_items)}) is above "
                f"max_pieces ({format_integer(max_items)})"
            )
        return min_items, max(min_items, max_items)

    def unscale_load(self, load: int) -> int | Fraction | Decimal:
        """Convert a sum of ``sizes`` to the caller's units, without charging the budget."""
        return unscale_amount(load * self._gcd, self._scale, self._amounts, UnmeteredBudget())

    def parse_objective(self, costs: Any, optional_count: int | None) -> SelectionObjective:
        """Combine the levels of ``costs`` into one objective.

        Unless ``optional_count`` is ``None``, up to that many targets may stay unmatched, and
        their number is the first level.
        """
        levels, convert_first = parse_objectives(costs, self._axis)
        objectives = [[1] * len(self.sizes) if level is None else level for level in levels]
        upper_bounds = self.counts
        if optional_count is not None:  # the last variable is the number of unmatched targets
            objectives = [[0] * len(self.sizes) + [1]] + [[*level, 0] for level in objectives]
            upper_bounds, convert_first = [*upper_bounds, optional_count], int
        bit_length = estimate_weighted_cost_bits(objectives, upper_bounds)
        for objective in objectives:
            product_work = estimate_product_work(bit_length, get_max_bit_length(objective))
            self._budget.charge_work(len(objective) * (2 * product_work + bit_length // 32))
        weighted = WeightedObjective(objectives, upper_bounds)
        unit_costs, divisor = divide_by_gcd(weighted.costs, self._budget)
        return SelectionObjective(
            unit_costs[: len(self.sizes)],
            None if optional_count is None else unit_costs[-1],
            lambda cost: convert_first(weighted.compute_primary_value(cost * divisor)),
        )

    def build_cost_tiers(self, item_costs: list[int]) -> CostTiers:
        """Group ``item_costs`` by size."""
        cost_tiers: CostTiers = {size: [] for size in self.items}
        for index in sorted(range(len(item_costs)), key=item_costs.__getitem__):
            self._budget.charge_work(_WORK_PER_TIER)
            if count := self.counts[index]:
                tiers, cost = cost_tiers[self.sizes[index]], item_costs[index]
                if tiers and tiers[-1][0] == cost:
                    count += tiers.pop()[1]
                tiers.append((cost, count))
        return cost_tiers


def parse_targets(targets: Any, parsed: ParsedItems, budget: Budget) -> list[LoadBounds]:
    """Return the load bounds of each target, clipped to the activity bounds of the items."""
    min_activity, max_activity = compute_activity_bounds(parsed.sizes, parsed.counts)
    load_bounds = []
    for i, target in enumerate(read_sequence(targets, "targets", budget, True)):
        name = f"targets[{i}]"
        if isinstance(target, Congruent):
            raise create_type_error(name, "an amount, Between, AtLeast or AtMost", target)
        if isinstance(target, Range):
            low, high = target.low, target.high
            min_load = min_activity if low is None else parsed.scale_amount(low, name)[0]
            max_load = max_activity if high is None else parsed.scale_amount(high, name)[1]
        else:
            min_load, max_load = parsed.scale_amount(target, name)
        load_bounds.append((max(min_load, min_activity), min(max_load, max_activity)))
    return load_bounds
