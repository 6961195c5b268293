"""Pruning by side constraints: the rows other than the one that a depth-first search branches on.

The activities of all side constraints are packed in one integer, with a fixed-point field for each.
The top bit of a field is a guard bit, which stays set while the field is non-negative. So one
subtraction and one mask test all constraints. The unassigned terms have two lower bounds on their
side activity: the sum of their negative entries at their upper bounds, and the residual times their
minimum ratio of side coefficient to knapsack coefficient.
"""

from collections.abc import Sequence

from numgames.arithmetic.vectors import add_scaled, sumprod
from numgames.diophantine.model.inequalities import iter_less_equal_rows
from numgames.diophantine.model.problem import PresolvedProblem
from numgames.diophantine.model.rows import compute_activity_bounds
from numgames.diophantine.model.segments import clip_line
from numgames.diophantine.subsolvers.knapsack.normal_form import SLACK_PADDING, Knapsack
from numgames.diophantine.subsolvers.knapsack.search_frames import SearchFrame
from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_product_work

type SideConstraint = tuple[list[int], int]  # (row, rhs), meaning row @ x <= rhs

_BOUND_OPERATIONS_PER_ENTRY = 6  # packed operations for each frame and side constraint


def collect_side_constraints(problem: PresolvedProblem, primary_index: int) -> list[SideConstraint]:
    """Return the non-redundant inequalities of every row except the one at ``primary_index``."""
    row_lower: list[int | None] = [*problem.row_lower]
    row_upper: list[int | None] = [*problem.row_upper]
    row_lower[primary_index] = row_upper[primary_index] = None
    return [
        (row, rhs)
        for row, rhs in iter_less_equal_rows(problem.rows, row_lower, row_upper)
        if rhs < compute_activity_bounds(row, problem.upper_bounds)[1]
    ]


class PackedSideConstraints:
    """The packed form of ``constraints``. Construction sets ``side_column`` in each frame."""

    def __init__(
        self,
        constraints: Sequence[SideConstraint],
        frames: list[SearchFrame],
        knapsack: Knapsack,
        budget: Budget,
    ) -> None:
        self._frames, self._budget = frames, budget
        self._variable_count, self._range_width = len(knapsack.offset), knapsack.range_width
        self._rows = [[*row, *SLACK_PADDING] for row, _ in constraints]
        slacks = [rhs - sumprod(row, knapsack.offset) for row, rhs in constraints]
        max_coefficient = max([max(max(row), -min(row)) for row in self._rows])
        max_multiplier = sum([frame.upper_bound for frame in frames])
        max_multiplier += 2 * (knapsack.rhs + knapsack.range_width)
        max_magnitude = max(map(abs, slacks)) + max_coefficient * max_multiplier
        # With this precision, a rounded ratio times a residual has an error below 1.
        self._fraction_bits = knapsack.rhs.bit_length()
        self._field_bits = self._fraction_bits + max_magnitude.bit_length() + 2
        self._shifts = range(0, self._field_bits * len(constraints), self._field_bits)
        # The work of one arithmetic operation on a packed vector.
        self.operation_work = estimate_product_work(self._shifts.stop, self._fraction_bits)
        budget.charge_work(len(frames) * len(constraints) * 2 * self.operation_work)
        self.guard_bits = 0
        self._packed_rhs = 0  # the slacks at knapsack.offset, plus the guard bits
        guard_bit = 1 << (self._field_bits - 1)
        for shift, row, slack in zip(self._shifts, self._rows, slacks):
            self.guard_bits += guard_bit << shift
            self._packed_rhs += (guard_bit + (slack << self._fraction_bits)) << shift
            field_unit = 1 << (self._fraction_bits + shift)
            for frame in frames:
                frame.side_column += row[frame.index] * frame.sign * field_unit

    def compute_frame_bounds(self) -> int:
        """Set ``side_rhs`` and ``min_side_ratio`` in each frame.

        Return the packed upper bound on ``side_activity + min_side_ratio * residual``.
        """
        frames, ratio_rhs = self._frames, self._packed_rhs
        self._budget.charge_work(
            len(frames) * len(self._rows) * _BOUND_OPERATIONS_PER_ENTRY * self.operation_work
        )
        for frame in frames:
            frame.side_rhs, frame.min_side_ratio = self._packed_rhs, 0
        for shift, row in zip(self._shifts, self._rows):
            min_activity, min_ratio = 0, None
            for frame in reversed(frames):
                entry = (row[frame.index] * frame.sign) << self._fraction_bits
                if entry < 0:
                    min_activity += entry * frame.upper_bound
                    if not frame.coefficient:  # no ratio accounts for this negative activity
                        ratio_rhs -= (entry * frame.upper_bound) << shift
                if frame.coefficient and frame.index < self._variable_count:
                    ratio = entry // frame.coefficient
                    if min_ratio is None:
                        # The slack term covers up to range_width of the residual at ratio zero.
                        ratio_rhs += (max(ratio, 0) * self._range_width) << shift
                    min_ratio = ratio if min_ratio is None else min(min_ratio, ratio)
                frame.side_rhs -= min_activity << shift
                frame.min_side_ratio += (min_ratio or 0) << shift
        return ratio_rhs

    def clip_segment(
        self, start_activity: int, activity_step: int, solution_count: int
    ) -> tuple[int, int]:
        """Return the first feasible step of a segment, and the number of feasible steps.

        The packed activity at step ``t`` is ``start_activity + t * activity_step``.
        """
        start_slacks = self._packed_rhs - start_activity
        end_slacks = start_slacks - activity_step * (solution_count - 1)
        if start_slacks & end_slacks & self.guard_bits == self.guard_bits:
            return 0, solution_count  # both endpoints are feasible, so by convexity all points are
        if solution_count == 1:
            return 0, 0
        field_mask, guard_bit = (1 << self._field_bits) - 1, 1 << (self._field_bits - 1)
        start = [(start_slacks >> shift) & field_mask for shift in self._shifts]
        second = [((start_slacks - activity_step) >> shift) & field_mask for shift in self._shifts]
        direction = add_scaled(second, -1, start)
        # An additional coordinate equals t, and carries its bounds.
        lower = [guard_bit] * len(start) + [0]
        upper = [None] * len(start) + [solution_count - 1]
        if (step_range := clip_line([*start, 0], [*direction, 1], lower, upper)) is None:
            return 0, 0
        first_step, last_step = step_range[0] or 0, step_range[1] or 0
        return first_step, last_step - first_step + 1
