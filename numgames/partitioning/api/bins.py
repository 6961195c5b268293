"""Bin packing."""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Any, SupportsIndex, overload

from numgames.diophantine.aliases import Amounts, Bound, Limit, Row
from numgames.errors import TooHardError
from numgames.partitioning.api.common import LIMIT_HINT, Counts
from numgames.partitioning.bin_model import BinPackingProblem, Packing, remove_dominated_types
from numgames.partitioning.bin_parsing import parse_bin_types
from numgames.partitioning.model import compute_load
from numgames.partitioning.packing.bin_packing import minimize_bin_cost, submit_first_fit
from numgames.partitioning.parsing import ParsedItems
from numgames.partitioning.postsolve import assign_indexes, charge_output, require_output_memory
from numgames.runtime.budget import DEFAULT_MAX_WORK, UnmeteredBudget
from numgames.runtime.incumbent import Incumbent, run_minimization
from numgames.runtime.streams import Task
from numgames.validation.integers import read_budget

type Bins[Capacity = Any] = tuple[tuple[Capacity, tuple[int, ...]], ...]


@overload
def split_into_bins(
    amounts: Row,
    capacity: SupportsIndex | Iterable[SupportsIndex],
    *,
    counts: Counts = ...,
    costs: Amounts | None = ...,
    available: Bound = ...,
    max_pieces: Limit = ...,
    max_work: Limit = ...,
) -> Bins[int] | None: ...
@overload
def split_into_bins[T: (Decimal, Fraction)](
    amounts: Row,
    capacity: T | Iterable[T],
    *,
    counts: Counts = ...,
    costs: Amounts | None = ...,
    available: Bound = ...,
    max_pieces: Limit = ...,
    max_work: Limit = ...,
) -> Bins[T] | None: ...
@overload
def split_into_bins(
    amounts: Row,
    capacity: Amounts,
    *,
    counts: Counts = ...,
    costs: Amounts | None = ...,
    available: Bound = ...,
    max_pieces: Limit = ...,
    max_work: Limit = ...,
) -> Bins | None: ...
def split_into_bins(
    amounts: Row,
    capacity: Amounts,
    *,
    counts: Counts = 1,
    costs: Amounts | None = None,
    available: Bound = None,
    max_pieces: Limit = None,
    max_work: Limit = DEFAULT_MAX_WORK,
) -> Bins | None:
    """Pack all items into bins of minimum total cost.

    This solves bin packing and one-dimensional cutting stock, with one or several bin types. With
    one capacity, the result has the fewest bins.

    Time is exponential at worst. Hundreds of distinct amounts usually take under a second, and
    large ``counts`` add little beyond the size of the result: see :doc:`limits`.

    :param amounts: The size of each item: an iterable, array or ``Series`` of non-negative
        integers, ``Decimal`` or ``Fraction`` values.
    :param capacity: The capacity of each bin type: one positive amount, or an iterable of them.
        Capacities may repeat.
    :param counts: The number of items of each amount: a non-negative integer, for all or for each.
    :param costs: The cost of one bin: an amount, for all types or for each. The default is the
        capacity, which minimizes waste. A cost may be zero only where ``available`` is an integer.
    :param available: The number of bins of each type: a non-negative integer, or ``None`` for
        unlimited, for all types or for each.
    :param max_pieces: The maximum number of items in a bin: a non-negative integer, or ``None``.
    :param max_work: The work limit: a non-negative integer, or ``None`` for no limit.
    :returns: A pair ``(capacity, part)`` for each bin used, or ``None`` if the bins cannot hold
        the items. A part is a non-empty ascending tuple of indexes into ``amounts``, with an index
        once for each item. The largest bins come first, and of those the fullest. Among equally
        cheap packings, every run of a release returns the same one.
    :raises TypeError: If an argument has the wrong type, such as a ``float``.
    :raises ValueError: If a value is outside the range given above, or lengths or labels differ.
    :raises TooHardError: If a limit is reached, or the result exceeds the memory limit. Its
        ``best`` is the cheapest packing found, and its ``bound`` is a lower bound on the cost.
        ``best`` is ``None`` if the call stopped while reading the arguments, if the result exceeds
        the memory limit, or if no packing into the ``available`` bins was found yet.

    >>> split_into_bins([6, 5, 3], [6, 10])
    ((10, (0, 2)), (6, (1,)))

    Three cuts of 900, from one free remnant and any number of new bars:

    >>> split_into_bins([900], [1000, 2000], counts=3, costs=[0, 5], available=[1, None])
    ((2000, (0, 0)), (1000, (0,)))
    """
    budget = read_budget(max_work, LIMIT_HINT)
    parsed = ParsedItems(amounts, counts, budget)
    bin_types, convert_cost = parse_bin_types(capacity, costs, available, parsed, budget)
    items = parsed.items
    item_count = parsed.item_count
    max_items = parsed.parse_max_items(max_pieces)
    if not items:
        return ()
    bin_types = remove_dominated_types(bin_types, items)
    if not max_items or not bin_types or max(items) > bin_types[-1].capacity:
        return None
    # First fit leaves at most one bin with a free slot and half the minimum capacity or more free.
    max_bins = (
        2 * compute_load(items) // (bin_types[0].capacity or 1) + (item_count - 1) // max_items + 1
    )
    max_bins = min(max_bins, item_count)
    require_output_memory(item_count, max_bins, budget)

    def convert_packing(packing: Packing) -> Bins:
        packing = sorted(
            packing, key=lambda run: (run[0].label, compute_load(run[1])), reverse=True
        )
        parts = assign_indexes(
            parsed, [pattern for _, pattern, count in packing for _ in range(count)]
        )
        return tuple(zip([each.label for each, _, count in packing for _ in range(count)], parts))

    incumbent: Incumbent[Packing] = Incumbent(convert_packing, convert_cost)
    problem = BinPackingProblem(items, bin_types, max_items)

    def solve_instance() -> Task[None]:
        try:
            charge_output(item_count, max_bins, budget)
            yield from minimize_bin_cost(problem, incumbent, budget)
        except TooHardError:
            if incumbent.solution is None:  # this costs no more than converting the result
                submit_first_fit(problem, incumbent, UnmeteredBudget())
            raise

    bins: Bins | None = run_minimization(solve_instance(), incumbent, budget)
    return bins
