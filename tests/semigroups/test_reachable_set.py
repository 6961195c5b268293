import pickle
import random
from itertools import islice
from math import sumprod

import pytest

from numgames import ReachableSet, TooHardError, diophantine_reachable, frobenius_number
from numgames.runtime.streams import run_to_completion
from numgames.semigroups import reachable_set
from numgames.semigroups.staircase import compute_staircase
from tests.support import oracles
from tests.support.semigroup_oracles import (
    compute_apery_set,
    generate_semigroups,
    list_minimal_generators,
    list_pseudo_frobenius_numbers,
)


def test_attributes_match_the_oracle():
    for coefficients, gaps in generate_semigroups(seed=1, instance_count=300):
        semigroup, max_gap = ReachableSet(coefficients), max(gaps, default=-1)
        assert frobenius_number(coefficients) == semigroup.frobenius_number == max_gap, coefficients
        assert (list(semigroup.gaps()), semigroup.gap_count) == (gaps, len(gaps)), coefficients
        for actual, oracle in (
            (semigroup.apery_set, compute_apery_set),
            (semigroup.minimal_generators, list_minimal_generators),
            (semigroup.pseudo_frobenius_numbers, list_pseudo_frobenius_numbers),
        ):
            assert list(actual) == oracle(coefficients, gaps), coefficients


@pytest.mark.parametrize("multiplicity", [5003, 20_000, 10**40, 10**100 + 1], ids=hash)
@pytest.mark.parametrize(("length", "step"), [(3, 1), (4, 1), (7, 1), (9, 3**31), (12, 1)])
def test_arithmetic_progressions_match_the_formulas_of_roberts_and_selmer(
    multiplicity, length, step
):
    coefficients = range(multiplicity, multiplicity + length * step, step)
    expected = (
        ((multiplicity - 2) // (length - 1) + 1) * multiplicity
        + (step - 1) * (multiplicity - 1)
        - 1
    )
    assert frobenius_number(coefficients, max_work=10**7) == expected
    semigroup, (quotient, remainder) = (
        ReachableSet(coefficients, max_work=10**7),
        divmod(multiplicity - 1, length - 1),
    )
    assert (semigroup.frobenius_number, semigroup.minimal_generators) == (
        expected,
        tuple(coefficients),
    )
    assert 2 * semigroup.gap_count == (multiplicity - 1) * (quotient + step) + remainder * (
        quotient + 1
    )
    assert semigroup.pseudo_frobenius_numbers == tuple(
        expected - k * step for k in reversed(range(remainder or length - 1))
    )


def generate_large_instances():
    rng = random.Random(5)
    for count in (4, 5, 6):
        yield [rng.getrandbits(40) for _ in range(count)] + [2**41 - 1]
        yield [rng.getrandbits(30 + 9 * k) for k in range(count)]
        yield [rng.getrandbits(30) * (1009, 1013)[k % 2] for k in range(count)]
        yield [10**20 + rng.getrandbits(9) for _ in range(count)]


@pytest.mark.parametrize("coefficients", list(generate_large_instances()))
def test_invariants_without_a_table(coefficients):
    semigroup, multiplicity = ReachableSet(coefficients), min(coefficients)
    max_gap, pseudo_frobenius = semigroup.frobenius_number, semigroup.pseudo_frobenius_numbers
    assert max_gap == frobenius_number(coefficients) == pseudo_frobenius[-1]
    assert not diophantine_reachable(coefficients, max_gap)
    for amount in pseudo_frobenius[:: len(pseudo_frobenius) // 5 + 1]:
        assert amount not in semigroup
        assert semigroup.solve(amount) is None
        assert all(amount + c in semigroup for c in coefficients)
    # Nijenhuis and Wilf's bounds, by the count of semigroup elements under the Frobenius number.
    element_count = max_gap + 1 - semigroup.gap_count
    assert element_count <= semigroup.gap_count <= len(pseudo_frobenius) * element_count
    for amount in (0, multiplicity, max_gap + 1, 2 * max_gap, 10**300):
        counts = semigroup.solve(amount)
        assert (sumprod(coefficients, counts), min(counts) >= 0) == (amount, True)
        assert (
            amount - (counts[coefficients.index(multiplicity)] + 1) * multiplicity not in semigroup
        )
    assert (
        -multiplicity in semigroup,
        semigroup.solve(-multiplicity),
        list(islice(semigroup.gaps(), 2)),
    ) == (False, None, [1, 2])


def test_two_large_coefficients_match_sylvesters_formulas():
    a, b = 10**90 + 7, 10**95 + 9
    semigroup = ReachableSet([b, a, a + b, a])
    assert (semigroup.gap_count, semigroup.pseudo_frobenius_numbers) == (
        (a - 1) * (b - 1) // 2,
        (a * b - a - b,),
    )
    assert (semigroup.minimal_generators, semigroup.solve(2 * a + 3 * b)) == ((a, b), (3, 2, 0, 0))
    scaled = ReachableSet([6 * a, 6 * b])
    assert (scaled.minimal_generators, scaled.solve(6 * a + 1)) == ((6 * a, 6 * b), None)


@pytest.mark.parametrize("max_work", [10**8, None])
def test_only_the_apery_set_needs_a_table(max_work):
    semigroup = ReachableSet([10**30, 10**30 + 1], max_work=max_work)
    for instance in (semigroup, pickle.loads(pickle.dumps(semigroup))):
        with pytest.raises(TooHardError, match=r"apery_set would have 10{30} elements"):
            _ = instance.apery_set
        assert instance.frobenius_number == 10**60 - 10**30 - 1


def test_max_work_applies_per_query_and_is_pickled():
    semigroup = ReachableSet([100_003, 130_001, 170_003], max_work=10_000)
    for instance in (semigroup, pickle.loads(pickle.dumps(semigroup))):
        assert sum(amount in instance for amount in range(10**9, 10**9 + 300)) == 300
        with pytest.raises(TooHardError, match="max_work=10000"):
            _ = instance.apery_set


@pytest.mark.parametrize(
    ("max_work", "expects_table"), [(20_000, False), (10**6, True), (None, True)]
)
def test_queries_build_a_table_only_within_max_work(max_work, expects_table):
    semigroup = ReachableSet([100_003, 130_001, 170_003], max_work=max_work)
    assert all(amount in semigroup for amount in range(10**9, 10**9 + 500))
    assert bool(semigroup._table) is expects_table


def test_solutions_are_identical_with_and_without_a_table():
    coefficients = [20_011, 23_003, 2 * 23_003 + 31_013, 31_013]
    semigroup, rng = ReachableSet(coefficients), random.Random(6)
    amounts = [rng.randrange(2 * semigroup.frobenius_number) for _ in range(40)] + coefficients
    expected = [semigroup.solve(amount) for amount in amounts]
    assert not semigroup._table
    assert [semigroup.solve(amount) for amount in amounts] == expected
    assert semigroup._table
    assert [semigroup.solve(amount) for amount in amounts] == expected
    assert semigroup.apery_set is semigroup.apery_set


@pytest.mark.parametrize("table_fits", [True, False])
def test_gaps_that_start_without_a_table(monkeypatch, table_fits):
    coefficients = [900, 901, 930, 1031]

    def build_staircase(generators, budget):
        return run_to_completion(compute_staircase(generators, budget), budget)

    monkeypatch.setattr(reachable_set, "compute_apery_set", build_staircase)
    monkeypatch.setattr(reachable_set, "DEFAULT_MAX_WORK", 10**8 if table_fits else 0)
    semigroup = ReachableSet(coefficients)
    assert list(islice(semigroup.gaps(), 3000)) == oracles.list_gaps(coefficients)[:3000]
    assert bool(semigroup._table) is table_fits


@pytest.mark.parametrize("generator", [2**45, 2**46, 2**90])
def test_apery_elements_on_both_sides_of_64_bits(generator):
    multiplicity = 2**17 + 3
    assert max(ReachableSet([multiplicity, generator]).apery_set) == (multiplicity - 1) * generator


def test_membership_and_solve():
    rng = random.Random(4)
    for _ in range(150):
        factor = rng.choice([1, 1, 4])
        coefficients = [factor * rng.randint(1, 40) for _ in range(rng.randint(1, 6))]
        semigroup, solution_counts = (
            ReachableSet(coefficients),
            oracles.tabulate_solution_counts(coefficients, 400),
        )
        for amount in range(-50, 401):
            counts, case = semigroup.solve(amount), (coefficients, amount)
            expected = amount >= 0 and solution_counts[amount] > 0
            assert (amount in semigroup) is (counts is not None) is expected, case
            if expected:
                assert (sumprod(coefficients, counts), min(counts) >= 0) == (amount, True), case


def test_common_factor_rejects_gap_queries():
    semigroup = ReachableSet([6 * 10**30, 10**31])
    assert semigroup.solve(16 * 10**30) == (1, 1)
    for query in (
        semigroup.gaps,
        lambda: semigroup.gap_count,
        lambda: semigroup.apery_set,
        lambda: semigroup.frobenius_number,
        lambda: semigroup.pseudo_frobenius_numbers,
    ):
        with pytest.raises(ValueError, match="share the factor 2000"):
            query()
    with pytest.raises(ValueError, match="share the factor 2,"):
        ReachableSet([4, 6]).gaps()


def test_gaps_are_lazy():
    assert list(islice(ReachableSet([3, 10**50]).gaps(), 4)) == [1, 2, 4, 5]


def test_is_an_immutable_value():
    coefficients = [5, 3, 5]
    semigroup = ReachableSet(coefficients)
    coefficients.append(1)
    assert (repr(semigroup), semigroup.coefficients) == ("ReachableSet([5, 3, 5])", (5, 3, 5))
    assert semigroup != ReachableSet([3, 5])
    assert semigroup != (5, 3, 5)
    for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
        instance = pickle.loads(pickle.dumps(semigroup, protocol))
        assert (instance, hash(instance), instance.solve(13)) == (
            semigroup,
            hash(semigroup),
            (2, 1, 0),
        )
    for name in ("coefficients", "apery_set", "gap_count", "frobenius_number", "undefined"):
        with pytest.raises(AttributeError):
            setattr(semigroup, name, 1)


def test_repr_is_truncated():
    assert repr(ReachableSet(range(1, 13))).endswith("11, 12])")
    assert repr(ReachableSet(range(1, 14))).endswith("11, 12, <1 more>])")
    assert repr(ReachableSet([1, 10**5000])) == "ReachableSet([1, <integer of 16610 bits>])"


def test_state_pickled_as_slots_is_loaded():
    semigroup = ReachableSet.__new__(ReachableSet)
    semigroup.__setstate__((None, {"_coefficients": (3, 5)}))
    assert (semigroup, semigroup.frobenius_number) == (ReachableSet([3, 5]), 7)
