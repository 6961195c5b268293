"""Branching on hyperplanes ``normal @ x == value``, for normals along which the LP region is thin.

If the coefficients of a row are near multiples of one modulus, as near-equal weights and prices
that end in 99 are, then the rounded quotients form an integer normal. The LP relaxation ignores the
integrality of its activity but allows few values for it, and is much tighter once that value is
fixed. For near-equal coefficients the activity is the sum of the variables, which is also a good
choice when costs are correlated with weights.
"""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from math import gcd
from operator import sub

from numgames.arithmetic.simplex import Simplex
from numgames.arithmetic.vectors import add_scaled, get_max_bit_length, round_quotient
from numgames.diophantine.model.objective import Objective
from numgames.diophantine.model.problem import PresolvedProblem, select_primary_row
from numgames.diophantine.model.rows import compute_activity_bounds
from numgames.diophantine.model.search import SearchFunction, SearchStream
from numgames.diophantine.presolve.reductions import search_subproblem
from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_product_work
from numgames.runtime.streams import flat_map_stream

_JUMP_DIVISOR = 16  # a jump to an infeasible hyperplane is retried at this fraction of its length
_MAX_SAMPLED_COEFFICIENTS = 32
_MAX_GCD_CANDIDATES = 4
_MIN_MODULUS_TO_ERROR_RATIO = 8  # the error is the mean distance to a multiple of the modulus
_VARIABLE_WORK = 15

type Hyperplane = tuple[int, Simplex]  # the fixed value, and the solved LP with that value


def iter_hyperplanes(
    relaxation: Simplex, variable: int, preferred_value: int, objective: Objective | None
) -> Iterator[int | Hyperplane]:
    """Yield each integer value of ``variable`` that is feasible in the solved ``relaxation``.

    By convexity, the feasible values form an interval that contains the current LP value. So a scan
    away from that value ends at its first infeasible value.
    """
    numerator, denominator = relaxation.get_value(variable)
    floor = numerator // denominator
    # A scan is (start, step, exclusive stop). Each value not yet yielded is in exactly one scan.
    # The scan toward preferred_value first jumps to it, and adds a reverse scan for the skipped
    # values. A jump to an infeasible value is retried with a shorter length.
    scans: list[tuple[int, int, int | None]] = [(floor + 1, 1, None), (floor, -1, None)]
    if preferred_value <= floor:
        scans.reverse()
    jump_length = max(preferred_value - floor - 1, floor - preferred_value)
    while scans:
        start, step, stop = scans.pop(0)
        if start == stop:
            continue
        value, child = start + jump_length * step, relaxation.copy()
        child.restrict_bounds(variable, value, value)
        if (yield from child.solve(objective.get_cutoff_bound() if objective else None)):
            scans.append((value + step, step, stop))
            if jump_length:
                scans.append((value - step, -step, start - step))
            jump_length = 0
            yield value, child
        elif jump_length:
            scans.insert(0, (start, step, stop))
            jump_length //= _JUMP_DIVISOR


def _find_approximate_modulus(row: list[int]) -> int | None:
    """Return a modulus whose multiples are near the coefficients of ``row``, or ``None``."""
    sample = row[:: len(row) // _MAX_SAMPLED_COEFFICIENTS + 1]
    differences = list(map(sub, sample[1:], sample))
    gcd_counts = Counter(map(gcd, differences, differences[1:], differences[2:]))
    moduli = {divisor for divisor, _ in gcd_counts.most_common(_MAX_GCD_CANDIDATES)}
    # Real data also clusters at multiples of a round decimal number near the smallest coefficient.
    power_of_ten = 10 ** (min(map(abs, sample)).bit_length() * 3 // 10)
    moduli |= {power_of_ten // 2, power_of_ten, 5 * power_of_ten}

    def compute_relative_error(modulus: int) -> Fraction:
        # An exact divisor gives no new hyperplanes, so it gets the worst score, 1.
        error = sum([min(c % modulus, -c % modulus) for c in sample])
        return Fraction(error or modulus * len(sample), modulus * len(sample))

    modulus = min(sorted(moduli - {0}), key=compute_relative_error)
    return modulus if _MIN_MODULUS_TO_ERROR_RATIO * compute_relative_error(modulus) < 1 else None


def _iter_hyperplanes_with_normal(
    normal: list[int], problem: PresolvedProblem, objective: Objective | None, budget: Budget
) -> Iterator[int | Hyperplane]:
    """Yield each LP-feasible integer value of ``normal @ x``, outward from an LP optimum."""
    min_activity, max_activity = compute_activity_bounds(normal, problem.upper_bounds)
    extended = PresolvedProblem(
        [*problem.rows, normal],
        [*problem.row_lower, min_activity],
        [*problem.row_upper, max_activity],
        problem.upper_bounds,
    )
    relaxation = extended.build_lp_relaxation(objective.costs if objective else None, budget)
    if (yield from relaxation.solve(objective.get_cutoff_bound() if objective else None)):
        activity_variable = problem.variable_count + len(problem.rows)
        nearest_value = round_quotient(*relaxation.get_value(activity_variable))
        yield from iter_hyperplanes(relaxation, activity_variable, nearest_value, objective)


def _branch_on_variable_sum(
    search: SearchFunction, problem: PresolvedProblem, objective: Objective | None, budget: Budget
) -> SearchStream:
    """Run ``search`` for each value of the sum of the variables, signed as in the first row."""
    signs = [-1 if column[0] < 0 else 1 for column in zip(*problem.rows, problem.upper_bounds)]

    def search_hyperplane(hyperplane: Hyperplane) -> SearchStream:
        value, _ = hyperplane
        subproblem = problem.convert_to_problem().add_row(signs, value, value)
        return search_subproblem(search, subproblem, objective, budget)

    hyperplanes = _iter_hyperplanes_with_normal(signs, problem, objective, budget)
    return flat_map_stream(search_hyperplane, hyperplanes)


def branch_on_hyperplanes(
    search: SearchFunction, problem: PresolvedProblem, objective: Objective | None, budget: Budget
) -> SearchStream:
    """Branch on the primary row's quotients by a modulus, if any, then on the variable sum."""
    row_index = select_primary_row(problem)
    row = problem.rows[row_index]
    row_lower, row_upper = problem.row_lower[row_index], problem.row_upper[row_index]
    bits = get_max_bit_length(row)
    yield from budget.wait_and_charge(len(row) * _VARIABLE_WORK * estimate_product_work(bits, bits))
    if (modulus := _find_approximate_modulus(row)) is None:
        yield from _branch_on_variable_sum(search, problem, objective, budget)
        return
    quotients = [round_quotient(c, modulus) for c in row]
    remainders = add_scaled(row, -modulus, quotients)

    def search_hyperplane(hyperplane: Hyperplane) -> SearchStream:
        value, _ = hyperplane
        subproblem = (
            problem.convert_to_problem()
            .add_row(quotients, value, value)
            .add_row(remainders, row_lower - modulus * value, row_upper - modulus * value)
        )
        nested_search = partial(_branch_on_variable_sum, search)
        return search_subproblem(nested_search, subproblem, objective, budget)

    hyperplanes = _iter_hyperplanes_with_normal(quotients, problem, objective, budget)
    yield from flat_map_stream(search_hyperplane, hyperplanes)
