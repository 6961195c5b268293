"""Search in order of cardinality, for a row with many variables.

Each unit of a variable is an item, weighted by its coefficient, and subset_search.py searches each
cardinality in turn. That finds small subsets of thousands of items, and proves at once that a range
lies between the sums of ``k`` and of ``k + 1`` near-equal weights. Under uniform costs, the first
solution is optimal.
"""

from collections.abc import Sequence
from itertools import repeat
from operator import neg, sub

from numgames.arithmetic.euclid import compute_gcd
from numgames.arithmetic.vectors import get_max_bit_length, sumprod
from numgames.diophantine.model.objective import Objective
from numgames.diophantine.model.problem import PresolvedProblem, select_primary_row
from numgames.diophantine.model.rows import compute_activity_bounds
from numgames.diophantine.model.search import SearchStream
from numgames.diophantine.model.segments import SolutionSegment, create_point_segment
from numgames.diophantine.subsolvers.knapsack.side_constraints import (
    SideConstraint,
    collect_side_constraints,
)
from numgames.diophantine.subsolvers.knapsack.subset_search import SubsetSearch
from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_integer_bytes, estimate_product_work
from numgames.runtime.memory import CacheAllocation

_WORK_PER_VARIABLE = 2  # for each row
_WORK_PER_ITEM = 2  # for each row
_WORK_PER_CARDINALITY = 4
_WORK_PER_SOLUTION = 12  # plus the work for its items and its values
_COPIED_VALUES_PER_WORK_UNIT = 12
_FIRST_PASS_CARDINALITIES = 4  # that the first pass covers beyond the minimum
_PASS_GROWTH_FACTOR = 4


class CardinalitySearch:
    """A search for ``row_lower <= row @ x <= row_upper``, ``0 <= x <= upper_bounds``.

    An item is a unit step up from zero or, in a complemented search, down from the upper bound.
    The direction is that of increasing cost if the costs are uniform, and else has fewer items.
    """

    def __init__(
        self,
        row: list[int],
        row_lower: int | None,
        row_upper: int | None,
        upper_bounds: list[int],
        side_constraints: Sequence[SideConstraint],
        objective: Objective | None,
        budget: Budget,
    ) -> None:
        budget.charge_work(_WORK_PER_VARIABLE * len(row) * (1 + len(side_constraints)))
        self._upper_bounds, self._budget = upper_bounds, budget
        item_count = sum(upper_bounds)
        min_count, max_count, constraints = 0, item_count, []
        for side_row, rhs in side_constraints:
            if side_row.count(1) == len(row):
                max_count = min(max_count, rhs)
            elif side_row.count(-1) == len(row):
                min_count = max(min_count, -rhs)
            else:
                constraints.append((side_row, rhs))
        self._objective = objective
        self._item_cost = objective.costs[0] if objective and len(set(objective.costs)) == 1 else 0
        if row_lower is None or row_upper is None:
            min_activity, max_activity = compute_activity_bounds(row, upper_bounds)
            row_lower = min_activity if row_lower is None else row_lower
            row_upper = max_activity if row_upper is None else row_upper
        full_activity = sumprod(row, upper_bounds)
        if self._item_cost:
            is_complemented = self._item_cost < 0
        elif min_count or max_count < item_count:
            is_complemented = min_count + max_count > item_count
        else:
            is_complemented = abs(row_lower) > abs(full_activity - row_upper)
        self._sign, self._offset, self._offset_cost = 1, [0] * len(row), 0
        if is_complemented:
            self._sign, self._offset = -1, upper_bounds
            self._offset_cost, self._item_cost = self._item_cost * item_count, -self._item_cost
            min_count, max_count = item_count - max_count, item_count - min_count
            row_lower, row_upper = row_lower - full_activity, row_upper - full_activity
            row = list(map(neg, row))
            constraints = [
                (list(map(neg, side_row)), rhs - sumprod(side_row, upper_bounds))
                for side_row, rhs in constraints
            ]
        self._row, self._min_sum, self._max_sum = row, row_lower, row_upper
        self._min_count, self._max_count, self._constraints = min_count, max_count, constraints

    def _get_max_cardinality(self) -> int:
        """Return the maximum cardinality. Under uniform costs, it falls with the cutoff bound."""
        if self._objective and self._item_cost:
            gap = self._objective.get_cutoff_bound() - self._offset_cost
            return min(self._max_count, gap // self._item_cost)
        return self._max_count

    def _build_solution(self, variables: list[int]) -> SolutionSegment:
        point = self._offset[:]
        copy_work = len(point) // _COPIED_VALUES_PER_WORK_UNIT
        self._budget.charge_work(_WORK_PER_SOLUTION + 2 * len(variables) + copy_work)
        for variable in variables:
            point[variable] += self._sign
        return create_point_segment(point)

    def _search_pass(self, search: SubsetSearch, cardinalities: range) -> SearchStream:
        """Yield the solutions of each of ``cardinalities``, up to the maximum cardinality."""
        row, min_sum, max_sum = self._row, self._min_sum, self._max_sum
        # All weights are congruent modulo `modulus`, so the cardinality fixes the sum's residue.
        modulus = compute_gcd(list(map(sub, row, repeat(row[0]))), self._budget) or 1
        for cardinality in cardinalities:
            self._budget.charge_work(_WORK_PER_CARDINALITY)
            smallest_sum, largest_sum = search.compute_sum_bounds(cardinality)
            if (
                largest_sum < min_sum
                or smallest_sum > max_sum
                or (max_sum - largest_sum) % modulus > max_sum - min_sum
            ):
                continue
            if cardinality > self._get_max_cardinality():
                return
            if self._objective and self._item_cost:
                self._objective.raise_dual_bound(self._offset_cost + self._item_cost * cardinality)
            for item in search.iter_subsets(cardinality):
                yield item if isinstance(item, int) else self._build_solution(item)
                if cardinality > self._get_max_cardinality():
                    return

    def iter_solutions(self) -> SearchStream:
        """Yield the solutions in order of non-decreasing cardinality."""
        row, upper_bounds, budget = self._row, self._upper_bounds, self._budget
        bit_length = get_max_bit_length([self._min_sum, self._max_sum, max(row), min(row)])
        item_work = _WORK_PER_ITEM + (bit_length >> 7)
        for side_row, rhs in self._constraints:
            bit_length += (field_bits := get_max_bit_length([rhs, max(side_row), min(side_row)]))
            item_work += _WORK_PER_ITEM * estimate_product_work(bit_length, field_bits)
        # A pass covers the cardinalities up to pass_limit, so it needs no more copies of any item.
        min_cardinality, min_magnitude = self._min_count, max(self._min_sum, -self._max_sum, 0)
        pass_limit = max(min_cardinality, min_magnitude // max(map(abs, row)))
        pass_limit += _FIRST_PASS_CARDINALITIES
        while min_cardinality <= (max_cardinality := self._get_max_cardinality()):
            pass_limit = min(pass_limit, max_cardinality)
            if pass_limit >= max(upper_bounds):
                copy_counts, pass_limit = upper_bounds, max_cardinality
            else:
                copy_counts = list(map(min, upper_bounds, repeat(pass_limit)))
            item_count = sum(copy_counts)
            yield from budget.wait_and_charge(
                (len(row) + item_count) * item_work,
                12 * item_count * estimate_integer_bytes(bit_length),
            )
            with CacheAllocation(budget) as cache:
                sum_range = self._min_sum, self._max_sum
                search = SubsetSearch(
                    row, *sum_range, copy_counts, self._constraints, pass_limit, cache, budget
                )
                yield from self._search_pass(search, range(min_cardinality, pass_limit + 1))
            min_cardinality, pass_limit = pass_limit + 1, _PASS_GROWTH_FACTOR * pass_limit


def search_by_cardinality(
    problem: PresolvedProblem, objective: Objective | None, budget: Budget
) -> SearchStream:
    """Search the primary row in order of cardinality. The other rows prune nodes."""
    yield _WORK_PER_VARIABLE * problem.variable_count * len(problem.rows)
    index = select_primary_row(problem)
    primary = problem.rows[index], problem.row_lower[index], problem.row_upper[index]
    side_constraints = collect_side_constraints(problem, index)
    search = CardinalitySearch(*primary, problem.upper_bounds, side_constraints, objective, budget)
    yield from search.iter_solutions()
