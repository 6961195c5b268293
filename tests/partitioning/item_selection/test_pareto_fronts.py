"""Pattern enumeration by Pareto fronts, against exhaustive enumeration."""

import random

from numgames.partitioning.item_selection.pareto_fronts import ParetoFronts
from numgames.runtime import budget as budget_module
from numgames.runtime.streams import iter_results, run_to_completion
from tests.partitioning.selections import generate_knapsack_state, list_priced_patterns
from tests.support.partition_instances import generate_sizes


def test_each_pattern_within_the_price_is_listed_once(monkeypatch):
    monkeypatch.setattr(budget_module, "WORK_PER_TIME_SLICE", 20)
    for seed in range(100):
        rng = random.Random(seed)
        state, _ = generate_knapsack_state(rng)
        problem, budget, sizes = state.problem, state.budget, list(state.problem.items)
        prices, max_price = generate_sizes(rng, len(sizes), -20, 4), rng.randint(-30, 3)
        fronts = ParetoFronts(problem, prices, budget)
        run_to_completion(fronts.build(), budget)
        for bounds in problem.part_counts:
            patterns = list_priced_patterns(problem, bounds, prices)
            actual = sorted(
                (price, sorted((sizes[index], count) for index, count in pattern))
                for price, pattern in iter_results(
                    fronts.iter_patterns(bounds[1], max_price), budget
                )
            )
            instance = seed, problem.items, bounds, prices, max_price
            assert actual == [entry for entry in patterns if entry[0] <= max_price], instance
            if problem.max_items == problem.count_items():
                assert fronts.get_min_price(bounds[1]) == patterns[0][0], instance
