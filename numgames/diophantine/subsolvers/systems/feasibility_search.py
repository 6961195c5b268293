"""A primal heuristic that ignores the objective to find a first incumbent."""

from numgames.diophantine.model.objective import Objective
from numgames.diophantine.model.problem import PresolvedProblem
from numgames.diophantine.model.search import SearchFunction, SearchStream
from numgames.runtime.budget import Budget
from numgames.runtime.streams import take_first


def search_feasible_solution(
    search: SearchFunction, problem: PresolvedProblem, objective: Objective, budget: Budget
) -> SearchStream:
    """Yield one feasible segment. If there is none, raise the dual bound above the cutoff."""
    if segment := (yield from take_first(search(problem, None, budget))):
        yield segment
    else:
        objective.raise_dual_bound(objective.get_cutoff_bound() + 1)
