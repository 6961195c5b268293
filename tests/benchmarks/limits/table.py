"""The limits table: input that the default work limit must suffice for."""

from tests.benchmarks import inputs
from tests.benchmarks.inputs import generate_coprimes, generate_matrix, generate_numbers
from tests.benchmarks.limits import diophantine, number_theory, partitioning
from tests.support import families
from tests.support.families import EUROS
from tests.support.instances import generate_integers
from tests.support.partition_instances import generate_invoices, generate_triplets


def _bind_family(family, size):
    return lambda rng: diophantine.build_feasible(family(rng, size))


# Each problem and its entries, in the "count; magnitude" format of the table in the manual.
LIMITS_TABLE = {
    "gcd": {
        "2 numbers; 300,000 digits": lambda rng: number_theory.build_gcd(
            generate_numbers(rng, 2, 300_000)
        )
    },
    "one equation": {
        "2 coefficients; 30,000 digits": lambda rng: diophantine.build_unbounded(rng, 2, 30_000),
        "3 coefficients; 1,000 digits": lambda rng: diophantine.build_unbounded(rng, 3, 1000),
        "10 coefficients; 100 digits": lambda rng: diophantine.build_unbounded(rng, 10, 100),
    },
    "subset sum": {
        "36 items; 100 digits": lambda rng: diophantine.build_subset_sum(rng, 36, 100),
        "60 items; 10 digits": lambda rng: diophantine.build_subset_sum(rng, 60, 10),
        "100,000 items; 6 digits": lambda rng: diophantine.build_subset_sum(rng, 100_000, 6),
    },
    "subset sum to within 3": {
        "36 items; 15 digits": lambda rng: diophantine.build_payment(rng, 36, 15, 18),
        "10,000 items; 9 digits": lambda rng: diophantine.build_payment(rng, 10_000, 9, 5000),
    },
    "subset sum to within 3, with ``max_pieces``": {
        "3 of 2,000 items; 12 digits": lambda rng: diophantine.build_payment(
            rng, 2000, 12, 3, max_pieces=3
        ),
        "4 of 500 items; 12 digits": lambda rng: diophantine.build_payment(
            rng, 500, 12, 4, max_pieces=4
        ),
        "8 of 60 items; 12 digits": lambda rng: diophantine.build_payment(
            rng, 60, 12, 8, max_pieces=8
        ),
    },
    "smallest subset": {
        "4 of 500 items, to within 3; 12 digits": lambda rng: diophantine.build_payment(
            rng, 500, 12, 4, [1] * 500
        ),
        "20,000 items; 5 digits": lambda rng: diophantine.build_subset_sum(
            rng, 20_000, 5, costs=[1] * 20_000
        ),
    },
    "change-making": {
        "15 coins; 12 digits": lambda rng: diophantine.build_random_change_making(rng, 15, 12),
        "the 15 euro denominations; a total of 10^100": lambda rng: diophantine.build_change_making(
            EUROS, 10**100 - rng.randrange(10**5)
        ),
    },
    "knapsack": {
        "50,000 items; 3 digits": _bind_family(families.generate_knapsack, 50_000),
        "2,000 strongly correlated items; 3 digits": _bind_family(
            families.generate_correlated_knapsack, 2000
        ),
        "34 items, for an exact total; 9 digits": lambda rng: diophantine.build_equations(
            rng, [generate_numbers(rng, 34, 9)], costs=generate_numbers(rng, 34, 3)
        ),
    },
    "systems of equations": {
        "60 in 60 variables; 2 digits": lambda rng: diophantine.build_equations(
            rng, generate_matrix(rng, 60, 60), 1000, is_bounded=False
        ),
        "3 in 200 binary variables; 2 digits": lambda rng: diophantine.build_equations(
            rng, generate_matrix(rng, 3, 200)
        ),
        "6 in 50 binary variables, if feasible; 2 digits": lambda rng: diophantine.build_equations(
            rng, generate_matrix(rng, 6, 50)
        ),
        "4 in 30 binary variables, feasible or not; 2 digits": lambda rng: (
            diophantine.build_market_split(rng, 4, 30)
        ),
        "sudoku, 9 by 9; coefficients of 0 or 1": _bind_family(families.generate_sudoku, 9),
    },
    "integer programs": {
        "assignment, 100 by 100; costs up to 100": _bind_family(families.generate_assignment, 100),
        "transportation, 80 by 80; costs up to 100": _bind_family(
            families.generate_square_transport, 80
        ),
        "minimum-cost flow, 400 nodes; costs up to 100": _bind_family(
            families.generate_min_cost_flow, 400
        ),
        "shift scheduling, 168 periods; demands up to 40": _bind_family(
            families.generate_shift_cover, 168
        ),
        "set cover, 80 rows; costs up to 100": _bind_family(families.generate_set_cover, 80),
        "5 knapsack rows over 50 items; 3 digits": _bind_family(
            families.generate_five_knapsack_rows, 50
        ),
        "3 equations in 25 binary variables; 2 digits": lambda rng: diophantine.build_equations(
            rng, generate_matrix(rng, 3, 25), costs=generate_numbers(rng, 25, 2)
        ),
    },
    "k best solutions": {
        "30,000 in 3 variables; 3 digits": lambda rng: diophantine.build_k_best(
            families.generate_pack_cover(rng, 3)._replace(upper=[None] * 3), 30_000
        ),
        "1,000 for a knapsack of 200 items; 3 digits": lambda rng: diophantine.build_k_best(
            families.generate_knapsack(rng, 200), 1000
        ),
        "200 assignments, 10 by 10; costs up to 100": lambda rng: diophantine.build_k_best(
            families.generate_assignment(rng, 10), 200
        ),
    },
    "nearest total": {
        "2 coefficients; 300 digits": lambda rng: diophantine.build_nearest(
            rng, 2, 300, 10**150, upper=None
        ),
        "34 binary variables; 30 digits": lambda rng: diophantine.build_nearest(rng, 34, 30),
        "5,000 binary variables; 7 digits": lambda rng: diophantine.build_nearest(rng, 5000, 7),
    },
    "counting": {
        "the 15 euro denominations; a total of 10^100": lambda _: diophantine.build_large_count(
            EUROS, 10**100
        ),
        "30 coefficients; a sum of 100,000, and a total of 10^18": lambda rng: (
            diophantine.build_large_count(inputs.generate_composition(rng, 30, 100_000), 10**18)
        ),
        "3 coefficients; 300 digits": lambda rng: diophantine.build_large_count(
            generate_coprimes(rng, 3, 300), 10**1000
        ),
        "5 coefficients; 12 digits": lambda rng: diophantine.build_large_count(
            generate_coprimes(rng, 5, 12), 10**30
        ),
        "8 coefficients; 4 digits": lambda rng: diophantine.build_large_count(
            generate_coprimes(rng, 8, 4), 10**30
        ),
        "10 coefficients, with about 15,000 solutions; 9 digits": lambda rng: (
            diophantine.build_small_count(generate_numbers(rng, 10, 9), 15_000)
        ),
        "subsets of 36 items; 7 digits": lambda rng: diophantine.build_subset_count(rng, 36, 7),
        "subsets of 500 items; 3 digits": lambda rng: diophantine.build_subset_count(rng, 500, 3),
        "4 by 4 contingency tables; 30 digits": lambda rng: diophantine.build_table_count(
            generate_numbers(rng, 4, 30)
        ),
    },
    "general solution": {
        "1 equation in 1,000 variables; 6 digits": lambda rng: diophantine.build_general_solution(
            rng, [generate_numbers(rng, 1000, 6)]
        ),
        "30 equations in 60 variables; 2 digits": lambda rng: diophantine.build_general_solution(
            rng, generate_matrix(rng, 30, 60)
        ),
    },
    "Hilbert basis": {
        "4 coefficients of mixed signs; 9 digits": lambda rng: diophantine.build_hilbert_basis(
            [inputs.generate_mixed_signs(rng, 4, 9)]
        ),
        "5 coefficients of mixed signs; 4 digits": lambda rng: diophantine.build_hilbert_basis(
            [inputs.generate_mixed_signs(rng, 5, 4)]
        ),
        "8 coefficients of mixed signs; 2 digits": lambda rng: diophantine.build_hilbert_basis(
            [inputs.generate_mixed_signs(rng, 8, 2)]
        ),
        "2 equations in 10 variables; -5 to 5": lambda rng: diophantine.build_hilbert_basis(
            generate_matrix(rng, 2, 10, -5, 6)
        ),
    },
    "congruences": {
        "1,000 in 1 variable; moduli of 30 bits": lambda rng: diophantine.build_congruences(
            rng, [[1]] * 1000
        ),
        "60 in 5 variables; moduli of 30 bits": lambda rng: diophantine.build_congruences(
            rng, generate_matrix(rng, 60, 5, 0, 2**29)
        ),
    },
    ":class:`PreparedEquation`": {
        "100,000 minimum-cost covers by 7 pack sizes; totals up to 100,000": lambda rng: (
            diophantine.build_prepared_orders(rng, 10**5)
        ),
    },
    "split by targets": {
        "40 payments to within 3, each for up to 4 of 2,000 invoices; 6 digits": lambda rng: (
            partitioning.build_payments(rng, generate_invoices(rng, 2000), 40, 4, 3)
        ),
        "5 payments, each for up to 6 of 60 invoices, oldest first; 6 digits": lambda rng: (
            partitioning.build_payments(rng, generate_invoices(rng, 60), 5, 6, has_ages=True)
        ),
        "10 payments for all of 200 invoices; 6 digits": lambda rng: (
            partitioning.build_full_assignment(rng, generate_invoices(rng, 200), 10)
        ),
        "5 knapsacks from 200 items; 10 to 100": lambda rng: partitioning.build_multiple_knapsack(
            rng, 200, 5
        ),
    },
    "multiway partitioning": {
        "10,000 items in 2 parts; 9 digits": lambda rng: partitioning.build_even_split(
            generate_numbers(rng, 10_000, 9), 2
        ),
        "10,000 items in 20 parts; 9 digits": lambda rng: partitioning.build_even_split(
            generate_numbers(rng, 10_000, 9), 20
        ),
        "100 items in 7 parts; 1,000 to 1,100": lambda rng: partitioning.build_even_split(
            generate_integers(rng, 100, 1000, 1101), 7
        ),
        "40 items in teams of 5; 1,000 to 2,400": lambda rng: partitioning.build_even_split(
            generate_integers(rng, 40, 1000, 2401), 8, max_pieces=5
        ),
        "30 items in 2 parts; 12 digits": lambda rng: partitioning.build_even_split(
            generate_numbers(rng, 30, 12), 2
        ),
        "20 items in 4 parts; 5 digits": lambda rng: partitioning.build_even_split(
            generate_numbers(rng, 20, 5), 4
        ),
    },
    "bin packing": {
        "500 items; 20 to 100, in bins of 150": lambda rng: partitioning.build_bins(
            generate_integers(rng, 500, 20, 101), 150
        ),
        "60 items in triplets; bins of 1,000": lambda rng: partitioning.build_bins(
            generate_triplets(rng, 60), 1000
        ),
    },
    "cutting stock": {
        "300 items of 30 lengths; boards of 2,440": lambda rng: partitioning.build_cutting_stock(
            rng, 30, 300
        ),
        "300 items of 30 lengths, with a kerf; boards of 2,440 and 3,660": lambda rng: (
            partitioning.build_cutting_stock_with_kerf(rng, 30, 300, [2440, 3660])
        ),
        "a million items of 10 lengths; boards of 2,440": lambda rng: (
            partitioning.build_cutting_stock(rng, 10, 10**6)
        ),
    },
    "Frobenius number": {
        "3 coefficients; 30,000 digits": lambda rng: number_theory.build_frobenius(
            generate_coprimes(rng, 3, 30_000)
        ),
        "4 coefficients; 1,500 digits": lambda rng: number_theory.build_frobenius(
            generate_coprimes(rng, 4, 1500)
        ),
        "8 coefficients; 100 digits": lambda rng: number_theory.build_frobenius(
            generate_coprimes(rng, 8, 100)
        ),
        "9 coefficients; 30 digits": lambda rng: number_theory.build_frobenius(
            generate_coprimes(rng, 9, 30)
        ),
        "1,000 coefficients; 10 to 20 million": lambda rng: number_theory.build_frobenius(
            inputs.generate_semigroup(rng, 1000, 10**7, 2)
        ),
    },
    ":class:`ReachableSet`": {
        "31 coefficients; 10^7 to 10^9": lambda rng: number_theory.build_semigroup_solve(
            rng, inputs.generate_semigroup(rng, 31, 10**7, 100)
        ),
        "7 coefficients, for ``gap_count``; 100 digits": lambda rng: (
            number_theory.build_semigroup_attribute("gap_count", generate_coprimes(rng, 7, 100))
        ),
        "7 coefficients, for ``pseudo_frobenius_numbers``; 100 digits": lambda rng: (
            number_theory.build_semigroup_attribute(
                "pseudo_frobenius_numbers", generate_coprimes(rng, 7, 100)
            )
        ),
        "8 coefficients, for ``apery_set``; 3 to 30 million": lambda rng: (
            number_theory.build_semigroup_attribute(
                "apery_set", inputs.generate_semigroup(rng, 8, 3_000_017, 10)
            )
        ),
    },
    "consecutive sums": {
        "2 prime factors; 15 digits each": lambda rng: number_theory.build_consecutive_sums(
            inputs.generate_prime_product(rng, 15, 15)
        ),
        "2 prime factors; 12 and 100 digits": lambda rng: number_theory.build_consecutive_sums(
            inputs.generate_prime_product(rng, 12, 100)
        ),
        "2 prime factors; 8 and 1,300 digits": lambda rng: number_theory.build_consecutive_sums(
            inputs.generate_prime_product(rng, 8) * (2**4423 - 1)
        ),
    },
    "number games": {
        "2 moves that double; a limit of 10,000 digits": lambda rng: (
            number_theory.build_doubling_game(rng, 10_000)
        ),
        "8 moves that multiply; a limit of 3,000 digits": lambda rng: (
            number_theory.build_multiplication_game(rng, 3000)
        ),
        "100 moves that each add under 10,000; a limit of a million": lambda rng: (
            number_theory.build_addition_game(rng, 10**6)
        ),
    },
    "dragon duel": {
        "2 swords; 30,000 digits": lambda rng: number_theory.build_dragon_duel(rng, 30_000)
    },
    "``Decimal``": {
        "2 coefficients; 100,000 decimal places": lambda _: diophantine.build_decimal_equation(
            100_000
        )
    },
    "puzzle files": {
        "20 lines; 20,000 digits": lambda rng: number_theory.build_command_line(rng, 20, 20_000)
    },
}
