"""The independent-bin relaxation, in which each part takes its best pattern regardless of others.

The integer master chooses among the patterns enumerated so far. For each part it also has an
artificial column that uses no items, and costs a lower bound on the other patterns. So the master
is a relaxation, and a solution without artificial columns is optimal. Once a part's patterns are
exhausted, its artificial column stands for leaving it unmatched, where that is allowed.
"""

from numgames.partitioning.item_selection.selection_state import SelectionState
from numgames.partitioning.model import Partition, compute_partition_cost
from numgames.partitioning.patterns.pattern_enumeration import PatternEnumerator
from numgames.partitioning.patterns.pattern_pool import PatternPool
from numgames.runtime.streams import Task, take_first

_WORK_PER_CANDIDATE = 30
_POOL_GROWTH_FACTOR = 3  # new patterns per pooled pattern of a part that the master left uncovered


def run_repair_heuristic(
    state: SelectionState, enumerator: PatternEnumerator, candidates: Partition
) -> Task[None]:
    """Fix each of ``candidates`` that is still feasible, then fill the other parts greedily."""
    problem, budget = state.problem, state.budget
    partition: Partition = []
    for bounds, pattern in candidates:
        budget.charge_work(_WORK_PER_CANDIDATE + len(problem.items) // 8)
        if problem.restrict_pattern(bounds, pattern) == pattern:
            partition.append((bounds, pattern))
            problem = problem.fix_parts(partition[-1:])
    for bounds in sorted(problem.part_counts):
        while bounds in problem.part_counts:
            entry = yield from take_first(enumerator.iter_patterns(problem, bounds))
            if entry is None and state.unmatched_cost is None:
                return
            if entry is None:
                break
            partition.append((bounds, entry[1] or {}))
            problem = problem.fix_parts(partition[-1:])
    state.try_partition(partition)


def solve_by_independent_bins(state: SelectionState) -> Task[None]:
    """Enumerate the patterns of the parts that compete for items, until the master is exact."""
    problem, incumbent, unmatched_cost = state.problem, state.incumbent, state.unmatched_cost
    pool = PatternPool(problem, state.list_min_costs(), state.budget)
    dual_bound = 0
    for bounds, part_count in problem.part_counts.items():
        yield from pool.add_patterns(bounds, 1)
        if (min_cost := pool.price_bounds.get(bounds, unmatched_cost)) is None:
            return
        dual_bound += part_count * min_cost
    incumbent.raise_dual_bound(dual_bound)
    candidates = [(bounds, patterns[0]) for bounds, patterns in pool.patterns.items() if patterns]
    yield from run_repair_heuristic(state, pool.enumerator, candidates)
    while not incumbent.is_gap_closed():
        artificial_costs = pool.price_bounds
        if unmatched_cost is not None:
            artificial_costs = {
                bounds: min(pool.price_bounds.get(bounds, unmatched_cost), unmatched_cost)
                for bounds in problem.part_counts
            }
        covered = yield from pool.solve_integer_master(
            state.cost_tiers, incumbent.get_cutoff_bound(), artificial_costs
        )
        if covered is None:
            return
        uncovered = problem.fix_parts(covered).part_counts
        artificial_cost = sum([artificial_costs[bounds] * n for bounds, n in uncovered.items()])
        incumbent.raise_dual_bound(
            compute_partition_cost(covered, state.cost_tiers) + artificial_cost
        )
        yield from run_repair_heuristic(state, pool.enumerator, covered)
        for bounds in uncovered:
            if bounds in pool.price_bounds and not incumbent.is_gap_closed():
                yield from pool.add_patterns(
                    bounds, _POOL_GROWTH_FACTOR * len(pool.patterns[bounds])
                )
