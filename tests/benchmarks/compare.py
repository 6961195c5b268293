"""Compare results, work and time with those of a commit. Fail if a result is lost or changed."""

import argparse
import io
import json
import subprocess
import sys
import tarfile
import tempfile
from collections import defaultdict
from statistics import geometric_mean

from tests.benchmarks import corpus
from tests.benchmarks.corpus import Measurement

# Imports numgames from the directory in the first argument, and the cases from this checkout.
_WORKER_SCRIPT = """
import sys
sys.path.insert(0, sys.argv.pop(1))
from tests.benchmarks.compare import print_measurements
print_measurements()
"""
_MAX_LISTED_CASES = 8  # per group, of the cases whose work changed
_ERROR_PREFIX = "raised "


def parse_options():
    parser = argparse.ArgumentParser(prog="nox -s compare --", description=__doc__)
    parser.add_argument("commit")
    parser.add_argument("--exact", action="store_true", help="also fail if any work count differs")
    corpus.add_options(parser)
    return parser.parse_args()


def print_measurements():
    """Print a JSON line for each case. An unexpected exception is recorded as its result."""
    options = parse_options()
    for case in corpus.iter_cases(options):
        try:
            measurement, _ = corpus.measure_case(case, options.max_work)
        except Exception as error:
            measurement = Measurement(f"{_ERROR_PREFIX}{error!r}", 1, 1e-6)
        print(json.dumps([case.name, measurement]))


def read_measurements(file):
    file.seek(0)
    return {name: Measurement(*fields) for name, fields in map(json.loads, file)}


def measure_packages(baseline_directory, current_directory):
    """Measure the package in each directory, in two concurrent processes."""
    with tempfile.TemporaryFile() as baseline_file, tempfile.TemporaryFile() as current_file:
        output_files = {baseline_directory: baseline_file, current_directory: current_file}
        command = [sys.executable, "-c", _WORKER_SCRIPT]
        workers = [
            subprocess.Popen([*command, directory, *sys.argv[1:]], stdout=file)
            for directory, file in output_files.items()
        ]
        exit_codes = [worker.wait() for worker in workers]
        if any(exit_codes):
            sys.exit(f"the baseline and current workers exited with codes {exit_codes}")
        return read_measurements(baseline_file), read_measurements(current_file)


def classify_change(old, new):
    """Return how the result in measurement ``new`` differs from that in ``old``."""
    if new.result and new.result.startswith(_ERROR_PREFIX):
        return "error"
    if old.result == new.result:
        return "equal" if new.result else "unsolved"
    if new.result is None:
        return "lost"
    return "gained" if old.result is None or old.result.startswith(_ERROR_PREFIX) else "changed"


def report_group(group, pairs, *, exact):
    """Print the changes in ``pairs``, which maps names to measurements. Return if they pass."""
    changes = defaultdict(dict)
    for name, pair in pairs.items():
        changes[classify_change(*pair)][name] = pair
    work_ratios = {name: new.work / old.work for name, (old, new) in pairs.items()}
    different_work = [name for name, (old, new) in pairs.items() if old.work != new.work]
    mean_work = geometric_mean([work_ratios[name] for name in changes["equal"]] or [1])
    time_ratios = [new.seconds / old.seconds for old, new in changes["equal"].values()]
    counts = ", ".join(
        f"{len(changes[change])} {change}" for change in ("unsolved", "gained", "lost", "changed")
    )
    print(
        f"{group}: {len(pairs)} cases, {counts}; work differs in {len(different_work)}; "
        f"work {mean_work:.2f}x, time {geometric_mean(time_ratios or [1]):.2f}x"
    )
    failure_count = 0
    for change in ("error", "lost", "changed"):
        for name, (old, new) in changes[change].items():
            print(f"  {change.upper()} {name}: {old.result} in {old.work:,}, now {new.result}")
            failure_count += 1
    listed = [name for name in different_work if exact or name in changes["equal"]]
    for name in sorted(listed, key=work_ratios.get, reverse=True)[:_MAX_LISTED_CASES]:
        old, new = pairs[name]
        print(f"  work {work_ratios[name]:.2f}x, from {old.work:,} to {new.work:,}: {name}")
    return not failure_count and not (exact and different_work)


def main():
    options = parse_options()
    archive = io.BytesIO(subprocess.check_output(["git", "archive", options.commit, "numgames"]))
    with tempfile.TemporaryDirectory() as directory, tarfile.open(fileobj=archive) as tar:
        tar.extractall(directory, filter="data")
        baseline, current = measure_packages(directory, ".")
    if not current:
        sys.exit(f"no case matches -k {options.k!r}")
    groups = defaultdict(dict)
    for name in current:
        groups[name.partition(":")[0]][name] = baseline[name], current[name]
    passed = [report_group(*group, exact=options.exact) for group in groups.items()]
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
