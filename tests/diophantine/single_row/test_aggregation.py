from itertools import product
from math import sumprod

from numgames.diophantine.single_row.aggregation import AggregatedRow
from tests.support.oracles import iter_box_points


def test_aggregated_range_has_the_solutions_of_both_rows():
    pairs = list(product((1, 2, 5), repeat=2))
    forms = list(product((-3, 0, 1, 7), repeat=2))
    for weights, form, bounds, target in product(pairs, forms, [(1, 3), (None, None)], range(8)):
        row = AggregatedRow(weights, bounds, target, form)
        assert min(row.weights) > 0
        points = list(iter_box_points([0, 0], row.upper_bounds))
        for lower, upper in (None, None), (2, None), (None, 2), (-3, 7):
            low, high = row.convert_range(lower, upper)
            actual = [y for y in points if low <= sumprod(row.weights, y) <= high]
            expected = [
                y
                for y in points
                if sumprod(weights, y) == target
                and (lower or -99) <= sumprod(form, y) <= (upper or 99)
            ]
            assert actual == expected, (weights, form, bounds, target, lower, upper)
            for y in actual:
                assert sumprod(form, y) == row.form_offset + row.high - sumprod(row.weights, y)
