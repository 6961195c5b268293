"""The minimum of ``sum(x)`` over unbounded non-negative variables, by breadth-first search.

Layer ``k`` is a bitset of the remainders that ``k`` or fewer unit steps leave of a target in
``[low, high]``. The first layer that contains remainder 0 gives the optimum.

With negative coefficients, order the steps of a solution so that a positive one is next if the
remainder is positive, and a negative one otherwise. The remainder then stays above minus the
largest coefficient, and at most ``high`` or minus the smallest. The bitsets cover that interval.
"""

from collections.abc import Sequence

from numgames.diophantine.single_row.limits import BITS_PER_WORK, UNSOLVED, compute_work_limit
from numgames.runtime.budget import Budget

_WORK_PER_LAYER = 3  # in addition to its shifts
_MAX_SHORT_LAYERS = 12  # with more, subset_sum.py finds some solution sooner
_EXPECTED_EXTRA_LAYERS = 3  # beyond low // max(coefficients), which is a lower bound


def find_min_sum_solution(
    coefficients: Sequence[int], low: int, high: int, budget: Budget | None
) -> list[int] | UNSOLVED | None:
    """Return a solution of minimum ``sum(x)``, or ``None`` if there is no solution.

    Requires ``0 <= low <= high``, and a positive coefficient.
    """
    max_step, min_step = max(coefficients), min(coefficients)
    # Remainder r is bit origin + r. A layer is shifted left by padding before the right shifts.
    origin, padding, top, shifts = 0, 0, high, coefficients
    if min_step < 0:
        origin, padding = max_step, -min_step
        top, shifts = origin + max(high, padding), [c + padding for c in coefficients]
    layer_work = _WORK_PER_LAYER + len(shifts) * (1 + top // BITS_PER_WORK)
    max_layer_count = compute_work_limit(len(shifts)) // layer_work
    if low // max_step + _EXPECTED_EXTRA_LAYERS > max_layer_count:
        return UNSOLVED
    goal = 1 << origin
    remainders = (goal + goal << high) - (goal << low)
    layers: list[int] = []
    while not remainders & goal:
        if len(layers) == max_layer_count:
            return UNSOLVED
        if budget:
            budget.charge_work(layer_work)
        layers.append(remainders)
        padded = remainders << padding
        for shift in shifts:
            remainders |= padded >> shift
        if padding:
            remainders &= (2 << top) - 1
        if remainders == layers[-1]:
            return None
    # Invariant: bit is set in the layer after this one, and in no earlier layer.
    solution, bit = [0] * len(shifts), origin
    while layers:
        layer, index = layers.pop(), 0
        while (source := bit + coefficients[index]) < 0 or not layer >> source & 1:
            index += 1
        solution[index] += 1
        bit = source
    return solution


def find_short_solution(
    coefficients: Sequence[int], target: int, budget: Budget | None
) -> list[int] | UNSOLVED | None:
    """Return any solution for ``target >= 0`` and positive ``coefficients``, if it is short."""
    # Two variables have a closed form, and with a unit coefficient the greedy solution is feasible.
    if len(coefficients) <= 2 or 1 in coefficients:
        return UNSOLVED
    if target > BITS_PER_WORK or target > _MAX_SHORT_LAYERS * max(coefficients):
        return UNSOLVED
    return find_min_sum_solution(coefficients, target, target, budget)
