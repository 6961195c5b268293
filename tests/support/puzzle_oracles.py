"""Naive solvers for number games and consecutive sums, and randomized checks against them."""

import numgames as ng


def find_winning_moves(moves, limit, start=1, passing="loses"):
    """Return the winning successors of ``start``, by a DP over every position up to ``limit``."""
    passing_wins = passing == "wins"
    is_winning = [False] * (limit + 1)
    for position in range(limit, start, -1):
        for a, b in moves:
            successor = a * position + b
            if passing_wins if successor > limit else not is_winning[successor]:
                is_winning[position] = True
                break
    successors = sorted({a * start + b for a, b in moves})
    return tuple(x for x in successors if (passing_wins if x > limit else not is_winning[x]))


def check_game(moves, limit, start, passing):
    options = {"start": start, "passing": passing}
    expected, case = find_winning_moves(moves, limit, **options), (moves, limit, options)
    assert ng.number_game_moves(moves, limit, **options) == expected, case
    assert ng.number_game_winner(moves, limit, **options) == ("Alice" if expected else "Bob"), case


def check_random_game(rng):
    limit = int(30_000 ** rng.random() ** 0.5)
    start = int((limit + 1) ** rng.random() ** 2) - rng.randrange(2)
    additive_factor = rng.choice([1, 1, rng.randint(2, 200)])
    moves = []
    for _ in range(rng.randint(1, 5)):
        a = rng.choice([1, 1, 2, 3, rng.randint(1, 12)])
        min_b = 1 - (a - 1) * start  # a smaller b would not increase start
        b = rng.choice([0, min_b, rng.randint(-9, 9), rng.randrange(200), rng.randrange(limit + 9)])
        moves.append((a, max(b, min_b) * (additive_factor if a == 1 else 1)))
    check_game(moves, limit, start, rng.choice(["loses", "wins"]))


def list_runs(n, lower, min_length):
    """Return the runs that sum to ``n``, by testing every length up to an upper bound."""
    runs = []
    for length in range(min_length, 2 * abs(n or lower) + 2):
        first, remainder = divmod(n - length * (length - 1) // 2, length)
        if not remainder and (lower is None or first >= lower):
            runs.append(range(first, first + length))
    assert all(sum(run) == n for run in runs)
    return runs


def check_consecutive_sums(n, lower, min_length):
    options, expected = {"lower": lower, "min_length": min_length}, list_runs(n, lower, min_length)
    assert list(ng.consecutive_sums(n, **options)) == expected, (n, options)
    assert ng.consecutive_sum_count(n, **options) == len(expected), (n, options)


def check_random_consecutive_sums(rng):
    def sample_log_uniform(upper):
        return int(upper ** rng.random())

    n = rng.choice([1, 1, -1]) * rng.choice([1, 1, 15, 105]) * (sample_log_uniform(200) - 1)
    lower_bounds = [1, 0, sample_log_uniform(300), -sample_log_uniform(3000), None if n else -1]
    check_consecutive_sums(n, rng.choice(lower_bounds), rng.choice([1, 2, sample_log_uniform(300)]))
