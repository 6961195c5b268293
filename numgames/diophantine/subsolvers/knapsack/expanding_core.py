"""Pisinger's expanding core algorithm, to minimize a cost over a single one-sided row.

Start with each variable at its minimum-cost bound. If that violates the row, the problem is a
covering knapsack whose demand is the violation. The greedy solution takes items in ascending order
of cost / weight, until the break item covers the residual demand. An optimum differs from it mostly
in items near the break item, so the core of items that may change expands outward from there.

A state is the residual demand and the cost after a set of changes, both without the break item. A
state is dominated, and dropped, if another has no more residual demand and no more cost. It is also
dropped if its LP bound, over the items outside the core, cannot improve on the incumbent.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, zip_longest
from operator import itemgetter

from numgames.arithmetic.bitsets import iter_set_bits
from numgames.arithmetic.vectors import get_max_bit_length, sumprod
from numgames.diophantine.model.objective import Objective
from numgames.diophantine.model.problem import PresolvedProblem
from numgames.diophantine.model.rows import compute_activity_bounds
from numgames.diophantine.model.search import SearchStream
from numgames.diophantine.model.segments import SolutionSegment, create_point_segment
from numgames.runtime.budget import WORK_PER_TIME_SLICE, Budget
from numgames.runtime.costs import estimate_integer_bytes, estimate_product_work
from numgames.runtime.polling import clear_with_polling, merge_in_batches, sort_with_polling
from numgames.runtime.streams import map_stream

_WORK_PER_ITEM = 10
_WORK_PER_STATE = 6  # to copy a state, and to sort and test both copies
_MASK_BITS_PER_WORK_UNIT = 500
_MAX_UNPOLLED_STATES = 1000
_CPU_CACHE_STATES = 20_000  # more states miss the CPU cache, which doubles the work of each

# (residual_demand, cost, change_mask); bit i of change_mask selects _Core.changes[i].
type _State = tuple[int, int, int]
_get_demand = itemgetter(0)


class _Item:
    """Up to ``upper_bound`` copies, each of which moves the variable at ``index`` by ``sign``."""

    __slots__ = ("cost", "index", "sign", "upper_bound", "weight")

    def __init__(self, weight: int, cost: int, upper_bound: int, index: int, sign: int) -> None:
        self.weight = weight
        self.cost = cost
        self.upper_bound = upper_bound
        self.index = index
        self.sign = sign


# Sentinels for an exhausted side of the core: removal saves nothing, and addition covers nothing.
_ZERO_RATIO_ITEM = _Item(weight=1, cost=0, upper_bound=0, index=-1, sign=0)
_INFINITE_RATIO_ITEM = _Item(weight=0, cost=1, upper_bound=0, index=-1, sign=0)


def is_one_sided(problem: PresolvedProblem) -> bool:
    """Return whether one bound of the only row is redundant, or no minimal cover can violate it."""
    (row,), (row_lower,), (row_upper,) = problem.rows, problem.row_lower, problem.row_upper
    if row_lower == row_upper:
        return False
    min_activity, max_activity = compute_activity_bounds(row, problem.upper_bounds)
    return (
        row_lower == min_activity
        or row_upper == max_activity
        or row_upper - row_lower >= max(map(abs, row)) - 1
    )


def _iter_positions_outward(break_position: int, item_count: int) -> Iterator[int]:
    """Yield the other positions in order of distance from ``break_position``."""
    pairs = zip_longest(range(break_position + 1, item_count), range(break_position - 1, -1, -1))
    return (position for position in chain.from_iterable(pairs) if position is not None)


class _Core:
    """The undominated states over the items from ``first_position`` to ``last_position``.

    ``cost_limit`` is exclusive: it is the incumbent's cost, once there is an incumbent.
    """

    def __init__(self, items: list[_Item], demand: int, cost_limit: int) -> None:
        self.items, self.cost_limit = items, cost_limit
        position = cost = 0
        while (item := items[position]).weight * item.upper_bound < demand:
            demand -= item.weight * item.upper_bound
            cost += item.cost * item.upper_bound
            position += 1
        self.break_item = item
        self.break_position = self.first_position = self.last_position = position
        self.lp_bound = cost * item.weight + demand * item.cost  # scaled by break_item.weight
        self.changes: list[tuple[int, int]] = []  # (position, signed number of copies added)
        self.unreported_incumbent: _State | None = None
        self.states: list[_State] = []
        self.filter_states([(demand, cost, 0)], cost)

    def get_gap(self) -> int:
        """Return the maximum excess of an improving cover over ``lp_bound``, in the same scale."""
        return (self.cost_limit - 1) * self.break_item.weight - self.lp_bound

    def filter_states(self, candidates: Iterable[_State], max_cost: int) -> None:
        """Update the incumbent, and keep as ``states`` the candidates that may improve on it.

        ``candidates`` must be in ascending order of residual demand, and cost at most ``max_cost``.
        """
        items, cost_limit = self.items, self.cost_limit
        break_weight, break_cost = self.break_item.weight, self.break_item.cost
        break_capacity = break_weight * self.break_item.upper_bound
        full_break_cost = break_cost * self.break_item.upper_bound
        # Outside the core, the adjacent items have the best ratios for removal and for addition.
        removable = items[self.first_position - 1] if self.first_position else _ZERO_RATIO_ITEM
        next_position = self.last_position + 1
        addable = items[next_position] if next_position < len(items) else _INFINITE_RATIO_ITEM
        self.states, min_cost = [], max_cost + 1
        for state in candidates:
            demand, cost, _ = state
            if cost >= min_cost:
                continue
            min_cost = cost
            # `excess` is the state's LP bound minus (cost_limit - 1), scaled by a weight.
            if demand <= 0:
                if cost < cost_limit:
                    cost_limit, self.unreported_incumbent = cost, state
                excess = (cost - cost_limit + 1) * removable.weight + demand * removable.cost
            elif (uncovered := demand - break_capacity) <= 0:
                if (cover_cost := cost - break_cost * (-demand // break_weight)) < cost_limit:
                    cost_limit, self.unreported_incumbent = cover_cost, state
                excess = (cost - cost_limit + 1) * break_weight + demand * break_cost
            else:
                excess = (cost + full_break_cost - cost_limit + 1) * addable.weight
                excess += uncovered * addable.cost
            if excess <= 0:
                self.states.append(state)
        self.cost_limit = cost_limit

    def apply_change(self, position: int, copies: int, budget: Budget) -> None:
        """Branch every state on adding ``copies`` (negative to remove) of ``items[position]``."""
        item, change_bit = self.items[position], 1 << len(self.changes)
        added_weight, added_cost = copies * item.weight, copies * item.cost
        self.changes.append((position, copies))
        states = self.states
        changed_states = [
            (demand - added_weight, cost + added_cost, change_mask | change_bit)
            for demand, cost, change_mask in budget.iter_with_polling(states, _WORK_PER_STATE)
        ]
        max_cost = states[0][1] + abs(added_cost)  # states are in descending order of cost
        if len(states) <= _MAX_UNPOLLED_STATES:
            self.filter_states(sorted(states + changed_states, key=_get_demand), max_cost)
            return
        batches = merge_in_batches(states, changed_states, budget, _get_demand)
        self.filter_states(chain.from_iterable(batches), max_cost)
        clear_with_polling(states, budget)
        clear_with_polling(changed_states, budget)

    def report_incumbent(self) -> Iterator[list[int]]:
        """Yield the number of copies of each item in the incumbent, unless already reported."""
        if self.unreported_incumbent is not None:
            demand, _, change_mask = self.unreported_incumbent
            self.unreported_incumbent = None
            counts = [item.upper_bound for item in self.items[: self.break_position]]
            counts += [0] * (len(self.items) - self.break_position)
            counts[self.break_position] = max(0, -(-demand // self.break_item.weight))
            for position, copies in map(self.changes.__getitem__, iter_set_bits(change_mask)):
                counts[position] += copies
            yield counts


def _estimate_change_resources(
    state_count: int, bit_length: int, change_count: int
) -> tuple[int, int]:
    """Return the work and the bytes of applying one change to ``state_count`` states."""
    state_work = _WORK_PER_STATE * estimate_product_work(bit_length, bit_length)
    state_work += change_count // _MASK_BITS_PER_WORK_UNIT
    if state_count > _CPU_CACHE_STATES:
        state_work *= 2
    state_bytes = 300 + 4 * estimate_integer_bytes(bit_length + change_count // 2)
    return _WORK_PER_ITEM + state_count * state_work, state_count * state_bytes


def _iter_improving_covers(
    items: list[_Item], demand: int, cost_limit: int, budget: Budget
) -> Iterator[int | list[int]]:
    """Yield the item counts of improving covers below ``cost_limit``. The last one is optimal."""
    core = _Core(items, demand, cost_limit)
    break_item, bit_length = core.break_item, core.lp_bound.bit_length()
    for position in _iter_positions_outward(core.break_position, len(items)):
        item = items[position]
        reduced_cost = abs(item.cost * break_item.weight - break_item.cost * item.weight)
        remaining_copies, applied_copies = item.upper_bound, 0
        # Binary splitting: changes of 1, 2, 4, ... copies sum to every change that the gap allows.
        while core.states and (gap := core.get_gap()) >= 0:
            if reduced_cost:
                remaining_copies = min(remaining_copies, gap // reduced_cost - applied_copies)
            copies = min(applied_copies + 1, remaining_copies)
            if copies == remaining_copies:  # with its last change, the item joins the core
                core.first_position = min(core.first_position, position)
                core.last_position = max(core.last_position, position)
            if remaining_copies <= 0:
                break
            remaining_copies -= copies
            applied_copies += copies
            work, memory_bytes = _estimate_change_resources(
                len(core.states), bit_length, len(core.changes)
            )
            if work > WORK_PER_TIME_SLICE or budget.charge_and_should_yield():
                yield from core.report_incumbent()
                yield work
                budget.require_subsolver_memory(memory_bytes)
            budget.charge_work(work)
            core.apply_change(
                position, copies if position > core.break_position else -copies, budget
            )
        else:
            break
    yield from core.report_incumbent()


def search_expanding_core(
    problem: PresolvedProblem, objective: Objective, budget: Budget
) -> SearchStream:
    """Yield improving solutions, ending with an optimum if one is within the cutoff bound.

    Requires ``is_one_sided(problem)``.
    """
    (row,), (row_lower,), (row_upper,) = problem.rows, problem.row_lower, problem.row_upper
    costs, upper_bounds = objective.costs, problem.upper_bounds
    shift = 2 * get_max_bit_length(row)  # enough precision to separate unequal ratios
    division_work = estimate_product_work(shift, shift + get_max_bit_length(costs))
    budget.charge_work(len(row) * (_WORK_PER_ITEM + division_work))
    offset = [upper_bound if cost < 0 else 0 for cost, upper_bound in zip(costs, upper_bounds)]
    activity = sumprod(row, offset)
    if row_lower <= activity <= row_upper:
        yield create_point_segment(offset)
        return
    if activity < row_lower:
        direction, demand = 1, row_lower - activity
    else:
        direction, demand = -1, activity - row_upper
    items = [
        _Item(abs(coefficient), abs(cost), upper_bound, index, sign)
        for index, (coefficient, cost, upper_bound) in enumerate(
            zip(budget.iter_with_polling(row), costs, upper_bounds)
        )
        if coefficient * direction * (sign := -1 if cost < 0 else 1) > 0
    ]
    sort_with_polling(items, budget, lambda item: (item.cost << shift) // item.weight)

    def build_solution(counts: list[int]) -> SolutionSegment:
        budget.charge_work(5 * len(items))
        # Make the cover minimal. Its surplus is then below one weight, so both row bounds hold.
        surplus = sum([item.weight * count for item, count in zip(items, counts)]) - demand
        point = offset[:]
        for item, count in zip(items, counts):
            if count:
                removed_count = min(count, surplus // item.weight)
                surplus -= removed_count * item.weight
                point[item.index] += item.sign * (count - removed_count)
        return create_point_segment(point)

    cost_limit = objective.get_cutoff_bound() - sumprod(costs, offset) + 1
    yield from map_stream(build_solution, _iter_improving_covers(items, demand, cost_limit, budget))
