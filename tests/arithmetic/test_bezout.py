from itertools import product
from math import gcd

from numgames.arithmetic.bezout import compute_gcd_and_inverse
from numgames.runtime.budget import Budget


def test_gcd_and_inverse_on_both_sides_of_the_single_digit_limit():
    for a, modulus in product([1, 6, 35, 2**30 - 1, 2**30, 15**40], repeat=2):
        g, x = compute_gcd_and_inverse(a, modulus, Budget(None))
        assert (g, (a * x - g) % modulus) == (gcd(a, modulus), 0), (a, modulus)
