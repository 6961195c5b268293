"""Builders of limit cases for the gcd, numerical semigroups, puzzles and command line."""

import runpy
import sys
import tempfile
from contextlib import redirect_stdout
from functools import partial
from math import factorial, gcd, prod, sumprod
from unittest import mock

import numgames as ng
from tests.benchmarks import inputs
from tests.benchmarks.limits.case import Case
from tests.support import oracles, puzzle_oracles
from tests.support.instances import generate_feasible_target


def build_gcd(numbers):
    def check_identity(result):
        divisor, *multipliers = result
        is_common_divisor = not any(number % divisor for number in numbers)
        return is_common_divisor and sumprod(numbers, multipliers) == divisor > 0

    return Case(partial(ng.extended_gcd, *numbers), check_identity)


def build_frobenius(generators):
    """Check the Frobenius number against the volume lower bound and Schur's upper bound."""
    dimension = len(generators) - 1

    def check_bounds(number):
        volume = factorial(dimension) * prod(generators)
        is_below_schur_bound = number < min(generators) * max(generators)
        return volume <= (number + sum(generators)) ** dimension and is_below_schur_bound

    return Case(partial(ng.frobenius_number, generators), check_bounds)


def build_semigroup_attribute(name, generators):
    return Case(lambda: getattr(ng.ReachableSet(generators), name))


def build_semigroup_solve(rng, generators):
    target = generate_feasible_target(rng, generators, 3)
    return Case(
        lambda: ng.ReachableSet(generators).solve(target),
        lambda x: x and min(x) >= 0 and sumprod(generators, x) == target,
    )


def build_consecutive_sums(semiprime):
    def check_sums(ranges):
        return [(r.start + r[-1]) * (r.stop - r.start) for r in ranges] == [2 * semiprime] * 3

    return Case(lambda: list(ng.consecutive_sums(semiprime)), check_sums)


def build_doubling_game(rng, digits):
    [limit] = inputs.generate_numbers(rng, 1, digits)
    call = partial(ng.number_game_moves, [(2, 0), (2, 1)], limit)
    return Case(call, lambda moves: moves == ng.doubling_game_moves(limit))


def build_multiplication_game(rng, digits):
    """Multiply by 2 to 9. A round divides ``remaining_factor`` by 18; Alice wins from 9 or less."""
    [limit] = inputs.generate_numbers(rng, 1, digits)
    remaining_factor = limit + 1
    while remaining_factor > 18:
        remaining_factor = -(-remaining_factor // 18)
    call = partial(ng.number_game_winner, [(a, 0) for a in range(2, 10)], limit, passing="wins")
    return Case(call, lambda winner: winner == ("Alice" if remaining_factor <= 9 else "Bob"))


def build_addition_game(rng, limit):
    game = inputs.generate_additive_moves(rng), limit
    call = partial(ng.number_game_moves, *game)
    return Case(call, lambda moves: moves == puzzle_oracles.find_winning_moves(*game))


def build_dragon_duel(rng, digits):
    """Use swords whose net cuts are coprime, so that the prince wins."""
    [heads] = inputs.generate_numbers(rng, 1, 3 * digits)
    a, b, c, d = sorted(inputs.generate_numbers(rng, 4, digits))
    while gcd(d - a, c - b) > 1:
        d += 1
    swords = (d, a), (c, b)
    return Case(
        partial(ng.dragon_duel_plan, heads, *swords),
        lambda plan: plan and oracles.replay_plan(heads, swords, plan) == "PRINCE",
    )


def build_command_line(rng, line_count, digits=8):
    input_file = tempfile.NamedTemporaryFile("w")  # noqa: SIM115, as it lives as long as the case
    for i in range(line_count):
        print("".join(rng.choices("123456789", k=digits)), i % 97, 5, 7, i % 13, file=input_file)
    input_file.flush()

    def count_output_lines():
        with tempfile.TemporaryFile("w+") as output_file, redirect_stdout(output_file):
            with mock.patch.object(sys, "argv", ["numgames", "dragon", input_file.name]):
                runpy.run_module("numgames", run_name="__main__")
            output_file.seek(0)
            return sum(1 for _ in output_file)

    return Case(count_output_lines, lambda actual: actual == line_count)
