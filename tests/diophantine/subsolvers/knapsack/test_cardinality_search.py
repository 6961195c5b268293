"""The response of the cardinality search to a decreasing cutoff bound."""

import random

from numgames.diophantine.model.objective import Objective
from numgames.diophantine.model.problem import PresolvedProblem
from numgames.diophantine.model.segments import SolutionSegment
from numgames.diophantine.subsolvers.knapsack.cardinality_search import search_by_cardinality
from numgames.runtime.budget import Budget
from numgames.runtime.incumbent import Incumbent


def test_search_obeys_a_cutoff_bound_that_decreased_at_a_yield_point():
    # Five coefficients sum to rhs. Proving that no four do takes several time slices.
    row = random.Random(3).sample(range(10**9, 2 * 10**9), 40)
    rhs = sum(sorted(row)[5:10])
    problem = PresolvedProblem([row], [rhs], [rhs], [1] * 40)

    def find_first_solution(decreased_cutoff_bound):
        incumbent = Incumbent()
        incumbent.set_initial_cutoff(40)
        objective = Objective([1] * 40, incumbent)
        for item in search_by_cardinality(problem, objective, Budget(None)):
            if isinstance(item, SolutionSegment):
                return item.start
            if item == 0:
                incumbent.set_initial_cutoff(decreased_cutoff_bound)
        return None

    assert sum(find_first_solution(5)) == 5
    assert find_first_solution(4) is None
    assert find_first_solution(3) is None
