"""Streams of the solutions of a bounded integer program, in order of cost where one is given."""

from collections.abc import Iterator
from functools import partial
from operator import ne

from numgames.arithmetic.vectors import sumprod
from numgames.diophantine.drivers.enumeration import Solution, enumerate_solutions
from numgames.diophantine.drivers.k_best import enumerate_by_cost
from numgames.diophantine.model.problem import Problem
from numgames.partitioning.model import sum_prefix
from numgames.runtime.budget import Budget
from numgames.runtime.streams import Stream, map_stream, take_first

_WORK_PER_SOLUTION = 30  # plus one unit per variable
_MAX_SORTED_ENTRIES = 50_000  # solutions times variables; beyond it, use k-best enumeration
_INITIAL_CORE_SIZE = 64  # variables


def iter_solutions(problem: Problem, costs: list[int] | None, budget: Budget) -> Stream[Solution]:
    """Yield each solution of a bounded problem once, by ascending cost if ``costs`` is given."""
    if costs:
        batches = enumerate_by_cost(problem, [costs], budget)
    else:
        batches = enumerate_solutions(problem, budget)
    for batch in batches:
        if isinstance(batch, int):
            yield batch
            continue
        for solution in batch:
            budget.charge_work(_WORK_PER_SOLUTION + len(solution))
            yield 0
            yield solution


def _iter_sorted_solutions(
    problem: Problem, costs: list[int], budget: Budget
) -> Iterator[int | Solution]:
    """Yield solutions by ascending non-negative ``costs``, avoiding a full k-best enumeration."""
    unordered, solutions = iter_solutions(problem, None, budget), list[Solution]()
    while len(solutions) * len(costs) < _MAX_SORTED_ENTRIES:
        if (solution := (yield from take_first(unordered))) is None:
            yield from sorted(solutions, key=partial(sumprod, costs))
            return
        solutions.append(solution)
    # Expanding core: a solution that costs less than `cost_limit` uses only variables that do.
    big_m = 1 + sumprod(costs, [bound or 0 for bound in problem.variable_upper])
    sorted_costs, core_size, min_cost = sorted(costs), _INITIAL_CORE_SIZE, 0
    while min_cost < big_m:
        cost_limit = sorted_costs[core_size] if core_size < len(costs) else big_m
        upper = [n if cost < cost_limit else 0 for cost, n in zip(costs, problem.variable_upper)]
        core = Problem(
            problem.rows, problem.row_lower, problem.row_upper, problem.variable_lower, upper
        )
        for entry in iter_solutions(core, costs, budget):
            if isinstance(entry, int) or min_cost <= sumprod(costs, entry) < cost_limit:
                yield entry
            elif sumprod(costs, entry) >= cost_limit:
                break
        core_size, min_cost = 2 * core_size, cost_limit


def is_ordered_by_sum(costs: list[int], upper_bounds: list[int]) -> bool:
    """Return whether a solution with a smaller variable sum always costs less.

    For any ``m``, a cost is ``m * sum(x)`` plus a term whose range is ``sum(abs(c - m) * u)``. So
    it suffices that this range is less than ``m``. The weighted median is the best ``m``.
    """
    runs, median_index = sorted(zip(costs, upper_bounds)), sum(upper_bounds) // 2
    median = sum_prefix(median_index + 1, runs) - sum_prefix(median_index, runs)
    return sum([abs(cost - median) * count for cost, count in runs]) < median


def iter_solutions_with_bounds(
    problem: Problem, costs: list[int], budget: Budget
) -> Iterator[int | tuple[int, Solution | None]]:
    """Yield ``(cost, solution)`` by ascending cost. ``(cost, None)`` bounds all later costs.

    If a smaller variable sum always costs less, solutions are enumerated by variable sum. Each sum
    takes far more work than the previous one, so its bound comes first and lets the caller stop.
    """

    def evaluate_solution(solution: Solution) -> tuple[int, Solution]:
        return sumprod(costs, solution), solution

    ones, min_cost, max_cost = [1] * len(costs), min(costs, default=0), max(costs, default=0)
    upper_bounds = [bound or 0 for bound in problem.variable_upper]
    if not is_ordered_by_sum(costs, upper_bounds):
        yield from map_stream(evaluate_solution, iter_solutions(problem, costs, budget))
        return
    remaining = problem
    while first := (yield from take_first(iter_solutions(remaining, ones, budget))):
        variable_sum = sum(first)
        layer = problem.add_row(ones, variable_sum, variable_sum)
        solutions: Iterator[int | Solution]
        if min_cost == max_cost:
            yield evaluate_solution(first)
            solutions = filter(partial(ne, first), iter_solutions(layer, None, budget))
        else:
            solutions = _iter_sorted_solutions(layer, [cost - min_cost for cost in costs], budget)
        yield from map_stream(evaluate_solution, solutions)
        yield sum_prefix(variable_sum + 1, sorted(zip(costs, upper_bounds))), None
        remaining = problem.add_row(ones, variable_sum + 1, None)
