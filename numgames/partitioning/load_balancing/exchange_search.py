"""A local search for load balancing that exchanges subsets of items between two parts.

A step samples items from both parts, and finds by meet in the middle the exchange that leaves their
loads closest. It is accepted if both loads stay between the current minimum and maximum, so neither
objective gets worse. Steps on an extreme part improve the objectives. Steps on other parts move on
a plateau, which gives the extreme parts new exchanges.
"""

from bisect import bisect_left, insort
from itertools import pairwise
lazy from random import Random

from numgames.partitioning.load_balancing.balance_state import BalanceState
from numgames.partitioning.model import ItemCounts, compute_load, merge_counts
from numgames.runtime.streams import Task

_MAX_SAMPLED_ITEMS = 8  # from each part
_WORK_PER_STEP = 200
_WORK_PER_SIZE = 6
_WORK_PER_SUBSET = 2
_STALL_FACTOR = 8  # the estimated work to the next improvement, over the work since the last one


def _sample_items(part: ItemCounts, excluded: list[int], rng: Random) -> list[int]:
    """Return up to ``_MAX_SAMPLED_ITEMS`` random items whose sizes are not ``excluded``."""
    sizes = [
        size
        for size, count in part.items()
        if size not in excluded
        for _ in range(min(count, _MAX_SAMPLED_ITEMS // 2))
    ]
    return rng.sample(sizes, min(len(sizes), _MAX_SAMPLED_ITEMS))


def _list_subset_sums(weights: list[int]) -> list[int]:
    """Return the sum of each subset of ``weights``, indexed by the subset's bit mask."""
    sums = [0]
    for weight in weights:
        sums += [total + weight for total in sums]
    return sums


def _find_closest_subsets(first: list[int], second: list[int], target: int) -> tuple[int, int]:
    """Return masks of subsets whose difference of sums is closest to ``target``.

    The subset of ``first`` is not empty.
    """
    first_sums, second_sums = _list_subset_sums(first), _list_subset_sums(second)
    candidates = sorted(second_sums)
    # The nearest candidate to `x` has the index at which `2 * x` falls among these doubled means.
    midpoints = [low + high for low, high in pairwise(candidates)]
    ideal_sums = [total - target for total in first_sums[1:]]
    nearest = [candidates[bisect_left(midpoints, 2 * ideal)] for ideal in ideal_sums]
    errors = [abs(ideal - total) for ideal, total in zip(ideal_sums, nearest)]
    index = errors.index(min(errors))
    return index + 1, second_sums.index(nearest[index])


def _select_by_mask(sizes: list[int], mask: int) -> list[int]:
    return [size for index, size in enumerate(sizes) if mask >> index & 1]


def _replace_items(part: ItemCounts, removed: list[int], added: list[int]) -> ItemCounts:
    changes = [(size, -1) for size in removed] + [(size, 1) for size in added]
    return {size: count for size, count in merge_counts([*part.items(), *changes]).items() if count}


def _find_exchange(
    first: ItemCounts, second: ItemCounts, state: BalanceState, rng: Random
) -> tuple[list[int], list[int]]:
    """Return the items that leave each part. Both lists are empty if no exchange is found."""
    # One item stays, which excludes the exchange of everything. Equal sizes would cancel.
    first_sizes = _sample_items(first, [], rng)[1:]
    second_sizes = _sample_items(second, first_sizes, rng)
    difference = compute_load(first) - compute_load(second)
    first_length, second_length = sum(first.values()), sum(second.values())
    subset_work = _WORK_PER_SUBSET + (next(iter(state.items)).bit_length() >> 7)
    state.budget.charge_work(
        _WORK_PER_STEP
        + _WORK_PER_SIZE * (len(first) + len(second))
        + subset_work * ((2 << len(first_sizes)) + (1 << len(second_sizes)))
    )
    if not first_sizes:
        return [], []
    # The bounds on the number of items that `first` loses.
    min_loss = max(first_length - state.max_items, state.min_items - second_length)
    max_loss = min(first_length - state.min_items, state.max_items - second_length)
    offset = 0
    if min_loss > -len(second_sizes) or max_loss < len(first_sizes):
        # An offset above all sums, added to each size, fixes the net number of items moved.
        offset = 4 * (sum(first_sizes) + sum(second_sizes) + abs(difference) + 1)
        difference += offset * rng.randint(max(min_loss, -1), min(max_loss, 1))
    first_mask, second_mask = _find_closest_subsets(
        [2 * size + offset for size in first_sizes],
        [2 * size + offset for size in second_sizes],
        difference,
    )
    if not min_loss <= first_mask.bit_count() - second_mask.bit_count() <= max_loss:
        return [], []
    return _select_by_mask(first_sizes, first_mask), _select_by_mask(second_sizes, second_mask)


def run_exchange_search(state: BalanceState) -> Task[None]:
    """Improve the incumbent, without end. Requires at least two parts."""
    budget, incumbent, rng = state.budget, state.incumbent, Random(0)
    critical_rank = -1 if state.max_load is None else 0  # of the part that decides the objective
    while True:  # a restart adopts the parts that another subsolver has found
        parts, objective, stall_work = state.parts[:], incumbent.objective, 0
        budget.charge_work(len(state.items) + _WORK_PER_SIZE * len(parts))
        ranking = sorted([(compute_load(part), index) for index, part in enumerate(parts)])
        critical_load = ranking[critical_rank][0]
        while incumbent.objective == objective:
            yield _STALL_FACTOR * stall_work
            work_before = budget.work_used
            entries = rng.sample(ranking, 2)
            extreme = ranking[rng.choice((critical_rank, critical_rank, -1 - critical_rank))]
            if rng.random() < 0.6 and extreme not in entries:
                entries[rng.getrandbits(1)] = extreme
            (first_load, first), (second_load, second) = entries
            first_items, second_items = _find_exchange(parts[first], parts[second], state, rng)
            stall_work += budget.work_used - work_before
            moved_load = sum(first_items) - sum(second_items)
            loads = first_load - moved_load, second_load + moved_load
            if not first_items or min(loads) < ranking[0][0] or max(loads) > ranking[-1][0]:
                continue
            parts[first] = _replace_items(parts[first], first_items, second_items)
            parts[second] = _replace_items(parts[second], second_items, first_items)
            for entry, load in zip(entries, loads):
                del ranking[bisect_left(ranking, entry)]
                insort(ranking, (load, entry[1]))
            if ranking[critical_rank][0] != critical_load:
                state.try_parts(parts[:])
                objective, critical_load = incumbent.objective, ranking[critical_rank][0]
                stall_work = 0
