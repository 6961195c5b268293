"""Sylvester waves: the contribution to a count from the roots of unity of one order.

Both power series and cones reduce to a Laurent coefficient, at ``t = 0``, of

    w**phase * exp(exponent * t) / prod(1 - w**factor_phase * exp(factor_exponent * t))

summed over the primitive roots of unity ``w`` of some order, the period. A factor has a pole if the
period divides its phase. Apart from the poles themselves, the product of those factors is a power
series that does not depend on ``w`` (the Todd series).

No root is computed. A function ``h(w)`` is stored as a vector of integer traces: for each phase,
the sum of ``w**phase * h(w)``. For ``h = 1`` these are the Ramanujan sums. Multiplication by
``w**k`` rotates the vector, so division by ``1 - w**k`` is a prefix sum. That determines the result
up to a constant on each cycle of the rotation, and the correct constant makes the cycle sum to 0.

A wave is rational, but the count is an integer. So each wave is rounded down to ``_FRACTION_BITS``
fractional bits, and the total is rounded to the nearest integer. That is exact for fewer than
``2**(_FRACTION_BITS - 1)`` waves, far more than any machine can add.
"""

from collections.abc import Iterator
from math import factorial, gcd, isqrt, prod
from operator import mul, neg, sub
from typing import NamedTuple

from numgames.arithmetic.vectors import add_scaled, get_max_bit_length
from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_integer_bytes, estimate_product_work

_FRACTION_BITS = 128
_WAVE_WORK = 90
_PASS_WORK = 12  # the fixed work of one pass over a vector
_PASSES_PER_DIVISION = 5  # to divide one derivative, in addition to one pass per lower derivative
_WORK_DOUBLING_BITS = 2000  # entries of this bit length double the work of a pass
_TERM_WORK = 3
_MIN_POLLED_PERIOD = 200  # entries; a shorter pass over a vector is not worth a poll
_POLE_PAIRS_PER_PRODUCT = 8  # the Todd series takes one full-size product per this many pole pairs


class GeneratingFunction(NamedTuple):
    """A sum of monomials, divided by ``divisor`` and by a product of factors.

    A monomial is ``weight * w**phase * exp(exponent * t)``; the first has the longest exponent.
    Factor ``i`` is ``1 - w**factor_phases[i] * exp(factor_exponents[i] * t)``; no exponent is 0.
    """

    numerator: list[tuple[int, int, int]]  # (weight, phase, exponent)
    divisor: int
    factor_phases: list[int]
    factor_exponents: list[int]


def list_divisors(number: int) -> list[int]:
    """Return the divisors in ascending order, in less time than a wave of period ``number``."""
    divisors = [divisor for divisor in range(1, isqrt(number) + 1) if not number % divisor]
    return divisors + [number // divisor for divisor in divisors[::-1] if divisor**2 < number]


def _subtract_cycle_means(traces: list[int], cycle_count: int) -> list[int]:
    """Subtract from each entry the mean of the entries congruent in index mod ``cycle_count``."""
    cycle_length = len(traces) // cycle_count
    means = [sum(traces[start::cycle_count]) // cycle_length for start in range(cycle_count)]
    return list(map(sub, traces, means * cycle_length))


def _divide_by_factor(
    derivatives: list[list[int]], phase: int, exponent: int, budget: Budget
) -> list[list[int]]:
    """Divide a function, given by its derivatives at 0, by ``exp(-exponent * t) - w**phase``."""
    period = len(derivatives[0])
    cycle_count, wrapped_phase = gcd(phase, period), phase - period
    quotient: list[list[int]] = []
    cycle_length, is_monitored = period // cycle_count, budget.is_monitored
    starts, steps = range(cycle_count), range(cycle_length)
    for order, traces in enumerate(derivatives):
        multiplier = -1
        for k in range(order):  # Leibniz's rule
            multiplier = multiplier * -exponent * (order - k) // (k + 1)
            traces = add_scaled(traces, multiplier, quotient[~k])
            if is_monitored and period >= _MIN_POLLED_PERIOD:
                budget.poll_monitors()
        for index in budget.iter_with_polling(starts, cycle_length) if is_monitored else starts:
            prefix_sum = 0
            for _ in budget.iter_with_polling(steps) if is_monitored else steps:
                traces[index], prefix_sum = prefix_sum, prefix_sum - traces[index]
                index += phase if index < 0 else wrapped_phase  # negative indices wrap around
        if is_monitored and (order + 1) ** 2 * period >= _MIN_POLLED_PERIOD:
            budget.poll_monitors()
        quotient.append(_subtract_cycle_means(traces, cycle_count))
    return quotient


def _estimate_wave_resources(
    periods: list[int], pole_counts: list[int], function: GeneratingFunction
) -> tuple[int, int]:
    """Return the total work and the peak bytes of the waves of ``function`` for ``periods``."""
    monomial_count = len(function.numerator)
    factor_bits = get_max_bit_length(function.factor_exponents)
    exponent_bits = function.numerator[0][2].bit_length()
    work = memory_bytes = 0
    for period, pole_count in zip(periods, pole_counts):
        regular_count = len(function.factor_phases) - pole_count
        bits = pole_count * (factor_bits + pole_count.bit_length())
        bits += regular_count * period.bit_length()
        pass_count = regular_count * (pole_count + 1) * (pole_count + _PASSES_PER_DIVISION) // 2
        pass_work = _PASS_WORK + period * (_WORK_DOUBLING_BITS + bits) // (2 * _WORK_DOUBLING_BITS)
        work += _WAVE_WORK + pass_count * pass_work + monomial_count * _TERM_WORK
        wave_bytes = 3 * (pole_count + 1) * period * estimate_integer_bytes(bits)
        memory_bytes = max(memory_bytes, wave_bytes)
        if pole_count:
            value_bits = bits + pole_count * exponent_bits
            term_work = _TERM_WORK + estimate_product_work(value_bits, exponent_bits)
            horner_work = pole_count * monomial_count * term_work
            product_work = pole_count * estimate_product_work(bits, bits)
            todd_work = pole_count * (_PASS_WORK + product_work // _POLE_PAIRS_PER_PRODUCT)
            work += horner_work + todd_work + estimate_product_work(value_bits, bits)
    return work, memory_bytes


class WaveSum:
    """The running total of the waves of one count, their work, and the constants they share."""

    def __init__(self, budget: Budget) -> None:
        self.work_used = 0
        self._budget = budget
        self._total = 0
        self._logarithm_series: dict[int, tuple[int, list[int]]] = {}
        self._ramanujan_sums = {1: [1]}

    def get_count(self) -> int:
        """Return the integer nearest to the total."""
        return (self._total + (1 << _FRACTION_BITS - 1)) >> _FRACTION_BITS

    def add_waves(
        self, periods: list[int], function: GeneratingFunction, power: int
    ) -> Iterator[int]:
        """Add the waves of ``periods`` for the coefficient of ``t**power`` in ``function``."""
        _, _, phases, exponents = function
        poles_by_period = [
            [exponent for phase, exponent in zip(phases, exponents) if not phase % period]
            for period in periods
        ]
        pole_counts = list(map(len, poles_by_period))
        work, memory_bytes = _estimate_wave_resources(periods, pole_counts, function)
        yield from self._budget.wait_and_charge(work, memory_bytes)
        self.work_used += work
        for period, poles in zip(periods, poles_by_period):
            self._budget.poll_monitors()
            self._total += self._compute_wave(period, function, poles, len(poles) + power)

    def _compute_wave(
        self, period: int, function: GeneratingFunction, pole_exponents: list[int], degree: int
    ) -> int:
        """Return a wave in fixed point: the coefficient of ``t**degree`` with the poles removed."""
        numerator, divisor, factor_phases, factor_exponents = function
        # Substitute 2 * t for t. A factor with exponent e becomes exp(2 * e * t) times the divisor
        # of _divide_by_factor or, at a pole, -2 * exp(e * t) * sinh(e * t). The exponentials move
        # to the numerator.
        exponent_shift = 2 * sum(factor_exponents) - sum(pole_exponents)
        todd = self._compute_todd_derivatives(pole_exponents, degree) if degree else [1]
        # Each regular factor, and each order of derivative, divides by period at most once.
        scale = period ** (len(factor_exponents) - len(pole_exponents) + degree)
        if period == 1:
            derivatives = [[derivative] for derivative in todd]
        else:
            traces = self._get_ramanujan_sums(period)
            multipliers = [scale * derivative for derivative in todd]
            polled = self._budget.iter_with_polling(multipliers, period)
            derivatives = [[multiplier * x for x in traces] for multiplier in polled]
        for phase, exponent in zip(factor_phases, factor_exponents):
            if phase % period:
                derivatives = _divide_by_factor(
                    derivatives, phase % period, 2 * exponent, self._budget
                )
        total = 0
        for weight, phase, exponent in self._budget.iter_with_polling(numerator, (degree + 2) ** 2):
            index, x = phase % period, 2 * exponent - exponent_shift
            value, binomial = 0, 1
            for order, traces in enumerate(derivatives):  # Leibniz's rule, in Horner form
                value = value * x + binomial * traces[index]
                binomial = binomial * (degree - order) // (order + 1)
            total += weight * value
        pole_product = prod(map(neg, pole_exponents))
        denominator: int = divisor * pole_product * scale * todd[0] * factorial(degree)
        return (total << _FRACTION_BITS) // (denominator << degree)

    def _get_ramanujan_sums(self, period: int) -> list[int]:
        """Return, for each phase, the sum of ``w**phase`` over the primitive roots ``w``."""
        if period not in self._ramanujan_sums:
            # The primitive roots of order period are the prime-th roots of those of order
            # period // prime, excluding the latter themselves.
            prime = list_divisors(period)[1]
            base_sums = self._get_ramanujan_sums(period // prime)
            sums = [-x for x in base_sums] * prime if len(base_sums) % prime else [0] * period
            sums[::prime] = add_scaled(sums[::prime], prime, base_sums)
            self._ramanujan_sums[period] = sums
        return self._ramanujan_sums[period]

    def _get_logarithm_series(self, term_count: int) -> tuple[int, list[int]]:
        """Return a scale, and the scaled coefficients of ``u * d/du log(x / sinh(x))``.

        Here ``u = x**2``. In sums, products and quotients of series like ``sinh(x) / x``, a prime
        ``p`` divides the denominator of ``x**n`` at most ``n / (p - 1)`` times, so the scale is
        a common denominator.
        """
        if term_count not in self._logarithm_series:
            scale = 4**term_count * factorial(3 * term_count)
            sinh_series = [scale // factorial(2 * k + 1) for k in range(1, term_count + 1)]
            series: list[int] = []
            for k, coefficient in enumerate(sinh_series, 1):
                self._budget.poll_monitors()
                convolution = sum(map(mul, reversed(series), sinh_series))
                series.append(-k * coefficient - convolution // scale)
            self._logarithm_series[term_count] = scale, series
        return self._logarithm_series[term_count]

    def _compute_todd_derivatives(self, exponents: list[int], degree: int) -> list[int]:
        """Return the derivatives at 0, up to order ``degree``, of a multiple of the Todd series.

        That series is the product of ``e * t / sinh(e * t)`` for ``e`` in ``exponents``.
        """
        scale, coefficients = self._get_logarithm_series(degree // 2)
        # The logarithm of the product is a series in the power sums of the exponents, and Newton's
        # recurrence exponentiates it.
        powers = squares = list(map(mul, exponents, exponents))
        logarithm, series, derivatives = [], [scale], [scale] + [0] * degree
        for k, coefficient in enumerate(coefficients, 1):
            if k > 1:
                self._budget.poll_monitors()
                powers = list(map(mul, powers, squares))
            logarithm.append(coefficient * sum(powers))
            series.append(sum(map(mul, logarithm, reversed(series))) // (k * scale))
            derivatives[2 * k] = series[k] * factorial(2 * k)
        return derivatives
