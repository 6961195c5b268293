"""The growth policy of a table indexed by activity: when it is built, and up to which limit.

A table is published by one assignment after it is complete, and is never modified. An interrupted
build therefore has no effect, and threads need no lock: at worst, two build the same table.
"""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Iterator

from numgames.diophantine.prepared.packed_row import PackedRow
from numgames.runtime.budget import DEFAULT_MAX_WORK, Budget

# The result of a query that a table cannot answer. The caller falls back to the general solver.
TABLE_MISS = sentinel("TABLE_MISS")

_MAX_WORK_DIVISOR = 10  # a table may use a tenth of max_work: under a second, for the default
MAX_TABLE_WORK = DEFAULT_MAX_WORK // _MAX_WORK_DIVISOR
_BITS_PER_WORK_UNIT = 512
_SETUP_WORK = 200
_WORK_PER_CHUNK = 20_000  # the longest step of a build between two charges
_INITIAL_ACCUMULATED_WORK = 20_000  # a table within this work is built on the first query


def estimate_entry_work(bit_length: int) -> int:
    """Return the time and memory of an entry of ``bit_length`` bits, relative to a small one."""
    return 1 + bit_length // _BITS_PER_WORK_UNIT


def iter_chunks(
    start: int, stop: int, work_per_index: int, budget: Budget
) -> Iterator[tuple[int, int]]:
    """Split ``range(start, stop)`` into short ``(start, stop)`` pairs, and charge before each."""
    chunk_length = _WORK_PER_CHUNK // work_per_index + 1
    for chunk_start in range(start, stop, chunk_length):
        chunk_stop = min(chunk_start + chunk_length, stop)
        budget.charge_work(work_per_index * (chunk_stop - chunk_start))
        yield chunk_start, chunk_stop


def compute_table_work_limit(max_work: int | None) -> int:
    """Return the work that a query with ``max_work`` may spend on building a table."""
    if max_work is None:
        return MAX_TABLE_WORK
    return min(max_work // _MAX_WORK_DIVISOR, MAX_TABLE_WORK)


class GrowingTable[Entries](ABC):
    """A table for the activities up to a limit, which doubles when a query exceeds it."""

    # The estimated work of the fallback for one query, per variable. As in the ski rental problem,
    # a build is deferred until the misses have cost as much as the build. With None it is never
    # deferred, so whether a query is a miss does not depend on earlier queries.
    fallback_work_per_variable: int | None

    def __init__(self, row: PackedRow) -> None:
        self.row = row
        self._state: tuple[int, int, Entries | None] = -1, 0, None  # limit, build work, entries
        self._accumulated_work = _INITIAL_ACCUMULATED_WORK

    @abstractmethod
    def _estimate_entries_work(self, limit: int) -> int:
        """Return the work of ``_build_entries``, memory included. It is monotone in ``limit``."""

    @abstractmethod
    def _build_entries(self, limit: int, budget: Budget) -> Entries:
        """Return the entries for the activities from 0 to ``limit``, charged in small steps."""

    def estimate_build_work(self, limit: int) -> int:
        """Return the work of building the table up to ``limit``."""
        return _SETUP_WORK + self._estimate_entries_work(limit)

    def get_or_build_entries(self, activity: int, work_limit: int) -> Entries | None:
        """Return entries that include ``activity``, or ``None`` if they are not worth building."""
        limit, build_work, entries = self._state
        if activity <= limit and build_work <= work_limit:
            return entries
        activity = max(activity, 0)
        if (build_work := self.estimate_build_work(activity)) > work_limit:
            return None
        if activity <= limit:
            return entries
        if self.fallback_work_per_variable is not None:
            self._accumulated_work += self.fallback_work_per_variable * len(self.row.weights)
            if self._accumulated_work < build_work:
                return None
        larger_limits = range(activity + 1, min(2 * limit, self.row.max_activity) + 1)
        limit = activity + bisect_right(larger_limits, work_limit, key=self.estimate_build_work)
        # The estimate has enforced work_limit. This budget lets a SolveContext stop the build.
        entries = self._build_entries(limit, Budget(None))
        self._accumulated_work = _INITIAL_ACCUMULATED_WORK
        self._state = limit, self.estimate_build_work(limit), entries
        return entries
