"""The Gilmore-Gomory LP relaxation over all patterns, solved by column generation.

Give each size a dual value, and define the price of a pattern as the sum over its items. For any
duals, the cost of a partition is at least the sum of each part's minimum pattern price, minus the
sum over all items of ``max(dual - cost, 0)``. A floating-point simplex proposes the duals that
maximize this Lagrangian bound. They are rounded to integers, and the bound is then evaluated
exactly, so a rounding error can weaken it but never invalidate it.

The LP has a row for each size and for each load bounds, and one of three objectives:

- With costs, a size has a column for each cost tier, which leaves items out and saves their cost.
- In bin packing, it minimizes the factor by which all part counts must be multiplied. That keeps
  slack for a dive, and gives informative duals even if the LP is feasible.
- Otherwise it minimizes the number of items and parts left out.
"""

from copy import copy
from math import isfinite

from numgames.arithmetic.vectors import sumprod
from numgames.partitioning.model import (
    CostTiers,
    ItemCounts,
    LoadBounds,
    Part,
    Partition,
    PartitionProblem,
    compute_load,
    merge_counts,
)
from numgames.partitioning.patterns.pricing import solve_pricing_problems
from numgames.partitioning.patterns.revised_simplex import Column, RevisedSimplex
from numgames.runtime.budget import Budget
from numgames.runtime.streams import Task

_DUAL_PRECISION = 1 << 10  # rounding the duals weakens the bound by about 1 / _DUAL_PRECISION
# Pricing first penalizes slack at these multiples of its dual value, which saves iterations.
_WASTE_PENALTY_FACTORS = (30, 3, 0)
_MAX_PIVOTS_PER_ROW = 200  # a guard against cycling
_VALUE_TOLERANCE = 1e-4
_MAX_COUNT = 1 << 40  # larger counts are clipped in the LP, so that they convert to floats
_WORK_PER_COLUMN = 25


def estimate_lp_work(problem: PartitionProblem) -> int:
    """Return the LP's start delay in work units. It is longer for few parts, a weak bound."""
    row_count = len(problem.items) + len(problem.part_counts)
    return 2000 + row_count**2 * (row_count + 20) * (1 + 2 * row_count // problem.count_parts())


def _scale_float(value: float, scale: int) -> int:
    """Return ``floor(value * scale)``, or 0 if the simplex has overflowed."""
    numerator, denominator = value.as_integer_ratio() if isfinite(value) else (0, 1)
    return numerator * scale // denominator


class MasterProblem:
    """The restricted master LP. :meth:`solve` sets these attributes, multiplied by ``scale``.

    - ``duals``: the dual value of each size.
    - ``min_prices``: for each load bounds, a lower bound on the price of its patterns.
    - ``dual_bound``: a lower bound on the cost of a partition.

    With empty ``cost_tiers`` every item must be assigned and costs nothing, so a positive
    ``dual_bound`` proves infeasibility.
    """

    def __init__(
        self,
        problem: PartitionProblem,
        cost_tiers: CostTiers,
        initial_columns: list[Part],
        budget: Budget,
    ) -> None:
        self.problem, self._cost_tiers, self._budget = problem, cost_tiers, budget
        items, part_counts = problem.items, problem.part_counts
        item_count, part_count = problem.count_items(), problem.count_parts()
        self.scale = _DUAL_PRECISION * (item_count + part_count)
        self._size_rows = {size: row for row, size in enumerate(items)}
        self._part_rows = {bounds: row for row, bounds in enumerate(part_counts, len(items))}
        self._is_packing = problem.is_downward_closed() and not cost_tiers
        self._initial_counts, self._initial_item_count = part_counts, item_count
        rhs = [min(count, _MAX_COUNT) for count in [*items.values(), *part_counts.values()]]
        self._cost_unit, self._artificial_cost = 1, 1.0
        columns: list[Column[Part]] = []
        item_costs, part_cost = [1.0] * len(items), 1.0  # of leaving one out
        if cost_tiers:
            self._cost_unit = (
                max([abs(cost) for size in items for cost, _ in cost_tiers[size]]) or 1
            )
            item_costs = [-cost_tiers[size][0][0] / self._cost_unit for size in items]
            part_cost = 0.0 if problem.is_downward_closed() else 2.0 * sum(rhs)
            for row, size in enumerate(items):
                for cost, count in cost_tiers[size][1:]:
                    columns.append(
                        Column({row: 1}, -cost / self._cost_unit, min(count, _MAX_COUNT))
                    )
        elif self._is_packing:
            factor_entries = {row: -rhs[row] for row in self._part_rows.values()}
            columns = [Column({row: -1, row + 1: 1}, 0.0) for row in range(len(items) - 1)]
            columns += [Column({row: -1}, 0.0) for row in range(len(items))[-1:]]
            columns.append(Column(factor_entries, float(sum(rhs[len(items) :]))))
            self._artificial_cost = 2 * columns[-1].cost
            item_costs, part_cost = [self._artificial_cost] * len(items), 0.0
            rhs[len(items) :] = [0] * len(part_counts)
        self._simplex = RevisedSimplex[Part](
            rhs, item_costs + [part_cost] * len(part_counts), budget
        )
        self._simplex.pool += columns
        self._add_columns(initial_columns)
        is_cold_start = self._is_packing and not initial_columns
        self._penalty_factors = _WASTE_PENALTY_FACTORS if is_cold_start else (0,)
        self.duals = [0] * len(items)
        self.min_prices = dict.fromkeys(part_counts, 0)
        self.dual_bound = 0

    def _build_entries(self, bounds: LoadBounds, pattern: ItemCounts) -> dict[int, int]:
        entries = {self._size_rows[size]: min(count, _MAX_COUNT) for size, count in pattern.items()}
        entries[self._part_rows[bounds]] = 1
        return entries

    def _add_columns(self, parts: list[Part]) -> None:
        self._budget.charge_work(_WORK_PER_COLUMN * len(parts))
        self._simplex.pool += [
            Column(self._build_entries(*part), 0.0, label=part) for part in parts
        ]

    def _round_duals(self, penalty_factor: int) -> tuple[list[int], dict[LoadBounds, int]]:
        """Return the price of each size, and for each load bounds the price of a useful column."""
        problem, duals, scale = self.problem, self._simplex.duals, self.scale * self._cost_unit
        self._budget.charge_work(8 * len(duals))
        # Rounding prices up and thresholds down keeps the columns of the LP from reappearing.
        prices = [-_scale_float(duals[self._size_rows[size]], scale) for size in problem.items]
        thresholds = {
            bounds: _scale_float(duals[self._part_rows[bounds]], scale) - 1
            for bounds in problem.part_counts
        }
        if penalty_factor:
            penalty = penalty_factor * scale * problem.count_parts()
            capacity = problem.sum_load_bounds()[1] or 1
            prices = [
                price - penalty * size // capacity for size, price in zip(problem.items, prices)
            ]
            for bounds in thresholds:
                thresholds[bounds] += -penalty * bounds[1] // capacity
        return prices, thresholds

    def _evaluate_bound(self, prices: list[int], min_prices: dict[LoadBounds, int]) -> None:
        items, part_counts = self.problem.items, self.problem.part_counts
        if self._cost_tiers:
            item_term = sum(
                max(price - cost * self.scale, 0) * count
                for size, price in zip(items, prices)
                for cost, count in self._cost_tiers[size]
            )
        else:
            item_term = sumprod(prices, [*items.values()])
        self.duals, self.min_prices = prices, min_prices
        self.dual_bound = sumprod([*min_prices.values()], [*part_counts.values()]) - item_term

    def _compute_target_cost(self) -> float:
        """Return the objective value of a solution that leaves half of the slack in unused bins."""
        if not self._is_packing:
            return _VALUE_TOLERANCE
        capacity = self.problem.sum_load_bounds()[1]
        slack = max(capacity - compute_load(self.problem.items), 0)
        unused_bins = min(self.problem.count_parts() * slack, _MAX_COUNT * capacity) / (
            2 * capacity or 1
        )
        return min(sum(self._initial_counts.values()), _MAX_COUNT) - unused_bins + _VALUE_TOLERANCE

    def solve(self, *, stop_early: bool = False) -> Task[bool]:
        """Generate columns until the LP is optimal, and return whether ``dual_bound <= 0``.

        ``stop_early`` requires empty ``cost_tiers``. It returns ``False`` as soon as the bound is
        positive, and ``True`` without the attributes as soon as the LP is safely feasible.
        """
        simplex, target_cost = self._simplex, self._compute_target_cost()
        pivot_limit = simplex.pivot_count + _MAX_PIVOTS_PER_ROW * len(simplex.basis)
        # Each stage prices until its columns cause no pivot. Only the last one is exact.
        factors = self._penalty_factors
        stages, stage_index = [*[(factor, False) for factor in factors], (0, True)], 0
        yield from simplex.minimize_cost(pivot_limit)
        while not stop_early or simplex.compute_basic_cost() > target_cost:
            penalty_factor, is_exact = stages[stage_index]
            prices, thresholds = self._round_duals(penalty_factor)
            parts, min_prices = yield from solve_pricing_problems(
                self.problem, prices, thresholds, self._budget, is_exact=is_exact
            )
            if min_prices is not None:
                self._evaluate_bound(prices, min_prices)
                if stop_early and self.dual_bound > 0:
                    return False
            pivot_count = simplex.pivot_count
            if parts:
                self._add_columns(parts)
                yield from simplex.minimize_cost(pivot_limit)
            if simplex.pivot_count > pivot_count:
                stage_index -= is_exact
            elif min_prices is not None and not penalty_factor:
                return self.dual_bound <= 0
            else:
                stage_index += 1
        return True

    def get_support(self) -> list[tuple[int, LoadBounds, ItemCounts]]:
        """Return ``(floor(value), bounds, pattern)`` of each positive column, largest first."""
        simplex = self._simplex
        self._budget.charge_work(3 * len(simplex.basis))
        order = sorted(range(len(simplex.basis)), key=simplex.values.__getitem__, reverse=True)
        return [
            (_scale_float(simplex.values[k] + _VALUE_TOLERANCE, 1), *part)
            for k in order
            if simplex.values[k] > _VALUE_TOLERANCE and (part := simplex.basis[k].label)
        ]

    def fit_pattern(
        self, problem: PartitionProblem, bounds: LoadBounds, column: ItemCounts
    ) -> ItemCounts | None:
        """Return a pattern of ``problem`` like ``column``, or ``None``.

        In bin packing, the next smaller items replace those that ``problem`` lacks.
        """
        pattern = problem.restrict_pattern(bounds, column)
        if pattern is None or pattern == column or not self._is_packing:
            return pattern
        self._budget.charge_work(2 * len(problem.items))
        pattern, free_slots, slots = {}, 0, sorted(column.items())
        for size, count in problem.items.items():
            while slots and slots[-1][0] >= size:
                free_slots += slots.pop()[1]
            if free_slots:
                pattern[size] = min(count, free_slots)
                free_slots -= pattern[size]
        return pattern

    def list_columns(self, problem: PartitionProblem) -> list[Part]:
        """Return the LP's columns, restricted to the items and parts of ``problem``."""
        columns = [*self._simplex.basis, *self._simplex.pool]
        self._budget.charge_work(_WORK_PER_COLUMN * len(columns))
        parts = [column.label for column in columns if column.label]
        return [
            (part[0], pattern) for part in parts if (pattern := problem.restrict_pattern(*part))
        ]

    def fix_parts(self, parts: Partition) -> MasterProblem:
        """Return the LP of the residual problem without ``parts``. Requires no ``cost_tiers``.

        It starts from the current basis while that still has few redundant rows.
        """
        problem = self.problem.fix_parts(parts)
        if 4 * problem.count_items() < 3 * self._initial_item_count or len(
            problem.part_counts
        ) < len(self._part_rows):
            return MasterProblem(problem, {}, self.list_columns(problem), self._budget)
        entries = merge_counts(
            entry for part in parts for entry in self._build_entries(*part).items()
        )
        result = copy(self)
        result.problem, result._penalty_factors = problem, (0,)
        simplex = result._simplex = self._simplex.subtract_from_rhs(entries, self._artificial_cost)
        self._budget.charge_work(8 * len(simplex.pool))
        simplex.pool = [
            column
            for column in simplex.pool
            if column.label is None
            or all(n <= problem.items.get(size, 0) for size, n in column.label[1].items())
        ]
        return result


class WarmStartSource:
    """The feasibility LPs of a sequence of similar problems, each with the columns of the last."""

    __slots__ = ("_budget", "_lp")

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._lp: MasterProblem | None = None

    def get_lp(self, problem: PartitionProblem) -> MasterProblem:
        """Return the LP of ``problem``: the previous one, if that has the same items and parts."""
        lp = self._lp
        if lp is None or (lp.problem.items, lp.problem.part_counts) != (
            problem.items,
            problem.part_counts,
        ):
            columns = [] if lp is None else lp.list_columns(problem)
            lp = self._lp = MasterProblem(problem, {}, columns, self._budget)
        return lp
