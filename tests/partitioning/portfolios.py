"""Helpers for running one subsolver of a portfolio against the oracles."""

import random


def select_subsolver(monkeypatch, specs, name):
    """Run only the subsolver ``name`` of ``specs``; return a list that records each start.

    The complete subsolvers remain where ``name`` does not apply, and follow it if it is incomplete.
    """
    (selected,) = [spec for spec in specs if spec.name == name]
    solve, is_applicable, starts = selected.solve, selected.is_applicable, []

    def record_start(*arguments):
        starts.append(name)
        return (yield from solve(*arguments))

    def restrict_spec(spec):
        was_applicable = spec.is_applicable

        def is_still_applicable(features):
            is_needed = spec.is_complete and not selected.is_complete
            return was_applicable(features) and (is_needed or not is_applicable(features))

        monkeypatch.setattr(spec, "is_applicable", is_still_applicable)

    for spec in specs:
        if spec is not selected:
            restrict_spec(spec)
    monkeypatch.setattr(selected, "solve", record_start)
    monkeypatch.setattr(selected, "get_start_delay", lambda _: -(10**18))
    return starts


def run_random_checks(check, seed, count):
    """Call ``check`` on ``count`` instances, and add the seed and index to any failure."""
    rng = random.Random(seed)
    for index in range(count):
        try:
            check(rng)
        except Exception as error:
            error.add_note(f"{seed=}, {index=}")
            raise
