"""Guided local search, on instances that are feasible by construction."""

from collections import Counter

import pytest

from numgames import TooHardError
from numgames.partitioning.assignment.guided_local_search import run_guided_local_search
from numgames.partitioning.model import PartitionProblem, merge_counts
from numgames.runtime.budget import Budget
from numgames.runtime.incumbent import Incumbent
from numgames.runtime.streams import run_to_completion
from tests.partitioning.portfolios import run_random_checks
from tests.partitioning.selections import check_partition
from tests.support.partition_instances import generate_sizes


def search_partition(problem, max_work):
    incumbent, budget = Incumbent(), Budget(max_work)
    run_to_completion(run_guided_local_search(problem, incumbent, budget), budget)
    return incumbent.solution


def test_partition_satisfies_the_load_and_cardinality_bounds():
    def check_feasible_instance(rng):
        min_items, max_items = rng.choice([(0, 4), (0, 30), (3, 3), (2, 4), (9, 12)])
        min_size, part_count = rng.choice([-20, 1]), rng.choice([3, 8, 30])
        parts = [
            generate_sizes(rng, rng.randint(min_items, min(max_items, min_items + 4)), min_size, 99)
            for _ in range(part_count)
        ]
        below, above = rng.choice([(200, 3), (3, 200), (4, 4)])
        part_counts = Counter((sum(part) - below, sum(part) + above) for part in parts)
        items = merge_counts((size, 1) for part in parts for size in part)
        problem = PartitionProblem(items, part_counts, max_items, min_items)
        assert check_partition(problem, search_partition(problem, 10**6)) == items

    run_random_checks(check_feasible_instance, 0, 60)


def test_infeasible_problem_reaches_the_limit():
    problem = PartitionProblem({6: 4, 4: 20}, {(0, 35): 3}, 24)  # an even load is at most 34
    with pytest.raises(TooHardError):
        search_partition(problem, 100_000)
