"""Work and peak memory on wide inputs, where a quadratic allocation would dominate."""

import random
import tracemalloc

import pytest

from numgames import AtMost, TooHardError, split_by_targets, split_evenly, split_into_bins
from numgames.partitioning.assignment.bin_completion import run_bin_completion
from numgames.partitioning.model import PartitionProblem
from numgames.partitioning.patterns.pattern_pool import PatternPool
from numgames.runtime.budget import Budget
from numgames.runtime.streams import run_to_completion
from tests.support.partition_instances import generate_sizes
from tests.support.partition_oracles import normalize_bins

SIZES = generate_sizes(random.Random(0), 2000, 10**5, 10**6)


def measure_peak_bytes(call):
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("seed", range(8))  # seed 4 leaves first fit a nearly empty last bin
def test_dense_capacities_are_solved_without_waste(seed):
    sizes, capacities = generate_sizes(random.Random(seed), 50, 100, 5000), range(1000, 11_000)
    bins = split_into_bins(sizes, capacities, max_work=2_000_000)
    assert normalize_bins(bins, sizes, list(capacities)) == sum(sizes)


def test_benders_master_memory_is_linear_in_the_capacities():
    def solve():
        bins = split_into_bins([700] * 3, range(1, 1400), costs=range(101, 1500))
        assert [capacity for capacity, _ in bins] == [700] * 3

    assert measure_peak_bytes(solve) < 4 << 20


def test_pattern_pool_memory_is_linear_in_the_sizes_and_targets():
    part_counts = {(size, size): 1 for size in SIZES[:500]}
    problem = PartitionProblem(dict.fromkeys(sorted(SIZES, reverse=True), 1), part_counts, 4)
    prices = [1] * len(problem.items)
    assert measure_peak_bytes(lambda: PatternPool(problem, prices, Budget(None))) < 1 << 20


def test_bin_completion_charges_for_each_candidate_part():
    items = dict.fromkeys(range(2000, 1000, -1), 1)
    # No part can hold the largest item, although the total capacity suffices.
    problem = PartitionProblem(items, {(0, load): 10 for load in range(1000, 2000)}, len(items))
    budget = Budget(None)
    assert run_to_completion(run_bin_completion(problem, budget), budget) is None
    assert budget.work_used >= (len(items) - 1) * len(problem.part_counts)


@pytest.mark.parametrize(
    "call",
    [
        lambda **limit: split_by_targets(SIZES, SIZES, **limit),
        lambda **limit: split_by_targets(SIZES, SIZES[:500], leftover=True, **limit),
        lambda **limit: split_by_targets(
            SIZES[:50], list(map(AtMost, SIZES)), leftover=True, costs=-1, **limit
        ),
        lambda **limit: split_evenly(SIZES, 600, **limit),
        lambda **limit: split_into_bins(SIZES[:500], SIZES, **limit),
    ],
    ids=["targets", "targets with leftover", "knapsacks", "parts", "capacities"],
)
def test_peak_memory_is_proportional_to_the_work_limit(call):
    max_work = 600_000

    def run_to_limit():
        with pytest.raises(TooHardError):
            call(max_work=max_work)

    assert measure_peak_bytes(run_to_limit) < 16 * max_work
