"""Elementary operations on integers and integer vectors."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import cast

# Exact on integers, although its stub returns a float. Unequal lengths raise ValueError.
sumprod = cast("Callable[[Iterable[int], Iterable[int]], int]", math.sumprod)


def add_scaled(vector: Sequence[int], multiplier: int, direction: Sequence[int]) -> list[int]:
    """Return ``vector + multiplier * direction``, truncated to the shorter operand."""
    return [x + multiplier * d for x, d in zip(vector, direction)]


def round_quotient(numerator: int, denominator: int) -> int:
    """Return ``numerator / denominator`` rounded to the nearest integer, with ties rounded up."""
    return (2 * numerator + denominator) // (2 * denominator)


def get_max_bit_length(numbers: Iterable[int | None]) -> int:
    """Return the maximum bit length in ``numbers``, ignoring ``None``; 0 if there is none."""
    return max([0, *map(int.bit_length, filter(None, numbers))])


def hash_index(index: int) -> int:
    """Return a deterministic multiplicative hash of ``index``, for use as a tie-breaking key."""
    return index * 40503 % 65521
