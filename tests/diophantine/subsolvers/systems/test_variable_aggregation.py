"""The memory of variable aggregation, whose subproblems have a dense row for each group."""

import tracemalloc

import pytest

import numgames as ng
from numgames.diophantine.model.problem import PresolvedProblem
from numgames.diophantine.subsolvers.systems.variable_aggregation import search_aggregated_variables
from numgames.runtime.budget import Budget
from numgames.runtime.streams import iter_results
from tests.support.subsolvers import search_nested_problem


def test_many_groups_raise_before_their_rows_are_allocated():
    row = [*range(1, 4001)] * 3
    problem, budget = PresolvedProblem([row], [5000], [5000], [1] * len(row)), Budget(10**7)
    stream = search_aggregated_variables(search_nested_problem, problem, None, budget)
    tracemalloc.start()
    try:
        with pytest.raises(ng.TooHardError):
            next(iter_results(stream, budget))
        assert tracemalloc.get_traced_memory()[1] < 2 * 10**7
    finally:
        tracemalloc.stop()
