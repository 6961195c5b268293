"""An exact bounded-variable dual simplex algorithm, with a bound-flipping ratio test.

The structural variables and the row activities are all variables of the LP. The basis is always
dual feasible: each nonbasic variable is at the bound that the sign of its reduced cost selects, so
the objective value is a lower bound on the optimum. An iteration selects a basic variable that
violates a bound, and moves nonbasic variables, by ascending ratio, until the violation is zero. A
basis without violations is optimal. Tightening a bound preserves dual feasibility, so a
branch-and-bound node is warm-started from its parent and needs few iterations.

The tableau is fraction-free. The denominator of a row is the determinant of the basis when that row
was last updated, so every division in a pivot is exact (Edmonds), and a pivot skips the rows that
are zero in the entering column.
"""

from collections.abc import Iterator, Sequence
from itertools import compress
from typing import Self

from numgames.arithmetic.vectors import get_max_bit_length, sumprod
from numgames.runtime.budget import WORK_PER_TIME_SLICE, Budget
from numgames.runtime.costs import estimate_integer_bytes, estimate_product_work
from numgames.runtime.polling import sort_with_polling
from numgames.runtime.streams import Task

_WORK_PER_ITERATION = 40
_WORK_PER_ROW = 8
_SCANNED_ENTRIES_PER_WORK_UNIT = 4  # in a loop that runs in C
_COPIED_ENTRIES_PER_WORK_UNIT = 24
_DEGENERATE_PIVOTS_PER_ROW = 5  # consecutive ones allowed before switching to Bland's rule


class Simplex:
    """The LP that minimizes ``sumprod(costs, x)`` subject to bounds on ``x`` and on ``rows @ x``.

    Variable ``j`` is ``x[j]``, and variable ``len(x) + r`` is the activity of row ``r``. ``lower``
    and ``upper`` are indexed by variable, with ``None`` for an infinite bound. A variable with a
    positive cost needs a finite lower bound, and one with a negative cost a finite upper bound.
    """

    __slots__ = (
        "_basic",
        "_budget",
        "_denominators",
        "_determinant",
        "_directions",
        "_nonbasic",
        "_rows",
        "_squared_norms",
        "_values",
        "lower",
        "upper",
    )

    def __init__(
        self,
        rows: Sequence[list[int]],
        lower: Sequence[int | None],
        upper: Sequence[int | None],
        costs: list[int],
        budget: Budget,
    ) -> None:
        variable_count = len(costs)
        budget.charge_work(_WORK_PER_ITERATION + variable_count * (3 + len(rows) // 3))
        self._budget = budget
        # Variable len(lower) is the objective. It is free, and always basic in tableau row 0.
        self.lower, self.upper = [*lower, None], [*upper, None]
        self._basic = [len(lower), *range(variable_count, len(lower))]
        self._nonbasic = list(range(variable_count))
        # For each column: 1 if its variable is at its lower bound, -1 at its upper, 0 if fixed.
        self._directions = [
            0 if lower_bound == upper_bound else -1 if cost < 0 or lower_bound is None else 1
            for cost, lower_bound, upper_bound in zip(budget.iter_with_polling(costs), lower, upper)
        ]
        initial_values = [
            (upper_bound if direction < 0 else lower_bound) or 0
            for direction, lower_bound, upper_bound in zip(self._directions, lower, upper)
        ]
        # The variable _basic[r] has the value _values[r], and the derivative _rows[r][j] with
        # respect to _nonbasic[j], both divided by _denominators[r]. Copies of the LP share the
        # lists in _rows, so none is ever mutated.
        self._rows = [costs, *rows]
        self._values = [
            sumprod(row, initial_values)
            for row in budget.iter_with_polling(self._rows, variable_count)
        ]
        self._denominators = [1] * len(self._rows)
        self._squared_norms = [0] * len(self._rows)  # computed lazily; 0 means not computed
        self._determinant = 1
        for j in range(variable_count):
            if lower[j] is None and upper[j] is None:
                self._pivot_in_free_variable(j)

    def _pivot_in_free_variable(self, j: int) -> None:
        """Pivot the free variable of column ``j`` into the basis, replacing a bounded variable."""
        lower, upper = self.lower, self.upper
        for r, variable in enumerate(self._basic):
            bound = upper[variable] if lower[variable] is None else lower[variable]
            if self._rows[r][j] and bound is not None:
                support = list(compress(range(len(self._directions)), self._rows[r]))
                self._apply_pivot(r, j, bound, support)
                return
        lower[j] = upper[j] = 0  # no bounded variable depends on it, so fix it at 0

    def copy(self) -> Self:
        """Return an independent copy of the LP, which shares the budget."""
        self._budget.charge_work(20 + len(self.lower) // 10)
        clone = object.__new__(type(self))
        clone._budget, clone._determinant = self._budget, self._determinant
        clone.lower, clone.upper = self.lower[:], self.upper[:]
        clone._directions = self._directions[:]
        clone._basic, clone._nonbasic = self._basic[:], self._nonbasic[:]
        clone._rows, clone._values = self._rows[:], self._values[:]
        clone._denominators, clone._squared_norms = self._denominators[:], self._squared_norms[:]
        return clone

    def estimate_bytes(self) -> int:
        """Estimate the memory of a copy, in bytes, once it shares no tableau row."""
        entry_bytes = (
            estimate_integer_bytes(self._determinant.bit_length()) if self._determinant > 256 else 8
        )
        row_bytes = 150 + entry_bytes * len(self._directions)
        return 1000 + 32 * len(self.lower) + len(self._rows) * row_bytes

    def get_objective_value(self) -> tuple[int, int]:
        """Return the objective value as ``(numerator, denominator)``."""
        return self._values[0], self._denominators[0]

    def get_objective_ceiling(self) -> int:
        """Return the objective value rounded up, which is a dual bound for integer solutions."""
        return -(-self._values[0] // self._denominators[0])

    def get_value(self, variable: int) -> tuple[int, int]:
        """Return the value of ``variable`` as ``(numerator, denominator)``."""
        if variable in self._basic:
            r = self._basic.index(variable)
            return self._values[r], self._denominators[r]
        if self.lower[variable] == self.upper[variable]:
            return self.lower[variable] or 0, 1
        return self._get_nonbasic_value(self._nonbasic.index(variable)), 1

    def get_rounded_down_values(self) -> list[int]:
        """Return the floor of the value of every variable."""
        values = [lower_bound or 0 for lower_bound in self.lower]
        for variable, direction in zip(self._nonbasic, self._directions):
            if direction < 0:
                values[variable] = self.upper[variable] or 0
        for variable, value, denominator in zip(self._basic, self._values, self._denominators):
            values[variable] = value // denominator
        return values

    def list_fractional_variables(
        self, variable_count: int, bits: int = 0
    ) -> list[tuple[int, int]]:
        """Return ``(fraction, variable)`` for each fractional ``variable < variable_count``.

        ``fraction`` is the fractional part of its value times ``2**bits``, rounded down.
        """
        return [
            ((remainder << bits) // denominator, variable)
            for variable, value, denominator in zip(self._basic, self._values, self._denominators)
            if variable < variable_count and (remainder := value % denominator)
        ]

    def iter_reduced_costs(self) -> Iterator[tuple[int, int, int]]:
        """Yield ``(variable, direction, reduced_cost)`` for each unfixed nonbasic variable.

        ``reduced_cost`` is per unit step in ``direction``, times the objective's denominator.
        """
        for variable, direction, cost in zip(self._nonbasic, self._directions, self._rows[0]):
            if direction:
                yield variable, direction, direction * cost

    def restrict_bounds(
        self, variable: int, lower_bound: int | None, upper_bound: int | None
    ) -> None:
        """Tighten the bounds of an unfixed ``variable``. :meth:`solve` then reoptimizes."""
        if variable in self._basic:
            self.lower[variable], self.upper[variable] = lower_bound, upper_bound
            return
        j = self._nonbasic.index(variable)
        old_value = self._get_nonbasic_value(j)
        self.lower[variable], self.upper[variable] = lower_bound, upper_bound
        self._shift_nonbasic_value(j, self._get_nonbasic_value(j) - old_value)
        if lower_bound == upper_bound:
            self._directions[j] = 0

    def fix_by_reduced_cost(self, cutoff_bound: int) -> None:
        """Tighten nonbasic bounds to the values that allow ``objective <= cutoff_bound``."""
        lower, upper, directions = self.lower, self.upper, self._directions
        scaled_gap = cutoff_bound * self._denominators[0] - self._values[0]
        self._budget.charge_work(10 + 2 * len(directions))
        for j, cost in enumerate(self._rows[0]):
            if cost and directions[j]:
                variable = self._nonbasic[j]
                lower_bound, upper_bound = lower[variable], upper[variable]
                if lower_bound is None or upper_bound is None:
                    continue
                if (max_step := scaled_gap // abs(cost)) < upper_bound - lower_bound:
                    if cost > 0:
                        upper[variable] = lower_bound + max_step
                    else:
                        lower[variable] = upper_bound - max_step
                    if not max_step:
                        directions[j] = 0

    def _build_tableau_row(self, weights: dict[int, int]) -> tuple[list[int], int]:
        """Return the tableau row and value of a linear expression, times the determinant."""
        determinant, activity = self._determinant, 0
        entries = [weights.get(variable, 0) * determinant for variable in self._nonbasic]
        for variable, weight in weights.items():
            self._budget.charge_work(
                _WORK_PER_ITERATION + len(entries) * self._estimate_entry_work(determinant)
            )
            (value, denominator), scale = self.get_value(variable), weight * determinant
            activity += value * scale // denominator
            if variable in self._basic:
                row = self._rows[self._basic.index(variable)]
                entries = [x + y * scale // denominator for x, y in zip(entries, row)]
        return entries, activity

    def set_objective(self, weights: dict[int, int]) -> None:
        """Set the cost of each variable to ``weights[variable]``, or 0 if it is absent.

        Every nonbasic variable needs two finite bounds, so that flips restore dual feasibility.
        """
        (costs, activity), directions = self._build_tableau_row(weights), self._directions
        self._rows[0], self._values[0], self._denominators[0] = costs, activity, self._determinant
        for j, cost in enumerate(costs):
            if cost * directions[j] < 0:
                self._flip_bound(j)

    def solve(self, cutoff_bound: int | None = None) -> Task[bool]:
        """Reoptimize; return whether the LP is feasible with ``objective <= cutoff_bound``."""
        if 4 * self._directions.count(0) > len(self._directions):
            self._drop_fixed_columns()
        degenerate_count = 0
        while cutoff_bound is None or self._values[0] <= cutoff_bound * self._denominators[0]:
            # Bland's rule prevents cycling. It applies until the objective value increases.
            use_bland = degenerate_count > _DEGENERATE_PIVOTS_PER_ROW * len(self._rows)
            r, bound = self._select_leaving_row(use_bland)
            if not r:
                return True
            dual_step = self._run_ratio_test_and_pivot(r, bound, use_bland)
            if dual_step is None:
                break
            degenerate_count = 0 if dual_step else degenerate_count + 1
            if self._budget.charge_and_should_yield():
                yield 0
        return False

    def compute_extreme_value(self, variable: int, sign: int) -> Task[int | None]:
        """Return the LP bound on an integer ``variable``, or ``None`` if the LP is infeasible.

        That is the ceiling of its minimum if ``sign`` is 1, and the floor of its maximum if -1.
        """
        self.set_objective({variable: sign})
        return sign * self.get_objective_ceiling() if (yield from self.solve()) else None

    def _compute_squared_norm(self, r: int) -> int:
        """Return the squared norm of row ``r``, with its denominator as an additional entry."""
        if not (squared_norm := self._squared_norms[r]):
            row = self._rows[r]
            squared_norm = self._squared_norms[r] = sumprod(row, row) + self._denominators[r] ** 2
            self._budget.charge_work(
                _WORK_PER_ROW + len(row) * estimate_product_work(squared_norm.bit_length(), 0) // 2
            )
        return squared_norm

    def _select_leaving_row(self, use_bland: bool) -> tuple[int, int]:
        """Return the leaving row and its violated bound; row 0 if the basis is primal feasible.

        Pricing is by steepest edge, or by the lowest variable index if ``use_bland`` is set.
        """
        lower, upper = self.lower, self.upper
        values, denominators = self._values, self._denominators
        best_row = best_bound = best_violation = 0
        for r, variable in enumerate(self._basic):
            bound = lower[variable]
            if bound is None or (violation := values[r] - bound * denominators[r]) >= 0:
                bound = upper[variable]
                if bound is None or (violation := values[r] - bound * denominators[r]) <= 0:
                    continue
            if not best_row or (
                variable < self._basic[best_row]
                if use_bland
                else violation * violation * self._compute_squared_norm(best_row)
                > best_violation * best_violation * self._compute_squared_norm(r)
            ):
                best_row, best_bound, best_violation = r, bound, violation
        self._budget.charge_work(_WORK_PER_ROW + 2 * len(values))
        return best_row, best_bound

    def _run_ratio_test_and_pivot(self, r: int, bound: int, use_bland: bool) -> int | None:
        """Flip bounds and pivot so that the basic variable of row ``r`` leaves at ``bound``.

        Return the scaled dual step, which is 0 for a degenerate pivot, or ``None`` if the row
        proves the LP infeasible.
        """
        row, costs = self._rows[r], self._rows[0]
        directions, nonbasic = self._directions, self._nonbasic
        infeasibility = bound * self._denominators[r] - self._values[r]
        violation_sign = 1 if infeasibility > 0 else -1
        support = list(compress(range(len(row)), row))
        precision_bits = 2 * get_max_bit_length(row)  # enough to order distinct ratios exactly
        self._budget.charge_work(
            _WORK_PER_ITERATION
            + len(row) // _SCANNED_ENTRIES_PER_WORK_UNIT
            + len(support) * (1 + estimate_product_work(precision_bits, precision_bits))
        )
        ratios = [
            ((abs(costs[j]) << precision_bits) // slope, nonbasic[j] if use_bland else -slope, j)
            for j in self._budget.iter_with_polling(support)
            if (slope := row[j] * directions[j] * violation_sign) > 0
        ]
        sort_with_polling(ratios, self._budget)
        infeasibility *= violation_sign
        for flip_count, (ratio, _, j) in enumerate(self._budget.iter_with_polling(ratios)):
            lower_bound, upper_bound = self.lower[nonbasic[j]], self.upper[nonbasic[j]]
            if (
                use_bland
                or lower_bound is None
                or upper_bound is None
                or (upper_bound - lower_bound) * abs(row[j]) >= infeasibility
            ):
                for _, _, flipped_column in ratios[:flip_count]:
                    self._flip_bound(flipped_column)
                self._apply_pivot(r, j, bound, support)
                return ratio
            infeasibility -= (upper_bound - lower_bound) * abs(row[j])
        return None

    def _get_nonbasic_value(self, j: int) -> int:
        return (self.upper if self._directions[j] < 0 else self.lower)[self._nonbasic[j]] or 0

    def _flip_bound(self, j: int) -> None:
        """Move the nonbasic variable of column ``j`` to its opposite bound."""
        variable, direction = self._nonbasic[j], self._directions[j]
        self._directions[j] = -direction
        self._shift_nonbasic_value(
            j, direction * ((self.upper[variable] or 0) - (self.lower[variable] or 0))
        )

    def _shift_nonbasic_value(self, j: int, step: int) -> None:
        bits = self._determinant.bit_length()
        self._budget.charge_work(
            2 * _WORK_PER_ROW + len(self._rows) * estimate_product_work(step.bit_length(), bits)
        )
        self._values = [value + step * row[j] for value, row in zip(self._values, self._rows)]

    def _estimate_entry_work(self, factor: int) -> int:
        """Return the work of one entry update: two products and an exact division."""
        bits = max(factor.bit_length(), self._determinant.bit_length())
        return 1 + (bits > 12) + bits // 50 + 3 * (bits * bits >> 16)

    def _apply_pivot(self, r: int, j: int, bound: int, support: list[int]) -> None:
        """Pivot on row ``r`` and column ``j``. The leaving variable becomes nonbasic at ``bound``.

        ``support`` lists the columns in which row ``r`` is non-zero.
        """
        rows, values, denominators = self._rows, self._values, self._denominators
        row, scale, determinant = rows[r], denominators[r], self._determinant
        leaving, column_count = self._basic[r], len(row)
        sign = 1 if row[j] > 0 else -1
        is_sparse = 3 * len(support) < column_count
        # The entering variable changes by primal_step / pivot, and pivot_row is its new row.
        primal_step = sign * (bound * scale - values[r]) * determinant // scale
        pivot_row, factor = row[:], -sign * determinant
        for k in support:
            pivot_row[k] = row[k] * factor // scale
        pivot = -pivot_row[j]
        is_fixed = self.lower[leaving] == self.upper[leaving]
        leaving_entry = 0 if is_fixed else sign * determinant  # a fixed variable gets a zero column
        pivot_row[j] = leaving_entry - pivot  # makes the update formula valid for column j too
        affected_rows = [i for i, other_row in enumerate(rows) if other_row[j] and i != r]
        entry_work = self._estimate_entry_work(pivot)
        if (min_work := len(affected_rows) * len(support) * entry_work) > WORK_PER_TIME_SLICE:
            self._budget.require_resources(min_work, 2 * self.estimate_bytes())
        work = (
            _WORK_PER_ITERATION
            + len(rows)
            + column_count // _SCANNED_ENTRIES_PER_WORK_UNIT
            + len(support) * entry_work
        )
        for i in self._budget.iter_with_polling(affected_rows, column_count * entry_work):
            other_row, denominator = rows[i], denominators[i]
            multiplier = other_row[j]
            if is_sparse and denominator == pivot:
                rows[i] = other_row = other_row[:]
                for k in support:
                    other_row[k] += multiplier * pivot_row[k] // pivot
                work += (
                    _WORK_PER_ROW
                    + column_count // _COPIED_ENTRIES_PER_WORK_UNIT
                    + len(support) * entry_work
                )
            else:
                rows[i] = [
                    (x * pivot + multiplier * e) // denominator
                    for x, e in zip(other_row, pivot_row)
                ]
                work += _WORK_PER_ROW + column_count * entry_work
            values[i] = (values[i] * pivot + multiplier * primal_step) // denominator
            denominators[i], self._squared_norms[i] = pivot, 0
        self._budget.charge_work(work)
        pivot_row[j] = leaving_entry
        rows[r], values[r] = pivot_row, self._get_nonbasic_value(j) * pivot + primal_step
        denominators[r], self._squared_norms[r], self._determinant = pivot, 0, pivot
        self._basic[r], self._nonbasic[j] = self._nonbasic[j], leaving
        self._directions[j] = 0 if is_fixed else 1 if bound == self.lower[leaving] else -1

    def _drop_fixed_columns(self) -> None:
        """Delete the tableau columns of the fixed nonbasic variables."""
        directions = self._directions
        self._budget.charge_work(
            len(self._rows) * (5 + len(directions) // _SCANNED_ENTRIES_PER_WORK_UNIT)
        )
        rows = self._budget.iter_with_polling(self._rows, len(directions))
        self._rows = [list(compress(row, directions)) for row in rows]
        self._nonbasic = list(compress(self._nonbasic, directions))
        self._directions = list(filter(None, directions))
