"""The public functions: published examples, result formats, validation and work limits."""

import pickle
import random
from decimal import Decimal, localcontext
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from numgames import (
    AtLeast,
    AtMost,
    Between,
    Congruent,
    TooHardError,
    split_by_targets,
    split_evenly,
    split_into_bins,
)
from tests.support import partition_instances as instances
from tests.support.partition_oracles import (
    compute_loads,
    normalize_bins,
    normalize_even_parts,
    normalize_target_parts,
)


def test_the_bin_packing_example_of_or_tools_needs_four_bins():
    weights = [48, 30, 19, 36, 36, 27, 42, 42, 36, 24, 30]
    assert normalize_bins(split_into_bins(weights, 100), weights, 100) == 400


def test_the_multiple_knapsack_example_of_or_tools_is_worth_395():
    weights = [48, 30, 42, 36, 36, 48, 42, 42, 36, 24, 30, 30, 42, 36, 36]
    costs = [-10, -30, -25, -50, -35, -30, -15, -40, -30, -35, -45, -10, -20, -30, -25]
    instance = {"amounts": weights, "targets": [AtMost(100)] * 5, "leftover": True, "costs": costs}
    assert normalize_target_parts(split_by_targets(**instance), **instance) == [-395]


def test_empty_inputs():
    assert split_by_targets([], []) == ()
    assert split_by_targets([], [0, AtMost(3)]) == ((), ())
    assert split_by_targets([], [1]) is None
    assert split_by_targets([], [1], leftover=True, costs=[]) is None
    assert split_by_targets([4], []) is None
    assert split_by_targets([4], [], leftover=True) == ()
    assert split_evenly([], 2) == split_evenly([5], 2, counts=0) == ((), ())
    assert split_into_bins([], 5) == split_into_bins([9], [], counts=0) == ()
    assert split_into_bins([1], []) is None


def test_zero_size_items_are_assigned_and_count_toward_max_pieces():
    assert split_by_targets([0, 5, 0], [5, 0], max_pieces=2) in [((0, 1), (2,)), ((1,), (0, 2))]
    assert split_by_targets([0, 5, 0], [5], max_pieces=2) is None
    assert split_by_targets([0, 5], [5], leftover=True) == ((1,),)
    assert split_by_targets([0, 5], [5], leftover=True, costs=-1) == ((0, 1),)
    assert split_into_bins([0], [Fraction(1, 2), 3], counts=2) == ((Fraction(1, 2), (0, 0)),)


def test_equal_amounts_are_selected_by_cost_then_by_index():
    assert split_by_targets([5, 5, 5], [5], leftover=True) == ((0,),)
    assert split_by_targets([5, 5, 5], [5], leftover=True, costs=[3, 1, 1]) == ((1,),)


def test_a_set_of_capacities_is_accepted_without_per_capacity_costs():
    assert split_into_bins([6, 5, 3], {10, 6}) == split_into_bins([6, 5, 3], [6, 10])
    assert split_into_bins([6, 3], {10, 6}, costs=1) == ((10, (0, 1)),)


def test_objectives_are_lexicographic():
    costs = [[1, 1, 1], [10**30, 0, 0]]
    assert split_by_targets([4, 2, 2], [4], leftover=True, costs=costs) == ((0,),)
    assert split_by_targets([4, 2, 2], [4], leftover=True, costs=costs[::-1]) == ((1, 2),)


def test_decimals_are_exact_in_any_context_and_the_original_capacity_is_returned():
    lengths, board = [Decimal("1220.01"), Decimal("1219.99"), Decimal("0.001")], Decimal("2440.0")
    with localcontext(prec=2):
        bins = split_into_bins(lengths, board)
    assert len(bins) == 2
    assert {str(capacity) for capacity, _ in bins} == {"2440.0"}
    assert split_by_targets([2, 4], [Between(Fraction(3, 2), Decimal("2.5")), 4]) == ((0,), (1,))
    assert split_by_targets([2, 4], [3, 3]) is None


def test_tables_are_read_by_position_once_their_labels_agree():
    table = pd.DataFrame({"length": [5, 3], "count": [2, 3]}, index=["long", "short"])
    assert split_evenly(table["length"], np.int8(2), counts=table["count"]) == ((0, 0), (1, 1, 1))
    assert split_by_targets(table[["length"]], pd.Series([3, 5])) == ((1,), (0,))
    ((capacity, part),) = split_into_bins(np.array([100, 100], dtype=np.int8), np.array([200]))
    assert (type(capacity), part) == (int, (0, 1))
    with pytest.raises(ValueError, match="counts must have the same amount labels as amounts"):
        split_evenly(table["length"], 2, counts=table["count"][::-1])
    with pytest.raises(ValueError, match="costs must have the same capacity labels as capacity"):
        split_into_bins([1], table["length"], costs=table["count"][::-1])


@pytest.mark.parametrize(
    ("error", "message", "call"),
    [
        (TypeError, r"amounts\[1\]", lambda: split_evenly([1, 0.5], 2)),
        (TypeError, "amounts must be a sequence", lambda: split_evenly({1, 2}, 2)),
        (TypeError, "amounts must be a sequence", lambda: split_into_bins({1: 2}, 2)),
        (ValueError, r"amounts\[1\] must not be neg", lambda: split_evenly([1, -1], 2)),
        (ValueError, r"amounts\[0\] must not be neg", lambda: split_into_bins([-1], 2)),
        (ValueError, "counts must be at least 0", lambda: split_evenly([1], 2, counts=-1)),
        (TypeError, r"counts\[0\]", lambda: split_evenly([1], 2, counts=[None])),
        (ValueError, "counts must have one value", lambda: split_evenly([1], 2, counts=[1, 1])),
        (ValueError, "parts must be at least 1", lambda: split_evenly([1], 0)),
        (TypeError, "parts must be an integer", lambda: split_evenly([1], 2.0)),
        (ValueError, "max_pieces must be at", lambda: split_evenly([1], 2, max_pieces=-1)),
        (TypeError, "targets must be an iterable", lambda: split_by_targets([1], 1)),
        (TypeError, "targets must be a sequence", lambda: split_by_targets([1], {1, 0})),
        (TypeError, r"targets\[1\]", lambda: split_by_targets([1], [1, 0.0])),
        (TypeError, r"targets\[0\].*AtMost, not", lambda: split_by_targets([1], [Congruent(1, 2)])),
        (TypeError, "leftover must be", lambda: split_by_targets([1], [1], leftover="False")),
        (TypeError, "capacity must be a seq", lambda: split_into_bins([1], {2, 3}, costs=[1, 2])),
        (ValueError, "needs leftover", lambda: split_by_targets([1], [1], costs=1)),
        (TypeError, r"costs\[0\]", lambda: split_by_targets([1], [1], leftover=True, costs=[0.5])),
        (TypeError, "capacity must be an integer", lambda: split_into_bins([1], 2.5)),
        (TypeError, "capacity must be an integer", lambda: split_into_bins([1], AtMost(2))),
        (ValueError, r"capacity\[1\] must be positive", lambda: split_into_bins([1], [2, 0])),
        (ValueError, "costs must have one value", lambda: split_into_bins([1], 2, costs=[1, 2])),
    ],
)
def test_error_names_the_invalid_argument(error, message, call):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.parametrize(
    "call",
    [
        lambda: split_evenly([3, 5], 2, counts=10**12),
        lambda: split_evenly([3, 5], 10**12),
        lambda: split_into_bins([3, 5], 7, counts=10**12),
        lambda: split_by_targets([3], [AtLeast(0)], counts=10**12),
        lambda: split_by_targets([3, 5], [10**12], counts=10**12, leftover=True),
    ],
)
def test_result_above_the_memory_limit_raises(call):
    with pytest.raises(TooHardError) as caught:
        call()
    assert caught.value.best is None


def test_work_is_independent_of_counts_if_the_result_is_small():
    parts = split_by_targets([3, 5], [8, 11], counts=10**30, leftover=True, max_work=50_000)
    assert parts == ((0, 1), (0, 0, 1))


def _get_incumbent_at_limit(call, *arguments, **options):
    with pytest.raises(TooHardError, match="not proven") as caught:
        call(*arguments, **options)
    return pickle.loads(pickle.dumps(caught.value)).best


def test_limit_error_carries_a_valid_postsolved_incumbent():
    rng = random.Random(0)
    amounts = instances.generate_sizes(rng, 60, 10**19, 10**20)
    high, low = normalize_even_parts(
        _get_incumbent_at_limit(split_evenly, amounts, 6, max_work=600_000), amounts, 6
    )
    assert high + low < 10**18
    amounts = [Decimal(size) / 10 for size in instances.generate_triplets(rng, 120)]
    assert (
        normalize_bins(
            _get_incumbent_at_limit(split_into_bins, amounts, 100, max_work=50_000), amounts, 100
        )
        > 4000
    )
    amounts = [100 * size for size in instances.generate_sizes(rng, 200, 1, 30)]
    instance = {
        "amounts": amounts,
        "targets": instances.generate_payments(rng, amounts, 20),
        "leftover": True,
    }
    instance["costs"] = [1, instances.generate_sizes(rng, 200, 0, 99)]
    assert normalize_target_parts(
        _get_incumbent_at_limit(split_by_targets, **instance, max_work=2_000_000), **instance
    )


def test_every_work_limit_gives_the_optimum_or_raises():
    weights, knapsacks, costs = instances.generate_knapsacks(random.Random(3), 12, 4)
    calls = [
        (
            split_by_targets,
            normalize_target_parts,
            (weights, knapsacks),
            {"leftover": True, "costs": costs},
        ),
        (split_evenly, normalize_even_parts, (weights, 4), {}),
        (split_into_bins, normalize_bins, (weights, [110, 150]), {}),
    ]
    for call, normalize_result, arguments, options in calls:
        expected = normalize_result(
            call(*arguments, **options, max_work=None), *arguments, **options
        )
        results, incumbents = [], []
        for max_work in [0, *(2**power for power in range(9, 22))]:
            try:
                results.append(call(*arguments, **options, max_work=max_work))
            except TooHardError as error:
                incumbents.append(error.best)
        assert results
        assert incumbents
        assert all(
            normalize_result(result, *arguments, **options) == expected for result in results
        )
        assert all(
            normalize_result(best, *arguments, **options) >= expected for best in incumbents if best
        )


@pytest.mark.parametrize("seed", [1, 4])  # diving succeeds for seed 1 and fails for seed 4
def test_triplet_instances_are_solved(seed):
    items = instances.generate_triplets(random.Random(seed), 60)
    assert normalize_bins(split_into_bins(items, 1000, max_work=8_000_000), items, 1000) == 20_000


def test_thousands_of_bins_take_no_deep_recursion_and_little_search():
    # Every bin can be full: 51 + 27 + 22, or 26 + 26 + 24 + 24.
    instance = [51, 27, 26, 24, 22], 100, 6000
    bins = split_into_bins(instance[0], 100, counts=instance[2], max_work=1_500_000)
    assert normalize_bins(bins, *instance) == 100 * 9000


def test_cardinality_bounds_solve_near_equal_sizes():
    amounts = sorted(instances.generate_sizes(random.Random(0), 100, 1000, 1100))
    loads = compute_loads(amounts, split_evenly(amounts, 7, max_work=1_000_000))
    assert (loads[0], loads[-1]) == (-(-sum(amounts[:30]) // 2), sum(amounts[30:]) // 5)


@pytest.mark.parametrize("max_pieces", [None, 21])
def test_residues_prove_optimality_with_one_non_multiple(max_pieces):
    amounts = [*range(100, 6100, 100), 1037]  # 1,840 hundreds and 37
    parts = split_evenly(amounts, 3, max_pieces=max_pieces, max_work=500_000)
    assert compute_loads(amounts, parts) == [61_400, 61_337, 61_300]


def test_one_non_multiple_cannot_satisfy_two_non_multiple_targets():
    amounts = [*range(100, 6100, 100), 1037]
    assert split_by_targets(amounts, [50_000, 60_020, 74_017], max_work=20_000) is None


def test_lpt_is_optimal_for_two_items_per_part():
    amounts = sorted(instances.generate_sizes(random.Random(0), 200, 1, 1000))
    loads = compute_loads(amounts, split_evenly(amounts, 100, max_pieces=2, max_work=30_000))
    assert loads == sorted(map(sum, zip(amounts[:100], amounts[::-1])), reverse=True)


def test_many_large_amounts_have_a_perfect_partition():
    amounts = instances.generate_sizes(random.Random(0), 2000, 10**8, 10**9)
    high, low = normalize_even_parts(split_evenly(amounts, 4, max_work=5_000_000), amounts, 4)
    assert high + low <= 1


def test_optimum_costs_at_most_the_generating_solution():
    rng = random.Random(0)
    amounts = instances.generate_invoices(rng, 400)
    payments = instances.generate_payments(rng, amounts, 10, max_invoices=2, tolerance=3)
    instance = {"amounts": amounts, "targets": payments, "leftover": True}
    assert normalize_target_parts(split_by_targets(**instance, max_work=2_000_000), **instance) <= [
        20
    ]
