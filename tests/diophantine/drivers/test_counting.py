"""Large solution counts: a work limit for each subsolver, closed forms and identities."""

from collections import Counter
from functools import partial
from math import comb
from random import Random

import pytest

from numgames import AtLeast, AtMost, Between, TooHardError, diophantine_count
from tests.support.instances import AARDAL_LENSTRA, build_contingency_table, generate_integers
from tests.support.oracles import tabulate_solution_counts

MAX_WORK = 10**7
count_solutions = partial(diophantine_count, max_work=MAX_WORK)


def count_dice_rolls(dice_count, target):
    """Count the rolls with faces from 0 to 5 that sum to ``target``, by inclusion-exclusion."""
    return sum(
        (-1) ** k * comb(dice_count, k) * comb(residual + dice_count - 1, residual)
        for k, residual in enumerate(range(target, -1, -6))
    )


def count_ones_and_twos(n, target):
    """Count the solutions for ``[1, 2] * n``, from ``(1 + z)**n / (1 - z**2)**(2 * n)``."""
    bar_count = 2 * n - 1
    exponents = range(target % 2, min(n, target) + 1, 2)
    return sum(comb(n, k) * comb((target - k) // 2 + bar_count, bar_count) for k in exponents)


def count_subsets(items, size, target):
    """Count the subsets of ``items`` with ``size`` elements that sum to ``target``."""
    counts = Counter({(0, 0): 1})
    for c in items:
        counts.update(
            {(k + 1, t + c): n for (k, t), n in counts.items() if k < size and t + c <= target}
        )
    return counts[size, target]


def count_semi_magic_squares(line_sum):
    """Count the 3 by 3 tables whose margins all equal ``line_sum``, by MacMahon's formula."""
    return comb(line_sum + 2, 4) + comb(line_sum + 3, 4) + comb(line_sum + 4, 4)


COINS = [1, 2, 5, 10, 20, 50, 100, 200]
POWERS_OF_TWO = [2**k for k in range(15)]
THREE_WEIGHTS = [10**12, 10**12 + 7, 5**17]
ITEMS = generate_integers(Random(1), 16, 1, 10**12)

# name -> (coefficients, target, upper, expected count, max_work). max_work is a few times the
# work used, and is exceeded without the named algorithm.
WORK_LIMIT_CASES = {
    "dynamic programming table": (COINS, 200, None, 73682, 2200),  # Project Euler 31
    "recurrence": ([1] * 500, 1200, 5, count_dice_rolls(500, 1200), 150_000),
    "Sylvester waves": ([1, 2] * 15, 10**40, None, count_ones_and_twos(15, 10**40), 100_000),
    "stars and bars": ([1] * 400, 10**20, None, comb(10**20 + 399, 399), 70_000),
    "Sylvester waves with one large coefficient": (
        *([1, 2] * 6 + [10**12], 3 * 10**12 + 98, None),
        sum(count_ones_and_twos(6, k * 10**12 + 98) for k in range(4)),
        30_000,
    ),
    "state dynamic programming": (
        *([range(1, 91), [1] * 90], [273, 6], 1),
        *(count_subsets(range(1, 91), 6, 273), 60_000),
    ),
    "state dynamic programming, powers of two": (
        *(POWERS_OF_TWO, 2**15 - 1, None),
        *(tabulate_solution_counts(POWERS_OF_TWO, 2**15 - 1)[-1], 35_000),
    ),
    "state dynamic programming, sparse states": (
        *([THREE_WEIGHTS * 20, [1] * 60], [10 * sum(THREE_WEIGHTS), 30], 1),
        *(comb(20, 10) ** 3, 1_000_000),
    ),
    # The next three counts agree with the barvinok library.
    "cone decomposition": ([1000003, 1234577, 1500007], 10**15, None, 269995941153, 40_000),
    "cone decomposition, Aardal-Lenstra knapsack": (
        *(AARDAL_LENSTRA["cuww1"][0], 10**18, None),
        *(1453940479765973601122235975150744666045604459279, 70_000),
    ),
    "cone decomposition, system": (
        *build_contingency_table([220, 215, 93, 64], [108, 286, 71, 127]),
        *(None, 1225914276768514, 800_000),
    ),
    "segment enumeration": (ITEMS, sum(ITEMS[::2]), 1, 1, 50_000),
}


@pytest.mark.parametrize("name", WORK_LIMIT_CASES)
def test_work_is_within_the_limit(name):
    coefficients, target, upper, expected, max_work = WORK_LIMIT_CASES[name]
    assert diophantine_count(coefficients, target, upper=upper, max_work=max_work) == expected
    with pytest.raises(TooHardError):
        diophantine_count(coefficients, target, upper=upper, max_work=max_work // 15)


def test_closed_forms():
    n = 10**100
    assert count_solutions([1] * 6, n) == comb(n + 5, 5)
    assert count_solutions([2, 4, 6], 2 * n) == ((n + 3) ** 2 + 6) // 12
    assert count_solutions([2, 4, 6], 2 * n + 1) == 0
    assert count_solutions([1, 1, 1], 2 * n, upper=n) == comb(n + 2, 2)
    assert count_solutions([n, n + 1], 5 * n**3 * (n + 1)) == 5 * n**2 + 1


@pytest.mark.parametrize(("sign", "line_sum"), [(1, 10**18), (-1, 10**18), (1, 10**30)])
def test_semi_magic_squares(sign, line_sum):
    rows, targets = build_contingency_table([line_sum] * 3, [line_sum] * 3)
    rows = [[sign * c for c in row] for row in rows]
    bounds = {"lower": None, "upper": 0} if sign < 0 else {}
    assert count_solutions(rows, targets, **bounds) == count_semi_magic_squares(line_sum)


def build_bidiagonal_rows(variable_count, superdiagonal):
    return [
        [(j == i) + superdiagonal * (j == i + 1) for j in range(variable_count)]
        for i in range(variable_count - 1)
    ]


def test_independent_sets_of_a_path():
    actual = diophantine_count(build_bidiagonal_rows(40, 1), [AtMost(1)] * 39, max_work=150_000)
    assert actual == 267_914_296  # the 42nd Fibonacci number


def test_non_decreasing_sequences():
    rows = build_bidiagonal_rows(20, -1)
    assert diophantine_count(rows, [AtMost(0)] * 19, upper=100, max_work=10**6) == comb(120, 20)


def test_integer_partitions():
    assert count_solutions(range(1, 501), 500) == tabulate_solution_counts(range(1, 501), 500)[-1]
    # Conjugation exchanges the number of parts and the largest part.
    parts, counts_up_to_ten = range(1, 101), tabulate_solution_counts(range(1, 11), 100)
    assert count_solutions(parts, 100, max_pieces=10) == counts_up_to_ten[100]
    assert count_solutions([parts, [1] * 100], [100, 10]) == counts_up_to_ten[90]


@pytest.mark.parametrize(
    ("row", "target"),
    [
        pytest.param(generate_integers(Random(1), 4, 10**6, 10**7), 10**25, id="cones"),
        pytest.param(generate_integers(Random(2), 14, 1, 60), 10**60, id="waves"),
        pytest.param(generate_integers(Random(3), 40, 1, 200), 3000, id="states"),
        pytest.param([10**20 + k for k in range(4)], 10**50, id="skewed cones"),
    ],
)
def test_counting_identities(row, target):
    count = partial(count_solutions, row)
    expected = count(target)
    # The last variable is either positive or zero.
    assert expected == count(target - row[-1]) + count_solutions(row[:-1], target) > 0
    # The first variable is either at most split_value or above it.
    split_value, other_count = target // row[0] // 7, len(row) - 1
    down_count = count(target, upper=[split_value] + [None] * other_count)
    assert expected == down_count + count(target, lower=[split_value + 1] + [0] * other_count)
    assert 0 < down_count < expected
    assert expected == count_solutions([-c for c in row], target, lower=None, upper=0)
    assert expected == count(AtMost(target)) - count(AtMost(target - 1))
    assert expected + count(target - 1) == count(Between(target - 1, target))


@pytest.mark.parametrize(
    ("row", "target"), [(COINS, 5000), (generate_integers(Random(4), 4, 10**3, 10**4), 10**15)]
)
def test_sum_limit_partitions_the_solutions(row, target):
    sum_limit = target * len(row) // sum(row)
    count_within = count_solutions(row, target, max_pieces=sum_limit)
    count_above = count_solutions([row, [1] * len(row)], [target, AtLeast(sum_limit + 1)])
    assert count_within + count_above == diophantine_count(row, target)
    assert min(count_within, count_above) > 0


def test_negating_the_variables_keeps_the_count_within_the_same_work_limit():
    rows = [generate_integers(Random(seed), 14, 1, 5) for seed in (1, 2)]
    negated_count = diophantine_count(rows, [-(10**6)] * 2, lower=None, upper=0, max_work=10**6)
    assert negated_count == diophantine_count(rows, [10**6] * 2, max_work=10**6) > 0


def test_fixed_and_independent_variables_with_cone_decomposition():
    row, target = generate_integers(Random(5), 3, 10**8, 10**9), 10**20
    rows = [[*row, 7, 0], [0, 0, 0, 0, 3], [*row, 0, 0]]
    targets = [AtLeast(target + 35), AtMost(29), AtMost(target)]
    actual = diophantine_count(rows, targets, lower=[0, 0, 0, 5, 0], upper=[None] * 3 + [5, None])
    assert actual == 10 * diophantine_count(row, target) > 0
