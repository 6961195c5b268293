"""The Frobenius number of three generators, by Rodseth's continued fraction algorithm.

``(s, p)`` and ``(next_s, next_p)`` are successive solutions of ``s*b == p*c (mod a)``, with ``s``
decreasing and ``p`` increasing. Each has the residual ``r = s*b - p*c``. When ``r`` is the last
positive residual, the Apery set is an L-shaped region: the values ``x*b + y*c`` with ``x < s`` and
``y < next_p``, without those that have both ``x >= s - next_s`` and ``y >= next_p - p``. Its
maximum is at one of the two outer corners.
"""

from numgames.arithmetic.bezout import compute_gcd_and_inverse
from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_product_work


def compute_frobenius_of_triple(a: int, b: int, c: int, budget: Budget) -> int:
    """Return the Frobenius number of pairwise coprime ``a < b < c``."""
    bit_length = c.bit_length()
    budget.charge_work(8 * estimate_product_work(bit_length, bit_length))
    s, p, r = a, 0, a * b
    next_s, next_p = c * compute_gcd_and_inverse(b, a, budget)[1] % a, 1
    next_r = next_s * b - c
    while next_r > 0:
        delta_s = s - next_s
        if delta_s <= next_s:
            # While the partial quotient is 2, the solutions form an arithmetic progression. It may
            # have about a terms, so advance to its last term in one step.
            delta_p, delta_r = next_p - p, r - next_r
            multiplier = min(next_s // delta_s, -(-next_r // delta_r))
            next_s -= multiplier * delta_s
            next_p += multiplier * delta_p
            next_r -= multiplier * delta_r
            s, p, r = next_s + delta_s, next_p - delta_p, next_r + delta_r
        else:
            multiplier = -(-s // next_s)
            s, next_s = next_s, multiplier * next_s - s
            p, next_p = next_p, multiplier * next_p - p
            r, next_r = next_r, multiplier * next_r - r
        budget.charge_work(4 + 4 * estimate_product_work(multiplier.bit_length(), bit_length))
    return b * (s - 1) + c * (next_p - 1) - min(b * next_s, c * p) - a
