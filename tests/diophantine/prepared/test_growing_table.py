from itertools import pairwise
from unittest import mock

import pytest

from numgames.diophantine.prepared.growing_table import MAX_TABLE_WORK, TABLE_MISS
from numgames.diophantine.prepared.optimal_solutions import OptimalSolutionTable
from numgames.diophantine.prepared.reachability import ReachabilityTable
from numgames.diophantine.prepared.solution_counts import SolutionCountTable
from tests.diophantine.prepared.rows import create_row


@pytest.mark.parametrize("sum_limit", [None, 9])
def test_build_work_is_monotone_in_the_limit(sum_limit):
    # Otherwise a large table could give a hit where building a small one exceeds the limit.
    for upper_bound in (0, 1, 2, 3, 4, None):
        row = create_row([1, 50], [None, upper_bound], sum_limit)
        for table in (
            OptimalSolutionTable(row, [[1, 1]]),
            ReachabilityTable(row),
            SolutionCountTable(row),
        ):
            assert all(a <= b for a, b in pairwise(map(table.estimate_build_work, range(300))))


def test_table_doubles_up_to_the_work_limit():
    table = OptimalSolutionTable(create_row([3, 5], [None, None]), [[1, 1]])
    with mock.patch.object(table, "_build_entries", wraps=table._build_entries) as build_entries:
        hits = [
            table.get_or_build_entries(total, table.estimate_build_work(700)) is not None
            for total in range(100, 800)
        ]
    assert hits == [True] * 601 + [False] * 99
    assert [call.args[0] for call in build_entries.call_args_list] == [100, 200, 400, 700]


def test_large_build_is_deferred_until_amortized():
    table = SolutionCountTable(create_row([3, 5], [None, None]))
    counts = [table.count_solutions(30_000, MAX_TABLE_WORK) for _ in range(100)]
    assert counts[:50] == [TABLE_MISS] * 50
    assert counts[-1] == 2001
