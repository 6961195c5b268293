"""Input that must reach the default work limit within the limits on time and memory."""

from decimal import Decimal
from itertools import count
from math import factorial

import numgames as ng
from tests.benchmarks import inputs
from tests.benchmarks.inputs import generate_coprimes, generate_matrix, generate_numbers
from tests.benchmarks.limits import diophantine, number_theory, partitioning
from tests.benchmarks.limits.case import build_call, build_iteration
from tests.support import families
from tests.support.instances import generate_integers
from tests.support.partition_instances import generate_triplets


def _build_correlated_knapsack(rng):
    weights = generate_numbers(rng, 300, 40)
    target, costs = ng.AtMost(sum(weights) // 2), [-weight - 10**39 for weight in weights]
    return build_call(ng.diophantine_minimize, weights, target, costs=costs, upper=1)


INTRACTABLE_CASES = {
    "subset sum, 120 items of 36 digits": lambda rng: diophantine.build_subset_call(
        rng, ng.diophantine_solve, generate_numbers(rng, 120, 36)
    ),
    "subset sum, 3,000 items of 1,200 digits": lambda rng: diophantine.build_subset_call(
        rng, ng.diophantine_solve, generate_numbers(rng, 3000, 1200)
    ),
    "range, 200 items of 60 digits": lambda rng: build_call(
        ng.diophantine_solve,
        generate_numbers(rng, 200, 60),
        ng.Between(5 * 10**61, 5 * 10**61 + 10**6),
        upper=1,
    ),
    "max_pieces, 12 of 2,000 items of 30 digits": lambda rng: build_call(
        ng.diophantine_solve, generate_numbers(rng, 2000, 30), 6 * 10**30, upper=1, max_pieces=12
    ),
    "minimum count, a million items": lambda rng: diophantine.build_subset_call(
        rng, ng.diophantine_minimize, generate_numbers(rng, 10**6, 6)
    ),
    "minimum cost, 60 variables up to 10^30": lambda rng: diophantine.build_equations(
        rng, [generate_numbers(rng, 60, 300)], 10**30, costs=generate_numbers(rng, 60, 300)
    ),
    "strongly correlated knapsack, 300 items of 40 digits": _build_correlated_knapsack,
    "knapsack, 420 items in groups of halving weight": lambda rng: diophantine.build_feasible(
        inputs.generate_halving_knapsack(rng, 10**10, 14, 30)
    ),
    "minimum cost, 1,000 objectives": lambda rng: diophantine.build_subset_call(
        rng,
        ng.diophantine_minimize,
        generate_numbers(rng, 1000, 3),
        costs=generate_matrix(rng, 1000, 1000, 0, 2),
    ),
    "nearest, 100 items of 40 digits": lambda rng: build_call(
        ng.diophantine_nearest, generate_numbers(rng, 100, 40), 25 * 10**40, upper=1
    ),
    "market split, 10 by 90": lambda rng: diophantine.build_market_split(rng, 10, 90),
    "dense equations, 300 by 600": lambda rng: diophantine.build_equations(
        rng, generate_matrix(rng, 300, 600)
    ),
    "dense inequalities, 400 by 1,200": lambda rng: diophantine.build_feasible(
        families.generate_production_plan(rng, 1200)
    ),
    "sparse inequalities, 3,000 by 1,500": lambda rng: diophantine.build_feasible(
        families.generate_vertex_cover(rng, 1500)
    ),
    "k-best, 100 items of 30 digits": lambda rng: build_iteration(
        diophantine.build_subset_call(
            rng,
            ng.diophantine_solutions,
            generate_numbers(rng, 100, 30),
            costs=generate_numbers(rng, 100, 3),
        ).call,
        1,
    ),
    "count, 12 of 12 digits at 10^30": lambda rng: build_call(
        ng.diophantine_count, generate_numbers(rng, 12, 12), 10**30
    ),
    "count, 5 of 3,000 digits": lambda rng: build_call(
        ng.diophantine_count, generate_numbers(rng, 5, 3000), 10**9000
    ),
    "count, subsets of 200 items of 9 digits": lambda rng: diophantine.build_subset_count(
        rng, 200, 9
    ),
    "general solution, 100 by 200 of 30 digits": lambda rng: build_call(
        ng.diophantine_general, generate_matrix(rng, 100, 200, 0, 10**30), [0] * 100
    ),
    "Hilbert basis, 4 of 30 digits": lambda rng: build_call(
        ng.diophantine_minimal_solutions, inputs.generate_mixed_signs(rng, 4, 30), 0
    ),
    "Hilbert basis, [1, -1, N, -N]": lambda _: build_call(
        ng.diophantine_minimal_solutions, [1, -1, 10**1000, -(10**1000)], 0
    ),
    "Hilbert basis, 20 by 60": lambda rng: diophantine.build_hilbert_basis(
        generate_matrix(rng, 20, 60, -3, 4)
    ),
    "congruences, 300 in 100 variables": lambda rng: diophantine.build_congruences(
        rng, generate_matrix(rng, 300, 100, 0, 2**29)
    ),
    "prepared, 80 items of 24 digits": lambda rng: build_call(
        ng.PreparedEquation(generate_numbers(rng, 80, 24), upper=1).solve, 2 * 10**25 + 1
    ),
    "prepared, an infinite iterator of coefficients": lambda _: build_call(
        ng.PreparedEquation, count(1)
    ),
    "Frobenius, 20 of 24 digits": lambda rng: build_call(
        ng.frobenius_number, generate_coprimes(rng, 20, 24)
    ),
    "Frobenius, 41 near 3 * 10^8": lambda rng: build_call(
        ng.frobenius_number, generate_integers(rng, 41, 3 * 10**8, 6 * 10**8)
    ),
    "ReachableSet, 31 from 10^7 to 10^10": lambda rng: build_call(
        ng.ReachableSet, inputs.generate_semigroup(rng, 31, 10**7, 1000)
    ),
    "consecutive sums, a product of two large primes": lambda _: build_call(
        ng.consecutive_sums, (2**521 - 1) * (2**607 - 1)
    ),
    "consecutive sums of 10^50 terms, factorial": lambda _: build_call(
        ng.consecutive_sum_count, factorial(200), min_length=10**50
    ),
    "game, 100 additive moves, to 10^18": lambda rng: build_call(
        ng.number_game_winner, inputs.generate_additive_moves(rng), 10**18
    ),
    "game, adding 1 or 10^40, to 10^100": lambda _: build_call(
        ng.number_game_winner, [(1, 1), (1, 10**40)], 10**100
    ),
    "game, doubling to 100,000 digits": lambda rng: number_theory.build_doubling_game(rng, 100_000),
    "a target of 5 million bits": lambda rng: build_call(
        ng.diophantine_solve, generate_integers(rng, 1000, 2, 99), 32**10**6 + 1
    ),
    "Decimal('1e-999999999')": lambda _: build_call(
        ng.diophantine_solve, [Decimal("1e-999999999")], 1
    ),
    "an infinite iterator of coefficients": lambda _: build_call(ng.diophantine_solve, count(1), 1),
    "even split, 100 items of 30 digits in 5": lambda rng: partitioning.build_even_split(
        generate_numbers(rng, 100, 30), 5
    ),
    "even split, 100 items of 30 digits in 10": lambda rng: partitioning.build_even_split(
        generate_numbers(rng, 100, 30), 10
    ),
    "even split, 90 items of 6 digits in 30": lambda rng: partitioning.build_even_split(
        generate_numbers(rng, 90, 6), 30
    ),
    "even split, 300 items of 3,000 digits in 3": lambda rng: partitioning.build_even_split(
        generate_numbers(rng, 300, 3000), 3
    ),
    "even split, 30,000 items of 9 digits in 10,000": lambda rng: partitioning.build_even_split(
        generate_numbers(rng, 30_000, 9), 10**4
    ),
    "even split, 10^12 items": lambda _: partitioning.build_even_split([3, 5], 2, counts=10**12),
    "bins, 3,000 items in triplets": lambda rng: partitioning.build_bins(
        generate_triplets(rng, 3000, 10**6), 10**6
    ),
    "bins, 10^12 items": lambda _: partitioning.build_bins([3, 5], 7, counts=10**12),
    "targets, 120 items of 30 digits in 6": lambda rng: partitioning.build_full_assignment(
        rng, generate_numbers(rng, 120, 30), 6
    ),
    "targets, 3 payments of up to 30 from 120 of 30 digits": lambda rng: (
        partitioning.build_payments(rng, generate_numbers(rng, 120, 30), 3, 30)
    ),
    "targets, 20 payments of up to 9 from 200 of 20 digits": lambda rng: (
        partitioning.build_payments(rng, generate_numbers(rng, 200, 20), 20, 9)
    ),
}
# These need about the default work limit, so they may be solved or reach it.
BORDERLINE_CASES = {
    "subset sum, 60 items of 12 digits": lambda rng: diophantine.build_subset_sum(rng, 60, 12),
    "change-making, 20 coins of 12 digits": lambda rng: diophantine.build_random_change_making(
        rng, 20, 12
    ),
    "change-making, 20 coins of 12 digits at 10^20": lambda rng: diophantine.build_change_making(
        generate_numbers(rng, 20, 12), 10**20
    ),
    "count, 100 coefficients that sum to 100,000": lambda rng: diophantine.build_large_count(
        inputs.generate_composition(rng, 100, 100_000), 10**18
    ),
}
