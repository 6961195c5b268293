import itertools
import random
from fractions import Fraction
from math import sumprod

import pytest

from numgames.arithmetic.elimination import solve_by_elimination
from numgames.arithmetic.lattice import Lattice
from numgames.runtime.budget import Budget
from numgames.runtime.streams import run_to_completion


def iter_gram_schmidt(vectors, weights):
    """Yield the Gram-Schmidt coefficients and squared norm of each orthogonalized vector."""
    directions = []
    for vector in vectors:
        weighted = [w * x for w, x in zip(weights, vector)]
        coefficients = [
            Fraction(sumprod(weighted, d), squared_norm) for d, squared_norm in directions
        ]
        for coefficient, (direction, _) in zip(coefficients, directions):
            vector = [x - coefficient * d for x, d in zip(vector, direction)]
        directions.append((vector, sumprod(weights, [x * x for x in vector])))
        yield coefficients, directions[-1][1]


@pytest.mark.parametrize("seed", range(150))
@pytest.mark.parametrize("by_elimination", [False, True])
def test_basis_is_lll_reduced_and_point_is_size_reduced(by_elimination, seed):
    rng, budget = random.Random(seed), Budget(None)
    variable_count, max_coefficient = rng.randint(1, 7), rng.choice([1, 30, 10**12])
    rows = [
        [rng.randint(-max_coefficient, max_coefficient) for _ in range(variable_count)]
        for _ in range(rng.randint(0, 2))
    ]
    weights, doubled_center, x = (
        [rng.randint(1, 99) for _ in range(variable_count)] for _ in range(3)
    )
    weights.sort()  # without equations LLL does not run, so the initial basis must be reduced
    rhs = [sumprod(row, x) for row in rows]
    lattice = Lattice(weights, doubled_center, budget)
    if by_elimination:
        run_to_completion(
            lattice.reset_basis(
                *run_to_completion(solve_by_elimination(rows, rhs, variable_count, budget), budget)
            ),
            budget,
        )
    else:
        assert all(
            run_to_completion(lattice.add_equation(*equation), budget)
            for equation in zip(rows, rhs)
        )
    assert [sumprod(row, lattice.point) for row in rows] == rhs
    assert all(sumprod(row, vector) == 0 for row in rows for vector in lattice.basis)

    offset = [Fraction(2 * p - c, 2) for p, c in zip(lattice.point, doubled_center)]
    difference = [a - p for a, p in zip(x, lattice.point)]
    *reduced, (offset_coefficients, _) = iter_gram_schmidt([*lattice.basis, offset], weights)
    assert list(iter_gram_schmidt([*lattice.basis, difference], weights))[-1][1] == 0
    assert [
        Fraction(o, 2 * v) for o, v in zip(lattice.offset, lattice.gram_determinants[1:])
    ] == offset_coefficients
    assert all(2 * abs(coefficient) <= 1 for coefficient in offset_coefficients)
    for (_, previous_norm), (coefficients, squared_norm) in itertools.pairwise(reduced):
        assert all(2 * abs(coefficient) <= 1 for coefficient in coefficients)
        assert squared_norm >= (Fraction(7, 8) - coefficients[-1] ** 2) * previous_norm
