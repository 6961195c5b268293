"""One solution of a row with positive weights, by a bitset of remainders (subset sum).

Binary splitting turns each variable into *items* that are taken at most once. Bit ``r`` of the
bitset is set if a subset of the items so far sums to ``high - r``. Taking an item shifts the bitset
to the right, which discards the sums above ``high`` without a mask.

If there are many items, the smallest ones alone reach nearly every sum around half of their total.
The *core heuristic* therefore takes large items greedily until about that much remains, and runs
the bitset on the rest. It can prove only feasibility.
"""

from bisect import bisect_right
from collections.abc import Sequence
from math import gcd

from numgames.diophantine.model.rows import Bounds
from numgames.diophantine.single_row.limits import (
    BITS_PER_WORK,
    UNSOLVED,
    compute_work_limit,
    estimate_shift_work,
)
from numgames.diophantine.single_row.normal_form import tighten_upper_bounds
from numgames.runtime.budget import Budget

_TYPICAL_CORE_INDEX = 15  # the item whose bit length sets the size of the core
_EXTRA_CORE_ITEMS = 4  # each one doubles the number of subsets per sum
_SETUP_WORK = 90  # includes the normal form and postsolve
_MAX_TRIVIAL_SEARCH_VARIABLES = 3  # a search branches on one, and solves for the other two
_WORK_PER_ITEM = 4  # to create it, sort it, and map it back to its variable


def count_items(weights: Sequence[int], upper_bounds: Bounds, high: int) -> int:
    """Return the number of items from :func:`split_into_items`."""
    return sum(map(int.bit_length, tighten_upper_bounds(weights, upper_bounds, high)))


def split_into_items(
    weights: Sequence[int], upper_bounds: Bounds, high: int
) -> tuple[list[int], list[int]]:
    """Return items whose subset sums up to ``high`` are the activities, and each one's variable."""
    items, owners = [], []
    for index, bound in enumerate(upper_bounds):
        item = weights[index]
        remaining = high - high % item if bound is None or bound * item > high else bound * item
        while remaining:
            items.append(item if item < remaining else remaining)
            owners.append(index)
            remaining -= items[-1]
            item += item
    return items, owners


def _find_fullest_subset(
    items: list[int], high: int, tolerance: int, budget: Budget | None
) -> tuple[list[int], int]:
    """Return the indices of a subset with the least remainder ``high - sum >= 0``, and that.

    The search stops at the first remainder that is at most ``tolerance``.
    """
    if budget:
        budget.charge_work(len(items) * estimate_shift_work(high))
    remainders, accepted = 1 << high, (2 << min(tolerance, high)) - 1
    history = []  # history[i] is the bitset for items[:i]
    for item in items:
        if remainders & accepted:
            break
        history.append(remainders)
        remainders |= remainders >> item
    remainders = remainders & accepted or remainders
    min_remainder = remainder = (remainders ^ (remainders - 1)).bit_length() - 1
    indices = []
    for index in reversed(range(len(history))):
        if not history[index] >> remainder & 1:
            indices.append(index)
            remainder += items[index]
    return indices, min_remainder


def _run_core_heuristic(
    items: list[int], low: int, high: int, work_limit: int, budget: Budget | None
) -> list[int] | None:
    """Return the indices of a subset of the ascending ``items`` with its sum in range, if found."""
    if len(items) <= _TYPICAL_CORE_INDEX:
        return None
    core_size = items[_TYPICAL_CORE_INDEX].bit_length() + _EXTRA_CORE_ITEMS
    core, tolerance = items[:core_size], high - low
    core_sum = sum(core) // 2
    if len(core) < core_size or high < core_sum:
        return None
    # Items with a common divisor reach few sums, and one exception does not change that.
    if max(gcd(*core[::2]), gcd(*core[1::2])) > tolerance + 1:
        return None
    fixed, end = [], len(items)
    while (end := bisect_right(items, high - core_sum, core_size, end) - 1) >= core_size:
        high -= items[end]
        fixed.append(end)
    item_limit = min(work_limit // estimate_shift_work(high), 2 * core_size)
    if item_limit < core_size:
        return None
    candidates = sorted(set(range(min(item_limit, len(items)))).difference(fixed))
    chosen, remainder = _find_fullest_subset(
        [items[i] for i in candidates], high, tolerance, budget
    )
    return fixed + [candidates[i] for i in chosen] if remainder <= tolerance else None


def find_subset(
    items: list[int], low: int, high: int, work_limit: int, budget: Budget | None
) -> list[int] | UNSOLVED | None:
    """Return the indices of a subset of the ascending ``items`` with its sum in ``[low, high]``.

    Return ``None`` if there is none. Requires ``0 <= low <= high``.
    """
    total = sum(items)
    if low > total:
        return None
    if low + high > total:  # the complement has the shorter bitset
        omitted = find_subset(items, max(total - high, 0), total - low, work_limit, budget)
        if omitted is None or omitted is UNSOLVED:
            return omitted
        return sorted(set(range(len(items))).difference(omitted))
    items = items[: bisect_right(items, high)]
    if not items:
        return None if low else []
    if (indices := _run_core_heuristic(items, low, high, work_limit, budget)) is not None:
        return indices
    if len(items) * estimate_shift_work(high) > work_limit:
        return UNSOLVED
    indices, remainder = _find_fullest_subset(items, high, high - low, budget)
    return indices if remainder <= high - low else None


def _sum_items_by_variable(
    indices: list[int], items: list[int], owners: list[int], weights: Sequence[int]
) -> list[int]:
    values = [0] * len(weights)
    for index in indices:
        values[owners[index]] += items[index] // weights[owners[index]]
    return values


def find_bounded_solution(
    weights: Sequence[int], upper_bounds: Bounds, low: int, high: int, budget: Budget | None
) -> list[int] | UNSOLVED | None:
    """Return a solution with its activity in ``[low, high]``, or ``None`` if there is none."""
    if len(weights) <= _MAX_TRIVIAL_SEARCH_VARIABLES and high > BITS_PER_WORK:
        return UNSOLVED
    work_limit, min_weight = compute_work_limit(len(weights)), min(weights)
    # The core heuristic needs a bitset of several times min_weight bits, for over 16 items.
    if _TYPICAL_CORE_INDEX * estimate_shift_work(min(high, 8 * min_weight)) > 4 * work_limit:
        return UNSOLVED
    item_count = count_items(weights, upper_bounds, high)
    work_limit -= _SETUP_WORK + _WORK_PER_ITEM * item_count
    if work_limit < min(item_count, _TYPICAL_CORE_INDEX):
        return UNSOLVED
    items, owners = split_into_items(weights, upper_bounds, high)
    if budget:
        budget.charge_work(_WORK_PER_ITEM * item_count)
    order = sorted(range(len(items)), key=items.__getitem__)
    indices = find_subset([items[i] for i in order], low, high, work_limit, budget)
    if indices is None or indices is UNSOLVED:
        return indices
    return _sum_items_by_variable([order[i] for i in indices], items, owners, weights)


def find_fullest_solution(
    weights: Sequence[int], upper_bounds: Bounds, high: int, budget: Budget | None
) -> tuple[list[int], int] | UNSOLVED:
    """Return a solution with the least remainder ``high - activity >= 0``, and that remainder."""
    item_count = count_items(weights, upper_bounds, high)
    shift_count = 2 * item_count + 1  # the traceback shifts each bitset again
    if shift_count * estimate_shift_work(high) > compute_work_limit(len(weights)):
        return UNSOLVED
    items, owners = split_into_items(weights, upper_bounds, high)
    indices, remainder = _find_fullest_subset(items, high, 0, budget)
    return _sum_items_by_variable(indices, items, owners, weights), remainder
