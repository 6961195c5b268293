"""The floating-point simplex, against the exact one."""

import random
from math import inf

import pytest

from numgames.arithmetic.simplex import Simplex
from numgames.partitioning.patterns.revised_simplex import Column, RevisedSimplex
from numgames.runtime.budget import Budget
from numgames.runtime.streams import run_to_completion

SLACK_COST = 50


def solve_exactly(columns, rhs):
    """Return the optimum over ``(entries, cost, upper)`` columns and one slack per row."""
    budget = Budget(None)
    columns = columns + [({row: 1}, SLACK_COST, inf) for row in range(len(rhs))]
    rows = [[entries.get(row, 0) for entries, _, _ in columns] for row in range(len(rhs))]
    lower = [0] * len(columns) + rhs
    upper = [None if bound == inf else bound for _, _, bound in columns] + rhs
    simplex = Simplex(rows, lower, upper, [cost for _, cost, _ in columns], budget)
    run_to_completion(simplex.solve(), budget)
    numerator, denominator = simplex.get_objective_value()
    return numerator / denominator


def evaluate_duals(duals, columns, rhs):
    """Return the Lagrangian bound, in which each bounded column is zero or at its bound."""
    bound = sum(dual * value for dual, value in zip(duals, rhs))
    for entries, cost, upper in columns:
        reduced_cost = cost - sum(duals[row] * value for row, value in entries.items())
        if reduced_cost < -1e-7:
            bound += reduced_cost * upper
    return bound


def test_duals_prove_the_optimum_before_and_after_a_change_of_rhs():
    for seed in range(200):
        rng, budget = random.Random(seed), Budget(None)
        rhs = [rng.randint(1, 9) for _ in range(rng.randint(2, 6))]
        columns = [
            (
                {row: rng.randint(1, 3) for row in rng.sample(range(len(rhs)), 2)},
                rng.randint(0, 9),
                rng.choice([inf, 1, 2]) if seed % 2 else inf,
            )
            for _ in range(rng.randint(0, 25))
        ]
        simplex = RevisedSimplex(rhs, [float(SLACK_COST)] * len(rhs), budget)
        simplex.pool += [Column(entries, float(cost), upper) for entries, cost, upper in columns]
        run_to_completion(simplex.minimize_cost(1000), budget)
        expected = pytest.approx(solve_exactly(columns, rhs), abs=1e-4)
        assert evaluate_duals(simplex.duals, columns, rhs) == expected, seed
        if seed % 2 == 0:
            change = {row: rng.randint(0, value - 1) for row, value in enumerate(rhs)}
            changed, rhs = (
                simplex.subtract_from_rhs(change, 1e5),
                [x - change[row] for row, x in enumerate(rhs)],
            )
            run_to_completion(changed.minimize_cost(1000), budget)
            assert simplex.compute_basic_cost() == expected, seed
            actual = evaluate_duals(changed.duals, columns, rhs)
            assert actual == pytest.approx(solve_exactly(columns, rhs), abs=1e-4), seed


def test_column_without_a_pivot_is_discarded():
    budget = Budget(None)
    simplex = RevisedSimplex([1], [1.0], budget)
    simplex.pool.append(Column({0: -1}, -2.0))
    run_to_completion(simplex.minimize_cost(1000), budget)
    assert (simplex.pool, simplex.duals) == ([], [1.0])
