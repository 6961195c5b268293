"""Tables of the activities that the last terms of a depth-first search can reach, for pruning.

A table grows one term at a time, from the last term toward the first. With few, large coefficients
this is meet-in-the-middle; with many small ones it is dynamic programming on a bitset.
"""

from bisect import bisect_left
from collections.abc import Callable
from itertools import compress, islice
from operator import ne

from numgames.arithmetic.bitsets import (
    add_multiples,
    build_bitset,
    estimate_add_multiples_work,
    split_binary,
)
from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_integer_bytes
from numgames.runtime.polling import merge_in_batches

# Given (residual, gap), returns whether a suffix of the terms may sum to residual at a reduced-cost
# sum of at most gap. False positives are allowed; false negatives are not.
type SuffixTest = Callable[[int, int], bool]

_MIN_BITSET_SUMS = 50  # fewer sums stay in a list
_MAX_SCANNED_BITS = 2000  # a wider interval of a bitset is assumed to contain a sum
_SERIALIZED_BITS_PER_WORK_UNIT = 450


class SubsetSumTable:
    """All subset sums up to ``max_sum``: a sorted list while they are sparse, then a bitset.

    One term of coefficient 1, such as a slack, is kept implicit as an interval. Only that unit term
    may have a reduced cost.
    """

    def __init__(self, max_sum: int, budget: Budget) -> None:
        self._max_sum, self._budget = max_sum, budget
        self._sorted_sums = [0]
        self._bitset = 0  # replaces _sorted_sums once it is non-zero
        self._max_activity = 0  # of the explicit terms, clamped to max_sum
        self._unit_upper_bound = self._unit_reduced_cost = 0

    def _is_unit_term(self, coefficient: int, reduced_cost: int) -> bool:
        return bool(reduced_cost) or (
            coefficient == 1 and not self._max_activity and not self._unit_upper_bound
        )

    def _select_representation(self, coefficient: int, upper_bound: int) -> tuple[int, int, bool]:
        """Return ``(work, bytes, use_bitset)`` for the faster way to add an explicit term."""
        bit_count = min(self._max_activity + coefficient * upper_bound, self._max_sum) + 1
        bitset_work = estimate_add_multiples_work(bit_count, upper_bound)
        bitset_work += bit_count // _SERIALIZED_BITS_PER_WORK_UNIT
        bitset_bytes = bit_count // 7
        if self._bitset:
            return bitset_work, bitset_bytes, True
        sum_count = min(len(self._sorted_sums) * (upper_bound + 1), bit_count)
        sum_bits = bit_count.bit_length()
        list_work = 20 + sum_count * (upper_bound.bit_length() + 1) * (1 + (sum_bits >> 9))
        list_estimate = list_work, sum_count * estimate_integer_bytes(sum_bits), False
        if sum_count < _MIN_BITSET_SUMS:
            return list_estimate  # conversion is irreversible, and the next term may be large
        conversion_work = 2 * len(self._sorted_sums)
        return min(list_estimate, (bitset_work + conversion_work, bitset_bytes, True))

    def estimate_resources(
        self, coefficient: int, upper_bound: int, reduced_cost: int, _cutoff_bound: int
    ) -> tuple[int, int]:
        """Return the work and the bytes that ``add_term`` requires."""
        if self._is_unit_term(coefficient, reduced_cost):
            return 1, 0
        work, table_bytes, _ = self._select_representation(coefficient, upper_bound)
        return work, table_bytes

    def add_term(
        self, coefficient: int, upper_bound: int, reduced_cost: int, _cutoff_bound: int
    ) -> SuffixTest:
        """Add a term, and return the test for all terms added so far."""
        if self._is_unit_term(coefficient, reduced_cost):
            self._unit_reduced_cost = 0 if self._unit_upper_bound else reduced_cost
            self._unit_upper_bound += upper_bound
            return self._create_test()
        _, _, use_bitset = self._select_representation(coefficient, upper_bound)
        self._max_activity = min(self._max_activity + coefficient * upper_bound, self._max_sum)
        if use_bitset and not self._bitset:
            self._convert_to_bitset()
        for multiplier in split_binary(upper_bound):
            shift = coefficient * multiplier
            if use_bitset:
                self._bitset = add_multiples(self._bitset, shift, 1, self._max_sum)
            else:
                self._merge_shifted_sums(shift)
            self._budget.poll_monitors()
        return self._create_test()

    def _merge_shifted_sums(self, shift: int) -> None:
        sums, budget = self._sorted_sums, self._budget
        shiftable_sums = islice(sums, bisect_left(sums, self._max_sum - shift + 1))
        shifted = [subset_sum + shift for subset_sum in budget.iter_with_polling(shiftable_sums)]
        self._sorted_sums = merged = [0]
        for batch in merge_in_batches(sums, shifted, budget):
            merged += compress(batch, map(ne, batch, merged[-1:] + batch))

    def _convert_to_bitset(self) -> None:
        sums = self._sorted_sums
        self._bitset = build_bitset(self._budget.iter_with_polling(sums), sums[-1] + 1)
        self._sorted_sums = []

    def _create_test(self) -> SuffixTest:
        sums = self._sorted_sums
        unit_bound = self._unit_upper_bound
        unit_cost = self._unit_reduced_cost
        bitmap = self._bitset.to_bytes((self._bitset.bit_length() + 7) // 8, "little")

        def is_reachable(residual: int, gap: int) -> bool:
            # The explicit terms must sum to a value in [lower, upper]; the unit term adds the rest.
            lower, upper = residual - unit_bound, residual
            if unit_cost > 0:
                lower = max(lower, upper - gap // unit_cost)
            elif unit_cost:
                upper = min(upper, lower + gap // -unit_cost)
            if sums:
                index = bisect_left(sums, lower)
                return index < len(sums) and sums[index] <= upper
            if lower == upper:
                return 0 <= lower < 8 * len(bitmap) and bitmap[lower >> 3] >> (lower & 7) & 1 == 1
            if upper - (lower := max(lower, 0)) > _MAX_SCANNED_BITS:
                return True
            bits = int.from_bytes(bitmap[lower >> 3 : (upper >> 3) + 1], "little") >> (lower & 7)
            return lower <= upper and bits & (2 << upper - lower) - 1 != 0

        return is_reachable


class MinCostTable:
    """The minimum reduced-cost sum of each activity that is reachable within the cutoff bound.

    Activities are taken modulo ``modulus``, which limits the table's size. A modulus above every
    activity gives an exact table, and a smaller one a relaxation.
    """

    def __init__(self, modulus: int, budget: Budget) -> None:
        self._modulus, self._budget = modulus, budget
        self._nonbasic_activity = 0  # the activity with every term at its zero-cost bound
        self._min_costs = {0: 0}  # keyed by (activity - _nonbasic_activity) % _modulus

    def _tighten_upper_bound(
        self, coefficient: int, upper_bound: int, reduced_cost: int, cutoff_bound: int
    ) -> int:
        """Return the maximum distance from the zero-cost bound that can improve an entry."""
        if coefficient % self._modulus == 0:
            return 0
        if reduced_cost:
            upper_bound = min(upper_bound, cutoff_bound // abs(reduced_cost))
        return min(upper_bound, self._modulus - 1)

    def estimate_resources(
        self, coefficient: int, upper_bound: int, reduced_cost: int, cutoff_bound: int
    ) -> tuple[int, int]:
        """Return the work and the bytes that ``add_term`` requires."""
        width = self._tighten_upper_bound(coefficient, upper_bound, reduced_cost, cutoff_bound)
        entry_count = min(len(self._min_costs) * (width + 1), self._modulus)
        entry_bits = self._modulus.bit_length() + cutoff_bound.bit_length()
        pass_count = width and 1 + width.bit_length()  # without a change, the table is shared
        work = 20 + entry_count * pass_count * (1 + (entry_bits >> 8))
        return work, entry_count * (90 + estimate_integer_bytes(entry_bits))

    def add_term(
        self, coefficient: int, upper_bound: int, reduced_cost: int, cutoff_bound: int
    ) -> SuffixTest:
        """Add a term, and return the test for all terms added so far."""
        if reduced_cost < 0:
            self._nonbasic_activity += coefficient * upper_bound
        nonbasic_activity, modulus = self._nonbasic_activity, self._modulus
        infinite_cost = cutoff_bound + 1
        width = self._tighten_upper_bound(coefficient, upper_bound, reduced_cost, cutoff_bound)
        self._min_costs = min_costs = self._min_costs.copy() if width else self._min_costs
        for multiplier in split_binary(width):
            shift = (-coefficient if reduced_cost < 0 else coefficient) * multiplier
            added_cost = abs(reduced_cost) * multiplier
            self._budget.poll_monitors()
            for residue, cost in self._budget.iter_with_polling(min_costs.copy().items()):
                new_residue = (residue + shift) % modulus
                if cost + added_cost < min_costs.get(new_residue, infinite_cost):
                    min_costs[new_residue] = cost + added_cost

        def is_reachable(residual: int, gap: int) -> bool:
            return min_costs.get((residual - nonbasic_activity) % modulus, infinite_cost) <= gap

        return is_reachable
