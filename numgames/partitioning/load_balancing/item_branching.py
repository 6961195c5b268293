"""Item branching: a branch and bound for load balancing that assigns one item at each node.

Items are assigned by descending size, each to the least loaded part first (Korf's complete greedy
algorithm). If sizes differ in magnitude, the few large items decide the loads, and this search
refutes their assignments once. Bin completion would do so for each choice of the small items.
"""

from bisect import bisect_left, insort
from collections.abc import Iterator
from itertools import accumulate

from numgames.partitioning.load_balancing.balance_state import BalanceState
from numgames.partitioning.model import ItemCounts, LoadBounds, merge_counts
from numgames.runtime.costs import estimate_integer_bytes
from numgames.runtime.memory import CacheAllocation
from numgames.runtime.streams import Task

_WORK_PER_NODE = 20
_WORK_PER_PART = 7
_BYTES_PER_NOGOOD = 200  # beside its parts

type _Node = tuple[tuple[int, int], ...]  # the load and the item count of each part, ascending


def _can_complete(
    node: _Node, depth: int, prefix_sums: list[int], bounds: LoadBounds, limits: tuple[int, int]
) -> bool:
    """Return ``False`` only if the items from index ``depth`` on cannot complete the parts.

    Each part needs a range of item counts. The ``p`` heaviest parts together take at least their
    summed minimum counts, and at least what the other parts cannot take. Even if those items are
    the smallest, the ``p`` parts must be within the maximum load, and leave the others the minimum.
    """
    (min_load, max_load), (min_items, max_items) = bounds, limits
    end, total, assigned_load = len(prefix_sums) - 1, prefix_sums[-1], prefix_sums[depth]
    count_ranges, free_slots = [], 0
    for load, count in reversed(node):
        min_count = min_items - count if count < min_items else 0
        if load < min_load:
            covering_count = bisect_left(prefix_sums, assigned_load + min_load - load) - depth
            if covering_count > min_count:
                min_count = covering_count
        max_count = end - bisect_left(prefix_sums, total - max_load + load, depth)
        if max_count > max_items - count:
            max_count = max_items - count
        if min_count > max_count:
            return False
        count_ranges.append((load, min_count, max_count))
        free_slots += max_count
    # The group is the parts visited so far. It can gain at most `group_slack` and `surplus`.
    remaining_count, group_count, group_slack = end - depth, 0, 0
    surplus = total - min_load * len(node)
    for load, min_count, max_count in count_ranges:
        free_slots -= max_count
        group_count += min_count
        if group_count < remaining_count - free_slots:
            group_count = remaining_count - free_slots
        if group_count > remaining_count:
            return False
        if max_count:
            group_slack += max_load - load
        surplus -= load - min_load
        added_load = total - prefix_sums[end - group_count]
        if added_load > group_slack or added_load > surplus:
            return False
    return True


def _iter_children(node: _Node, size: int) -> Iterator[tuple[int, _Node]]:
    """Yield the index of each distinct part, and the node in which that part has the item."""
    for index, (load, count) in enumerate(node):
        if not index or node[index] != node[index - 1]:
            child = [*node[:index], *node[index + 1 :]]
            insort(child, (load + size, count + 1))
            yield index, tuple(child)


def _build_parts(sizes: list[int], path: list[int], part_count: int) -> list[ItemCounts]:
    """Replay the part indexes of ``path``, which refer to the order of the parts in each node."""
    parts: list[tuple[int, int, list[int]]] = [(0, 0, []) for _ in range(part_count)]
    for size, index in zip(sizes, path):
        load, count, assigned = parts.pop(index)
        insort(parts, (load + size, count + 1, [*assigned, size]))
    return [merge_counts((size, 1) for size in assigned) for _, _, assigned in parts]


def run_item_branching(state: BalanceState) -> Task[None]:
    """Improve the incumbent until it is optimal for the current objective."""
    budget, part_count = state.budget, len(state.parts)
    limits = state.min_items, state.max_items
    sizes = [size for size, count in state.items.items() for _ in range(count)]
    prefix_sums = list(accumulate(sizes, initial=0))
    bit_length = prefix_sums[-1].bit_length()
    node_work = _WORK_PER_NODE + part_count * (_WORK_PER_PART + (bit_length >> 7))
    nogood_bytes = _BYTES_PER_NOGOOD + 8 * part_count + estimate_integer_bytes(bit_length)
    root: _Node = ((0, 0),) * part_count
    # The cutoff bound only falls, so a node that was searched once never needs a second search.
    nogoods: set[_Node] = set()
    path: list[int] = []  # the part index of each item assigned in the node on top of `stack`
    stack = [(root, _iter_children(root, sizes[0]))]
    with CacheAllocation(budget) as cache:
        while stack:
            if budget.charge_and_should_yield(node_work):
                if len(nogoods) * nogood_bytes > cache.capacity_bytes:
                    nogoods.clear()
                cache.set_used_bytes(len(nogoods) * nogood_bytes)
                yield 0
            node, children = stack[-1]
            bounds = state.get_load_bounds(state.incumbent.get_cutoff_bound())
            index, child = next(children, (0, ()))
            # The parts are ascending, so no later part can take an item that this one cannot.
            if not child or child[-1][0] > bounds[1]:
                nogoods.add(node)
                stack.pop()
                del path[-1:]
            elif child in nogoods or not _can_complete(
                child, len(stack), prefix_sums, bounds, limits
            ):
                continue
            elif len(stack) == len(sizes):
                budget.charge_work(_WORK_PER_NODE * len(sizes))
                state.try_parts(_build_parts(sizes, [*path, index], part_count))
                yield 0
            else:
                path.append(index)
                stack.append((child, _iter_children(child, sizes[len(stack)])))
