"""Merging duplicate columns against exhaustive enumeration."""

import random
from functools import partial
from math import sumprod

from numgames.diophantine.model.problem import Problem
from numgames.diophantine.presolve.duplicate_columns import merge_duplicate_columns
from numgames.runtime.budget import Budget
from tests.support.seeds import annotate_failure
from tests.support.subsolvers import enumerate_solutions


def enumerate_with_finite_bounds(problem):
    """Return all solutions, given that no variable can exceed its lower bound by more than 4."""
    upper = [
        lower + 4 if upper is None else upper
        for lower, upper in zip(problem.variable_lower, problem.variable_upper)
    ]
    return enumerate_solutions(
        Problem(problem.rows, problem.row_lower, problem.row_upper, problem.variable_lower, upper)
    )


def evaluate_objectives(objectives, point):
    return [sumprod(costs, point) for costs in objectives]


def test_merging_preserves_the_lexicographic_optimum():
    rng, merged_count = random.Random(seed := 8), 0
    for _ in range(600):
        variable_count = rng.randint(2, 5)
        rows = [rng.choices([1, 2], k=variable_count) for _ in range(rng.randint(1, 2))]
        objectives = [rng.choices([-1, 2], k=variable_count) for _ in range(rng.randint(0, 2))]
        lower = rng.choices([-1, 0, 0, 1], k=variable_count)
        upper = [rng.choice([None, bound, bound + 1, bound + 2]) for bound in lower]
        row_upper = [sumprod(row, lower) + rng.randint(0, 4) for row in rows]
        problem = Problem(rows, [bound - 1 for bound in row_upper], row_upper, lower, upper)
        with annotate_failure(seed, (problem, objectives)):
            if merged := merge_duplicate_columns(problem, objectives, Budget(None)):
                merged_count += 1
                solutions = enumerate_with_finite_bounds(problem)
                merged_solutions = enumerate_with_finite_bounds(merged.problem)
                merged_solutions.sort(key=partial(evaluate_objectives, merged.objectives))
                postsolved = [tuple(merged.postsolve(list(point))) for point in merged_solutions]
                assert set(postsolved) <= set(solutions)
                evaluate = partial(evaluate_objectives, objectives)
                assert list(map(evaluate, postsolved[:1])) == sorted(map(evaluate, solutions))[:1]
                for point, original in zip(merged_solutions, postsolved) if objectives else ():
                    merged_cost = sumprod(merged.objectives[0], point)
                    assert sumprod(objectives[0], original) == merged_cost + merged.objective_offset
    assert merged_count > 200
