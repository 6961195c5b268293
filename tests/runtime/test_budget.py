"""The work limit, the memory limit and the caches that share it."""

from itertools import islice

import pytest

import numgames as ng
from numgames.runtime.budget import DEFAULT_MAX_WORK, Budget, SubsolverMemoryError
from numgames.runtime.memory import CacheAllocation
from numgames.runtime.streams import iter_results, run_to_completion
from tests.support.polling import count_polls


@pytest.mark.parametrize("max_work", [10, 1999, 2000, 2001, 9000])
def test_work_limit_is_inclusive(max_work):
    budget = Budget(max_work)
    for _ in range(max_work - 6):
        budget.charge_work(1)
    assert (budget.has_work_for(6), budget.has_work_for(7)) == (True, False)
    budget.charge_work(6)
    with pytest.raises(ng.TooHardError):
        budget.charge_work(1)


def test_memory_limit_grows_only_with_a_raised_max_work():
    budgets = list(map(Budget, [0, DEFAULT_MAX_WORK, 2 * DEFAULT_MAX_WORK, None]))
    assert [budget.has_memory_for(2**29) for budget in budgets] == [True] * 4
    assert [budget.has_memory_for(2**30) for budget in budgets] == [False, False, True, True]


def test_caches_share_one_memory_limit():
    budget = Budget(DEFAULT_MAX_WORK)
    half = budget.memory_limit // 2
    with CacheAllocation(budget) as first, CacheAllocation(budget) as second:
        first.set_used_bytes(half)
        second.set_used_bytes(half - 10)
        assert (first.capacity_bytes, CacheAllocation(budget).capacity_bytes) == (half, 10)
        assert (budget.has_memory_for(10), budget.has_memory_for(11)) == (True, False)
    assert budget.cache_bytes == 0


def test_caches_stay_bounded_without_a_work_limit():
    capacities = {CacheAllocation(Budget(limit)).capacity_bytes for limit in (None, 0)}
    assert len(capacities) == 1


def test_a_stream_over_the_memory_limit_stops_the_call():
    budget = Budget(10)
    with pytest.raises(SubsolverMemoryError):
        list(budget.wait_and_charge(1, 2**40))
    with pytest.raises(ng.TooHardError):
        run_to_completion(budget.wait_and_charge(1, 2**40), budget)
    with pytest.raises(ng.TooHardError):
        list(iter_results(budget.wait_and_charge(1, 2**40), budget))
    assert budget.work_used == 0


@pytest.mark.parametrize(("item_count", "poll_count"), [(0, 0), (4, 0), (5, 1), (8, 1), (9, 2)])
def test_iter_with_polling_polls_between_batches_and_charges_nothing(item_count, poll_count):
    items = list(range(item_count))
    with count_polls(4) as counts:
        budget = Budget(0)
        assert list(budget.iter_with_polling(item for item in items)) == items
    assert (counts.total(), budget.work_used) == (poll_count, 0)


def test_iter_with_polling_allows_several_passes():
    with count_polls(4) as counts:
        items = Budget(0).iter_with_polling(range(9))
        assert list(items) == list(items) == list(range(9))
    assert counts.total() == 4


def test_iter_with_polling_polls_after_each_expensive_item():
    with count_polls() as counts:
        items = Budget(0).iter_with_polling(range(2**64), item_work=100)
        assert list(islice(items, 3)) == [0, 1, 2]
    assert counts.total() == 2


def test_iter_with_polling_returns_short_or_unmonitored_items_unchanged():
    short_items, long_items = range(4), range(10**9)
    assert Budget(0).iter_with_polling(long_items) is long_items
    with count_polls(4):
        assert Budget(0).iter_with_polling(short_items) is short_items
