import random
from math import sumprod

import pytest

import numgames as ng
from numgames.diophantine.prepared import equation, residue_index
from numgames.diophantine.prepared.growing_table import MAX_TABLE_WORK, TABLE_MISS
from numgames.diophantine.prepared.residue_index import GrowingResidueIndex
from numgames.runtime import polling
from numgames.runtime.budget import Budget
from tests.diophantine.prepared.rows import create_row
from tests.support import oracles
from tests.support.seeds import annotate_failure

MASSES = [12_000_000, 1_007_825, 14_003_074, 15_994_915, 30_973_762, 31_972_071]


@pytest.mark.parametrize("seed", range(25))
def test_residue_index_matches_brute_force_as_capacity_grows(seed, monkeypatch):
    monkeypatch.setattr(residue_index, "_INITIAL_CAPACITY", 4)
    monkeypatch.setattr(residue_index, "_KEYS_PER_BUCKET", 3)
    monkeypatch.setattr(residue_index, "_KEYS_PER_RUN", 6)
    monkeypatch.setattr(polling, "_BATCH_LENGTH", 6)
    rng = random.Random(seed)
    row = [rng.choice([1, 1, 1, -1]) * rng.randint(40, 400) for _ in range(5)]
    upper = [rng.choice([1, 2, 4, 6]) for _ in row]
    totals = {x: sumprod(row, x) for x in oracles.iter_box_points([0] * 5, upper)}
    table, hit_count = GrowingResidueIndex(create_row(row, upper)), 0
    for low in rng.choices(list(totals.values()), k=40):
        target = ng.Between(low - rng.randint(0, 4), low + rng.randint(0, 4))
        if (actual := table.iter_solutions(target, MAX_TABLE_WORK, Budget(None))) is not TABLE_MISS:
            hit_count += 1
            with annotate_failure(seed, (row, upper, target)):
                assert sorted(actual) == [x for x, total in totals.items() if total in target]
    assert hit_count > 30


def test_mass_decomposition_needs_no_fallback(monkeypatch):
    options = {"lower": [1, 0, 0, 0, 0, 0], "upper": [40, 80, 9, 9, 2, None]}
    targets = [ng.Between(mass - 900, mass + 900) for mass in range(10**8, 4 * 10**8, 29_007_001)]
    expected = [sorted(ng.diophantine_solutions(MASSES, t, **options)) for t in targets]
    monkeypatch.setattr(equation, "queries", None)
    formulas = ng.PreparedEquation(MASSES, **options)
    assert [sorted(formulas.solutions(target)) for target in targets] == expected
    assert [formulas.count(target) for target in targets] == list(map(len, expected))


def test_residue_index_misses_where_the_fallback_is_faster():
    assert (
        GrowingResidueIndex(create_row([1, 5, 10], [None] * 3)).iter_solutions(
            40, MAX_TABLE_WORK, Budget(None)
        )
        is TABLE_MISS
    )
    assert (
        GrowingResidueIndex(create_row([1001, 1002], [None] * 2)).iter_solutions(
            10**9, MAX_TABLE_WORK, Budget(None)
        )
        is TABLE_MISS
    )
    dense_index = GrowingResidueIndex(create_row([11, 12, 13], [None] * 3))
    assert dense_index.count_solutions(100, MAX_TABLE_WORK) == ng.diophantine_count(
        [11, 12, 13], 100
    )
    assert dense_index.count_solutions(1000, MAX_TABLE_WORK) is TABLE_MISS


def test_bit_field_overflow_uses_the_fallback():
    target = 7 * 2**40 + 11
    assert list(ng.PreparedEquation([7, 11], upper=[None, 1]).solutions(target)) == [(2**40, 1)]
