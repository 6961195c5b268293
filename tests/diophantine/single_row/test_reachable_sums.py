from itertools import product
from math import sumprod

from numgames.diophantine.single_row.normal_form import try_normalize_row
from numgames.diophantine.single_row.reachable_sums import NeighborSearch
from numgames.runtime.budget import Budget
from tests.support.oracles import find_nearest, iter_box_points, replace_infinite_bounds

DOMAINS = [(0, None), (0, 2), (-1, 1), (1, 1), (None, 1)]


def test_neighbors_on_the_grid():
    for coefficients, domains in product(
        product((-4, 0, 2, 3, 30), repeat=2), product(DOMAINS, repeat=2)
    ):
        lower, upper = zip(*domains)
        if (row := try_normalize_row(list(coefficients), lower, upper)) is None:
            continue
        points = iter_box_points(*replace_infinite_bounds(lower, upper, 30))
        values = {sumprod(coefficients, x) for x in points}
        for target in range(-12, 13):
            search = NeighborSearch(row, target)
            expected = find_nearest(values, target, "below"), find_nearest(values, target, "above")
            assert search.find_neighbors(Budget(search.work)) == expected, (
                coefficients,
                domains,
                target,
            )


def test_neighbors_with_a_sum_limit_on_the_grid():
    for weights, bounds in product(
        product((1, 3, 4, 30), repeat=2), product((0, 1, 3, None), repeat=2)
    ):
        row = try_normalize_row(list(weights), [0, 0], bounds)
        points = list(iter_box_points(*replace_infinite_bounds([0, 0], bounds, 5)))
        for sum_limit, target in product((1, 2, 5), range(-1, 36)):
            values = {sumprod(weights, y) for y in points if sum(y) <= sum_limit}
            expected = find_nearest(values, target, "below"), find_nearest(values, target, "above")
            actual = NeighborSearch(row, target, sum_limit).find_neighbors(Budget(None))
            assert actual == expected, (weights, bounds, sum_limit, target)


def test_row_of_fixed_variables_has_one_activity():
    row = try_normalize_row([3, 5], [1, 1], [1, 1])
    assert NeighborSearch(row, 7).find_neighbors(Budget(None)) == (None, 8)


def test_one_large_weight_does_not_lengthen_the_bitset():
    search = NeighborSearch(try_normalize_row([3, 5, 10**30], [0] * 3, [1] * 3), 9)
    assert search.find_neighbors(Budget(100)) == (8, 10**30)
