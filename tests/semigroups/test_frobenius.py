from itertools import combinations
from math import gcd

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from numgames import ReachableSet, diophantine_reachable, frobenius_number
from tests.support import oracles
from tests.support.instances import AARDAL_LENSTRA


def assert_maximal_gap(coefficients, gap, offsets):
    """Assert that ``gap`` is unreachable, unlike its sum with each offset or coefficient."""
    assert not diophantine_reachable(coefficients, gap)
    for offset in [*offsets, *coefficients]:
        assert diophantine_reachable(coefficients, gap + offset), offset


def test_all_small_triples_match_the_oracle():
    for triple in combinations(range(2, 30), 3):
        if gcd(*triple) == 1:
            assert frobenius_number(triple) == oracles.list_gaps(triple)[-1], triple


@given(st.lists(st.integers(2, 10**30), min_size=2, max_size=3), st.integers(1, 10**9))
def test_large_pairs_and_triples(coefficients, offset):
    assume(gcd(*coefficients) == 1)
    assert_maximal_gap(coefficients, frobenius_number(coefficients), [1, offset])


def test_example_from_the_frobby_manual():
    coefficients = [1234567890001, 348461546433, 6484646532513541, 45464188888115164]
    coefficients.append(1561484651561864468465310)
    expected = 15111053020091472900
    assert frobenius_number(coefficients) == ReachableSet(coefficients).frobenius_number == expected


@pytest.mark.parametrize("name", AARDAL_LENSTRA)
def test_aardal_lenstra_instances(name):
    coefficients, expected = AARDAL_LENSTRA[name]
    assert frobenius_number(coefficients) == expected
    assert not diophantine_reachable(coefficients, expected, max_work=10**6)
    assert diophantine_reachable(coefficients, expected + 1, max_work=10**6)


def test_repeated_partial_quotients_take_one_step():
    coefficients = [10**100, 10**100 + 1, 2 * 10**100 - 1]
    assert_maximal_gap(coefficients, frobenius_number(coefficients, max_work=10**5), [1])


def test_brauer_shockley_reduction():
    factor, coefficients = 10**40 + 1, [6, 9, 20, 25]
    expected = factor * frobenius_number(coefficients) + (factor - 1) * 2**200
    assert frobenius_number([*(factor * value for value in coefficients), 2**200]) == expected


def test_four_coefficients_need_no_table():
    coefficients = [200_000_033, 274_918_355, 461_120_987, 713_350_642]
    assert_maximal_gap(coefficients, frobenius_number(coefficients), [1, 2])


def test_common_factor_is_rejected():
    with pytest.raises(ValueError, match="share the factor 2,"):
        frobenius_number([4, 6])
