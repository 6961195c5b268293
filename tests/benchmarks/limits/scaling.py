"""Cases that run at a size and at ten times that size, to show the growth in time and memory."""

from math import factorial

import numgames as ng
from tests.benchmarks.inputs import generate_coprimes, generate_matrix, generate_numbers
from tests.benchmarks.limits import diophantine, number_theory, partitioning
from tests.benchmarks.limits.case import build_call, build_iteration
from tests.support import families
from tests.support.families import EUROS
from tests.support.instances import generate_integers
from tests.support.partition_instances import generate_invoices


def _generate_eight_generators(rng, size):
    return [size + 1, *generate_integers(rng, 7, size, 5 * size)]


# Each name ends with the meaning of ``n``, and maps to a builder and the smaller ``n``.
SCALING_CASES = {
    "gcd, bits": (
        lambda rng, n: build_call(ng.extended_gcd, *generate_integers(rng, 2, 1, 1 << n)),
        10**5,
    ),
    "gcd, integers": (
        lambda rng, n: build_call(ng.extended_gcd, *generate_integers(rng, n, 1, 2**64)),
        10**5,
    ),
    "solve, coefficients": (
        lambda rng, n: build_call(
            ng.diophantine_solve, generate_integers(rng, n, 1, 50_000), 10**9
        ),
        5000,
    ),
    "reachable, target digits": (
        lambda _, n: build_call(ng.diophantine_reachable, EUROS[:8], 10**n),
        1000,
    ),
    "enumeration, solutions": (
        lambda _, n: build_iteration(lambda: ng.diophantine_solutions(EUROS[:8], 2000), n),
        10**6,
    ),
    "count, target digits": (lambda _, n: build_call(ng.diophantine_count, EUROS[:8], 10**n), 18),
    "minimize, items": (
        lambda rng, n: diophantine.build_subset_call(
            rng, ng.diophantine_minimize, generate_integers(rng, n, 1, 10**5)
        ),
        2000,
    ),
    "nearest, items": (
        lambda rng, n: diophantine.build_subset_call(
            rng, ng.diophantine_nearest, generate_integers(rng, n, 1, 10**5)
        ),
        2000,
    ),
    "range, items": (lambda rng, n: diophantine.build_payment(rng, n, 9, n // 2), 10**4),
    "max_pieces of 3, items": (
        lambda rng, n: diophantine.build_payment(rng, n, 12, 3, max_pieces=3),
        200,
    ),
    "knapsack, items": (
        lambda rng, n: diophantine.build_feasible(families.generate_knapsack(rng, n)),
        10**4,
    ),
    "shortest path, nodes": (
        lambda rng, n: diophantine.build_feasible(families.generate_shortest_path(rng, n)),
        40,
    ),
    "minimize, objectives": (
        lambda rng, n: diophantine.build_subset_call(
            rng,
            ng.diophantine_minimize,
            generate_numbers(rng, 30, 2),
            costs=generate_matrix(rng, n, 30, 0, 2),
        ),
        10,
    ),
    "k-best, solutions": (
        lambda rng, n: diophantine.build_k_best(families.generate_knapsack(rng, 30), n),
        1000,
    ),
    "count of 4 coefficients, digits": (
        lambda rng, n: diophantine.build_large_count(generate_coprimes(rng, 4, n), 10 ** (4 * n)),
        4,
    ),
    "Hilbert basis, vectors": (lambda _, n: diophantine.build_hilbert_basis([[1, 1, -n]]), 1000),
    "Frobenius of 6, digits": (
        lambda rng, n: number_theory.build_frobenius(generate_coprimes(rng, 6, n)),
        30,
    ),
    "gap_count of 5, digits": (
        lambda rng, n: number_theory.build_semigroup_attribute(
            "gap_count", generate_coprimes(rng, 5, n)
        ),
        30,
    ),
    "consecutive_sum_count, factorial": (
        lambda _, n: build_call(ng.consecutive_sum_count, factorial(n)),
        500,
    ),
    "general solution, variables": (
        lambda rng, n: build_call(ng.diophantine_general, generate_integers(rng, n, 1, 10**6), 1),
        50,
    ),
    "congruences, rows": (lambda rng, n: diophantine.build_congruences(rng, [[1]] * n), 100),
    "prepared, orders": (diophantine.build_prepared_orders, 10**5),
    "prepared, first target": (
        lambda _, n: build_call(ng.PreparedEquation([1]).minimize, n),
        80_000,
    ),
    "number game, limit digits": (number_theory.build_doubling_game, 1000),
    "Frobenius of 8, multiplicity": (
        lambda rng, n: build_call(ng.frobenius_number, _generate_eight_generators(rng, n)),
        10**6,
    ),
    "Frobenius of 3, digits": (
        lambda _, n: build_call(ng.frobenius_number, [10**n + 1, 7**n, 9**n + 2]),
        1000,
    ),
    "ReachableSet of 8, multiplicity": (
        lambda rng, n: build_call(ng.ReachableSet, _generate_eight_generators(rng, n)),
        10**5,
    ),
    "doubling winner, bits": (
        lambda rng, n: build_call(ng.doubling_game_winner, rng.getrandbits(n)),
        10**7,
    ),
    "doubling moves, bits": (
        lambda rng, n: build_call(ng.doubling_game_moves, rng.getrandbits(n)),
        10**7,
    ),
    "is_consecutive_sum, bits": (
        lambda rng, n: build_call(ng.is_consecutive_sum, rng.getrandbits(n)),
        10**7,
    ),
    "consecutive_sum_count, power of 3": (
        lambda _, n: build_call(ng.consecutive_sum_count, 3**n),
        10**4,
    ),
    "consecutive_sums, results": (
        lambda _, n: build_iteration(lambda: ng.consecutive_sums(9699690**9), n),
        10**4,
    ),
    "dragon duel, bits": (
        lambda rng, n: build_call(ng.dragon_duel_plan, rng.getrandbits(n), (50, 1), (7, 12)),
        10**6,
    ),
    "dragon file, lines": (number_theory.build_command_line, 10**4),
    "cutting stock of 10 lengths, items": (
        lambda rng, n: partitioning.build_cutting_stock(rng, 10, n),
        10**4,
    ),
    "even split in 20, items": (
        lambda rng, n: partitioning.build_even_split(generate_numbers(rng, n, 5), 20),
        10**4,
    ),
    "10 payments, invoices": (
        lambda rng, n: partitioning.build_payments(rng, generate_invoices(rng, n), 10, 3, 3),
        1000,
    ),
}
