"""An exact cover search over the patterns of small reduced cost, for the multiple knapsack.

For any duals, the cost of a partition is their Lagrangian bound plus three non-negative terms: the
reduced cost of each pattern, ``cost - dual`` for each assigned item where that is positive, and
``dual - cost`` for each unassigned item where that is. A partition within a gap of the bound so
uses only patterns whose reduced cost is within the gap. The search lists those as columns, and
branches on the part or the size with the fewest columns left (Knuth's Algorithm X). A set of
columns is a bitset in order of reduced cost. The gap widens until it contains a partition.
"""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from numgames.arithmetic.bitsets import build_bitset, iter_set_bits
from numgames.partitioning.item_selection.pareto_fronts import IndexedPattern, ParetoFronts
from numgames.partitioning.item_selection.selection_state import SelectionState
from numgames.partitioning.model import LoadBounds, Partition, sum_prefix
from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_integer_bytes
from numgames.runtime.streams import Task

_MAX_COLUMNS = 20_000
_FIRST_GAP_DIVISOR = 256  # of the gap between the bound and the incumbent
_WORK_PER_ENTRY = 4
_BYTES_PER_KEY = 120  # beside its counts
_WORK_PER_NODE = 12
_WORK_PER_ROW = 2  # a part counts as three rows
_COLUMNS_PER_WORK = 1500  # in the operations on the bitsets of one row


class _Column(NamedTuple):
    reduced_cost: int
    part_index: int
    pattern: IndexedPattern


class _Node(NamedTuple):
    live_columns: int  # the bitset of the columns that may still be chosen
    excess: int  # the terms above the Lagrangian bound so far
    item_counts: list[int]  # of each size, not yet assigned
    part_counts: list[int]  # of each bounds, not yet filled
    open_indexes: list[int]  # the sizes whose unassigned items are not yet in `excess`
    path: tuple[_Column, ...]


class _SizeRow:
    """The terms of one size. Its items are assigned by ascending cost."""

    __slots__ = ("_assigned_runs", "_count", "_unassigned_runs")

    def __init__(self, tiers: list[tuple[int, int]], dual: int, scale: int) -> None:
        self._count = sum([count for _, count in tiers])
        self._assigned_runs = [(max(scale * cost - dual, 0), count) for cost, count in tiers]
        self._unassigned_runs = [(max(dual - scale * cost, 0), n) for cost, n in reversed(tiers)]

    def compute_assigned_term(self, remaining: int) -> int:
        """Return the term of the assigned items, if ``remaining`` items are not."""
        return sum_prefix(self._count - remaining, self._assigned_runs)

    def compute_unassigned_term(self, remaining: int) -> int:
        """Return the term of ``remaining`` unassigned items."""
        return sum_prefix(remaining, self._unassigned_runs)


class _ExactCover:
    """The search over one list of ``columns``. ``max_excess`` is its inclusive limit."""

    __slots__ = (
        "_columns",
        "_count_masks",
        "_part_masks",
        "_reduced_costs",
        "_rows",
        "_size_masks",
        "max_excess",
    )

    def __init__(
        self,
        columns: list[_Column],
        rows: list[_SizeRow],
        bounds_count: int,
        max_excess: int,
        budget: Budget,
    ) -> None:
        self._columns, self._rows, self.max_excess = sorted(columns), rows, max_excess
        self._reduced_costs = [column.reduced_cost for column in self._columns]
        by_part: list[list[int]] = [[] for _ in range(bounds_count)]
        by_size: list[dict[int, list[int]]] = [{} for _ in rows]
        for j, (_, part_index, pattern) in enumerate(self._columns):
            budget.charge_work(_WORK_PER_ENTRY * (2 + len(pattern)))
            by_part[part_index].append(j)
            for index, count in pattern:
                by_size[index].setdefault(count, []).append(j)
        self._part_masks = [build_bitset(js, len(columns)) for js in by_part]
        # For each size, the columns by their count of it, and the union of those.
        self._count_masks = [
            [(n, build_bitset(js, len(columns))) for n, js in by.items()] for by in by_size
        ]
        self._size_masks = [sum([mask for _, mask in masks]) for masks in self._count_masks]

    def _create_child(self, node: _Node, column: _Column) -> _Node:
        live, excess, item_counts, part_counts, open_indexes, path = node
        item_counts, part_counts = item_counts[:], part_counts[:]
        part_counts[column.part_index] -= 1
        for index, count in column.pattern:
            compute_term = self._rows[index].compute_assigned_term
            excess += compute_term(item_counts[index] - count) - compute_term(item_counts[index])
            item_counts[index] -= count
            for needed_count, mask in self._count_masks[index]:
                if needed_count > item_counts[index]:
                    live &= ~mask
        excess += column.reduced_cost
        return _Node(live, excess, item_counts, part_counts, open_indexes, (*path, column))

    def _filter_by_parts(self, node: _Node) -> tuple[list[int], int]:
        """Return the usable columns of each unfilled part, and the slack below ``max_excess``.

        The slack is negative if the node fails. Each part adds at least its first reduced cost.
        """
        costs, slack, first_costs = self._reduced_costs, self.max_excess - node.excess, []
        for mask, part_count in zip(self._part_masks, node.part_counts):
            if part_count:
                if not (live := node.live_columns & mask):
                    return [], -1
                first_costs.append((live, cost := costs[(live & -live).bit_length() - 1]))
                if (slack := slack - part_count * cost) < 0:
                    return [], -1
        return [live & (1 << bisect_right(costs, c + slack)) - 1 for live, c in first_costs], slack

    def iter_children(self, node: _Node) -> Iterator[_Node]:
        """Yield nodes that cover every completion of ``node``, which has an unfilled part."""
        columns_by_part, slack = self._filter_by_parts(node)
        if slack < 0:
            return
        live, excess, open_indexes = sum(columns_by_part), node.excess, []
        branch_columns, branch_index = min(columns_by_part, key=int.bit_count), None
        branch_count = branch_columns.bit_count()
        for index in node.open_indexes:
            if not (remaining := node.item_counts[index]):
                continue
            term = self._rows[index].compute_unassigned_term(remaining)
            if not (columns := live & self._size_masks[index]):
                excess += term
                if (slack := slack - term) < 0:
                    return
                continue
            open_indexes.append(index)
            # Leaving the size unassigned is one more branch, which must use up much of the slack.
            if 2 * term > slack and (count := columns.bit_count() + (term <= slack)) < branch_count:
                branch_columns, branch_index, branch_count = columns, index, count
        for j in iter_set_bits(branch_columns):
            parent = _Node(
                live, excess, node.item_counts, node.part_counts, open_indexes, node.path
            )
            yield self._create_child(parent, self._columns[j])
            live ^= 1 << j  # the later branches exclude this column
        if branch_index is not None:
            yield _Node(live, excess, node.item_counts, node.part_counts, open_indexes, node.path)


class ReducedCostSearch:
    """Requires a downward-closed problem with an incumbent. ``duals`` is by size.

    The duals are multiplied by ``scale``, and so are all reduced costs and gaps.
    """

    __slots__ = ("_bounds", "_fronts", "_lagrangian_bound", "_rows", "_scale", "_state")

    def __init__(self, state: SelectionState, duals: list[int], scale: int) -> None:
        problem, tiers = state.problem, state.cost_tiers
        self._state, self._scale = state, scale
        self._bounds: list[LoadBounds] = list(problem.part_counts)
        self._fronts = ParetoFronts(problem, duals, state.budget)
        self._rows = [
            _SizeRow(tiers[size], dual, scale) for size, dual in zip(problem.items, duals)
        ]
        self._lagrangian_bound = 0

    def _list_columns(self, gap: int) -> Task[list[_Column] | None]:
        """Return the columns within ``gap``, or ``None`` if there are too many."""
        columns: list[_Column] = []
        for part_index, (_, capacity) in enumerate(self._bounds):
            min_price = self._fronts.get_min_price(capacity)
            for entry in self._fronts.iter_patterns(capacity, min_price + gap):
                if isinstance(entry, int):
                    yield entry
                elif len(columns) == _MAX_COLUMNS:
                    return None
                else:
                    self._state.budget.charge_work(_WORK_PER_ENTRY)
                    columns.append(_Column(entry[0] - min_price, part_index, entry[1]))
        return columns

    def _get_max_excess(self, max_cost: int) -> int:
        cutoff_bound = min(max_cost, self._state.incumbent.get_cutoff_bound())
        return self._scale * cutoff_bound - self._lagrangian_bound

    def _try_path(self, path: tuple[_Column, ...]) -> None:
        sizes = list(self._state.problem.items)
        self._state.budget.charge_work(_WORK_PER_ENTRY * (len(sizes) + 4 * len(path)))
        partition: Partition = [
            (self._bounds[part_index], {sizes[index]: count for index, count in pattern})
            for _, part_index, pattern in path
        ]
        self._state.try_partition(partition)

    def _search_columns(self, columns: list[_Column], max_cost: int) -> Task[None]:
        """Make the incumbent optimal if some partition costs at most ``max_cost``."""
        budget = self._state.budget
        problem = self._state.problem
        max_excess = self._get_max_excess(max_cost)
        size_count, bounds_count = len(problem.items), len(self._bounds)
        bitset_bytes, row_count = estimate_integer_bytes(len(columns)), size_count + bounds_count
        key_bytes = _BYTES_PER_KEY + 8 * row_count
        level_bytes = (bounds_count + 4) * bitset_bytes + 3 * key_bytes
        row_work = _WORK_PER_ROW + len(columns) // _COLUMNS_PER_WORK
        cover = _ExactCover(columns, self._rows, bounds_count, max_excess, budget)
        counts = list(problem.items.values()), list(problem.part_counts.values())
        root = _Node((1 << len(columns)) - 1, 0, *counts, list(range(size_count)), ())
        stack = [(root, cover.iter_children(root))]
        # The counts of a node determine its cost, and every partition that extends a finished node
        # has been covered. So another path to the same counts cannot improve the incumbent.
        finished: set[tuple[int, ...]] = set()
        while stack:
            parent, children = stack[-1]
            work = _WORK_PER_NODE + (row_count + len(stack)) // 8
            if (node := next(children, None)) is None:
                finished.add((*parent.item_counts, *parent.part_counts))
                stack.pop()
            elif not (unfilled_count := bounds_count - node.part_counts.count(0)):
                self._try_path(node.path)
                cover.max_excess = self._get_max_excess(max_cost)
            elif (*node.item_counts, *node.part_counts) not in finished:
                work += row_work * (len(node.open_indexes) // 2 + 3 * unfilled_count)
                stack.append((node, cover.iter_children(node)))
            if budget.charge_and_should_yield(work):
                budget.require_subsolver_memory(
                    len(stack) * level_bytes + len(finished) * key_bytes
                )
                yield 0

    def close_gap(self) -> Task[None]:
        """Raise the dual bound until the incumbent is optimal, or there are too many columns."""
        problem, incumbent = self._state.problem, self._state.incumbent
        yield from self._fronts.build()
        self._lagrangian_bound = sum(
            [n * self._fronts.get_min_price(high) for (_, high), n in problem.part_counts.items()]
        ) - sum(map(_SizeRow.compute_unassigned_term, self._rows, problem.items.values()))
        min_cost = -(-self._lagrangian_bound // self._scale)
        incumbent.raise_dual_bound(min_cost)
        width, previous_count = (incumbent.get_cutoff_bound() - min_cost) // _FIRST_GAP_DIVISOR, 0
        while not incumbent.is_gap_closed():
            max_cost = max(min_cost + width, incumbent.dual_bound or min_cost)
            if (columns := (yield from self._list_columns(self._get_max_excess(max_cost)))) is None:
                return
            yield from self._search_columns(columns, max_cost)
            incumbent.raise_dual_bound(max_cost + 1)
            width = max_cost - min_cost
            width += 1 + (width if 4 * len(columns) <= 5 * previous_count else width // 3)
            previous_count = len(columns)
