"""Small random semigroups, and their invariants computed from the definitions."""

import random
from functools import cache
from math import gcd

from tests.support import oracles


def generate_semigroups(seed, instance_count):
    """Yield ``(coefficients, gaps)``. Coefficients may repeat, and subsets may share a factor."""
    rng = random.Random(seed)
    while instance_count:
        lower, factor = rng.randint(1, 60), rng.choice([1, 1, 2, 3])
        upper = lower + rng.choice([5, lower, 300])
        coefficients = [
            rng.randint(lower, upper) * rng.choice([1, factor, factor])
            for _ in range(rng.choice([2, 3, 4, 5, 6, 14]))
        ]
        if gcd(*coefficients) == 1:
            instance_count -= 1
            yield coefficients, oracles.list_gaps(coefficients)


@cache
def list_presolved_semigroups():
    """Return ``(generators, gaps, apery_set)``, with ascending generators of distinct residues."""
    instances = []
    for coefficients, gaps in generate_semigroups(seed=2, instance_count=150):
        by_residue = {value % min(coefficients): value for value in sorted(coefficients)[::-1]}
        if len(generators := sorted(by_residue.values())) > 1:
            instances.append((generators, gaps, compute_apery_set(generators, gaps)))
    return instances


def compute_apery_set(coefficients, gaps):
    multiplicity = min(coefficients)
    apery_set = list(range(multiplicity))
    for gap in gaps:
        apery_set[gap % multiplicity] = gap + multiplicity
    return apery_set


def list_minimal_generators(coefficients, gaps):
    gap_set = set(gaps)
    return sorted({a for a in coefficients if all(a - b in gap_set for b in coefficients if b < a)})


def list_pseudo_frobenius_numbers(coefficients, gaps):
    gap_set = set(gaps)
    return [gap for gap in gaps if not any(gap + a in gap_set for a in coefficients)] or [-1]
