"""Minimal non-negative solutions of ``rows @ x == rhs``, by Hemmecke's project-and-lift algorithm.

Homogenize the system with a last coordinate, which is 1 for a solution of ``rows @ x == rhs`` and 0
for a solution of ``rows @ x == 0``. These vectors lie in a lattice, and the minimal solutions are
elements of the Hilbert basis of its non-negative points. That basis is built by *lifting* one
coordinate at a time. Invariant: ``generators`` is the Hilbert basis of the projection of the
lattice onto the ``lifted`` coordinates, and ``kernel`` is a basis of the kernel of that projection.

While a kernel vector is non-zero in a coordinate, that coordinate is determined only modulo one
such vector, the pivot. Each generator is then lifted with its two representatives nearest zero,
and the pivot becomes a generator. Once the kernel is trivial, the lifted coordinates determine the
others, and each lifting step only intersects the cone with a half-space.

The lifting order does not affect the result, but determines the sizes of the intermediate bases.
Two LPs reduce them. One removes the variables that are zero in every solution. The other finds a
vertex of the LP relaxation, whose support is lifted last, so that a large ``rhs`` does not cause a
long sequence of completion steps.
"""

from math import gcd

from numgames.arithmetic.completion import estimate_vector_work, lift_coordinate
from numgames.arithmetic.elimination import extract_pivot
from numgames.arithmetic.lattice import Lattice, estimate_reduction_work
from numgames.arithmetic.simplex import Simplex
from numgames.arithmetic.vectors import add_scaled, get_max_bit_length, sumprod
from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_integer_bytes, estimate_product_work
from numgames.runtime.streams import Task

_WORK_PER_ENTRY = 1  # to read one entry of a vector
_WORK_PER_VECTOR_UPDATE = 20
_WORK_PER_COLUMN = 15
_WORK_PER_CALL = 1000


def _compute_cone_support(
    rows: list[list[int]], variable_count: int, budget: Budget
) -> Task[list[int]]:
    """Return the variables that are positive in some real ``x >= 0`` with ``rows @ x == 0``.

    Substitute ``x = y + z`` with ``0 <= y <= 1`` and ``z >= 0``, and maximize ``sum(y)``. The cone
    is closed under addition and scaling, so at the optimum ``y[i] == 1`` for exactly these ``i``.
    """
    upper = [1] * variable_count + [None] * variable_count + [0] * len(rows)
    costs = [-1] * variable_count + [0] * variable_count
    lp = Simplex([row + row for row in rows], [0] * len(upper), upper, costs, budget)
    yield from lp.solve()
    return [i for i, y in enumerate(lp.get_rounded_down_values()[:variable_count]) if y]


def _compute_vertex_support(
    rows: list[list[int]], rhs: list[int], costs: list[int], budget: Budget
) -> Task[set[int]]:
    """Return the support of a vertex that minimizes ``costs``. The LP must be feasible."""
    variable_count = len(costs)
    lp = Simplex(rows, [0] * variable_count + rhs, [None] * variable_count + [*rhs], costs, budget)
    yield from lp.solve()
    return {i for i in range(variable_count) if lp.get_value(i)[0]}


def _add_pivot_multiple(
    vector: list[int], multiplier: int, pivot: list[int], budget: Budget
) -> list[int]:
    if not multiplier:
        return vector
    entry_work = estimate_product_work(multiplier.bit_length(), get_max_bit_length(pivot))
    budget.charge_work(_WORK_PER_VECTOR_UPDATE + len(pivot) * entry_work)
    return add_scaled(vector, multiplier, pivot)


def _select_pivot_coordinate(
    kernel: list[list[int]], unlifted: list[int], vertex_support: set[int], budget: Budget
) -> int:
    """Return a coordinate outside ``vertex_support`` with the minimum non-zero column gcd."""
    candidates = []
    for i in unlifted:
        if i not in vertex_support:
            column = [vector[i] for vector in kernel]
            bits = get_max_bit_length(column)
            budget.charge_work(len(column) * _WORK_PER_ENTRY * estimate_product_work(bits, bits))
            if (column_gcd := gcd(*column)) == 1:
                return i
            if column_gcd:
                candidates.append((column_gcd, i))
    return min(candidates)[1]


def _estimate_sum_count(generators: list[list[int]], coordinate: int) -> int:
    """Estimate the sums that lifting ``coordinate`` forms: pair count times maximum quotient."""
    positives = [vector[coordinate] for vector in generators if vector[coordinate] > 0]
    negatives = [-vector[coordinate] for vector in generators if vector[coordinate] < 0]
    if not (positives and negatives):
        return 0
    max_quotient = max(positives) // min(negatives) + max(negatives) // min(positives)
    return len(positives) * len(negatives) * max_quotient


def _compute_hilbert_basis(
    rows: list[list[int]], rhs: list[int], variable_count: int, budget: Budget
) -> Task[list[list[int]]]:
    """Return the Hilbert basis elements with last coordinate 0 or 1. The LP must be feasible."""
    bits = max(map(get_max_bit_length, rows), default=0)
    budget.require_resources(estimate_reduction_work(variable_count, bits))
    lattice = Lattice([1] * variable_count, [0] * variable_count, budget)
    for row, value in zip(rows, rhs):
        if not (yield from lattice.add_equation(row, value)):
            return []
    kernel = [[*vector, 0] for vector in lattice.basis]
    columns = [[row[i] for row in rows] for i in range(variable_count)]
    squared_norms = [sumprod(column, column) for column in columns]
    # The coordinates lifted last are the dependent ones, which need the least work if their columns
    # have small norms. In a tie, fewer non-zeros in the kernel mean fewer Euclidean steps.
    nonzero_counts = [sum(1 for vector in kernel if vector[i]) for i in range(variable_count)]
    unlifted = sorted(range(variable_count), key=lambda i: (-squared_norms[i], nonzero_counts[i]))
    generators: list[list[int]] = []
    lifted: list[int] = []
    vertex_support: set[int] = set()
    if any(rhs):
        generators, lifted = [[*lattice.point, 1]], [variable_count]
        vertex_support = yield from _compute_vertex_support(rows, rhs, squared_norms, budget)
    while kernel:
        coordinate = _select_pivot_coordinate(kernel, unlifted, vertex_support, budget)
        pivot = (yield from extract_pivot(kernel, coordinate, budget)) or []
        if pivot[coordinate] < 0:
            pivot = [-entry for entry in pivot]
        generators = [
            _add_pivot_multiple(vector, -(vector[coordinate] // pivot[coordinate]), pivot, budget)
            for vector in generators
        ]
        generators += [
            _add_pivot_multiple(vector, -1, pivot, budget)
            for vector in generators
            if vector[coordinate]
        ]
        budget.charge_work(len(generators) * _WORK_PER_ENTRY)
        generators = lift_coordinate(generators, lifted, coordinate, len(lifted) + 1, budget)
        generators.append(pivot)
        lifted.append(coordinate)
        unlifted.remove(coordinate)
    dimension = len(lifted)
    while unlifted:
        budget.charge_work(len(unlifted) * (_WORK_PER_COLUMN + len(generators) * _WORK_PER_ENTRY))
        coordinate = min(unlifted, key=lambda i: _estimate_sum_count(generators, i))
        generators = lift_coordinate(generators, lifted, coordinate, dimension, budget)
        lifted.append(coordinate)
        unlifted.remove(coordinate)
    return generators


def compute_minimal_solutions(
    rows: list[list[int]], rhs: list[int], variable_count: int, budget: Budget
) -> Task[tuple[tuple[int, ...], ...]]:
    """Return the componentwise minimal non-zero ``x >= 0`` with ``rows @ x == rhs``, sorted.

    The generator yields work estimates during the LPs, the lattice reduction and the elimination.
    The completion procedure charges ``budget`` but has no yield point.
    """
    budget.charge_work(_WORK_PER_CALL)
    homogenized_rows = [[*row, -value] for row, value in zip(rows, rhs)]
    support = yield from _compute_cone_support(homogenized_rows, variable_count + 1, budget)
    if variable_count not in support:  # the LP relaxation is infeasible
        return ()
    support.pop()
    rows = [[row[i] for i in support] for row in rows]
    hilbert_basis = yield from _compute_hilbert_basis(rows, rhs, len(support), budget)
    is_inhomogeneous = any(rhs)
    minimal_vectors = [vector for vector in hilbert_basis if vector[-1] == is_inhomogeneous]
    budget.require_resources(0, len(minimal_vectors) * variable_count * estimate_integer_bytes(0))
    budget.charge_work(len(minimal_vectors) * estimate_vector_work(variable_count, 0))
    solutions = []
    for vector in minimal_vectors:
        solution = [0] * variable_count
        for i, entry in zip(support, vector):
            solution[i] = entry
        solutions.append(tuple(solution))
    return tuple(sorted(solutions))
