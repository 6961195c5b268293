"""The pattern LP and its dives: bounds are exact, whatever the simplex proposes."""

import random
from collections import Counter
from math import inf, nan

import pytest

from numgames.partitioning.model import PartitionProblem, compute_load, merge_counts
from numgames.partitioning.patterns.column_generation import MasterProblem
from numgames.partitioning.patterns.diving import run_dives
from numgames.partitioning.patterns.revised_simplex import RevisedSimplex
from numgames.runtime.budget import Budget
from numgames.runtime.streams import run_to_completion
from tests.support.partition_instances import generate_triplets


def solve_lp(problem):
    budget = Budget(None)
    return run_to_completion(MasterProblem(problem, {}, [], budget).solve(), budget)


def test_lp_refutes_bins_whose_total_capacity_suffices():
    assert not solve_lp(PartitionProblem({4: 7}, {(0, 11): 3}, 7))
    assert solve_lp(PartitionProblem({4: 6}, {(0, 11): 3}, 7))


def test_arbitrary_duals_never_refute_a_feasible_problem(monkeypatch):
    rng = random.Random(0)

    def corrupt_duals(simplex, _pivot_limit):
        simplex.duals = [
            rng.choice([rng.uniform(-2, 2), 1e300, inf, nan, 0.5]) for _ in simplex.duals
        ]
        yield 0

    monkeypatch.setattr(RevisedSimplex, "minimize_cost", corrupt_duals)
    for _ in range(100):
        items = merge_counts((size, 1) for size in generate_triplets(rng, 6, 100))
        assert solve_lp(PartitionProblem(items, {(rng.choice([0, 100]), 100): 2}, 6)), items


@pytest.mark.parametrize("min_load", [0, 200])
@pytest.mark.parametrize("seed", range(6))
def test_dives_alone_find_a_planted_partition(seed, min_load):
    items = merge_counts((size, 1) for size in generate_triplets(random.Random(seed), 45, 200))
    problem, budget = PartitionProblem(items, {(min_load, 200): 15}, 45), Budget(None)

    def solve_node(lp):
        if lp.problem.count_parts() == 1:
            return (
                [((min_load, 200), lp.problem.items)]
                if compute_load(lp.problem.items) == 200
                else None
            )
        return (yield from lp.solve(stop_early=True))

    root = MasterProblem(problem, {}, [], budget)
    assert run_to_completion(root.solve(stop_early=True), budget)
    partition = run_to_completion(run_dives(root, solve_node, budget), budget)
    assert [compute_load(pattern) for _, pattern in partition] == [200] * 15
    assert sum((Counter(pattern) for _, pattern in partition), Counter()) == items


def test_smaller_items_replace_the_missing_ones_of_a_packing_column():
    problem = PartitionProblem({9: 1, 7: 1, 4: 1, 2: 3}, {(0, 20): 2}, 6)
    lp = MasterProblem(problem, {}, [], Budget(None))
    assert lp.fit_pattern(problem, (0, 20), {7: 2, 3: 2}) == {7: 1, 4: 1, 2: 2}
