"""Depth-first enumeration of the subsets of a given cardinality whose weight is in a range.

At a fixed cardinality, the largest and smallest remaining weights bound each choice tightly. The
work of failed nodes is matched by work on tables of residues, and of the sums of two, three or more
items, so the search turns into meet-in-the-middle.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain, repeat
from operator import neg

from numgames.arithmetic.vectors import add_scaled
from numgames.diophantine.subsolvers.knapsack.completion_tables import CompletionTables
from numgames.diophantine.subsolvers.knapsack.residue_table import ResidueTableBuilder, ResidueTest
from numgames.diophantine.subsolvers.knapsack.side_constraints import SideConstraint
from numgames.runtime.budget import WORK_PER_TIME_SLICE, Budget
from numgames.runtime.memory import CacheAllocation

_WORK_PER_NODE = 5
_RESIDUE_WORK_RATIO = 2  # the work of the residue table, as a multiple of the work of all nodes


def _repeat_each(values: Iterable[int], counts: Iterable[int]) -> list[int]:
    return list(chain.from_iterable(map(repeat, values, counts)))


class _PackedSideRows:
    """The side constraints as fields of one integer, with guard bits as in side_constraints.py.

    ``min_activities[k]`` is a lower bound on the activity of ``k <= max_cardinality`` items.
    """

    def __init__(
        self, constraints: list[SideConstraint], copy_counts: list[int], max_cardinality: int
    ) -> None:
        self.guard_bits = self.slacks = 0
        self.columns, self.min_activities = [0] * len(copy_counts), [0] * (max_cardinality + 1)
        field_unit = 1
        for row, rhs in constraints:
            guard_bit = 1 << (abs(rhs) + max(map(abs, row)) * max_cardinality).bit_length()
            self.guard_bits += guard_bit * field_unit
            self.slacks += (guard_bit + rhs) * field_unit
            self.columns = add_scaled(self.columns, field_unit, row)
            min_activities = list(accumulate(sorted(_repeat_each(row, copy_counts)), initial=0))
            self.min_activities = add_scaled(self.min_activities, field_unit, min_activities)
            field_unit *= 2 * guard_bit


class SubsetSearch:
    """A search among ``copy_counts[i]`` items of weight ``row[i]``, for each variable ``i``.

    A subset must satisfy ``side_constraints``, and weigh from ``min_sum`` to ``max_sum``. The items
    have positions in descending order of weight.
    """

    def __init__(
        self,
        row: list[int],
        min_sum: int,
        max_sum: int,
        copy_counts: list[int],
        side_constraints: list[SideConstraint],
        max_cardinality: int,
        cache: CacheAllocation,
        budget: Budget,
    ) -> None:
        self._max_sum, self._range_width = max_sum, max_sum - min_sum
        self._max_cardinality, self._cache, self._budget = max_cardinality, cache, budget
        variables = sorted(range(len(row)), key=row.__getitem__, reverse=True)
        self._copy_counts = list(map(copy_counts.__getitem__, variables))
        self._variable_weights = weights = list(map(row.__getitem__, variables))
        self._stop_positions = dict(zip(variables, accumulate(self._copy_counts)))
        if copy_counts.count(1) < len(row):
            variables = _repeat_each(variables, self._copy_counts)
            weights = list(map(row.__getitem__, variables))
        self._variables, self._weights = variables, weights
        budget.poll_monitors()
        self._negated_weights = list(map(neg, weights))  # ascending, for bisect
        self._largest_sums = list(accumulate(weights, initial=0))  # [k] sums the k largest weights
        budget.poll_monitors()
        self._side_rows = _PackedSideRows(side_constraints, copy_counts, max_cardinality)
        bit_length = self._largest_sums[-1].bit_length() + self._side_rows.guard_bits.bit_length()
        self._node_work = _WORK_PER_NODE + (bit_length >> 7)
        # Most searches end within one time slice, before any table is needed.
        self._completions: CompletionTables | None = None
        self._residue_builder: ResidueTableBuilder | None = None
        self._residue_test: ResidueTest | None = None
        self._slice_work = self._total_work = 0  # of nodes
        self._accumulated_work = 0  # work of nodes that no completion table has matched yet

    def compute_sum_bounds(self, cardinality: int) -> tuple[int, int]:
        """Return the minimum and maximum weight of so many items."""
        largest_sums = self._largest_sums
        return largest_sums[-1] - largest_sums[~cardinality], largest_sums[cardinality]

    def _finish_time_slice(self, work: int, cardinality: int) -> None:
        """Spend as much work on each kind of table as the nodes have taken."""
        budget, range_width = self._budget, self._range_width
        self._total_work += work
        if self._completions is None or self._residue_builder is None:
            self._completions = CompletionTables(self._weights, range_width, self._cache, budget)
            self._residue_builder = ResidueTableBuilder(
                self._variable_weights,
                self._copy_counts,
                range_width,
                self._max_cardinality,
                budget,
            )
        if self._residue_test is None:
            available_work = _RESIDUE_WORK_RATIO * self._total_work
            self._residue_test = self._residue_builder.try_build_test(available_work)
        if 2 * len(self._completions.tables) <= cardinality + 1:
            self._accumulated_work = self._completions.add_table(self._accumulated_work + work)

    def iter_subsets(self, cardinality: int) -> Iterator[int | list[int]]:
        """Yield the variables of each subset of so many items. No two have the same variables."""
        variables, weights, negated_weights = self._variables, self._weights, self._negated_weights
        largest_sums, range_width, side = self._largest_sums, self._range_width, self._side_rows
        guard_bits = side.guard_bits
        side_columns = side.columns
        min_activities = side.min_activities
        completions = self._completions
        residue_test = self._residue_test
        node_work = self._node_work
        work = charged_work = self._slice_work
        chosen: list[int] = []
        position = 0
        residual = self._max_sum
        side_slacks = side.slacks
        remaining_count = cardinality
        # `chosen` holds ascending positions, whose weights sum to max_sum - residual. Each subset
        # not yet yielded either extends it from `position` on, or replaces one of its positions
        # with a later one.
        while True:
            if (work := work + node_work) > WORK_PER_TIME_SLICE:
                self._budget.charge_work(work - charged_work)
                self._finish_time_slice(work, cardinality)
                completions, residue_test = self._completions, self._residue_test
                work = charged_work = 0
                yield 0
            if (side_slacks - min_activities[remaining_count]) & guard_bits != guard_bits:
                pass  # every completion violates a side constraint
            elif not remaining_count:
                self._budget.charge_work(work - charged_work)
                charged_work = work
                yield list(map(variables.__getitem__, chosen))
            else:
                max_weight = residual - largest_sums[-1] + largest_sums[-remaining_count]
                position = bisect_left(negated_weights, -max_weight, position)
                if completions and 1 < remaining_count <= len(completions.tables):
                    negated_mean = (range_width - residual) // remaining_count
                    stop = bisect_right(negated_weights, negated_mean, position)
                    position, scan_work = completions.find_candidate(
                        remaining_count - 1, position, stop, residual
                    )
                    work += scan_work
                stop = position + remaining_count
                if (
                    stop < len(largest_sums)
                    and largest_sums[stop] - largest_sums[position] >= residual - range_width
                    and (not residue_test or residue_test(position, remaining_count, residual))
                ):
                    chosen.append(position)
                    residual -= weights[position]
                    side_slacks -= side_columns[variables[position]]
                    position, remaining_count = position + 1, remaining_count - 1
                    continue
            if not chosen:
                break
            position, remaining_count = chosen.pop(), remaining_count + 1
            residual += weights[position]
            side_slacks += side_columns[variables[position]]
            # Symmetry breaking: a subset that skips an item also skips its later copies.
            position = self._stop_positions[variables[position]]
        self._budget.charge_work(work - charged_work)
        self._slice_work = work
