"""The dynamic program for the bounded knapsack problem: the minimum cost of each exact activity."""

from collections.abc import Callable

from numgames.arithmetic.bitsets import split_binary
from numgames.diophantine.prepared.growing_table import estimate_entry_work, iter_chunks
from numgames.diophantine.prepared.packed_row import PackedRow
from numgames.runtime.budget import Budget


def count_passes(row: PackedRow, limit: int) -> int:
    """Return the work of :func:`tabulate_min_costs` per activity. It is monotone in ``limit``."""
    return sum(
        min(bound, 2) if weight * (bound + 1) > limit else bound.bit_length()
        for weight, bound in zip(row.weights, row.upper_bounds)
    )


def tabulate_min_costs(
    row: PackedRow,
    get_cost: Callable[[int], int],
    base_cost: int,
    infinity: int,
    limit: int,
    budget: Budget,
) -> list[int]:
    """Return, by activity up to ``limit``, the minimum of ``base_cost + sum(get_cost(i) * y[i])``.

    The entry of an unreachable activity is ``infinity`` plus a sum of costs. Costs are requested
    one at a time, because each can be as long as a packed solution.
    """
    weights, bounds = row.weights, row.upper_bounds
    min_costs, entry_work = [base_cost], estimate_entry_work(infinity.bit_length())
    # min_costs ends at the largest activity so far, so small contributions are processed first.
    for i in sorted(range(len(weights)), key=lambda i: weights[i] * bounds[i]):
        weight, bound = weights[i], bounds[i]
        if bound == 0:
            continue
        cost = get_cost(i)
        min_costs += [infinity] * min(weight * bound, limit + 1 - len(min_costs))
        if bound > 1 and weight * (bound + 1) > limit:  # the bound is redundant up to limit
            for start, stop in iter_chunks(weight, len(min_costs), entry_work, budget):
                for activity in range(start, stop):
                    if (new := min_costs[activity - weight] + cost) < min_costs[activity]:
                        min_costs[activity] = new
            continue
        for multiplier in split_binary(bound):
            shift, added_cost, sources = weight * multiplier, cost * multiplier, min_costs[:]
            for start, stop in iter_chunks(shift, len(min_costs), entry_work, budget):
                min_costs[start:stop] = [
                    new if (new := source + added_cost) < old else old
                    for old, source in zip(
                        min_costs[start:stop], sources[start - shift : stop - shift]
                    )
                ]
    return min_costs
