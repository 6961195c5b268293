"""Bezout coefficients of large integers in subquadratic time, by the half-gcd algorithm.

The high halves of two integers determine about the first half of their Euclidean quotients. So the
matrix of those steps is computed recursively from the high bits, and applied to the full operands
in a few multiplications. Truncation can make the last quotients wrong. The result is still correct:
every matrix here is unimodular, so it preserves the gcd.

The caller charges the work in advance. Its ``poll`` function is called between long products.
"""

from collections.abc import Callable

type Poll = Callable[[], None]
type UnimodularMatrix = tuple[int, int, int, int]  # 2 by 2, in row-major order

_BASE_CASE_BITS = 340  # up to this operand length, Euclid's algorithm is faster than recursion
_GUARD_BITS = 8  # extra precision that absorbs the truncation error
_MIN_POLLED_BITS = 10_000  # the half-gcd of shorter operands takes under a millisecond


def skip_poll() -> None:
    """Do nothing. This is the ``Poll`` for short operands."""


def _run_packed_euclid(a: int, b: int, stop_bits: int) -> UnimodularMatrix:
    """Run Euclid's algorithm on ``a >= b > 0`` down to ``stop_bits`` bits; return ``r, u, s, v``.

    ``r`` and ``s`` are the last two remainders, congruent to ``u*a`` and ``v*a`` modulo ``b``. Each
    remainder is packed with its cofactor as ``(r << cofactor_bits) + u``, so one ``%`` updates
    both. The cofactors can change a quotient by one, which is still a unimodular step.
    """
    cofactor_bits = b.bit_length() - stop_bits + _GUARD_BITS
    rounding_bias = 1 << (cofactor_bits - 1)
    # A packed value above stop_value has a remainder of at least 2**stop_bits.
    stop_value = (rounding_bias << (stop_bits + 1)) - rounding_bias
    x, y = a << cofactor_bits | 1, b << cofactor_bits
    previous = x
    # While y > stop_value, y exceeds the gcd of the packed values, so no divisor is zero.
    while y > stop_value:
        x %= y
        previous, y = y, y % x
    if x <= stop_value:  # each iteration takes two steps; undo the second if it was not needed
        x, y = previous, x
    r, s = (x + rounding_bias) >> cofactor_bits, (y + rounding_bias) >> cofactor_bits
    return r, x - (r << cofactor_bits), s, y - (s << cofactor_bits)


def _normalize_sign(u: int, v: int, combination: int) -> tuple[int, int, int]:
    return (u, v, combination) if combination >= 0 else (-u, -v, -combination)


def _reduce_pair(
    a: int, b: int, reduction_bits: int, poll: Poll
) -> tuple[UnimodularMatrix, int, int]:
    """Shorten ``a >= b > 0`` by up to ``reduction_bits`` bits; return the matrix and the new pair.

    The new pair is also ordered and non-negative. Its sum is smaller, because the guard bits keep
    the truncation error below ``b``.
    """
    shift = max(a.bit_length() - 2 * reduction_bits, 0)
    high_a, high_b = a >> shift, b >> shift
    if high_b.bit_length() > high_a.bit_length() // 2 + _GUARD_BITS:
        (p, q, r, s), c, d = _compute_half_gcd(high_a, high_b, poll)
        mask = (1 << shift) - 1
        low_a, low_b = a & mask, b & mask
        poll()
        p, q, c = _normalize_sign(p, q, (c << shift) + p * low_a + q * low_b)
        poll()
        r, s, d = _normalize_sign(r, s, (d << shift) + r * low_a + s * low_b)
        return ((p, q, r, s), c, d) if c >= d else ((r, s, p, q), d, c)
    quotient, remainder = divmod(a, b)
    return (0, 1, 1, -quotient), b, remainder


def _compute_half_gcd(a: int, b: int, poll: Poll) -> tuple[UnimodularMatrix, int, int]:
    """Reduce ``a >= b`` to about half its bit length; return the matrix and the new pair."""
    bits = a.bit_length()
    target_bits = bits // 2
    if bits <= _BASE_CASE_BITS:
        r, u, s, v = _run_packed_euclid(a, b, target_bits)
        return (u, (r - u * a) // b, v, (s - v * a) // b), r, s
    if bits < _MIN_POLLED_BITS:
        poll = skip_poll
    (p, q, r, s), a, b = _reduce_pair(a, b, bits // 4, poll)
    while b.bit_length() > target_bits + 2 * _GUARD_BITS:
        (t, u, v, w), a, b = _reduce_pair(a, b, min(a.bit_length() - target_bits, bits // 3), poll)
        poll()
        p, q, r, s = t * p + u * r, t * q + u * s, v * p + w * r, v * q + w * s
    return (p, q, r, s), a, b


def compute_bezout_by_half_gcd(a: int, b: int, poll: Poll) -> tuple[int, int, int]:
    """Return ``(g, x, y)`` with ``a*x + b*y == g`` for ``a >= b > 0``; ``x`` may not be minimal."""
    matrices = []
    while b.bit_length() > _BASE_CASE_BITS:
        matrix, a, b = _reduce_pair(a, b, max(a.bit_length() // 4, _BASE_CASE_BITS // 2), poll)
        matrices.append(matrix)
    if b:
        g, x, _, _ = _run_packed_euclid(a, b, 0)
        y = (g - a * x) // b
    else:
        g, x, y = a, 1, 0
    # Back substitution from the smallest pair gives x and y without a full-length division.
    for p, q, r, s in reversed(matrices):
        poll()
        next_x = x * p + y * r
        poll()
        x, y = next_x, x * q + y * s
    return g, x, y
