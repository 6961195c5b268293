"""Check the documented limits on time and memory, and print the limits table.

Each case runs in its own process, with a limit on CPU time and on address space.
"""

import argparse
import random
import re
import resource
import signal
import sys
from collections import defaultdict
from collections.abc import Callable
from functools import Placeholder, partial
from pathlib import Path
from time import thread_time
from traceback import walk_tb
from typing import NamedTuple

from numgames import TooHardError
from numgames.runtime.budget import Budget
from tests.benchmarks.isolation import ProcessKilledError, iter_in_subprocess
from tests.benchmarks.limits.intractable import BORDERLINE_CASES, INTRACTABLE_CASES
from tests.benchmarks.limits.scaling import SCALING_CASES
from tests.benchmarks.limits.table import LIMITS_TABLE
from tests.support.work import record_budgets

MANUAL_PAGE = Path(__file__).parents[3] / "docs" / "limits.rst"
MAX_SECONDS = 15  # the manual's "about ten seconds", with a margin for a slower machine
MAX_MIB = 1024
MAX_RECORDED_BUDGETS = 10  # recording more would add to the measured memory
SOLVED, WORK_LIMIT = "solved", "work limit"


class Trial(NamedTuple):
    name: str
    build_case: Callable
    seed: int
    expected_statuses: tuple[str, ...] = (SOLVED,)


class Measurement(NamedTuple):
    status: str
    seconds: float = 0
    peak_mib: float = 0
    work: int = 0


def get_rejected_work(error):
    """Return the charge that raised ``error``. That work was counted but never done."""
    *_, (frame, _) = walk_tb(error.__traceback__)
    code = Budget.charge_work.__code__
    return frame.f_locals[code.co_varnames[1]] if frame.f_code is code else 0


def measure_in_current_process(trial):
    """Yield the one ``Measurement`` of ``trial``, after limiting this process's resources."""
    address_space_bytes = 3 * MAX_MIB * 2**20 // 2
    resource.setrlimit(resource.RLIMIT_AS, (address_space_bytes, address_space_bytes))
    case = trial.build_case(random.Random(trial.seed))
    signal.setitimer(signal.ITIMER_PROF, 2 * MAX_SECONDS)
    with record_budgets(MAX_RECORDED_BUDGETS) as budgets:
        start_time = thread_time()  # under a CPU timer, process_time advances only in ticks
        try:
            result, status, rejected_work = case.call(), SOLVED, 0
        except TooHardError as error:
            result, status, rejected_work = None, WORK_LIMIT, get_rejected_work(error)
        seconds = thread_time() - start_time
    peak_mib = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    work = sum(budget.work_used for budget in budgets) - rejected_work
    if status == SOLVED and not case.check(result):
        status = "WRONG"
    yield Measurement(status, seconds, peak_mib, work if len(budgets) < budgets.maxlen else 0)


def measure_trial(trial):
    try:
        [measurement] = iter_in_subprocess(partial(measure_in_current_process, trial))
    except ProcessKilledError:
        return Measurement("KILLED")
    except Exception as error:
        return Measurement(repr(error))
    return measurement


def report_trial(trial, measurement):
    """Print the measurement, and return whether it is within the limits."""
    status, seconds, peak_mib, work = measurement
    passed = status in trial.expected_statuses and seconds < MAX_SECONDS and peak_mib < MAX_MIB
    speed = f"{work / 10**6:5.0f}M units{seconds / work * 10**9:4.0f} ns" if work > 10**6 else ""
    cells = f"{'ok' if passed else 'FAILED':<7}{status:<11}{seconds:7.3f} s{peak_mib:5.0f} MiB"
    print(f"{cells}{speed:<19}  seed {trial.seed}  {trial.name}", flush=True)
    return passed


def format_entry_name(problem, entry):
    return f"table: {problem}: {entry}"


def iter_trials(seeds):
    for name, build_case in INTRACTABLE_CASES.items():
        yield Trial(f"intractable: {name}", build_case, seeds[0], (WORK_LIMIT,))
    for name, build_case in BORDERLINE_CASES.items():
        yield Trial(f"borderline: {name}", build_case, seeds[0], (SOLVED, WORK_LIMIT))
    for problem, entries in LIMITS_TABLE.items():
        for entry, build_case in entries.items():
            for seed in seeds:
                yield Trial(format_entry_name(problem, entry), build_case, seed)
    for name, (build_case, base_size) in SCALING_CASES.items():
        for size in (base_size, 10 * base_size):
            build_sized_case = partial(build_case, Placeholder, size)
            yield Trial(f"scaling: {name}: {size:,}", build_sized_case, seeds[0])


def find_untested_rows():
    """Return the rows of the manual's table that are not entries of ``LIMITS_TABLE``."""
    table = MANUAL_PAGE.read_text(encoding="utf-8").split(".. csv-table::")[1].split("\n\n")[1]
    untested_rows, problem = [], ""
    for row in table.splitlines():
        first_cell, entry = row.strip().split("; ", 1)
        problem = first_cell or problem  # an empty cell repeats the problem above
        if entry not in LIMITS_TABLE.get(problem, ()):
            untested_rows.append(f"{problem}; {entry}")
    return untested_rows


def print_table(measurements_by_name):
    """Print every entry, with its maximum time and memory over the seeds if it was measured."""
    print("\nProblem; Count; Magnitude; Seconds; MiB")
    for problem, entries in LIMITS_TABLE.items():
        for entry in entries:
            measurements = measurements_by_name[format_entry_name(problem, entry)]
            if {measurement.status for measurement in measurements} == {SOLVED}:
                _, seconds, peak_mib, _ = zip(*measurements)
                print(f"{problem}; {entry}; {max(seconds):.2f}; {max(peak_mib):.0f}")
            else:
                print(f"{problem}; {entry}; {'FAILED' if measurements else '-'}; -")


def main():
    parser = argparse.ArgumentParser(prog="nox -s limits --", description=__doc__)
    parser.add_argument("-k", default="", metavar="REGEX", help="run the cases that match")
    parser.add_argument(
        "--seeds", type=int, nargs="+", default=[1, 2, 3], help="only the table uses all of them"
    )
    options = parser.parse_args()
    trials = [trial for trial in iter_trials(options.seeds) if re.search(options.k, trial.name)]
    if not trials:
        parser.error(f"no case matches -k {options.k!r}")
    measurements_by_name, failure_count = defaultdict(list), 0
    for trial in trials:
        measurement = measure_trial(trial)
        measurements_by_name[trial.name].append(measurement)
        failure_count += not report_trial(trial, measurement)
    if any(name.startswith("table:") for name in measurements_by_name):
        print_table(measurements_by_name)
    if untested_rows := find_untested_rows():
        sys.exit(f"{MANUAL_PAGE.name} has rows that are not in LIMITS_TABLE: {untested_rows}")
    if failure_count:
        sys.exit(f"{failure_count} of {len(trials)} cases failed")


if __name__ == "__main__":
    main()
