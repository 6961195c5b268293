"""The closed form for two variables against exhaustive enumeration."""

from itertools import product

from numgames.diophantine.subsolvers.knapsack.two_variables import solve_two_variables
from numgames.runtime.budget import Budget
from tests.support import oracles
from tests.support.seeds import annotate_failure


def test_solution_is_returned_if_and_only_if_one_exists():
    coefficients = [-6, -4, -1, 1, 3, 4]
    domains = [(None, None), (None, 2), (-1, None), (1, 4), (0, 0)]
    for a, b, x_domain, y_domain in product(coefficients, coefficients, domains, domains):
        lower, upper = zip(x_domain, y_domain, strict=True)
        finite_lower = [-45 if bound is None else bound for bound in lower]
        finite_upper = [45 if bound is None else bound for bound in upper]
        activities = {a * x + b * y for x, y in oracles.iter_box_points(finite_lower, finite_upper)}
        for target in range(-13, 14):
            with annotate_failure(None, (a, b, target, lower, upper)):
                actual = solve_two_variables(a, b, target, lower, upper, Budget(None))
                assert (actual is not None) == (target in activities)
                if actual is not None:
                    assert oracles.is_solution(actual, [[a, b]], [target], lower, upper)
