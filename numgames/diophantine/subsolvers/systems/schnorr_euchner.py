"""Schnorr-Euchner enumeration of the lattice points in the ball around the variable bounds.

For binary variables, all solutions lie on the boundary of the ball, so the distance prunes nearly
as well as an LP for far less work. Coordinates are fixed from the last basis vector to the first.
Each adds a square to the squared distance from the center, so a node outside the ball is pruned.

The partial squared distance of a solution usually grows linearly with the depth. So early passes
use linear pruning (Gama, Nguyen and Regev) with growing bounds, and the last pass is exhaustive.
"""

from collections.abc import Iterator
from operator import mul

from numgames.arithmetic.lattice import Lattice
from numgames.arithmetic.vectors import add_scaled, sumprod
from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_product_work
from numgames.runtime.streams import map_stream

_FRACTION_BITS = 32  # of the fixed-point squared distances; they round down, so no point is lost
_NODE_WORK = 20


def _run_enumeration_pass(
    lattice: Lattice, bounds: list[int], previous_bounds: list[int], budget: Budget
) -> Iterator[int | list[int]]:
    """Yield the coordinate vectors that satisfy ``bounds`` but not ``previous_bounds``.

    Both limit the partial squared distance at each depth. Depth 0 is the last basis vector.
    A yielded vector is indexed by depth, and omits the coordinate of the first basis vector.
    """
    determinants, rank = lattice.gram_determinants, len(lattice.basis)
    basis_indices = range(rank - 1, -1, -1)
    # These four lists are indexed by depth.
    gram_schmidt_rows = [
        [2 * lattice.lambdas[k][j] for k in range(rank - 1, j, -1)] for j in basis_indices
    ]
    offsets = lattice.offset[::-1]
    strides = [2 * determinants[j + 1] for j in basis_indices]
    denominators = [determinants[j] * determinants[j + 1] for j in basis_indices]
    bits = determinants[-1].bit_length()
    node_work = _NODE_WORK + (rank // 2 + 8) * estimate_product_work(bits, bits)
    coordinates = [0] * rank
    # An entry is a depth, a coordinate value, the zigzag step to the next value, the offset from
    # the center, the parent's squared distance, and whether the previous pass visited the parent.
    stack: list[tuple[int, int, int, int, int, bool]] = []

    def push_nearest_value(depth: int, parent_distance: int, was_visited: bool) -> None:
        offset = sum(map(mul, gram_schmidt_rows[depth], coordinates), offsets[depth])
        stride = strides[depth]
        value = (stride - 2 * offset) // (2 * stride)
        offset += value * stride
        stack.append((depth, value, 1 if offset < 0 else -1, offset, parent_distance, was_visited))

    push_nearest_value(0, 0, True)
    while stack:
        depth, value, step, offset, parent_distance, was_visited = stack.pop()
        distance = parent_distance + (offset * offset << _FRACTION_BITS) // denominators[depth]
        if distance > bounds[depth]:
            continue  # values are tried outward from the center, so the siblings also exceed it
        if depth == rank - 1:
            if not was_visited or distance > previous_bounds[depth]:
                yield coordinates[:depth]
            continue
        coordinates[depth] = value
        next_step = -step - (1 if step > 0 else -1)
        next_offset = offset + step * strides[depth]
        stack.append((depth, value + step, next_step, next_offset, parent_distance, was_visited))
        push_nearest_value(depth + 1, distance, was_visited and distance <= previous_bounds[depth])
        if budget.charge_and_should_yield(node_work):
            yield 0


def iter_points_in_ball(
    lattice: Lattice, weights: list[int], upper_bounds: list[int], budget: Budget
) -> Iterator[int | list[int]]:
    """Yield one point of each line along the first basis vector that may contain a solution."""
    determinants, rank = lattice.gram_determinants, len(lattice.basis)
    # Distances are doubled, so that the center is integral, and are measured within the affine
    # hull of the lattice.
    displacement = add_scaled([2 * x for x in lattice.point], -1, upper_bounds)
    square_differences = [upper * upper - x * x for upper, x in zip(upper_bounds, displacement)]
    squared_radius = sumprod(weights, square_differences) << _FRACTION_BITS
    for j, offset in enumerate(lattice.offset):
        denominator = determinants[j] * determinants[j + 1]
        squared_radius += (offset * offset << _FRACTION_BITS) // denominator + 1

    def compute_point(coordinates: list[int]) -> list[int]:
        budget.charge_work(_NODE_WORK + (rank - coordinates.count(0)) * len(upper_bounds))
        point = lattice.point
        for coordinate, vector in zip(coordinates, lattice.basis[::-1]):
            if coordinate:
                point = add_scaled(point, coordinate, vector)
        return point

    # Each pass shifts the linear bounding function by more levels, until it is constant.
    previous_bounds, shift = [-1] * rank, 0
    while previous_bounds[0] < squared_radius:
        bounds = [squared_radius * min(depth + 1 + shift, rank) // rank for depth in range(rank)]
        yield from budget.wait_and_charge(2 * rank * rank)
        coordinate_vectors = _run_enumeration_pass(lattice, bounds, previous_bounds, budget)
        yield from map_stream(compute_point, coordinate_vectors)
        previous_bounds = bounds
        shift = shift + 2 + shift // 2 if 3 * shift < rank else rank
