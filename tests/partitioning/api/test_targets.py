"""The options of ``split_by_targets``, and what it reports when it is stopped."""

import random
from decimal import Decimal
from fractions import Fraction

import pytest

from numgames import AtLeast, AtMost, Between, TooHardError, split_by_targets
from tests.partitioning.portfolios import run_random_checks
from tests.partitioning.selections import generate_knapsack_arguments
from tests.support import partition_instances as instances
from tests.support.partition_oracles import (
    compute_optimal_target_costs,
    generate_target_instance,
    normalize_target_parts,
)

OPTIONAL = {"leftover": True, "optional": True}


def test_number_of_unmatched_targets_takes_precedence_over_costs():
    assert split_by_targets([5, 2, 3], [5, 5], **OPTIONAL, costs=10**40) == ((1, 2), (0,))
    assert split_by_targets([5, 4], [9, 5], **OPTIONAL) == (None, (0,))
    assert split_by_targets([5, 4], [9, 5], **OPTIONAL, costs=-1) == ((0, 1), None)


def test_earliest_of_equal_targets_are_matched():
    assert split_by_targets([7, 7], [7, 3, 7, 7], **OPTIONAL) == ((0,), None, (1,), None)


def test_empty_part_is_a_match_unless_min_pieces_forbids_it():
    assert split_by_targets([9], [0, AtMost(5)], **OPTIONAL) == ((), ())
    assert split_by_targets([9], [0, AtMost(5)], **OPTIONAL, min_pieces=1) == (None, None)
    assert split_by_targets([], [0, 1], **OPTIONAL) == ((), None)
    assert split_by_targets([1], [], **OPTIONAL) == ()


def test_min_pieces_counts_items_of_size_zero():
    assert split_by_targets([0, 4, -4], [0, 0], min_pieces=1) in [((0,), (1, 2)), ((1, 2), (0,))]
    assert split_by_targets([0, 4, -4], [0, 0, 0], min_pieces=1) is None
    assert split_by_targets([0, 4], [4], leftover=True, min_pieces=2) == ((0, 1),)
    assert split_by_targets([0, 4], [4], leftover=True, min_pieces=10**30) is None


@pytest.mark.parametrize(
    ("error", "message", "options"),
    [
        (ValueError, "optional=True needs leftover=True", {"optional": True}),
        (TypeError, "optional must be True or False, not str", {"optional": "no"}),
        (ValueError, "min_pieces must be at least 0, not -1", {"min_pieces": -1}),
        (TypeError, "min_pieces must be an integer", {"min_pieces": None}),
        (
            ValueError,
            r"min_pieces \(3\) is above max_pieces \(2\)",
            {"min_pieces": 3, "max_pieces": 2},
        ),
    ],
)
def test_error_gives_the_invalid_option(error, message, options):
    with pytest.raises(error, match=message):
        split_by_targets([1], [1], **options)


def _generate_selection_arguments(rng):
    if rng.random() < 0.3:
        return generate_knapsack_arguments(rng)
    amounts, targets, options = generate_target_instance(rng)
    return {"amounts": amounts, "targets": targets, **options, "leftover": True}


def test_bound_and_best_enclose_the_optimum_at_any_work_limit():
    open_gaps = []

    def check_stopped_calls(rng):
        arguments = _generate_selection_arguments(rng)
        expected = compute_optimal_target_costs(**arguments)
        for max_work in [int(2 ** rng.uniform(8, 14)) for _ in range(4)]:
            try:
                parts = split_by_targets(**arguments, max_work=max_work)
            except TooHardError as error:
                best, bound = normalize_target_parts(error.best, **arguments), error.bound
                assert best is None or expected <= best, (arguments, max_work)
                assert None in (bound, expected) or bound <= expected[0], (arguments, max_work)
                open_gaps.append(None not in (best, bound) and bound < best[0])
            else:
                assert normalize_target_parts(parts, **arguments) == expected, (arguments, max_work)

    run_random_checks(check_stopped_calls, 0, 250)
    assert sum(open_gaps) > 50


@pytest.mark.parametrize("unit", [Decimal("0.25"), Fraction(2, 3)])
def test_bound_is_in_the_units_of_the_first_level_of_costs(unit):
    weights = instances.generate_sizes(random.Random(0), 50, 10**11, 10**12)
    costs = [[-unit * weight for weight in weights], 1]
    instance = {"amounts": weights, "targets": [AtMost(2 * 10**12)] * 6, "leftover": True}
    with pytest.raises(TooHardError) as caught:
        split_by_targets(**instance, costs=costs, max_work=300_000)
    objective = normalize_target_parts(caught.value.best, **instance, costs=costs)[0]
    assert type(caught.value.bound) is type(unit)
    assert -unit * sum(weights) <= caught.value.bound <= objective < -unit * 11 * 10**12


def test_bound_counts_targets_that_no_items_reach():
    amounts = instances.generate_sizes(random.Random(0), 80, 10**29, 10**30)
    targets = [-1, AtLeast(sum(amounts) + 1), sum(amounts) // 2]
    with pytest.raises(TooHardError) as caught:
        split_by_targets(amounts, targets, **OPTIONAL, max_work=50_000)
    assert (caught.value.bound, caught.value.best) == (2, (None, None, None))


@pytest.mark.parametrize("tolerance", [0, 3])
def test_month_of_payments_takes_little_work(tolerance):
    amounts, totals = instances.generate_month_of_payments(random.Random(0))
    targets = [Between(total - tolerance, total + tolerance) for total in totals]
    instance = {"amounts": amounts, "targets": targets, "max_pieces": 4, **OPTIONAL}
    parts = split_by_targets(**instance, max_work=2_000_000)
    assert normalize_target_parts(parts, **instance)[0] == 4
