"""Validation of boolean flags and string options."""

from collections.abc import Sequence
from typing import Any

from numgames.errors import create_type_error, format_integer
from numgames.validation.integers import try_read_integer

_MAX_SHOWN_CHARACTERS = 40


def read_flag(value: Any, name: str) -> bool:
    """Return ``value`` as a ``bool``. Python's and NumPy's booleans, 0 and 1 are valid."""
    integer = try_read_integer(value)
    if integer is None:
        raise create_type_error(name, "True or False", value)
    if integer not in (0, 1):
        raise ValueError(f"{name} must be True or False, not {format_integer(integer)}")
    return integer == 1


def read_choice[Choice: str](value: Any, name: str, choices: Sequence[Choice]) -> Choice:
    """Return the element of ``choices`` that equals ``value``. There are at least two choices."""
    if isinstance(value, str) and value in choices:
        return choices[choices.index(value)]
    *leading, last = [f'"{choice}"' for choice in choices]
    expected = f"{', '.join(leading)} or {last}"
    if not isinstance(value, str):
        raise create_type_error(name, expected, value)
    ellipsis = "..." if len(value) > _MAX_SHOWN_CHARACTERS else ""
    raise ValueError(f'{name} must be {expected}, not "{value[:_MAX_SHOWN_CHARACTERS]}{ellipsis}"')
