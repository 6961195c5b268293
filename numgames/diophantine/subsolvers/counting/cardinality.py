"""Counting the solutions of one row under a small limit on ``sum(x)``.

A slack item makes the number of items exact, so that a constant can be added to all coefficients
to make them non-negative. There is one packed table for each number of items still to be taken. Its
digit ``r`` counts the partial solutions whose activity is ``r`` below an allowed one. Coefficients
are processed in descending order, so ``k`` more items cover a residual of at most ``k`` times the
current one. Each table is truncated there, and so a tight limit takes less work than no limit.
"""

from math import comb

from numgames.diophantine.model.problem import PresolvedProblem
from numgames.diophantine.model.search import CountTask
from numgames.runtime.budget import Budget

_MAX_SUM_LIMIT = 64  # items; with more, halving the bounds of the variables is faster
_STEP_WORK = 5
_SHIFTED_BITS_PER_WORK = 1400
_TEMPORARY_TABLE_COUNT = 4


def has_small_sum_limit(problem: PresolvedProblem) -> bool:
    """Return whether the problem has a small upper bound on ``sum(x)``, and one other row."""
    sum_index = problem.sum_row_index
    is_small = sum_index is not None and problem.row_upper[sum_index] <= _MAX_SUM_LIMIT
    return is_small and len(problem.rows) == 2


def _list_transitions(upper_bound: int, item_count: int) -> list[tuple[int, int]]:
    """Return the ``(source, target)`` table indices that process one variable in place."""
    if upper_bound >= item_count:  # each source already includes the variable, so that it repeats
        return [(target + 1, target) for target in reversed(range(item_count))]
    return [
        (source, target)
        for target in range(item_count)
        for source in range(target + 1, min(target + upper_bound, item_count) + 1)
    ]


def _build_initial_table(min_residual: int, max_residual: int, digit_bits: int) -> int:
    """Return the table with a count of 1 for each residual in the range."""
    table, length = 1, 1
    while shift := min(length, max_residual - min_residual + 1 - length):
        table |= table << shift * digit_bits
        length += shift
    return table << min_residual * digit_bits


def count_by_cardinality(problem: PresolvedProblem, budget: Budget) -> CountTask:
    """Return the number of solutions of a problem for which ``has_small_sum_limit`` holds."""
    sum_index = problem.sum_row_index or 0
    row_index, item_count = 1 - sum_index, problem.row_upper[sum_index]
    terms = list(zip(problem.rows[row_index], problem.upper_bounds))
    if slack := item_count - problem.row_lower[sum_index]:
        terms.append((0, slack))
    yield from budget.wait_and_charge(len(terms) * (_STEP_WORK + item_count))
    terms.sort(reverse=True)
    offset = terms[-1][0]
    min_residual = max(problem.row_lower[row_index] - item_count * offset, 0)
    max_residual = problem.row_upper[row_index] - item_count * offset
    if max_residual < 0:
        return 0
    terms = [(c - offset, upper) for c, upper in terms]
    digit_bits = comb(len(terms) + item_count - 1, item_count).bit_length()

    def estimate_variable_work(c: int, upper: int) -> int:
        # Each item taken so far has lowered the residual by at least c.
        digit_count = sum(
            [
                max(min(k * c, max_residual - (item_count - k) * c), 0)
                for k in range(1, item_count + 1)
            ]
        )
        work = item_count * _STEP_WORK + digit_count * digit_bits // _SHIFTED_BITS_PER_WORK
        return work if upper >= item_count else work * upper

    estimates = [estimate_variable_work(*term) for term in terms]
    remaining_work, table_bits = sum(estimates), (max_residual + 1) * digit_bits
    yield remaining_work + table_bits // _SHIFTED_BITS_PER_WORK
    budget.require_subsolver_memory((item_count + _TEMPORARY_TABLE_COUNT) * table_bits // 7)
    budget.charge_work(table_bits // _SHIFTED_BITS_PER_WORK)
    tables = [0] * item_count + [_build_initial_table(min_residual, max_residual, digit_bits)]
    for (c, upper), estimate in zip(terms, estimates):
        remaining_work -= estimate
        yield remaining_work
        for k, table in enumerate(tables):
            useful_bits = (k * c + 1) * digit_bits
            if table.bit_length() > useful_bits + useful_bits // 8:
                budget.charge_work(_STEP_WORK + useful_bits // _SHIFTED_BITS_PER_WORK)
                tables[k] &= (1 << useful_bits) - 1
        for source, target in _list_transitions(upper, item_count):
            shift = (source - target) * c * digit_bits
            if (bits := tables[source].bit_length() - shift) > 0:
                bits = max(bits, tables[target].bit_length())
                budget.charge_work(_STEP_WORK + bits // _SHIFTED_BITS_PER_WORK)
                tables[target] += tables[source] >> shift
            else:
                budget.charge_work(_STEP_WORK)
    return tables[0] & (1 << digit_bits) - 1
