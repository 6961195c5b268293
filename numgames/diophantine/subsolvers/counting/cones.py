"""Barvinok's algorithm: counting in time polynomial in the bit length, for a fixed dimension.

The sum of ``exp(t * sumprod(direction, point))`` over the integer points of a polytope equals their
number at ``t = 0``. By Brion's theorem it equals the total of the same sums, as meromorphic
functions, over the vertex cones. So the count is the total of the constant terms of the cones.

In a cone, let ``y`` be the products of a point with the facet normals. The integer points of the
cone correspond to the integer ``y >= rhs / denominator`` in a sublattice of some index. If one
congruence defines that sublattice, then averaging over the roots of unity selects its points, and
the constant term of the cone is a sum of Sylvester waves.

Waves take time proportional to the index, so a cone of large index is decomposed first. Any integer
vector can replace each normal in turn, and the signed sum of the resulting cones is the original
cone, modulo cones that contain a line, whose generating functions are zero. The coefficients of the
vector are the new indices, so a short vector is best, and lattice reduction finds one.
"""

from collections.abc import Iterator
from math import gcd

from numgames.arithmetic.lattice import Lattice
from numgames.arithmetic.vectors import add_scaled, get_max_bit_length, sumprod
from numgames.diophantine.model.problem import Problem
from numgames.diophantine.model.rows import Bounds, estimate_matrix_pass_work
from numgames.diophantine.model.search import CountTask
from numgames.diophantine.presolve.reductions import PresolveResult
from numgames.diophantine.subsolvers.counting.vertices import (
    Cone,
    NotGenericError,
    Vertex,
    build_polytope,
    iter_vertices,
    pivot_rows,
)
from numgames.diophantine.subsolvers.counting.waves import (
    GeneratingFunction,
    WaveSum,
    list_divisors,
)
from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_product_work
from numgames.runtime.streams import Task

_INITIAL_PERTURBATION_BITS = 40
_MAX_DIRECT_INDEX = 250  # up to this index, waves take less time than finding a short vector
_CONE_OVERHEAD_INDEX = 40  # the fixed work of a cone, as the index whose waves take equal work
_CONE_WORK = 90
_CONE_ENTRY_WORK = 50
_VERTEX_PROGRESS = 1 << 64  # progress units per vertex, divided among the cones it decomposes into


def _find_congruence(cone: Cone) -> list[int] | None:
    """Return the coefficients of one congruence modulo ``cone.index`` that defines the sublattice.

    Return ``None`` if no single congruence does.
    """
    index = cone.index
    coefficients = [0] * len(cone.rhs)
    for row in cone.rows[1:]:
        if (common_divisor := gcd(index, *coefficients)) == 1:
            break
        # Change the coefficients only modulo the primes of index that divide all of them.
        multiplier = index // gcd(index, pow(common_divisor, index.bit_length(), index))
        coefficients = add_scaled(coefficients, multiplier, row)
    return [c % index for c in coefficients] if gcd(index, *coefficients) == 1 else None


def _build_generating_function(cone: Cone, congruence: list[int]) -> GeneratingFunction:
    """Return the function whose average over the roots of unity is the cone's exponential sum."""
    if 0 in (exponents := cone.rows[0]):
        raise NotGenericError
    apex = [-(-rhs // cone.denominator) for rhs in cone.rhs]
    monomial = cone.sign, sumprod(congruence, apex), sumprod(exponents, apex)
    return GeneratingFunction([monomial], cone.index, congruence, exponents)


def _select_short_vector(basis: list[list[int]], index: int) -> list[int]:
    """Return a short nonzero lattice vector, with entries of magnitude at most ``index / 2``."""
    half_index = index // 2
    vectors = [[(x + half_index) % index - half_index for x in vector] for vector in basis]
    shortest = min(filter(any, vectors), key=lambda vector: sum(map(abs, vector)))
    # Without a positive coefficient, the new cones would cover the complement of the original one.
    return shortest if max(shortest) > 0 else [-x for x in shortest]


def _decompose_cone(cone: Cone, short_vector: list[int]) -> list[Cone]:
    """Return the signed cones in which ``short_vector`` replaces a normal, by descending index."""
    new_rhs = sumprod(short_vector, cone.rhs) // cone.index
    return [
        Cone(
            cone.sign if coefficient > 0 else -cone.sign,
            abs(coefficient),
            pivot_rows(cone.rows, cone.index, short_vector, j),
            [*cone.rhs[:j], new_rhs, *cone.rhs[j + 1 :]],
            cone.denominator,
        )
        for j, coefficient in sorted(enumerate(short_vector), key=lambda entry: -abs(entry[1]))
        if coefficient
    ]


def _add_or_decompose_cone(cone: Cone, wave_sum: WaveSum, budget: Budget) -> Task[list[Cone]]:
    """Add ``cone`` to ``wave_sum`` and return no cones, or return a cheaper decomposition of it."""
    index, dimension = cone.index, len(cone.rhs)
    entry_work = estimate_product_work(index.bit_length(), index.bit_length())
    rhs_work = estimate_product_work(get_max_bit_length(cone.rhs), 0)
    budget.charge_work(_CONE_WORK + dimension * (4 * entry_work + rhs_work))
    congruence = _find_congruence(cone)
    if not congruence or index > _MAX_DIRECT_INDEX:
        lattice = Lattice([1] * dimension, [0] * dimension, budget)
        yield from lattice.reset_basis([0] * dimension, cone.rows[1:])
        cone.rows[1:] = lattice.basis  # so that the subcones start from a nearly reduced basis
        short_vector = _select_short_vector(lattice.basis, index)
        if not congruence or index > sum(map(abs, short_vector)) + dimension * _CONE_OVERHEAD_INDEX:
            yield from budget.wait_and_charge(dimension * (_CONE_WORK + dimension**2 * entry_work))
            return _decompose_cone(cone, short_vector)
        yield index  # a lower bound on the work of the waves
    function = _build_generating_function(cone, congruence)
    yield from wave_sum.add_waves(list_divisors(index), function, 0)
    return []


def _sum_vertex_cones(vertices: Iterator[int | Vertex], budget: Budget) -> CountTask:
    """Return the total of the constant terms of the cones at ``vertices``."""
    wave_sum, progress = WaveSum(budget), 0
    for item in vertices:
        if isinstance(item, int):
            yield item
            continue
        stack = [(item.cone, _VERTEX_PROGRESS)]
        while stack:
            cone, cone_progress = stack.pop()
            if subcones := (yield from _add_or_decompose_cone(cone, wave_sum, budget)):
                stack += [(subcone, cone_progress // len(subcones) + 1) for subcone in subcones]
            else:
                # Extrapolate the remaining work, so that the portfolio can prefer other subsolvers.
                progress += cone_progress
                remaining = max(0, item.discovered_count * _VERTEX_PROGRESS - progress)
                yield wave_sum.work_used * remaining // progress
    return wave_sum.get_count()


def count_by_cones(
    problem: Problem, budget: Budget, perturbation_bits: int = _INITIAL_PERTURBATION_BITS
) -> CountTask:
    """Count the solutions of a problem whose LP relaxation is bounded."""
    polytope = yield from build_polytope(problem, budget)
    if not polytope:  # infeasible, or of dimension 0
        return int(polytope is not None)
    while True:
        vertices = iter_vertices(polytope, perturbation_bits, budget)
        try:
            return (yield from _sum_vertex_cones(vertices, budget))
        except NotGenericError:
            perturbation_bits *= 2


def _shift_bounds(bounds: Bounds, offsets: list[int]) -> list[int | None]:
    """Return ``bounds - offsets``; infinite bounds stay infinite."""
    return [None if bound is None else bound - offset for bound, offset in zip(bounds, offsets)]


def _build_untightened_problem(problem: Problem, presolved: PresolveResult) -> Problem:
    """Return the constraints of ``problem`` in the presolved variables, plus presolve's equations.

    Tightened bounds would cut off fractional vertices, and so create many more vertices.
    """
    offset, variable_indices = presolved.offset, presolved.variable_indices
    rows = [[row[i] for i in variable_indices] for row in problem.rows]
    activities = [sumprod(row, offset) for row in problem.rows]
    row_lower = _shift_bounds(problem.row_lower, activities)
    row_upper = _shift_bounds(problem.row_upper, activities)
    variable_lower = _shift_bounds(problem.variable_lower, offset)
    variable_upper = _shift_bounds(problem.variable_upper, offset)
    untightened = Problem(
        rows,
        row_lower,
        row_upper,
        [variable_lower[i] for i in variable_indices],
        [variable_upper[i] for i in variable_indices],
    )
    equations = {
        tuple(row) for row, lower, upper in zip(rows, row_lower, row_upper) if lower == upper
    }
    reduced = presolved.problem
    for row, lower, upper in zip(reduced.rows, reduced.row_lower, reduced.row_upper):
        if lower == upper and tuple(row) not in equations:
            untightened = untightened.add_row(row, lower, upper)
    return untightened


def count_by_barvinok(problem: Problem, presolved: PresolveResult, budget: Budget) -> CountTask:
    """Count the solutions of ``presolved.problem``, using the original bounds of ``problem``."""
    # The first work estimate is for a simplex, the polytope with the fewest vertices.
    yield _CONE_ENTRY_WORK * (presolved.problem.get_dimension() + 1) ** 3
    budget.charge_work(4 * estimate_matrix_pass_work(problem.rows, presolved.offset))
    return (yield from count_by_cones(_build_untightened_problem(problem, presolved), budget))
