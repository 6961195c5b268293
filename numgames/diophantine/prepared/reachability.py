"""A table of the reachable activities.

It is a string with "1" at each reachable activity, so ``str.find`` returns the next one.
"""

from typing import Any, final

from numgames.diophantine.prepared.bounded_knapsack import count_passes, tabulate_min_costs
from numgames.diophantine.prepared.growing_table import TABLE_MISS, GrowingTable, iter_chunks
from numgames.diophantine.prepared.packed_row import try_floor_product
from numgames.diophantine.single_row.reachable_sums import (
    estimate_tabulation_work,
    tabulate_activities,
)
from numgames.runtime.budget import Budget

_CHARACTERS_PER_WORK_UNIT = 4


@final
class ReachabilityTable(GrowingTable[str]):
    """The activities that have a solution."""

    fallback_work_per_variable = 200

    def _estimate_entries_work(self, limit: int) -> int:
        row = self.row
        if row.sum_limit is not None:
            return (limit + 1) * (2 + count_passes(row, limit))
        bitset_work = estimate_tabulation_work(row.weights, row.upper_bounds, limit)
        return bitset_work + limit // _CHARACTERS_PER_WORK_UNIT

    def _build_entries(self, limit: int, budget: Budget) -> str:
        row, chunks = self.row, []
        if row.sum_limit is not None:
            max_sum = min(row.sum_limit - sum(row.offsets), limit)
            min_sums = tabulate_min_costs(row, lambda _: 1, 0, max_sum + 1, limit, budget)
            for start, stop in iter_chunks(0, len(min_sums), 1, budget):
                chunks.append("".join(["1" if s <= max_sum else "0" for s in min_sums[start:stop]]))
            return "".join(chunks)
        bitset = tabulate_activities(row.weights, row.upper_bounds, limit, budget)
        data = bitset.to_bytes(bitset.bit_length() // 8 + 1, "little")
        for start, stop in iter_chunks(0, len(data), 8 // _CHARACTERS_PER_WORK_UNIT, budget):
            digits = f"{int.from_bytes(data[start:stop], 'little'):b}"
            chunks.append(digits.zfill(8 * (stop - start))[::-1])
        return "".join(chunks)

    def _get_bitmap(self, low: int, work_limit: int) -> str | None:
        """Return entries that include the smallest reachable activity >= ``low``, if it exists."""
        # Decrementing a variable of its solution gives an activity below low, so it is below
        # low + max_weight.
        limit, max_activity = low + self.row.max_weight, self.row.max_activity
        limit = limit if limit < max_activity else max_activity
        return self.get_or_build_entries(limit, work_limit)

    def is_reachable(self, target: Any, work_limit: int) -> bool | TABLE_MISS:
        """Return whether ``target`` has a solution."""
        if (activity_range := self.row.try_read_range(target)) is None:
            return TABLE_MISS
        low, high = activity_range
        if (bitmap := self._get_bitmap(low, work_limit)) is None:
            return TABLE_MISS
        return 0 <= bitmap.find("1", low) <= high

    def find_nearest(self, target: Any, side: str, work_limit: int) -> int | TABLE_MISS | None:
        """Return the nearest reachable amount times ``row.scale``, or ``None`` if there is none."""
        doubled_target = try_floor_product(target, 2 * self.row.scale)
        if doubled_target is None or (activity_range := self.row.try_read_range(target)) is None:
            return TABLE_MISS
        low, high = activity_range
        if (bitmap := self._get_bitmap(low, work_limit)) is None:
            return TABLE_MISS
        below = -1 if side == "above" or high < 0 else bitmap.rfind("1", 0, high + 1)
        above = -1 if side == "below" else bitmap.find("1", low)
        offset, divisor = self.row.activity_offset, self.row.divisor
        if below >= 0 and (above < 0 or doubled_target < 2 * offset + divisor * (below + above)):
            return offset + divisor * below
        return offset + divisor * above if above >= 0 else None
