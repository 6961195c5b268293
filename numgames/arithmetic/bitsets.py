"""Bitsets: a set of non-negative integers stored as the bits of one integer."""

from collections.abc import Iterable, Iterator

_SHIFTED_BITS_PER_WORK_UNIT = 1200


def split_binary(upper_bound: int) -> list[int]:
    """Return the fewest multipliers whose subset sums are exactly ``range(upper_bound + 1)``."""
    power_count = max(upper_bound.bit_length() - 1, 0)
    remainder = upper_bound + 1 - (1 << power_count)
    return [1 << i for i in range(power_count)] + [remainder] * (upper_bound > 0)


def estimate_add_multiples_work(max_sum: int, upper_bound: int) -> int:
    """Return the work of :func:`add_multiples` for ``max_sum`` and ``upper_bound``."""
    return 5 + (4 + max_sum // _SHIFTED_BITS_PER_WORK_UNIT) * upper_bound.bit_length()


def add_multiples(sums: int, coefficient: int, upper_bound: int, max_sum: int) -> int:
    """Return the bitset of all ``s + coefficient * x <= max_sum``.

    Here ``s`` is in the bitset ``sums``, and ``0 <= x <= upper_bound``.
    """
    for multiplier in split_binary(upper_bound):
        sums |= sums << coefficient * multiplier
        if sums.bit_length() > max_sum + 1:
            sums &= (2 << max_sum) - 1
    return sums


def build_bitset(indices: Iterable[int], bit_count: int) -> int:
    """Return the bitset of ``indices``, which are below ``bit_count``, in linear time."""
    data = bytearray((bit_count + 7) // 8)
    for index in indices:
        data[index >> 3] |= 1 << (index & 7)
    return int.from_bytes(data, "little")


def iter_set_bits(mask: int) -> Iterator[int]:
    """Yield the indices of the set bits of ``mask`` in ascending order."""
    while mask:
        lowest_bit = mask & -mask
        yield lowest_bit.bit_length() - 1
        mask ^= lowest_bit
