"""Solve each family of models at increasing sizes beside CP-SAT, and list the outliers."""

import argparse
import re
from functools import partial
from math import inf
from operator import itemgetter
from time import process_time

from numgames import TooHardError
from numgames.runtime.budget import DEFAULT_MAX_WORK
from tests.benchmarks import solvers
from tests.benchmarks.corpus import generate_family_model, get_family_name
from tests.benchmarks.harness import PeerLimitError
from tests.benchmarks.report import format_duration, format_number
from tests.benchmarks.versions import get_package_version
from tests.support import families

MAX_SECONDS = 3  # larger sizes are skipped once either solver takes this long
# An outlier is a model on which CP-SAT is fast and numgames is slow.
OUTLIER_MAX_PEER_SECONDS = 0.1
OUTLIER_MIN_SECONDS = 1
ROW_FORMAT = "{:<26}{:>6}{:>18}{:>10}{:>10}{:>9}  {}"


def print_row(*cells):
    print(ROW_FORMAT.format(*cells).rstrip(), flush=True)


def time_solver(solve):
    """Return the CPU seconds of ``solve``, or ``inf`` if it reaches a limit, and its solution."""
    start_time = process_time()
    try:
        solution = solve()
    except PeerLimitError, TooHardError:
        return inf, None
    return process_time() - start_time, solution


def time_cp_sat(model):
    """Return the faster run of one worker, with the full and with the default LP relaxation."""
    solve = partial(solvers.solve_with_cp_sat, solvers.convert_to_sparse(model))
    full_lp_run = time_solver(partial(solve, linearization_level=2, timeout=MAX_SECONDS))
    default_run = time_solver(partial(solve, timeout=min(full_lp_run[0], MAX_SECONDS)))
    return min(full_lp_run, default_run, key=itemgetter(0))


def sweep_family(family, seed, max_work):
    """Print a row for each size, and yield the names of the outliers."""
    name = get_family_name(family)
    for size in families.FAMILIES[family]:
        model = generate_family_model(family, size, seed)
        seconds, actual = time_solver(partial(families.solve_model, model, max_work=max_work))
        peer_seconds, expected = time_cp_sat(model)
        assert actual is None or families.is_solution(model, actual), f"{name}, {size}: infeasible"
        ratio = "-"
        if max(seconds, peer_seconds) < inf:
            normalize = partial(families.normalize_result, model)
            assert normalize(actual) == normalize(expected), f"{name}, {size}: CP-SAT disagrees"
            ratio = format_number(peer_seconds / seconds)
        is_outlier = peer_seconds <= OUTLIER_MAX_PEER_SECONDS and seconds >= OUTLIER_MIN_SECONDS
        times = ("limit" if t == inf else format_duration(t) for t in (seconds, peer_seconds))
        shape = f"{len(model.rows)} x {len(model.rows[0])}"
        print_row(name, size, shape, *times, ratio, "OUTLIER" if is_outlier else "")
        if is_outlier:
            yield f"{name} at {size}"
        if max(seconds, peer_seconds) >= MAX_SECONDS:
            return


def main():
    parser = argparse.ArgumentParser(prog="nox -s sweep --", description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("-k", default="", metavar="REGEX", help="run the families that match")
    parser.add_argument("--max-work", type=int, default=DEFAULT_MAX_WORK, help="for each model")
    options = parser.parse_args()
    print(f"seed {options.seed}, ortools {get_package_version('ortools')}")
    print_row("family", "size", "rows x variables", "numgames", "CP-SAT", "ratio", "")
    outliers = [
        outlier
        for family in families.FAMILIES
        if re.search(options.k, get_family_name(family))
        for outlier in sweep_family(family, options.seed, options.max_work)
    ]
    print(f"outliers: {', '.join(outliers) or 'none'}")


if __name__ == "__main__":
    main()
