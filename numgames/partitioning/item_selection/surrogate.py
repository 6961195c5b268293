"""The surrogate relaxation, which aggregates all parts into one knapsack.

Its solutions are selections of items. They are enumerated by ascending cost, so the first one that
can be partitioned is optimal (Pisinger's MULKNAP starts in the same way). Two kinds of selection
need no search: one that violates a cut, from the LP or a cover, and one in which a smaller item
could replace a larger one at no cost, as that selection is then feasible too.
"""

from collections import Counter
from collections.abc import Sequence

from numgames.arithmetic.bitsets import add_multiples, estimate_add_multiples_work
from numgames.arithmetic.vectors import sumprod
from numgames.diophantine.model.problem import Problem
from numgames.partitioning.assignment.feasibility import find_partition
from numgames.partitioning.item_selection.cover_cuts import build_cover_cut, find_cover
from numgames.partitioning.item_selection.selection_state import SelectionState
from numgames.partitioning.model import Partition, PartitionProblem, merge_counts
from numgames.partitioning.searches import iter_solutions_with_bounds
from numgames.runtime.budget import Budget
from numgames.runtime.streams import Stream, Task, run_until, take_first

_MAX_TIGHTENING_WORK = 100_000
_MAX_CUT_VIOLATIONS = 10  # selections that cuts reject before one of them becomes a row
_COVER_START_DELAY = 100_000  # work units of the call
_WORK_PER_TIER = 5


def _tighten_max_loads(problem: PartitionProblem, budget: Budget) -> list[int]:
    """Return the maximum load of each bounds, lowered to a subset sum if the bitset is small."""
    max_loads = [max_load for _, max_load in problem.part_counts]
    limit = max(max_loads)
    if min(problem.items) <= 0 or all(low == high for low, high in problem.part_counts):
        return max_loads
    pass_work = estimate_add_multiples_work(limit, 1)
    if pass_work * (len(problem.items) + len(max_loads)) > _MAX_TIGHTENING_WORK:
        return max_loads
    budget.charge_work(pass_work * len(max_loads))
    sums, max_load_bits = 1, sum([1 << max_load for max_load in set(max_loads)])
    for size, count in reversed(problem.items.items()):
        max_count = min(count, limit // size)
        budget.charge_work(estimate_add_multiples_work(limit, max_count))
        sums = add_multiples(sums, size, max_count, limit)
        if sums & max_load_bits == max_load_bits:
            return max_loads
    return [(sums & (2 << max_load) - 1).bit_length() - 1 for max_load in max_loads]


def _build_knapsack(state: SelectionState) -> Problem:
    """Return the relaxation, over the tiers and then the unmatched parts of each bounds."""
    problem, tiers = state.problem, state.list_tiers()
    part_counts, counts = list(problem.part_counts.values()), [count for _, _, count in tiers]
    unmatched_count = 0 if state.unmatched_cost is None else len(part_counts)
    upper = counts + part_counts[:unmatched_count]

    def add_sum_rows(
        knapsack: Problem, row: list[int], lows: list[int], highs: list[int]
    ) -> Problem:
        """Require that ``row`` sums to a value between the totals over the matched parts."""
        low, high = sumprod(lows, part_counts), sumprod(highs, part_counts)
        low_row, high_row = row + lows[:unmatched_count], row + highs[:unmatched_count]
        if low_row == high_row:
            return knapsack.add_row(low_row, low, high)
        return knapsack.add_row(low_row, low, None).add_row(high_row, None, high)

    knapsack = Problem([], [], [], [0] * len(upper), upper)
    min_loads = [min_load for min_load, _ in problem.part_counts]
    max_loads = _tighten_max_loads(problem, state.budget)
    knapsack = add_sum_rows(knapsack, [size for size, _, _ in tiers], min_loads, max_loads)
    if problem.min_items or problem.max_items < sum(counts):
        limits = [problem.min_items] * len(part_counts), [problem.max_items] * len(part_counts)
        knapsack = add_sum_rows(knapsack, [1] * len(tiers), *limits)
    return knapsack


def _is_dominated(tiers: list[tuple[int, int, int]], selection: Sequence[int]) -> bool:
    """Return whether an unselected item can replace a selected one that is larger, at no cost."""
    min_unselected_cost = 0  # over the smaller sizes; presolve leaves only negative costs
    for (_, cost, count), selected_count in zip(reversed(tiers), reversed(selection)):
        if selected_count and min_unselected_cost <= cost:
            return True
        if selected_count < count:
            min_unselected_cost = min(min_unselected_cost, cost)
    return False


def _iter_subproblems(state: SelectionState) -> Stream[tuple[int, PartitionProblem | None]]:
    """Yield the cost and the feasibility problem of each selection; ``None`` marks a bound."""
    problem, tiers, budget = state.problem, state.list_tiers(), state.budget
    optional_bounds = [] if state.unmatched_cost is None else list(problem.part_counts)
    costs = [cost for _, cost, _ in tiers] + [state.unmatched_cost or 0] * len(optional_bounds)
    knapsack = _build_knapsack(state)
    stream = iter_solutions_with_bounds(knapsack, costs, budget)
    seen: set[Sequence[int]] = set()  # the stream restarts when a cut becomes a row
    violation_count = 0
    while entry := (yield from take_first(stream)):
        cost, selection = entry
        yield cost, None
        if selection is None or selection in seen:
            continue
        seen.add(selection)
        budget.charge_work(_WORK_PER_TIER * len(tiers))
        items = merge_counts((size, count) for (size, _, _), count in zip(tiers, selection))
        budget.charge_work(len(state.cuts) * len(items))
        if cut := next((cut for cut in state.cuts if cut.is_violated(items)), None):
            violation_count += 1
            if violation_count == _MAX_CUT_VIOLATIONS:
                row = [cut.prices[size] for size, _, _ in tiers]
                knapsack, violation_count = knapsack.add_row(row, cut.min_total, None), 0
                stream = iter_solutions_with_bounds(knapsack, costs, budget)
        elif not (problem.is_downward_closed() and _is_dominated(tiers, selection)):
            part_counts = Counter(problem.part_counts)
            part_counts -= Counter(dict(zip(optional_bounds, selection[len(tiers) :])))
            yield (
                cost,
                PartitionProblem(items, dict(part_counts), problem.max_items, problem.min_items),
            )


def _refute_by_cover(state: SelectionState, subproblem: PartitionProblem) -> Task[bool]:
    """Return whether the largest items prove ``subproblem`` infeasible, and record their cut."""
    cover = yield from find_cover(subproblem, state.budget)
    if cover and (cut := build_cover_cut(state.problem.items, cover)):
        state.cuts.append(cut)
    return cover is not None


def _partition_selection(
    state: SelectionState, subproblem: PartitionProblem
) -> Task[Partition | None]:
    """Return a partition for ``subproblem``, or ``None`` if there is none."""
    budget, cut_count = state.budget, len(state.cuts)

    def is_cut_off() -> bool:  # by the LP relaxation, which may be solved meanwhile
        nonlocal cut_count
        new_cuts, cut_count = state.cuts[cut_count:], len(state.cuts)
        return any(cut.is_violated(subproblem.items) for cut in new_cuts)

    # Most calls end with their first selection, and need no cover.
    if state.problem.is_downward_closed():
        if budget.work_used < _COVER_START_DELAY:
            search = find_partition(subproblem, budget)
            partition = yield from run_until(lambda: budget.work_used >= _COVER_START_DELAY, search)
            if budget.work_used < _COVER_START_DELAY or partition is not None:
                return partition
        if (yield from _refute_by_cover(state, subproblem)):
            return None
    return (yield from run_until(is_cut_off, find_partition(subproblem, budget)))


def solve_by_surrogate_relaxation(state: SelectionState) -> Task[None]:
    """Enumerate the solutions of the aggregated knapsack by cost, until one can be partitioned."""
    subproblems, incumbent = _iter_subproblems(state), state.incumbent
    while entry := (yield from take_first(subproblems)):
        cost, subproblem = entry
        incumbent.raise_dual_bound(cost)
        if incumbent.is_gap_closed():
            return
        if (
            subproblem
            and (partition := (yield from _partition_selection(state, subproblem))) is not None
        ):
            state.try_partition(partition)
            return
