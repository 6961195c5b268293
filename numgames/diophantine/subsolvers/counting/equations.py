"""The equality form of a problem, for the subsolvers that expand a generating function."""

from itertools import compress
from operator import mul
from typing import NamedTuple

from numgames.arithmetic.vectors import sumprod
from numgames.diophantine.model.problem import PresolvedProblem
from numgames.diophantine.presolve.congruences import Congruence
from numgames.diophantine.presolve.modulus_columns import ModulusColumns, list_other_columns


class Equations(NamedTuple):
    """The system ``rows @ y == rhs`` with ``0 <= y <= upper_bounds``. Row 0 is non-negative."""

    rows: list[list[int]]
    rhs: list[int]
    upper_bounds: list[int]


def convert_to_equations(problem: PresolvedProblem, unsorted_count: int = 0) -> Equations:
    """Add slack variables, and sort the rows by descending width of their activity range.

    The last ``unsorted_count`` rows stay last.
    """
    variable_count = problem.variable_count
    with_slacks = problem.add_slack_variables()
    rows, upper_bounds = with_slacks.rows, with_slacks.upper_bounds
    if len(rows) > 1 and problem.row_lower != problem.row_upper:
        # Each slack follows the last variable of its row, so that sparse rows are completed early.
        sort_keys = list(range(variable_count))
        sort_keys += [
            max(compress(range(variable_count), row))
            for row, lower, upper in zip(problem.rows, problem.row_lower, problem.row_upper)
            if lower < upper
        ]
        order = sorted(range(len(upper_bounds)), key=sort_keys.__getitem__)
        rows = [[row[i] for i in order] for row in rows]
        upper_bounds = [upper_bounds[i] for i in order]
    equations, sorted_count = list(zip(rows, problem.row_upper)), len(rows) - unsorted_count
    equations[:sorted_count] = sorted(
        equations[:sorted_count],
        key=lambda equation: -sumprod(list(map(abs, equation[0])), upper_bounds),
    )
    # A table has first_rhs + 1 entries, so a dense row is negated if that makes it shorter.
    first_row, first_rhs = equations[0]
    is_dense = len(first_row) - first_row.count(0) >= variable_count
    if is_dense and 2 * first_rhs > sumprod(first_row, upper_bounds):
        equations[0] = [-c for c in first_row], -first_rhs
    # A variable with a negative coefficient in row 0 is complemented: y becomes upper_bound - y.
    is_complemented = [c < 0 for c in equations[0][0]]
    return Equations(
        [[-c if flip else c for c, flip in zip(row, is_complemented)] for row, _ in equations],
        [
            rhs - sum(compress(map(mul, row, upper_bounds), is_complemented))
            for row, rhs in equations
        ],
        upper_bounds,
    )


def separate_congruences(
    problem: PresolvedProblem, modulus_columns: ModulusColumns
) -> tuple[Equations, list[Congruence]]:
    """Return the other rows as equations, and the congruences, both without ``modulus_columns``."""
    columns = list_other_columns(problem, modulus_columns)
    constraints = [
        ([row[i] for i in columns], lower, upper)
        for row, lower, upper in zip(problem.rows, problem.row_lower, problem.row_upper)
    ]
    ordered = [each for index, each in enumerate(constraints) if index not in modulus_columns]
    ordered = ordered or [([0] * len(columns), 0, 0)]
    equation_count = len(ordered)
    ordered += [constraints[index] for index in modulus_columns]
    rows, row_lower, row_upper = map(list, zip(*ordered))
    reduced = PresolvedProblem(
        rows, row_lower, row_upper, [problem.upper_bounds[i] for i in columns]
    )
    rows, rhs, upper_bounds = convert_to_equations(reduced, len(modulus_columns))
    congruences = [
        Congruence([*rows[new_index], rhs[new_index]], abs(problem.rows[row_index][column]))
        for new_index, (row_index, column) in enumerate(modulus_columns.items(), equation_count)
    ]
    return Equations(rows[:equation_count], rhs[:equation_count], upper_bounds), congruences
