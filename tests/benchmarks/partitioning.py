"""Benchmarks of the three partitioning functions, beside general solvers."""

import random
from functools import partial

import numgames as ng
from tests.benchmarks import partition_models, solvers
from tests.benchmarks.harness import Job
from tests.support import partition_instances
from tests.support.partition_instances import generate_sizes
from tests.support.partition_oracles import (
    normalize_bins,
    normalize_even_parts,
    normalize_target_parts,
)

CASES_PER_JOB = 5


def pack_bins(sizes, capacity, counts):
    return ng.split_into_bins(sizes, capacity, counts=counts)


def match_targets(sizes, targets, costs):
    return ng.split_by_targets(sizes, targets, leftover=True, costs=costs)


def normalize_matching(parts, sizes, targets, costs):
    return normalize_target_parts(parts, sizes, targets, leftover=True, costs=costs)


def _generate_payments(payment_count, invoice_count, rng):
    amounts = generate_sizes(rng, invoice_count, 1000, 500_000)
    return amounts, partition_instances.generate_payments(rng, amounts, payment_count), None


def _generate_knapsacks(knapsack_count, item_count, rng):
    return partition_instances.generate_knapsacks(rng, item_count, knapsack_count)


BIN_INSTANCES = {
    "24 items of 20 to 70 in 100": lambda rng: (generate_sizes(rng, 24, 20, 70), 100, 1),
    "120 items of 20 to 100 in 150": lambda rng: (generate_sizes(rng, 120, 20, 100), 150, 1),
    "a cut list of 12 lengths": lambda rng: partition_instances.generate_cut_list(rng, 12, 80),
}
EVEN_SPLIT_INSTANCES = {
    "13 near-equal items in 3": lambda rng: (generate_sizes(rng, 13, 2700, 3200), 3),
    "20 items in 4": lambda rng: (generate_sizes(rng, 20, 1, 1000), 4),
    "30 items in 5": lambda rng: (generate_sizes(rng, 30, 1, 1000), 5),
    "24 items in 8": lambda rng: (generate_sizes(rng, 24, 1, 1000), 8),
    "20 items of five digits in 4": lambda rng: (generate_sizes(rng, 20, 10**4, 10**5 - 1), 4),
    "100 items in 10": lambda rng: (generate_sizes(rng, 100, 1, 1000), 10),
}
TARGET_INSTANCES = {
    "{} payments, {} invoices".format(*shape): partial(_generate_payments, *shape)
    for shape in [(3, 30), (3, 60), (5, 30), (5, 60)]
} | {
    "{} knapsacks, {} items".format(*shape): partial(_generate_knapsacks, *shape)
    for shape in [(2, 15), (5, 15), (3, 25), (2, 40), (5, 40)]
}


def bind_solvers(solve_formulation, solvers_by_name):
    return {name: partial(solve_formulation, solve) for name, solve in solvers_by_name.items()}


def create_normalizer(normalize_parts):
    """Return a job's ``normalize``, which validates our parts and keeps a peer's optimum."""

    def normalize_result(case, result):
        # A peer returns an integer, or a list or tuple of integers.
        is_partition = isinstance(result, tuple) and not isinstance(result[0], int)
        return normalize_parts(result, *case) if is_partition else result

    return normalize_result


def _iter_jobs(rng, group, instances, function, peers, normalize_parts):
    normalize_result = create_normalizer(normalize_parts)
    for name, generate_case in instances.items():
        job_rng = random.Random(rng.random())  # so a change to one job affects no other
        cases = [generate_case(job_rng) for _ in range(CASES_PER_JOB)]
        yield Job(f"{group}: {name}", cases, function, peers, normalize_result, group=group)


def iter_partition_jobs(rng):
    peers = bind_solvers(partition_models.pack_by_arc_flow, solvers.HIGHS)
    peers |= bind_solvers(partition_models.pack_by_assignment, solvers.CP_SAT)
    yield from _iter_jobs(rng, "bin packing", BIN_INSTANCES, pack_bins, peers, normalize_bins)
    peers = bind_solvers(partition_models.split_evenly_by_assignment, solvers.CP_SAT)
    yield from _iter_jobs(
        rng, "even splits", EVEN_SPLIT_INSTANCES, ng.split_evenly, peers, normalize_even_parts
    )
    peers = bind_solvers(partition_models.split_targets_by_assignment, solvers.CP_SAT)
    yield from _iter_jobs(
        rng, "splits by targets", TARGET_INSTANCES, match_targets, peers, normalize_matching
    )
