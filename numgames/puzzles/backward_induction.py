"""The losing positions of a game whose moves map ``x`` to ``a*x + b``.

A position is losing if and only if no move leads to a losing position. Above the limit, every
position is losing if passing wins, and none is otherwise. Every move increases the position, so
backward induction runs from the limit downward. Outcomes are stored as periodic intervals.

A move is *short* if it adds a small constant, and *long* otherwise. From the highest unsolved
position, take the longest *segment* on which each long move stays within one solved interval. The
move's phase in that interval's pattern is periodic, so the long moves together have a period: the
lcm of theirs. The short moves are summarized by a *window*, a bitset of the next positions that
have a short move to a known losing position.

The window and the phase determine a position's outcome and the next window. There are finitely many
such states, so once one repeats, the rest of the segment is one interval of any length. A move with
multiplier ``a`` maps a segment to one ``a`` times as long, so intervals grow in proportion to their
positions. With few intervals per halving of the position, the work depends on the limit's digits.

If the additive moves are multiples of a modulus, each reachable residue class has its own intervals
and window, over the quotients ``position // modulus``. That divides the additive moves, and with
them the window and the periods, by the modulus. Multiplicative moves may lead to another class, so
the class with the highest unsolved position is always next.
"""

from heapq import heapify_max, heappop_max, heapreplace_max
from math import gcd, isqrt, lcm

from numgames.puzzles.game_model import (
    STORED_BITS_PER_WORK,
    Move,
    estimate_class_work,
    estimate_successors_work,
    find_residue_classes,
)
from numgames.puzzles.periodic_intervals import PeriodicIntervals
from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_integer_bytes

type _LongMove = tuple[int, int, PeriodicIntervals]  # a, b, and the outcomes of the target class
type _Cursor = tuple[bytes, int, int, int]  # a long move's pattern, its length, phase and stride

# Adding b needs b window bits as a short move, and one segment per b positions as a long move. So
# the threshold is the square root of the position count, clamped to this range.
_MIN_SHORT_THRESHOLD = 1 << 14
_MAX_SHORT_THRESHOLD = 1 << 20

_WORK_PER_SEGMENT = 40
_WORK_PER_LONG_MOVE = 12
_WORK_PER_POSITION = 4
_WINDOW_BITS_PER_WORK = 1500


def solve_by_table(
    moves: list[Move], successors: list[int], limit: int, passing_wins: bool
) -> list[int]:
    """Return the losing positions among the ascending ``successors``, by a plain DP."""
    losing: set[int] = set()
    for position in range(limit, successors[0] - 1, -1):
        for a, b in moves:
            successor = a * position + b
            if successor in losing or (passing_wins and successor > limit):
                break
        else:
            losing.add(position)
    return [x for x in successors if (passing_wins if x > limit else x in losing)]


def _find_segment(
    long_moves: list[_LongMove], position: int, max_length: int
) -> tuple[int, list[_Cursor], int]:
    """Return the length of the segment down from ``position``, its cursors, and their period.

    A long move has a cursor only if its pattern has a losing position.
    """
    length, cursors, period = max_length, [], 1
    for a, b, intervals in long_moves:
        pattern, phase, distance = intervals.find_interval(a * position + b)
        step_count = (distance - 1) // a + 1
        if 0 not in pattern:  # this move wins at each of these steps, so the others are irrelevant
            return min(max_length, step_count), [(pattern, 1, 0, 0)], 1
        length = min(length, step_count)
        if 1 in pattern:
            pattern_length = len(pattern)
            cursors.append((pattern, pattern_length, phase, a % pattern_length))
            period = lcm(period, pattern_length // gcd(pattern_length, a))
    return length, cursors, period


def _solve_segment(
    length: int, cursors: list[_Cursor], period: int, short_mask: int, window: int, budget: Budget
) -> tuple[bytes, bytes, int]:
    """Return a segment's outcomes as a prefix and a possibly empty cycle, and the next window.

    Bit ``b`` of ``short_mask`` is set if adding ``b`` is a short move. Bit ``i`` of ``window``
    refers to the position ``i`` below the current one.
    """
    outcomes = bytearray()
    step_work = _WORK_PER_POSITION + len(cursors) + short_mask.bit_length() // _WINDOW_BITS_PER_WORK
    # Brent's cycle detection. Each block starts at a multiple of period, and doubles in length.
    block_start, block_length = 0, period
    while block_start < length:
        block_stop, checkpoint = min(block_start + block_length, length), window
        budget.charge_work(step_work * (block_stop - block_start))
        for offset in budget.iter_with_polling(range(block_start, block_stop), step_work):
            is_losing = not window & 1
            if is_losing:
                for pattern, pattern_length, phase, stride in cursors:
                    if pattern[(phase + stride * offset) % pattern_length]:
                        is_losing = False
                        break
                else:
                    window |= short_mask
            window >>= 1
            outcomes.append(is_losing)
            if window == checkpoint and (offset + 1) % period == 0:
                # A complete cycle leaves window unchanged, so replay only the final partial cycle.
                remainder = (length - block_start) % (offset + 1 - block_start)
                budget.charge_work(step_work * remainder)
                partial_cycle = outcomes[block_start : block_start + remainder]
                for outcome in budget.iter_with_polling(partial_cycle, step_work):
                    window = (window | short_mask if outcome else window) >> 1
                return *_minimize_cycle(bytes(outcomes), block_start), window
        block_start, block_length = block_stop, 2 * block_length
    return bytes(outcomes), b"", window


def _minimize_cycle(outcomes: bytes, cycle_start: int) -> tuple[bytes, bytes]:
    """Return the shortest prefix and cycle, given that ``outcomes[cycle_start:]`` repeats."""
    cycle = outcomes[cycle_start:]
    period = (cycle + cycle).find(cycle, 1)
    while cycle_start and outcomes[cycle_start - 1] == outcomes[cycle_start - 1 + period]:
        cycle_start -= 1
    return outcomes[:cycle_start], outcomes[cycle_start : cycle_start + period]


def _classify_moves(
    moves: list[Move], modulus: int, position_count: int, budget: Budget
) -> tuple[int, list[Move]]:
    """Return the bitset of short increments, divided by ``modulus``, and the long moves."""
    root = isqrt(min(max(position_count, 0), _MAX_SHORT_THRESHOLD**2))
    max_increment = modulus * max(_MIN_SHORT_THRESHOLD, root)
    short_mask, long_moves = 0, []
    for a, b in moves:
        if a == 1 and b <= max_increment:
            short_mask |= 1 << (b // modulus)
            budget.charge_work(short_mask.bit_length() // _WINDOW_BITS_PER_WORK)
        else:
            long_moves.append((a, b))
    return short_mask, long_moves


def solve_by_intervals(
    moves: list[Move], successors: list[int], limit: int, passing_wins: bool, budget: Budget
) -> list[int]:
    """Return the losing positions among the ascending ``successors``, segment by segment."""
    modulus, min_positions = find_residue_classes(moves, successors, limit, budget)
    if modulus > 1:
        budget.charge_work(len(min_positions) * estimate_class_work(moves, limit, modulus))
    position_count = (limit - successors[0]) // modulus
    short_mask, long_moves = _classify_moves(moves, modulus, position_count, budget)
    window_bits = max(short_mask.bit_length() - 1, 0)
    budget.require_resources(0, len(min_positions) * estimate_integer_bytes(window_bits))
    windows = dict.fromkeys(min_positions, (1 << window_bits) - 1 if passing_wins else 0)
    intervals_by_residue = {
        residue: PeriodicIntervals((limit - residue) // modulus, passing_wins)
        for residue in min_positions
    }

    def transform_move(a: int, b: int, residue: int) -> _LongMove:
        quotient, target_residue = divmod(a * residue + b, modulus)
        return a, quotient, intervals_by_residue[target_residue]

    # One entry per unfinished class. The first two fields order it by highest unsolved position.
    queue = [
        (
            intervals_by_residue[residue].bounds[-1],
            residue,
            min_position // modulus,
            [transform_move(a, b, residue) for a, b in long_moves],
        )
        for residue, min_position in min_positions.items()
        if min_position <= limit
    ]
    heapify_max(queue)
    segment_work = _WORK_PER_SEGMENT + _WORK_PER_LONG_MOVE * len(long_moves)
    segment_work += 2 * estimate_successors_work(long_moves, limit)
    while queue:
        quotient, residue, min_quotient, class_moves = queue[0]
        budget.charge_work(segment_work + quotient.bit_length() // STORED_BITS_PER_WORK)
        length, cursors, period = _find_segment(class_moves, quotient, quotient - min_quotient + 1)
        prefix, cycle, windows[residue] = _solve_segment(
            length, cursors, period, short_mask, windows[residue], budget
        )
        if prefix:
            intervals_by_residue[residue].append_interval(prefix, len(prefix))
        if cycle:
            intervals_by_residue[residue].append_interval(cycle, length - len(prefix))
        if (quotient := quotient - length) < min_quotient:
            heappop_max(queue)
        else:
            heapreplace_max(queue, (quotient, residue, min_quotient, class_moves))
    return [x for x in successors if x // modulus in intervals_by_residue[x % modulus]]
