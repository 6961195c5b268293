"""Counting the solutions of one equation as a coefficient of its generating function.

The count is the coefficient of ``z**rhs`` in the product, over the variables, of
``(1 - z**(c * (upper + 1))) / (1 - z**c)``, for coefficient ``c`` and upper bound ``upper``.
"""

from collections import Counter
from math import comb, isqrt
from operator import add

from numgames.diophantine.model.search import CountTask
from numgames.diophantine.subsolvers.counting.equations import Equations
from numgames.diophantine.subsolvers.counting.waves import (
    GeneratingFunction,
    WaveSum,
    list_divisors,
)
from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_integer_bytes, estimate_product_work
from numgames.runtime.streams import Task

_PASS_OVERHEAD_ENTRIES = 20  # the fixed work of a pass over a list, in list entries
_MONOMIAL_WORK = 2
_MONOMIAL_BYTES = 250


def count_by_halving(equations: Equations, budget: Budget) -> CountTask:
    """Count in one round per bit of ``rhs`` (Bostan and Mori). No upper bound may be binding."""
    (row,), (rhs,), _ = equations
    # The numerator's degree starts near sum(row), and falls to the sum of the odd parts of row.
    max_length = min(2 * sum(row), rhs) + 1
    final_length = min(sum([c // (c & -c) for c in row]), max_length)
    round_count = rhs.bit_length()
    bits = len(row) * round_count
    entry_count = len(row) * (max_length + round_count * (final_length + _PASS_OVERHEAD_ENTRIES))
    entry_work = estimate_product_work(bits, 0)
    yield from budget.wait_and_charge(
        entry_count * entry_work // 2, 3 * max_length * estimate_integer_bytes(bits)
    )
    # Multiplying numerator and denominator by 1 + z**c for each odd c leaves only even powers in
    # the denominator. Then only the numerator's terms with the parity of rhs contribute, and all
    # exponents can be halved.
    numerator = [1]
    while rhs and numerator:
        budget.poll_monitors()
        row = [c for c in row if c <= rhs]
        for c in budget.iter_with_polling(row, max_length * entry_work):
            if c & 1:
                product = numerator + [0] * min(c, rhs + 1 - len(numerator))
                product[c:] = map(add, product[c:], numerator)
                numerator = product
        numerator = numerator[rhs & 1 :: 2]
        row, rhs = [c if c & 1 else c >> 1 for c in row], rhs >> 1
    return numerator[0] if numerator else 0


def _build_rational_function(
    equations: Equations, budget: Budget
) -> Task[tuple[dict[int, int], list[int]]]:
    """Return the numerator's weights by exponent, and each ``c`` of a denominator ``1 - z**c``."""
    (row,), (rhs,), upper_bounds = equations
    terms = sorted(zip(row, upper_bounds), reverse=True)
    bits = rhs.bit_length() + len(terms)
    monomial_work = _MONOMIAL_WORK + estimate_product_work(bits, 0)
    numerator, factor_degrees = {0: 1}, []
    for c, upper in terms:
        # For a large c and a small upper bound, the expanded polynomial is cheaper than a quotient.
        if c > upper * len(numerator) and c > terms[-1][0]:
            term_count, step, last_sign = upper + 1, c, 1
        else:
            term_count, step, last_sign = 2, c * (upper + 1), -1
            factor_degrees.append(c)
        monomial_count = term_count * len(numerator)
        yield from budget.wait_and_charge(
            monomial_count * monomial_work, monomial_count * (_MONOMIAL_BYTES + bits // 2)
        )
        product: dict[int, int] = {}
        shifts = range(0, term_count * step, step)
        for shift in budget.iter_with_polling(shifts, len(numerator) * monomial_work):
            sign = last_sign if shift else 1
            for exponent, weight in budget.iter_with_polling(numerator.items(), monomial_work):
                if (exponent := exponent + shift) <= rhs:
                    product[exponent] = product.get(exponent, 0) + sign * weight
        numerator = product
    return numerator, factor_degrees


def count_by_waves(equations: Equations, budget: Budget) -> CountTask:
    """Count by Sylvester waves, in time that grows with the coefficients and not with ``rhs``.

    A coefficient of the series is minus the sum of residues at roots of unity, which are the waves.
    """
    (rhs,) = equations.rhs
    numerator, factor_degrees = yield from _build_rational_function(equations, budget)
    distinct_degrees = set(factor_degrees)
    if len(distinct_degrees) == 1:
        # The coefficient of z**(c * n) in 1 / (1 - z**c)**(k + 1) is comb(n + k, k).
        c, k = factor_degrees[0], len(factor_degrees) - 1
        bits = k * (rhs // (k + 1) + k).bit_length()
        binomial_work = k + estimate_product_work(bits, bits // 4)
        yield from budget.wait_and_charge(len(numerator) * binomial_work)
        items = budget.iter_with_polling(numerator.items(), binomial_work)
        terms = ((weight, *divmod(rhs - exponent, c)) for exponent, weight in items)
        return sum(weight * comb(n + k, k) for weight, n, remainder in terms if not remainder)
    # This estimate is below the work of the waves, and above the work of listing their periods.
    yield sum(distinct_degrees) * len(distinct_degrees)
    periods = sorted({period for c in distinct_degrees for period in list_divisors(c)})
    budget.charge_work(sum(map(isqrt, distinct_degrees)) + len(periods) * len(factor_degrees))
    items = budget.iter_with_polling(numerator.items(), _MONOMIAL_WORK)
    monomials = [(-weight, exponent - rhs, exponent - rhs) for exponent, weight in items]
    function = GeneratingFunction(monomials, 1, factor_degrees, factor_degrees)
    wave_sum = WaveSum(budget)
    yield from wave_sum.add_waves(periods, function, -1)
    return wave_sum.get_count()


def count_by_recurrence(equations: Equations, budget: Budget) -> CountTask:
    """Count by the logarithmic derivative, in which repeated factors take no extra work."""
    (row,), (rhs,), upper_bounds = equations
    yield rhs  # a lower bound on the work
    multiplicities = Counter(row)  # of the factor 1 / (1 - z**d), by d
    multiplicities.subtract(c * (upper + 1) for c, upper in zip(row, upper_bounds))
    factors = [(d, d * power) for d, power in multiplicities.items() if power and d <= rhs]
    bits = sum(map(int.bit_length, upper_bounds))
    work = rhs * (len(factors) + 1) * (1 + estimate_product_work(bits, 0))
    yield from budget.wait_and_charge(
        work, sum(d for d, _ in factors) * estimate_integer_bytes(bits)
    )
    # n * count(n) is the sum, over the factors, of weight * (count(n - d) + count(n - 2*d) + ...).
    # Invariant: residue_sums[r] of a factor is the sum of count(k) for k < n with k % d == r.
    accumulators = [(d, weight, [0] * d) for d, weight in factors]
    count = 1
    for n in budget.iter_with_polling(range(1, rhs + 1), work // (rhs + 1)):
        total = 0
        for d, weight, residue_sums in accumulators:
            residue_sums[(n - 1) % d] += count
            total += weight * residue_sums[n % d]
        count = total // n
    return count
