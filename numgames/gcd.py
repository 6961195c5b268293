"""The public extended gcd: argument validation and dispatch by operand size."""

from math import gcd
from typing import Any, SupportsIndex, overload

from numgames.arithmetic.bezout import (
    MODULAR_INVERSE_LIMIT,
    compute_bezout,
    compute_bezout_coefficients,
    compute_minimal_bezout,
)
from numgames.errors import create_type_error
from numgames.runtime.budget import DEFAULT_MAX_WORK
from numgames.validation.integers import read_budget, read_integer
from numgames.validation.iterables import is_collection

_UNBUDGETED_BIT_LIMIT = 4096  # two shorter operands cannot reach the default work limit

_OMITTED: Any = sentinel("<omitted>")


@overload
def extended_gcd(
    a: SupportsIndex, b: SupportsIndex, *, max_work: SupportsIndex | None = ...
) -> tuple[int, int, int]: ...
@overload
def extended_gcd(
    *integers: SupportsIndex, max_work: SupportsIndex | None = ...
) -> tuple[int, ...]: ...
def extended_gcd(
    a: SupportsIndex = _OMITTED,
    b: SupportsIndex = _OMITTED,
    *more: SupportsIndex,
    max_work: SupportsIndex | None = DEFAULT_MAX_WORK,
) -> tuple[int, ...]:
    """Return ``(g, x, y)`` with ``a*x + b*y == g == math.gcd(a, b)``.

    For two integers the result equals that of ``gmpy2.gcdext``: ``abs(x)`` and ``abs(y)`` are
    minimal, and ``(0, 0)`` gives ``(0, 0, 0)``. sympy's ``igcdex`` puts ``g`` last.

    For operands of ``d`` digits, each pair takes about ``O(d**1.6)`` time, and ``n`` integers take
    at most ``O(n * d**2)``. Memory is linear in the size of the input.

    :param a: The first integer, of any sign and size: an ``int``, a Python or NumPy ``bool``, or an
        object with ``__index__`` such as a NumPy integer. A ``float`` is rejected even if it is
        integral. It may be omitted if ``b`` is.
    :param b: The second integer, of the same types as ``a``. It may be omitted.
    :param more: Further integers, of the same types as ``a``. Unpack a collection, as in
        ``extended_gcd(*integers)``.
    :param max_work: The work limit: a non-negative integer, or ``None`` for no limit. Work is
        counted deterministically, in units of about 100 ns. The default is 100,000,000.
    :returns: A tuple of ``int``: the gcd ``g >= 0``, then one Bezout coefficient for each integer.
        The sum of each integer times its coefficient is ``g``. No coefficient exceeds the largest
        integer in absolute value. With no integers the result is ``(0,)``.
    :raises TypeError: If an argument is not an integer, or ``b`` is given without ``a``.
    :raises ValueError: If ``max_work`` is negative.
    :raises TooHardError: If the computation needs more work than ``max_work``.

    >>> extended_gcd(240, 46)
    (2, -9, 47)
    >>> 240 * -9 + 46 * 47
    2
    >>> extended_gcd(6, 10, 15)
    (1, -14, 7, 1)
    """
    if type(a) is int and type(b) is int and not more and max_work is DEFAULT_MAX_WORK:
        # Inlined from compute_minimal_bezout, because the call would add 10% to the time.
        if 0 < a < MODULAR_INVERSE_LIMIT > b > 0:
            g = gcd(a, b)
            period = b // g
            x = pow(a // g, -1, period)
            if x + x > period:
                x -= period
            return g, x, (g - a * x) // b
        if a.bit_length() < _UNBUDGETED_BIT_LIMIT > b.bit_length():
            return compute_minimal_bezout(a, b)
    if a is _OMITTED and b is not _OMITTED:
        raise TypeError("a must be given if b is")
    if b is _OMITTED and is_collection(a):
        raise create_type_error("a", "an integer", a, "; unpack it, as in extended_gcd(*integers)")
    budget = read_budget(max_work)
    arguments = (a, "a"), (b, "b")
    numbers = [read_integer(value, name) for value, name in arguments if value is not _OMITTED]
    numbers += [read_integer(value, f"argument {index}") for index, value in enumerate(more, 3)]
    if len(numbers) == 2:
        return compute_bezout(numbers[0], numbers[1], budget)
    return compute_bezout_coefficients(numbers, budget)
