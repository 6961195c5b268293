"""Small selection problems in the engine's own types, and an exhaustive search over patterns."""

from collections import Counter
from itertools import product
from math import sumprod

from numgames import AtMost
from numgames.partitioning.item_selection.selection_state import SelectionState
from numgames.partitioning.model import PartitionProblem, compute_load, merge_counts
from numgames.runtime.budget import Budget
from numgames.runtime.incumbent import Incumbent
from tests.support.partition_instances import generate_sizes
from tests.support.partition_oracles import compute_optimal_target_costs


def generate_knapsack_arguments(rng):
    """Return the keyword arguments of a multiple knapsack, often with repeated sizes."""
    counts = rng.choice([[1] * 7, [1] * 6, [3, 2, 2, 1], [2, 2, 1, 1, 1]])
    amounts = generate_sizes(rng, len(counts), rng.choice([0, 1, 3]), rng.choice([6, 20, 1000]))
    part_count = rng.randint(1, 4)
    mean_capacity = 2 * sumprod(amounts, counts) // (3 * part_count)
    capacities = generate_sizes(rng, part_count, mean_capacity // 2, mean_capacity + 1)
    correlation = rng.randrange(2)
    return {
        "amounts": amounts,
        "targets": [AtMost(rng.choice(capacities)) for _ in capacities],
        "counts": counts,
        "leftover": True,
        "costs": [-correlation * amount - rng.randint(1, 9) for amount in amounts],
        "max_pieces": rng.choice([None, None, 1, 2, 3]),
    }


def generate_knapsack_state(rng):
    """Return a multiple knapsack whose incumbent is empty, and its optimal cost."""
    arguments = generate_knapsack_arguments(rng)
    amounts, counts = arguments["amounts"], arguments["counts"]
    items = merge_counts(zip(amounts, counts))
    cost_tiers = {size: [] for size in items}
    for cost, size, count in sorted(zip(arguments["costs"], amounts, counts)):
        cost_tiers[size].append((cost, count))
    part_counts = dict(Counter((0, target.high) for target in arguments["targets"]))
    problem = PartitionProblem(items, part_counts, arguments["max_pieces"] or sum(counts))
    state = SelectionState(problem, cost_tiers, None, Incumbent(), Budget(None))
    state.try_partition([(bounds, {}) for bounds in Counter(part_counts).elements()])
    return state, compute_optimal_target_costs(**arguments)[0]


def is_pattern(problem, bounds, pattern):
    return (
        bounds[0] <= compute_load(pattern) <= bounds[1]
        and problem.min_items <= sum(pattern.values()) <= problem.max_items
    )


def list_priced_patterns(problem, bounds, prices):
    """Return the price and the sorted entries of each pattern, in sorted order."""
    return sorted(
        (sumprod(prices, counts), sorted(pattern.items()))
        for counts in product(*(range(count + 1) for count in problem.items.values()))
        if is_pattern(problem, bounds, pattern := problem.decode_pattern(counts))
    )


def check_partition(problem, partition):
    """Assert that ``partition`` fills every part with available items, and return those items."""
    assert Counter(bounds for bounds, _ in partition) == problem.part_counts
    assert all(is_pattern(problem, *part) for part in partition)
    used = sum((Counter(pattern) for _, pattern in partition), Counter())
    assert used <= Counter(problem.items)
    return used
