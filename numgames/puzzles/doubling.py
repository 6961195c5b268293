"""The doubling game, in closed form.

A position is winning if the player to move wins. Positions above the limit are winning, since the
opponent has just lost. If an interval of winning positions starts at ``t``, the positions from
``u = (t + 1) // 2`` to ``t - 1`` are losing, since both moves end in that interval. The positions
from ``u // 2`` to ``u - 1`` are winning, since one move ends in a losing position. So the first
``t`` is ``limit + 1``, its successor is ``(t + 1) // 4``, and ``x`` is losing if and only if
``x < t <= 2*x`` for some ``t``.

Substitute ``t = (s + 1) // 3``, starting from ``s = 3*limit + 2``. The successor of ``s`` is
``s // 4``, since ``(t + 1) // 4`` and ``(s // 4 + 1) // 3`` both equal ``(s + 4) // 12``. And
``x < t`` is equivalent to ``3*x + 2 <= s``. So::

    x is losing  <=>  3*x + 2 <= (3*limit + 2) >> 2*k < 6*x + 2  for some k
"""

from enum import StrEnum
from typing import SupportsIndex

from numgames.errors import format_integer
from numgames.validation.integers import read_integer


class Player(StrEnum):
    """A player of a number game. Each member is a ``str``, and equals the player's name.

    >>> Player.ALICE == "Alice"
    True
    """

    ALICE = "Alice"
    """The player who moves first."""
    BOB = "Bob"
    """The player who moves second."""


# An enum attribute lookup takes longer than the closed form, so bind the members once.
_ALICE, _BOB = Player.ALICE, Player.BOB


def doubling_game_winner(limit: SupportsIndex, *, start: SupportsIndex = 1) -> Player:
    """Return the winner of the doubling game under optimal play.

    A number ``x`` begins at ``start``. Alice and Bob alternately replace it by ``2*x`` or
    ``2*x + 1``, and Alice moves first. The player who makes it greater than ``limit`` loses.

    Time and memory are linear in the number of digits.

    :param limit: The largest number that a player may produce without losing. A positive integer
        of any size: an ``int``, or an object with ``__index__``, such as a NumPy integer.
    :param start: The initial number: an integer from 1 to ``limit``.
    :returns: ``Player.ALICE`` or ``Player.BOB``, which equal the strings ``"Alice"`` and ``"Bob"``.
    :raises TypeError: if an argument is not an integer. A ``float`` is rejected even if it is
        integral.
    :raises ValueError: unless ``1 <= start <= limit``.

    >>> print(*map(doubling_game_winner, [1, 5, 7, 10]))
    Bob Alice Bob Alice
    >>> doubling_game_winner(10, start=2) == "Bob"
    True
    """
    max_position = limit if type(limit) is int else read_integer(limit, "limit")
    position = start if type(start) is int else read_integer(start, "start")
    if not 1 <= position <= max_position:
        read_integer(max_position, "limit", 1)
        raise ValueError(
            f"start must be from 1 to limit ({format_integer(max_position)}), "
            f"not {format_integer(position)}"
        )
    scaled_limit, lower = 3 * max_position + 2, 3 * position + 2
    # position is losing if an even shift maps scaled_limit into [lower, 2*lower - 2). The only
    # candidate is the shift whose result has the bit length of lower, or one more.
    shifted = scaled_limit >> ((scaled_limit.bit_length() - lower.bit_length()) & -2)
    return _BOB if lower <= shifted < lower + lower - 2 else _ALICE


def doubling_game_moves(limit: SupportsIndex, *, start: SupportsIndex = 1) -> tuple[int, ...]:
    """Return the winning moves from ``start`` in the game of :func:`doubling_game_winner`.

    Time and memory are linear in the number of digits.

    :param limit: The largest number that a player may produce without losing: a positive integer.
    :param start: The current number: an integer from 1 to ``limit``.
    :returns: Those of ``2*start`` and ``2*start + 1`` that win for the player to move, ascending.
        The tuple is empty if both lose.
    :raises TypeError: if an argument is not an integer.
    :raises ValueError: unless ``1 <= start <= limit``.

    >>> doubling_game_moves(10)
    (2,)
    >>> doubling_game_moves(10, start=2)
    ()
    """
    if doubling_game_winner(limit, start=start) is _BOB:
        return ()
    limit, doubled = read_integer(limit, "limit"), 2 * read_integer(start, "start")
    successors = range(doubled, min(doubled + 1, limit) + 1)
    return tuple(x for x in successors if doubling_game_winner(limit, start=x) is _BOB)
