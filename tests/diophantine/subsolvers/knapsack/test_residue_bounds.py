"""The bounds from divisibility against tables of all activities."""

import random

import pytest

from numgames.diophantine.subsolvers.knapsack.residue_bounds import (
    compute_min_item_count,
    is_range_unreachable,
)
from numgames.runtime.budget import Budget
from tests.support.seeds import annotate_failure


def tabulate_min_counts(row, lower, upper):
    """Return the minimum ``sum(x)`` of each activity."""
    min_counts = {0: 0}
    for coefficient, lower_bound, upper_bound in zip(row, lower, upper):
        entries = [
            (activity + coefficient * value, count + value)
            for activity, count in min_counts.items()
            for value in range(lower_bound, upper_bound + 1)
        ]
        min_counts = dict(sorted(entries, reverse=True))
    return min_counts


def test_min_item_count_is_exact_if_each_unbounded_coefficient_divides_the_next():
    row = [12, 1, 6, 2]
    min_counts = tabulate_min_counts(row, [0] * 4, [50] * 4)
    for target in range(50):
        assert compute_min_item_count(row, [None] * 4, target, Budget(None)) == min_counts[target]


@pytest.mark.parametrize("row", [[1, 2, 6, 12, 12], [20, 1, 50, 5, 10], [9, 6, 4, 15, 7]])
def test_min_item_count_is_a_lower_bound(row):
    rng = random.Random(seed := 1)
    for _ in range(30):
        upper = rng.choices([0, 1, 2, 5, None], k=len(row))
        finite_upper = [100 // c if bound is None else bound for c, bound in zip(row, upper)]
        for target, expected in tabulate_min_counts(row, [0] * 5, finite_upper).items():
            with annotate_failure(seed, (upper, target)):
                actual = compute_min_item_count(row, upper, target, Budget(None))
                assert target > 100 or actual <= expected


def test_range_is_unreachable_exactly_if_no_activity_has_one_of_its_residues():
    rng, unreachable_count = random.Random(seed := 2), 0
    for _ in range(200):
        row = [20] * 3 + [20 * rng.randint(-3, 9) for _ in range(7)]
        for index in rng.sample(range(3, 10), 2):
            row[index] += rng.randrange(20)
        lower = rng.choices([-1, 0, 2], k=10)
        upper = [bound + rng.randrange(3) for bound in lower]
        row_lower = rng.randint(-50, 50)
        row_upper = row_lower + rng.randrange(3)
        residues = {activity % 20 for activity in tabulate_min_counts(row, lower, upper)}
        expected = residues.isdisjoint(value % 20 for value in range(row_lower, row_upper + 1))
        with annotate_failure(seed, (row, row_lower, row_upper, lower, upper)):
            actual = is_range_unreachable(row, row_lower, row_upper, lower, upper, Budget(None))
            assert actual == expected
        unreachable_count += expected
    assert 20 < unreachable_count < 180
