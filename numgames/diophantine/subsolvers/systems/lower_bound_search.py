"""Objective lower-bound search: intervals of objective values, upward from the LP bound.

Each interval is searched as a subproblem with the objective as an extra row. So the lattice is
reduced for the thin region that remains, and reduced-cost fixing removes many variables. The
intervals grow quickly, since the optimum is usually near the LP bound. Once there is an incumbent,
they bisect the gap at its geometric mean. When the cutoff bound falls into the current interval,
its search continues for a limited amount of work, and then restarts on a narrower interval.
"""

from math import isqrt

from numgames.diophantine.model.objective import Objective
from numgames.diophantine.model.problem import PresolvedProblem, Problem
from numgames.diophantine.model.search import SearchFunction, SearchStream
from numgames.diophantine.presolve.reductions import search_subproblem
from numgames.runtime.budget import Budget

# Limits the work on one interval, as a multiple of the work until the cutoff bound fell into it.
_STALL_LIMIT = 3
# An interval extends to the cutoff bound once 1 / _FINAL_INTERVAL_RATIO of the root gap is closed.
_FINAL_INTERVAL_RATIO = 16


def search_from_lower_bound(
    search: SearchFunction, problem: PresolvedProblem, objective: Objective, budget: Budget
) -> SearchStream:
    """Yield the solutions within the cutoff bound, some of them more than once."""
    variable_count = problem.variable_count
    root = problem.build_lp_relaxation(objective.costs, budget)
    if not (yield from root.solve(objective.get_cutoff_bound())):
        return
    # Invariant: each solution within the cutoff bound that costs less than min_cost was yielded.
    min_cost = root_bound = root.get_objective_ceiling()
    is_interval_exhausted = True
    while min_cost <= (max_cost := objective.get_cutoff_bound()):
        objective.raise_dual_bound(min_cost)
        closed_gap, root_gap = min_cost - root_bound, max_cost + 1 - root_bound
        # Near the cutoff bound the incumbent is probably optimal, and one interval can prove it.
        if not is_interval_exhausted or _FINAL_INTERVAL_RATIO * closed_gap < root_gap:
            expanded_gap = closed_gap * (3 + isqrt(closed_gap))
            max_cost = root_bound + min(expanded_gap, isqrt(closed_gap * root_gap))
        relaxation = root.copy()
        relaxation.fix_by_reduced_cost(max_cost)
        subproblem = Problem(
            problem.rows,
            relaxation.lower[variable_count:-1],
            relaxation.upper[variable_count:-1],
            relaxation.lower[:variable_count],
            relaxation.upper[:variable_count],
        )
        start_work, work_limit, is_interval_exhausted = budget.work_used, None, False
        if any(reduced_cost for _, _, reduced_cost in relaxation.iter_reduced_costs()):
            subproblem = subproblem.add_row(objective.costs, min_cost, max_cost)
        elif min_cost > root_bound:
            # Every remaining point attains the LP optimum, which an earlier interval covered.
            min_cost = max_cost + 1
            continue
        interval_objective = objective if min_cost < max_cost else None
        for item in search_subproblem(search, subproblem, interval_objective, budget):
            yield item
            if objective.get_cutoff_bound() < min_cost:
                return
            if work_limit is None and objective.get_cutoff_bound() < max_cost:
                work_limit = start_work + _STALL_LIMIT * (budget.work_used - start_work)
            if work_limit is not None and budget.work_used > work_limit:
                break
        else:
            min_cost, is_interval_exhausted = max_cost + 1, True
        yield 0
