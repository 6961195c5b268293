"""Each counting subsolver in isolation, against exhaustive enumeration."""

import random
from itertools import product
from math import comb, prod, sumprod

import pytest

from numgames.diophantine.model.problem import Problem
from numgames.diophantine.portfolios.search import run_search_portfolio
from numgames.diophantine.presolve.congruences import Congruence
from numgames.diophantine.presolve.modulus_columns import find_modulus_columns
from numgames.diophantine.subsolvers.counting import states
from numgames.diophantine.subsolvers.counting.cardinality import (
    count_by_cardinality,
    has_small_sum_limit,
)
from numgames.diophantine.subsolvers.counting.cones import count_by_cones
from numgames.diophantine.subsolvers.counting.equations import Equations, convert_to_equations
from numgames.diophantine.subsolvers.counting.segments import count_segment_solutions
from numgames.diophantine.subsolvers.counting.series import (
    count_by_halving,
    count_by_recurrence,
    count_by_waves,
)
from numgames.diophantine.subsolvers.counting.states import (
    count_by_dynamic_programming,
    count_by_states,
)
from numgames.runtime.budget import Budget
from numgames.runtime.streams import run_to_completion
from tests.benchmarks.baselines import count_bounded_solutions
from tests.support import oracles
from tests.support.families import Model
from tests.support.modular_instances import iter_modular_cases
from tests.support.polling import count_polls
from tests.support.range_oracles import list_solutions
from tests.support.subsolvers import presolve_problem


def run_counter(counter, problem, **options):
    budget = Budget(None)
    return run_to_completion(counter(problem, budget, **options), budget)


def count_by_brute_force(problem):
    row_bounds = problem.row_lower, problem.row_upper
    variable_bounds = problem.variable_lower, problem.variable_upper
    return len(list_solutions(Model(problem.rows, *row_bounds, *variable_bounds)))


def generate_problem(rng, row_count, max_variable_count, magnitudes):
    """Return a small problem. With small ``magnitudes``, it is usually degenerate."""
    variable_count, magnitude = rng.randint(1, max_variable_count), rng.choice(magnitudes)
    min_coefficient = rng.choice([0, -magnitude])
    rows = [
        [rng.randint(min_coefficient, magnitude) for _ in range(variable_count)]
        for _ in range(row_count)
    ]
    max_domain_width = [0, 40, 20, 9, 5, 3, 2][variable_count]
    variable_lower = [rng.choice([0, 0, -2]) for _ in range(variable_count)]
    variable_upper = [lower + rng.randint(0, max_domain_width) for lower in variable_lower]
    point = [
        rng.choice([lower, rng.randint(lower, upper)])
        for lower, upper in zip(variable_lower, variable_upper)
    ]
    row_bounds = []
    for row in rows:
        lower = sumprod(row, point) + rng.choice([0, 0, 0, -1, 1])
        upper = lower + rng.choice([0, 0, 0, 1, 2 * magnitude])
        row_bounds.append(rng.choice([(lower, upper)] * 4 + [(None, upper), (lower, None)]))
    return Problem(rows, *map(list, zip(*row_bounds)), variable_lower, variable_upper)


def iter_presolved_cases(seed, case_count, row_counts, magnitudes):
    """Yield presolved problems that still have rows, each with its number of solutions."""
    rng = random.Random(seed)
    while case_count:
        problem = generate_problem(rng, rng.choice(row_counts), 6, magnitudes)
        presolved = presolve_problem(problem)
        if presolved and presolved.problem.rows:
            case_count -= 1
            yield presolved.problem, count_by_brute_force(presolved.problem.convert_to_problem())


@pytest.mark.parametrize("counter", [count_by_waves, count_by_recurrence])
def test_series_match_brute_force(counter):
    seed, solution_counts = 1, set()
    for problem, expected in iter_presolved_cases(seed, 250, [1], [1, 3, 12, 40]):
        assert run_counter(counter, convert_to_equations(problem)) == expected, (seed, problem)
        solution_counts.add(expected)
    assert {0, 1, 2} < solution_counts


@pytest.mark.parametrize("counter", [count_by_waves, count_by_halving])
def test_series_count_every_rhs_of_a_period(counter):
    row = [1, 2, 2, 3, 4, 6, 6, 12]
    for rhs, expected in enumerate(oracles.tabulate_solution_counts(row, 30)):
        assert run_counter(counter, Equations([row], [rhs], [99] * 8)) == expected, rhs


def test_states_match_brute_force():
    seed = 2
    for problem, expected in iter_presolved_cases(seed, 400, [1, 2, 3], [1, 3, 12, 40]):
        rows, rhs, upper_bounds = equations = convert_to_equations(problem)
        assert run_counter(count_by_states, equations) == expected, (seed, problem)
        without_table = Equations([[0] * len(upper_bounds), *rows], [0, *rhs], upper_bounds)
        assert run_counter(count_by_states, without_table) == expected, (seed, problem)


@pytest.mark.parametrize("upper_bound", [1, 2, 6, 1000])
def test_states_widen_digits_for_large_counts(upper_bound):
    row = [1, 2, 3, 5] * 30
    expected = count_bounded_solutions(row, 150, upper_bound)
    assert run_counter(count_by_states, Equations([row], [150], [upper_bound] * 120)) == expected
    assert expected > 2**64


def test_residue_states_match_brute_force():
    seed, solution_counts = 6, set()
    for problem, modulus_columns, solutions in iter_modular_cases(seed, 300):
        budget = Budget(10**8)
        task = count_by_dynamic_programming(problem, modulus_columns, budget)
        assert run_to_completion(task, budget) == len(solutions), (seed, problem)
        solution_counts.add(len(solutions))
    assert {0, 1, 2} < solution_counts


def test_residue_states_count_whole_periods_at_once():
    # The variable with coefficient 1 covers whole periods, so all residues are equally frequent.
    upper_bounds = [10**30, 7 * 10**20 - 1, 5, 10**9]
    task = count_by_states(
        Equations([[0] * 4], [0], upper_bounds),
        budget := Budget(10**5),
        [Congruence([2, 1, 3, 0, 4], 7)],
    )
    assert run_to_completion(task, budget) == prod(upper + 1 for upper in upper_bounds) // 7


def test_residue_states_refute_inconsistent_congruences():
    rows, rhs = [[1, 3, 5, -2, 0], [1, 1, 3, 0, -4]], [0, 1]  # the sum is both even and odd
    problem = presolve_problem(Problem(rows, rhs, rhs, [0] * 5, [9] * 3 + [99] * 2)).problem
    modulus_columns = find_modulus_columns(problem, (), Budget(None))
    assert modulus_columns == {0: 3, 1: 4}
    budget = Budget(None)
    task = count_by_dynamic_programming(problem, modulus_columns, budget)
    assert run_to_completion(task, budget) == 0


def test_cardinality_tables_match_brute_force():
    seed, solution_counts = 7, set()
    rng = random.Random(seed)
    for _ in range(800):
        problem, sum_limit = generate_problem(rng, 1, 6, [3, 12, 40]), rng.randint(0, 9)
        min_sum = rng.choice([None, sum_limit, sum_limit - 2])
        presolved = presolve_problem(
            problem.add_row([1] * problem.variable_count, min_sum, sum_limit)
        )
        if presolved and has_small_sum_limit(presolved.problem):
            expected = count_by_brute_force(presolved.problem.convert_to_problem())
            assert run_counter(count_by_cardinality, presolved.problem) == expected, (seed, problem)
            solution_counts.add(expected)
    assert {0, 1, 2} < solution_counts


@pytest.mark.parametrize(
    ("counter", "function_names"),
    [
        (count_by_waves, {"add_waves", "_divide_by_factor", "_compute_todd_derivatives"}),
        (count_by_halving, {"count_by_halving"}),
        (count_by_recurrence, {"count_by_recurrence"}),
        (count_by_states, {"repack_tables"}),
    ],
)
def test_long_steps_poll_the_monitors(counter, function_names, monkeypatch):
    monkeypatch.setattr(states, "_DIGITS_PER_BATCH", 3)
    row = [1, 2, 3, 4, 6, 210, 210]
    with count_polls() as poll_counts:
        actual = run_counter(counter, Equations([row], [500], [999] * 7))
    assert actual == oracles.tabulate_solution_counts(row, 500)[500]
    assert function_names <= set(poll_counts)


def test_segments_match_brute_force():
    seed = 3
    for problem, expected in iter_presolved_cases(seed, 100, [1, 2], [3, 10**20]):
        budget = Budget(None)
        task = count_segment_solutions(run_search_portfolio(problem, None, budget), budget)
        assert run_to_completion(task, budget) == expected, (seed, problem)


@pytest.mark.parametrize(
    ("max_variable_count", "magnitudes", "case_count"),
    [(5, [1, 2], 150), (4, [4, 30], 100), (3, [10**4], 60)],
)
def test_cones_match_brute_force(max_variable_count, magnitudes, case_count):
    seed, solution_counts = 4, set()
    rng = random.Random(seed)
    for _ in range(case_count):
        problem = generate_problem(rng, rng.randint(1, 3), max_variable_count, magnitudes)
        solution_counts.add(expected := count_by_brute_force(problem))
        assert run_counter(count_by_cones, problem) == expected, (seed, problem)
    assert {0, 1, 2} < solution_counts


def test_cones_retry_non_generic_perturbations():
    seed = 5
    rng = random.Random(seed)
    for _ in range(60):
        problem = generate_problem(rng, rng.randint(1, 3), 4, [1, 2])
        actual = run_counter(count_by_cones, problem, perturbation_bits=1)
        assert actual == count_by_brute_force(problem), (seed, problem)


def create_inequality_problem(rows, rhs, variable_upper=None):
    """Return the problem ``rows @ x <= rhs``, without lower bounds on ``x``."""
    infinite_bounds = [None] * len(rows[0])
    variable_upper = variable_upper or infinite_bounds
    return Problem(rows, [None] * len(rows), rhs, infinite_bounds, variable_upper)


SIGN_VECTORS = [list(signs) for signs in product([1, -1], repeat=3)]
DEGENERATE_CASES = {
    "infeasible LP": (create_inequality_problem([[1, 1], [-1, 0], [0, -1]], [-5, 0, 0]), 0),
    "feasible LP without an integer point": (
        create_inequality_problem([[3, -1], [-3, 2], [0, -1]], [2, -1, 0], [9, 0]),
        0,
    ),
    "equation without an integer solution": (Problem([[2, 4]], [3], [3], [0, 0], [9, 9]), 0),
    "equations with a unique solution": (
        Problem([[1, 1], [1, -1]], [4, 2], [4, 2], [0, 0], [9, 9]),
        1,
    ),
    "equations with a unique solution out of bounds": (
        Problem([[1, 1], [1, -1]], [4, 6], [4, 6], [0, 0], [9, 9]),
        0,
    ),
    "inequalities with a unique solution": (create_inequality_problem(SIGN_VECTORS, [0] * 8), 1),
    "segment in three dimensions": (
        create_inequality_problem(
            [[1, -1, 0], [0, 1, -1], [-1, 0, 1], [1, 0, 0], [-1, 0, 0]], [0, 0, 0, 70, 0]
        ),
        71,
    ),
    "octahedron": (
        create_inequality_problem(SIGN_VECTORS, [100] * 8),
        sum(2**k * comb(3, k) * comb(100, k) for k in range(4)),
    ),
    "simplex with a tight upper bound at each vertex": (
        Problem([[1] * 5], [50], [50], [0] * 5, [50] * 5),
        comb(54, 4),
    ),
    "hypersimplex": (Problem([[7] * 6], [21], [21], [0] * 6, [1] * 6), 20),
    "duplicate row": (Problem([[1, 2, 3]] * 2, [60, 60], [60, 60], [0] * 3, [None] * 3), 331),
}


@pytest.mark.parametrize("perturbation_bits", [1, 2, 40])
@pytest.mark.parametrize("name", DEGENERATE_CASES)
def test_cones_count_degenerate_polytopes(name, perturbation_bits):
    problem, expected = DEGENERATE_CASES[name]
    assert run_counter(count_by_cones, problem, perturbation_bits=perturbation_bits) == expected


@pytest.mark.parametrize("variable_count", [3, 4, 6, 9])
def test_cones_decompose_large_indices(variable_count):
    rng = random.Random(variable_count)
    row = [rng.randrange(300, 900) * rng.choice([1, 1, 6]) for _ in range(variable_count)]
    solution_counts = oracles.tabulate_solution_counts(row, 20_000)
    row_bounds = [(20_000, 20_000)]
    if variable_count < 6:
        row_bounds.append((19_000, 19_500))
    for lower, upper in row_bounds:
        problem = Problem([row], [lower], [upper], [0] * variable_count, [None] * variable_count)
        expected = sum(solution_counts[lower : upper + 1])
        assert run_counter(count_by_cones, problem) == expected, problem
