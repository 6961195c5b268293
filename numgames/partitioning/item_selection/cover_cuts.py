"""Cover cuts for the surrogate relaxation of a downward-closed problem.

If sizes differ in magnitude, a selection is usually infeasible because of its largest items alone.
A search refutes those quickly, but would repeat that for each arrangement of the small items, and
again for each selection that differs only in those. A cut excludes them all.
"""

from itertools import islice

from numgames.partitioning.assignment.feasibility import find_partition
from numgames.partitioning.item_selection.selection_state import PriceCut
from numgames.partitioning.model import ItemCounts, PartitionProblem
from numgames.runtime.budget import Budget
from numgames.runtime.streams import Task

_MAX_REFUTATION_WORK = 50_000  # for one prefix of the sizes


def _refute_prefix(problem: PartitionProblem, size_count: int, budget: Budget) -> Task[bool | None]:
    """Return whether the largest ``size_count`` sizes cannot be packed; ``None`` at the limit."""
    items = dict(islice(problem.items.items(), size_count))
    search = find_partition(PartitionProblem(items, problem.part_counts, problem.max_items), budget)
    work_left = _MAX_REFUTATION_WORK
    while True:
        work_before = budget.work_used
        try:
            work_estimate = next(search)
        except StopIteration as stop:
            return stop.value is None
        if (work_left := work_left - (budget.work_used - work_before)) < work_estimate:
            search.close()
            return None
        yield work_estimate


def find_cover(problem: PartitionProblem, budget: Budget) -> Task[ItemCounts | None]:
    """Return a proper prefix of the items that cannot be packed, if a short search finds one."""
    sizes = list(problem.items)
    previous_count = 0
    for size_count in range(1, len(sizes)):
        # Test one prefix per bit length, and shorten the first one that fails.
        if sizes[size_count].bit_length() < sizes[size_count - 1].bit_length():
            if (is_refuted := (yield from _refute_prefix(problem, size_count, budget))) is None:
                return None
            if is_refuted:
                length = size_count
                while length - 1 > previous_count and (
                    yield from _refute_prefix(problem, length - 1, budget)
                ):
                    length -= 1
                return dict(islice(problem.items.items(), length))
            previous_count = size_count
    return None


def build_cover_cut(items: ItemCounts, cover: ItemCounts) -> PriceCut | None:
    """Return the cut that fewer items than ``cover`` has come from its sizes or larger ones.

    That many such items are at least as large as ``cover``, one by one. This fails, and the result
    is ``None``, if ``items`` has further copies of one of its smaller sizes.
    """
    max_size = max(cover)
    if any(count < items[size] for size, count in cover.items() if size < max_size):
        return None
    prices = {size: -(size >= max_size or size in cover) for size in items}
    return PriceCut(prices, 1 - sum(cover.values()))
