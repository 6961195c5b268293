"""A work limit for each subsolver, on an instance that no other solves within that limit.

Each limit is about twice the work used.
"""

from math import sumprod
from random import Random

import pytest

import numgames as ng
from tests.support import families, oracles
from tests.support.instances import AARDAL_LENSTRA, generate_integers
from tests.support.model import Model
from tests.support.seeds import annotate_failure


def generate_row(seed, variable_count, start, stop):
    return generate_integers(Random(seed), variable_count, start, stop)


def generate_rows(row_count, variable_count, max_coefficient):
    seeds = range(1, row_count + 1)
    return [generate_row(seed, variable_count, 0, max_coefficient + 1) for seed in seeds]


def generate_row_congruent_to_one(modulus, variable_count):
    """Return a row whose activity is congruent to the variable sum modulo ``modulus``."""
    return [modulus * c + 1 for c in generate_row(1, variable_count, 20, 200)]


def build_equations(rows, targets, upper=None, costs=None):
    """Return the model ``rows . x == targets`` with ``0 <= x <= upper``."""
    variable_count = len(rows[0])
    upper = upper if isinstance(upper, list) else [upper] * variable_count
    return Model(rows, targets, targets, [0] * variable_count, upper, costs)


def generate_feasible_instance(rows, upper, costs=None):
    """Return equations whose targets are the activities of a random point."""
    point = generate_row(0, len(rows[0]), 0, upper + 1)
    return build_equations(rows, [sumprod(row, point) for row in rows], upper, costs)


def generate_subset_sum(row, subset_size, costs=None):
    return build_equations([row], [sum(Random(0).sample(row, subset_size))], 1, costs)


CUWW1, CUWW1_FROBENIUS = AARDAL_LENSTRA["cuww1"]
WEIGHTS = generate_row(1, 200, 1, 1000)
PRICES = [100 * c + 99 for c in generate_row(1, 60, 10, 500)]
ROW_OF_12_DIGITS = generate_row(1, 30, 10**11, 10**12)
ROW_OF_30_DIGITS = generate_row(1, 3, 10**29, 10**30)

# name -> (model, max_work)
FEASIBLE_CASES = {
    "closed form for two variables": (build_equations([[1009, -2003]], [7]), 290),
    "depth-first search": (build_equations([[23, 31, 53]], [500_000]), 430),
    "constraint aggregation": (generate_feasible_instance(generate_rows(2, 24, 10**9), 1), 330_000),
    "meet in the middle": (generate_feasible_instance([generate_row(1, 26, 1, 10**9)], 1), 100_000),
    "shuffled near-equal coefficients": (
        generate_feasible_instance([generate_row(1, 300, 10**6, 2 * 10**6)], 1),
        69_000,
    ),
    "lattice, large coefficients": (
        build_equations([generate_row(1, 6, 10**29, 10**30)], [10**37]),
        31_000,
    ),
    "lattice after elimination": (
        generate_feasible_instance(generate_rows(10, 13, 100), 10),
        32_000,
    ),
    "core of one row": (build_equations([generate_row(4, 300, 1, 2**64)], [2**75]), 200_000),
    "core of a system": (generate_feasible_instance(generate_rows(3, 300, 20), 10), 270_000),
    "sparse solution": (generate_subset_sum(generate_row(1, 200, 1, 10**18), 3), 360_000),
    "Schnorr-Euchner, market split": (
        generate_feasible_instance(generate_rows(5, 42, 200), 1),
        10_000_000,
    ),
}
INFEASIBLE_CASES = {
    "subset-sum bitset": (
        build_equations([generate_row_congruent_to_one(50, 45)], [100_048], 1),
        45_000,
    ),
    "branching on non-multiples first": (
        build_equations([[1, 5, 10, 20, 50, 100]], [10**7 + 4], [3] + [10**6] * 5),
        750,
    ),
    "lattice, Frobenius number": (build_equations([CUWW1], [CUWW1_FROBENIUS]), 16_000),
    "target between two variable sums": (
        build_equations([generate_row(6, 200, 10**9, 10**9 + 1000)], [100 * 10**9 + 10**8], 1),
        80_000,
    ),
}

# name -> (model, optimal objective value, max_work)
OPTIMIZATION_CASES = {
    "minimum cardinality, by variable sum": (
        generate_subset_sum(generate_row(1, 200, -(10**9), 10**10), 3, [1] * 200),
        3,
        130_000,
    ),
    "minimum variable sum, depth-first search": (
        build_equations([[23, 31, 53]], [500_000], costs=[1] * 3),
        9438,
        520,
    ),
    "minimum cost, depth-first search": (
        generate_feasible_instance(
            [generate_row(1, 100, 100, 50_000)], 10, generate_row(2, 100, 100, 50_000)
        ),
        7_262_156,
        85_000,
    ),
    "reduced-cost table": (
        generate_feasible_instance([WEIGHTS], 1, [weight + 100 for weight in WEIGHTS]),
        57_047,
        950_000,
    ),
    "reduced costs by residue": (
        build_equations([list(range(1000, 1030))], [10**15 + 500], costs=list(range(1007, 1037))),
        10**15 + 500 + 7 * -(-(10**15 + 500) // 1029),  # target + 7 * minimum variable sum
        170_000,
    ),
    "objective bound search, large coefficients": (
        build_equations([generate_row(1, 4, 10**11, 10**12)], [10**20], costs=[1] * 4),
        101_621_661,
        250_000,
    ),
    "objective bound search with a decreasing cutoff": (
        generate_feasible_instance(generate_rows(2, 6, 100), 10**5, generate_row(9, 6, 1, 100)),
        9_917_797,
        12_000,
    ),
    "reduced-cost fixing": (
        generate_feasible_instance(generate_rows(2, 60, 9), 3, generate_row(9, 60, 1, 1000)),
        20_327,
        220_000,
    ),
    "coefficients congruent to 99": (
        build_equations([PRICES], [sum(PRICES[:31])], 1, [1] * 60),
        31,
        38_000,
    ),
    "7 of 60 items": (
        generate_subset_sum(generate_row(2, 60, 1, 10**14), 7, [1] * 60),
        7,
        5_600_000,
    ),
}

# name -> (row, target, upper, nearest activity, max_work)
NEAREST_CASES = {
    "subset-sum bitset": (generate_row_congruent_to_one(50, 30), 75_040, 1, 75_059, 13_000),
    "objective bound search": (
        *(ROW_OF_30_DIGITS, 10**31, 20),
        oracles.find_nearest(
            {sumprod(ROW_OF_30_DIGITS, x) for x in oracles.iter_box_points([0] * 3, [20] * 3)},
            10**31,
            "either",
        ),
        16_000,
    ),
    "consecutive coefficients": (
        range(10**8, 10**8 + 30),
        2050 * 10**6,
        None,
        2_000_000_580,
        120_000,
    ),
    "30 large coefficients": (
        *(ROW_OF_12_DIGITS, sum(ROW_OF_12_DIGITS[::2]) + 1, 1),
        *(sum(ROW_OF_12_DIGITS[::2]), 4_300_000),
    ),
}

# (family, size, optimal objective value, max_work). Each optimum is from CP-SAT or HiGHS, or
# follows from the construction; it is None for a feasibility problem.
FAMILY_CASES = [
    (families.generate_euro_change, 5, 7, 3400),
    (families.generate_powers_of_ten, 16, 144, 11_000),
    (families.generate_powers_of_two, 40, 18, 33_000),
    (families.generate_one_two_five, 27, 27, 43_000),
    (families.generate_signed_powers_of_two, 32, 13, 35_000),
    (families.generate_pack_cover, 40, 19603490, 17_000),
    (families.generate_knapsack, 1000, -412043, 280_000),
    (families.generate_correlated_knapsack, 2000, -650136, 7_900_000),
    (families.generate_near_equal_knapsack, 100, -37765, 47_000),
    (families.generate_one_huge_item, 1000, -666228, 290_000),
    (families.generate_fullest_of_near_equal, 40, -2001514973, 82_000),
    (families.generate_number_partition, 1000, -253435913, 1_700_000),
    (families.generate_invoices, 200, 3, 52_000),
    (families.generate_four_large_invoices, 200, 4, 2_200_000),
    (families.generate_assignment, 30, 170, 920_000),
    (families.generate_square_transport, 25, 7684, 520_000),
    (families.generate_shift_cover, 96, 103, 430_000),
    (families.generate_shortest_path, 160, 202, 920_000),
    (families.generate_max_flow, 160, -100, 3_900_000),
    (families.generate_sudoku, 9, None, 2_200_000),
    (families.generate_queens, 20, None, 1_300_000),
    (families.generate_five_knapsack_rows, 30, -13512, 2_800_000),
    (families.generate_cutting_stock, 8, 151, 52_000),
    (families.generate_set_cover, 40, 80, 140_000),
    (families.generate_generalised_assignment, 30, 539, 140_000),
]


@pytest.mark.parametrize("name", FEASIBLE_CASES)
def test_feasible_instance(name):
    model, max_work = FEASIBLE_CASES[name]
    assert families.is_solution(model, families.solve_model(model, max_work=max_work))


@pytest.mark.parametrize("name", INFEASIBLE_CASES)
def test_infeasible_instance(name):
    model, max_work = INFEASIBLE_CASES[name]
    assert families.solve_model(model, max_work=max_work) is None


def assert_optimal(model, expected, max_work):
    x = families.solve_model(model, max_work=max_work)
    assert families.normalize_result(model, x) == (True, expected)


@pytest.mark.parametrize("name", OPTIMIZATION_CASES)
def test_optimization(name):
    assert_optimal(*OPTIMIZATION_CASES[name])


@pytest.mark.parametrize(("family", "size", "expected", "max_work"), FAMILY_CASES)
def test_family(family, size, expected, max_work):
    model = family(Random(seed := 1), size)
    with annotate_failure(seed, f"{family.__name__} at size {size}"):
        assert_optimal(model, expected, max_work)


@pytest.mark.parametrize("name", NEAREST_CASES)
def test_nearest(name):
    row, target, upper, expected, max_work = NEAREST_CASES[name]
    assert ng.diophantine_nearest(row, target, upper=upper, max_work=max_work) == expected


def test_enumeration_with_a_side_constraint():
    row, target = families.EUROS, 98_765
    solutions = list(ng.diophantine_solutions(row, target, max_pieces=14, max_work=260_000))
    assert all(sumprod(row, x) == target and min(x) >= 0 and sum(x) <= 14 for x in solutions)
    assert len(set(solutions)) == ng.diophantine_count(row, target, max_pieces=14) > 1
