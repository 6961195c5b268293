"""Branching on a reduced basis of the kernel lattice (Aardal, Hurkens and Lenstra).

Slack variables turn all rows into equations, whose integer solutions are a point plus a lattice.
The norm scales each variable by its range in the LP relaxation, so that the LP region is roughly a
ball. After basis reduction, the region is thin along the last basis vectors, and the search fixes
their coordinates first. An exact simplex gives the LP-feasible values of each coordinate. The first
coordinate needs no branching: its feasible values form a segment.
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from numgames.arithmetic.elimination import solve_by_elimination
from numgames.arithmetic.lattice import Lattice, estimate_reduction_work
from numgames.arithmetic.simplex import Simplex
from numgames.arithmetic.vectors import add_scaled, get_max_bit_length, round_quotient, sumprod
from numgames.diophantine.model.objective import Objective
from numgames.diophantine.model.problem import PresolvedProblem, Problem
from numgames.diophantine.model.search import SearchStream
from numgames.diophantine.model.segments import SolutionSegment, clip_to_segment
from numgames.diophantine.presolve.reductions import search_subproblem
from numgames.diophantine.subsolvers.systems.hyperplane_branching import (
    Hyperplane,
    iter_hyperplanes,
)
from numgames.diophantine.subsolvers.systems.schnorr_euchner import iter_points_in_ball
from numgames.diophantine.subsolvers.systems.slack_variables import search_with_slacks
from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_product_work
from numgames.runtime.streams import map_stream

_ENUMERATION_LLL_DELTA = 127  # Lattice.delta for Schnorr-Euchner enumeration: stronger reduction
_NODE_WORK = 250
_BOUND_TIGHTENING_WORK = 100  # to minimize and maximize one variable, per column


class _Node(NamedTuple):
    """The lattice points whose last coordinates are fixed to the same values."""

    point: list[int]  # the point whose free coordinates are zero
    offset: list[int]  # as Lattice.offset, with one entry per free coordinate
    relaxation: Simplex


def _branch_on_coordinates(
    lattice: Lattice, upper_bounds: list[int], objective: Objective | None, budget: Budget
) -> SearchStream:
    """Yield the lattice points ``x`` with ``0 <= x <= upper_bounds``."""
    basis, origin = lattice.basis, lattice.point
    # The point nearest the center is the most likely to be feasible, and needs no LP.
    if segment := clip_to_segment(origin, basis[0], upper_bounds):
        yield segment
    else:
        yield 0
    # The LP columns are the lattice coordinates, and the row activities are x - origin.
    infinite_bounds = [None] * len(basis)
    relaxation = Simplex(
        list(map(list, zip(*basis))),
        [*infinite_bounds, *[-x for x in origin]],
        [*infinite_bounds, *add_scaled(upper_bounds, -1, origin)],
        [0] * len(basis),
        budget,
    )
    if objective:
        relaxation.set_objective(
            {k: sumprod(objective.costs, vector) for k, vector in enumerate(basis)}
        )
        objective = objective.rescale(objective.costs, offset=-sumprod(objective.costs, origin))
    if not (yield from relaxation.solve(objective.get_cutoff_bound() if objective else None)):
        return
    bits = lattice.gram_determinants[-1].bit_length() + max(map(get_max_bit_length, basis))
    entry_work = estimate_product_work(bits, get_max_bit_length(upper_bounds))
    node_work = _NODE_WORK + 4 * len(origin) * entry_work
    # Invariant: each point not yet yielded is in node, or in a hyperplane that an iterator on the
    # stack has yet to yield.
    stack: list[tuple[_Node, Iterator[int | Hyperplane]]] = []
    node = _Node(origin, lattice.offset, relaxation)
    while True:
        if budget.charge_and_should_yield(node_work):
            yield 0
        if coordinate := len(node.offset) - 1:
            preferred_value = lattice.compute_nearest_plane(node.offset)
            if objective:
                preferred_value = round_quotient(*node.relaxation.get_value(coordinate))
            hyperplanes = iter_hyperplanes(node.relaxation, coordinate, preferred_value, objective)
            stack.append((node, hyperplanes))
        elif node.point != origin:
            if segment := clip_to_segment(node.point, basis[0], upper_bounds):
                yield segment
            else:
                yield 0
        while not isinstance(item := next(stack[-1][1], None), tuple):
            if item is not None:
                yield item
                continue
            stack.pop()
            if not stack:
                return
        parent, _ = stack[-1]
        value, child_relaxation = item
        node = _Node(*lattice.shift_point(parent.point, parent.offset, value), child_relaxation)


def _search_equations(
    problem: PresolvedProblem,
    objective: Objective | None,
    budget: Budget,
    *,
    use_elimination: bool = False,
    use_enumeration: bool = False,
) -> SearchStream:
    """Search a problem whose rows are all equations.

    ``use_elimination`` computes the kernel basis by elimination before reducing it.
    ``use_enumeration`` replaces LP-based branching with Schnorr-Euchner enumeration.
    """
    variable_count = problem.variable_count
    coefficient_bits = max(map(get_max_bit_length, problem.rows), default=0)
    yield estimate_reduction_work(variable_count, coefficient_bits)
    # Variables with large domains have short unit vectors, and reduction is fastest if they lead.
    order = sorted(range(variable_count), key=problem.upper_bounds.__getitem__, reverse=True)
    inverse_order = sorted(range(variable_count), key=order.__getitem__)
    rows = [[row[i] for i in order] for row in problem.rows]
    upper_bounds = [problem.upper_bounds[i] for i in order]
    bits = 2 * get_max_bit_length(upper_bounds)
    budget.charge_work(variable_count * (10 + len(rows) + estimate_product_work(bits, bits)))
    weights = [upper_bounds[0] ** 2 // upper**2 for upper in upper_bounds]
    lattice = Lattice(weights, upper_bounds, budget)
    if use_enumeration:
        lattice.delta = _ENUMERATION_LLL_DELTA
    if use_elimination:
        coset = yield from solve_by_elimination(rows, problem.row_lower, variable_count, budget)
        if coset is None:
            return
        yield from lattice.reset_basis(*coset)
    else:
        for row, rhs in zip(rows, problem.row_lower):
            if not (yield from lattice.add_equation(row, rhs)):
                return
    if objective:
        objective = objective.rescale([objective.costs[i] for i in order])
    basis = lattice.basis or [[0] * variable_count]

    def clip_line_through(point: list[int]) -> SolutionSegment | None:
        return clip_to_segment(point, basis[0], upper_bounds)

    def restore_variable_order(segment: SolutionSegment) -> SolutionSegment:
        return SolutionSegment(
            [segment.start[k] for k in inverse_order],
            [segment.direction[k] for k in inverse_order],
            segment.solution_count,
        )

    segments: SearchStream
    if len(basis) == 1:
        segments = map_stream(clip_line_through, [lattice.point])
    elif use_enumeration:
        points = iter_points_in_ball(lattice, weights, upper_bounds, budget)
        segments = map_stream(clip_line_through, points)
    else:
        segments = _branch_on_coordinates(lattice, upper_bounds, objective, budget)
    yield from map_stream(restore_variable_order, segments)


def search_eliminated_lattice(
    problem: PresolvedProblem, objective: Objective | None, budget: Budget
) -> SearchStream:
    """Branch on a basis from elimination, without bound tightening: fast but less robust."""
    search = partial(_search_equations, use_elimination=True)
    return search_with_slacks(search, problem, objective, budget)


def search_schnorr_euchner(
    problem: PresolvedProblem, objective: Objective | None, budget: Budget
) -> SearchStream:
    """Reduce the basis strongly, and enumerate the ball that circumscribes the variable bounds."""
    search = partial(_search_equations, use_enumeration=True)
    return search_with_slacks(search, problem, objective, budget)


def search_lattice(
    problem: PresolvedProblem, objective: Objective | None, budget: Budget
) -> SearchStream:
    """Tighten each variable and row bound by solving an LP, then branch on a reduced basis."""
    variable_count = problem.variable_count
    yield variable_count**2 * (_BOUND_TIGHTENING_WORK + 10 * len(problem.rows))
    relaxation = problem.build_lp_relaxation(None, budget)
    lower = [0] * variable_count + problem.row_lower
    upper = problem.upper_bounds + problem.row_upper
    for variable in range(len(lower)):
        for bounds, sign in ((lower, 1), (upper, -1)):
            if lower[variable] < upper[variable]:
                if (bound := (yield from relaxation.compute_extreme_value(variable, sign))) is None:
                    return
                bounds[variable] = bound
        if lower[variable] > upper[variable]:
            return
        yield 0
    tightened = Problem(
        problem.rows,
        lower[variable_count:],
        upper[variable_count:],
        lower[:variable_count],
        upper[:variable_count],
    )
    search = partial(search_with_slacks, _search_equations)
    yield from search_subproblem(search, tightened, objective, budget)
