"""Integer programs for the three partitioning problems, for the general solvers.

Each function returns only the optimal value, so its time excludes extracting the partition.
"""

from collections import Counter, defaultdict
from math import sumprod
from time import perf_counter

from tests.benchmarks.harness import PeerLimitError
from tests.benchmarks.solvers import SparseModel

TIMEOUT_SECONDS = 1


class ModelBuilder:
    """Builds a ``SparseModel``. Terms are dictionaries from variable index to coefficient."""

    def __init__(self):
        self.model = SparseModel([], [], [], [], [], None)

    def add_variable(self, upper, lower=0):
        self.model.variable_lower.append(lower)
        self.model.variable_upper.append(upper)
        return len(self.model.variable_upper) - 1

    def fix_variable(self, variable, value):
        self.model.variable_lower[variable] = self.model.variable_upper[variable] = value

    def add_row(self, terms, lower, upper):
        self.model.rows.append((list(terms), list(terms.values())))
        self.model.row_lower.append(lower)
        self.model.row_upper.append(upper)

    def add_assignment(self, item_counts, part_count, *, is_symmetric, leftover=False):
        """Add a variable for each size and part, and return the terms of each part's load.

        If ``is_symmetric``, the k-th item may be assigned only to the first k parts.
        """
        loads, item_total = [{} for _ in range(part_count)], 0
        for size, count in item_counts:
            item_total += count
            eligible_loads = loads[:item_total] if is_symmetric else loads
            variables = [self.add_variable(count) for _ in eligible_loads]
            self.add_row(dict.fromkeys(variables, 1), 0 if leftover else count, count)
            for variable, load in zip(variables, eligible_loads):
                load[variable] = size
        return loads

    def minimize_terms(self, terms, solve, timeout=TIMEOUT_SECONDS):
        """Return the minimum of ``terms``, or ``None`` if the model is infeasible."""
        costs = [terms.get(variable, 0) for variable in range(len(self.model.variable_upper))]
        solution = solve(self.model._replace(costs=costs), timeout=timeout)
        return None if solution is None else sumprod(costs, solution)


def _count_items(sizes, counts=1):
    """Return pairs of a distinct size and its count, by descending size."""
    item_counts = Counter()
    for i, size in enumerate(sizes):
        item_counts[size] += counts if isinstance(counts, int) else counts[i]
    return sorted(item_counts.items(), reverse=True)


def _count_first_fit_bins(item_counts, capacity):
    residuals = []
    for size in Counter(dict(item_counts)).elements():
        index = next((j for j, residual in enumerate(residuals) if residual >= size), None)
        if index is None:
            residuals.append(capacity - size)
        else:
            residuals[index] -= size
    return len(residuals)


def pack_by_assignment(solve, sizes, capacity, counts):
    """Return the minimum total capacity of the bins."""
    item_counts, builder = _count_items(sizes, counts), ModelBuilder()
    min_bins = -(-sumprod(*zip(*item_counts)) // capacity)
    max_bins, is_used = _count_first_fit_bins(item_counts, capacity), []
    for j, load in enumerate(builder.add_assignment(item_counts, max_bins, is_symmetric=True)):
        is_used.append(builder.add_variable(1, int(j < min_bins)))
        builder.add_row(load | {is_used[j]: -capacity}, None, 0)
        if j:
            builder.add_row({is_used[j - 1]: 1, is_used[j]: -1}, 0, None)
    return builder.minimize_terms(dict.fromkeys(is_used, capacity), solve)


def pack_by_arc_flow(solve, sizes, capacity, counts):
    """Return the minimum total capacity. A bin is a path from node 0, by descending size."""
    item_counts, builder = _count_items(sizes, counts), ModelBuilder()
    bin_count = builder.add_variable(_count_first_fit_bins(item_counts, capacity))
    net_inflows, nodes = defaultdict(dict), {0}
    for size, count in item_counts:
        tails = sorted({node + k * size for node in nodes for k in range(count)})
        arcs = {builder.add_variable(count): tail for tail in tails if tail + size <= capacity}
        for arc, tail in arcs.items():
            net_inflows[tail][arc], net_inflows[tail + size][arc] = -1, 1
            nodes.add(tail + size)
        builder.add_row(dict.fromkeys(arcs, 1), count, None)
    net_inflows[0][bin_count] = 1
    for node, terms in net_inflows.items():
        builder.add_row(terms, 0, None if node else 0)  # the surplus is the flow on the loss arc
    return builder.minimize_terms({bin_count: capacity}, solve)


def split_evenly_by_assignment(solve, sizes, part_count):
    """Return the minimum makespan and, subject to it, the negated maximum of the smallest load."""
    builder, total, deadline = ModelBuilder(), sum(sizes), perf_counter() + TIMEOUT_SECONDS
    max_load = builder.add_variable(total, max(-(-total // part_count), *sizes))
    min_load = builder.add_variable(total // part_count)
    for load in builder.add_assignment(_count_items(sizes), part_count, is_symmetric=True):
        builder.add_row(load | {max_load: -1}, None, 0)
        builder.add_row(load | {min_load: -1}, 0, None)
    makespan = builder.minimize_terms({max_load: 1}, solve)
    builder.fix_variable(max_load, makespan)
    if (remaining_seconds := deadline - perf_counter()) <= 0:
        raise PeerLimitError
    return makespan, builder.minimize_terms({min_load: -1}, solve, remaining_seconds)


def split_targets_by_assignment(solve, sizes, targets, costs):
    """Return a list of the minimum cost of the assigned items, or ``None`` if infeasible."""
    builder, objective, item_counts = ModelBuilder(), {}, [(size, 1) for size in sizes]
    loads = builder.add_assignment(item_counts, len(targets), is_symmetric=False, leftover=True)
    for j, (load, target) in enumerate(zip(loads, targets)):
        builder.add_row(load, getattr(target, "low", target), getattr(target, "high", target))
        objective |= zip(load, costs or [1] * len(sizes))
        if j and target == targets[j - 1]:  # break symmetry: equal targets have descending loads
            builder.add_row(loads[j - 1] | {x: -size for x, size in load.items()}, 0, None)
    min_cost = builder.minimize_terms(objective, solve)
    return None if min_cost is None else [min_cost]
