"""Each subsolver spec saves work on some instance."""

import random
from functools import partial
from math import sumprod

import pytest

import numgames as ng
from numgames.diophantine.drivers.nearest import NEAREST_SPECS
from numgames.diophantine.portfolios.counting import COUNTING_SPECS
from numgames.diophantine.portfolios.search import SEARCH_SPECS
from numgames.semigroups.apery import APERY_SPECS
from tests.support import families
from tests.support.instances import AARDAL_LENSTRA, generate_integers
from tests.support.modular_instances import generate_congruent_knapsack, minimize_congruent_knapsack
from tests.support.work import disable_subsolver, measure_work_by_subsolver, record_budgets

SPEC_TABLES = [SEARCH_SPECS, COUNTING_SPECS, NEAREST_SPECS, APERY_SPECS]


def generate_row(seed, length, start, stop):
    return generate_integers(random.Random(seed), length, start, stop)


def create_family_call(generate_model, size, seed=1):
    return partial(families.solve_model, generate_model(random.Random(seed), size))


def create_system_call(row_count, variable_count, coefficient_stop):
    """Return a call that solves a feasible system of equations in binary variables."""
    seeds = range(1, row_count + 1)
    rows = [generate_row(seed, variable_count, 0, coefficient_stop) for seed in seeds]
    solution = generate_row(0, variable_count, 0, 2)
    return partial(ng.diophantine_solve, rows, [sumprod(row, solution) for row in rows], upper=1)


def create_repeated_prices_call():
    prices = random.Random(2).choices([1299, 4310, 7777, 9155], k=60)
    weights, solution = generate_row(2, 60, 1, 50), generate_row(3, 60, 0, 4)
    targets = [sumprod(prices, solution), ng.AtMost(sumprod(weights, solution))]
    costs = generate_row(4, 60, 1, 99)
    return partial(ng.diophantine_minimize, [prices, weights], targets, costs=costs, upper=9)


def create_smallest_cover_call():
    row = generate_row(1, 6, 10**8, 10**9)
    return partial(ng.diophantine_minimize, row, ng.AtLeast(10**12), costs=row)


def create_infeasible_minimization_call():
    row, costs = generate_row(1, 22, 10**39, 10**40), generate_row(2, 22, 1, 99)
    return partial(ng.diophantine_minimize, row, sum(row) * 9 // 2 + 1, costs=costs, upper=9)


CALLS_BY_SUBSOLVER = {
    "expanding core": create_family_call(families.generate_correlated_knapsack, 300),
    "cardinality": create_family_call(families.generate_four_large_invoices, 100),
    "depth first": create_family_call(families.generate_signed_powers_of_two, 32),
    "branch and bound": create_family_call(families.generate_cutting_stock, 8),
    "neighborhood branch and bound": create_family_call(
        families.generate_generalised_assignment, 20, "0 generalised_assignment 20"
    ),
    "eliminated lattice": create_family_call(families.generate_buttons, 10),
    "lattice": partial(ng.diophantine_solve, *AARDAL_LENSTRA["cuww1"]),
    "neighborhood lattice": partial(ng.diophantine_solve, generate_row(4, 300, 1, 2**64), 2**75),
    "Schnorr-Euchner": create_system_call(7, 40, 30),
    "constraint aggregation": create_system_call(2, 24, 10**9),
    "propagation": create_family_call(families.generate_queens, 12),
    "lower bound search": create_smallest_cover_call(),
    "hyperplane branching": create_family_call(families.generate_least_excess_of_a_run, 30),
    "variable aggregation": create_repeated_prices_call(),
    "feasibility search": create_infeasible_minimization_call(),
    "residue tables": partial(
        minimize_congruent_knapsack, *generate_congruent_knapsack(random.Random(1), 1000, 20)
    ),
    "residue states": partial(
        ng.diophantine_count,
        [generate_row(seed, 12, 0, 10) for seed in range(3)],
        [ng.Congruent(0, 10)] * 3,
        upper=9,
    ),
    "cardinality tables": partial(
        ng.diophantine_count, generate_row(1, 100, 1, 10**4), 20_000, upper=1, max_pieces=6
    ),
    "Bostan-Mori": partial(ng.diophantine_count, families.EUROS[:8], 10**6),
    "search": partial(ng.diophantine_count, generate_row(1, 24, 1, 10**9), 5 * 10**9, upper=1),
    "dynamic programming": partial(
        ng.diophantine_count, generate_row(1, 120, 1, 300), 9000, upper=1
    ),
    "Barvinok": partial(ng.diophantine_count, generate_row(1, 3, 1, 10**12), 10**25),
    "Sylvester waves": partial(ng.diophantine_count, generate_row(1, 24, 100, 300), 10**100),
    "recurrence": partial(ng.diophantine_count, [1] * 1000, 2500, upper=5),
    "bitset": partial(
        ng.diophantine_nearest,
        [500 * c + 1 for c in generate_row(1, 30, 20, 200)],
        750_400,
        upper=1,
    ),
    "optimization": partial(ng.diophantine_nearest, generate_row(1, 3, 10**8, 10**9), 10**10),
    "staircase": partial(ng.frobenius_number, generate_row(1, 5, 10**6, 10**7)),
    "residues": partial(ng.frobenius_number, generate_row(1, 20, 10**4, 10**5)),
}


@pytest.mark.parametrize("name", [spec.name for table in SPEC_TABLES for spec in table])
def test_subsolver_saves_a_third_of_the_work_on_some_instance(name):
    with record_budgets() as budgets:
        CALLS_BY_SUBSOLVER[name]()
    assert budgets[0].work_by_subsolver[name] > 0
    with disable_subsolver(name, SPEC_TABLES), pytest.raises(ng.TooHardError):
        CALLS_BY_SUBSOLVER[name](max_work=3 * budgets[0].work_used // 2)


def test_easy_problems_need_no_portfolio():
    assert measure_work_by_subsolver(ng.diophantine_solve, [1, 5, 20], 147, upper=9) == {}
    work_by_subsolver = measure_work_by_subsolver(ng.diophantine_minimize, [23, 31, 53], 500_000)
    assert list(work_by_subsolver) == ["initial search"]


def test_side_constraints_reduce_the_work_of_enumeration():
    masses = [12_000_000, 1_007_825, 14_003_074, 15_994_915, 30_973_762, 31_972_071]
    mass_range = ng.Between(700_296_000, 700_304_000)
    rows = [[-3, 1, 0, 0, 0, 0], [1, 0, -1, 0, 0, 0], [1, 0, 0, -1, 0, 0], [1, -5, 0, 0, 0, 0]]
    targets = [ng.AtMost(0), ng.AtLeast(0), ng.AtLeast(0), ng.AtMost(0)]
    with record_budgets() as budgets:
        unconstrained = list(ng.diophantine_solutions(masses, mass_range))
        actual = list(ng.diophantine_solutions([masses, *rows], [mass_range, *targets]))
    expected = [
        solution
        for solution in unconstrained
        if all(sumprod(row, solution) in target for row, target in zip(rows, targets))
    ]
    assert sorted(actual) == sorted(expected) != []
    assert budgets[1].work_used < budgets[0].work_used
