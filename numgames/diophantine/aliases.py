"""The type aliases of the public signatures."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Literal, Protocol, SupportsIndex

from numgames.diophantine.targets import Condition, Congruent
from numgames.validation.amounts import Amount


class Table(Protocol):
    """A two-dimensional array. A ``DataFrame`` does not iterate over rows, but is read by rows."""

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and of columns."""


class MixedList(Protocol):
    """What mypy infers for ``[30, AtMost(5)]`` or ``[Fraction(1, 2), 3]``, but no ``list[float]``.

    The first is a ``list[object]``, but naming that would make pyright read ``[1.5]`` as one.
    """

    def append(self, item: Fraction, /) -> None:
        """Accept a ``Fraction``, as a list of any supertype does."""


type Row = Iterable[Amount] | MixedList | Table
type Coefficients = Row | Iterable[Row]
type Amounts = Amount | Row
type Equalities = Amounts | Congruent | Iterable[Amount | Congruent]
type Target = Amounts | Condition | Iterable[Amount | Condition]
type Costs = Amounts | Iterable[Amounts | None] | None
type Bound = SupportsIndex | Iterable[SupportsIndex | None] | Table | None
type Limit = SupportsIndex | None
type Side = Literal["either", "above", "below"]
