import decimal
import random
from decimal import Decimal
from fractions import Fraction
from math import gcd

import pytest

import numgames as ng
from numgames.runtime.budget import Budget
from numgames.validation.amounts import scale_to_integers
from tests.support import oracles
from tests.support.instances import generate_small_system
from tests.support.seeds import annotate_failure


@pytest.fixture(autouse=True)
def trapping_decimal_context():
    """Any arithmetic in the decimal context would round, and so raise."""
    traps = dict.fromkeys(decimal.getcontext().traps, True)
    with decimal.localcontext(prec=1, Emax=1, Emin=-1, traps=traps):
        yield


@pytest.mark.parametrize("seed", range(200))
def test_row_scaling_preserves_results(seed):
    rng = random.Random(seed)
    converters = [
        lambda n: Decimal(f"{n}e-2"),
        lambda n: Decimal(f"{n}e3"),
        lambda n: Fraction(n, 12),
    ]
    rows, targets, lower, upper = instance = generate_small_system(rng)
    with annotate_failure(seed, instance):
        expected, bounds = oracles.list_solutions(*instance), {"lower": lower, "upper": upper}
        row_converters = [rng.choice(converters) for _ in rows]
        arguments = (
            [list(map(convert, row)) for convert, row in zip(row_converters, rows, strict=True)],
            [convert(target) for convert, target in zip(row_converters, targets, strict=True)],
        )
        assert sorted(ng.diophantine_solutions(*arguments, **bounds)) == expected
        assert ng.diophantine_count(*arguments, **bounds) == len(expected)
        assert ng.diophantine_solve(*arguments, **bounds) in (expected or [None])
        general = ng.diophantine_general(*arguments)
        assert (general is None) == (ng.diophantine_general(rows, targets) is None)


def test_costs_are_exact():
    assert ng.diophantine_minimize([1, 3], 3, costs=[Fraction(1, 3), Decimal(f"0.{'9' * 50}")]) == (
        0,
        1,
    )
    assert ng.diophantine_minimize([1, 3], 3, costs=[Decimal(f"0.{'3' * 50}"), 1]) == (3, 0)
    assert ng.diophantine_minimize([1, 3], 3, costs=Decimal("-0.5")) == (3, 0)


@pytest.mark.parametrize(
    ("coefficients", "target", "expected"),
    [
        ([3], 10, 9),
        ([Decimal("0.50")], Decimal("1234.2"), Decimal("1234.00")),
        ([3], Decimal("10.5"), Decimal("12.0")),
        ([Decimal("-0.25")], -7, Decimal("-7.00")),
        ([Decimal("3E+2")], Decimal("1E+3"), Decimal("900")),
        ([Decimal("1.5")], 0, Decimal("0.0")),
        ([Fraction(1, 3)], 2, Fraction(2)),
        ([Fraction(1, 3)], Decimal("0.5"), Fraction(2, 3)),
    ],
)
def test_nearest_returns_the_common_amount_type(coefficients, target, expected):
    assert repr(ng.diophantine_nearest(coefficients, target)) == repr(expected)


def test_nearest_supports_more_digits_than_str():
    assert ng.diophantine_nearest([Decimal("1.0")], 10**5000) == Decimal(
        "1e5000", decimal.Context()
    )


@pytest.mark.parametrize(
    "unit",
    [
        Decimal("1e-19"),
        Decimal("1e-20"),
        Decimal("1e-300"),
        Fraction(1, 2**64),
        Fraction(1, 2**64 + 1),
        Fraction(2**64 - 1),
        Fraction(2**64),
    ],
    ids=repr,
)
def test_scaling_is_exact_on_both_sides_of_the_short_limit(unit):
    integers, scale = scale_to_integers([unit, 3, Decimal("-0.5")], "row", "target", Budget(None))
    assert [Fraction(n, scale) for n in integers] == [Fraction(unit), 3, Fraction(-1, 2)]
    assert gcd(scale, *integers) == 1
