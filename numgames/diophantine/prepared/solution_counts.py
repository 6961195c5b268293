"""A table of solution counts: the prefix sums of the coefficients of the generating function."""

from itertools import accumulate
from typing import Any

from numgames.diophantine.prepared.growing_table import (
    MAX_TABLE_WORK,
    TABLE_MISS,
    GrowingTable,
    estimate_entry_work,
    iter_chunks,
)
from numgames.diophantine.single_row.limits import estimate_shift_work
from numgames.diophantine.single_row.series import compute_field_bits, count_shifts, expand_series
from numgames.runtime.budget import Budget

_WORK_PER_ACTIVITY = 8  # to unpack its count, for the prefix sums, and for memory
_UNCACHED_SHIFT_FACTOR = 2  # a long series does not fit in the processor's cache


class SolutionCountTable(GrowingTable[list[int]]):
    """Entry ``a`` is the number of solutions with activity below ``a``. Requires no sum limit."""

    fallback_work_per_variable = 2000

    def _estimate_entries_work(self, limit: int) -> int:
        if limit > MAX_TABLE_WORK // _WORK_PER_ACTIVITY:
            return limit * _WORK_PER_ACTIVITY  # over any work limit, so a miss can skip the rest
        weights, bounds = self.row.weights, self.row.tighten_upper_bounds(limit)
        field_bits = compute_field_bits(weights, bounds, limit)
        shift_work = _UNCACHED_SHIFT_FACTOR * estimate_shift_work(limit * (field_bits + 7))
        unpack_work = (limit + 1) * _WORK_PER_ACTIVITY * estimate_entry_work(field_bits)
        return count_shifts(weights, bounds, limit) * shift_work + unpack_work

    def _build_entries(self, limit: int, budget: Budget) -> list[int]:
        weights, bounds = self.row.weights, self.row.tighten_upper_bounds(limit)
        width = (compute_field_bits(weights, bounds, limit) + 7) // 8  # in bytes
        series = expand_series(weights, bounds, limit, limit, 8 * width, budget)
        data = series.to_bytes((limit + 1) * width)  # the first field is that of activity 0
        prefix_sums, work_per_activity = [0], _WORK_PER_ACTIVITY * estimate_entry_work(8 * width)
        for start, stop in iter_chunks(0, limit + 1, work_per_activity, budget):
            offsets = range(start * width, stop * width, width)
            counts = [int.from_bytes(data[offset : offset + width]) for offset in offsets]
            prefix_sums += accumulate(counts, initial=prefix_sums.pop())
        return prefix_sums

    def count_solutions(self, target: Any, work_limit: int) -> int | TABLE_MISS:
        """Return the number of solutions for ``target``."""
        if (activity_range := self.row.try_read_range(target)) is None:
            return TABLE_MISS
        low, high = activity_range
        if (prefix_sums := self.get_or_build_entries(high, work_limit)) is None:
            return TABLE_MISS
        return prefix_sums[high + 1] - prefix_sums[low] if low <= high else 0
