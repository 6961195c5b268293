import random
from math import comb, factorial, prod

import pytest
import sympy

import numgames as ng
from numgames.arithmetic.factoring import compute_factorization, iter_divisors
from numgames.runtime.budget import Budget
from tests.arithmetic.test_primality import STRONG_PSEUDOPRIMES


def factor_product(exponents, work_limit):
    return compute_factorization(prod(p**e for p, e in exponents.items()), Budget(work_limit))


def test_factorization_agrees_with_sympy():
    rng = random.Random(2)
    large_numbers = [rng.getrandbits(rng.randint(14, 64)) + 1 for _ in range(300)]
    for n in [*range(1, 3000), *large_numbers, *STRONG_PSEUDOPRIMES[:8]]:
        assert compute_factorization(n, Budget(None)) == sympy.factorint(n), f"seed=2, {n=}"


def test_products_of_primes_around_the_trial_limit():
    primes = list(sympy.primerange(2000, 2500))
    for p in primes:
        for q in primes:
            assert compute_factorization(p * q, Budget(None)) == (
                {p: 2} if p == q else {p: 1, q: 1}
            )


@pytest.mark.parametrize(
    "exponents",
    [{2**61 - 1: 2}, {2**89 - 1: 15}, {2053: 7}, {2: 900, 3: 20_001, 65537: 3, 2**127 - 1: 2}],
)
def test_prime_powers(exponents):
    assert factor_product(exponents, 10**7) == exponents


def test_products_of_powers():
    for seed in range(60):
        rng = random.Random(seed)
        exponents = {
            p: rng.randint(1, 4) for p in generate_prime_exponents(seed, 4, rng.randint(12, 28))
        }
        assert factor_product(exponents, None) == exponents, seed


def generate_prime_exponents(seed, prime_count, bits):
    rng = random.Random(seed)
    return {
        int(sympy.nextprime(rng.getrandbits(bits) | 1 << (bits - 1))): 1 for _ in range(prime_count)
    }


STRUCTURED_INSTANCES = {
    "extended trial division": (dict.fromkeys(sympy.primerange(2000, 20_000), 1), 10**6),
    "rho extracts several factors per run": (generate_prime_exponents(1, 70, 22), 5 * 10**6),
    "rho precedes the primality test": ({3_000_017: 150, 4_000_037: 201}, 10**7),
    "perfect power": ({2**31 - 1: 211}, 2 * 10**6),
    "Fermat": ({2**255 - 19: 1, int(sympy.nextprime(2**255 + 2**100)): 1}, 3 * 10**5),
    "ECM": (generate_prime_exponents(2, 4, 44), 3 * 10**6),
    "ECM with a large prime cofactor": ({1_000_000_007: 1, 2**1279 - 1: 1}, 6 * 10**6),
}


@pytest.mark.parametrize("name", STRUCTURED_INSTANCES)
def test_structured_numbers_are_factored_within_the_work_limit(name):
    exponents, work_limit = STRUCTURED_INSTANCES[name]
    assert factor_product(exponents, work_limit) == exponents


def test_consecutive_sum_count_of_a_factorial_and_a_binomial():
    def compute_factorial_valuation(n, p):
        return sum(n // p**k for k in range(1, 13))

    odd_primes = list(sympy.primerange(3, 5000))
    expected = prod(compute_factorial_valuation(5000, p) + 1 for p in odd_primes) - 1
    assert ng.consecutive_sum_count(factorial(5000), max_work=10**6) == expected
    expected = (
        prod(
            compute_factorial_valuation(5000, p) - 2 * compute_factorial_valuation(2500, p) + 1
            for p in odd_primes
        )
        - 1
    )
    assert ng.consecutive_sum_count(comb(5000, 2500), max_work=10**6) == expected


def test_divisors_are_in_ascending_order():
    for n in [*range(1, 500), 2**5 * 3**4 * 5**2 * 7 * 101]:
        assert list(iter_divisors(sympy.factorint(n), Budget(None))) == sympy.divisors(n)
