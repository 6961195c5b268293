"""The Frobenius number ``F``.

If ``d`` divides all generators except ``c``, then ``F = d * F' + (d - 1) * c``, where ``F'`` is the
Frobenius number with those generators divided by ``d`` (Brauer and Shockley). This reduction alone
solves two generators. Three use Rodseth's algorithm, and more use the Apery set.
"""

from collections.abc import Iterable
from itertools import accumulate
from math import gcd
from typing import Never, SupportsIndex

from numgames.arithmetic.euclid import compute_gcd
from numgames.runtime.budget import DEFAULT_MAX_WORK, Budget
from numgames.runtime.costs import estimate_product_work
from numgames.semigroups.apery import compute_max_apery_element
from numgames.semigroups.coefficients import (
    LIMIT_HINT,
    create_common_factor_error,
    deduplicate_residues,
    parse_coefficients,
)
from numgames.semigroups.rodseth import compute_frobenius_of_triple
from numgames.validation.integers import read_budget


def _find_max_leave_one_out_gcd(generators: list[int], budget: Budget) -> tuple[int, int]:
    """Return the maximum gcd of all generators except one, and the excluded generator."""
    bit_length = generators[-1].bit_length()
    budget.charge_work(len(generators) * estimate_product_work(bit_length, bit_length))
    prefix_gcds = accumulate(generators[:-1], gcd, initial=0)
    suffix_gcds = list(accumulate(reversed(generators[1:]), gcd, initial=0))
    return max(zip(map(gcd, prefix_gcds, reversed(suffix_gcds)), generators))


def frobenius_number(
    coefficients: Iterable[SupportsIndex],
    *_: Never,
    max_work: SupportsIndex | None = DEFAULT_MAX_WORK,
) -> int:
    """Return the largest integer that is not a non-negative combination of ``coefficients``.

    For up to nine coefficients, time usually depends on their digits, not on their values. For
    more, it grows with the smallest coefficient or steeply with their number: see :doc:`limits`.

    :param coefficients: One or more positive integers with gcd 1, in any order: a list, tuple,
        set, range, iterator, array or column. Duplicates are allowed.
    :param max_work: The work limit, as a non-negative integer, or ``None`` for no limit.
    :returns: The Frobenius number, or -1 if every non-negative integer is reachable.
    :raises TypeError: if ``coefficients`` is not an iterable of integers.
    :raises ValueError: if ``coefficients`` is empty, has a value below 1, or has a gcd above 1.
    :raises TooHardError: if the call would exceed ``max_work``.

    >>> frobenius_number([6, 9, 20])
    43
    """
    budget = read_budget(max_work, LIMIT_HINT)
    generators = parse_coefficients(coefficients, _, budget)
    if (common_factor := compute_gcd(generators, budget)) > 1:
        raise create_common_factor_error(common_factor)
    # Invariant: the result is scale * F(generators) + offset.
    scale, offset = 1, 0
    while (generators := deduplicate_residues(generators, budget))[0] > 1:
        factor, excluded = _find_max_leave_one_out_gcd(generators, budget)
        if factor == 1:
            if len(generators) == 3:
                a, b, c = generators
                return scale * compute_frobenius_of_triple(a, b, c, budget) + offset
            return scale * (compute_max_apery_element(generators, budget) - generators[0]) + offset
        bit_length = scale.bit_length() + generators[-1].bit_length()
        product_work = estimate_product_work(factor.bit_length(), bit_length)
        budget.charge_work((len(generators) + 3) * product_work)
        scale, offset = scale * factor, offset + scale * (factor - 1) * excluded
        generators = [value if value == excluded else value // factor for value in generators]
    return offset - scale  # F = -1 if 1 is a generator
