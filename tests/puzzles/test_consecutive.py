import random
from itertools import islice, product
from math import factorial

import pytest
import sympy

from numgames import TooHardError, consecutive_sum_count, consecutive_sums, is_consecutive_sum
from tests.arithmetic.test_primality import STRONG_PSEUDOPRIMES
from tests.support import oracles
from tests.support.puzzle_oracles import check_consecutive_sums, check_random_consecutive_sums


def test_all_small_numbers_match_the_oracle():
    for n in range(-10, 400):
        expected = oracles.list_consecutive_sums(n)
        assert list(consecutive_sums(n)) == expected
        assert consecutive_sum_count(n) == len(expected)
        assert is_consecutive_sum(n) is bool(expected)


def test_around_powers_of_two():
    for exponent in (3, 49, 53, 64, 5000):
        assert [is_consecutive_sum(2**exponent + d) for d in (-1, 0, 1)] == [True, False, True]


def test_one_run_for_each_odd_divisor():
    rng = random.Random(1)
    hard_to_factor = [*STRONG_PSEUDOPRIMES[:8], 3**40, (2**31 - 1) ** 2, 4294967291 * 4294967279]
    for n in hard_to_factor + [rng.getrandbits(64) for _ in range(60)]:
        runs = list(consecutive_sums(n))
        expected_count = sum(divisor % 2 for divisor in sympy.divisors(n)) - 1
        assert len(runs) == consecutive_sum_count(n) == expected_count, n
        assert all(run.start > 0 and (run.start + run[-1]) * len(run) == 2 * n for run in runs), n
        assert list(map(len, runs)) == sorted(set(map(len, runs))), n


def test_runs_are_lazy():
    assert list(map(len, islice(consecutive_sums(factorial(500)), 4))) == [3, 5, 7, 9]


def test_all_small_options_match_the_oracle():
    for n, lower, min_length in product(range(-36, 37), [None, *range(-10, 7)], range(1, 11)):
        if n or lower is not None:
            check_consecutive_sums(n, lower, min_length)


def test_random_options_match_the_oracle():
    for seed in range(500):
        check_random_consecutive_sums(random.Random(seed))


def test_large_counts_need_no_enumeration():
    def count_runs(n, **options):
        return consecutive_sum_count(n, max_work=10**4, **options)

    n = factorial(200)
    positive_count = count_runs(n)
    assert count_runs(n, min_length=1) == positive_count + 1
    assert count_runs(n, min_length=8) == positive_count - 3  # excludes the lengths 3, 5 and 7
    assert (
        count_runs(n, lower=None, min_length=1)
        == count_runs(-n, lower=None) + 1
        == 2 * positive_count + 2
    )
    with pytest.raises(TooHardError):
        count_runs(n, min_length=10**50)
    assert count_runs(-(2**521 - 1) * (2**607 - 1), lower=-(10**6)) == 0  # needs no factoring
    assert count_runs(0, lower=-(10**30)) == 10**30
    assert next(consecutive_sums(0, lower=-(10**30), min_length=4)) == range(-2, 3)


def test_lower_zero_adds_one_run_for_a_triangular_number():
    for last_term in (2**40, 3**30, factorial(18)):
        n = last_term * (last_term + 1) // 2
        for total, extra_count in ((n, 1), (n + 1, 0)):
            assert (
                consecutive_sum_count(total, lower=0) == consecutive_sum_count(total) + extra_count
            )


@pytest.mark.parametrize("function", [consecutive_sums, consecutive_sum_count])
@pytest.mark.parametrize(
    ("error", "name", "value"),
    [
        (ValueError, "lower", None),
        (ValueError, "min_length", 0),
        (TypeError, "lower", 0.0),
        (TypeError, "min_length", None),
    ],
)
def test_invalid_options(function, error, name, value):
    with pytest.raises(error, match=f"^{name} must"):
        function(0, **{name: value})
