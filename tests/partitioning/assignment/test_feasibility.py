"""Each feasibility subsolver alone, against exhaustive search."""

import pytest

from numgames.partitioning import bin_model
from numgames.partitioning.assignment import completions, feasibility
from numgames.partitioning.load_balancing import balancing
from numgames.partitioning.packing import bin_counts
from numgames.partitioning.patterns import pricing, pricing_table
from tests.partitioning.portfolios import run_random_checks, select_subsolver
from tests.support.partition_oracles import (
    check_split_by_targets,
    check_split_evenly,
    check_split_into_bins,
)

SPECS = [*feasibility.FEASIBILITY_SPECS, *feasibility.FEASIBILITY_LP_SPECS]
CHECKS = [check_split_by_targets, check_split_evenly, check_split_into_bins]
# name -> (the only subsolver to run, patched attributes)
CONFIGURATIONS = {
    "bin completion": ("bin completion", []),
    "low waste first": ("low-waste bin completion", [(feasibility, "_MAX_PARTS_FOR_ONE_ORDER", 0)]),
    "general completions": ("bin completion", [(completions, "_STALL_LIMIT", 0)]),
    "column generation": ("column generation", []),
    "table pricing": ("column generation", [(pricing, "_SEARCH_STEPS_PER_SIZE", 0)]),
    "general pricing": (
        "column generation",
        [(pricing, "_SEARCH_STEPS_PER_SIZE", 0), (pricing_table, "_MAX_TABLE_BITS", 0)],
    ),
    "pattern enumeration": (
        "column generation",
        [(feasibility.ROOT_LP_SPECS[0], "is_applicable", lambda _problem: False)],
    ),
    "diving": (None, [(SPECS[-1], "get_start_delay", lambda _problem: 0)]),
}


def disable_bounds(monkeypatch):
    """Replace the initial dual bounds with trivial ones, so that the searches must run."""
    monkeypatch.setattr(bin_model, "compute_l2_bound", lambda _items, _capacity: 1)
    monkeypatch.setattr(bin_counts, "estimate_lp_work", lambda _problem: -1)
    monkeypatch.setattr(balancing, "list_heavy_groups", lambda *_: [])
    monkeypatch.setattr(balancing, "BALANCING_SPECS", balancing.BALANCING_SPECS[:1])


@pytest.mark.parametrize("check", CHECKS)
def test_default_portfolio_matches_the_oracle(check):
    run_random_checks(check, "all", 80)


@pytest.mark.parametrize("check", CHECKS)
@pytest.mark.parametrize("configuration", CONFIGURATIONS)
def test_subsolver_matches_the_oracle(configuration, check, monkeypatch):
    name, patches = CONFIGURATIONS[configuration]
    disable_bounds(monkeypatch)
    selected_names = select_subsolver(monkeypatch, SPECS, name) if name else None
    for patch in patches:
        monkeypatch.setattr(*patch)
    run_random_checks(check, configuration, 30)
    assert name is None or name in selected_names
