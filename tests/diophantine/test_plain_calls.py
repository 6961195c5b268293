"""A call that skips parsing has the result and the errors of one that is parsed."""

from decimal import Decimal
from itertools import product

import pytest

import numgames as ng
from numgames.diophantine.plain_calls import BINARY, FREE, UNBOUNDED, classify_plain_call
from tests.support.work import record_budgets

FUNCTIONS = [
    ng.diophantine_reachable,
    ng.diophantine_solve,
    ng.diophantine_minimize,
    ng.diophantine_count,
]


def classify_call(coefficients=(3, 5), target=7, lower=0, upper=None, max_work=None):
    return classify_plain_call(coefficients, target, lower, upper, max_work)


def test_plain_arguments():
    assert classify_call() is classify_call([3, 5], 0, max_work=2000) is UNBOUNDED
    assert classify_call(upper=1) is BINARY
    assert classify_call([0, -5], -7, lower=None) is FREE


@pytest.mark.parametrize(
    "arguments",
    [
        *[{"coefficients": row} for row in ([], [3, 0], [3, -5], [3, True], [3, 5.0], {3, 5})],
        *[{"target": target} for target in (-1, 7.0, Decimal(7), True)],
        *[{"lower": bound} for bound in (1, 0.0, [0, 0])],
        *[{"upper": bound} for bound in (2, 1.0, [1, 1])],
        *[{"max_work": max_work} for max_work in (1999, -1, 1e9)],
        {"lower": None, "upper": 1},
        {"lower": None, "coefficients": [3, 5.0]},
    ],
    ids=repr,
)
def test_other_arguments_are_parsed(arguments):
    assert classify_call(**arguments) is None


@pytest.mark.parametrize("function", FUNCTIONS)
def test_result_is_the_same_in_a_context_and_fits_the_work_limit(function):
    rows = [[2, 2, 3], [1, 4, 3, 2], [6, 10, 15], [701, 997, 1009], list(range(20, 45))]
    for row, target, upper in product(rows, [0, 1, 7, 29, 600, 3000, 30_000], [None, 1]):
        with record_budgets() as budgets:
            expected = function(row, target, upper=upper)
        with ng.SolveContext() as context:
            assert function(row, target, upper=upper) == expected, (row, target, upper)
        assert context.work_used > 0
        assert budgets or context.work_used <= 1000 * len(row), (row, target, upper)


@pytest.mark.parametrize("function", FUNCTIONS)
def test_small_max_work_raises(function):
    with pytest.raises(ng.TooHardError, match="max_work=0"):
        function([3, 5], 8, max_work=0)
