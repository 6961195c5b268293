"""Guided local search for the multiple knapsack.

The unassigned items form one more part, the pool, and the cutoff bound is one more constraint with
a weight. An exchange with the pool trades overload against cost. Whenever nothing is violated, the
assignment improves the incumbent, which lowers the cutoff bound.
"""

from itertools import chain, combinations

from numgames.partitioning.assignment.guided_local_search import (
    Exchange,
    GuidedLocalSearch,
    SearchPart,
)
from numgames.partitioning.item_selection.selection_state import SelectionState
from numgames.partitioning.model import compute_load
from numgames.runtime.streams import Task

type _Offer = tuple[int, int, tuple[int, ...]]  # the load, cost and sizes of items of the pool

_MAX_POOL_SIZES = 24  # that one step considers
_MAX_PAIRED_POOL_SIZES = 7  # the smallest of those are also offered in pairs
_MAX_PART_SIZES = 6
_MAX_PARTNERS = 4  # parts that one step considers, if the cutoff bound is violated
_MAX_TABU_STEPS = 24  # for which a size stays in or out of the pool after a move
_WORK_PER_STEP = 60
_WORK_PER_OFFER = 4
_WORK_PER_SUBSET = 10  # plus one unit per offer


class _KnapsackSearch:
    """The items of a size are assigned by ascending cost, so an exchange needs only the sizes."""

    __slots__ = (
        "_cost",
        "_cost_weight",
        "_load_weight",
        "_pool",
        "_search",
        "_state",
        "_step_count",
        "_tabu_ends",
        "_unit_costs",
        "_used_counts",
    )

    def __init__(self, state: SelectionState) -> None:
        problem = state.problem
        self._state, self._search = state, GuidedLocalSearch(problem, state.budget)
        self._unit_costs = {
            size: [cost for cost, count in tiers for _ in range(count)]
            for size, tiers in state.cost_tiers.items()
        }
        self._used_counts, self._cost = dict.fromkeys(problem.items, 0), 0
        self._step_count = 0
        self._tabu_ends = dict.fromkeys(problem.items, 0)  # the step until which a size cannot move
        self._pool = SearchPart((0, 0))
        self._search.weighted_parts.append(self._pool)
        # These factors bring a unit of load and a unit of cost to the same scale.
        self._load_weight = -sum(map(sum, self._unit_costs.values()))
        self._cost_weight = compute_load(problem.items) or 1

    def _count_moves(self, added: tuple[int, ...], removed: tuple[int, ...]) -> None:
        for size in removed:
            self._used_counts[size] -= 1
            self._cost -= self._unit_costs[size][self._used_counts[size]]
        for size in added:
            self._cost += self._unit_costs[size][self._used_counts[size]]
            self._used_counts[size] += 1

    def assign_greedily(self) -> Task[None]:
        """Assign the items by best fit, in ascending order of cost per unit of size."""
        search, budget, max_items = self._search, self._state.budget, self._state.problem.max_items
        shift = 2 * self._cost_weight.bit_length()  # enough fraction bits to order all ratios
        ratios = [
            ((cost << shift) // (size or 1), size)
            for size, costs in self._unit_costs.items()
            for cost in costs
        ]
        for _, size in sorted(ratios):
            fitting = [
                part
                for part in search.parts
                if part.load + size <= part.bounds[1] and len(part.sizes) < max_items
            ]
            part = min(fitting, key=lambda part: part.bounds[1] - part.load, default=self._pool)
            part.sizes.append(size)
            part.load += size
            if fitting:
                self._count_moves((size,), ())
            if budget.charge_and_should_yield((10 + 2 * len(search.parts)) * search.word_count):
                yield 0
        for part in search.parts:
            search.update_subsets(part)

    def _list_movable(self, part: SearchPart, max_count: int) -> list[int]:
        sizes = self._search.sample_values(part.sizes, max_count)
        return [size for size in sizes if self._tabu_ends[size] <= self._step_count]

    def _list_offers(self) -> list[_Offer]:
        """Return the Pareto-optimal subsets of the pool by load, the empty one first."""
        sizes = sorted(set(self._list_movable(self._pool, _MAX_POOL_SIZES)))
        costs = {size: self._unit_costs[size][self._used_counts[size]] for size in sizes}
        offers: list[_Offer] = [(0, 0, ()), *[(size, costs[size], (size,)) for size in sizes]]
        pairs = combinations(sizes[:_MAX_PAIRED_POOL_SIZES], 2)
        offers += [(a + b, costs[a] + costs[b], (a, b)) for a, b in pairs]
        self._state.budget.charge_work(_WORK_PER_OFFER * len(offers) * self._search.word_count)
        front: list[_Offer] = []
        for offer in sorted(offers):
            if not front or offer[1] < front[-1][1]:
                front.append(offer)
        return front

    def _find_pool_exchange(self, parts: list[SearchPart]) -> Exchange | None:
        """Return the best exchange between the pool and one of ``parts``, if any has a gain."""
        unit_costs, used_counts, offers = self._unit_costs, self._used_counts, self._list_offers()
        excess = self._cost - self._state.incumbent.get_cutoff_bound()
        cost_weight = self._pool.weight * self._cost_weight
        best_gain, best_exchange, work = 0, None, _WORK_PER_STEP
        for part in parts:
            sizes = self._list_movable(part, _MAX_PART_SIZES)
            load_weight = part.weight * self._load_weight
            penalty = part.compute_penalty(0) * self._load_weight + max(excess, 0) * cost_weight
            for sent in chain([()], zip(sizes), combinations(sizes, 2)):
                overload = part.load - part.bounds[1] - sum(sent)
                # This is an estimate if two of the moved items have the same size.
                new_excess = excess - sum([unit_costs[s][used_counts[s] - 1] for s in sent])
                free_slots = self._state.problem.max_items - len(part.sizes) + len(sent)
                work += _WORK_PER_SUBSET + len(offers)
                for load, cost, received in offers:
                    gain = penalty
                    if overload + load > 0:
                        gain -= (overload + load) * load_weight
                        if gain <= best_gain:
                            break
                    if new_excess + cost > 0:
                        gain -= (new_excess + cost) * cost_weight
                    if (
                        gain > best_gain
                        and len(received) <= free_slots
                        and set(sent).isdisjoint(received)
                    ):
                        best_gain = gain
                        best_exchange = Exchange(gain, part, self._pool, sent, received)
        self._state.budget.charge_work(work * self._search.word_count)
        return best_exchange

    def run_step(self) -> None:
        """Repair one violated constraint or raise its weight. With none, update the incumbent."""
        search, violated = self._search, self._search.list_violated()
        if self._cost > self._state.incumbent.get_cutoff_bound():
            violated.append(self._pool)
        if not violated:
            self._state.try_partition(search.build_partition())
            return
        self._step_count += 1
        part = search.random.choice(violated)
        if part is self._pool:
            exchange = self._find_pool_exchange(search.sample_values(search.parts, _MAX_PARTNERS))
        else:
            exchange, other = self._find_pool_exchange([part]), search.find_best_exchange(part)
            if other and (not exchange or other.gain * self._load_weight >= exchange.gain):
                exchange = other
        if exchange is None:
            search.raise_weight(part)
            return
        search.apply_exchange(exchange)
        if exchange.partner is self._pool:
            self._count_moves(exchange.received, exchange.sent)
            for size in exchange.received + exchange.sent:
                self._tabu_ends[size] = self._step_count + search.random.randrange(_MAX_TABU_STEPS)


def run_knapsack_local_search(state: SelectionState) -> Task[None]:
    """Improve the incumbent indefinitely. Requires a downward-closed problem and negative costs."""
    search = _KnapsackSearch(state)
    yield from search.assign_greedily()
    while True:
        search.run_step()
        if state.budget.charge_and_should_yield():
            yield 0
