"""Integer factorization: trial division, then splitting composite factors until all are prime.

A composite is split by perfect power detection, Brent's variant of Pollard's rho, Fermat's method
or ECM. A primality test of a large integer costs thousands of multiplications. So for large
integers the trial division limit is higher, and rho runs before the test and extracts several
factors per run.
"""

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import count, islice
from math import gcd, isqrt, prod

from numgames.arithmetic.elliptic_curves import split_by_curve
from numgames.arithmetic.primality import (
    estimate_modular_product_work,
    factor_out_twos,
    is_prime,
    sieve_primes,
)
from numgames.runtime.budget import Budget, UnmeteredBudget
from numgames.runtime.costs import (
    estimate_division_work,
    estimate_integer_bytes,
    estimate_product_work,
)

_TRIAL_BITS = 11
_TRIAL_LIMIT = 1 << _TRIAL_BITS
_TRIAL_PRIMES = tuple(sieve_primes(3, _TRIAL_LIMIT, UnmeteredBudget()))
_TRIAL_PRODUCT = prod(_TRIAL_PRIMES)
_MAX_TRIAL_LIMIT = 1 << 21
_PRIMES_PER_GCD = 200
_RHO_FIRST_BITS = 1024  # from this length, a primality test costs about as much as a run of rho
_RHO_STEPS_PER_GCD = 64
_RHO_ROUND_COUNT = 6  # each round doubles the step count; ECM is faster for larger factors
_MAX_UNSCREENED_DEGREE = 7  # up to this degree, computing a root is faster than screening
_SCREENING_PRIME_COUNT = 3

_WORK_PER_CALL = 20
_WORK_PER_TRIAL_PRIME = 1
_WORK_PER_DIVISION = 3
_WORK_PER_NEWTON_STEP = 4
_BYTES_PER_HEAP_ENTRY = 64


def _remove_factor(n: int, prime: int, budget: Budget) -> tuple[int, int]:
    """Return ``(cofactor, exponent)`` with ``n == cofactor * prime**exponent``, exponent maximal.

    The divisor is squared after each exact division, so a high power takes few divisions.
    """
    exponent, power, power_exponent = 0, prime, 1
    while True:
        budget.charge_work(
            _WORK_PER_DIVISION + estimate_division_work(n.bit_length(), power.bit_length())
        )
        quotient, remainder = divmod(n, power)
        if not remainder:
            n, exponent = quotient, exponent + power_exponent
            power, power_exponent = power * power, 2 * power_exponent
        elif power_exponent > 1:
            power, power_exponent = prime, 1
        else:
            return n, exponent


def _run_trial_division(
    n: int, primes: Sequence[int], product: int, exponents: dict[int, int], budget: Budget
) -> int:
    """Divide the ascending ``primes`` out of ``n``, and return the cofactor.

    ``product`` is ``prod(primes)``. Each prime that divides ``n`` is recorded in ``exponents``.
    """
    budget.charge_work(
        estimate_product_work(n.bit_length() + product.bit_length() // 8, product.bit_length())
    )
    common_factor = gcd(n, product)
    remaining = iter(primes)
    # common_factor is a product of remaining primes, so below prime**2 it is prime or 1.
    while (prime := next(remaining)) * prime <= common_factor:
        if common_factor % prime == 0:
            common_factor //= prime
            n, exponents[prime] = _remove_factor(n, prime, budget)
    if common_factor > 1:
        n, exponents[common_factor] = _remove_factor(n, common_factor, budget)
    return n


def _compute_integer_root(n: int, degree: int, budget: Budget) -> int:
    """Return ``floor(n ** (1 / degree))``, by Newton's method from an upper bound."""
    bits = n.bit_length()
    x = 1 << -(-bits // degree)
    while True:
        budget.charge_work(_WORK_PER_NEWTON_STEP + estimate_product_work(bits, bits) // 2)
        next_x = ((degree - 1) * x + n // x ** (degree - 1)) // degree
        if next_x >= x:
            return x
        x = next_x


def _is_power_residue(n: int, degree: int, budget: Budget) -> bool:
    """Screen ``n`` for being a ``degree``-th power, by Euler's criterion modulo a few primes.

    A non-power passes for each modulus with a probability of about ``1 / degree``.
    """
    moduli = (q for q in count(4 * degree + 1, 2 * degree) if is_prime(q, budget))
    budget.charge_work(_SCREENING_PRIME_COUNT * estimate_product_work(0, n.bit_length()))
    return all(pow(n, q // degree, q) <= 1 for q in islice(moduli, _SCREENING_PRIME_COUNT))


def _find_perfect_power_root(n: int, budget: Budget) -> int | None:
    """Return a root if ``n`` is a perfect power. ``n`` has no factor below ``_TRIAL_LIMIT``."""
    for degree in sieve_primes(2, n.bit_length() // _TRIAL_BITS + 1, budget):
        if degree <= _MAX_UNSCREENED_DEGREE or _is_power_residue(n, degree, budget):
            root = _compute_integer_root(n, degree, budget)
            if root**degree == n:
                return root
    return None


def _split_by_rho(n: int, budget: Budget) -> list[int]:
    """Return factors above 1 whose product is ``n``; ``[n]`` if Pollard's rho fails."""
    factors: list[int] = []
    batch_work = 3 * _RHO_STEPS_PER_GCD * estimate_modular_product_work(n) // 2
    budget.require_resources(batch_work << (_RHO_ROUND_COUNT - 1))
    y = 2
    for round_number in range(_RHO_ROUND_COUNT):
        x = y
        for _ in range(1 << round_number):
            budget.charge_work(batch_work)
            start, product = y, 1
            for _ in range(_RHO_STEPS_PER_GCD // 2):
                z = (y * y + 1) % n
                y = (z * z + 1) % n
                product = product * (x - y) % n  # detects a cycle of odd length after two periods
            if (factor := gcd(product, n)) == n:
                # The batch found every prime factor. Repeat it with one gcd per step.
                budget.charge_work(2 * batch_work)
                factor = 1
                while factor == 1:
                    start = (start * start + 1) % n
                    factor = gcd(x - start, n)
                if factor == n:
                    return [*factors, n]
            if factor > 1:
                factors.append(factor)
                n //= factor
                if n.bit_length() < _RHO_FIRST_BITS:
                    return [*factors, n]
                batch_work = 3 * _RHO_STEPS_PER_GCD * estimate_modular_product_work(n) // 2
    return [*factors, n]


def _split_by_fermat(n: int, budget: Budget) -> list[int]:
    """Run one step of Fermat's method, which finds two factors with equal high halves."""
    budget.charge_work(2 * estimate_modular_product_work(n))
    middle = isqrt(n) + 1
    distance = isqrt(middle * middle - n)
    factors = [middle - distance, middle + distance]
    return factors if prod(factors) == n else [n]


def _split_composite(n: int, curve_indices: Iterator[int], budget: Budget) -> list[int]:
    """Return proper divisors that together have every prime factor of ``n``; ``[]`` if prime."""
    is_rho_first = n.bit_length() >= _RHO_FIRST_BITS
    if n < _TRIAL_LIMIT**2 or (not is_rho_first and is_prime(n, budget)):
        return []
    if root := _find_perfect_power_root(n, budget):  # rho and ECM are as slow on p**2 as on p*q
        return [root]
    if len(factors := _split_by_rho(n, budget)) == 1:
        if is_rho_first and is_prime(n, budget):
            return []
        factors = _split_by_fermat(n, budget)
    while len(factors) == 1:
        factors = split_by_curve(n, next(curve_indices), budget)
    return factors


def compute_factorization(n: int, budget: Budget) -> dict[int, int]:
    """Return the prime factorization of ``n > 0``, as a mapping from prime to exponent."""
    budget.charge_work(_WORK_PER_CALL)
    n, two_exponent = factor_out_twos(n)
    exponents = {2: two_exponent} if two_exponent else {}
    n = _run_trial_division(n, _TRIAL_PRIMES, _TRIAL_PRODUCT, exponents, budget)
    # Trial division up to (bit_length / 8)**2 costs a small fraction of one primality test.
    trial_limit = _TRIAL_LIMIT
    while trial_limit < (n.bit_length() // 8) ** 2 and trial_limit < _MAX_TRIAL_LIMIT:
        primes = sieve_primes(trial_limit, 2 * trial_limit, budget)
        for start in range(0, len(primes), _PRIMES_PER_GCD):
            block = primes[start : start + _PRIMES_PER_GCD]
            budget.charge_work(_WORK_PER_TRIAL_PRIME * len(block))
            n = _run_trial_division(n, block, prod(block), exponents, budget)
        trial_limit *= 2
    # Invariant: every prime factor of n divides an element of the stack factors. Divisors are
    # pushed in descending order, because the smallest needs the least work.
    factors, curve_indices = [n], count()
    while n > 1:
        factor = factors.pop()
        budget.charge_work(estimate_product_work(factor.bit_length(), n.bit_length()))
        if (factor := gcd(factor, n)) > 1:
            if divisors := _split_composite(factor, curve_indices, budget):
                factors += sorted(divisors, reverse=True)
            else:
                n, exponents[factor] = _remove_factor(n, factor, budget)
    return exponents


def iter_divisors(exponents: dict[int, int], budget: Budget) -> Iterator[int]:
    """Yield the divisors of ``prod(f**e for f, e in exponents.items())`` in ascending order.

    The keys ``f`` must be pairwise coprime, and are treated as primes.
    """
    factors = sorted(exponents)
    yield 1
    # A heap entry is (divisor, index, exponent), where factors[index] is the largest factor of
    # divisor and has that exponent. Each divisor is pushed once, by a smaller parent. The parent is
    # divisor // factors[index] if that is a multiple of factors[index] or factors[index - 1], and
    # otherwise that quotient times factors[index - 1].
    heap = [(factors[0], 0, 1)] if factors else []
    while heap:
        divisor, index, exponent = heappop(heap)
        entry_bytes = _BYTES_PER_HEAP_ENTRY + estimate_integer_bytes(divisor.bit_length())
        budget.require_resources(0, len(heap) * entry_bytes)
        yield divisor
        factor = factors[index]
        if exponent < exponents[factor]:
            heappush(heap, (divisor * factor, index, exponent + 1))
        if index + 1 < len(factors):
            heappush(heap, (divisor * factors[index + 1], index + 1, 1))
            if exponent == 1:
                heappush(heap, (divisor // factor * factors[index + 1], index + 1, 1))
