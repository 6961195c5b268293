"""Enumeration is lazy, complete and free of duplicates."""

from itertools import islice
from math import sumprod
from random import Random

import pytest

import numgames as ng
from tests.support import oracles
from tests.support.instances import generate_integers
from tests.support.seeds import annotate_failure

MAX_WORK = 10**7


@pytest.mark.parametrize(
    ("row", "target", "upper"),
    [
        ([10**9 + 7, 10**9 + 9], 10**40, None),
        ([0, 0, 5], 10, 10**30),
        ([11, 13, 17, 19, 23], 10**30, None),
        (range(1000, 1200), 110_000, 1),
    ],
)
def test_enumeration_is_lazy(row, target, upper):
    iterator = ng.diophantine_solutions(row, target, upper=upper, max_work=10**6)
    solutions = list(islice(iterator, 500))
    assert len(set(solutions)) == 500
    assert all(sumprod(row, x) == target and min(x) >= 0 for x in solutions)


def test_first_solution_needs_about_the_work_of_one_solve():
    rng = Random(1)
    row = [rng.getrandbits(2300) for _ in range(20)]
    solutions = ng.diophantine_solutions(row, ng.AtMost(sum(row)), upper=3, max_work=10**6)
    assert sumprod(row, next(solutions)) <= sum(row)


def test_solutions_from_interleaved_subsolvers_are_deduplicated():
    row = generate_integers(Random(2), 30, 10**4, 2 * 10**4)
    rows, targets = [row, range(30)], [ng.Between(sum(row[:6]), sum(row[:6]) + 2), ng.AtMost(130)]
    solutions = list(ng.diophantine_solutions(rows, targets, upper=1))
    solution_count = ng.diophantine_count(rows, targets, upper=1)
    assert len(solutions) == len(set(solutions)) == solution_count > 20


def test_enumeration_completes_when_a_subsolver_stalls_after_one_solution():
    row = [-3, 37, -31, 45, 16, 30, -40, 30, 1, -7, 58, -50, 19, 86, -50, 62, 18, 45, -94, -51]
    row += [60, 38, 4, -26, -30, -53, 50, 2, 70, 10, -37, -7, -6, -112, 72]
    upper = [3 if index in (1, 2, 10, 14, 30) else 1 for index in range(35)]
    equality_row = [-c - 5 for c in row]
    rows, targets = [row, equality_row], [ng.AtMost(86), -297]
    solutions = set(ng.diophantine_solutions(rows, targets, upper=upper, max_work=MAX_WORK))
    assert [sumprod(equality_row, x) for x in solutions] == [-297] * 2


def test_large_coefficients_agree_with_counting_and_optimization():
    for seed in range(8):
        rng = Random(seed)
        row, target = generate_integers(rng, 4, 10**11, 10**12), 10**17 + rng.randrange(10**12)
        with annotate_failure(seed, (row, target)):
            solutions = list(ng.diophantine_solutions(row, target, max_work=MAX_WORK))
            assert len(solutions) > 100
            assert all(sumprod(row, x) == target and min(x) >= 0 for x in solutions)
            assert ng.diophantine_count(row, target, max_work=MAX_WORK) == len(set(solutions))
            optimum = ng.diophantine_minimize(row, target, max_work=MAX_WORK)
            assert sum(optimum) == min(map(sum, solutions))


def test_cardinality_row_with_a_slack_variable():
    rng = Random(8)
    row = generate_integers(rng, 200, 1, 10**5)
    rows, targets, upper = [[*row, 0], [1] * 201], [sum(rng.sample(row, 8)), 8], [1] * 200 + [8]
    iterator = ng.diophantine_solutions(rows, targets, upper=upper, max_work=MAX_WORK)
    solutions = list(islice(iterator, 20))
    assert len(set(solutions)) == 20
    assert all(oracles.is_solution(x, rows, targets, [0] * 201, upper) for x in solutions)


def test_sum_limit_of_two_bounds_the_work_for_any_rows():
    rows = [generate_integers(Random(seed), 70, 0, 10**30 + 1) for seed in (1, 2, 3)]
    targets = [ng.Between(row[3] + row[9] - 10**9, row[3] + row[9]) for row in rows]
    solutions = ng.diophantine_solutions(rows, targets, max_pieces=2, max_work=300_000)
    assert list(solutions) == [tuple(int(index in (3, 9)) for index in range(70))]
