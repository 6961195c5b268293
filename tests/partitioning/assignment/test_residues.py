"""The residue relaxation, against exhaustive search."""

import random
from collections import Counter

import pytest

from numgames import Between, split_evenly
from numgames.partitioning.assignment import residues
from numgames.partitioning.assignment.bin_completion import run_bin_completion
from numgames.partitioning.assignment.residues import build_residue_relaxation, find_modulus
from numgames.partitioning.model import PartitionProblem, compute_load, merge_counts
from numgames.runtime.budget import Budget
from numgames.runtime.streams import run_to_completion
from tests.support.partition_oracles import compute_loads, compute_optimal_target_costs


def build_problem(sizes, load_bounds=((0, 0),), max_items=None, min_items=0):
    items = merge_counts(Counter(sizes).items())
    return PartitionProblem(items, dict(Counter(load_bounds)), max_items or len(sizes), min_items)


def generate_prices(rng, count):
    return [100 * rng.randint(0, 30) + rng.choice([99, 99, 99, 95, 49]) for _ in range(count)]


def generate_problem(rng, modulus):
    classes = rng.choice([[0, 0, 0, 1], [0, 0, 1, 2, 3], [-1, -1, -3], [1]])
    min_quotient, part_count = rng.choice([-3, 1, 1]), rng.randint(1, 4)
    sizes = [modulus * rng.randint(min_quotient, 6) + rng.choice(classes) for _ in range(7)]
    sizes = [size or modulus for size in sizes]
    mean, width = sum(sizes) // part_count, rng.choice([1, modulus, 2 * modulus])
    distinct_bounds = [
        (rng.choice([min(mean, 0), mean - rng.randint(0, width)]), mean + rng.randint(0, width))
        for _ in range(rng.randint(1, 2))
    ]
    load_bounds = rng.choices(distinct_bounds, k=part_count)
    return build_problem(sizes, load_bounds, rng.choice([None, 3, 4]), rng.choice([0, 0, 1, 2]))


def is_relaxation_feasible(problem, budget):
    relaxation = run_to_completion(build_residue_relaxation(problem, budget), budget)
    return run_to_completion(relaxation.is_feasible(problem), budget)


def test_only_infeasible_problems_are_pruned(monkeypatch):
    outcomes, budget = Counter(), Budget(None)
    for seed in range(700):
        rng = random.Random(seed)
        modulus = rng.choice([2, 5, 10])
        monkeypatch.setattr(residues, "find_modulus", lambda _, modulus=modulus: modulus)
        problem = generate_problem(rng, modulus)
        targets = [Between(*bounds) for bounds in Counter(problem.part_counts).elements()]
        limits = {"min_pieces": problem.min_items, "max_pieces": problem.max_items}
        sizes, counts = list(problem.items), list(problem.items.values())
        expected = compute_optimal_target_costs(sizes, targets, counts, **limits) is not None
        search = run_bin_completion(problem, budget, uses_residues=True)
        assert (run_to_completion(search, budget) is not None) == expected, seed
        min_total, max_total = problem.sum_load_bounds()
        if min_total <= compute_load(problem.items) <= max_total:
            outcomes[expected, is_relaxation_feasible(problem, budget)] += 1
    assert outcomes[True, True] > 100
    assert outcomes[False, False] > 100
    assert not outcomes[True, False]


@pytest.mark.parametrize(
    ("sizes", "expected"),
    [
        (generate_prices(random.Random(0), 60), 50),
        ([*range(50, 2000, 50), 77, 1234, 1501], 100),  # the multiple has few patterns
        ([*range(-95, 100, 10), 1], 20),
        (random.Random(0).sample(range(10**6), 60), None),
        (range(100, 150), None),
        ([10, 20, 30, 40, 51], None),  # too few sizes
        ([size << 1000 for size in range(1, 20)], None),  # too many bits
        ([*range(100, 9000, 100), *range(1, 17)], None),  # too many patterns
    ],
)
def test_find_modulus(sizes, expected):
    assert find_modulus(build_problem(sizes)) == expected


def test_prices_are_balanced_within_a_small_work_limit():
    # Four loads of `mean` would need residues that the 39 prices in 99 and one in 95 cannot give.
    prices = [*range(199, 4099, 100), 95]
    loads = compute_loads(prices, split_evenly(prices, 4, max_pieces=10, max_work=10**6))
    assert [load % 100 for load in sorted(loads, key=lambda load: load % 100)] == [86, 90, 90, 90]
    assert max(loads) - min(loads) <= 100
