"""The Benders master of bin packing: vectors of bin counts that satisfy covering rows, by cost.

With a few types, or large counts, the general solver enumerates them, and restarts for each cut.
With many types in small supply, as in a rack of remnants, a best-first search fixes one count at a
time and takes cuts without a restart. A node's bound is the largest continuous knapsack bound of
any row, rounded up to a cost that the remaining types can sum to.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from itertools import accumulate
from math import prod
from operator import mul

from numgames.arithmetic.bitsets import add_multiples, estimate_add_multiples_work
from numgames.arithmetic.vectors import get_max_bit_length, sumprod
from numgames.diophantine.model.problem import Problem
from numgames.partitioning.searches import iter_solutions
from numgames.runtime.budget import Budget
from numgames.runtime.streams import Task, take_first

type BendersMaster = RestartingMaster | BestFirstMaster
type BinCounts = tuple[int, ...]
# The continuous knapsack of one row over a suffix of the types, by ascending cost per coefficient:
# the cumulative activities and costs, and each type's coefficient and cost.
type _Knapsack = tuple[list[int], list[int], list[tuple[int, int]]]

_MIN_TYPES, _MAX_TYPES = 5, 64  # for the best-first search
_MAX_SMALL_COUNT = 3
_MAX_LARGE_COMBINATIONS = 500_000  # of the counts of the types with more bins than that
_MAX_BITSET_COST = 1 << 17
_ROUNDING_WINDOW = (1 << 1024) - 1
_WORK_PER_NODE = 30
_WORK_PER_ROW = 7
_BYTES_PER_NODE = 400


class RestartingMaster:
    """Enumerates the vectors with the general solver."""

    def __init__(
        self, costs: list[int], lower: list[int], upper: list[int], budget: Budget
    ) -> None:
        self._costs, self._budget = costs, budget
        self._problem = Problem([], [], [], lower, upper)
        self._stream: Iterator[int | BinCounts] | None = None
        self._returned: set[BinCounts] = set()

    def add_row(self, row: list[int], min_activity: int) -> None:
        """Require ``row * counts >= min_activity`` of all later vectors. Requires ``row >= 0``."""
        self._problem, self._stream = self._problem.add_row(row, min_activity, None), None

    def find_next_counts(self, max_cost: int) -> Task[BinCounts | None]:
        """Return a cheapest vector not yet returned, if it costs at most ``max_cost``."""
        self._stream = self._stream or iter_solutions(self._problem, self._costs, self._budget)
        while (counts := (yield from take_first(self._stream))) and sumprod(
            self._costs, counts
        ) <= max_cost:
            if counts not in self._returned:
                self._returned.add(counts)
                return counts
        return None


class BestFirstMaster:
    """Enumerates the vectors by best-first search. The methods are as for ``RestartingMaster``."""

    def __init__(
        self, costs: list[int], lower: list[int], upper: list[int], budget: Budget
    ) -> None:
        self._budget, self._lower = budget, lower
        # The search is over the counts above `lower`, and fixes the most expensive types first.
        self._order = sorted(
            [j for j in range(len(costs)) if lower[j] < upper[j]],
            key=costs.__getitem__,
            reverse=True,
        )
        self._costs = [costs[j] for j in self._order]
        self._ranges = [upper[j] - lower[j] for j in self._order]
        self._rows: list[tuple[list[int], int, list[_Knapsack]]] = []
        self._cost_bitsets = [1]  # of the last 0, 1, 2, ... types, while they are small
        max_sum = 0
        for cost, count in zip(reversed(self._costs), reversed(self._ranges)):
            if (max_sum := max_sum + cost * count) > _MAX_BITSET_COST:
                break
            budget.charge_work(estimate_add_multiples_work(max_sum, count))
            self._cost_bitsets.append(add_multiples(self._cost_bitsets[-1], cost, count, max_sum))
        self._row_work = _WORK_PER_ROW + (get_max_bit_length(costs) >> 6)
        # A node is its bound, its negated depth, its counts, and the number of rows in its bound.
        self._heap: list[tuple[int, int, BinCounts, int]] = [(sumprod(costs, lower), 0, (), 0)]
        self._base_cost = self._heap[0][0]

    def add_row(self, row: list[int], min_activity: int) -> None:
        """Require ``row * counts >= min_activity`` of all later vectors."""
        coefficients, knapsacks = [row[j] for j in self._order], []
        shift = 2 * get_max_bit_length(row)  # enough fraction bits to order all ratios exactly
        self._budget.charge_work(len(row) * (len(row) + 10) * (3 + (shift >> 6)))
        ranked = [j for j, coefficient in enumerate(coefficients) if coefficient]
        ranked.sort(key=lambda j: (self._costs[j] << shift) // coefficients[j])
        for depth in range(len(coefficients) + 1):
            suffix = [j for j in ranked if j >= depth]
            activities = accumulate([coefficients[j] * self._ranges[j] for j in suffix], initial=0)
            costs = accumulate([self._costs[j] * self._ranges[j] for j in suffix], initial=0)
            knapsacks.append(
                ([*activities], [*costs], [(coefficients[j], self._costs[j]) for j in suffix])
            )
        self._rows.append((coefficients, min_activity - sumprod(row, self._lower), knapsacks))

    def _compute_demands(self, counts: BinCounts) -> list[int]:
        self._budget.charge_work(len(self._rows) * (self._row_work + len(counts) // 2))
        return [rhs - sum(map(mul, row, counts)) for row, rhs, _ in self._rows]

    def _bound_remaining_cost(self, depth: int, demands: list[int], max_cost: int) -> int | None:
        """Bound the cost of the types from ``depth`` on. Return ``None`` above ``max_cost``."""
        self._budget.charge_work(_WORK_PER_NODE + self._row_work * len(demands))
        bound = 0
        for demand, (_, _, knapsacks) in zip(demands, self._rows):
            if demand > 0:
                activities, costs, types = knapsacks[depth]
                if demand > activities[-1]:
                    return None
                index = bisect_left(activities, demand)
                coefficient, cost = types[index - 1]
                row_bound = costs[index] - (activities[index] - demand) * cost // coefficient
                if row_bound > bound:
                    bound = row_bound
        if (type_count := len(self._costs) - depth) < len(self._cost_bitsets):
            sums = self._cost_bitsets[type_count] >> bound
            sums = sums & _ROUNDING_WINDOW or sums
            bound += (sums & -sums).bit_length() - 1
        return bound if bound <= max_cost else None

    def find_next_counts(self, max_cost: int) -> Task[BinCounts | None]:
        """Return a cheapest vector not yet returned, if it costs at most ``max_cost``."""
        heap, budget, row_count = self._heap, self._budget, len(self._rows)
        while heap and heap[0][0] <= max_cost:
            _, _, counts, bounded_rows = heappop(heap)
            depth, demands = len(counts), self._compute_demands(counts)
            cost = self._base_cost + sum(map(mul, self._costs, counts))
            nodes: Iterable[tuple[BinCounts, int, list[int]]]
            if bounded_rows < row_count:
                nodes = [(counts, cost, demands)]
            elif depth == len(self._order):
                result = self._lower[:]
                for j, count in zip(self._order, counts):
                    result[j] += count
                return tuple(result)
            else:
                column = [row[depth] for row, _, _ in self._rows]
                # Fewer bins leave some row a demand that the later types cannot meet.
                min_count = max(
                    [0]
                    + [
                        -((knapsacks[depth + 1][0][-1] - demand) // row[depth])
                        for demand, (row, _, knapsacks) in zip(demands, self._rows)
                        if row[depth]
                    ]
                )
                max_count = min(self._ranges[depth], (max_cost - cost) // self._costs[depth])
                nodes = (
                    (
                        (*counts, n),
                        cost + n * self._costs[depth],
                        [x - n * y for x, y in zip(demands, column)],
                    )
                    for n in range(min_count, max_count + 1)
                )
            for node_counts, node_cost, node_demands in nodes:
                bound = self._bound_remaining_cost(
                    len(node_counts), node_demands, max_cost - node_cost
                )
                if bound is not None:
                    heappush(heap, (node_cost + bound, -len(node_counts), node_counts, row_count))
            if budget.charge_and_should_yield(_WORK_PER_NODE):
                budget.require_subsolver_memory(len(heap) * _BYTES_PER_NODE)
                yield 0
        return None


def create_benders_master(
    costs: list[int], lower: list[int], upper: list[int], budget: Budget
) -> BendersMaster:
    """Return a master without rows. A type that costs nothing must have ``lower == upper``."""
    is_best_first = _MIN_TYPES <= len(costs) <= _MAX_TYPES and (
        prod([high - low for low, high in zip(lower, upper) if high - low > _MAX_SMALL_COUNT])
        <= _MAX_LARGE_COMBINATIONS
    )
    return (BestFirstMaster if is_best_first else RestartingMaster)(costs, lower, upper, budget)
