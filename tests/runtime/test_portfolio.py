"""The scheduler, on subsolvers that only charge work."""

import weakref
from inspect import GEN_CLOSED, getgeneratorstate

import pytest

import numgames as ng
from numgames.runtime.budget import Budget, SubsolverMemoryError
from numgames.runtime.portfolio import (
    EmptyPortfolioError,
    Priority,
    SubsolverSpec,
    create_subsolvers,
    run_portfolio,
)
from numgames.runtime.streams import iter_results, run_to_completion

STEP_WORK = 10_000


def create_spec(name, step_count, step_work=STEP_WORK, memory_bytes=0, results=(), **fields):
    """Return a spec whose subsolver takes some steps, yields ``results`` and returns its name."""

    def run_steps(budget):
        for _ in range(step_count):
            yield from budget.wait_and_charge(step_work, memory_bytes)
        for result in results:
            yield result
            yield from budget.wait_and_charge(step_work)
        return name

    return SubsolverSpec(name, run_steps, rationale="", **{"is_complete": True, **fields})


def start_portfolio(specs, budget, **options):
    return run_portfolio(create_subsolvers(specs, None, budget), budget, **options)


def find_winner(*specs):
    budget = Budget(1_000_000)
    winner = run_to_completion(start_portfolio(specs, budget), budget)
    assert sum(budget.work_by_subsolver.values()) == budget.work_used
    return winner


@pytest.mark.parametrize(
    ("step_count", "priority", "start_delay", "expected"),
    [
        (20, Priority.HIGH, 0, "second"),
        (5, Priority.LOW, 0, "first"),
        (2, Priority.LOW, 0, "second"),
        (1, Priority.BACKGROUND, 0, "first"),
        (1, Priority.LOW, 400_000, "first"),
    ],
)
def test_priority_and_start_delay_set_the_share_of_work(
    step_count, priority, start_delay, expected
):
    fields = {"get_priority": lambda _: priority, "get_start_delay": lambda _: start_delay}
    assert find_winner(create_spec("first", 30), create_spec("second", step_count, **fields)) == (
        expected
    )


@pytest.mark.parametrize(("step_count", "expected"), [(9, "first"), (12, "second")])
def test_first_time_slice_is_not_interrupted(step_count, expected):
    first = create_spec("first", step_count, get_first_time_slice=lambda _: 10 * STEP_WORK)
    assert find_winner(first, create_spec("second", 1)) == expected


def test_a_subsolver_whose_estimate_exceeds_the_work_limit_never_starts():
    second = create_spec("second", 90, get_priority=lambda _: Priority.LOW)
    assert find_winner(create_spec("first", 1, step_work=1_000_001), second) == "second"


def test_an_incomplete_subsolver_that_returns_only_leaves_the_portfolio():
    heuristic = create_spec("heuristic", 1, is_complete=False)
    assert find_winner(heuristic, create_spec("exact", 30)) == "exact"


def test_a_subsolver_over_the_memory_limit_is_dropped_and_proves_nothing():
    too_large = create_spec("too large", 1, memory_bytes=2**40)
    assert find_winner(too_large, create_spec("exact", 30)) == "exact"
    with pytest.raises(ng.TooHardError):
        find_winner(too_large, create_spec("heuristic", 30, is_complete=False))


@pytest.mark.parametrize("fields", [{"is_complete": False}, {"is_applicable": lambda _: False}])
def test_a_portfolio_needs_a_complete_subsolver(fields):
    with pytest.raises(EmptyPortfolioError):
        find_winner(create_spec("only", 1, **fields))


@pytest.mark.parametrize(("allows_repeats", "expected"), [(False, {"a"}), (True, {"a", "b"})])
def test_the_first_subsolver_with_a_result_continues_alone(allows_repeats, expected):
    specs = [create_spec("first", 1, results="aaaa"), create_spec("second", 2, results="b" * 9)]
    budget = Budget(None)
    stream = start_portfolio(specs, budget, allows_repeats=allows_repeats)
    results = list(iter_results(stream, budget))
    assert (set(results), results.count("a")) == (expected, 4)


def start_beside_idle_subsolver(budget, **fields):
    """Return a portfolio, and the generator of a subsolver in it that has not started."""
    idle = create_spec("idle", 1, is_complete=False, get_start_delay=lambda _: 10**9)
    subsolvers = create_subsolvers([create_spec("exact", 3, **fields), idle], None, budget)
    return run_portfolio(subsolvers, budget), subsolvers[1].generator


def test_subsolvers_are_closed_if_the_call_continues():
    returning, first = start_beside_idle_subsolver(Budget(10**6))
    list(returning)
    closed, second = start_beside_idle_subsolver(Budget(10**6))
    next(closed)
    closed.close()
    too_large, third = start_beside_idle_subsolver(Budget(10**6), memory_bytes=2**40)
    with pytest.raises(SubsolverMemoryError):
        list(too_large)
    assert list(map(getgeneratorstate, [first, second, third])) == [GEN_CLOSED] * 3


def test_a_timeout_frees_the_subsolvers_only_with_its_traceback():
    with ng.SolveContext(timeout=0):
        portfolio, generator = start_beside_idle_subsolver(Budget(None))
        reference = weakref.ref(generator)
        del generator
        with pytest.raises(ng.TooHardError) as caught:
            list(portfolio)
    assert getgeneratorstate(reference()) != GEN_CLOSED
    del caught
    assert reference() is None
