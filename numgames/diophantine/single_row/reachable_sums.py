"""All activities up to a limit as one bitset, and those nearest to a target."""

from collections.abc import Sequence

from numgames.diophantine.model.rows import Bounds
from numgames.diophantine.single_row.limits import estimate_shift_work
from numgames.diophantine.single_row.normal_form import NormalizedRow
from numgames.diophantine.single_row.subset_sum import count_items, split_into_items
from numgames.runtime.budget import Budget


def _estimate_item_work(limit: int) -> int:
    return 2 * estimate_shift_work(limit) + 1  # a left shift needs a mask too


def estimate_tabulation_work(weights: Sequence[int], upper_bounds: Bounds, limit: int) -> int:
    """Return the work of :func:`tabulate_activities`. It is monotone in ``limit``."""
    return (count_items(weights, upper_bounds, limit) + 1) * _estimate_item_work(limit)


def tabulate_activities(
    weights: Sequence[int], upper_bounds: Bounds, limit: int, budget: Budget
) -> int:
    """Return the bitset of the reachable activities up to ``limit``."""
    item_work = _estimate_item_work(limit)
    activities, mask = 1, (2 << limit) - 1
    for item in sorted(split_into_items(weights, upper_bounds, limit)[0]):
        budget.charge_work(item_work)
        activities |= activities << item & mask
    return activities


class NeighborSearch:
    """The search for the reachable values of a row on both sides of ``target``.

    ``work`` is the estimate for ``find_neighbors``, and ``limit`` the length of its bitset. A
    positive ``sum_limit`` bounds ``sum(y)``. Bit ``radix * activity + sum(y)`` then stands for
    ``y``, where ``radix`` exceeds every such sum; without a limit, ``radix`` is 1.
    """

    __slots__ = (
        "_ceiling",
        "_floor",
        "_is_complemented",
        "_radix",
        "_row",
        "_sum_limit",
        "_weights",
        "limit",
        "work",
    )

    def __init__(self, row: NormalizedRow, target: int, sum_limit: int | None = None) -> None:
        floor, remainder = divmod(target - row.activity_offset, row.divisor)
        ceiling, total = floor + (remainder != 0), row.max_activity
        # With finite bounds alone, the activities are symmetric: a is reachable if total - a is.
        self._is_complemented = False
        if total is not None and sum_limit is None and floor + ceiling > total:
            floor, ceiling, self._is_complemented = total - ceiling, total - floor, True
        self._row, self._floor, self._ceiling, self._sum_limit = row, floor, ceiling, sum_limit
        # The least activity >= ceiling is a minimal cover: either one weight >= ceiling, or smaller
        # weights with a surplus of less than one of them.
        max_activity = max(ceiling + max([0, *[w for w in row.weights if w < ceiling]]), 0)
        self._radix, self._weights = 1, row.weights
        if sum_limit is not None:
            self._radix = max_activity // min(row.weights) + 1
            self._weights = [self._radix * weight + 1 for weight in row.weights]
        self.limit = self._radix * (max_activity + 1) - 1
        self.work = estimate_tabulation_work(self._weights, row.upper_bounds, self.limit)

    def _build_bitset(self, budget: Budget) -> int:
        bitset = tabulate_activities(self._weights, self._row.upper_bounds, self.limit, budget)
        if self._sum_limit is None or self._sum_limit >= self._radix:
            return bitset
        mask, length = (2 << self._sum_limit) - 1, self._radix
        while length <= self.limit:
            mask |= mask << length
            length += length
        return bitset & mask

    def find_neighbors(self, budget: Budget) -> tuple[int | None, int | None]:
        """Return the nearest value at or below the target, and that at or above, or ``None``."""
        row, radix, start = self._row, self._radix, max(self._ceiling, 0)
        bitset, offset, step = self._build_bitset(budget), row.activity_offset, row.divisor
        if self._is_complemented:
            offset, step = offset + step * (row.max_activity or 0), -step
        before = after = None
        if self._floor >= 0:
            head = bitset & (1 << radix * (self._floor + 1)) - 1
            before = offset + step * ((head.bit_length() - 1) // radix)
        if tail := bitset >> radix * start:
            after = offset + step * (start + ((tail ^ (tail - 1)).bit_length() - 1) // radix)
        elif covers := [w for w, u in zip(row.weights, row.upper_bounds) if w >= start and u != 0]:
            after = offset + step * min(covers)
        return (before, after) if step > 0 else (after, before)
