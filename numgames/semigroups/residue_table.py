"""The Apery set as a table, indexed by residue modulo the multiplicity ``generators[0]``."""

from array import array
from collections.abc import Iterable, MutableSequence, Sequence
from itertools import chain

from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_integer_bytes

_MAX_CACHED_RESIDUES = 1 << 15  # a longer table exceeds the CPU cache, and is faster as an array
_WORK_PER_LIST_CACHE_MISS = 5  # to load and replace one item of a longer list
_ELEMENT_BITS_PER_WORK = 256  # for one addition and one modulo operation


def compute_element_bound(generators: list[int]) -> int:
    """Return a strict upper bound: an Apery element sums fewer than ``multiplicity`` generators."""
    return generators[0] * generators[-1]


def _should_use_array(generators: list[int]) -> bool:
    return generators[0] > _MAX_CACHED_RESIDUES and compute_element_bound(generators) < 1 << 63


def _estimate_access_work(generators: list[int], access_count: int) -> int:
    """Return the work of ``access_count`` random accesses to the table."""
    bit_length = compute_element_bound(generators).bit_length()
    work = access_count + access_count * bit_length // _ELEMENT_BITS_PER_WORK
    if generators[0] <= _MAX_CACHED_RESIDUES:
        return work
    return work + access_count * (1 if _should_use_array(generators) else _WORK_PER_LIST_CACHE_MISS)


def estimate_pass_work(generators: list[int]) -> int:
    """Return the work of one access to every residue."""
    return _estimate_access_work(generators, generators[0])


def estimate_element_bytes(generators: list[int]) -> int:
    """Return the memory of one Apery element in a list."""
    return estimate_integer_bytes(compute_element_bound(generators).bit_length())


def estimate_table_bytes(generators: list[int]) -> int:
    """Return the memory of the table."""
    item_bytes = 8 if _should_use_array(generators) else estimate_element_bytes(generators)
    return generators[0] * item_bytes


def convert_to_table(generators: list[int], elements: Iterable[int]) -> array[int] | list[int]:
    """Return ``elements`` as an array or a list, whichever is faster for ``generators``."""
    return array("q", elements) if _should_use_array(generators) else list(elements)


def create_table(
    generators: list[int], progressions: Iterable[range], budget: Budget
) -> MutableSequence[int]:
    """Return a table of 0 and the elements of ``progressions``. The element bound is infinity."""
    multiplicity = generators[0]
    table = convert_to_table(generators, [compute_element_bound(generators)]) * multiplicity
    table[0] = 0
    for element in budget.iter_with_polling(chain.from_iterable(progressions)):
        table[element % multiplicity] = element
    return table


class ResidueTable:
    """The Apery set of ascending, coprime generators. ``elements`` is indexed by residue.

    Its query methods have the same signatures as those of ``Staircase``.
    """

    def __init__(self, generators: list[int], elements: Sequence[int]) -> None:
        self.elements = elements
        multiplicity, *others = generators
        # A generator outside the Apery set is the multiplicity plus a semigroup element.
        self.generators = [multiplicity]
        self.generators += [value for value in others if elements[value % multiplicity] == value]

    def compute_max_element(self, budget: Budget) -> int:
        """Return the maximum Apery element."""
        return max(budget.iter_with_polling(self.elements))

    def sum_elements(self, budget: Budget) -> int:
        """Return the sum of the Apery elements."""
        return sum(budget.iter_with_polling(self.elements))

    def find_minimal_generators(self, budget: Budget) -> list[int]:
        """Return, ascending, the generators that are not a sum of smaller ones."""
        elements, (multiplicity, *candidates) = self.elements, self.generators
        minimal_generators = [multiplicity]
        # Invariant: no factorization of a candidate uses one of minimal_generators.
        while candidates and 2 * candidates[0] <= candidates[-1]:
            budget.charge_work(_estimate_access_work(self.generators, len(candidates)))
            generator, *candidates = candidates
            minimal_generators.append(generator)
            candidates = [
                candidate
                for candidate in candidates
                if candidate - generator < elements[(candidate - generator) % multiplicity]
            ]
        return minimal_generators + candidates

    def find_maximal_elements(self, budget: Budget) -> Sequence[int]:
        """Return the Apery elements whose sum with every generator is outside the Apery set."""
        elements, multiplicity = self.elements, self.generators[0]
        budget.require_resources(0, multiplicity * estimate_element_bytes(self.generators))
        candidates = elements
        for generator in self.find_minimal_generators(budget)[1:]:
            budget.charge_work(_estimate_access_work(self.generators, len(candidates)))
            candidates = [
                element
                for element in budget.iter_with_polling(candidates)
                if elements[(element + generator) % multiplicity] < element + generator
            ]
        return candidates
