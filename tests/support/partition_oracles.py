"""Result validators and exhaustive-search oracles for the partitioning functions.

Each ``check_split_*`` function generates one small instance and compares with the oracle.
"""

from collections import Counter
from decimal import Decimal
from fractions import Fraction
from functools import cache
from itertools import product
from math import inf, sumprod
from operator import itemgetter, sub

from numgames import AtLeast, AtMost, Between, split_by_targets, split_evenly, split_into_bins


def compute_loads(amounts, parts):
    return [sum(amounts[i] for i in part) for part in parts]


def satisfies_target(total, target):
    low, high = getattr(target, "low", target), getattr(target, "high", target)
    return (low is None or low <= total) and (high is None or total <= high)


def check_parts(amounts, parts, counts=1, max_pieces=None, leftover=False, min_pieces=0):
    """Assert that the parts are sorted tuples that use each item once, or at most once."""
    counts = [counts] * len(amounts) if isinstance(counts, int) else counts
    available, used = Counter(dict(enumerate(counts))), Counter(i for part in parts for i in part)
    assert used <= available if leftover else used == available
    assert all(type(part) is tuple and list(part) == sorted(part) for part in parts)
    assert max_pieces is None or all(len(part) <= max_pieces for part in parts)
    assert all(len(part) >= min_pieces for part in parts)


def normalize_target_parts(
    parts,
    amounts,
    targets,
    counts=1,
    leftover=False,
    costs=None,
    max_pieces=None,
    min_pieces=0,
    optional=False,
):
    """Validate a result of ``split_by_targets``, and return its objective values, or ``None``."""
    if parts is None:
        return None
    assert len(parts) == len(targets)
    unmatched_counts = [parts.count(None)] if optional else []
    if optional:
        targets = [target for target, part in zip(targets, parts) if part is not None]
        parts = [part for part in parts if part is not None]
    check_parts(amounts, parts, counts, max_pieces, leftover, min_pieces)
    assert all(map(satisfies_target, compute_loads(amounts, parts), targets))
    return unmatched_counts + [
        sum(compute_loads(objective, parts))
        for objective in _expand_objectives(costs, len(amounts))
    ]


def normalize_even_parts(parts, amounts, part_count, counts=1, max_pieces=None, min_pieces=0):
    """Validate a result of ``split_evenly``, and return its largest and negated smallest total."""
    if parts is None:
        return None
    check_parts(amounts, parts, counts, max_pieces, min_pieces=min_pieces)
    loads = compute_loads(amounts, parts)
    assert len(parts) == part_count
    assert loads == sorted(loads, reverse=True)
    return loads[0], -loads[-1]


def _list_bin_types(capacity, costs, available):
    """Return the capacity, the cost and the number of bins, or ``None``, of each type."""
    capacities = capacity if isinstance(capacity, list) else [capacity]
    bin_counts = available if isinstance(available, list) else [available] * len(capacities)
    return list(zip(capacities, costs or capacities, bin_counts))


def normalize_bins(bins, amounts, capacity, counts=1, costs=None, available=None, max_pieces=None):
    """Validate a result of ``split_into_bins``, and return its cost."""
    if bins is None:
        return None
    check_parts(amounts, [part for _, part in bins], counts, max_pieces)
    assert all(part and sum(amounts[i] for i in part) <= size for size, part in bins)
    unpriced, total_cost = Counter(size for size, _ in bins), 0
    for size, cost, bin_count in sorted(
        _list_bin_types(capacity, costs, available), key=itemgetter(1)
    ):
        used_count = unpriced[size] if bin_count is None else min(unpriced[size], bin_count)
        unpriced[size] -= used_count
        total_cost += used_count * cost
    assert unpriced.total() == 0
    return total_cost


def _expand_objectives(costs, size):
    if not isinstance(costs, list) or not any(isinstance(objective, list) for objective in costs):
        costs = [costs]
    costs = [1 if objective is None else objective for objective in costs]
    return [objective if isinstance(objective, list) else [objective] * size for objective in costs]


def _create_pattern_enumerator(amounts, max_pieces=None, min_pieces=0):
    """Return a function that lists the load and the residual counts of each pattern."""

    @cache
    def list_patterns(remaining):
        return [
            (sumprod(amounts, pattern), tuple(map(sub, remaining, pattern)))
            for pattern in product(*(range(count + 1) for count in remaining))
            if min_pieces <= sum(pattern) and (max_pieces is None or sum(pattern) <= max_pieces)
        ]

    return list_patterns


def compute_optimal_target_costs(
    amounts,
    targets,
    counts,
    leftover=False,
    costs=None,
    max_pieces=None,
    min_pieces=0,
    optional=False,
):
    list_patterns = _create_pattern_enumerator(amounts, max_pieces, min_pieces)
    states = {(tuple(counts), 0)}  # the remaining counts, and the number of unmatched targets
    for target in targets:
        states = {
            (residual, unmatched_count)
            for remaining, unmatched_count in states
            for total, residual in list_patterns(remaining)
            if satisfies_target(total, target)
        } | {(remaining, unmatched_count + 1) for remaining, unmatched_count in states if optional}
    objectives = _expand_objectives(costs, len(amounts))
    total_costs = [
        [unmatched_count] * optional
        + [sumprod(objective, map(sub, counts, remaining)) for objective in objectives]
        for remaining, unmatched_count in states
        if leftover or not any(remaining)
    ]
    return min(total_costs, default=None)


def compute_optimal_loads(amounts, part_count, counts, max_pieces=None, min_pieces=0):
    list_patterns = _create_pattern_enumerator(amounts, max_pieces, min_pieces)

    @cache
    def list_load_extremes(remaining, parts):
        """Return each feasible pair of maximum and minimum load over ``parts`` parts."""
        if parts == 1:
            return {
                (total, total) for total, residual in list_patterns(remaining) if not any(residual)
            }
        return {
            (total, smallest)
            for total, residual in list_patterns(remaining)
            for largest, smallest in list_load_extremes(residual, parts - 1)
            if largest <= total
        }

    return min(
        ((high, -low) for high, low in list_load_extremes(tuple(counts), part_count)), default=None
    )


def compute_optimal_bin_cost(
    amounts, capacity, counts, costs=None, available=None, max_pieces=None
):
    list_patterns = _create_pattern_enumerator(amounts, max_pieces)
    min_costs = {tuple(counts): 0}  # by the counts that the bins so far leave unpacked
    for size, cost, bin_count in _list_bin_types(capacity, costs, available):
        for _ in range(sum(counts) if bin_count is None else bin_count):
            previous_costs = min_costs.copy()
            for remaining, total_cost in previous_costs.items():
                for load, residual in list_patterns(remaining):
                    if load <= size and total_cost + cost < min_costs.get(residual, inf):
                        min_costs[residual] = total_cost + cost
            if min_costs == previous_costs:
                break
    return min_costs.get((0,) * len(counts))


def _generate_items(rng, min_sign):
    """Return amounts, their counts, the maximum amount in units, and the unit."""
    unit = rng.choice([1, 1, 1, 6, Decimal("0.05"), Fraction(2, 7)])
    max_amount = rng.choice([4, 12, 40, 1000, 10**12])
    low = rng.choice([min_sign * max_amount // 2, 0, max_amount // 4, max_amount * 3 // 4])
    counts = rng.choice([[1] * 7, [1] * 7, [0, 1, 1, 2, 2, 1], [3, 2, 4, 1], [9, 7]])
    counts = counts[: rng.choice([rng.randint(0, 7), 7])]
    return [unit * rng.randint(low, max_amount) for _ in counts], counts, max_amount, unit


def generate_target_instance(rng):
    """Return the arguments of a small call to ``split_by_targets``, often a feasible one."""
    amounts, counts, max_amount, unit = _generate_items(rng, -1)
    part_count, leftover = rng.choice([0, 1, 2, 2, 3, 3, 4]), rng.random() < 0.6
    loads = [0] * (part_count + 1)
    for amount, count in zip(amounts, counts):
        for _ in range(count):
            loads[rng.randrange(part_count + leftover or 1)] += amount
    if rng.random() < 0.3:
        loads = [loads[0]] * len(loads)
    target_factories = [
        lambda t, _: t,
        lambda t, d: Between(t - d, t + d),
        lambda t, d: AtMost(t + d),
    ]
    target_factories = rng.choice(
        [
            target_factories[:1],
            target_factories[1:2],
            target_factories[2:],
            [*target_factories, lambda t, d: AtLeast(t - d)],
        ]
    )
    targets = [
        rng.choice(target_factories)(
            total + unit * (rng.random() < 0.1), unit * rng.randint(0, max_amount // 3)
        )
        for total in loads[:part_count]
    ]
    ages, values = ([rng.randint(low, high) for _ in amounts] for low, high in [(0, 9), (-20, 3)])
    costs = rng.choice([None, -1, ages, values, [1, ages], [values, None]]) if leftover else None
    options = {"counts": counts, "leftover": leftover, "costs": costs}
    options["max_pieces"] = rng.choice([None, None, None, 1, 2, 3, 5])
    options["min_pieces"] = min(rng.choice([0, 0, 0, 1, 1, 2, 3]), options["max_pieces"] or 3)
    options["optional"] = leftover and rng.random() < 0.4
    if options["optional"]:  # repeated targets compete for items
        targets += targets[: rng.randint(0, 2)]
    return amounts, targets, options


def check_split_by_targets(rng):
    amounts, targets, options = instance = generate_target_instance(rng)
    actual = split_by_targets(amounts, targets, **options)
    expected = compute_optimal_target_costs(amounts, targets, **options)
    assert normalize_target_parts(actual, amounts, targets, **options) == expected, instance


def generate_even_instance(rng):
    """Return the arguments of a small call to ``split_evenly``, without ``objective``."""
    amounts, counts, _, unit = _generate_items(rng, 0)
    if rng.random() < 0.3:  # mixed magnitudes
        amounts = [unit * (rng.randint(0, 300) >> rng.randint(0, 6)) for _ in amounts]
    part_count, max_pieces = rng.randint(1, 4), rng.choice([None, None, None, 0, 2, 3, 3, 4, 8])
    min_pieces = min(rng.choice([0, 0, 1, 2, 3]), 3 if max_pieces is None else max_pieces)
    options = {"counts": counts, "min_pieces": min_pieces, "max_pieces": max_pieces}
    return amounts, part_count, options


def check_split_evenly(rng):
    amounts, part_count, options = instance = generate_even_instance(rng)
    expected = compute_optimal_loads(amounts, part_count, **options)
    for objective, length in ("balance", 2), ("makespan", 1):
        parts = split_evenly(amounts, part_count, objective=objective, **options)
        actual = normalize_even_parts(parts, amounts, part_count, **options)
        assert (actual and actual[:length]) == (expected and expected[:length]), instance


def generate_bin_instance(rng):
    """Return the amounts, capacities, counts, costs, stock and item limit of a small packing."""
    amounts, counts, max_amount, unit = _generate_items(rng, 0)
    capacity = [
        unit * rng.randint(max_amount // 2, 3 * max_amount)
        for _ in range(rng.choice([0, 1, 1, 1, 2, 3, 5]))
    ]
    capacity += capacity[: rng.choice([0, 0, 0, 1])]
    stock = [rng.choice([None, 0, 1, 1, 1, 2, 3, 4]) for _ in capacity]
    available = rng.choice([None, rng.randint(1, 5), stock, stock])
    costs = [
        rng.randint(int(count is None), 9)
        for _, _, count in _list_bin_types(capacity, None, available)
    ]
    max_pieces = rng.choice([None] * 6 + [0, 1, 2, 2, 3, 3, 5])
    return amounts, capacity, counts, rng.choice([None, costs]), available, max_pieces


def solve_bin_instance(amounts, capacity, counts, costs, available, max_pieces, **options):
    options |= {"counts": counts, "costs": costs, "available": available, "max_pieces": max_pieces}
    return split_into_bins(amounts, capacity, **options)


def check_split_into_bins(rng):
    instance = generate_bin_instance(rng)
    actual = solve_bin_instance(*instance)
    assert normalize_bins(actual, *instance) == compute_optimal_bin_cost(*instance), instance
