"""Measure how soon a timeout or cancel() ends each intractable call.

A stop request waits for the next poll, and then for the call to unwind to the caller's handler.
Each case runs once to its work limit, while the CPU time between polls is recorded. That gives the
wait of a request at every moment of the call. The unwinding is measured at the end, and is added to
each wait. The release is the time to free the search's memory when the handler drops the error.
With --trials, real timeouts at random moments confirm this.
"""

import argparse
import gc
import random
import re
import sys
import threading
from collections import defaultdict
from functools import partial
from time import monotonic, thread_time
from typing import NamedTuple
from unittest import mock

from numgames import SolveContext, TooHardError
from numgames.runtime.budget import ACTIVE_MONITORS, Budget
from tests.benchmarks.isolation import iter_in_subprocess
from tests.benchmarks.limits.intractable import INTRACTABLE_CASES
from tests.benchmarks.limits.table import LIMITS_TABLE

USUAL_LIMIT_SECONDS, USUAL_SHARE = 0.05, 0.95
MAX_LIMIT_SECONDS = 0.25
MIN_LOCATED_SECONDS = 0.03  # the source lines at both ends of a longer interval are recorded
LOCATION_DEPTH = 2  # stack frames

TABLE_CASES = {
    f"{problem}: {entry}": build_case
    for problem, entries in LIMITS_TABLE.items()
    for entry, build_case in entries.items()
}
CASES = INTRACTABLE_CASES | TABLE_CASES


class Measurement(NamedTuple):
    """The CPU times of one call, in seconds."""

    intervals: list[float]
    long_intervals: dict[str, list[tuple[float, float]]]  # by location: (total, garbage collection)
    unwind_seconds: float
    release_seconds: float
    is_solved: bool


def get_location():
    """Return the innermost stack frames outside the runtime and this file, as text."""
    frame, names = sys._getframe(1), []
    while frame and len(names) < LOCATION_DEPTH:
        code = frame.f_code
        if "runtime" not in code.co_filename and code.co_filename != __file__:
            names.append(f"{code.co_name}:{frame.f_lineno}")
        frame = frame.f_back
    return " < ".join(names)


class IntervalRecorder:
    """A monitor that records the CPU time between polls, and the garbage collector's part of it."""

    def __init__(self):
        self.intervals, self.long_intervals = [], defaultdict(list)
        self.last_location, self.collection_seconds = "start", 0
        self.last_time = thread_time()

    def record_collection(self, phase, _statistics):
        self.collection_seconds += thread_time() if phase == "stop" else -thread_time()

    def attach_budget(self, _budget):
        return True

    def poll_budget(self, _budget):
        self.intervals.append(interval := thread_time() - self.last_time)
        collection_seconds, self.collection_seconds = self.collection_seconds, 0
        self.last_time, location = thread_time(), get_location()
        if interval > MIN_LOCATED_SECONDS:
            ends = f"from {self.last_location} to {location}"
            self.long_intervals[ends].append((interval, collection_seconds))
        self.last_location = location


def measure_intervals(name, seed):
    """Yield the ``Measurement`` of one case."""
    call = CASES[name](random.Random(seed)).call
    gc.collect()  # the pause that building the input has made due is not the call's
    create_limit_error, recorder = Budget.create_limit_error, IntervalRecorder()

    def record_limit_error(budget):
        recorder.poll_budget(budget)
        return create_limit_error(budget)

    ACTIVE_MONITORS.set((recorder,))
    gc.callbacks.append(recorder.record_collection)
    with mock.patch.object(Budget, "create_limit_error", record_limit_error):
        recorder.last_time = thread_time()
        try:
            _result = call()
            recorder.poll_budget(None)
            handler_time, is_solved = recorder.last_time, True
        except TooHardError:
            handler_time, is_solved = thread_time(), False
        unwind, release = handler_time - recorder.last_time, thread_time() - handler_time
    yield Measurement(recorder.intervals, recorder.long_intervals, unwind, release, is_solved)


def measure_stop_delay(name, seed, stop_seconds, uses_cancel):
    """Yield the wall time from a real timeout or cancel() to the start of the handler."""
    call = CASES[name](random.Random(seed)).call
    with SolveContext(timeout=None if uses_cancel else stop_seconds) as context:
        start_time = monotonic()
        if uses_cancel:
            threading.Timer(stop_seconds, context.cancel).start()
        try:
            call()
            end_time = monotonic()
        except TooHardError:
            end_time = monotonic()
    yield max(end_time - start_time - stop_seconds, 0)


def compute_share_within(intervals, max_wait):
    """Return the share of the call's duration in which the next poll is so near."""
    return sum(min(interval, max(max_wait, 0)) for interval in intervals) / (sum(intervals) or 1)


def print_long_intervals(long_intervals, location_count):
    """Print the locations with the longest intervals."""
    by_length = sorted(long_intervals.items(), key=lambda item: max(item[1]), reverse=True)
    for location, intervals in by_length[:location_count]:
        seconds, collection_seconds = max(intervals)
        times = f"{seconds * 1000:4.0f} ms (gc {collection_seconds * 1000:3.0f})"
        print(f"         {len(intervals):3} of up to {times} {location}", flush=True)


def report_case(name, options):
    """Print the latency of one case, and return whether it is within both limits."""
    [(intervals, long_intervals, unwind, release, is_solved)] = iter_in_subprocess(
        partial(measure_intervals, name, options.seed)
    )
    share = compute_share_within(intervals, USUAL_LIMIT_SECONDS - unwind)
    max_latency, rng = max(intervals) + unwind, random.Random(f"{options.seed} {name}")
    delays = []
    for trial in range(options.trials):
        stop_seconds = rng.uniform(0, sum(intervals))
        delays += iter_in_subprocess(
            partial(measure_stop_delay, name, options.seed, stop_seconds, trial % 2 == 1)
        )
    passed = share >= USUAL_SHARE and max([max_latency, *delays]) <= MAX_LIMIT_SECONDS
    print(
        f"{'ok' if passed else 'FAILED':<7}{share:5.0%} within 50 ms, max {max_latency * 1000:4.0f}"
        f" ms, of which unwinding {unwind * 1000:3.0f} ms",
        f"release {release * 1000:3.0f} ms",
        *[f"trial {delay * 1000:.0f} ms" for delay in delays],
        f"{name} (solved)" if is_solved else name,
        sep="; ",
        flush=True,
    )
    if not passed:
        print_long_intervals(long_intervals, options.locations)
    return passed


def main():
    parser = argparse.ArgumentParser(prog="nox -s latency --", description=__doc__)
    parser.add_argument("-k", default="", metavar="REGEX", help="run the cases that match")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--trials", type=int, default=0, help="real stop requests for each case")
    parser.add_argument("--locations", type=int, default=6, help="printed for each failed case")
    parser.add_argument("--table", action="store_true", help="run the limits table's solved cases")
    options = parser.parse_args()
    names = TABLE_CASES if options.table else INTRACTABLE_CASES
    results = [report_case(name, options) for name in names if re.search(options.k, name)]
    print(f"{sum(results)} of {len(results)} cases are within both limits")
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
