"""Combinatorial bounds on loads and on the number of bins. Sizes must be non-negative."""

from bisect import bisect_right
from itertools import accumulate
from operator import mul
from typing import NamedTuple

from numgames.partitioning.model import ItemCounts, sum_prefix
from numgames.runtime.budget import Budget

_STEP_WORK = 12
_MAX_EXTRA_RANKS = 64  # of the largest items that define a group, beyond one for each part


def compute_cardinality_bounds(items: ItemCounts, part_count: int) -> tuple[int, int]:
    """Return an upper bound on the minimum load and a lower bound on the maximum load.

    By the pigeonhole principle, the ``remainder`` parts with the most items average at least
    ``quotient + 1`` items, and the other parts at most ``quotient``.
    """
    quotient, remainder = divmod(sum(items.values()), part_count)
    largest_sum = sum_prefix((part_count - remainder) * quotient, items.items())
    smallest_sum = sum_prefix(remainder * (quotient + 1), reversed(items.items()))
    return largest_sum // (part_count - remainder), -(-smallest_sum // max(remainder, 1))


class HeavyGroup(NamedTuple):
    """Items that some ``part_count`` parts must have, or larger ones in their place.

    They are those of rank ``start`` to ``end - 1`` by descending size, and the ``small_count``
    smallest. ``load`` is their total.
    """

    load: int
    part_count: int
    start: int
    end: int
    small_count: int


def list_heavy_groups(
    items: ItemCounts, part_count: int, min_items: int, max_items: int, budget: Budget
) -> list[HeavyGroup]:
    """Return groups of parts whose mean load must exceed that of all parts.

    Of the ``end = quotient * part_count + remainder`` largest items, the ``remainder`` parts with
    the most have at least ``remainder * (quotient + 1)``, at best the smallest of them. The
    cardinality bounds may force further items into these parts, at best the smallest of all.
    """
    sizes = [*items, 0]
    prefix_counts = list(accumulate(items.values(), initial=0))
    prefix_loads = list(accumulate(map(mul, items, items.values()), initial=0))
    item_count, total = prefix_counts[-1], prefix_loads[-1]
    step_work = _STEP_WORK + (total.bit_length() >> 8)
    budget.charge_work(len(items) * step_work // 4)

    def sum_largest(count: int) -> int:
        index = bisect_right(prefix_counts, count) - 1
        return prefix_loads[index] + (count - prefix_counts[index]) * sizes[index]

    groups = []
    for end in (*range(1, min(item_count, part_count + _MAX_EXTRA_RANKS)), item_count):
        quotient, remainder = divmod(end, part_count)
        if not remainder:
            continue
        budget.charge_work(step_work)
        start, load = end - remainder * (quotient + 1), sum_largest(end)
        length = max(remainder * min_items, item_count - (part_count - remainder) * max_items)
        small_count = 0
        if length > end - start:
            small_count = min(length - (end - start), item_count - end)
            start = min(start, item_count - length)
            load += total - sum_largest(item_count - small_count)
        load -= sum_largest(start)
        if load * part_count > total * remainder:
            groups.append(HeavyGroup(load, remainder, start, end, small_count))
    return groups


def compute_l2_bound(items: ItemCounts, capacity: int) -> int:
    """Return Martello and Toth's lower bound L2 on the number of bins.

    For each threshold ``sizes[start]``, discard the smaller items. An item larger than
    ``capacity - sizes[start]`` then needs its own bin, and the rest are bounded by their total.
    """
    sizes = sorted(items)
    prefix_counts = list(accumulate(map(items.__getitem__, sizes), initial=0))
    prefix_loads = list(accumulate((size * items[size] for size in sizes), initial=0))
    first_large = bisect_right(sizes, capacity // 2)
    bound = max(prefix_counts[-1] - prefix_counts[first_large], 1)
    for start in range(first_large):
        end = bisect_right(sizes, capacity - sizes[start])
        shared_bin_count = -((prefix_loads[start] - prefix_loads[end]) // (capacity or 1))
        bound = max(bound, prefix_counts[-1] - prefix_counts[end] + shared_bin_count)
    return bound
