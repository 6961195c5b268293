"""The constraints of an integer program, before and after presolve. Neither is ever mutated."""

from collections.abc import Sequence
from operator import eq

from numgames.arithmetic.simplex import Simplex
from numgames.arithmetic.vectors import sumprod
from numgames.diophantine.model.rows import Bounds
from numgames.runtime.budget import Budget


class Problem:
    """``row_lower <= rows @ x <= row_upper`` and ``variable_lower <= x <= variable_upper``.

    The first ``user_variable_count`` variables are the caller's. The others are auxiliary: they
    have no cost, and the caller's variables determine them.
    """

    __slots__ = (
        "row_lower",
        "row_upper",
        "rows",
        "user_variable_count",
        "variable_lower",
        "variable_upper",
    )

    def __init__(
        self,
        rows: list[list[int]],
        row_lower: Bounds,
        row_upper: Bounds,
        variable_lower: Bounds,
        variable_upper: Bounds,
        auxiliary_count: int = 0,
    ) -> None:
        self.rows, self.row_lower, self.row_upper = rows, row_lower, row_upper
        self.variable_lower, self.variable_upper = variable_lower, variable_upper
        self.user_variable_count = len(variable_lower) - auxiliary_count

    def __repr__(self) -> str:
        row_bounds = f"{self.row_lower}, {self.row_upper}"
        return f"Problem({self.rows}, {row_bounds}, {self.variable_lower}, {self.variable_upper})"

    @property
    def variable_count(self) -> int:
        """The number of variables, auxiliary ones included."""
        return len(self.variable_lower)

    def has_finite_bounds(self) -> bool:
        """Return whether every variable has both bounds."""
        return None not in self.variable_upper and None not in self.variable_lower

    def list_equations(self) -> list[tuple[list[int], int]]:
        """Return ``(row, rhs)`` for each row whose bounds are equal."""
        bounded_rows = zip(self.rows, self.row_lower, self.row_upper)
        return [(row, rhs) for row, rhs, upper in bounded_rows if rhs is not None and rhs == upper]

    def replace_rows(self, rows: list[list[int]], row_lower: Bounds, row_upper: Bounds) -> Problem:
        """Return a copy with other rows over the same variables."""
        lower, upper = self.variable_lower, self.variable_upper
        auxiliary_count = len(lower) - self.user_variable_count
        return Problem(rows, row_lower, row_upper, lower, upper, auxiliary_count)

    def replace_variable_bounds(self, lower: Bounds, upper: Bounds) -> Problem:
        """Return a copy with other bounds on the variables."""
        auxiliary_count = len(lower) - self.user_variable_count
        return Problem(self.rows, self.row_lower, self.row_upper, lower, upper, auxiliary_count)

    def add_row(self, row: list[int], lower: int | None, upper: int | None) -> Problem:
        """Return a copy with the further constraint ``lower <= row @ x <= upper``."""
        rows = [*self.rows, row]
        return self.replace_rows(rows, [*self.row_lower, lower], [*self.row_upper, upper])

    def replace_row_bounds(self, row_index: int, lower: int | None, upper: int | None) -> Problem:
        """Return a copy with other bounds on one row."""
        row_lower, row_upper = list(self.row_lower), list(self.row_upper)
        row_lower[row_index], row_upper[row_index] = lower, upper
        return self.replace_rows(self.rows, row_lower, row_upper)

    def fix_activity(self, row: list[int], activity: int) -> Problem:
        """Return a copy with ``row @ x == activity``, which some solution must satisfy.

        If the problem already has ``row`` or ``-row``, the equation replaces its bounds.
        """
        for sign, signed_row in ((1, row), (-1, [-coefficient for coefficient in row])):
            if signed_row in self.rows:
                rhs = sign * activity
                return self.replace_row_bounds(self.rows.index(signed_row), rhs, rhs)
        return self.add_row(row, activity, activity)

    def pad_costs(self, costs: list[int]) -> list[int]:
        """Extend the costs of the caller's variables with a zero for each auxiliary variable."""
        return costs + [0] * (len(self.variable_lower) - len(costs))

    def satisfies_rows(self, solution: Sequence[int]) -> bool:
        """Return whether the activity of each row is within its bounds."""
        for row, lower, upper in zip(self.rows, self.row_lower, self.row_upper):
            activity = sumprod(row, solution)
            if (lower is not None and activity < lower) or (upper is not None and activity > upper):
                return False
        return True


class PresolvedProblem:
    """``row_lower <= rows @ y <= row_upper`` and ``0 <= y <= upper_bounds``, all finite.

    Each upper bound is positive. Each row has a gcd of 1, and bounds within its activity bounds.
    ``sum_row_index`` is the index of the row of ones, which limits ``sum(y)``, or ``None``.
    """

    __slots__ = (
        "row_lower",
        "row_upper",
        "rows",
        "sum_row_index",
        "upper_bounds",
        "variable_count",
    )

    def __init__(
        self,
        rows: list[list[int]],
        row_lower: list[int],
        row_upper: list[int],
        upper_bounds: list[int],
    ) -> None:
        self.rows, self.row_lower, self.row_upper = rows, row_lower, row_upper
        self.upper_bounds, self.variable_count = upper_bounds, len(upper_bounds)
        ones = [1] * len(upper_bounds)
        self.sum_row_index = rows.index(ones) if ones in rows else None

    def __repr__(self) -> str:
        row_bounds = f"{self.row_lower}, {self.row_upper}"
        return f"PresolvedProblem({self.rows}, {row_bounds}, {self.upper_bounds})"

    def convert_to_problem(self) -> Problem:
        """Return the same constraints as a ``Problem``, to restrict and presolve again."""
        zeros = [0] * self.variable_count
        return Problem(self.rows, self.row_lower, self.row_upper, zeros, self.upper_bounds)

    def count_equations(self) -> int:
        """Return the number of rows whose bounds are equal."""
        return sum(map(eq, self.row_lower, self.row_upper))

    def get_dimension(self) -> int:
        """Return the number of variables minus the number of equations, and at least 1."""
        return max(self.variable_count - self.count_equations(), 1)

    def add_slack_variables(self) -> PresolvedProblem:
        """Return equations only: each ranged row gets a slack variable, after the other ones."""
        widths = [upper - lower for lower, upper in zip(self.row_lower, self.row_upper)]
        ranged_indices = [row_index for row_index, width in enumerate(widths) if width > 0]
        rows = [
            row + [int(row_index == ranged_index) for ranged_index in ranged_indices]
            for row_index, row in enumerate(self.rows)
        ]
        upper_bounds = self.upper_bounds + [widths[index] for index in ranged_indices]
        return PresolvedProblem(rows, self.row_upper, self.row_upper, upper_bounds)

    def build_lp_relaxation(self, costs: list[int] | None, budget: Budget) -> Simplex:
        """Return the LP relaxation, not yet solved."""
        zeros = [0] * self.variable_count
        lower, upper = zeros + self.row_lower, self.upper_bounds + self.row_upper
        return Simplex(self.rows, lower, upper, costs or zeros, budget)


def select_primary_row(problem: PresolvedProblem) -> int:
    """Return the index of the row that prunes most, other than the sum row if possible.

    That is the first row with the greatest ratio of largest coefficient to range width.
    """

    def get_selectivity(row_index: int) -> tuple[bool, int]:
        range_width = problem.row_upper[row_index] - problem.row_lower[row_index]
        max_coefficient = max(map(abs, problem.rows[row_index]))
        return row_index != problem.sum_row_index, max_coefficient // (range_width + 1)

    return max(range(len(problem.rows)), key=get_selectivity)
