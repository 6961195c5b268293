"""Benchmarks of Hilbert bases, beside 4ti2."""

from contextlib import suppress

from numgames import TooHardError, diophantine_minimal_solutions
from tests.benchmarks.external import compute_hilbert_basis_with_4ti2
from tests.benchmarks.harness import Job, measure_cpu_time
from tests.benchmarks.inputs import generate_matrix

# Row count, variable count and maximum coefficient. Each often gives 100 to 1,000 vectors.
SHAPES = [
    (1, 4, 3000),
    (1, 5, 200),
    (1, 6, 60),
    (1, 8, 20),
    (1, 11, 8),
    (2, 6, 20),
    (2, 7, 9),
    (2, 9, 4),
]
MAX_SAMPLING_WORK = 20_000_000  # a random matrix that needs more is rejected


def _compute_hilbert_basis(rows, **options):
    return diophantine_minimal_solutions(rows, [0] * len(rows), **options)


def _sample_matrix(rng, row_count, variable_count, max_coefficient):
    """Return the first random matrix whose Hilbert basis has 100 to 1,000 vectors."""
    while True:
        rows = generate_matrix(
            rng, row_count, variable_count, -max_coefficient, max_coefficient + 1
        )
        with suppress(TooHardError):
            if 100 <= len(_compute_hilbert_basis(rows, max_work=MAX_SAMPLING_WORK)) <= 1000:
                return rows


def iter_hilbert_jobs(rng):
    for shape in SHAPES:
        yield Job(
            "Hilbert basis: {} by {}, coefficients to {:,}".format(*shape),
            [(_sample_matrix(rng, *shape),) for _ in range(3)],
            _compute_hilbert_basis,
            {"4ti2": compute_hilbert_basis_with_4ti2},
            clock=measure_cpu_time,
            group="Hilbert bases",
        )
