"""Timeouts, cancellation and progress, on a fake clock that advances with each reading."""

import asyncio
import contextvars
import pickle
import random
import threading
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from decimal import Decimal
from fractions import Fraction
from functools import partial
from itertools import count
from math import factorial, inf, nan, sumprod

import pytest

import numgames as ng
from numgames.runtime import context as context_module
from tests.support.instances import generate_integers
from tests.support.work import record_budgets
from tests.test_work_limit import INTRACTABLE_CALLS, TARGET, WEIGHTS

SECONDS_PER_READING = 0.01
COSTS = generate_integers(random.Random(1), len(WEIGHTS), 1, 1000)
NARROW_RANGE = ng.Between(TARGET, TARGET + (1 << 105))
SIZES = generate_integers(random.Random(5), 60, 10**14, 10**15)

minimize_hard_instance = partial(
    ng.diophantine_minimize, WEIGHTS, NARROW_RANGE, costs=COSTS, upper=1, max_work=None
)
solve_medium_instance = partial(ng.diophantine_solve, SIZES[:22], sum(SIZES[:22:2]), upper=1)

CALLS = {
    **{name: call for name, call in INTRACTABLE_CALLS.items() if name != "gcd"},
    "minimal solutions": partial(ng.diophantine_minimal_solutions, [1, -1, 10**30, -(10**30)], 0),
    "k best": lambda **options: deque(
        ng.diophantine_solutions([3, 5], ng.AtLeast(7), costs=1, **options), maxlen=0
    ),
    "one segment": lambda **options: deque(
        ng.diophantine_solutions([3, 5], 10**15, **options), maxlen=0
    ),
    "divisors": lambda **options: deque(ng.consecutive_sums(factorial(100), **options), maxlen=0),
    "gaps": lambda **options: deque(ng.ReachableSet([3, 10**13], **options).gaps(), maxlen=0),
    "reachable set": partial(ng.ReachableSet, WEIGHTS[:12]),
    "prepared": lambda **options: ng.PreparedEquation(WEIGHTS, upper=1, **options).solve(TARGET),
    "number game": partial(ng.number_game_winner, [(1, 1), (1, 10**40)], 10**100),
    "split evenly": partial(ng.split_evenly, SIZES, 6),
    "split by targets": partial(ng.split_by_targets, WEIGHTS, [TARGET, sum(WEIGHTS) - TARGET]),
    "split into bins": partial(ng.split_into_bins, SIZES, sum(SIZES) // 6 + 1),
}


@pytest.fixture(autouse=True)
def install_fake_clock(monkeypatch):
    monkeypatch.setattr(context_module, "monotonic", partial(next, count(0, SECONDS_PER_READING)))


def catch_stop_error(call, **options):
    with pytest.raises(ng.TooHardError) as caught:
        call(**options)
    return caught.value


@pytest.mark.parametrize("name", CALLS)
def test_timeout_stops_every_kind_of_call(name):
    with ng.SolveContext(timeout=0.3) as context:
        error = catch_stop_error(CALLS[name], max_work=10**9)
    assert error.reason == "timeout"
    assert "timeout=0.3" in str(error)
    assert 0.3 <= context.elapsed == context.elapsed < 0.4


def test_progress_is_regular_and_never_gets_worse():
    reports = []
    with ng.SolveContext(timeout=3, on_progress=reports.append) as context:
        error = catch_stop_error(minimize_hard_instance)
    assert 20 <= len(reports) <= 30
    for field in ("work_used", "elapsed", "bound"):
        values = [getattr(report, field) for report in reports]
        assert values == sorted(values)
    objectives = [report.objective for report in reports if report.objective is not None]
    assert objectives == sorted(objectives, reverse=True)
    assert reports[-1].bound <= error.bound <= sumprod(COSTS, error.best) <= objectives[-1]
    assert reports[-1].work_used <= context.work_used
    assert sumprod(WEIGHTS, error.best) in NARROW_RANGE
    restored = pickle.loads(pickle.dumps(error))
    assert (restored.reason, restored.best, restored.bound) == ("timeout", error.best, error.bound)


def test_progress_has_no_objective_outside_a_minimization():
    reports = []
    with ng.SolveContext(timeout=1, on_progress=reports.append):
        catch_stop_error(CALLS["k best"])
    assert {(report.objective, report.bound) for report in reports} == {(None, None)}


def test_exceptions_of_the_callback_propagate():
    with pytest.raises(ZeroDivisionError), ng.SolveContext(on_progress=lambda _: 1 / 0):
        minimize_hard_instance()


def test_the_callback_may_call_the_library():
    reports = []

    def solve_in_callback(progress):
        reports.append(progress)
        solve_medium_instance()
        context.cancel()

    with ng.SolveContext(on_progress=solve_in_callback) as context:
        assert catch_stop_error(minimize_hard_instance).reason == "cancelled"
    assert len(reports) == 1


def test_cancel_stops_later_calls_of_the_block_only():
    with ng.SolveContext() as context:
        context.cancel()
        assert catch_stop_error(solve_medium_instance).reason == "cancelled"
        assert catch_stop_error(solve_medium_instance).reason == "cancelled"
    assert solve_medium_instance() == (1, 0) * 11


def test_max_work_still_applies_to_each_call():
    with ng.SolveContext(timeout=100):
        assert catch_stop_error(minimize_hard_instance, max_work=50_000).reason == "max_work"


@pytest.mark.parametrize("timeouts", [(0.2, None), (None, 0.2)])
def test_nested_contexts_all_apply(timeouts):
    with ng.SolveContext(timeout=timeouts[0]) as outer:
        ng.diophantine_general([3, 5], 7)
        with ng.SolveContext(timeout=timeouts[1]) as inner:
            assert catch_stop_error(minimize_hard_instance).reason == "timeout"
    assert outer.work_used > inner.work_used > 0


def test_a_context_changes_no_result_and_adds_up_the_work():
    def run_calls():
        return [
            solve_medium_instance(),
            *(ng.frobenius_number([n, n + 1, 99]) for n in range(2, 60)),
        ]

    with record_budgets() as budgets:
        expected = run_calls()
    context = ng.SolveContext(timeout=100, on_progress=lambda _: None)
    assert (context.work_used, context.elapsed) == (0, 0)
    with context:
        assert run_calls() == expected
    run_calls()
    assert context.work_used == sum(budget.work_used for budget in budgets)


def test_each_next_of_an_iterator_uses_the_context_then_active():
    with ng.SolveContext(timeout=0):
        solutions = ng.diophantine_solutions([3, 5], 10**15)
    assert len({next(solutions) for _ in range(5000)}) == 5000
    with ng.SolveContext(timeout=0):
        assert catch_stop_error(partial(deque, solutions, 0)).reason == "timeout"
    assert catch_stop_error(partial(next, solutions)).reason == "timeout"


def test_a_stopped_object_stays_usable():
    generators = [10_007, 12_345, 20_011, 31_337]
    semigroup, equation = ng.ReachableSet(generators), ng.PreparedEquation(SIZES[:22], upper=1)
    with ng.SolveContext(timeout=0):
        catch_stop_error(lambda: semigroup.apery_set)
        catch_stop_error(partial(equation.solve, sum(SIZES[:22:2])))
    assert semigroup.apery_set == ng.ReachableSet(generators).apery_set
    assert equation.solve(sum(SIZES[:22:2])) == (1, 0) * 11


def test_a_context_does_not_affect_other_threads_or_outlive_its_block():
    with ThreadPoolExecutor(1) as pool, ng.SolveContext(timeout=0):
        assert pool.submit(solve_medium_instance).result() == (1, 0) * 11
        variables_of_a_task = contextvars.copy_context()
    assert variables_of_a_task.run(solve_medium_instance) == (1, 0) * 11


def test_leaving_the_block_with_an_exception_cancels_a_call_in_another_thread():
    has_started, has_left, errors = threading.Event(), threading.Event(), []

    def wait_for_exit(_):
        has_started.set()
        has_left.wait()

    async def handle_request():
        with ng.SolveContext(on_progress=wait_for_exit):
            await asyncio.to_thread(lambda: errors.append(catch_stop_error(minimize_hard_instance)))

    async def cancel_request():
        request = asyncio.create_task(handle_request())
        await asyncio.to_thread(has_started.wait)
        request.cancel()
        await asyncio.wait([request])
        has_left.set()

    asyncio.run(cancel_request())
    assert [error.reason for error in errors] == ["cancelled"]


@pytest.mark.parametrize("timeout", [Decimal("0.25"), Fraction(1, 4), timedelta(milliseconds=250)])
def test_timeout_accepts_other_number_types(timeout):
    with ng.SolveContext(timeout=timeout):
        assert "timeout=0.25 s" in str(catch_stop_error(minimize_hard_instance))


@pytest.mark.parametrize("timeout", [inf, 10**400])
def test_a_huge_timeout_is_no_limit(timeout):
    with ng.SolveContext(timeout=timeout):
        assert solve_medium_instance() == (1, 0) * 11


@pytest.mark.parametrize(
    ("name", "value", "error_type"),
    [
        ("timeout", -1, ValueError),
        ("timeout", -(10**400), ValueError),
        ("timeout", nan, ValueError),
        ("timeout", "1", TypeError),
        ("timeout", True, TypeError),
        ("on_progress", 1, TypeError),
    ],
    ids=range(6),
)
def test_invalid_argument_is_named(name, value, error_type):
    with pytest.raises(error_type, match=f"^{name} must"):
        ng.SolveContext(**{name: value})


def test_a_context_is_entered_only_once():
    with ng.SolveContext() as context, pytest.raises(RuntimeError, match="only once"), context:
        pass
