"""Disable each subsolver in turn, and report how much work it saves."""

import argparse
import re
from statistics import geometric_mean

from numgames.diophantine.drivers.nearest import NEAREST_SPECS
from numgames.diophantine.portfolios.counting import COUNTING_SPECS
from numgames.diophantine.portfolios.search import SEARCH_SPECS
from numgames.partitioning.assignment import feasibility
from numgames.partitioning.item_selection import selection
from numgames.partitioning.load_balancing import balancing
from numgames.partitioning.packing import bin_packing
from numgames.runtime.portfolio import EmptyPortfolioError
from numgames.semigroups.apery import APERY_SPECS
from tests.benchmarks import corpus
from tests.support.work import disable_subsolver

# Every list of subsolver specs in the package. The ablation covers exactly these.
SPEC_TABLES = [
    SEARCH_SPECS,
    COUNTING_SPECS,
    NEAREST_SPECS,
    APERY_SPECS,
    feasibility.FEASIBILITY_SPECS,
    feasibility.FEASIBILITY_HEURISTIC_SPECS,
    feasibility.COMPLETION_SPECS,
    feasibility.FEASIBILITY_LP_SPECS,
    feasibility.DIVING_SPECS,
    feasibility.ROOT_LP_SPECS,
    balancing.BALANCING_SPECS,
    bin_packing.BIN_PACKING_SPECS,
    selection.SELECTION_SPECS,
]

MAX_WORK_RATIO = 10  # the work limit without a subsolver, as a multiple of the work with it
MIN_WORK_LIMIT = 10**5
ROW_FORMAT = "{:<32}{:>7}{:>7}{:>7}{:>8}  {}"


def measure_work_without(subsolver_name, case, baseline):
    """Return the work of ``case`` without the subsolver, or the work limit if it is unsolved."""
    work_limit = max(MAX_WORK_RATIO * baseline.work, MIN_WORK_LIMIT)
    with disable_subsolver(subsolver_name, SPEC_TABLES):
        try:
            measurement, _ = corpus.measure_case(case, work_limit)
        except EmptyPortfolioError:
            return work_limit
    assert measurement.result in (None, baseline.result), (subsolver_name, case.name)
    return measurement.work if measurement.result else work_limit


def print_report(ratios_by_subsolver):
    print("Work without a subsolver divided by work with it, over the solved cases where it runs.")
    print(ROW_FORMAT.format("subsolver", "cases", "mean", "max", "over 3x", "case of the max"))
    for name, ratios in ratios_by_subsolver.items():
        max_case = max(ratios, key=ratios.get, default="")
        mean_ratio, max_ratio = geometric_mean(ratios.values() or [1]), ratios.get(max_case, 1)
        large_count = sum(ratio > 3 for ratio in ratios.values())
        cells = len(ratios), f"{mean_ratio:.2f}", f"{max_ratio:.1f}", large_count, max_case
        print(ROW_FORMAT.format(name, *cells))


def main():
    parser = argparse.ArgumentParser(prog="nox -s ablation --", description=__doc__)
    corpus.add_options(parser, default_max_work=10**6)
    parser.add_argument("--subsolvers", default="", metavar="REGEX", help="disable those matching")
    options = parser.parse_args()
    names = [spec.name for table in SPEC_TABLES for spec in table]
    ratios_by_subsolver = {name: {} for name in names if re.search(options.subsolvers, name)}
    for case in corpus.iter_cases(options):
        baseline, budgets = corpus.measure_case(case, options.max_work)
        if baseline.result is None:
            continue
        for name, ratios in ratios_by_subsolver.items():
            if any(budget.work_by_subsolver.get(name) for budget in budgets):
                ratios[case.name] = measure_work_without(name, case, baseline) / baseline.work
    print_report(ratios_by_subsolver)


if __name__ == "__main__":
    main()
