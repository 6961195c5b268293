"""The expanding core algorithm against exhaustive enumeration."""

import pytest

from numgames.diophantine.subsolvers.knapsack.expanding_core import (
    is_one_sided,
    search_expanding_core,
)
from tests.support.subsolvers import assert_finds_best_solutions, has_single_row


@pytest.mark.usefixtures("patch_thresholds")
def test_expanding_core_finds_an_optimum():
    def is_applicable(problem):
        return has_single_row(problem) and is_one_sided(problem)

    assert_finds_best_solutions(search_expanding_core, [1], 4, 300, is_applicable, 1)
