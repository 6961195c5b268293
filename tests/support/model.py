"""The integer program that the tests and benchmarks share."""

from typing import NamedTuple


class Model(NamedTuple):
    """Minimize ``costs . x`` subject to bounds on each row activity and on each variable.

    ``low`` and ``high`` bound the rows; ``lower`` and ``upper`` bound the variables. An infinite
    bound is ``None``. A feasibility problem has ``costs=None``.
    """

    rows: list[list[int]]
    low: list[int | None]
    high: list[int | None]
    lower: list[int | None]
    upper: list[int | None]
    costs: list[int] | None = None
