"""Benchmarks of the Chinese remainder problem."""

from sympy.ntheory.modular import solve_congruence

import numgames as ng
from tests.benchmarks.harness import Job
from tests.support.instances import generate_integers


def _solve_congruences(*pairs):
    return ng.diophantine_minimize([[1]] * len(pairs), [ng.Congruent(*pair) for pair in pairs])


def iter_congruence_jobs(rng):
    for modulus_count, case_count in ((10, 50), (60, 10), (200, 1)):
        cases = []
        for _ in range(case_count):
            solution = rng.getrandbits(30 * modulus_count)
            moduli = generate_integers(rng, modulus_count, 2**29, 2**30)
            cases.append(tuple((solution % modulus, modulus) for modulus in moduli))
        name, peers = (
            f"congruences: {modulus_count} with 30-bit moduli",
            {"sympy": solve_congruence},
        )
        yield Job(name, cases, _solve_congruences, peers, lambda _, result: result[0])
