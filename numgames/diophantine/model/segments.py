"""Collinear solutions, which a search yields together so that nobody has to list them."""

from collections.abc import Iterable
from itertools import repeat

from numgames.arithmetic.vectors import add_scaled, sumprod
from numgames.diophantine.model.rows import Bounds

type StepRange = tuple[int | None, int | None]  # the first and last step; None is infinite


class SolutionSegment:
    """The solutions ``start + t * direction`` for ``0 <= t < solution_count``."""

    __slots__ = ("direction", "solution_count", "start")

    def __init__(self, start: list[int], direction: list[int], solution_count: int) -> None:
        self.start, self.direction, self.solution_count = start, direction, solution_count

    def iter_solutions(self) -> Iterable[tuple[int, ...]]:
        """Return the solutions, generated in C."""
        if self.solution_count == 1:
            return (tuple(self.start),)
        columns = [
            range(value, value + change * self.solution_count, change) if change else repeat(value)
            for value, change in zip(self.start, self.direction)
        ]
        return zip(*columns)

    def select_steps(self, first_step: int, stop_step: int) -> SolutionSegment | None:
        """Return the solutions with ``first_step <= t < stop_step``, or ``None`` if none exist."""
        first_step, stop_step = max(first_step, 0), min(stop_step, self.solution_count)
        if first_step >= stop_step:
            return None
        start = add_scaled(self.start, first_step, self.direction) if first_step else self.start
        return SolutionSegment(start, self.direction, stop_step - first_step)

    def sort_by_cost(self, costs: list[int]) -> SolutionSegment:
        """Return the same solutions, in an order in which the cost does not decrease."""
        if self.solution_count == 1 or sumprod(costs, self.direction) >= 0:
            return self
        end = add_scaled(self.start, self.solution_count - 1, self.direction)
        return SolutionSegment(end, [-change for change in self.direction], self.solution_count)

    def drop_costs_below(self, costs: list[int], min_cost: int) -> SolutionSegment | None:
        """Return the solutions that cost at least ``min_cost``. They must be sorted by cost."""
        deficit = min_cost - sumprod(costs, self.start)
        if deficit <= 0:
            return self
        slope = sumprod(costs, self.direction) if self.solution_count > 1 else 0
        return self.select_steps(-(-deficit // slope), self.solution_count) if slope else None


def create_point_segment(solution: list[int]) -> SolutionSegment:
    """Return the segment of one solution."""
    return SolutionSegment(solution, [0] * len(solution), 1)


def clip_line(
    point: Iterable[int], direction: Iterable[int], lower: Bounds, upper: Bounds
) -> StepRange | None:
    """Return the integers ``t`` with ``lower <= point + t * direction <= upper``, if any."""
    first_step = last_step = None
    for value, change, entry_bound, exit_bound in zip(point, direction, lower, upper):
        if change == 0:
            is_below = entry_bound is not None and value < entry_bound
            if is_below or (exit_bound is not None and value > exit_bound):
                return None
            continue
        if change < 0:
            entry_bound, exit_bound = exit_bound, entry_bound
        if entry_bound is not None:
            step = -((value - entry_bound) // change)
            if first_step is None or step > first_step:
                first_step = step
        if exit_bound is not None:
            step = (exit_bound - value) // change
            if last_step is None or step < last_step:
                last_step = step
    if first_step is not None and last_step is not None and first_step > last_step:
        return None
    return first_step, last_step


def clip_to_segment(
    point: list[int], direction: list[int], upper_bounds: list[int]
) -> SolutionSegment | None:
    """Return the points of a line with ``0 <= x <= upper_bounds``, or ``None`` if none exist."""
    if (steps := clip_line(point, direction, [0] * len(upper_bounds), upper_bounds)) is None:
        return None
    first_step, last_step = steps[0] or 0, steps[1] or 0  # infinite only for a zero direction
    start = add_scaled(point, first_step, direction)
    return SolutionSegment(start, direction, last_step - first_step + 1)
