import pytest

from numgames.runtime.budget import Budget
from numgames.runtime.streams import run_to_completion
from numgames.semigroups import residue_table, round_robin
from numgames.semigroups.breakpoints import Breakpoints
from tests.support.semigroup_oracles import list_presolved_semigroups


def iter_breakpoints(breakpoint_limit, budget):
    """Yield ``(generators, slope, breakpoints, apery_set)`` for every slope of every instance."""
    for generators, _, apery_set in list_presolved_semigroups():
        for slope in generators[1:]:
            breakpoints = Breakpoints(generators, slope, budget)
            run_to_completion(breakpoints.add_generators(breakpoint_limit), budget)
            yield generators, slope, breakpoints, apery_set


def test_progressions_partition_the_apery_set():
    for generators, slope, breakpoints, expected in iter_breakpoints(1000, Budget(None)):
        actual = [x for progression in breakpoints.iter_progressions() for x in progression]
        assert sorted(actual) == sorted(expected), (generators, slope)


@pytest.mark.parametrize("breakpoint_limit", [0, 12, 20, 1000])
def test_round_robin_adds_the_pending_generators(monkeypatch, breakpoint_limit):
    monkeypatch.setattr(residue_table, "_MAX_CACHED_RESIDUES", 30)
    budget = Budget(None)
    for generators, slope, breakpoints, expected in iter_breakpoints(breakpoint_limit, budget):
        progressions, pending = breakpoints.iter_progressions(), breakpoints.pending_generators
        solver = round_robin.compute_elements(generators, progressions, pending, budget)
        assert list(run_to_completion(solver, budget)) == expected, (generators, slope)
