"""Pickles from every release load with the same behavior."""

import json
import pickle
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pytest

import numgames as ng


def create_error(**attributes):
    error = ng.TooHardError("spent")
    vars(error).update(attributes)
    return error


SINCE_0_1_0 = {
    "set": ng.ReachableSet([9, 6, 20]),
    "set with a factor": ng.ReachableSet([4, 6]),
    "general solution": ng.GeneralSolution((-1, 2), ((5, -3),)),
    "player": ng.Player.BOB,
    "outcome": ng.DuelOutcome.DRAW,
    "error": ng.TooHardError("spent"),
}
SINCE_0_2_0 = {
    "set with a budget": ng.ReachableSet([3, 5], max_work=10**6),
    "between": ng.Between(Fraction(1, 3), Decimal("2.50")),
    "at least": ng.AtLeast(95),
    "at most": ng.AtMost(Decimal("-0.5")),
}
SINCE_0_3_0 = {
    "congruent": ng.Congruent(Decimal("0.99"), 1),
    "equation": ng.PreparedEquation(
        [Decimal("0.5"), 2, 3],
        costs=[[1, Fraction(7, 2), 6], None],
        lower=[1, 0, 0],
        upper=[4, None, 2],
        max_pieces=7,
        max_work=10**7,
    ),
    "error with a best": create_error(best=(2, 7)),
}
SINCE_0_4_0 = {
    "timeout error": create_error(reason="timeout", best=((0, 1), None), bound=Decimal("1.50")),
    "progress": ng.Progress(120_000, 0.25, Fraction(7, 2), 3),
}
RELEASES = {
    "0.1.0": SINCE_0_1_0,
    "0.2.0": SINCE_0_1_0 | SINCE_0_2_0,
    "0.3.0": SINCE_0_1_0 | SINCE_0_2_0 | SINCE_0_3_0,
    "0.4.0": SINCE_0_1_0 | SINCE_0_2_0 | SINCE_0_3_0 | SINCE_0_4_0,
}


def load_pickles(release):
    """Return each value's pickles in protocols 0 to 5. Never regenerate a release's file."""
    path = Path(__file__).with_name(f"pickles_{release.replace('.', '_')}.json")
    stored = json.loads(path.read_text(encoding="ascii"))
    return {name: [text.encode("latin-1") for text in texts] for name, texts in stored.items()}


def get_observable_state(value):
    if isinstance(value, ng.ReachableSet):
        is_coprime = 10**6 + 1 in value
        gaps = (value.apery_set, value.gap_count, list(value.gaps())) if is_coprime else None
        solutions = [value.solve(amount) for amount in range(60)]
        return value, hash(value), value.__getstate__(), solutions, gaps
    if isinstance(value, ng.PreparedEquation):
        optima = [value.minimize(ng.AtLeast(amount)) for amount in range(20)]
        return value.__getstate__(), optima, repr(list(value.totals(ng.AtLeast(0))))
    if isinstance(value, Exception):
        return type(value), str(value), value.best, value.reason, repr(value.bound)
    return value, hash(value), repr(value)


@pytest.mark.parametrize("protocol", range(6))
@pytest.mark.parametrize("release", RELEASES)
def test_released_pickles_load(release, protocol):
    stored = load_pickles(release)
    actual = {
        name: get_observable_state(pickle.loads(by_protocol[protocol]))
        for name, by_protocol in stored.items()
    }
    assert actual == {
        name: get_observable_state(value) for name, value in RELEASES[release].items()
    }


@pytest.mark.parametrize("protocol", range(6))
def test_pickles_round_trip(protocol):
    for value in RELEASES[ng.__version__].values():
        assert get_observable_state(
            pickle.loads(pickle.dumps(value, protocol))
        ) == get_observable_state(value)


def test_reachable_set_pickles_only_its_coefficients():
    stored = b"cnumgames.semigroups.reachable_set\nReachableSet\n)\x81}Vcoefficients\n(I3\nI5\ntsb."
    assert get_observable_state(pickle.loads(stored)) == get_observable_state(
        ng.ReachableSet([3, 5])
    )
    assert len(pickle.dumps(ng.ReachableSet([1009, 2003]))) < 120


def test_unpickling_ignores_the_default_work_limit(monkeypatch):
    stored = pickle.dumps(ng.ReachableSet([6, 9, 20], max_work=None))
    monkeypatch.setitem(ng.ReachableSet.__init__.__kwdefaults__, "max_work", 0)
    with pytest.raises(ng.TooHardError):
        ng.ReachableSet([6, 9, 20])
    assert pickle.loads(stored).gap_count == 22
