import pytest

from numgames.arithmetic import block_bitset
from numgames.runtime.budget import Budget
from numgames.runtime.streams import run_to_completion
from numgames.semigroups import bitset_dp
from numgames.semigroups.bitset_dp import compute_elements, compute_max_element
from tests.support.semigroup_oracles import list_presolved_semigroups


def run_dp(function, generators, row_limit):
    budget = Budget(None)
    return run_to_completion(function(generators, row_limit, budget), budget)


@pytest.mark.parametrize("min_blocked_row_bits", [0, 1 << 26])
def test_both_sides_of_the_minimum_row_limit(monkeypatch, min_blocked_row_bits):
    monkeypatch.setattr(bitset_dp, "_MIN_BLOCKED_ROW_BITS", min_blocked_row_bits)
    monkeypatch.setattr(block_bitset, "_BLOCK_BITS", 32)
    for generators, _, apery_set in list_presolved_semigroups():
        row_count = max(apery_set) // generators[0] + 1
        assert run_dp(compute_max_element, generators, row_count) == max(apery_set), generators
        assert list(run_dp(compute_elements, generators, row_count)) == apery_set, generators
        if generators[1] < (row_count - 1) * generators[0]:
            assert run_dp(compute_max_element, generators, row_count - 1) is None, generators
            assert run_dp(compute_elements, generators, row_count - 1) is None, generators
