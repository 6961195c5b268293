"""Benchmarks of ``PreparedEquation``, with its construction, beside a plain call per query."""

from decimal import Decimal
from functools import partial
from math import sumprod
from time import process_time

import numgames as ng
from tests.benchmarks.harness import Job, MissingPeerError

try:
    from find_mfs.core.decomposer import MassDecomposer
except ImportError:
    MassDecomposer = None

# The monoisotopic mass of each element in daltons, and its maximum count in a formula.
ELEMENTS = {
    "C": ("12.00000000", 60),
    "H": ("1.00782503", 120),
    "N": ("14.00307400", 20),
    "O": ("15.99491462", 20),
    "P": ("30.97376200", 4),
    "S": ("31.97207117", 4),
    "F": ("18.99840316", 6),
    "Cl": ("34.96885268", 4),
    "Br": ("78.91833760", 2),
}
TOLERANCE_PPM = 5


class SampledPeer:
    """A peer that is too slow for all queries, so it solves one in every ``stride``.

    Its clock adds the extrapolated time of the skipped queries.
    """

    def __init__(self, solve_queries, stride):
        self._solve_queries, self._stride, self._skipped_seconds = solve_queries, stride, 0.0

    def __call__(self, queries):
        start_time = process_time()
        results = self._solve_queries(queries[:: self._stride])
        self._skipped_seconds += (process_time() - start_time) * (self._stride - 1)
        return results

    def read_clock(self):
        return process_time() + self._skipped_seconds


def _build_job(
    name, method_name, row, options, queries, *, normalize, stride=200, build_target=None
):
    """Return a job whose one case is all ``queries``. The time includes ``build_target``."""

    def solve_queries(solve, queries):
        results = map(solve, map(build_target, queries) if build_target else queries)
        return list(map(list, results) if method_name == "solutions" else results)

    def solve_prepared(queries):
        method = getattr(ng.PreparedEquation(row, **options), method_name)
        return solve_queries(method, queries)[::stride]

    plain_function = partial(getattr(ng, f"diophantine_{method_name}"), row, **options)
    peer = SampledPeer(partial(solve_queries, plain_function), stride)
    return Job(
        f"prepared: {name}",
        [(queries,)],
        solve_prepared,
        {"plain function": peer},
        lambda _, results: [result and normalize(result) for result in results],
        clock=peer.read_clock,
    )


def _iter_order_jobs(rng, number_type):
    def convert_cents(cents):
        return cents if number_type is int else Decimal(cents).scaleb(-2)

    suffix = f"100,000 {number_type.__name__}"
    packs = sorted(rng.sample(range(4, 250), 7))
    prices = [convert_cents(round(size**0.9 * rng.uniform(90, 120))) for size in packs]
    stock = [rng.randint(5, 60) for _ in packs]
    sizes = list(map(convert_cents, packs))
    orders = [convert_cents(rng.randint(1, 5000)) for _ in range(100_000)]
    options = {"costs": prices, "upper": stock}
    yield _build_job(
        f"minimum-cost cover, {suffix}",
        "minimize",
        sizes,
        options,
        orders,
        normalize=partial(sumprod, prices),
        build_target=ng.AtLeast,
    )
    options = {"upper": stock}
    yield _build_job(f"nearest total, {suffix}", "nearest", sizes, options, orders, normalize=repr)
    notes = [convert_cents(100 * note) for note in (10, 20, 50, 100)]
    options = {"upper": [rng.randint(10, 500) for _ in notes], "max_pieces": 40}
    totals = [convert_cents(1000 * rng.randint(1, 300)) for _ in range(100_000)]
    yield _build_job(f"change-making, {suffix}", "minimize", notes, options, totals, normalize=sum)


def _decompose_with_find_mfs(symbols, peaks):
    """Call the compiled kernel, which returns arrays of counts without building formulas."""
    if MassDecomposer is None:
        raise MissingPeerError("find-mfs is not installed")
    decomposer = MassDecomposer(symbols)
    max_counts = {symbol: ELEMENTS[symbol][1] for symbol in symbols}
    options = {"ppm_error": TOLERANCE_PPM, "max_counts": max_counts, "max_results": 100_000}
    return [decomposer.decompose_to_counts(peak, **options)[0] for peak in peaks]


def _iter_mass_jobs(rng, number_type, element_count, peak_count, stride):
    symbols = list(ELEMENTS)[:element_count]
    masses = [Decimal(ELEMENTS[symbol][0]) for symbol in symbols]
    if number_type is int:
        masses = [int(mass.scaleb(8)) for mass in masses]
    options = {"upper": [ELEMENTS[symbol][1] for symbol in symbols]}
    # In microdaltons. The mass defect of a real molecule grows with its hydrogen count.
    peaks = [rng.randint(150, 650) * rng.randint(1_000_200, 1_000_800) for _ in range(peak_count)]

    def build_mass_range(peak):
        mass = Decimal(peak).scaleb(-6) if number_type is Decimal else 100 * peak
        error = mass * TOLERANCE_PPM
        error = error.scaleb(-6) if number_type is Decimal else error // 10**6
        return ng.Between(mass - error, mass + error)

    name = f"formulas of {element_count} elements, {peak_count:,} {number_type.__name__}"
    job = _build_job(
        name,
        "solutions",
        masses,
        options,
        peaks,
        normalize=sorted,
        stride=stride,
        build_target=build_mass_range,
    )
    yield job
    float_peaks = [peak / 10**6 for peak in peaks]
    yield Job(
        f"{job.name}, beside compiled",
        job.cases,
        job.function,
        {"find-mfs": lambda _: _decompose_with_find_mfs(symbols, float_peaks)},
        # Its masses differ in the last digits, so formulas at the bounds of a range may differ.
        is_comparable=False,
        clock=process_time,
        group="mass decomposition",
    )


def iter_prepared_jobs(rng):
    for number_type in (int, Decimal):
        yield from _iter_order_jobs(rng, number_type)
        yield from _iter_mass_jobs(rng, number_type, element_count=6, peak_count=5000, stride=50)
        yield from _iter_mass_jobs(rng, number_type, element_count=9, peak_count=200, stride=20)
