from itertools import product
from math import gcd, sumprod

from numgames.arithmetic.elimination import solve_by_elimination
from numgames.runtime.budget import Budget
from numgames.runtime.streams import run_to_completion


def test_equation_is_feasible_exactly_if_the_gcd_divides_the_rhs():
    budget = Budget(None)
    for *row, rhs in product([-6, 0, 3, 4, 9], repeat=3):
        result = run_to_completion(solve_by_elimination([row], [rhs], 2, budget), budget)
        assert (result is not None) == (gcd(*row, rhs) == gcd(*row)), (row, rhs)
        if result is not None:
            point, basis = result
            assert sumprod(row, point) == rhs, (row, rhs)
            assert [sumprod(row, vector) for vector in basis] == [0] * (2 - any(row)), (row, rhs)
