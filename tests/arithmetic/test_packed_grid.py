from itertools import product

import pytest

from numgames.arithmetic.packed_grid import GridAxis, PackedGrid
from numgames.runtime.budget import Budget


@pytest.mark.parametrize("cyclic_flags", list(product([False, True], repeat=2)))
def test_translation_moves_each_digit_of_each_grid(cyclic_flags):
    grid = PackedGrid(list(map(GridAxis, [3, 4], cyclic_flags)))
    table = int.from_bytes(bytes(range(1, 25)), "little")
    for dx, dy in product(range(-5, 6), repeat=2):
        expected = bytearray(24)
        for grid_index, y, x in product(range(2), range(4), range(3)):
            if (cyclic_flags[0] or 0 <= x + dx < 3) and (cyclic_flags[1] or 0 <= y + dy < 4):
                index = (x + dx) % 3 + 3 * ((y + dy) % 4)
                assert grid.compute_cell_index([x + dx, y + dy]) == index
                expected[12 * grid_index + index] = 1 + x + 3 * y + 12 * grid_index
            else:
                assert grid.compute_cell_index([x + dx, y + dy]) is None
        actual = grid.create_translation([dx, dy], 1, 2, Budget(None))(table)
        assert actual.to_bytes(24, "little") == expected, (dx, dy)
