from itertools import product
from math import gcd, sumprod

from numgames.diophantine.single_row.normal_form import try_normalize_row
from tests.support.oracles import is_solution, iter_box_points

DOMAINS = [(0, None), (0, 2), (-1, 1), (3, 3), (None, 1), (None, None)]


def test_normal_form_on_the_grid():
    for coefficients, domains in product(
        product((-4, 0, 2, 3), repeat=2), product(DOMAINS, repeat=2)
    ):
        lower, upper = zip(*domains)
        row = try_normalize_row(list(coefficients), lower, upper)
        extremes = [domain[:: 1 if c > 0 else -1] for c, domain in zip(coefficients, domains) if c]
        has_extreme = any(None not in bounds for bounds in zip(*extremes))
        assert (row is not None) == has_extreme, (coefficients, domains)
        if row is None:
            continue
        assert min(row.weights) > 0
        assert gcd(*row.weights) == 1
        limits = [3 if bound is None else bound for bound in row.upper_bounds]
        low, high = row.convert_range(-3, 5)
        for y in iter_box_points([0] * len(limits), limits):
            x, activity = row.postsolve_solution(y), sumprod(row.weights, y)
            value = row.activity_offset + row.divisor * activity
            assert is_solution(x, [coefficients], [value], lower, upper), (coefficients, domains)
            assert (low <= activity <= high) == (-3 <= value <= 5), (coefficients, domains)
            assert sumprod(row.convert_costs([5, 7]), y) == sumprod([5, 7], x) - sumprod(
                [5, 7], row.offsets
            )
