"""Print the tables of ``docs/benchmarks.rst`` from the JSON lines that the benchmark writes."""

import argparse
import json
import re
from collections import defaultdict
from pathlib import Path
from statistics import geometric_mean

# A job goes in the first table whose pattern matches the name of its fastest peer.
TABLE_PATTERNS = {
    "Beside general solvers": r"CP-SAT|HiGHS|Z3",
    "Beside compiled specialists": r"gmpy2|flint|OR-Tools|SciPy|find-mfs|barvinok|4ti2|packing",
    "Prepared equations": r"plain function",
    "Beside pure Python": r"",
}


def format_number(value):
    """Round ``value`` to two significant digits."""
    rounded = float(f"{value:.2g}")
    return f"{rounded:,.0f}" if rounded >= 10 else f"{rounded:.10f}".rstrip("0").rstrip(".")


def format_duration(seconds):
    units = ("s", 1), ("ms", 1e3), ("µs", 1e6)
    unit, scale = next((pair for pair in units if seconds * pair[1] >= 1), ("ns", 1e9))
    return f"{format_number(seconds * scale)} {unit}"


def format_ratio(ratio, *, is_lower_bound):
    return f"{'> ' * is_lower_bound}{format_number(ratio)}"


def get_ratio(job_record):
    return job_record["peer_seconds"] / job_record["seconds"]


def format_job_cells(record):
    """Return the name, time, fastest peer and ratio of a job."""
    if "error" in record:
        return record["name"], "FAILED", "-", "-"
    if record["peer"] is None:
        return record["name"], format_duration(record["seconds"]), "-", "-"
    ratio = format_ratio(get_ratio(record), is_lower_bound=record["is_lower_bound"])
    return record["name"], format_duration(record["seconds"]), record["peer"], ratio


def format_realistic_cells(record):
    return (
        record["name"],
        f"{record['query_count']:,}",
        format_duration(record["median_seconds"]),
        format_number(record["ratio"]),
        format_number(record["tuned_ratio"]),
        f"{record['slower_share']:.1%}",
        f"{record['outlier_share']:.2%}",
    )


def select_records(records, record_type):
    """Return the last record of each name, so that a repeated job replaces its earlier result."""
    return list({r["name"]: r for r in records if r["type"] == record_type}.values())


def compute_summary_rows(records):
    """Return the cells of the summary table, by descending geometric mean of the ratios."""
    rows = []
    if ratios := {r["name"]: r["ratio"] for r in select_records(records, "realistic")}:
        cells = map(format_number, (ratios["all"], min(ratios.values())))
        rows.append((ratios["all"], "realistic data", "CP-SAT", *cells))
    jobs_by_group = defaultdict(list)
    for job in select_records(records, "job"):
        if job["group"] and job.get("peer"):
            jobs_by_group[job["group"]].append(job)
    for group, jobs in jobs_by_group.items():
        # Drop the configuration from names such as "CP-SAT 1, full LP".
        peers = sorted({re.sub(r"( \d\b|,).*", "", job["peer"]) for job in jobs})
        mean, min_job = geometric_mean(map(get_ratio, jobs)), min(jobs, key=get_ratio)
        mean_cell = format_ratio(mean, is_lower_bound=any(job["is_lower_bound"] for job in jobs))
        *_, min_cell = format_job_cells(min_job)
        rows.append((mean, group, ", ".join(peers), mean_cell, min_cell))
    return [cells for _, *cells in sorted(rows, reverse=True)]


def print_table(title, header, rows, *options):
    if rows:
        print(f"\n{title}\n{'-' * len(title)}\n\n.. csv-table::")
        for line in (f":header: {header}", ":delim: |", *options, "", *map(" | ".join, rows)):
            print(f"   {line}".rstrip())


def print_summary(records):
    rows = compute_summary_rows(records)
    print_table("Summary", "Jobs | Peer | Mean | Minimum", rows, ":name: summary")


def print_report(records):
    print_summary(records)
    header = "Data or constraint | Queries | Median time | Mean ratio | Tuned | Slower | Outliers"
    rows = list(map(format_realistic_cells, select_records(records, "realistic")))
    print_table("Realistic data", header, rows)
    jobs, rows_by_title = select_records(records, "job"), {title: [] for title in TABLE_PATTERNS}
    for job in jobs:
        peer = job.get("peer") or ""
        title = next(title for title, pattern in TABLE_PATTERNS.items() if re.search(pattern, peer))
        rows_by_title[title].append(format_job_cells(job))
    for title, rows in rows_by_title.items():
        print_table(title, "Job | Time | Peer | Ratio", rows)
    rows = [(job["name"], job.get("error") or "; ".join(job["notes"])) for job in jobs]
    print_table("Notes", "Job | Note", [row for row in rows if row[1]])
    rows = [(r["name"], format_duration(r["seconds"])) for r in select_records(records, "suite")]
    print_table("Duration", "Suite | Time", rows)
    for description in dict.fromkeys(r["name"] for r in records if r["type"] == "environment"):
        print(f"\n{description}")


def main():
    parser = argparse.ArgumentParser(prog="nox -s report --", description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="written by nox -s bench -- --output")
    paths = parser.parse_args().files
    lines = [line for path in paths for line in path.read_text(encoding="utf-8").splitlines()]
    print_report(list(map(json.loads, lines)))


if __name__ == "__main__":
    main()
