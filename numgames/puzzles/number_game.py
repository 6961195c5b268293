"""The public functions for games whose moves map a number ``x`` to ``a*x + b``."""

from collections.abc import Iterable
from typing import Any, Literal, SupportsIndex

from numgames.errors import format_integer
from numgames.puzzles.backward_induction import solve_by_intervals, solve_by_table
from numgames.puzzles.doubling import Player
from numgames.puzzles.game_model import (
    STORED_BITS_PER_WORK,
    WORK_PER_MOVE,
    Move,
    estimate_successors_work,
)
from numgames.runtime.budget import DEFAULT_MAX_WORK, Budget
from numgames.validation.integers import read_budget, read_integer
from numgames.validation.iterables import Axis
from numgames.validation.options import read_choice

type Passing = Literal["loses", "wins"]

_MAX_TABLE_LIMIT = 500  # up to this limit, a DP over all positions is faster than intervals
_MOVES_REQUIREMENT = "moves must be one or more pairs (a, b), each taking x to a*x + b"


def _parse_moves(moves: Any, budget: Budget) -> list[Move]:
    """Return the distinct moves in descending order, since large moves decide a position first."""
    if type(moves) is list and set(map(type, moves)) == {tuple}:
        budget.charge_work(WORK_PER_MOVE * len(moves))
    else:
        move_axis = Axis("move", budget, ordered=False)
        moves = Axis("of a and b", budget).read_rows(moves, "moves", move_axis)
    if not moves:
        raise ValueError(_MOVES_REQUIREMENT)
    pairs = set()
    for index, move in enumerate(moves):
        if len(move) != 2:
            raise ValueError(f"{_MOVES_REQUIREMENT}, but moves[{index}] has length {len(move)}")
        a, b = move
        if type(a) is not int or type(b) is not int or a < 1:
            a, b = read_integer(a, f"moves[{index}][0]", 1), read_integer(b, f"moves[{index}][1]")
        pairs.add((a, b))
    return sorted(pairs, reverse=True)


def number_game_moves(
    moves: Iterable[Iterable[SupportsIndex]],
    limit: SupportsIndex,
    *,
    start: SupportsIndex = 1,
    passing: Passing = "loses",
    max_work: SupportsIndex | None = DEFAULT_MAX_WORK,
) -> tuple[int, ...]:
    """Return the winning moves from ``start`` in the game of :func:`number_game_winner`.

    The two functions do the same work: it depends on the digits of ``limit``, and on the period of
    the winning and losing positions.

    :param moves: One or more integer pairs ``(a, b)``, each of which replaces ``x`` by
        ``a*x + b``: an iterable of pairs, or an array or table with two columns. Each needs
        ``a >= 1`` and ``a*start + b > start``.
    :param limit: The largest number at which the game continues: a non-negative integer.
    :param start: The current number: an integer from 0 to ``limit``.
    :param passing: Whether the player who exceeds ``limit`` ``"loses"`` or ``"wins"``.
    :param max_work: The work limit, as a non-negative integer, or ``None`` for no limit.
    :returns: The distinct next numbers that win for the player to move, ascending. The tuple is
        empty if every move loses. With ``passing="wins"``, it may have numbers above ``limit``.
    :raises TypeError: if a number is not an integer, ``moves`` is not iterable, or ``passing`` is
        not a string.
    :raises ValueError: if ``moves`` is empty, or an argument is outside the range given above.
    :raises TooHardError: if the call would exceed ``max_work``.

    >>> number_game_moves([(1, 1), (1, 2), (1, 3)], 30, start=0)
    (2,)
    >>> number_game_moves([(1, 1), (3, 0)], 10, start=4, passing="wins")
    (12,)
    """
    budget = read_budget(max_work, "use smaller moves or a smaller limit")
    limit, start = read_integer(limit, "limit", 0), read_integer(start, "start")
    if not 0 <= start <= limit:
        raise ValueError(
            f"start must be from 0 to limit ({format_integer(limit)}), not {format_integer(start)}"
        )
    passing_wins = read_choice(passing, "passing", ("loses", "wins")) == "wins"
    pairs = _parse_moves(moves, budget)
    successors_work = estimate_successors_work(pairs, limit)
    budget.charge_work(successors_work + len(pairs) * start.bit_length() // STORED_BITS_PER_WORK)
    successors = sorted({a * start + b for a, b in pairs})
    if successors[0] <= start:
        a, b = next((a, b) for a, b in pairs if a * start + b == successors[0])
        raise ValueError(
            f"moves must increase start, but ({format_integer(a)}, {format_integer(b)}) "
            f"takes {format_integer(start)} to {format_integer(successors[0])}"
        )
    if limit > _MAX_TABLE_LIMIT:
        return tuple(solve_by_intervals(pairs, successors, limit, passing_wins, budget))
    budget.charge_work(2 * successors_work * (limit - start))
    return tuple(solve_by_table(pairs, successors, limit, passing_wins))


def number_game_winner(
    moves: Iterable[Iterable[SupportsIndex]],
    limit: SupportsIndex,
    *,
    start: SupportsIndex = 1,
    passing: Passing = "loses",
    max_work: SupportsIndex | None = DEFAULT_MAX_WORK,
) -> Player:
    """Return the winner, under optimal play, of a game whose moves replace ``x`` by ``a*x + b``.

    The number begins at ``start``. Alice and Bob alternately must make a move, and Alice is first.
    The game ends when a move makes the number greater than ``limit``.

    Time depends on the digits of ``limit``, and on the period of the winning and losing positions.
    A common factor of the additive moves is divided out. The period is short for a few small
    moves, but can exceed any work limit for large ones: see :doc:`limits`.

    :param moves: One or more integer pairs ``(a, b)``: an iterable of pairs, or an array or table
        with two columns. Each needs ``a >= 1`` and ``a*start + b > start``.
    :param limit: The largest number at which the game continues: a non-negative integer.
    :param start: The initial number: an integer from 0 to ``limit``.
    :param passing: Whether the player who exceeds ``limit`` ``"loses"`` or ``"wins"``.
    :param max_work: The work limit, as a non-negative integer, or ``None`` for no limit.
    :returns: ``Player.ALICE`` or ``Player.BOB``, which equal the strings ``"Alice"`` and ``"Bob"``.
    :raises TypeError: if a number is not an integer, ``moves`` is not iterable, or ``passing`` is
        not a string.
    :raises ValueError: if ``moves`` is empty, or an argument is outside the range given above.
    :raises TooHardError: if the call would exceed ``max_work``.

    >>> print(number_game_winner([(1, 1), (2, 0)], 10**100))
    Bob
    """
    winning_moves = number_game_moves(moves, limit, start=start, passing=passing, max_work=max_work)
    return Player.ALICE if winning_moves else Player.BOB
