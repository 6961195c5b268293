"""Fixtures for the tests of the subsolvers."""

import pytest

from numgames.diophantine.subsolvers.knapsack import (
    branching_order,
    depth_first,
    expanding_core,
    subset_search,
    suffix_table_builder,
    tree_search,
)
from numgames.diophantine.subsolvers.systems import (
    neighborhood_search,
    propagation,
)
from numgames.runtime import budget


@pytest.fixture(params=["default", "low_thresholds", "low_memory"])
def patch_thresholds(request, monkeypatch):
    """Patch the tuning constants, so that small problems take the code paths of large ones."""
    if request.param != "default":
        for module in (budget, subset_search, tree_search, expanding_core):
            monkeypatch.setattr(module, "WORK_PER_TIME_SLICE", 0)
        monkeypatch.setattr(subset_search, "_RESIDUE_WORK_RATIO", 10**4)
        monkeypatch.setattr(depth_first, "_FIRST_PASS_TERMS", 2)
        monkeypatch.setattr(branching_order, "_MIN_LONG_ROW_TERMS", 4)
        monkeypatch.setattr(neighborhood_search, "_INITIAL_FREE_VARIABLES", 1)
        monkeypatch.setattr(propagation, "_INITIAL_RESTART_CONFLICTS", 2)
        monkeypatch.setattr(expanding_core, "_CPU_CACHE_STATES", 0)
        add_tables = suffix_table_builder.SuffixTableBuilder.add_tables
        monkeypatch.setattr(
            suffix_table_builder.SuffixTableBuilder,
            "add_tables",
            lambda builder, _, cutoff_bound: add_tables(builder, 10**5, cutoff_bound),
        )
        add_table = subset_search.CompletionTables.add_table
        monkeypatch.setattr(
            subset_search.CompletionTables, "add_table", lambda tables, _: add_table(tables, 10**5)
        )
    if request.param == "low_memory":
        monkeypatch.setattr(budget.Budget, "memory_limit", 4000)
        monkeypatch.setattr(suffix_table_builder, "_MIN_RELAXED_UPPER_BOUND", 1)
