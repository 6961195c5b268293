"""Builders of limit cases for the Diophantine functions."""

from decimal import Decimal
from functools import partial
from itertools import islice, pairwise
from math import factorial, prod, sumprod

import numgames as ng
from tests.benchmarks import inputs
from tests.benchmarks.limits.case import Case, build_call
from tests.support import families
from tests.support.instances import (
    build_contingency_table,
    generate_feasible_target,
    generate_integers,
)
from tests.support.model import Model


def build_subset_call(rng, function, items, **options):
    """Call ``function`` with binary variables and a feasible target."""
    return build_call(function, items, generate_feasible_target(rng, items), upper=1, **options)


def build_feasible(model, **options):
    """Solve a model that is known to be feasible. Optimality is not checked."""
    call = partial(families.solve_model, model, **options)
    return Case(call, lambda x: x and families.is_solution(model, x))


def build_equations(rng, rows, max_value=1, **options):
    return build_feasible(inputs.generate_equations(rng, rows, max_value, **options))


def build_subset_sum(rng, item_count, digits, **options):
    return build_equations(rng, [inputs.generate_numbers(rng, item_count, digits)], **options)


def build_unbounded(rng, variable_count, digits):
    """Solve one equation with a target near the Frobenius number, where solutions are rare."""
    row = inputs.generate_numbers(rng, variable_count, digits)
    return build_equations(rng, [row], 10 ** (digits // (variable_count - 1)), is_bounded=False)


def build_payment(rng, item_count, digits, subset_size, costs=None, **options):
    """Match the sum of ``subset_size`` items to within 3, with binary variables."""
    items = inputs.generate_numbers(rng, item_count, digits)
    total = sum(rng.sample(items, subset_size)) + rng.randint(-3, 3)
    model = Model([items], [total - 3], [total + 3], [0] * item_count, [1] * item_count, costs)
    call, is_feasible = build_feasible(model, **options)
    max_sum = subset_size if costs or options else item_count
    return Case(call, lambda x: is_feasible(x) and sum(x) <= max_sum)


def build_change_making(coins, target):
    count = len(coins)
    return build_feasible(
        Model([coins], [target], [target], [0] * count, [None] * count, [1] * count)
    )


def build_random_change_making(rng, coin_count, digits):
    coins = inputs.generate_numbers(rng, coin_count, digits)
    return build_change_making(coins, generate_feasible_target(rng, coins, 10))


def build_market_split(rng, row_count, variable_count):
    model = inputs.generate_market_split(rng, row_count, variable_count)
    call = partial(families.solve_model, model)
    return Case(call, lambda x: x is None or families.is_solution(model, x))


def build_nearest(rng, item_count, digits, max_value=1, upper=1):
    """Find the total nearest to a target that is a small offset from a feasible one."""
    items, offset = inputs.generate_numbers(rng, item_count, digits), rng.randint(1, 1000)
    target = generate_feasible_target(rng, items, max_value) + offset
    call = partial(ng.diophantine_nearest, items, target, upper=upper)
    return Case(call, lambda total: abs(total - target) <= offset)


def build_k_best(model, solution_count):
    def list_solutions():
        solutions = families.call_with_model(ng.diophantine_solutions, model, costs=model.costs)
        return list(islice(solutions, solution_count))

    def check_solutions(solutions):
        is_sorted = all(a <= b for a, b in pairwise(sumprod(model.costs, x) for x in solutions))
        is_complete = len(set(solutions)) == solution_count
        return is_sorted and is_complete and families.is_solution(model, solutions[-1])

    return Case(list_solutions, check_solutions)


def build_subset_count(rng, item_count, digits):
    """Check the count against the subsets without the first item plus those with it."""
    first, *others = items = inputs.generate_numbers(rng, item_count, digits)
    count, target = partial(ng.diophantine_count, upper=1), generate_feasible_target(rng, items)
    return Case(
        partial(count, items, target),
        lambda actual: actual == count(others, target) + count(others, target - first) > 0,
    )


def build_table_count(margins):
    """Check that the count of contingency tables is invariant under reversing the row sums."""

    def count_tables(row_sums):
        return ng.diophantine_count(*build_contingency_table(row_sums, margins))

    return Case(
        partial(count_tables, margins), lambda actual: actual == count_tables(margins[::-1]) > 0
    )


def build_large_count(coefficients, target):
    """Check the count against the volume of the simplex, to a relative error of 10^-6."""
    dimension = len(coefficients) - 1
    scale = factorial(dimension) * prod(coefficients)
    return Case(
        partial(ng.diophantine_count, coefficients, target),
        lambda actual: abs(actual * scale - target**dimension) * 10**6 < target**dimension,
    )


def build_small_count(coefficients, approximate_count):
    """Count at a target with about ``approximate_count`` solutions, and check by enumeration."""
    dimension = len(coefficients) - 1
    volume = approximate_count * factorial(dimension) * prod(coefficients)
    target = int(volume ** (1 / dimension)) - sum(coefficients) // 2
    return Case(
        partial(ng.diophantine_count, coefficients, target),
        lambda actual: actual == len(set(ng.diophantine_solutions(coefficients, target))),
    )


def is_in_kernel(rows, vector):
    return not any(sumprod(row, vector) for row in rows)


def build_general_solution(rng, rows):
    rhs = inputs.generate_feasible_rhs(rng, rows)

    def check_solution(general_solution):
        point, basis = general_solution
        is_feasible = [sumprod(row, point) for row in rows] == rhs
        has_full_rank = len(basis) == len(point) - len(rows)
        return is_feasible and has_full_rank and all(is_in_kernel(rows, v) for v in basis)

    return Case(partial(ng.diophantine_general, rows, rhs), check_solution)


def build_hilbert_basis(rows):
    def check_basis(basis):
        is_in_cone = all(min(v) >= 0 and is_in_kernel(rows, v) for v in basis)
        return is_in_cone and len(set(basis)) == len(basis) > 0

    return Case(partial(ng.diophantine_minimal_solutions, rows, [0] * len(rows)), check_basis)


def build_congruences(rng, rows):
    solution = generate_integers(rng, len(rows[0]), 0, 2 ** (30 * len(rows)))
    moduli = generate_integers(rng, len(rows), 2**29, 2**30)
    targets = [ng.Congruent(sumprod(row, solution) % m, m) for row, m in zip(rows, moduli)]
    return Case(
        partial(ng.diophantine_minimize, rows, targets),
        lambda x: x and all(sumprod(row, x) in target for row, target in zip(rows, targets)),
    )


def build_prepared_orders(rng, order_count):
    """Cover each order at minimum cost, and check the first nine with the plain function."""
    sizes = rng.sample(range(2, 1000), 7)
    costs = [size + rng.randrange(size) for size in sizes]
    equation = ng.PreparedEquation(sizes, costs=costs, upper=1000)
    minimize = partial(ng.diophantine_minimize, sizes, costs=costs, upper=1000)
    targets = list(map(ng.AtLeast, generate_integers(rng, order_count, 1, 10**5)))
    return Case(
        lambda: list(map(equation.minimize, targets)),
        lambda solutions: all(
            sumprod(costs, x) == sumprod(costs, minimize(target))
            for x, target in zip(solutions, targets[:9])
        ),
    )


def build_decimal_equation(scale):
    """Solve an equation whose coefficients have ``scale`` digits after the decimal point."""
    coefficients = [Decimal(f"{digit}e-{scale}") for digit in (3, 5)]
    call = partial(ng.diophantine_solve, coefficients, 1)
    return Case(call, lambda x: sumprod([3, 5], x) == 10**scale)
