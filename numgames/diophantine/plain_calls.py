"""Recognizing the calls whose arguments a single-row algorithm can take as they are.

Such a call needs no conversion, and no budget either: its ``max_work`` covers the most that the
algorithm can use, and no ``SolveContext`` observes it. Any other call, valid or not, is parsed, and
then reaches the same algorithms through ``drivers/single_row/``, with the same result.
"""

from typing import Any

from numgames.runtime.budget import ACTIVE_MONITORS

FREE = sentinel("FREE")  # any coefficients and target, and no bounds
UNBOUNDED = sentinel("UNBOUNDED")  # positive coefficients, target >= 0, and x >= 0
BINARY = sentinel("BINARY")  # the same with x <= 1

_MAX_WORK_PER_VARIABLE = 1000  # of parsing and any single-row algorithm together
_get_active_monitors = ACTIVE_MONITORS.get


def classify_plain_call(
    coefficients: Any, target: Any, lower: Any, upper: Any, max_work: Any
) -> FREE | UNBOUNDED | BINARY | None:
    """Return the domain of the variables if all arguments are plain integers, or else ``None``."""
    if (
        type(target) is not int
        or (type(coefficients) is not list and type(coefficients) is not tuple)
        or not coefficients
        or _get_active_monitors()
    ):
        return None
    if max_work is not None and (
        type(max_work) is not int or max_work < _MAX_WORK_PER_VARIABLE * len(coefficients)
    ):
        return None
    # These loops are faster than any combination of map, set and min.
    if lower is None:
        for coefficient in coefficients:
            if type(coefficient) is not int:
                return None
        return FREE if upper is None else None
    if type(lower) is not int or lower != 0 or target < 0:
        return None
    if upper is not None and (type(upper) is not int or upper != 1):
        return None
    for coefficient in coefficients:
        if type(coefficient) is not int or coefficient <= 0:
            return None
    return UNBOUNDED if upper is None else BINARY
