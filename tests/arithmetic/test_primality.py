import random

import pytest
import sympy

from numgames.arithmetic.primality import is_lucas_probable_prime, is_prime, sieve_primes
from numgames.runtime.budget import Budget

# The smallest strong pseudoprimes to the first 1, 2, ... prime bases (OEIS A014233).
STRONG_PSEUDOPRIMES = [
    2047,
    1373653,
    25326001,
    3215031751,
    2152302898747,
    3474749660383,
    341550071728321,
    3825123056546413051,
    318665857834031151167461,
    3317044064679887385961981,
]


def test_primality_of_small_numbers():
    actual = [n for n in range(43, 20_000, 2) if is_prime(n, Budget(None))]
    assert actual == list(sympy.primerange(43, 20_000))


@pytest.mark.parametrize("n", [*STRONG_PSEUDOPRIMES, 2**101 - 1, 2**128 + 1])
def test_strong_pseudoprimes_are_composite(n):
    assert not is_prime(n, Budget(None))


def test_primality_at_each_bit_length():
    for bits in range(20, 200, 3):
        n = random.Random(bits).getrandbits(bits) | 1
        assert is_prime(n, Budget(None)) == sympy.isprime(n), f"seed={bits}, {n=}"
        assert is_prime(sympy.nextprime(n), Budget(None)), f"seed={bits}, {n=}"


def test_lucas_test_errs_only_on_the_known_pseudoprimes():
    actual = [
        n
        for n in range(3, 20_000, 2)
        if is_lucas_probable_prime(n, Budget(None)) != sympy.isprime(n)
    ]
    assert actual == [5459, 5777, 10877, 16109, 18971]  # OEIS A217255


def test_sieve_agrees_with_sympy():
    for start, stop in [(2, 2), (2, 3), (2, 50), (49, 50), (47, 122), (2048, 4096)]:
        assert sieve_primes(start, stop, Budget(None)) == list(sympy.primerange(start, stop))
