"""Neighborhood search around an LP solution.

A problem with many variables usually has very many solutions, and a few dozen free variables can
absorb any small residual. So the other variables are fixed at their LP values, and a subsolver runs
on nested neighborhoods of growing size. The last is the whole problem, so the search is complete.
"""

from collections.abc import Iterator
from functools import partial
from itertools import zip_longest

from numgames.arithmetic.euclid import compute_gcd
from numgames.arithmetic.vectors import hash_index
from numgames.diophantine.model.objective import Objective
from numgames.diophantine.model.problem import PresolvedProblem, Problem
from numgames.diophantine.model.search import SearchFunction, SearchStream
from numgames.diophantine.model.segments import SolutionSegment, clip_line
from numgames.diophantine.presolve.reductions import search_subproblem
from numgames.runtime.budget import Budget
from numgames.runtime.streams import Task, flat_map_stream

_INITIAL_FREE_VARIABLES = 6  # nonbasic variables that are free in the first neighborhood
_VARIABLE_WORK = 20


def _select_non_multiples(
    problem: PresolvedProblem, free_variables: list[int], fixed_variables: list[int], budget: Budget
) -> list[int]:
    """Return variables to free, so that no row's free coefficients have a gcd above its range."""
    non_multiples: list[int] = []
    for row, row_lower, row_upper in zip(problem.rows, problem.row_lower, problem.row_upper):
        divisor = compute_gcd([row[i] for i in free_variables + non_multiples], budget)
        for i in fixed_variables:
            if divisor <= row_upper - row_lower + 1:
                break
            if (new_divisor := compute_gcd([divisor, row[i]], budget)) < divisor:
                divisor = new_divisor
                non_multiples.append(i)
    return non_multiples


def _build_neighborhoods(
    problem: PresolvedProblem, costs: list[int] | None, budget: Budget
) -> Task[Iterator[Problem]]:
    """Return nested subproblems that end with ``problem``, or none if its LP is infeasible."""
    upper_bounds = problem.upper_bounds
    variable_count = len(upper_bounds)
    yield from budget.wait_and_charge(variable_count * (_VARIABLE_WORK + len(problem.rows)))
    relaxation = problem.build_lp_relaxation(costs, budget)
    if not (yield from relaxation.solve()):
        return iter(())
    lp_values = relaxation.get_rounded_down_values()[:variable_count]
    directions, reduced_costs = {}, {}
    for i, direction, reduced_cost in relaxation.iter_reduced_costs():
        if i < variable_count:
            directions[i], reduced_costs[i] = direction, reduced_cost
    nonbasic = sorted(
        directions, key=lambda i: (reduced_costs[i], -upper_bounds[i].bit_length(), hash_index(i))
    )
    # The basic variables are freed first. Then variables at their lower and upper bounds alternate,
    # which keeps the right-hand side in the middle of the activity range of the free variables.
    order = [i for i in range(variable_count) if i not in directions]
    initial_count = len(order) + _INITIAL_FREE_VARIABLES
    at_lower = [i for i in nonbasic if directions[i] == 1]
    at_upper = [i for i in nonbasic if directions[i] == -1]
    order += [i for pair in zip_longest(at_lower, at_upper) for i in pair if i is not None]
    # If the free coefficients share a divisor, only a non-multiple changes the activity modulo it.
    free_variables, fixed_variables = order[:initial_count], order[initial_count:]
    non_multiples = _select_non_multiples(problem, free_variables, fixed_variables, budget)
    order = list(dict.fromkeys(free_variables + non_multiples + fixed_variables))

    def iter_neighborhoods(free_count: int) -> Iterator[Problem]:
        while 4 * free_count < 3 * variable_count:
            lower, upper = lp_values[:], lp_values[:]
            for i in order[:free_count]:
                lower[i], upper[i] = 0, upper_bounds[i]
            yield Problem(problem.rows, problem.row_lower, problem.row_upper, lower, upper)
            free_count += free_count // 6 + 1
        yield problem.convert_to_problem()

    return iter_neighborhoods(initial_count + len(non_multiples))


def _exclude_neighborhood(
    neighborhood: Problem, budget: Budget, segment: SolutionSegment
) -> Iterator[SolutionSegment]:
    """Yield the sub-segments of ``segment`` outside the variable bounds of ``neighborhood``."""
    budget.charge_work(2 * len(segment.start))
    step_range = clip_line(
        segment.start, segment.direction, neighborhood.variable_lower, neighborhood.variable_upper
    )
    if step_range is None:
        yield segment
        return
    first_step, last_step = step_range
    if first_step is not None and (prefix := segment.select_steps(0, first_step)):
        yield prefix
    if last_step is not None and (
        suffix := segment.select_steps(last_step + 1, segment.solution_count)
    ):
        yield suffix


def search_neighborhoods(
    search: SearchFunction, problem: PresolvedProblem, objective: Objective | None, budget: Budget
) -> SearchStream:
    """Yield all solutions, starting with those that differ from an LP solution in few variables."""
    neighborhoods = yield from _build_neighborhoods(
        problem, objective.costs if objective else None, budget
    )
    previous = None
    for neighborhood in neighborhoods:
        segments = search_subproblem(search, neighborhood, objective, budget)
        if previous:
            segments = flat_map_stream(partial(_exclude_neighborhood, previous, budget), segments)
        yield from segments
        previous = neighborhood
        yield 0
