"""Bezout coefficients: the extended gcd of any number of integers."""

from math import gcd, isqrt

from numgames.arithmetic.euclid import SINGLE_DIGIT_LIMIT
from numgames.arithmetic.half_gcd import Poll, compute_bezout_by_half_gcd, skip_poll
from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_division_work, estimate_product_work

MODULAR_INVERSE_LIMIT = 1 << 96  # with an operand below this, pow(a, -1, b) is the fastest

_WORK_PER_PAIR = 8
_WORK_PER_NUMBER = 5
_PRODUCTS_PER_BACK_SUBSTITUTION = 5


def compute_minimal_bezout(a: int, b: int, poll: Poll = skip_poll) -> tuple[int, int, int]:
    """Return ``(g, x, y)`` as GMP does: ``abs(x)`` is minimal, and ties take the sign of ``a``."""
    if a > 0 < b:
        if b < MODULAR_INVERSE_LIMIT or a < MODULAR_INVERSE_LIMIT:
            g = gcd(a, b)
            if g > 1:
                a, b = a // g, b // g
            x = pow(a, -1, b)
            if x + x > b:
                x -= b
            return g, x, (1 - a * x) // b
        if a >= b:
            g, x, y = compute_bezout_by_half_gcd(a, b, poll)
        else:
            g, y, x = compute_bezout_by_half_gcd(b, a, poll)
        if 2 * g * abs(x) < b:
            return g, x, y
        period = b // g
        period_count = (2 * x + period - 1) // (2 * period)
        return g, x - period_count * period, y + period_count * (a // g)
    if a and b:
        g, x, y = compute_minimal_bezout(abs(a), abs(b), poll)
    else:
        g, x, y = abs(a + b), 1 if a else 0, 1 if b else 0
    return g, -x if a < 0 else x, -y if b < 0 else y


def compute_bezout(a: int, b: int, budget: Budget) -> tuple[int, int, int]:
    """Return :func:`compute_minimal_bezout` of ``a`` and ``b``, and charge it to ``budget``."""
    min_bits, max_bits = a.bit_length(), b.bit_length()
    if min_bits > max_bits:
        min_bits, max_bits = max_bits, min_bits
    # Fitted to timings of operands with up to a million bits.
    half_gcd_work = 2 * min_bits // 3 + min_bits * isqrt(min_bits) // 100
    division_work = estimate_division_work(max_bits, min_bits)
    budget.charge_work(_WORK_PER_PAIR + half_gcd_work + 2 * division_work)
    return compute_minimal_bezout(a, b, budget.poll_monitors)


def compute_gcd_and_inverse(a: int, modulus: int, budget: Budget) -> tuple[int, int]:
    """Return the gcd ``g`` of positive operands, and ``x`` with ``a*x == g (mod modulus)``."""
    if a < SINGLE_DIGIT_LIMIT > modulus:
        g = gcd(a, modulus)
        return g, pow(a // g, -1, modulus // g)
    return compute_bezout(a, modulus, budget)[:2]


def compute_bezout_coefficients(numbers: list[int], budget: Budget) -> tuple[int, ...]:
    """Return ``(g, *coefficients)`` with ``sumprod(numbers, coefficients) == g == gcd(*numbers)``.

    A forward pass records a Bezout identity for each number that reduces the prefix gcd. Back
    substitution then gives coefficients of absolute value at most ``max(map(abs, numbers))``.
    """
    g = 0
    identities = []
    for index, number in enumerate(numbers):
        division_work = estimate_division_work(number.bit_length(), g.bit_length())
        budget.charge_work(_WORK_PER_NUMBER + division_work)
        if number % g if g else number:
            g, prefix_cofactor, number_cofactor = compute_bezout(g, number, budget)
            identities.append((index, prefix_cofactor, number_cofactor))
    coefficients = [0] * len(numbers)
    if not identities:
        return (g, *coefficients)
    pivot_index = max((index for index, _, _ in identities), key=lambda i: abs(numbers[i]))
    modulus = abs(numbers[pivot_index])
    modulus_bits = modulus.bit_length()
    # coefficients[pivot_index] can compensate for adding modulus to any other coefficient, so only
    # the residues of the others matter. Of the two representatives nearest zero, choose the one
    # that minimizes abs(partial_sum). Then abs(partial_sum) <= modulus * (modulus - 1), which
    # bounds coefficients[pivot_index] too.
    multiplier, partial_sum = 1, 0
    for index, prefix_cofactor, number_cofactor in reversed(identities):
        number = numbers[index]
        factor_bits = number.bit_length() + prefix_cofactor.bit_length()
        product_work = estimate_product_work(modulus_bits, factor_bits)
        budget.charge_work(_PRODUCTS_PER_BACK_SUBSTITUTION * product_work)
        if index != pivot_index:
            x = multiplier * number_cofactor % modulus
            if x and abs(partial_sum + (x - modulus) * number) < abs(partial_sum + x * number):
                x -= modulus
            coefficients[index] = x
            partial_sum += x * number
        multiplier = multiplier * prefix_cofactor % modulus
    budget.charge_work(estimate_division_work(partial_sum.bit_length(), modulus_bits))
    coefficients[pivot_index] = (g - partial_sum) // numbers[pivot_index]
    return (g, *coefficients)
