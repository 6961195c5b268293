"""Construction heuristics for load balancing. Sizes must be non-negative."""

from heapq import heapify, heappop, heappush
from itertools import zip_longest

from numgames.partitioning.model import ItemCounts
from numgames.runtime.budget import Budget

_HEAP_STEP_WORK = 15


def partition_by_round_robin(items: ItemCounts, part_count: int) -> list[ItemCounts]:
    """Assign the items to the parts in rotation, so that cardinalities differ by at most one."""
    parts: list[ItemCounts] = [{} for _ in range(part_count)]
    start = 0
    for size, count in items.items():
        quotient, remainder = divmod(count, part_count)
        for offset in range(min(count, part_count)):
            parts[(start + offset) % part_count][size] = quotient + (offset < remainder)
        start += remainder
    return parts


def partition_by_lpt(
    items: ItemCounts, part_count: int, min_items: int, max_items: int, budget: Budget
) -> list[ItemCounts]:
    """Assign the items by descending size, each to the least loaded part that may take it."""
    parts: list[ItemCounts] = [{} for _ in range(part_count)]
    heap = [(0, index, 0) for index in range(part_count)]  # (load, index, item count)
    # The unassigned items that no part needs to reach `min_items`.
    surplus = sum(items.values()) - part_count * min_items
    for size, remaining in items.items():
        step_work = _HEAP_STEP_WORK + (size.bit_length() >> 10)
        while remaining:
            budget.charge_work(step_work)
            load, index, length = heappop(heap)
            deficit = min_items - length if length < min_items else 0
            # Batching makes the number of steps logarithmic in the multiplicity.
            count = min(remaining // (2 * part_count) or 1, max_items - length, deficit + surplus)
            if count:
                parts[index][size] = parts[index].get(size, 0) + count
                remaining -= count
                if count > deficit:
                    surplus -= count - deficit
                heappush(heap, (load + count * size, index, length + count))
    return parts


def partition_by_differencing(items: ItemCounts, budget: Budget) -> list[ItemCounts]:
    """Return two parts by the balanced largest differencing method (Karmarkar and Karp).

    Items adjacent in size are differenced first, so the cardinalities differ by at most one.
    """
    budget.charge_work(_HEAP_STEP_WORK * len(items) // 2)
    parts = [{size: count // 2 for size, count in items.items() if count > 1} for _ in range(2)]
    unpaired = [size for size, count in items.items() if count % 2]
    # The edges of a tree over `unpaired`; the endpoints of an edge go to different parts.
    edges = list(zip(unpaired[::2], unpaired[1::2]))
    # An entry is a negated difference, and an item on the heavier side of that difference.
    heap = [
        (light - heavy, heavy)
        for heavy, light in zip_longest(unpaired[::2], unpaired[1::2], fillvalue=0)
    ]
    heapify(heap)
    while len(heap) > 1:
        budget.charge_work(_HEAP_STEP_WORK)
        (first_key, heavy), (second_key, light) = heappop(heap), heappop(heap)
        edges.append((heavy, light))
        heappush(heap, (first_key - second_key, heavy))
    part_indexes = {root: 0 for _, root in heap}
    for heavy, light in reversed(edges):
        part_indexes[light] = 1 - part_indexes[heavy]
    for size, index in part_indexes.items():
        parts[index][size] = parts[index].get(size, 0) + 1
    return parts
