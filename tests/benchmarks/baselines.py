"""Textbook algorithms in plain Python, as peers."""

from math import gcd, sumprod


def find_doubling_winner(limit):
    threshold = limit + 1
    while threshold > 2:
        threshold = (threshold + 1) // 4
    return "Bob" if threshold == 2 else "Alice"


def find_doubling_moves(limit):
    def is_losing(position):
        threshold = limit + 1
        while threshold > 2 * position:
            threshold = (threshold + 1) // 4
        return threshold > position

    return tuple(position for position in (2, 3) if is_losing(position))


def enumerate_recursively(coefficients, target, upper_bounds):
    """Search depth first, pruned by the maximum activity of the remaining variables."""
    last_index = len(coefficients) - 1
    max_activities = [
        sumprod(coefficients[i + 1 :], upper_bounds[i + 1 :]) for i in range(last_index + 1)
    ]

    def extend_prefix(i, residual, prefix):
        c = coefficients[i]
        if i == last_index:
            if residual % c == 0:
                yield (*prefix, residual // c)
            return
        min_value = max(0, -((max_activities[i] - residual) // c))
        for value in range(min_value, min(upper_bounds[i], residual // c) + 1):
            yield from extend_prefix(i + 1, residual - value * c, (*prefix, value))

    return extend_prefix(0, target, ())


def compute_apery_set(generators):
    """Run the round-robin algorithm of Böcker and Lipták."""
    multiplicity, *others = sorted(generators)
    infinity = multiplicity * others[-1]
    apery_set = [0] + [infinity] * (multiplicity - 1)
    for generator in others:
        cycle_count = gcd(multiplicity, generator)
        for cycle in range(cycle_count):
            element = min(apery_set[cycle::cycle_count])
            for _ in range(multiplicity // cycle_count - 1 if element < infinity else 0):
                element += generator
                residue = element % multiplicity
                if apery_set[residue] < element:
                    element = apery_set[residue]
                else:
                    apery_set[residue] = element
    return apery_set


def compute_frobenius_number(generators):
    return max(compute_apery_set(generators)) - min(generators)


def list_gaps(generators):
    apery_set = compute_apery_set(generators)
    return [n for n in range(max(apery_set)) if n < apery_set[n % len(apery_set)]]


def count_bounded_solutions(coefficients, target, upper_bound):
    counts = [1] + [0] * target
    for c in coefficients:
        for total in range(c, target + 1):
            counts[total] += counts[total - c]
        for total in range(target, c * (upper_bound + 1) - 1, -1):
            counts[total] -= counts[total - c * (upper_bound + 1)]
    return counts[target]


def count_subsets_of_size(items, subset_size, target):
    counts = [[1] + [0] * target] + [[0] * (target + 1) for _ in range(subset_size)]
    for item in items:
        for size in range(subset_size, 0, -1):
            counts[size][item:] = map(int.__add__, counts[size][item:], counts[size - 1])
    return counts[subset_size][target]
