"""The public functions together: agreement with oracles, edge cases and argument errors."""

from decimal import Decimal
from fractions import Fraction
from itertools import combinations
from math import comb, sumprod
from random import Random

import pytest

import numgames as ng
from tests.support import oracles, range_oracles
from tests.support.instances import generate_integers, generate_small_system
from tests.support.seeds import annotate_failure

RANGE_FUNCTIONS = [
    ng.diophantine_reachable,
    ng.diophantine_solve,
    ng.diophantine_solutions,
    ng.diophantine_count,
    ng.diophantine_minimize,
]


@pytest.mark.parametrize("seed", range(4))
def test_equations_with_finite_bounds_match_exhaustive_search(seed):
    rng = Random(seed)
    for _ in range(400):
        rows, targets, lower, upper = instance = generate_small_system(rng, max_variable_count=7)
        cost_scale = rng.choice([0, 1, 1, 6])
        costs = [cost_scale * rng.randint(-5, 9) for _ in lower]
        expected = oracles.list_solutions(*instance)
        min_cost = min((sumprod(costs, x) for x in expected), default=None)
        optima = [x for x in expected if sumprod(costs, x) == min_cost]
        # Seed 0 passes a single equation as a system of one row.
        arguments = (rows[0], targets[0]) if len(rows) == 1 and seed else (rows, targets)
        bounds = {"lower": lower, "upper": upper}
        with annotate_failure(seed, (arguments, bounds, costs)):
            assert ng.diophantine_reachable(*arguments, **bounds) is bool(expected)
            assert ng.diophantine_solve(*arguments, **bounds) in (expected or [None])
            assert sorted(ng.diophantine_solutions(*arguments, **bounds)) == expected
            assert ng.diophantine_count(*arguments, **bounds) == len(expected)
            assert ng.diophantine_minimize(*arguments, costs=costs, **bounds) in (optima or [None])


def list_solutions_within(rows, targets, lower, upper, radius):
    """Return the solutions within ``radius``; a lookup table replaces the last variable's loop."""
    lower, upper = oracles.replace_infinite_bounds(lower, upper, radius)
    values_by_activity = {}
    for value in range(lower[-1], upper[-1] + 1):
        values_by_activity.setdefault(tuple(row[-1] * value for row in rows), []).append(value)
    solutions = []
    for prefix in oracles.iter_box_points(lower[:-1], upper[:-1]):
        residuals = tuple(t - sumprod(row[:-1], prefix) for row, t in zip(rows, targets))
        solutions += [(*prefix, value) for value in values_by_activity.get(residuals, [])]
    return solutions


def check_equations_with_infinite_bounds(rows, targets, lower, upper, costs):
    """Check each function, and return ``(is_feasible, is_finite, is_unbounded)``.

    The data is so small that a solution set or an optimum that changes between radius 22 and
    radius 32 is unbounded.
    """
    inner, outer = (list_solutions_within(rows, targets, lower, upper, r) for r in (22, 32))
    inner_min, outer_min = (
        min((sumprod(costs, x) for x in solutions), default=0) for solutions in (inner, outer)
    )
    is_feasible, is_finite, is_unbounded = bool(outer), inner == outer, outer_min < inner_min
    bounds = {"lower": lower, "upper": upper}

    x = ng.diophantine_solve(rows, targets, **bounds)
    assert (x is not None) == is_feasible
    assert x is None or oracles.is_solution(x, rows, targets, lower, upper)

    if is_finite:
        assert sorted(ng.diophantine_solutions(rows, targets, **bounds)) == outer
        assert ng.diophantine_count(rows, targets, **bounds) == len(outer)
    else:
        for function in (ng.diophantine_count, ng.diophantine_solutions):
            with pytest.raises(ValueError, match=r"infinitely many.*diophantine_general"):
                function(rows, targets, **bounds)

    if is_unbounded:
        with pytest.raises(ValueError, match="objective is unbounded"):
            ng.diophantine_minimize(rows, targets, costs=costs, **bounds)
    elif is_feasible:
        x = ng.diophantine_minimize(rows, targets, costs=costs, **bounds)
        assert oracles.is_solution(x, rows, targets, lower, upper)
        assert sumprod(costs, x) == inner_min
    else:
        assert ng.diophantine_minimize(rows, targets, costs=costs, **bounds) is None
    return is_feasible, is_finite, is_unbounded


def test_equations_with_infinite_bounds_match_exhaustive_search():
    rng, statuses = Random(seed := 6), set()
    for _ in range(350):
        variable_count, row_count = rng.randint(1, 3), rng.choice([1, 1, 2])
        limit = 4 if row_count == 1 else 2
        rows = [generate_integers(rng, variable_count, -limit, limit + 1) for _ in range(row_count)]
        targets = generate_integers(rng, row_count, -4, 5)
        lower = [rng.choice([None, 0, -1]) for _ in range(variable_count)]
        upper = [rng.choice([None, None, 1]) for _ in range(variable_count)]
        instance = rows, targets, lower, upper, generate_integers(rng, variable_count, -2, 4)
        with annotate_failure(seed, instance):
            statuses.add(check_equations_with_infinite_bounds(*instance))
    assert len(statuses) == 4


@pytest.mark.parametrize("check", [range_oracles.check_ranges, range_oracles.check_infinite_bounds])
def test_ranged_rows_match_exhaustive_search(check):
    for seed in range(200):
        with annotate_failure(seed):
            check(Random(seed))


@pytest.mark.parametrize("variable_count", [4, 9, 25, 60])
def test_bounded_knapsacks_match_dynamic_programming(variable_count):
    for seed in range(12):
        rng = Random(seed)
        row = generate_integers(rng, variable_count, (1, 150)[seed % 2], 200)
        upper, target = rng.choice([1, 2, 30]), rng.randrange(2000)
        costs = [rng.choice([1, c + rng.randint(-9, 9)]) if seed % 3 else 1 for c in row]
        min_costs = oracles.tabulate_min_costs(row, [upper] * variable_count, costs, target + 200)
        with annotate_failure(seed, (row, target, upper, costs)):
            x = ng.diophantine_minimize(row, target, upper=upper, costs=costs)
            assert (x and sumprod(costs, x)) == min_costs.get(target)
            expected_count = oracles.tabulate_solution_counts(row, target, upper)[target]
            assert ng.diophantine_count(row, target, upper=upper) == expected_count
            expected_activity = oracles.find_nearest(min_costs, target, "either")
            assert ng.diophantine_nearest(row, target, upper=upper) == expected_activity


def test_no_variables_and_no_rows():
    assert ng.diophantine_solve([], 0) == ng.diophantine_solve([], []) == ()
    assert ng.diophantine_minimize([], 0) == ()
    assert ng.diophantine_solve([], 1) is None
    assert list(ng.diophantine_solutions([], [])) == [()]
    assert ng.diophantine_count([], []) == ng.diophantine_count([[], []], [0, 0]) == 1
    assert ng.diophantine_nearest([], 5) == 0
    assert ng.diophantine_general([], 0) == ((), ())


def test_20000_duplicate_columns():
    row, options = [7] * 20_000, {"upper": 1, "max_work": 10**7}
    assert sum(ng.diophantine_solve(row, 70_000, **options)) == 10_000
    assert not ng.diophantine_reachable(row, 70_001, **options)
    assert ng.diophantine_count(row, 70_000, **options) == comb(20_000, 10_000)
    assert ng.diophantine_nearest(row, 70_004, **options) == 70_007


def test_subproblem_that_presolve_reduces_to_no_variables():
    cubes = [i**3 for i in range(-5, 80)]
    subsets = [subset for size in range(4) for subset in combinations(cubes, size)]
    expected = sum(sum(subset) == 73**3 for subset in subsets)
    arguments, options = (cubes, 73**3), {"upper": 1, "max_pieces": 3}
    assert ng.diophantine_count(*arguments, **options) == expected == 7
    assert len(set(ng.diophantine_solutions(*arguments, **options))) == expected
    assert len(set(ng.diophantine_solutions(*arguments, costs=range(85), **options))) == expected
    assert sum(ng.diophantine_minimize(*arguments, **options)) == 1


@pytest.mark.parametrize("moduli", [[4, 6, 9], [2**30 + 2 * i + 1 for i in range(40)]])
def test_equations_with_a_one_dimensional_kernel(moduli):
    rows = [[1] + [-m * (i == j) for j in range(len(moduli))] for i, m in enumerate(moduli)]
    period = ng.diophantine_general(rows, [0] * len(rows)).basis[0][0]
    expected = 3**400 % period
    remainders = [expected % m for m in moduli]
    assert ng.diophantine_minimize(rows, remainders, max_work=10**7)[0] == expected
    upper = [expected + 2 * period] + [None] * len(moduli)
    assert ng.diophantine_count(rows, remainders, upper=upper, max_work=10**7) == 3
    with pytest.raises(ValueError, match="objective is unbounded"):
        ng.diophantine_minimize(rows, remainders, costs=-1, max_work=10**7)


def test_slack_of_max_pieces_has_no_cost_and_ignores_upper():
    assert ng.diophantine_minimize([10, 20, 30, 40], 40, upper=1, max_pieces=4) == (0, 0, 0, 1)
    assert ng.diophantine_count([10, 20, 30, 40], 40, upper=1, max_pieces=1) == 1


@pytest.mark.parametrize("function", RANGE_FUNCTIONS)
def test_system_requires_one_target_per_row(function):
    with pytest.raises(ValueError, match=r"^(target|coefficients)\b"):
        function([[3, 5], [1, 1]], [ng.AtMost(8)])


@pytest.mark.parametrize("function", [*RANGE_FUNCTIONS, ng.diophantine_nearest])
@pytest.mark.parametrize(
    ("options", "error_type"),
    [
        ({"max_pieces": -1}, ValueError),
        ({"max_pieces": 2.0}, TypeError),
        ({"max_pieces": [1, 1]}, TypeError),
        ({"max_pieces": 2, "lower": None}, ValueError),
        ({"max_pieces": 2, "lower": [0, -1]}, ValueError),
    ],
)
def test_invalid_max_pieces(function, options, error_type):
    with pytest.raises(error_type, match=r"^max_pieces\b"):
        function([3, 5], 8, **options)


@pytest.mark.parametrize("function", [ng.diophantine_minimize, ng.diophantine_solutions])
@pytest.mark.parametrize(
    ("costs", "error_type"),
    [
        ([[1, 2], [1]], ValueError),
        ([[1, 2, 3], 1], ValueError),
        ([[1, 2], 0.5], TypeError),
        ([[1, 2], [1, Decimal("NaN")]], ValueError),
        ([[[1, 2], [3, 4]]], TypeError),
    ],
)
def test_invalid_lexicographic_costs(function, costs, error_type):
    with pytest.raises(error_type, match=r"^costs\b"):
        function([3, 5], 8, costs=costs)


def test_bound_on_a_uniform_cost_is_in_its_units():
    row = [7**n % 10**15 for n in range(30, 70)]
    bounds = []
    for cost in (1, Fraction(5, 2)):
        with pytest.raises(ng.TooHardError) as raised:
            ng.diophantine_minimize(row, sum(row[::2]), costs=cost, upper=1, max_work=100_000)
        bounds.append(raised.value.bound)
    assert 0 < bounds[0] <= 20
    assert bounds[1] == Fraction(5, 2) * bounds[0]
