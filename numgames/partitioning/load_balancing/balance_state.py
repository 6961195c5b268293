"""The state that the subsolvers of load balancing share."""

from numgames.partitioning.bounds import HeavyGroup
from numgames.partitioning.model import ItemCounts, LoadBounds, PartitionProblem, compute_load
from numgames.runtime.budget import Budget
from numgames.runtime.incumbent import Incumbent

_WORK_PER_PART = 8


class BalanceState:
    """An instance of load balancing, its current objective, and its best parts.

    The first objective is the maximum load. The second is the negated minimum load, with
    ``max_load`` as a constraint. ``parts`` has the incumbent's objective, but local search may have
    moved it on a plateau. Neither the list nor its elements are ever mutated.
    """

    __slots__ = (
        "budget",
        "fixed_parts",
        "group",
        "incumbent",
        "item_count",
        "items",
        "max_items",
        "max_load",
        "min_items",
        "parts",
        "total",
    )

    def __init__(
        self,
        items: ItemCounts,
        fixed_parts: list[ItemCounts],
        item_limits: tuple[int, int],
        incumbent: Incumbent[list[ItemCounts]],
        budget: Budget,
    ) -> None:
        self.items, self.incumbent, self.budget = items, incumbent, budget
        self.item_count, self.total = sum(items.values()), compute_load(items)
        self.group: HeavyGroup | None = None  # the one that bounds the current objective best
        self.min_items, self.max_items = item_limits
        self.fixed_parts = fixed_parts  # by presolve; `items` and `parts` exclude them
        self.parts: list[ItemCounts] = []
        self.max_load: int | None = None  # set for the second objective

    def start_min_load_objective(self) -> None:
        """Move on to the second objective, once the maximum load is optimal."""
        self.max_load = self.incumbent.objective
        self.incumbent.solution = parts = self.fixed_parts + self.parts
        self.incumbent.start_next_objective(-min(map(compute_load, parts)))

    def get_load_bounds(self, objective: int) -> LoadBounds:
        """Return the load bounds under which the current objective is at most ``objective``."""
        return (0, objective) if self.max_load is None else (-objective, self.max_load)

    def build_problem(self, objective: int) -> PartitionProblem:
        """Return the problem of attaining ``objective`` or less."""
        part_counts = {self.get_load_bounds(objective): len(self.parts)}
        return PartitionProblem(self.items, part_counts, self.max_items, self.min_items)

    def try_parts(self, parts: list[ItemCounts]) -> None:
        """Make ``parts`` the current solution, unless its objective is worse."""
        all_parts = self.fixed_parts + parts
        loads = map(compute_load, all_parts)
        objective = max(loads) if self.max_load is None else -min(loads)
        self.incumbent.try_solution(all_parts, objective)
        if objective == self.incumbent.objective:
            self.parts = parts
        self.budget.charge_work(len(self.items) + _WORK_PER_PART * len(all_parts))
