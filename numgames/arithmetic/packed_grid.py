"""Multidimensional tables packed in one integer, so that a few shifts translate every entry."""

from collections.abc import Callable, Iterable
from math import gcd, lcm, prod
from typing import NamedTuple

from numgames.runtime.budget import Budget

_TRANSLATED_BITS_PER_WORK = 600  # for each axis
_AXIS_WORK = 12


class GridAxis(NamedTuple):
    """Coordinates from 0 to ``size - 1``. Only a cyclic axis wraps around."""

    size: int
    is_cyclic: bool


class PackedGrid:
    """The layout of a table with one fixed-width digit per cell. Axis 0 varies fastest."""

    def __init__(self, axes: list[GridAxis]) -> None:
        self.axes, self.cell_count = axes, prod([size for size, _ in axes])

    def compute_cell_index(self, point: Iterable[int]) -> int | None:
        """Return the index of the digit at ``point``, or ``None`` if that is outside the grid."""
        index, stride = 0, 1
        for (size, is_cyclic), coordinate in zip(self.axes, point):
            if not (is_cyclic or 0 <= coordinate < size):
                return None
            index += coordinate % size * stride
            stride *= size
        return index

    def compute_period(self, vector: Iterable[int]) -> int | None:
        """Return the least positive multiple of ``vector`` that moves no cell, if there is one."""
        period = 1
        for (size, is_cyclic), offset in zip(self.axes, vector):
            if offset and not is_cyclic:
                return None
            period = lcm(period, size // gcd(size, offset))
        return period

    def estimate_translation_work(self, table_bits: int) -> int:
        """Return the work of translating a table of ``table_bits`` along every axis."""
        return len(self.axes) * (_AXIS_WORK + table_bits // _TRANSLATED_BITS_PER_WORK)

    def create_translation(
        self, vector: Iterable[int], digit_bytes: int, grid_count: int, budget: Budget
    ) -> Callable[[int], int]:
        """Return a function that moves each digit of ``grid_count`` adjacent grids by ``vector``.

        Digits that leave a grid are dropped, and zeros enter. The caller charges the work.
        """
        steps = []
        stride, repeat_count = digit_bytes, grid_count * self.cell_count
        for (size, is_cyclic), offset in zip(self.axes, vector):
            if not is_cyclic and abs(offset) >= size:
                return lambda _: 0
            repeat_count //= size
            # Modulo size, the coordinates below low_count rise, and the others fall.
            if low_count := -offset % size:
                budget.poll_monitors()
                low_bytes, high_bytes = low_count * stride, (size - low_count) * stride
                pattern = b"\xff" * low_bytes + bytes(high_bytes)
                low_mask = int.from_bytes(pattern * repeat_count, "little")
                steps.append((low_mask, 8 * high_bytes, 8 * low_bytes, 0 if is_cyclic else offset))
            stride *= size

        def translate_table(table: int) -> int:
            for low_mask, rise_bits, fall_bits, direction in steps:
                budget.poll_monitors()
                low = table & low_mask
                fallen = (table ^ low) >> fall_bits if direction <= 0 else 0
                table = low << rise_bits | fallen if direction >= 0 else fallen
            return table

        return translate_table
