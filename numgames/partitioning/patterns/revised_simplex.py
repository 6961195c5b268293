"""A floating-point revised simplex with an explicit basis inverse, for column generation.

It minimizes ``costs * x`` subject to ``A x = rhs`` and ``0 <= x <= upper``. Its results are only
proposals: callers derive every bound and solution from them in integer arithmetic. It uses only
the four basic IEEE operations and ``math.sumprod``, which round alike on every platform.

Every nonbasic variable is zero, because one that reaches its upper bound is replaced with its
complement. A small perturbation of ``rhs`` prevents degenerate pivots.
"""

from copy import copy
from math import inf, sumprod
from operator import itemgetter
from typing import Self

from numgames.arithmetic.vectors import hash_index
from numgames.runtime.budget import Budget
from numgames.runtime.streams import Task

_COST_TOLERANCE = 1e-10  # a reduced cost above minus this is optimal
_PIVOT_TOLERANCE = 1e-8
_ZERO_TOLERANCE = 1e-13
_PERTURBATION = 2**-40  # times a hash of 16 bits
_MAX_CANDIDATES = 24  # columns that one pass over the pool selects for the next pivots
_MAX_TRIALS = 3  # candidates whose edge is measured before each pivot
_POOL_COLUMNS_PER_ROW = 3
_BYTES_PER_ENTRY = 32
_WORK_PER_COLUMN = 7
_WORK_PER_PIVOT = 100


class Column[Label]:
    """A sparse column. One with a ``label`` may be discarded while it is nonbasic."""

    __slots__ = ("coefficients", "cost", "label", "rows", "upper")

    def __init__(
        self, entries: dict[int, int], cost: float, upper: float = inf, label: Label | None = None
    ) -> None:
        self.rows, self.coefficients = list(entries), list(map(float, entries.values()))
        self.cost, self.upper, self.label = cost, upper, label

    def negate_entries(self, cost: float, upper: float) -> Column[Label]:
        """Return an unlabeled column with the opposite coefficients."""
        return Column({row: -int(x) for row, x in zip(self.rows, self.coefficients)}, cost, upper)


class RevisedSimplex[Label]:
    """A feasible basis, and a ``pool`` of nonbasic columns that callers may extend.

    ``values[k]`` is the value of ``basis[k]``. ``_inverse[row]`` is a column of the basis inverse.
    Those lists are replaced and never mutated, so that copies can share them.
    """

    __slots__ = ("_budget", "_inverse", "basis", "duals", "pivot_count", "pool", "values")

    def __init__(self, rhs: list[int], slack_costs: list[float], budget: Budget) -> None:
        """Start from a basis of one unit column per row. Requires ``rhs >= 0``."""
        row_count, self._budget = len(rhs), budget
        budget.require_subsolver_memory(_BYTES_PER_ENTRY * row_count**2)
        self.basis: list[Column[Label]] = []
        self._inverse: list[list[float]] = []
        for row, cost in enumerate(slack_costs):
            budget.charge_work(_WORK_PER_COLUMN * 2 + row_count // 16)
            self.basis.append(Column({row: 1}, cost))
            self._inverse.append([0.0] * row_count)
            self._inverse[row][row] = 1.0
        self.values = [x + _PERTURBATION * (1 + hash_index(row + 1)) for row, x in enumerate(rhs)]
        self.duals, self.pivot_count = slack_costs, 0
        self.pool: list[Column[Label]] = []

    def compute_basic_cost(self) -> float:
        """Return the objective value, without the constant from complemented variables."""
        return sumprod([column.cost for column in self.basis], self.values)

    def _solve_basis(self, column: Column[Label]) -> list[float]:
        """Return the basis inverse times ``column``."""
        self._budget.charge_work(_WORK_PER_COLUMN + len(column.rows) * (4 + len(self.basis) // 2))
        result = [0.0] * len(self.basis)
        for row, factor in zip(column.rows, column.coefficients):
            result = [x + factor * y for x, y in zip(result, self._inverse[row])]
        return result

    def _update_inverse(self, index: int, direction: list[float]) -> list[float]:
        """Replace ``basis[index]`` in the inverse, and return the inverse's old row ``index``."""
        inverse, pivot = self._inverse, direction[index]
        eta = [(k, x / pivot) for k, x in enumerate(direction) if abs(x) > _ZERO_TOLERANCE]
        pivot_row, row_work = [entries[index] for entries in inverse], 4 + len(inverse) // 24
        row_work += len(eta) // 2
        for row, factor in enumerate(pivot_row):
            if abs(factor) > _ZERO_TOLERANCE:
                self._budget.charge_work(row_work)
                entries = inverse[row] = inverse[row][:]
                for k, x in eta:
                    entries[k] -= factor * x
                entries[index] = factor / pivot
        return pivot_row

    def _enter_column(
        self, column: Column[Label], reduced_cost: float, direction: list[float]
    ) -> None:
        """Increase ``column`` until a variable reaches a bound, and make that one nonbasic."""
        basis, values, step, index = self.basis, self.values, column.upper, -1
        self._budget.charge_work(_WORK_PER_PIVOT + 5 * len(basis))
        for k, x in enumerate(direction):
            if x > _PIVOT_TOLERANCE:
                if values[k] < step * x:
                    step, index = values[k] / x, k
            elif x < -_PIVOT_TOLERANCE and values[k] - basis[k].upper > step * x:
                step, index = (values[k] - basis[k].upper) / x, k
        self.pivot_count += 1
        self.pool.remove(column)
        if step == inf:  # the LP is bounded, so the reduced cost is a rounding error
            return
        step = max(step, 0.0)
        self.values = [value - step * x for value, x in zip(values, direction)]
        leaving = column
        if index >= 0:
            leaving, basis[index], self.values[index] = basis[index], column, step
            pivot_row = self._update_inverse(index, direction)
            dual_step = reduced_cost / direction[index]
            self.duals = [dual + dual_step * x for dual, x in zip(self.duals, pivot_row)]
        if index < 0 or direction[index] < 0:
            leaving = leaving.negate_entries(-leaving.cost, leaving.upper)
        self.pool.append(leaving)

    def _rank_columns(self, columns: list[Column[Label]]) -> list[tuple[float, Column[Label]]]:
        """Return ``(reduced_cost, column)`` pairs in ascending order."""
        self._budget.charge_work(_WORK_PER_COLUMN * len(columns))
        get_dual = self.duals.__getitem__
        pairs = [
            (column.cost - sumprod(map(get_dual, column.rows), column.coefficients), column)
            for column in columns
        ]
        pairs.sort(key=itemgetter(0))
        return pairs

    def _select_candidates(
        self, ranked: list[tuple[float, Column[Label]]]
    ) -> list[tuple[float, Column[Label]]]:
        return [pair for pair in ranked[:_MAX_CANDIDATES] if pair[0] < -_COST_TOLERANCE]

    def minimize_cost(self, pivot_limit: int) -> Task[None]:
        """Pivot until no pooled column improves, or ``pivot_count`` reaches ``pivot_limit``."""
        costs, budget = [column.cost for column in self.basis], self._budget
        self.duals = []  # recomputed, which discards the rounding errors of their updates
        for entries in self._inverse:
            budget.charge_work(2 + len(costs) // 8)
            self.duals.append(sumprod(costs, entries))
        while True:
            ranked = self._rank_columns(self.pool)
            candidates = self._select_candidates(ranked)
            if not candidates or self.pivot_count >= pivot_limit:
                break
            min_candidates = len(candidates) // 4
            while len(candidates) > min_candidates:
                # Steepest edge among the first candidates.
                trials = [(*pair, self._solve_basis(pair[1])) for pair in candidates[:_MAX_TRIALS]]
                reduced_cost, entering, direction = max(
                    trials,
                    key=lambda trial: trial[0] * trial[0] / (1 + sumprod(trial[2], trial[2])),
                )
                self._enter_column(entering, reduced_cost, direction)
                others = [column for _, column in candidates if column is not entering]
                candidates = self._select_candidates(self._rank_columns(others))
                if budget.charge_and_should_yield():
                    yield 0
        max_rank = _POOL_COLUMNS_PER_ROW * len(costs)
        self.pool = [
            column
            for rank, (_, column) in enumerate(ranked)
            if rank < max_rank or column.label is None
        ]

    def subtract_from_rhs(self, entries: dict[int, int], artificial_cost: float) -> Self:
        """Return a copy with ``entries`` subtracted from ``rhs``.

        A basic variable that becomes negative is replaced with an artificial one of opposite sign.
        """
        result = copy(self)
        result.basis, result.pool, result._inverse = self.basis[:], self.pool[:], self._inverse[:]
        change = self._solve_basis(Column(entries, 0.0))
        result.values = [value - x for value, x in zip(self.values, change)]
        for index, column in enumerate(self.basis):
            if result.values[index] < -_PIVOT_TOLERANCE:
                result.values[index] *= -1
                result.basis[index] = column.negate_entries(artificial_cost, inf)
                result.pool.append(column)
                result._update_inverse(index, [-float(k == index) for k in range(len(change))])
        return result
