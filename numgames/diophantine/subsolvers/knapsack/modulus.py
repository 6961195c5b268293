"""Detecting the round number behind real data, such as 100 for prices that end in 99 or 00."""

from collections import Counter
from math import gcd
from operator import sub

from numgames.runtime.budget import Budget
from numgames.runtime.polling import sort_with_polling

_MAX_COEFFICIENT_BITS = 64  # longer coefficients are not examined
_SIGNIFICANCE_RATIO = 8  # of the congruent triples to their number in random data
_WORK_PER_COEFFICIENT = 4


def find_modulus(coefficients: list[int], budget: Budget) -> int:
    """Return a large modulus at which many of the ``coefficients`` are congruent, or else 1."""
    if max(max(coefficients), -min(coefficients)) >> _MAX_COEFFICIENT_BITS:
        return 1
    budget.charge_work(_WORK_PER_COEFFICIENT * len(coefficients))
    values = list(set(budget.iter_with_polling(coefficients)))
    sort_with_polling(values, budget)
    differences = list(map(sub, values[1:], budget.iter_with_polling(values)))
    # Three consecutive random values are congruent with probability 1 / modulus**2.
    triple_counts = Counter(map(gcd, budget.iter_with_polling(differences), differences[1:]))
    scores = [
        ((count - 1) * (modulus - 1).bit_length() ** 2, modulus)
        for modulus, count in triple_counts.items()
        if (count - 1) * modulus**2 > _SIGNIFICANCE_RATIO * len(values)
    ]
    return max(scores, default=(0, 1))[1]
