"""The residues that ``k`` items can sum to, which prune the search in order of cardinality.

If the weights fall into few classes modulo some number, as prices that end in 99 or 95 do, then
``k`` items reach few residues. That refutes most cardinalities, and most choices within the others.
"""

from collections.abc import Callable

from numgames.arithmetic.bitsets import split_binary
from numgames.diophantine.subsolvers.knapsack.modulus import find_modulus
from numgames.runtime.budget import Budget

# Given (position, item_count, residual), returns whether so many items from that position on may
# complete the residual. False positives are allowed; false negatives are not.
type ResidueTest = Callable[[int, int, int], int]

_WORK_PER_SHIFT = 6
_SHIFTED_BITS_PER_WORK_UNIT = 400
_MAX_TABLE_BITS = 1 << 27  # for all positions together


class ResidueTableBuilder:
    """Builds the table for up to ``max_count`` items, once the search has earned the work.

    Each of the descending ``weights`` fills as many positions as its entry in ``copy_counts``.
    Items complete a residual if their sum is at most ``range_width`` below it.
    """

    def __init__(
        self,
        weights: list[int],
        copy_counts: list[int],
        range_width: int,
        max_count: int,
        budget: Budget,
    ) -> None:
        self._weights, self._copy_counts, self._budget = weights, copy_counts, budget
        self._range_width, self._max_count = range_width, max_count
        self._modulus = find_modulus(weights, budget)
        self._bit_count = self._modulus * (max_count + 1)
        self._shift_work = _WORK_PER_SHIFT + self._bit_count // _SHIFTED_BITS_PER_WORK_UNIT
        self._work = self._shift_work * (len(weights) + sum(map(int.bit_length, copy_counts)))

    def try_build_test(self, available_work: int) -> ResidueTest | None:
        """Return the test, unless it could prune nothing or ``available_work`` is too little."""
        modulus, max_count, bit_count = self._modulus, self._max_count, self._bit_count
        if (
            modulus <= self._range_width + 1
            or self._work > available_work
            or bit_count * len(self._weights) > _MAX_TABLE_BITS
        ):
            return None
        # Bit residue * stride + count is set if `count` items complete a residual of that residue.
        stride, all_bits, byte_count = max_count + 1, (1 << bit_count) - 1, bit_count // 8 + 1
        zero_count_bits = int(("0" * max_count + "1") * modulus, 2)
        bits = zero_count_bits & ((1 << (self._range_width + 1) * stride) - 1)
        bitmaps = []
        for weight, copy_count in zip(reversed(self._weights), reversed(self._copy_counts)):
            self._budget.charge_work(self._shift_work * (1 + copy_count.bit_length()))
            for copies in split_binary(min(copy_count, max_count)):
                extensible = bits & ((zero_count_bits << (stride - copies)) - zero_count_bits)
                shifted = extensible << (copies * weight % modulus * stride + copies)
                bits |= (shifted & all_bits) | (shifted >> bit_count)
            bitmaps += [bits.to_bytes(byte_count, "little")] * copy_count
        bitmaps.reverse()

        def is_reachable(position: int, item_count: int, residual: int) -> int:
            bit = residual % modulus * stride + item_count
            return bitmaps[position][bit >> 3] >> (bit & 7) & 1

        return is_reachable
