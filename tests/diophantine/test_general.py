"""The general solution: a particular solution and a basis of the kernel lattice."""

from math import sumprod
from random import Random

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import numgames as ng
from tests.support import oracles
from tests.support.instances import generate_small_system
from tests.support.seeds import annotate_failure
from tests.support.strategies import generate_sized_integers


def solve_with_sympy(row, target):
    """Return a set that holds the parametric solution, or is empty if there is none."""
    symbols = sympy.symbols(f"x:{len(row)}", integer=True)
    return sympy.diophantine(sumprod(row, symbols) - target, syms=symbols)


@given(
    st.lists(generate_sized_integers(70).filter(bool), min_size=1, max_size=4),
    generate_sized_integers(80),
)
def test_one_equation_matches_sympy(row, target):
    parametric_solutions = solve_with_sympy(row, target)
    x, general = ng.diophantine_solve(row, target, lower=None), ng.diophantine_general(row, target)
    assert (x is not None) == (general is not None) == bool(parametric_solutions)
    for parametric in map(sympy.Matrix, parametric_solutions):
        assert sumprod(row, x) == sumprod(row, general.particular) == target
        assert all(sumprod(row, vector) == 0 for vector in general.basis)
        # A sublattice of the kernel lattice with the same Gram determinant is the kernel lattice.
        if general.basis:
            expected = parametric.jacobian(sorted(parametric.free_symbols, key=str))
            actual = sympy.Matrix(general.basis)
            assert (actual * actual.T).det() == (expected.T * expected).det()


def test_systems_match_exhaustive_search():
    rng = Random(seed := 8)
    for _ in range(120):
        rows, targets, lower, _ = instance = generate_small_system(rng, max_variable_count=4)
        with annotate_failure(seed, instance):
            general = ng.diophantine_general(rows, targets)
            bounded_solutions = oracles.list_solutions(*instance)
            if general is None:
                assert not bounded_solutions
                assert not ng.diophantine_reachable(rows, targets, lower=None)
                continue
            assert [sumprod(row, general.particular) for row in rows] == targets
            assert len(general.basis) == len(lower) - sympy.Matrix(rows).rank()
            assert all(sumprod(row, vector) == 0 for row in rows for vector in general.basis)
            for x in bounded_solutions[:3] if general.basis else []:
                offset = sympy.Matrix(x) - sympy.Matrix(general.particular)
                assert all(t.is_integer for t in sympy.Matrix(general.basis).T.solve(offset))


def test_zero_row_and_infeasible_row():
    assert ng.diophantine_general([0, 0], 0) == ((0, 0), ((1, 0), (0, 1)))
    assert ng.diophantine_general([4, 6], 3) is None


def test_particular_solution_and_basis_are_reduced():
    particular, basis = ng.diophantine_general([10**9, 10**9 + 1, 10**9 + 2], 3 * 10**9 + 3)
    assert (particular, basis[0]) == ((1, 1, 1), (1, -2, 1))
    assert basis[1] > (0, 0, 0)


@pytest.mark.parametrize(
    ("particular", "basis"), [((4, -1), ((5, -3),)), ((7,), ()), ((10**4299, 0), ((0, 1),))]
)
def test_repr_shows_ordinary_integers_in_full(particular, basis):
    expected = f"GeneralSolution(particular={particular}, basis={basis})"
    assert repr(ng.GeneralSolution(particular, basis)) == expected


def test_repr_abbreviates_integers_above_the_digit_limit():
    assert repr(ng.diophantine_general([1], -(2**20_000))) == (
        "GeneralSolution(particular=(<negative integer of 20001 bits>,), basis=())"
    )
    assert repr(ng.diophantine_general([1, -(2**20_000)], 0)) == (
        "GeneralSolution(particular=(0, 0), basis=((<integer of 20001 bits>, 1),))"
    )
