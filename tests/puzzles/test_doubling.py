import pytest
from hypothesis import given
from hypothesis import strategies as st

from numgames import Player, doubling_game_moves, doubling_game_winner
from tests.support.oracles import is_winning_position


def test_all_small_games_match_the_oracle():
    for limit in range(1, 200):
        for start in range(1, limit + 1):
            expected = Player.ALICE if is_winning_position(limit, start) else Player.BOB
            expected_moves = [
                position
                for position in (2 * start, 2 * start + 1)
                if position <= limit and not is_winning_position(limit, position)
            ]
            assert doubling_game_winner(limit, start=start) is expected
            assert doubling_game_moves(limit, start=start) == tuple(expected_moves)


@given(st.integers(1, 10**60), st.integers(1, 1000), st.randoms())
def test_winning_moves_win_against_random_play(distance, position, rng):
    limit = position + distance
    is_winners_turn = doubling_game_winner(limit, start=position) == "Alice"
    while position <= limit:
        moves = doubling_game_moves(limit, start=position)
        assert bool(moves) == is_winners_turn
        position = rng.choice(moves or [2 * position, 2 * position + 1])
        is_winners_turn = not is_winners_turn
    assert is_winners_turn


def test_winner_changes_at_each_threshold():
    alice_threshold = 2
    for _ in range(100):
        bob_threshold = 2 * alice_threshold + 2 + (alice_threshold - 2) // 2  # 6, 26, 106, ...
        winners = [
            doubling_game_winner(limit)
            for limit in (alice_threshold - 1, alice_threshold, bob_threshold - 1, bob_threshold)
        ]
        assert winners == ["Bob", "Alice", "Alice", "Bob"]
        alice_threshold = 4 * alice_threshold + 2


@pytest.mark.parametrize("function", [doubling_game_winner, doubling_game_moves])
@pytest.mark.parametrize(
    ("limit", "start", "message"), [(0, 1, "^limit"), (5, 0, "^start"), (5, 6, "^start")]
)
def test_arguments_out_of_range(function, limit, start, message):
    with pytest.raises(ValueError, match=message):
        function(limit, start=start)
