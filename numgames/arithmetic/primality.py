"""Primes: a sieve, deterministic Miller-Rabin below its proven bound, and Baillie-PSW above."""

from itertools import compress
from math import isqrt

from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_product_work

_MILLER_RABIN_BASES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41)
# (n, k): n is the smallest strong pseudoprime to the first k bases (OEIS A014233).
_PSEUDOPRIME_BOUNDS = (
    (3_215_031_751, 4),
    (341_550_071_728_321, 7),
    (3_825_123_056_546_413_051, 9),
    (3_317_044_064_679_887_385_961_981, 13),
)
_POWERS_PER_LUCAS_TEST = 3
_WORK_PER_POWER = 8  # overhead, in addition to the modular products
_SIEVE_ENTRIES_PER_WORK_UNIT = 3
_MIN_POLLED_POWER_BITS = 1500  # with a longer modulus, a loop in Python is as fast as pow()


def estimate_modular_product_work(n: int) -> int:
    """Return the work of one multiplication modulo ``n``."""
    bits = n.bit_length()
    return 1 + bits // 90 + 3 * estimate_product_work(bits, bits) // 2


def sieve_primes(start: int, stop: int, budget: Budget) -> list[int]:
    """Return the primes in ``range(start, stop)``, for ``start >= 2``."""
    budget.charge_work(stop // _SIEVE_ENTRIES_PER_WORK_UNIT)
    sieve = bytearray(b"\1") * stop
    for p in range(2, isqrt(stop) + 1):
        if sieve[p]:
            sieve[p * p :: p] = bytes(len(range(p * p, stop, p)))
    return list(compress(range(start, stop), sieve[start:]))


def factor_out_twos(n: int) -> tuple[int, int]:
    """Return ``(odd_part, two_exponent)`` with ``odd_part << two_exponent == n > 0``."""
    two_exponent = (n & -n).bit_length() - 1
    return n >> two_exponent, two_exponent


def _compute_power(base: int, exponent: int, n: int, budget: Budget) -> int:
    """Return ``pow(base, exponent, n)`` for a small ``base``."""
    if n.bit_length() < _MIN_POLLED_POWER_BITS:
        return pow(base, exponent, n)
    power = 1
    for bit in budget.iter_with_polling(f"{exponent:b}", estimate_modular_product_work(n)):
        power = power * power * (base if bit == "1" else 1) % n
    return power


def _is_strong_probable_prime(n: int, base: int, budget: Budget) -> bool:
    odd_part, two_exponent = factor_out_twos(n - 1)
    x = _compute_power(base, odd_part, n, budget)
    if x == 1:
        return True
    for _ in budget.iter_with_polling(range(two_exponent), n.bit_length()):
        if x == n - 1:
            return True
        x = x * x % n
    return False


def _compute_jacobi_symbol(a: int, n: int) -> int:
    sign = 1
    a %= n
    while a:
        a, two_exponent = factor_out_twos(a)
        if two_exponent % 2 == 1 and n % 8 in (3, 5):
            sign = -sign
        if a % 4 == n % 4 == 3:  # quadratic reciprocity
            sign = -sign
        a, n = n % a, a
    return sign if n == 1 else 0


def is_lucas_probable_prime(n: int, budget: Budget) -> bool:
    """Return whether an odd ``n > 1`` passes the strong Lucas test with Selfridge's parameters."""
    if isqrt(n) ** 2 == n:
        return False  # a square has no discriminant with Jacobi symbol -1
    discriminant = 5
    while _compute_jacobi_symbol(discriminant, n) != -1:
        discriminant = -discriminant + (2 if discriminant < 0 else -2)
    q = (1 - discriminant) // 4
    odd_part, two_exponent = factor_out_twos(n + 1)
    # Invariant: v, w, q_power are V(k), V(k + 1), q**k modulo n, where k is the prefix of the
    # binary digits of odd_part processed so far.
    v, w, q_power = 2, 1, 1
    bit_work = _POWERS_PER_LUCAS_TEST * estimate_modular_product_work(n)
    for bit in budget.iter_with_polling(f"{odd_part:b}", bit_work):
        v_odd = (v * w - q_power) % n
        if bit == "1":
            v, w, q_power = v_odd, (w * w - 2 * q_power * q) % n, q_power * q_power * q % n
        else:
            v, w, q_power = (v * v - 2 * q_power) % n, v_odd, q_power * q_power % n
    if (2 * w - v) % n == 0:  # 2*w - v == discriminant * U(odd_part), so U(odd_part) is zero
        return True
    for _ in budget.iter_with_polling(range(two_exponent), bit_work):
        if v == 0:
            return True
        v, q_power = (v * v - 2 * q_power) % n, q_power * q_power % n
    return False


def is_prime(n: int, budget: Budget) -> bool:
    """Return whether an odd ``n > 41`` is prime. No Baillie-PSW pseudoprime is known."""
    # pow() does one squaring per bit, at about two thirds of the cost of a product in Python.
    power_work = _WORK_PER_POWER + n.bit_length() * estimate_modular_product_work(n) * 2 // 3
    for min_pseudoprime, base_count in _PSEUDOPRIME_BOUNDS:
        if n < min_pseudoprime:
            for base in _MILLER_RABIN_BASES[:base_count]:
                budget.charge_work(power_work)
                if not _is_strong_probable_prime(n, base, budget):
                    return False
            return True
    budget.charge_work(power_work)
    if not _is_strong_probable_prime(n, 2, budget):
        return False
    budget.charge_work(_POWERS_PER_LUCAS_TEST * power_work)
    return is_lucas_probable_prime(n, budget)
