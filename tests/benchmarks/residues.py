"""Benchmarks of small congruences and of ``max_pieces``, beside hand-written dynamic programs."""

from collections import Counter
from math import inf
from operator import add

import numgames as ng
from tests.benchmarks.harness import Job
from tests.support.instances import generate_integers
from tests.support.modular_instances import generate_congruent_knapsack, minimize_congruent_knapsack


def _count_multiples(rows, modulus, upper):
    return ng.diophantine_count(rows, [ng.Congruent(0, modulus)] * len(rows), upper=upper)


def _count_multiples_by_dp(rows, modulus, upper):
    counts = {(0,) * len(rows): 1}
    for column in zip(*rows):
        previous_counts, counts = counts, Counter()
        for state, count in previous_counts.items():
            for value in range(upper + 1):
                counts[tuple([(r + value * c) % modulus for r, c in zip(state, column)])] += count
    return counts[(0,) * len(rows)]


def _count_subsets(amounts, target, max_size):
    return ng.diophantine_count(amounts, target, upper=1, max_pieces=max_size)


def _count_subsets_by_dp(amounts, target, max_size):
    tables = [[int(size == 0)] + [0] * target for size in range(max_size + 1)]
    for amount in amounts:
        for size in range(max_size, 0, -1):
            tables[size][amount:] = map(add, tables[size][amount:], tables[size - 1])
    return sum(table[target] for table in tables)


def _minimize_by_dp(row, remainder, modulus, weights, capacity, costs):
    tables = [[0] + [inf] * (modulus - 1) for _ in range(capacity + 1)]
    for entry, weight, cost in zip(row, weights, costs):
        for load in range(capacity, weight - 1, -1):
            source = tables[load - weight]
            pairs = zip(tables[load], source[-entry:] + source[:-entry])
            tables[load] = [old if old <= new + cost else new + cost for old, new in pairs]
    return tables[capacity][remainder]


def iter_residue_jobs(rng):
    cases = [([generate_integers(rng, 12, 0, 10) for _ in range(3)], 10, 9) for _ in range(3)]
    name = "residues: count under 3 congruences modulo 10"
    yield Job(name, cases, _count_multiples, {"DP": _count_multiples_by_dp})
    amounts = [10 + int(rng.lognormvariate(8.7, 1)) for _ in range(150)]
    name = "residues: count up to 6 of 150 invoices"
    yield Job(name, [(amounts, 48_221, 6)], _count_subsets, {"DP": _count_subsets_by_dp})
    for modulus in (360, 1000):
        cases = [generate_congruent_knapsack(rng, modulus, 20) for _ in range(4)]
        name = f"residues: minimize over 100 binary variables modulo {modulus:,}"
        yield Job(name, cases, minimize_congruent_knapsack, {"DP": _minimize_by_dp})
