"""Meet-in-the-middle enumeration for a narrow range of activities, too large to index a list.

The variable with the largest upper bound is eliminated, and its weight is the modulus. An
assignment to the other variables extends to a solution if and only if its activity is congruent to
an activity in the range, does not exceed it, and is below it by at most the eliminated variable's
maximum contribution. The assignments to the *inner* variables are stored in buckets by residue,
each sorted by activity. The *outer* variables are those that exceed the capacity of the buckets. A
query iterates over their assignments, and reads a slice of a few buckets for each.

A *key* holds an assignment's activity in its high bits, and the packed assignment in its low bits.
The capacity grows when the work of past queries amortizes a larger index.
"""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice
from typing import Any

from numgames.diophantine.prepared.growing_table import (
    MAX_TABLE_WORK,
    TABLE_MISS,
    estimate_entry_work,
    iter_chunks,
)
from numgames.diophantine.prepared.packed_row import MAX_VARIABLE_VALUE, PackedRow
from numgames.runtime.budget import Budget
from numgames.runtime.polling import iter_merged_batches

MAX_INDEXED_VARIABLES = 40  # beyond this, even binary variables have too many assignments
_INITIAL_CAPACITY = 1 << 14  # in keys
_CAPACITY_GROWTH_FACTOR = 4
_KEYS_PER_BUCKET = 64
_WORK_PER_KEY = 8  # to create, sort and store it, and for its memory
_WORK_PER_LOOKUP = 25  # for one outer assignment or one bucket
_KEYS_PER_RUN = 1 << 15  # the most that one step of a build creates and sorts
_MIN_MODULUS_TO_WIDTH_RATIO = 4  # the fallback is faster for a wider range


def _try_extend_keys(
    keys: list[int], increment: int, upper_bound: int, key_end: int, capacity: int, budget: Budget
) -> list[int] | None:
    """Extend the sorted ``keys`` by one variable, keeping the keys below ``key_end``.

    Return ``None`` if there would be more than ``capacity``.
    """
    if upper_bound >= capacity:
        return None
    shifts = range(0, increment * upper_bound + 1, increment)
    lengths: list[int] = []
    for start, stop in iter_chunks(0, len(shifts), _WORK_PER_KEY, budget):
        lengths += [bisect_left(keys, key_end - shift) for shift in shifts[start:stop]]
    if sum(lengths) > capacity:
        return None
    new_keys = (
        key + shift for shift, length in zip(shifts, lengths) for key in islice(keys, length)
    )
    runs = []
    while run := sorted(islice(new_keys, _KEYS_PER_RUN)):
        budget.charge_work(2 * len(run))
        runs.append(run)
    if len(runs) == 1:
        return runs[0]
    merged: list[int] = []
    for batch in iter_merged_batches(runs, None, budget):
        budget.charge_work(2 * len(batch))
        merged += batch
    return merged


def _order_variables(row: PackedRow, limit: int) -> list[int]:
    """Return the variable indices by descending upper bound, then by ascending weight."""
    bounds = row.tighten_upper_bounds(limit)
    return sorted(range(len(bounds)), key=lambda i: (-bounds[i], row.weights[i]))


class _ResidueIndex:
    """The keys with activity up to ``limit``. ``outer_keys`` is empty if they do not fit."""

    def __init__(self, row: PackedRow, limit: int, capacity: int, budget: Budget) -> None:
        self.row, self.limit = row, limit
        bounds, packed_bits = row.tighten_upper_bounds(limit), row.packed_bits
        eliminated, *remaining = _order_variables(row, limit)
        self.modulus = modulus = row.weights[eliminated]
        self.eliminated_increment = row.pack_increment(eliminated)
        self.max_eliminated_activity = modulus * bounds[eliminated]
        self.zero_key = row.pack_offsets()
        inner_keys, outer_keys = [self.zero_key], [self.zero_key]
        key_end = (limit + 1) << packed_bits
        for i in remaining:
            increment = (row.weights[i] << packed_bits) + row.pack_increment(i)
            if keys := _try_extend_keys(
                inner_keys, increment, bounds[i], key_end, capacity, budget
            ):
                inner_keys = keys
            elif keys := _try_extend_keys(
                outer_keys, increment, bounds[i], key_end, capacity, budget
            ):
                outer_keys = keys
            else:
                inner_keys, outer_keys = [self.zero_key], []
                break
        self.outer_keys = outer_keys
        bucket_count = min(len(inner_keys) // _KEYS_PER_BUCKET + 1, modulus)
        buckets: list[list[int]] = [[] for _ in range(bucket_count)]
        for start, stop in iter_chunks(0, len(inner_keys), _WORK_PER_KEY // 2, budget):
            for key in inner_keys[start:stop]:
                buckets[(key >> packed_bits) * bucket_count // modulus % bucket_count].append(key)
        self.buckets = buckets
        # Only the first and the last bucket of a range can contain a residue outside that range.
        self.max_false_positives = 0 if bucket_count == modulus else 2 * max(map(len, buckets))

    def _estimate_lookup_work(self, range_width: int) -> int:
        buckets_per_lookup = range_width * len(self.buckets) // self.modulus + 1
        return buckets_per_lookup * _WORK_PER_LOOKUP + self.max_false_positives

    def count_lookups(self, low: int, high: int) -> int | None:
        """Return the number of outer keys that a range needs, or ``None`` if it is unsupported."""
        is_too_wide = _MIN_MODULUS_TO_WIDTH_RATIO * (high - low + 1) > self.modulus
        if is_too_wide or not self.outer_keys or high > self.limit:
            return None
        lookup_count = bisect_left(self.outer_keys, (high + 1) << self.row.packed_bits)
        work = lookup_count * self._estimate_lookup_work(high - low)
        return None if work > MAX_TABLE_WORK else lookup_count

    def iter_solutions(self, low: int, high: int, budget: Budget) -> Iterator[tuple[int, ...]]:
        """Yield each solution with activity in a range that ``count_lookups`` supports."""
        packed_bits, unpack_solution = self.row.packed_bits, self.row.unpack_solution
        modulus, increment = self.modulus, self.eliminated_increment
        buckets, bucket_count, range_width = self.buckets, len(self.buckets), high - low
        lookup_work = self._estimate_lookup_work(range_width)
        for outer_key in self.outer_keys:
            residual_high = high - (outer_key >> packed_bits)
            if residual_high < 0:
                return
            budget.charge_work(lookup_work)
            residual_low = residual_high - range_width
            outer_offset = outer_key - self.zero_key
            key_start = (residual_low - self.max_eliminated_activity) << packed_bits
            key_end = (residual_high + 1) << packed_bits
            first_bucket = residual_low * bucket_count // modulus
            last_bucket = residual_high * bucket_count // modulus
            for bucket_index in range(first_bucket, last_bucket + 1)[:bucket_count]:
                keys = buckets[bucket_index % bucket_count]
                for key in keys[bisect_left(keys, key_start) : bisect_left(keys, key_end)]:
                    if (slack := residual_high - (key >> packed_bits)) % modulus <= range_width:
                        yield unpack_solution(key + outer_offset + slack // modulus * increment)


class GrowingResidueIndex:
    """An index that is rebuilt when its limit or its capacity grows. Requires no sum limit."""

    def __init__(self, row: PackedRow) -> None:
        self._row = row
        # The estimated work of the fallback for one query triples with each variable.
        self._fallback_work = min(
            _WORK_PER_LOOKUP * 3 ** len(row.weights), MAX_TABLE_WORK // _CAPACITY_GROWTH_FACTOR
        )
        self._work_per_key = _WORK_PER_KEY * estimate_entry_work(row.packed_bits)
        self._index: _ResidueIndex | None = None
        self._capacity, self._accumulated_work = _INITIAL_CAPACITY, 0
        # From this activity on, a variable can overflow its bit field.
        self._overflow_activity = MAX_VARIABLE_VALUE * min(row.weights)
        # From this activity on, an index of the current capacity is no faster than the fallback.
        self._rejected_activity = self._overflow_activity

    def _estimate_query_work(self, index: _ResidueIndex | None, low: int, high: int) -> int:
        """Return the work of a query, excluding its output, and at most ``_fallback_work``."""
        if index is None or (lookup_count := index.count_lookups(low, high)) is None:
            return self._fallback_work
        return min(lookup_count * _WORK_PER_LOOKUP, self._fallback_work)

    def iter_solutions(
        self, target: Any, work_limit: int, budget: Budget
    ) -> Iterator[tuple[int, ...]] | TABLE_MISS:
        """Return an iterator over the solutions for ``target``, with its work in ``budget``."""
        row, index = self._row, self._index
        if work_limit < MAX_TABLE_WORK or (activity_range := row.try_read_range(target)) is None:
            return TABLE_MISS
        low, high = activity_range
        if not low <= high < self._overflow_activity:
            return TABLE_MISS
        work = self._estimate_query_work(index, low, high)
        if work == self._fallback_work:
            # A range that is too wide for any index must not count toward a larger one.
            modulus = row.weights[_order_variables(row, high)[0]]
            if _MIN_MODULUS_TO_WIDTH_RATIO * (high - low + 1) > modulus:
                return TABLE_MISS
        limit = -1 if index is None else index.limit
        self._accumulated_work += work - _WORK_PER_LOOKUP  # any index needs one lookup
        next_capacity = _CAPACITY_GROWTH_FACTOR * self._capacity
        build_work = next_capacity * self._work_per_key
        should_grow = build_work <= min(self._accumulated_work, MAX_TABLE_WORK)
        if should_grow or limit < high < self._rejected_activity:
            # The number of keys grows rapidly with the limit, so the margin is only 25%.
            new_limit = limit if high <= limit else high + high // 4
            capacity = next_capacity if should_grow else self._capacity
            new_index = _ResidueIndex(row, new_limit, capacity, budget)
            if should_grow:
                self._capacity, self._accumulated_work = capacity, 0
                self._rejected_activity = self._overflow_activity
            if (new_work := self._estimate_query_work(new_index, low, high)) < self._fallback_work:
                self._index, index, work = new_index, new_index, new_work
            else:
                self._rejected_activity = high
        if index is None or work >= self._fallback_work:
            return TABLE_MISS
        return index.iter_solutions(low, high, budget)

    def count_solutions(self, target: Any, work_limit: int) -> int | TABLE_MISS:
        """Count the solutions for ``target`` by enumeration, unless the fallback is faster."""
        if (solutions := self.iter_solutions(target, work_limit, Budget(None))) is TABLE_MISS:
            return TABLE_MISS
        count_limit = self._fallback_work // _WORK_PER_KEY
        count = sum(1 for _ in islice(solutions, count_limit))
        return count if count < count_limit else TABLE_MISS
