"""Vertex enumeration: the solutions as the integer points of a simple polytope, and its cones.

The integer solutions of the equations are a point plus a lattice. In lattice coordinates, each
variable bound and each row bound is an inequality with integer coefficients. Relaxing each
right-hand side by its own fraction below 1 adds no integer point. For almost all such perturbations
the polytope is empty or full-dimensional, and each vertex is on as many facets as the dimension.
So each vertex cone is simplicial, and one pivot follows each of its edges.
"""

from collections.abc import Iterator
from math import gcd
from random import Random
from typing import NamedTuple

from numgames.arithmetic.elimination import solve_by_elimination
from numgames.arithmetic.simplex import Simplex
from numgames.arithmetic.vectors import get_max_bit_length, sumprod
from numgames.diophantine.model.problem import Problem
from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_integer_bytes, estimate_product_work
from numgames.runtime.streams import Task

_ROW_WORK = 8
_VERTEX_WORK = 60

# The inequalities sumprod(normal, t) >= rhs, as a mapping from normal to rhs.
type Polytope = dict[tuple[int, ...], int]


class NotGenericError(Exception):
    """The perturbation leaves a degenerate vertex, or the direction is orthogonal to an edge."""


class Cone:
    """The points ``t`` with ``sumprod(normals[j], t) >= rhs[j] / denominator`` for each ``j``.

    The normals are not stored, but ``index`` is the absolute value of their determinant. Each of
    ``rows`` is ``index`` times the coordinates of a vector in the basis of the normals. The first
    vector is the generic direction, and the others are a basis of the integer lattice. ``sign`` is
    the coefficient of the cone in a signed decomposition.
    """

    def __init__(
        self, sign: int, index: int, rows: list[list[int]], rhs: list[int], denominator: int
    ) -> None:
        self.sign, self.index, self.rows = sign, index, rows
        self.rhs, self.denominator = rhs, denominator


class Vertex(NamedTuple):
    """The cone at a vertex, and the number of vertices discovered so far."""

    cone: Cone
    discovered_count: int


def pivot_rows(
    rows: list[list[int]], determinant: int, entering: list[int], column: int
) -> list[list[int]]:
    """Return ``rows`` in the basis in which the vector ``entering`` replaces normal ``column``.

    The determinant becomes ``abs(entering[column])``. All entries are minors, so each division is
    exact (Bareiss).
    """
    sign, pivot = 1 if entering[column] > 0 else -1, abs(entering[column])
    result = []
    for row in rows:
        multiplier = sign * row[column]
        if multiplier or pivot != determinant:
            row = [(pivot * x - multiplier * y) // determinant for x, y in zip(row, entering)]
            row[column] = multiplier
        result.append(row)
    return result


def _build_lp(normals: list[list[int]], rhs: list[int], budget: Budget) -> Simplex:
    """Return the unsolved feasibility LP ``normals @ t >= rhs``, with free variables ``t``."""
    dimension = len(normals[0])
    infinite_bounds: list[int | None] = [None] * dimension
    lower, upper = [*infinite_bounds, *rhs], infinite_bounds + [None] * len(rhs)
    return Simplex(normals, lower, upper, [0] * dimension, budget)


def _remove_redundant_inequalities(polytope: Polytope, budget: Budget) -> Task[Polytope | None]:
    """Remove each inequality that the others imply; return ``None`` if the LP is infeasible.

    After perturbation, a redundant inequality could create many more vertices.
    """
    if not (yield from _build_lp([*map(list, polytope)], [*polytope.values()], budget).solve()):
        return None
    for normal in list(polytope):
        rhs = polytope.pop(normal)
        normals = [*map(list, polytope), [-x for x in normal]]
        if (yield from _build_lp(normals, [*polytope.values(), 1 - rhs], budget).solve()):
            polytope[normal] = rhs
        yield 0
    return polytope


def build_polytope(problem: Problem, budget: Budget) -> Task[Polytope | None]:
    """Return the inequalities in lattice coordinates, or ``None`` if infeasibility is detected."""
    rows, variable_count = problem.rows, problem.variable_count
    equations = problem.list_equations()
    coset = yield from solve_by_elimination(
        [row for row, _ in equations], [rhs for _, rhs in equations], variable_count, budget
    )
    if coset is None:
        return None
    point, basis = coset
    bits = get_max_bit_length(point) + max(map(get_max_bit_length, [*rows, *basis]), default=0)
    yield from budget.wait_and_charge(
        (len(rows) + 4) * variable_count * (len(basis) + 3) * estimate_product_work(bits, bits)
    )
    # Each variable and each row activity, as an affine form in the lattice coordinates.
    forms = [([vector[i] for vector in basis], point[i]) for i in range(variable_count)]
    forms += [([sumprod(row, vector) for vector in basis], sumprod(row, point)) for row in rows]
    lower_bounds = [*problem.variable_lower, *problem.row_lower]
    upper_bounds = [*problem.variable_upper, *problem.row_upper]
    polytope: Polytope = {}
    for (coefficients, constant), lower, upper in zip(forms, lower_bounds, upper_bounds):
        divisor = gcd(*coefficients)
        for sign, bound in ((1, lower), (-1, upper)):
            if bound is None:
                continue
            if divisor:
                normal = tuple(sign * c // divisor for c in coefficients)
                rhs = -(sign * (constant - bound) // divisor)
                polytope[normal] = max(rhs, polytope.get(normal, rhs))
            elif sign * constant < sign * bound:
                return None
    if len(polytope) > 2 * len(basis):
        return (yield from _remove_redundant_inequalities(polytope, budget))
    return polytope


class _Tableau:
    """Affine functions, scaled by ``determinant``, in terms of the slacks of the nonbasic facets.

    A row has the coefficients and then the constant. The first rows are the slacks of the basic
    facets, and the others are ``Cone.rows``. ``nonbasic`` and ``basic`` contain facet indices; the
    nonbasic facets are those that are tight at the vertex.
    """

    def __init__(
        self, rows: list[list[int]], determinant: int, nonbasic: list[int], basic: list[int]
    ) -> None:
        self.rows, self.determinant, self.nonbasic, self.basic = rows, determinant, nonbasic, basic

    def create_pivoted(self, row_index: int, column: int) -> _Tableau:
        """Return the tableau with ``basic[row_index]`` and ``nonbasic[column]`` exchanged."""
        rows, nonbasic, basic = self.rows[:], self.nonbasic[:], self.basic[:]
        pivot_row = rows[row_index]
        rows[row_index] = [0] * len(pivot_row)
        rows[row_index][column] = self.determinant
        nonbasic[column], basic[row_index] = basic[row_index], nonbasic[column]
        rows = pivot_rows(rows, self.determinant, pivot_row, column)
        return _Tableau(rows, abs(pivot_row[column]), nonbasic, basic)

    def run_ratio_test(self, column: int) -> int:
        """Return the row whose slack first reaches zero as that of ``nonbasic[column]`` grows."""
        best_index, best_slack, best_coefficient = 0, 1, 0
        for row_index, row in zip(range(len(self.basic)), self.rows):
            if row[column] < 0 and row[-1] * best_coefficient > best_slack * row[column]:
                best_index, best_slack, best_coefficient = row_index, row[-1], row[column]
        return best_index

    def estimate_pivot_resources(self, rhs_bits: int) -> tuple[int, int]:
        """Return the work and the bytes of one pivot, for constants of ``rhs_bits`` bits."""
        dimension, entry_bits = len(self.nonbasic), self.determinant.bit_length()
        row_work = dimension * estimate_product_work(entry_bits, entry_bits)
        row_work += _ROW_WORK + estimate_product_work(rhs_bits, entry_bits)
        row_bytes = (dimension + 2) * estimate_integer_bytes(entry_bits)
        row_bytes += estimate_integer_bytes(rhs_bits)
        return _VERTEX_WORK + len(self.rows) * row_work, len(self.rows) * row_bytes

    def build_cone(self, rhs: list[int], fraction_bits: int) -> Cone:
        """Return the cone of the nonbasic facets; ``rhs`` is scaled by ``2**fraction_bits``."""
        rows = [row[:-1] for row in self.rows[len(self.basic) :]]
        cone_rhs = [rhs[facet] * self.determinant for facet in self.nonbasic]
        return Cone(1, self.determinant, rows, cone_rhs, self.determinant << fraction_bits)


def _find_initial_vertex(
    normals: list[list[int]], rhs: list[int], direction: list[int], budget: Budget
) -> Task[_Tableau | None]:
    """Return the tableau at some vertex, or ``None`` if the polytope is empty."""
    dimension, facet_count = len(direction), len(rhs)
    lp = _build_lp(normals, rhs, budget)
    if not (yield from lp.solve()):
        return None
    activities = [lp.get_value(dimension + facet) for facet in range(facet_count)]
    tight_facets = [
        facet
        for facet, (numerator, denominator) in enumerate(activities)
        if numerator == rhs[facet] * denominator
    ]
    if len(tight_facets) > dimension:
        raise NotGenericError
    # The coordinates start as the nonbasic variables, marked -1. After each is pivoted out, its row
    # moves to the end, so that these rows form the lattice basis in Cone.rows.
    slack_rows = [[*normal, -bound] for normal, bound in zip(normals, rhs)]
    rows = [*slack_rows, [*direction, 0]]
    tableau = _Tableau(rows, 1, [-1] * dimension, list(range(facet_count)))
    rhs_bits = get_max_bit_length(rhs)
    for facet in tight_facets:
        yield from budget.wait_and_charge(*tableau.estimate_pivot_resources(rhs_bits))
        row_index = tableau.basic.index(facet)
        row = tableau.rows[row_index]
        column = next(j for j in range(dimension) if tableau.nonbasic[j] < 0 and row[j])
        tableau = tableau.create_pivoted(row_index, column)
        del tableau.basic[row_index]
        tableau.rows.append(tableau.rows.pop(row_index))
    return tableau


def iter_vertices(
    polytope: Polytope, perturbation_bits: int, budget: Budget
) -> Iterator[int | Vertex]:
    """Yield each vertex of the perturbed ``polytope``, which must be bounded.

    The perturbations and the direction have ``perturbation_bits`` bits, and are deterministic.
    """
    rng = Random(perturbation_bits)
    normals = list(map(list, polytope))
    rhs = [
        (bound << perturbation_bits) - rng.getrandbits(perturbation_bits)
        for bound in polytope.values()
    ]
    midpoint = 1 << perturbation_bits - 1
    direction = [rng.getrandbits(perturbation_bits) - midpoint for _ in normals[0]]
    tableau = yield from _find_initial_vertex(normals, rhs, direction, budget)
    if tableau is None:
        return
    key = sum(1 << facet for facet in tableau.nonbasic)  # the bitset of the vertex's tight facets
    discovered = {key}
    # Each discovered but unvisited vertex: its key, an adjacent tableau, and the pivot from there.
    stack: list[tuple[int, _Tableau, int, int]] = []
    rhs_bits, key_bytes = get_max_bit_length(rhs), 2 * estimate_integer_bytes(len(rhs))
    while True:
        work, tableau_bytes = tableau.estimate_pivot_resources(rhs_bits)
        memory_bytes = len(stack) * tableau_bytes + len(discovered) * key_bytes
        yield from budget.wait_and_charge(work, memory_bytes)
        if 0 in [row[-1] for row in tableau.rows[: len(tableau.basic)]]:
            raise NotGenericError
        for column, facet in enumerate(tableau.nonbasic):
            row_index = tableau.run_ratio_test(column)
            if (neighbor := key ^ 1 << facet ^ 1 << tableau.basic[row_index]) not in discovered:
                discovered.add(neighbor)
                stack.append((neighbor, tableau, row_index, column))
        yield Vertex(tableau.build_cone(rhs, perturbation_bits), len(discovered))
        if not stack:
            return
        key, tableau, row_index, column = stack.pop()
        tableau = tableau.create_pivoted(row_index, column)
