"""Pattern enumeration by reduced cost, and the integer program over the enumerated patterns.

The cost of a partition is at least the LP bound plus the reduced costs of its patterns. So once the
pool has every pattern whose reduced cost is within the gap between the LP bound and the cutoff
bound, it has the patterns of every improving partition.
"""

from collections.abc import Iterator, Sequence

from numgames.arithmetic.vectors import sumprod
from numgames.diophantine.model.problem import Problem
from numgames.partitioning.model import (
    CostTiers,
    ItemCounts,
    LoadBounds,
    Partition,
    PartitionProblem,
    compute_partition_cost,
    merge_counts,
)
from numgames.partitioning.patterns.column_generation import MasterProblem
from numgames.partitioning.patterns.pattern_enumeration import PatternEnumerator, PricedPattern
from numgames.partitioning.searches import iter_solutions
from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_integer_bytes
from numgames.runtime.incumbent import Incumbent
from numgames.runtime.streams import Task, take_first


class PatternPool:
    """The patterns for each load bounds, enumerated lazily by ascending price.

    ``prices`` has one value per size. ``price_bounds[bounds]`` is a lower bound on the price of the
    patterns not yet enumerated; the key is removed when there are none.
    """

    __slots__ = ("_budget", "_problem", "_streams", "enumerator", "patterns", "price_bounds")

    def __init__(self, problem: PartitionProblem, prices: list[int], budget: Budget) -> None:
        budget.charge_work(3 * len(problem.part_counts) * len(prices))
        self._problem, self._budget = problem, budget
        self.enumerator = PatternEnumerator(problem, prices, budget)
        # A stream holds several values per size, so each is created on first use.
        self._streams: dict[LoadBounds, Iterator[int | PricedPattern]] = {}
        self.patterns: dict[LoadBounds, list[ItemCounts]] = {
            bounds: [] for bounds in problem.part_counts
        }
        self.price_bounds: dict[LoadBounds, int] = {}

    def add_patterns(
        self, bounds: LoadBounds, max_count: int, max_price: int | None = None
    ) -> Task[None]:
        """Add up to ``max_count`` patterns. Stop above ``max_price``, or at a bound-only entry."""
        if bounds not in self._streams:
            self._streams[bounds] = self.enumerator.iter_patterns(self._problem, bounds)
        for _ in range(max_count):
            if not (entry := (yield from take_first(self._streams[bounds]))):
                self.price_bounds.pop(bounds, None)
                return
            price, pattern = entry
            self.price_bounds[bounds] = price
            if pattern is None or (max_price is not None and price > max_price):
                return
            self.patterns[bounds].append(pattern)

    def solve_integer_master(
        self, tiers: CostTiers, cutoff_bound: int, artificial_costs: dict[LoadBounds, int]
    ) -> Task[Partition | None]:
        """Return a minimum-cost partition into pooled patterns, if it is within the cutoff bound.

        Each entry of ``artificial_costs`` adds a column that covers a part without using items.
        Such parts are omitted from the result.
        """
        part_counts = self._problem.part_counts
        pooled = [(bounds, pattern) for bounds in part_counts for pattern in self.patterns[bounds]]
        columns: Partition = pooled + [(bounds, {}) for bounds in artificial_costs]
        supplies = self._problem.items
        if tiers:  # a size needs a row only if the demand can exceed its first cost tier
            demands = merge_counts(
                (size, count * part_counts[bounds])
                for bounds, pattern in pooled
                for size, count in pattern.items()
            )
            supplies = {
                size: tiers[size][0][1] for size in demands if demands[size] > tiers[size][0][1]
            }
        # Each further cost tier is a variable that increases the supply of its size.
        extra_tiers = [(size, *tier) for size in supplies for tier in tiers.get(size, [])[1:]]
        entry_count = (len(supplies) + len(part_counts) + 1) * (len(columns) + len(extra_tiers))
        yield from self._budget.wait_and_charge(
            2 * entry_count + 30 * len(columns), entry_count * estimate_integer_bytes(0)
        )
        rows = [
            [int(column_bounds == bounds) for column_bounds, _ in columns] + [0] * len(extra_tiers)
            for bounds in part_counts
        ]
        for size in supplies:
            tier_entries = [-(tier_size == size) for tier_size, _, _ in extra_tiers]
            rows.append([pattern.get(size, 0) for _, pattern in columns] + tier_entries)
        row_upper = [*part_counts.values(), *supplies.values()]
        row_lower: Sequence[int | None] = row_upper
        upper = [part_counts[bounds] for bounds, _ in columns] + [n for _, _, n in extra_tiers]
        costs = []
        if tiers:
            row_lower = [*part_counts.values(), *[None] * len(supplies)]
            costs = [
                sum([tiers[size][0][0] * count for size, count in pattern.items()])
                for _, pattern in pooled
            ]
            costs += artificial_costs.values()
            costs += [cost - tiers[size][0][0] for size, cost, _ in extra_tiers]
        # Break ties in favor of the fewest artificial columns.
        weight = sum(part_counts[bounds] for bounds in artificial_costs) + 1
        objective = [weight * c + (len(pooled) <= j < len(columns)) for j, c in enumerate(costs)]
        master = Problem(rows, row_lower, row_upper, [0] * len(upper), upper)
        solution = yield from take_first(iter_solutions(master, objective, self._budget))
        if solution is None or (sumprod(costs, solution) if costs else 0) > cutoff_bound:
            return None
        return [part for part, multiplicity in zip(pooled, solution) for _ in range(multiplicity)]


def close_gap(
    problem: PartitionProblem,
    cost_tiers: CostTiers,
    lp: MasterProblem,
    incumbent: Incumbent[Partition],
    budget: Budget,
) -> Task[None]:
    """Improve ``incumbent`` until it is optimal or ``problem`` is proven infeasible."""
    pool, min_prices = PatternPool(problem, lp.duals, budget), lp.min_prices
    for _, bounds, pattern in lp.get_support():
        pool.patterns[bounds].append(pattern)
    while (gap := lp.scale * incumbent.get_cutoff_bound() - lp.dual_bound) >= 0:
        for bounds, patterns in pool.patterns.items():
            yield from pool.add_patterns(bounds, 2 * len(patterns) + 1, min_prices[bounds] + gap)
        if partition := (
            yield from pool.solve_integer_master(cost_tiers, incumbent.get_cutoff_bound(), {})
        ):
            incumbent.try_solution(partition, compute_partition_cost(partition, cost_tiers))
            if not cost_tiers:
                return
        gap = lp.scale * incumbent.get_cutoff_bound() - lp.dual_bound
        if all(price > min_prices[bounds] + gap for bounds, price in pool.price_bounds.items()):
            return
