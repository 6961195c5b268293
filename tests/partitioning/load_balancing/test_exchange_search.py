"""The exchange search, alone."""

import random
from collections import Counter
from itertools import islice

import pytest

from numgames.partitioning.load_balancing.balance_state import BalanceState
from numgames.partitioning.load_balancing.balancing_heuristics import partition_by_round_robin
from numgames.partitioning.load_balancing.exchange_search import run_exchange_search
from numgames.partitioning.model import compute_load, merge_counts
from numgames.runtime.budget import Budget
from numgames.runtime.incumbent import Incumbent


@pytest.mark.parametrize("item_limits", [(0, 50), (10, 10), (9, 11)])
@pytest.mark.parametrize("maximizes_min_load", [False, True])
def test_steps_keep_a_valid_partition_and_reach_a_perfect_balance(item_limits, maximizes_min_load):
    sizes = random.Random(0).choices(range(1, 1000), k=50)
    items = merge_counts(Counter(sizes).items())
    state = BalanceState(items, [], item_limits, Incumbent(), Budget(None))
    state.try_parts(partition_by_round_robin(items, 5))
    if maximizes_min_load:
        state.start_min_load_objective()
    loads = sorted(map(compute_load, state.parts))
    for _ in islice(run_exchange_search(state), 200):
        previous_loads, loads = loads, sorted(map(compute_load, state.parts))
        assert previous_loads[0] <= loads[0] <= loads[-1] <= previous_loads[-1]
        assert sum(map(Counter, state.parts), Counter()) == Counter(sizes)
        assert all(item_limits[0] <= sum(part.values()) <= item_limits[1] for part in state.parts)
    total = sum(sizes)
    assert state.incumbent.objective == (-(total // 5) if maximizes_min_load else -(-total // 5))


def test_search_continues_from_the_parts_of_another_subsolver():
    sizes = random.Random(1).choices(range(10**5, 10**6), k=30)
    items = merge_counts(Counter(sizes).items())
    state = BalanceState(items, [], (0, 30), Incumbent(), Budget(None))
    poor_parts = [items, {}, {}]
    state.try_parts(poor_parts)
    search = run_exchange_search(state)
    next(search)
    state.try_parts(better_parts := partition_by_round_robin(items, 3))
    state.try_parts(poor_parts)
    assert state.parts is better_parts
    list(islice(search, 10))
    assert state.incumbent.objective < max(map(compute_load, better_parts))
