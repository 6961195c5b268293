"""Load balancing: minimize the maximum load, then maximize the minimum load.

Each objective has its own portfolio. Its main subsolver solves feasibility problems at trial values
between the dual bound and the incumbent. The others improve the incumbent or search directly.
"""

from functools import partial
from itertools import product

from numgames.partitioning.assignment.feasibility import find_partition
from numgames.partitioning.bounds import HeavyGroup, list_heavy_groups
from numgames.partitioning.load_balancing.balance_state import BalanceState
from numgames.partitioning.load_balancing.balancing_heuristics import (
    partition_by_differencing,
    partition_by_lpt,
)
from numgames.partitioning.load_balancing.exchange_search import run_exchange_search
from numgames.partitioning.load_balancing.item_branching import run_item_branching
from numgames.partitioning.load_balancing.reductions import find_partition_by_group, fix_large_items
from numgames.partitioning.model import ItemCounts, compute_load, merge_counts
from numgames.runtime.budget import Budget
from numgames.runtime.incumbent import Incumbent
from numgames.runtime.portfolio import SubsolverSpec, create_subsolvers, run_portfolio
from numgames.runtime.streams import Task, run_until

_WORK_PER_PAIR = 100
# In work units.
_LOCAL_SEARCH_START_DELAY = 150_000
_BRANCHING_START_DELAY = 20_000

_MAX_FEW_ITEMS = 10  # up to this count, item branching usually ends before one trial value would
_MAX_BRANCHING_ITEMS = 150
_MIN_MIXED_MAGNITUDE_RATIO = 8  # of the upper quartile of the sizes to the lower quartile


def _compute_makespan(parts: list[ItemCounts]) -> int:
    return max(map(compute_load, parts))


def _create_initial_state(
    items: ItemCounts,
    part_count: int,
    item_limits: tuple[int, int],
    incumbent: Incumbent[list[ItemCounts]],
    budget: Budget,
) -> BalanceState:
    """Presolve, and store the solution of the construction heuristics in ``incumbent``."""
    (min_items, max_items), item_count = item_limits, sum(items.values())
    max_length = item_count - min_items * (part_count - 1)  # the other parts need their minimum
    fixed_parts: list[ItemCounts] = []
    if min_items <= 1 and max_items >= max_length:
        fixed_parts, items = fix_large_items(items, part_count)
        part_count -= len(fixed_parts)
    max_items = min(max_items, max_length)
    parts = partition_by_lpt(items, part_count, min_items, max_items, budget)
    if part_count == 2 and abs(compute_load(parts[0]) - compute_load(parts[1])) > 1:
        parts = min(parts, partition_by_differencing(items, budget), key=_compute_makespan)
    state = BalanceState(items, fixed_parts, (min_items, max_items), incumbent, budget)
    state.try_parts(parts)
    return state


def _compute_dual_bound(state: BalanceState, group: HeavyGroup | None = None) -> int:
    """Bound the objective by the mean load of ``group``, of the other parts, or of all parts."""
    total, part_count = state.total, len(state.parts)
    if state.max_load is None:
        return -(-group.load // group.part_count) if group else -(-total // part_count)
    if group:
        total, part_count = total - group.load, part_count - group.part_count
    return -(total // part_count)


def _minimize_objective(state: BalanceState, groups: list[HeavyGroup]) -> Task[None]:
    incumbent = state.incumbent
    state.group = max(groups, key=partial(_compute_dual_bound, state), default=None)
    incumbent.raise_dual_bound(_compute_dual_bound(state, state.group))
    if not incumbent.is_gap_closed():
        subsolvers = create_subsolvers(BALANCING_SPECS, state, state)
        yield from run_until(incumbent.is_gap_closed, run_portfolio(subsolvers, state.budget))
        incumbent.raise_dual_bound(incumbent.get_cutoff_bound() + 1)


def optimize_loads(
    items: ItemCounts,
    part_count: int,
    item_limits: tuple[int, int],
    incumbent: Incumbent[list[ItemCounts]],
    budget: Budget,
    *,
    maximizes_min_load: bool = False,
) -> Task[None]:
    """Make ``incumbent`` optimal. ``item_limits`` bounds the items in a part, and is feasible."""
    state = _create_initial_state(items, part_count, item_limits, incumbent, budget)
    if state.max_items <= 2:  # LPT pairs the largest items with the smallest, which is optimal
        return
    is_bicriteria = maximizes_min_load and part_count > 2  # two parts have complementary loads
    incumbent.raise_dual_bound(max(next(iter(items)), _compute_dual_bound(state)))
    if incumbent.is_gap_closed() and not is_bicriteria:
        return
    limits = state.min_items, state.max_items
    groups = list_heavy_groups(state.items, len(state.parts), *limits, budget)
    yield from _minimize_objective(state, groups)
    if is_bicriteria:
        state.start_min_load_objective()
        yield from _minimize_objective(state, groups)


def _search_trial_values(state: BalanceState) -> Task[None]:
    """Close the gap by deciding whether trial values of the objective are attainable."""
    incumbent = state.incumbent
    assert incumbent.dual_bound is not None
    trial_value = dual_bound = incumbent.dual_bound

    def is_trial_reached() -> bool:
        return incumbent.get_cutoff_bound() < trial_value

    # The optimum is usually near `dual_bound` or is the incumbent, so trials alternate.
    while not incumbent.is_gap_closed():
        is_primal_trial = trial_value == incumbent.get_cutoff_bound()
        problem = state.build_problem(trial_value)
        if state.group:
            search = find_partition_by_group(problem, state.group, state.budget)
        else:
            search = find_partition(problem, state.budget)
        if partition := (yield from run_until(is_trial_reached, search)):
            state.try_parts([pattern for _, pattern in partition])
        elif not is_trial_reached():
            dual_bound = trial_value + 1
            incumbent.raise_dual_bound(dual_bound)
        trial_value = incumbent.get_cutoff_bound()
        if is_primal_trial:
            trial_value = dual_bound + (trial_value + 1 - dual_bound) // 4


def _rebalance_pairs(state: BalanceState) -> Task[None]:
    """Repartition an extreme part with another, until that improves no pair."""
    budget, last = state.budget, len(state.parts) - 1
    item_limits = state.min_items, state.max_items
    pairs = [(i, last) for i in range(last)] + [(0, i) for i in range(last - 1, 0, -1)]
    while True:
        parts = sorted(state.parts, key=compute_load)
        for is_exact, (light, heavy) in product((False, True), pairs):
            items = merge_counts([*parts[light].items(), *parts[heavy].items()])
            budget.charge_work(_WORK_PER_PAIR + 4 * len(items))
            if is_exact:
                incumbent: Incumbent[list[ItemCounts]] = Incumbent()
                yield from optimize_loads(items, 2, item_limits, incumbent, budget)
                halves = incumbent.get_result()
            else:
                halves = partition_by_differencing(items, budget)
            yield 0
            if _compute_makespan(halves) < compute_load(parts[heavy]):
                parts[light], parts[heavy] = halves
                state.try_parts(parts)
                break
        else:
            return


def _has_few_items(state: BalanceState) -> bool:
    return state.item_count <= _MAX_FEW_ITEMS


def _is_suited_to_item_branching(state: BalanceState) -> bool:
    """Return whether there are few items, or a moderate number of mixed magnitude."""
    if state.item_count > _MAX_BRANCHING_ITEMS:
        return False
    sizes = list(state.items)
    upper_quartile, lower_quartile = sizes[len(sizes) // 4], sizes[3 * len(sizes) // 4]
    return _has_few_items(state) or upper_quartile >= _MIN_MIXED_MAGNITUDE_RATIO * lower_quartile


def _get_exchange_delay(state: BalanceState) -> int:
    """Return a delay within which bin completion can finish its first descent."""
    return _LOCAL_SEARCH_START_DELAY + 20 * len(state.parts) * len(state.items)


BALANCING_SPECS: list[SubsolverSpec[BalanceState, [BalanceState], int, None]] = [
    SubsolverSpec(
        "trial values",
        _search_trial_values,
        is_complete=True,
        rationale="Fixed load bounds let bin completion and the LP prune, and yield dual bounds.",
    ),
    SubsolverSpec(
        "item branching",
        run_item_branching,
        is_applicable=_is_suited_to_item_branching,
        is_complete=True,
        get_start_delay=lambda state: -1 if _has_few_items(state) else _BRANCHING_START_DELAY,
        get_first_time_slice=lambda state: _BRANCHING_START_DELAY if _has_few_items(state) else 0,
        rationale="With sizes of mixed magnitude, the few large items decide the loads.",
    ),
    SubsolverSpec(
        "exchange search",
        run_exchange_search,
        is_applicable=lambda state: len(state.parts) > 2,
        is_complete=False,
        get_start_delay=_get_exchange_delay,
        rationale="It keeps improving the incumbent where no trial value is decided in time.",
    ),
    SubsolverSpec(
        "pair rebalancing",
        _rebalance_pairs,
        is_applicable=lambda state: len(state.parts) > 2,
        is_complete=False,
        get_start_delay=lambda _: _LOCAL_SEARCH_START_DELAY,
        get_first_time_slice=lambda _: _LOCAL_SEARCH_START_DELAY,
        rationale="It reaches a perfect balance when parts have many items of many digits.",
    ),
]
