from collections import Counter
from itertools import product
from math import sumprod
from random import Random

import pytest

from numgames.diophantine.single_row.decision import (
    MAX_SHORT_BITSET_BITS,
    check_binary_row,
    check_free_row,
    check_long_binary_row,
    check_long_unbounded_row,
    check_unbounded_row,
)
from numgames.diophantine.single_row.limits import MAX_OPERAND_BITS, UNSOLVED
from tests.diophantine.single_row.grid import RANGES, compute_sums, iter_rows, select_solutions
from tests.support.instances import generate_integers
from tests.support.oracles import tabulate_solution_counts


def test_free_variables_on_the_grid():
    for row in product((-6, -1, 0, 4, 9), repeat=2):
        activities = {sumprod(row, x) for x in product(range(-15, 16), repeat=2)}
        for low, width in product(range(-7, 8), range(3)):
            expected = not activities.isdisjoint(range(low, low + width + 1))
            assert check_free_row(row, low, low + width) is expected, (row, low, width)


@pytest.mark.parametrize(("decide", "bound"), [(check_unbounded_row, None), (check_binary_row, 1)])
def test_non_negative_variables_on_the_grid(decide, bound):
    for weights, _, points in iter_rows([bound]):
        for low, high in RANGES:
            expected = bool(select_solutions(weights, points, low, high))
            assert decide(weights, low, high) is expected, (weights, low, high)


@pytest.mark.parametrize("weights", [[23, 29], [53, 47], [94, 106], [62, 60, 61], [40, 100, 50]])
def test_unbounded_across_the_gcd_test_and_schurs_bound(weights):
    sums = compute_sums(weights, [None] * len(weights), 4001)
    for low, width in product(range(4000), (0, 1)):
        expected = low in sums or low + width in sums
        assert check_unbounded_row(weights, low, low + width) is expected, (low, width)


@pytest.mark.parametrize(("decide", "bound"), [(check_unbounded_row, None), (check_binary_row, 1)])
def test_both_sides_of_the_short_bitset_limit(decide, bound):
    weights = [3989, 4001, 4010, 7990, 8013, 3989]
    sums = compute_sums(weights, [bound] * len(weights), 2 * MAX_SHORT_BITSET_BITS)
    for target in range(MAX_SHORT_BITSET_BITS - 40, MAX_SHORT_BITSET_BITS + 40):
        is_short = target <= MAX_SHORT_BITSET_BITS
        assert decide(weights, target, target) is (target in sums if is_short else UNSOLVED), target
        check_long_row = check_long_binary_row if bound else check_long_unbounded_row
        assert check_long_row(weights, target) is (target in sums), target


@pytest.mark.parametrize("count", [3, 5, 9, 40])
def test_long_unbounded_row_matches_a_set_of_sums(count):
    results = Counter()
    for seed in range(6):
        rng = Random(seed)
        # Weights that are 1 modulo 100 leave gaps that a reduced target cannot disprove.
        factor = [1, 100][seed % 2]
        weights = [
            factor * c + 1 for c in generate_integers(rng, count, 900 // factor, 5000 // factor)
        ]
        sums = {s for s, n in enumerate(tabulate_solution_counts(weights, 70_000)) if n}
        for target in generate_integers(rng, 100, 0, 70_000):
            actual = check_long_unbounded_row(weights, target)
            assert actual is UNSOLVED or actual is (target in sums), (seed, weights, target)
            results[actual] += 1
    assert min(results[True], results[False], results[UNSOLVED]) > 5


def test_expensive_queries_are_declined():
    longest = (1 << MAX_OPERAND_BITS) - 1
    assert (
        check_free_row([0, longest, 3], 1, 1)
        is check_unbounded_row([longest, 3], 2002, 2002)
        is False
    )
    assert check_free_row([0, longest + 1, 3], 1, 1) is UNSOLVED
    assert check_unbounded_row([longest + 1, 3], 2002, 2002) is UNSOLVED
    for check_long_row in (check_long_unbounded_row, check_long_binary_row):
        assert check_long_row([longest, longest - 1, 3], longest + 1) is UNSOLVED
        assert check_long_row([10**9, 10**9 + 1, 10**9 + 5], 10**9 + 2) is UNSOLVED
