"""Assignment of items to targets."""

from collections import Counter
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Literal, SupportsIndex, overload

from numgames.diophantine.aliases import Costs, Limit, Row
from numgames.diophantine.targets import Range
from numgames.partitioning.api.common import LIMIT_HINT, Counts, Parts
from numgames.partitioning.assignment.feasibility import find_partition
from numgames.partitioning.item_selection.selection import minimize_item_cost
from numgames.partitioning.item_selection.selection_state import SelectionState
from numgames.partitioning.model import LoadBounds, Partition, PartitionProblem
from numgames.partitioning.parsing import ParsedItems, parse_targets
from numgames.partitioning.postsolve import assign_targets, charge_output, has_output_memory
from numgames.runtime.budget import DEFAULT_MAX_WORK, Budget
from numgames.runtime.incumbent import Incumbent, run_minimization
from numgames.runtime.streams import run_to_completion
from numgames.validation.amounts import Amount
from numgames.validation.integers import read_budget
from numgames.validation.options import read_flag

type Targets = Row | Iterable[Amount | Range]
type OptionalParts = tuple[tuple[int, ...] | None, ...]


def _assign_all_items(
    parsed: ParsedItems, problem: PartitionProblem, load_bounds: list[LoadBounds], budget: Budget
) -> OptionalParts | None:
    charge_output(parsed.item_count, len(load_bounds), budget)
    partition = run_to_completion(find_partition(problem, budget), budget)
    return None if partition is None else assign_targets(parsed, partition, load_bounds)


@overload
def split_by_targets(
    amounts: Row,
    targets: Targets,
    *,
    counts: Counts = 1,
    leftover: bool = False,
    optional: Literal[False] = False,
    costs: Costs = None,
    min_pieces: SupportsIndex = 0,
    max_pieces: Limit = None,
    max_work: Limit = DEFAULT_MAX_WORK,
) -> Parts | None: ...
@overload
def split_by_targets(
    amounts: Row,
    targets: Targets,
    *,
    counts: Counts = 1,
    leftover: bool = False,
    optional: Literal[True],
    costs: Costs = None,
    min_pieces: SupportsIndex = 0,
    max_pieces: Limit = None,
    max_work: Limit = DEFAULT_MAX_WORK,
) -> OptionalParts: ...
@overload
def split_by_targets(
    amounts: Row,
    targets: Targets,
    *,
    counts: Counts = 1,
    leftover: bool = False,
    optional: bool,
    costs: Costs = None,
    min_pieces: SupportsIndex = 0,
    max_pieces: Limit = None,
    max_work: Limit = DEFAULT_MAX_WORK,
) -> OptionalParts | None: ...
def split_by_targets(
    amounts: Row,
    targets: Targets,
    *,
    counts: Counts = 1,
    leftover: bool = False,
    optional: bool = False,
    costs: Costs = None,
    min_pieces: SupportsIndex = 0,
    max_pieces: Limit = None,
    max_work: Limit = DEFAULT_MAX_WORK,
) -> OptionalParts | None:
    """Assign items to parts so that the total of each part meets its target.

    >>> split_by_targets([30, 20, 25, 45], [65, 55])
    ((1, 3), (0, 2))
    >>> split_by_targets([100, 250, 75], [325, 90], leftover=True, optional=True)
    ((1, 2), None)

    With :class:`AtMost` targets and negated values as ``costs``, this is the multiple knapsack:

    >>> from numgames import AtMost
    >>> split_by_targets([4, 3, 5], [AtMost(5), AtMost(3)], leftover=True, costs=[-9, -2, -7])
    ((0,), (1,))

    The problem is strongly NP-hard, so time is exponential at worst: see :doc:`limits`. Among
    equally good results, the same one is returned on every run of a release.

    :param amounts: The size of each item: a sequence, array or ``Series`` of ``int``, ``Fraction``
        or ``Decimal``. Sizes may be zero or negative.
    :param targets: A sequence with the total of each part: an amount, :class:`Between`,
        :class:`AtLeast` or :class:`AtMost`.
    :param counts: The number of copies of an item: one non-negative integer, or one per amount.
    :param leftover: Whether items may stay unassigned. If so, ``costs`` is minimized.
    :param optional: Whether targets may stay unmatched. Their number is minimized, and ``costs``
        breaks ties. Of equal targets, the earliest are matched. Requires ``leftover=True``.
    :param costs: The cost of assigning an item, in any form that :func:`diophantine_minimize`
        accepts. ``None`` minimizes the number of assigned items. Requires ``leftover=True``.
    :param min_pieces: The minimum number of items in each matched part, a non-negative integer.
    :param max_pieces: The maximum number of items in each part, or ``None`` for no limit.
    :param max_work: The work limit, or ``None`` for no limit.
    :returns: A tuple with one part per target, or ``None`` if no assignment exists. A part is an
        ascending tuple of indexes into ``amounts``, with an index once per copy. With
        ``optional=True`` an assignment always exists, and an unmatched target's part is ``None``.
    :raises TypeError: if an argument has another type, such as ``float`` or :class:`Congruent`.
    :raises ValueError: if lengths or labels differ, a count or limit is negative, ``min_pieces``
        is above ``max_pieces``, or ``costs`` or ``optional`` is given without ``leftover``.
    :raises TooHardError: if a limit is reached. With ``leftover=True``, its ``best`` is the best
        assignment found, and its ``bound`` is a lower bound on the first objective in ``costs``
        or, with ``optional=True``, on the number of unmatched targets.
    """
    budget = read_budget(max_work, LIMIT_HINT)
    parsed = ParsedItems(amounts, counts, budget, allow_negative=True)
    load_bounds = parse_targets(targets, parsed, budget)
    min_items, max_items = parsed.parse_cardinality_bounds(min_pieces, max_pieces)
    leftover, optional = read_flag(leftover, "leftover"), read_flag(optional, "optional")
    if costs is not None and not leftover:
        raise ValueError(
            "costs needs leftover=True, as all assignments of every item cost the same"
        )
    if optional and not leftover:
        raise ValueError("optional=True needs leftover=True, for the items that match no target")
    part_counts = Counter([bounds for bounds in load_bounds if bounds[0] <= bounds[1]])
    unreachable_count = len(load_bounds) - part_counts.total()
    problem = PartitionProblem(parsed.items, dict(part_counts), max_items, min_items)
    if not leftover:
        return (
            None if unreachable_count else _assign_all_items(parsed, problem, load_bounds, budget)
        )
    objective = parsed.parse_objective(costs, len(load_bounds) if optional else None)
    if unreachable_count and not optional:
        return None

    def convert_partition(partition: Partition) -> OptionalParts | None:
        item_count = sum([sum(pattern.values()) for _, pattern in partition])
        if not has_output_memory(item_count, len(load_bounds), budget):
            return None
        return assign_targets(parsed, partition, load_bounds, objective.item_costs)

    def convert_cost(cost: int) -> int | Fraction | Decimal:
        return objective.convert_cost(cost + unreachable_count * (objective.unmatched_cost or 0))

    incumbent: Incumbent[Partition] = Incumbent(convert_partition, convert_cost)
    cost_tiers = parsed.build_cost_tiers(objective.item_costs)
    state = SelectionState(problem, cost_tiers, objective.unmatched_cost, incumbent, budget)
    parts: OptionalParts | None = run_minimization(minimize_item_cost(state), incumbent, budget)
    if parts is None and incumbent.solution is not None:  # the result exceeds the memory limit
        raise budget.create_limit_error()
    return parts
