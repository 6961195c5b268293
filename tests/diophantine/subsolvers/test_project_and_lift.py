"""Minimal solutions, against a naive search and published counts."""

import random
from itertools import pairwise, product
from math import gcd, sumprod
from operator import le

import pytest

from numgames import diophantine_count, diophantine_minimal_solutions
from numgames.diophantine.subsolvers.project_and_lift import compute_minimal_solutions
from numgames.errors import TooHardError
from numgames.runtime.budget import Budget
from numgames.runtime.streams import run_to_completion

HUGE = 10**30


def solve_minimal(rows, rhs_values, max_work=10**7, variable_count=None):
    budget = Budget(max_work)
    if variable_count is None:
        variable_count = len(rows[0])
    generator = compute_minimal_solutions(rows, rhs_values, variable_count, budget)
    return run_to_completion(generator, budget)


def filter_minimal(solutions):
    minimal_solutions = []
    for x in sorted(solutions):
        if any(x) and not any(all(map(le, y, x)) for y in minimal_solutions):
            minimal_solutions.append(x)
    return tuple(minimal_solutions)


def solve_by_enumeration(rows, rhs_values, upper_bound):
    """Return the minimal solutions with no entry above ``upper_bound``, by brute force."""
    points = product(range(upper_bound + 1), repeat=len(rows[0]))
    return filter_minimal(x for x in points if [sumprod(row, x) for row in rows] == rhs_values)


def solve_by_contejean_devie(rows, rhs_values):
    """Return the minimal solutions by breadth-first unit steps in descent directions."""
    columns = [*zip(*rows), [-b for b in rhs_values]]
    variable_count, max_multiplier = len(columns) - 1, int(any(rhs_values))
    unit_vectors = [
        tuple(int(i == j) for j in range(variable_count + 1))
        for i in range(variable_count + max_multiplier)
    ]
    solutions, frontier = [], set(unit_vectors)
    while frontier:
        residuals = {x: [sumprod(row, x) for row in zip(*columns)] for x in frontier}
        solutions += [x for x in frontier if not any(residuals[x])]
        successors = {
            (*x[:i], x[i] + 1, *x[i + 1 :])
            for x in frontier
            for i in range(variable_count + max_multiplier - x[-1])
            if sumprod(residuals[x], columns[i]) < 0
        }
        frontier = {x for x in successors if not any(all(map(le, y, x)) for y in solutions)}
    return tuple(sorted(x[:-1] for x in solutions if x[-1] == max_multiplier))


def test_public_function_enumerates_a_finite_solution_set():
    for *row, rhs in product(range(-2, 4), repeat=4):
        assert diophantine_minimal_solutions(row, rhs) == solve_minimal([row], [rhs])
    coefficients = [123_457, 234_571, 345_679, 456_791, 567_899, 678_901]
    actual = diophantine_minimal_solutions(coefficients, 10 * sum(coefficients), max_work=10**7)
    assert (10,) * 6 in actual
    assert len(actual) == diophantine_count(coefficients, 10 * sum(coefficients))
    with pytest.raises(TooHardError):
        diophantine_minimal_solutions([1, 1], HUGE, max_work=10**5)


def test_every_small_equation():
    for variable_count in (1, 2, 3):
        for *row, rhs in product(range(-3, 4), repeat=variable_count + 1):
            if row == sorted(row):
                assert solve_minimal([row], [rhs]) == solve_by_enumeration([row], [rhs], 6), (
                    row,
                    rhs,
                )


@pytest.mark.parametrize(
    ("row_count", "variable_count", "max_coefficient"),
    [(1, 3, 25), (1, 4, 9), (1, 6, 4), (2, 4, 4), (2, 5, 2), (3, 6, 1)],
)
def test_random_systems_agree_with_contejean_devie(row_count, variable_count, max_coefficient):
    seed = variable_count * max_coefficient
    rng, feasible_count = random.Random(seed), 0
    for _ in range(40):
        rows = [
            [rng.randint(-max_coefficient, max_coefficient) for _ in range(variable_count)]
            for _ in range(row_count)
        ]
        feasible_point = [rng.randint(0, 2) for _ in range(variable_count)]
        for rhs_values in (
            [0] * row_count,
            [sumprod(row, feasible_point) + rng.choice([0, 0, 1]) for row in rows],
        ):
            actual = solve_minimal(rows, rhs_values)
            assert actual == solve_by_contejean_devie(rows, rhs_values), (seed, rows, rhs_values)
            feasible_count += bool(actual)
    assert 30 < feasible_count < 80


def test_generator_yields_work_estimates():
    rows = [[3**600, -(5**400)]]
    work_estimates = list(compute_minimal_solutions(rows, [0], 2, Budget(None)))
    assert work_estimates
    assert min(work_estimates) >= 0


def test_degenerate_systems():
    assert (
        solve_minimal([], [], variable_count=0)
        == solve_minimal([[]], [0])
        == solve_minimal([[]], [1])
        == ()
    )
    assert (
        solve_minimal([], [], variable_count=2) == solve_minimal([[0, 0]], [0]) == ((0, 1), (1, 0))
    )
    assert solve_minimal([[0, 0]], [1]) == solve_minimal([[1, -1], [2, -2]], [1, 3]) == ()
    assert solve_minimal([[1, -1], [2, -2], [0, 0]], [1, 2, 0]) == ((1, 0),)
    assert solve_minimal([[1, 1], [2, 4]], [35, 94]) == ((23, 12),)
    assert solve_minimal([[1, -1, 1], [1, -1, 2]], [0, 0]) == ((1, 1, 0),)
    assert solve_minimal([[2, -4, 6]], [7]) == ()


def test_semi_magic_squares_are_sums_of_permutations():
    cells = list(product(range(4), repeat=2))
    rows = [[*(int(cell[k] == i) for cell in cells), -1] for k in (0, 1) for i in range(4)]
    actual = solve_minimal(rows, [0] * 8)
    assert (len(set(actual)), {x[-1] for x in actual}) == (24, {1})


def test_petri_net_invariants_of_the_dining_philosophers():
    philosopher_count = 20  # each has three Petri net places: thinking, eating and a fork
    rows = [[0] * 3 * philosopher_count for _ in range(philosopher_count)]
    for i, row in enumerate(rows):
        row[philosopher_count + i] = 1
        row[i] = row[2 * philosopher_count + i] = row[
            2 * philosopher_count + (i + 1) % philosopher_count
        ] = -1
    actual = solve_minimal(rows, [0] * philosopher_count, 2 * 10**6)
    assert sorted(map(sum, actual)) == [2] * philosopher_count + [3] * philosopher_count


def test_huge_numbers_with_few_solutions():
    a, b = HUGE + 1, 3**70
    assert solve_minimal([[a, -b]], [0], 10**4) == ((b, a),)
    assert solve_minimal([[a, -b]], [a * HUGE**2 - 5 * b], 10**4) == ((HUGE**2, 5),)
    assert solve_minimal([[1, HUGE, -a]], [0], 10**4) == ((0, a, HUGE), (1, 1, 1), (a, 0, 1))
    assert solve_minimal([[HUGE + k for k in range(30)]], [0], 10**4) == ()
    actual = solve_minimal([[7, -3, -5, -11]], [7 * HUGE + 1], 10**5)
    assert actual == tuple((x + HUGE, *rest) for x, *rest in solve_minimal([[7, -3, -5, -11]], [1]))


def test_planar_hilbert_basis_is_a_convex_chain():
    rng = random.Random(1)
    a, b, c = (rng.randrange(HUGE) for _ in range(3))
    chain = solve_minimal([[a, b, -c]], [0], 10**5)
    assert all(a * x + b * y == c * z for x, y, z in chain)
    assert (chain[0][0], chain[-1][1]) == (0, 0)
    for (x, y, _), (next_x, next_y, _) in pairwise(chain):
        assert next_y < y
        assert next_x * y - x * next_y == c // gcd(a, b, c)  # adjacent pairs are lattice bases


def test_pair_pruning_keeps_the_work_within_the_limit():
    row = [1009, 2003, -3001, -503]
    actual = solve_minimal([row], [0], 5 * 10**5)
    assert len(actual) == 85  # the count from 4ti2
    assert actual == filter_minimal(x for x in actual if sumprod(row, x) == 0)


def test_many_equal_coefficients():
    assert len(solve_minimal([[1] * 150 + [-1]], [0], 10**6)) == 150


@pytest.mark.parametrize(
    ("row", "rhs"),
    [([3, 5], HUGE), ([3**60, 5**41, -(7**35), -(2**99), 1], 0), (range(-30, 30), 0)],
)
def test_intractable_instance_reaches_the_work_limit(row, rhs):
    with pytest.raises(TooHardError):
        solve_minimal([list(row)], [rhs], 10**6)
