"""Each complete subsolver, run alone, against exhaustive enumeration."""

from functools import partial

import pytest

from numgames.diophantine.portfolios.search import run_search_portfolio
from numgames.diophantine.subsolvers.knapsack.cardinality_search import search_by_cardinality
from numgames.diophantine.subsolvers.knapsack.depth_first import search_depth_first
from numgames.diophantine.subsolvers.systems.branch_and_bound import search_branch_and_bound
from numgames.diophantine.subsolvers.systems.constraint_aggregation import (
    search_aggregated_constraints,
)
from numgames.diophantine.subsolvers.systems.hyperplane_branching import branch_on_hyperplanes
from numgames.diophantine.subsolvers.systems.lattice_search import (
    search_eliminated_lattice,
    search_lattice,
    search_schnorr_euchner,
)
from numgames.diophantine.subsolvers.systems.neighborhood_search import search_neighborhoods
from numgames.diophantine.subsolvers.systems.propagation import search_propagation
from numgames.diophantine.subsolvers.systems.variable_aggregation import search_aggregated_variables
from numgames.runtime.budget import Budget
from numgames.runtime.streams import iter_results
from tests.support.seeds import annotate_failure
from tests.support.subsolvers import (
    assert_finds_best_solutions,
    has_rows,
    has_side_constraints,
    has_single_row,
    iter_presolved_cases,
    list_segment_points,
    search_nested_problem,
)

pytestmark = pytest.mark.usefixtures("patch_thresholds")

# The search function, then is_applicable and row_count for iter_presolved_cases, where required.
SUBSOLVERS = {
    "depth_first": (search_depth_first, has_single_row, 1),
    "depth_first_with_side_constraints": (search_depth_first, has_side_constraints, 3),
    "constraint_aggregation": (search_aggregated_constraints,),
    "cardinality_search": (search_by_cardinality, has_rows),
    "lattice": (search_lattice,),
    "eliminated_lattice": (search_eliminated_lattice,),
    "schnorr_euchner": (search_schnorr_euchner,),
    "neighborhood_search": (partial(search_neighborhoods, search_lattice),),
    "branch_and_bound": (search_branch_and_bound,),
    "propagation": (search_propagation,),
    "hyperplane_branching": (partial(branch_on_hyperplanes, search_nested_problem), has_rows),
    "variable_aggregation": (partial(search_aggregated_variables, search_nested_problem), has_rows),
    "portfolio": (run_search_portfolio,),
}


@pytest.mark.parametrize("name", SUBSOLVERS)
def test_subsolver_yields_each_solution_once(name):
    search, *case_filters = SUBSOLVERS[name]
    seed, infeasible_count = 1, 0
    for problem, expected in iter_presolved_cases(seed, 120, *case_filters):
        with annotate_failure(seed, problem):
            budget = Budget(None)
            segments = iter_results(search(problem, None, budget), budget)
            actual = [point for segment in segments for point in list_segment_points(segment)]
            assert sorted(actual) == expected
        infeasible_count += not expected
    assert 0 < infeasible_count < 100


@pytest.mark.parametrize("name", SUBSOLVERS)
def test_subsolver_finds_the_best_solutions_within_the_cutoff_bound(name):
    search, *case_filters = SUBSOLVERS[name]
    assert_finds_best_solutions(search, [1, 1, 4], 2, 120, *case_filters)
