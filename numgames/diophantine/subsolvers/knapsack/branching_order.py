"""The static order in which the depth-first search branches on a knapsack's terms.

The search varies the last terms most often, so they should be able to reach any residual. In
particular they must not have a common divisor that earlier terms lack, or a wrong residue is
detected only deep in the tree. With coefficients 1, 10, 20 and 50, the 1 comes first.
"""

from collections import Counter
from itertools import accumulate
from math import gcd
from operator import attrgetter

from numgames.arithmetic.vectors import get_max_bit_length, hash_index
from numgames.diophantine.subsolvers.knapsack.normal_form import SLACK_PADDING, Term
from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_product_work
from numgames.runtime.polling import sort_with_polling

_MIN_LONG_ROW_TERMS = 13  # shorter rows are not sampled or shuffled, and sorting them is free
_MAX_SAMPLED_TERMS = 32
# Non-multiples are frequent if they exceed this count, and one term in _FREQUENT_TERM_RATIO.
_MAX_RARE_NON_MULTIPLES = 8
_FREQUENT_TERM_RATIO = 4
_MAX_SHORT_INTEGER_BITS = 128  # arithmetic on longer integers is charged by length
_SORT_WORK_PER_TERM = 8

_get_sort_key = attrgetter("coefficient", "upper_bound", "index")


def _find_majority_divisor(coefficients: list[int], budget: Budget) -> int:
    """Return a divisor of most of the descending ``coefficients``, or of a long prefix of them."""
    prefix_gcds = list(accumulate(budget.iter_with_polling(coefficients), gcd))
    prefix_length = len(coefficients)
    # Shorten the prefix while at least half of it, and at least two terms, have a larger gcd.
    while True:
        prefix_gcd = prefix_gcds[prefix_length - 1]
        shorter_length = prefix_gcds.index(prefix_gcd)
        if shorter_length < 2 or 2 * shorter_length < prefix_length:
            break
        prefix_length = shorter_length
    if prefix_length < _MIN_LONG_ROW_TERMS:
        return prefix_gcd
    sample = coefficients[:: len(coefficients) // _MAX_SAMPLED_TERMS + 1]
    [(sampled_gcd, _)] = Counter(map(gcd, sample, sample[1:], sample[2:])).most_common(1)
    return max(sampled_gcd, prefix_gcd)


def _extract_non_multiples(
    terms: list[Term], is_unit_cost_zero: bool, budget: Budget
) -> list[Term]:
    """Remove from the descending ``terms`` those that the majority divisor does not divide.

    Return them in ascending order of their gcd with that divisor. ``is_unit_cost_zero`` says
    whether a last term of coefficient 1 has no cost.
    """
    coefficients = [term.coefficient for term in budget.iter_with_polling(terms)]
    if (bit_length := coefficients[0].bit_length()) > _MAX_SHORT_INTEGER_BITS:
        budget.charge_work(2 * len(terms) * estimate_product_work(bit_length, bit_length))
    divisor = _find_majority_divisor(coefficients, budget)
    if divisor == 1:
        return []
    if is_unit_cost_zero and coefficients[-1] == 1 and terms[-1].upper_bound >= divisor:
        return []  # the last term alone reaches every residue
    non_multiples = [term for term in reversed(terms) if term.coefficient % divisor]
    if (
        len(non_multiples) > _MAX_RARE_NON_MULTIPLES
        and _FREQUENT_TERM_RATIO * len(non_multiples) > len(terms)
        and len({term.coefficient for term in non_multiples}) > divisor.bit_length()
    ):
        return []  # frequent and varied non-multiples reach every residue in any order
    terms[:] = [term for term in terms if not term.coefficient % divisor]
    non_multiples.sort(key=lambda term: gcd(term.coefficient, divisor))
    return non_multiples


def order_by_coefficient(terms: list[Term], budget: Budget) -> list[Term]:
    """Return the non-multiples, then large coefficients first, where capacity prunes the most."""
    remaining = terms[:]
    sort_with_polling(remaining, budget, _get_sort_key, reverse=True)
    non_multiples = _extract_non_multiples(remaining, True, budget)
    if len(remaining) >= _MIN_LONG_ROW_TERMS:
        # Shuffle terms of equal bit length, since near-equal coefficients have few subset sums.
        budget.charge_work(2 * _SORT_WORK_PER_TERM * len(remaining))
        sort_with_polling(
            remaining,
            budget,
            lambda term: (term.coefficient.bit_length(), hash_index(term.coefficient)),
            reverse=True,
        )
    return non_multiples + remaining


def _find_basic_term(terms: list[Term], rhs: int, costs: list[int], budget: Budget) -> Term:
    """Return the basic term of the LP optimum (the break item), given descending ``terms``.

    The optimum raises terms to their upper bounds in ascending order of cost / coefficient, until
    the basic term takes the residual.
    """
    shift = 2 * terms[0].coefficient.bit_length()  # enough precision to separate unequal ratios
    if shift > _MAX_SHORT_INTEGER_BITS or len(terms) >= _MIN_LONG_ROW_TERMS:
        division_work = estimate_product_work(shift, shift + get_max_bit_length(costs))
        budget.charge_work(2 * len(terms) * (_SORT_WORK_PER_TERM + division_work))
    ratios = [
        (costs[term.index] * term.sign << shift) // term.coefficient
        for term in budget.iter_with_polling(terms)
    ]
    residual, positions = rhs, list(range(len(terms)))
    sort_with_polling(positions, budget, ratios.__getitem__)
    for position in budget.iter_with_polling(positions):
        term = terms[position]
        capacity = term.coefficient * term.upper_bound
        residual -= capacity
        # A general integer term whose upper bound is implied by rhs is treated as unbounded.
        if residual <= 0 or (term.upper_bound > 1 and capacity + term.coefficient > rhs):
            break
    return term


def order_by_reduced_cost(
    terms: list[Term], rhs: int, costs: list[int], budget: Budget
) -> tuple[list[Term], list[int]]:
    """Return the terms in descending order of absolute reduced cost, and those reduced costs.

    Non-multiples come first, and the basic term last. Reduced costs are scaled to integers by the
    basic term's coefficient: ``cost * basic_coefficient - basic_cost * coefficient``.
    """
    remaining = terms[:]
    sort_with_polling(remaining, budget, _get_sort_key, reverse=True)
    basic_term = _find_basic_term(remaining, rhs, costs, budget)
    scale, basic_cost = basic_term.coefficient, costs[basic_term.index] * basic_term.sign
    reduced_costs = costs[:]  # indexed by variable
    for term in budget.iter_with_polling(terms):
        cost = costs[term.index] * term.sign
        reduced_costs[term.index] = cost * scale - basic_cost * term.coefficient
    last_term = terms[-1]  # the slack, if there is one
    if (
        len(terms) > 2
        and last_term.coefficient == 1
        and reduced_costs[last_term.index] == -basic_cost != 0
        and not any(reduced_costs[term.index] for term in terms[:-1])
    ):
        # Subset sum: only the slack has a reduced cost, so any other term can be basic.
        *ordered, basic_term = order_by_coefficient(terms[:-1], budget)
        slack_cost = -costs[basic_term.index] * basic_term.sign
        return [*ordered, last_term, basic_term], [0] * len(ordered) + [slack_cost, 0]
    ordered = _extract_non_multiples(remaining, not costs[remaining[-1].index], budget)
    sort_with_polling(remaining, budget, lambda term: -abs(reduced_costs[term.index]))
    if last_term.index >= len(costs) - len(SLACK_PADDING) and last_term in remaining:
        remaining.remove(last_term)
        remaining.append(last_term)  # next to the basic term, all slack values form one segment
    ordered += remaining
    ordered.remove(basic_term)
    ordered.append(basic_term)
    return ordered, [reduced_costs[term.index] for term in budget.iter_with_polling(ordered)]
