"""Depth-first enumeration of the values of a knapsack's terms.

Each term is restricted to the values that leave a residual which is within the capacity of the
later terms and divisible by their gcd. For the last two terms these conditions are exact, and give
a segment of solutions. The work of failed nodes is matched by equal work on suffix tables (see
suffix_tables.py), so the search costs little more than the best of plain backtracking,
meet-in-the-middle and bitset dynamic programming.

With an objective, each term has a reduced cost: the cost of each unit above zero or, if it is
negative, below the upper bound. A solution's cost is a constant plus these non-negative
contributions, so a node is pruned once their sum exceeds the cutoff bound.
"""

from collections.abc import Sequence

from numgames.diophantine.model.objective import Objective
from numgames.diophantine.model.search import SearchStream
from numgames.diophantine.model.segments import SolutionSegment
from numgames.diophantine.subsolvers.knapsack.normal_form import SLACK_PADDING, Knapsack, Term
from numgames.diophantine.subsolvers.knapsack.search_frames import build_frames, create_root_frame
from numgames.diophantine.subsolvers.knapsack.side_constraints import (
    PackedSideConstraints,
    SideConstraint,
)
from numgames.diophantine.subsolvers.knapsack.suffix_table_builder import SuffixTableBuilder
from numgames.runtime.budget import WORK_PER_TIME_SLICE, Budget
from numgames.runtime.costs import estimate_integer_bytes, estimate_product_work

_WORK_PER_NODE = 5
_WORK_PER_SEGMENT = 25
_MAX_SHORT_INTEGER_BITS = 128  # arithmetic on longer integers is charged by length
_EXPECTED_NODES_PER_SEGMENT = 16  # only nodes beyond this count earn work for suffix tables
_CPU_CACHE_BYTES = 20_000_000  # with larger suffix tables, a node takes twice as long


def _get_cutoff_bound(objective: Objective, pass_limit: int | None) -> int:
    """Return the inclusive bound on the reduced-cost sum."""
    cutoff_bound = objective.get_cutoff_bound()
    return cutoff_bound if pass_limit is None or cutoff_bound < pass_limit else pass_limit


class DepthFirstSearch:
    """A search for ``sum(knapsack.terms) == knapsack.rhs`` that branches on the terms in order."""

    def __init__(
        self,
        knapsack: Knapsack,
        reduced_costs: list[int],
        side_constraints: Sequence[SideConstraint],
        budget: Budget,
    ) -> None:
        terms = knapsack.terms
        # A segment requires two final terms with non-zero coefficients: pad with fixed slacks.
        while len(terms) < 2 or not terms[-2].coefficient:
            terms = [*terms, Term(1, 0, len(knapsack.offset) + 1, 1)]
            reduced_costs = [*reduced_costs, 0]
        self._rhs, self._budget = knapsack.rhs, budget
        self._frames = build_frames(terms, reduced_costs, budget)
        self._offset = [*knapsack.offset, *SLACK_PADDING]
        self._point = self._offset[:]
        self._side_constraints = (
            PackedSideConstraints(side_constraints, self._frames, knapsack, budget)
            if side_constraints
            else None
        )
        self._table_builder: SuffixTableBuilder | None = None
        self._accumulated_work = 0  # work of failed nodes that no suffix table has matched yet
        # _nogoods[index, residual] is a gap within which that term and the later ones cannot sum
        # to residual.
        self._nogoods: dict[tuple[int, int], int] = {}

    def _estimate_node_work(self, cutoff_bound: int) -> int:
        """Return the work of one node. With long integers, charge the first node in advance."""
        work = _WORK_PER_NODE
        if self._side_constraints:
            work += 2 * self._side_constraints.operation_work
        if (bit_length := (self._rhs + cutoff_bound).bit_length()) > _MAX_SHORT_INTEGER_BITS:
            *earlier_frames, leaf, basic = self._frames
            operand = self._rhs if earlier_frames else leaf.coefficient + basic.coefficient
            work += 3 * estimate_product_work(operand.bit_length(), bit_length)
            self._budget.charge_work(work)
        return work

    def _finish_time_slice(self, work: int, cutoff_bound: int) -> None:
        """Charge ``work``, spend as much on suffix tables, and limit the memory of the nogoods."""
        if self._table_builder is None:
            self._table_builder = SuffixTableBuilder(self._frames, self._rhs, self._budget)
        builder = self._table_builder
        self._budget.charge_work(2 * work if builder.total_bytes > _CPU_CACHE_BYTES else work)
        self._accumulated_work = builder.add_tables(self._accumulated_work + work, cutoff_bound)
        entry_bytes = 150 + 2 * estimate_integer_bytes((self._rhs + cutoff_bound).bit_length())
        if len(self._nogoods) * entry_bytes > builder.cache.capacity_bytes // 4:
            self._nogoods.clear()
        builder.cache.set_used_bytes(builder.total_bytes + len(self._nogoods) * entry_bytes)

    def _build_segment(
        self, min_value: int, max_value: int, residual: int, side_activity: int
    ) -> SolutionSegment | None:
        """Complete the point with each value of the leaf term, in order of non-decreasing cost.

        The leaf term is the penultimate one. Its value determines that of the last, basic term.
        """
        leaf, basic, offset = self._frames[-2], self._frames[-1], self._offset
        if leaf.reduced_cost < 0:
            leaf_value, leaf_step = max_value, -leaf.step
        else:
            leaf_value, leaf_step = min_value, leaf.step
        basic_value = (residual - leaf.coefficient * leaf_value) // basic.coefficient
        basic_step = -leaf.coefficient * leaf_step // basic.coefficient
        solution_count = (max_value - min_value) // leaf.step + 1
        if self._side_constraints:
            side_activity += leaf.side_column * leaf_value + basic.side_column * basic_value
            activity_step = leaf.side_column * leaf_step + basic.side_column * basic_step
            first_step, solution_count = self._side_constraints.clip_segment(
                side_activity, activity_step, solution_count
            )
            if not solution_count:
                return None
            leaf_value += first_step * leaf_step
            basic_value += first_step * basic_step
        start, direction = self._point[:], [0] * len(offset)
        start[leaf.index] = offset[leaf.index] + leaf.sign * leaf_value
        start[basic.index] = offset[basic.index] + basic.sign * basic_value
        if solution_count > 1:
            direction[leaf.index] = leaf.sign * leaf_step
            direction[basic.index] = basic.sign * basic_step
        del start[-len(SLACK_PADDING) :], direction[-len(SLACK_PADDING) :]
        return SolutionSegment(start, direction, solution_count)

    def iter_solutions(
        self, objective: Objective | None, pass_limit: int | None = None
    ) -> SearchStream:
        """Yield the solutions whose reduced-cost sum is within the cutoff bound and ``pass_limit``.

        The cutoff bound of ``objective`` must be rescaled to a bound on that sum.
        """
        offset, point, nogoods, leaf = self._offset, self._point, self._nogoods, self._frames[-2]
        cutoff_bound = 0 if objective is None else _get_cutoff_bound(objective, pass_limit)
        if self._rhs % self._frames[0].suffix_gcd or cutoff_bound < 0:
            return
        node_work = self._estimate_node_work(cutoff_bound)
        segment_work = _WORK_PER_SEGMENT + 2 * node_work + len(offset) // 8
        guard_bits = ratio_rhs = 0
        if self._side_constraints:
            guard_bits = self._side_constraints.guard_bits
            ratio_rhs = self._side_constraints.compute_frame_bounds()
        stack = [create_root_frame(self._frames[0], self._rhs)]
        open_depth = work = 0
        # `stack` holds the frames that branched, and `point` the values assigned before its top.
        # Each solution not yet yielded agrees with `point` up to some frame of `stack`, where it
        # takes an untried value. Only the first `open_depth` frames may have had a completion
        # within cutoff_bound, so any deeper frame is a nogood once it is exhausted.
        try:
            while stack:
                parent = stack[-1]
                for value in parent.untried_values:
                    work += node_work
                    if work > WORK_PER_TIME_SLICE:
                        self._finish_time_slice(work, cutoff_bound)
                        work = 0
                        yield 0
                        if objective is not None:
                            cutoff_bound = _get_cutoff_bound(objective, pass_limit)
                            if cutoff_bound < 0:
                                return
                    gap = cutoff_bound - parent.cost_at_zero - parent.reduced_cost * value
                    if gap < 0:
                        # The remaining values cost at least as much.
                        parent.untried_values = iter(())
                        break
                    point[parent.index] = offset[parent.index] + parent.sign * value
                    frame = parent.next_frame
                    residual = parent.residual - parent.coefficient * value
                    side_activity = parent.side_activity + parent.side_column * value
                    min_value, max_value = frame.compute_domain(residual, gap)
                    while min_value == max_value and frame is not leaf:  # assign the implied values
                        point[frame.index] = offset[frame.index] + frame.sign * min_value
                        residual -= frame.coefficient * min_value
                        gap -= frame.reduced_cost * (min_value - frame.nonbasic_value)
                        side_activity += frame.side_column * min_value
                        frame, work = frame.next_frame, work + node_work
                        min_value, max_value = frame.compute_domain(residual, gap)
                    if min_value > max_value:
                        continue
                    if guard_bits:
                        slacks = (frame.side_rhs - side_activity) & (
                            ratio_rhs - side_activity - frame.min_side_ratio * residual
                        )
                        if slacks & guard_bits != guard_bits:
                            # Not a nogood: another prefix may reach this residual with more slack.
                            open_depth = len(stack)
                            continue
                    if frame is leaf:
                        work += 2 * node_work
                        segment = self._build_segment(min_value, max_value, residual, side_activity)
                        if segment is not None:
                            self._budget.charge_work(segment_work)
                            self._accumulated_work -= _EXPECTED_NODES_PER_SEGMENT * node_work
                            yield segment
                        if objective is not None:
                            best_value = max_value if leaf.nonbasic_value else min_value
                            leaf_cost = leaf.reduced_cost * (best_value - leaf.nonbasic_value)
                            min_cost = cutoff_bound - gap + leaf_cost
                            cutoff_bound = _get_cutoff_bound(objective, pass_limit)
                            if cutoff_bound < 0:
                                return
                            if min_cost <= cutoff_bound:
                                open_depth = len(stack)
                    elif not nogoods or nogoods.get((frame.index, residual), -1) < gap:
                        frame.start_branching(residual, cutoff_bound - gap, min_value, max_value)
                        frame.side_activity = side_activity
                        stack.append(frame)
                        work += node_work
                        break
                else:
                    stack.pop()
                    if len(stack) < open_depth:
                        open_depth = len(stack)
                    elif objective is not None:
                        prefix_cost = (
                            parent.cost_at_zero + parent.reduced_cost * parent.nonbasic_value
                        )
                        nogoods[parent.index, parent.residual] = cutoff_bound - prefix_cost
        finally:
            if self._table_builder is not None:
                self._table_builder.cache.set_used_bytes(0)
        self._budget.charge_work(work)
