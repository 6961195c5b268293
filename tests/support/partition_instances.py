"""Random instance generators for the partitioning functions."""

from itertools import combinations

from numgames import AtMost, Between


def generate_sizes(rng, count, low, high):
    return [rng.randint(low, high) for _ in range(count)]


def generate_cut_list(rng, length_count, item_count):
    """Return item sizes, the bin capacity, and counts that sum to ``item_count``."""
    counts = [1] * length_count
    for _ in range(item_count - length_count):
        counts[rng.randrange(length_count)] += 1
    return rng.sample(range(200, 1300), length_count), 2440, counts


def generate_triplets(rng, count, capacity=1000):
    """Return items that fill bins exactly, three to a bin, by Falkenauer's distribution."""
    items = []
    for _ in range(count // 3):
        first = rng.randint(capacity * 38 // 100, capacity * 49 // 100)
        second = rng.randint(capacity // 4, (capacity - first) // 2)
        items += [first, second, capacity - first - second]
    return rng.sample(items, count)


def generate_invoices(rng, count):
    """Return invoices in cents. A third repeat a few list prices, and some are negative."""
    prices = [100 * rng.randint(10, 2000) - rng.randrange(2) for _ in range(30)]
    credit_notes = [-amount for amount in generate_sizes(rng, count // 20, 500, 50_000)]
    amounts = credit_notes + rng.choices(prices, k=count // 3)
    return rng.sample(amounts + generate_sizes(rng, count - len(amounts), 1000, 500_000), count)


def generate_payments(rng, amounts, count, max_invoices=5, tolerance=0):
    """Return targets that are sums of disjoint sets of at most ``max_invoices`` invoices."""
    unpaid = rng.sample(amounts, len(amounts))
    paid = [sum(unpaid[j::count][: rng.randint(2, max_invoices)]) for j in range(count)]
    return [Between(total - tolerance, total + tolerance) if tolerance else total for total in paid]


def generate_knapsacks(rng, items, knapsack_count):
    """Return weights, knapsacks that hold about half of them, and negated values."""
    weights = generate_sizes(rng, items, 10, 100)
    mean_capacity = sum(weights) // (2 * knapsack_count)
    capacities = sorted(
        generate_sizes(rng, knapsack_count, mean_capacity * 7 // 10, mean_capacity * 13 // 10)
    )
    return weights, list(map(AtMost, capacities)), generate_sizes(rng, items, -100, -10)


def generate_rack(rng, min_length_count=5, max_length_count=35):
    """Return the lengths, capacities, counts, costs and stock of a cut list with remnants.

    A remnant is free, discounted, or priced by its length like a full bar.
    """
    bars = rng.sample([3000, 3600, 4200, 4800, 5400, 6000, 6500], rng.randint(1, 3))
    min_length, max_length = rng.choice([(150, 1200), (300, 2400), (600, 2900)])
    lengths = rng.sample(
        range(min_length, max_length, rng.choice([1, 1, 5])),
        rng.randint(min_length_count, max_length_count),
    )
    counts = generate_sizes(rng, len(lengths), 1, rng.choice([2, 6, 20]))
    total = sum(length * count for length, count in zip(lengths, counts))
    stock = [total * rng.randint(130, 200) // (100 * len(bars) * bar) + 1 for bar in bars]
    remnants = rng.sample(range(400, 2900), rng.randint(0, 20))
    percentage = rng.choice([0, 40, 80, 100])
    costs = bars + [remnant * percentage // 100 for remnant in remnants]
    return lengths, bars + remnants, counts, costs, stock + [1] * len(remnants)


def generate_month_of_payments(rng):
    """Return 150 invoices and 20 payments. No four invoices or fewer match four of the payments."""
    amounts = generate_invoices(rng, 150)
    totals = generate_payments(rng, amounts, 16, 4)
    pair_sums = {a + b for a, b in combinations([0, 0, *amounts], 2)}
    while len(totals) < 20:
        total = rng.randint(1000, 2_000_000)
        near_totals = range(total - 3, total + 4)
        if all(pair_sums.isdisjoint(near - each for each in pair_sums) for near in near_totals):
            totals.append(total)
    return amounts, rng.sample(totals, len(totals))
