"""Conversion of patterns to indexes into ``amounts``, and the resources that this takes."""

from collections.abc import Iterable, Sequence

from numgames.partitioning.model import ItemCounts, LoadBounds, Partition
from numgames.partitioning.parsing import ParsedItems
from numgames.runtime.budget import Budget

_WORK_PER_PART = 40
_BYTES_PER_ITEM = 24
_BYTES_PER_PART = 400


def has_output_memory(item_count: int, part_count: int, budget: Budget) -> bool:
    """Return whether a result of this size is within the memory limit."""
    return budget.has_memory_for(_BYTES_PER_ITEM * item_count + _BYTES_PER_PART * part_count)


def require_output_memory(item_count: int, part_count: int, budget: Budget) -> None:
    """Raise ``TooHardError`` if a result of this size exceeds the memory limit."""
    if not has_output_memory(item_count, part_count, budget):
        raise budget.create_limit_error()


def charge_output(item_count: int, part_count: int, budget: Budget) -> None:
    """Check the memory and charge the work for a result of this size."""
    require_output_memory(item_count, part_count, budget)
    budget.charge_work(item_count + _WORK_PER_PART * part_count)


def assign_indexes(
    parsed: ParsedItems, patterns: Iterable[ItemCounts], item_costs: Sequence[int] = ()
) -> list[tuple[int, ...]]:
    """Return the sorted indexes of each pattern. Equal sizes are used by cost, then by index."""
    indexes = range(len(parsed.sizes))
    # Each size has a linked list of its indexes. Many small lists would trigger garbage collection.
    first_by_size: dict[int, int] = {}
    successors = [-1] * len(indexes)
    for i in reversed(sorted(indexes, key=item_costs.__getitem__) if item_costs else indexes):
        size = parsed.sizes[i]
        successors[i], first_by_size[size] = first_by_size.get(size, -1), i
    remaining, parts = parsed.counts[:], []
    for pattern in patterns:
        part = []
        for size, demand in pattern.items():
            while demand > remaining[i := first_by_size[size]]:
                part += [i] * remaining[i]
                demand -= remaining[i]
                first_by_size[size] = successors[i]
            part += [i] * demand
            remaining[i] -= demand
        part.sort()
        parts.append(tuple(part))
    return parts


def assign_targets(
    parsed: ParsedItems,
    partition: Partition,
    load_bounds: list[LoadBounds],
    item_costs: Sequence[int] = (),
) -> tuple[tuple[int, ...] | None, ...]:
    """Return the indexes for each of ``load_bounds``, or ``None`` once its patterns run out."""
    patterns_by_bounds: dict[LoadBounds, list[ItemCounts]] = {bounds: [] for bounds in load_bounds}
    for bounds, pattern in partition:
        patterns_by_bounds[bounds].append(pattern)
    stacks = map(patterns_by_bounds.__getitem__, load_bounds)
    patterns = [stack.pop() if stack else None for stack in stacks]
    parts = assign_indexes(parsed, [pattern or {} for pattern in patterns], item_costs)
    return tuple([None if pattern is None else part for pattern, part in zip(patterns, parts)])
