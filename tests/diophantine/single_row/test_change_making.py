from itertools import product
from math import sumprod

from numgames.diophantine.single_row import change_making
from numgames.diophantine.single_row.change_making import find_min_sum_solution, find_short_solution
from numgames.diophantine.single_row.limits import UNSOLVED, compute_work_limit
from numgames.runtime.budget import Budget
from tests.diophantine.single_row.grid import RANGES


def tabulate_min_sums(row):
    """Map each activity in ``[-200, 200]`` to its minimum variable sum."""
    min_sums, frontier = {}, {0}
    depth = 0
    while frontier:
        min_sums |= dict.fromkeys(frontier, depth)
        frontier = {a + c for a in frontier for c in row if abs(a + c) <= 200} - min_sums.keys()
        depth += 1
    return min_sums


def test_grid_with_coefficients_of_any_sign(monkeypatch):
    monkeypatch.setattr(change_making, "compute_work_limit", lambda _: 1000)
    for row in product((-17, -4, -1, 0, 1, 4, 6, 15), repeat=3):
        min_sums = tabulate_min_sums(row)
        for low, high in RANGES if max(row) > 0 else ():
            expected = min(
                (min_sums[a] for a in range(low, high + 1) if a in min_sums), default=None
            )
            x = find_min_sum_solution(row, low, high, None)
            assert (x and sum(x)) == expected, (row, low, high)
            assert x is None or (min(x) >= 0 and low <= sumprod(row, x) <= high), (row, low, high)


def test_short_solution_up_to_its_limit():
    row = [6, 9, 14]
    min_sums = tabulate_min_sums(row)
    for target in range(12 * 14 + 1):
        x = find_short_solution(row, target, None)
        assert (x and sumprod(row, x)) == (target if target in min_sums else None), target
    for declined in (row, 12 * 14 + 1), ([6, 9], 15), ([1, 6, 9], 15), ([999, 1000, 1001], 3001):
        assert find_short_solution(*declined, None) is UNSOLVED


def test_results_are_optimal_up_to_the_work_limit():
    # With the first row the estimate declines; with the second, the search itself stops.
    for row in ([2, 3], [1, 200]):
        min_sums, unsolved_count = tabulate_min_sums(row), 0
        for target in range(2, 200):
            budget = Budget(compute_work_limit(len(row)))
            x = find_min_sum_solution(row, target, target, budget)
            unsolved_count += x is UNSOLVED
            assert x is UNSOLVED or sum(x) == min_sums[target], (row, target)
        assert 0 < unsolved_count < 180
