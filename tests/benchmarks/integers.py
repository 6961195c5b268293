"""Benchmarks of the gcd, the puzzles and the command line."""

import subprocess
import sys
from functools import partial
from math import factorial

import gmpy2
import sympy
from egcd import egcd
from sympy.external.ntheory import gcdext as pure_python_gcdext

import numgames as ng
from tests.benchmarks import baselines, specialists
from tests.benchmarks.harness import Job
from tests.support import oracles, puzzle_oracles
from tests.support.instances import generate_integers

# The moves, start and passing rule of each game.
GAMES = {
    "count to 31": ([(1, 1), (1, 2), (1, 3)], 0, "loses"),
    "doubling": ([(2, 0), (2, 1)], 1, "loses"),
    "multiply by 2 to 9": ([(a, 0) for a in range(2, 10)], 1, "wins"),
    "add one or double": ([(1, 1), (2, 0)], 1, "loses"),
    "take 1, 2 or 5": ([(1, 1), (1, 2), (1, 5)], 0, "loses"),
}
_BASELINE_SCRIPT = """
from tests.benchmarks.baselines import find_doubling_winner
for index in range(int(input())):
    print(f"#{index + 1} {find_doubling_winner(int(input()))}")
"""


def iter_gcd_jobs(rng):
    # sympy's public igcdex would call gmpy2, which is installed here.
    pure_python_peers = {"sympy": pure_python_gcdext, "egcd": egcd}
    for bits in (16, 64, 256, 1024, 2048, 16_384, 262_144):
        pairs = [(rng.getrandbits(bits), rng.getrandbits(bits)) for _ in range(40_000 // bits + 1)]
        name, group = f"gcd: {bits:,} bits", "gcd to 2,048 bits" if bits <= 2048 else None
        yield Job(name, pairs, ng.extended_gcd, pure_python_peers, group=group)
        if bits in (64, 16_384, 262_144):
            yield Job(f"{name}, beside C", pairs, ng.extended_gcd, {"gmpy2": gmpy2.gcdext})
    cases = [tuple(rng.getrandbits(64) for _ in range(1000))]
    yield Job(
        "gcd: 1,000 integers", cases, ng.extended_gcd, {"egcd": egcd}, lambda _, result: result[0]
    )


def _count_sums_with_sympy(n):
    sympy.factor_cache.cache_clear()
    return sympy.divisor_count(n // (n & -n)) - 1


def _list_sums_with_sympy(n):
    sympy.factor_cache.cache_clear()
    factor_pairs = [(k, 2 * n // k) for k in sympy.divisors(2 * n)]
    return [
        range((m - k + 1) // 2, (m + k + 1) // 2)
        for k, m in factor_pairs
        if 1 < k < m and (k + m) % 2
    ]


def _iter_consecutive_sum_jobs(rng):
    count_peers, list_peers = {"sympy": _count_sums_with_sympy}, {"sympy": _list_sums_with_sympy}
    for digits, case_count in ((9, 1000), (18, 200)):
        cases = [(n | 1,) for n in generate_integers(rng, case_count, 0, 10**digits)]
        name = f"consecutive sums: under 10^{digits}"
        yield Job(f"count {name}", cases, ng.consecutive_sum_count, count_peers)
        yield Job(f"list {name}", cases, lambda n: list(ng.consecutive_sums(n)), list_peers)
        yield specialists.build_flint_job(f"count {name}", cases)
    for name, n in (
        ("5,000!", factorial(5000)),
        ("a prime times 2^4423 - 1", 1_000_000_007 * (2**4423 - 1)),
    ):
        yield Job(f"count consecutive sums: {name}", [(n,)], ng.consecutive_sum_count, count_peers)


def _iter_duel_jobs(rng, head_counts):
    def call_with_few_heads(function, heads, *swords):
        return function(1000 + heads % 1000, *swords)

    def generate_sword():
        return rng.randrange(100), rng.randrange(100)

    cases = [(heads, generate_sword(), generate_sword()) for heads in head_counts]
    for name, function in (("outcome", ng.dragon_duel_outcome), ("plan", ng.dragon_duel_plan)):
        peers = {"itself at 10^3": partial(call_with_few_heads, function)}
        yield Job(f"duel {name}: 10^18 heads", cases, function, peers, is_comparable=False)
    cases = [(1000 + heads % 1000, *swords) for heads, *swords in cases]
    peers = {"search": oracles.solve_duel}
    yield Job("duel outcome: 10^3 heads", cases, ng.dragon_duel_outcome, peers)


def iter_puzzle_jobs(rng):
    numbers = generate_integers(rng, 1000, 10**18, 2 * 10**18)
    cases = [(n,) for n in numbers]
    peers = {"loop": baselines.find_doubling_winner}
    yield Job("doubling winner: 10^18", cases, ng.doubling_game_winner, peers)
    peers = {"loop": baselines.find_doubling_moves}
    yield Job("doubling moves: 10^18", cases, ng.doubling_game_moves, peers)
    peers = {"bit test": lambda n: n & (n - 1) != 0}
    yield Job("is_consecutive_sum", cases, ng.is_consecutive_sum, peers)
    yield from _iter_consecutive_sum_jobs(rng)
    yield from _iter_duel_jobs(rng, numbers)


def iter_game_jobs(rng):
    def find_moves(moves, limit, start, passing):
        return ng.number_game_moves(moves, limit, start=start, passing=passing)

    dp_table = {"DP table": puzzle_oracles.find_winning_moves}
    for label, min_limit, peers in (
        ("100", 100, dp_table),
        ("10^6", 10**6, dp_table),
        ("10^100", 10**100, {}),
    ):
        for name, (moves, *rules) in GAMES.items():
            cases = [(moves, min_limit + rng.randrange(min_limit // 10), *rules)]
            yield Job(f"game: {name}, at {label}", cases, find_moves, peers)
    cases = [([(1, b) for b in rng.sample(range(1, 10**4 + 1), 100)], 10**6, 0, "loses")]
    yield Job("game: 100 additive moves to 10^4, at 10^6", cases, find_moves, dp_table)
    yield Job(
        "count consecutive sums: any integers, under 10^12",
        [(n,) for n in generate_integers(rng, 200, 1, 10**12)],
        partial(ng.consecutive_sum_count, lower=None, min_length=1),
        {"sympy": lambda n: 2 * (_count_sums_with_sympy(n) + 1)},
    )


def _run_python(*arguments, stdin=""):
    # -E ignores PYTHONDONTWRITEBYTECODE, so bytecode is cached as in an installed package.
    command = [sys.executable, "-E", *arguments]
    return subprocess.run(command, input=stdin, text=True, capture_output=True, check=True).stdout


def iter_process_jobs(rng):
    yield Job(
        "start Python and import",
        [()] * 5,
        partial(_run_python, "-c", "from numgames import diophantine_solve"),
        {"sympy": partial(_run_python, "-c", "import sympy")},
    )
    for line_count in (10, 100_000):
        text = "\n".join(map(str, [line_count, *generate_integers(rng, line_count, 1, 10**18)]))
        yield Job(
            f"command line: {line_count:,} limits",
            [(text,)],
            lambda text: _run_python("-m", "numgames", "doubling", stdin=text),
            {"plain script": lambda text: _run_python("-c", _BASELINE_SCRIPT, stdin=text)},
        )
