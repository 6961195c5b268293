"""Tables of the sums of exactly ``k`` items, which prune the search in order of cardinality."""

from collections.abc import Iterator
from itertools import compress, repeat
from operator import floordiv, gt

from numgames.arithmetic.vectors import get_max_bit_length
from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_integer_bytes
from numgames.runtime.memory import CacheAllocation

_WORK_PER_ITEM = 6  # for each table, in addition to the work of its entries
_WORK_PER_SCAN = 12  # in addition to the work of each lookup
_TABLE_BYTES_PER_WORK_UNIT = 40
_CPU_CACHE_ENTRIES = 200_000  # lookups in a larger table miss the CPU cache


class CompletionTables:
    """For each ``k``, the residuals that ``k`` items can complete to a sum within the range.

    The ``weights`` are in descending order. A residual is the row's upper bound minus the chosen
    weights. Residuals are grouped in buckets of ``range_width + 1``. ``tables[k][bucket]`` is the
    last position at which ``k`` items that complete some residual in the bucket can start.
    """

    def __init__(
        self, weights: list[int], range_width: int, cache: CacheAllocation, budget: Budget
    ) -> None:
        self._cache, self._used_bytes = cache, 0
        self._weights, self._range_width, self._budget = weights, range_width, budget
        weight_bits = get_max_bit_length(weights[:1] + weights[-1:])
        self._entry_bytes = (80 + estimate_integer_bytes(weight_bits)) * (3 if range_width else 1)
        self._lookup_work = 1 + (weight_bits >> 7)
        self.tables: list[dict[int, int]] = [{}]
        # The exact sums in the newest table. Those that can start at `position` or later are the
        # first _sum_counts[position].
        self._sums, self._sum_counts = [0], [1] * (len(weights) + 1)
        self._next_table_bytes = 0  # an upper bound, computed on demand

    def _iter_extended_slices(self) -> Iterator[tuple[int, int, int]]:
        """Yield each position, last first, with the slice of ``_sums`` that its weight extends.

        The slice omits the sums that a later item of equal weight has extended.
        """
        later_weight, start = None, 0
        for position, weight in reversed(list(enumerate(self._weights))):
            stop = self._sum_counts[position + 1]
            yield position, start if weight == later_weight else 0, stop
            later_weight, start = weight, stop

    def add_table(self, available_work: int) -> int:
        """Add the next table if ``available_work`` covers it, and return the unused work."""
        if not self._next_table_bytes:
            entry_count = sum([stop - start for _, start, stop in self._iter_extended_slices()])
            self._next_table_bytes = entry_count * self._entry_bytes
        table_bytes = self._next_table_bytes
        work = table_bytes // _TABLE_BYTES_PER_WORK_UNIT + _WORK_PER_ITEM * len(self._weights)
        if (
            work > available_work
            or self._used_bytes + table_bytes > self._cache.capacity_bytes
            or not self._budget.has_work_for(2 * work)
        ):
            return available_work
        start_by_sum, sum_counts = dict[int, int](), [0]
        for position, start, stop in self._iter_extended_slices():
            entry_bytes = (stop - start) * self._entry_bytes
            self._budget.charge_work(_WORK_PER_ITEM + entry_bytes // _TABLE_BYTES_PER_WORK_UNIT)
            weight = self._weights[position]
            for subset_sum in self._budget.iter_with_polling(self._sums[start:stop]):
                start_by_sum.setdefault(subset_sum + weight, position)
            sum_counts.append(len(start_by_sum))
        self._sums, self._sum_counts, table = list(start_by_sum), sum_counts[::-1], start_by_sum
        self._next_table_bytes = 0
        if range_width := self._range_width:
            table, bucket_width = {}, range_width + 1
            entries = self._budget.iter_with_polling(reversed(start_by_sum.items()))
            for subset_sum, position in entries:
                table[subset_sum // bucket_width] = position
                table[(subset_sum + range_width) // bucket_width] = position
        self.tables.append(table)
        self._used_bytes += len(start_by_sum) * self._entry_bytes
        self._cache.set_used_bytes(self._used_bytes)
        return available_work - work

    def find_candidate(
        self, later_count: int, start: int, stop: int, residual: int
    ) -> tuple[int, int]:
        """Return the first position in ``range(start, stop)`` that may be chosen, or ``stop``.

        A position may be chosen if its item and ``later_count`` later ones may complete
        ``residual``. The second result is the work of the scan, which the caller must charge.
        """
        table, positions = self.tables[later_count], range(start, stop)
        buckets: Iterator[int] = map(residual.__sub__, self._weights[start:stop])
        if self._range_width:
            buckets = map(floordiv, buckets, repeat(self._range_width + 1))
        last_starts = map(table.get, buckets, repeat(0))
        candidate = next(compress(positions, map(gt, last_starts, positions)), stop)
        lookup_work = self._lookup_work + 3 * (len(table) > _CPU_CACHE_ENTRIES)
        return candidate, _WORK_PER_SCAN + (candidate - start) * lookup_work
