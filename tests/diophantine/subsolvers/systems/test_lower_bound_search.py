"""The objective lower-bound search against exhaustive enumeration."""

from functools import partial

import pytest

from numgames.diophantine.subsolvers.systems import lower_bound_search
from tests.support.subsolvers import assert_finds_best_solutions, search_nested_problem


@pytest.mark.parametrize("stall_limit", [-1, 3])
def test_lower_bound_search_finds_the_best_solutions(monkeypatch, stall_limit):
    monkeypatch.setattr(lower_bound_search, "_STALL_LIMIT", stall_limit)
    search = partial(lower_bound_search.search_from_lower_bound, search_nested_problem)
    assert_finds_best_solutions(search, [1, 4], 3, 200)
