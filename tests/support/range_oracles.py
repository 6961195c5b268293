"""Differential checks of ranged rows, sum limits and k-best enumeration by exhaustive search."""

from decimal import Decimal
from fractions import Fraction
from functools import partial
from itertools import islice
from math import sumprod

import numgames as ng
from tests.support.families import call_with_model, is_solution
from tests.support.instances import (
    generate_bounded_model,
    generate_small_system,
    generate_unbounded_model,
)
from tests.support.model import Model
from tests.support.oracles import find_nearest, iter_box_points, replace_infinite_bounds
from tests.support.seeds import annotate_failure


def list_solutions(model):
    """Return all solutions of a model with finite variable bounds, sorted."""
    points = list(iter_box_points(model.lower, model.upper))
    for row, low, high in zip(model.rows, model.low, model.high, strict=True):
        activities = [(sumprod(row, x), x) for x in points]
        points = [
            x for a, x in activities if (low is None or a >= low) and (high is None or a <= high)
        ]
    return points


def add_sum_limit(model, sum_limit):
    """Return ``model`` with the row ``sum(x) <= sum_limit``, unless ``sum_limit`` is ``None``."""
    if sum_limit is None:
        return model
    rows = [*model.rows, [1] * len(model.lower)]
    return model._replace(rows=rows, low=[*model.low, None], high=[*model.high, sum_limit])


def evaluate_costs(costs, x):
    """Return the lexicographic objective values of ``x``, for any public form of ``costs``."""
    if costs is None:
        return (sum(map(abs, x)),)
    is_lexicographic = isinstance(costs, list) and any(isinstance(entry, list) for entry in costs)
    objectives = costs if is_lexicographic else [costs]
    return tuple(
        sumprod(objective, x) if isinstance(objective, list) else objective * sum(x)
        for objective in objectives
    )


def _list_solutions_within(model, radius):
    """Return the solutions with each infinite bound replaced by ``-radius`` or ``radius``."""
    lower, upper = replace_infinite_bounds(model.lower, model.upper, radius)
    return list_solutions(model._replace(lower=lower, upper=upper))


def _list_rays(model, radius):
    """Return the non-zero integer points of the recession cone with entries up to ``radius``."""
    cone_bounds = ([None if bound is None else 0 for bound in bounds] for bounds in model[1:5])
    return [
        ray for ray in _list_solutions_within(Model(model.rows, *cone_bounds), radius) if any(ray)
    ]


def _divide_exactly(value, divisor):
    """Return ``value / divisor``, as a ``Decimal`` if ``divisor`` is 100 and that is exact."""
    if value is None or (divisor == 1 and isinstance(value, int)):
        return value
    quotient = Fraction(value, divisor)
    if divisor == 100 and (digits := quotient * 10**5).denominator == 1:
        return Decimal(f"{digits}e-5")
    return quotient


def _scale_rows(rng, model):
    """Return an equivalent model in which some rows are fractions or decimals."""
    divisors = [rng.choice([1, 1, 7, 100]) for _ in model.rows]
    rows = [
        [_divide_exactly(c, divisor) for c in row] for row, divisor in zip(model.rows, divisors)
    ]
    low, high = (list(map(_divide_exactly, bounds, divisors)) for bounds in (model.low, model.high))
    return model._replace(rows=rows, low=low, high=high)


def _generate_sum_limit(rng, model):
    """Return the model to solve, a random sum limit or ``None``, and all solutions."""
    sum_limit = None
    if rng.random() < 0.4:
        lower = [max(low, 0) for low in model.lower]
        model = model._replace(lower=lower, upper=list(map(max, lower, model.upper)))
        sum_limit = max(0, sum(lower) + rng.randint(-1, 6))
    input_model = model
    if sum_limit is not None and len(model.lower) <= 3 and rng.random() < 0.5:
        # Only sum_limit bounds the variables; it is at most sum(lower) + 6.
        input_model = model._replace(upper=[None] * len(model.lower))
        model = model._replace(upper=[low + 6 for low in model.lower])
    return input_model, sum_limit, list_solutions(add_sum_limit(model, sum_limit))


def _generate_small_case(rng):
    """Return a caller of public functions, the model with its sum limit, and all solutions."""
    model, sum_limit, expected = _generate_sum_limit(
        rng, generate_bounded_model(rng, max_variable_count=7)
    )
    model = _scale_rows(rng, model)
    return partial(call_with_model, model=model, max_pieces=sum_limit), (model, sum_limit), expected


def _generate_costs(rng, variable_count):
    """Return ``costs`` in a random public form, with many ties."""

    def generate_vector():
        max_cost, divisor = rng.choice([1, 2, 9, 10**20]), rng.choice([1, 1, 1, 3])
        return [
            _divide_exactly(rng.randint(-max_cost, max_cost), divisor)
            for _ in range(variable_count)
        ]

    def generate_objective():
        return rng.choice([1, -1, 0, generate_vector(), generate_vector()])

    objectives = [generate_vector(), *(generate_objective() for _ in range(rng.randint(0, 2)))]
    rng.shuffle(objectives)
    return rng.choice([generate_objective(), generate_vector(), objectives])


def check_ranges(rng):
    """Check feasibility, counting and enumeration against exhaustive search."""
    call, case, expected = _generate_small_case(rng)
    with annotate_failure(None, case):
        assert call(ng.diophantine_reachable) == bool(expected)
        assert call(ng.diophantine_solve) in (expected or [None])
        assert call(ng.diophantine_count) == len(expected)
        assert sorted(call(ng.diophantine_solutions)) == expected


def check_optimization(rng):
    """Check the default objective and random costs against exhaustive search."""
    call, case, expected = _generate_small_case(rng)
    with annotate_failure(None, case):
        for costs in (None, _generate_costs(rng, len(case[0].lower))):
            actual, evaluate = (
                call(ng.diophantine_minimize, costs=costs),
                partial(evaluate_costs, costs),
            )
            assert actual in (expected or [None]), costs
            assert actual is None or evaluate(actual) == min(map(evaluate, expected)), costs


def check_k_best(rng):
    """Check the 25 best solutions against exhaustive search."""
    call, case, expected = _generate_small_case(rng)
    with annotate_failure(None, case):
        costs = _generate_costs(rng, len(case[0].lower))
        k_best = list(islice(call(ng.diophantine_solutions, costs=costs), 25))
        evaluate = partial(evaluate_costs, costs)
        assert list(map(evaluate, k_best)) == sorted(map(evaluate, expected))[:25], costs
        assert len(set(k_best).intersection(expected)) == len(k_best), costs


def check_nearest_with_sum_limit(rng):
    """Check the nearest activity on each side against exhaustive search."""
    [row], [target], lower, upper = generate_small_system(rng, 1, max_variable_count=7)
    model, sum_limit, solutions = _generate_sum_limit(
        rng, Model([row], [None], [None], lower, upper)
    )
    divisor, activities = rng.choice([1, 1, 7, 100]), {sumprod(row, x) for x in solutions}
    arguments = [_divide_exactly(c, divisor) for c in row], _divide_exactly(target, divisor)
    options = {"lower": model.lower, "upper": model.upper, "max_pieces": sum_limit}
    with annotate_failure(None, (arguments, options)):
        for side in ("above", "below", "either"):
            actual = ng.diophantine_nearest(*arguments, side=side, **options)
            expected = _divide_exactly(find_nearest(activities, target, side), divisor)
            assert actual == expected, side


def _assert_unbounded(function, model, **options):
    try:
        result = call_with_model(function, model, **options)
    except ValueError:
        return
    raise AssertionError(f"{function.__name__} returned {result!r} for {model}, {options}")


def check_infinite_bounds(rng):
    """Check that each result is feasible, and that no solution near the origin is missed."""
    model = generate_unbounded_model(rng)
    known_solutions, rays = _list_solutions_within(model, 5), _list_rays(model, 3)
    cost_vector = [rng.randint(-1, 4) for _ in model.lower]
    with annotate_failure(None, (model, cost_vector)):
        solution = call_with_model(ng.diophantine_solve, model)
        assert call_with_model(ng.diophantine_reachable, model) == (solution is not None)
        if solution is None:
            assert not known_solutions
            assert call_with_model(ng.diophantine_count, model) == 0
            assert call_with_model(ng.diophantine_minimize, model, costs=cost_vector) is None
            assert not list(call_with_model(ng.diophantine_solutions, model, costs=cost_vector))
            return
        assert is_solution(model, solution)
        known_solutions = {*known_solutions, solution}

        if rays:
            _assert_unbounded(ng.diophantine_count, model)
            _assert_unbounded(ng.diophantine_solutions, model)
        else:
            enumerated = list(call_with_model(ng.diophantine_solutions, model))
            assert known_solutions <= set(enumerated)
            assert all(is_solution(model, x) for x in enumerated)
            assert (
                call_with_model(ng.diophantine_count, model)
                == len(enumerated)
                == len(set(enumerated))
            )

        for costs in (None, cost_vector, [cost_vector, rng.choice([1, -1])]):
            evaluate = partial(evaluate_costs, costs)
            if any(evaluate(ray) < evaluate([0] * len(ray)) for ray in rays):
                _assert_unbounded(ng.diophantine_minimize, model, costs=costs)
            else:
                optimum = call_with_model(ng.diophantine_minimize, model, costs=costs)
                assert is_solution(model, optimum), costs
                assert evaluate(optimum) <= min(map(evaluate, known_solutions)), costs

        evaluate = partial(sumprod, cost_vector)
        if any(evaluate(ray) <= 0 for ray in rays):
            _assert_unbounded(ng.diophantine_solutions, model, costs=cost_vector)
            return
        k_best = list(
            islice(call_with_model(ng.diophantine_solutions, model, costs=cost_vector), 8)
        )
        assert k_best == sorted(k_best, key=evaluate)
        assert sum(is_solution(model, x) for x in set(k_best)) == len(k_best)
        assert len(k_best) == (8 if rays else min(8, len(enumerated)))
        assert {x for x in known_solutions if evaluate(x) < evaluate(k_best[-1])} <= set(k_best)
