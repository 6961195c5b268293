import math
import random
from itertools import product
from math import sumprod

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy import primerange
from sympy.core.intfunc import igcdex

from numgames import extended_gcd
from tests.support.strategies import generate_sized_integers


def get_sign(n):
    return (n > 0) - (n < 0)


def assert_matches_gmp_specification(a, b, seed=None):
    instance = f"{seed=}, {a=:#x}, {b=:#x}"
    g, x, y = extended_gcd(a, b)
    assert g == math.gcd(a, b) == a * x + b * y, instance
    if abs(a) == abs(b):
        assert (x, y) == (0, get_sign(b)), instance
    else:
        assert x == get_sign(a) if b == 0 or abs(b) == 2 * g else 2 * g * abs(x) < abs(b), instance
        assert y == get_sign(b) if a == 0 or abs(a) == 2 * g else 2 * g * abs(y) < abs(a), instance


@pytest.mark.parametrize("factor", [1, 3**18, 3**59, 3**110, 3**400, 3**3000], ids=int.bit_length)
def test_small_grid_scaled_to_each_algorithm(factor):
    for a, b in product(range(-12, 13), repeat=2):
        assert_matches_gmp_specification(a * factor, b * factor)


@given(generate_sized_integers(3000), generate_sized_integers(3000), generate_sized_integers(600))
def test_agrees_with_sympy(a, b, factor):
    x, y, g = igcdex(a * factor, b * factor)
    assert extended_gcd(a * factor, b * factor) == (g, x, y)


def test_pairs_with_prescribed_quotient_sequences():
    for seed in range(300):
        rng = random.Random(seed)
        a, b = rng.choice([1, rng.getrandbits(300)]), 0
        large_quotient_probability = rng.choice([0, 0.003, 0.02, 0.3])
        target_bits = rng.choice([200, 500, 1000, 6000])
        while a and a.bit_length() < target_bits:
            quotient = (
                rng.getrandbits(rng.randint(1, target_bits // 2))
                if rng.random() < large_quotient_probability
                else 0
            )
            a, b = (quotient + rng.choice([1, 1, 2])) * a + b, a
        assert_matches_gmp_specification(a, b, seed)
        assert_matches_gmp_specification(-b, a, seed)


def test_near_powers_of_two():
    for i, j, d in product(
        [30, 95, 96, 97, 340, 341, 4096, 9000], [30, 96, 340, 4095, 8999], [-1, 1]
    ):
        assert_matches_gmp_specification(2**i + d, 2**j - 1)
        assert_matches_gmp_specification(2**i, 2**j + d)


def test_large_pair():
    rng = random.Random(2)
    assert_matches_gmp_specification(rng.getrandbits(100_000), -rng.getrandbits(99_000), seed=2)


def assert_bounded_bezout_coefficients(numbers, seed=None):
    g, *coefficients = extended_gcd(*numbers)
    assert g == math.gcd(*numbers) == sumprod(numbers, coefficients), (seed, numbers)
    assert max(map(abs, coefficients), default=0) <= max(map(abs, numbers), default=0), (
        seed,
        numbers,
    )


def test_each_argument_count_on_a_small_grid():
    for argument_count in (0, 1, 3, 4):
        for numbers in product([-15, -6, -1, 0, 2, 10, 21], repeat=argument_count):
            assert_bounded_bezout_coefficients(numbers)


@given(st.lists(st.integers(2, 10**6), min_size=3, max_size=25), st.randoms())
def test_every_argument_reduces_the_gcd(factors, rng):
    assert_bounded_bezout_coefficients(
        [math.prod(factors) // f * rng.choice([-1, 1]) for f in factors]
    )


def test_every_argument_of_similar_magnitude_reduces_the_gcd():
    for seed in range(100):
        rng = random.Random(seed)
        factors = rng.sample(list(primerange(1000, 1200)), rng.randint(3, 20))
        numbers = [math.prod(factors) // f * rng.choice([-1, 1]) for f in factors]
        assert_bounded_bezout_coefficients(numbers, seed)


def test_first_argument_is_required_with_the_second():
    with pytest.raises(TypeError, match="a must be given if b is"):
        extended_gcd(b=46)


def test_keyword_arguments_and_unlimited_work():
    assert extended_gcd(b=46, a=240) == extended_gcd(240, 46, max_work=None) == (2, -9, 47)
