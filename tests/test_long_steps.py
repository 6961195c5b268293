"""Steps that are charged in advance poll the monitors, and that changes no result and no work."""

import random
from functools import partial
from itertools import batched

import pytest

import numgames as ng
from tests.support.instances import generate_integers
from tests.support.polling import count_polls
from tests.support.work import record_budgets


def generate_seeded(count, lower, upper):
    return generate_integers(random.Random(1), count, lower, upper)


def read_attributes(coefficients):
    reachable = ng.ReachableSet(coefficients)
    names = "frobenius_number", "gap_count", "pseudo_frobenius_numbers", "apery_set"
    return [getattr(reachable, name) for name in names]


WEIGHTS = generate_seeded(100, 10**29, 10**30)
MATRIX = list(batched(generate_seeded(400, 0, 99), 40, strict=True))

# Each call, with the functions that must poll during it.
CALLS = {
    "extended gcd": (
        partial(ng.extended_gcd, 3**40_000, 5**27_000),
        "_reduce_pair _compute_half_gcd compute_bezout_by_half_gcd",
    ),
    "primality": (
        partial(ng.consecutive_sum_count, 2**2203 - 1),
        "_compute_power is_lucas_probable_prime",
    ),
    "number game": (partial(ng.number_game_winner, [(1, 7), (1, 90)], 10**18), "_solve_segment"),
    "round robin": (
        partial(read_attributes, [60, 61, 82, 93]),
        "_add_generator compute_max_element sum_elements find_maximal_elements apery_set",
    ),
    "staircase": (partial(read_attributes, [10_007, 23_456, 34_567]), "create_table"),
    "breakpoints": (
        partial(read_attributes, [3001, *generate_seeded(12, 10**7, 10**8)]),
        "_translate_keys _compute_lower_envelope",
    ),
    "residue bitset": (
        partial(read_attributes, generate_seeded(30, 1000, 2000)),
        "_transpose_bit_planes convert_to_table compute_numbers",
    ),
    "subset sums": (
        partial(ng.diophantine_solve, WEIGHTS, sum(WEIGHTS) // 2, upper=1, max_work=300_000),
        "_merge_shifted_sums",
    ),
    "knapsack": (
        partial(
            ng.diophantine_minimize,
            WEIGHTS,
            ng.AtMost(sum(WEIGHTS) // 2),
            costs=[-weight - 10**29 for weight in WEIGHTS],
            upper=1,
            max_work=1_000_000,
        ),
        "add_term apply_change filter_states _apply_pivot _run_ratio_test_and_pivot",
    ),
    "many items": (
        partial(ng.diophantine_minimize, WEIGHTS * 2, sum(WEIGHTS), upper=1, max_work=300_000),
        "merge_duplicate_columns _select_representatives propagate_inequality build_frames "
        "compute_activity_bounds normalize_row order_by_reduced_cost _find_basic_term",
    ),
    "many rows": (
        partial(ng.diophantine_solve, MATRIX, list(map(sum, MATRIX)), upper=2, max_work=300_000),
        "parse_rows build_sparse_inequalities _propagate_bounds _iter_reduced_rows "
        "find_modulus_columns",
    ),
}


def run_with_work(call):
    with record_budgets() as budgets:
        try:
            result = call()
        except ng.TooHardError as error:
            result = error.reason, error.best, error.bound
    return result, [budget.work_used for budget in budgets]


@pytest.mark.parametrize("name", CALLS)
def test_long_steps_poll_without_changing_the_result_or_the_work(name):
    call, function_names = CALLS[name]
    with count_polls() as counts:
        actual = run_with_work(call)
    assert actual == run_with_work(call)
    assert set(function_names.split()) <= set(counts)
