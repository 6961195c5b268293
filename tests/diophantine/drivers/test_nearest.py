"""The reachable activity nearest to a target, against exhaustive search."""

from math import sumprod
from random import Random

import numgames as ng
from numgames.diophantine.drivers.nearest import NEAREST_SPECS, _SideQuery
from numgames.diophantine.model.problem import Problem
from numgames.runtime.budget import Budget
from numgames.runtime.incumbent import Incumbent
from numgames.runtime.streams import run_to_completion
from tests.support import oracles, range_oracles
from tests.support.instances import generate_integers, generate_small_system
from tests.support.seeds import annotate_failure


def compute_activities(row, lower, upper):
    return {sumprod(row, x) for x in oracles.iter_box_points(lower, upper)}


def assert_nearest_on_each_side(seed, row, target, activities, **options):
    for side in ("either", "above", "below"):
        with annotate_failure(seed, (row, target, side, options)):
            actual = ng.diophantine_nearest(row, target, side=side, **options)
            assert actual == oracles.find_nearest(activities, target, side)


def test_finite_bounds():
    rng = Random(seed := 5)
    for _ in range(600):
        [row], [target], lower, upper = generate_small_system(rng, 1, max_variable_count=7)
        target += rng.randint(-1, 1) * rng.randint(0, max([3, *row]))
        activities = compute_activities(row, lower, upper)
        assert_nearest_on_each_side(seed, row, target, activities, lower=lower, upper=upper)


def test_infinite_bounds():
    rng = Random(seed := 7)
    for _ in range(300):
        row = [rng.randint(-9, 9) * rng.choice([1, 4]) for _ in range(2)]
        lower = [rng.choice([None, 0, -1]) for _ in row]
        upper = [rng.choice([None, None, 1]) for _ in row]
        target = rng.randint(-15, 15)
        activities = compute_activities(row, *oracles.replace_infinite_bounds(lower, upper, 45))
        assert_nearest_on_each_side(seed, row, target, activities, lower=lower, upper=upper)


def test_sum_limit():
    for seed in range(200):
        with annotate_failure(seed):
            range_oracles.check_nearest_with_sum_limit(Random(seed))


def test_coefficients_of_30_digits():
    for seed in range(10):
        rng = Random(seed)
        row = generate_integers(rng, 3, 10**29, 10**30)
        activities = compute_activities(row, [0] * 3, [20] * 3)
        target = rng.randrange(max(activities))
        assert_nearest_on_each_side(seed, row, target, activities, upper=20, max_work=10**7)


def test_bitset_subsolver_proves_that_one_side_is_empty():
    row = [500 * c + 1 for c in generate_integers(Random(1), 30, 20, 200)]
    for target, side in (sum(row) + 1, "above"), (-1, "below"):
        query = _SideQuery(
            Problem([row], [target], [target], [0] * 30, [1] * 30),
            1,
            target,
            1 if side == "above" else -1,
            True,
            Incumbent(),
        )
        run_to_completion(NEAREST_SPECS[0].solve(query, Budget(None)), Budget(None))
        assert query.incumbent.solution is None
