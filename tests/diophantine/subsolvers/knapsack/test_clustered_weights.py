"""Both knapsack searches against exhaustive enumeration, on weights that share a residue."""

import random
from math import sumprod

import pytest

from numgames.diophantine.model.objective import Objective
from numgames.diophantine.model.problem import PresolvedProblem
from numgames.diophantine.subsolvers.knapsack.cardinality_search import search_by_cardinality
from numgames.diophantine.subsolvers.knapsack.depth_first import search_depth_first
from numgames.runtime.budget import Budget
from numgames.runtime.incumbent import Incumbent
from numgames.runtime.streams import iter_results
from tests.support.seeds import annotate_failure
from tests.support.subsolvers import enumerate_solutions, list_segment_points


def generate_clustered_problem(rng):
    residue = rng.choice([0, 9])
    row = [10 * k + residue for k in range(4, 9)] + rng.sample(range(-20, 40), 2) + [7]
    rng.shuffle(row)
    upper_bounds = rng.choices([1, 1, 1, 3], k=len(row))
    rhs = sumprod(row, [rng.randint(0, bound) for bound in upper_bounds]) + rng.randrange(2)
    return PresolvedProblem([row], [rhs - rng.randrange(2)], [rhs], upper_bounds)


@pytest.mark.usefixtures("patch_thresholds")
@pytest.mark.parametrize("search", [search_by_cardinality, search_depth_first])
def test_search_yields_every_solution_within_the_cutoff_bound(search):
    rng = random.Random(seed := 1)
    for _ in range(60):
        problem, budget, incumbent = generate_clustered_problem(rng), Budget(None), Incumbent()
        costs = rng.choices(range(-3, 9), k=problem.variable_count)
        incumbent.set_initial_cutoff(cutoff_bound := rng.randint(0, 25))
        with annotate_failure(seed, (problem, costs, cutoff_bound)):
            segments = iter_results(search(problem, Objective(costs, incumbent), budget), budget)
            actual = {point for segment in segments for point in list_segment_points(segment)}
            solutions = set(enumerate_solutions(problem.convert_to_problem()))
            assert (
                {x for x in solutions if sumprod(costs, x) <= cutoff_bound} <= actual <= solutions
            )
