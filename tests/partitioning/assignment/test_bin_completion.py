"""The dominance rules of bin covering, against exhaustive search."""

import random
from collections import Counter

from numgames import AtLeast
from numgames.partitioning.assignment.bin_completion import run_bin_completion
from numgames.partitioning.model import PartitionProblem, merge_counts
from numgames.runtime.budget import Budget
from numgames.runtime.streams import run_to_completion
from tests.support.partition_oracles import compute_optimal_target_costs


def test_bin_covering_matches_the_oracle():
    outcomes, budget = Counter(), Budget(None)
    for seed in range(500):
        rng = random.Random(seed)
        sizes = [rng.randint(1, 9) * rng.choice([1, 1, 3]) for _ in range(rng.randint(4, 8))]
        items, part_count = merge_counts(Counter(sizes).items()), rng.randint(2, 4)
        min_items = rng.choice([0, rng.randint(0, len(sizes) // part_count)])
        max_items = -(-len(sizes) // part_count) + rng.choice([0, 1, 8])
        min_load = max(sum(sizes) // part_count - rng.randint(0, 5), 1)
        part_counts = {(min_load, sum(sizes)): part_count}
        problem = PartitionProblem(items, part_counts, max_items, min_items)
        partition = run_to_completion(run_bin_completion(problem, budget), budget)
        targets, limits = [AtLeast(min_load)] * part_count, (max_items, min_items)
        costs = compute_optimal_target_costs(
            [*items], targets, items.values(), False, None, *limits
        )
        assert (partition is None) == (costs is None), seed
        outcomes[partition is None] += 1
    assert min(outcomes.values()) > 100
