"""Structured instances, on which several subsolvers compete."""

from collections import Counter
from contextlib import suppress
from random import Random

import pytest

import numgames as ng
from tests.support import families, realistic
from tests.support.seeds import annotate_failure

MAX_WORK = 60_000


@pytest.mark.parametrize("family", families.FAMILIES)
def test_smallest_instance_of_each_family_is_solved(family):
    model = family(Random(seed := 0), families.FAMILIES[family][0])
    with annotate_failure(seed, model):
        assert families.is_solution(model, families.solve_model(model, max_work=10**7))


def compare_operations(query):
    """Check that the operations that finish agree, and return the properties compared."""
    operations = ["solve", "min_cost", "k_best"]
    if None not in query.model.upper or query.model.high[0] is not None:  # finitely many solutions
        operations += ["enumerate", "count"]
    results = {"feasibility": [], "optimum": []}
    for operation in operations:
        objectives = query.objectives if operation in ("min_cost", "k_best") else []
        variant = query._replace(operation=operation, objectives=objectives)
        try:
            result = realistic.solve_query(variant, max_work=MAX_WORK)
        except ng.TooHardError:
            continue
        results["feasibility"].append(bool(result))
        if operation != "count":
            objective_values = realistic.normalize_solutions(variant, result)
            assert objective_values == sorted(objective_values)
            if objectives and result:
                results["optimum"].append(tuple(objective_values[0]))
    assert all(len(set(values)) <= 1 for values in results.values()), results
    return [name for name, values in results.items() if len(values) >= 2]


@pytest.mark.parametrize("seed", range(4))
def test_operations_agree_unless_they_reach_the_work_limit(seed):
    rng, comparison_counts = Random(seed), Counter()
    for _ in range(20):
        query = realistic.generate_query(rng, range(20, 61), ["k_best"])
        row, options = query.model.rows[0], {"upper": query.model.upper, "max_work": MAX_WORK}
        with annotate_failure(seed, query):
            comparison_counts.update(compare_operations(query))
            with suppress(ng.TooHardError):
                activity = ng.diophantine_nearest(row, sum(row) // 3, **options)
                assert ng.diophantine_reachable(row, activity, **options)
                comparison_counts["nearest"] += 1
    assert comparison_counts >= Counter(feasibility=10, optimum=5, nearest=10)
