"""The gcd of a list of integers, by Euclid's algorithm, charged to a budget."""

from math import gcd

from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_product_work

# Smaller operands fit in one CPython digit. The caller's per-step charge covers their gcd.
SINGLE_DIGIT_LIMIT = 1 << 30


def compute_gcd(numbers: list[int], budget: Budget) -> int:
    """Return the gcd of ``numbers``, and charge ``budget`` according to their bit lengths."""
    if numbers and 0 < abs(numbers[0]) < SINGLE_DIGIT_LIMIT:  # every divisor has a single digit
        return gcd(*numbers)
    g = 0
    for number in numbers:
        if g == 1:
            break
        if gcd_bits := g.bit_length():
            quotient_bits = abs(number.bit_length() - gcd_bits)
            budget.charge_work(2 * estimate_product_work(gcd_bits, quotient_bits))
            number %= g
            budget.charge_work(estimate_product_work(number.bit_length(), number.bit_length()))
        g = gcd(g, number)
    return g
