"""A table of the optimal solution for each activity.

A *key* holds a solution's cost in its high bits, and the packed solution in its low bits. Keys add
as solutions do, and distinct solutions have distinct keys. The minimum key over a range of
activities is therefore independent of the table's limit.
"""

from typing import Any, NamedTuple

from numgames.arithmetic.vectors import get_max_bit_length
from numgames.diophantine.model.lexicographic import WeightedObjective, estimate_weighted_cost_bits
from numgames.diophantine.prepared.bounded_knapsack import count_passes, tabulate_min_costs
from numgames.diophantine.prepared.growing_table import (
    TABLE_MISS,
    GrowingTable,
    estimate_entry_work,
    iter_chunks,
)
from numgames.diophantine.prepared.packed_row import PackedRow
from numgames.runtime.budget import Budget

type LookupResult = tuple[int, ...] | TABLE_MISS | None  # None: the target is infeasible

MAX_OBJECTIVE_COUNT = 8
_MAX_TOTAL_COST_BITS = 1 << 28  # of the weighted costs of all variables
_WORK_PER_ACTIVITY = 10  # for the prefix and suffix minima, and for memory
_MAX_SCAN_LENGTH = 5000  # in activities; the fallback is faster than a longer scan


def can_tabulate(row: PackedRow, objectives: list[list[int]]) -> bool:
    """Return whether the weighted costs of ``objectives`` are small enough for a table."""
    if len(objectives) > MAX_OBJECTIVE_COUNT:
        return False
    cost_bits = estimate_weighted_cost_bits(objectives, row.upper_bounds)
    return cost_bits * len(row.weights) <= _MAX_TOTAL_COST_BITS


class _Entries(NamedTuple):
    """For each activity: its minimum key, and the optimum of all activities >= it and <= it."""

    min_keys: list[int]
    suffix_optima: list[LookupResult]
    prefix_optima: list[LookupResult]


class OptimalSolutionTable(GrowingTable[_Entries]):
    """The solutions that minimize the lexicographic ``objectives``."""

    # The fallback may break ties differently, so a miss must not depend on earlier queries.
    fallback_work_per_variable = None

    def __init__(self, row: PackedRow, objectives: list[list[int]]) -> None:
        super().__init__(row)
        self._minimizes_variable_sum = min(objectives[0]) == max(objectives[0]) > 0
        weighted_costs = WeightedObjective(objectives, row.upper_bounds).costs
        self._costs = costs = [cost * sign for cost, sign in zip(weighted_costs, row.signs)]
        # A key's cost is relative to y = 0, so abs(key) < 2**_key_bits for every solution.
        cost_bits = get_max_bit_length(costs) + sum(row.upper_bounds).bit_length()
        self._key_bits = row.packed_bits + cost_bits + 1
        self._infeasible_key = 1 << self._key_bits
        # If every increment raises the key, no y[i] of the optimum for "activity >= low" can be
        # decremented. Its surplus, activity - low, is then less than max_weight.
        is_increasing = all((cost, sign) > (0, 0) for cost, sign in zip(costs, row.signs))
        self._max_surplus = row.max_weight - 1 if is_increasing else row.max_activity
        # The result of find_optimum for "activity >= index", where the current entries decide it.
        self.at_least_optima: list[LookupResult] = []

    def _estimate_entries_work(self, limit: int) -> int:
        operation_count = (limit + 1) * (_WORK_PER_ACTIVITY + count_passes(self.row, limit))
        return operation_count * estimate_entry_work(self._key_bits)

    def _compute_key_increment(self, i: int) -> int:
        return (self._costs[i] << self.row.packed_bits) + self.row.pack_increment(i)

    def _build_entries(self, limit: int, budget: Budget) -> _Entries:
        row = self.row
        min_keys = tabulate_min_costs(
            row,
            self._compute_key_increment,
            row.pack_offsets(),
            2 * self._infeasible_key,
            limit,
            budget,
        )
        suffix_optima = self._compute_running_optima(min_keys[::-1], budget)[::-1]
        prefix_optima = self._compute_running_optima(min_keys, budget)
        if limit == row.max_activity:
            self.at_least_optima = suffix_optima
        else:
            self.at_least_optima = suffix_optima[: max(limit - self._max_surplus, 0)]
        return _Entries(min_keys, suffix_optima, prefix_optima)

    def _decode_key(self, key: int) -> LookupResult:
        if key >= self._infeasible_key:
            return None
        solution, sum_limit = self.row.unpack_solution(key), self.row.sum_limit
        if sum_limit is None or sum(solution) <= sum_limit:
            return solution
        # Under any other objective, a more expensive solution may satisfy sum_limit.
        return None if self._minimizes_variable_sum else TABLE_MISS

    def _compute_running_optima(self, keys: list[int], budget: Budget) -> list[LookupResult]:
        """Return the decoded running minimum of ``keys``."""
        optima: list[LookupResult] = []
        optimum: LookupResult = None
        min_key = self._infeasible_key
        work_per_key = _WORK_PER_ACTIVITY // 2 * estimate_entry_work(self._key_bits)
        for start, stop in iter_chunks(0, len(keys), work_per_key, budget):
            for key in keys[start:stop]:
                if key < min_key:
                    min_key, optimum = key, self._decode_key(key)
                optima.append(optimum)
        return optima

    def find_optimum(self, target: Any, work_limit: int) -> LookupResult:
        """Return the optimal solution for ``target``, or ``None`` if it is infeasible."""
        if (activity_range := self.row.try_read_range(target)) is None:
            return TABLE_MISS
        low, high = activity_range
        implied_high = low + self._max_surplus
        limit = high if high < implied_high else implied_high
        if (entries := self.get_or_build_entries(limit, work_limit)) is None:
            return TABLE_MISS
        if low > high:
            return None
        if high >= implied_high or high == self.row.max_activity:
            return entries.suffix_optima[low]
        if low == high:
            return self._decode_key(entries.min_keys[low])
        if low == 0:
            return entries.prefix_optima[high]
        if high - low > _MAX_SCAN_LENGTH:
            return TABLE_MISS
        return self._decode_key(min(entries.min_keys[low : high + 1]))
