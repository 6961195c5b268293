"""The closed-form solution of ``a*x + b*y == target``, by the extended Euclidean algorithm."""

from numgames.arithmetic.bezout import compute_bezout
from numgames.arithmetic.vectors import get_max_bit_length
from numgames.diophantine.model.problem import Problem
from numgames.diophantine.model.rows import Bounds
from numgames.diophantine.model.segments import clip_line
from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_product_work

_PRODUCTS_PER_LINE_OPERATION = 8  # multiplications and divisions to scale a line, or to clip it
_MAX_UNCHARGED_DIRECTION_BITS = 64  # clipping a line with a shorter direction is free


def is_two_variable_equation(problem: Problem) -> bool:
    """Return whether ``problem`` is ``a*x + b*y == target``, with non-zero ``a`` and ``b``."""
    return (
        problem.variable_count == 2
        and len(problem.rows) == 1
        and problem.row_lower[0] == problem.row_upper[0]
        and all(problem.rows[0])
    )


def compute_solution_line(
    a: int, b: int, target: int, budget: Budget
) -> tuple[list[int], list[int]] | None:
    """Return a particular solution and a kernel generator, or ``None`` if there is no solution."""
    divisor, x, y = compute_bezout(a, b, budget)
    product_work = estimate_product_work(a.bit_length() + b.bit_length(), target.bit_length())
    budget.charge_work(_PRODUCTS_PER_LINE_OPERATION * product_work)
    quotient, remainder = divmod(target, divisor)
    return None if remainder else ([x * quotient, y * quotient], [b // divisor, -a // divisor])


def solve_two_variables(
    a: int, b: int, target: int, lower: Bounds, upper: Bounds, budget: Budget
) -> list[int] | None:
    """Return a solution ``[x, y]`` within ``lower`` and ``upper``, or ``None`` if there is none."""
    if (line := compute_solution_line(a, b, target, budget)) is None:
        return None
    (x, y), (x_step, y_step) = line
    direction_bits = x_step.bit_length() + y_step.bit_length()
    if direction_bits > _MAX_UNCHARGED_DIRECTION_BITS:
        product_work = estimate_product_work(direction_bits, get_max_bit_length((*lower, *upper)))
        budget.charge_work(_PRODUCTS_PER_LINE_OPERATION * product_work)
    if (step_range := clip_line(*line, lower, upper)) is None:
        return None
    first_step, last_step = step_range
    step = first_step if last_step is None else last_step
    if step is None:
        step = -(x // x_step)  # both variables are free: reduce x modulo x_step
    return [x + step * x_step, y + step * y_step]
