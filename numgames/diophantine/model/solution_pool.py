"""The k best solutions seen so far, whose cutoff bound prunes all subsolvers of a portfolio."""

from heapq import heappush, heappushpop

from numgames.arithmetic.vectors import sumprod
from numgames.diophantine.model.segments import SolutionSegment
from numgames.runtime.budget import Budget

_WORK_PER_CANDIDATE = 25  # plus one unit per variable


class SolutionPool:
    """Up to ``capacity`` best solutions with ``min_cost <= cost <= cutoff_bound``."""

    __slots__ = ("_budget", "_capacity", "_costs", "_cutoff_bound", "_heap", "_min_cost", "_seen")

    def __init__(
        self, costs: list[int], capacity: int, min_cost: int, cutoff_bound: int, budget: Budget
    ) -> None:
        self._costs, self._capacity, self._budget = costs, capacity, budget
        self._min_cost, self._cutoff_bound = min_cost, cutoff_bound
        self._heap: list[tuple[int, tuple[int, ...]]] = []  # negated costs: the worst is on top
        self._seen: set[tuple[int, ...]] = set()  # the solutions in the heap

    def get_cutoff_bound(self) -> int:
        """Return the greatest cost of a solution that could still enter the pool."""
        return self._cutoff_bound

    def raise_dual_bound(self, bound: int) -> None:
        """Ignore a dual bound: the pool needs the solutions above it too."""

    def list_ranked(self) -> list[tuple[int, tuple[int, ...]]]:
        """Return ``(cost, solution)`` pairs, by increasing cost."""
        return sorted([(-negated_cost, solution) for negated_cost, solution in self._heap])

    def try_segment(self, segment: SolutionSegment) -> None:
        """Add those of the segment's solutions that belong in the pool."""
        costs, candidate_work = self._costs, _WORK_PER_CANDIDATE + len(segment.start)
        self._budget.charge_work(candidate_work)
        candidates = segment.sort_by_cost(costs).drop_costs_below(costs, self._min_cost)
        for solution in candidates.iter_solutions() if candidates else ():
            if (cost := sumprod(costs, solution)) > self._cutoff_bound:
                break
            self._budget.charge_work(candidate_work)
            if solution in self._seen:
                continue
            self._seen.add(solution)
            if len(self._heap) < self._capacity:
                heappush(self._heap, (-cost, solution))
            else:
                self._seen.remove(heappushpop(self._heap, (-cost, solution))[1])
            if len(self._heap) == self._capacity:
                self._cutoff_bound = -self._heap[0][0] - 1
