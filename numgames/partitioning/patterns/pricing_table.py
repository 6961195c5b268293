"""A knapsack dynamic program over capacities, with each stage packed into one integer.

Lane ``c`` of stage ``k`` holds the maximum profit within capacity ``c`` from the first ``k``
bundles, and in its low bits the last stage whose bundle that solution takes. The top bit of each
lane is a guard: after a lane-wise subtraction it tells which operand is larger. So a stage takes
ten big-integer operations, whatever the capacity.
"""

from numgames.arithmetic.bitsets import split_binary
from numgames.partitioning.model import ItemCounts, PartitionProblem, sum_prefix
from numgames.runtime.budget import Budget
from numgames.runtime.streams import Task

_MAX_TABLE_BITS = 1 << 26  # over all stages
_BITS_PER_STAGE_WORK = 250
_BITS_PER_LOOKUP_WORK = 4000
_WORK_PER_LOOKUP = 8
_WORK_PER_SIZE = 15
_WORK_PER_STAGE = 15


type _Bundle = tuple[int, int, int]  # a size, a number of such items, and their profit


def _has_only_a_capacity_row(problem: PartitionProblem, max_capacity: int) -> bool:
    """Return whether patterns are sets of positive sizes, limited only by a capacity."""
    items = problem.items
    return (
        problem.is_downward_closed()
        and min(items, default=0) > 0
        and all(max_load >= 0 for _, max_load in problem.part_counts)
        and (
            problem.max_items >= problem.count_items()
            or sum_prefix(problem.max_items + 1, reversed(items.items())) > max_capacity
        )
    )


def create_pricing_table(
    problem: PartitionProblem, prices: list[int], max_capacity: int, budget: Budget
) -> PricingTable | None:
    """Return an unfilled table, or ``None`` if it would be too large or miss a constraint."""
    if max_capacity >= _MAX_TABLE_BITS or not _has_only_a_capacity_row(problem, max_capacity):
        return None
    budget.charge_work(_WORK_PER_SIZE * len(prices))
    bundles: list[_Bundle] = []
    max_profit = 0
    for (size, count), price in zip(reversed(problem.items.items()), reversed(prices)):
        if price < 0:
            max_profit = max(max_profit, -price * max_capacity // size)
            bundles += [
                (size, n, -price * n) for n in split_binary(min(count, max_capacity // size))
            ]
    table = PricingTable(bundles, max_capacity, max_profit, budget)
    return table if table.stage_bits * (len(bundles) + 1) <= _MAX_TABLE_BITS else None


class PricingTable:
    """Minimum-price patterns for capacities up to ``max_capacity``. A profit is minus a price."""

    __slots__ = ("_budget", "_bundles", "_index_bits", "_lane_bits", "_stages", "stage_bits")

    def __init__(
        self, bundles: list[_Bundle], max_capacity: int, max_profit: int, budget: Budget
    ) -> None:
        self._bundles, self._budget, self._stages = bundles, budget, [0]
        self._index_bits = len(bundles).bit_length()
        self._lane_bits = max_profit.bit_length() + self._index_bits + 1
        self.stage_bits = self._lane_bits * (max_capacity + 1)

    def _estimate_stage_work(self) -> int:
        return _WORK_PER_STAGE + self.stage_bits // _BITS_PER_STAGE_WORK

    def estimate_work(self) -> int:
        """Return the work of :meth:`fill_stages`."""
        return (len(self._bundles) + 2) * self._estimate_stage_work()

    def fill_stages(self) -> Task[None]:
        """Compute one stage per bundle."""
        lane_bits, index_bits, stage = self._lane_bits, self._index_bits, 0
        stage_work = self._estimate_stage_work()
        self._budget.charge_work(2 * stage_work)
        ones = ((1 << self.stage_bits) - 1) // ((1 << lane_bits) - 1)
        guards = ones << (lane_bits - 1)
        profit_mask = guards - (ones << index_bits)
        for index, (size, count, profit) in enumerate(self._bundles, 1):
            shift = size * count * lane_bits
            # Lanes that the shift would push beyond the capacity are masked out first.
            taken = (stage & (profit_mask >> shift)) + (ones >> shift) * (
                profit << index_bits | index
            )
            difference = (taken << shift | guards) - stage
            is_larger = difference & guards
            stage += difference & (is_larger - (is_larger >> (lane_bits - 1)))
            self._stages.append(stage)
            if self._budget.charge_and_should_yield(stage_work):
                yield 0

    def _read_lane(self, stage_index: int, capacity: int) -> tuple[int, int]:
        """Return the maximum profit, and the last stage whose bundle it takes, or 0."""
        self._budget.charge_work(
            _WORK_PER_LOOKUP
            + (self.stage_bits - capacity * self._lane_bits) // _BITS_PER_LOOKUP_WORK
        )
        lane = self._stages[stage_index] >> (capacity * self._lane_bits) & (
            (1 << self._lane_bits) - 1
        )
        return divmod(lane, 1 << self._index_bits)

    def _build_pattern(self, stage_index: int, capacity: int) -> ItemCounts:
        """Return the best pattern whose last bundle is that of ``stage_index``."""
        pattern: ItemCounts = {}
        while stage_index:
            size, count, _ = self._bundles[stage_index - 1]
            pattern[size] = pattern.get(size, 0) + count
            capacity -= size * count
            _, stage_index = self._read_lane(stage_index - 1, capacity)
        return pattern

    def list_patterns(
        self, capacity: int, threshold: int, max_count: int
    ) -> tuple[int, list[ItemCounts]]:
        """Return the minimum price, and patterns priced below ``threshold``, the cheapest first.

        With ``max_count > 1``, they are the best patterns for several choices of the last bundle.
        """
        max_profit, last_index = self._read_lane(-1, capacity)
        ranked = [(max_profit, last_index)]
        if max_count > 1 and last_index:
            ranked = [
                (profit + self._read_lane(index, capacity - size * count)[0], index + 1)
                for index, (size, count, profit) in enumerate(self._bundles)
                if size * count <= capacity
            ]
            ranked = sorted(ranked, reverse=True)[:max_count]
        return -max_profit, [
            self._build_pattern(index, capacity) for profit, index in ranked if -profit < threshold
        ]
