"""The portfolio for counting solutions."""

from collections.abc import Callable

from numgames.diophantine.model.problem import Problem
from numgames.diophantine.model.rows import estimate_matrix_pass_work
from numgames.diophantine.model.search import CountTask
from numgames.diophantine.portfolios.features import compute_start_delay
from numgames.diophantine.portfolios.search import create_search_subsolvers
from numgames.diophantine.presolve.modulus_columns import find_modulus_columns
from numgames.diophantine.presolve.reductions import PresolveResult
from numgames.diophantine.subsolvers.counting.cardinality import (
    count_by_cardinality,
    has_small_sum_limit,
)
from numgames.diophantine.subsolvers.counting.cones import count_by_barvinok
from numgames.diophantine.subsolvers.counting.equations import convert_to_equations
from numgames.diophantine.subsolvers.counting.segments import (
    count_by_search,
    estimate_segment_count_bits,
)
from numgames.diophantine.subsolvers.counting.series import (
    count_by_halving,
    count_by_recurrence,
    count_by_waves,
)
from numgames.diophantine.subsolvers.counting.states import count_by_dynamic_programming
from numgames.runtime.budget import Budget
from numgames.runtime.portfolio import Priority, SubsolverSpec, create_subsolvers, run_portfolio

_MAX_SMALL_COEFFICIENT_SUM = 1000  # the length of the polynomials in Bostan-Mori
_MAX_FEW_SEGMENTS_BITS = 8  # log2 of the segment count up to which search has high priority
_MIN_MANY_SEGMENTS_BITS = 21  # log2 of the segment count from which search cannot finish


class CountingFeatures:
    """A presolved problem with at least one row, and the features that select how to count."""

    def __init__(self, original: Problem, presolved: PresolveResult, budget: Budget) -> None:
        self.original, self.presolved = original, presolved
        self.problem = problem = presolved.problem
        self.modulus_columns = find_modulus_columns(problem, (), budget)
        self.is_single_row = len(problem.rows) == 1
        self.is_small_coin_problem = False
        if self.is_single_row:
            self.equations = convert_to_equations(problem)
            (row,), (rhs,), upper_bounds = self.equations
            is_unbounded = all(c * (upper + 1) > rhs for c, upper in zip(row, upper_bounds))
            self.is_small_coin_problem = is_unbounded and sum(row) <= _MAX_SMALL_COEFFICIENT_SUM

    def get_search_priority(self) -> Priority:
        """Return the priority of counting by search, which falls with the number of segments."""
        segment_bits = estimate_segment_count_bits(self.problem)
        if segment_bits <= _MAX_FEW_SEGMENTS_BITS:
            return Priority.HIGH
        # The estimate is for the whole box, of which a simplex fills only one part in n!.
        variable_count = self.problem.variable_count
        segment_bits -= variable_count * variable_count.bit_length()
        return Priority.LOW if segment_bits < _MIN_MANY_SEGMENTS_BITS else Priority.BACKGROUND


type CountingSpec = SubsolverSpec[CountingFeatures, [CountingFeatures, Budget], int, int]


def run_counting_portfolio(
    original: Problem, presolved: PresolveResult, budget: Budget
) -> CountTask:
    """Count the solutions of a presolved problem with at least one row."""
    problem = presolved.problem
    budget.charge_work(3 * estimate_matrix_pass_work(problem.rows, problem.upper_bounds))
    features = CountingFeatures(original, presolved, budget)
    return run_portfolio(create_subsolvers(COUNTING_SPECS, features, features, budget), budget)


def _create_spec(
    name: str,
    count: Callable[[CountingFeatures, Budget], CountTask],
    *,
    is_applicable: Callable[[CountingFeatures], bool] = lambda _: True,
    get_priority: Callable[[CountingFeatures], Priority] = lambda _: Priority.HIGH,
    rationale: str,
) -> CountingSpec:
    return SubsolverSpec(
        name,
        count,
        is_applicable=is_applicable,
        is_complete=True,
        get_priority=get_priority,
        get_start_delay=lambda f: (
            0 if get_priority(f) is Priority.HIGH else compute_start_delay(f.problem)
        ),
        rationale=rationale,
    )


# Dynamic programming and Barvinok's algorithm extrapolate their work estimates to the whole count.
# So despite their high priority, they wait while another subsolver is likely to finish first.
COUNTING_SPECS: list[CountingSpec] = [
    _create_spec(
        "Bostan-Mori",
        lambda f, budget: count_by_halving(f.equations, budget),
        is_applicable=lambda f: f.is_small_coin_problem,
        rationale="For small coefficients, each bit of the right-hand side costs one short pass.",
    ),
    _create_spec(
        "search",
        lambda f, budget: count_by_search(create_search_subsolvers, f.problem, budget),
        get_priority=CountingFeatures.get_search_priority,
        rationale="If there are few solutions, finding them is the fastest way to count them.",
    ),
    _create_spec(
        "residue states",
        lambda f, budget: count_by_dynamic_programming(f.problem, f.modulus_columns, budget),
        is_applicable=lambda f: bool(f.modulus_columns),
        rationale="A congruence has one state per residue, whatever the range of its activity.",
    ),
    _create_spec(
        "cardinality tables",
        lambda f, budget: count_by_cardinality(f.problem, budget),
        is_applicable=lambda f: has_small_sum_limit(f.problem),
        rationale="With few items left to take, only small residuals can still be covered.",
    ),
    _create_spec(
        "dynamic programming",
        lambda f, budget: count_by_dynamic_programming(f.problem, {}, budget),
        is_applicable=lambda f: not f.is_small_coin_problem,
        rationale="Small coefficients leave few states, whatever the right-hand sides.",
    ),
    _create_spec(
        "Barvinok",
        lambda f, budget: count_by_barvinok(f.original, f.presolved, budget),
        rationale="In fixed dimension, its work is polynomial in the bit length of the input.",
    ),
    _create_spec(
        "Sylvester waves",
        lambda f, budget: count_by_waves(f.equations, budget),
        is_applicable=lambda f: f.is_single_row,
        rationale="Its work grows with the sum of the coefficients, whatever the right-hand side.",
    ),
    _create_spec(
        "recurrence",
        lambda f, budget: count_by_recurrence(f.equations, budget),
        is_applicable=lambda f: f.is_single_row,
        rationale="Identical variables, such as many dice, cost as much as one.",
    ),
]
