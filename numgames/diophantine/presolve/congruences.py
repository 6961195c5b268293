"""Simplifying a system of linear congruences, and rewriting it as equations.

``row @ x`` is congruent to ``r`` if ``row @ x - modulus * k == r`` for an auxiliary variable ``k``.
The activity determines ``k``, so solutions correspond one to one, and counts and rankings are
preserved.

The congruences are combined first. Over a common modulus, an integer combination of congruences is
a congruence, and Euclid's steps on two of them are invertible. So they can be brought to the
triangular Howell form. For one variable, this is the Chinese remainder theorem.
"""

from collections import deque
from math import gcd, lcm
from typing import NamedTuple

from numgames.arithmetic.bezout import compute_bezout
from numgames.arithmetic.euclid import compute_gcd
from numgames.arithmetic.factoring import compute_factorization
from numgames.arithmetic.vectors import get_max_bit_length
from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_integer_bytes, estimate_product_work
from numgames.runtime.streams import Task


class Congruence(NamedTuple):
    """An augmented row, which has the coefficients and then the remainder, with its modulus."""

    entries: list[int]
    modulus: int


def _normalize_congruence(entries: list[int], modulus: int, budget: Budget) -> Congruence:
    """Divide out any common factor, and take the residues of least absolute value."""
    factor = compute_gcd([modulus, *entries], budget)
    entry_work = estimate_product_work(modulus.bit_length(), get_max_bit_length(entries))
    budget.charge_work(2 * len(entries) * entry_work)
    modulus //= factor
    half = (modulus - 1) // 2
    return Congruence([(entry // factor + half) % modulus - half for entry in entries], modulus)


def _compute_howell_form(congruences: list[Congruence], budget: Budget) -> list[Congruence]:
    """Return equivalent congruences, no two of which have the same leading column."""
    column_count, modulus = len(congruences[0].entries), 1
    for entries, own_modulus in congruences:
        bits = modulus.bit_length() + get_max_bit_length(entries)
        budget.charge_work(2 * column_count * estimate_product_work(bits, own_modulus.bit_length()))
        modulus = lcm(modulus, own_modulus)
    bits = modulus.bit_length()
    budget.require_resources(0, 2 * len(congruences) * column_count * estimate_integer_bytes(bits))
    rows = [
        [entry % own_modulus * (modulus // own_modulus) for entry in entries]
        for entries, own_modulus in congruences
    ]
    row_work = 2 * column_count * estimate_product_work(bits, bits)

    def combine_rows(a: int, row: list[int], b: int, other_row: list[int]) -> list[int]:
        budget.charge_work(row_work)
        return [(a * x + b * y) % modulus for x, y in zip(row, other_row)]

    # Invariant: pivot_rows and rows together are equivalent to the input, and each of rows is zero
    # before `column`.
    pivot_rows: list[list[int]] = []
    for column in range(column_count):
        budget.charge_work(len(rows))
        if not any(row[column] for row in rows):
            continue
        pivot_row = [modulus * (index == column) for index in range(column_count)]  # always holds
        for index, row in enumerate(rows):
            if entry := row[column]:
                pivot = pivot_row[column]
                g, u, v = compute_bezout(pivot, entry, budget) if entry % pivot else (pivot, 1, 0)
                rows[index] = combine_rows(pivot // g, row, -entry // g, pivot_row)
                if v:
                    pivot_row = combine_rows(u, pivot_row, v, row)
        for index, row in enumerate(pivot_rows):
            if quotient := row[column] // pivot_row[column]:
                pivot_rows[index] = combine_rows(1, row, -quotient, pivot_row)
        pivot_rows.append(pivot_row)
    return [_normalize_congruence(row, modulus, budget) for row in pivot_rows]


def _combine_congruences(congruences: list[Congruence], budget: Budget) -> list[Congruence]:
    """Return the Howell form. Combining small batches keeps most common moduli short."""
    if len(congruences) == 1:
        return [_normalize_congruence(*congruences[0], budget)]
    batch_size = 2 * len(congruences[0].entries)
    queue = deque(congruences)
    while len(queue) > batch_size:
        queue += _compute_howell_form([queue.popleft() for _ in range(batch_size)], budget)
    return _compute_howell_form(list(queue), budget)


def simplify_congruences(congruences: list[Congruence], budget: Budget) -> list[Congruence]:
    """Return one or more equivalent congruences with small entries.

    Combining different moduli makes the entries longer, which is worthwhile only if there are more
    congruences than variables.
    """
    variable_count = len(congruences[0].entries) - 1
    groups: dict[int | None, list[Congruence]] = {}
    for congruence in congruences:
        key = None if len(congruences) > variable_count else congruence.modulus
        groups.setdefault(key, []).append(congruence)
    combined = [each for group in groups.values() for each in _combine_congruences(group, budget)]
    return combined or [Congruence([0] * (variable_count + 1), 1)]


def diagonalize_congruences(
    congruences: list[Congruence], budget: Budget
) -> Task[list[Congruence] | None]:
    """Return equivalent congruences whose activities reach every vector of residues.

    So the product of the moduli is as small as possible. Return ``None`` if there is no integer
    solution. The moduli must be short, because they are factored.
    """
    prime_powers: dict[int, int] = {}
    for modulus in {modulus for _, modulus in congruences}:
        for prime, exponent in compute_factorization(modulus, budget).items():
            prime_powers[prime] = max(prime_powers.get(prime, 1), prime**exponent)
    independent: list[Congruence] = []
    for _, power in sorted(prime_powers.items()):
        budget.charge_work(len(congruences) * len(congruences[0].entries))
        rows = [
            [entry * (power // divisor) % power for entry in entries]
            for entries, modulus in congruences
            if (divisor := gcd(modulus, power)) > 1
        ]
        # Modulo a prime power, the entry with the least gcd divides all others, so it is the pivot.
        for rank in range(len(rows)):
            yield from budget.wait_and_charge(2 * len(rows) * len(rows[0]))
            pivot_row = min(rows, key=lambda row: gcd(power, *row[:-1]))
            rows.remove(pivot_row)
            divisor = gcd(power, *pivot_row[:-1])
            if pivot_row[-1] % divisor:
                return None
            if (order := power // divisor) == 1:
                continue
            pivot_row = [entry // divisor for entry in pivot_row]
            column = next(i for i, entry in enumerate(pivot_row) if gcd(entry, order) == 1)
            inverse = pow(pivot_row[column], -1, order)
            for index, row in enumerate(rows):
                if multiplier := row[column] * inverse:
                    rows[index] = [(x - multiplier * y) % power for x, y in zip(row, pivot_row)]
            # By the Chinese remainder theorem, congruences with coprime moduli merge into one.
            if rank == len(independent):
                independent.append(Congruence(pivot_row, order))
            else:
                entries, modulus = independent[rank]
                merged = [order * x + modulus * y for x, y in zip(entries, pivot_row)]
                independent[rank] = Congruence(merged, order * modulus)
    return independent


def convert_congruences_to_equations(
    congruences: list[Congruence], budget: Budget
) -> list[tuple[list[int], int]]:
    """Return ``(row, rhs)`` pairs. Each row ends with one auxiliary variable per equation."""
    count = len(congruences)
    budget.require_resources(0, 8 * count * count)
    return [
        (coefficients + [-modulus * (column == index) for column in range(count)], remainder)
        for index, ((*coefficients, remainder), modulus) in enumerate(congruences)
    ]
