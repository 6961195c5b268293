"""The portfolio that computes the Apery set: the minimum semigroup element of each residue class.

Residues are modulo the multiplicity, which is the smallest generator. Two subsolvers run:

* "staircase" computes a Groebner basis. Its work depends on the bit length of the generators, and
  grows steeply with their number.
* "residues" runs a DP over residue classes. Its work grows with the multiplicity, and slowly with
  the number of generators. It tries the bitset DP if the estimated row count is small. Otherwise
  it adds generators to a breakpoint list up to a size limit, and the rest by round robin.

Structure in the generators can make either far faster than its estimate, so both are scheduled.
Every function here requires ascending, coprime ``generators`` with distinct residues.
"""

from collections.abc import Sequence
from math import isqrt
from typing import Any, NamedTuple

from numgames.runtime.budget import Budget
from numgames.runtime.portfolio import Priority, SubsolverSpec, create_subsolvers, run_portfolio
from numgames.runtime.streams import Task, run_to_completion
from numgames.semigroups import bitset_dp, round_robin
from numgames.semigroups.breakpoints import compute_breakpoints
from numgames.semigroups.residue_table import (
    ResidueTable,
    estimate_pass_work,
    estimate_table_bytes,
)
from numgames.semigroups.staircase import Staircase, compute_staircase

_MAX_DIRECT_ROUND_ROBIN_WORK = 1500  # no other algorithm completes in fewer work units
_STAIRCASE_START_DELAY = 80_000  # work units, if the residue DP has the lower estimate
_RESIDUES_DELAY_FACTOR = 4  # otherwise the residue DP waits this multiple of the staircase estimate


class _WorkEstimates(NamedTuple):
    staircase: int
    residues: int

    def prefers_staircase(self) -> bool:
        return self.staircase < self.residues


# Each spec selects its own task from the two that the caller has created.
APERY_SPECS: list[SubsolverSpec[_WorkEstimates, [Task[Any], Task[Any]], int, Any]] = [
    SubsolverSpec(
        "staircase",
        lambda staircase_task, _: staircase_task,
        is_complete=True,
        get_priority=lambda _: Priority.LOW,
        get_start_delay=lambda work: 0 if work.prefers_staircase() else _STAIRCASE_START_DELAY,
        get_first_time_slice=lambda work: (
            _RESIDUES_DELAY_FACTOR * work.staircase if work.prefers_staircase() else 0
        ),
        rationale="Its work depends on the bit length of few generators, but has no known bound.",
    ),
    SubsolverSpec(
        "residues",
        lambda _, residue_task: residue_task,
        is_complete=True,
        rationale="Its work is proportional to the multiplicity, for any number of generators.",
    ),
]


def _estimate_staircase_work(generators: list[int]) -> int:
    """Return the typical work, fitted to 4 to 16 random generators of up to 11 digits."""
    generator_count, bit_length = len(generators), min(generators[0].bit_length(), 64)
    exponent = min(max(generator_count - 4, 0), 20)
    return 110 * generator_count**3 * max(1, isqrt(bit_length**exponent // 6**exponent))


def _run_apery_portfolio[T](
    generators: list[int],
    residue_solver: Task[T],
    residue_work: int,
    staircase_solver: Task[T],
    budget: Budget,
) -> T:
    """Return the first result of the two subsolvers. The one with the lower estimate starts."""
    estimates = _WorkEstimates(_estimate_staircase_work(generators), residue_work)
    subsolvers = create_subsolvers(APERY_SPECS, estimates, staircase_solver, residue_solver)
    result: T = run_to_completion(run_portfolio(subsolvers, budget), budget)
    return result


def _try_direct_round_robin(generators: list[int], budget: Budget) -> Sequence[int] | None:
    """Return the Apery set by residue, or ``None`` if it is large enough for the portfolio."""
    if round_robin.estimate_work(generators) > _MAX_DIRECT_ROUND_ROBIN_WORK:
        return None
    solver = round_robin.compute_elements(generators, (), generators[1:], budget)
    return run_to_completion(solver, budget)


def compute_max_apery_element(generators: list[int], budget: Budget) -> int:
    """Return the maximum of the Apery set, without a table where possible."""
    if elements := _try_direct_round_robin(generators, budget):
        return max(elements)
    row_limit, bitset_work = bitset_dp.estimate_row_limit_and_work(generators, budget)

    def solve_by_residues() -> Task[int]:
        if row_limit:
            max_element = yield from bitset_dp.compute_max_element(generators, row_limit, budget)
            if max_element:
                return max_element
        breakpoints = yield from compute_breakpoints(generators, budget)
        progressions, pending = breakpoints.iter_progressions(), breakpoints.pending_generators
        if not pending:
            return max(progression[-1] for progression in budget.iter_with_polling(progressions))
        table = yield from round_robin.compute_elements(generators, progressions, pending, budget)
        return max(budget.iter_with_polling(table))

    def solve_by_staircase() -> Task[int]:
        staircase = yield from compute_staircase(generators, budget)
        return (yield from staircase.search_max_element(budget))

    residue_work = bitset_work or round_robin.estimate_work(generators)
    return _run_apery_portfolio(
        generators, solve_by_residues(), residue_work, solve_by_staircase(), budget
    )


def compute_apery_set(generators: list[int], budget: Budget) -> ResidueTable | Staircase:
    """Return the Apery set, in the representation of the subsolver that completes first."""
    if elements := _try_direct_round_robin(generators, budget):
        return ResidueTable(generators, elements)
    row_limit, bitset_work = bitset_dp.estimate_row_limit_and_work(generators, budget)
    pass_work = estimate_pass_work(generators)

    def solve_by_residues() -> Task[ResidueTable | Staircase]:
        budget.require_subsolver_memory(estimate_table_bytes(generators))
        yield pass_work
        if row_limit:
            elements = yield from bitset_dp.compute_elements(generators, row_limit, budget)
            if elements:
                return ResidueTable(generators, elements)
        breakpoints = yield from compute_breakpoints(generators, budget)
        progressions, pending = breakpoints.iter_progressions(), breakpoints.pending_generators
        table = yield from round_robin.compute_elements(generators, progressions, pending, budget)
        return ResidueTable(generators, table)

    residue_work = bitset_work + pass_work if row_limit else round_robin.estimate_work(generators)
    return _run_apery_portfolio(
        generators, solve_by_residues(), residue_work, compute_staircase(generators, budget), budget
    )
