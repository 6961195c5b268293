"""Finite variable bounds for problems in which propagation leaves some bounds infinite.

If the LP relaxation is unbounded, there are either no integer solutions or infinitely many. The
proximity theorem of Cook, Gerards, Schrijver and Tardos says where to look: if there is an integer
solution, then one lies within ``n * delta`` of each LP solution in every coordinate, where
``delta`` bounds the subdeterminants. The same holds for optimal solutions.
"""

from math import isqrt
from typing import NamedTuple

from numgames.arithmetic.elimination import solve_by_elimination
from numgames.arithmetic.simplex import Simplex
from numgames.arithmetic.vectors import add_scaled, get_max_bit_length, sumprod
from numgames.diophantine.model.inequalities import build_sparse_inequalities, compute_min_activity
from numgames.diophantine.model.problem import Problem
from numgames.diophantine.model.rows import estimate_matrix_pass_work
from numgames.diophantine.model.segments import StepRange, clip_line
from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_product_work
from numgames.runtime.streams import Task


class UnboundedError(Exception):
    """The LP relaxation or its objective is unbounded. So is the problem, unless infeasible."""


class _SolutionLine(NamedTuple):
    """All solutions are ``point + t * direction``, for ``t`` in ``steps``; ``None`` is empty."""

    point: list[int]
    direction: list[int]
    steps: StepRange | None


def _list_all_bounds(problem: Problem) -> list[int | None]:
    row_bounds = [*problem.row_lower, *problem.row_upper]
    return [*row_bounds, *problem.variable_lower, *problem.variable_upper]


def _compute_proximity_radius(problem: Problem, budget: Budget) -> int:
    """Return more than ``n * delta``, with Hadamard's bound for ``delta``."""
    budget.charge_work(2 * estimate_matrix_pass_work(problem.rows, []))
    order = min(len(problem.rows), problem.variable_count)
    radius = problem.variable_count * (isqrt(order**order) + 1)
    row_maxima = sorted((max(map(abs, row)) for row in problem.rows), reverse=True)
    for row_maximum in row_maxima[:order]:
        budget.charge_work(estimate_product_work(radius.bit_length(), row_maximum.bit_length()))
        radius *= row_maximum or 1
    return radius + 1


def _compute_big_m(problem: Problem, budget: Budget) -> int:
    """Return a number above each coordinate of some point in every face, by Cramer's rule."""
    bound_bits = get_max_bit_length(_list_all_bounds(problem))
    return _compute_proximity_radius(problem, budget) << bound_bits


def _find_solution_line(problem: Problem, budget: Budget) -> Task[_SolutionLine | None]:
    """Return the solutions if the equations leave at most one dimension, and otherwise ``None``."""
    equations, variable_count = problem.list_equations(), problem.variable_count
    if len(equations) < max(variable_count - 1, 1):
        return None
    equation_rows, rhs = [row for row, _ in equations], [value for _, value in equations]
    general_solution = yield from solve_by_elimination(equation_rows, rhs, variable_count, budget)
    if general_solution is None:
        return _SolutionLine([], [], None)
    point, basis = general_solution
    if len(basis) > 1:
        return None
    direction = basis[0] if basis else [0] * variable_count
    budget.charge_work(4 * estimate_matrix_pass_work(problem.rows, point + direction))
    steps = clip_line(
        point + [sumprod(row, point) for row in problem.rows],
        direction + [sumprod(row, direction) for row in problem.rows],
        [*problem.variable_lower, *problem.row_lower],
        [*problem.variable_upper, *problem.row_upper],
    )
    return _SolutionLine(point, direction, steps if basis or steps is None else (0, 0))


def derive_enumeration_bounds(problem: Problem, budget: Budget) -> Task[Problem | None]:
    """Return the problem with finite bounds that keep every solution, or ``None`` if infeasible.

    :raises UnboundedError: if the LP relaxation is unbounded.
    """
    if line := (yield from _find_solution_line(problem, budget)):
        if line.steps is None:
            return None
        if None in line.steps:
            raise UnboundedError
        ends = [add_scaled(line.point, step or 0, line.direction) for step in line.steps]
        return problem.replace_variable_bounds(list(map(min, *ends)), list(map(max, *ends)))
    rows, big_m = problem.rows, _compute_big_m(problem, budget)
    lower = [-big_m if bound is None else bound for bound in problem.variable_lower]
    upper = [big_m if bound is None else bound for bound in problem.variable_upper]
    budget.charge_work(estimate_matrix_pass_work(rows, lower + upper))
    # Changing the LP's objective needs two bounds on every row. These ones can never bind.
    limits = [big_m * sum(map(abs, row)) for row in rows]
    row_lower = [-limit if b is None else b for b, limit in zip(problem.row_lower, limits)]
    row_upper = [limit if b is None else b for b, limit in zip(problem.row_upper, limits)]
    lp = Simplex(rows, lower + row_lower, upper + row_upper, [0] * len(lower), budget)
    sides = (problem.variable_lower, lower, 1), (problem.variable_upper, upper, -1)
    for original_bounds, derived_bounds, sign in sides:
        for index, original_bound in enumerate(original_bounds):
            if original_bound is None:
                if (extreme_value := (yield from lp.compute_extreme_value(index, sign))) is None:
                    return None
                if extreme_value == -sign * big_m:
                    raise UnboundedError
                derived_bounds[index] = extreme_value
    if any(map(int.__gt__, lower, upper)):
        return None
    return problem.replace_variable_bounds(lower, upper)


def _strengthen_by_dual_argument(problem: Problem, costs: list[int], budget: Budget) -> Problem:
    """Bound each variable of non-negative cost at the value that alone satisfies its rows.

    Those are the rows in which raising the variable helps. Raising it further improves nothing.
    """
    rows, lower, upper = problem.rows, problem.variable_lower, problem.variable_upper
    budget.charge_work(2 * estimate_matrix_pass_work(rows, _list_all_bounds(problem)))
    max_increases = {
        index: 0
        for index, cost in enumerate(costs)
        if cost >= 0 and upper[index] is None and lower[index] is not None
    }
    for row, rhs in build_sparse_inequalities(rows, problem.row_lower, problem.row_upper, budget):
        budget.charge_work(3 * len(row))
        max_activity = compute_min_activity(row, upper, lower)
        for index, coefficient in row:
            if coefficient < 0 and index in max_increases:
                if max_activity is None:
                    del max_increases[index]
                else:
                    increase = -((max_activity - rhs) // coefficient)
                    max_increases[index] = max(max_increases[index], increase)
    strengthened_upper = list(upper)
    for index, increase in max_increases.items():
        strengthened_upper[index] = (lower[index] or 0) + increase
    return problem.replace_variable_bounds(lower, strengthened_upper)


def _minimize_on_line(line: _SolutionLine, steps: StepRange, costs: list[int]) -> list[int]:
    first_step, last_step = steps
    slope = sumprod(costs, line.direction)
    step = last_step if slope < 0 or (slope == 0 and first_step is None) else first_step
    if step is None and slope:
        raise UnboundedError
    return add_scaled(line.point, step or 0, line.direction)


def derive_optimality_bounds(
    costs: list[int], problem: Problem, budget: Budget
) -> Task[Problem | None]:
    """Return the problem with finite bounds that keep an optimum, or ``None`` if infeasible.

    With zero costs, the bounds keep some solution.

    :raises UnboundedError: if the objective is unbounded over the LP relaxation.
    """
    problem = _strengthen_by_dual_argument(problem, costs, budget)
    if problem.has_finite_bounds():
        return problem
    if line := (yield from _find_solution_line(problem, budget)):
        if line.steps is None:
            return None
        optimum = _minimize_on_line(line, line.steps, costs)
        return problem.replace_variable_bounds(optimum, optimum)
    # Replace each infinite bound in an improving direction with big_m. If the LP optimum has a
    # non-zero reduced cost at such a bound, the LP is unbounded.
    lower, upper = problem.variable_lower, problem.variable_upper
    big_m_indices = {
        i for i, cost in enumerate(costs) if cost and (lower if cost > 0 else upper)[i] is None
    }
    big_m = _compute_big_m(problem, budget) if big_m_indices else 0
    lp_lower, lp_upper = [*lower, *problem.row_lower], [*upper, *problem.row_upper]
    for index in big_m_indices:
        if costs[index] > 0:
            lp_lower[index] = -big_m
        else:
            lp_upper[index] = big_m
    lp = Simplex(problem.rows, lp_lower, lp_upper, costs, budget)
    if not (yield from lp.solve()):
        return None
    for index, direction, reduced_cost in lp.iter_reduced_costs():
        if index in big_m_indices and reduced_cost and direction * costs[index] > 0:
            raise UnboundedError
    center = lp.get_rounded_down_values()[: len(costs)]
    if not lp.list_fractional_variables(len(costs)):
        return problem.replace_variable_bounds(center, center)
    radius = _compute_proximity_radius(problem, budget)
    return problem.replace_variable_bounds(
        [value - radius if bound is None else bound for value, bound in zip(center, lower)],
        [value + radius if bound is None else bound for value, bound in zip(center, upper)],
    )
