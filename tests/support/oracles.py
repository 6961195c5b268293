"""Naive reference implementations that follow the definitions."""

from functools import cache
from itertools import product
from math import sumprod


def iter_box_points(lower, upper):
    return product(*(range(low, high + 1) for low, high in zip(lower, upper, strict=True)))


def replace_infinite_bounds(lower, upper, radius):
    """Return ``lower`` and ``upper`` with each ``None`` replaced by ``-radius`` or ``radius``."""
    return (
        [-radius if bound is None else bound for bound in lower],
        [radius if bound is None else bound for bound in upper],
    )


def is_solution(x, rows, targets, lower, upper):
    return [sumprod(row, x) for row in rows] == list(targets) and all(
        (low is None or low <= value) and (high is None or value <= high)
        for value, low, high in zip(x, lower, upper, strict=True)
    )


def list_solutions(rows, targets, lower, upper):
    """Return all solutions within the finite bounds, sorted."""
    return [
        x
        for x in iter_box_points(lower, upper)
        if [sumprod(row, x) for row in rows] == list(targets)
    ]


def find_nearest(activities, target, side):
    """Return the activity nearest to ``target`` on ``side``, the larger on a tie, or ``None``."""
    candidates = [
        a
        for a in activities
        if side == "either" or (a >= target if side == "above" else a <= target)
    ]
    return min(candidates, key=lambda a: (abs(a - target), -a), default=None)


def tabulate_solution_counts(coefficients, limit, upper=None):
    """Return the number of solutions in ``[0, upper]`` for each right-hand side up to ``limit``."""
    table = [1] + [0] * limit
    for c in coefficients:
        for rhs in range(c, limit + 1):
            table[rhs] += table[rhs - c]
        if upper is not None:  # multiply the series by 1 - z**shift
            shift = c * (upper + 1)
            for rhs in range(limit, shift - 1, -1):
                table[rhs] -= table[rhs - shift]
    return table


def tabulate_min_costs(coefficients, upper, costs, limit):
    """Map each reachable activity up to ``limit`` to its minimum cost, with ``0 <= x <= upper``."""
    min_costs = {0: 0}
    for c, bound, cost in zip(coefficients, upper, costs, strict=True):
        for activity, base_cost in list(min_costs.items()):
            for count in range(1, min(bound, (limit - activity) // c) + 1):
                new_activity, new_cost = activity + count * c, base_cost + count * cost
                min_costs[new_activity] = min(min_costs.get(new_activity, new_cost), new_cost)
    return min_costs


def list_gaps(coefficients):
    """Return the gaps of the semigroup that the coprime ``coefficients`` generate.

    No gap follows a run of ``min(coefficients)`` consecutive elements.
    """
    is_reachable, gaps, run_length = [True], [], 1
    while run_length < min(coefficients):
        value = len(is_reachable)
        is_reachable.append(any(c <= value and is_reachable[value - c] for c in coefficients))
        run_length = run_length + 1 if is_reachable[-1] else 0
        if not is_reachable[-1]:
            gaps.append(value)
    return gaps


def list_consecutive_sums(n):
    """Return the runs of two or more positive integers that sum to ``n``, shortest first."""
    runs = []
    for first in range(n, 0, -1):
        total, stop = 0, first
        while total < n:
            total, stop = total + stop, stop + 1
        if total == n and stop - first > 1:
            runs.append(range(first, stop))
    return runs


@cache
def is_winning_position(limit, x):
    return any(y <= limit and not is_winning_position(limit, y) for y in (2 * x, 2 * x + 1))


def solve_duel(heads, *swords):
    """Return the outcome by search over head counts; no shortest plan exceeds ``max_heads``."""
    if heads == 0:
        return "PRINCE"
    max_heads = heads + 3 * max(map(max, swords))
    visited, stack = {heads}, [heads]
    while stack:
        state = stack.pop()
        for cut, regrow in swords:
            if (
                state > cut
                and (successor := state - cut + regrow) <= max_heads
                and successor not in visited
            ):
                visited.add(successor)
                stack.append(successor)
    if any(cut in visited for cut, _ in swords):
        return "PRINCE"
    return "DRAW" if any(cut - 1 in visited for cut, _ in swords) else "DRAGON"


def replay_plan(heads, swords, plan):
    """Validate ``plan`` and return its outcome.

    The head count is monotone within a run, so only its first and last swings need a check.
    """
    if heads == 0:
        assert plan == ()
        return "PRINCE"
    *runs, (last_sword, swing_count) = plan
    assert all(swing_count > 0 for _, swing_count in plan)
    for sword, count in [*runs, (last_sword, swing_count - 1)]:
        cut, regrow = swords[sword]
        if count:
            assert min(heads, heads + (count - 1) * (regrow - cut)) > cut
            heads += count * (regrow - cut)
    return {0: "PRINCE", 1: "DRAW"}[swords[last_sword][0] - heads]
