"""Benchmarks of Frobenius numbers and reachable sets."""

from math import gcd, sumprod

import numgames as ng
from tests.benchmarks import baselines, external
from tests.benchmarks.harness import Job, measure_cpu_time
from tests.support import oracles
from tests.support.instances import AARDAL_LENSTRA, generate_integers


def generate_large_semigroup(rng, count, digits):
    """Return up to ``count`` distinct, coprime generators of ``digits`` digits, ascending."""
    multiplicity = rng.randrange(10 ** (digits - 1), 2 * 10 ** (digits - 1))
    while True:
        generators = {multiplicity, *generate_integers(rng, count - 1, multiplicity, 10**digits)}
        if gcd(*generators) == 1:
            return tuple(sorted(generators))


def _generate_semigroup(rng, multiplicity, stop, count):
    while True:
        generators = [multiplicity, *rng.sample(range(multiplicity + 1, stop), count - 1)]
        if gcd(*generators) == 1:
            return generators


def _iter_round_robin_jobs(rng):
    peers = {"round robin": baselines.compute_frobenius_number}
    for count, exponent, max_ratio, case_count in (
        (3, 2, 5, 50),
        (5, 2, 5, 50),
        (8, 5, 2, 3),
        (8, 5, 10, 3),
        (8, 6, 2, 2),
        (8, 6, 10, 2),
        (8, 6, 10**6, 1),
        (4, 6, 10, 2),
        (5, 6, 10, 2),
        (6, 6, 10, 2),
        (12, 5, 10**4, 2),
    ):
        start = 10**exponent
        cases = [
            (
                _generate_semigroup(
                    rng, start + rng.randrange(start // 10), max_ratio * start, count
                ),
            )
            for _ in range(case_count)
        ]
        name = f"Frobenius: {count} from 10^{exponent} to {max_ratio:,} times that"
        yield Job(name, cases, ng.frobenius_number, peers)
    cases = [(generators,) for generators, _ in AARDAL_LENSTRA.values()]
    yield Job("Frobenius: Aardal-Lenstra", cases, ng.frobenius_number, peers)
    for name, generators in (
        ("8 near 10^5", _generate_semigroup(rng, 10**5, 5 * 10**5, 8)),
        ("5,000 under 50,000", _generate_semigroup(rng, 10_000, 50_000, 5000)),
    ):
        yield Job(
            f"ReachableSet: Apéry set of {name}",
            [(generators,)],
            lambda generators: ng.ReachableSet(generators).apery_set,
            {"round robin": baselines.compute_apery_set},
            lambda _case, apery_set: list(apery_set),
        )


def _iter_query_jobs(rng):
    generators = _generate_semigroup(rng, 1000, 5000, 5)
    semigroup = ng.ReachableSet(generators)
    solution_counts = oracles.tabulate_solution_counts(generators, 10**5)
    elements = {target for target, count in enumerate(solution_counts) if count}
    targets = generate_integers(rng, 10_000, 0, 10**5)
    yield Job(
        "ReachableSet: 10,000 membership tests",
        [(targets,)],
        lambda targets: [target in semigroup for target in targets],
        {"set": lambda targets: [target in elements for target in targets]},
    )
    yield Job(
        "ReachableSet: solve",
        [(target,) for target in targets[:200]],
        semigroup.solve,
        {"diophantine_solve": lambda target: ng.diophantine_solve(generators, target)},
        lambda _case, x: x and sumprod(generators, x),
    )
    yield Job(
        "ReachableSet: gaps",
        [(generators,)],
        lambda generators: list(ng.ReachableSet(generators).gaps()),
        {"round robin": baselines.list_gaps},
    )


def _build_frobby_job(rng, count, digits, case_count, group=None):
    cases = [(generate_large_semigroup(rng, count, digits),) for _ in range(case_count)]
    for (generators,) in cases:
        external.compute_reduced_lattice(generators)  # cached before the peer is timed
    name = f"Frobenius: {count} of {digits} digits"
    peers = {"4ti2 + Frobby": external.compute_frobenius_with_frobby}
    return Job(name, cases, ng.frobenius_number, peers, clock=measure_cpu_time, group=group)


def _iter_large_generator_jobs(rng):
    for count in range(4, 9):
        for digits in (11, 30, 100):
            yield _build_frobby_job(rng, count, digits, 3 if count < 8 else 2, "Frobenius numbers")
    yield _build_frobby_job(rng, 8, 8, 3)
    # These are the generators of Project Euler problem 718.
    yield Job(
        "ReachableSet: gap count of 17^6, 19^6 and 23^6",
        [([17**6, 19**6, 23**6],)],
        lambda generators: ng.ReachableSet(generators).gap_count,
        {},
    )
    generators = generate_large_semigroup(rng, 6, 30)
    semigroup = ng.ReachableSet(generators)
    frobenius_number = semigroup.frobenius_number
    yield Job(
        "ReachableSet: membership, 6 of 30 digits",
        [(n,) for n in generate_integers(rng, 50, frobenius_number // 2, frobenius_number)],
        semigroup.__contains__,
        {"diophantine_reachable": lambda target: ng.diophantine_reachable(generators, target)},
    )


def iter_semigroup_jobs(rng):
    yield from _iter_round_robin_jobs(rng)
    yield from _iter_query_jobs(rng)
    yield from _iter_large_generator_jobs(rng)
