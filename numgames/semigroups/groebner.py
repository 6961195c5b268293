"""The Groebner basis of a semigroup's toric ideal, in work that depends on the generators' digits.

A factorization of a value has one exponent per generator. A relation is a vector of value zero, so
subtracting it maps one factorization to another. Each relation is oriented so that its first
non-zero entry is negative. Its positive part is its leading term, and it reduces the factorizations
that this term divides. A set of relations is a Groebner basis if it reduces every factorization
except the lexicographic maximum, the normal form. No reduction decreases the exponent of the
multiplicity, so that exponent may be negative: a value is in the semigroup if and only if it is
non-negative in the normal form.

This is Buchberger's algorithm on vectors, as used by Einstein, Lichtblau, Strzebonski and Wagon and
by Roune. Its input must connect all factorizations of each value. A lattice basis does, together
with a relation that is positive in every entry but the first: after adding that one often enough,
any path along the basis keeps those exponents non-negative. If two relations reduce the same
factorization, their difference, the S-vector, connects the two results. So when every S-vector
reduces to zero, reduction is confluent.
"""

from collections.abc import Generator, Sequence
from heapq import heappop, heappush
from operator import neg, sub

from numgames.arithmetic.bitsets import iter_set_bits
from numgames.arithmetic.divisor_index import DivisorIndex
from numgames.arithmetic.vectors import add_scaled
from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_integer_bytes, estimate_product_work
from numgames.semigroups.relation_lattice import (
    find_positive_relation,
    find_short_solution,
    reduce_relation_lattice,
)

type _Relation = tuple[int, ...]

_CYCLE_DETECTION_DELAY = 16  # reduction steps of one relation before cycle detection starts
_WORK_PER_LOOKUP = 10  # of one index query, in addition to one unit per coordinate
_MASK_BITS_PER_WORK = 4000  # for one bitwise operation
_ENTRY_BITS_PER_WORK = 2000  # for one addition or comparison
_LOOKUPS_PER_PAIR = 2
_MAX_UNCHARGED_LOOKUPS = 100  # the lookups for pairs are charged afterwards, in batches
_LOOKUPS_PER_REDUCTION = 3
_WORK_PER_INSERTED_ENTRY = 8
_RELATION_OVERHEAD_INTEGERS = 5  # the memory of one relation's set and heap entries


def estimate_lookup_work(dimension: int, vector_count: int, bit_length: int) -> int:
    """Return the work of one pass over a vector and one query to an index of ``vector_count``."""
    mask_work = dimension * vector_count // _MASK_BITS_PER_WORK
    return _WORK_PER_LOOKUP + dimension + mask_work + dimension * bit_length // _ENTRY_BITS_PER_WORK


def _negate_vector(vector: Sequence[int]) -> _Relation:
    return tuple(map(neg, vector))


def _orient_relation(relation: Sequence[int]) -> _Relation:
    return min(tuple(relation), _negate_vector(relation))


def _extrapolate_relations(old: _Relation, new: _Relation) -> list[_Relation]:
    """Return the relations on the ray from ``old`` through ``new`` where an entry changes sign.

    If some relations are far shorter than others, a long one can be superseded many times, each
    time by the same short step. Any relation may be inserted, so these skip the intermediate ones.
    """
    direction = list(map(sub, new, old))
    step_counts = sorted({-x // delta for x, delta in zip(new, direction) if delta})
    return [
        _orient_relation(add_scaled(new, step_count, direction))
        for step_count in step_counts
        if step_count > 1
    ]


def _find_cycle_relation(checkpoint: _Relation, current: _Relation) -> _Relation | None:
    """Return the sum of the reductions since ``checkpoint``, if it reduces ``current`` twice.

    With an incomplete basis, reductions can form a cycle in which each enables the next exactly
    once. Their sum has a smaller leading term, so one reduction by it replaces every iteration.
    """
    cycle = _orient_relation(list(map(sub, checkpoint, current)))
    for vector in (current, _negate_vector(current)):
        if min([x // entry for x, entry in zip(vector, cycle) if entry > 0], default=0) > 1:
            return cycle
    return None


class GroebnerBasis:
    """The basis for two or more ascending, coprime generators, after ``run_buchberger``."""

    def __init__(self, generators: list[int]) -> None:
        self.generators = generators
        self._index = DivisorIndex(len(generators))
        dimension, self._bit_length = len(generators), generators[-1].bit_length()
        self._lookup_work = estimate_lookup_work(dimension, 0, self._bit_length)
        product_work = estimate_product_work(self._bit_length, self._bit_length // dimension)
        self._arithmetic_work = dimension * product_work

    def run_buchberger(self, budget: Budget) -> Generator[int]:
        """Complete the basis, with a yield point before each step."""
        generators = self.generators
        self._lattice = yield from reduce_relation_lattice(generators, budget)
        self._positive_relation = find_positive_relation(self._lattice, generators, budget)
        new_relations = list(map(_orient_relation, [*self._lattice.basis, self._positive_relation]))
        # Invariant: each seen relation is in the index, is queued, or was reduced to a seen one.
        # The queue is ordered by the degree of the leading term, so few insertions are superseded.
        seen = {(0,) * len(generators)}
        queue: list[tuple[int, _Relation]] = []
        # Brent's cycle detection. Each partly reduced relation has a step count, and a checkpoint:
        # its value when that count was last a power of two.
        checkpoints: dict[_Relation, tuple[_Relation, int]] = {}
        entry_bytes = estimate_integer_bytes(self._bit_length)
        relation_bytes = (len(generators) + _RELATION_OVERHEAD_INTEGERS) * entry_bytes
        while True:
            for relation in new_relations:
                if relation not in seen:
                    budget.charge_work(self._lookup_work + self._arithmetic_work)
                    seen.add(relation)
                    degree = sum([weight * x for weight, x in zip(generators, relation) if x > 0])
                    heappush(queue, (degree, relation))
            if not queue:
                return
            budget.require_subsolver_memory(len(seen) * relation_bytes)
            yield 0
            _, relation = heappop(queue)
            checkpoint, step_count = checkpoints.pop(relation, (relation, 0))
            reduced = self._reduce_vector(relation, budget)
            reduced = reduced or self._reduce_vector(_negate_vector(relation), budget)
            if not reduced:
                new_relations = self._insert_relation(relation, seen, budget)
                continue
            reduced, step_count = _orient_relation(reduced), step_count + 1
            new_relations = [reduced]
            if reduced not in seen:
                is_power_of_two = step_count.bit_count() == 1
                checkpoints[reduced] = (reduced if is_power_of_two else checkpoint), step_count
                if step_count > _CYCLE_DETECTION_DELAY:
                    budget.charge_work(self._lookup_work + self._arithmetic_work)
                    if cycle := _find_cycle_relation(checkpoint, reduced):
                        new_relations.append(cycle)

    def _insert_relation(
        self, relation: _Relation, seen: set[_Relation], budget: Budget
    ) -> list[_Relation]:
        """Insert an irreducible ``relation``, and return the relations to enqueue."""
        index, dimension = self._index, len(relation)
        new_relations = self._compute_s_vectors(relation, seen, budget)
        if superseded := index.find_multiples(relation):
            index.live ^= superseded
            new_relations += _extrapolate_relations(index.get_first_vector(superseded), relation)
        updated_mask_count = index.add(relation)
        mask_bits = _MASK_BITS_PER_WORK // 2 + len(index.vectors)
        budget.charge_work(_WORK_PER_INSERTED_ENTRY * dimension)
        budget.charge_work(updated_mask_count * mask_bits // _MASK_BITS_PER_WORK)
        self._lookup_work = estimate_lookup_work(dimension, len(index.vectors), self._bit_length)
        return new_relations

    def _reduce_vector(self, vector: Sequence[int], budget: Budget) -> tuple[int, ...] | None:
        """Subtract the maximum multiple of one relation; return ``None`` if none is applicable.

        The multiplier is more than half of the maximum over all relations. With an arbitrary
        choice, two nearly opposite relations could alternate for as many steps as an entry's value.
        """
        index, multiplier = self._index, 0
        budget.charge_work(self._lookup_work)
        reducers = index.find_divisors(vector)
        while reducers:
            budget.charge_work(_LOOKUPS_PER_REDUCTION * self._lookup_work + self._arithmetic_work)
            relation = index.get_first_vector(reducers)
            multiplier = min([x // entry for x, entry in zip(vector, relation) if entry > 0])
            reducers = index.find_divisors([x // (2 * multiplier) for x in vector])
        return tuple(add_scaled(vector, -multiplier, relation)) if multiplier else None

    def _compute_s_vectors(
        self, new: _Relation, seen: set[_Relation], budget: Budget
    ) -> list[_Relation]:
        """Return the S-vectors of ``new`` with the basis that are not in ``seen``.

        Buchberger's criteria skip a pair if its leading terms have disjoint supports, or if their
        lcm is a multiple of another pair's.
        """
        index, vectors = self._index, self._index.vectors
        s_vectors = []
        candidates, smaller_lcms, lookup_count = index.find_overlapping(new), 0, 1
        while candidates:
            if lookup_count > _MAX_UNCHARGED_LOOKUPS:
                budget.charge_work(lookup_count * self._lookup_work)
                lookup_count = 0
            # A pair whose lcm properly divides the previous one eliminates more candidates, so it
            # is next. If there is none, the earliest candidate is next.
            smaller_lcms &= candidates
            old_index = (smaller_lcms or candidates & -candidates).bit_length() - 1
            old, eliminated = vectors[old_index], index.find_covered(old_index, new)
            candidates ^= candidates & eliminated
            s_vector = tuple(map(sub, new, old) if new < old else map(sub, old, new))
            lookup_count += _LOOKUPS_PER_PAIR
            if s_vector not in seen:
                lookup_count += _LOOKUPS_PER_PAIR
                term_lcm = [x if x > y else y for x, y in zip(old, new)]
                smaller_lcms = index.find_divisors(term_lcm) & ~eliminated
                if not smaller_lcms:
                    s_vectors.append(s_vector)
        budget.charge_work(lookup_count * self._lookup_work)
        return s_vectors

    @property
    def insertion_count(self) -> int:
        """The number of relations inserted, including superseded ones."""
        return len(self._index.vectors)

    def get_relations(self) -> list[_Relation]:
        """Return the basis. It is minimal: no leading term divides another."""
        return [self._index.vectors[k] for k in iter_set_bits(self._index.live)]

    def is_apery_element(self, exponents: Sequence[int], budget: Budget) -> bool:
        """Return whether ``exponents``, whose first entry is 0, factorizes an Apery element."""
        budget.charge_work(self._lookup_work)
        reducers = self._index.find_divisors(exponents)
        if not reducers:
            return True
        if self._index.get_first_vector(reducers)[0]:
            return False
        return self._compute_normal_form(exponents, budget)[0] == 0

    def _compute_normal_form(self, exponents: Sequence[int], budget: Budget) -> Sequence[int]:
        while reduced := self._reduce_vector(exponents, budget):
            exponents = reduced
        return exponents

    def compute_factorization(self, value: int, budget: Budget) -> Sequence[int]:
        """Return the normal form of any integer ``value``."""
        solution = find_short_solution(self._lattice, self.generators, value, budget)
        positive = self._positive_relation
        multiplier = max(-(x // entry) for x, entry in zip(solution[1:], positive[1:]))
        return self._compute_normal_form(add_scaled(solution, multiplier, positive), budget)
