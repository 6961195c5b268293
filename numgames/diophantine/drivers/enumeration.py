"""Enumerating every solution exactly once.

The subsolver that finds the first solution may stall afterwards. So the portfolio continues, and
repeated solutions are filtered out, until one subsolver has found many. That one then continues
alone, and no further solutions are stored.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, filterfalse

from numgames.arithmetic.vectors import get_max_bit_length
from numgames.diophantine.drivers.feasibility import require_infeasible
from numgames.diophantine.model.problem import Problem
from numgames.diophantine.model.search import SearchStream
from numgames.diophantine.model.segments import SolutionSegment
from numgames.diophantine.portfolios.search import create_search_subsolvers
from numgames.diophantine.presolve.finite_bounds import UnboundedError, derive_enumeration_bounds
from numgames.diophantine.presolve.reductions import PresolveResult, run_presolve
from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_integer_bytes
from numgames.runtime.portfolio import run_portfolio
from numgames.runtime.streams import Stream, Task, map_stream

type Solution = tuple[int, ...]
type SolutionBatch = Iterable[Solution]  # solutions that take no further search to produce

_MAX_TRIAL_SOLUTION_COUNT = 100  # a subsolver that finds more continues alone
_WORK_PER_STORED_SOLUTION = 20  # plus the work for its values
_STORED_BYTES_PER_WORK = 6  # so that the work limit is reached before the memory limit
_INFINITE_MESSAGE = (
    "there are infinitely many solutions: bound the variables with lower and upper or, if all "
    "targets are amounts, describe them with diophantine_minimal_solutions or diophantine_general"
)


def presolve_for_enumeration(problem: Problem, budget: Budget) -> Task[PresolveResult | None]:
    """Presolve without losing a solution; return ``None`` if the problem is proven infeasible.

    :raises ValueError: if there are infinitely many solutions.
    """
    try:
        return (yield from run_presolve(problem, derive_enumeration_bounds, budget))
    except UnboundedError:
        yield from require_infeasible(problem, _INFINITE_MESSAGE, budget)
        return None


def _expand_empty_columns(batch: SolutionBatch, presolved: PresolveResult) -> Iterator[Solution]:
    """Yield each solution with every combination of values for the empty columns."""
    offset = presolved.offset
    for solution in map(list, batch):
        while True:
            yield tuple(solution)
            for index, domain_width in presolved.empty_columns:  # a mixed-radix increment
                if solution[index] < offset[index] + domain_width:
                    solution[index] += 1
                    break
                solution[index] = offset[index]
            else:
                break


def _enumerate_by_portfolio(presolved: PresolveResult, budget: Budget) -> Stream[SolutionBatch]:
    """Yield the solutions that have each empty column at its offset."""
    problem, offset = presolved.problem, presolved.offset
    if not problem.variable_count:
        yield [tuple(offset)]
        return
    needs_postsolve = any(offset) or problem.variable_count < len(offset)
    seen: set[Solution] = set()
    unreported: list[Solution] = []
    winner: Iterable[int | SolutionSegment] = ()

    def run_trial(search: SearchStream) -> SearchStream:
        """Add solutions to ``unreported``, until the search ends or becomes ``winner``."""
        nonlocal winner
        own_solutions: list[Solution] = []
        if needs_postsolve:
            search = map_stream(presolved.postsolve_segment, search)
        for item in search:
            if isinstance(item, int):
                yield item
            elif len(own_solutions) + item.solution_count > _MAX_TRIAL_SOLUTION_COUNT:
                winner = chain([item], search)
                seen.difference_update(own_solutions)  # a search never repeats its own
                return
            else:
                budget.charge_work(item.solution_count * (_WORK_PER_STORED_SOLUTION + len(offset)))
                solutions = list(item.iter_solutions())
                own_solutions += solutions
                unreported.extend(filterfalse(seen.__contains__, solutions))
                seen.update(solutions)
                yield 0

    subsolvers = create_search_subsolvers(problem, None, budget)
    for subsolver in subsolvers:
        subsolver.generator = run_trial(subsolver.generator)
    for work_estimate in run_portfolio(subsolvers, budget):
        if unreported:
            yield unreported[:]
            unreported.clear()
        else:
            assert isinstance(work_estimate, int)  # the trials yield no segments
            yield work_estimate
    for item in winner:
        if isinstance(item, int):
            yield item
        else:
            batch = item.iter_solutions()
            yield filterfalse(seen.__contains__, batch) if seen else batch


def enumerate_presolved(presolved: PresolveResult | None, budget: Budget) -> Stream[SolutionBatch]:
    """Yield every solution once, in the original variables. ``None`` is an infeasible problem."""
    if presolved is not None:
        batches = _enumerate_by_portfolio(presolved, budget)
        if presolved.empty_columns:
            batches = map_stream(lambda batch: _expand_empty_columns(batch, presolved), batches)
        yield from batches


def enumerate_solutions(problem: Problem, budget: Budget) -> Stream[SolutionBatch]:
    """Presolve a problem with finitely many solutions, and yield each of them once."""
    yield from enumerate_presolved((yield from presolve_for_enumeration(problem, budget)), budget)


def list_solutions_if_bounded(problem: Problem, budget: Budget) -> Task[list[Solution] | None]:
    """Return all solutions, or ``None`` if the LP relaxation is unbounded."""
    try:
        presolved = yield from run_presolve(problem, derive_enumeration_bounds, budget)
    except UnboundedError:
        return None
    solutions: list[Solution] = []
    for item in enumerate_presolved(presolved, budget):
        if isinstance(item, int):
            yield item
            continue
        for solution in item:
            stored_bytes = len(solution) * estimate_integer_bytes(get_max_bit_length(solution))
            budget.charge_work(_WORK_PER_STORED_SOLUTION + stored_bytes // _STORED_BYTES_PER_WORK)
            solutions.append(solution)
    return solutions
