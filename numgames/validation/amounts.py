"""Exact scaling of ``int``, ``Fraction`` and ``Decimal`` amounts to integers, and its inverse."""

from decimal import (
    MAX_EMAX,
    MAX_PREC,
    MIN_EMIN,
    Clamped,
    Context,
    Decimal,
    DecimalException,
    Overflow,
    Rounded,
    Subnormal,
)
from fractions import Fraction
from math import gcd, lcm
from numbers import Rational, Real
from operator import index
from typing import Any, SupportsIndex

from numgames.errors import create_type_error, format_integer
from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_integer_bytes, estimate_product_work
from numgames.validation.integers import try_read_integer, try_read_integers, try_read_ratio

type Amount = SupportsIndex | Fraction | Decimal
type ExactAmount = int | Fraction | Decimal  # a validated amount

_BITS_PER_DIGIT = 4  # log2(10), rounded up
_MAX_SHOWN_DIGITS = 40
_WORK_PER_RATIO = 35
_EXACT_CONTEXT = Context(prec=MAX_PREC, Emin=MIN_EMIN, Emax=MAX_EMAX, clamp=0)  # never rounds
# Its operations are exact. They raise for a result of over 200 digits, or an exponent beyond 200.
SHORT_DECIMAL_CONTEXT = Context(
    prec=200, Emin=-200, Emax=200, clamp=0, traps=[Clamped, Overflow, Rounded, Subnormal]
)
_MAX_SHORT_INTEGER = 1 << 64
_RATIONAL_TYPES = frozenset([Decimal, Fraction])


def _get_exponent(value: Decimal) -> int:
    return int(value.as_tuple().exponent)


def read_amount(value: Any, name: str) -> int | Fraction | Decimal:
    """Return ``value`` as an ``int``, a ``Fraction`` or a finite ``Decimal``."""
    if isinstance(value, Decimal):
        if value.is_finite():
            return value
        raise ValueError(f"{name} must be finite, not {'NaN' if value.is_nan() else 'infinite'}")
    if (integer := try_read_integer(value)) is not None:
        return integer
    if ratio := try_read_ratio(value):
        return Fraction(*ratio)
    needs_hint = isinstance(value, Real | str) and not isinstance(value, Rational)
    hint = '; write an exact amount as Decimal("0.1")' if needs_hint else ""
    raise create_type_error(name, "an integer, Fraction or Decimal", value, hint)


def format_amount(amount: int | Fraction | Decimal) -> str:
    """Return ``amount`` for an error message, abbreviated if it has very many digits."""
    if isinstance(amount, Decimal):
        return f"{amount:.{_MAX_SHOWN_DIGITS}g}"
    terms = amount.as_integer_ratio()
    return "/".join(map(format_integer, terms[:1] if terms[1] == 1 else terms))


def _read_amount_as_ratio(value: Any, name: str, budget: Budget) -> tuple[int, int]:
    """Return a numerator and a positive denominator, independent of the decimal context."""
    if type(value) is Fraction:  # read_amount would spend a gcd on reducing it again
        return index(value.numerator), index(value.denominator)
    amount = read_amount(value, name)
    if isinstance(amount, Decimal):
        exponent = _get_exponent(amount)
        bit_length = _BITS_PER_DIGIT * (amount.adjusted() - exponent + 1 + abs(exponent))
        budget.charge_work(estimate_product_work(bit_length, bit_length))
    return amount.as_integer_ratio()


def _try_scale_short_amounts(values: list[Any]) -> tuple[list[int], int] | None:
    """Scale amounts of the standard types in linear time, or return ``None`` if any is long."""
    ratios, scale = [], 1
    for value in values:
        if type(value) is Decimal and value.is_finite():
            try:
                value = SHORT_DECIMAL_CONTEXT.plus(value)
            except DecimalException:
                return None
        elif type(value) is not int and type(value) is not Fraction:
            return None
        ratios.append(ratio := value.as_integer_ratio())
        numerator, denominator = ratio
        # A Fraction can hold NumPy integers, which would overflow.
        if type(numerator) is not int or type(denominator) is not int:
            return None
        if scale % denominator:
            scale = lcm(scale, denominator)
        if scale > _MAX_SHORT_INTEGER or not -_MAX_SHORT_INTEGER < numerator < _MAX_SHORT_INTEGER:
            return None
    return [numerator * (scale // denominator) for numerator, denominator in ratios], scale


def scale_to_integers(
    values: list[Any], name: str, last_name: str, budget: Budget
) -> tuple[list[int], int]:
    """Return ``values`` times their least common denominator, and that denominator.

    An error refers to the last value as ``last_name``, and to any other as ``name[i]``.
    """
    is_rational = bool(values) and type(values[0]) in _RATIONAL_TYPES
    if not is_rational and (integers := try_read_integers(values)) is not None:
        return integers, 1
    budget.charge_work(_WORK_PER_RATIO * len(values))
    if scaled := _try_scale_short_amounts(values):
        return scaled
    ratios = [
        _read_amount_as_ratio(value, f"{name}[{i}]", budget) for i, value in enumerate(values[:-1])
    ]
    ratios.append(_read_amount_as_ratio(values[-1], last_name, budget))
    scale = 1
    for _, denominator in ratios:
        budget.charge_work(3 * estimate_product_work(scale.bit_length(), denominator.bit_length()))
        scale *= denominator // gcd(scale, denominator)
    scale_bits = scale.bit_length()
    budget.require_resources(0, 4 * len(ratios) * estimate_integer_bytes(scale_bits))
    budget.charge_work(
        sum(estimate_product_work(scale_bits, n.bit_length() + d.bit_length()) for n, d in ratios)
    )
    return [numerator * (scale // denominator) for numerator, denominator in ratios], scale


def unscale_amount(
    scaled_amount: int, scale: int, operands: list[Any], budget: Budget
) -> int | Fraction | Decimal:
    """Return ``scaled_amount / scale`` in the common type of the amounts ``operands``.

    ``Fraction`` takes precedence over ``Decimal``, and that over ``int``. A ``Decimal`` result has
    the smallest exponent among ``operands``, and at most 0.
    """
    exponents, has_fraction = [], False
    for operand in operands:
        if isinstance(operand, Decimal):
            exponents.append(_get_exponent(operand))
        elif type(operand) is not int and try_read_integer(operand) is None:
            has_fraction = True
    if not exponents and not has_fraction:
        return scaled_amount
    bit_length = scaled_amount.bit_length() + scale.bit_length()
    budget.charge_work(estimate_product_work(bit_length, bit_length))
    if has_fraction:
        return Fraction(scaled_amount, scale)
    exponent = min(0, *exponents)
    return _EXACT_CONTEXT.scaleb(scaled_amount * 10**-exponent // scale, exponent)
