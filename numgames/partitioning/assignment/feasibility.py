"""Feasibility of assigning every item, by a portfolio of bin completion and column generation."""

from functools import partial
from typing import Any

from numgames.partitioning.assignment.bin_completion import run_bin_completion
from numgames.partitioning.assignment.guided_local_search import (
    has_few_items,
    run_guided_local_search,
)
from numgames.partitioning.assignment.residues import find_modulus
from numgames.partitioning.model import Partition, PartitionProblem
from numgames.partitioning.patterns.column_generation import (
    MasterProblem,
    WarmStartSource,
    estimate_lp_work,
)
from numgames.partitioning.patterns.diving import run_dives
from numgames.partitioning.patterns.pattern_pool import close_gap
from numgames.runtime.budget import Budget
from numgames.runtime.incumbent import Incumbent
from numgames.runtime.portfolio import (
    Priority,
    Subsolver,
    SubsolverSpec,
    create_subsolvers,
    run_portfolio,
)
from numgames.runtime.streams import Task, run_until

type FeasibilitySpec = SubsolverSpec[
    PartitionProblem, [PartitionProblem, Budget], int, Partition | None
]

_MAX_LOCAL_SEARCH_PART_ITEMS = 40  # on average; with more, an exact fit is easy to find
_SETUP_WORK = 300
_LOCAL_SEARCH_START_DELAY = 100_000  # work units
# With more parts, backtracking never reaches the first branches, so both branching orders run.
_MAX_PARTS_FOR_ONE_ORDER = 8


def _has_many_parts(problem: PartitionProblem) -> bool:
    return problem.count_parts() > _MAX_PARTS_FOR_ONE_ORDER


def _get_completion_priority(problem: PartitionProblem) -> Priority:
    return Priority.LOW if _has_many_parts(problem) else Priority.HIGH


def _estimate_first_descent_work(problem: PartitionProblem) -> int:
    descent_work = problem.count_parts() * (_SETUP_WORK + 12 * len(problem.items))
    return min(descent_work, 2 * estimate_lp_work(problem))


COMPLETION_SPECS: list[FeasibilitySpec] = [
    SubsolverSpec(
        "low-waste bin completion",
        partial(run_bin_completion, low_waste_first=True),
        is_applicable=_has_many_parts,
        is_complete=True,
        get_priority=lambda _: Priority.LOW,
        get_first_time_slice=_estimate_first_descent_work,
        rationale="With many parts, bin completion succeeds in its first descent or not at all.",
    ),
    SubsolverSpec(
        "bin completion",
        run_bin_completion,
        is_complete=True,
        get_priority=_get_completion_priority,
        rationale="It needs no setup, and is the fastest with few parts or much slack.",
    ),
]
# These join COMPLETION_SPECS at each node of a dive. The result is whether the LP is feasible.
DIVING_SPECS: list[SubsolverSpec[PartitionProblem, [MasterProblem], int, Any]] = [
    SubsolverSpec(
        "diving LP",
        partial(MasterProblem.solve, stop_early=True),
        is_complete=True,
        rationale="It selects the next patterns to fix while bin completion cannot finish.",
    ),
]


def _solve_diving_node(lp: MasterProblem, budget: Budget) -> Task[Partition | bool | None]:
    subsolvers: list[Subsolver[int, Any]] = [
        *create_subsolvers(COMPLETION_SPECS, lp.problem, lp.problem, budget),
        *create_subsolvers(DIVING_SPECS, lp.problem, lp),
    ]
    result: Partition | bool | None = yield from run_portfolio(subsolvers, budget)
    return result


def _dive_from_root(
    lp: MasterProblem, incumbent: Incumbent[Partition], budget: Budget
) -> Task[None]:
    if partition := (yield from run_dives(lp, partial(_solve_diving_node, budget=budget), budget)):
        incumbent.try_solution(partition)
        incumbent.raise_dual_bound(0)


def _enumerate_patterns(
    lp: MasterProblem, incumbent: Incumbent[Partition], budget: Budget
) -> Task[None]:
    yield from lp.solve()
    yield from close_gap(lp.problem, {}, lp, incumbent, budget)


# These run once the root LP is feasible.
ROOT_LP_SPECS: list[
    SubsolverSpec[PartitionProblem, [MasterProblem, Incumbent[Partition], Budget], int, None]
] = [
    SubsolverSpec(
        "diving",
        _dive_from_root,
        is_complete=False,
        rationale="Where the LP is feasible, a few dives almost always find a partition.",
    ),
    SubsolverSpec(
        "pattern enumeration",
        _enumerate_patterns,
        is_complete=True,
        get_start_delay=lambda problem: 1_000_000 + estimate_lp_work(problem),
        rationale="With little slack, few patterns have a small enough reduced cost.",
    ),
]


def _run_column_generation(
    problem: PartitionProblem, lp_source: WarmStartSource, budget: Budget
) -> Task[Partition | None]:
    lp = lp_source.get_lp(problem)
    if not (yield from lp.solve(stop_early=True)):
        return None
    incumbent: Incumbent[Partition] = Incumbent()
    incumbent.set_initial_cutoff(0)
    subsolvers = create_subsolvers(ROOT_LP_SPECS, problem, lp, incumbent, budget)
    yield from run_until(incumbent.is_gap_closed, run_portfolio(subsolvers, budget))
    return incumbent.solution


FEASIBILITY_SPECS: list[FeasibilitySpec] = [
    *COMPLETION_SPECS,
    SubsolverSpec(
        "bin completion with residues",
        partial(run_bin_completion, uses_residues=True),
        is_applicable=find_modulus,
        is_complete=True,
        get_priority=_get_completion_priority,
        get_start_delay=lambda _: 2000,
        get_first_time_slice=lambda problem: 300_000 if _has_many_parts(problem) else 0,
        rationale="Prices and round amounts have few residues, which decide the loads of a part.",
    ),
]
# These join FEASIBILITY_SPECS.
FEASIBILITY_LP_SPECS: list[
    SubsolverSpec[
        PartitionProblem, [PartitionProblem, WarmStartSource, Budget], int, Partition | None
    ]
] = [
    SubsolverSpec(
        "column generation",
        _run_column_generation,
        is_complete=True,
        get_start_delay=lambda problem: (
            estimate_lp_work(problem) // (3 if _has_many_parts(problem) else 1)
        ),
        get_first_time_slice=estimate_lp_work,
        rationale="With many small parts, the LP bound is almost always tight and guides a dive.",
    ),
]
# These join FEASIBILITY_SPECS. They store a partition in the incumbent, and prove nothing.
FEASIBILITY_HEURISTIC_SPECS: list[
    SubsolverSpec[PartitionProblem, [PartitionProblem, Incumbent[Partition], Budget], int, None]
] = [
    SubsolverSpec(
        "guided local search",
        run_guided_local_search,
        is_applicable=lambda problem: (
            problem.count_parts() > max(2, problem.count_items() // _MAX_LOCAL_SEARCH_PART_ITEMS)
            and has_few_items(problem)
        ),
        is_complete=False,
        get_priority=lambda _: Priority.LOW,
        get_start_delay=lambda _: _LOCAL_SEARCH_START_DELAY,
        get_first_time_slice=lambda _: _LOCAL_SEARCH_START_DELAY // 5,
        rationale="With little slack and few items per part, it finds what backtracking cannot.",
    ),
]


def find_partition(
    problem: PartitionProblem, budget: Budget, lp_source: WarmStartSource | None = None
) -> Task[Partition | None]:
    """Return a partition of all items, or ``None`` if there is none.

    A caller that passes ``lp_source`` can reuse the LP afterward.
    """
    items, part_counts, max_items = problem.items, problem.part_counts, problem.max_items
    budget.charge_work(_SETUP_WORK + len(items) + 20 * len(part_counts))
    item_count, part_count = problem.count_items(), problem.count_parts()
    if not problem.min_items * part_count <= item_count <= max_items * part_count:
        return None
    if not part_counts:
        return []
    if problem.min_items <= item_count - max_items * (part_count - 1):  # `max_items` implies it
        problem = PartitionProblem(items, part_counts, max_items)
    if zero_count := 0 if problem.min_items else items.get(0, 0):
        nonzero_items = {size: count for size, count in items.items() if size}
        problem = PartitionProblem(nonzero_items, part_counts, max_items)
    incumbent: Incumbent[Partition] = Incumbent()
    subsolvers: list[Subsolver[int, Any]] = [
        *create_subsolvers(FEASIBILITY_SPECS, problem, problem, budget),
        *create_subsolvers(
            FEASIBILITY_LP_SPECS, problem, problem, lp_source or WarmStartSource(budget), budget
        ),
        *create_subsolvers(FEASIBILITY_HEURISTIC_SPECS, problem, problem, incumbent, budget),
    ]
    portfolio = run_portfolio(subsolvers, budget)
    partition: Partition | None = yield from run_until(
        lambda: incumbent.solution is not None, portfolio
    )
    if (partition := incumbent.solution or partition) is None:
        return None
    # Without `min_items`, items of size zero can go to any part below `max_items`.
    for index, (bounds, pattern) in enumerate(partition):
        if added := zero_count and min(zero_count, max_items - sum(pattern.values())):
            partition[index], zero_count = (bounds, pattern | {0: added}), zero_count - added
    return partition
