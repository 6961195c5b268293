import pytest

from numgames.diophantine.drivers.enumeration import presolve_for_enumeration
from numgames.diophantine.model.problem import PresolvedProblem, Problem
from numgames.diophantine.presolve.modulus_columns import find_modulus_columns
from numgames.runtime.budget import Budget
from numgames.runtime.streams import run_to_completion


@pytest.mark.parametrize(
    ("rhs", "upper_bound", "costs", "expected"),
    [
        (0, 9, [1, 1, 0], {0: 2}),
        (0, 8, [1, 1, 0], {}),  # x == (9, 9) needs k == 9
        (4, 9, [1, 1, 0], {0: 2}),
        (5, 9, [1, 1, 0], {}),  # x == (0, 0) needs k == -1
        (0, 9, [1, 1, 1], {}),
    ],
)
def test_modulus_column_has_no_cost_and_no_binding_bound(rhs, upper_bound, costs, expected):
    problem = PresolvedProblem([[2, 3, -5]], [rhs], [rhs], [9, 9, upper_bound])
    assert find_modulus_columns(problem, costs, Budget(None)) == expected


@pytest.mark.parametrize(("lower", "upper"), [(0, 9), (None, None)])
def test_presolve_bounds_a_free_modulus_column(lower, upper):
    rows = [[2, 3, -5], [1, 1, 0], [1, -1, 0]]
    problem = Problem(rows, [0, 0, -4], [0, 8, 4], [lower, lower, None], [upper, upper, None])
    budget = Budget(None)
    presolved = run_to_completion(presolve_for_enumeration(problem, budget), budget)
    assert presolved.problem.variable_count == 3
    # Where only the LP bounds the other variables, it also gives the column bounds that may bind.
    assert find_modulus_columns(presolved.problem, (), Budget(None)) == (
        {} if lower is None else {0: 2}
    )
