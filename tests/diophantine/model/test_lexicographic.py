import random
from itertools import pairwise, product
from math import sumprod

import pytest

from numgames.diophantine.model.lexicographic import WeightedObjective, estimate_weighted_cost_bits
from tests.support.seeds import annotate_failure


@pytest.mark.parametrize("seed", range(100))
def test_weighted_objective_matches_lexicographic_order(seed):
    rng = random.Random(seed)
    upper_bounds = [rng.randint(0, 3) for _ in range(rng.randint(1, 4))]
    objectives = [[rng.randint(-4, 4) for _ in upper_bounds] for _ in range(rng.randint(1, 4))]
    weighted = WeightedObjective(objectives, upper_bounds)
    values = {
        (sumprod(weighted.costs, x), tuple(sumprod(objective, x) for objective in objectives))
        for x in product(*[range(bound + 1) for bound in upper_bounds])
    }
    with annotate_failure(seed, (objectives, upper_bounds)):
        for (value, vector), (next_value, next_vector) in pairwise(sorted(values)):
            assert value < next_value
            assert vector < next_vector
            assert vector[0] <= weighted.compute_primary_value(value + 1) <= next_vector[0]
        assert all(weighted.compute_primary_value(value) == vector[0] for value, vector in values)
        max_bits = max(map(int.bit_length, weighted.costs))
        assert max_bits <= estimate_weighted_cost_bits(objectives, upper_bounds)
