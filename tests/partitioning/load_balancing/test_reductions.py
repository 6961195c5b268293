"""The reductions of load balancing, against exhaustive search."""

import random
from collections import Counter

from numgames import Between
from numgames.partitioning.bounds import list_heavy_groups
from numgames.partitioning.load_balancing.reductions import find_partition_by_group, fix_large_items
from numgames.partitioning.model import PartitionProblem, compute_load, merge_counts
from numgames.runtime.budget import Budget
from numgames.runtime.streams import run_to_completion
from tests.support.partition_oracles import compute_optimal_target_costs


def test_isolation_repeats_with_the_mean_of_the_remaining_parts():
    items = {100: 2, 10: 1, 9: 1, 6: 1, 5: 1}
    assert fix_large_items(items, 5) == ([{100: 1}, {100: 1}, {10: 1}], {9: 1, 6: 1, 5: 1})
    assert fix_large_items({7: 3}, 3) == ([], {7: 3})


def test_decomposition_by_group_matches_the_oracle():
    outcomes, budget = Counter(), Budget(None)
    for seed in range(1500):
        rng = random.Random(seed)
        sizes = [rng.randint(0, 40) >> rng.choice([0, 0, 2]) for _ in range(rng.randint(2, 7))]
        items, part_count = merge_counts(Counter(sizes).items()), rng.randint(2, 4)
        min_items = rng.randint(0, len(sizes) // part_count)
        max_items = -(-len(sizes) // part_count) + rng.choice([0, 0, 1, 7])
        if not (groups := list_heavy_groups(items, part_count, min_items, max_items, budget)):
            continue
        mean = sum(sizes) // part_count
        min_load = rng.choice([0, max(mean - rng.randint(0, 15), 1)])
        bounds = min_load, max(mean, *sizes) + rng.randint(1, 6)
        problem = PartitionProblem(items, {bounds: part_count}, max_items, min_items)
        search = find_partition_by_group(problem, rng.choice(groups), budget)
        partition = run_to_completion(search, budget)
        targets, limits = [Between(*bounds)] * part_count, (max_items, min_items)
        costs = compute_optimal_target_costs(sizes, targets, [1] * len(sizes), False, None, *limits)
        assert (partition is None) == (costs is None), seed
        outcomes[partition is None] += 1
        if partition is not None:
            patterns = [pattern for _, pattern in partition]
            assert len(patterns) == part_count, seed
            assert sum(map(Counter, patterns), Counter()) == Counter(sizes), seed
            assert all(bounds[0] <= compute_load(part) <= bounds[1] for part in patterns), seed
            assert all(min_items <= sum(part.values()) <= max_items for part in patterns), seed
    assert min(outcomes.values()) > 200
