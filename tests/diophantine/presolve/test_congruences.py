"""Congruence rows, whose auxiliary variables never appear in a result."""

from itertools import islice
from math import lcm, sumprod
from random import Random

import pytest

import numgames as ng
from tests.support import congruence_oracles
from tests.support.instances import generate_integers
from tests.support.seeds import annotate_failure


@pytest.mark.parametrize(
    "check",
    [
        congruence_oracles.check_congruences,
        congruence_oracles.check_general_congruences,
        congruence_oracles.check_congruences_against_sympy,
    ],
)
def test_matches_oracle(check):
    for seed in range(200):
        with annotate_failure(seed):
            check(Random(seed))


@pytest.mark.parametrize(("row_count", "max_work"), [(60, 10**5), (1000, 10**7)])
def test_chinese_remaindering_is_within_the_work_limit(row_count, max_work):
    rng = Random(row_count)
    moduli = generate_integers(rng, row_count, 2**29, 2**30)
    period = lcm(*moduli)
    expected = rng.randrange(period)
    rows, targets = [[1]] * row_count, [ng.Congruent(expected % m, m) for m in moduli]
    assert ng.diophantine_solve(rows, targets, max_work=max_work)[0] % period == expected
    assert ng.diophantine_minimize(rows, targets, max_work=max_work) == (expected,)
    assert ng.diophantine_general(rows, targets, max_work=max_work).basis == ((period,),)


def test_common_modulus_is_solved_by_elimination():
    rng, prime = Random(1), 10**9 + 7
    *rows, expected = [generate_integers(rng, 20, 0, prime) for _ in range(21)]
    targets = [ng.Congruent(sumprod(row, expected), prime) for row in rows]
    assert ng.diophantine_minimize(rows, targets, max_work=10**6) == tuple(expected)


def test_infinite_solution_set_allows_only_k_best_enumeration():
    arguments = [7], ng.Congruent(1, 10)
    assert list(islice(ng.diophantine_solutions(*arguments, costs=1), 3)) == [(3,), (13,), (23,)]
    for function in (ng.diophantine_count, ng.diophantine_solutions):
        with pytest.raises(ValueError, match="infinitely many"):
            function(*arguments)
    with pytest.raises(ValueError, match="objective is unbounded"):
        ng.diophantine_minimize(*arguments, costs=-1)


@pytest.mark.parametrize(("remainder", "expected"), [(6, ()), (7, None)])
def test_no_variables(remainder, expected):
    arguments = [], ng.Congruent(remainder, 3)
    assert ng.diophantine_solve(*arguments) == ng.diophantine_minimize(*arguments) == expected
    assert list(ng.diophantine_solutions(*arguments)) == [()] * ng.diophantine_count(*arguments)
    assert ng.diophantine_general(*arguments) == (None if expected is None else ((), ()))


def test_incumbent_has_only_the_user_variables():
    """Postsolve drops the multiple of the modulus, and merges the parts of a signed variable."""
    rng, modulus = Random(1), 10**12 + 39
    row, target = generate_integers(rng, 12, 1, modulus), ng.Congruent(5, modulus)
    lower = [None] * 6 + [0] * 6
    incumbents = []
    for max_work in (300, 10**4, 10**5, 300_000):
        with pytest.raises(ng.TooHardError) as error_info:
            ng.diophantine_minimize(row, target, lower=lower, max_work=max_work)
        incumbents.append(error_info.value.best)
    assert incumbents[0] is None
    assert min(incumbents[-1]) < 0
    for x in filter(None, incumbents):
        assert len(x) == len(row)
        assert sumprod(row, x) in target
        assert min(x[6:]) >= 0
