"""Random input for the benchmarks and the limit cases."""

from itertools import pairwise
from math import gcd, prod, sumprod

from gmpy2 import next_prime

from tests.support.instances import generate_integers
from tests.support.model import Model


def generate_numbers(rng, count, digits):
    """Return ``count`` integers of exactly ``digits`` decimal digits."""
    return generate_integers(rng, count, 10 ** (digits - 1), 10**digits)


def generate_coprimes(rng, count, digits):
    while gcd(*(numbers := generate_numbers(rng, count, digits))) > 1:
        pass
    return numbers


def generate_mixed_signs(rng, count, digits):
    return [(-1) ** i * number for i, number in enumerate(generate_numbers(rng, count, digits))]


def generate_semigroup(rng, count, multiplicity, max_ratio):
    """Return ``count`` generators from ``multiplicity`` to ``max_ratio`` times that."""
    others = generate_integers(rng, count - 1, multiplicity, max_ratio * multiplicity)
    return [multiplicity, *others]


def generate_composition(rng, count, total):
    """Return ``count`` positive integers whose sum is ``total``."""
    prefix_sums = sorted(rng.sample(range(1, total), count - 1))
    return [b - a for a, b in pairwise([0, *prefix_sums, total])]


def generate_prime_product(rng, *digit_counts):
    return prod(int(next_prime(*generate_numbers(rng, 1, digits))) for digits in digit_counts)


def generate_additive_moves(rng):
    return [(1, addend) for addend in rng.sample(range(1, 10**4), 100)]


def generate_matrix(rng, row_count, column_count, start=0, stop=100):
    return [generate_integers(rng, column_count, start, stop) for _ in range(row_count)]


def generate_feasible_rhs(rng, rows, max_value=1):
    """Return the activities of ``rows`` at a random point with entries in [0, ``max_value``]."""
    solution = generate_integers(rng, len(rows[0]), 0, max_value + 1)
    return [sumprod(row, solution) for row in rows]


def generate_equations(rng, rows, max_value=1, *, is_bounded=True, costs=None):
    """Return a model of equations that has a solution with entries in [0, ``max_value``]."""
    variable_count, rhs = len(rows[0]), generate_feasible_rhs(rng, rows, max_value)
    upper_bounds = [max_value if is_bounded else None] * variable_count
    return Model(rows, rhs, rhs, [0] * variable_count, upper_bounds, costs)


def generate_market_split(rng, row_count, variable_count):
    rows = generate_matrix(rng, row_count, variable_count)
    rhs = [sum(row) // 2 for row in rows]
    return Model(rows, rhs, rhs, [0] * variable_count, [1] * variable_count)


def generate_halving_knapsack(rng, capacity, group_count, group_size):
    """Return groups of near-equal items of 1/2, 1/4, ... of ``capacity``, and one of tiny items."""
    bases = [0, *((capacity >> k) + capacity // 10**4 for k in range(1, group_count))] * group_size
    weights, profits = ([base + rng.randint(1, 100) for base in bases] for _ in range(2))
    bounds = [0] * len(bases), [1] * len(bases)
    return Model([weights], [None], [capacity], *bounds, [-profit for profit in profits])
