"""The general solution of a linear system: a particular solution and a lattice basis."""

from typing import NamedTuple

from numgames.arithmetic.bezout import compute_bezout
from numgames.arithmetic.lattice import Lattice, estimate_reduction_work
from numgames.arithmetic.vectors import add_scaled, get_max_bit_length, sumprod
from numgames.diophantine.model.problem import Problem
from numgames.diophantine.subsolvers.knapsack.two_variables import (
    compute_solution_line,
    is_two_variable_equation,
)
from numgames.errors import format_integer
from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_product_work
from numgames.runtime.streams import Task


class GeneralSolution(NamedTuple):
    """Every integer solution, each once: ``particular`` plus integer multiples of the ``basis``.

    >>> from numgames import diophantine_general
    >>> (x, y), [(dx, dy)] = diophantine_general([3, 5], 7)
    >>> {3 * (x + t * dx) + 5 * (y + t * dy) for t in range(-9, 9)}
    {7}
    """

    particular: tuple[int, ...]
    basis: tuple[tuple[int, ...], ...]

    def __repr__(self) -> str:
        """Return the fields, with long integers abbreviated if any is too long for ``repr``."""
        try:
            particular, basis = repr(self.particular), repr(self.basis)
        except ValueError:  # an integer exceeds sys.get_int_max_str_digits()
            particular = _format_vector(self.particular)
            basis = _format_tuple(list(map(_format_vector, self.basis)))
        return f"{type(self).__name__}(particular={particular}, basis={basis})"


# help() shows only these assignments, not a string below a field.
GeneralSolution.particular.__doc__ = "A solution near zero."
GeneralSolution.basis.__doc__ = (
    "Short, independent solutions for a target of zero; none if the solution is unique."
)


def _format_tuple(items: list[str]) -> str:
    """Return the tuple literal of already formatted ``items``."""
    return f"({items[0]},)" if len(items) == 1 else f"({', '.join(items)})"


def _format_vector(vector: tuple[int, ...]) -> str:
    """Return ``vector`` as a tuple literal, with long integers abbreviated."""
    return _format_tuple(list(map(format_integer, vector)))


def _solve_congruences(
    problem: Problem, variable_count: int, budget: Budget
) -> tuple[list[int], list[list[int]]] | None:
    """Return a solution of the congruence rows and an unreduced basis, or ``None`` if infeasible.

    A congruence row has ``-modulus`` in an auxiliary column, at ``variable_count`` or later.
    """
    point = [0] * variable_count
    basis = [[int(i == j) for j in range(variable_count)] for i in range(variable_count)]
    for row, rhs in zip(problem.rows, problem.row_lower):
        if not (modulus := -sum(row[variable_count:])):
            continue
        row = row[:variable_count]
        # Invariant, modulo modulus: row @ gcd_vector == divisor, and row @ basis[j] == 0 for j < i.
        gcd_vector, divisor = [0] * variable_count, modulus
        for i, vector in enumerate(basis):
            vector_bits = get_max_bit_length(gcd_vector + vector)
            work = variable_count * estimate_product_work(modulus.bit_length(), vector_bits)
            budget.charge_work(work)
            if residue := sumprod(row, vector) % modulus:
                budget.charge_work(4 * work)
                new_divisor, u, v = compute_bezout(divisor, residue, budget)
                scaled_vector = [divisor // new_divisor * x for x in vector]
                basis[i] = add_scaled(scaled_vector, -(residue // new_divisor), gcd_vector)
                gcd_vector = add_scaled([u * x for x in gcd_vector], v, vector)
                divisor = new_divisor
        multiplier, remainder = divmod(((rhs or 0) - sumprod(row, point)) % modulus, divisor)
        if remainder:
            return None
        point = add_scaled(point, multiplier, gcd_vector)
    return point, basis


def compute_general_solution(
    problem: Problem, variable_count: int, budget: Budget
) -> Task[GeneralSolution | None]:
    """Solve the equations and congruences of ``problem``, ignoring the variable bounds.

    Columns from ``variable_count`` on are auxiliary variables. Return ``None`` if infeasible.
    """
    equations = [
        (row[:variable_count], rhs or 0)
        for row, rhs in zip(problem.rows, problem.row_lower)
        if not any(row[variable_count:])
    ]
    lattice = Lattice([1] * variable_count, [0] * variable_count, budget)
    if equations and variable_count == 2 and is_two_variable_equation(problem):
        [((a, b), rhs)] = equations
        if (solution_line := compute_solution_line(a, b, rhs, budget)) is None:
            return None
        point, direction = solution_line
        yield from lattice.reset_basis(point, [direction])
    else:
        coefficient_bits = max([get_max_bit_length(row) for row, _ in equations], default=0)
        budget.require_resources(estimate_reduction_work(variable_count, coefficient_bits))
        if len(equations) < len(problem.rows):
            if (coset := _solve_congruences(problem, variable_count, budget)) is None:
                return None
            yield from lattice.reset_basis(*coset)
        for row, rhs in equations:
            if not (yield from lattice.add_equation(row, rhs)):
                return None
    # The first nonzero entry of each basis vector is made positive.
    basis = [max(vector, [-x for x in vector]) for vector in lattice.basis]
    return GeneralSolution(tuple(lattice.point), tuple(map(tuple, basis)))
