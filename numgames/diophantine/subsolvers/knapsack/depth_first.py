"""The depth-first subsolver: it sets up the search in tree_search.py, and runs it in passes.

With an objective, the LP optimum gives each term a reduced cost, and a good solution can move only
the few terms whose reduced costs are small. So an early pass limits the reduced-cost sum, and fixes
the terms that would exceed that limit. Each pass frees twice as many terms, and yields only the
solutions that exceeded the previous limit.
"""

from collections.abc import Sequence
from functools import partial

from numgames.arithmetic.vectors import sumprod
from numgames.diophantine.model.objective import Objective
from numgames.diophantine.model.problem import PresolvedProblem, select_primary_row
from numgames.diophantine.model.search import SearchStream
from numgames.diophantine.model.segments import SolutionSegment
from numgames.diophantine.subsolvers.knapsack.branching_order import (
    order_by_coefficient,
    order_by_reduced_cost,
)
from numgames.diophantine.subsolvers.knapsack.lagrangian import compute_lagrangian_objective
from numgames.diophantine.subsolvers.knapsack.normal_form import (
    SLACK_PADDING,
    Knapsack,
    Term,
    build_knapsack,
)
from numgames.diophantine.subsolvers.knapsack.side_constraints import (
    SideConstraint,
    collect_side_constraints,
)
from numgames.diophantine.subsolvers.knapsack.tree_search import DepthFirstSearch
from numgames.runtime.budget import Budget
from numgames.runtime.streams import map_stream

_FIRST_PASS_TERMS = 14  # terms that the first pass leaves unfixed
_WORK_PER_PASS = 150
_WORK_PER_UNFIXED_TERM = 8


def _fix_by_reduced_cost(
    knapsack: Knapsack, reduced_costs: list[int], gap: int, budget: Budget
) -> tuple[Knapsack, list[int]]:
    """Tighten each term to the values that cost at most ``gap``, and remove the fixed terms.

    Return the tightened knapsack and the reduced costs of its terms.
    """
    rhs, offset = knapsack.rhs, [*knapsack.offset, *SLACK_PADDING]
    unfixed_terms, unfixed_costs = [], []
    for term, reduced_cost in zip(budget.iter_with_polling(knapsack.terms), reduced_costs):
        width = term.upper_bound
        if abs(reduced_cost) * width > gap:
            width = gap // abs(reduced_cost)
        if reduced_cost < 0:
            lower_bound = term.upper_bound - width
            offset[term.index] += term.sign * lower_bound
            rhs -= term.coefficient * lower_bound
        if width:
            unfixed_terms.append(Term(term.coefficient, width, term.index, term.sign))
            unfixed_costs.append(reduced_cost)
    del offset[-len(SLACK_PADDING) :]
    return Knapsack(unfixed_terms, rhs, knapsack.range_width, offset, []), unfixed_costs


def _compute_pass_limits(terms: list[Term], reduced_costs: list[int]) -> list[int]:
    """Return the limits on the reduced-cost sum for the early passes, in ascending order."""
    if reduced_costs.count(0) == len(terms) - 1 > 1 and terms[-2].coefficient == 1:
        # Subset sum: only the slack, terms[-2], has a reduced cost. Allow it to be zero if there
        # are more points than activities, then up to the smallest and the largest coefficient.
        coefficients = [term.coefficient for term, cost in zip(terms, reduced_costs) if not cost]
        point_count_bits = sum([term.upper_bound.bit_length() for term in terms[:-2]])
        is_dense = point_count_bits > max(coefficients).bit_length()
        slack_limits = [0] * is_dense + [min(coefficients), max(coefficients)]
        return [abs(reduced_costs[-2]) * slack_limit for slack_limit in slack_limits]
    if len(terms) <= _FIRST_PASS_TERMS:
        return []
    magnitudes = sorted(map(abs, reduced_costs))
    pass_count = ((len(terms) - 1) // _FIRST_PASS_TERMS).bit_length()
    return [magnitudes[_FIRST_PASS_TERMS << pass_index] - 1 for pass_index in range(pass_count)]


def _drop_yielded_solutions(
    costs: list[int], min_cost: int, budget: Budget, segment: SolutionSegment
) -> SolutionSegment | None:
    """Drop the solutions that cost less than ``min_cost``, which an earlier pass has yielded."""
    budget.charge_work(len(costs) // 2)
    return segment.drop_costs_below(costs, min_cost)


def _search_in_passes(
    knapsack: Knapsack,
    reduced_costs: list[int],
    side_constraints: Sequence[SideConstraint],
    objective: Objective,
    lp_bound: int,
    pass_limits: list[int],
    budget: Budget,
) -> SearchStream:
    """Search under each of ``pass_limits``, and then under the cutoff bound alone.

    The reduced-cost sum of ``x``, which those limit, is ``objective.costs @ x - lp_bound``.
    """
    completed_limit = -1  # every solution with a reduced-cost sum up to this has been yielded
    for pass_limit in [*pass_limits, objective.get_cutoff_bound()]:
        limit = min(pass_limit, objective.get_cutoff_bound())
        if limit <= completed_limit:
            continue
        core, core_costs = _fix_by_reduced_cost(knapsack, reduced_costs, limit, budget)
        budget.charge_work(
            _WORK_PER_PASS + 2 * len(reduced_costs) + _WORK_PER_UNFIXED_TERM * len(core_costs)
        )
        search = DepthFirstSearch(core, core_costs, side_constraints, budget)
        stream = search.iter_solutions(objective, limit)
        if completed_limit >= 0:
            min_cost = lp_bound + completed_limit + 1
            drop_yielded = partial(_drop_yielded_solutions, objective.costs, min_cost, budget)
            stream = map_stream(drop_yielded, stream)
        yield from stream
        completed_limit = limit


def search_knapsack(
    knapsack: Knapsack,
    side_constraints: Sequence[SideConstraint],
    objective: Objective | None,
    budget: Budget,
) -> SearchStream:
    """Yield the solutions, in segments of non-decreasing cost. Modifies ``knapsack.terms``."""
    terms, zero_terms = knapsack.terms, knapsack.zero_terms
    if knapsack.range_width or not terms:
        # A slack term turns the range into an equation.
        terms.append(Term(1, knapsack.range_width, len(knapsack.offset), 1))
    if objective is None:
        terms[:] = zero_terms + order_by_coefficient(terms, budget)
        search = DepthFirstSearch(knapsack, [0] * len(terms), side_constraints, budget)
        return search.iter_solutions(None)
    costs = [*objective.costs, *SLACK_PADDING]
    terms[:], reduced_costs = order_by_reduced_cost(terms, knapsack.rhs, costs, budget)
    basic_term = terms[-1]
    scale = basic_term.coefficient
    if zero_terms:
        terms[:0] = zero_terms
        reduced_costs[:0] = [scale * costs[term.index] * term.sign for term in zero_terms]
    # For every solution x: scale * (objective.costs @ x) == lp_bound + its reduced-cost sum.
    lp_bound = scale * sumprod(objective.costs, knapsack.offset)
    lp_bound += costs[basic_term.index] * basic_term.sign * knapsack.rhs
    for reduced_cost, term in zip(reduced_costs, budget.iter_with_polling(terms)):
        if reduced_cost < 0:
            lp_bound += reduced_cost * term.upper_bound
    objective.raise_dual_bound(-(-lp_bound // scale))
    # From here on, the cutoff bound applies to the reduced-cost sum.
    objective = objective.rescale([scale * cost for cost in objective.costs], scale, -lp_bound)
    if pass_limits := _compute_pass_limits(terms, reduced_costs):
        # Costs are integers, so round lp_bound + limit down to a multiple of scale.
        pass_limits = [
            rounded for limit in pass_limits if (rounded := limit - (limit + lp_bound) % scale) >= 0
        ]
    if not pass_limits:
        search = DepthFirstSearch(knapsack, reduced_costs, side_constraints, budget)
        return search.iter_solutions(objective)
    return _search_in_passes(
        knapsack, reduced_costs, side_constraints, objective, lp_bound, pass_limits, budget
    )


def search_depth_first(
    problem: PresolvedProblem, objective: Objective | None, budget: Budget
) -> SearchStream:
    """Search the primary row. The other rows enter the Lagrangian objective, and prune nodes."""
    primary_index, side_constraints = 0, []
    if len(problem.rows) > 1:
        primary_index = select_primary_row(problem)
        objective = yield from compute_lagrangian_objective(
            problem, primary_index, objective, budget
        )
        if objective is None:
            return
        if not any(objective.costs):
            objective = None
        side_constraints = collect_side_constraints(problem, primary_index)
    knapsack = build_knapsack(problem, primary_index, budget)
    yield from search_knapsack(knapsack, side_constraints, objective, budget)
