"""The error for a reached limit, and helpers that format error messages."""

from typing import Any, Literal
lazy from decimal import Decimal
lazy from fractions import Fraction

_MAX_FORMATTED_BITS = 200  # a message gives only the bit length of a larger integer

type StopReason = Literal["max_work", "timeout", "cancelled"]


class TooHardError(RuntimeError):
    """The call stopped before it had a proven result. This never means "no solution".

    >>> from numgames import consecutive_sum_count
    >>> consecutive_sum_count(1_000_000_007 * 998_244_353, max_work=1000)
    Traceback (most recent call last):
    numgames.TooHardError: no result within max_work=1000: ...

    .. attribute:: reason

       ``"max_work"`` for the work or memory limit, or from a :class:`SolveContext`, ``"timeout"``
       or ``"cancelled"``.

    .. attribute:: best

       The best feasible result found, in the form that the call returns, or ``None``. It is not
       proven optimal. :func:`diophantine_minimize`, :func:`diophantine_nearest` and the splits set
       it.

    .. attribute:: bound

       A proven lower bound on the first objective, exact and in the caller's units, or ``None``.
       The first objective is the first one in ``costs`` (by default the number of items), the
       distance for :func:`diophantine_nearest`, the largest total for :func:`split_evenly`, or the
       cost of the bins. With ``optional=True``, it is the number of unmatched targets.
    """

    __module__ = "numgames"

    # The class attributes are also the values of errors that were pickled without them.
    reason: StopReason = "max_work"
    best: Any = None
    bound: int | Fraction | Decimal | None = None

    def __str__(self) -> str:
        if self.best is None:
            return super().__str__()
        return f"{super().__str__()}; this error's .best is feasible, but not proven optimal"


# Unlike the assignment in the class body, this removes __firstlineno__, from which
# inspect.getsource would return an unrelated line of numgames/__init__.py.
TooHardError.__module__ = "numgames"


def format_integer(number: int) -> str:
    """Format ``number`` for a message. ``str`` raises for an integer of over 4,300 digits."""
    bit_length = number.bit_length()
    if bit_length <= _MAX_FORMATTED_BITS:
        return str(number)
    return f"<{'negative ' if number < 0 else ''}integer of {bit_length} bits>"


def create_type_error(name: str, expected: str, value: object, hint: str = "") -> TypeError:
    """Create an error that names only the type of ``value``, whose ``repr`` may be huge or fail."""
    type_name = f"{type(value).__module__}.{type(value).__name__}".removeprefix("builtins.")
    return TypeError(f"{name} must be {expected}, not {type_name}{hint}")
