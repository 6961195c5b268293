"""The model of a bin packing problem, and the assignment of bin types to patterns."""

from collections.abc import Iterable
from heapq import heappop, heappush
from typing import Any

from numgames.partitioning.bounds import compute_l2_bound
from numgames.partitioning.model import ItemCounts, compute_load
from numgames.runtime.budget import Budget
from numgames.runtime.incumbent import Incumbent

type PatternRuns = list[tuple[ItemCounts, int]]  # patterns, each with its multiplicity
type Packing = list[tuple[BinType, ItemCounts, int]]  # bins, each with its multiplicity

_WORK_PER_RUN = 20
_WORK_PER_TYPE = 3


class BinType:
    """``count`` bins of one capacity and cost. ``label`` is the capacity in the caller's units.

    An unlimited type has one bin for each item.
    """

    __slots__ = ("capacity", "cost", "count", "label")

    def __init__(self, capacity: int, cost: int, count: int, label: Any) -> None:
        self.capacity, self.cost, self.count, self.label = capacity, cost, count, label


def compute_packing_cost(packing: Packing) -> int:
    """Return the total cost of the bins."""
    return sum([bin_type.cost * count for bin_type, _, count in packing])


def remove_dominated_types(bin_types: Iterable[BinType], items: ItemCounts) -> list[BinType]:
    """Return the types that an optimal packing may need, by ascending capacity.

    A type is dominated if another is at least as large, costs no more, and has a bin for every
    item. A type with fewer bins dominates nothing, as it may run out.
    """
    item_count, min_capacity, kept = sum(items.values()), min(items), []
    for bin_type in sorted(bin_types, key=lambda each: (each.cost, -each.capacity, -each.count)):
        if bin_type.count and bin_type.capacity >= min_capacity:
            kept.append(bin_type)
            if bin_type.count >= item_count:
                min_capacity = bin_type.capacity + 1
    return sorted(kept, key=lambda each: each.capacity)


class BinPackingProblem:
    """Pack all ``items`` into bins of minimum total cost, with at most ``max_items`` in each.

    ``items`` is ordered by descending size, and ``bin_types`` by ascending capacity. Neither is
    empty, and sizes and costs are non-negative.
    """

    __slots__ = ("bin_types", "items", "max_items")

    def __init__(self, items: ItemCounts, bin_types: list[BinType], max_items: int) -> None:
        self.items, self.bin_types, self.max_items = items, bin_types, max_items

    def compute_min_bins(self) -> int:
        """Return a lower bound on the number of bins."""
        slot_bound = -(-sum(self.items.values()) // self.max_items)
        return max(compute_l2_bound(self.items, self.bin_types[-1].capacity), slot_bound)

    def assign_bin_types(self, runs: PatternRuns, budget: Budget) -> Packing:
        """Return the minimum-cost packing with these patterns. Requires that there is one.

        By descending load, each pattern takes the cheapest bin that holds it. That is optimal,
        because a bin that holds one pattern also holds all later ones.
        """
        budget.charge_work(_WORK_PER_RUN * len(runs) + _WORK_PER_TYPE * len(self.bin_types))
        if len(self.bin_types) == 1:
            return [(self.bin_types[0], pattern, count) for pattern, count in runs if pattern]
        loads = [compute_load(pattern) for pattern, _ in runs]
        unused_counts = [bin_type.count for bin_type in self.bin_types]
        heap: list[tuple[int, int]] = []  # (cost, index) of the unused types from `start` on
        start, packing = len(self.bin_types), []
        for run_index in sorted(range(len(runs)), key=loads.__getitem__, reverse=True):
            while start and self.bin_types[start - 1].capacity >= loads[run_index]:
                start -= 1
                heappush(heap, (self.bin_types[start].cost, start))
            pattern, multiplicity = runs[run_index]
            while pattern and multiplicity:
                index = heap[0][1]
                count = min(multiplicity, unused_counts[index])
                packing.append((self.bin_types[index], pattern, count))
                multiplicity -= count
                unused_counts[index] -= count
                if not unused_counts[index]:
                    heappop(heap)
        return packing

    def submit_patterns(
        self, runs: PatternRuns, incumbent: Incumbent[Packing], budget: Budget
    ) -> None:
        """Try the minimum-cost packing with these patterns as the incumbent."""
        packing = self.assign_bin_types(runs, budget)
        incumbent.try_solution(packing, compute_packing_cost(packing))
