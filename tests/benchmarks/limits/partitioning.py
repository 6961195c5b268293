"""Builders of limit cases for the three partitioning functions."""

from decimal import Decimal
from functools import partial

import numgames as ng
from tests.benchmarks.limits.case import Case
from tests.support import partition_instances, partition_oracles


def _build_case(function, normalize, *arguments, **options):
    return Case(
        partial(function, *arguments, **options),
        lambda parts: normalize(parts, *arguments, **options) is not None,
    )


build_bins = partial(_build_case, ng.split_into_bins, partition_oracles.normalize_bins)
build_even_split = partial(_build_case, ng.split_evenly, partition_oracles.normalize_even_parts)
build_targets = partial(_build_case, ng.split_by_targets, partition_oracles.normalize_target_parts)


def build_cutting_stock(rng, length_count, item_count):
    lengths, capacity, counts = partition_instances.generate_cut_list(rng, length_count, item_count)
    return build_bins(lengths, capacity, counts=counts)


def build_cutting_stock_with_kerf(rng, length_count, item_count, capacities):
    lengths, _, counts = partition_instances.generate_cut_list(rng, length_count, item_count)
    kerf = Decimal("3.2")
    capacities = [capacity + kerf for capacity in capacities]
    return build_bins([length + kerf for length in lengths], capacities, counts=counts)


def build_payments(rng, amounts, payment_count, max_invoices, tolerance=0, *, has_ages=False):
    """Match payments to invoices. With ``has_ages``, a second objective ranks the invoices."""
    ages = has_ages and partition_instances.generate_sizes(rng, len(amounts), 0, 120)
    targets = partition_instances.generate_payments(
        rng, amounts, payment_count, max_invoices, tolerance
    )
    return build_targets(amounts, targets, leftover=True, costs=[1, ages] if has_ages else None)


def build_full_assignment(rng, amounts, target_count):
    """Assign every amount to one of ``target_count`` targets."""
    targets = [0] * target_count
    for amount in amounts:
        targets[rng.randrange(target_count)] += amount
    return build_targets(amounts, targets)


def build_multiple_knapsack(rng, item_count, knapsack_count):
    weights, targets, costs = partition_instances.generate_knapsacks(
        rng, item_count, knapsack_count
    )
    return build_targets(weights, targets, leftover=True, costs=costs)
