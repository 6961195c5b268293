"""Each subsolver for ``leftover=True`` alone, against exhaustive search."""

import pytest

from numgames import split_by_targets
from numgames.partitioning.item_selection import reduced_cost_search, selection, surrogate
from tests.partitioning.portfolios import run_random_checks, select_subsolver
from tests.partitioning.selections import generate_knapsack_arguments
from tests.support.partition_oracles import (
    check_split_by_targets,
    compute_optimal_target_costs,
    normalize_target_parts,
)


def check_knapsacks(rng):
    arguments = generate_knapsack_arguments(rng)
    actual = normalize_target_parts(split_by_targets(**arguments), **arguments)
    assert actual == compute_optimal_target_costs(**arguments), arguments


@pytest.mark.parametrize("check", [check_split_by_targets, check_knapsacks])
@pytest.mark.parametrize(
    "name", [spec.name for spec in selection.SELECTION_SPECS if spec.is_complete]
)
def test_subsolver_matches_the_oracle(name, check, monkeypatch):
    selected_names = select_subsolver(monkeypatch, selection.SELECTION_SPECS, name)
    run_random_checks(check, name, 150)
    assert name in selected_names


def test_integer_master_takes_over_at_the_column_limit(monkeypatch):
    select_subsolver(monkeypatch, selection.SELECTION_SPECS, "column generation with costs")
    monkeypatch.setattr(reduced_cost_search, "_MAX_COLUMNS", 0)
    run_random_checks(check_knapsacks, "column limit", 60)


@pytest.mark.parametrize("max_violations", [1, 1000])
@pytest.mark.parametrize("check", [check_split_by_targets, check_knapsacks])
def test_price_cut_keeps_an_optimal_selection(check, max_violations, monkeypatch):
    def solve_with_cut(state):
        if state.unmatched_cost is None:
            yield from selection.solve_lp_relaxation(state)
        yield from surrogate.solve_by_surrogate_relaxation(state)

    (spec,) = [spec for spec in selection.SELECTION_SPECS if spec.name == "surrogate relaxation"]
    monkeypatch.setattr(spec, "solve", solve_with_cut)
    select_subsolver(monkeypatch, selection.SELECTION_SPECS, spec.name)
    monkeypatch.setattr(surrogate, "_MAX_CUT_VIOLATIONS", max_violations)
    run_random_checks(check, max_violations, 100)


@pytest.mark.parametrize("start_delay", [0, 2000])
def test_cover_cuts_keep_an_optimal_selection(start_delay, monkeypatch):
    select_subsolver(monkeypatch, selection.SELECTION_SPECS, "surrogate relaxation")
    monkeypatch.setattr(surrogate, "_COVER_START_DELAY", start_delay)
    monkeypatch.setattr(surrogate, "_MAX_CUT_VIOLATIONS", 1)
    run_random_checks(check_knapsacks, start_delay, 150)
