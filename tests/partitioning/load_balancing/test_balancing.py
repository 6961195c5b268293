"""Each subsolver of load balancing against exhaustive search, and searches that are stopped."""

import pytest

from numgames import TooHardError, split_evenly
from numgames.partitioning.load_balancing import balancing
from numgames.partitioning.load_balancing.balance_state import BalanceState
from numgames.runtime.budget import Budget
from numgames.runtime.incumbent import Incumbent
from numgames.runtime.streams import run_to_completion
from tests.partitioning.portfolios import run_random_checks, select_subsolver
from tests.support.partition_oracles import (
    check_split_evenly,
    compute_optimal_loads,
    generate_even_instance,
    normalize_even_parts,
)

SPECS = {spec.name: spec for spec in balancing.BALANCING_SPECS}


@pytest.mark.parametrize("name", SPECS)
@pytest.mark.parametrize("has_groups", [True, False])
def test_subsolver_matches_the_oracle(name, has_groups, monkeypatch):
    starts = select_subsolver(monkeypatch, balancing.BALANCING_SPECS, name)
    if name == "exchange search":  # it never ends, so it only starts before the others
        monkeypatch.setattr(SPECS[name], "get_start_delay", lambda _: -10_000)
    if not has_groups:
        monkeypatch.setattr(balancing, "list_heavy_groups", lambda *_: [])
    run_random_checks(check_split_evenly, f"{name} {has_groups}", 80)
    assert starts


def get_stop_error(amounts, part_count, **options):
    """Return the ``TooHardError`` of this call, or ``None`` if it returns."""
    try:
        split_evenly(amounts, part_count, **options)
    except TooHardError as error:
        return error
    return None


def test_stopped_search_has_a_valid_best_and_bound():
    outcomes = set()

    def check_stopped_search(rng):
        amounts, part_count, options = instance = generate_even_instance(rng)
        optimum = compute_optimal_loads(amounts, part_count, **options)
        objective = rng.choice(["balance", "makespan"])
        for max_work in [rng.randrange(2 ** rng.randint(6, 13)) + 1 for _ in range(12)]:
            # With too many parts for the items, the call returns as soon as its input is read.
            is_read = not get_stop_error(
                amounts, 99, counts=options["counts"], min_pieces=1, max_work=max_work
            )
            limits = options | {"max_work": max_work}
            if is_read and (
                error := get_stop_error(amounts, part_count, objective=objective, **limits)
            ):
                outcomes.add(error.bound is None)
                makespan, _ = normalize_even_parts(error.best, amounts, part_count, **options)
                assert (error.bound or 0) <= optimum[0] <= makespan, (instance, max_work)

    run_random_checks(check_stopped_search, "stopped", 150)
    assert outcomes == {True, False}


def test_lpt_schedule_that_meets_a_bound_needs_no_search(monkeypatch):
    monkeypatch.setattr(balancing, "BALANCING_SPECS", [])
    assert split_evenly([1000, *range(100, 125)], 12, objective="makespan")[0] == (0,)
    # Two of the 13 longest jobs share one of 12 machines.
    parts = split_evenly([*range(100, 113), 5, 4, 3], 12, objective="makespan")
    assert parts[0] == (0, 1)


@pytest.mark.parametrize(
    ("options", "error_type", "message"),
    [
        ({"objective": "fair"}, ValueError, 'must be "balance" or "makespan", not "fair"'),
        ({"objective": None}, TypeError, "objective"),
        ({"min_pieces": -1}, ValueError, "min_pieces.*-1"),
        ({"min_pieces": 3, "max_pieces": 2}, ValueError, r"min_pieces \(3\).*max_pieces \(2\)"),
    ],
)
def test_invalid_option_is_rejected(options, error_type, message):
    with pytest.raises(error_type, match=message):
        split_evenly([1, 2, 3], 2, **options)


def test_trial_is_abandoned_once_another_subsolver_attains_its_value(monkeypatch):
    def search_without_end(*_):
        while True:
            budget.charge_work(100)
            yield 0

    budget, incumbent = Budget(10**6), Incumbent()
    monkeypatch.setattr(balancing, "find_partition", search_without_end)
    state = BalanceState({3: 2, 2: 3}, [], (0, 5), incumbent, budget)
    state.try_parts([{3: 1, 2: 2}, {3: 1, 2: 1}])
    incumbent.raise_dual_bound(6)
    trials = SPECS["trial values"].solve(state)
    next(trials)
    state.try_parts([{3: 2}, {2: 3}])
    run_to_completion(trials, budget)
    assert (incumbent.objective, incumbent.dual_bound) == (6, 6)
