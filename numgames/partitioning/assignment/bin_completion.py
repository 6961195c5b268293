"""Bin completion (Korf): a depth-first search that fixes one whole part at each node.

The largest item must be in some part, so a node branches on the completions of that part. The
other parts must take the remaining load, which tightens its load bounds. A dominated completion is
pruned, since exchanging items converts any partition with it to one with the dominating completion.
Infeasible residual problems are recorded as nogoods.
"""

from collections.abc import Hashable, Iterator
from itertools import chain

from numgames.arithmetic.vectors import get_max_bit_length
from numgames.partitioning.assignment.completions import (
    is_dominated,
    is_dominated_cover,
    iter_completions,
)
from numgames.partitioning.assignment.residues import build_residue_relaxation
from numgames.partitioning.bounds import compute_cardinality_bounds
from numgames.partitioning.model import (
    ItemCounts,
    LoadBounds,
    Part,
    Partition,
    PartitionProblem,
    compute_load,
    sum_prefix,
)
from numgames.runtime.budget import Budget
from numgames.runtime.streams import Task

_WORK_PER_NODE = 160
_WORK_PER_SIZE = 8
# Memory of the search stack, doubled because two searches may run at once.
_BYTES_PER_NODE = 8000
_BYTES_PER_SIZE = 600
_MAX_DOMINANCE_SIZES = 6  # distinct sizes in a completion; beyond it the test seldom prunes


def _compute_max_completion_items(items: ItemCounts, bounds: LoadBounds, part_count: int) -> int:
    """Bound the number of other items in the largest item's part, if all parts have ``bounds``.

    Return -1 if the cardinality bounds prove infeasibility.
    """
    min_load_bound, max_load_bound = compute_cardinality_bounds(items, part_count)
    if min_load_bound < bounds[0] or max_load_bound > bounds[1]:
        return -1
    # The largest item may not fit in any of the `remainder` parts with the most items.
    item_count = sum(items.values())
    quotient, remainder = divmod(item_count, part_count)
    smallest_sum = sum_prefix(remainder * (quotient + 1) - 1, reversed(items.items()))
    if remainder and max(items) + smallest_sum > remainder * bounds[1]:
        return quotient - 1
    return item_count


def _iter_branches(
    problem: PartitionProblem, low_waste_first: bool, budget: Budget
) -> Iterator[int | Part]:
    """Yield parts such that, if ``problem`` is feasible, some partition contains one of them."""
    items = problem.items
    total, item_count = compute_load(items), problem.count_items()
    part_count = problem.count_parts()
    min_total, max_total = problem.sum_load_bounds()
    # The other parts must take the remaining items, which tightens the cardinality bounds.
    min_items = max(problem.min_items, item_count - problem.max_items * (part_count - 1))
    max_items = min(problem.max_items, item_count - problem.min_items * (part_count - 1))
    if not min_total <= total <= max_total or min_items > max_items:
        return
    candidates, can_use_dominance = sorted(problem.part_counts), problem.has_only_capacities()
    # With distinct bounds, a part with a positive minimum has fewer branches than the largest item.
    nonempty = [bounds for bounds in candidates if bounds[0] > 0] if len(candidates) > 1 else []
    if nonempty or not items:
        candidates = (nonempty or candidates)[:1]
        fixed_size, fixed_count, free_slots = 0, 0, max_items
    else:
        fixed_size, fixed_count, free_slots = next(iter(items)), 1, max_items - 1
        if len(candidates) == 1 and next(reversed(items)) > 0:
            item_limit = _compute_max_completion_items(items, candidates[0], part_count)
            free_slots = min(free_slots, item_limit)
        if free_slots < max(min_items - 1, 0):
            return
        items = problem.fix_parts([(candidates[0], {fixed_size: 1})]).items
    residual = PartitionProblem(
        items, problem.part_counts, free_slots, max(min_items - fixed_count, 0)
    )
    sizes = list(reversed(items))
    has_item_limit = problem.min_items > 0 or problem.max_items < item_count
    total_slack, total_surplus = max_total - total, total - min_total
    # In bin covering no part can exceed its maximum load, so any item may move to another part.
    is_covering = (
        len(problem.part_counts) == 1
        and 0 < candidates[0][0] <= candidates[0][1] - total_surplus
        and next(reversed(problem.items)) > 0
    )
    for bounds in candidates:
        if len(candidates) > 1:  # the work per node covers the setup of only one enumeration
            budget.charge_work(len(items))
            yield 0
        min_load = max(bounds[0], bounds[1] - total_slack) - fixed_size
        max_load = min(bounds[1], bounds[0] + total_surplus) - fixed_size
        mean_waste_load = bounds[1] - total_slack // part_count - fixed_size
        load_ranges = [(min_load, max_load)]
        if is_covering:
            # The fewest and smallest items dominate all others, if they reach the minimum load.
            smallest_load = sum_prefix(residual.min_items, reversed(items.items()))
            mean_load = min_load + total_surplus // part_count
            if min_load <= smallest_load <= max_load:
                load_ranges = [(smallest_load, smallest_load)]
            elif mean_load < max_load:
                load_ranges = [(min_load, mean_load), (mean_load + 1, max_load)]
        elif low_waste_first and min_load < mean_waste_load <= max_load:
            load_ranges = [(mean_waste_load, max_load), (min_load, mean_waste_load - 1)]
        for pattern in chain.from_iterable(
            iter_completions(residual, load_range, budget, is_covering=is_covering)
            for load_range in load_ranges
        ):
            if isinstance(pattern, int):
                yield pattern
                continue
            if budget.charge_and_should_yield(_WORK_PER_SIZE * (4 + len(pattern))):
                yield 0
            if can_use_dominance and len(pattern) <= _MAX_DOMINANCE_SIZES:
                slack = max_load - compute_load(pattern)
                if is_dominated(pattern, slack, items, sizes, has_item_limit):
                    continue
            if is_covering and len(pattern) <= _MAX_DOMINANCE_SIZES:
                surplus = compute_load(pattern) - min_load
                if is_dominated_cover(pattern, surplus, items, sizes, has_item_limit):
                    continue
            if fixed_count:
                pattern[fixed_size] = pattern.get(fixed_size, 0) + 1
            yield bounds, pattern


def run_bin_completion(
    problem: PartitionProblem,
    budget: Budget,
    *,
    low_waste_first: bool = False,
    uses_residues: bool = False,
) -> Task[Partition | None]:
    """Return a partition of all items, or ``None``.

    Requires a part. An item of size zero is allowed only with a positive ``min_items``.
    ``low_waste_first`` starts with the completions whose slack is at most the mean slack per part.
    ``uses_residues`` prunes each node by the residue relaxation, and requires a modulus.
    """
    relaxation = None
    if uses_residues:
        relaxation = yield from build_residue_relaxation(problem, budget)
        if not (yield from relaxation.is_feasible(problem)):
            return None
    nogoods: set[Hashable] = set()
    path: Partition = []
    stack: list[tuple[PartitionProblem, Iterator[int | Part], Hashable]] = []
    stack.append((problem, _iter_branches(problem, low_waste_first, budget), None))
    work_per_size = _WORK_PER_SIZE + (get_max_bit_length(problem.items) >> 5)
    # Fixing the parts of `path` in the root gives the node on top of `stack`.
    while stack:
        node, branches, key = stack[-1]
        branch = next(branches, None)
        if branch is None:
            nogoods.add(key)
            stack.pop()
            del path[-1:]
        elif isinstance(branch, int):
            yield branch
        else:
            child = node.fix_parts([branch])
            if not child.part_counts:
                return [*path, branch]
            work = _WORK_PER_NODE + work_per_size * (len(child.items) + 2 * len(child.part_counts))
            if budget.charge_and_should_yield(work):
                entries_per_node = len(stack[len(stack) // 2][0].items) + len(child.part_counts)
                node_bytes = _BYTES_PER_NODE + _BYTES_PER_SIZE * entries_per_node
                budget.require_subsolver_memory(len(stack) * node_bytes)
                yield 0
            key = (*child.items, *child.items.values(), *child.part_counts.items())
            if key not in nogoods and (
                not relaxation or (yield from relaxation.is_feasible(child))
            ):
                path.append(branch)
                stack.append((child, _iter_branches(child, low_waste_first, budget), key))
    return None
