"""The modulus behind clustered coefficients."""

import random

from numgames.diophantine.subsolvers.knapsack.modulus import find_modulus
from numgames.runtime.budget import Budget


def test_modulus_is_found_if_half_of_the_coefficients_are_congruent():
    rng = random.Random(1)
    prices = [100 * rng.randint(50, 200) + 99 for _ in range(40)]
    assert find_modulus(prices + rng.sample(range(8000), 40), Budget(None)) == 100


def test_random_and_long_coefficients_have_no_modulus():
    assert find_modulus(random.Random(1).sample(range(10**4), 200), Budget(None)) == 1
    assert find_modulus([1000 * k << 64 for k in range(20)], Budget(None)) == 1
