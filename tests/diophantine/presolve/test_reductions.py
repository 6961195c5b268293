"""Presolve and postsolve against exhaustive enumeration."""

import random
from itertools import product

import pytest

from tests.support.seeds import annotate_failure
from tests.support.subsolvers import enumerate_solutions, generate_problem, presolve_problem


def iter_postsolved_solutions(result):
    """Yield each solution of ``result.problem``, with every value of the removed empty columns."""
    domains = [range(upper_bound + 1) for _, upper_bound in result.empty_columns]
    for presolved_point in enumerate_solutions(result.problem.convert_to_problem()):
        for values in product(*domains):
            point = result.postsolve(presolved_point)
            for (index, _), value in zip(result.empty_columns, values):
                point[index] += value
            yield tuple(point)


@pytest.mark.parametrize("keep_empty_columns", [False, True])
def test_presolve_preserves_the_solution_set(keep_empty_columns):
    rng = random.Random(seed := 6)
    for _ in range(500):
        problem = generate_problem(rng, None)
        with annotate_failure(seed, problem):
            result = presolve_problem(problem, keeps_empty_columns=keep_empty_columns)
            actual = sorted(iter_postsolved_solutions(result)) if result else []
            assert actual == enumerate_solutions(problem)
