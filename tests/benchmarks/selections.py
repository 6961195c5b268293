"""Benchmarks of ``split_by_targets`` with unmatched payments and with correlated profits."""

import random
from functools import partial

import numgames as ng
from tests.benchmarks import partition_models, solvers
from tests.benchmarks.harness import Job
from tests.benchmarks.partitioning import (
    bind_solvers,
    create_normalizer,
    match_targets,
    normalize_matching,
)
from tests.support.partition_instances import generate_month_of_payments, generate_sizes
from tests.support.partition_oracles import normalize_target_parts

CASES_PER_JOB = 2
MAX_INVOICES_PER_PAYMENT = 4
PAYMENT_OPTIONS = {"leftover": True, "optional": True, "max_pieces": MAX_INVOICES_PER_PAYMENT}
KNAPSACK_SHAPES = [(6, 25), (10, 40), (6, 60)]  # the numbers of knapsacks and of items


def match_payments(amounts, payments):
    return ng.split_by_targets(amounts, payments, **PAYMENT_OPTIONS)


def match_payments_by_assignment(solve, amounts, payments):
    """Return the minimum number of unmatched payments, and then of assigned invoices."""
    builder, objective, weight = partition_models.ModelBuilder(), {}, len(amounts) + 1
    item_counts = [(amount, 1) for amount in amounts]
    loads = builder.add_assignment(item_counts, len(payments), is_symmetric=False, leftover=True)
    for load, payment in zip(loads, payments):
        is_unmatched, limit = builder.add_variable(1), MAX_INVOICES_PER_PAYMENT
        builder.add_row(load | {is_unmatched: payment}, payment, payment)
        builder.add_row(dict.fromkeys(load, 1) | {is_unmatched: limit}, 0, limit)
        objective |= dict.fromkeys(load, 1) | {is_unmatched: weight}
    return list(divmod(builder.minimize_terms(objective, solve), weight))


def _generate_correlated_knapsacks(rng, knapsack_count, item_count):
    """Return weights, capacities that hold about half of them, and costs within 20% of weights."""
    weights = generate_sizes(rng, item_count, 100, 2000)
    mean_load = sum(weights) // knapsack_count
    capacities = generate_sizes(rng, knapsack_count, mean_load * 3 // 10, mean_load * 7 // 10)
    costs = [-(weight * rng.randint(80, 120) // 100) for weight in weights]
    return weights, list(map(ng.AtMost, capacities)), costs


def _create_job(name, cases, function, solve_formulation, normalize_parts):
    peers = bind_solvers(solve_formulation, solvers.CP_SAT)
    normalize_result = create_normalizer(normalize_parts)
    group = "splits by targets"
    return Job(f"{group}: {name}", cases, function, peers, normalize_result, group=group)


def iter_selection_jobs(rng):
    yield _create_job(
        "20 payments, 4 unmatched, 150 invoices",
        [generate_month_of_payments(rng) for _ in range(CASES_PER_JOB)],
        match_payments,
        match_payments_by_assignment,
        partial(normalize_target_parts, **PAYMENT_OPTIONS),
    )
    for shape in KNAPSACK_SHAPES:
        job_rng = random.Random(rng.random())  # so a change to one job affects no other
        yield _create_job(
            "{} knapsacks, {} correlated items".format(*shape),
            [_generate_correlated_knapsacks(job_rng, *shape) for _ in range(CASES_PER_JOB)],
            match_targets,
            partition_models.split_targets_by_assignment,
            normalize_matching,
        )
