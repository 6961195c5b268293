"""Random presolved problems that have modulus columns, with their solutions."""

import random
from itertools import product
from math import sumprod

import numgames as ng
from numgames.diophantine.model.problem import Problem
from numgames.diophantine.presolve.modulus_columns import find_modulus_columns
from numgames.runtime.budget import Budget
from tests.support.instances import generate_integers
from tests.support.subsolvers import presolve_problem


def _generate_problem(rng):
    variable_count, congruence_count = rng.randint(1, 5), rng.randint(1, 3)
    upper = generate_integers(rng, variable_count, 1, [0, 30, 14, 7, 5, 3][variable_count])
    point = [rng.choice([0, bound, rng.randint(0, bound)]) for bound in upper]
    rows, row_lower, row_upper = [], [], []
    for index in range(congruence_count + rng.choice([0, 1, 1, 2])):
        magnitude = rng.choice([1, 3, 9, 9] + [300] * (index == congruence_count))
        row = generate_integers(rng, variable_count, rng.choice([0, -magnitude]), magnitude + 1)
        moduli, widths = [0] * congruence_count, [0, 0, 2, 9]
        if index < congruence_count:
            moduli[index], widths = rng.choice([2, -3, 4, -4, 6, 8, -12]), [0]
        rows.append(row + moduli)
        row_lower.append(sumprod(row, point) + rng.choice([0, 0, 0, 1]))
        row_upper.append(row_lower[-1] + rng.choice(widths))
    limits = [rng.choice([3, 999, 999, 999]) for _ in range(congruence_count)]
    lower = [0] * variable_count + [-limit for limit in limits]
    return Problem(rows, row_lower, row_upper, lower, upper + limits)


def _iter_solutions(problem, modulus_columns):
    """Enumerate the other variables, and check every row and bound of the completed point."""
    domains = [range(upper + 1) for upper in problem.upper_bounds]
    for column in modulus_columns.values():
        domains[column] = [0]
    constraints = problem.convert_to_problem()
    for point in map(list, product(*domains)):
        for row_index, column in modulus_columns.items():
            row = problem.rows[row_index]
            point[column] = (problem.row_lower[row_index] - sumprod(row, point)) // row[column]
        is_within_bounds = all(0 <= x <= upper for x, upper in zip(point, problem.upper_bounds))
        if is_within_bounds and constraints.satisfies_rows(point):
            yield tuple(point)


def iter_modular_cases(seed, case_count):
    """Yield ``(problem, modulus_columns, sorted solutions)``."""
    rng = random.Random(seed)
    while case_count:
        result = presolve_problem(_generate_problem(rng), keeps_empty_columns=True)
        if result and (columns := find_modulus_columns(result.problem, (), Budget(None))):
            case_count -= 1
            yield result.problem, columns, sorted(_iter_solutions(result.problem, columns))


def generate_congruent_knapsack(rng, modulus, capacity):
    """Return the arguments of ``minimize_congruent_knapsack``; the LP bound ignores the residue."""
    row = generate_integers(rng, 100, 1, modulus)
    weights = generate_integers(rng, 100, 0, 4)
    costs = [rng.randint(-2, 2) - 3 * entry for entry in row]
    return row, rng.randrange(modulus), modulus, weights, capacity, costs


def minimize_congruent_knapsack(row, remainder, modulus, weights, capacity, costs, **options):
    """Return the least cost of binary variables under one congruence and one capacity."""
    targets = [ng.Congruent(remainder, modulus), ng.AtMost(capacity)]
    solution = ng.diophantine_minimize([row, weights], targets, costs=costs, upper=1, **options)
    return sumprod(costs, solution)
