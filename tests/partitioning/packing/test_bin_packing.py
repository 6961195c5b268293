"""``split_into_bins`` with every combination of options, against exhaustive search."""

import random
from decimal import Decimal
from fractions import Fraction

import pytest

import numgames as ng
from numgames import SolveContext, TooHardError, split_into_bins
from numgames.partitioning.assignment import repacking
from numgames.partitioning.packing import benders_master, bin_counts, bin_packing
from tests.partitioning.portfolios import run_random_checks, select_subsolver
from tests.support.partition_instances import generate_rack, generate_sizes, generate_triplets
from tests.support.partition_oracles import (
    check_split_into_bins,
    compute_optimal_bin_cost,
    generate_bin_instance,
    normalize_bins,
    solve_bin_instance,
)


@pytest.mark.parametrize("name", [spec.name for spec in bin_packing.BIN_PACKING_SPECS])
def test_subsolver_matches_the_oracle(name, monkeypatch):
    monkeypatch.setattr(repacking, "_MAX_STALL_ROUNDS", 4)
    starts = select_subsolver(monkeypatch, bin_packing.BIN_PACKING_SPECS, name)
    run_random_checks(check_split_into_bins, name, 300)
    assert starts


def test_bound_and_best_enclose_the_optimum():
    outcomes = set()

    def check_stopped_search(rng):
        instance = generate_bin_instance(rng)
        optimum = compute_optimal_bin_cost(*instance)
        for _ in range(6):
            try:
                solve_bin_instance(*instance, max_work=int(2 ** rng.uniform(7, 14)))
            except TooHardError as error:
                best, bound = error.best, error.bound
            else:
                continue
            outcomes.add((best is None, bound is None))
            assert best is None or optimum <= normalize_bins(best, *instance), instance
            assert None in (bound, optimum) or bound <= optimum, instance

    run_random_checks(check_stopped_search, "bounds", 300)
    assert len(outcomes) == 4


def test_best_exists_at_every_limit_after_the_input_is_read():
    sizes, has_best = generate_triplets(random.Random(0), 60), []
    for max_work in range(0, 9000, 50):
        with pytest.raises(TooHardError) as caught:
            split_into_bins(sizes, 1000, max_work=max_work)
        has_best.append(normalize_bins(caught.value.best, sizes, 1000) is not None)
    # The input is read within the work that an instance without a feasible bin needs.
    with SolveContext() as context:
        assert split_into_bins(sizes, 1) is None
    assert has_best == [max_work >= context.work_used for max_work in range(0, 9000, 50)]


def test_limited_stock_is_used_once_and_may_be_free():
    bins = split_into_bins([7], [8, 15], counts=3, costs=[0, 2], available=[1, None])
    assert bins == ((15, (0, 0)), (8, (0,)))
    assert split_into_bins([7], 15, counts=3, available=1) is None
    assert split_into_bins([7], 15, costs=0, available=10**30) == ((15, (0,)),)
    assert split_into_bins([7], [], available=[]) is None


def test_equal_capacities_keep_their_own_costs_and_stock():
    sizes = [6, 6, 6, 4, 4]
    instance = sizes, [10, 10, 10], 1, [5, 1, 3], [None, 1, 1], None
    assert normalize_bins(solve_bin_instance(*instance), *instance) == 9


def test_cuts_account_for_the_bins_of_exact_pairs(monkeypatch):
    monkeypatch.setattr(bin_counts, "estimate_lp_work", lambda _problem: -1)
    monkeypatch.setattr(repacking, "_MAX_STALL_ROUNDS", 0)
    # Each 95 takes a 5 and nothing else. The L2 bound is several bins below the optimum.
    sizes, counts = [95, 5, 34, 44, 30, 26], [5, 5, 20, 2, 1, 1]
    expected = 5 + compute_optimal_bin_cost(sizes[2:], [100], counts[2:]) // 100
    assert len(split_into_bins(sizes, 100, counts=counts)) == expected


def test_exact_pairs_are_not_fixed_under_an_item_limit():
    # The pair 7 + 5 would leave four items for the other bin.
    assert len(split_into_bins([7, 5, 2, 2, 2, 1], 12, max_pieces=3)) == 2


@pytest.mark.parametrize("seed", [1, 2, 7, 10, 27, 29])
def test_both_masters_agree_on_limited_stock(seed, monkeypatch):
    instance = *generate_rack(random.Random(seed), 5, 6), None
    expected = normalize_bins(solve_bin_instance(*instance, max_work=5_000_000), *instance)
    monkeypatch.setattr(benders_master, "_MAX_TYPES", 0)
    assert normalize_bins(solve_bin_instance(*instance), *instance) == expected


def test_huge_capacities_are_packed_exactly():
    sizes = [size * 10**100 + 1 for size in generate_sizes(random.Random(1), 7, 20, 60)]
    instance = sizes, [10**102, 7 * 10**101], [1] * 7, None, [2, None], None
    actual = solve_bin_instance(*instance)
    assert normalize_bins(actual, *instance) == compute_optimal_bin_cost(*instance)


@pytest.mark.parametrize(
    ("error", "message", "options"),
    [
        (
            ValueError,
            r"costs\[1\] must be positive where available is None, not 0",
            {"costs": [1, 0]},
        ),
        (
            ValueError,
            "costs must be positive where .*, not 0",
            {"costs": 0, "available": [1, None]},
        ),
        (
            ValueError,
            r"costs\[0\] must not be negative, not -1/2",
            {"costs": [Fraction(-1, 2), 1], "available": 1},
        ),
        (
            ValueError,
            "costs must not be negative, not -2.5",
            {"costs": Decimal("-2.5"), "available": 1},
        ),
        (ValueError, r"capacity\[1\] must be positive, not -3", {"capacity": [2, -3]}),
        (ValueError, r"available\[1\] must be at least 0, not -1", {"available": [None, -1]}),
        (ValueError, "available must be at least 0, not -1", {"available": -1}),
        (ValueError, "available must have one value for each capacity", {"available": [1]}),
        (TypeError, r"available\[0\] must be an integer", {"available": [1.5, 1]}),
        (TypeError, "capacity must be a sequence", {"capacity": {2, 3}, "available": [1, 1]}),
        (ValueError, "max_pieces must be at least 0, not -1", {"max_pieces": -1}),
    ],
)
def test_invalid_option_is_reported(error, message, options):
    with pytest.raises(error, match=message):
        split_into_bins([1], **{"capacity": [2, 3]} | options)


def test_error_for_an_infinite_float_names_none():
    with pytest.raises(TypeError, match=r"available\[1\] must be an integer, or None"):
        ng.split_into_bins([5], [6, 7], available=[1, float("inf")])
