"""Benchmarks of ``split_into_bins``: cut lists with limited stock, and BPPLIB.

The BPPLIB jobs run if ``NUMGAMES_BPPLIB`` is the path of a directory of BPPLIB's text files, or of
a JSON Lines file whose records have an ``id``, ``sizes``, ``counts`` and a ``capacity``.
"""

import json
import os
import random
import re
import sys
from collections import Counter, defaultdict
from functools import partial
from importlib import import_module
from pathlib import Path
from time import process_time

import numgames as ng
from tests.benchmarks import solvers
from tests.benchmarks.harness import Job, MissingPeerError, PeerLimitError, start_peer_timer
from tests.benchmarks.partition_models import ModelBuilder
from tests.benchmarks.partitioning import create_normalizer, pack_bins
from tests.support.partition_instances import generate_rack
from tests.support.partition_oracles import normalize_bins

CASES_PER_JOB = 5
LENGTH_COUNT_RANGES = [(5, 12), (13, 22), (23, 35)]
MAX_PATTERNS = 100_000  # beyond it, the pattern model counts as a timeout
TIMEOUT_SECONDS = 1.5
BPPLIB_VARIABLE = "NUMGAMES_BPPLIB"
NORMALIZE_BINS = create_normalizer(normalize_bins)


def pack_rack(lengths, capacities, counts, costs, available):
    return ng.split_into_bins(lengths, capacities, counts=counts, costs=costs, available=available)


def pack_rack_by_assignment(solve, lengths, capacities, counts, costs, available):
    """Return the minimum cost, by a model with a variable for each length and bar."""
    builder, objective, assigned = ModelBuilder(), {}, [{} for _ in lengths]
    for capacity, cost, bin_count in zip(capacities, costs, available):
        is_used = [builder.add_variable(1) for _ in range(bin_count)]
        for j, variable in enumerate(is_used):
            objective[variable], load = cost, {variable: -capacity}
            for terms, length, count in zip(assigned, lengths, counts):
                cut_count = builder.add_variable(min(count, capacity // length))
                terms[cut_count], load[cut_count] = 1, length
            builder.add_row(load, None, 0)
            if j:
                builder.add_row({is_used[j - 1]: 1, variable: -1}, 0, None)
    for terms, count in zip(assigned, counts):
        builder.add_row(terms, count, count)
    return builder.minimize_terms(objective, solve, TIMEOUT_SECONDS)


def _iter_maximal_patterns(lengths, counts, capacity):
    """Yield the patterns that no further item fits, as dictionaries from index to count."""
    order = sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True)
    stack = [(0, capacity, capacity + 1, {})]  # depth, slack, smallest omitted length, pattern
    while stack:
        depth, slack, min_omitted, pattern = stack.pop()
        if depth == len(order) or slack < lengths[order[-1]]:
            if slack < min_omitted:
                yield pattern
            continue
        index = order[depth]
        for count in range(min(counts[index], slack // lengths[index]) + 1):
            omitted = min_omitted if count == counts[index] else lengths[index]
            extended = pattern | {index: count} if count else pattern
            stack.append((depth + 1, slack - count * lengths[index], omitted, extended))


def pack_rack_by_patterns(solve, lengths, capacities, counts, costs, available):
    """Return the minimum cost, by a model with a variable for each maximal pattern."""
    builder, objective, covered = ModelBuilder(), {}, [{} for _ in lengths]
    deadline = process_time() + start_peer_timer(TIMEOUT_SECONDS)
    for capacity, cost, bin_count in zip(capacities, costs, available):
        variables = []
        for pattern in _iter_maximal_patterns(lengths, counts, capacity):
            variables.append(variable := builder.add_variable(bin_count))
            objective[variable] = cost
            for index, count in pattern.items():
                covered[index][variable] = count
            if variable > MAX_PATTERNS or process_time() > deadline:
                raise PeerLimitError
        builder.add_row(dict.fromkeys(variables, 1), None, bin_count)
    for terms, count in zip(covered, counts):
        builder.add_row(terms, count, None)
    return builder.minimize_terms(objective, solve, TIMEOUT_SECONDS)


RACK_PEERS = {
    "HiGHS": partial(pack_rack_by_patterns, solvers.solve_with_highs),
    "CP-SAT 1": partial(pack_rack_by_assignment, solvers.solve_with_cp_sat),
}


def pack_with_packingsolver(sizes, capacity, counts, timeout=TIMEOUT_SECONDS):
    """Return the minimum total capacity."""
    try:
        peer = import_module("packingsolver.onedimensional")
    except ImportError as error:
        raise MissingPeerError(error) from None
    builder, parameters = peer.InstanceBuilder(), peer.OptimizeParameters()
    builder.set_objective(peer.Objective.BinPacking)
    builder.add_bin_type(capacity, copies=sum(counts))
    for size, count in zip(sizes, counts):
        builder.add_item_type(size, copies=count)
    parameters.verbosity_level, parameters.time_limit = 0, start_peer_timer(timeout)
    output = peer.optimize(builder.build(), parameters)
    if not output.is_proven_optimal():
        raise PeerLimitError
    return output.bin_packing_bound * capacity


def iter_bpplib_instances(path):
    """Yield the name of each instance, and its sizes, capacity and counts."""
    if path.is_file():
        for record in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            yield record["id"], (record["sizes"], record["capacity"], record["counts"])
        return
    for file in sorted(path.rglob("*.txt")):
        # The number of lines, the capacity, and on each line a size and perhaps its count.
        _, capacity, *lines = file.read_text(encoding="utf-8").strip().splitlines()
        items = Counter()
        for size, *count in map(str.split, lines):
            items[int(size)] += int(*count or [1])
        yield file.stem, (list(items), int(capacity), list(items.values()))


def iter_rack_jobs(rng):
    for min_count, max_count in LENGTH_COUNT_RANGES:
        job_rng = random.Random(rng.random())  # so a change to one job affects no other
        cases = [generate_rack(job_rng, min_count, max_count) for _ in range(CASES_PER_JOB)]
        name = f"limited stock: {min_count} to {max_count} lengths, up to 20 remnants"
        yield Job(name, cases, pack_rack, RACK_PEERS, NORMALIZE_BINS, group="limited stock")


def iter_bpplib_jobs(_rng):
    if not (path := os.environ.get(BPPLIB_VARIABLE)):
        print(f"BPPLIB is skipped: set {BPPLIB_VARIABLE} to its path", file=sys.stderr)
        return
    cases_by_family = defaultdict(list)
    for name, case in iter_bpplib_instances(Path(path)):
        try:
            pack_bins(*case)
        except ng.TooHardError:
            print(f"{name} is skipped: not proven within the default max_work", file=sys.stderr)
        else:
            cases_by_family[re.match(r"Hard28|[^\d]*", name)[0].rstrip("_")].append(case)
    peers = {"packingsolver": pack_with_packingsolver}
    for family, cases in cases_by_family.items():
        name = f"BPPLIB: {len(cases)} instances of {family}"
        yield Job(name, cases, pack_bins, peers, NORMALIZE_BINS, group="BPPLIB")
