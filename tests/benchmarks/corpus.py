"""The cases on which ``compare`` and ``ablation`` measure results, work and time."""

import random
import re
import runpy
from collections.abc import Callable
from functools import partial
from itertools import chain, product
from time import process_time
from typing import NamedTuple

import numgames
from numgames import TooHardError
from tests.benchmarks.limits.table import LIMITS_TABLE
from tests.support import families, realistic
from tests.support.instances import generate_integers
from tests.support.work import get_work_used, record_budgets


class Case(NamedTuple):
    """A call, and a function that maps all of its correct results to the same value."""

    name: str
    call: Callable
    normalize: Callable


class Measurement(NamedTuple):
    """The ``repr`` of a normalized result, or ``None`` at the work limit, and its cost.

    ``work`` and ``seconds`` are positive, so that their ratios are defined.
    """

    result: str | None
    work: int
    seconds: float


def add_options(parser, *, default_max_work=None):
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cases", type=int, default=1000, help="number of realistic queries")
    parser.add_argument("-k", default="", metavar="REGEX", help="run the cases that match")
    parser.add_argument("--skip", metavar="REGEX", help="skip the cases that match")
    parser.add_argument(
        "--max-work", type=int, default=default_max_work, help="cap the work limit of every call"
    )
    parser.add_argument("--also", metavar="FILE", help="a module that defines iter_cases(seed)")


def get_family_name(family):
    return family.__name__.removeprefix("generate_")


def generate_family_model(family, size, seed):
    return family(random.Random(f"{seed} {get_family_name(family)} {size}"), size)


def _iter_realistic_cases(seed, case_count):
    for index in range(case_count):
        query = realistic.generate_query(random.Random(f"{seed} {index}"))
        call = partial(realistic.solve_query, query, max_work=5 * 10**6)
        normalize = partial(realistic.normalize_solutions, query)
        yield f"realistic: {index}: {query.name}", call, normalize


def _iter_family_cases(seed):
    for family, sizes in families.FAMILIES.items():
        for size in sizes:
            model = generate_family_model(family, size, seed)
            call = partial(families.solve_model, model, max_work=2 * 10**7)
            normalize = partial(families.normalize_result, model)
            yield f"families: {get_family_name(family)}, {size}", call, normalize


def _iter_other_portfolio_cases(seed):
    """Yield cases for the portfolios of counting, nearest targets and semigroups."""
    rng = random.Random(seed)
    for index in range(100):
        query = realistic.generate_query(rng, realistic.SIZES[:5], ["count"])
        call = partial(realistic.solve_query, query, max_work=5 * 10**6)
        yield f"counts: {index}: {query.name}", call, int
        (row, *_), _, _, _, upper, _ = realistic.generate_query(rng).model
        call = partial(numgames.diophantine_nearest, row, sum(row) // 3, upper=upper)
        yield f"nearest: {index}: {len(row)} variables", call, int
    for variable_count, digits in product((3, 6, 12, 300), (1, 2, 4, 6)):
        row = generate_integers(rng, variable_count, 10**digits // 2, 10**digits)
        call = partial(numgames.diophantine_count, row, 2000 * 10**digits, max_work=10**7)
        yield f"counts: {variable_count} of {digits} digits", call, hex
        call = partial(numgames.frobenius_number, [*row, row[0] + 1], max_work=10**7)
        yield f"semigroups: {variable_count + 1} of {digits} digits", call, int
    yield "counts: 1,000 dice", partial(numgames.diophantine_count, [1] * 1000, 2500, upper=5), hex


def _iter_limit_cases(seed, is_selected):
    """Yield the entries of the limits table. They are large, so only selected ones are built."""
    for problem, entries in LIMITS_TABLE.items():
        for entry, build_case in entries.items():
            if is_selected(name := f"limits: {problem}: {entry}"):
                call, check = build_case(random.Random(seed))
                yield name, call, lambda result, check=check: bool(check(result))


def iter_cases(options):
    """Yield each ``Case`` that the command-line ``options`` select."""

    def is_selected(name):
        return re.search(options.k, name) and not (options.skip and re.search(options.skip, name))

    cases = chain(
        _iter_realistic_cases(options.seed, options.cases),
        _iter_family_cases(options.seed),
        _iter_other_portfolio_cases(options.seed),
        _iter_limit_cases(options.seed, is_selected),
        runpy.run_path(options.also)["iter_cases"](options.seed) if options.also else (),
    )
    return (case for case in map(Case._make, cases) if is_selected(case.name))


def measure_case(case, max_work):
    """Return the ``Measurement`` of ``case`` under ``max_work``, and the budgets that it used."""
    with record_budgets(max_work=max_work) as budgets:
        start_time = process_time()
        try:
            result = case.call()
        except TooHardError:
            result = TooHardError
        seconds = process_time() - start_time
    normalized = None if result is TooHardError else repr(case.normalize(result))
    work = 1 + sum(map(get_work_used, budgets))
    return Measurement(normalized, work, max(seconds, 1e-6)), budgets
