"""The best known solution of a minimization, with the bounds on its optimum."""

from collections.abc import Callable
from enum import Enum, auto
from typing import Any

from numgames.errors import TooHardError
from numgames.runtime.budget import Budget
from numgames.runtime.streams import Task, run_to_completion


class SolveStatus(Enum):
    """What a stage of a solver has established. Without an objective, any solution is optimal."""

    OPTIMAL = auto()
    INFEASIBLE = auto()
    FEASIBLE = auto()  # there is an incumbent, which may not be optimal
    UNKNOWN = auto()

    @property
    def is_proven(self) -> bool:
        """Whether no further search is needed."""
        return self is SolveStatus.OPTIMAL or self is SolveStatus.INFEASIBLE


def _return_unchanged(value: Any) -> Any:
    return value


class Incumbent[Solution]:
    """The state that all subsolvers of one minimization share. Objectives are integers.

    ``cutoff_bound`` is inclusive: only a solution whose objective is at most that is of use. It
    never rises once there is a ``solution``. No solution has an objective below ``dual_bound``.
    All four attributes refer to the current variables and the current lexicographic objective.

    :param convert_solution: Maps a postsolved solution to the API function's result.
    :param convert_objective: Maps the first objective to the caller's units. It must be monotone,
        as it maps the dual bound too.
    """

    __slots__ = (
        "_convert_objective",
        "_first_optimum",
        "_objective_offset",
        "_postsolve_stack",
        "cutoff_bound",
        "dual_bound",
        "objective",
        "solution",
    )

    def __init__(
        self,
        convert_solution: Callable[[Any], Any] = _return_unchanged,
        convert_objective: Callable[[int], Any] = _return_unchanged,
    ) -> None:
        self.solution: Solution | None = None
        self.objective: int | None = None
        self.cutoff_bound: int | None = None
        self.dual_bound: int | None = None
        self._postsolve_stack = [convert_solution]
        self._convert_objective = convert_objective
        self._objective_offset = 0  # the original first objective minus the current one
        self._first_optimum: int | None = None  # set once a later objective is the current one

    def try_solution(self, solution: Solution, objective: int = 0) -> bool:
        """Keep a feasible solution if it is within the cutoff bound, and return whether it is."""
        if self.cutoff_bound is not None and objective > self.cutoff_bound:
            return False
        self.solution, self.objective, self.cutoff_bound = solution, objective, objective - 1
        return True

    def get_cutoff_bound(self) -> int:
        """Return ``cutoff_bound``, which a solution or ``set_initial_cutoff`` must have set."""
        assert self.cutoff_bound is not None
        return self.cutoff_bound

    def set_initial_cutoff(self, max_objective: int) -> None:
        """Set the cutoff bound to an upper bound on the optimum, unless there is a solution."""
        if self.objective is None:
            self.cutoff_bound = max_objective

    def raise_dual_bound(self, bound: int) -> None:
        """Record that no solution within the cutoff bound has an objective below ``bound``."""
        if self.cutoff_bound is not None and bound > self.cutoff_bound:
            bound = self.cutoff_bound + 1
        if self.dual_bound is None or bound > self.dual_bound:
            self.dual_bound = bound

    def is_gap_closed(self) -> bool:
        """Return whether the dual bound proves that no solution is within the cutoff bound."""
        dual_bound, cutoff_bound = self.dual_bound, self.cutoff_bound
        return dual_bound is not None and cutoff_bound is not None and dual_bound > cutoff_bound

    def get_status(self, *, is_search_complete: bool) -> SolveStatus:
        """Return the status after a search."""
        if self.objective is None:
            return SolveStatus.INFEASIBLE if is_search_complete else SolveStatus.UNKNOWN
        return SolveStatus.OPTIMAL if is_search_complete else SolveStatus.FEASIBLE

    def push_postsolve(self, postsolve: Callable[[Any], Any], objective_offset: int = 0) -> None:
        """Switch to the variables of a reduced problem, and discard what is known of the old ones.

        ``postsolve`` maps a solution back, which adds ``objective_offset`` to its first objective.
        """
        self._postsolve_stack.append(postsolve)
        self._objective_offset += objective_offset
        self.solution = self.objective = self.cutoff_bound = self.dual_bound = None

    def start_next_objective(self, objective: int) -> None:
        """Move on from an optimal ``solution`` to the next objective, given its value there."""
        if self._first_optimum is None:
            self._first_optimum = self.objective
        self.objective, self.cutoff_bound, self.dual_bound = objective, objective - 1, None

    def get_result(self) -> Any:
        """Return the solution in the form that the API function returns, or ``None``."""
        if self.objective is None:
            return None
        result = self.solution
        for postsolve in reversed(self._postsolve_stack):
            result = postsolve(result)
        return result

    def get_reported_objective(self) -> Any:
        """Return the solution's first objective in the caller's units, or ``None``."""
        return self._report_value(self.objective)

    def get_reported_bound(self) -> Any:
        """Return the dual bound on the first objective in the caller's units, or ``None``."""
        return self._report_value(self.dual_bound)

    def _report_value(self, current_value: int | None) -> Any:
        value = current_value if self._first_optimum is None else self._first_optimum
        return None if value is None else self._convert_objective(value + self._objective_offset)


def run_minimization(task: Task[object], incumbent: Incumbent[Any], budget: Budget) -> Any:
    """Run an API function's task, and return the incumbent's result.

    Progress reports describe this incumbent, and a ``TooHardError`` gets its ``best`` and
    ``bound`` from it. The incumbents of nested searches are never reported.
    """
    budget.incumbent = incumbent
    try:
        run_to_completion(task, budget)
    except TooHardError as error:
        error.best, error.bound = incumbent.get_result(), incumbent.get_reported_bound()
        raise
    return incumbent.get_result()
