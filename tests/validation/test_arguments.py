"""Every public function rejects invalid input with an error that names the argument."""

import inspect
import re
from decimal import Decimal
from fractions import Fraction
from itertools import count

import gmpy2
import numpy as np
import pytest
import sympy

import numgames as ng

HUGE_INTEGER = 10**5000
NOT_AMOUNTS = [
    2.0,
    float("nan"),
    float("inf"),
    np.float64(2),
    np.ma.masked,
    np.ma.array(2, mask=True),
    np.timedelta64(2, "ns"),
    "2",
    b"2",
    None,
    2j,
    object,
    object(),
]
NOT_INTEGERS = [*NOT_AMOUNTS, Decimal(2), Fraction(2), [HUGE_INTEGER]]
NOT_FINITE = [Decimal("NaN"), Decimal("sNaN"), Decimal("Infinity"), Decimal("-Infinity")]
BOUNDED_FUNCTIONS = [
    ng.diophantine_reachable,
    ng.diophantine_solve,
    ng.diophantine_solutions,
    ng.diophantine_count,
    ng.diophantine_minimize,
    ng.diophantine_nearest,
]
DIOPHANTINE_FUNCTIONS = [
    *BOUNDED_FUNCTIONS,
    ng.diophantine_general,
    ng.diophantine_minimal_solutions,
]
SYSTEM_FUNCTIONS = [
    function for function in DIOPHANTINE_FUNCTIONS if function is not ng.diophantine_nearest
]
DUEL_FUNCTIONS = [ng.dragon_duel_outcome, ng.dragon_duel_plan]
GAME_FUNCTIONS = [ng.doubling_game_winner, ng.doubling_game_moves]
SEMIGROUP_FUNCTIONS = [ng.frobenius_number, ng.ReachableSet]
CONSECUTIVE_SUM_FUNCTIONS = [ng.consecutive_sums, ng.consecutive_sum_count]


def assert_raises_for_argument(error_type, name, function, *arguments, **keywords):
    with pytest.raises(error_type) as raised:
        function(*arguments, **keywords)
    assert str(raised.value).startswith(name)
    assert len(str(raised.value)) < 200


@pytest.mark.parametrize("invalid", NOT_INTEGERS, ids=lambda invalid: type(invalid).__name__)
def test_non_integer_is_rejected(invalid):
    assert_raises_for_argument(TypeError, "a must", ng.extended_gcd, invalid, 1)
    assert_raises_for_argument(TypeError, "b must", ng.extended_gcd, 1, invalid)
    assert_raises_for_argument(TypeError, "argument 3", ng.extended_gcd, 1, 2, invalid)
    for function in [ng.is_consecutive_sum, *CONSECUTIVE_SUM_FUNCTIONS]:
        assert_raises_for_argument(TypeError, "n must", function, invalid)
    for function in GAME_FUNCTIONS:
        assert_raises_for_argument(TypeError, "limit", function, invalid)
        assert_raises_for_argument(TypeError, "start", function, 5, start=invalid)
    for function in DUEL_FUNCTIONS:
        assert_raises_for_argument(TypeError, "heads", function, invalid, (1, 2), (3, 4))
        assert_raises_for_argument(TypeError, "first's cut", function, 0, (invalid, 2), (3, 4))
        assert_raises_for_argument(TypeError, "second's regrow", function, 5, (1, 2), (3, invalid))
    for function in SEMIGROUP_FUNCTIONS:
        assert_raises_for_argument(TypeError, "coefficients[1]", function, [3, invalid])
    for method in (ng.ReachableSet([3]).__contains__, ng.ReachableSet([3]).solve):
        assert_raises_for_argument(TypeError, "amount", method, invalid)
    for function in BOUNDED_FUNCTIONS if invalid is not None else []:
        assert_raises_for_argument(TypeError, "upper[1]", function, [3, 5], 8, upper=[1, invalid])
        if not isinstance(invalid, list):
            assert_raises_for_argument(TypeError, "lower must", function, [3, 5], 8, lower=invalid)


@pytest.mark.parametrize(
    ("invalid", "error_type"),
    [(invalid, TypeError) for invalid in NOT_AMOUNTS]
    + [(invalid, ValueError) for invalid in NOT_FINITE],
)
def test_non_amount_is_rejected(invalid, error_type):
    for function in DIOPHANTINE_FUNCTIONS:
        assert_raises_for_argument(error_type, "coefficients[1]", function, [3, invalid], 8)
        assert_raises_for_argument(error_type, "target", function, [3, 5], invalid)
        assert_raises_for_argument(TypeError, "coefficients must", function, invalid, 8)
    for function in SYSTEM_FUNCTIONS:
        assert_raises_for_argument(
            error_type, "coefficients[1][0]", function, [[1, 2], [invalid, 2]], [3, 3]
        )
        assert_raises_for_argument(
            error_type, "target[1]", function, [[1, 2], [1, 2]], [3, invalid]
        )
    if invalid is not None:
        assert_raises_for_argument(
            error_type, "costs must", ng.diophantine_minimize, [3, 5], 7, costs=invalid
        )
    assert_raises_for_argument(
        error_type, "costs[0]", ng.diophantine_minimize, [3, 5], 7, costs=[invalid, 1]
    )
    assert_raises_for_argument(
        error_type, "costs[1]", ng.diophantine_minimize, [3, 5], 7, costs=[1, invalid]
    )


def test_masked_scalar_is_rejected():
    masked = np.ma.array(2, mask=True)
    assert_raises_for_argument(TypeError, "b must", ng.extended_gcd, 1, masked)
    assert_raises_for_argument(TypeError, "low", ng.AtLeast, masked)
    assert_raises_for_argument(TypeError, "amount", ng.ReachableSet([3]).__contains__, masked)
    for function in BOUNDED_FUNCTIONS:
        assert_raises_for_argument(TypeError, "target", function, [3, 5], masked)
        assert_raises_for_argument(TypeError, "coefficients[1]", function, [3, masked], 8)
        for name in ("lower", "upper", "max_pieces", "max_work"):
            assert_raises_for_argument(TypeError, name, function, [3, 5], 8, **{name: masked})


def test_float_error_suggests_decimal():
    with pytest.raises(TypeError, match=r'not float.*Decimal\("'):
        ng.diophantine_solve([0.1], 1)


def test_error_includes_a_hint():
    for hint, call in [
        ("extended_gcd(*integers)", lambda: ng.extended_gcd([6, 10, 15])),
        ("write ([6, 9, 20])", lambda: ng.frobenius_number(6, 9, 20)),
        ("write ([6, 9, 20])", lambda: ng.ReachableSet(6, 9, 20)),
        ("costs=[[1, 1, 1], None]", lambda: ng.diophantine_minimize([3, 5], 8, costs=[1, None])),
        ("write 0", lambda: ng.diophantine_solutions([3, 5], 8, costs=(None, 1))),
        ("write 1", lambda: ng.diophantine_solutions([3, 5], 8, costs=[[1, 2], None])),
    ]:
        with pytest.raises(TypeError, match=re.escape(hint)):
            call()


def test_extended_gcd_requires_a_when_b_is_given():
    assert_raises_for_argument(TypeError, "a must", ng.extended_gcd, b=5)
    assert ng.extended_gcd(b=46, a=240) == (2, -9, 47)
    assert "= <omitted>, b" in str(inspect.signature(ng.extended_gcd))


def test_error_abbreviates_a_huge_integer():
    with pytest.raises(ValueError, match=r"not <negative integer of 16610 bits>$"):
        ng.doubling_game_winner(-HUGE_INTEGER)


def test_shape_mismatch_is_rejected():
    for function in SYSTEM_FUNCTIONS:
        assert_raises_for_argument(ValueError, "coefficients[1]", function, [[1, 2], [1]], [3, 3])
        assert_raises_for_argument(
            ValueError, "coefficients[1]", function, [[1, 2], count()], [3, 3]
        )
        assert_raises_for_argument(TypeError, "coefficients[1]", function, [[1, 2], 1], [3, 3])
        assert_raises_for_argument(TypeError, "coefficients[0]", function, [{1, 2}], [3])
        assert_raises_for_argument(ValueError, "target", function, [[1, 2]], [3, 3])
        assert_raises_for_argument(TypeError, "target", function, [[1, 2]], 3)
        assert_raises_for_argument(TypeError, "target", function, [1, 2], [3, 3])
    for function in BOUNDED_FUNCTIONS:
        assert_raises_for_argument(ValueError, "lower", function, [3, 5], 8, lower=[0])
        assert_raises_for_argument(ValueError, "upper", function, [3, 5], 8, upper=count())
        assert_raises_for_argument(TypeError, "upper", function, [3, 5], 8, upper={3: 1, 5: 0})
        assert_raises_for_argument(TypeError, "upper", function, [3, 5], 8, upper={1, 0})
    assert_raises_for_argument(
        ValueError, "costs", ng.diophantine_minimize, [3, 5], 8, costs=[1, 2, 3]
    )
    assert_raises_for_argument(TypeError, "target", ng.diophantine_nearest, [[3, 5]], [8])
    for function in DUEL_FUNCTIONS:
        assert_raises_for_argument(TypeError, "first", function, 5, 1, (1, 2))
        assert_raises_for_argument(TypeError, "first", function, 5, {1, 2}, (1, 2))
        assert_raises_for_argument(ValueError, "second", function, 5, (1, 2), (1,))
        assert_raises_for_argument(ValueError, "second", function, 5, (1, 2), count())


@pytest.mark.parametrize("magnitude", [1, HUGE_INTEGER], ids=["small", "huge"])
def test_out_of_range_value_is_rejected(magnitude):
    for function in BOUNDED_FUNCTIONS:
        assert_raises_for_argument(
            ValueError, "lower", function, [3, 5], 8, lower=[0, magnitude], upper=magnitude - 1
        )
    for function in GAME_FUNCTIONS:
        assert_raises_for_argument(ValueError, "limit", function, 1 - magnitude)
        assert_raises_for_argument(ValueError, "start", function, magnitude, start=magnitude + 1)
    for function in DUEL_FUNCTIONS:
        assert_raises_for_argument(ValueError, "heads", function, -magnitude, (1, 2), (3, 4))
        assert_raises_for_argument(ValueError, "first's cut", function, 1, (-magnitude, 2), (3, 4))
        assert_raises_for_argument(
            ValueError, "first's regrow", function, 1, (1, -magnitude), (3, 4)
        )
    for function in SEMIGROUP_FUNCTIONS:
        assert_raises_for_argument(ValueError, "coefficients[0]", function, [1 - magnitude, 3])
        assert_raises_for_argument(ValueError, "coefficients", function, [])
    assert_raises_for_argument(
        ValueError, "coefficients share", ng.frobenius_number, [2 * magnitude, 4 * magnitude]
    )
    assert_raises_for_argument(ValueError, "side", ng.diophantine_nearest, [3], 1, side="up" * 1000)
    assert_raises_for_argument(TypeError, "side", ng.diophantine_nearest, [3], 1, side=magnitude)


@pytest.mark.parametrize(
    ("invalid", "error_type"), [(1e8, TypeError), ("1", TypeError), (-1, ValueError)]
)
def test_invalid_max_work_is_rejected(invalid, error_type):
    calls = [(function, [3, 5], 8) for function in DIOPHANTINE_FUNCTIONS]
    calls += [(function, 5, (1, 2), (3, 4)) for function in DUEL_FUNCTIONS]
    calls += [(function, [3, 5]) for function in SEMIGROUP_FUNCTIONS]
    calls += [(function, 0) for function in CONSECUTIVE_SUM_FUNCTIONS] + [(ng.extended_gcd, 3, 5)]
    for call in calls:
        assert_raises_for_argument(error_type, "max_work", *call, max_work=invalid)


@pytest.mark.parametrize("integer_type", [np.int64, sympy.Integer, gmpy2.mpz, gmpy2.xmpz])
def test_third_party_integers_convert_to_int_without_overflow(integer_type):
    a, b = 2**62 + 1, 2**62 - 1
    results = [
        *ng.extended_gcd(integer_type(a), integer_type(b)),
        *ng.diophantine_solve(
            [integer_type(a), integer_type(-b)], integer_type(1), lower=integer_type(0)
        ),
        *ng.diophantine_minimize(
            [integer_type(a), integer_type(-b), integer_type(a)],
            integer_type(2),
            costs=integer_type(a),
        ),
        ng.diophantine_nearest(
            [integer_type(a)], integer_type(1), lower=integer_type(8), side="above"
        ),
        ng.frobenius_number([integer_type(a), integer_type(b)]),
        *ng.ReachableSet([integer_type(2), integer_type(a)]).solve(integer_type(a)),
        *ng.doubling_game_moves(integer_type(2**63 - 1), start=integer_type(2**61)),
    ]
    assert all(type(result) is int for result in results)
    assert a * results[3] - b * results[4] == 1
    assert results[8:] == [8 * a, a * b - a - b, 0, 1, 2**62, 2**62 + 1]


def test_any_iterable_is_accepted():
    stock = {200: 3, 500: 8}
    assert ng.diophantine_solve(stock.keys(), 4100, upper=stock.values()) == (3, 7)
    assert ng.diophantine_solve(iter(stock), np.array(4100), upper=iter([3, None])) == (3, 7)
    assert ng.diophantine_count([stock.keys()], (4100,), upper=np.array([3, 8])) == 1
    assert ng.diophantine_solve(np.array([[1, 1], [1, -1]]), np.array([5, 1])) == (3, 2)
    assert ng.diophantine_nearest(iter([True, 5]), 3, upper=1) == 5


def test_arguments_are_copied_and_not_mutated():
    row, upper = [3, 5], [9, 9]
    solutions = ng.diophantine_solutions(row, 30, upper=upper)
    assert (row, upper) == ([3, 5], [9, 9])
    row[0] = upper[1] = 0
    assert sorted(solutions) == [(0, 6), (5, 3)]
