"""Differential check of PreparedEquation against the public functions and brute force."""

import pickle
from decimal import Decimal
from fractions import Fraction
from functools import partial
from itertools import islice
from math import prod, sumprod

import numgames as ng
from tests.support.oracles import find_nearest, iter_box_points

SIDES = ("either", "above", "below")
_MAX_POINT_COUNT = 1500


def _create_amount(number, denominator):
    """Return ``number / denominator``, as a ``Decimal`` if ``denominator`` is a power of ten."""
    if denominator == 1:
        return number
    return Decimal(number) / denominator if denominator % 10 == 0 else Fraction(number, denominator)


def _generate_costs(rng, variable_count):
    """Generate ``costs`` in any supported form, with many ties."""

    def generate_objective():
        magnitude, denominator = rng.choice([1, 3, 9, 10**20]), rng.choice([1, 1, 3, 100])
        min_cost = rng.choice([-magnitude, 0, 1])
        return [
            _create_amount(rng.randint(min_cost, magnitude), denominator)
            for _ in range(variable_count)
        ]

    objectives = [generate_objective(), rng.choice([None, 1, -1, generate_objective()])]
    rng.shuffle(objectives)
    return rng.choice(
        [
            None,
            None,
            None,
            generate_objective(),
            generate_objective(),
            objectives,
            rng.randint(-1, 2),
        ]
    )


def _evaluate_objectives(costs, x):
    is_lexicographic = isinstance(costs, list) and any(isinstance(entry, list) for entry in costs)
    values = []
    for objective in costs if is_lexicographic else [costs]:
        if objective is None:
            values.append(sum(map(abs, x)))
        else:
            values.append(
                sumprod(objective, x) if isinstance(objective, list) else objective * sum(x)
            )
    return values


def generate_small_equation(rng):
    """Return a row, its options, and a map from each feasible point to its total."""
    variable_count, denominator = rng.randint(1, 5), rng.choice([1, 1, 1, 7, 100])
    magnitude, factor = rng.choice([4, 12, 40, 300, 10**8]), rng.choice([1, 1, 5])
    allows_negatives = rng.random() < 0.3  # the tables may then not apply
    row = [
        factor * rng.randint(-magnitude if allows_negatives else 1, magnitude)
        for _ in range(variable_count)
    ]
    row = [_create_amount(c, denominator) for c in row]
    lower = [
        rng.choice([0, 0, 0, 0, 2, -1 if allows_negatives and rng.random() < 0.3 else 1])
        for _ in row
    ]
    widths = [rng.choice([0, 1, 2, 3, 6, 11, 30]) for _ in row]
    while prod(width + 1 for width in widths) > _MAX_POINT_COUNT:
        widths[widths.index(max(widths))] //= 2
    upper = [low + width for low, width in zip(lower, widths)]
    sum_limit = None
    if min(lower) >= 0 and rng.random() < 0.3:
        sum_limit = max(sum(lower) + rng.randint(-1, 8), 0)
    totals = {
        x: sumprod(row, x)
        for x in iter_box_points(lower, upper)
        if sum_limit is None or sum(x) <= sum_limit
    }
    if sum_limit is not None:  # omit the bounds that sum_limit implies
        upper = [None if high >= sum_limit else high for high in upper]
    options = {
        "costs": _generate_costs(rng, variable_count),
        "lower": lower,
        "upper": upper,
        "max_pieces": sum_limit,
    }
    return row, options, totals


def _generate_nearby_amount(rng, amounts):
    """Generate an amount near one of ``amounts``, possibly with a larger denominator."""
    amount = rng.choice(amounts)
    denominator = rng.choice([1, 1, 3 if isinstance(amount, Fraction) else 1000, 10])
    step = _create_amount(rng.choice([0, 0, 1, -1, 5, rng.randint(-40, 40)]), denominator)
    return amount + (Fraction(step) if isinstance(amount, Fraction) else step)


def _generate_queries(rng, amounts):
    """Return queries as tuples ``(method name, target, side)``."""
    queries = []
    for _ in range(3):
        amount = _generate_nearby_amount(rng, amounts)
        low, high = sorted([amount, _generate_nearby_amount(rng, rng.choice([amounts, [amount]]))])
        ranges = [ng.Between(low, high), ng.AtLeast(low), ng.AtMost(high)]
        for name in ("reachable", "solve", "minimize", "minimize", "solutions", "count"):
            queries.append((name, rng.choice([amount, *ranges]), None))
        queries.append(("totals", rng.choice(ranges), None))
        queries.append(("nearest", amount, rng.choice(SIDES)))
    return queries


def _get_result_or_error(function, name, target, side, is_ranked):
    """Return the error, or the result in a form that is independent of earlier queries."""
    try:
        result = function(target, side=side) if side else function(target)
    except (TypeError, ValueError) as error:
        return type(error), str(error)
    if name == "totals" or (name == "solutions" and is_ranked):
        return list(islice(result, 12))
    return sorted(result) if name == "solutions" else result


def _check_result(row, options, totals, query, result):
    name, target, side = query
    target_range = target if hasattr(target, "low") else ng.Between(target, target)
    expected = [x for x, total in totals.items() if total in target_range]
    evaluate = partial(_evaluate_objectives, options["costs"])
    if name == "totals":
        assert result == sorted({totals[x] for x in expected})[:12]
        return
    if name not in ("minimize", "solutions"):
        options = {**options}
        del options["costs"]
    function = partial(getattr(ng, f"diophantine_{name}"), row, **options)
    function_result = _get_result_or_error(function, *query, options.get("costs") is not None)
    if name in ("solve", "minimize"):
        assert result in (expected or [None])
        if name == "minimize" and expected:
            assert evaluate(result) == evaluate(function_result) == min(map(evaluate, expected))
        return
    assert repr(result) == repr(function_result)  # so the types and decimal places agree too
    if name == "nearest":
        assert result == find_nearest(totals.values(), target, side)
    elif name != "solutions":
        assert result == (len(expected) if name == "count" else bool(expected))
    elif options["costs"] is None:
        assert result == expected


def check_prepared_equation(rng):
    """Check one random equation. No result may depend on the query order or on pickling."""
    row, options, totals = generate_small_equation(rng)
    queries = _generate_queries(rng, list(totals.values()) or [0])
    create_equation = partial(ng.PreparedEquation, row, **options)

    def run_query(equation, query):
        method = getattr(equation, query[0])
        return _get_result_or_error(method, *query, options["costs"] is not None)

    equation = create_equation()
    results = [(query, run_query(equation, query)) for query in queries]
    for query, result in results:
        try:
            _check_result(row, options, totals, query, result)
        except AssertionError as error:
            error.add_note(repr((row, options, query, result)))
            raise
    rng.shuffle(results)
    copy = pickle.loads(pickle.dumps(equation))
    for query, result in results:
        for other in (equation, copy, create_equation()):
            assert repr(run_query(other, query)) == repr(result), (row, options, query)
