"""Validation of integer arguments, and their conversion to ``int``."""

from collections.abc import Sequence
from operator import countOf, index
from typing import Any

from numgames.errors import create_type_error, format_integer
from numgames.runtime.budget import DEFAULT_MAX_WORK, Budget
from numgames.validation.tables import is_masked


def has_only_ints(values: Sequence[Any]) -> bool:
    """Return whether each value is exactly an ``int``, so that it needs no conversion."""
    return countOf(map(type, values), int) == len(values)


def try_read_integer(value: Any) -> int | None:
    """Return ``value`` as an ``int``, or ``None`` if it is not an integer."""
    if type(value) is int:
        return value
    try:
        return None if is_masked(value) else index(value)
    except TypeError:
        # numpy.bool has no __index__.
        return int(value) if type(value).__name__ == "bool" else None


def try_read_integers(values: Sequence[Any]) -> list[int] | None:
    """Return ``values`` as a new list of ``int``, or ``None`` if any is not an integer."""
    if has_only_ints(values):
        return [*values]
    integers = []
    for value in values:
        if (integer := try_read_integer(value)) is None:
            return None
        integers.append(integer)
    return integers


def try_read_ratio(value: Any) -> tuple[int, int] | None:
    """Return the numerator and denominator of ``value``, or ``None`` if it is not rational."""
    # flint.fmpq has both attributes, but is not registered as a numbers.Rational.
    numerator = try_read_integer(getattr(value, "numerator", None))
    denominator = try_read_integer(getattr(value, "denominator", None))
    return None if numerator is None or denominator is None else (numerator, denominator)


def read_integer(value: Any, name: str, min_value: int | None = None) -> int:
    """Return ``value`` as an ``int``, which must be at least ``min_value`` if that is given."""
    integer = value if type(value) is int else try_read_integer(value)
    if integer is None:
        raise create_type_error(name, "an integer", value)
    if min_value is not None and integer < min_value:
        raise ValueError(f"{name} must be at least {min_value}, not {format_integer(integer)}")
    return integer


def read_budget(max_work: Any, hint: str = "use smaller numbers") -> Budget:
    """Return the budget for one call. ``hint`` ends the message of its ``TooHardError``."""
    if max_work is not DEFAULT_MAX_WORK and max_work is not None:
        max_work = read_integer(max_work, "max_work", 0)
    return Budget(max_work, hint)
