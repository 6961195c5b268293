"""Load balancing."""

from typing import Literal, SupportsIndex, overload

from numgames.diophantine.aliases import Limit, Row
from numgames.errors import TooHardError
from numgames.partitioning.api.common import LIMIT_HINT, Counts, Parts
from numgames.partitioning.load_balancing.balancing import optimize_loads
from numgames.partitioning.load_balancing.balancing_heuristics import partition_by_round_robin
from numgames.partitioning.model import ItemCounts, compute_load
from numgames.partitioning.parsing import ParsedItems
from numgames.partitioning.postsolve import assign_indexes, charge_output, require_output_memory
from numgames.runtime.budget import DEFAULT_MAX_WORK
from numgames.runtime.incumbent import Incumbent, run_minimization
from numgames.runtime.streams import Task
from numgames.validation.integers import read_budget, read_integer
from numgames.validation.options import read_choice


@overload
def split_evenly(
    amounts: Row,
    parts: SupportsIndex,
    *,
    counts: Counts = ...,
    objective: Literal["balance", "makespan"] = ...,
    max_work: Limit = ...,
) -> Parts: ...
@overload
def split_evenly(
    amounts: Row,
    parts: SupportsIndex,
    *,
    counts: Counts = ...,
    objective: Literal["balance", "makespan"] = ...,
    min_pieces: SupportsIndex = ...,
    max_pieces: Limit = ...,
    max_work: Limit = ...,
) -> Parts | None: ...
def split_evenly(
    amounts: Row,
    parts: SupportsIndex,
    *,
    counts: Counts = 1,
    objective: Literal["balance", "makespan"] = "balance",
    min_pieces: SupportsIndex = 0,
    max_pieces: Limit = None,
    max_work: Limit = DEFAULT_MAX_WORK,
) -> Parts | None:
    """Split the items into ``parts`` parts whose totals are as even as possible.

    >>> split_evenly([8, 7, 6, 5, 5], 2)
    ((2, 3, 4), (0, 1))
    >>> split_evenly([9, 4, 2, 1, 1, 1], 2, min_pieces=3)  # teams of equal size
    ((0, 3, 4), (1, 2, 5))
    >>> split_evenly([9, 4, 3, 2], 3, objective="makespan")[0]
    (0,)

    This is multiway number partitioning, or scheduling on identical machines. It is NP-hard, so
    time is exponential in the number of items at worst: see :doc:`limits`. Where the
    longest-processing-time schedule meets a lower bound, *n* items take O(*n* log *n*) time. Among
    equally good splits, the same one is returned on every run of a release.

    :param amounts: The size of each item, at least 0: an iterable, array or Series of
        integers, ``Decimal`` or ``Fraction`` values.
    :param parts: The number of parts, an integer of at least 1.
    :param counts: The number of items of each amount: one integer for all, or one for each.
    :param objective: ``"balance"`` minimizes the largest total, and among such splits maximizes
        the smallest total. ``"makespan"`` minimizes only the largest total, which is often faster.
    :param min_pieces: The minimum number of items in each part. With 0, a part may be empty.
    :param max_pieces: The maximum number of items in each part, or ``None`` for no limit.
    :param max_work: The work limit, or ``None`` for no limit.
    :returns: A tuple of ``parts`` parts by descending total, or ``None`` if there are too few items
        for ``min_pieces`` or too many for ``max_pieces``. A part is an ascending tuple of indexes
        into ``amounts``, with an index once for each of its items.
    :raises TypeError: if an argument has another type. A ``float`` amount is rejected as inexact.
    :raises ValueError: if an amount, a count or a limit is negative, ``parts`` is less than 1,
        ``min_pieces`` is above ``max_pieces``, ``objective`` is another string, or the lengths or
        labels of ``amounts`` and ``counts`` differ.
    :raises TooHardError: if ``max_work`` is reached, a :class:`SolveContext` stops the call, or the
        result exceeds the memory limit. ``best`` is a valid split, unless the call stopped while
        reading the arguments or none fits in memory. ``bound`` is a lower bound on the largest
        total, or ``None``.
    """
    budget = read_budget(max_work, LIMIT_HINT)
    parsed = ParsedItems(amounts, counts, budget)
    part_count = read_integer(parts, "parts", 1)
    is_balanced = read_choice(objective, "objective", ("balance", "makespan")) == "balance"
    min_items, max_items = limits = parsed.parse_cardinality_bounds(min_pieces, max_pieces)
    if not part_count * min_items <= parsed.item_count <= part_count * max_items:
        return None
    require_output_memory(parsed.item_count, part_count, budget)

    def convert_patterns(patterns: list[ItemCounts]) -> Parts:
        return tuple(assign_indexes(parsed, sorted(patterns, key=compute_load, reverse=True)))

    incumbent: Incumbent[list[ItemCounts]] = Incumbent(convert_patterns, parsed.unscale_load)

    def solve_instance() -> Task[None]:
        try:
            charge_output(parsed.item_count, part_count, budget)
            yield from optimize_loads(
                parsed.items, part_count, limits, incumbent, budget, maximizes_min_load=is_balanced
            )
        except TooHardError:
            if incumbent.solution is None:  # this costs no more than converting the result
                patterns = partition_by_round_robin(parsed.items, part_count)
                incumbent.try_solution(patterns, max(map(compute_load, patterns)))
            raise

    result: Parts = run_minimization(solve_instance(), incumbent, budget)
    return result
