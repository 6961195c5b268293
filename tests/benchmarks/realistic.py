"""Queries on realistic data, each solved once by numgames and by CP-SAT with one worker."""

from collections import defaultdict
from functools import partial
from math import sumprod
from statistics import fmean, geometric_mean, median
from time import process_time
from typing import NamedTuple

from numgames import TooHardError
from tests.benchmarks import solvers
from tests.benchmarks.harness import PeerLimitError
from tests.support import realistic

QUERY_COUNT = 1500
# An outlier is a query on which numgames reaches MAX_WORK, and CP-SAT ends within its timeout.
MAX_WORK = 5_000_000
PEER_TIMEOUT_SECONDS = 0.25


class QueryTiming(NamedTuple):
    seconds: float
    default_peer_seconds: float
    full_lp_peer_seconds: float
    is_outlier: bool


def solve_lexicographically(model, objectives, **settings):
    """Return CP-SAT's optimal values, in the format of ``realistic.normalize_solutions``."""
    optimal_values = []
    for costs in objectives or [None]:
        solution = solvers.solve_with_cp_sat(model._replace(costs=costs), **settings)
        if solution is None:
            return []
        if costs:
            optimal_values.append(sumprod(costs, solution))
            model = model._replace(
                rows=[*model.rows, (range(len(costs)), costs)],
                row_lower=[*model.row_lower, None],
                row_upper=[*model.row_upper, optimal_values[-1]],
            )
    return [optimal_values]


def _time_call(call):
    """Return the result of ``call``, or ``None`` if it reaches a limit, and its CPU seconds."""
    start_time = process_time()
    try:
        result = call()
    except PeerLimitError, TooHardError:
        result = None
    return result, process_time() - start_time


def _time_query(query):
    _, _, model, objectives = query
    solutions, seconds = _time_call(partial(realistic.solve_query, query, max_work=MAX_WORK))
    sparse_model = solvers.convert_to_sparse(model._replace(costs=(objectives or [None])[0]))
    timeout = PEER_TIMEOUT_SECONDS / (len(objectives) or 1)
    solve = partial(solve_lexicographically, sparse_model, objectives, timeout=timeout)
    expected, default_seconds = _time_call(solve)
    _, full_lp_seconds = _time_call(partial(solve, linearization_level=2))
    if solutions is not None and expected is not None:
        assert realistic.normalize_solutions(query, solutions) == expected, query
    is_outlier = solutions is None and expected is not None
    return QueryTiming(seconds, default_seconds, full_lp_seconds, is_outlier)


def iter_records(rng):
    """Yield the statistics of all queries, of each data set and of each side constraint."""
    timings_by_group = defaultdict(list)
    query_types = [
        name for name in realistic.OPERATIONS if name in realistic.SINGLE_SOLUTION_OPERATIONS
    ]
    for _ in range(QUERY_COUNT):
        query = realistic.generate_query(rng, realistic.SIZES, query_types)
        _, data_set, _, side_constraint, _ = query.name.split(", ")
        timing = _time_query(query)
        for group in ("all", f"data: {data_set.partition(' ')[2]}", f"side: {side_constraint}"):
            timings_by_group[group].append(timing)
    for group, timings in sorted(timings_by_group.items()):
        ratios = [t.default_peer_seconds / t.seconds for t in timings]
        tuned = [min(t.default_peer_seconds, t.full_lp_peer_seconds) / t.seconds for t in timings]
        yield {
            "type": "realistic",
            "name": group,
            "query_count": len(timings),
            "median_seconds": median(timing.seconds for timing in timings),
            "ratio": geometric_mean(ratios),
            "tuned_ratio": geometric_mean(tuned),
            "slower_share": fmean(ratio < 1 for ratio in ratios),
            "outlier_share": fmean(timing.is_outlier for timing in timings),
        }
