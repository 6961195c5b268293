"""A very long bitset, stored in blocks so that an operation can poll between them."""

from collections.abc import Iterable
from itertools import pairwise, starmap, zip_longest
from operator import and_, or_, xor

from numgames.runtime.budget import Budget

_BLOCK_BITS = 1 << 18
_WORK_PER_BLOCK = 500  # of one operation


class BlockBitset:
    """An immutable bitset with the bitwise operators of a non-negative ``int``.

    ``blocks`` are its digits in base ``2**_BLOCK_BITS``, least significant first. The caller
    charges the work of each operation.
    """

    __slots__ = ("_blocks", "_budget")

    def __init__(self, blocks: Iterable[int], budget: Budget) -> None:
        self._blocks = list(budget.iter_with_polling(blocks, _WORK_PER_BLOCK))
        self._budget = budget
        while self._blocks and not self._blocks[-1]:
            self._blocks.pop()

    def __bool__(self) -> bool:
        return bool(self._blocks)

    def bit_length(self) -> int:
        """Return the index of the highest set bit plus one, or 0 if there is none."""
        blocks = self._blocks
        return (len(blocks) - 1) * _BLOCK_BITS + blocks[-1].bit_length() if blocks else 0

    def _pair_blocks(self, other: BlockBitset) -> Iterable[tuple[int, int]]:
        return zip_longest(self._blocks, other._blocks, fillvalue=0)

    def __and__(self, other: BlockBitset) -> BlockBitset:
        return BlockBitset(starmap(and_, self._pair_blocks(other)), self._budget)

    def __or__(self, other: BlockBitset) -> BlockBitset:
        return BlockBitset(starmap(or_, self._pair_blocks(other)), self._budget)

    def __xor__(self, other: BlockBitset) -> BlockBitset:
        return BlockBitset(starmap(xor, self._pair_blocks(other)), self._budget)

    def __lshift__(self, shift: int) -> BlockBitset:
        """Shift left by ``shift``, or right if it is negative."""
        block_shift, bit_shift = divmod(shift, _BLOCK_BITS)
        kept_bits = _BLOCK_BITS - bit_shift  # the bits of a block that do not carry into the next
        kept_mask = (1 << kept_bits) - 1
        padded = [*[0] * block_shift, 0, *self._blocks, 0][max(-block_shift, 0) :]
        blocks = (
            (high & kept_mask) << bit_shift | low >> kept_bits for low, high in pairwise(padded)
        )
        return BlockBitset(blocks, self._budget)

    def __rshift__(self, shift: int) -> BlockBitset:
        return self << -shift


def create_full_bitset(bit_count: int, budget: Budget) -> BlockBitset:
    """Return ``(1 << bit_count) - 1``."""
    block_count, remaining_bits = divmod(bit_count, _BLOCK_BITS)
    full_blocks = [(1 << _BLOCK_BITS) - 1] * block_count
    return BlockBitset([*full_blocks, (1 << remaining_bits) - 1], budget)
