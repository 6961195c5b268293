"""Benchmarks of counting solutions."""

from functools import partial
from math import sumprod

import numgames as ng
from tests.benchmarks import baselines
from tests.benchmarks.external import count_with_barvinok
from tests.benchmarks.harness import Job, measure_cpu_time
from tests.benchmarks.inputs import generate_matrix, generate_numbers
from tests.support import oracles
from tests.support.families import EUROS, call_with_model
from tests.support.instances import build_contingency_table, generate_integers
from tests.support.model import Model

COINS = EUROS[:8]
# Variable counts and digits. With more of both, barvinok takes minutes.
KNAPSACK_SHAPES = [
    (3, 4),
    (3, 12),
    (4, 4),
    (4, 12),
    (5, 4),
    (5, 12),
    (6, 4),
    (6, 8),
    (7, 4),
    (7, 6),
]
BARVINOK = {
    "barvinok, primal": partial(
        count_with_barvinok, options=("--primal", "--index=500", "--specialization=todd")
    ),
    "barvinok, dual": partial(count_with_barvinok, options=("--index=500",)),
}
DP_TABLE = {"DP table": lambda row, target: oracles.tabulate_solution_counts(row, target)[target]}


def _iter_single_row_jobs(rng):
    target = 10**6 + rng.randrange(1000)
    yield Job("count: 8 coins at 200", [(COINS, 200)], ng.diophantine_count, DP_TABLE)
    yield Job("count: 8 coins at 10^6", [(COINS, target)], ng.diophantine_count, DP_TABLE)
    for stop in (200, 1000):
        cases = [(rng.sample(range(1, stop), 8), target) for _ in range(3)]
        yield Job(f"count: 8 sizes under {stop} at 10^6", cases, ng.diophantine_count, DP_TABLE)
    yield Job(
        "count: 8 coins at 10^18",
        [(COINS, 10**18 + rng.randrange(10**12))],
        ng.diophantine_count,
        {"itself at 10^6": lambda row, _: ng.diophantine_count(row, target)},
        is_comparable=False,
    )
    items = generate_integers(rng, 100, 1, 1000)
    for name, case in (
        ("subsets of 100 under 1,000", (items, sum(items) // 3, 1)),
        ("1,000 dice", ([1] * 1000, rng.randrange(2000, 3000), 5)),
    ):
        yield Job(
            f"count: {name}",
            [case],
            lambda row, target, upper: ng.diophantine_count(row, target, upper=upper),
            {"DP table": baselines.count_bounded_solutions},
        )

    def count_with_fixed_sum(total):
        return ng.diophantine_count([COINS[:5], [1] * 5], [total, total // 7])

    yield Job(
        "count: 5 coins with a fixed number at 10^18",
        [(10**18 + rng.randrange(10**12),)],
        count_with_fixed_sum,
        {"itself at 10^6": lambda _: count_with_fixed_sum(target)},
        is_comparable=False,
    )


def _iter_small_target_jobs(rng):
    def count_subsets(items, subset_size, target):
        return ng.diophantine_count([items, [1] * len(items)], [target, subset_size], upper=1)

    items, peers = (
        generate_integers(rng, 100, 1, 100),
        {"DP table": baselines.count_subsets_of_size},
    )
    for name, case in (
        ("6 of 90 by their sum", (list(range(1, 91)), 6, rng.randrange(200, 300))),
        ("50 of 100 under 100 by their sum", (items, 50, sum(items) // 2)),
    ):
        yield Job(f"count: {name}", [case], count_subsets, peers)
    target = rng.randrange(4900, 5100)
    cases = [(range(1, target + 1), target)]
    yield Job("count: partitions of about 5,000", cases, ng.diophantine_count, DP_TABLE)


def _iter_barvinok_jobs(rng):
    def build_job(name, generate_system):
        systems = [generate_system() for _ in range(2)]
        cases = [
            (Model(rows, rhs, rhs, [0] * len(rows[0]), [None] * len(rows[0])),)
            for rows, rhs in systems
        ]
        count = partial(call_with_model, ng.diophantine_count)
        return Job(
            f"count: {name}", cases, count, BARVINOK, clock=measure_cpu_time, group="large counts"
        )

    def generate_knapsack(variable_count, digits):
        return [generate_numbers(rng, variable_count, digits)], [10**25]

    def generate_two_rows():
        rows, solution = generate_matrix(rng, 2, 6, 100, 1000), generate_numbers(rng, 6, 9)
        return rows, [sumprod(row, solution) for row in rows]

    def generate_contingency_table():
        cells = generate_matrix(rng, 4, 4, 0, 500_000)
        return build_contingency_table([*map(sum, cells)], [*map(sum, zip(*cells))])

    for variable_count, digits in KNAPSACK_SHAPES:
        name = f"{variable_count} of {digits} digits at 10^25"
        yield build_job(name, partial(generate_knapsack, variable_count, digits))
    yield build_job("2 rows in 6 variables", generate_two_rows)
    yield build_job("4 by 4 tables, margins near 10^6", generate_contingency_table)


def iter_counting_jobs(rng):
    yield from _iter_single_row_jobs(rng)
    yield from _iter_small_target_jobs(rng)
    yield from _iter_barvinok_jobs(rng)
