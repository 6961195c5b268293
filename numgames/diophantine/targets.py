"""Targets other than one amount: ranges and congruences."""

from collections.abc import Collection
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Final, NoReturn, SupportsIndex, final, overload

from numgames.errors import format_integer
from numgames.runtime.budget import DEFAULT_MAX_WORK, Budget
from numgames.validation.amounts import Amount, ExactAmount, read_amount, scale_to_integers


def _format_amount(amount: ExactAmount) -> str:
    if isinstance(amount, Fraction):
        return f"Fraction({format_integer(amount.numerator)}, {format_integer(amount.denominator)})"
    return format_integer(amount) if isinstance(amount, int) else repr(amount)


class Condition:
    """An immutable set of row activities. Its slots are the constructor's arguments, in order."""

    __slots__: Collection[str] = ()

    def __reduce__(self) -> tuple[type[Condition], tuple[ExactAmount, ...]]:
        return type(self), tuple([getattr(self, name) for name in self.__slots__])

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"{type(self).__name__} is immutable")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError(f"{type(self).__name__} is immutable")

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Condition):
            return NotImplemented
        return self.__reduce__() == other.__reduce__()

    def __hash__(self) -> int:
        return hash(self.__reduce__()[1])

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(_format_amount, self.__reduce__()[1]))})"


class Range[Low = Any, High = Any](Condition):
    """The amounts from ``low`` to ``high``, inclusive. ``None`` is an infinite bound."""

    __slots__ = ()

    if TYPE_CHECKING:

        @property
        def low(self) -> Low:
            """The lower bound, inclusive."""

        @property
        def high(self) -> High:
            """The upper bound, inclusive."""

    else:
        low = high = None  # a subclass has a slot for each finite bound

    def __contains__(self: Range, amount: Amount) -> bool:
        total = read_amount(amount, "amount")
        return (self.low is None or self.low <= total) and (self.high is None or total <= self.high)


# Each target is generic in the type of its attributes. For arguments of mixed types that is Any,
# because no arithmetic type-checks on a union of Fraction and Decimal.
@final
class Between[Number = Any](Range[Number, Number]):
    """A target satisfied by any total from ``low`` to ``high``, inclusive.

    >>> from numgames import diophantine_count
    >>> diophantine_count([3, 5], Between(7, 9))  # 3 + 5 and 3 + 3 + 3
    2
    >>> 8 in Between(7, 9)
    True

    Use it for a subset sum within a tolerance. The bounds may have more decimal places than the
    coefficients. It is immutable, hashable and picklable, and ``in`` takes two comparisons.

    :param low: The inclusive lower bound: an integer, ``Fraction`` or ``Decimal``.
    :param high: The inclusive upper bound: an integer, ``Fraction`` or ``Decimal``.
    :raises TypeError: if a bound has another type, such as ``float``.
    :raises ValueError: if ``low > high``, or a bound is a ``Decimal`` that is not finite.
    """

    __slots__ = {  # noqa: RUF023, as the order is that of the arguments
        "low": "The lower bound, inclusive: an ``int``, ``Fraction`` or ``Decimal``.",
        "high": "The upper bound, inclusive: an ``int``, ``Fraction`` or ``Decimal``.",
    }

    @overload
    def __init__(self: Between[int], low: SupportsIndex, high: SupportsIndex) -> None: ...
    @overload
    def __init__[T: (Decimal, Fraction)](self: Between[T], low: T, high: T) -> None: ...
    @overload
    def __init__(self: Between[Any], low: Amount, high: Amount) -> None: ...
    def __init__(self, low: Amount, high: Amount) -> None:
        lower_bound = low if type(low) is int else read_amount(low, "low")
        upper_bound = high if type(high) is int else read_amount(high, "high")
        if lower_bound > upper_bound:
            raise ValueError(
                f"low must be at most high ({_format_amount(upper_bound)}), "
                f"not {_format_amount(lower_bound)}"
            )
        _set_between_low(self, lower_bound)
        _set_between_high(self, upper_bound)


@final
class AtLeast[Number = Any](Range[Number, None]):
    """A target satisfied by any total of at least ``low``: a covering constraint.

    >>> from numgames import diophantine_minimize
    >>> diophantine_minimize([6, 24], AtLeast(40))  # the fewest packs for an order of 40
    (0, 2)

    Its attribute ``high`` is ``None``. It is immutable, hashable and picklable, and ``in`` takes
    one comparison.

    :param low: The inclusive lower bound: an integer, ``Fraction`` or ``Decimal``.
    :raises TypeError: if the bound has another type, such as ``float``.
    :raises ValueError: if the bound is a ``Decimal`` that is not finite.
    """

    __slots__ = {"low": "The lower bound, inclusive. ``high`` is ``None``."}

    @overload
    def __init__(self: AtLeast[int], low: SupportsIndex) -> None: ...
    @overload
    def __init__[T: (Decimal, Fraction)](self: AtLeast[T], low: T) -> None: ...
    @overload
    def __init__(self: AtLeast[Any], low: Amount) -> None: ...
    def __init__(self, low: Amount) -> None:
        _set_at_least_low(self, low if type(low) is int else read_amount(low, "low"))


@final
class AtMost[Number = Any](Range[None, Number]):
    """A target satisfied by any total of at most ``high``: the capacity of a knapsack.

    >>> from numgames import diophantine_minimize
    >>> diophantine_minimize([3, 4, 5], AtMost(8), costs=[-4, -5, -7], upper=1)
    (1, 0, 1)

    Its attribute ``low`` is ``None``. It is immutable, hashable and picklable, and ``in`` takes one
    comparison.

    :param high: The inclusive upper bound: an integer, ``Fraction`` or ``Decimal``.
    :raises TypeError: if the bound has another type, such as ``float``.
    :raises ValueError: if the bound is a ``Decimal`` that is not finite.
    """

    __slots__ = {"high": "The upper bound, inclusive. ``low`` is ``None``."}

    @overload
    def __init__(self: AtMost[int], high: SupportsIndex) -> None: ...
    @overload
    def __init__[T: (Decimal, Fraction)](self: AtMost[T], high: T) -> None: ...
    @overload
    def __init__(self: AtMost[Any], high: Amount) -> None: ...
    def __init__(self, high: Amount) -> None:
        _set_at_most_high(self, high if type(high) is int else read_amount(high, "high"))


@final
class Congruent[Number = Any](Condition):
    """A target satisfied by the totals ``remainder + k*modulus``, for every integer ``k``.

    >>> from numgames import diophantine_minimize
    >>> diophantine_minimize([7], Congruent(1, 10))  # the least multiple of 7 that ends in 1
    (3,)
    >>> diophantine_minimize([[1]] * 3, [Congruent(2, 3), Congruent(3, 5), Congruent(2, 7)])
    (23,)

    The second call applies the Chinese remainder theorem; the moduli need not be coprime. A
    congruence keeps its arguments as given. It is immutable, hashable and picklable, and ``in``
    takes one division.

    :param remainder: Any total that satisfies the congruence: an integer, ``Fraction`` or
        ``Decimal``.
    :param modulus: The difference between consecutive such totals: a positive integer, ``Fraction``
        or ``Decimal``.
    :raises TypeError: if an argument has another type, such as ``float``.
    :raises ValueError: if ``modulus`` is not positive, or an argument is a ``Decimal`` that is not
        finite.
    """

    __slots__ = {  # noqa: RUF023, as the order is that of the arguments
        "remainder": "One total that satisfies the congruence, as given.",
        "modulus": "The positive difference between consecutive totals that satisfy it.",
    }

    remainder: Number
    modulus: Number

    @overload
    def __init__(
        self: Congruent[int], remainder: SupportsIndex, modulus: SupportsIndex
    ) -> None: ...
    @overload
    def __init__[T: (Decimal, Fraction)](self: Congruent[T], remainder: T, modulus: T) -> None: ...
    @overload
    def __init__(self: Congruent[Any], remainder: Amount, modulus: Amount) -> None: ...
    def __init__(self, remainder: Amount, modulus: Amount) -> None:
        object.__setattr__(self, "remainder", read_amount(remainder, "remainder"))
        exact_modulus = read_amount(modulus, "modulus")
        if exact_modulus <= 0:
            raise ValueError(f"modulus must be positive, not {_format_amount(exact_modulus)}")
        object.__setattr__(self, "modulus", exact_modulus)

    def __contains__(self, amount: Amount) -> bool:
        amounts = [self.remainder, self.modulus, amount]
        remainder, modulus, total = scale_to_integers(
            amounts, "self", "amount", Budget(DEFAULT_MAX_WORK)
        )[0]
        return (total - remainder) % modulus == 0


RANGE_TYPES: Final = frozenset([AtLeast, AtMost, Between])

# Pickles refer to these classes by their public names. Assigning __module__ outside the class body
# also removes __firstlineno__, from which inspect.getsource would return an unrelated line.
Between.__module__ = AtLeast.__module__ = AtMost.__module__ = Congruent.__module__ = "numgames"

# A program may construct a range for each of millions of queries. The slot descriptors are the
# fastest way to bypass __setattr__.
_set_between_low = vars(Between)["low"].__set__
_set_between_high = vars(Between)["high"].__set__
_set_at_least_low = vars(AtLeast)["low"].__set__
_set_at_most_high = vars(AtMost)["high"].__set__
