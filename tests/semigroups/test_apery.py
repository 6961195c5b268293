"""The work of the portfolio, on instances that each need one algorithm."""

import random

import pytest

from numgames import ReachableSet, TooHardError, frobenius_number
from numgames.semigroups import bitset_dp
from tests.support import oracles


def generate_coefficients(count, multiplicity, upper):
    rng = random.Random(count)
    return [multiplicity, *(rng.randrange(multiplicity, upper) for _ in range(count - 1))]


def get_frobenius_attribute(coefficients, max_work):
    return ReachableSet(coefficients, max_work=max_work).frobenius_number


# Without the algorithm in its key, each instance exceeds its work limit.
WORK_LIMIT_CASES = {
    "staircase": (frobenius_number, generate_coefficients(6, 10**40 + 1, 9 * 10**40), 350_000),
    "staircase, ReachableSet": (
        get_frobenius_attribute,
        generate_coefficients(5, 10**6 + 3, 10**7),
        25_000,
    ),
    "relation extrapolation": (
        get_frobenius_attribute,
        [10**12 * k + r for k, r in [(1, 5), (2, 23), (3, 47), (5, 16)]],
        300_000,
    ),
    "cycle detection": (
        get_frobenius_attribute,
        [10**20 + r for r in (0, 64, 67, 227, 316)],
        130_000,
    ),
    "completeness by point count": (
        get_frobenius_attribute,
        [10**20 * k + r for k, r in [(1, 107), (1, 493), (1, 697), (2, 19), (2, 606), (3, 515)]],
        1_500_000,
    ),
    "bitset DP": (frobenius_number, generate_coefficients(20, 10**5 + 3, 10**6), 30_000),
    "bitset DP, ReachableSet": (
        get_frobenius_attribute,
        generate_coefficients(40, 20_011, 10**5),
        60_000,
    ),
    "bitset DP, near-equal generators": (
        frobenius_number,
        generate_coefficients(30, 10**5 + 3, 10**5 + 500),
        180_000,
    ),
    "breakpoints, largest slope": (frobenius_number, range(10**7, 10**7 + 100), 100_000),
    "breakpoints, smallest slope": (
        get_frobenius_attribute,
        [*generate_coefficients(14, 20_011, 10**8), 30_001],
        70_000,
    ),
    "round robin": (frobenius_number, generate_coefficients(30, 2003, 10**9), 25_000),
    "round robin, ReachableSet": (
        get_frobenius_attribute,
        generate_coefficients(31, 2003, 10**9),
        50_000,
    ),
    "continued fraction": (frobenius_number, [10**600 + 1, 7**720, 9**640 + 2], 20_000),
    "Brauer-Shockley reduction": (
        frobenius_number,
        [*(10**40 * value for value in generate_coefficients(30, 101, 999)), 3**90],
        4000,
    ),
}


@pytest.mark.parametrize("name", WORK_LIMIT_CASES)
def test_completes_within_the_work_limit(name):
    function, coefficients, max_work = WORK_LIMIT_CASES[name]
    assert function(coefficients, max_work=max_work) > min(coefficients)


@pytest.mark.parametrize("function", [frobenius_number, get_frobenius_attribute])
@pytest.mark.parametrize(
    "multiplicity", [10**6 + 3, 10**8 + 7, 3 * 10**8 + 7, 10**9 - 63, 10**30 + 1]
)
def test_many_large_coefficients_exceed_the_work_limit(function, multiplicity):
    with pytest.raises(TooHardError):
        function(generate_coefficients(41, multiplicity, 9 * multiplicity), max_work=200_000)


@pytest.mark.parametrize("function", [frobenius_number, get_frobenius_attribute])
def test_fallback_if_the_bitset_dp_reaches_its_row_limit(monkeypatch, function):
    coefficients = generate_coefficients(12, 1009, 3000)
    monkeypatch.setattr(bitset_dp, "estimate_row_limit_and_work", lambda *_: (3, 1))
    assert function(coefficients, max_work=10**6) == oracles.list_gaps(coefficients)[-1]
