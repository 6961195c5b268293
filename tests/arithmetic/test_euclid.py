from itertools import product
from math import gcd

import pytest

from numgames.arithmetic.euclid import compute_gcd
from numgames.errors import TooHardError
from numgames.runtime.budget import Budget


@pytest.mark.parametrize("length", range(5))
def test_agrees_with_math_gcd(length):
    for numbers in product([-(6**40), -15, 0, 1, 10, 2**30 - 1, 2**30, 15**30], repeat=length):
        assert compute_gcd(list(numbers), Budget(None)) == gcd(*numbers), numbers


def test_large_operands_are_charged_to_the_budget():
    with pytest.raises(TooHardError):
        compute_gcd([3**20_000, 5**20_000], Budget(100))
