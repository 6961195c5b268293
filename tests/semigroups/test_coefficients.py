import pytest

from numgames import ReachableSet, frobenius_number
from numgames.runtime.budget import Budget
from numgames.semigroups.coefficients import deduplicate_residues


def test_deduplication_keeps_the_minimum_of_each_residue():
    assert deduplicate_residues([20, 15, 6, 12, 9, 26, 6], Budget(None)) == [6, 9, 20]


@pytest.mark.parametrize("function", [frobenius_number, ReachableSet])
@pytest.mark.parametrize(
    ("error", "message", "arguments"),
    [
        (TypeError, "the only positional argument", (6, 9, 20)),
        (ValueError, "^coefficients must not be empty", ([],)),
        (ValueError, r"^coefficients\[1\] must be at least 1, not 0", ([3, 0],)),
    ],
)
def test_invalid_coefficients(function, error, message, arguments):
    with pytest.raises(error, match=message):
        function(*arguments)
