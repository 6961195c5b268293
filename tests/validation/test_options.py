import numpy as np
import pytest

from numgames.validation.options import read_choice, read_flag

SIDES = ("either", "above", "below")


@pytest.mark.parametrize("convert", [bool, int, np.bool, np.int8])
@pytest.mark.parametrize("expected", [False, True])
def test_flag_accepts_booleans_and_binary_integers(convert, expected):
    assert read_flag(convert(expected), "leftover") is expected


@pytest.mark.parametrize("value", ["False", None, 1.0, [], np.array([True]), np.ma.masked])
def test_flag_rejects_other_types(value):
    with pytest.raises(TypeError, match=r"^leftover must be True or False, not "):
        read_flag(value, "leftover")


@pytest.mark.parametrize("value", [-1, 2])
def test_flag_rejects_other_integers(value):
    with pytest.raises(ValueError, match=rf"^leftover must be True or False, not {value}$"):
        read_flag(value, "leftover")


def test_choice_returns_a_plain_string():
    assert read_choice(np.str_("above"), "side", SIDES) is SIDES[1]


@pytest.mark.parametrize(
    ("value", "error_type", "description"),
    [
        ("up", ValueError, '"up"'),
        ("x" * 1000, ValueError, f'"{"x" * 40}..."'),
        (None, TypeError, "NoneType"),
        (np.array(SIDES), TypeError, "numpy.ndarray"),
    ],
)
def test_choice_error_lists_the_choices(value, error_type, description):
    with pytest.raises(error_type) as raised:
        read_choice(value, "side", SIDES)
    assert str(raised.value) == f'side must be "either", "above" or "below", not {description}'
