"""Minimum-cost partitioning in which items may stay unassigned, as in the multiple knapsack.

Three complete subsolvers share one incumbent, and each starts from a different relaxation. The
independent-bin relaxation is tight when targets seldom compete for items, the surrogate relaxation
when parts are large, and column generation when they are small. For the multiple knapsack, a local
search supplies incumbents meanwhile.
"""

from numgames.partitioning.assignment.guided_local_search import has_few_items
from numgames.partitioning.item_selection.independent_bins import (
    run_repair_heuristic,
    solve_by_independent_bins,
)
from numgames.partitioning.item_selection.knapsack_local_search import run_knapsack_local_search
from numgames.partitioning.item_selection.reduced_cost_search import ReducedCostSearch
from numgames.partitioning.item_selection.selection_state import PriceCut, SelectionState
from numgames.partitioning.item_selection.surrogate import solve_by_surrogate_relaxation
from numgames.partitioning.model import (
    CostTiers,
    ItemCounts,
    Partition,
    PartitionProblem,
    compute_load,
)
from numgames.partitioning.patterns.column_generation import MasterProblem, estimate_lp_work
from numgames.partitioning.patterns.pattern_enumeration import PatternEnumerator
from numgames.partitioning.patterns.pattern_pool import close_gap
from numgames.runtime.portfolio import Priority, SubsolverSpec, create_subsolvers, run_portfolio
from numgames.runtime.streams import Task, run_until

_START_DELAY = 200_000  # work units, for a subsolver of low priority
_WORK_PER_TIER = 5


def solve_lp_relaxation(state: SelectionState) -> Task[MasterProblem]:
    """Solve the LP over all patterns, and record its dual bound and price cut in ``state``."""
    lp = MasterProblem(state.problem, state.cost_tiers, [], state.budget)
    yield from lp.solve()
    state.incumbent.raise_dual_bound(-(-lp.dual_bound // lp.scale))
    min_total = sum([lp.min_prices[bounds] * n for bounds, n in state.problem.part_counts.items()])
    state.cuts.append(PriceCut(dict(zip(state.problem.items, lp.duals)), min_total))
    return lp


def _solve_by_column_generation(state: SelectionState) -> Task[None]:
    lp = yield from solve_lp_relaxation(state)
    candidates = [(bounds, pattern) for _, bounds, pattern in lp.get_support()]
    enumerator = PatternEnumerator(state.problem, state.list_min_costs(), state.budget)
    yield from run_repair_heuristic(state, enumerator, candidates)
    if state.problem.is_downward_closed():
        yield from ReducedCostSearch(state, lp.duals, lp.scale).close_gap()
        yield 0  # the portfolio ends here, unless there were too many columns
    yield from close_gap(state.problem, state.cost_tiers, lp, state.incumbent, state.budget)


class _Features:
    """What the specs know of a selection problem."""

    __slots__ = ("has_independent_parts", "is_optional", "is_small_knapsack", "lp_delay")

    def __init__(self, state: SelectionState) -> None:
        problem = state.problem
        self.is_optional = state.unmatched_cost is not None
        # Parts seldom compete for the same items if each load range is at most half the median
        # size, unless the items do not suffice for all of them.
        median_size = sorted(map(abs, problem.items))[len(problem.items) // 2]
        max_width = max([max_load - min_load for min_load, max_load in problem.part_counts])
        self.has_independent_parts = 2 * max_width <= median_size and not (
            self.is_optional and problem.sum_load_bounds()[0] > compute_load(problem.items)
        )
        self.is_small_knapsack = problem.is_downward_closed() and has_few_items(problem)
        self.lp_delay = min(estimate_lp_work(problem), _START_DELAY)


SELECTION_SPECS: list[SubsolverSpec[_Features, [SelectionState], int, None]] = [
    SubsolverSpec(
        "independent bins",
        solve_by_independent_bins,
        is_complete=True,
        get_priority=lambda f: Priority.HIGH if f.has_independent_parts else Priority.LOW,
        get_start_delay=lambda f: 0 if f.has_independent_parts else _START_DELAY,
        rationale="Its bound is tight when targets seldom compete for items.",
    ),
    SubsolverSpec(
        "surrogate relaxation",
        solve_by_surrogate_relaxation,
        is_complete=True,
        get_priority=lambda f: Priority.LOW if f.has_independent_parts else Priority.HIGH,
        get_start_delay=lambda f: _START_DELAY if f.has_independent_parts else 0,
        rationale="Its bound is tight when each part holds many items.",
    ),
    SubsolverSpec(
        "column generation with costs",
        _solve_by_column_generation,
        is_applicable=lambda f: not f.is_optional,
        is_complete=True,
        get_priority=lambda f: Priority.LOW if f.has_independent_parts else Priority.HIGH,
        get_start_delay=lambda f: (
            _START_DELAY + Priority.LOW.value * f.lp_delay
            if f.has_independent_parts
            else f.lp_delay
        ),
        get_first_time_slice=lambda f: f.lp_delay,
        rationale="Its bound is tight when each part holds few items.",
    ),
    SubsolverSpec(
        "knapsack local search",
        run_knapsack_local_search,
        is_applicable=lambda f: f.is_small_knapsack,
        is_complete=False,
        get_priority=lambda _: Priority.LOW,
        get_start_delay=lambda _: _START_DELAY // 4,
        rationale="The other subsolvers have no good incumbent until they end.",
    ),
]


def _presolve_selection(state: SelectionState) -> None:
    """Remove the items that fit in no part, and those that some optimal partition omits."""
    problem = state.problem
    if not problem.items or not problem.part_counts:
        return
    is_downward_closed = problem.is_downward_closed()
    if is_downward_closed:  # every part can be empty, so none stays unmatched
        state.unmatched_cost = None
    negative_load = sum([size * count for size, count in problem.items.items() if size < 0])
    max_size = max([max_load for _, max_load in problem.part_counts]) - negative_load
    cost_tiers: CostTiers = {}
    items: ItemCounts = {}
    for size, cost, count in state.list_tiers():
        state.budget.charge_work(_WORK_PER_TIER)
        if size <= max_size and (cost < 0 or not is_downward_closed):
            cost_tiers.setdefault(size, []).append((cost, count))
            items[size] = items.get(size, 0) + count
    state.problem = PartitionProblem(
        items, problem.part_counts, problem.max_items, problem.min_items
    )
    state.cost_tiers = cost_tiers


def minimize_item_cost(state: SelectionState) -> Task[None]:
    """Store an optimal partition in the incumbent, if the problem is feasible."""
    _presolve_selection(state)
    problem, incumbent, tiers = state.problem, state.incumbent, state.list_tiers()
    empty_parts: Partition = [
        (bounds, {})
        for bounds, part_count in problem.part_counts.items()
        if bounds[0] <= 0 <= bounds[1] and not problem.min_items
        for _ in range(part_count)
    ]
    if state.unmatched_cost is not None or len(empty_parts) == problem.count_parts():
        unmatched_count = problem.count_parts() - len(empty_parts)
        incumbent.try_solution(empty_parts, unmatched_count * (state.unmatched_cost or 0))
    if not problem.items or not problem.part_counts:
        return
    incumbent.set_initial_cutoff(sum([max(cost, 0) * count for _, cost, count in tiers]))
    incumbent.raise_dual_bound(sum([min(cost, 0) * count for _, cost, count in tiers]))
    subsolvers = create_subsolvers(SELECTION_SPECS, _Features(state), state)
    yield from run_until(incumbent.is_gap_closed, run_portfolio(subsolvers, state.budget))
