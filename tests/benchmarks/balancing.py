"""Benchmarks of the options of ``split_evenly``: makespans, and teams of equal size."""

import random
from functools import partial

import numgames as ng
from tests.benchmarks import solvers
from tests.benchmarks.harness import Job
from tests.benchmarks.partition_models import ModelBuilder
from tests.benchmarks.partitioning import create_normalizer
from tests.support.partition_oracles import normalize_even_parts

CASES_PER_JOB = 5
# The number of jobs and of machines. In the last shape, the longest job seldom is the makespan.
MAKESPAN_SHAPES = [(40, 12), (60, 20), (100, 32), (100, 12)]
TEAM_SHAPES = [(12, 2), (20, 4), (30, 5), (60, 6)]  # the number of players and of teams


def minimize_makespan(durations, machine_count):
    return ng.split_evenly(durations, machine_count, objective="makespan")


def minimize_makespan_by_assignment(solve, durations, machine_count):
    builder, total = ModelBuilder(), sum(durations)
    makespan = builder.add_variable(total, max(-(-total // machine_count), *durations))
    item_counts = [(duration, 1) for duration in sorted(durations, reverse=True)]
    for load in builder.add_assignment(item_counts, machine_count, is_symmetric=True):
        builder.add_row(load | {makespan: -1}, None, 0)
    return builder.minimize_terms({makespan: 1}, solve)


@create_normalizer
def normalize_makespan(parts, durations, machine_count):
    return normalize_even_parts(parts, durations, machine_count)[0]


def split_teams(ratings, team_count, *, has_minimum=True):
    size = len(ratings) // team_count
    return ng.split_evenly(ratings, team_count, min_pieces=size * has_minimum, max_pieces=size)


def normalize_teams(case, result):
    return normalize_even_parts(result, *case, min_pieces=len(case[0]) // case[1])


def _generate_cases(rng, generate_size, item_count, part_count):
    job_rng = random.Random(rng.random())  # so a change to one job affects no other
    return [
        ([round(generate_size(job_rng)) for _ in range(item_count)], part_count)
        for _ in range(CASES_PER_JOB)
    ]


def iter_balancing_jobs(rng):
    peers = {"CP-SAT 1": partial(minimize_makespan_by_assignment, solvers.solve_with_cp_sat)}
    for shape in MAKESPAN_SHAPES:
        cases = _generate_cases(rng, lambda job_rng: job_rng.lognormvariate(6.5, 0.7), *shape)
        name = "makespan: {} jobs on {} machines".format(*shape)
        yield Job(name, cases, minimize_makespan, peers, normalize_makespan, group="makespan")
    # The same teams follow from max_pieces alone, so this peer shows the overhead of min_pieces.
    peers = {"without min_pieces": partial(split_teams, has_minimum=False)}
    for shape in TEAM_SHAPES:
        cases = _generate_cases(rng, lambda job_rng: job_rng.gauss(1500, 200), *shape)
        name = "teams: {} players in {} equal teams".format(*shape)
        yield Job(name, cases, split_teams, peers, normalize_teams)
