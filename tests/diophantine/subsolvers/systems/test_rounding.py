"""The rounding heuristic against exhaustive enumeration."""

import random
from math import sumprod

from numgames.diophantine.model.problem import PresolvedProblem
from numgames.diophantine.subsolvers.systems.rounding import RoundingHeuristic
from numgames.runtime.budget import Budget
from numgames.runtime.streams import run_to_completion
from tests.support.seeds import annotate_failure
from tests.support.subsolvers import has_rows, iter_presolved_cases


def round_relaxation(problem, costs):
    budget = Budget(None)
    relaxation = problem.build_lp_relaxation(costs, budget)
    if not run_to_completion(relaxation.solve(), budget):
        return None
    return RoundingHeuristic(problem, costs, budget).find_solution(relaxation)


def test_rounded_points_are_feasible_and_often_optimal():
    rng, optimal_count = random.Random(seed := 1), 0
    for problem, solutions in iter_presolved_cases(seed, 200, has_rows):
        costs = rng.choices(range(-9, 10), k=problem.variable_count)
        with annotate_failure(seed, (problem, costs)):
            if point := round_relaxation(problem, costs):
                assert tuple(point) in solutions
                optimal_count += sumprod(costs, point) == min(sumprod(costs, x) for x in solutions)
    assert optimal_count > 60


def test_slack_left_by_rounding_is_filled():
    problem = PresolvedProblem([[10, 3]], [0], [27], [5, 5])
    assert round_relaxation(problem, [-10, -2]) == [2, 2]
