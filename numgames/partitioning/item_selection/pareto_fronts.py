"""Enumeration of all patterns below a price, for parts that have only a capacity.

The Pareto front of a suffix of the sizes gives its minimum price within any capacity (Nemhauser and
Ullmann). With the front of each suffix as a bound, a depth-first search has no failing branch,
unless ``max_items`` cuts it off. The fronts serve every capacity.
"""

from bisect import bisect_right
from heapq import merge

from numgames.arithmetic.bitsets import split_binary
from numgames.arithmetic.vectors import get_max_bit_length
from numgames.partitioning.model import PartitionProblem
from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_integer_bytes
from numgames.runtime.streams import Stream, Task

type IndexedPattern = tuple[tuple[int, int], ...]  # (index of a size, count) pairs

_WORK_PER_STATE = 3
_WORK_PER_BRANCH = 5
_WORK_PER_PATTERN = 10


class ParetoFronts:
    """Requires non-negative sizes. ``prices`` is by size. :meth:`build` must run first."""

    __slots__ = ("_budget", "_fronts", "_prices", "_problem", "_word_count")

    def __init__(self, problem: PartitionProblem, prices: list[int], budget: Budget) -> None:
        self._problem, self._prices, self._budget = problem, prices, budget
        self._word_count = 1 + (get_max_bit_length([*prices, *problem.items]) >> 8)
        # For each start index, the ascending loads and their strictly descending prices.
        self._fronts: list[tuple[list[int], list[int]]] = [([0], [0])]

    def build(self) -> Task[None]:
        """Compute the front of each suffix."""
        problem, budget, state_count = self._problem, self._budget, 0
        capacity = max([max_load for _, max_load in problem.part_counts])
        state_bytes = 2 * estimate_integer_bytes(self._word_count << 7)
        loads, prices = self._fronts[0]
        for (size, count), price in zip(reversed(problem.items.items()), reversed(self._prices)):
            for copies in split_binary(min(count, capacity // size) if size else count):
                added_load, added_price = copies * size, copies * price
                end = bisect_right(loads, capacity - added_load)
                budget.require_subsolver_memory((state_count + 2 * len(loads)) * state_bytes)
                shifted = zip(
                    map(added_load.__add__, loads[:end]), map(added_price.__add__, prices)
                )
                states, loads, prices = merge(zip(loads, prices), shifted), [], []
                for load, total in states:
                    if not prices or total < prices[-1]:
                        loads.append(load)
                        prices.append(total)
                    if budget.charge_and_should_yield(_WORK_PER_STATE * self._word_count):
                        yield 0
            state_count += len(loads)
            self._fronts.append((loads, prices))
        self._fronts.reverse()

    def get_min_price(self, capacity: int, start: int = 0) -> int:
        """Return the minimum price within ``capacity`` of the sizes from index ``start`` on."""
        loads, prices = self._fronts[start]
        return prices[bisect_right(loads, capacity) - 1]

    def iter_patterns(self, capacity: int, max_price: int) -> Stream[tuple[int, IndexedPattern]]:
        """Yield ``(price, pattern)`` for each pattern whose price is at most ``max_price``."""
        runs, prices, budget = list(self._problem.items.items()), self._prices, self._budget
        get_min_price, branch_work = self.get_min_price, _WORK_PER_BRANCH * self._word_count
        stack: list[tuple[int, int, int, int, IndexedPattern]]
        stack = [(0, capacity, self._problem.max_items, 0, ())]
        while stack:
            start, slack, free_slots, total, pattern = stack.pop()
            budget.charge_work(_WORK_PER_PATTERN)
            if total <= max_price:
                yield total, pattern
            for index in range(start, len(runs)):
                if total + get_min_price(slack, index) > max_price:
                    break
                size, max_count = runs[index]
                for count in range(1, min(max_count, free_slots) + 1):
                    if budget.charge_and_should_yield(branch_work):
                        yield 0
                    child_slack, child_total = slack - count * size, total + count * prices[index]
                    if child_slack < 0:
                        break
                    if child_total + get_min_price(child_slack, index + 1) <= max_price:
                        child = (*pattern, (index, count))
                        stack.append(
                            (index + 1, child_slack, free_slots - count, child_total, child)
                        )
