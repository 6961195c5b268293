"""Small calls beside the few lines that would replace them, and beside neighboring inputs.

The baselines validate nothing. A neighbor's peer is our own call on the plain instance, so its
ratio shows any slowdown at the edge of the single-row stage: it should stay above 0.1.
"""

from decimal import Decimal
from functools import partial
from math import gcd
from time import process_time

import numgames as ng
from tests.benchmarks.harness import Job
from tests.support.instances import generate_integers

CASE_COUNT = 100


def check_by_bitset(coins, target):
    sums, mask = 1, (2 << target) - 1
    for coin in coins:
        shift = coin
        while shift <= target:
            sums = (sums | sums << shift) & mask
            shift *= 2
    return bool(sums >> target)


def check_subset_by_bitset(items, target):
    sums = 1
    for item in items:
        sums |= sums << item
    return bool(sums >> target & 1)


def check_by_gcd(coefficients, target):
    return not target % gcd(*coefficients)


def minimize_by_table(coins, target):
    infinity = target + 1
    min_sums = [0] + [infinity] * target
    for coin in coins:
        for rest in range(target - coin + 1):
            if (candidate := min_sums[rest] + 1) < min_sums[rest + coin]:
                min_sums[rest + coin] = candidate
    return None if min_sums[-1] == infinity else min_sums[-1]


def count_by_table(coins, target):
    counts = [1] + [0] * target
    for coin in coins:
        for rest in range(target - coin + 1):
            counts[rest + coin] += counts[rest]
    return counts[-1]


def sum_solution(_case, result):
    return sum(result) if isinstance(result, tuple) else result


def generate_cases(rng, variable_count, coefficient_stop, target_stop, min_target=0):
    return [
        (
            generate_integers(rng, variable_count, coefficient_stop // 8 + 1, coefficient_stop),
            rng.randrange(min_target, target_stop),
        )
        for _ in range(CASE_COUNT)
    ]


def iter_baseline_jobs(rng):
    def create_job(name, size, function, baseline, group):
        cases = generate_cases(rng, *size)
        name = f"small: {name}, {size[0]} variables"
        return Job(
            name,
            cases,
            function,
            {"plain Python": baseline},
            sum_solution,
            clock=process_time,
            group=group,
        )

    reachable = ng.diophantine_reachable
    group = "small calls, beside a bitset"
    for size in (3, 25, 120), (12, 2000, 20_000):
        yield create_job("reachable", size, reachable, check_by_bitset, group)
    for size in (8, 60, 270), (150, 1000, 84_000):
        yield create_job(
            "subset sum", size, partial(reachable, upper=1), check_subset_by_bitset, group
        )
    group = "small calls, beside the gcd test"
    yield create_job("signed", (4, 500, 500), partial(reachable, lower=None), check_by_gcd, group)
    yield create_job(
        "above Schur's bound", (6, 10**9, 10**19, 10**18), reachable, check_by_gcd, group
    )
    group = "small calls, beside a table"
    for size in (3, 12, 40), (7, 300, 3000):
        yield create_job("fewest coins", size, ng.diophantine_minimize, minimize_by_table, group)
        yield create_job("count", size, ng.diophantine_count, count_by_table, group)


def convert_to_decimals(row, target):
    return [Decimal(c).scaleb(-2) for c in row], Decimal(target).scaleb(-2), {}


# Each maps a plain instance to the coefficients, the target and the options of a similar one.
NEIGHBORS = {
    "a longer tuple": lambda row, target: ((*row, 41), target, {}),
    "twice the target": lambda row, target: (row, 2 * target, {}),
    "a negative coefficient": lambda row, target: ([*row, -41], target, {}),
    "a zero and a bool": lambda row, target: ([*row, 0, True], target, {}),
    "upper as a list": lambda row, target: (row, target, {"upper": [3] * len(row)}),
    "a range": lambda row, target: (row, ng.Between(target, target + 2), {}),
    "Decimal amounts": convert_to_decimals,
    "max_pieces": lambda row, target: (row, target, {"max_pieces": 6}),
    "a small max_work": lambda row, target: (row, target, {"max_work": 4000}),
}
PLAIN_FUNCTIONS = [ng.diophantine_reachable, ng.diophantine_solve, ng.diophantine_minimize]


def call_on_neighbor(_row, _target, row, target, options):
    return [function(row, target, **options) for function in PLAIN_FUNCTIONS]


def call_on_plain_instance(row, target, *_):
    return call_on_neighbor(None, None, row, target, {})


def iter_small_call_jobs(rng):
    yield from iter_baseline_jobs(rng)
    instances = generate_cases(rng, 5, 100, 500)
    for name, create_neighbor in NEIGHBORS.items():
        cases = [(*instance, *create_neighbor(*instance)) for instance in instances]
        peers = {"the plain instance": call_on_plain_instance}
        name = f"small: three queries with {name}"
        yield Job(name, cases, call_on_neighbor, peers, is_comparable=False, clock=process_time)
