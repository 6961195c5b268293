"""Timeouts, cancellation and progress reports for every call in a ``with`` block."""

from collections.abc import Callable
from contextvars import Token
from datetime import timedelta
from decimal import Decimal
from fractions import Fraction
from math import inf
from numbers import Real
from threading import RLock
from time import monotonic
from typing import NamedTuple, Self, final

from numgames.errors import create_type_error
from numgames.runtime.budget import ACTIVE_MONITORS, Budget, Monitor, create_stop_error

_PROGRESS_INTERVAL_SECONDS = 0.1
_MAX_TRACKED_BUDGETS = 16  # the work of older calls is added up, so that their memory is released

type Seconds = float | Decimal | Fraction | timedelta


class Progress(NamedTuple):
    """An immutable snapshot that a :class:`SolveContext` passes to ``on_progress``.

    >>> Progress(work_used=120_000, elapsed=0.1, objective=36, bound=35).objective
    36
    """

    work_used: int
    elapsed: float
    objective: int | Fraction | Decimal | None
    bound: int | Fraction | Decimal | None


# help() shows only these assignments, not a string below a field.
Progress.work_used.__doc__ = "The work of all calls in the block so far."
Progress.elapsed.__doc__ = "The seconds since the block began."
Progress.objective.__doc__ = "The first objective of the current call's best solution, or ``None``."
Progress.bound.__doc__ = "A proven lower bound on that objective, or ``None``."
Progress.__module__ = "numgames"  # so that pickles do not name this module


def _read_seconds(timeout: object) -> float:
    if timeout is None:
        return inf
    if isinstance(timeout, timedelta):
        timeout = timeout.total_seconds()
    if isinstance(timeout, bool) or not isinstance(timeout, Real | Decimal):
        raise create_type_error("timeout", "a number of seconds, a timedelta or None", timeout)
    try:
        seconds = float(timeout)
    except OverflowError:
        seconds = -inf if timeout < 0 else inf
    if not seconds >= 0:  # NaN fails too
        raise ValueError(f"timeout must be at least 0 seconds, not {seconds}")
    return seconds


@final
class SolveContext:
    """Apply a timeout, cancellation and progress reports to every call in a ``with`` block.

    >>> from numgames import TooHardError, split_evenly
    >>> jobs = [7**n % 10**15 for n in range(30, 90)]
    >>> with SolveContext(timeout=0.05):
    ...     try:
    ...         parts = split_evenly(jobs, 6)
    ...     except TooHardError as error:
    ...         parts, reason = error.best, error.reason
    >>> len(parts), reason
    (6, 'timeout')

    It governs each call that takes ``max_work`` and starts in the block, including the attributes
    of a :class:`ReachableSet` and each ``next`` of an iterator. A stopped call raises
    :exc:`TooHardError`; a result that is returned is the same as without the context. A call is
    checked every 2,000 units of work. A shorter one, or a table lookup, returns its result even
    after the timeout or :meth:`cancel`, so a loop of such calls needs its own exit condition.

    The context is stored in a ``ContextVar``, so it follows ``asyncio.to_thread`` and does not
    affect other threads or tasks. Nested contexts all apply. If the block ends with an exception,
    its calls that still run in other threads are cancelled. A context can be entered once.

    :param timeout: The time limit for the whole block, by the monotonic clock: seconds as any real
        number, a ``timedelta``, or ``None`` for no limit. ``max_work`` still applies to each call.
    :param on_progress: A function of one :class:`Progress`, or ``None``. It is called in the
        solving thread about ten times a second, and its exceptions propagate.
    :raises TypeError: if ``timeout`` has another type, or ``on_progress`` is not callable.
    :raises ValueError: if ``timeout`` is negative or NaN.
    """

    __slots__ = ("_monitor", "_token")

    def __init__(
        self,
        *,
        timeout: Seconds | None = None,
        on_progress: Callable[[Progress], object] | None = None,
    ) -> None:
        if on_progress is not None and not callable(on_progress):
            raise create_type_error("on_progress", "a function or None", on_progress)
        self._monitor = _ContextMonitor(_read_seconds(timeout), on_progress)
        self._token: Token[tuple[Monitor, ...]] | None = None

    def __enter__(self) -> Self:
        if self._token is not None:
            raise RuntimeError("a SolveContext can be entered only once: create a new one")
        self._monitor.start_clock()
        self._token = ACTIVE_MONITORS.set((*ACTIVE_MONITORS.get(), self._monitor))
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        assert self._token is not None
        if error_type is not None:
            self.cancel()
        self._monitor.stop_clock()
        ACTIVE_MONITORS.reset(self._token)

    def cancel(self) -> None:
        """Stop the running calls of the block, and its later ones. Any thread may call this.

        They raise :exc:`TooHardError` with the ``reason`` ``"cancelled"``.

        >>> from numgames import TooHardError, consecutive_sum_count
        >>> with SolveContext() as context:
        ...     context.cancel()
        ...     consecutive_sum_count(1_000_000_007 * 998_244_353)
        Traceback (most recent call last):
        numgames.TooHardError: the call was cancelled
        """
        self._monitor.is_cancelled = True

    @property
    def work_used(self) -> int:
        """The work of all calls in the block so far, in the units of ``max_work``."""
        return self._monitor.get_work_used()

    @property
    def elapsed(self) -> float:
        """The seconds since the block began, or its duration once it has ended."""
        return self._monitor.get_elapsed()


class _ContextMonitor:
    """The state of a ``SolveContext``. It implements ``Monitor`` for calls in any thread."""

    def __init__(self, timeout: float, on_progress: Callable[[Progress], object] | None) -> None:
        self.is_cancelled = False
        self._timeout, self._on_progress = timeout, on_progress
        self._start_time: float | None = None
        self._end_time: float | None = None
        self._deadline = self._next_report_time = inf
        # The total work is _untracked_work, plus what each budget has used since its baseline.
        self._lock = RLock()
        self._baselines: dict[Budget, int] = {}
        self._untracked_work = 0

    def start_clock(self) -> None:
        self._start_time = monotonic()
        self._deadline = self._start_time + self._timeout
        self._next_report_time = self._start_time + _PROGRESS_INTERVAL_SECONDS

    def stop_clock(self) -> None:
        with self._lock:
            self._end_time = monotonic()
            self._untracked_work = self.get_work_used()
            self._baselines.clear()

    def get_elapsed(self) -> float:
        if self._start_time is None:
            return 0.0
        return (monotonic() if self._end_time is None else self._end_time) - self._start_time

    def get_work_used(self) -> int:
        with self._lock:
            tracked = sum(budget.work_used - start for budget, start in self._baselines.items())
            return self._untracked_work + tracked

    def attach_budget(self, budget: Budget) -> bool:
        # A task that outlives the block still has this monitor in its copy of the ContextVar.
        with self._lock:
            if self._end_time is not None:
                return False
            self._baselines.setdefault(budget, budget.work_used)
            if len(self._baselines) > _MAX_TRACKED_BUDGETS:
                oldest = next(iter(self._baselines))
                self._untracked_work += oldest.work_used - self._baselines.pop(oldest)
            return True

    def poll_budget(self, budget: Budget) -> None:
        if self.is_cancelled:
            raise create_stop_error("cancelled", "the call was cancelled")
        now = monotonic()
        if now >= self._deadline:
            raise create_stop_error("timeout", f"no result within timeout={self._timeout:g} s")
        is_active = self.attach_budget(budget)
        if is_active and self._on_progress is not None and now >= self._next_report_time:
            self._next_report_time = inf  # the callback's own calls must not report
            try:
                self._on_progress(self._create_progress(budget))
            finally:
                self._next_report_time = monotonic() + _PROGRESS_INTERVAL_SECONDS

    def _create_progress(self, budget: Budget) -> Progress:
        objective = bound = None
        if (incumbent := budget.incumbent) is not None:
            objective, bound = incumbent.get_reported_objective(), incumbent.get_reported_bound()
        return Progress(self.get_work_used(), self.get_elapsed(), objective, bound)
