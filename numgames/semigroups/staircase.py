"""The Apery set as a staircase: the standard monomials of a Groebner basis.

A point has one exponent for each generator except the multiplicity. It is standard if no leading
term divides it. The standard points are the normal forms that do not use the multiplicity, so their
values are the Apery elements, each exactly once. Here each exponent is scaled by its generator, so
the value of a point is the sum of its coordinates.

Boxes of points are split until all points of a box are standard, or one leading term divides them
all. The number of boxes depends on the number of leading terms, not on their magnitude.
"""

from bisect import bisect_right
from collections.abc import Iterator, MutableSequence, Sequence
from itertools import accumulate, islice, product
from math import prod
from operator import getitem, le, or_, sub

from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_product_work
from numgames.runtime.streams import Task, iter_results, run_to_completion
from numgames.semigroups.groebner import GroebnerBasis, estimate_lookup_work
from numgames.semigroups.residue_table import (
    create_table,
    estimate_pass_work,
    estimate_table_bytes,
)

type _Box = tuple[list[int], list[int]]  # inclusive lower and upper corners

_LOOKUPS_PER_BOX = 3
_WORK_PER_PROGRESSION = 5
_STALL_STEPS_PER_RELATION = 8  # Buchberger steps without an insertion, before a completeness test


def _build_threshold_masks(coordinates: Sequence[int]) -> tuple[list[int], list[int]]:
    """Return the sorted distinct ``coordinates``, and a mask for each, followed by the mask 0.

    Bit ``k`` of a threshold's mask is set if ``coordinates[k]`` is at least that threshold.
    """
    equal_masks = dict.fromkeys(sorted(coordinates), 0)
    for term_index, coordinate in enumerate(coordinates):
        equal_masks[coordinate] |= 1 << term_index
    suffix_masks = list(accumulate(reversed(equal_masks.values()), or_, initial=0))
    return list(equal_masks), suffix_masks[::-1]


class Staircase:
    """The standard points of ``basis``, which are the Apery set if ``basis`` is complete."""

    def __init__(self, basis: GroebnerBasis, budget: Budget) -> None:
        self._basis = basis
        self.generators = basis.generators
        self._strides = strides = basis.generators[1:]  # the distance between points, by axis
        self._bit_length = 2 * strides[-1].bit_length()
        self._leading_terms = terms = [
            tuple([stride * x if x > 0 else 0 for stride, x in zip(strides, relation[1:])])
            for relation in basis.get_relations()
        ]
        self._lookup_work = estimate_lookup_work(len(strides), len(terms), self._bit_length)
        budget.charge_work(len(terms) * self._lookup_work)
        # Each axis has a leading term that is a pure power, and is the maximum in that coordinate.
        self._upper_bounds = [max(column) - stride for column, stride in zip(zip(*terms), strides)]

    def compute_factorization(self, value: int, budget: Budget) -> Sequence[int]:
        """Return the normal form of ``value``. Its first entry is negative for a gap."""
        return self._basis.compute_factorization(value, budget)

    def find_minimal_generators(self, _budget: Budget) -> list[int]:
        """Return, ascending, the minimal generators: those that are their own normal form."""
        others = [stride for stride, upper in zip(self._strides, self._upper_bounds) if upper]
        return [self.generators[0], *others]

    def _iter_boxes(self, budget: Budget, *, improving_only: bool = False) -> Iterator[int | _Box]:
        """Yield a partition of the standard points into boxes, and 0 as a yield point.

        With ``improving_only``, prune points whose value does not exceed that of an earlier box.
        """
        strides, axes = self._strides, range(len(self._strides))
        terms = sorted(self._leading_terms, key=sum)
        budget.charge_work(len(terms) * self._lookup_work)
        thresholds, masks = zip(*map(_build_threshold_masks, zip(*terms)))

        def get_terms_above(axis: int, coordinate: int) -> int:
            mask: int = masks[axis][bisect_right(thresholds[axis], coordinate)]
            return mask

        def get_min_term(mask: int) -> tuple[int, ...]:
            return terms[(mask & -mask).bit_length() - 1]

        divisors = sum(
            [1 << k for k, term in enumerate(terms) if all(map(le, term, self._upper_bounds))]
        )
        incumbent = -1
        # Invariant: each standard point not yet yielded, with a value above incumbent, is in a box
        # on the stack. The mask divisors has the leading terms that divide that box's upper corner.
        stack = [([0] * len(strides), self._upper_bounds[:], divisors)]
        while stack:
            lower, upper, divisors = stack.pop()
            if (slack := sum(upper) - incumbent - 1) < 0:
                continue
            if not divisors:
                yield lower, upper
                if improving_only:
                    incumbent = sum(upper)
                continue
            budget.charge_work(_LOOKUPS_PER_BOX * self._lookup_work)
            # A point more than slack below upper on any axis cannot exceed incumbent.
            lower = [x if x > y - slack else y - slack for x, y in zip(lower, upper)]
            above_lower = list(map(getitem, masks, map(bisect_right, thresholds, lower)))
            above_once = above_twice = 0  # the terms that exceed lower on at least 1 or 2 axes
            for mask in above_lower:
                above_twice |= above_once & mask
                above_once |= mask
            if divisors & ~above_once:
                continue  # a leading term divides lower, so no point of the box is standard
            if unit_terms := divisors & ~above_twice:
                # A term that exceeds lower on exactly one axis tightens upper on that axis.
                for axis in axes:
                    while tightening := unit_terms & divisors & above_lower[axis]:
                        upper[axis] = get_min_term(tightening)[axis] - strides[axis]
                        divisors &= ~get_terms_above(axis, upper[axis])
            else:
                # Branch on the term of minimum value, on the axis where it is farthest from lower.
                term = get_min_term(divisors)
                distances = list(map(sub, term, lower))
                axis = distances.index(max(distances))
                down_upper, up_lower = upper[:], lower[:]
                down_upper[axis], up_lower[axis] = term[axis] - strides[axis], term[axis]
                yield 0
                down_divisors = divisors & ~get_terms_above(axis, down_upper[axis])
                stack.append((lower, down_upper, down_divisors))
                lower = up_lower
            stack.append((lower, upper, divisors))

    def search_max_element(self, budget: Budget) -> Task[int]:
        """Return the maximum Apery element by branch and bound, with yield points."""
        for item in self._iter_boxes(budget, improving_only=True):
            if isinstance(item, int):
                yield item
            else:
                _, upper = item
        return sum(upper)

    def compute_max_element(self, budget: Budget) -> int:
        """Return the maximum Apery element."""
        return run_to_completion(self.search_max_element(budget), budget)

    def _count_points(self, lower: list[int], upper: list[int], budget: Budget) -> int:
        dimension, bit_length = len(lower), self._bit_length
        product_work = estimate_product_work(bit_length, bit_length // dimension)
        budget.charge_work(2 * dimension * product_work)
        return prod([(y - x) // stride + 1 for x, y, stride in zip(lower, upper, self._strides)])

    def try_prove_complete(self, step_limit: int, budget: Budget) -> bool:
        """Return whether ``step_limit`` boxes and branchings prove that the basis is complete.

        It is complete if there is one standard point per residue. An incomplete basis has more, and
        infinitely many if an axis has no pure power.
        """
        dimension = len(self._strides)
        if sum(term.count(0) == dimension - 1 for term in self._leading_terms) < dimension:
            return False
        items, point_count = self._iter_boxes(budget), 0
        for item in islice(items, step_limit):
            point_count += 0 if isinstance(item, int) else self._count_points(*item, budget)
        return point_count == self.generators[0] and next(items, None) is None

    def sum_elements(self, budget: Budget) -> int:
        """Return the sum of the Apery elements."""
        doubled_sum = 0
        for lower, upper in iter_results(self._iter_boxes(budget), budget):
            doubled_sum += self._count_points(lower, upper, budget) * (sum(lower) + sum(upper))
        return doubled_sum // 2

    def find_maximal_elements(self, budget: Budget) -> set[int]:
        """Return the Apery elements whose sum with every generator is outside the Apery set."""
        maximal_elements = set()
        for _, upper in iter_results(self._iter_boxes(budget), budget):
            exponents = [0, *(x // stride for x, stride in zip(upper, self._strides))]
            for index in range(1, len(exponents)):
                exponents[index] += 1
                if self._basis.is_apery_element(exponents, budget):
                    break
                exponents[index] -= 1
            else:
                maximal_elements.add(sum(upper))
        return maximal_elements

    def _iter_progressions(self, budget: Budget) -> Iterator[range]:
        """Yield the Apery elements as arithmetic progressions, along each box's longest axis."""
        for lower, upper in iter_results(self._iter_boxes(budget), budget):
            ranges = [range(x, y + 1, stride) for x, y, stride in zip(lower, upper, self._strides)]
            *outer, inner = sorted(ranges, key=len)
            budget.charge_work(self._lookup_work + _WORK_PER_PROGRESSION * prod(map(len, outer)))
            for offset in map(sum, product(*outer)):
                yield range(offset + inner.start, offset + inner.stop, inner.step)

    def build_table(self, budget: Budget) -> MutableSequence[int]:
        """Return the Apery set by residue."""
        budget.require_resources(0, estimate_table_bytes(self.generators))
        budget.charge_work(estimate_pass_work(self.generators))
        return create_table(self.generators, self._iter_progressions(budget), budget)


def compute_staircase(generators: list[int], budget: Budget) -> Task[Staircase]:
    """Return the Apery set of two or more ascending, coprime ``generators``."""
    basis = GroebnerBasis(generators)
    insertion_count = stall_count = stall_limit = 0
    for work_estimate in basis.run_buchberger(budget):
        yield work_estimate
        if insertion_count != basis.insertion_count:
            insertion_count, stall_count = basis.insertion_count, 0
            stall_limit = _STALL_STEPS_PER_RELATION * insertion_count
        # Long S-vectors take many steps to reduce to zero. A point count can prove that all do.
        stall_count += 1
        if stall_count == stall_limit:
            staircase = Staircase(basis, budget)
            if staircase.try_prove_complete(stall_limit, budget):
                return staircase
            stall_limit *= 4
    return Staircase(basis, budget)
