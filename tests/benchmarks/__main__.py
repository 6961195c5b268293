"""Time every public function beside its fastest peer."""

import argparse
import json
import random
import re
import sys
from dataclasses import asdict
from pathlib import Path
from time import perf_counter

from tests.benchmarks import (
    balancing,
    bins,
    congruences,
    counting,
    equations,
    harness,
    hilbert,
    integers,
    partitioning,
    prepared,
    programs,
    realistic,
    report,
    residues,
    selections,
    semigroups,
    small_calls,
    versions,
)

# Each suite takes a Random and yields Jobs. Its name is part of its seed.
SUITES = {
    "gcd": integers.iter_gcd_jobs,
    "sympy": equations.iter_sympy_jobs,
    "small": small_calls.iter_small_call_jobs,
    "solve": equations.iter_solve_jobs,
    "minimize": equations.iter_minimize_jobs,
    "nearest": equations.iter_nearest_jobs,
    "range": programs.iter_range_jobs,
    "ranking": programs.iter_k_best_jobs,
    "textbook": programs.iter_textbook_jobs,
    "structured": programs.iter_structured_jobs,
    "congruence": congruences.iter_congruence_jobs,
    "residues": residues.iter_residue_jobs,
    "prepared": prepared.iter_prepared_jobs,
    "splitting": partitioning.iter_partition_jobs,
    "balancing": balancing.iter_balancing_jobs,
    "stock": bins.iter_rack_jobs,
    "bpplib": bins.iter_bpplib_jobs,
    "selections": selections.iter_selection_jobs,
    "listing": equations.iter_enumeration_jobs,
    "counting": counting.iter_counting_jobs,
    "hilbert": hilbert.iter_hilbert_jobs,
    "semigroup": semigroups.iter_semigroup_jobs,
    "puzzle": integers.iter_puzzle_jobs,
    "game": integers.iter_game_jobs,
    "process": integers.iter_process_jobs,
}
REALISTIC_SUITE = "realistic"  # reports statistics over single queries instead of Jobs
ROW_FORMAT = "{:<60}{:>9}  {:<22}{:>9}  {}"


def parse_shard(text):
    """Return the slice of the suites that ``text``, of the form I/N, selects."""
    index, count = map(int, text.split("/"))
    if not 1 <= index <= count:
        raise argparse.ArgumentTypeError(f"I must be from 1 to N, not {text}")
    return slice(index - 1, None, count)


def parse_options():
    parser = argparse.ArgumentParser(prog="nox -s bench --", description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    names = [REALISTIC_SUITE, *SUITES]
    parser.add_argument(
        "--suites", nargs="+", choices=names, default=names, metavar="NAME", help=", ".join(names)
    )
    parser.add_argument(
        "--shard", type=parse_shard, default="1/1", metavar="I/N", help="run every Nth suite"
    )
    parser.add_argument(
        "-k", default="", metavar="REGEX", help="run the jobs whose name or group matches"
    )
    parser.add_argument("--output", type=Path, help="append each result as a JSON line")
    parser.add_argument(
        "--profile", action="store_true", help="add peak memory and time per work unit"
    )
    return parser.parse_args()


def describe_profile(job, seconds):
    notes = []
    if peak_bytes := harness.measure_peak_bytes(job):
        notes.append(f"{report.format_number(peak_bytes / 1024)} KiB")
    if work := harness.measure_mean_work(job):
        notes.append(f"{report.format_number(1e9 * seconds / work)} ns per unit")
    return notes


def run_job(job, *, profile):
    """Return the record of ``job``. An exception fails the job, but not the rest of the run."""
    record = {"type": "job", "name": job.name, "group": job.group}
    try:
        timing = harness.measure_job(job)
    except Exception as error:
        return record | {"error": repr(error)}
    if profile:
        timing.notes += describe_profile(job, timing.seconds)
    return record | asdict(timing)


def iter_suite_records(suite, options):
    if suite == REALISTIC_SUITE:
        if re.search(options.k, "realistic data"):
            yield from realistic.iter_records(random.Random(f"{options.seed} everyday"))
        return
    for job in SUITES[suite](random.Random(f"{options.seed} {suite}_jobs")):
        if any(re.search(options.k, name) for name in (job.name, job.group) if name):
            # The memory and work of a subprocess are not visible here.
            yield run_job(job, profile=options.profile and suite != "process")


def iter_records(options):
    yield {"type": "environment", "name": f"seed {options.seed}, {versions.describe_versions()}"}
    for suite in options.suites[options.shard]:
        start_time = perf_counter()
        yield from iter_suite_records(suite, options)
        yield {"type": "suite", "name": suite, "seconds": perf_counter() - start_time}


def print_record(record):
    match record["type"]:
        case "environment":
            print(record["name"])
            print(ROW_FORMAT.format("job", "numgames", "fastest peer", "ratio", "notes"))
        case "realistic":
            name, _, median, ratio, _, slower, outliers = report.format_realistic_cells(record)
            notes = f"{slower} slower, {outliers} outliers"
            print(ROW_FORMAT.format(f"realistic: {name}", median, "CP-SAT 1", ratio, notes))
        case "job":
            notes = record.get("error") or "; ".join(record["notes"])
            print(ROW_FORMAT.format(*report.format_job_cells(record), notes).rstrip())
    sys.stdout.flush()


def main():
    options, records = parse_options(), []
    for record in iter_records(options):
        records.append(record)
        print_record(record)
        if options.output:
            with options.output.open("a", encoding="utf-8") as file:
                file.write(f"{json.dumps(record)}\n")
    report.print_summary(records)
    if failed_jobs := [record["name"] for record in records if "error" in record]:
        sys.exit(f"failed jobs: {failed_jobs}")


if __name__ == "__main__":
    main()
