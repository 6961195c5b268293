"""The target types: ``Between``, ``AtLeast``, ``AtMost`` and ``Congruent``."""

import copy
import pickle
from decimal import Decimal
from fractions import Fraction

import pytest
import sympy

import numgames as ng

RANGES = [ng.Between(1, Fraction(7, 2)), ng.AtLeast(Decimal("1.5")), ng.AtMost(4)]


@pytest.mark.parametrize("target", RANGES)
def test_range_is_an_immutable_value(target):
    copies = [pickle.loads(pickle.dumps(target)), copy.deepcopy(target)]
    assert {target, *copies} == {target}
    assert RANGES.count(target) == 1
    with pytest.raises(TypeError):
        iter(target)
    with pytest.raises(AttributeError):
        target.low = 0
    with pytest.raises(AttributeError):
        del target.high
    namespace = {name: getattr(ng, name) for name in ("Between", "AtLeast", "AtMost")}
    assert eval(repr(target), {**namespace, "Decimal": Decimal, "Fraction": Fraction}) == target


def test_targets_of_different_types_are_unequal():
    assert ng.AtLeast(4) != ng.AtMost(4) != 4
    assert ng.Congruent(1, 2) != ng.Between(1, 2)


def test_range_membership():
    values = [0, 1, Fraction(3, 2), Decimal("3.5"), sympy.Integer(4), 10**50]
    indices = [[i for i, value in enumerate(values) if value in target] for target in RANGES]
    assert indices == [[1, 2, 3], [2, 3, 4, 5], [0, 1, 2, 3, 4]]
    with pytest.raises(TypeError, match=r"^amount\b"):
        assert 1.5 in RANGES[0]


def test_range_exposes_its_bounds():
    bounds = [(target.low, target.high) for target in RANGES]
    assert bounds == [(1, Fraction(7, 2)), (1.5, None), (None, 4)]
    assert repr(ng.AtMost(10**5000)) == "AtMost(<integer of 16610 bits>)"


def test_bounds_and_coefficients_may_have_different_denominators():
    row = [Decimal("0.3"), Decimal("0.5")]
    assert ng.diophantine_count(row, ng.Between(0, 1)) == 7
    assert ng.diophantine_count(row, ng.Between(Fraction(1, 3), Decimal("0.7999"))) == 2
    assert ng.diophantine_solve([1], ng.Between(Decimal("0.1"), Decimal("0.9")), lower=None) is None


def test_range_with_equal_bounds_is_an_equation():
    assert sorted(ng.diophantine_solutions([3, 5], ng.Between(15, 15))) == [(0, 3), (5, 0)]


@pytest.mark.parametrize(
    ("bound", "error_type"),
    [
        (1.5, TypeError),
        (float("inf"), TypeError),
        (float("nan"), TypeError),
        ("1", TypeError),
        (None, TypeError),
        (Decimal("NaN"), ValueError),
        (Decimal("sNaN"), ValueError),
        (Decimal("Infinity"), ValueError),
    ],
)
def test_range_bound_must_be_exact_and_finite(bound, error_type):
    for argument_name, create_range in (
        ("low", ng.AtLeast),
        ("high", ng.AtMost),
        ("low", lambda low: ng.Between(low, 9)),
        ("high", lambda high: ng.Between(0, high)),
    ):
        with pytest.raises(error_type, match=rf"^{argument_name}\b"):
            create_range(bound)


@pytest.mark.parametrize(("low", "high"), [(2, 1), (Decimal("0.34"), Fraction(1, 3))])
def test_range_bounds_must_be_ordered(low, high):
    with pytest.raises(ValueError, match=r"^(low|high)\b"):
        ng.Between(low, high)


@pytest.mark.parametrize("target", RANGES)
def test_range_is_rejected_where_a_number_is_required(target):
    for argument_name, call in (
        ("target", lambda: ng.diophantine_nearest([3, 5], target)),
        ("target", lambda: ng.diophantine_general([3, 5], target)),
        ("target", lambda: ng.diophantine_general([[3, 5], [1, 1]], [8, target])),
        ("target", lambda: ng.diophantine_minimal_solutions([3, 5], target)),
        ("coefficients", lambda: ng.diophantine_solve([3, target], 8)),
        ("lower", lambda: ng.diophantine_solve([3, 5], 8, lower=target)),
        ("upper", lambda: ng.diophantine_solve([3, 5], 8, upper=[1, target])),
        ("costs", lambda: ng.diophantine_minimize([3, 5], 8, costs=target)),
        ("max_pieces", lambda: ng.diophantine_solve([3, 5], 8, max_pieces=target)),
    ):
        with pytest.raises(TypeError, match=rf"^{argument_name}\b"):
            call()


def test_congruence_is_an_immutable_value():
    target = ng.Congruent(Fraction(-1, 4), Decimal("0.5"))
    assert {target, pickle.loads(pickle.dumps(target))} == {target}
    assert repr(target) == "Congruent(Fraction(-1, 4), Decimal('0.5'))"
    assert (Decimal("1.25") in target, 1 in target) == (True, False)
    with pytest.raises(AttributeError):
        target.modulus = 1


def test_invalid_congruence_arguments():
    for modulus in (0, -3, Decimal("NaN")):
        with pytest.raises(ValueError, match=r"^modulus\b"):
            ng.Congruent(1, modulus)
    with pytest.raises(TypeError, match=r"^remainder\b"):
        ng.Congruent(0.5, 2)
    with pytest.raises(TypeError, match=r"^coefficients\[1\]"):
        ng.diophantine_solve([3, 0.5], ng.Congruent(1, 2))


def test_congruence_is_rejected_where_a_number_is_required():
    target = ng.Congruent(1, 2)
    for function in (ng.diophantine_nearest, ng.diophantine_minimal_solutions):
        with pytest.raises(TypeError, match=r"^target\b.*Congruent"):
            function([3, 5], target)
    with pytest.raises(TypeError, match=r"^target\[1\]"):
        ng.diophantine_minimal_solutions([[3], [5]], [3, target])
