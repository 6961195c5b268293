"""The model of a partitioning problem and of its solutions.

Items of equal size are interchangeable, and so are parts with equal load bounds. The model stores
only their multiplicities, which removes both symmetries from every search.
"""

from collections.abc import Iterable, Sequence
from operator import mul

from numgames.diophantine.model.problem import Problem

type ItemCounts = dict[int, int]  # size -> positive count
type LoadBounds = tuple[int, int]  # the inclusive minimum and maximum load of a part
type Part = tuple[LoadBounds, ItemCounts]
type Partition = list[Part]
# size -> (cost, count) pairs by ascending cost. Empty if every item must be assigned.
type CostTiers = dict[int, list[tuple[int, int]]]


def compute_load(items: ItemCounts) -> int:
    """Return the total size of ``items``."""
    load: int = sum(map(mul, items, items.values()))
    return load


def sum_prefix(length: int, runs: Iterable[tuple[int, int]]) -> int:
    """Return the sum of the first ``length`` values of a sequence of ``(value, count)`` runs."""
    total = 0
    for value, count in runs:
        if length <= count:
            return total + length * value
        total, length = total + count * value, length - count
    return total


def merge_counts(runs: Iterable[tuple[int, int]]) -> dict[int, int]:
    """Sum ``(value, count)`` pairs by value, in descending order of value. Omit zero counts."""
    counts: dict[int, int] = {}
    for value, count in sorted(runs, reverse=True):
        if count:
            counts[value] = counts.get(value, 0) + count
    return counts


def compute_partition_cost(partition: Partition, cost_tiers: CostTiers) -> int:
    """Return the cost of the items in ``partition``, taken from the lowest tiers of each size."""
    used = merge_counts(run for _, pattern in partition for run in pattern.items())
    return sum([sum_prefix(count, cost_tiers.get(size, ())) for size, count in used.items()])


class PartitionProblem:
    """Build ``part_counts[bounds]`` parts with a load within each ``bounds`` from ``items``.

    ``items`` is ordered by descending size. A part has from ``min_items`` to ``max_items`` items.
    A *pattern* is a multiset of items that is feasible for one part. Instances are never mutated.
    """

    __slots__ = ("items", "max_items", "min_items", "part_counts")

    def __init__(
        self,
        items: ItemCounts,
        part_counts: dict[LoadBounds, int],
        max_items: int,
        min_items: int = 0,
    ) -> None:
        self.items = items
        self.part_counts = part_counts
        self.max_items = max_items
        self.min_items = min_items

    def count_items(self) -> int:
        """Return the number of items, with multiplicity."""
        return sum(self.items.values())

    def count_parts(self) -> int:
        """Return the number of parts, with multiplicity."""
        return sum(self.part_counts.values())

    def fix_parts(self, parts: Partition) -> PartitionProblem:
        """Return the residual problem after removing ``parts`` and their items."""
        items, part_counts = self.items.copy(), self.part_counts.copy()
        for bounds, pattern in parts:
            part_counts[bounds] -= 1
            if not part_counts[bounds]:
                del part_counts[bounds]
            for size, count in pattern.items():
                items[size] -= count
                if not items[size]:
                    del items[size]
        return PartitionProblem(items, part_counts, self.max_items, self.min_items)

    def sum_load_bounds(self) -> LoadBounds:
        """Return the bounds on the total load of all parts."""
        min_total = max_total = 0
        for (min_load, max_load), part_count in self.part_counts.items():
            min_total += min_load * part_count
            max_total += max_load * part_count
        return min_total, max_total

    def has_only_capacities(self) -> bool:
        """Return whether removing an item from a part always keeps its load within bounds."""
        return max(self.part_counts)[0] <= 0 <= next(reversed(self.items), 0)

    def is_downward_closed(self) -> bool:
        """Return whether every subset of a pattern is a pattern, as in bin packing."""
        return not self.min_items and self.has_only_capacities()

    def build_pattern_problem(self, bounds: LoadBounds) -> Problem:
        """Return the knapsack whose solutions are the patterns for ``bounds``, by size."""
        counts = list(self.items.values())
        knapsack = Problem([list(self.items)], [bounds[0]], [bounds[1]], [0] * len(counts), counts)
        if self.min_items > 0 or self.max_items < sum(counts):
            return knapsack.add_row([1] * len(counts), self.min_items, self.max_items)
        return knapsack

    def decode_pattern(self, solution: Sequence[int]) -> ItemCounts:
        """Convert a solution of :meth:`build_pattern_problem` to a pattern."""
        return {size: count for size, count in zip(self.items, solution) if count}

    def restrict_pattern(self, bounds: LoadBounds, pattern: ItemCounts) -> ItemCounts | None:
        """Intersect ``pattern`` with ``items``; return ``None`` if no part can take the result."""
        items = self.items
        subset = {size: min(count, items[size]) for size, count in pattern.items() if size in items}
        if bounds not in self.part_counts or sum(subset.values()) < self.min_items:
            return None
        return subset if bounds[0] <= compute_load(subset) <= bounds[1] else None
