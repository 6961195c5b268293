"""Edge cases of the lattice searches."""

import pytest

from numgames.diophantine.model.problem import PresolvedProblem
from numgames.diophantine.subsolvers.systems.lattice_search import (
    search_eliminated_lattice,
    search_lattice,
)
from numgames.runtime.budget import Budget
from numgames.runtime.streams import iter_results


@pytest.mark.parametrize("search", [search_lattice, search_eliminated_lattice])
def test_equations_without_an_integer_solution_yield_nothing(search):
    problem = PresolvedProblem([[1, 1, 2, 0], [1, -1, 0, 2]], [9, 4], [9, 4], [9] * 4)
    budget = Budget(None)
    assert not list(iter_results(search(problem, None, budget), budget))
