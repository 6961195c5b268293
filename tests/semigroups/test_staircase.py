from itertools import product
from math import sumprod

import pytest

from numgames.runtime.budget import Budget
from numgames.runtime.streams import run_to_completion
from numgames.semigroups.staircase import compute_staircase
from tests.support.semigroup_oracles import (
    list_minimal_generators,
    list_presolved_semigroups,
    list_pseudo_frobenius_numbers,
)


def test_queries_match_the_oracle():
    budget = Budget(None)
    for generators, gaps, apery_set in list_presolved_semigroups():
        staircase = run_to_completion(compute_staircase(generators, budget), budget)
        multiplicity = generators[0]
        assert staircase.compute_max_element(budget) == max(apery_set), generators
        assert staircase.sum_elements(budget) == sum(apery_set), generators
        assert list(staircase.build_table(budget)) == apery_set, generators
        expected = list_minimal_generators(generators, gaps)
        assert staircase.find_minimal_generators(budget) == expected, generators
        actual = sorted(x - multiplicity for x in staircase.find_maximal_elements(budget))
        assert actual == list_pseudo_frobenius_numbers(generators, gaps), generators
        for element in apery_set[::5]:
            first, *others = staircase.compute_factorization(element - multiplicity, budget)
            actual = first, min(others) >= 0, sumprod(generators[1:], others)
            assert actual == (-1, True, element), generators


@pytest.mark.parametrize("generators", [[5, 6, 7, 8], [6, 9, 10, 19], [7, 8, 11, 12]])
def test_normal_form_is_the_lexicographic_maximum(generators):
    budget = Budget(None)
    staircase = run_to_completion(compute_staircase(generators, budget), budget)
    factorizations = product(*(range(50 // generator + 1) for generator in generators))
    expected = {sumprod(generators, exponents): exponents for exponents in factorizations}
    for value in range(-9, 51):
        actual = tuple(staircase.compute_factorization(value, budget))
        assert (actual if actual[0] >= 0 else None) == expected.get(value)
