import pytest

from numgames.diophantine.single_row.limits import MAX_STAGE_WORK, UNSOLVED
from numgames.diophantine.single_row.normal_form import tighten_upper_bounds
from numgames.diophantine.single_row.series import (
    compute_field_bits,
    count_by_series,
    expand_series,
)
from numgames.runtime.budget import Budget
from tests.diophantine.single_row.grid import RANGES, iter_rows, select_solutions
from tests.support.oracles import tabulate_solution_counts


def test_grid_with_loose_and_with_tight_fields():
    for weights, bounds, points in iter_rows():
        for low, high in RANGES:
            expected = len(select_solutions(weights, points, low, high))
            tight_bounds = tighten_upper_bounds(weights, bounds, high)
            field_bits = compute_field_bits(weights, tight_bounds, high)
            series = expand_series(weights, tight_bounds, low, high, field_bits, None)
            actual = series % 2**field_bits, count_by_series(weights, bounds, low, high, None)
            assert actual == (expected, expected), (weights, bounds, low, high)


@pytest.mark.parametrize("bound", [1, 2, 70, None])
@pytest.mark.parametrize("weights", [[1], [1, 1], [7, 2, 30], [1] * 9, list(range(1, 30))], ids=len)
def test_counts_are_exact_up_to_the_work_limit(weights, bound):
    counts, bounds = tabulate_solution_counts(weights, 3000, bound), [bound] * len(weights)
    for high in [*range(0, 700, 11), 3000]:
        for low in (0, high // 2, high):
            actual = count_by_series(weights, bounds, low, high, Budget(MAX_STAGE_WORK))
            assert actual == sum(counts[low : high + 1]) or (actual is UNSOLVED and high > 500), (
                low,
                high,
            )


def test_more_variables_than_the_volume_bound_takes():
    for count in (1000, 1001):
        assert compute_field_bits([9] * count, [1] * count, 9) > count
        assert count_by_series([9] * count, [1] * count, 9, 9, None) == count


@pytest.mark.parametrize("target", [10**5, 10**30])
def test_long_series_is_declined(target):
    assert count_by_series([2, 3, 5], [None] * 3, target, target, None) is UNSOLVED
