"""Instances that several test files share."""

from fractions import Fraction
from itertools import product
from math import sumprod

from tests.support.model import Model


def generate_small_system(rng, row_count=None, max_variable_count=5):
    """Return ``(rows, targets, lower, upper)`` with finite bounds; about half are feasible.

    Edge cases include no variables, zero coefficients, common factors and dependent rows.
    """
    variable_count = rng.randint(0, max_variable_count)
    max_coefficient = rng.choice([2, 6, 30, 1000, 10**20])
    if row_count is None:
        row_count = rng.choice([1, 1, 2, 3])
    min_coefficient = rng.choice([-max_coefficient, 0])
    factor = rng.choice([1, 1, 1, 2, 6])
    rows = [
        [
            rng.randint(min_coefficient, max_coefficient) * rng.choice([1, factor, factor])
            for _ in range(variable_count)
        ]
        for _ in range(row_count)
    ]
    if row_count > 1 and rng.random() < 0.3:
        multiplier = rng.randint(-2, 2)
        rows[-1] = [multiplier * c for c in rows[0]]
    lower = [rng.choice([0, 0, rng.randint(-4, 4)]) for _ in range(variable_count)]
    max_width = [0, 40, 20, 9, 5, 3, 2, 2, 1, 1, 1][variable_count]
    upper = [low + rng.randint(0, max_width) for low in lower]
    point = [rng.randint(low, high) for low, high in zip(lower, upper, strict=True)]
    targets = [sumprod(row, point) + rng.choice([0, 0, 0, rng.randint(-9, 9)]) for row in rows]
    return rows, targets, lower, upper


def generate_range_near(rng, center, width):
    """Return row bounds near ``center``: equal, one-sided, two-sided, or enclosing no integer."""
    variant = rng.randrange(8)
    if variant == 0:
        return center, center
    if variant == 1:
        return center + Fraction(1, 4), center + Fraction(rng.randint(1, 3), 4)
    denominator = rng.choice([1, 1, 1, 3, 8, 1000])
    low, high = (center + Fraction(rng.randint(-width, width), denominator) for _ in range(2))
    low, high = sorted(int(bound) if bound.denominator == 1 else bound for bound in (low, high))
    return None if variant in (2, 3) else low, None if variant in (4, 5) else high


def generate_bounded_model(rng, row_count=None, max_variable_count=5):
    """Return a small model with ranged rows and finite variable bounds."""
    rows, targets, lower, upper = generate_small_system(rng, row_count, max_variable_count)
    widths = (rng.choice([2, 9, max(map(abs, row), default=1)]) for row in rows)
    row_bounds = [generate_range_near(rng, target, width) for target, width in zip(targets, widths)]
    return Model(rows, *map(list, zip(*row_bounds)), lower, upper)


def generate_unbounded_model(rng):
    """Return a model with infinite bounds, whose extreme rays have entries in [-3, 3]."""
    row_count, variable_count = rng.choice([(1, 1), (1, 2), (1, 3), (2, 2), (3, 2)])
    min_coefficient = rng.choice([-3, 0])
    rows = [
        [rng.randint(min_coefficient, 3) for _ in range(variable_count)] for _ in range(row_count)
    ]
    row_bounds = [generate_range_near(rng, rng.randint(-4, 8), 3) for _ in rows]
    lower = [rng.choice([0, 0, None, rng.randint(-3, 1)]) for _ in range(variable_count)]
    upper = [rng.choice([None, None, rng.randint(1, 3)]) for _ in range(variable_count)]
    return Model(rows, *map(list, zip(*row_bounds)), lower, upper)


def build_contingency_table(row_sums, column_sums):
    """Return the rows and targets whose solutions are the tables with these margins."""
    cells = list(product(range(len(row_sums)), range(len(column_sums))))
    rows = [[int(i == r) for i, _ in cells] for r in range(len(row_sums))]
    rows += [[int(j == c) for _, j in cells] for c in range(len(column_sums))]
    return rows, [*row_sums, *column_sums]


def generate_feasible_target(rng, coefficients, upper=1):
    """Return the activity of a random point with entries from 0 to ``upper``."""
    return sum(c * rng.randint(0, upper) for c in coefficients)


# Hard knapsacks of Aardal and Lenstra, as in LattE's examples, with their Frobenius numbers.
AARDAL_LENSTRA = {
    "cuww1": ([12223, 12224, 36674, 61119, 85569], 89643481),
    "cuww2": ([12228, 36679, 36682, 48908, 61139, 73365], 89716838),
    "cuww3": ([12137, 24269, 36405, 36407, 48545, 60683], 58925134),
    "cuww4": ([13211, 13212, 39638, 52844, 66060, 79268, 92482], 104723595),
    "cuww5": ([13429, 26850, 26855, 40280, 40281, 53711, 53714, 67141], 45094583),
    "prob1": ([25067, 49300, 49717, 62124, 87608, 88025, 113673, 119169], 33367335),
    "prob2": ([11948, 23330, 30635, 44197, 92754, 123389, 136951, 140745], 14215206),
    "prob3": ([39559, 61679, 79625, 99658, 133404, 137071, 159757, 173977], 58424799),
    "prob4": ([48709, 55893, 62177, 65919, 86271, 87692, 102881, 109765], 60575665),
    "prob5": ([28637, 48198, 80330, 91980, 102221, 135518, 165564, 176049], 62442884),
    "prob7": ([18902, 26720, 34538, 34868, 49201, 49531, 65167, 66800, 84069, 137179], 27267751),
    "prob8": (
        [17035, 45529, 48317, 48506, 86120, 100178, 112464, 115819, 125128, 129688],
        21733990,
    ),
    "prob10": (
        [45276, 70778, 86911, 92634, 97839, 125941, 134269, 141033, 147279, 153525],
        106925261,
    ),
}


def generate_integers(rng, count, start, stop):
    """Return ``count`` integers drawn uniformly from ``range(start, stop)``."""
    return [rng.randrange(start, stop) for _ in range(count)]
