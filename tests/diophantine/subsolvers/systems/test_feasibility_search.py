"""The feasibility search, which ignores the costs, against exhaustive enumeration."""

import random

from numgames.diophantine.model.objective import Objective
from numgames.diophantine.model.rows import compute_activity_bounds
from numgames.diophantine.subsolvers.systems.feasibility_search import search_feasible_solution
from numgames.runtime.budget import Budget
from numgames.runtime.incumbent import Incumbent
from numgames.runtime.streams import iter_results
from tests.support.seeds import annotate_failure
from tests.support.subsolvers import (
    has_rows,
    iter_presolved_cases,
    list_segment_points,
    search_nested_problem,
)


def test_feasibility_search_finds_a_solution_or_closes_the_gap():
    seed, rng, outcomes = 5, random.Random(3), set()
    for problem, solutions in iter_presolved_cases(seed, 300, has_rows):
        costs, budget = [rng.randint(-9, 9) for _ in problem.upper_bounds], Budget(None)
        incumbent = Incumbent()
        incumbent.set_initial_cutoff(compute_activity_bounds(costs, problem.upper_bounds)[1])
        objective = Objective(costs, incumbent, True)
        with annotate_failure(seed, (problem, costs)):
            stream = search_feasible_solution(search_nested_problem, problem, objective, budget)
            segments = list(iter_results(stream, budget))
            assert (len(segments), incumbent.is_gap_closed()) == (bool(solutions), not solutions)
            assert all(set(list_segment_points(each)) <= set(solutions) for each in segments)
        outcomes.add(bool(solutions))
    assert outcomes == {False, True}
