"""Activity-based bound tightening."""

from collections.abc import Callable

from numgames.arithmetic.vectors import get_max_bit_length
from numgames.diophantine.model.inequalities import (
    build_sparse_inequalities,
    compute_min_activity,
    propagate_inequality,
)
from numgames.diophantine.model.problem import Problem
from numgames.diophantine.model.rows import estimate_matrix_pass_work, estimate_polled_entry_work
from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_integer_bytes
from numgames.runtime.streams import Task

# Supplies the finite bounds that propagation cannot derive: see finite_bounds.py.
type BoundDerivation = Callable[[Problem, Budget], Task[Problem | None]]

_MAX_ROUND_COUNT = 6  # a fixed point can take as many rounds as a domain has values
_WORK_PER_NONZERO = 2  # in each round
_INTEGERS_PER_BOUND = 4  # that the subsolvers store, each about as long as the longest bound


def _propagate_bounds(problem: Problem, budget: Budget) -> Problem | None:
    """Return the problem with the bounds that each row implies, or ``None`` if infeasible."""
    rows, lower, upper = problem.rows, list(problem.variable_lower), list(problem.variable_upper)
    bounds = [*problem.row_lower, *problem.row_upper, *lower, *upper]
    bound_bytes = estimate_integer_bytes(get_max_bit_length(bounds))
    budget.require_resources(0, _INTEGERS_PER_BOUND * len(bounds) * bound_bytes)
    budget.charge_work(estimate_matrix_pass_work(rows, bounds))
    inequalities = build_sparse_inequalities(rows, problem.row_lower, problem.row_upper, budget)
    entry_work = estimate_polled_entry_work(bounds, budget)
    round_work = sum([_WORK_PER_NONZERO * (4 + len(row)) for row, _ in inequalities])
    for _ in range(_MAX_ROUND_COUNT):
        budget.charge_work(round_work)
        is_fixed_point = True
        for row, rhs in budget.iter_with_polling(inequalities, len(lower) * entry_work):
            entries = budget.iter_with_polling(row, entry_work)
            if (changed_bounds := propagate_inequality(entries, rhs, lower, upper)) is None:
                return None
            if changed_bounds:
                is_fixed_point = False
        if is_fixed_point or len(rows) == 1:
            break
        budget.charge_work(estimate_matrix_pass_work(rows, [*lower, *upper]))
    return problem.replace_variable_bounds(lower, upper)


def _bound_free_variables(problem: Problem, budget: Budget) -> Problem:
    """Bound each free variable that is the only one without finite bounds in some equation.

    Unlike the LP's bounds, these depend on no other row, so a modulus column stays recognizable.
    """
    lower, upper = list(problem.variable_lower), list(problem.variable_upper)
    budget.charge_work(2 * estimate_matrix_pass_work(problem.rows, [*lower, *upper]))
    for row, rhs in problem.list_equations():
        terms = [(index, c) for index, c in enumerate(row) if c]
        free_terms = [(i, c) for i, c in terms if lower[i] is None and upper[i] is None]
        if free_terms:
            index, c = free_terms[0]
            terms.remove((index, c))
            first = compute_min_activity(terms, *((upper, lower) if c > 0 else (lower, upper)))
            last = compute_min_activity(terms, *((lower, upper) if c > 0 else (upper, lower)))
            if first is not None and last is not None:  # propagation then rounds lower up
                lower[index], upper[index] = (rhs - first) // c, (rhs - last) // c
    return problem.replace_variable_bounds(lower, upper)


def tighten_to_finite_bounds(
    problem: Problem, derive_bounds: BoundDerivation | None, budget: Budget
) -> Task[Problem | None]:
    """Return the problem with tight, finite bounds, or ``None`` if that proves it infeasible.

    ``derive_bounds`` may be ``None`` if every variable already has both bounds.
    """
    tightened = _propagate_bounds(problem, budget)
    if tightened is None or derive_bounds is None or tightened.has_finite_bounds():
        return tightened
    if None in tightened.variable_lower:
        implied = _bound_free_variables(tightened, budget)
        if implied.has_finite_bounds():
            return _propagate_bounds(implied, budget)
    bounded = yield from derive_bounds(tightened, budget)
    return None if bounded is None else _propagate_bounds(bounded, budget)
