"""Enumeration of the patterns of a part by ascending price.

A pattern of at most four items is two halves of at most two. One sorted table of the halves' loads
serves every target, by meet in the middle. Larger patterns are left to the general solver.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from itertools import combinations_with_replacement
from math import comb
from operator import itemgetter

from numgames.arithmetic.vectors import get_max_bit_length
from numgames.partitioning.model import ItemCounts, LoadBounds, PartitionProblem, sum_prefix
from numgames.partitioning.searches import is_ordered_by_sum, iter_solutions_with_bounds
from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_integer_bytes
from numgames.runtime.streams import Stream, Task, map_stream

type PricedPattern = tuple[int, ItemCounts | None]  # without a pattern, a bound on later prices
type _HalfTable = tuple[list[int], list[tuple[int, ...]]]  # ascending loads, and their sizes

_MAX_TABLE_ITEMS = 4  # in a pattern
_MAX_TABLE_ENTRIES = 50_000  # a larger table takes too long to sort in one step
_MIN_MATCH_LIMIT = 200  # pairs of halves; with many more, the lazy general solver is faster
_WORK_PER_ENTRY = 4
_WORK_PER_LOOKUP = 3
_WORK_PER_MATCH = 12
_BYTES_PER_ENTRY = 80  # beside its load


class PatternEnumerator:
    """Lists the patterns of ``problem``, or of its residual problems. ``prices`` is by size."""

    __slots__ = ("_budget", "_is_layered", "_prices", "_problem", "_tables", "_word_count")

    def __init__(self, problem: PartitionProblem, prices: list[int], budget: Budget) -> None:
        budget.charge_work(4 * len(prices))
        self._problem, self._budget = problem, budget
        self._prices = dict(zip(problem.items, prices))
        self._is_layered = is_ordered_by_sum(prices, list(problem.items.values()))
        self._word_count = 1 + (get_max_bit_length(problem.items) >> 8)  # scales the work
        self._tables: dict[int, _HalfTable] = {}  # by the number of items in a half

    def _get_table(self, item_count: int) -> Task[_HalfTable | None]:
        """Return the table of halves with ``item_count`` items, or ``None`` if it is too large."""
        if item_count not in self._tables:
            sizes = self._problem.items
            entry_count = comb(len(sizes) + item_count - 1, item_count) if sizes else 1
            if entry_count * self._word_count > _MAX_TABLE_ENTRIES:
                return None
            entry_bytes = _BYTES_PER_ENTRY + estimate_integer_bytes(self._word_count << 8)
            work = entry_count * _WORK_PER_ENTRY * self._word_count
            yield from self._budget.wait_and_charge(work, entry_count * entry_bytes)
            halves = sorted(combinations_with_replacement(sizes, item_count), key=sum)
            self._tables[item_count] = list(map(sum, halves)), halves
        return self._tables[item_count]

    def _list_layer(
        self, items: ItemCounts, bounds: LoadBounds, item_count: int
    ) -> Task[list[PricedPattern] | None]:
        """Return the patterns of ``item_count`` items, or ``None`` if there are too many."""
        if item_count > _MAX_TABLE_ITEMS:
            return None
        large_table = yield from self._get_table((item_count + 1) // 2)
        small_table = large_table and (yield from self._get_table(item_count // 2))
        if not (large_table and small_table):
            return None
        (loads, halves), (min_load, max_load) = large_table, bounds
        # The half with the smaller sizes has at most its share of the load.
        end = bisect_right(small_table[0], max_load * (item_count // 2) // max(item_count, 1))
        self._budget.charge_work(_WORK_PER_MATCH + end * _WORK_PER_LOOKUP * self._word_count)
        patterns: list[PricedPattern] = []
        matches_left, entry_count = _MIN_MATCH_LIMIT + len(loads) // 2, len(loads)
        for load, small_half in zip(small_table[0][:end], small_table[1]):
            start = bisect_left(loads, min_load - load)
            if start == entry_count or loads[start] + load > max_load:
                continue
            stop = bisect_right(loads, max_load - load, start)
            if (matches_left := matches_left - (stop - start)) < 0:
                return None
            self._budget.charge_work((stop - start) * _WORK_PER_MATCH)
            for half in halves[start:stop]:
                if not small_half or half[-1] >= small_half[0]:  # each pattern has one such split
                    pattern = Counter(half + small_half)
                    if all(count <= items.get(size, 0) for size, count in pattern.items()):
                        price = sum(map(self._prices.__getitem__, half + small_half))
                        patterns.append((price, dict(pattern)))
        yield 0
        return patterns

    def iter_patterns(self, problem: PartitionProblem, bounds: LoadBounds) -> Stream[PricedPattern]:
        """Yield each pattern of the residual ``problem`` for ``bounds`` once, by price."""
        items, min_items, max_items = problem.items, problem.min_items, problem.max_items
        self._budget.charge_work(len(items))
        prices = list(map(self._prices.__getitem__, items))
        price_runs = sorted(zip(prices, items.values()))
        patterns: list[PricedPattern] = []
        can_use_tables = self._is_layered or max_items <= _MAX_TABLE_ITEMS
        # Invariant: exactly the patterns of fewer than `min_items` items have been yielded.
        for item_count in range(min_items, max_items + 1 if can_use_tables else 0):
            if (layer := (yield from self._list_layer(items, bounds, item_count))) is None:
                break
            patterns += layer
            if self._is_layered or item_count == max_items:
                yield from sorted(patterns, key=itemgetter(0))
                if item_count >= min(max_items, problem.count_items()):
                    return
                if patterns:
                    yield sum_prefix(item_count + 1, price_runs), None
                    patterns, min_items = [], item_count + 1

        def decode_entry(entry: tuple[int, tuple[int, ...] | None]) -> PricedPattern:
            return entry[0], None if entry[1] is None else problem.decode_pattern(entry[1])

        remaining = PartitionProblem(items, problem.part_counts, max_items, min_items)
        stream = iter_solutions_with_bounds(
            remaining.build_pattern_problem(bounds), prices, self._budget
        )
        yield from map_stream(decode_entry, stream)
