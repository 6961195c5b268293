"""Construction heuristics for bin packing, which fill one bin at a time and repeat its pattern."""

from bisect import bisect_left, bisect_right

from numgames.partitioning.bin_model import BinPackingProblem, PatternRuns
from numgames.partitioning.model import ItemCounts
from numgames.runtime.budget import Budget

_WORK_PER_PATTERN_SIZE = 12


class UnpackedItems:
    """The items that a construction heuristic has yet to pack. ``sizes`` is ascending."""

    __slots__ = ("counts", "sizes")

    def __init__(self, items: ItemCounts) -> None:
        self.counts, self.sizes = items.copy(), sorted(items)

    def build_first_fit_pattern(self, capacity: int, max_items: int) -> ItemCounts:
        """Return the pattern that always takes the largest item that fits."""
        sizes, pattern, slack, end = self.sizes, {}, capacity, len(self.sizes)
        while max_items and (end := bisect_right(sizes, slack, 0, end)):
            end -= 1
            size = sizes[end]
            count = min(self.counts[size], max_items, slack // size if size else max_items)
            pattern[size], slack, max_items = count, slack - size * count, max_items - count
        return pattern

    def remove_pattern(self, pattern: ItemCounts, max_multiplicity: int, budget: Budget) -> int:
        """Remove up to ``max_multiplicity`` copies of ``pattern``, and return their number."""
        counts, sizes = self.counts, self.sizes
        budget.charge_work(len(pattern) * (_WORK_PER_PATTERN_SIZE + len(sizes) // 1000))
        multiplicity = min(max_multiplicity, *[counts[size] // n for size, n in pattern.items()])
        for size, count in pattern.items():
            counts[size] -= count * multiplicity
            if not counts[size]:
                del sizes[bisect_left(sizes, size)]
        return multiplicity


def pack_first_fit_decreasing(problem: BinPackingProblem, budget: Budget) -> PatternRuns | None:
    """Fill the bins by descending capacity. Return ``None`` if they run out."""
    unpacked, runs = UnpackedItems(problem.items), []
    for bin_type in reversed(problem.bin_types):
        bin_count = bin_type.count
        while bin_count:
            if unpacked.sizes[-1] > bin_type.capacity:
                return None
            pattern = unpacked.build_first_fit_pattern(bin_type.capacity, problem.max_items)
            multiplicity = unpacked.remove_pattern(pattern, bin_count, budget)
            runs.append((pattern, multiplicity))
            if not unpacked.sizes:
                return runs
            bin_count -= multiplicity
    return None
