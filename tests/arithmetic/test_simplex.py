import random
from fractions import Fraction
from itertools import combinations
from math import sumprod

import pytest

from numgames.arithmetic import simplex as simplex_module
from numgames.arithmetic.simplex import Simplex
from numgames.errors import TooHardError
from numgames.runtime.budget import Budget
from numgames.runtime.streams import run_to_completion


def iter_vertices(constraints):
    """Yield the vertices of the polygon of all ``row_lower <= a*x + b*y <= row_upper``."""
    edges = [
        (a, b, bound)
        for a, b, row_lower, row_upper in constraints
        for bound in (row_lower, row_upper)
    ]
    for (a, b, e), (c, d, f) in combinations(edges, 2):
        if determinant := a * d - b * c:
            x, y = Fraction(e * d - b * f, determinant), Fraction(a * f - e * c, determinant)
            if all(
                row_lower <= p * x + q * y <= row_upper
                for p, q, row_lower, row_upper in constraints
            ):
                yield x, y


def solve_lp(simplex, cutoff_bound=None):
    return run_to_completion(simplex.solve(cutoff_bound), Budget(None))


@pytest.mark.parametrize("degenerate_pivot_limit", [-1, 5], ids=["Bland's rule", "steepest edge"])
@pytest.mark.parametrize("has_free_variables", [False, True])
def test_optima_agree_with_vertex_enumeration(
    monkeypatch, degenerate_pivot_limit, has_free_variables
):
    monkeypatch.setattr(simplex_module, "_DEGENERATE_PIVOTS_PER_ROW", degenerate_pivot_limit)
    infeasible_count = 0
    for seed in range(250):
        rng = random.Random(seed)
        constraints = [(1, 0, -5, 5), (0, 1, -5, 5)]
        for _ in range(rng.randint(1, 5)):
            row_lower = rng.randint(-8, 2)
            a, b = rng.randint(-3, 3), rng.randint(-3, 3)
            constraints.append((a, b, row_lower, row_lower + rng.randint(0, 12)))
        variables = [(1, 0, None, None), (0, 1, None, None)] * has_free_variables + constraints
        _, _, lower, upper = zip(*variables)
        rows = [[a, b] for a, b, _, _ in variables[2:]]
        simplex = Simplex(rows, lower, upper, [0, 0], Budget(10**6))
        vertices = list(iter_vertices(constraints))
        instance = seed, constraints
        assert solve_lp(simplex) == bool(vertices), instance
        infeasible_count += not vertices
        for variable, (a, b, _, _) in enumerate(variables if vertices else []):
            for weight in (2, -1):
                simplex.set_objective({variable: weight})
                expected = min(weight * (a * x + b * y) for x, y in vertices)
                assert not solve_lp(simplex.copy(), -(-expected // 1) - 1), instance
                assert solve_lp(simplex), instance
                assert Fraction(*simplex.get_objective_value()) == expected, instance
                assert weight * Fraction(*simplex.get_value(variable)) == expected, instance
                assert simplex.get_rounded_down_values()[variable] == expected / weight // 1, (
                    instance
                )
    assert 25 < infeasible_count < 225


def test_degenerate_cones_do_not_cycle():
    outcomes = set()
    for seed in range(200):
        rng = random.Random(seed)
        rows = [[rng.randint(-9, 9) for _ in range(12)] for _ in range(8)]
        simplex = Simplex(
            rows, [0] * 19 + [1], [None] * 12 + [0] * 7 + [1], [0] * 12, Budget(10**6)
        )
        outcomes.add(is_feasible := solve_lp(simplex))
        if is_feasible:
            x = [Fraction(*simplex.get_value(j)) for j in range(12)]
            assert min(x) >= 0, (seed, rows)
            assert [sumprod(row, x) for row in rows] == [0] * 7 + [1], (seed, rows)
    assert outcomes == {False, True}


def test_reduced_cost_fixing_keeps_the_values_within_the_cutoff_bound():
    simplex = Simplex([[1, 1, 1]], [0, 0, 0, 4], [9, 9, 9, 4], [2, 5, 9], Budget(None))
    assert solve_lp(simplex)
    simplex.fix_by_reduced_cost(14)
    assert (simplex.get_rounded_down_values()[:3], simplex.upper[:3]) == ([4, 0, 0], [9, 2, 0])


def create_covering_lp():
    """Return the solved LP: minimize ``3*x + 5*y`` with ``2*x + 3*y >= 7`` and both in [0, 9]."""
    simplex = Simplex([[2, 3]], [0, 0, 7], [9, 9, None], [3, 5], Budget(None))
    assert solve_lp(simplex)
    return simplex


def test_fractional_variables_and_reduced_costs():
    simplex = create_covering_lp()
    assert simplex.get_objective_value() == (21, 2)
    assert simplex.list_fractional_variables(2, bits=4) == [(8, 0)]
    assert sorted(simplex.iter_reduced_costs()) == [(1, 1, 1), (2, 1, 3)]


@pytest.mark.parametrize(
    ("variable", "lower_bound", "upper_bound", "expected"),
    [(0, 4, 9, 12), (0, 0, 3, Fraction(32, 3)), (1, 1, 9, 11), (1, 2, 2, Fraction(23, 2))],
)
def test_restricting_bounds_reoptimizes_only_the_copy(variable, lower_bound, upper_bound, expected):
    parent = create_covering_lp()
    child = parent.copy()
    child.restrict_bounds(variable, lower_bound, upper_bound)
    assert solve_lp(child)
    assert Fraction(*child.get_objective_value()) == expected
    assert parent.get_objective_value() == (21, 2)


def test_reduced_cost_fixing_for_each_type_of_bound():
    # The variables are: unbounded above, narrower than the gap, at its upper bound, fixed, free.
    lower, upper = [0, 0, 0, 3, None], [None, 2, 9, 3, None]
    simplex = Simplex([], lower, upper, [1, 1, -2, 0, 0], Budget(None))
    simplex.fix_by_reduced_cost(-13)
    assert (simplex.lower[:5], simplex.upper[:5]) == ([0, 0, 7, 3, 0], [None, 2, 9, 3, 0])
    assert list(simplex.iter_reduced_costs())[:3] == [(0, 1, 1), (1, 1, 1), (2, -1, 2)]
    assert 3 not in [variable for variable, _, _ in simplex.iter_reduced_costs()]


def test_expensive_pivot_reaches_the_work_limit_before_it_is_charged():
    budget = Budget(10**6)
    rows = [[2**20_000 + i + j for j in range(12)] for i in range(12)]
    simplex = Simplex(rows, [0] * 23 + [1], [None] * 24, [1] * 12, budget)
    with pytest.raises(TooHardError):
        solve_lp(simplex)
    assert simplex.get_objective_value() == (0, 1)
