"""The integer solutions of a linear system, by unimodular elimination without basis reduction.

For small coefficients this is several times faster than the interleaved LLL reduction in
lattice.py. For large coefficients it suffers from intermediate coefficient growth.
"""

from numgames.arithmetic.vectors import add_scaled, get_max_bit_length, round_quotient
from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_product_work
from numgames.runtime.streams import Task

_WORK_PER_VECTOR = 8


def extract_pivot(vectors: list[list[int]], column: int, budget: Budget) -> Task[list[int] | None]:
    """Run Euclid's algorithm on ``vectors`` until at most one is non-zero in ``column``.

    Remove that pivot from ``vectors`` and return it, or return ``None`` if the column is zero.
    """
    active = [vector for vector in vectors if vector[column]]
    vectors[:] = [vector for vector in vectors if not vector[column]]
    while len(active) > 1:
        pivot, *others = sorted(active, key=lambda vector: abs(vector[column]))
        quotient_bits = others[-1][column].bit_length() - pivot[column].bit_length()
        entry_work = estimate_product_work(get_max_bit_length(pivot), quotient_bits)
        vector_work = _WORK_PER_VECTOR + len(pivot) * entry_work
        yield from budget.wait_and_charge(len(active) * vector_work)
        active = [pivot]
        for vector in others:
            reduced = add_scaled(vector, -round_quotient(vector[column], pivot[column]), pivot)
            (active if reduced[column] else vectors).append(reduced)
    return active[0] if active else None


def solve_by_elimination(
    rows: list[list[int]], rhs: list[int], variable_count: int, budget: Budget
) -> Task[tuple[list[int], list[list[int]]] | None]:
    """Return an integer solution of ``rows @ x == rhs`` and a kernel basis, or ``None``."""
    # Each vector is augmented with its activity in every unprocessed row, in reverse row order.
    # The point is augmented with its residuals, activity - rhs.
    basis = [
        [0] * i + [1] + [0] * (variable_count - i - 1) + [row[i] for row in rows[::-1]]
        for i in range(variable_count)
    ]
    point = [0] * variable_count + [-value for value in rhs[::-1]]
    for _ in rows:
        if pivot := (yield from extract_pivot(basis, -1, budget)):
            entry_work = estimate_product_work(get_max_bit_length(pivot), point[-1].bit_length())
            budget.charge_work(len(point) * entry_work)
            point = add_scaled(point, -(point[-1] // pivot[-1]), pivot)
        if point.pop():
            return None
        for vector in basis:
            vector.pop()
    return point, basis
