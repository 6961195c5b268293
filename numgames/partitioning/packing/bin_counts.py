"""Bin packing by logic-based Benders decomposition over the number of bins of each type.

The Benders master enumerates vectors of bin counts by ascending cost, subject to necessary
conditions such as sufficient total capacity. The subproblem packs the items into those bins, so
the first feasible vector is optimal. The LP duals of an infeasible subproblem give a cut.
"""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter

from numgames.arithmetic.vectors import sumprod
from numgames.partitioning.assignment.feasibility import find_partition
from numgames.partitioning.bin_model import BinPackingProblem, Packing, PatternRuns
from numgames.partitioning.model import ItemCounts, Partition, PartitionProblem, merge_counts
from numgames.partitioning.packing.benders_master import BendersMaster, create_benders_master
from numgames.partitioning.patterns.column_generation import (
    MasterProblem,
    WarmStartSource,
    estimate_lp_work,
)
from numgames.partitioning.patterns.pricing import solve_pricing_problems
from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_integer_bytes
from numgames.runtime.incumbent import Incumbent
from numgames.runtime.streams import Task

_CUT_DELAY_DIVISOR = 8  # a warm-started LP takes about this fraction of its estimate


def _find_exact_pairs(problem: BinPackingProblem) -> PatternRuns:
    """Return bins that two items fill exactly, such that some optimal packing contains them.

    The proof exchanges one item for all other items in its complement's bin. That needs bins of
    equal capacity, and no limit on their items.
    """
    items, pairs = problem.items, []
    if len(problem.bin_types) == 1 and problem.max_items >= sum(items.values()):
        for size, count in items.items():
            if (complement := problem.bin_types[0].capacity - size) < size and complement in items:
                pairs.append(({size: 1, complement: 1}, min(count, items[complement])))
    return pairs


def _build_benders_master(
    problem: BinPackingProblem, max_cost: int, budget: Budget
) -> BendersMaster:
    """Return the initial Benders master, with one variable per bin type.

    The items that need type ``index`` or larger must fit in the total capacity of those types. The
    row of ``index`` is redundant unless it is the smallest feasible type of some item.
    """
    bin_types = problem.bin_types
    capacities = [bin_type.capacity for bin_type in bin_types]
    loads: dict[int, int] = {}  # by type index; cumulative, because sizes are descending
    load = 0
    for size, count in problem.items.items():
        if size:
            load += size * count
            loads[bisect_left(capacities, size)] = load
    entry_count = len(loads) * len(bin_types)
    budget.require_resources(0, entry_count * estimate_integer_bytes(capacities[-1].bit_length()))
    budget.charge_work(len(problem.items) + 2 * entry_count)
    # Free bins are always on offer; those that stay empty are dropped from the packing.
    lower = [0 if each.cost else each.count for each in bin_types]
    upper = [
        min(each.count, max_cost // each.cost) if each.cost else each.count for each in bin_types
    ]
    master = create_benders_master([each.cost for each in bin_types], lower, upper, budget)
    master.add_row([1] * len(bin_types), problem.compute_min_bins())
    for index, load in reversed(loads.items()):
        master.add_row([0] * index + capacities[index:], load)
    return master


def _add_benders_cut(
    master: BendersMaster, lp: MasterProblem, capacities: list[int], pair_count: int, budget: Budget
) -> Task[None]:
    """Add the cut that the bins' minimum pattern prices sum to at most the price of all items.

    The first type also supplies ``pair_count`` bins, whose items are not in ``lp``.
    """
    yield from lp.solve()
    thresholds = {(0, capacity): 0 for capacity in capacities}
    _, min_prices = yield from solve_pricing_problems(
        lp.problem, lp.duals, thresholds, budget, is_exact=True
    )
    assert min_prices is not None
    row = [-min_prices[0, capacity] for capacity in capacities]
    master.add_row(row, row[0] * pair_count - sumprod(lp.duals, list(lp.problem.items.values())))


def _build_subproblem(
    problem: BinPackingProblem, items: ItemCounts, bin_counts: Sequence[int]
) -> PartitionProblem:
    counts = merge_counts((each.capacity, n) for each, n in zip(problem.bin_types, bin_counts) if n)
    part_counts = {(0, capacity): count for capacity, count in reversed(counts.items())}
    return PartitionProblem(items, part_counts, problem.max_items)


def _merge_patterns(partition: Partition) -> PatternRuns:
    """Return the runs of consecutive equal patterns."""
    return [(pattern, len(list(run))) for pattern, run in groupby(partition, itemgetter(1))]


def enumerate_bin_counts(
    problem: BinPackingProblem, incumbent: Incumbent[Packing], budget: Budget
) -> Task[None]:
    """Store an optimal packing in ``incumbent``, if there is one within the cutoff bound."""
    bin_types, items = problem.bin_types, problem.items
    capacities, costs = [each.capacity for each in bin_types], [each.cost for each in bin_types]
    if incumbent.solution is None:  # if all bins together do not suffice, no subset does
        subproblem = _build_subproblem(problem, items, [each.count for each in bin_types])
        if not (partition := (yield from find_partition(subproblem, budget))):
            return
        problem.submit_patterns(_merge_patterns(partition), incumbent, budget)
    pairs = _find_exact_pairs(problem)
    paired = [(size, -count) for pattern, count in pairs for size in pattern]
    items = {size: n for size, n in merge_counts([*items.items(), *paired]).items() if n}
    pair_count = sum([count for _, count in pairs])
    master = _build_benders_master(problem, incumbent.get_cutoff_bound(), budget)
    lp_source, work_at_last_cut = WarmStartSource(budget), budget.work_used
    while counts := (yield from master.find_next_counts(incumbent.get_cutoff_bound())):
        incumbent.raise_dual_bound(sumprod(costs, counts))
        subproblem = _build_subproblem(problem, items, [counts[0] - pair_count, *counts[1:]])
        if (partition := (yield from find_partition(subproblem, budget, lp_source))) is not None:
            problem.submit_patterns(pairs + _merge_patterns(partition), incumbent, budget)
            return
        # A cut is worth its LP once the subproblems since the last one have cost as much.
        if budget.work_used - work_at_last_cut > estimate_lp_work(subproblem) // _CUT_DELAY_DIVISOR:
            yield from _add_benders_cut(
                master, lp_source.get_lp(subproblem), capacities, pair_count, budget
            )
            work_at_last_cut = budget.work_used
