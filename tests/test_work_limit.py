"""Intractable calls stop at the work limit, and easy ones are unaffected by it."""

import random
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction
from itertools import count, islice, repeat
from math import factorial, sumprod

import pytest

import numgames as ng
from tests.support.instances import generate_feasible_target

RNG = random.Random(1)
WEIGHTS = [RNG.getrandbits(120) for _ in range(120)]
TARGET = generate_feasible_target(RNG, WEIGHTS)
LONG_WEIGHTS = [RNG.getrandbits(4000) for _ in range(300)]
SEMIPRIME = (2**521 - 1) * (2**607 - 1)

INTRACTABLE_CALLS = {
    "reachable": lambda **options: ng.diophantine_reachable(WEIGHTS, TARGET, upper=1, **options),
    "minimize": lambda **options: ng.diophantine_minimize(WEIGHTS, TARGET, upper=1, **options),
    "nearest": lambda **options: ng.diophantine_nearest(WEIGHTS, TARGET, upper=1, **options),
    "solutions": lambda **options: next(
        ng.diophantine_solutions(WEIGHTS, TARGET, upper=1, **options)
    ),
    "count": lambda **options: ng.diophantine_count(
        [c >> 80 for c in WEIGHTS[:9]], 10**30, **options
    ),
    "long": lambda **options: ng.diophantine_solve(LONG_WEIGHTS, sum(LONG_WEIGHTS[::2]), **options),
    "general": lambda **options: ng.diophantine_general(LONG_WEIGHTS[:30], 1, **options),
    "scaling": lambda **options: ng.diophantine_solve(
        (Fraction(1, c) for c in LONG_WEIGHTS), 1, **options
    ),
    "infinite": lambda **options: ng.diophantine_solve(count(1), 1, **options),
    "infinite rows": lambda **options: ng.diophantine_solve(repeat([1]), repeat(1), **options),
    "consecutive sums": lambda **options: ng.consecutive_sum_count(SEMIPRIME, **options),
    "frobenius": lambda **options: ng.frobenius_number(WEIGHTS[:12], **options),
    "gcd": lambda **options: ng.extended_gcd(3**10**6, 1 << 10**6, **options),
}

OVERSIZED_CALLS = {
    "tiny decimal": lambda: ng.diophantine_solve([Decimal("1e-999999999")], 1),
    "huge decimal": lambda: ng.diophantine_minimize([1], 1, costs=[Decimal("1e999999999")]),
    "table": lambda: ng.ReachableSet([10**8, 10**8 + 1]).apery_set,
    "long table": lambda: ng.ReachableSet([10**5 + 3, 1 << 10**5]).apery_set,
    "gcd": lambda: ng.extended_gcd((1 << 10**7) + 1, 1 << 10**7),
    "duel": lambda: ng.dragon_duel_outcome(1, (1 << 10**7, 0), (0, 0)),
    "basis": lambda: ng.diophantine_general(range(5000), 1),
    "primality": lambda: ng.consecutive_sum_count((1 << 2**17) + 1),
}


@pytest.mark.parametrize("name", INTRACTABLE_CALLS)
def test_intractable_call_raises_with_a_hint(name):
    with pytest.raises(ng.TooHardError, match=r"max_work=1000000: raise max_work.*None.*, or \w+"):
        INTRACTABLE_CALLS[name](max_work=10**6)


@pytest.mark.parametrize("name", OVERSIZED_CALLS)
def test_oversized_call_raises_before_it_allocates(name):
    tracemalloc.start()
    try:
        with pytest.raises(ng.TooHardError):
            OVERSIZED_CALLS[name]()
        assert tracemalloc.get_traced_memory()[1] < 10**7
    finally:
        tracemalloc.stop()


def test_a_small_budget_never_gives_a_wrong_result():
    row, target = [12223, 12224, 36674, 61119, 85569], 89643482
    outcomes = set()
    for max_work in (0, *(int(1.5**k) for k in range(10, 35)), None):
        try:
            outcomes.add(sumprod(row, ng.diophantine_solve(row, target, max_work=max_work)))
        except ng.TooHardError:
            outcomes.add("stopped")
    assert outcomes == {target, "stopped"}


def test_a_stopped_iterator_does_not_look_exhausted():
    solutions = ng.diophantine_solutions(WEIGHTS, TARGET, upper=1, max_work=10**5)
    for _ in range(3):
        with pytest.raises(ng.TooHardError):
            next(solutions)


@pytest.mark.parametrize("max_work", [10**4, None])
def test_an_iterators_budget_is_per_item(max_work):
    solutions = ng.diophantine_solutions(range(1, 21), 105, upper=1, max_work=max_work)
    assert sum(1 for _ in solutions) == 15272  # OEIS A025591
    assert len(list(islice(ng.consecutive_sums(factorial(40), max_work=max_work), 2000))) == 2000


def test_enumeration_uses_bounded_memory():
    solutions = ng.diophantine_solutions(range(100, 140), 2400, upper=1)
    tracemalloc.start()
    peaks = []
    for solution_count in (500, 5000):
        assert sum(1 for _ in islice(solutions, solution_count)) == solution_count
        peaks.append(tracemalloc.get_traced_memory()[1])
    tracemalloc.stop()
    assert peaks[1] < 2 * peaks[0]


@pytest.mark.parametrize("name", ["reachable", "count", "consecutive sums"])
def test_ctrl_c_stops_a_call_without_a_limit(name, interrupt_timer):
    with pytest.raises(KeyboardInterrupt):  # noqa: PT012
        interrupt_timer.start()
        INTRACTABLE_CALLS[name](max_work=None)


def test_threads_share_no_state():
    def minimize_instance(seed):
        rng = random.Random(seed)
        row = [rng.randrange(10**7) for _ in range(24)]
        try:
            return ng.diophantine_minimize(
                row, generate_feasible_target(rng, row), upper=1, max_work=10 ** (4 + seed % 3)
            )
        except ng.TooHardError:
            return "stopped"

    expected = list(map(minimize_instance, range(16)))
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(minimize_instance, range(16))) == expected
    assert 0 < expected.count("stopped") < 16


def test_long_but_easy_input_is_solved():
    numbers = [6 * c for c in range(10**15, 10**15 + 100_000)]
    g, *xs = ng.extended_gcd(*numbers)
    assert g == sumprod(numbers, xs) == 6
    assert ng.doubling_game_winner(1 << 10**7) == ng.doubling_game_winner(16)
    assert len(list(ng.consecutive_sums(15 << 10**7))) == 3
    assert ng.diophantine_count([1, 1], 1 << 10**7) == (1 << 10**7) + 1
