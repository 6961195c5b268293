"""Counting by dynamic programming over the residual right-hand sides, one variable at a time.

A variable multiplies the generating function by ``1 + x + ... + x**upper``, where ``x`` is the
monomial of its column. If ``upper`` is odd, that is ``1 + x`` times the same sum for the doubled
column and the bound ``upper // 2``. So each round processes the lowest bit of such variables,
processes the other variables completely, and skips those whose column is even. Then all columns are
even, so only states with even residuals contribute, and everything is halved (Bostan and Mori).
The number of states depends on the magnitude of the coefficients, not on the right-hand sides.
A state is pruned if the remaining variables cannot reach its residuals.

The key of a state is one integer, with a signed bit field for the residual of each row but row 0.
Its value is a table of counts by the residual of row 0, packed as the fixed-width digits of one
integer, so that one shift and one addition update the whole table.

With congruences, each residual of row 0 has a grid of digits, one for each vector of residues, and
a variable also rotates the grids. Residues are not halved: a doubled column doubles them.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, batched, chain
from operator import or_
from typing import NamedTuple

from numgames.arithmetic.packed_grid import GridAxis, PackedGrid
from numgames.arithmetic.vectors import get_max_bit_length, sumprod
from numgames.diophantine.model.problem import PresolvedProblem
from numgames.diophantine.model.rows import estimate_matrix_pass_work
from numgames.diophantine.model.search import CountTask
from numgames.diophantine.presolve.congruences import Congruence, diagonalize_congruences
from numgames.diophantine.presolve.modulus_columns import ModulusColumns
from numgames.diophantine.subsolvers.counting.equations import (
    Equations,
    convert_to_equations,
    separate_congruences,
)
from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_integer_bytes, estimate_product_work
from numgames.runtime.streams import Task

_STEP_WORK = 42
_VARIABLE_WORK = 5
_STATE_WORK = 3
_STATE_BYTES = 200
_SHIFTED_BITS_PER_WORK_UNIT = 2000
_REPACKED_BYTES_PER_WORK_UNIT = 55
_DIGIT_OVERHEAD_BYTES = 30  # the fixed work of repacking a digit, in repacked bytes
_UNPACKED_DIGIT_BYTES = 200  # the memory of a bytes object and its buffer record in bytes.join
_DIGITS_PER_BATCH = 20_000  # that are repacked in one operation
_HEADROOM_BITS = 24  # by which a digit is wider than needed, so that repacking is rare
_LOG2_DIGITS_PER_STATE = 6  # a state takes as much work as 2**6 digits of a table

type States = dict[int, int]


class _Variable(NamedTuple):
    """A column and its upper bound. The entries below row 0 are packed like the key of a state."""

    first_coefficient: int  # in row 0
    positive_entries: int
    negative_entries: int  # as absolute values
    upper_bound: int
    residues: Sequence[int]  # the entries in the congruences


class _StateTables:
    """The table of each state: ``digit_count`` digits of ``digit_bits``, up to ``2**count_bits``.

    Digit ``i`` counts the partial solutions with residual ``max_residual - i`` in row 0. With
    congruences it stands for a whole ``grid`` of such digits.
    """

    def __init__(self, key: int, rhs: int, key_bits: int, grid: PackedGrid, budget: Budget) -> None:
        self.states: States = {key: 1}
        self.max_residual, self.digit_count = rhs, 1
        self.digit_bits, self.count_bits = 8 + _HEADROOM_BITS, 1
        self.remaining_steps = 1  # estimated steps of the current size, for the work estimate
        self.grid, self._key_bits, self._budget = grid, key_bits, budget

    def multiply_by_periodic_series(self, variable: _Variable) -> Iterator[int]:
        """Process a variable that occurs only in congruences, before any other variable."""
        period = self.grid.compute_period(variable.residues) or 1
        period_count, degree = divmod(variable.upper_bound, period)
        extra_bits = variable.upper_bound.bit_length()
        if self.count_bits + extra_bits > self.digit_bits:  # so that neither series repacks
            yield from self.repack_tables(1, extra_bits)
        initial_states, initial_bits = self.states, self.count_bits
        (key,), periods_table = initial_states, 0
        if period_count:
            yield from self.multiply_by_series(variable, period - 1)
            table_bits = self.grid.cell_count * self.digit_bits
            yield from self._budget.wait_and_charge(
                estimate_product_work(table_bits, period_count.bit_length()) // 2
            )
            periods_table = period_count * self.states[key]
            self.states, self.count_bits = initial_states, initial_bits
        yield from self.multiply_by_series(variable, degree)
        self.count_bits = initial_bits + extra_bits
        self.states = {key: self.states[key] + periods_table}

    def multiply_by_series(self, variable: _Variable, degree: int) -> Iterator[int]:
        """Multiply by ``1 + x + ... + x**degree``, where ``x`` is the monomial of ``variable``.

        Requires ``degree * variable.first_coefficient <= max_residual``.
        """
        if self.count_bits + degree.bit_length() > self.digit_bits:
            yield from self.repack_tables(1, degree.bit_length())
        self.count_bits += degree.bit_length()
        # Invariant: states is initial_states times the first term_count terms of the series, and
        # term_count is the prefix of degree + 1, in binary, that has been read.
        initial_states, term_count = self.states, 1
        for bit in f"{degree + 1:b}"[1:]:
            yield from self._add_shifted_states(self.states, variable, term_count)
            term_count *= 2
            if bit == "1":
                yield from self._add_shifted_states(initial_states, variable, term_count)
                term_count += 1

    def _add_shifted_states(self, states: States, variable: _Variable, power: int) -> Iterator[int]:
        """Add ``states`` times ``x**power``, where ``x`` is the monomial of ``variable``."""
        digit_shift = variable.first_coefficient * power
        key_delta = (variable.positive_entries - variable.negative_entries) * power
        full_digit_count = self.digit_count + digit_shift
        self.digit_count = min(full_digit_count, self.max_residual + 1)
        state_count = len(self.states) + len(states)
        grid, budget, grid_bits = self.grid, self._budget, self.grid.cell_count * self.digit_bits
        table_bits = self.digit_count * grid_bits
        bits = state_count * (table_bits + 3 * self._key_bits)
        work = _STEP_WORK + state_count * _STATE_WORK + bits // _SHIFTED_BITS_PER_WORK_UNIT
        memory_bytes = state_count * _STATE_BYTES + 2 * bits // 3
        if is_rotated := any(variable.residues):
            work += (len(states) + 1) * grid.estimate_translation_work(table_bits) // 2
            memory_bytes += len(grid.axes) * table_bits // 7
        yield work * self.remaining_steps
        budget.require_subsolver_memory(memory_bytes)
        budget.charge_work(work)
        items = budget.iter_with_polling(states.items(), work // (state_count + 1))
        if is_rotated:
            vector = [residue * power for residue in variable.residues]
            rotate = grid.create_translation(vector, self.digit_bits // 8, self.digit_count, budget)
            items = ((key, rotate(table)) for key, table in items)
        mask = 0  # if nonzero, it removes the digits whose residual would become negative
        if full_digit_count > self.digit_count:
            mask = (1 << (self.digit_count - digit_shift) * grid_bits) - 1
        bit_shift = digit_shift * grid_bits
        result = self.states.copy()
        for key, table in items:
            if table := (table & mask if mask else table) << bit_shift:
                key -= key_delta
                result[key] = result[key] + table if key in result else table
        self.states = result

    def iter_states(self) -> Iterable[tuple[int, int]]:
        """Return the keys and tables, for a pass that the work of the latest step includes."""
        if not self._budget.is_monitored:
            return self.states.items()
        table_bits = self.digit_count * self.grid.cell_count * self.digit_bits
        work = _STATE_WORK + table_bits // _SHIFTED_BITS_PER_WORK_UNIT
        return self._budget.iter_with_polling(self.states.items(), work)

    def trim_tables(self, max_activity: int) -> None:
        """Drop the digits with a residual above ``max_activity``, if they exceed a quarter."""
        dropped_count = min(self.max_residual - max_activity, self.digit_count)
        if 4 * dropped_count > self.digit_count:
            shift = dropped_count * self.grid.cell_count * self.digit_bits
            self.states = {
                key: trimmed for key, table in self.iter_states() if (trimmed := table >> shift)
            }
            self.max_residual -= dropped_count
            self.digit_count -= dropped_count

    def repack_tables(self, divisor: int, extra_bits: int) -> Iterator[int]:
        """Divide all residuals by ``divisor``, and widen the digits to hold ``extra_bits`` more.

        Each key must be divisible. Digits whose residual is not divisible are dropped.
        """
        budget, cell_count = self._budget, self.grid.cell_count
        digit_bytes, digit_count = self.digit_bits // 8, self.digit_count * cell_count
        table_bytes, state_count = digit_count * digit_bytes, len(self.states)
        repacked_bytes = table_bytes + digit_count * _DIGIT_OVERHEAD_BYTES
        table_work = 4 * _STATE_WORK + repacked_bytes // _REPACKED_BYTES_PER_WORK_UNIT
        digit_memory = (_UNPACKED_DIGIT_BYTES + extra_bits // 4) // divisor + 6 * digit_bytes
        work = _STEP_WORK + state_count * table_work
        yield from budget.wait_and_charge(work, state_count * digit_count * digit_memory)
        grid_bytes = cell_count * digit_bytes
        first_offset = (self.digit_count - 1 - self.max_residual) % divisor * grid_bytes
        grid_offsets = range(first_offset, table_bytes, divisor * grid_bytes)
        offsets: Sequence[int] = grid_offsets
        if cell_count > 1:
            grids = [range(start, start + grid_bytes, digit_bytes) for start in grid_offsets]
            offsets = list(chain.from_iterable(budget.iter_with_polling(grids, cell_count)))
        is_batched = budget.is_monitored and len(offsets) > _DIGITS_PER_BATCH
        poll = budget.iter_with_polling
        digits_by_key = {}
        for key, table in poll(self.states.items(), table_work):
            data, starts = table.to_bytes(table_bytes), poll(offsets) if is_batched else offsets
            digits_by_key[key // divisor] = [data[i : i + digit_bytes] for i in starts] or [b""]
        digit_lists = poll(digits_by_key.values(), table_work)
        max_digit = max(map(max, map(poll, digit_lists) if is_batched else digit_lists))
        self.count_bits = int.from_bytes(max_digit).bit_length()
        padding = bytes(max(0, (self.count_bits + extra_bits + _HEADROOM_BITS) // 8 - digit_bytes))
        self.states = {}
        for key, digits in poll(digits_by_key.items(), table_work):
            if is_batched:
                batches = poll(batched(digits, _DIGITS_PER_BATCH, strict=False), _DIGITS_PER_BATCH)
                digits[:] = map(padding.join, batches)
            self.states[key] = int.from_bytes(padding.join(digits))
        self.digit_bits += 8 * len(padding)
        self.max_residual, self.digit_count = self.max_residual // divisor, len(grid_offsets) or 1


def _build_variables(
    equations: Equations, congruences: Sequence[Congruence], field_units: list[int]
) -> list[_Variable]:
    """Return the variables in processing order; ``field_units`` is the lowest bit of each field."""
    rows = equations.rows
    knapsack_rows = [
        (row, rhs) for row, rhs in zip(rows, equations.rhs) if min(row, default=0) >= 0
    ]
    variables = []
    for i, (first_coefficient, *column) in enumerate(zip(*rows)):
        upper = equations.upper_bounds[i]
        # A bound that a row implies is relaxed to 2**k - 1, which is odd in every round.
        if any(row[i] * (upper + 1) > rhs for row, rhs in knapsack_rows):
            upper = (1 << upper.bit_length()) - 1
        positive_entries = sumprod([max(c, 0) for c in column], field_units)
        negative_entries = positive_entries - sumprod(column, field_units)
        residues = [entries[i] for entries, _ in congruences]
        variables.append(
            _Variable(first_coefficient, positive_entries, negative_entries, upper, residues)
        )
    # Descending coefficients keep the counts small. The input order completes sparse rows early.
    return sorted(variables, reverse=True) if all(rows[0]) else variables


def _run_halving_round(
    variables: list[_Variable], tables: _StateTables, parity_mask: int, sign_mask: int
) -> Task[list[_Variable]]:
    """Run one round, and return the variables of the next round; none if no state remains.

    ``parity_mask`` and ``sign_mask`` have the lowest and the highest bit of each field of a key.
    """
    first_row, positives, negatives, upper_bounds, _ = zip(*variables)
    # The activity bounds of the unprocessed part: in row 0, and packed for the other rows.
    max_activity = sumprod(first_row, upper_bounds)
    max_positive, max_negative = sumprod(positives, upper_bounds), sumprod(negatives, upper_bounds)
    odd_masks = [
        (positive | negative) & parity_mask for positive, negative in zip(positives, negatives)
    ]
    later_odd_masks = list(accumulate(reversed(odd_masks), or_, initial=0))[-2::-1]
    # An estimate of the rounds until the number of states starts to fall.
    round_count = max(sorted(upper_bounds)[len(upper_bounds) // 2].bit_length() - 2, 1)
    next_variables = []
    for index, variable in enumerate(variables):
        coefficient, positive, negative, upper, residues = variable
        if not (coefficient & 1 or odd_masks[index]):
            next_variables.append(
                _Variable(coefficient >> 1, positive >> 1, negative >> 1, upper, residues)
            )
            continue
        degree = 1 if upper & 1 else upper
        if degree < upper:
            residues = residues and [
                2 * r % size for r, (size, _) in zip(residues, tables.grid.axes)
            ]
            next_variables.append(_Variable(coefficient, positive, negative, upper >> 1, residues))
        tables.remaining_steps = 1 + (len(variables) * round_count - index - 1) * 3 // 4
        yield from tables.multiply_by_series(variable, degree)
        max_activity -= coefficient * degree
        max_positive -= positive * degree
        max_negative -= negative * degree
        tables.trim_tables(max_activity)
        if parity_mask:
            # Each residual must be in [-max_negative, max_positive], and must be even if no later
            # variable has an odd entry in its row.
            lower_bias, upper_bias = sign_mask + max_negative, sign_mask + max_positive
            even_mask = parity_mask - later_odd_masks[index]
            tables.states = {
                key: table
                for key, table in tables.iter_states()
                if (key + lower_bias) & (upper_bias - key) & sign_mask == sign_mask
                and not (key + sign_mask) & even_mask
            }
        if not tables.states:
            return []
    tables.states = {
        key: table for key, table in tables.iter_states() if not (key + sign_mask) & parity_mask
    }
    if not tables.states:
        return []
    yield from tables.repack_tables(2, 0)
    return next_variables


def count_by_states(
    equations: Equations, budget: Budget, congruences: Sequence[Congruence] = ()
) -> CountTask:
    """Return the number of solutions of ``equations`` and ``congruences``."""
    (_, *key_rows), (first_rhs, *key_rhs), upper_bounds = equations
    yield len(upper_bounds) * _STEP_WORK  # a lower bound on the work
    activity_widths = [sumprod(list(map(abs, row)), upper_bounds) for row in key_rows]
    field_bits = get_max_bit_length(key_rhs + activity_widths) + 4
    key_bits = field_bits * len(key_rows)
    variable_bits = key_bits + get_max_bit_length(upper_bounds)
    variable_work = _VARIABLE_WORK * (1 + variable_bits // _SHIFTED_BITS_PER_WORK_UNIT)
    yield from budget.wait_and_charge(
        len(upper_bounds) * (len(key_rows) + len(congruences) + 2) * variable_work,
        3 * len(upper_bounds) * estimate_integer_bytes(key_bits),
    )
    field_units = [1 << field_bits * index for index in range(len(key_rows))]
    parity_mask = sum(field_units)
    sign_mask = parity_mask << field_bits - 1
    grid = PackedGrid([GridAxis(modulus, True) for _, modulus in congruences])
    tables = _StateTables(sumprod(key_rhs, field_units), first_rhs, key_bits, grid, budget)
    variables = []
    for index, variable in enumerate(_build_variables(equations, congruences, field_units)):
        if variable.first_coefficient or variable.positive_entries or variable.negative_entries:
            variables.append(variable)
        else:
            tables.remaining_steps = len(upper_bounds) - index
            yield from tables.multiply_by_periodic_series(variable)
    while variables := [v for v in variables if v.first_coefficient <= tables.max_residual]:
        budget.charge_work(_STEP_WORK + len(variables) * variable_work)
        variables = yield from _run_halving_round(variables, tables, parity_mask, sign_mask)
    cell_index = grid.compute_cell_index([entries[-1] for entries, _ in congruences]) or 0
    shift = (tables.max_residual * grid.cell_count + cell_index) * tables.digit_bits
    count = tables.states.get(0, 0) >> shift
    return count & (1 << tables.digit_bits) - 1


def count_by_dynamic_programming(
    problem: PresolvedProblem, modulus_columns: ModulusColumns, budget: Budget
) -> CountTask:
    """Count the solutions, with residues as the states of the rows in ``modulus_columns``.

    If the tables would be sparse, row 0 is stored in the keys instead.
    """
    yield from budget.wait_and_charge(
        2 * estimate_matrix_pass_work(problem.rows, problem.upper_bounds) + len(problem.rows) ** 2
    )
    congruences: list[Congruence] | None = []
    if modulus_columns:
        equations, congruences = separate_congruences(problem, modulus_columns)
        congruences = yield from diagonalize_congruences(congruences, budget)
    else:
        equations = convert_to_equations(problem)
    if congruences is None:
        return 0
    rows, rhs, upper_bounds = equations
    upper_by_coefficient: Counter[int] = Counter()
    for c, upper in zip(rows[0], upper_bounds):
        upper_by_coefficient[c] += upper
    activity_count_bits = sum(map(int.bit_length, upper_by_coefficient.values()))
    if activity_count_bits + _LOG2_DIGITS_PER_STATE < get_max_bit_length(rows[0]):
        equations = Equations([[0] * len(upper_bounds), *rows], [0, *rhs], upper_bounds)
    return (yield from count_by_states(equations, budget, congruences))
