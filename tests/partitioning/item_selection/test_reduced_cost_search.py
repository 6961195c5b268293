"""The exact cover search, against exhaustive search."""

from numgames.partitioning.item_selection import reduced_cost_search
from numgames.runtime.streams import run_to_completion
from tests.partitioning.portfolios import run_random_checks
from tests.partitioning.selections import check_partition, generate_knapsack_state


def run_with_random_duals(rng):
    state, optimum = generate_knapsack_state(rng)
    scale = rng.choice([1, 7])
    min_costs = state.list_min_costs()
    duals = [
        rng.randint(scale * cost - 2, rng.choice([scale * cost // 2, 2])) for cost in min_costs
    ]
    search = reduced_cost_search.ReducedCostSearch(state, duals, scale)
    run_to_completion(search.close_gap(), state.budget)
    check_partition(state.problem, state.incumbent.solution)
    assert state.incumbent.dual_bound <= optimum <= state.incumbent.objective
    return state.incumbent.is_gap_closed()


def test_any_duals_give_the_optimum():
    def check_gap_is_closed(rng):
        assert run_with_random_duals(rng)

    run_random_checks(check_gap_is_closed, "duals", 200)


def test_reaching_the_column_limit_leaves_valid_bounds(monkeypatch):
    monkeypatch.setattr(reduced_cost_search, "_MAX_COLUMNS", 6)
    outcomes = set()
    run_random_checks(lambda rng: outcomes.add(run_with_random_duals(rng)), "limit", 60)
    assert outcomes == {False, True}
