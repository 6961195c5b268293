"""Reductions of load balancing that separate the parts of large items. No size is negative."""

from numgames.partitioning.assignment.feasibility import find_partition
from numgames.partitioning.bounds import HeavyGroup
from numgames.partitioning.model import ItemCounts, Partition, PartitionProblem, compute_load
from numgames.runtime.budget import Budget
from numgames.runtime.streams import Task

_WORK_PER_SIZE = 8


def fix_large_items(items: ItemCounts, part_count: int) -> tuple[list[ItemCounts], ItemCounts]:
    """Give each item of at least the mean load its own part; return those and the other items.

    Let ``x`` be such an item, and ``y`` another item of its part. The least loaded other part has
    at most the mean load, so at most ``x``. After ``y`` moves there, both loads lie between their
    old values, so neither objective is worse. This needs a free slot in every part, and
    ``min_items <= 1``. The rule is repeated on the remaining parts, of which one is kept.
    """
    fixed_parts: list[ItemCounts] = []
    remaining, total = items.copy(), compute_load(items)
    for size, count in items.items():
        if size * part_count < total or count >= part_count:
            break
        fixed_parts += [{size: 1}] * count
        total, part_count = total - size * count, part_count - count
        del remaining[size]
    return fixed_parts, remaining


def _split_items(items: ItemCounts, group: HeavyGroup) -> tuple[ItemCounts, ItemCounts]:
    """Return the items of ``group``, and the other items."""
    group_items, other_items, rank = {}, {}, 0
    small_start = sum(items.values()) - group.small_count
    for size, count in items.items():
        next_rank = rank + count
        group_count = max(min(next_rank, group.end) - max(rank, group.start), 0)
        group_count += max(next_rank - max(rank, small_start), 0)
        if group_count:
            group_items[size] = group_count
        if group_count < count:
            other_items[size] = count - group_count
        rank = next_rank
    return group_items, other_items


def find_partition_by_group(
    problem: PartitionProblem, group: HeavyGroup, budget: Budget
) -> Task[Partition | None]:
    """Return what :func:`find_partition` does, for parts with equal load bounds.

    Solving ``group`` and the other parts separately is a restriction. One side, the *bottleneck*,
    also gives a relaxation. Without a minimum load it is the group: in any solution, some parts
    have its items or larger ones, so its items fit if ``min_items`` is dropped. Otherwise it is the
    other parts: they have at most the other items, so those reach the minimum load if the maximum
    is dropped. Only if neither decides is the whole problem searched.
    """
    [(bounds, part_count)] = problem.part_counts.items()
    (min_load, max_load), min_items, max_items = bounds, problem.min_items, problem.max_items
    budget.charge_work(_WORK_PER_SIZE * len(problem.items))
    group_items, other_items = _split_items(problem.items, group)
    bottleneck = PartitionProblem(group_items, {bounds: group.part_count}, max_items, min_items)
    rest = PartitionProblem(
        other_items, {bounds: part_count - group.part_count}, max_items, min_items
    )
    if min_load:
        bottleneck, rest = rest, bottleneck
        part_counts = {
            (min_load, max(min_load, compute_load(other_items))): bottleneck.count_parts()
        }
        relaxation = PartitionProblem(other_items, part_counts, max_items, min_items)
    else:
        relaxation = PartitionProblem(group_items, bottleneck.part_counts, max_items)
    partition = yield from find_partition(relaxation, budget)
    if partition is None:
        return None
    if any(
        compute_load(part) > max_load or sum(part.values()) < min_items for _, part in partition
    ):
        partition = yield from find_partition(bottleneck, budget)
    if partition and (other_parts := (yield from find_partition(rest, budget))):
        return [(bounds, pattern) for _, pattern in partition + other_parts]
    return (yield from find_partition(problem, budget))
