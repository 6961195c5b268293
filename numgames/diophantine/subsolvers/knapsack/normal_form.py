"""The normal form of a knapsack row: non-negative coefficients, and lower bounds of zero."""

from itertools import count
from operator import sub

from numgames.arithmetic.vectors import sumprod
from numgames.diophantine.model.problem import PresolvedProblem
from numgames.diophantine.model.rows import estimate_polled_entry_work
from numgames.runtime.budget import Budget

# Zeros appended to a vector over the variables, so that slack terms can index it. The first entry
# is for the slack of the row's range, and the second for padding terms that are fixed at zero.
SLACK_PADDING = (0, 0)


class Term:
    """The term ``coefficient * y``, with ``coefficient >= 0`` and ``0 <= y <= upper_bound``.

    The original variable is ``x[index] = offset[index] + sign * y``.
    """

    __slots__ = ("coefficient", "index", "sign", "upper_bound")

    def __init__(self, coefficient: int, upper_bound: int, index: int, sign: int) -> None:
        self.coefficient = coefficient
        self.upper_bound = upper_bound
        self.index = index
        self.sign = sign


class Knapsack:
    """The constraint ``rhs - range_width <= sum(terms) <= rhs``.

    ``offset`` is the original point at which every ``y`` is zero. ``zero_terms`` have coefficient
    zero: their variables occur only in the objective or in side constraints.
    """

    __slots__ = ("offset", "range_width", "rhs", "terms", "zero_terms")

    def __init__(
        self,
        terms: list[Term],
        rhs: int,
        range_width: int,
        offset: list[int],
        zero_terms: list[Term],
    ) -> None:
        self.terms = terms
        self.rhs = rhs
        self.range_width = range_width
        self.offset = offset
        self.zero_terms = zero_terms


def normalize_row(
    row: list[int],
    row_lower: int | None,
    row_upper: int | None,
    lower: list[int],
    upper: list[int],
    budget: Budget,
) -> Knapsack:
    """Return the normal form of ``row_lower <= row @ x <= row_upper``, ``lower <= x <= upper``."""
    min_point, max_point = lower, upper
    if min(row) < 0:
        min_point = [upper[i] if coefficient < 0 else lower[i] for i, coefficient in enumerate(row)]
        max_point = [lower[i] if coefficient < 0 else upper[i] for i, coefficient in enumerate(row)]
    coefficients = budget.iter_with_polling(row, estimate_polled_entry_work(upper, budget))
    min_activity, max_activity = sumprod(coefficients, min_point), sumprod(coefficients, max_point)
    if row_lower is None or row_lower < min_activity:
        row_lower = min_activity
    if row_upper is None or row_upper > max_activity:
        row_upper = max_activity
    # Complement all variables if that gives a smaller rhs, since suffix tables grow with rhs.
    if row_upper - min_activity <= max_activity - row_lower:
        rhs, offset, sign = row_upper - min_activity, min_point, 1
    else:
        rhs, offset, sign = max_activity - row_lower, max_point, -1
    terms: list[Term] = []
    zero_terms: list[Term] = []
    for index, coefficient, upper_bound in zip(count(), coefficients, map(sub, upper, lower)):
        magnitude = abs(coefficient)
        if magnitude * upper_bound > rhs >= 0:
            upper_bound = rhs // magnitude
        if upper_bound > 0:
            term = Term(magnitude, upper_bound, index, sign if coefficient >= 0 else -sign)
            (terms if coefficient else zero_terms).append(term)
    return Knapsack(terms, rhs, row_upper - row_lower, offset, zero_terms)


def build_knapsack(problem: PresolvedProblem, row_index: int, budget: Budget) -> Knapsack:
    """Return the normal form of the row at ``row_index``."""
    return normalize_row(
        problem.rows[row_index],
        problem.row_lower[row_index],
        problem.row_upper[row_index],
        [0] * problem.variable_count,
        problem.upper_bounds,
        budget,
    )
