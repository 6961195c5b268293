"""Queries on realistic data: round, duplicate and negative coefficients, and side constraints."""

from itertools import islice
from math import sumprod
from typing import NamedTuple

import numgames as ng
from tests.support import families
from tests.support.model import Model


def generate_taxed_invoices(rng, count):
    """Return whole-euro amounts plus 19% or 7% tax, in cents; a few are negated as credit notes."""
    amounts = [int(rng.paretovariate(1.5) * 20) * rng.choice([119, 119, 107]) for _ in range(count)]
    for index in rng.sample(range(count), count // 12):
        amounts[index] = -abs(rng.choice(amounts))
    return amounts


def generate_menu_prices(rng, count):
    return [100 * rng.randint(2, 38) + rng.choice([90, 90, 90, 50, 0]) for _ in range(count)]


def generate_gift_cards(rng, count):
    """Return balances in cents, of which 80% equal a face value."""
    face_values = rng.choices([1000, 2500, 5000, 10_000], k=count)
    return [rng.randint(1, value) if rng.random() < 0.2 else value for value in face_values]


def generate_cut_lengths(rng, count):
    """Return lengths in millimeters: multiples of 25, plus a kerf of 3."""
    return [25 * rng.randint(6, 96) + 3 for _ in range(count)]


def generate_timesheets(rng, count):
    """Return durations in minutes, of which 90% are multiples of 15."""
    return [
        15 * rng.randint(1, 32) + (rng.random() < 0.1) * rng.randint(1, 14) for _ in range(count)
    ]


def generate_parcel_weights(rng, count):
    """Return weights in grams, clustered around up to three nominal values."""
    nominal = rng.sample([500, 1000, 2000, 5000, 12_500], rng.randint(1, 3))
    return [rng.choice(nominal) + rng.randint(-9, 30) for _ in range(count)]


def generate_subscriptions(rng, count):
    """Return one of three unit prices times a seat count."""
    return [
        rng.choice([799, 1499, 4900]) * rng.choice([1, 1, 1, 2, 3, 5, 12]) for _ in range(count)
    ]


GENERATORS = [
    generate_taxed_invoices,
    generate_menu_prices,
    generate_gift_cards,
    generate_cut_lengths,
    generate_timesheets,
    generate_parcel_weights,
    generate_subscriptions,
]
SINGLE_SOLUTION_OPERATIONS = ["solve", "min_sum", "max_sum", "min_cost", "min_slack"]
OPERATIONS = [*SINGLE_SOLUTION_OPERATIONS, "min_sum", "min_cost", "enumerate", "k_best"]
SIZES = [4, 7, 10, 16, 24, 35, 50, 80, 150]


class Query(NamedTuple):
    name: str
    operation: str
    model: Model
    objectives: list[list[int]]


def _generate_side_constraints(rng, point):
    """Return a name and a list of ``(row, row_lower, row_upper)`` that ``point`` satisfies."""
    count, point_sum = len(point), sum(point)
    volumes = [rng.randint(1, 30) for _ in point]
    groups = [[int(i % 3 == group) for i in range(count)] for group in range(3)]
    balance = [rng.choice([2, -1, -1, 0]) for _ in point]
    constraints = {
        "sum limit": [([1] * count, None, point_sum + rng.randint(0, 2))],
        "fixed sum": [([1] * count, point_sum, point_sum)],
        "volume": [(volumes, None, sumprod(volumes, point) * 9 // 8)],
        "groups": [(row, min(1, sumprod(row, point)), sumprod(row, point) + 1) for row in groups],
        "balanced": [
            (balance, sumprod(balance, point) - 2, None),
            ([1] * count, None, point_sum + 1),
        ],
    }
    name = rng.choice(["single row"] * 4 + list(constraints))
    return name, constraints.get(name, [])


def generate_query(rng, sizes=SIZES, operations=OPERATIONS):
    """Return a random query with a variable count from ``sizes``, for one of ``operations``."""
    generator, operation, count = rng.choice(GENERATORS), rng.choice(operations), rng.choice(sizes)
    row = generator(rng, count)
    max_upper = rng.choice([1, 1, 12, None if min(row) > 0 else 1])
    upper = [max_upper and rng.randint(1, max_upper) for _ in row]
    point = [0] * count
    for index in rng.sample(range(count), rng.choice([3, count // 4 + 1, count // 2])):
        point[index] = rng.randint(1, upper[index] or 6)
    rhs = sumprod(row, point) + rng.choice([0, 0, 0, 2])
    row_bounds = {"exact": (rhs, rhs), "within": (rhs - 2, rhs + 2), "fill": (None, rhs)}
    if max_upper or operation not in ("max_sum", "enumerate", "count"):
        row_bounds["cover"] = rhs, None
    if operation == "min_slack":
        del row_bounds["exact"]
    row_type = rng.choice(list(row_bounds))
    side_name, side_constraints = _generate_side_constraints(rng, point)
    rows, row_lower, row_upper = map(list, zip((row, *row_bounds[row_type]), *side_constraints))
    sign = -1 if row_type == "fill" else 1
    discounted = [abs(amount) * rng.randint(85, 105) // 100 + 1 for amount in row]
    prices = [sign * price for price in rng.choice([discounted, rng.sample(range(1, 400), count)])]
    objectives = {
        "min_sum": [[1] * count],
        "max_sum": [[-1] * count],
        "min_cost": [prices],
        "k_best": [prices],
        "min_slack": [[sign * amount for amount in row], [1] * count],
    }.get(operation, [])
    data_name = generator.__name__.removeprefix("generate_").replace("_", " ")
    name = f"{operation}, {count} {data_name}, {row_type}, {side_name}, upper {max_upper}"
    return Query(name, operation, Model(rows, row_lower, row_upper, [0] * count, upper), objectives)


def solve_query(query, **options):
    """Return the solution count, or a list of up to ten solutions."""
    _, operation, model, objectives = query
    if operation == "count":
        return families.call_with_model(ng.diophantine_count, model, **options)
    if objectives:
        options["costs"] = objectives if len(objectives) > 1 else objectives[0]
    if operation in SINGLE_SOLUTION_OPERATIONS:
        function = ng.diophantine_minimize if objectives else ng.diophantine_solve
        solution = families.call_with_model(function, model, **options)
        return [] if solution is None else [solution]
    return list(islice(families.call_with_model(ng.diophantine_solutions, model, **options), 10))


def normalize_solutions(query, solutions):
    """Validate ``solutions``, and return their objective values, common to correct results."""
    assert len(set(solutions)) == len(solutions), query
    assert all(families.is_solution(query.model, x) for x in solutions), query
    return [[sumprod(costs, x) for costs in query.objectives] for x in solutions]
