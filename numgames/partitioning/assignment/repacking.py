"""Bin packing by local search on a partial packing.

A few bins are emptied into a pool. Each other bin is then refilled from its own items and the pool,
to the maximum load that a subset-sum bitset finds. So the pool's load never grows, and its items
keep changing, until it fits into bins that cost less than the emptied ones. Large items are tried
first, with noise, which leaves small items in the pool.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import repeat
from math import gcd
from random import Random

from numgames.partitioning.assignment.greedy_packing import UnpackedItems
from numgames.partitioning.bin_model import (
    BinPackingProblem,
    BinType,
    Packing,
    compute_packing_cost,
)
from numgames.partitioning.model import ItemCounts, compute_load
from numgames.runtime.budget import Budget
from numgames.runtime.incumbent import Incumbent
from numgames.runtime.streams import Task

_MAX_BITSET_BITS = 15  # log2 of a bitset's length; with larger capacities, sizes are rounded up
_MAX_NUMBER_BITS = 256  # of capacities and costs; the work constants assume small integers
_MAX_CANDIDATES = 1000  # items that one subset-sum problem considers
_WORK_PER_FILL = 30
_WORK_PER_TYPE = 3
_MIN_EMPTIED_BINS = 2  # a round empties up to three more
_SWEEPS_PER_ROUND = 4
_MAX_COPIES_PER_PATTERN = 3  # bins with one pattern that take part in a round
_WORK_PER_ITEM = 5
_WORK_PER_BIN = 40
_MAX_STALL_ROUNDS = 300
_MAX_ITEMS_PER_BIN = 200  # a bin with more items is never refilled


def _solve_subset_sum(sizes: Iterable[int], capacity: int, budget: Budget) -> list[int]:
    """Return a subset of maximum load within ``capacity``, from a shortest prefix of ``sizes``."""
    shift = max(capacity.bit_length() - _MAX_BITSET_BITS, 0)
    # Bit `slack` is set if a subset of the sizes so far leaves that slack.
    slacks, history = 1 << (capacity >> shift), []
    for size, _ in zip(sizes, range(_MAX_CANDIDATES)):
        history.append((size, slacks))
        slacks |= slacks >> -(-size >> shift)
        if slacks & 1:
            break
    budget.charge_work(_WORK_PER_FILL + len(history) * (4 + (capacity >> shift >> 10)))
    slack, subset = (slacks & -slacks).bit_length() - 1, []
    for size, slacks in reversed(history):
        if not size or not slacks >> slack & 1:
            subset.append(size)
            slack -= -size >> shift
    return subset


def _iter_candidates(unpacked: UnpackedItems, capacity: int, fixed_size: int) -> Iterator[int]:
    """Yield the items that may join one of ``fixed_size`` in a bin, by descending size."""
    slack, sizes = capacity - fixed_size, unpacked.sizes
    for index in reversed(range(bisect_right(sizes, slack))):
        size = sizes[index]
        yield from repeat(
            size, min(unpacked.counts[size] - (size == fixed_size), slack // (size or 1))
        )


class _Repacker:
    """The moves of the search, with their source of deterministic noise."""

    __slots__ = ("_bin_types", "_budget", "_get_random_bits", "_problem", "_ratio_shift")

    def __init__(self, problem: BinPackingProblem, budget: Budget) -> None:
        self._problem, self._budget = problem, budget
        self._get_random_bits = Random(0).getrandbits
        # Ties go to small free bins, which are hard to fill later, and then to large bins.
        self._bin_types = [each for each in problem.bin_types if not each.cost]
        self._bin_types += [each for each in reversed(problem.bin_types) if each.cost]
        self._ratio_shift = problem.bin_types[-1].capacity.bit_length() + 8

    def _add_noise(self, value: int) -> int:
        """Return ``value`` times a random factor from 64 to 95."""
        return value * (64 + self._get_random_bits(5))

    def construct_packing(
        self, items: ItemCounts, unused_counts: dict[BinType, int], max_cost: int | None
    ) -> Task[Packing | None]:
        """Fill bins of least cost per unit of load, each around the largest item that it holds.

        Return ``None`` if the bins of ``unused_counts`` run out, or cost more than ``max_cost``.
        """
        budget, max_items, shift = self._budget, self._problem.max_items, self._ratio_shift
        unpacked = UnpackedItems(items)
        unused_counts = unused_counts.copy()
        load = compute_load(items)
        packing: Packing = []
        while sizes := unpacked.sizes:
            if budget.charge_and_should_yield(_WORK_PER_BIN + _WORK_PER_TYPE * len(unused_counts)):
                yield 0
            # A bin that cannot take the whole load should leave enough to fill the smallest type.
            max_partial_load = max(load - self._problem.bin_types[0].capacity, load // 2)
            candidates = [
                (
                    (each.cost << shift)
                    // (
                        (load if each.capacity >= load else min(each.capacity, max_partial_load))
                        or 1
                    ),
                    index,
                    each,
                )
                for index, (each, count) in enumerate(unused_counts.items())
                if count
                and each.capacity >= sizes[0]
                and (max_cost is None or each.cost <= max_cost)
            ]
            if not candidates:
                return None
            bin_type = min(candidates)[2]
            capacity = bin_type.capacity
            pattern = unpacked.build_first_fit_pattern(capacity, max_items)
            if compute_load(pattern) < min(capacity, load):
                largest = next(iter(pattern))
                others = _iter_candidates(unpacked, capacity, largest)
                subset = [largest, *_solve_subset_sum(others, capacity - largest, budget)]
                if len(subset) <= max_items and sum(subset) > compute_load(pattern):
                    pattern = dict(Counter(subset))
            count = unpacked.remove_pattern(pattern, unused_counts[bin_type], budget)
            packing.append((bin_type, pattern, count))
            unused_counts[bin_type] -= count
            load -= count * compute_load(pattern)
            if max_cost is not None and (max_cost := max_cost - count * bin_type.cost) < 0:
                return None
        return packing

    def count_unused_bins(self, packing: Packing) -> dict[BinType, int]:
        """Return the number of bins of each type outside ``packing``."""
        unused_counts = {each: each.count for each in self._bin_types}
        for bin_type, _, count in packing:
            unused_counts[bin_type] -= count
        return unused_counts

    def _refill_bin(self, sizes: list[int], capacity: int, pool: list[int]) -> bool:
        """Exchange items between ``sizes`` and ``pool``, and return whether any moved."""
        candidates = sorted(pool + sizes, key=self._add_noise, reverse=True)
        self._budget.charge_work(_WORK_PER_ITEM * len(candidates))
        subset = sorted(_solve_subset_sum(candidates, capacity, self._budget))
        if subset == sizes or len(subset) > self._problem.max_items or sum(subset) < sum(sizes):
            return False
        for size in subset:
            candidates.remove(size)
        sizes[:], pool[:] = subset, candidates
        return True

    def run_round(self, packing: Packing) -> Task[Packing]:
        """Return a packing that costs at most as much as ``packing``."""
        budget, fixed, bins = self._budget, [], []
        for bin_type, pattern, count in packing:
            is_movable = (item_count := sum(pattern.values())) <= _MAX_ITEMS_PER_BIN
            copy_count = min(count, _MAX_COPIES_PER_PATTERN) if is_movable else 0
            budget.charge_work(_WORK_PER_BIN + copy_count * (_WORK_PER_BIN + item_count))
            if copy_count < count:
                fixed.append((bin_type, pattern, count - copy_count))
            for _ in range(copy_count):
                sizes = sorted([size for size, n in pattern.items() for _ in range(n)])
                bins.append((bin_type, sizes))
        # Empty the bins with the most slack, and in every other round a random one.
        bins.sort(key=lambda each: self._add_noise(each[0].capacity - sum(each[1])), reverse=True)
        if bins and self._get_random_bits(1):
            bins.insert(0, bins.pop(self._get_random_bits(32) % len(bins)))
        emptied_count = _MIN_EMPTIED_BINS + self._get_random_bits(2)
        emptied, bins = bins[:emptied_count], bins[emptied_count:]
        pool, unused_counts = [], self.count_unused_bins(packing)
        for bin_type, sizes in emptied:
            pool += sizes
            unused_counts[bin_type] += 1
        emptied_cost = sum([bin_type.cost for bin_type, _ in emptied])
        max_load = _bound_load(unused_counts, emptied_cost - 1, budget)
        repacked = None
        for bin_type, sizes in bins * _SWEEPS_PER_ROUND:
            if self._refill_bin(sizes, bin_type.capacity, pool) and sum(pool) <= max_load:
                repacked = yield from self.construct_packing(
                    dict(Counter(pool)), unused_counts, emptied_cost - 1
                )
                if repacked is not None:
                    break
            if budget.charge_and_should_yield():
                yield 0
        else:
            repacked = yield from self.construct_packing(
                dict(Counter(pool)), unused_counts, emptied_cost
            )
        if repacked is None:
            return packing
        runs = Counter([(bin_type, tuple(sizes)) for bin_type, sizes in bins])
        return fixed + repacked + [(each, dict(Counter(key)), n) for (each, key), n in runs.items()]


def _bound_load(unused_counts: dict[BinType, int], max_cost: int, budget: Budget) -> int:
    """Return an upper bound on the capacity of the unused bins that ``max_cost`` can buy."""
    budget.charge_work(_WORK_PER_TYPE * len(unused_counts))
    bin_types = [each for each, count in unused_counts.items() if count and each.cost <= max_cost]
    free_load = sum([each.capacity * unused_counts[each] for each in bin_types if not each.cost])
    max_cost -= max_cost % (gcd(*[each.cost for each in bin_types]) or 1)
    loads = [max_cost * each.capacity // each.cost for each in bin_types if each.cost]
    return free_load + max(loads, default=0)


def run_repacking(
    problem: BinPackingProblem, incumbent: Incumbent[Packing], budget: Budget
) -> Task[None]:
    """Improve ``incumbent`` until the search stalls."""
    if any((each.capacity | each.cost) >> _MAX_NUMBER_BITS for each in problem.bin_types):
        return
    repacker, stall_rounds = _Repacker(problem, budget), 0
    packing = yield from repacker.construct_packing(
        problem.items, repacker.count_unused_bins([]), None
    )
    while stall_rounds < _MAX_STALL_ROUNDS:
        if packing is not None and compute_packing_cost(packing) <= incumbent.get_cutoff_bound():
            problem.submit_patterns([run[1:] for run in packing], incumbent, budget)
            packing, stall_rounds = incumbent.solution, 0
        elif packing is None or compute_packing_cost(packing) > incumbent.get_cutoff_bound() + 1:
            packing = incumbent.solution
        if packing is None:
            return
        yield 0
        stall_rounds += 1
        packing = yield from repacker.run_round(packing)
