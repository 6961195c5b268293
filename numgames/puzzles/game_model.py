"""The moves of a number game, and the residue classes of positions that they reach."""

from heapq import heappop, heappush

from numgames.arithmetic.euclid import compute_gcd
from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_division_work, estimate_product_work

type Move = tuple[int, int]  # (a, b) maps position x to a*x + b

WORK_PER_MOVE = 30  # to validate or transform one move, and store it
STORED_BITS_PER_WORK = 50  # of an integer that stays in memory

_MAX_RESIDUE_CLASSES = 1 << 14
_STEPS_PER_RESIDUE_CLASS = 32  # steps without the decomposition that cost as much as one class


def estimate_successors_work(moves: list[Move], limit: int) -> int:
    """Return the work of applying every move to one position."""
    limit_bits = limit.bit_length()
    return sum(
        [estimate_product_work(a.bit_length() + b.bit_length(), limit_bits) for a, b in moves]
    )


def estimate_class_work(moves: list[Move], limit: int, modulus: int) -> int:
    """Return the work of applying every move to one position, and storing each residue."""
    bit_length = limit.bit_length() + max(a.bit_length() + b.bit_length() for a, b in moves)
    division_work = estimate_division_work(bit_length, modulus.bit_length())
    move_work = WORK_PER_MOVE + division_work + bit_length // STORED_BITS_PER_WORK
    return len(moves) * move_work + estimate_successors_work(moves, limit)


def find_residue_classes(
    moves: list[Move], successors: list[int], limit: int, budget: Budget
) -> tuple[int, dict[int, int]]:
    """Return a modulus, and the minimum position of each residue reachable from ``successors``.

    The modulus is the gcd of the additive moves, which keep a position in its residue class. It is
    1 if there are no such moves, or if the other moves reach too many classes.
    """
    single_class = 1, {0: successors[0]}
    increments = [b for a, b in moves if a == 1]
    if not increments or increments[-1] == 1 or (modulus := compute_gcd(increments, budget)) == 1:
        return single_class
    class_work = estimate_class_work(moves, limit, modulus)
    budget.charge_work(class_work)
    # Without the decomposition, a period has at least modulus positions, or there is a segment for
    # every modulus positions.
    step_count = min(modulus, (limit - successors[0]) // modulus)
    class_limit = min(1 + step_count // _STEPS_PER_RESIDUE_CLASS, _MAX_RESIDUE_CLASSES)
    # Dijkstra's algorithm. It applies because every move is increasing and monotone in x.
    min_positions = {position % modulus: position for position in reversed(successors)}
    queue = sorted(min_positions.values())
    while queue and len(min_positions) <= class_limit:
        position = heappop(queue)
        if position > limit or position > min_positions[position % modulus]:
            continue
        budget.charge_work(class_work)
        for a, b in moves:
            successor = a * position + b
            residue = successor % modulus
            if residue not in min_positions or successor < min_positions[residue]:
                min_positions[residue] = successor
                heappush(queue, successor)
    return (modulus, min_positions) if len(min_positions) <= class_limit else single_class
