"""Enumerating all solutions by increasing cost.

After an optimal solution, the others come from solution pools of growing capacity. A full pool
contains every solution that costs less than its worst one, so the next pool starts at that cost.
If all solutions in a pool tie, there may be very many ties. They then form a subproblem with that
cost as an equation, which is ranked by the next objective or, if there is none, enumerated lazily.
"""

from collections.abc import Iterator
from itertools import filterfalse
from typing import NamedTuple

from numgames.arithmetic.vectors import sumprod
from numgames.diophantine.drivers.enumeration import Solution, SolutionBatch, enumerate_solutions
from numgames.diophantine.drivers.feasibility import find_solution
from numgames.diophantine.drivers.optimization import find_optimum
from numgames.diophantine.model.objective import Objective
from numgames.diophantine.model.problem import Problem
from numgames.diophantine.model.rows import Bounds, compute_activity_bounds, divide_by_gcd
from numgames.diophantine.model.solution_pool import SolutionPool
from numgames.diophantine.portfolios.search import run_search_portfolio
from numgames.diophantine.presolve.bound_tightening import tighten_to_finite_bounds
from numgames.diophantine.presolve.finite_bounds import UnboundedError, derive_enumeration_bounds
from numgames.diophantine.presolve.reductions import run_presolve
from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_integer_bytes
from numgames.runtime.streams import Stream, Task, map_stream

_FIRST_POOL_CAPACITY = 10  # solutions
_GROWTH_FACTOR = 2  # of the pool's capacity, and of the cost window for an unbounded problem
_WORK_PER_SOLUTION = 20  # to postsolve one, plus one unit per variable
_BYTES_PER_SOLUTION = 250  # plus its values
_COPIES_PER_SOLUTION = 3  # in the pool, postsolved, and among those already yielded
_INFINITE_TIES_MESSAGE = (
    "infinitely many solutions tie in cost, so they cannot be ranked: "
    "bound the variables with lower and upper, or change costs"
)


class _TiedSolutions(NamedTuple):
    """The solutions of one cost, which the remaining objectives have yet to rank."""

    problem: Problem
    objectives: list[list[int]]


def _has_non_worsening_ray(problem: Problem, costs: list[int], budget: Budget) -> Task[bool]:
    """Return whether the recession cone has a non-zero direction that does not raise the cost."""
    if problem.has_finite_bounds():
        return False

    def set_to_zero(bounds: Bounds) -> Bounds:
        return [None if bound is None else 0 for bound in bounds]

    row_bounds = set_to_zero(problem.row_lower), set_to_zero(problem.row_upper)
    variable_bounds = set_to_zero(problem.variable_lower), set_to_zero(problem.variable_upper)
    cone = Problem(problem.rows, *row_bounds, *variable_bounds).add_row(costs, None, 0)
    try:
        yield from tighten_to_finite_bounds(cone, derive_enumeration_bounds, budget)
    except UnboundedError:
        return True
    return False


def select_ranking_objectives(
    problem: Problem, objectives: list[list[int]], budget: Budget
) -> Task[list[list[int]] | None]:
    """Return the objectives from the first one with finitely many solutions below each cost.

    The earlier objectives must be constant, or some solutions would never be reached. Return
    ``None`` if the problem turns out to be infeasible.

    :raises ValueError: if an objective is unbounded, or infinitely many solutions tie.
    """
    for index, costs in enumerate(objectives):
        if not (yield from _has_non_worsening_ray(problem, costs, budget)):
            return objectives[index:]
        if (optimum := (yield from find_optimum(problem, [costs], budget))) is None:
            return None
        suboptimal = problem.add_row(costs, sumprod(costs, optimum) + 1, None)
        if (yield from find_solution(suboptimal, budget)) is not None:
            break
    raise ValueError(_INFINITE_TIES_MESSAGE)


def _fill_pool(
    problem: Problem,
    costs: list[int],
    capacity: int,
    min_cost: int,
    max_cost: int | None,
    budget: Budget,
) -> Task[list[tuple[int, Solution]]]:
    """Return the best ``(cost, solution)`` pairs with ``min_cost <= cost <= max_cost``."""
    if max_cost is not None:
        limited = problem.add_row(costs, None, max_cost)
        bounded = yield from tighten_to_finite_bounds(limited, derive_enumeration_bounds, budget)
        assert bounded is not None  # it contains the optimal solution
        problem = problem.replace_variable_bounds(bounded.variable_lower, bounded.variable_upper)
    presolved = yield from run_presolve(problem, None, budget, keeps_empty_columns=True)
    if presolved is None or not presolved.problem.variable_count:
        return []  # the only solution is the optimal one, which was yielded first
    upper_bounds = presolved.problem.upper_bounds
    value_bytes = len(costs) * estimate_integer_bytes(max(upper_bounds).bit_length()) // 2
    solution_bytes = _COPIES_PER_SOLUTION * (_BYTES_PER_SOLUTION + value_bytes)
    budget.require_subsolver_memory(capacity * solution_bytes)
    presolved_costs, constant = presolved.presolve_costs(costs)
    if max_cost is None:
        max_cost = constant + compute_activity_bounds(presolved_costs, upper_bounds)[1]
    pool = SolutionPool(presolved_costs, capacity, min_cost - constant, max_cost - constant, budget)
    for item in run_search_portfolio(presolved.problem, Objective(presolved_costs, pool), budget):
        if isinstance(item, int):
            yield item
            continue
        pool.try_segment(item)
        if constant + pool.get_cutoff_bound() < min_cost:  # full, and all at min_cost
            break
    ranked = []
    for cost, solution in pool.list_ranked():
        budget.charge_work(_WORK_PER_SOLUTION + len(costs))
        ranked.append((constant + cost, tuple(presolved.postsolve(solution))))
    return ranked


def _iter_pools(
    problem: Problem, objectives: list[list[int]], budget: Budget
) -> Stream[list[Solution] | _TiedSolutions]:
    """Yield the solutions by increasing first objective. Consecutive pools may overlap."""
    costs, *later_objectives = objectives
    costs, _ = divide_by_gcd(costs, budget)
    if (optimum := (yield from find_optimum(problem, objectives, budget))) is None:
        return
    yield [tuple(optimum)]
    capacity, min_cost, window_width = _FIRST_POOL_CAPACITY, sumprod(costs, optimum), None
    if not problem.has_finite_bounds():
        try:
            bounding = tighten_to_finite_bounds(problem, derive_enumeration_bounds, budget)
            problem = (yield from bounding) or problem
        except UnboundedError:
            window_width = max(map(abs, costs))  # only a limit on the cost bounds the variables
    # Invariant: every solution that costs less than min_cost has been yielded.
    while True:
        max_cost = None if window_width is None else min_cost + window_width
        ranked = yield from _fill_pool(problem, costs, capacity, min_cost, max_cost, budget)
        worst_cost = ranked[-1][0] if len(ranked) == capacity else None  # None unless it is full
        is_all_ties = worst_cost is not None and ranked[0][0] == worst_cost
        if later_objectives:  # only a complete set of ties can be ranked
            ranked = [entry for entry in ranked if entry[0] != worst_cost]
            ranked.sort(key=lambda e: (e[0], [sumprod(later, e[1]) for later in later_objectives]))
        yield [solution for _, solution in ranked]
        if worst_cost is not None:
            if is_all_ties:
                yield _TiedSolutions(problem.fix_activity(costs, worst_cost), later_objectives)
            capacity, min_cost = _GROWTH_FACTOR * capacity, worst_cost + is_all_ties
        elif window_width is None:
            return
        else:
            min_cost, window_width = min_cost + window_width + 1, _GROWTH_FACTOR * window_width


def enumerate_by_cost(
    problem: Problem, objectives: list[list[int]], budget: Budget
) -> Stream[SolutionBatch]:
    """Yield every solution once, in lexicographic order of the objectives.

    If a variable lacks a bound, the objectives must come from ``select_ranking_objectives``.
    """
    seen: set[Solution] = set()

    def drop_seen(batch: SolutionBatch) -> Iterator[Solution]:
        return filterfalse(seen.__contains__, batch)

    stack = [_iter_pools(problem, objectives, budget)]  # one level for each objective
    while stack:
        match next(stack[-1], None):
            case None:
                stack.pop()
            case int(work_estimate):
                yield work_estimate
            case _TiedSolutions(tied_problem, []):
                yield from map_stream(drop_seen, enumerate_solutions(tied_problem, budget))
            case _TiedSolutions(tied_problem, later_objectives):
                stack.append(_iter_pools(tied_problem, later_objectives, budget))
            case solutions:
                yield list(drop_seen(solutions))
                seen.update(solutions)
