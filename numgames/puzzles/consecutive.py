"""Sums of consecutive integers.

``length`` terms from ``first``, a run, sum to ``n`` if ``length * (2*first + length - 1) == 2*n``.
The two factors differ in parity. So for ``n != 0``, each odd divisor ``d`` gives two runs, of
lengths ``d`` and ``2*|n| / d``. For ``n > 0``, only the shorter of the two has all terms positive.
The divisor 1 gives the run of one term.
"""

from collections.abc import Iterator
from math import isqrt, prod
from typing import Any, SupportsIndex

from numgames.arithmetic.factoring import compute_factorization, iter_divisors
from numgames.runtime.budget import DEFAULT_MAX_WORK, Budget
from numgames.runtime.costs import estimate_product_work
from numgames.runtime.iterators import create_result_iterator
from numgames.validation.integers import read_budget, read_integer

_LIMIT_HINT = "use is_consecutive_sum, which needs no factoring"
_WORK_PER_DIVISOR = 40
_WORK_PER_TRIAL_DIVISION = 3


def is_consecutive_sum(n: SupportsIndex) -> bool:
    """Return whether ``n`` is the sum of two or more consecutive positive integers.

    That holds for every ``n >= 3`` that is not a power of two. Time is linear in the number of
    digits, and no factoring is needed.

    :param n: An integer of any size or sign: an ``int``, or an object with ``__index__``, such as
        a NumPy integer.
    :returns: ``True`` if such a sum exists. ``False`` for powers of two, zero and negative ``n``.
    :raises TypeError: if ``n`` is not an integer. A ``float`` is rejected even if it is integral.

    >>> is_consecutive_sum(9)  # 4 + 5
    True
    >>> is_consecutive_sum(8), is_consecutive_sum(2**1000 + 1)
    (False, True)
    """
    value = n if type(n) is int else read_integer(n, "n")
    return value > 2 and value.bit_count() > 1


def _parse_arguments(n: Any, lower: Any, min_length: Any) -> tuple[int, int | None, int]:
    n, min_length = read_integer(n, "n"), read_integer(min_length, "min_length", 1)
    if lower is not None:
        return n, read_integer(lower, "lower"), min_length
    if n == 0:
        raise ValueError("lower must not be None if n is 0: infinitely many runs sum to 0")
    return n, None, min_length


def _is_below_min_sum(n: int, lower: int | None, min_length: int, budget: Budget) -> bool:
    """Return whether every run that satisfies ``lower`` and ``min_length`` sums to above ``n``."""
    if lower is None:
        return False
    length = min_length if min_length > -lower else -lower  # the minimum has every negative term
    budget.charge_work(estimate_product_work(length.bit_length(), (lower + length).bit_length()))
    return length * (2 * lower + length - 1) > 2 * n


def _factor_lengths(n: int, budget: Budget) -> dict[int, int]:
    """Return exponents by factor, such that the divisors are the lengths of the runs of ``n``.

    A length is odd or contains the full power of two in ``2*|n|``, so that power is one factor.
    """
    exponents = compute_factorization(abs(n), budget)
    exponents[2 << exponents.pop(2, 0)] = 1
    return exponents


def _iter_runs(
    n: int, lower: int | None, min_length: int, exponents: dict[int, int], budget: Budget
) -> Iterator[tuple[range]]:
    for length in iter_divisors(exponents, budget):
        length_bits = length.bit_length()
        quotient_bits = max(n.bit_length() - length_bits, 0)
        budget.charge_work(_WORK_PER_DIVISOR + estimate_product_work(length_bits, quotient_bits))
        if length < min_length:
            continue
        first = (2 * n // length - length + 1) // 2
        if lower is None or first >= lower:
            yield (range(first, first + length),)
        elif length > -lower:  # the sum of a run from lower now increases with its length
            return


def _count_lengths(max_length: int, twice_n: int, exponents: dict[int, int], budget: Budget) -> int:
    """Return the number of lengths up to ``max_length``. They form pairs of product ``twice_n``."""
    pair_count = prod([exponent + 1 for exponent in exponents.values()]) // 2
    bit_length = twice_n.bit_length()
    budget.charge_work(estimate_product_work(bit_length, bit_length))
    root = isqrt(twice_n)
    if max_length > root:
        max_cofactor = (twice_n - 1) // max_length
        return 2 * pair_count - _count_lengths(max_cofactor, twice_n, exponents, budget)
    # Use trial division above max_length or divisor enumeration up to it, whichever is shorter.
    if root - max_length < min(max_length, pair_count):
        division_work = estimate_product_work(bit_length // 2, bit_length // 2)
        trial_work = _WORK_PER_TRIAL_DIVISION + division_work
        budget.charge_work((root - max_length) * trial_work)
        candidates = budget.iter_with_polling(range(max_length + 1, root + 1), trial_work)
        divisors = (d for d in candidates if twice_n % d == 0)
        return pair_count - sum((d + twice_n // d) % 2 for d in divisors)
    lengths, length_count = iter_divisors(exponents, budget), 0
    while (length := next(lengths)) <= max_length:  # twice_n is a length, and exceeds max_length
        budget.charge_work(_WORK_PER_DIVISOR + estimate_product_work(length.bit_length(), 0))
        length_count += 1
    return length_count


def consecutive_sums(
    n: SupportsIndex,
    *,
    lower: SupportsIndex | None = 1,
    min_length: SupportsIndex = 2,
    max_work: SupportsIndex | None = DEFAULT_MAX_WORK,
) -> Iterator[range]:
    """Iterate over the runs of consecutive integers that sum to ``n``.

    The call factors ``n``, as :func:`consecutive_sum_count` does. Each run then takes one division,
    including those skipped for ``min_length``, and memory grows with their number.

    :param n: The sum: an integer of any sign.
    :param lower: The minimum term, as an integer, or ``None`` for no bound.
    :param min_length: The minimum number of terms, as a positive integer.
    :param max_work: The work limit of the call and of each ``next``: a non-negative integer, or
        ``None`` for no limit.
    :returns: A lazy iterator of ranges, shortest first. ``len(run)`` overflows above
        ``sys.maxsize`` terms; ``run.stop - run.start`` does not.
    :raises TypeError: if an argument is not an integer.
    :raises ValueError: if ``min_length`` is below 1, or if ``n`` is 0 and ``lower`` is ``None``,
        which has infinitely many runs.
    :raises TooHardError: if the call, or one ``next``, would exceed ``max_work``.

    >>> list(consecutive_sums(15))
    [range(7, 9), range(4, 7), range(1, 6)]
    >>> list(consecutive_sums(2, lower=None, min_length=1))
    [range(2, 3), range(-1, 3)]
    """
    n, lower, min_length = _parse_arguments(n, lower, min_length)
    budget = read_budget(max_work, _LIMIT_HINT)
    if _is_below_min_sum(n, lower, min_length, budget):
        return create_result_iterator((), budget)
    if n == 0 and lower is not None:
        radii = range(min_length // 2, 1 - lower)
        return create_result_iterator(((range(-radius, radius + 1),) for radius in radii), budget)
    exponents = _factor_lengths(n, budget)
    return create_result_iterator(_iter_runs(n, lower, min_length, exponents, budget), budget)


def consecutive_sum_count(
    n: SupportsIndex,
    *,
    lower: SupportsIndex | None = 1,
    min_length: SupportsIndex = 2,
    max_work: SupportsIndex | None = DEFAULT_MAX_WORK,
) -> int:
    """Return the number of runs of consecutive integers that sum to ``n``.

    The call factors ``n``, in time that depends on its second largest prime factor: milliseconds
    below ``2**64``. See :ref:`primality` for larger ``n``. A large ``min_length`` or ``lower`` adds
    one step for each divisor that it excludes.

    :param n: The sum: an integer of any sign.
    :param lower: The minimum term, as an integer, or ``None`` for no bound.
    :param min_length: The minimum number of terms, as a positive integer.
    :param max_work: The work limit, as a non-negative integer, or ``None`` for no limit.
    :returns: The number of ranges that :func:`consecutive_sums` yields.
    :raises TypeError: if an argument is not an integer.
    :raises ValueError: if ``min_length`` is below 1, or if ``n`` is 0 and ``lower`` is ``None``,
        which has infinitely many runs.
    :raises TooHardError: if the call would exceed ``max_work``.

    >>> consecutive_sum_count(15), consecutive_sum_count(15, lower=None)
    (3, 7)
    """
    n, lower, min_length = _parse_arguments(n, lower, min_length)
    budget = read_budget(max_work, _LIMIT_HINT)
    if lower == 1 and min_length <= 2 and n > 0:
        exponents = compute_factorization(n, budget)
        odd_divisor_count = prod([power + 1 for prime, power in exponents.items() if prime != 2])
        return odd_divisor_count - (min_length - 1)
    if _is_below_min_sum(n, lower, min_length, budget):
        return 0
    if n == 0 and lower is not None:
        return 1 - lower - min_length // 2
    max_length = twice_n = 2 * abs(n)
    if lower is not None:
        # first >= lower if and only if length**2 - root_sum * length - 2*n <= 0.
        bit_length = max(2 * lower.bit_length(), twice_n.bit_length())
        budget.charge_work(estimate_product_work(bit_length, bit_length))
        root_sum = 1 - 2 * lower
        root_distance = isqrt(root_sum * root_sum + 8 * n)
        min_length = max(min_length, (root_sum - root_distance + 1) // 2)
        max_length = (root_sum + root_distance) // 2
    exponents = _factor_lengths(n, budget)
    excluded_count = _count_lengths(min_length - 1, twice_n, exponents, budget)
    return max(_count_lengths(max_length, twice_n, exponents, budget) - excluded_count, 0)
