"""Benchmarks of range targets, k-best enumeration and structured integer programs."""

import random
from itertools import islice

import numgames as ng
from tests.benchmarks import solvers, specialists
from tests.benchmarks.corpus import get_family_name
from tests.benchmarks.harness import Job
from tests.support import families

# These families form one row of the summary table, in whichever suite they are.
NETWORK_FAMILIES = (
    families.generate_assignment,
    families.generate_square_transport,
    families.generate_shift_cover,
    families.generate_shortest_path,
)


def build_model_job(name, models, peers, group=None, solve=families.solve_model):
    """Return a job that solves each model with numgames and with the general solvers ``peers``."""
    return Job(
        name,
        [(model, solvers.convert_to_sparse(model)) for model in models],
        lambda model, _: solve(model),
        {label: lambda _, sparse, peer=peer: peer(sparse) for label, peer in peers.items()},
        lambda case, x: families.normalize_result(case[0], x),
        group=group,
    )


def _iter_family_jobs(rng, prefix, entries, peers, group=None):
    """Yield the jobs for ``entries``, which are triples of a family, a size and a case count."""
    for family, size, case_count in entries:
        family_rng = random.Random(rng.random())  # so a change to one family affects no other
        models = [family(family_rng, size) for _ in range(case_count)]
        name = f"{get_family_name(family).replace('_', ' ')}, {size}"
        job_group = group or ("network models" if family in NETWORK_FAMILIES else None)
        yield build_model_job(f"{prefix}: {name}", models, peers, job_group)
        yield from specialists.iter_model_jobs(family, name, models)


def iter_range_jobs(rng):
    entries = [
        (families.generate_pack_cover, 6, 30),
        (families.generate_pack_cover, 40, 40),
        (families.generate_knapsack, 50, 40),
        (families.generate_invoices, 200, 3),
    ]
    yield from _iter_family_jobs(rng, "range", entries, solvers.TUNED_SOLVERS, "covers and ranges")
    entries = [
        (families.generate_three_large_invoices, 500, 1),
        (families.generate_four_large_invoices, 500, 1),
        (families.generate_eight_invoices, 60, 1),
    ]
    yield from _iter_family_jobs(rng, "payment", entries, solvers.CP_SAT)


def iter_k_best_jobs(rng):
    def find_ten_best(model):
        """Enumerate ten solutions, and return the first."""
        solutions = families.call_with_model(ng.diophantine_solutions, model, costs=model.costs)
        first, *_ = islice(solutions, 10)
        return first

    for size in (6, 40):
        yield Job(
            f"k-best: ten covers, {size} pack sizes",
            [(families.generate_pack_cover(rng, size),) for _ in range(60)],
            find_ten_best,
            {"one minimize": families.solve_model},
            lambda case, x: families.normalize_result(*case, x),
        )


def iter_textbook_jobs(rng):
    entries = [
        (families.generate_two_knapsack_rows, 20, 10),
        (families.generate_five_knapsack_rows, 30, 4),
        (families.generate_assignment, 6, 10),
        (families.generate_assignment, 15, 5),
        (families.generate_transport, 4, 10),
        (families.generate_transport, 8, 10),
        (families.generate_set_cover, 15, 10),
        (families.generate_set_cover, 40, 10),
        (families.generate_diet, 8, 10),
        (families.generate_diet, 20, 10),
        (families.generate_cutting_stock, 4, 10),
        (families.generate_cutting_stock, 8, 10),
    ]
    peers = solvers.TUNED_SOLVERS
    yield from _iter_family_jobs(rng, "textbook", entries, peers, "textbook programs")
    peers = solvers.CP_SAT_8 | peers  # the fastest runs first, so that the others stop early
    yield from _iter_family_jobs(
        rng, "minimum count", [(families.generate_euro_change, 5, 50)], peers
    )


def _solve_by_nearest_total(model):
    """Find the activity of the optimal solution with ``diophantine_nearest``, then the solution."""
    [row], [row_lower], [row_upper], _, upper, _ = model
    side, target = ("below", row_upper) if row_lower is None else ("above", row_lower)
    total = ng.diophantine_nearest(row, target, side=side, upper=upper)
    return ng.diophantine_solve(row, total, upper=upper)


def iter_structured_jobs(rng):
    sizes = {
        families.generate_powers_of_ten: 16,
        families.generate_powers_of_two: 40,
        families.generate_one_two_five: 27,
        families.generate_signed_powers_of_two: 32,
        families.generate_correlated_knapsack: 2000,
        families.generate_near_equal_knapsack: 100,
        families.generate_one_huge_item: 200,
        families.generate_assignment: 30,
        families.generate_square_transport: 25,
        families.generate_shift_cover: 96,
        families.generate_shortest_path: 160,
        families.generate_sudoku: 9,
        families.generate_five_knapsack_rows: 50,
    }
    peers = solvers.CP_SAT_FULL_LP | solvers.HIGHS | solvers.CP_SAT_8
    yield from _iter_family_jobs(rng, "structured", [(*pair, 1) for pair in sizes.items()], peers)
    for name, model in (
        ("30 consecutive sizes", families.generate_least_excess_of_a_run(rng, 30)),
        ("40 near-equal items", families.generate_fullest_of_near_equal(rng, 40)),
    ):
        yield build_model_job(
            f"structured: nearest, {name}", [model], peers, solve=_solve_by_nearest_total
        )
