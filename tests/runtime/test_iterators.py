"""An iterator that an exception has passed through loses nothing, or raises on every later call."""

from collections import deque
from concurrent.futures import ThreadPoolExecutor
from math import factorial

import pytest

import numgames as ng
from numgames.runtime.budget import Budget
from numgames.runtime.iterators import create_result_iterator

LONG_ITERATORS = {
    "one segment": lambda: ng.diophantine_solutions([3, 5], 10**13),
    "search": lambda: ng.diophantine_solutions(range(1, 61), 900, upper=1),
    "empty column": lambda: ng.diophantine_solutions([1, 0], 1, upper=10**13),
    "consecutive sums": lambda: ng.consecutive_sums(factorial(100)),
    "gaps": lambda: ng.ReachableSet([3, 10**13]).gaps(),
}


@pytest.mark.parametrize("name", LONG_ITERATORS)
def test_ctrl_c_stops_a_loop_in_c_and_later_calls_raise(name, interrupt_timer):
    items = LONG_ITERATORS[name]()
    next(items)
    with pytest.raises(KeyboardInterrupt):  # noqa: PT012
        interrupt_timer.start()
        deque(items, maxlen=0)
    for _ in range(3):
        with pytest.raises(RuntimeError, match="interrupted"):
            next(items)


def test_an_error_within_a_batch_does_not_skip_to_the_next():
    items = create_result_iterator([map(int, "1x3"), [4]], Budget(None))
    assert next(items) == 1
    for error in (ValueError, RuntimeError, RuntimeError):
        with pytest.raises(error):
            next(items)


def test_an_exhausted_iterator_stays_exhausted():
    items = ng.consecutive_sums(9)
    assert (len(list(items)), list(items), list(items)) == (2, [], [])


def test_a_second_thread_is_rejected_and_nothing_is_lost():
    def iter_batches():
        with ThreadPoolExecutor(1) as pool:
            assert isinstance(pool.submit(next, items).exception(), ValueError)
        yield from ([1, 2], [3])

    items = create_result_iterator(iter_batches(), Budget(None))
    assert list(items) == [1, 2, 3]


def test_an_iterator_that_reached_the_work_limit_keeps_raising():
    budget = Budget(5)
    items = create_result_iterator(([budget.charge_work(work)] for work in (5, 5, 6, 1)), budget)
    assert next(items) is next(items) is None
    for _ in range(5):
        with pytest.raises(ng.TooHardError):
            next(items)
