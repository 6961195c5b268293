import random
from itertools import islice
from math import sumprod

import numgames as ng
from numgames.diophantine.model.objective import Objective
from numgames.diophantine.subsolvers.systems.residue_tables import search_residue_tables
from numgames.runtime.budget import Budget
from numgames.runtime.incumbent import Incumbent
from numgames.runtime.streams import iter_results
from tests.support.instances import generate_integers
from tests.support.modular_instances import iter_modular_cases
from tests.support.seeds import annotate_failure


def list_solutions(problem, objective):
    budget = Budget(10**8)
    segments = iter_results(search_residue_tables(problem, objective, budget), budget)
    return [tuple(segment.start) for segment in segments]


def test_each_solution_is_yielded_once():
    seed, infeasible_count = 1, 0
    for problem, _, expected in iter_modular_cases(seed, 300):
        with annotate_failure(seed, problem):
            assert sorted(list_solutions(problem, None)) == expected
        infeasible_count += not expected
    assert 0 < infeasible_count < 200


def test_solutions_within_the_cutoff_bound_come_by_increasing_cost():
    seed = 2
    rng = random.Random(seed)
    for problem, modulus_columns, solutions in iter_modular_cases(seed, 300):
        max_cost, incumbent = rng.choice([1, 9, 10**20]), Incumbent()
        costs = [rng.randint(-max_cost, max_cost) for _ in problem.upper_bounds]
        for column in modulus_columns.values():
            costs[column] = 0
        incumbent.set_initial_cutoff(cutoff_bound := rng.choice([0, 3, 1000]) * max_cost)
        expected = [point for point in solutions if sumprod(costs, point) <= cutoff_bound]
        with annotate_failure(seed, (problem, costs, cutoff_bound)):
            actual = list_solutions(problem, Objective(costs, incumbent))
            actual_costs = [sumprod(costs, point) for point in actual]
            assert sorted(actual) == expected
            assert actual_costs == sorted(actual_costs)
            assert all(incumbent.dual_bound <= cost for cost in actual_costs)


def test_later_objectives_and_ties_take_little_work():
    rng = random.Random(1)
    row, side_row = generate_integers(rng, 100, 1, 360), generate_integers(rng, 100, 0, 4)
    costs = [rng.randint(-2, 2) - 3 * entry for entry in row]
    later_costs = generate_integers(rng, 100, 1, 10)
    query = [row, side_row], [ng.Congruent(7, 360), ng.AtMost(20)]
    options = {"upper": 1, "max_work": 5 * 10**6}
    optimum = ng.diophantine_minimize(*query, costs=[costs, later_costs], **options)
    ranked = list(islice(ng.diophantine_solutions(*query, costs=costs, **options), 40))
    values = [(sumprod(costs, x), sumprod(later_costs, x)) for x in ranked]
    assert len(set(ranked)) == 40
    assert values[0][0] < values[-1][0]
    assert (sumprod(costs, optimum), sumprod(later_costs, optimum)) == min(values)
