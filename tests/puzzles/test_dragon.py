import random
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from numgames import DuelOutcome, dragon_duel_outcome, dragon_duel_plan
from tests.support import oracles


def assert_plan_achieves(outcome, heads, *swords):
    plan = dragon_duel_plan(heads, *swords)
    if outcome == "DRAGON":
        assert plan is None, (heads, swords)
    else:
        assert oracles.replay_plan(heads, swords, plan) == outcome, (heads, swords)
        assert len(plan) <= 3, (heads, swords)


def assert_matches_oracle(heads, *swords):
    outcome = dragon_duel_outcome(heads, *swords)
    assert outcome is DuelOutcome(oracles.solve_duel(heads, *swords)), (heads, swords)
    assert_plan_achieves(outcome, heads, *swords)


def test_all_small_duels_match_the_oracle():
    swords = list(product(range(7), repeat=2))
    for duel in product(range(12), swords, swords):
        assert_matches_oracle(*duel)


def test_random_duels():
    rng = random.Random(1)
    for _ in range(5000):
        swords = [(rng.randint(0, 40), rng.randint(0, 40)) for _ in range(2)]
        assert_matches_oracle(rng.randint(0, 150), *swords)


@given(st.lists(st.integers(0, 10**40), min_size=5, max_size=5))
def test_large_duels(numbers):
    heads, first, second = numbers[0], numbers[1:3], numbers[3:]
    outcome = dragon_duel_outcome(heads, first, second, max_work=10**5)
    assert outcome is dragon_duel_outcome(heads, second, first)
    assert_plan_achieves(outcome, heads, first, second)


def test_counterexample_to_the_gcd_criterion():
    assert dragon_duel_outcome(21, (6, 17), (2, 15)) == "DRAGON"


@pytest.mark.parametrize(("sword", "length"), [((1,), "1"), (range(10**9), "3 or more")])
def test_sword_of_wrong_length(sword, length):
    with pytest.raises(ValueError, match=f"^second must be a pair .* its length is {length}$"):
        dragon_duel_outcome(5, (1, 0), sword)
