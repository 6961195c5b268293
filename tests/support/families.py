"""Generators of classic integer programs.

Each family is a function of a ``random.Random`` and a size ``n``. A model has only the variable
bounds of its textbook formulation, so implied bounds are left to presolve.
"""

from itertools import combinations, product
from math import isqrt, sumprod

import numgames as ng
from tests.support.instances import generate_integers
from tests.support.model import Model

EUROS = [digit * 10**power for power in range(5) for digit in (1, 2, 5)]  # in cents


def convert_to_target(row_lower, row_upper):
    """Return the public target for a row with these bounds."""
    if row_lower is None:
        return ng.AtMost(row_upper)
    if row_upper is None:
        return ng.AtLeast(row_lower)
    return row_lower if row_lower == row_upper else ng.Between(row_lower, row_upper)


def _collapse_uniform(values):
    """Return the common value if all ``values`` are equal, otherwise ``values``."""
    return values[0] if len(set(values)) == 1 else values


def call_with_model(function, model, **options):
    """Call a public function on ``model``, with scalar arguments wherever the API accepts them."""
    rows, targets = model.rows, list(map(convert_to_target, model.low, model.high))
    if len(rows) == 1:
        [rows], [targets] = rows, targets
    lower, upper = _collapse_uniform(model.lower), _collapse_uniform(model.upper)
    return function(rows, targets, lower=lower, upper=upper, **options)


def solve_model(model, **options):
    """Return a solution, optimal if ``model`` has costs, or ``None`` if it is infeasible."""
    if model.costs is None:
        return call_with_model(ng.diophantine_solve, model, **options)
    return call_with_model(ng.diophantine_minimize, model, costs=model.costs, **options)


def _are_within_bounds(values, lower_bounds, upper_bounds):
    return all(
        (lower is None or lower <= value) and (upper is None or value <= upper)
        for value, lower, upper in zip(values, lower_bounds, upper_bounds, strict=True)
    )


def is_solution(model, x):
    activities = (sumprod(row, x) for row in model.rows)
    return _are_within_bounds(x, model.lower, model.upper) and _are_within_bounds(
        activities, model.low, model.high
    )


def normalize_result(model, x):
    """Return ``(is_feasible, objective)``, which all correct results share, or ``None``."""
    return x and (is_solution(model, x), model.costs and sumprod(model.costs, x))


FAMILIES = {}  # generator -> benchmark sizes, ascending


def register_family(*sizes):
    """Return a decorator that adds a generator and its ``sizes`` to ``FAMILIES``."""

    def register_generator(generator):
        FAMILIES[generator] = sizes
        return generator

    return register_generator


def _build_eq(terms, rhs):
    return terms, rhs, rhs


def _build_ge(terms, rhs):
    return terms, rhs, None


def _build_le(terms, rhs):
    return terms, None, rhs


def _build_unit_terms(variables):
    return dict.fromkeys(variables, 1)


def _build_model(variables, constraints, *, lower=0, upper=None, costs=None):
    """Build a model from ``variables``, a count or a list of labels.

    A constraint is ``(terms, row_lower, row_upper)``, where ``terms`` is a dense row or a dict of
    coefficients by label.
    """
    labels = range(variables) if isinstance(variables, int) else variables

    def expand_to_list(value):
        if isinstance(value, dict):
            return [value.get(label, 0) for label in labels]
        return list(value) if isinstance(value, list | range) else [value] * len(labels)

    rows, row_lower, row_upper = map(list, zip(*constraints))
    costs = None if costs is None else expand_to_list(costs)
    return Model(
        [*map(expand_to_list, rows)],
        row_lower,
        row_upper,
        *map(expand_to_list, (lower, upper)),
        costs,
    )


def _list_indices(*shape):
    return list(product(*map(range, shape)))


def _group_terms(cells, key):
    """Return the terms of one sum for each group of ``cells`` with equal ``key(*cell)``."""
    groups = {}
    for cell in cells:
        groups.setdefault(key(*cell), {})[cell] = 1
    return list(groups.values())


def _negate_all(values):
    return [-value for value in values]


def _generate_edges(rng, node_count, edge_count):
    pairs = list(combinations(range(node_count), 2))
    return rng.sample(pairs, min(edge_count, len(pairs)))


# Change-making and subset sum


def _build_change_making(denominations, rhs, upper=None):
    return _build_model(len(denominations), [_build_eq(denominations, rhs)], upper=upper, costs=1)


@register_family(3, 6, 15, 40, 100, 300)
def generate_pack_cover(rng, n):
    """Bounded covering knapsack: meet a demand at minimum cost from n pack sizes."""
    sizes, stock = rng.sample(range(2, 1000), n), generate_integers(rng, n, 1, 31)
    prices = [size * rng.randint(80, 120) + rng.randint(0, 500) for size in sizes]
    demand = sumprod(sizes, stock) * rng.randint(10, 70) // 100
    return _build_model(n, [_build_ge(sizes, demand)], upper=stock, costs=prices)


@register_family(3, 5, 7, 12)
def generate_euro_change(rng, n):
    """Change-making in euro denominations, for an amount of up to n digits."""
    return _build_change_making(EUROS, rng.randrange(1, 10**n))


@register_family(4, 8, 16, 40)
def generate_powers_of_ten(_rng, n):
    """Change-making with n powers of ten, for the amount ``10**n - 1``."""
    return _build_change_making([10**k for k in range(n)], 10**n - 1)


@register_family(6, 12, 20, 40, 100)
def generate_powers_of_two(rng, n):
    """Change-making with n powers of two, for an n-bit amount."""
    return _build_change_making([2**k for k in range(n)], rng.randrange(2 ** (n - 1), 2**n))


@register_family(6, 15, 27, 45)
def generate_one_two_five(_rng, n):
    """Change-making with n denominations of a 1-2-5 series, for an amount whose digits are 9."""
    return _build_change_making(
        [(1, 2, 5)[k % 3] * 10 ** (k // 3) for k in range(n)], 10 ** (n // 3) - 1
    )


@register_family(5, 10, 20, 32, 60)
def generate_signed_powers_of_two(rng, n):
    """Minimum-weight signed binary representation of an n-bit integer."""
    powers = [2**k for k in range(n)]
    return _build_change_making(
        powers + _negate_all(powers), rng.randrange(2 ** (n - 1), 2**n), upper=1
    )


@register_family(3, 6, 10, 15)
def generate_paying_with_change(rng, n):
    """Change-making with n euro denominations: payment from bounded stock, unbounded change."""
    coins, stock = EUROS[:n], generate_integers(rng, n, 1, 5)
    price = rng.randint(1, sumprod(coins, stock))
    return _build_change_making(coins + _negate_all(coins), price, upper=stock + [None] * n)


@register_family(3, 5, 7)
def generate_cash_machine(rng, n):
    """Dispense at most 40 notes of n denominations, at costs inverse to their stock."""
    notes, stock = [20, 50, 100, 10, 200, 5, 500][:n], generate_integers(rng, n, 5, 401)
    rows = [_build_eq(notes, 10 * rng.randint(4, 50 * n)), _build_le([1] * n, 40)]
    return _build_model(n, rows, upper=stock, costs=[2000 // count for count in stock])


@register_family(4, 8, 16, 40, 100)
def generate_postage(rng, n):
    """Minimize the overpayment with at most five stamps of n denominations."""
    stamps = rng.sample(range(1, 400), n)
    rows = [_build_ge(stamps, rng.randint(50, 4 * max(stamps) + 50)), _build_le([1] * n, 5)]
    return _build_model(n, rows, costs=stamps)


@register_family(4, 7, 10)
def generate_barbell(rng, n):
    """Minimize the plate pairs, of n types, within 250 g of a load and under a width limit."""
    grams = [20_000, 10_000, 5000, 2500, 1250, 25_000, 15_000, 500, 20_412, 4536][:n]
    widths, pairs = [54, 34, 26, 19, 15, 58, 42, 12, 52, 25][:n], generate_integers(rng, n, 1, 5)
    load = sumprod(grams, [rng.randint(0, count) for count in pairs]) // 500 * 500
    rows = [(grams, load - 250, load + 250), _build_le(widths, 415)]
    return _build_model(n, rows, upper=pairs, costs=1)


@register_family(1, 2, 3)
def generate_gauge_blocks(rng, n):
    """Minimize the gauge blocks, from n sets of 87, that sum to a length in micrometers."""
    blocks = [*range(1001, 1010), *range(1010, 1500, 10), *range(500, 10_000, 500)]
    blocks += range(10_000, 100_001, 10_000)
    return _build_change_making(blocks, rng.randrange(5000, 200_000 * n), upper=n)


@register_family(4, 6, 8, 10)
def generate_mass_formula(rng, n):
    """Minimize the atoms, of n elements, that match a mass within 2 ppm."""
    # C, H, N, O, S, P, Cl, F, Na and Br, in millionths of a dalton
    masses = [12_000_000, 1_007_825, 14_003_074, 15_994_915, 31_972_071]
    masses = [*masses, 30_973_762, 34_968_853, 18_998_403, 22_989_769, 78_918_338][:n]
    atoms = [
        rng.randint(5, 40),
        rng.randint(6, 60),
        *generate_integers(rng, 2, 0, 10),
        *generate_integers(rng, n - 4, 0, 2),
    ]
    mass = sumprod(masses, atoms)
    return _build_model(n, [(masses, mass - mass // 500_000, mass + mass // 500_000)], costs=1)


def _generate_invoice_matching(rng, amounts, subset_size):
    payment = sum(rng.sample(amounts, subset_size)) + rng.randint(-3, 3)
    return _build_model(len(amounts), [(amounts, payment - 3, payment + 3)], upper=1, costs=1)


@register_family(10, 50, 200, 1000)
def generate_invoices(rng, n):
    """Minimum subset of n signed amounts within 3 of the sum of three of them."""
    return _generate_invoice_matching(rng, generate_integers(rng, n, -(10**5), 2 * 10**6 + 1), 3)


@register_family(10, 50, 200, 500)
def generate_three_large_invoices(rng, n):
    """Minimum subset of n amounts up to 10^9 within 3 of the sum of three of them."""
    return _generate_invoice_matching(rng, generate_integers(rng, n, 1, 10**9 + 1), 3)


@register_family(10, 50, 200, 500)
def generate_four_large_invoices(rng, n):
    """Minimum subset of n amounts up to 10^9 within 3 of the sum of four of them."""
    return _generate_invoice_matching(rng, generate_integers(rng, n, 1, 10**9 + 1), 4)


@register_family(12, 20, 40, 60)
def generate_eight_invoices(rng, n):
    """Minimum subset of n amounts up to 2 * 10^7 within 3 of the sum of eight of them."""
    return _generate_invoice_matching(rng, generate_integers(rng, n, 1, 2 * 10**7 + 1), 8)


@register_family(4, 10, 30, 100)
def generate_least_excess_of_a_run(_rng, n):
    """Minimize an activity of at least 20.5 * 10^8, over n consecutive weights from 10^8."""
    weights = range(10**8, 10**8 + n)
    return _build_model(n, [_build_ge(weights, 2050 * 10**6)], costs=weights)


@register_family(8, 20, 40, 200)
def generate_fullest_of_near_equal(rng, n):
    """Subset-sum maximization over n near-equal weights, with capacity for about half of them."""
    weights = generate_integers(rng, n, 10**8, 10**8 + 10**5 + 1)
    capacity = n // 2 * 10**8 + 5 * 10**7
    return _build_model(n, [_build_le(weights, capacity)], upper=1, costs=_negate_all(weights))


@register_family(8, 16, 25, 40, 100, 1000)
def generate_number_partition(rng, n):
    """Two-way number partitioning of n integers up to 10^6."""
    weights = generate_integers(rng, n, 1, 10**6 + 1)
    return _build_model(
        n, [_build_le(weights, sum(weights) // 2)], upper=1, costs=_negate_all(weights)
    )


@register_family(8, 14, 22, 40, 100)
def generate_fair_teams(rng, n):
    """Two-way number partitioning of n ratings into parts of equal cardinality."""
    ratings = generate_integers(rng, n, 1000, 2501)
    rows = [_build_le(ratings, sum(ratings) // 2), _build_eq([1] * n, n // 2)]
    return _build_model(n, rows, upper=1, costs=_negate_all(ratings))


# Knapsacks


def _build_knapsack(weights, profits, *constraints, capacity=None):
    rows = [_build_le(weights, capacity or sum(weights) // 2), *constraints]
    return _build_model(len(weights), rows, upper=1, costs=_negate_all(profits))


@register_family(10, 50, 200, 1000, 5000)
def generate_knapsack(rng, n):
    """Uncorrelated 0/1 knapsack with n items."""
    return _build_knapsack(generate_integers(rng, n, 1, 1001), generate_integers(rng, n, 1, 1001))


@register_family(10, 50, 200, 2000)
def generate_correlated_knapsack(rng, n):
    """Strongly correlated 0/1 knapsack with n items: profit = weight + 100."""
    weights = generate_integers(rng, n, 1, 1001)
    return _build_knapsack(weights, [weight + 100 for weight in weights])


@register_family(10, 30, 100, 500)
def generate_near_equal_knapsack(rng, n):
    """0/1 knapsack with n weights from 10,000 to 10,100."""
    weights = generate_integers(rng, n, 10_000, 10_101)
    return _build_knapsack(
        weights,
        generate_integers(rng, n, 1, 1001),
        capacity=sum(weights) // 2 + rng.randrange(9999),
    )


@register_family(10, 50, 200, 1000)
def generate_one_huge_item(rng, n):
    """0/1 knapsack with n small items, and one of weight 10^15 with half their total profit."""
    weights, profits = generate_integers(rng, n, 1, 1001), generate_integers(rng, n, 1, 1001)
    capacity = 10**15 + sum(weights) // 2
    return _build_knapsack([*weights, 10**15], [*profits, sum(profits) // 2], capacity=capacity)


@register_family(10, 50, 200, 1000)
def generate_capped_knapsack(rng, n):
    """Weakly correlated 0/1 knapsack with n items and a cardinality limit of ``n // 5``."""
    weights = generate_integers(rng, n, 1, 1001)
    profits = [weight + rng.randint(1, 300) for weight in weights]
    return _build_knapsack(weights, profits, _build_le([1] * n, n // 5), capacity=sum(weights) // 8)


def _generate_multidimensional_knapsack(rng, row_count, n):
    first, *others = rows = [generate_integers(rng, n, 1, 1001) for _ in range(row_count)]
    profits = [sum(column) // row_count + rng.randint(1, 500) for column in zip(*rows)]
    return _build_knapsack(first, profits, *(_build_le(row, sum(row) // 2) for row in others))


@register_family(8, 20, 50, 100, 300)
def generate_two_knapsack_rows(rng, n):
    """Multidimensional 0/1 knapsack with n items and two rows."""
    return _generate_multidimensional_knapsack(rng, 2, n)


@register_family(8, 20, 30, 50, 100)
def generate_five_knapsack_rows(rng, n):
    """Multidimensional 0/1 knapsack with n items and five rows."""
    return _generate_multidimensional_knapsack(rng, 5, n)


@register_family(3, 10, 30, 100)
def generate_multiple_choice_knapsack(rng, n):
    """Multiple-choice knapsack with n classes of five items."""
    weights = generate_integers(rng, 5 * n, 10, 1001)
    profits = [weight + rng.randint(1, 400) for weight in weights]
    choices = [_build_eq(_build_unit_terms(range(5 * k, 5 * k + 5)), 1) for k in range(n)]
    return _build_knapsack(weights, profits, *choices, capacity=450 * n)


@register_family(20, 60, 200, 600)
def generate_fantasy_team(rng, n):
    """0/1 knapsack that selects 11 of n players, with cardinality bounds by position and club."""
    prices, clubs = generate_integers(rng, n, 40, 131), generate_integers(rng, n, 0, 20)
    points = [2 * price + rng.randint(-60, 60) for price in prices]
    position_bounds = [(1, 1), (3, 5), (2, 5), (1, 3)]
    rows = [
        (_build_unit_terms(range(position, n, 4)), *bounds)
        for position, bounds in enumerate(position_bounds)
    ]
    rows += [
        _build_le([int(player_club == club) for player_club in clubs], 3)
        for club in sorted(set(clubs))
    ]
    return _build_knapsack(prices, points, _build_eq([1] * n, 11), *rows, capacity=900)


# Assignment, routing and packing


@register_family(3, 6, 15, 30, 50)
def generate_assignment(rng, n):
    """Linear assignment problem of size n by n."""
    cells = _list_indices(n, n)
    groups = _group_terms(cells, lambda i, _: i) + _group_terms(cells, lambda _, j: j)
    return _build_model(
        cells,
        [_build_eq(terms, 1) for terms in groups],
        costs=generate_integers(rng, n * n, 1, 101),
    )


def _generate_transportation(rng, source_count, sink_count):
    cells, demands = (
        _list_indices(source_count, sink_count),
        generate_integers(rng, sink_count, 10, 101),
    )
    supply = sum(demands) // source_count + 1
    rows = [
        _build_le(terms, supply + rng.randint(0, 20))
        for terms in _group_terms(cells, lambda i, _: i)
    ]
    rows += map(_build_eq, _group_terms(cells, lambda _, j: j), demands)
    return _build_model(cells, rows, costs=generate_integers(rng, len(cells), 1, 101))


@register_family(2, 4, 8, 16, 24)
def generate_transport(rng, n):
    """Transportation problem with n sources and ``3 * n // 2`` sinks."""
    return _generate_transportation(rng, n, 3 * n // 2)


@register_family(3, 10, 25, 40)
def generate_square_transport(rng, n):
    """Transportation problem with n sources and n sinks."""
    return _generate_transportation(rng, n, n)


@register_family(4, 10, 20, 40, 80)
def generate_generalised_assignment(rng, n):
    """Generalized assignment of n jobs to four machines."""
    cells = _list_indices(4, n)
    rows = [_build_eq(terms, 1) for terms in _group_terms(cells, lambda _, job: job)]
    for terms in _group_terms(cells, lambda machine, _: machine):
        hours = {cell: rng.randint(5, 25) for cell in terms}
        rows.append(_build_le(hours, sum(hours.values()) // 5 + 10))
    return _build_model(cells, rows, upper=1, costs=generate_integers(rng, len(cells), 10, 51))


@register_family(4, 8, 12, 20, 30)
def generate_bin_packing(rng, n):
    """Bin packing of n items with capacity 100, in the assignment formulation."""
    sizes = generate_integers(rng, n, 15, 61)
    bins = range(sum(sizes) // 75 + 2)
    cells = _list_indices(n, len(bins))
    rows = [_build_eq(terms, 1) for terms in _group_terms(cells, lambda item, _: item)]
    rows += [_build_le({(i, b): size for i, size in enumerate(sizes)} | {b: -100}, 0) for b in bins]
    return _build_model([*cells, *bins], rows, upper=1, costs=_build_unit_terms(bins))


@register_family(4, 8, 14, 25, 50)
def generate_makespan(rng, n):
    """Minimum makespan of n jobs on three identical machines."""
    durations, cells = generate_integers(rng, n, 5, 101), _list_indices(n, 3)
    rows = [_build_eq(terms, 1) for terms in _group_terms(cells, lambda job, _: job)]
    rows += [
        _build_le({(j, m): d for j, d in enumerate(durations)} | {"makespan": -1}, 0)
        for m in range(3)
    ]
    return _build_model(
        [*cells, "makespan"], rows, upper=[1] * len(cells) + [None], costs={"makespan": 1}
    )


@register_family(2, 4, 8, 12, 20)
def generate_facility_location(rng, n):
    """Uncapacitated facility location with n facilities and 2n customers."""
    cells = _list_indices(n, 2 * n)
    rows = [_build_eq(terms, 1) for terms in _group_terms(cells, lambda _, customer: customer)]
    rows += [_build_le({cell: 1, cell[0]: -1}, 0) for cell in cells]
    costs = generate_integers(rng, len(cells), 1, 101) + generate_integers(rng, n, 80, 201)
    return _build_model([*cells, *range(n)], rows, upper=1, costs=costs)


def _list_maximal_patterns(lengths, capacity):
    """List the cutting patterns whose slack is less than ``min(lengths)``."""
    prefixes = [((), capacity)]
    for length in lengths:
        prefixes = [
            ((*p, k), slack - k * length)
            for p, slack in prefixes
            for k in range(slack // length + 1)
        ]
    return [pattern for pattern, slack in prefixes if slack < min(lengths)]


@register_family(3, 4, 6, 8, 12)
def generate_cutting_stock(rng, n):
    """Cutting stock with n lengths and rolls of 100, over all maximal patterns."""
    patterns = _list_maximal_patterns(rng.sample(range(15, 60), n), 100)
    rows = [_build_ge(list(row), rng.randint(10, 100)) for row in zip(*patterns)]
    return _build_model(len(patterns), rows, costs=1)


def _generate_subsets(rng, element_count, subset_count, max_size):
    return [rng.sample(range(element_count), rng.randint(2, max_size)) for _ in range(subset_count)]


def _build_incidence_matrix(subsets):
    elements = sorted({element for subset in subsets for element in subset})
    return [[int(element in subset) for subset in subsets] for element in elements]


@register_family(6, 15, 40, 80, 150)
def generate_set_cover(rng, n):
    """Weighted set cover of n elements: 30 sets for n = 15, and 100 for n = 40."""
    subsets = _generate_subsets(rng, n, max(2 * n, 14 * n // 5 - 12), n // 5 + 2)
    rows = [_build_ge(row, 1) for row in _build_incidence_matrix(subsets)]
    return _build_model(
        len(subsets), rows, upper=1, costs=generate_integers(rng, len(subsets), 1, 101)
    )


@register_family(6, 15, 30, 60, 120)
def generate_set_partition(rng, n):
    """Weighted set partitioning of n elements, feasible by construction."""
    elements = rng.sample(range(n), n)
    subsets = [elements[k : k + 3] for k in range(0, n, 3)] + _generate_subsets(rng, n, 4 * n, 5)
    rng.shuffle(subsets)
    costs = [100 * len(subset) + rng.randint(0, 150) for subset in subsets]
    rows = [_build_eq(row, 1) for row in _build_incidence_matrix(subsets)]
    return _build_model(len(subsets), rows, upper=1, costs=costs)


@register_family(6, 15, 30, 60, 120)
def generate_set_packing(rng, n):
    """Weighted set packing of 3n subsets of n elements."""
    subsets = _generate_subsets(rng, n, 3 * n, 5)
    bids = [len(subset) * rng.randint(50, 150) for subset in subsets]
    rows = [_build_le(row, 1) for row in _build_incidence_matrix(subsets)]
    return _build_model(len(subsets), rows, upper=1, costs=_negate_all(bids))


@register_family(6, 15, 30, 60, 120)
def generate_vertex_cover(rng, n):
    """Minimum vertex cover of a graph with n nodes and 2n edges."""
    return _build_model(
        n,
        [_build_ge(_build_unit_terms(edge), 1) for edge in _generate_edges(rng, n, 2 * n)],
        upper=1,
        costs=1,
    )


@register_family(6, 15, 40, 100, 200)
def generate_matching(rng, n):
    """Maximum-weight matching in a graph with n nodes and 3n edges."""
    edges = _generate_edges(rng, n, 3 * n)
    rows = [_build_le(row, 1) for row in _build_incidence_matrix(edges)]
    return _build_model(
        len(edges), rows, upper=1, costs=generate_integers(rng, len(edges), -100, 0)
    )


@register_family(5, 10, 20, 40, 80)
def generate_colouring(rng, n):
    """Four-coloring of a graph with n nodes and up to 3n edges, feasible by construction."""
    cells, colors = _list_indices(n, 4), generate_integers(rng, n, 0, 4)
    edges = [(a, b) for a, b in _generate_edges(rng, n, 3 * n) if colors[a] != colors[b]]
    rows = [_build_eq(terms, 1) for terms in _group_terms(cells, lambda node, _: node)]
    rows += [_build_le(_build_unit_terms([(a, k), (b, k)]), 1) for a, b in edges for k in range(4)]
    return _build_model(cells, rows, upper=1)


def _generate_arcs(rng, n):
    """Return about 4n distinct arcs on n nodes, including a Hamiltonian cycle."""
    cycle = [(node, (node + 1) % n) for node in range(n)]
    return list(dict.fromkeys(cycle + [tuple(rng.sample(range(n), 2)) for _ in range(3 * n)]))


def _build_outflow_row(arcs, node):
    return [(tail == node) - (head == node) for tail, head in arcs]


@register_family(5, 20, 60, 160, 400)
def generate_shortest_path(rng, n):
    """Shortest path in a digraph with n nodes."""
    arcs = _generate_arcs(rng, n)
    rows = [
        _build_eq(_build_outflow_row(arcs, node), (node == 0) - (node == n // 2))
        for node in range(n)
    ]
    return _build_model(len(arcs), rows, costs=generate_integers(rng, len(arcs), 1, 101))


@register_family(5, 20, 60, 160, 400)
def generate_max_flow(rng, n):
    """Maximum flow in a digraph with n nodes."""
    arcs = _generate_arcs(rng, n)
    rows = [_build_eq(_build_outflow_row(arcs, node), 0) for node in range(1, n) if node != n // 2]
    capacities = generate_integers(rng, len(arcs), 1, 101)
    return _build_model(
        len(arcs), rows, upper=capacities, costs=_negate_all(_build_outflow_row(arcs, 0))
    )


@register_family(5, 20, 60, 160, 400)
def generate_min_cost_flow(rng, n):
    """Minimum-cost flow in a digraph with n nodes."""
    arcs = _generate_arcs(rng, n)
    capacities = generate_integers(rng, len(arcs), 5, 51)
    flow = [rng.randint(0, capacity) for capacity in capacities]
    rows = [
        _build_eq(row := _build_outflow_row(arcs, node), sumprod(row, flow)) for node in range(n)
    ]
    return _build_model(
        len(arcs), rows, upper=capacities, costs=generate_integers(rng, len(arcs), 1, 101)
    )


@register_family(4, 6, 8, 11, 15)
def generate_round_trip(rng, n):
    """Traveling salesman problem on n points, in the Miller-Tucker-Zemlin formulation."""
    points, positions = [generate_integers(rng, 2, 0, 101) for _ in range(n)], range(1, n)
    arcs = [(a, b) for a, b in _list_indices(n, n) if a != b]
    rows = [
        _build_eq(terms, 1)
        for terms in _group_terms(arcs, lambda a, _: a) + _group_terms(arcs, lambda _, b: b)
    ]
    rows += [_build_le({a: 1, b: -1, (a, b): n}, n - 1) for a, b in arcs if a and b]
    lengths = {
        (a, b): isqrt(sum((p - q) ** 2 for p, q in zip(points[a], points[b]))) for a, b in arcs
    }
    return _build_model(
        [*arcs, *positions], rows, upper=[1] * len(arcs) + [n - 2] * (n - 1), costs=lengths
    )


# Planning


@register_family(4, 8, 20, 50, 100)
def generate_diet(rng, n):
    """Diet problem with n foods and ``3 + n // 6`` nutrients."""
    rows = [
        _build_ge(generate_integers(rng, n, 0, 61), rng.randint(200, 600))
        for _ in range(3 + n // 6)
    ]
    return _build_model(n, rows, costs=generate_integers(rng, n, 30, 301))


@register_family(3, 8, 15, 30, 60)
def generate_production_plan(rng, n):
    """Maximize the profit of n products under ``2 + n // 3`` resource constraints."""
    usage_rows = [generate_integers(rng, n, 1, 31) for _ in range(2 + n // 3)]
    profits = [sum(column) + rng.randint(0, 40) for column in zip(*usage_rows)]
    rows = [_build_le(row, rng.randint(2000, 5000)) for row in usage_rows]
    return _build_model(n, rows, costs=_negate_all(profits))


@register_family(3, 6, 12, 24, 52)
def generate_lot_sizing(rng, n):
    """Uncapacitated lot sizing over n periods, with setup and holding costs."""
    demands, rows, costs = generate_integers(rng, n, 10, 101), [], {}
    for t, demand in enumerate(demands):
        rows.append(
            _build_eq({("inventory", t - 1): 1, ("production", t): 1, ("inventory", t): -1}, demand)
        )
        rows.append(_build_le({("production", t): 1, ("setup", t): -sum(demands[t:])}, 0))
        costs |= {("production", t): rng.randint(3, 6), ("inventory", t): 1, ("setup", t): 200}
    return _build_model(list(costs), rows, upper=[None, None, 1] * n, costs=costs)


@register_family(7, 24, 48, 96, 168)
def generate_shift_cover(rng, n):
    """Cyclic staffing over n periods, with shifts of ``n // 3 + 1`` periods."""
    coverage = [_build_unit_terms((t - k) % n for k in range(n // 3 + 1)) for t in range(n)]
    return _build_model(n, [_build_ge(row, rng.randint(5, 40)) for row in coverage], costs=1)


@register_family(4, 6, 10, 16, 30)
def generate_nurse_roster(rng, n):
    """Roster n nurses for seven days of three shifts, with no morning shift after a night shift."""
    cells = _list_indices(n, 7, 3)
    rows = [
        _build_le(terms, 1) for terms in _group_terms(cells, lambda nurse, day, _: (nurse, day))
    ]
    rows += [(terms, 3, 6) for terms in _group_terms(cells, lambda nurse, *_: nurse)]
    rows += [
        _build_ge(terms, (n + 1) // 5) for terms in _group_terms(cells, lambda _, *shift: shift)
    ]
    rows += [
        _build_le(_build_unit_terms([(i, day, 2), (i, day + 1, 0)]), 1)
        for i, day in _list_indices(n, 6)
    ]
    return _build_model(cells, rows, upper=1, costs=generate_integers(rng, len(cells), 1, 10))


@register_family(3, 5, 8, 12, 20)
def generate_chemical_balance(rng, n):
    """Minimize the positive stoichiometric coefficients of a reaction of n compounds."""
    counts, rows = [*generate_integers(rng, n - 1, 1, 10), 1], []
    while len(rows) < n - 1:
        atoms = [rng.choice([0, rng.randint(1, 6)]) * (-1) ** k for k in range(n - 1)]
        if any(atoms) and (activity := sumprod(atoms, counts[:-1])) >= 0:
            rows.append(_build_eq([*atoms, -activity], 0))
    return _build_model(n, rows, lower=1, costs=1)


# Puzzles


def _generate_square_completion(rng, n, get_symbol, region_keys, clue_fraction):
    """Require each symbol once per row, column and region, and fix ``clue_fraction`` of the cells.

    The fixed cells come from the solution ``get_symbol(row, column)``, with permuted symbols.
    """
    cells, permutation = _list_indices(n, n, n), rng.sample(range(n), n)
    keys = [lambda r, c, _: (r, c), lambda r, _, s: (r, s), lambda _, c, s: (c, s), *region_keys]
    rows = [_build_eq(terms, 1) for key in keys for terms in _group_terms(cells, key)]
    clues = [
        (r, c, permutation[get_symbol(r, c) % n])
        for r, c in _list_indices(n, n)
        if rng.random() < clue_fraction
    ]
    return _build_model(cells, rows, lower=_build_unit_terms(clues), upper=1)


@register_family(4, 9)
def generate_sudoku(rng, n):
    """Sudoku of order n with a third of its cells fixed, and a binary per cell and digit."""
    box_size = isqrt(n)
    box_keys = [lambda r, c, s: (r // box_size, c // box_size, s)]
    return _generate_square_completion(
        rng, n, lambda r, c: box_size * r + r // box_size + c, box_keys, 1 / 3
    )


@register_family(3, 5, 7, 10)
def generate_latin_square(rng, n):
    """Latin square of order n with two fifths of its cells fixed."""
    order = rng.sample(range(n), n)
    return _generate_square_completion(rng, n, lambda r, c: order[r] + c, [], 2 / 5)


@register_family(4, 6, 8, 12, 20, 30)
def generate_queens(_rng, n):
    """The n-queens problem, with a binary per cell."""
    cells = _list_indices(n, n)
    axes = _group_terms(cells, lambda r, _: r) + _group_terms(cells, lambda _, c: c)
    diagonals = _group_terms(cells, lambda r, c: r + c) + _group_terms(cells, lambda r, c: r - c)
    rows = [_build_eq(terms, 1) for terms in axes] + [_build_le(terms, 1) for terms in diagonals]
    return _build_model(cells, rows, upper=1)


def _build_digit_puzzle(positions, digits, all_different, weighted_sums):
    """Assign a digit to each position, subject to ``all_different`` and ``weighted_sums``."""
    rows = [_build_eq(_build_unit_terms(product([position], digits)), 1) for position in positions]
    rows += [
        _build_le(_build_unit_terms(product(group, [d])), 1)
        for group in all_different
        for d in digits
    ]
    for weights, rhs in weighted_sums:
        rows.append(_build_eq({(p, d): w * d for p, w in weights.items() for d in digits}, rhs))
    return _build_model(list(product(positions, digits)), rows, upper=1)


@register_family(3, 4, 5)
def generate_magic_square(_rng, n):
    """Magic square of order n."""
    cells = _list_indices(n, n)
    groups = _group_terms(cells, lambda r, _: r) + _group_terms(cells, lambda _, c: c)
    groups += [
        _build_unit_terms((k, k) for k in range(n)),
        _build_unit_terms((k, n - 1 - k) for k in range(n)),
    ]
    sums = [(terms, n * (n * n + 1) // 2) for terms in groups]
    return _build_digit_puzzle(cells, range(1, n * n + 1), [cells], sums)


@register_family(2, 3, 4, 6, 8)
def generate_kakuro(rng, n):
    """Kakuro on an n by n block: each row and column has distinct digits and a given sum."""
    cells, (across, down, permutation) = (
        _list_indices(n, n),
        (rng.sample(range(9), 9) for _ in range(3)),
    )
    runs = _group_terms(cells, lambda r, _: r) + _group_terms(cells, lambda _, c: c)
    sums = [(run, sum(1 + permutation[(across[r] + down[c]) % 9] for r, c in run)) for run in runs]
    return _build_digit_puzzle(cells, range(1, 10), runs, sums)


@register_family(2, 4, 6, 10)
def generate_cryptarithm(rng, n):
    """Cryptarithm with two addends of n letters, like SEND + MORE = MONEY."""
    a, b = generate_integers(rng, 2, 10 ** (n - 1), 10**n)
    weights = {}
    for word, sign in ((a, 1), (b, 1), (a + b, -1)):
        for power, letter in enumerate(reversed(str(word))):
            weights[letter] = weights.get(letter, 0) + sign * 10**power
    puzzle = _build_digit_puzzle(list(weights), range(10), [weights], [(weights, 0)])
    initials = {str(word)[0] for word in (a, b, a + b)}
    upper = [int(digit > 0 or letter not in initials) for letter in weights for digit in range(10)]
    return puzzle._replace(upper=upper)


@register_family(2, 3, 5, 7, 10)
def generate_lights_out(rng, n):
    """Minimize the presses in n by n Lights Out, with an auxiliary variable per parity row."""
    cells, rows = _list_indices(n, n), []
    pressed = {cell for cell in cells if rng.random() < 0.5}
    for r, c in cells:
        neighbors = [(r, c), (r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)]
        rows.append(
            _build_eq(
                _build_unit_terms(neighbors) | {n * r + c: -2},
                len(pressed.intersection(neighbors)) % 2,
            )
        )
    upper = [1] * n**2 + [None] * n**2
    return _build_model([*cells, *range(n * n)], rows, upper=upper, costs=_build_unit_terms(cells))


@register_family(4, 8, 12, 16, 24)
def generate_minesweeper(rng, n):
    """Minesweeper consistency on an n by n board, with half of the safe cells revealed."""
    cells = _list_indices(n, n)
    mines = set(rng.sample(cells, n * n // 5))
    revealed = [cell for cell in cells if cell not in mines and rng.random() < 0.5]
    hidden = [cell for cell in cells if cell not in revealed]
    rows = [_build_eq(_build_unit_terms(hidden), len(mines))]
    for r, c in revealed:
        neighbors = list(product(range(r - 1, r + 2), range(c - 1, c + 2)))
        rows.append(_build_eq(_build_unit_terms(neighbors), len(mines.intersection(neighbors))))
    return _build_model(hidden, rows, upper=1)


@register_family(4, 7, 10, 15, 25)
def generate_buttons(rng, n):
    """Minimize the sum of n + 3 variables, subject to up to n equations with 0/1 coefficients."""
    subsets, solution = (
        _generate_subsets(rng, n, n + 3, n - 1),
        generate_integers(rng, n + 3, 0, 41),
    )
    return _build_model(
        n + 3,
        [_build_eq(row, sumprod(row, solution)) for row in _build_incidence_matrix(subsets)],
        costs=1,
    )
