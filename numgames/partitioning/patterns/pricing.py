"""The pricing problem of column generation: a minimum-price pattern for each load bounds.

Any pattern with a negative reduced cost is a valid new column, and only the last iteration must
prove that none exists. A dynamic program prices all capacities at once if they are small. Otherwise
a step-limited branch and bound runs first, so that the general solver is seldom needed.
"""

from numgames.arithmetic.vectors import sumprod
from numgames.partitioning.model import ItemCounts, LoadBounds, Part, PartitionProblem
from numgames.partitioning.patterns.pricing_table import PricingTable, create_pricing_table
from numgames.partitioning.searches import iter_solutions
from numgames.runtime.budget import Budget
from numgames.runtime.streams import Task, take_first

_STEP_WORK = 4
_TABLE_WORK_PER_SIZE_PAIR = 25  # a table gives a column per size, as many searches would
_SEARCH_STEPS_PER_SIZE = 200  # the step limit in total
_IMPROVEMENT_STEPS_PER_SIZE = 10  # the step limit after the first pattern is found


def search_pattern(
    problem: PartitionProblem, bounds: LoadBounds, prices: list[int], threshold: int, budget: Budget
) -> tuple[ItemCounts | None, bool]:
    """Return a pattern priced below ``threshold`` or ``None``, and whether the search completed."""
    if (min_size := min(problem.items, default=0)) <= 0:
        return None, False
    shift = 2 * max(problem.items).bit_length()  # enough fraction bits to order all ratios exactly
    items = list(zip(problem.items, prices, problem.items.values()))
    items.sort(key=lambda item: (item[1] << shift) // item[0])
    end, range_width, best_pattern = len(items), bounds[1] - bounds[0], None
    stack: list[tuple[int, int]] = []  # (index, count)
    index, slack, free_slots, total_price = 0, bounds[1], problem.max_items, 0
    optional_slots = problem.max_items - problem.min_items  # the slots that may stay free
    steps, step_limit = 0, _SEARCH_STEPS_PER_SIZE * end
    while (steps := steps + 1) < step_limit:
        if total_price < threshold and 0 <= slack <= range_width and free_slots <= optional_slots:
            best_pattern, threshold = {items[i][0]: count for i, count in stack}, total_price
            step_limit = min(step_limit, steps + _IMPROVEMENT_STEPS_PER_SIZE * end)
        while index < end and items[index][0] > slack >= min_size:
            index += 1
        if index < end and free_slots and slack >= min_size:
            size, price, count = items[index]
            # No later item has a lower price per unit of size. So the LP bound adds all of `slack`
            # at this ratio if it is negative, and otherwise only the residual demand.
            added_load = slack if price < 0 else max(slack - range_width, 0)
            if price * added_load < (threshold - total_price) * size:
                count = min(count, slack // size, free_slots)
                stack.append((index, count))
                index, slack, free_slots = index + 1, slack - count * size, free_slots - count
                total_price += count * price
                continue
        if not stack:
            break
        index, count = stack.pop()
        if count > 1:
            stack.append((index, count - 1))
        size, price, _ = items[index]
        index, slack, free_slots = index + 1, slack + size, free_slots + 1
        total_price -= price
    budget.charge_work((steps + 2 * end) * (_STEP_WORK + end // 64 + (shift >> 7)))
    return best_pattern, steps < step_limit


def _price_by_table(
    table: PricingTable, problem: PartitionProblem, thresholds: dict[LoadBounds, int]
) -> Task[tuple[list[Part], dict[LoadBounds, int]]]:
    yield from table.fill_stages()
    columns: list[Part] = []
    min_prices = {}
    for bounds, threshold in thresholds.items():
        max_count = min(problem.part_counts.get(bounds, 1) ** 2, len(problem.items))
        min_prices[bounds], patterns = table.list_patterns(bounds[1], threshold, max_count)
        columns += [(bounds, pattern) for pattern in patterns]
    return columns, min_prices


def solve_pricing_problems(
    problem: PartitionProblem,
    prices: list[int],
    thresholds: dict[LoadBounds, int],
    budget: Budget,
    *,
    is_exact: bool,
) -> Task[tuple[list[Part], dict[LoadBounds, int] | None]]:
    """Return patterns priced below ``thresholds``, and a lower bound on each minimum price.

    The bounds may be ``None`` unless ``is_exact``. Each is the minimum price, or its threshold.
    """
    table = create_pricing_table(problem, prices, max([bounds[1] for bounds in thresholds]), budget)
    max_table_work = _TABLE_WORK_PER_SIZE_PAIR * len(prices) * (len(prices) + 2 * len(thresholds))
    if table is not None and table.estimate_work() <= max_table_work:
        return (yield from _price_by_table(table, problem, thresholds))
    columns: list[Part] = []
    min_prices, prices_by_size = {}, dict(zip(problem.items, prices))
    for bounds, threshold in thresholds.items():
        pattern, is_complete = search_pattern(problem, bounds, prices, threshold, budget)
        yield 0
        if is_exact and not is_complete:
            if table is not None:
                return (yield from _price_by_table(table, problem, thresholds))
            knapsack = problem.build_pattern_problem(bounds)
            solution = yield from take_first(iter_solutions(knapsack, prices, budget))
            if solution is not None and sumprod(prices, solution) < threshold:
                pattern = problem.decode_pattern(solution)
        min_price = threshold
        if pattern is not None:
            columns.append((bounds, pattern))
            min_price = sum([prices_by_size[size] * count for size, count in pattern.items()])
        if is_exact or is_complete:
            min_prices[bounds] = min_price
    return columns, min_prices if len(min_prices) == len(thresholds) else None
