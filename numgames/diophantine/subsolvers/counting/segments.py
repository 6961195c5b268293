"""Counting by enumeration: the segments of a search contain each solution exactly once."""

from collections.abc import Callable
from typing import Any

from numgames.arithmetic.vectors import sumprod
from numgames.diophantine.model.problem import PresolvedProblem
from numgames.diophantine.model.search import CountTask, SearchStream
from numgames.runtime.budget import Budget
from numgames.runtime.portfolio import Subsolver, run_portfolio

_MIN_SEARCH_WORK = 500
_SEGMENT_WORK = 10


def estimate_segment_count_bits(problem: PresolvedProblem) -> int:
    """Estimate the bit length of the segment count, assuming uniformly distributed activities."""
    bits = sum(map(int.bit_length, problem.upper_bounds))
    for row, row_lower, row_upper in zip(problem.rows, problem.row_lower, problem.row_upper):
        activity_width = sumprod(list(map(abs, row)), problem.upper_bounds)
        bits -= activity_width.bit_length() - (row_upper - row_lower).bit_length()
    return bits - bits // problem.get_dimension()  # a segment covers one dimension


def count_segment_solutions(segments: SearchStream, budget: Budget) -> CountTask:
    """Return the total number of solutions in ``segments``."""
    solution_count = 0
    for item in segments:
        if isinstance(item, int):
            yield item
        else:
            solution_count += item.solution_count
            if budget.charge_and_should_yield(_SEGMENT_WORK):
                yield 0
    return solution_count


def count_by_search(
    create_subsolvers: Callable[[PresolvedProblem, None, Budget], list[Subsolver[Any, Any]]],
    problem: PresolvedProblem,
    budget: Budget,
) -> CountTask:
    """Run a portfolio of searches, and return the count of the first one to finish."""
    yield _MIN_SEARCH_WORK
    subsolvers = create_subsolvers(problem, None, budget)
    for subsolver in subsolvers:
        subsolver.generator = count_segment_solutions(subsolver.generator, budget)
    solution_count: int = yield from run_portfolio(subsolvers, budget)
    return solution_count
