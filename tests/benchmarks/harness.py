"""Timing a job for numgames and for its peers, and checking that their results agree.

Each peer runs in a forked process, which is killed if the peer overruns its timeout.
"""

import gc
import resource
import signal
import tracemalloc
from collections import Counter
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import partial
from math import inf
from time import perf_counter, process_time
from typing import NamedTuple

from tests.benchmarks.isolation import ProcessKilledError, iter_in_subprocess
from tests.support.work import get_work_used, record_budgets

MIN_TOTAL_SECONDS = 0.4  # passes over a job's cases repeat until they total this time
COLD_START_SECONDS = 0.2  # allowed for the first pass of a peer, beyond twice the best time
KILL_DELAY_SECONDS = 1  # from the timeout of a peer to the signal that kills it
MAX_TRACED_SECONDS = 0.05  # of a call whose memory is traced, which is up to 40 times slower
# Wall-clock seconds allowed per CPU second, if a job is timed in CPU time.
WALL_TIME_FACTOR = 2
# Set only in the process of a peer: the perf_counter value after which it cannot be the fastest.
_DEADLINE = ContextVar("deadline", default=None)


class PeerLimitError(Exception):
    """A peer reached its timeout."""


class UnsupportedInstanceError(PeerLimitError):
    """A peer rejects the instance, so it has no time."""


class MissingPeerError(Exception):
    """A peer is not installed."""


@dataclass
class Job:
    """One row of the benchmark. ``function`` and each peer are called as ``f(*case)``."""

    name: str
    cases: list[tuple]
    function: Callable
    peers: dict[str, Callable]
    # Maps a case and a result to the value that all correct results share.
    normalize: Callable = lambda _case, result: result
    # Peers that compute in floating point. Their wrong results are reported, and still timed.
    inexact_peers: tuple[str, ...] = ("HiGHS", "HiGHS, no presolve")
    # False if the peers solve a different instance, so that results cannot be compared.
    is_comparable: bool = True
    clock: Callable[[], float] = perf_counter
    # The row of the summary table whose geometric mean includes this job.
    group: str | None = None


@dataclass
class Timing:
    """Mean seconds per case, for numgames and for the fastest peer."""

    seconds: float
    peer: str | None = None
    peer_seconds: float | None = None
    is_lower_bound: bool = False  # of peer_seconds, because the peer timed out on some case
    notes: list[str] = field(default_factory=list)


class CaseStatus(Enum):
    CORRECT = auto()
    WRONG = auto()
    TIMEOUT = auto()
    KILLED = auto()


class CaseRun(NamedTuple):
    status: CaseStatus
    seconds: float
    end_time: float  # by perf_counter, which forked processes share


def start_peer_timer(timeout):
    """Return the timeout in seconds that a peer must pass to its solver.

    In a benchmark, it is reduced to the time after which the peer cannot be the fastest, and
    SIGALRM kills the process ``KILL_DELAY_SECONDS`` after it.
    """
    if (deadline := _DEADLINE.get()) is not None:
        timeout = min(timeout, max(deadline - perf_counter(), 0.01))
        signal.setitimer(signal.ITIMER_REAL, timeout + KILL_DELAY_SECONDS)
    return timeout


def _stop_peer_timer():
    signal.setitimer(signal.ITIMER_REAL, 0)


def measure_cpu_time():
    """Return the CPU seconds of this process and of its terminated children."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return process_time() + children.ru_utime + children.ru_stime


def _time_pass(job, function):
    start_time = job.clock()
    for case in job.cases:
        function(*case)
    return job.clock() - start_time


def _time_best_pass(job, function, first_seconds, cutoff_seconds=inf):
    """Return the minimum time of repeated passes. Stop once it exceeds ``cutoff_seconds``."""
    best_seconds = total_seconds = first_seconds
    while total_seconds < MIN_TOTAL_SECONDS:
        seconds = _time_pass(job, function)
        best_seconds, total_seconds = min(best_seconds, seconds), total_seconds + seconds
        if best_seconds > cutoff_seconds:
            break
    return best_seconds


def _run_peer_case(job, peer, case, expected):
    start_time, wall_start_time = job.clock(), perf_counter()
    try:
        result = peer(*case)
        seconds = job.clock() - start_time
    except UnsupportedInstanceError:
        raise
    except PeerLimitError:
        # The CPU time of the children of a killed program is lost, so also consider wall time.
        seconds = max(job.clock() - start_time, perf_counter() - wall_start_time)
        return CaseRun(CaseStatus.TIMEOUT, seconds, perf_counter())
    finally:
        _stop_peer_timer()
    is_wrong = job.is_comparable and job.normalize(case, result) != expected
    return CaseRun(CaseStatus.WRONG if is_wrong else CaseStatus.CORRECT, seconds, perf_counter())


def _iter_peer_runs(job, peer, expected, previous_runs, best_seconds):
    """Run in the peer's process: yield a ``CaseRun`` for each case after ``previous_runs``.

    Stop early if the peer cannot beat ``best_seconds``. Otherwise end with the time of a pass.
    """
    # A short first pass may be slow from a cold start. A long one is final.
    cutoff_seconds = min(
        2 * best_seconds + COLD_START_SECONDS, max(best_seconds, MIN_TOTAL_SECONDS)
    )
    wall_time_factor = 1 if job.clock is perf_counter else WALL_TIME_FACTOR
    runs, seconds = list(previous_runs), sum(run.seconds for run in previous_runs)
    while len(runs) < len(job.cases) and seconds <= cutoff_seconds:
        _DEADLINE.set(perf_counter() + wall_time_factor * (cutoff_seconds - seconds))
        runs.append(_run_peer_case(job, peer, job.cases[len(runs)], expected[len(runs)]))
        seconds += runs[-1].seconds
        yield runs[-1]
    if len(runs) < len(job.cases):
        yield inf
    elif any(run.status in (CaseStatus.TIMEOUT, CaseStatus.KILLED) for run in runs):
        yield seconds if seconds <= cutoff_seconds else inf
    else:
        _DEADLINE.set(None)  # the first pass has shown that the peer ends in time
        yield _time_best_pass(job, peer, seconds, 2 * best_seconds)


def _measure_peer(job, peer, expected, best_seconds):
    """Return the time of a pass, or ``inf`` if it was stopped early, and the status of each case.

    A killed case counts with its timeout, and a new process continues with the next case.
    """
    runs = []
    while True:
        start_time = perf_counter()
        generate_runs = partial(_iter_peer_runs, job, peer, expected, runs, best_seconds)
        try:
            for message in iter_in_subprocess(generate_runs):
                if not isinstance(message, CaseRun):
                    return message, [run.status for run in runs]
                runs.append(message)
                start_time = message.end_time
        except ProcessKilledError as error:
            if error.args != (signal.SIGALRM,):
                raise
            seconds = perf_counter() - start_time - KILL_DELAY_SECONDS
            runs.append(CaseRun(CaseStatus.KILLED, seconds, perf_counter()))


def measure_job(job):
    """Return the ``Timing`` of ``job``. Raise ``AssertionError`` if an exact peer disagrees."""
    gc.collect()
    start_time = job.clock()
    results = [job.function(*case) for case in job.cases]
    timing = Timing(_time_best_pass(job, job.function, job.clock() - start_time) / len(job.cases))
    expected = [job.is_comparable and job.normalize(*pair) for pair in zip(job.cases, results)]
    best_seconds = inf
    for name, peer in job.peers.items():
        try:
            seconds, statuses = _measure_peer(job, peer, expected, best_seconds)
        except MissingPeerError as error:
            timing.notes.append(f"{name} is missing: {error}")
            continue
        except UnsupportedInstanceError:
            timing.notes.append(f"{name} rejects the instance")
            continue
        if CaseStatus.WRONG in statuses and name not in job.inexact_peers:
            index = statuses.index(CaseStatus.WRONG)
            raise AssertionError(f"{job.name}: {name} disagrees on cases[{index}]")
        failures = Counter(status for status in statuses if status is not CaseStatus.CORRECT)
        if seconds == inf:  # its last timeout was the deadline, which says nothing of the peer
            del failures[CaseStatus.TIMEOUT]
        timing.notes += [f"{name}: {n} {status.name.lower()}" for status, n in failures.items()]
        if seconds < best_seconds:
            best_seconds, timing.peer, timing.peer_seconds = seconds, name, seconds / len(job.cases)
            timing.is_lower_bound = bool(failures.keys() - {CaseStatus.WRONG})
    return timing


def measure_peak_bytes(job):
    """Return the peak memory of numgames on the first case, or ``None`` if tracing is too slow."""
    start_time = process_time()
    job.function(*job.cases[0])
    if process_time() - start_time > MAX_TRACED_SECONDS:
        return None
    tracemalloc.start()
    job.function(*job.cases[0])
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak_bytes


def measure_mean_work(job):
    """Return the mean work units that numgames charges per case."""
    with record_budgets() as budgets:
        _time_pass(job, job.function)
    return sum(map(get_work_used, budgets)) / len(job.cases)
