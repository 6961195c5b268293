"""Lenstra's elliptic curve method (ECM) for finding factors of a composite ``n``.

Modulo a prime factor ``p`` of ``n``, the points of a curve form a group of order about ``p``. If
that order is smooth, multiplying a point by all small prime powers gives the identity, whose ``z``
is a multiple of ``p``. Each curve samples a new group order. Every factor returned is a gcd with
``n`` or its cofactor, so it divides ``n`` even if the curve is degenerate.

The curves are in Montgomery form with Suyama's parametrization. A point is its projective
coordinates ``(x, z)``.
"""

from collections.abc import Iterator
from math import gcd

from numgames.arithmetic.primality import estimate_modular_product_work, sieve_primes
from numgames.runtime.budget import Budget

type ProjectivePoint = tuple[int, int]

# Stage one uses the prime powers up to the smoothness bound B1. It increases with each curve,
# because each failure makes a small factor less likely.
_INITIAL_SMOOTHNESS_BOUND = 150
_BOUND_INCREMENT_PER_CURVE = 50
_STAGE_TWO_BOUND_RATIO = 40  # B2 / B1; stage two allows one prime factor of the order up to B2
_GIANT_STEP = 2 * 3 * 5 * 7
_MIN_SIGMA = 6  # a smaller sigma can give a singular curve

_PRODUCTS_PER_BIT = 10  # of a scalar: one doubling and one addition
_PRODUCTS_PER_ADDITION = 6
_PRODUCTS_PER_PAIR = 2  # of a giant step and a baby step


class _MontgomeryCurve:
    """The curve ``y**2 == x**3 + a * x**2 + x`` modulo ``n``, up to a twist."""

    def __init__(self, n: int, sigma: int) -> None:
        u, v = sigma * sigma - 5, 4 * sigma
        self.n, self.base_point = n, (u**3, v**3)
        self._a24 = (v - u) ** 3 * (3 * u + v), 16 * u**3 * v  # (a + 2) / 4, as a fraction

    def compute_double(self, point: ProjectivePoint) -> ProjectivePoint:
        (x, z), (numerator, denominator), n = point, self._a24, self.n
        plus, minus = x + z, x - z
        plus, minus = plus * plus % n, minus * minus % n
        cross = plus - minus
        minus *= denominator
        return plus * minus % n, cross * (minus + numerator * cross) % n

    def add_points(
        self, left: ProjectivePoint, right: ProjectivePoint, difference: ProjectivePoint
    ) -> ProjectivePoint:
        (x, z), (other_x, other_z), n = left, right, self.n
        first = (x - z) * (other_x + other_z) % n
        second = (x + z) * (other_x - other_z) % n
        plus, minus = first + second, first - second
        return plus * plus * difference[1] % n, minus * minus * difference[0] % n

    def multiply_point(self, point: ProjectivePoint, scalar: int) -> ProjectivePoint:
        # Montgomery ladder: low == k * point and high == (k + 1) * point, where k is the prefix of
        # the binary digits of scalar processed so far.
        low, high = point, self.compute_double(point)
        for bit in f"{scalar:b}"[1:]:
            point_sum = self.add_points(low, high, point)
            if bit == "1":
                low, high = point_sum, self.compute_double(high)
            else:
                low, high = self.compute_double(low), point_sum
        return low


def _iter_gcd_candidates(
    curve: _MontgomeryCurve, smoothness_bound: int, budget: Budget
) -> Iterator[int]:
    """Yield integers that a prime ``p`` divides once the point is the identity modulo ``p``."""
    n, point = curve.n, curve.base_point
    product_work = estimate_modular_product_work(n)
    for prime in sieve_primes(2, smoothness_bound, budget):
        power = prime
        while power * prime <= smoothness_bound:
            power *= prime
        budget.charge_work(_PRODUCTS_PER_BIT * power.bit_length() * product_work)
        point = curve.multiply_point(point, power)
        yield point[1]
    # Stage two. Each larger prime is a giant step plus or minus a baby step. If that prime is the
    # order of the point, those two multiples of the point have the same x / z.
    budget.charge_work(_PRODUCTS_PER_ADDITION * _GIANT_STEP // 3 * product_work)
    doubled_point = curve.compute_double(point)
    odd_multiples = [point, curve.add_points(doubled_point, point, point)]
    while 4 * len(odd_multiples) < _GIANT_STEP:
        odd_multiples.append(curve.add_points(odd_multiples[-1], doubled_point, odd_multiples[-2]))
    baby_steps = [baby for i, baby in enumerate(odd_multiples) if gcd(2 * i + 1, _GIANT_STEP) == 1]
    step = giant = curve.compute_double(odd_multiples[-1])
    next_giant = curve.compute_double(step)
    for _ in range(_STAGE_TWO_BOUND_RATIO * smoothness_bound // _GIANT_STEP):
        budget.charge_work(
            (_PRODUCTS_PER_PAIR * len(baby_steps) + _PRODUCTS_PER_ADDITION) * product_work
        )
        (x, z), product = giant, 1
        for baby_x, baby_z in baby_steps:
            product = product * (x * baby_z - baby_x * z) % n
        yield product
        giant, next_giant = next_giant, curve.add_points(next_giant, step, giant)


def split_by_curve(n: int, curve_index: int, budget: Budget) -> list[int]:
    """Return factors above 1 whose product is ``n``; ``[n]`` if curve ``curve_index`` fails."""
    curve = _MontgomeryCurve(n, _MIN_SIGMA + curve_index)
    factors = []
    for candidate in _iter_gcd_candidates(
        curve, _INITIAL_SMOOTHNESS_BOUND + _BOUND_INCREMENT_PER_CURVE * curve_index, budget
    ):
        if (factor := gcd(candidate, n)) == n:
            break
        if factor > 1:
            factors.append(factor)
            n //= factor
    return [*factors, n]
