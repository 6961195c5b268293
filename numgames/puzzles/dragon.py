"""The duel of the prince and the dragon, as a linear Diophantine equation.

The last swing needs a target head count: ``cut`` for a win, or ``cut - 1`` for a draw. Each earlier
swing starts above its sword's ``cut``, so it ends above its ``regrow``. Those swings can be sorted
into one run per sword and remain legal:

* if exactly one sword increases the head count, using it first maximizes the count at every step;
* if both increase it, only the one with the lower ``cut`` is usable without exceeding every target;
* if neither does, the count is non-increasing, so the one with the higher ``regrow`` is first.

A run is legal if its first and last swings are. So each target is one equation in two bounded
variables, the lengths of the runs.
"""

from collections.abc import Iterable
from enum import StrEnum
from typing import Any, SupportsIndex

from numgames.diophantine.subsolvers.knapsack.two_variables import solve_two_variables
from numgames.runtime.budget import DEFAULT_MAX_WORK, Budget
from numgames.runtime.costs import estimate_product_work
from numgames.validation.integers import read_budget, read_integer
from numgames.validation.iterables import read_sequence

type _Plan = tuple[tuple[int, int], ...]  # runs of (sword index, swing count)
type _Sword = tuple[int, int, int, int]  # cut, regrow, regrow - cut, sword index

_WORK_PER_DUEL = 40
_PRODUCTS_PER_DUEL = 12  # three divisions for each of four targets


class DuelOutcome(StrEnum):
    """The outcome of a duel. Each member is a ``str``, and equals its name.

    >>> DuelOutcome.DRAW == "DRAW"
    True
    """

    PRINCE = "PRINCE"
    """The prince wins: a swing removes all remaining heads."""
    DRAW = "DRAW"
    """The prince cannot win, but can reach ``cut - 1`` heads, where both die."""
    DRAGON = "DRAGON"
    """The dragon wins: the prince can force neither a win nor a draw."""


# The outcomes in order of preference, each with cut minus its target head count.
_TARGET_OFFSETS = ((DuelOutcome.PRINCE, 0), (DuelOutcome.DRAW, 1))


def _parse_sword(sword_index: int, pair: Any, name: str, budget: Budget) -> _Sword:
    is_builtin = type(pair) is tuple or type(pair) is list
    values = pair if is_builtin else read_sequence(pair, name, budget, ordered=True, max_length=3)
    if len(values) != 2:
        length = len(values) if len(values) < 2 else "3 or more"
        raise ValueError(f"{name} must be a pair (cut, regrow), but its length is {length}")
    cut = read_integer(values[0], name + "'s cut", 0)
    regrow = read_integer(values[1], name + "'s regrow", 0)
    return cut, regrow, regrow - cut, sword_index


def _get_sort_key(sword: _Sword) -> tuple[bool, int]:
    """Return a key that sorts the swords in the order of their runs."""
    cut, regrow, delta, _ = sword
    return (False, cut) if delta > 0 else (True, -regrow)


def _find_runs(
    target: int, heads: int, early: _Sword, late: _Sword, budget: Budget
) -> _Plan | None:
    """Return non-final swings, ``early`` before ``late``, that change ``heads`` to ``target``."""
    if target == heads:
        return ()
    for cut, regrow, delta, sword_index in (early, late):
        if heads > cut and target > regrow and delta:
            swing_count, remainder = divmod(target - heads, delta)
            if swing_count > 0 and not remainder:
                return ((sword_index, swing_count),)
    early_cut, early_regrow, early_delta, early_index = early
    _, late_regrow, late_delta, late_index = late
    if not (heads > early_cut and target > late_regrow and early_delta and late_delta):
        return None
    # The last swing of a decreasing first run is legal only if it ends above early_regrow.
    upper = None if early_delta > 0 else (heads - early_regrow - 1) // -early_delta
    rhs = target - heads
    solution = solve_two_variables(early_delta, late_delta, rhs, (1, 1), (upper, None), budget)
    return None if solution is None else ((early_index, solution[0]), (late_index, solution[1]))


def _solve_duel(
    heads: Any, first: Any, second: Any, max_work: Any
) -> tuple[DuelOutcome, _Plan | None]:
    budget = read_budget(max_work)
    heads = read_integer(heads, "heads", 0)
    swords = _parse_sword(0, first, "first", budget), _parse_sword(1, second, "second", budget)
    if heads == 0:
        return DuelOutcome.PRINCE, ()
    early, late = swords
    sword_bits = (early[0] + early[1] + late[0] + late[1]).bit_length()
    product_work = estimate_product_work(sword_bits, sword_bits + heads.bit_length())
    budget.charge_work(_WORK_PER_DUEL + _PRODUCTS_PER_DUEL * product_work)
    if _get_sort_key(early) > _get_sort_key(late):
        early, late = late, early
    for outcome, offset in _TARGET_OFFSETS:
        for cut, _, _, sword_index in swords:
            if (runs := _find_runs(cut - offset, heads, early, late, budget)) is not None:
                if runs and runs[-1][0] == sword_index:
                    return outcome, (*runs[:-1], (sword_index, runs[-1][1] + 1))
                return outcome, (*runs, (sword_index, 1))
    return DuelOutcome.DRAGON, None


def dragon_duel_outcome(
    heads: SupportsIndex,
    first: Iterable[SupportsIndex],
    second: Iterable[SupportsIndex],
    *,
    max_work: SupportsIndex | None = DEFAULT_MAX_WORK,
) -> DuelOutcome:
    """Return the best outcome that the prince can force against a dragon, with two swords.

    A swing needs at least ``cut`` heads, and removes exactly that many. If none remain, the prince
    wins; otherwise ``regrow`` heads grow. At exactly ``cut - 1`` heads he can force a draw. The
    call takes at most four extended gcds, so time depends only on the number of digits.

    :param heads: The initial number of heads: a non-negative integer. With 0, the prince wins.
    :param first: A sword ``(cut, regrow)``: two non-negative integers, as a tuple, list, array or
        other ordered iterable.
    :param second: The other sword, in the same form.
    :param max_work: The work limit, as a non-negative integer, or ``None`` for no limit.
    :returns: The first of ``PRINCE``, ``DRAW`` and ``DRAGON`` that the prince can force.
    :raises TypeError: if a number is not an integer, or a sword is not an ordered iterable.
    :raises ValueError: if a number is negative, or a sword does not have two values.
    :raises TooHardError: if the call would exceed ``max_work``.

    >>> print(dragon_duel_outcome(20, (7, 1), (8, 5)))
    PRINCE
    """
    return _solve_duel(heads, first, second, max_work)[0]


def dragon_duel_plan(
    heads: SupportsIndex,
    first: Iterable[SupportsIndex],
    second: Iterable[SupportsIndex],
    *,
    max_work: SupportsIndex | None = DEFAULT_MAX_WORK,
) -> tuple[tuple[int, int], ...] | None:
    """Return a sequence of swings that achieves the result of :func:`dragon_duel_outcome`.

    The plan need not have the fewest swings. The call takes at most four extended gcds.

    :param heads: The initial number of heads: a non-negative integer.
    :param first: Sword 0, as ``(cut, regrow)``: two non-negative integers, as a tuple, list, array
        or other ordered iterable.
    :param second: Sword 1, in the same form.
    :param max_work: The work limit, as a non-negative integer, or ``None`` for no limit.
    :returns: At most three runs ``(sword, swing_count)``, in order; ``()`` if ``heads`` is 0; or
        ``None`` if the dragon wins.
    :raises TypeError: if a number is not an integer, or a sword is not an ordered iterable.
    :raises ValueError: if a number is negative, or a sword does not have two values.
    :raises TooHardError: if the call would exceed ``max_work``.

    >>> dragon_duel_plan(30, (7, 1), (8, 3))  # 30, 25, 19, 13, 7 and 0 heads
    ((1, 1), (0, 4))
    """
    return _solve_duel(heads, first, second, max_work)[1]
