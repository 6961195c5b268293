"""The response of the depth-first search to a decreasing cutoff bound."""

import random

from numgames.diophantine.model.objective import Objective
from numgames.diophantine.model.problem import PresolvedProblem
from numgames.diophantine.subsolvers.knapsack.depth_first import search_depth_first
from numgames.runtime.budget import Budget
from numgames.runtime.incumbent import Incumbent


def test_search_ends_if_the_cutoff_bound_falls_below_the_lp_bound_at_a_yield_point():
    row = random.Random(3).sample(range(10**9, 10**10), 12)
    problem = PresolvedProblem([row], [sum(row)], [sum(row)], [3] * 12)
    incumbent = Incumbent()
    incumbent.set_initial_cutoff(36)
    search = search_depth_first(problem, Objective([1] * 12, incumbent), Budget(None))
    assert next(search) == 0
    incumbent.set_initial_cutoff(0)
    assert list(search) == []
