"""Dynamic programming over the residues of small congruences and the activities of small rows.

A state has the residue or activity of each row over a prefix of the variables. For each prefix, a
packed table gives the least cost of completing each state. Best-first search with these exact
bounds meets no failed node, and yields the solutions by increasing cost.

An equation that fixes an earlier objective at its optimum has too many activities for an axis. But
its right-hand side is then an extreme activity, so it becomes a penalty of overriding weight. Near
an extreme, as in k-best enumeration, the few solutions of lower penalty are skipped.
"""

from collections.abc import Callable
from heapq import heappop, heappush
from itertools import count
from operator import neg

from numgames.arithmetic.bitsets import split_binary
from numgames.arithmetic.packed_grid import GridAxis, PackedGrid
from numgames.arithmetic.vectors import add_scaled, sumprod
from numgames.diophantine.model.objective import Objective, create_zero_objective
from numgames.diophantine.model.problem import PresolvedProblem
from numgames.diophantine.model.rows import compute_activity_bounds, estimate_matrix_pass_work
from numgames.diophantine.model.search import SearchStream
from numgames.diophantine.model.segments import create_point_segment
from numgames.diophantine.presolve.congruences import Congruence, diagonalize_congruences
from numgames.diophantine.presolve.modulus_columns import find_modulus_columns, list_other_columns
from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_integer_bytes
from numgames.runtime.streams import Stream, Task, map_stream

_STEP_WORK = 30
_MERGED_BITS_PER_WORK = 300  # to add a gain to one table, and take the maximum with another
_TEMPORARY_TABLE_COUNT = 10  # in addition to one mask per axis
_PENALTY_GAP_BITS = 8  # a penalty's rhs is within 2**-8 of its activity range from an extreme
_NODE_WORK = 25
_NODE_BYTES = 300  # plus its state

type _RangedRow = tuple[list[int], int, int]  # with its lower and upper bound
type _Path = tuple[int, _Path] | None  # the value of the last variable, and those before it


class _CostTables:
    """The least cost of completing each state, for each prefix of the variables.

    The *gain* of a variable is how far its cost is below that at its more expensive bound. A digit
    is the greatest gain of the remaining variables, plus ``_feasible_base`` if a completion exists.
    That exceeds every gain, so the zeros that enter with a translation stay infeasible.
    """

    def __init__(
        self,
        congruences: list[Congruence],
        ranged_rows: list[_RangedRow],
        costs: list[int],
        upper_bounds: list[int],
        budget: Budget,
    ) -> None:
        self._costs, self._upper_bounds, self._budget = costs, upper_bounds, budget
        axes = [GridAxis(modulus, True) for _, modulus in congruences]
        rows = [entries[:-1] for entries, _ in congruences] + [row for row, _, _ in ranged_rows]
        self._initial_state = [0] * len(axes)
        self._final_ranges = [(entries[-1] % modulus, 1) for entries, modulus in congruences]
        for row, lower, upper in ranged_rows:
            # The axis covers the activities of a prefix from which the row can still be satisfied.
            min_activity, max_activity = compute_activity_bounds(row, upper_bounds)
            start = max(min_activity, lower - max_activity)
            axes.append(GridAxis(min(max_activity, upper - min_activity) - start + 1, False))
            self._initial_state.append(-start)
            self._final_ranges.append((lower - start, upper - lower + 1))
        self._columns = [[row[index] for row in rows] for index in range(len(costs))]
        self._grid = PackedGrid(axes)
        min_cost, self._max_cost = compute_activity_bounds(costs, upper_bounds)
        self._feasible_base = self._max_cost - min_cost + 1
        self._digit_bytes = (2 * self._feasible_base).bit_length() // 8 + 1  # with a guard bit
        self._table_bytes = self._grid.cell_count * self._digit_bytes
        self._tables: list[bytes] = []  # by the number of remaining variables

    def _build_final_table(self) -> bytes:
        table = self._feasible_base.to_bytes(self._digit_bytes, "little")
        for (size, _), (start, length) in zip(self._grid.axes, self._final_ranges):
            table = (bytes(start * len(table)) + table * length).ljust(size * len(table), b"\0")
        return table

    def build_tables(self) -> Task[int | None]:
        """Fill the tables, and return the least cost, or ``None`` if there is no solution."""
        grid, budget, digit_bytes = self._grid, self._budget, self._digit_bytes
        table_bits, guard_shift = 8 * self._table_bytes, 8 * digit_bytes - 1
        step_work = _STEP_WORK + table_bits // _MERGED_BITS_PER_WORK
        step_work += grid.estimate_translation_work(table_bits)
        remaining_work = step_work * (1 + sum(map(int.bit_length, self._upper_bounds)))
        yield remaining_work
        table_count = len(self._costs) + len(grid.axes) + _TEMPORARY_TABLE_COUNT
        budget.require_subsolver_memory(table_count * self._table_bytes)
        budget.charge_work(step_work)
        self._tables.append(self._build_final_table())
        table = int.from_bytes(self._tables[0], "little")
        ones = int.from_bytes(b"\1".ljust(digit_bytes, b"\0") * grid.cell_count, "little")
        guards = ones << guard_shift
        for column, cost, upper in reversed([*zip(self._columns, self._costs, self._upper_bounds)]):
            for multiplier in split_binary(upper):
                remaining_work -= step_work
                yield remaining_work
                budget.charge_work(step_work)
                vector = [-multiplier * entry for entry in column]
                other = grid.create_translation(vector, digit_bytes, 1, budget)(table)
                if cost < 0:
                    table, other = other, table
                table += ones * abs(multiplier * cost)
                budget.poll_monitors()
                # The guard bit survives the subtraction in each digit in which other is greater.
                differences = (other | guards) - table
                survivors = differences & guards
                table += differences & survivors - (survivors >> guard_shift)
            self._tables.append(table.to_bytes(self._table_bytes, "little"))
        gain = self._get_gain(len(self._costs), self._initial_state)
        return None if gain is None else self._max_cost - gain

    def _get_gain(self, remaining_count: int, state: list[int]) -> int | None:
        """Return the greatest gain of the remaining variables, or ``None`` if none is feasible."""
        if (index := self._grid.compute_cell_index(state)) is None:
            return None
        start = index * self._digit_bytes
        digit = self._tables[remaining_count][start : start + self._digit_bytes]
        gain = int.from_bytes(digit, "little") - self._feasible_base
        return gain if gain >= 0 else None

    def iter_solutions(
        self, min_cost: int, get_cutoff_bound: Callable[[], int]
    ) -> Stream[list[int]]:
        """Yield the solutions within the cutoff bound by increasing cost, from ``min_cost``."""
        budget, variable_count = self._budget, len(self._costs)
        periods = list(map(self._grid.compute_period, self._columns))
        integer_bytes = estimate_integer_bytes(8 * self._digit_bytes)
        node_bytes = _NODE_BYTES + (2 + len(self._grid.axes)) * integer_bytes
        node_work = _NODE_WORK + 3 * len(self._grid.axes) + self._digit_bytes // 20
        tables_bytes, sequence = len(self._tables) * self._table_bytes, count(0, -1)
        # A node has its least cost, the number of remaining variables, a tiebreaker, its state and
        # its path. Among equal costs the search is depth-first, which keeps the heap small.
        heap: list[tuple[int, int, int, list[int], _Path]]
        heap = [(min_cost, variable_count, 0, self._initial_state, None)]
        while heap and heap[0][0] <= get_cutoff_bound():
            bound, remaining_count, _, state, path = heappop(heap)
            index = variable_count - remaining_count
            if path and (period := periods[index - 1]):
                # One period further from its cheaper bound, the last variable gives the same state.
                cost = self._costs[index - 1]
                value = path[0] + (-period if cost < 0 else period)
                if 0 <= value <= self._upper_bounds[index - 1]:
                    sibling = remaining_count, next(sequence), state, (value, path[1])
                    heappush(heap, (bound + period * abs(cost), *sibling))
            if not remaining_count:
                values = []
                while path:
                    value, path = path
                    values.append(value)
                yield values[::-1]
                continue
            column = self._columns[index]
            cost = self._costs[index]
            upper = self._upper_bounds[index]
            child_count = min(periods[index] or upper + 1, upper + 1)
            budget.require_subsolver_memory(tables_bytes + (len(heap) + child_count) * node_bytes)
            base_bound = bound + (self._get_gain(remaining_count, state) or 0) - abs(cost) * upper
            for distance in range(child_count):
                if budget.charge_and_should_yield(node_work):
                    yield (child_count - distance) * node_work
                value = upper - distance if cost < 0 else distance
                child_state = add_scaled(state, value, column)
                if (gain := self._get_gain(remaining_count - 1, child_state)) is not None:
                    child = remaining_count - 1, next(sequence), child_state, (value, path)
                    heappush(heap, (base_bound + abs(cost) * distance - gain, *child))


def _search_states(
    congruences: list[Congruence],
    rows: list[_RangedRow],
    upper_bounds: list[int],
    objective: Objective,
    budget: Budget,
) -> Stream[list[int]]:
    """Yield the solutions within the cutoff bound, by increasing cost."""
    axis_rows = [(row, lower, upper) for row, lower, upper in rows if lower < upper]
    # Invariant: penalties @ x == penalty_rhs if and only if x satisfies each equation that was
    # processed and did not become an axis, because their weights are those of a mixed radix.
    penalties, penalty_rhs = [0] * len(upper_bounds), 0

    def build_penalized_tables(costs: list[int]) -> Task[tuple[_CostTables, int | None, int]]:
        """Return tables for ``weight * penalties + costs``, their minimum, and ``weight``."""
        weight = sumprod(list(map(abs, costs)), upper_bounds) + 1
        all_rows = [costs, penalties, *[row for row, _, _ in axis_rows]]
        pass_work = estimate_matrix_pass_work(all_rows, [weight, *upper_bounds])
        budget.charge_work(4 * pass_work + len(costs) * len(congruences))
        penalized_costs = add_scaled(costs, weight, penalties)
        tables = _CostTables(congruences, axis_rows, penalized_costs, upper_bounds, budget)
        return tables, (yield from tables.build_tables()), weight

    for row, rhs in [(row, lower) for row, lower, upper in rows if lower == upper]:
        for signed_row, signed_rhs in ((list(map(neg, row)), -rhs), (row, rhs)):
            minimum, weight = (yield from build_penalized_tables(signed_row))[1:]
            combined_rhs = weight * penalty_rhs + signed_rhs
            if minimum is None or minimum > combined_rhs:
                return
            if combined_rhs - minimum <= weight >> _PENALTY_GAP_BITS:
                penalties, penalty_rhs = add_scaled(signed_row, weight, penalties), combined_rhs
                break
        else:
            axis_rows.append((row, rhs, rhs))
    tables, minimum, weight = yield from build_penalized_tables(objective.costs)
    if minimum is not None:
        offset = weight * penalty_rhs
        objective.raise_dual_bound(minimum - offset)
        max_cost = compute_activity_bounds(objective.costs, upper_bounds)[1]
        solutions = tables.iter_solutions(
            minimum, lambda: offset + min(objective.get_cutoff_bound(), max_cost)
        )
        yield from map_stream(
            lambda x: x if sumprod(penalties, x) == penalty_rhs else None, solutions
        )


def search_residue_tables(
    problem: PresolvedProblem, objective: Objective | None, budget: Budget
) -> SearchStream:
    """Yield each solution within the cutoff bound once, by increasing cost."""
    yield problem.variable_count * (2 * _STEP_WORK + 3 * _NODE_WORK)  # a lower bound on the work
    budget.charge_work(6 * estimate_matrix_pass_work(problem.rows, problem.upper_bounds))
    objective = objective or create_zero_objective(problem.variable_count)
    modulus_columns = find_modulus_columns(problem, objective.costs, budget)
    indices = list_other_columns(problem, modulus_columns)
    congruences, rows = [], []
    for row_index, full_row in enumerate(problem.rows):
        row, lower = [full_row[i] for i in indices], problem.row_lower[row_index]
        if row_index in modulus_columns:
            congruences.append(Congruence([*row, lower], abs(full_row[modulus_columns[row_index]])))
        else:
            rows.append((row, lower, problem.row_upper[row_index]))
    if (independent := (yield from diagonalize_congruences(congruences, budget))) is None:
        return
    upper_bounds = [problem.upper_bounds[i] for i in indices]
    objective = objective.rescale([objective.costs[i] for i in indices])
    for item in _search_states(independent, rows, upper_bounds, objective, budget):
        if isinstance(item, int):
            yield item
            continue
        budget.charge_work(len(item) * (2 + len(modulus_columns)))
        solution = [0] * problem.variable_count
        for index, value in zip(indices, item):
            solution[index] = value
        for row_index, index in modulus_columns.items():
            row = problem.rows[row_index]
            solution[index] = (problem.row_lower[row_index] - sumprod(row, solution)) // row[index]
        yield create_point_segment(solution)
