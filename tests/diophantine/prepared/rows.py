"""Construction of normalized rows for the table tests."""

from numgames.diophantine.model.problem import Problem
from numgames.diophantine.prepared.packed_row import PackedRow


def create_row(coefficients, upper, sum_limit=None):
    return PackedRow(Problem([coefficients], [0], [0], [0] * len(upper), upper), 1, sum_limit)
