"""Validation and presolve of the coefficients that generate a semigroup."""

from typing import Any

from numgames.errors import format_integer
from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_product_work
from numgames.validation.integers import read_integer
from numgames.validation.iterables import read_sequence

LIMIT_HINT = "test single amounts with diophantine_reachable"


def parse_coefficients(
    coefficients: Any, extra_arguments: tuple[object, ...], budget: Budget
) -> list[int]:
    """Return ``coefficients`` as one or more positive integers; reject ``extra_arguments``."""
    if extra_arguments:
        raise TypeError(
            "coefficients must be one iterable, and the only positional argument: "
            "write ([6, 9, 20]), not (6, 9, 20)"
        )
    values = read_sequence(coefficients, "coefficients", budget)
    if not values:
        raise ValueError("coefficients must not be empty")
    return [read_integer(value, f"coefficients[{index}]", 1) for index, value in enumerate(values)]


def create_common_factor_error(common_factor: int) -> ValueError:
    """Return the error for a query that requires a finite number of gaps."""
    return ValueError(
        f"coefficients share the factor {format_integer(common_factor)}, so infinitely many "
        "amounts are unreachable; divide them by it"
    )


def deduplicate_residues(generators: list[int], budget: Budget) -> list[int]:
    """Return, ascending, the minimum generator of each residue modulo the multiplicity.

    Any other generator is one of these plus a multiple of the multiplicity, so it is redundant.
    """
    ascending = sorted(generators)
    multiplicity = ascending[0]
    division_work = estimate_product_work(multiplicity.bit_length(), ascending[-1].bit_length())
    budget.charge_work(len(ascending) * division_work)
    by_residue = {generator % multiplicity: generator for generator in reversed(ascending)}
    return sorted(by_residue.values())
