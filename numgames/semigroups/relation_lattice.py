"""The lattice of relations: the integer vectors whose dot product with the generators is zero."""

from numgames.arithmetic.lattice import Lattice, estimate_reduction_work
from numgames.arithmetic.vectors import add_scaled, sumprod
from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_integer_bytes, estimate_product_work
from numgames.runtime.streams import Task

_WORK_PER_NEAREST_PLANE = 10  # in addition to its multiplications


def reduce_relation_lattice(generators: list[int], budget: Budget) -> Task[Lattice]:
    """Return a reduced basis of the relations, with a point whose dot product is 1."""
    dimension, multiplicity = len(generators), generators[0]
    min_bits, max_bits = multiplicity.bit_length(), generators[-1].bit_length()
    weight_bits = 2 * sum(generator.bit_length() - min_bits + 2 for generator in generators)
    byte_count = 2 * dimension**2 * estimate_integer_bytes(weight_bits)
    budget.require_subsolver_memory(byte_count)
    yield estimate_reduction_work(dimension, min_bits)
    yield from budget.wait_and_charge(dimension * estimate_product_work(max_bits, max_bits))
    # The norm scales each coordinate by its generator.
    weights = [(2 * generator // multiplicity) ** 2 for generator in generators]
    lattice = Lattice(weights, [0] * dimension, budget)
    yield from lattice.add_equation(generators, 1)
    return lattice


def find_short_solution(
    lattice: Lattice, generators: list[int], value: int, budget: Budget
) -> list[int]:
    """Return an integer vector whose dot product with ``generators`` is ``value``.

    Babai's nearest plane algorithm makes every entry but the first small. Entries may be negative.
    """
    dimension, bit_length = len(generators), generators[-1].bit_length()
    product_work = estimate_product_work(bit_length, lattice.gram_determinants[-1].bit_length())
    budget.charge_work(dimension * (_WORK_PER_NEAREST_PLANE + 2 * dimension * product_work))
    quotient, residue = divmod(value, generators[0])
    solution, offset = [residue * x for x in lattice.point], [residue * x for x in lattice.offset]
    while offset:
        solution, offset = lattice.shift_point(
            solution, offset, lattice.compute_nearest_plane(offset)
        )
    solution[0] += quotient
    return solution


def find_positive_relation(lattice: Lattice, generators: list[int], budget: Budget) -> list[int]:
    """Return a short relation in which every entry but the first is positive."""
    # Subtract a short solution from a vector of equal value whose terms are all near term_value.
    terms = (generator * x for vector in lattice.basis for generator, x in zip(generators, vector))
    term_value = max(map(abs, terms)) // 2
    while True:
        balanced = [term_value // generator + 1 for generator in generators]
        value = sumprod(generators, balanced)
        short = find_short_solution(lattice, generators, value, budget)
        relation = add_scaled(balanced, -1, short)
        if min(relation[1:]) > 0:
            return relation
        term_value = 2 * term_value + 1
