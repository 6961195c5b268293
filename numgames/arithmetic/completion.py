"""The completion procedure: update a Hilbert basis for one more non-negativity constraint.

The input generates the lattice points that are non-negative in the ``lifted`` coordinates. The
*degree* of a vector is the sum of those coordinates, and its *value* is its entry in the new
``coordinate``. A vector ``u`` *divides* ``z`` if ``u <= z`` in every lifted coordinate, and the
value of ``u`` lies between zero and that of ``z``. A point is *irreducible* if no other divides
it. The result is the set of irreducible points with non-negative value.

Every irreducible point that is not in the input is the sum of two irreducible points whose values
have opposite signs (Pottier; Hemmecke). So these critical pairs are processed by ascending degree,
and a sum is inserted if it has no divisor. Most sums are never computed: if ``u`` divides
``v + w``, it divides ``v + z`` for every multiple ``z`` of ``u - v``, so one index query prunes all
those ``z`` from the partners of ``v``.

The last entry of a vector is the homogenizing coordinate: the multiplier, 0 or 1, of the right-hand
side. Sums in which it is 2 are skipped, because they divide no vector in which it is at most 1.
"""

from fractions import Fraction
from heapq import heappop, heappush
from operator import add, sub

from numgames.arithmetic.divisor_index import DivisorIndex
from numgames.arithmetic.vectors import add_scaled, get_max_bit_length
from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_integer_bytes, estimate_product_work

_WORK_PER_PAIR = 35
_WORK_PER_COORDINATE = 2  # for each pair: two bisections and two mask operations
_WORK_PER_VECTOR = 6
_MASK_BITS_PER_WORK_UNIT = 5000
_MASK_OVERHEAD_BITS = 7000  # the fixed cost of a mask operation, as an equivalent mask length
_ENTRY_BITS_PER_WORK_UNIT = 300
_MAX_INTERNED_BITS = 8  # CPython interns integers of this length, so each needs only a pointer
_MASK_BITS_PER_BYTE = 7  # rounded down
_POINTER_BYTES = 8


def estimate_vector_work(length: int, entry_bits: int) -> int:
    """Return the work of constructing a vector of ``length`` entries of ``entry_bits`` bits."""
    return _WORK_PER_VECTOR + length * (1 + entry_bits // _ENTRY_BITS_PER_WORK_UNIT) // 2


class _Completion:
    """The irreducible ``vectors`` found so far, by ascending degree, and the pending pairs."""

    def __init__(
        self, generators: list[list[int]], lifted: list[int], coordinate: int, budget: Budget
    ) -> None:
        self._generators, self._lifted, self._coordinate = generators, lifted, coordinate
        self._budget = budget
        self.vectors: list[list[int]] = []
        self._degrees: list[int] = []
        # The index key of a vector is its lifted entries, then offset + value and offset - value.
        # No sum increases the maximum abs(value), so both are positive, and a query can bound the
        # value from either side.
        self._offset = 1 + max(abs(vector[coordinate]) for vector in generators)
        self._index = DivisorIndex(len(lifted) + 2)
        # In a mask, bit k stands for vectors[k].
        self._positive_mask = self._negative_mask = self._inhomogeneous_mask = 0
        self._partner_masks: list[int] = []  # the earlier vectors still to be added to vectors[k]
        # (degree, k) is the pending pair of minimum degree of vectors[k]. (degree, ~k) stands for
        # generators[k], which therefore precedes the pairs of equal degree.
        self._pair_queue = sorted(
            (sum(vector[i] for i in lifted), ~k) for k, vector in enumerate(generators)
        )
        self._max_update_count = 0

    def run_pair_loop(self) -> None:
        """Process every critical pair that is not pruned."""
        pair_queue, index, offset = self._pair_queue, self._index, self._offset
        keys, partner_masks = index.vectors, self._partner_masks
        charge_work = self._budget.charge_work
        pair_work = 0
        while pair_queue:
            degree, k = heappop(pair_queue)
            if k < 0:
                pair_work = self._insert_vector(self._generators[~k], degree)
                continue
            charge_work(pair_work)
            partner_mask, key = partner_masks[k], keys[k]
            partner = (partner_mask & -partner_mask).bit_length() - 1
            query = [*map(add, key, keys[partner])]
            value = query[-2] - 2 * offset
            query[-2:] = (offset + value, offset) if value > 0 else (offset, offset - value)
            if divisor_mask := index.find_divisors(query):
                divisor = keys[divisor_mask.bit_length() - 1]  # the newest prunes most partners
            else:
                vector_sum = [*map(add, self.vectors[k], self.vectors[partner])]
                pair_work = self._insert_vector(vector_sum, degree)
                divisor = keys[-1]
            # The divisor's value bounds the value of a sum only in the direction of its own sign.
            min_key = [*map(sub, divisor, key)]
            min_key[-2] = min_key[-2] + offset if divisor[-2] > offset else 0
            min_key[-1] = min_key[-1] + offset if divisor[-1] > offset else 0
            self._push_next_pair(k, partner_mask & ~index.find_multiples(min_key))

    def _push_next_pair(self, k: int, partner_mask: int) -> None:
        self._partner_masks[k] = partner_mask
        if partner_mask:
            partner = (partner_mask & -partner_mask).bit_length() - 1
            heappush(self._pair_queue, (self._degrees[k] + self._degrees[partner], k))

    def _insert_vector(self, vector: list[int], degree: int) -> int:
        """Insert the irreducible ``vector``, and return the new work per pair."""
        k, value, offset = len(self.vectors), vector[self._coordinate], self._offset
        self.vectors.append(vector)
        self._degrees.append(degree)
        key = (*[vector[i] for i in self._lifted], offset + value, offset - value)
        update_count = self._index.add(key)
        partner_mask = 0
        if value > 0:
            self._positive_mask |= 1 << k
            partner_mask = self._negative_mask
        elif value < 0:
            self._negative_mask |= 1 << k
            partner_mask = self._positive_mask
        if vector[-1]:
            self._inhomogeneous_mask |= 1 << k
            partner_mask &= ~self._inhomogeneous_mask
        self._partner_masks.append(0)
        self._push_next_pair(k, partner_mask)
        return self._charge_insertion(key, update_count)

    def _charge_insertion(self, key: tuple[int, ...], update_count: int) -> int:
        """Charge an insertion that updated ``update_count`` masks; return the work per pair."""
        vector_count, bits = len(self.vectors), max(key).bit_length()
        self._max_update_count = max(self._max_update_count, update_count)
        mask_bytes = (vector_count + 2 * self._max_update_count) // _MASK_BITS_PER_BYTE
        entry_bytes = estimate_integer_bytes(bits) if bits > _MAX_INTERNED_BITS else _POINTER_BYTES
        vector_bytes = 3 * len(self.vectors[0]) * entry_bytes  # includes its key and thresholds
        self._budget.require_resources(0, vector_count * (mask_bytes + vector_bytes))
        operand_work = vector_count // _MASK_BITS_PER_WORK_UNIT + bits // _ENTRY_BITS_PER_WORK_UNIT
        pair_work = _WORK_PER_PAIR + len(key) * (_WORK_PER_COORDINATE + operand_work)
        index_work = update_count * (vector_count + _MASK_OVERHEAD_BITS) // _MASK_BITS_PER_WORK_UNIT
        self._budget.charge_work(pair_work + index_work)
        return pair_work


def _complete_planar_basis(
    positive: list[int], negative: list[int], coordinate: int, budget: Budget
) -> list[list[int]]:
    """Return the new Hilbert basis elements of a two-dimensional cone.

    ``positive`` and ``negative`` are the adjacent generators on the two sides of the line
    ``x[coordinate] == 0``. This is Euclid's algorithm on their values. Consecutive sums with
    negative values are skipped by one division, so the time is proportional to the output size.
    """
    new_vectors: list[list[int]] = []
    length = len(positive)
    while positive[coordinate] and positive[-1] + negative[-1] <= 1:
        bits = get_max_bit_length([*positive, *negative])
        if positive[coordinate] < -negative[coordinate]:
            quotient = (-negative[coordinate] - 1) // positive[coordinate]
            product_work = estimate_product_work(quotient.bit_length(), 0)
            budget.charge_work(estimate_vector_work(length, bits) * product_work)
            negative = add_scaled(negative, quotient, positive)
            continue
        quotient = 1 if negative[-1] else positive[coordinate] // -negative[coordinate]
        bits += quotient.bit_length()
        vector_bytes = (length + 4) * estimate_integer_bytes(bits)
        budget.require_resources(0, (len(new_vectors) + quotient) * vector_bytes)
        budget.charge_work(quotient * estimate_vector_work(length, bits))
        for _ in range(quotient):
            positive = [*map(add, positive, negative)]
            new_vectors.append(positive)
    return new_vectors


def lift_coordinate(
    generators: list[list[int]], lifted: list[int], coordinate: int, dimension: int, budget: Budget
) -> list[list[int]]:
    """Return the Hilbert basis of the cone of ``generators`` with ``x[coordinate] >= 0`` added.

    ``dimension`` is the rank of the lattice projected onto ``lifted`` and ``coordinate``.
    """
    feasible = [vector for vector in generators if vector[coordinate] >= 0]
    positives = [vector for vector in feasible if vector[coordinate]]
    if not positives or len(feasible) == len(generators):
        return feasible
    if dimension > 2:
        completion = _Completion(generators, lifted, coordinate, budget)
        completion.run_pair_loop()
        return [vector for vector in completion.vectors if vector[coordinate] >= 0]
    if len(positives) < len(feasible):  # a generator lies on the line x[coordinate] == 0
        return feasible

    def compute_slope(vector: list[int]) -> Fraction:
        bits = get_max_bit_length(vector)
        budget.charge_work(_WORK_PER_PAIR + len(vector) + 2 * estimate_product_work(bits, bits))
        return Fraction(vector[coordinate], sum(vector[i] for i in lifted))

    negatives = [vector for vector in generators if vector[coordinate] < 0]
    positive, negative = min(positives, key=compute_slope), max(negatives, key=compute_slope)
    return feasible + _complete_planar_basis(positive, negative, coordinate, budget)
