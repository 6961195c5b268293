"""Minimum-cost bin packing: the initial incumbent and bounds, then a portfolio."""

from math import gcd

from numgames.partitioning.assignment.greedy_packing import pack_first_fit_decreasing
from numgames.partitioning.assignment.repacking import run_repacking
from numgames.partitioning.bin_model import BinPackingProblem, Packing
from numgames.partitioning.model import compute_load, sum_prefix
from numgames.partitioning.packing.bin_counts import enumerate_bin_counts
from numgames.runtime.budget import Budget
from numgames.runtime.incumbent import Incumbent
from numgames.runtime.portfolio import Priority, SubsolverSpec, create_subsolvers, run_portfolio
from numgames.runtime.streams import Task, run_until

# With more types, most loads match a capacity, and the Benders master is slow.
_MAX_TYPES_FOR_LOW_PRIORITY = 64


def _has_many_types(problem: BinPackingProblem) -> bool:
    return len(problem.bin_types) > _MAX_TYPES_FOR_LOW_PRIORITY


BIN_PACKING_SPECS: list[
    SubsolverSpec[BinPackingProblem, [BinPackingProblem, Incumbent[Packing], Budget], int, None]
] = [
    SubsolverSpec(
        "repacking",
        run_repacking,
        is_complete=False,
        get_priority=lambda problem: Priority.HIGH if _has_many_types(problem) else Priority.LOW,
        get_start_delay=lambda problem: 0 if _has_many_types(problem) else 60_000,
        get_first_time_slice=lambda problem: 100 * len(problem.bin_types),
        rationale="It improves the incumbent early, and fills bins exactly where searches stall.",
    ),
    SubsolverSpec(
        "bin count enumeration",
        enumerate_bin_counts,
        is_complete=True,
        rationale="It reduces the minimization to feasibility problems, and proves optimality.",
    ),
]


def submit_first_fit(
    problem: BinPackingProblem, incumbent: Incumbent[Packing], budget: Budget
) -> None:
    """Try first fit decreasing as the incumbent."""
    if runs := pack_first_fit_decreasing(problem, budget):
        problem.submit_patterns(runs, incumbent, budget)


def _compute_dual_bound(problem: BinPackingProblem) -> int:
    """Bound the cost by the cheapest bins that suffice in number, and in total capacity."""
    bin_types = problem.bin_types
    if len(bin_types) == 1:  # the bound on the number of bins includes the continuous one
        return problem.compute_min_bins() * bin_types[0].cost
    by_cost = sorted([(each.cost, each.count) for each in bin_types])
    count_bound = sum_prefix(problem.compute_min_bins(), by_cost)
    # Continuous bound: fill the bins by ascending cost per unit of capacity, the last in part.
    load, load_bound = compute_load(problem.items), 0
    shift = 2 * bin_types[-1].capacity.bit_length()  # enough fraction bits to order all ratios
    for each in sorted(bin_types, key=lambda each: (each.cost << shift) // (each.capacity or 1)):
        if added_load := min(load, each.count * each.capacity):
            load -= added_load
            load_bound += -(-added_load * each.cost // each.capacity)
    cost_step = gcd(*[each.cost for each in bin_types]) or 1
    return max(count_bound, load_bound + -load_bound % cost_step)


def minimize_bin_cost(
    problem: BinPackingProblem, incumbent: Incumbent[Packing], budget: Budget
) -> Task[None]:
    """Store an optimal packing in ``incumbent``, if there is any packing."""
    incumbent.set_initial_cutoff(sum([each.cost * each.count for each in problem.bin_types]))
    submit_first_fit(problem, incumbent, budget)
    incumbent.raise_dual_bound(_compute_dual_bound(problem))
    if incumbent.is_gap_closed():
        return
    subsolvers = create_subsolvers(BIN_PACKING_SPECS, problem, problem, incumbent, budget)
    yield from run_until(incumbent.is_gap_closed, run_portfolio(subsolvers, budget))
