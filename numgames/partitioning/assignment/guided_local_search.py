"""Guided local search (Voudouris and Tsang) for a partition of all items.

Every item is always assigned, within the cardinality bounds, but loads may violate their bounds.
The search minimizes the weighted sum of the violations. A step takes a violated part, and makes its
best exchange of up to two items for up to two items of another part. If none helps, the part's
weight rises, until moving its violation elsewhere counts as an improvement.
"""

from bisect import bisect_left
from collections.abc import Iterable
from itertools import combinations
from typing import NamedTuple
lazy from random import Random

from numgames.arithmetic.vectors import get_max_bit_length
from numgames.partitioning.model import LoadBounds, Partition, PartitionProblem, merge_counts
from numgames.runtime.budget import Budget
from numgames.runtime.incumbent import Incumbent
from numgames.runtime.streams import Task

_MAX_ITEMS = 1000  # the search stores each item, without multiplicities
_MAX_PAIRED_ITEMS = 8  # a larger part offers a random sample of its items
_MAX_PARTNERS = 24  # the other parts that one step considers
_MAX_WEIGHT = 1 << 20  # above it, all weights are scaled down
_WEIGHT_SCALE_BITS = 7
_WORK_PER_STEP = 20
_WORK_PER_PARTNER = 8
_WORK_PER_SUBSET = 2
_WORK_PER_UPDATE = 30

type _Subsets = dict[int, tuple[int, ...]]  # by load


def has_few_items(problem: PartitionProblem) -> bool:
    """Return whether ``problem`` is small enough for a search that moves single items."""
    return problem.count_items() <= _MAX_ITEMS


class SearchPart:
    """A part under search. ``subsets[k]`` has subsets of ``k`` items, and ``subsets[-1]`` all."""

    __slots__ = ("bounds", "load", "sizes", "sorted_loads", "subsets", "weight")

    def __init__(self, bounds: LoadBounds) -> None:
        self.bounds, self.load, self.weight = bounds, 0, 1
        self.sizes: list[int] = []
        self.subsets: list[_Subsets] = []
        self.sorted_loads: list[list[int]] = []  # the keys of each of `subsets`

    def compute_penalty(self, change: int) -> int:
        """Return the weighted violation after adding ``change`` to the load."""
        load, (min_load, max_load) = self.load + change, self.bounds
        if load > max_load:
            return self.weight * (load - max_load)
        return self.weight * (min_load - load) if load < min_load else 0

    def compute_best_change(self, change: int) -> int:
        """Return the change of load nearest to ``change`` that leaves no violation."""
        load, (min_load, max_load) = self.load + change, self.bounds
        return (max_load if load > max_load else min_load if load < min_load else load) - self.load


class Exchange(NamedTuple):
    """``part`` gives ``sent`` to ``partner`` for ``received``, which saves ``gain`` in penalty."""

    gain: int
    part: SearchPart
    partner: SearchPart
    sent: tuple[int, ...]
    received: tuple[int, ...]


class GuidedLocalSearch:
    """The current assignment, with a source of deterministic noise."""

    __slots__ = ("_budget", "_problem", "parts", "random", "weighted_parts", "word_count")

    def __init__(self, problem: PartitionProblem, budget: Budget) -> None:
        self._problem, self._budget, self.random = problem, budget, Random(0)
        self.word_count = 1 + (get_max_bit_length(problem.items) >> 9)  # scales the work
        self.parts = [
            SearchPart(bounds) for bounds, n in problem.part_counts.items() for _ in range(n)
        ]
        self.weighted_parts = self.parts[:]  # and any other part with a weight

    def assign_greedily(self) -> Task[None]:
        """Assign the items by descending size, each to the part that is furthest from full."""
        problem = self._problem
        surplus_count = problem.count_items() - problem.min_items * len(self.parts)
        for size, count in problem.items.items():
            for _ in range(count):
                # Only `surplus_count` more items may go to a part that has `min_items` already.
                item_limit = problem.max_items if surplus_count else problem.min_items
                part = max(
                    [part for part in self.parts if len(part.sizes) < item_limit],
                    key=lambda part: (
                        max(part.bounds[0] - part.load, 0),
                        part.bounds[1] - part.load,
                    ),
                )
                surplus_count -= len(part.sizes) >= problem.min_items
                part.sizes.append(size)
                part.load += size
                if self._budget.charge_and_should_yield(2 * len(self.parts) * self.word_count):
                    yield 0
        for part in self.parts:
            self.update_subsets(part)

    def sample_values[Value](self, values: list[Value], max_count: int) -> list[Value]:
        """Return ``values``, or a random sample if there are more than ``max_count``."""
        if len(values) <= max_count:
            return values
        self._budget.charge_work(4 * max_count)
        return self.random.sample(values, max_count)

    def update_subsets(self, part: SearchPart) -> None:
        """List the subsets that ``part`` offers, after its items have changed."""
        sizes = self.sample_values(part.sizes, _MAX_PAIRED_ITEMS)
        singles: _Subsets = {size: (size,) for size in sizes}
        pairs: _Subsets = {sum(pair): pair for pair in combinations(sizes, 2)}
        part.subsets = [{0: ()}, singles, pairs, pairs | singles | {0: ()}]
        part.sorted_loads = list(map(sorted, part.subsets))
        work = _WORK_PER_UPDATE + len(sizes) ** 2 * self.word_count + len(part.sizes) // 4
        self._budget.charge_work(work)

    def _list_cardinalities(
        self, part: SearchPart, partner: SearchPart
    ) -> Iterable[tuple[int, int]]:
        """Return the indexes into ``subsets`` that the two parts may exchange."""
        min_items, max_items = self._problem.min_items, self._problem.max_items
        count, partner_count = len(part.sizes), len(partner.sizes)
        if not min_items and count + 2 <= max_items >= partner_count + 2:
            return ((-1, -1),)
        max_gain = min(max_items - count, partner_count - min_items)
        max_loss = min(max_items - partner_count, count - min_items)
        return [(i, j) for i in range(3) for j in range(3) if -max_loss <= j - i <= max_gain]

    def find_best_exchange(self, part: SearchPart) -> Exchange | None:
        """Return the exchange between ``part`` and another that lowers the penalty most, if any."""
        penalty, best_gain, best_move, work = part.compute_penalty(0), 0, None, _WORK_PER_STEP
        for partner in self.sample_values(self.parts, _MAX_PARTNERS):
            if partner is part:
                continue
            # The penalty is convex in the load that moves to `partner`, and least at `ideal`.
            if part.weight > partner.weight:
                ideal = -part.compute_best_change(-partner.compute_best_change(0))
            else:
                ideal = partner.compute_best_change(-part.compute_best_change(0))
            total = penalty + partner.compute_penalty(0)
            work += _WORK_PER_PARTNER
            if total - part.compute_penalty(-ideal) - partner.compute_penalty(ideal) <= best_gain:
                continue
            for i, j in self._list_cardinalities(part, partner):
                loads, partner_loads = part.sorted_loads[i], partner.sorted_loads[j]
                work += _WORK_PER_PARTNER + _WORK_PER_SUBSET * len(loads)
                for load, moved in _find_nearest_differences(loads, partner_loads, ideal):
                    gain = total - part.compute_penalty(-moved) - partner.compute_penalty(moved)
                    if gain > best_gain:
                        best_gain = gain
                        sent, received = part.subsets[i][load], partner.subsets[j][load - moved]
                        best_move = Exchange(gain, part, partner, sent, received)
        self._budget.charge_work(work * self.word_count)
        return best_move

    def apply_exchange(self, exchange: Exchange) -> None:
        """Move the items of ``exchange``."""
        _, part, partner, sent, received = exchange
        for source, destination, sizes in ((part, partner, sent), (partner, part, received)):
            for size in sizes:
                source.sizes.remove(size)
                destination.sizes.append(size)
                source.load, destination.load = source.load - size, destination.load + size
        self.update_subsets(part)
        self.update_subsets(partner)

    def list_violated(self) -> list[SearchPart]:
        """Return the parts whose load is outside its bounds."""
        self._budget.charge_work(len(self.parts))
        return [part for part in self.parts if not part.bounds[0] <= part.load <= part.bounds[1]]

    def build_partition(self) -> Partition:
        """Return the current assignment."""
        self._budget.charge_work(_WORK_PER_PARTNER * len(self.parts) + self._problem.count_items())
        return [
            (part.bounds, merge_counts((size, 1) for size in part.sizes)) for part in self.parts
        ]

    def raise_weight(self, part: SearchPart) -> None:
        """Increase the weight of ``part`` by half, at a local minimum."""
        part.weight += 1 + part.weight // 2
        if part.weight > _MAX_WEIGHT:
            for each in self.weighted_parts:
                each.weight = (each.weight >> _WEIGHT_SCALE_BITS) + 1
        if len(part.sizes) > _MAX_PAIRED_ITEMS:
            self.update_subsets(part)


def _find_nearest_differences(
    loads: list[int], other_loads: list[int], target: int
) -> Iterable[tuple[int, int]]:
    """Return ``(load, load - other_load)`` for the differences on each side of ``target``."""
    above = below = None
    end = len(other_loads)
    for load in loads:
        index = bisect_left(other_loads, load - target)
        if index < end and (below is None or load - other_loads[index] > below[1]):
            below = load, load - other_loads[index]
        if index and (above is None or load - other_loads[index - 1] < above[1]):
            above = load, load - other_loads[index - 1]
    return filter(None, (below, above))


def run_guided_local_search(
    problem: PartitionProblem, incumbent: Incumbent[Partition], budget: Budget
) -> Task[None]:
    """Search until a partition is stored in ``incumbent``. The cardinalities must be feasible."""
    search = GuidedLocalSearch(problem, budget)
    yield from search.assign_greedily()
    while violated := search.list_violated():
        part = search.random.choice(violated)
        if exchange := search.find_best_exchange(part):
            search.apply_exchange(exchange)
        else:
            search.raise_weight(part)
        if budget.charge_and_should_yield():
            yield 0
    incumbent.try_solution(search.build_partition())
