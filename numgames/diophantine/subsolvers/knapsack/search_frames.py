"""The frames of a depth-first search: the domain of each term, and the order of its values."""

from collections.abc import Iterator
from itertools import chain

from numgames.arithmetic.bezout import compute_gcd_and_inverse
from numgames.diophantine.subsolvers.knapsack.normal_form import Term
from numgames.diophantine.subsolvers.knapsack.suffix_tables import SuffixTest
from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_product_work

_MAX_UNCHARGED_FRAMES = 50_000  # with more frames, garbage collection time is significant
_WORK_PER_FRAME = 25


class SearchFrame:
    """A term, the conditions that the later terms impose on its value, and its search state."""

    __slots__ = (
        *("coefficient", "cost_at_zero", "index", "inverse", "later_capacity", "min_side_ratio"),
        *("next_frame", "nonbasic_value", "reduced_cost", "residual", "side_activity"),
        *("side_column", "side_rhs", "sign", "step", "suffix_gcd", "suffix_test"),
        *("untried_values", "upper_bound"),
    )
    # The fields of the Term, copied to save an indirection at each node.
    coefficient: int
    upper_bound: int
    index: int
    sign: int

    reduced_cost: int
    nonbasic_value: int  # the bound at which the term adds nothing to the reduced-cost sum
    next_frame: SearchFrame
    later_capacity: int  # the maximum activity of the later terms
    # The gcd of the later terms divides residual - coefficient * value if and only if
    # value == residual // suffix_gcd * inverse (mod step).
    suffix_gcd: int  # of this term and the later ones
    inverse: int
    step: int
    suffix_test: SuffixTest | None  # for this term and the later ones

    # The search state, valid while the frame is on the stack.
    residual: int  # the required activity of this term and the later ones
    cost_at_zero: int  # the reduced-cost sum up to and including this term, if its value is zero
    untried_values: Iterator[int]

    # Packed vectors with one field for each side constraint: see side_constraints.py.
    side_column: int  # this term's coefficients
    side_activity: int  # the activity of the earlier terms
    side_rhs: int  # the rhs minus the minimum activity of this term and the later ones
    min_side_ratio: int  # the minimum of side_column / coefficient over the same terms

    def compute_domain(self, residual: int, gap: int) -> tuple[int, int]:
        """Return the minimum and maximum value that may extend to a solution within ``gap``.

        The domain is empty if the minimum exceeds the maximum.
        """
        if self.suffix_test is not None and not self.suffix_test(residual, gap):
            return 1, 0
        coefficient, upper_bound = self.coefficient, self.upper_bound
        reduced_cost, step = self.reduced_cost, self.step
        min_value, max_value = 0, upper_bound
        if coefficient:
            if residual > self.later_capacity:
                min_value = (residual - self.later_capacity - 1) // coefficient + 1
            if (quotient := residual // coefficient) < upper_bound:
                max_value = quotient
        if reduced_cost > 0:
            if max_value * reduced_cost > gap:
                max_value = gap // reduced_cost
        elif reduced_cost and (min_value - upper_bound) * reduced_cost > gap:
            min_value = upper_bound - gap // -reduced_cost
        if step > 1:
            min_value += (residual // self.suffix_gcd * self.inverse - min_value) % step
            if min_value <= max_value:
                max_value -= (max_value - min_value) % step
        return min_value, max_value

    def start_branching(
        self, residual: int, prefix_cost: int, min_value: int, max_value: int
    ) -> None:
        """Queue the values from ``min_value`` to ``max_value``, in order of non-decreasing cost.

        ``prefix_cost`` is the reduced-cost sum of the earlier terms.
        """
        reduced_cost, step = self.reduced_cost, self.step
        self.residual = residual
        self.cost_at_zero = prefix_cost - reduced_cost * self.nonbasic_value
        if reduced_cost:
            if min_value + step == max_value:
                pair = (min_value, max_value) if reduced_cost > 0 else (max_value, min_value)
                self.untried_values = iter(pair)
            else:
                values = range(min_value, max_value + 1, step)
                self.untried_values = iter(values) if reduced_cost > 0 else reversed(values)
            return
        # Start at the value proportional to residual / capacity, since subset sums are densest in
        # the middle of their range.
        capacity = self.coefficient * self.upper_bound + self.later_capacity or 1
        proportional = (2 * self.upper_bound * residual // capacity + 1) // 2
        if min_value + step == max_value:
            pair = (min_value, max_value) if proportional < max_value else (max_value, min_value)
            self.untried_values = iter(pair)
        else:
            start = max(min_value, min(max_value, proportional - (proportional - min_value) % step))
            self.untried_values = chain(
                range(start, min_value - 1, -step), range(start + step, max_value + 1, step)
            )


def create_root_frame(first_frame: SearchFrame, rhs: int) -> SearchFrame:
    """Return a sentinel frame that precedes ``first_frame``. Its only value has no effect."""
    root = SearchFrame()
    root.coefficient = root.sign = root.reduced_cost = root.nonbasic_value = 0
    root.cost_at_zero = root.side_column = root.side_activity = 0
    root.index, root.next_frame, root.residual = -1, first_frame, rhs
    root.untried_values = iter((0,))
    return root


def build_frames(terms: list[Term], reduced_costs: list[int], budget: Budget) -> list[SearchFrame]:
    """Return one frame for each term, linked in the order of ``terms``."""
    if len(terms) > _MAX_UNCHARGED_FRAMES:
        budget.charge_work(_WORK_PER_FRAME * len(terms))
    frames = []
    frame_work = _WORK_PER_FRAME + estimate_product_work(terms[0].upper_bound.bit_length(), 0)
    next_frame, later_capacity, suffix_gcd = SearchFrame(), 0, terms[-1].coefficient
    for depth in budget.iter_with_polling(range(len(terms) - 1, -1, -1), frame_work):
        term = terms[depth]
        frames.append(frame := SearchFrame())
        frame.coefficient = coefficient = term.coefficient
        frame.upper_bound = upper_bound = term.upper_bound
        frame.index, frame.sign = term.index, term.sign
        frame.reduced_cost = reduced_cost = reduced_costs[depth]
        frame.nonbasic_value = upper_bound if reduced_cost < 0 else 0
        frame.next_frame, frame.later_capacity = next_frame, later_capacity
        frame.step, frame.suffix_test, frame.side_column = 1, None, 0
        if coefficient % suffix_gcd:
            later_gcd = suffix_gcd
            suffix_gcd, frame.inverse = compute_gcd_and_inverse(coefficient, later_gcd, budget)
            frame.step = later_gcd // suffix_gcd
        frame.suffix_gcd = suffix_gcd
        next_frame, later_capacity = frame, later_capacity + coefficient * upper_bound
    frames.reverse()
    return frames
