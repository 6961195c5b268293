"""A full grid of small rows with positive weights, and naive oracles for them."""

from itertools import combinations_with_replacement, product
from math import sumprod

from tests.support.oracles import iter_box_points

MAX_ACTIVITY = 14
RANGES = [(low, high) for high in range(MAX_ACTIVITY + 1) for low in {high, max(high - 2, 0), 0}]


def iter_rows(bound_choices=(0, 1, 3, None)):
    """Yield weights, upper bounds, and every assignment with activity up to ``MAX_ACTIVITY``."""
    for count in (1, 2, 3):
        for ascending in combinations_with_replacement((1, 3, 4, 6, 15), count):
            weights = [*ascending[1:], ascending[0]]
            for bounds in product(bound_choices, repeat=count):
                limits = [MAX_ACTIVITY // w if u is None else u for w, u in zip(weights, bounds)]
                points = iter_box_points([0] * count, limits)
                yield (
                    weights,
                    bounds,
                    [list(y) for y in points if sumprod(weights, y) <= MAX_ACTIVITY],
                )


def select_solutions(weights, points, low, high):
    return [y for y in points if low <= sumprod(weights, y) <= high]


def compute_sums(weights, bounds, limit):
    """Return the set of the activities up to ``limit``."""
    sums = {0}
    for weight, bound in zip(weights, bounds):
        frontier = sums
        for _ in range(limit // weight if bound is None else bound):
            frontier = {s + weight for s in frontier if s + weight <= limit} - sums
            sums |= frontier
    return sums
