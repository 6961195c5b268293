"""A subsolver's view of the objective: its own costs, and the shared bounds in those units."""

from typing import Protocol

from numgames.runtime.incumbent import Incumbent


class BoundSource(Protocol):
    """The owner of the bounds: an ``Incumbent``, a ``SolutionPool`` or another ``Objective``."""

    def get_cutoff_bound(self) -> int:
        """Return the greatest cost of a solution that is still of use. It never rises."""

    def raise_dual_bound(self, bound: int) -> None:
        """Record that no solution within the cutoff bound costs less than ``bound``."""


class Objective:
    """Costs for a subsolver's variables. It may skip any solution above the cutoff bound.

    For each feasible ``x``, ``costs @ x <= (scale * source_cost + offset) // divisor``, where
    ``source_cost`` is the cost of ``x`` in the source's units. So the source's cutoff bound
    carries over to ``costs``, and a dual bound on ``costs`` carries back.

    ``requires_improvement`` means that each solution lowers the cutoff bound below its own cost,
    as in optimization. In k-best enumeration it does not.
    """

    __slots__ = (
        "_divisor",
        "_is_subproblem",
        "_offset",
        "_scale",
        "_source",
        "costs",
        "requires_improvement",
    )

    def __init__(
        self,
        costs: list[int],
        source: BoundSource,
        requires_improvement: bool = False,
        scale: int = 1,
        offset: int = 0,
        divisor: int = 1,
    ) -> None:
        self.costs, self._source, self.requires_improvement = costs, source, requires_improvement
        self._scale, self._offset, self._divisor = scale, offset, divisor
        self._is_subproblem = False

    def get_cutoff_bound(self) -> int:
        """Return the greatest value of ``costs @ x`` that is still of use. It never rises."""
        return (self._scale * self._source.get_cutoff_bound() + self._offset) // self._divisor

    def raise_dual_bound(self, bound: int) -> None:
        """Record that no solution within the cutoff bound has ``costs @ x < bound``."""
        if not self._is_subproblem:
            self._source.raise_dual_bound(-((self._offset - bound * self._divisor) // self._scale))

    def rescale(self, costs: list[int], scale: int = 1, offset: int = 0) -> Objective:
        """Return a view for other costs, which total at most ``scale`` times these plus offset."""
        return Objective(costs, self, self.requires_improvement, scale, offset)

    def restrict_to_subproblem(self, costs: list[int], offset: int) -> Objective:
        """Return a view for a subset of the solutions, whose dual bounds hold for no others."""
        objective = self.rescale(costs, offset=offset)
        objective._is_subproblem = True
        return objective


def create_zero_objective(variable_count: int) -> Objective:
    """Return an objective under which every solution is within the cutoff bound."""
    source = Incumbent[None]()
    source.set_initial_cutoff(0)
    return Objective([0] * variable_count, source)
