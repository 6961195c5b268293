"""The Apery set by a bit-parallel DP.

Write each integer as ``row_index * multiplicity + residue``, and store each row as a bitset. The
Apery set has the first semigroup element of each column. Every non-zero Apery element is a smaller
one plus a generator, so a row follows from earlier rows by one shift per generator. This is faster
than a DP over single residues unless the row count is very large.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import partial
from operator import add

from numgames.arithmetic.bitsets import iter_set_bits
from numgames.arithmetic.block_bitset import BlockBitset, create_full_bitset
from numgames.runtime.budget import Budget
from numgames.runtime.streams import Task
from numgames.semigroups.residue_table import convert_to_table, estimate_table_bytes

# Above either limit on the estimated row count, breakpoints or round robin are faster.
_MAX_ROWS_PER_GENERATOR = 45
_MAX_ROWS = 1500
_SUMS_PER_RESIDUE = 8  # random sums per residue class at which every class is probably hit
_ROW_LIMIT_FACTOR = 2  # the row limit divided by the estimated row count

_TEMPORARY_ROWS = 12  # rows allocated during one step, in addition to the stored ones
_BITS_PER_BYTE = 7  # payload bits per byte of a Python integer
_TRANSPOSE_BYTES_PER_COLUMN = 12
_TRANSPOSE_BITS_PER_WORK = 6

# A shift is fastest if the row fits in the CPU cache, and slowest if the allocator maps new pages.
_MAX_CACHED_ROW_BITS = 1 << 25
_MAX_POOLED_ROW_BITS = 1 << 27
_CACHED_BITS_PER_WORK = 3400
_POOLED_BITS_PER_WORK = 1500
_MAPPED_BITS_PER_WORK = 550
_MIN_BLOCKED_ROW_BITS = 1 << 26  # a shift of a longer int takes too long between two polls

_ASCII_DIGIT_TO_BYTE = bytes.maketrans(b"01", b"\0\1")


def _get_shift_bits_per_work(row_bits: int) -> int:
    if row_bits < _MAX_CACHED_ROW_BITS:
        return _CACHED_BITS_PER_WORK
    return _POOLED_BITS_PER_WORK if row_bits < _MAX_POOLED_ROW_BITS else _MAPPED_BITS_PER_WORK


def _estimate_shift_work(row_bits: int) -> int:
    """Return the work of one shift and one bitwise OR on a row."""
    return 2 + row_bits // _get_shift_bits_per_work(row_bits)


def _estimate_rows_bytes(generators: list[int], row_limit: int) -> int:
    multiplicity = generators[0]
    stored_rows = min(generators[-1] // multiplicity, row_limit)
    return (stored_rows + _TEMPORARY_ROWS) * multiplicity // _BITS_PER_BYTE


def _has_enough_sums(generators: list[int], row_count: int) -> bool:
    """Return whether ``row_count`` rows probably contain a sum of every residue.

    The number of sums of ``generators[1 : dimension + 1]`` below ``row_count * multiplicity`` is
    estimated by the volume of their simplex, in fixed point.
    """
    multiplicity, scale = generators[0], 64
    volume = scale
    for dimension in range(1, len(generators)):
        numerator, denominator = row_count * multiplicity, dimension * generators[dimension]
        if numerator < denominator:
            return False
        volume = volume * numerator // denominator
        if volume > scale * _SUMS_PER_RESIDUE * multiplicity:
            return True
    return False


def estimate_row_limit_and_work(generators: list[int], budget: Budget) -> tuple[int, int]:
    """Return a row limit and a work estimate, or ``(0, 0)`` if the DP is not applicable."""
    multiplicity, *others = generators
    max_rows = min(_MAX_ROWS_PER_GENERATOR * len(others), _MAX_ROWS)
    if not (budget.has_memory_for(multiplicity) and _has_enough_sums(generators, max_rows)):
        return 0, 0
    row_count = bisect_left(range(max_rows), True, key=partial(_has_enough_sums, generators))
    # If every generator has a small residue, reaching the largest residue takes many more rows.
    wraparound_rows = multiplicity // max([generator % multiplicity for generator in others])
    row_count += wraparound_rows
    row_limit = _ROW_LIMIT_FACTOR * row_count
    byte_count = _estimate_rows_bytes(generators, row_limit)
    if wraparound_rows > max_rows or not budget.has_memory_for(byte_count):
        return 0, 0
    shift_count = sum([max(row_count - generator // multiplicity, 0) for generator in others])
    return row_limit, shift_count * _estimate_shift_work(multiplicity)


def _iter_rows[Row: (int, BlockBitset)](
    generators: list[int], row_limit: int, unreached_residues: Row, budget: Budget
) -> Iterator[tuple[Row, bool]]:
    """Yield up to ``row_limit`` rows of the Apery set, each with whether the set is complete.

    ``unreached_residues`` must have the bit of every residue. The rows have its type.
    """
    multiplicity, *others = generators
    value_limit = row_limit * multiplicity
    shifts = [divmod(generator, multiplicity) for generator in others if generator < value_limit]
    bits_per_work = _get_shift_bits_per_work(multiplicity)
    row_work = len(shifts) + _estimate_shift_work(multiplicity)
    carry = unreached_residues >> (multiplicity - 1)  # only the element 0
    stored_rows: dict[int, Row] = {}  # by index, the non-zero rows that a later row depends on
    for row_index in range(row_limit):
        budget.charge_work(row_work)
        sums = carry
        for row_offset, shift in shifts:
            if source_row := stored_rows.get(row_index - row_offset):
                budget.charge_work(2 + (source_row.bit_length() + shift) // bits_per_work)
                sums |= source_row << shift
        carry = sums >> multiplicity
        if row := sums & unreached_residues:
            unreached_residues ^= row
            stored_rows[row_index] = row
        yield row, not unreached_residues
        stored_rows.pop(row_index - shifts[-1][0], None)


def compute_max_element(generators: list[int], row_limit: int, budget: Budget) -> Task[int | None]:
    """Return the maximum Apery element, or ``None`` if ``row_limit`` rows do not contain it."""
    multiplicity = generators[0]
    row_work = _estimate_shift_work(multiplicity)
    rows: Iterator[tuple[int | BlockBitset, bool]] = (
        _iter_rows(generators, row_limit, (1 << multiplicity) - 1, budget)
        if multiplicity < _MIN_BLOCKED_ROW_BITS
        else _iter_rows(generators, row_limit, create_full_bitset(multiplicity, budget), budget)
    )
    for row_index, (row, is_complete) in enumerate(rows):
        if is_complete:
            return row_index * multiplicity + row.bit_length() - 1
        yield row_work
    return None


def compute_elements(
    generators: list[int], row_limit: int, budget: Budget
) -> Task[Sequence[int] | None]:
    """Return the Apery set by residue, or ``None`` if ``row_limit`` rows do not contain it."""
    multiplicity = generators[0]
    row_work = _estimate_shift_work(multiplicity)
    # Bit r of bit_planes[k] is bit k of the row index of the Apery element with residue r.
    bit_planes = [0] * row_limit.bit_length()
    rows = _iter_rows(generators, row_limit, (1 << multiplicity) - 1, budget)
    for row_index, (row, is_complete) in enumerate(rows):
        yield from budget.wait_and_charge(row_index.bit_count() * row_work // 2)
        for plane_index in iter_set_bits(row_index):
            bit_planes[plane_index] |= row
        if is_complete:
            plane_count = row_index.bit_length()
            yield from budget.wait_and_charge(
                multiplicity + multiplicity * plane_count // _TRANSPOSE_BITS_PER_WORK,
                estimate_table_bytes(generators) + _TRANSPOSE_BYTES_PER_COLUMN * multiplicity,
            )
            row_starts = [*range(0, (row_index + 1) * multiplicity, multiplicity)]
            row_indices = _transpose_bit_planes(bit_planes[:plane_count], multiplicity, budget)
            elements = map(add, map(row_starts.__getitem__, row_indices), range(multiplicity))
            return convert_to_table(generators, budget.iter_with_polling(elements))
    return None


def _transpose_bit_planes(
    bit_planes: list[int], column_count: int, budget: Budget
) -> Iterator[int]:
    """Iterate over the columns of at most 15 ``bit_planes``, each as an integer."""
    # Encoding as UTF-16 widens each bit to a 16-bit lane, so one addition updates every column.
    lanes = 0
    for plane in budget.iter_with_polling(reversed(bit_planes), column_count):
        digits = f"{plane:b}".encode().translate(_ASCII_DIGIT_TO_BYTE)
        lanes = 2 * lanes + int.from_bytes(digits.decode().encode("utf-16-be"), "big")
    return map(ord, lanes.to_bytes(2 * column_count, "little").decode("utf-16-le"))
