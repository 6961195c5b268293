"""The public contract of PreparedEquation."""

import inspect
import pickle
import random
import re
import sys
import tracemalloc
from annotationlib import Format
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal, localcontext
from fractions import Fraction
from functools import partial
from itertools import islice
from math import sumprod

import numpy as np
import pandas as pd
import pytest

import numgames as ng
from numgames.diophantine.prepared import (
    bounded_knapsack,
    optimal_solutions,
    reachability,
    residue_index,
    solution_counts,
)
from numgames.diophantine.prepared import equation as equation_module
from numgames.diophantine.targets import Congruent
from tests.support.prepared_oracles import check_prepared_equation
from tests.support.seeds import annotate_failure

METHODS = ["reachable", "solve", "minimize", "solutions", "count", "nearest"]


def get_result_or_error(call, *arguments, **options):
    try:
        result = call(*arguments, **options)
        return sorted(result) if hasattr(result, "__next__") else result
    except (TypeError, ValueError, ng.TooHardError) as error:
        return type(error), str(error)


def call_function(name, row, target, **options):
    return get_result_or_error(getattr(ng, f"diophantine_{name}"), row, target, **options)


@pytest.mark.parametrize("seed", range(60))
def test_methods_match_brute_force_in_any_query_order(seed):
    with annotate_failure(seed):
        check_prepared_equation(random.Random(seed))


@pytest.mark.parametrize("name", METHODS)
@pytest.mark.parametrize(
    "target",
    [
        *(None, 1.5, "8", [8], np.array([8]), np.ma.masked, Decimal("NaN"), Decimal("-Infinity")),
        *(Decimal("1e999999999"), Decimal("0e-999999999"), ng.AtMost(Decimal("1e-999999999"))),
        *(Decimal("8." + "0" * 999), Fraction(8 * 10**99 + 1, 10**99), np.int8(8), True, -(10**40)),
        *(
            10**40,
            ng.AtLeast(10**40),
            ng.Between(8, 8),
            ng.AtLeast(Fraction(8 * 10**99 - 1, 10**99)),
            Congruent(8, 100),
        ),
    ],
)
def test_unusual_target_matches_the_function(name, target):
    method = getattr(ng.PreparedEquation([3, 5], upper=4), name)
    assert repr(get_result_or_error(method, target)) == repr(
        call_function(name, [3, 5], target, upper=4)
    )


@pytest.mark.parametrize("name", METHODS)
@pytest.mark.parametrize("max_work", [0, 50, -1, 1.5, None])
def test_max_work_is_independent_of_earlier_queries(name, max_work):
    method = getattr(ng.PreparedEquation([3, 5]), name)
    for _ in range(2):
        assert get_result_or_error(method, 8, max_work=max_work) == call_function(
            name, [3, 5], 8, max_work=max_work
        )
        method(8)


@pytest.mark.parametrize(
    ("row", "options"),
    [
        ([3, 0.5], {}),
        ({3, 5}, {}),
        ({3: 1}, {}),
        (7, {}),
        ([3, 5], {"lower": 2, "upper": 1}),
        ([3, 5], {"upper": [1]}),
        ([3, 5], {"lower": None, "max_pieces": 3}),
        ([3, 5], {"max_pieces": -1}),
        ([3, 5], {"costs": [1, 0.5]}),
        ([3, 5], {"costs": [[1, 2], [1, "2"]]}),
        ([3, 5], {"costs": [[1, 2], 0.5]}),
        ([3, 5], {"costs": [1, None]}),
        ([3, 5], {"costs": [1, 2, 3]}),
        ([3, 5], {"max_work": 1}),
        (pd.Series([3, 5], ["a", "b"]), {"costs": pd.Series([1, 2], ["b", "a"])}),
    ],
)
def test_constructor_raises_the_same_error_as_the_function(row, options):
    assert get_result_or_error(ng.PreparedEquation, row, **options) == call_function(
        "minimize", row, 8, **options
    )


def test_matrix_is_rejected():
    with pytest.raises(TypeError, match="coefficients"):
        ng.PreparedEquation([[1, 2], [3, 4]])


@pytest.mark.parametrize("side", ["up", None, ["above"]])
def test_invalid_side_raises_the_same_error_as_the_function(side):
    actual = get_result_or_error(ng.PreparedEquation([3, 5]).nearest, 7, side=side)
    assert actual == call_function("nearest", [3, 5], 7, side=side)


@pytest.mark.parametrize(
    ("row", "options"),
    [
        ([], {}),
        ([0, 3], {}),
        ([3, -5], {}),
        ([3, 5], {"lower": None}),
        ([3, 5], {"upper": 0}),
        ([3, 5], {"lower": [2**40, 0]}),
        ([3, 10**99], {}),
        ([3, 5], {"lower": 2, "max_pieces": 3}),
        ([3, 5], {"max_pieces": 10**40}),
    ],
)
def test_unusual_row_matches_the_function(row, options):
    equation = ng.PreparedEquation(row, **options)
    for target in (0, 7, 9, 3 * 2**40 + 5):
        for name in ("reachable", "minimize", "count", "nearest"):
            assert get_result_or_error(getattr(equation, name), target) == call_function(
                name, row, target, **options
            )


def test_unbounded_queries_are_rejected():
    equation = ng.PreparedEquation([3, 5], costs=[1, -1])
    for name in ("minimize", "solutions"):
        actual = get_result_or_error(getattr(equation, name), ng.AtLeast(4))
        assert actual == call_function(name, [3, 5], ng.AtLeast(4), costs=[1, -1])
        assert actual[0] is ValueError
    with pytest.raises(ValueError, match="infinitely many"):
        equation.count(ng.AtLeast(4))


def test_objectives_beyond_the_table_limit_break_ties():
    costs = [[1, 2]] * 8 + [[0, -1]]
    assert ng.PreparedEquation([1, 2], costs=costs).minimize(6) == (0, 3)
    assert ng.PreparedEquation([1, 2], costs=[[1, 2], *costs]).minimize(6) == (0, 3)


def test_sum_limit_excludes_the_unconstrained_optimum():
    equation = ng.PreparedEquation([1, 5], costs=[1, 9], max_pieces=6)
    assert [equation.minimize(ng.AtLeast(10)) for _ in range(2)] == [(5, 1)] * 2


def test_tie_breaking_is_independent_of_the_table_limit():
    create_equation = partial(
        ng.PreparedEquation, [2, 3, 4, 5], costs=[2, 3, 4, 5], upper=[9, None, 40, 7]
    )
    targets = [
        target_type(n) for n in range(0, 300, 7) for target_type in (int, ng.AtLeast, ng.AtMost)
    ]
    grown = create_equation()
    grown.minimize(20_000)
    for max_work in (..., 20_000):  # the second permits a table for only some of the targets
        expected = [create_equation().minimize(target, max_work=max_work) for target in targets]
        assert [grown.minimize(target, max_work=max_work) for target in targets] == expected


def test_results_are_independent_of_the_decimal_context():
    equation = ng.PreparedEquation([Decimal("0.35"), Decimal("100.60")])
    with localcontext(prec=2):
        assert equation.minimize(Decimal("201.55")) == (1, 2)
        assert repr(equation.nearest(Decimal("100.601"))) == "Decimal('100.600')"


def test_totals_are_lazy_without_a_table():
    large_totals = ng.PreparedEquation([6, 10]).totals(ng.AtLeast(10**30 + 1))
    assert list(islice(large_totals, 3)) == [10**30 + 2, 10**30 + 4, 10**30 + 6]
    signed_totals = ng.PreparedEquation([6, -10]).totals(ng.Between(-3, Fraction(5, 2)))
    assert repr(list(signed_totals)) == repr([Fraction(-2), Fraction(0), Fraction(2)])


def test_totals_require_a_range_bounded_below():
    equation = ng.PreparedEquation([3, -5])
    with pytest.raises(ValueError, match="range has no least"):
        equation.totals(ng.AtMost(9))
    with pytest.raises(TypeError, match="range must be a Between"):
        equation.totals(range(9))
    assert list(ng.PreparedEquation([3, -5], upper=[None, 1]).totals(ng.AtMost(0))) == [-5, -2, 0]


def test_totals_raise_at_the_work_limit_without_best():
    rng = random.Random(0)
    row = [rng.randrange(10**14, 10**15) for _ in range(40)]
    equation = ng.PreparedEquation(row, upper=1)
    totals = equation.totals(ng.AtLeast(sum(row) // 2), max_work=100_000)
    for _ in range(2):
        with pytest.raises(ng.TooHardError, match="max_work=100000") as raised:
            next(totals)
        assert raised.value.best is None
    with pytest.raises(ng.TooHardError):
        equation.totals(ng.AtMost(0), max_work=1000)
    assert equation.solve(row[7]) == tuple(int(i == 7) for i in range(40))


def test_pickle_contains_only_validated_arguments():
    upper = [4, None]
    costs = (iter(objective) for objective in ([1, 2], np.array([1, -1])))
    equation = ng.PreparedEquation(iter([1, 2]), costs=costs, upper=upper, max_work=10**6)
    initial_pickle = pickle.dumps(equation)
    upper[1] = 0
    assert equation.minimize(1001) == (1, 500)
    assert pickle.dumps(equation) == initial_pickle
    assert b"numpy" not in initial_pickle
    assert b"diophantine" not in initial_pickle
    copy = pickle.loads(initial_pickle)
    assert (copy.minimize(1001), copy.minimize(10**9)) == ((1, 500), (0, 5 * 10**8))


def test_pickle_preserves_max_work():
    copy = pickle.loads(pickle.dumps(ng.PreparedEquation([3, 5, 7], max_work=200)))
    with pytest.raises(ng.TooHardError, match="max_work=200"):
        copy.count(10**20)
    assert copy.count(10, max_work=None) == 2


def test_immutability_repr_and_signatures():
    equation = ng.PreparedEquation([3, 10**5000])
    with pytest.raises(AttributeError):
        equation.upper = 1
    assert repr(equation) == "<PreparedEquation of 2 variables>"
    for name in [*METHODS, "totals"]:
        signature = inspect.signature(getattr(equation, name), annotation_format=Format.STRING)
        assert list(signature.parameters)[-1] == "max_work"
        assert repr(signature.parameters["max_work"].default) == "INHERIT"
        assert not re.search(r"typing\.|collections\.|Union", str(signature))


@pytest.mark.parametrize("error", [KeyboardInterrupt, ng.TooHardError])
@pytest.mark.parametrize(
    ("name", "module"),
    [
        ("minimize", optimal_solutions),
        ("minimize", bounded_knapsack),
        ("nearest", reachability),
        ("count", solution_counts),
        ("solutions", residue_index),
    ],
)
def test_interrupted_table_build_preserves_results(name, module, error):
    create_equation = partial(ng.PreparedEquation, [11, 13, 17], upper=[9, 2, 3])
    targets = [24, 41, 58, 59, 100]
    expected = [get_result_or_error(getattr(create_equation(), name), target) for target in targets]
    remaining_lines = 0

    def count_traced_lines(frame, event, _):
        nonlocal remaining_lines
        if event == "line" and (remaining_lines := remaining_lines - 1) < 0:
            raise error
        return count_traced_lines if frame.f_code.co_filename == module.__file__ else None

    interrupt_count, tracer = 0, sys.gettrace()
    for line_count in [*range(30), *range(30, 900, 13)]:
        method, remaining_lines = getattr(create_equation(), name), line_count
        method(targets[0])
        sys.settrace(count_traced_lines)
        try:
            method(targets[-1])
        except error:
            interrupt_count += 1
        finally:
            sys.settrace(tracer)
        assert [get_result_or_error(method, target) for target in targets] == expected
    assert interrupt_count > 10


@pytest.mark.parametrize(
    ("name", "row", "options", "target"),
    [
        ("minimize", [101, 233, 307], {}, 50_000),
        ("solve", [101, 233, 307], {"upper": 90}, 50_000),
        ("reachable", [1001, 2333, 3007], {}, 50_000),
        ("nearest", [101, 233, 307], {"max_pieces": 9}, 1200),
        ("count", [101, 233, 307], {}, 1500),
        ("solutions", [1_200_007, 100_783, 1_400_307, 1_599_491], {}, 40_000_000),
    ],
)
def test_context_stops_a_table_build(name, row, options, target, monkeypatch):
    monkeypatch.setattr(equation_module, "queries", None)  # only a table can answer
    expected = get_result_or_error(getattr(ng.PreparedEquation(row, **options), name), target)
    method = getattr(ng.PreparedEquation(row, **options), name)
    with ng.SolveContext(timeout=0), pytest.raises(ng.TooHardError) as raised:
        method(target)
    assert raised.value.reason == "timeout"
    with ng.SolveContext() as context:
        assert get_result_or_error(method, target) == expected
    assert context.work_used > 2000


def test_table_miss_reports_the_incumbent_in_the_units_of_the_costs():
    rng = random.Random(0)
    row = [rng.randrange(10**14, 10**15) for _ in range(40)]
    costs = [Decimal(-coefficient) / 100 for coefficient in row]
    equation = ng.PreparedEquation(row, costs=costs, upper=1, max_work=100_000)
    with pytest.raises(ng.TooHardError) as raised:
        equation.minimize(ng.AtMost(sum(row) // 2))
    assert -sum(row) / 100 < raised.value.bound <= sumprod(costs, raised.value.best)


@pytest.mark.parametrize("name", METHODS)
def test_table_miss_rescales_the_row_to_the_target(name):
    row, options = [Fraction(1, 2), Fraction(0), Fraction(-5, 3)], {"lower": -1, "upper": 1}
    method = getattr(ng.PreparedEquation(row, **options), name)
    for amount in (Fraction(7, 6), Fraction(8, 7), Decimal("0.5"), 2):
        for target in (amount, ng.AtLeast(amount), ng.AtMost(amount), Congruent(amount, 3)):
            assert get_result_or_error(method, target) == call_function(
                name, row, target, **options
            )


def test_ranking_rejects_the_default_objective_as_the_function_does():
    costs = [[1, 2], None]
    actual = get_result_or_error(ng.PreparedEquation([3, 5], costs=costs).solutions, 8)
    assert actual == call_function("solutions", [3, 5], 8, costs=costs)
    assert actual[0] is TypeError


def test_concurrent_queries_during_table_growth():
    row = [101, 233, 307, 1009]
    create_equation = partial(ng.PreparedEquation, row, upper=[90, 20, 9, 5])
    targets = range(0, 9000, 61)

    def run_queries(equation, seed):
        order = random.Random(seed).sample(targets, len(targets)) if seed % 2 else targets
        return {
            (n, t): get_result_or_error(getattr(equation, n), t) for t in order for n in METHODS
        }

    expected = run_queries(create_equation(), 0)
    assert all(sumprod(row, x) == t for t in targets for x in expected["solutions", t])
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert (
                list(pool.map(partial(run_queries, create_equation()), range(4))) == [expected] * 4
            )
    finally:
        sys.setswitchinterval(interval)


def test_ellipsis_selects_the_max_work_of_the_equation():
    equation = ng.PreparedEquation([3, 5, 7], max_work=200)
    with pytest.raises(ng.TooHardError, match="max_work=200"):
        equation.count(10**20, max_work=...)


@pytest.mark.parametrize("has_long_cost", [False, True])
def test_memory_is_linear_in_the_variable_count(has_long_cost):
    variable_count = 4000
    costs = [1, [1 << 200_000] + [0] * (variable_count - 1)] if has_long_cost else None
    upper = [1] * 20 + [0] * (variable_count - 20)
    tracemalloc.start()
    try:
        equation = ng.PreparedEquation(range(1, variable_count + 1), costs=costs, upper=upper)
        solution = equation.solve(10)
        peak_bytes = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert solution == tuple(int(i == 9) for i in range(variable_count))
    assert peak_bytes < 2000 * variable_count
