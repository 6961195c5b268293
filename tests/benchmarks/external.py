"""Peers that are programs on PATH: barvinok, 4ti2 and Frobby."""

import os
import shutil
import signal
import tempfile
from functools import cache
from pathlib import Path
from subprocess import PIPE, CalledProcessError, Popen, TimeoutExpired

import numgames as ng
from tests.benchmarks.harness import MissingPeerError, PeerLimitError, start_peer_timer

TIMEOUT_SECONDS = 20


def run_program(*command, stdin="", input_files=None, output_file=None, timeout=TIMEOUT_SECONDS):
    """Run ``command`` in a temporary directory, and return ``output_file`` or else its stdout.

    ``input_files`` maps file names to their text.
    """
    if shutil.which(command[0]) is None:
        raise MissingPeerError(f"{command[0]} is not on PATH")
    with tempfile.TemporaryDirectory() as directory:
        for name, text in (input_files or {}).items():
            Path(directory, name).write_text(text, encoding="utf-8")
        pipes = {"stdin": PIPE, "stdout": PIPE, "stderr": PIPE}
        with Popen(command, cwd=directory, text=True, process_group=0, **pipes) as process:
            try:
                stdout, stderr = process.communicate(stdin, timeout=start_peer_timer(timeout))
            except TimeoutExpired:
                raise PeerLimitError from None
            finally:
                if process.poll() is None:  # also kill the children of a wrapper script
                    os.killpg(process.pid, signal.SIGKILL)
        if process.returncode:
            raise CalledProcessError(process.returncode, command, stdout, stderr)
        return Path(directory, output_file).read_text(encoding="utf-8") if output_file else stdout


def format_matrix(rows):
    """Return a line with the dimensions of ``rows``, followed by a line for each row."""
    return "".join(f"{' '.join(map(str, row))}\n" for row in [(len(rows), len(rows[0])), *rows])


def count_with_barvinok(model, options=(), timeout=TIMEOUT_SECONDS):
    """A constraint is passed as a flag (0 for ``== 0``, 1 for ``>= 0``), a row and a constant."""
    rows, row_lower, row_upper, variable_lower, variable_upper, _ = model
    indices = range(len(variable_lower))
    identity = [[int(i == j) for j in indices] for i in indices]
    constraints = []
    for row, lower, upper in zip(
        rows + identity, row_lower + variable_lower, row_upper + variable_upper, strict=True
    ):
        if lower is not None:
            constraints.append([int(lower != upper), *row, -lower])
        if upper is not None and lower != upper:
            constraints.append([1, *(-c for c in row), upper])
    stdin = format_matrix(constraints)
    return int(run_program("barvinok_count", *options, stdin=stdin, timeout=timeout).split()[-1])


def compute_hilbert_basis_with_4ti2(rows, timeout=TIMEOUT_SECONDS):
    """Return the sorted Hilbert basis. ``rows`` must be small enough for 64-bit arithmetic."""
    command = "4ti2-hilbert", "--quiet", "--precision=64", "cone"
    input_files = {"cone.mat": format_matrix(rows)}
    output = run_program(*command, input_files=input_files, output_file="cone.hil", timeout=timeout)
    return tuple(sorted(tuple(map(int, line.split())) for line in output.splitlines()[1:]))


@cache
def compute_reduced_lattice(generators):
    """Return the input of 4ti2. It is cached so that a benchmark can exclude its time."""
    return ng.diophantine_general(generators, 0).basis


def compute_frobenius_with_frobby(generators):
    """Return the Frobenius number of a strictly ascending tuple, by 4ti2 and Frobby."""
    lattice, costs = compute_reduced_lattice(generators), [-1] + [0] * (len(generators) - 1)
    matrices = {"p.mat": [generators], "p.lat": lattice, "p.cost": [costs]}
    input_files = {name: format_matrix(rows) for name, rows in matrices.items()}
    max_entry = max(abs(entry) for vector in lattice for entry in vector)
    precision = "64" if generators[-1] * max_entry < 2**56 else "arbitrary"
    command = "4ti2-groebner", "-q", "-p", precision, "p"
    groebner_basis = run_program(*command, input_files=input_files, output_file="p.gro")
    stdin = f"{groebner_basis}\n{' '.join(map(str, generators))}\n"
    output = run_program("frobby", "optimize", "-chopFirstAndSubtract", "-maxStandard", stdin=stdin)
    return int(output.split()[-1])
