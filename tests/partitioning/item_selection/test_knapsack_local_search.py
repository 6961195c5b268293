"""The local search for the multiple knapsack, against exhaustive search."""

from numgames.partitioning.item_selection.knapsack_local_search import run_knapsack_local_search
from numgames.runtime.streams import run_to_completion, run_until
from tests.partitioning.portfolios import run_random_checks
from tests.partitioning.selections import check_partition, generate_knapsack_state


def test_incumbent_is_feasible_and_nearly_always_optimal():
    gaps = []

    def check_search(rng):
        state, optimum = generate_knapsack_state(rng)
        incumbent, budget = state.incumbent, state.budget

        def is_done():
            return incumbent.objective <= optimum or budget.work_used > 50_000

        run_to_completion(run_until(is_done, run_knapsack_local_search(state)), budget)
        check_partition(state.problem, incumbent.solution)
        gaps.append(incumbent.objective - optimum)

    run_random_checks(check_search, 0, 150)
    assert min(gaps) == 0
    assert gaps.count(0) >= 140
