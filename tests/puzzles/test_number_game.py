import random
from itertools import combinations, product

import pytest

from numgames import (
    TooHardError,
    doubling_game_moves,
    doubling_game_winner,
    number_game_moves,
    number_game_winner,
)
from numgames.puzzles import backward_induction, game_model, number_game
from tests.support.puzzle_oracles import check_game, check_random_game

PASSING_RULES = ["loses", "wins"]
DOUBLING_MOVES = [(2, 0), (2, 1)]


def patch_thresholds(monkeypatch, max_table_limit, short_threshold):
    monkeypatch.setattr(number_game, "_MAX_TABLE_LIMIT", max_table_limit)
    monkeypatch.setattr(backward_induction, "_MIN_SHORT_THRESHOLD", short_threshold)
    monkeypatch.setattr(backward_induction, "_MAX_SHORT_THRESHOLD", short_threshold)


@pytest.mark.parametrize(("max_table_limit", "short_threshold"), [(100, 100), (-1, 100), (-1, 1)])
def test_all_small_games_match_the_oracle(monkeypatch, max_table_limit, short_threshold):
    patch_thresholds(monkeypatch, max_table_limit, short_threshold)
    candidates = [(1, 1), (1, 2), (1, 5), (2, -1), (2, 0), (2, 1), (3, 0), (3, 2)]
    games = [moves for move_count in (1, 2, 3) for moves in combinations(candidates, move_count)]
    for moves, passing, start in product(games, PASSING_RULES, range(3)):
        if all(a * start + b > start for a, b in moves):
            for limit in (*range(start, 14), 37, 62, 99):
                check_game(moves, limit, start, passing)


def test_random_games_match_the_oracle():
    for seed in range(400):
        check_random_game(random.Random(seed))


@pytest.mark.parametrize("short_threshold", [1, 100])
def test_residue_classes_match_the_oracle(monkeypatch, short_threshold):
    patch_thresholds(monkeypatch, -1, short_threshold)
    monkeypatch.setattr(game_model, "_STEPS_PER_RESIDUE_CLASS", 1)
    for seed in range(600):
        rng = random.Random(seed)
        modulus, start = rng.randint(2, 30), rng.randint(4, 40)
        moves = [(1, modulus * rng.randint(1, 6)) for _ in range(rng.randint(1, 3))]
        moves += [(rng.randint(2, 6), rng.randint(-3, 9)) for _ in range(rng.randint(0, 3))]
        check_game(moves, rng.randint(start, 2000), start, rng.choice(PASSING_RULES))


@pytest.mark.parametrize("passing", PASSING_RULES)
def test_both_sides_of_each_threshold(passing):
    for limit in (500, 501):
        check_game([(1, 3), (2, 0), (3, 1)], limit, 1, passing)
    for increment in (2**14, 2**14 + 1):
        check_game([(1, 2), (1, 7), (1, increment)], 40_000, 0, passing)


def test_matches_the_doubling_game_at_large_limits():
    rng = random.Random(2)
    thresholds = [(4**exponent * scale - 2) // 3 for exponent in (20, 99) for scale in (2, 5)]
    cases = [(threshold + offset, 1) for threshold in thresholds for offset in (-1, 0)]
    cases += [(10**100 + rng.getrandbits(400), 1 + rng.getrandbits(bits)) for bits in range(30)]
    for limit, start in cases:
        for function, oracle in (
            (number_game_winner, doubling_game_winner),
            (number_game_moves, doubling_game_moves),
        ):
            actual = function(DOUBLING_MOVES, limit, start=start)
            assert actual == oracle(limit, start=start), (limit, start)


def test_closed_forms_at_large_limits():
    rng = random.Random(3)
    for limit in (rng.getrandbits(300) for _ in range(12)):
        actual = number_game_moves([(1, 1), (1, 2), (1, 3)], limit, start=0, max_work=1000)
        assert actual == ((limit % 4,) if limit % 4 else ()), limit
        # Add one or double: Alice wins if and only if every base-4 digit of the limit is 0 or 2.
        alice_limit = 2 * int(f"{limit:b}", 4)
        limits = alice_limit, alice_limit + 1, alice_limit | 4
        winners = [number_game_winner([(1, 1), (2, 0)], value) for value in limits]
        assert winners == ["Alice", "Bob", "Bob"], alice_limit
    # Multiply by 2 to 9: the winner changes at 9, 18, 9 * 18, 18 * 18, ...
    moves, threshold = [(a, 0) for a in range(2, 10)], 18**80
    limits = threshold - 1, threshold, 9 * threshold - 1, 9 * threshold
    winners = [number_game_winner(moves, value, passing="wins", max_work=10**6) for value in limits]
    assert winners == ["Bob", "Alice", "Alice", "Bob"]


@pytest.mark.parametrize("factor", [2, 10**6, 10**40 + 1])
@pytest.mark.parametrize("passing", PASSING_RULES)
def test_common_factor_of_additive_moves_is_divided_out(factor, passing):
    games = product([[1], [1, 2, 3], [2, 5, 7], [3, 40]], range(10**50, 10**50 + 9), [0, 1])
    for increments, limit, start in games:
        moves = [(1, increment) for increment in increments]
        successors = number_game_moves(moves, limit, start=0, passing=passing)
        scaled_moves = [(1, factor * increment) for increment in increments]
        actual = number_game_moves(
            scaled_moves, factor * limit + factor - 1, start=start, passing=passing, max_work=10**4
        )
        assert actual == tuple(factor * x + start for x in successors), (moves, limit, start)


@pytest.mark.parametrize("passing", PASSING_RULES)
def test_large_additive_move_with_a_multiplicative_move(passing):
    # The start is not a multiple of the increment, so each doubling reaches a new residue class.
    for limit in range(10**15, 10**15 + 10**14, 10**13 + 10**6):
        moves, options = [(1, 10**6 + 3), (2, 0)], {"passing": passing, "max_work": 10**6}
        expected = tuple(
            x
            for x in (2, 10**6 + 4)
            if number_game_winner(moves, limit, start=x, **options) == "Bob"
        )
        assert number_game_moves(moves, limit, **options) == expected, limit
    check_game([(1, 401), (2, 0)], 200_000, 1, passing)


def test_large_coprime_additive_moves():
    # If every increment is odd, the parity of limit - start determines the winner.
    assert number_game_moves([(1, 1), (1, 20_001)], 10**100, start=1) == (2, 20_002)
    rng = random.Random(4)
    check_game([(1, b) for b in rng.sample(range(1, 10**4), 100)], 30_000, 0, "loses")


def test_work_is_linear_in_the_digits():
    for digit_count, moves in product((10, 100, 1000), (DOUBLING_MOVES, [(1, 1), (2, 0)])):
        limit = 10**digit_count
        expected = doubling_game_winner(limit) if moves is DOUBLING_MOVES else "Bob"
        assert number_game_winner(moves, limit, max_work=1000 * digit_count) == expected


def test_long_periods_exceed_the_work_limit():
    rng = random.Random(5)
    many_moves = [(1, b) for b in rng.sample(range(1, 10**4), 100)]
    for moves, limit in ((many_moves, 10**18), ([(1, 1), (1, 10**40)], 10**100), (many_moves, 500)):
        with pytest.raises(TooHardError, match="smaller moves"):
            number_game_winner(moves, limit, max_work=10**5)


def test_moves_accept_any_iterable_or_table():
    np, pd = pytest.importorskip("numpy"), pytest.importorskip("pandas")
    containers = [
        set(DOUBLING_MOVES),
        iter(DOUBLING_MOVES),
        np.array(DOUBLING_MOVES),
        pd.DataFrame(DOUBLING_MOVES),
    ]
    for moves in [*containers, [[2, 0], [2, 1]], DOUBLING_MOVES * 2]:
        assert number_game_moves(moves, np.int64(2**62 + 1)) == doubling_game_moves(2**62 + 1)


@pytest.mark.parametrize("function", [number_game_winner, number_game_moves])
@pytest.mark.parametrize(
    ("error", "message", "overrides"),
    [
        (ValueError, "^moves must be one or more pairs", {"moves": []}),
        (ValueError, "^moves must be one or more pairs", {"moves": (2, 0)}),
        (ValueError, r"^moves must .* moves\[1\] has length 3", {"moves": [(2, 0), (2, 0, 1)]}),
        (ValueError, r"^moves\[1\] must have one value for each", {"moves": [[2, 0], [2]]}),
        (ValueError, r"^moves\[0\]\[0\] must be at least 1, not 0", {"moves": [(0, 5)]}),
        (ValueError, r"^moves must increase start, but \(2, 0\) takes 0 to 0", {"start": 0}),
        (ValueError, "^moves must increase start", {"moves": [(1, 1), (1, -1)]}),
        (ValueError, "^limit", {"limit": -1}),
        (ValueError, "^start", {"start": -1}),
        (ValueError, "^start", {"start": 11}),
        (ValueError, "^passing", {"passing": "win"}),
        (TypeError, "^passing", {"passing": True}),
        (TypeError, "^moves", {"moves": 2}),
        (TypeError, "^moves", {"moves": {2: 0}}),
        (TypeError, r"^moves\[0\]", {"moves": [{2, 1}]}),
        (TypeError, r"^moves\[0\]\[1\]", {"moves": [(2, 0.5)]}),
        (TypeError, "^limit", {"limit": 1e6}),
        (TypeError, "^start", {"start": "1"}),
    ],
)
def test_invalid_arguments(function, error, message, overrides):
    with pytest.raises(error, match=message):
        function(**{"moves": DOUBLING_MOVES, "limit": 10, **overrides})
