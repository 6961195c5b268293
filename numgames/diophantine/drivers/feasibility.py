"""Finding one solution."""

from numgames.diophantine.drivers.pipeline import run_root_stages, run_search_stages
from numgames.diophantine.drivers.single_row.feasibility import (
    try_solve,
)
from numgames.diophantine.model.problem import Problem
from numgames.diophantine.single_row.limits import UNSOLVED
from numgames.runtime.budget import Budget
from numgames.runtime.incumbent import Incumbent
from numgames.runtime.streams import Task


def find_solution(problem: Problem, budget: Budget) -> Task[list[int] | None]:
    """Return a solution, or ``None`` if the problem is infeasible."""
    incumbent: Incumbent[list[int]] = Incumbent()
    status, problem, _ = run_root_stages(problem, [], incumbent, budget)
    if not status.is_proven:
        if (stage_result := try_solve(problem, budget)) is UNSOLVED:
            yield from run_search_stages(problem, None, incumbent, budget)
        elif stage_result is not None:
            incumbent.try_solution(stage_result)
    solution: list[int] | None = incumbent.get_result()
    return solution


def require_infeasible(problem: Problem, message: str, budget: Budget) -> Task[None]:
    """Raise ``ValueError`` unless the problem is infeasible, as it then has no finite result."""
    if (yield from find_solution(problem, budget)) is not None:
        raise ValueError(message) from None
