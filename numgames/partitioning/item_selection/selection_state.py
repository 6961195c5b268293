"""The state that the subsolvers of a selection problem share."""

from typing import NamedTuple

from numgames.partitioning.model import (
    CostTiers,
    ItemCounts,
    Partition,
    PartitionProblem,
    compute_partition_cost,
)
from numgames.runtime.budget import Budget
from numgames.runtime.incumbent import Incumbent


class PriceCut(NamedTuple):
    """The inequality that the ``prices`` of the assigned items sum to at least ``min_total``."""

    prices: dict[int, int]  # by size
    min_total: int

    def is_violated(self, items: ItemCounts) -> bool:
        """Return whether the inequality proves that ``items`` cannot be partitioned."""
        return sum([self.prices[size] * count for size, count in items.items()]) < self.min_total


class SelectionState:
    """A partitioning problem in which items may stay unassigned, with its incumbent.

    The objective is the cost of the assigned items. Unless ``unmatched_cost`` is ``None``, a
    partition may omit parts at that cost each, which must exceed any difference in item costs.
    """

    __slots__ = ("budget", "cost_tiers", "cuts", "incumbent", "problem", "unmatched_cost")

    def __init__(
        self,
        problem: PartitionProblem,
        cost_tiers: CostTiers,
        unmatched_cost: int | None,
        incumbent: Incumbent[Partition],
        budget: Budget,
    ) -> None:
        self.problem, self.cost_tiers, self.unmatched_cost = problem, cost_tiers, unmatched_cost
        self.incumbent, self.budget = incumbent, budget
        self.cuts: list[PriceCut] = []  # every feasible selection of items satisfies these

    def list_min_costs(self) -> list[int]:
        """Return the cost of the first tier of each size."""
        return [self.cost_tiers[size][0][0] for size in self.problem.items]

    def list_tiers(self) -> list[tuple[int, int, int]]:
        """Return ``(size, cost, count)`` of each tier, by descending size and ascending cost."""
        self.budget.charge_work(2 * len(self.problem.items))
        tiers = self.cost_tiers
        return [(size, cost, count) for size in self.problem.items for cost, count in tiers[size]]

    def try_partition(self, partition: Partition) -> bool:
        """Offer a feasible partition to the incumbent, and return whether it is an improvement."""
        cost = compute_partition_cost(partition, self.cost_tiers)
        cost += (self.unmatched_cost or 0) * (self.problem.count_parts() - len(partition))
        return self.incumbent.try_solution(partition, cost)
