"""The deterministic work and memory limits behind ``max_work``.

One unit of work is a simple interpreter step on small integers, about 100 ns. Code charges work
before it computes, so a step that exceeds the limit is never started.

At least once per time slice, a charge runs a checkpoint, which polls the active ``SolveContext``
objects. A long step that is charged in advance loops over ``iter_with_polling``, or calls
``poll_monitors`` between its parts. So the subsolvers need no knowledge of timeouts.
"""

from collections.abc import Generator, Iterable, Iterator
from contextvars import ContextVar
from itertools import chain, islice
from operator import length_hint
from typing import Any, Final, Protocol

from numgames.errors import StopReason, TooHardError, format_integer

DEFAULT_MAX_WORK: Final = 100_000_000
WORK_PER_TIME_SLICE = 2000
WORK_PER_POLL = 20_000  # within a step that is charged in advance
_MEMORY_BYTES_PER_WORK = 8  # the memory limit, as a multiple of max_work or of its default


class ProgressSource(Protocol):
    """The state that progress reports describe. ``Incumbent`` implements it."""

    def get_reported_objective(self) -> Any:
        """Return the best solution's first objective in the caller's units, or ``None``."""

    def get_reported_bound(self) -> Any:
        """Return the dual bound on that objective, or ``None``."""


class Monitor(Protocol):
    """An observer of budgets that can stop their calls. ``SolveContext`` implements it."""

    def attach_budget(self, budget: Budget) -> bool:
        """Start to observe a call or an iterator's next item; return ``False`` to decline."""

    def poll_budget(self, budget: Budget) -> None:
        """Report progress, and raise if the call must stop. Each checkpoint calls this."""


ACTIVE_MONITORS: ContextVar[tuple[Monitor, ...]] = ContextVar("numgames monitors", default=())


class SubsolverMemoryError(Exception):
    """A stream's next step exceeds the memory limit.

    A portfolio drops that subsolver. Whatever runs the outermost stream raises ``TooHardError``.
    """


class Budget:
    """The limits of one API call, and the resources that it has used.

    ``work_by_subsolver`` includes the work of each subsolver's nested portfolios. ``cache_bytes``
    is the memory held by all open ``CacheAllocation`` objects.
    """

    __slots__ = (
        "_hint",
        "_max_work",
        "_monitors",
        "_next_checkpoint",
        "_next_yield_point",
        "_work_limit",
        "cache_bytes",
        "incumbent",
        "work_by_subsolver",
        "work_used",
    )

    def __init__(self, max_work: int | None, hint: str = "use smaller numbers") -> None:
        self._work_limit = self._max_work = max_work
        self._hint = hint
        self._next_yield_point = self._next_checkpoint = WORK_PER_TIME_SLICE
        if max_work is not None and max_work < WORK_PER_TIME_SLICE:
            self._next_checkpoint = max_work
        self.work_used = self.cache_bytes = 0
        self.work_by_subsolver: dict[str, int] = {}
        self.incumbent: ProgressSource | None = None
        self._monitors = ACTIVE_MONITORS.get()
        if self._monitors:
            self._attach_monitors()

    def _attach_monitors(self) -> None:
        self._monitors = tuple([each for each in self._monitors if each.attach_budget(self)])

    def run_checkpoint(self) -> None:
        """Raise ``TooHardError`` if the work limit is exceeded or a monitor stops the call."""
        self._next_checkpoint = self.work_used + WORK_PER_TIME_SLICE
        if self._work_limit is not None and self._next_checkpoint > self._work_limit:
            self._next_checkpoint = self._work_limit
            if self.work_used > self._work_limit:
                raise self.create_limit_error()
        for monitor in self._monitors:
            monitor.poll_budget(self)

    def poll_monitors(self) -> None:
        """Raise ``TooHardError`` if a monitor stops the call. The work limit is not checked."""
        for monitor in self._monitors:
            monitor.poll_budget(self)

    @property
    def is_monitored(self) -> bool:
        """Whether a poll has any effect. If not, a long step need not be split."""
        return bool(self._monitors)

    def iter_with_polling[Item](self, items: Iterable[Item], item_work: int = 1) -> Iterable[Item]:
        """Return ``items``, such that a loop over them polls after each ``WORK_PER_POLL``.

        Nothing is charged. Without a monitor, or if they are few, ``items`` are returned unchanged.
        """
        if not self._monitors:
            return items
        batch_length = WORK_PER_POLL // max(item_work, 1) + 1
        try:
            is_one_batch = length_hint(items, batch_length + 1) <= batch_length
        except OverflowError:  # a range with more than sys.maxsize items
            is_one_batch = False
        if is_one_batch:
            return items
        return _PolledIterable(items, batch_length, self)

    def charge_work(self, work: int) -> None:
        """Add ``work`` to ``work_used``, and raise ``TooHardError`` if the call must stop."""
        self.work_used += work
        if self.work_used > self._next_checkpoint:
            self.run_checkpoint()

    def charge_and_should_yield(self, work: int = 0) -> bool:
        """Charge a small step, and return whether a time slice has passed since the last yield."""
        self.work_used += work
        if self.work_used < self._next_yield_point:
            return False
        self.run_checkpoint()
        self._next_yield_point = self.work_used + WORK_PER_TIME_SLICE
        return True

    def wait_and_charge(self, work: int, memory_bytes: int = 0) -> Generator[int]:
        """Yield ``work`` as the estimate of the next step, and charge it once that is scheduled."""
        yield work
        if memory_bytes:
            self.require_subsolver_memory(memory_bytes)
        self.charge_work(work)

    def has_work_for(self, work: int) -> bool:
        """Return whether charging ``work`` keeps ``work_used`` within the work limit."""
        return self._work_limit is None or self.work_used + work <= self._work_limit

    @property
    def memory_limit(self) -> int:
        """The limit in bytes. With ``max_work=None`` it is the default, and binds only caches."""
        return _MEMORY_BYTES_PER_WORK * max(self._max_work or 0, DEFAULT_MAX_WORK)

    def has_memory_for(self, memory_bytes: int) -> bool:
        """Return whether ``memory_bytes`` fit within the memory limit, beside the open caches."""
        return self._max_work is None or self.cache_bytes + memory_bytes <= self.memory_limit

    def require_resources(self, work: int, memory_bytes: int = 0) -> None:
        """Raise ``TooHardError`` unless a step of this size fits the limits. Charge nothing."""
        if not self.has_work_for(work) or (memory_bytes and not self.has_memory_for(memory_bytes)):
            raise self.create_limit_error()

    def require_subsolver_memory(self, memory_bytes: int) -> None:
        """Raise ``SubsolverMemoryError`` unless ``memory_bytes`` fit. Only streams call this."""
        if not self.has_memory_for(memory_bytes):
            raise SubsolverMemoryError

    def reset_work_limit(self) -> None:
        """Allow ``max_work`` again for an iterator's next item, under the contexts now active."""
        if self._max_work is not None:
            self._work_limit = self.work_used + self._max_work
        self._monitors = ACTIVE_MONITORS.get()
        if self._monitors:
            self._attach_monitors()

    def create_limit_error(self) -> TooHardError:
        """Return the error for exceeding the work limit or the memory limit."""
        return create_stop_error(
            "max_work",
            f"no result within max_work={format_integer(self._max_work or 0)}: "
            f"raise max_work, pass max_work=None for no limit, or {self._hint}",
        )


class _PolledIterable[Item]:
    """An iterable that polls between batches of ``items``. It allows as many passes as they do."""

    __slots__ = ("_batch_length", "_budget", "_items")

    def __init__(self, items: Iterable[Item], batch_length: int, budget: Budget) -> None:
        self._items, self._batch_length, self._budget = items, batch_length, budget

    def __iter__(self) -> Iterator[Item]:
        return chain.from_iterable(self._iter_batches())

    def _iter_batches(self) -> Iterator[Iterable[Item]]:
        items = iter(self._items)
        yield islice(items, self._batch_length)
        for first_item in items:
            self._budget.poll_monitors()
            yield (first_item,)
            yield islice(items, self._batch_length - 1)


class UnmeteredBudget(Budget):
    """A budget for steps that must not fail, such as converting an incumbent after a timeout."""

    __slots__ = ()

    def __init__(self) -> None:
        super().__init__(None)

    def _attach_monitors(self) -> None:
        self._monitors = ()


def create_stop_error(reason: StopReason, message: str) -> TooHardError:
    """Return a ``TooHardError`` with this ``reason``."""
    error = TooHardError(message)
    error.reason = reason
    return error
