"""Memory for caches: tables and queues that speed up a subsolver, but that it can do without."""

from typing import Self

from numgames.runtime.budget import Budget


class CacheAllocation:
    """One subsolver's share of the budget's memory limit, held for the length of a ``with`` block.

    Each cache may take half of the limit, and all caches together may take the whole limit.
    """

    __slots__ = ("_budget", "_used_bytes")

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._used_bytes = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.set_used_bytes(0)

    @property
    def capacity_bytes(self) -> int:
        """The size to which this cache may grow, given the current size of the others."""
        memory_limit = self._budget.memory_limit
        other_bytes = self._budget.cache_bytes - self._used_bytes
        return min(memory_limit // 2, memory_limit - other_bytes)

    def set_used_bytes(self, used_bytes: int) -> None:
        """Record the cache's current size in the budget."""
        self._budget.cache_bytes += used_bytes - self._used_bytes
        self._used_bytes = used_bytes
