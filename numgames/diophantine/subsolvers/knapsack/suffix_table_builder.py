"""Decides when the frames of a depth-first search get suffix tables, and which ones are evicted."""

from numgames.diophantine.subsolvers.knapsack.modulus import find_modulus
from numgames.diophantine.subsolvers.knapsack.search_frames import SearchFrame
from numgames.diophantine.subsolvers.knapsack.suffix_tables import MinCostTable, SubsetSumTable
from numgames.runtime.budget import Budget
from numgames.runtime.memory import CacheAllocation

_MIN_RELAXED_UPPER_BOUND = 16  # a basic term with a smaller upper bound keeps its bounds


class _TableChain:
    """A table of the terms after ``next_depth``, which grows toward the first term."""

    __slots__ = ("next_depth", "table")

    def __init__(self, table: MinCostTable | SubsetSumTable, next_depth: int) -> None:
        self.table, self.next_depth = table, next_depth


class SuffixTableBuilder:
    """Attaches suffix tables to ``frames``, from the last frame toward the first.

    If the basic term has a large upper bound, its bounds are dropped and activities are taken
    modulo its coefficient (Gomory's group relaxation). If many coefficients are congruent, a second
    chain of tables takes activities modulo that number. Those are small, so they reach the frames
    that the first chain is too slow for.

    The tables may take three quarters of ``cache``, which leaves the rest for the nogoods.
    """

    def __init__(self, frames: list[SearchFrame], rhs: int, budget: Budget) -> None:
        self._frames, self._budget = frames, budget
        *earlier_frames, leaf, basic = frames
        tables: list[MinCostTable | SubsetSumTable] = [SubsetSumTable(rhs, budget)]
        if any(frame.reduced_cost for frame in earlier_frames) or (
            leaf.reduced_cost and leaf.coefficient > 1
        ):
            is_relaxed = basic.upper_bound >= _MIN_RELAXED_UPPER_BOUND
            tables = [MinCostTable(basic.coefficient if is_relaxed else rhs + 1, budget)]
            if (modulus := find_modulus([frame.coefficient for frame in frames], budget)) > 1:
                tables.append(MinCostTable(modulus, budget))
        self._chains = [_TableChain(table, len(frames) - 1) for table in tables]
        self._bytes_by_depth: dict[int, int] = {}
        self.total_bytes = 0
        self.cache = CacheAllocation(budget)

    def _get_next_term(self, chain: _TableChain) -> tuple[int, int, int]:
        frame = self._frames[chain.next_depth]
        return frame.coefficient, frame.upper_bound, frame.reduced_cost

    def add_tables(self, available_work: int, cutoff_bound: int) -> int:
        """Add the cheapest tables that ``available_work`` covers, and return the unused work."""
        max_bytes, main_chain = 3 * self.cache.capacity_bytes // 4, self._chains[0]
        while main_chain.next_depth > 0 and self._frames[main_chain.next_depth].coefficient:
            work, table_bytes, chain_index = min(
                (*chain.table.estimate_resources(*term, cutoff_bound), index)
                for index, chain in enumerate(self._chains)
                if chain.next_depth > 0 and (term := self._get_next_term(chain))[0]
            )
            if (
                work > available_work
                or 2 * table_bytes > max_bytes
                or not self._budget.has_work_for(2 * work)
            ):
                break
            while self.total_bytes + table_bytes > max_bytes:
                self._evict_table()
            self._budget.charge_work(work)
            available_work -= work
            chain = self._chains[chain_index]
            suffix_test = chain.table.add_term(*self._get_next_term(chain), cutoff_bound)
            if (depth := chain.next_depth) <= main_chain.next_depth:
                self._frames[depth].suffix_test = suffix_test
                self.total_bytes += table_bytes - self._bytes_by_depth.get(depth, 0)
                self._bytes_by_depth[depth] = table_bytes
            chain.next_depth -= 1
        return available_work

    def _evict_table(self) -> None:
        """Evict at the depth with the fewest trailing zero bits, so tables stay evenly spaced."""
        evicted_depth = min(self._bytes_by_depth, key=lambda depth: depth & -depth)
        self._budget.charge_work(len(self._bytes_by_depth))
        self.total_bytes -= self._bytes_by_depth.pop(evicted_depth)
        self._frames[evicted_depth].suffix_test = None
