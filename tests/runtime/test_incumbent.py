"""``best`` and ``bound`` of minimizations that are stopped at random points."""

import pickle
import random
from decimal import Decimal
from fractions import Fraction
from math import sumprod

import pytest

import numgames as ng
from numgames.diophantine.model.problem import PresolvedProblem
from numgames.runtime.budget import Budget
from numgames.runtime.incumbent import Incumbent
from numgames.runtime.streams import run_to_completion
from tests.support import families, realistic
from tests.support.instances import generate_integers
from tests.support.seeds import annotate_failure
from tests.support.work import record_budgets


def iter_stopped_calls(rng, call, max_work=300_000):
    """Yield the result of ``call`` with each error that it raises under a smaller work limit."""
    try:
        with record_budgets() as budgets:
            result = call(max_work=max_work)
    except ng.TooHardError:
        return
    work = budgets[0].work_used
    for work_limit in [work - 1, *generate_integers(rng, 3, 0, work)]:
        try:
            assert call(max_work=work_limit) is not None or result is None
        except ng.TooHardError as error:
            yield result, error


@pytest.mark.parametrize("seed", range(4))
def test_bound_and_best_bracket_the_optimum(seed):
    rng, bracketed_count = random.Random(seed), 0
    for _ in range(60):
        model = realistic.generate_query(rng, [7, 10, 16, 24, 35]).model
        model = model._replace(lower=[rng.choice([0, 0, 0, 1]) for _ in model.lower])
        unit = rng.choice([1, 6, Fraction(2, 3), Decimal("0.25")])
        costs = rng.choice([model.rows[0], [1] * len(model.lower), *[None] * 2])
        costs = [unit * cost for cost in costs or generate_integers(rng, len(model.lower), 1, 30)]
        objectives = rng.choice([costs, [costs, None]])

        def minimize_model(model=model, costs=objectives, **options):
            return families.call_with_model(ng.diophantine_minimize, model, costs=costs, **options)

        for optimum, error in iter_stopped_calls(rng, minimize_model):
            with annotate_failure(seed, (model, objectives, str(error))):
                if error.best is not None:
                    assert families.is_solution(model, error.best)
                    assert sumprod(costs, optimum) <= sumprod(costs, error.best)
                if error.bound is not None and optimum is not None:
                    assert type(error.bound) is type(unit)
                    assert error.bound <= sumprod(costs, optimum)
                    bracketed_count += error.best is not None
    assert bracketed_count > 30


@pytest.mark.parametrize("side", ["either", "above", "below"])
def test_bound_and_best_bracket_the_nearest_distance(side):
    rng, bracketed_count = random.Random(seed := 1), 0
    for _ in range(20):
        row = [Fraction(value, 4) for value in generate_integers(rng, 14, 10**8, 10**9)]
        target = sum(row) * rng.randint(1, 9) / 10

        def find_nearest(row=row, target=target, **options):
            return ng.diophantine_nearest(row, target, side=side, upper=1, **options)

        for nearest, error in iter_stopped_calls(rng, find_nearest):
            if error.best is not None:
                with annotate_failure(seed, (row, target, str(error))):
                    assert 0 <= error.bound <= abs(nearest - target) <= abs(error.best - target)
                    assert type(error.best) is type(error.bound) is Fraction
                    assert "not proven optimal" in str(error)
                bracketed_count += 1
    assert bracketed_count > 10


@pytest.mark.parametrize("row_count", [1, 3])
@pytest.mark.parametrize("scale", [1, Decimal("0.5")])
def test_bound_is_at_least_the_root_lp_relaxation(row_count, scale):
    rng = random.Random(row_count)
    rows = [generate_integers(rng, 60, 10**14, 10**15) for _ in range(row_count)]
    targets, costs = [sum(row) // 2 for row in rows], generate_integers(rng, 60, 1, 1000)
    budget = Budget(None)
    lp = PresolvedProblem(rows, targets, targets, [1] * 60).build_lp_relaxation(costs, budget)
    assert run_to_completion(lp.solve(), budget)
    scaled_costs = [scale * cost for cost in costs]
    with pytest.raises(ng.TooHardError) as caught:
        ng.diophantine_minimize(rows, targets, costs=scaled_costs, upper=1, max_work=300_000)
    assert caught.value.bound >= scale * lp.get_objective_ceiling()
    restored = pickle.loads(pickle.dumps(caught.value))
    assert (restored.reason, restored.bound) == ("max_work", caught.value.bound)


@pytest.mark.parametrize("cost", [3, Decimal("1.50"), Fraction(-1, 3)])
def test_bound_is_in_the_units_of_a_uniform_cost(cost):
    row, errors = generate_integers(random.Random(1), 80, 10**29, 10**30), []
    for costs in (cost, [cost] * len(row)):
        with pytest.raises(ng.TooHardError) as caught:
            ng.diophantine_minimize(row, sum(row) // 2, costs=costs, upper=1, max_work=300_000)
        errors.append(caught.value)
    assert errors[0].bound == errors[1].bound != 0
    assert type(errors[0].bound) is type(cost)


def test_later_objectives_keep_the_first_optimum_as_objective_and_bound():
    incumbent = Incumbent(tuple, lambda objective: 10 * objective)
    incumbent.push_postsolve(lambda solution: [*solution, 0], objective_offset=1)
    assert incumbent.try_solution([1], 5)
    assert not incumbent.try_solution([2], 5)
    incumbent.raise_dual_bound(9)
    assert (incumbent.dual_bound, incumbent.is_gap_closed()) == (5, True)
    incumbent.start_next_objective(100)
    assert incumbent.try_solution([3], 99)
    assert incumbent.get_result() == (3, 0)
    assert incumbent.get_reported_objective() == incumbent.get_reported_bound() == 60
