"""A bitmap index of integer vectors, for divisibility queries.

As for monomials, ``u`` divides ``v`` if ``u <= v`` componentwise. Only positive parts are compared:
a negative entry counts as zero, in an indexed vector and in a query point. A set of vectors is a
bit mask, in which bit ``k`` stands for ``vectors[k]``. Each axis stores its distinct positive
entries as sorted thresholds, each with the mask of the vectors whose entry is at least as large. So
a query takes one bisection and two mask operations per axis.

A new vector belongs to the mask of every threshold up to its entry. To limit the updates,
consecutive thresholds form blocks, each with one mask for the vectors that belong to all of them.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

_MAX_UPDATES_PER_BLOCK = 48  # an insertion that updates more thresholds of a block splits it


class _Block:
    """Consecutive thresholds that share ``mask``. ``previous`` is the block of smaller entries."""

    __slots__ = ("mask", "previous")

    def __init__(self, mask: int, previous: _Block | None) -> None:
        self.mask, self.previous = mask, previous


class _Threshold:
    """The mask of the vectors with ``vector[axis] >= entry`` is ``mask | block.mask``."""

    __slots__ = ("axis", "block", "entry", "mask")

    def __init__(self, axis: int, entry: int, mask: int, block: _Block) -> None:
        self.axis, self.entry, self.mask, self.block = axis, entry, mask, block


class DivisorIndex:
    """An index of vectors of equal ``length``. Queries return only vectors in the mask ``live``."""

    def __init__(self, length: int) -> None:
        self.vectors: list[tuple[int, ...]] = []
        self.live = 0
        # For each axis: the sorted entries, and their thresholds followed by an empty sentinel.
        self._columns: list[tuple[list[int], list[_Threshold]]] = [
            ([], [_Threshold(axis, 0, 0, _Block(0, None))]) for axis in range(length)
        ]
        # For each vector: the thresholds of its positive entries.
        self._thresholds_by_vector: list[list[_Threshold]] = []

    def add(self, vector: tuple[int, ...]) -> int:
        """Append ``vector`` as a live vector, and return the number of masks updated."""
        bit, update_count, vector_thresholds = 1 << len(self.vectors), 0, []
        for entry, (entries, thresholds) in zip(vector, self._columns):
            if entry <= 0:
                continue
            start = position = bisect_left(entries, entry)
            successor = thresholds[position]
            block = successor.block
            if successor.entry != entry:
                entries.insert(position, entry)
                thresholds.insert(
                    position, _Threshold(successor.axis, entry, successor.mask, block)
                )
            vector_thresholds.append(thresholds[position])
            while start >= 0 and (threshold := thresholds[start]).block is block:
                threshold.mask |= bit
                start -= 1
            update_count += position - start
            previous = block.previous
            if position - start > _MAX_UPDATES_PER_BLOCK:
                block.previous = _Block(block.mask, previous)
                for threshold in thresholds[start + 1 : position]:
                    threshold.block = block.previous
            while previous:
                previous.mask |= bit
                previous = previous.previous
                update_count += 1
        self.vectors.append(vector)
        self._thresholds_by_vector.append(vector_thresholds)
        self.live |= bit
        return update_count

    def get_first_vector(self, mask: int) -> tuple[int, ...]:
        """Return the vector with the lowest index in the non-zero ``mask``."""
        return self.vectors[(mask & -mask).bit_length() - 1]

    def find_divisors(self, point: Sequence[int]) -> int:
        """Return the mask of the live vectors that divide ``point``."""
        exceeding_mask = 0
        for entry, (entries, thresholds) in zip(point, self._columns):
            threshold = thresholds[bisect_right(entries, entry)]
            exceeding_mask |= threshold.mask | threshold.block.mask
        return self.live & ~exceeding_mask

    def find_multiples(self, point: Sequence[int]) -> int:
        """Return the mask of the live vectors that ``point`` divides."""
        result_mask = self.live
        for entry, (entries, thresholds) in zip(point, self._columns):
            if entry > 0:
                threshold = thresholds[bisect_left(entries, entry)]
                result_mask &= threshold.mask | threshold.block.mask
        return result_mask

    def find_overlapping(self, point: Sequence[int]) -> int:
        """Return the mask of the live vectors whose positive support intersects ``point``'s."""
        result_mask = 0
        for entry, (_, thresholds) in zip(point, self._columns):
            if entry > 0:
                result_mask |= thresholds[0].mask | thresholds[0].block.mask
        return result_mask & self.live

    def find_covered(self, k: int, point: Sequence[int]) -> int:
        """Return the mask of the live ``v`` such that ``vectors[k]`` divides ``lcm(v, point)``."""
        result_mask = self.live
        for threshold in self._thresholds_by_vector[k]:
            if threshold.entry > point[threshold.axis]:
                result_mask &= threshold.mask | threshold.block.mask
        return result_mask
