"""Enumeration of the completions of one part, and the dominance test between them."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate, combinations
from operator import mul

from numgames.partitioning.model import ItemCounts, LoadBounds, PartitionProblem
from numgames.partitioning.searches import iter_solutions
from numgames.runtime.budget import Budget
from numgames.runtime.streams import map_stream, take_first

_STEP_WORK = 7
_STEPS_PER_TIME_SLICE = 200
_STALL_LIMIT = 25  # time slices without a completion, before the general solver takes over


def iter_completions(
    problem: PartitionProblem, bounds: LoadBounds, budget: Budget, *, is_covering: bool = False
) -> Iterator[int | ItemCounts]:
    """Yield each pattern for ``bounds``, large items first.

    With ``is_covering``, a pattern may be omitted if it is still one without its smallest item. A
    pattern may be repeated after the fallback to the general solver.
    """
    sizes, counts = list(problem.items), list(problem.items.values())
    negated_sizes = [-size for size in sizes]  # ascending, for bisect
    prefix_loads = list(accumulate(map(mul, sizes, counts), initial=0))
    end, range_width, total = len(sizes), bounds[1] - bounds[0], prefix_loads[-1]
    step_work = _STEP_WORK + (total.bit_length() >> 7)
    stack: list[tuple[int, int]] = []  # (index, count)
    start, slack, free_slots = 0, bounds[1], problem.max_items
    min_size = sizes[-1] if sizes else 0
    steps, slices_left = 0, _STALL_LIMIT if min_size >= 0 else 0
    optional_slots = problem.max_items - problem.min_items  # the slots that may stay free
    # Each pattern not yet yielded extends `stack` from index `start`, or lowers a count in `stack`.
    while slices_left:
        if (steps := steps + 1) == _STEPS_PER_TIME_SLICE:
            budget.charge_work(steps * step_work)
            steps, slices_left = 0, slices_left - 1
            yield 0
        demand, index = slack - range_width, start
        required_slots = free_slots - optional_slots
        # Skip the sizes that leave too little slack for the items that must follow.
        max_size = slack - (required_slots - 1) * min_size if required_slots > 1 else slack
        if index < end and sizes[index] > max_size:
            index = bisect_left(negated_sizes, -max_size, index)
        if index < end and range_width < slack - sizes[index] < min_size:
            index = bisect_left(negated_sizes, min_size - slack, index)
        if index == end or not free_slots or (is_covering and demand <= 0 and required_slots <= 0):
            if demand <= 0 <= slack and required_slots <= 0:
                budget.charge_work(steps * step_work)
                steps, slices_left = 0, _STALL_LIMIT
                yield {sizes[i]: count for i, count in stack}
        elif demand <= total - prefix_loads[index] and demand <= free_slots * sizes[index]:
            size, count = sizes[index], counts[index]
            if count > 1:
                count = min(count, free_slots, slack // size if size else count)
            stack.append((index, count))
            start, slack, free_slots = index + 1, slack - count * size, free_slots - count
            continue
        if not stack:
            budget.charge_work(steps * step_work)
            return
        index, count = stack.pop()
        # If the smaller sizes cannot replace one removed item, they cannot replace several.
        removed = 1 if demand + sizes[index] <= total - prefix_loads[index + 1] else count
        if removed < count:
            stack.append((index, count - removed))
        start, slack, free_slots = index + 1, slack + removed * sizes[index], free_slots + removed
    # The first pattern often suffices, and a suspended search would retain its tables.
    knapsack = problem.build_pattern_problem(bounds)
    if (solution := (yield from take_first(iter_solutions(knapsack, None, budget)))) is not None:
        yield problem.decode_pattern(solution)
        yield from map_stream(problem.decode_pattern, iter_solutions(knapsack, None, budget))


def is_dominated(
    pattern: ItemCounts, slack: int, items: ItemCounts, sizes: list[int], has_item_limit: bool
) -> bool:
    """Return whether an unused item can replace a smaller item of ``pattern``, or zero or two.

    ``sizes`` is the ascending list of the sizes in ``items``. With ``has_item_limit``, a minimum
    or a maximum, only one-for-one exchanges are valid, as they keep the cardinality of both parts.
    """
    size_ranges = [(size + 1, size + slack) for size in pattern]
    if not has_item_limit:
        size_ranges.append((0, slack))
        size_ranges += [(a + b, a + b + slack) for a, b in combinations(pattern, 2)]
    return _has_unused_size(size_ranges, pattern, items, sizes)


def is_dominated_cover(
    pattern: ItemCounts, surplus: int, items: ItemCounts, sizes: list[int], has_item_limit: bool
) -> bool:
    """Return whether an unused item can replace a larger item of ``pattern``, or two.

    This mirrors :func:`is_dominated` for parts without a maximum load. The load of ``pattern`` is
    ``surplus`` above the minimum.
    """
    size_ranges = [(size - surplus, size - 1) for size in pattern]
    if not has_item_limit:
        size_ranges += [(a + b - surplus, a + b) for a, b in combinations(pattern, 2)]
    return _has_unused_size(size_ranges, pattern, items, sizes)


def _has_unused_size(
    size_ranges: list[tuple[int, int]], pattern: ItemCounts, items: ItemCounts, sizes: list[int]
) -> bool:
    for min_size, max_size in size_ranges:
        index = bisect_left(sizes, min_size)
        while index < len(sizes) and (size := sizes[index]) <= max_size:
            if items[size] > pattern.get(size, 0):
                return True
            index += 1
    return False
