"""Differential checks of congruences against exhaustive search and sympy."""

from decimal import Decimal
from fractions import Fraction
from math import lcm, sumprod

from sympy.ntheory.modular import solve_congruence

import numgames as ng
from tests.support.oracles import iter_box_points
from tests.support.seeds import annotate_failure


def _satisfies_target(activity, target):
    if isinstance(target, ng.Congruent):
        return (activity - target.remainder) % target.modulus == 0
    return activity <= target.high if isinstance(target, ng.AtMost) else activity == target


def _is_solution(rows, targets, x):
    return all(
        _satisfies_target(sumprod(row, x), target)
        for row, target in zip(rows, targets, strict=True)
    )


def _generate_system(rng, variable_count, other_types):
    """Return rows and targets with at least one congruence; most systems are feasible."""
    point = [rng.randint(-2, 3) for _ in range(variable_count)]
    moduli = rng.choice([[2], [4], [5], [12], [1, 2, 3, 4, 6, 8, 9, 25]])
    target_types = [ng.Congruent] * rng.choice([1, 1, 2, 3, 4, 12]) + rng.sample(
        other_types, rng.randint(0, 1)
    )
    rng.shuffle(target_types)
    rows, targets = [], []
    for target_type in target_types:
        rows.append([rng.choice([0, 1, rng.randint(-30, 30)]) for _ in range(variable_count)])
        activity = sumprod(rows[-1], point) + (rng.random() < 0.3 / len(target_types))
        targets.append(
            target_type(activity, rng.choice(moduli))
            if target_type is ng.Congruent
            else target_type(activity)
        )
    return rows, targets


def _scale_congruences(rng, rows, targets):
    """Return equivalent public arguments in which some congruences are fractions or decimals."""
    rows, targets = rows[:], targets[:]
    for i, target in enumerate(targets):
        if isinstance(target, ng.Congruent):
            scale = rng.choice([int, int, lambda n: Fraction(n, 6), lambda n: Decimal(f"{n}e-2")])
            rows[i] = list(map(scale, rows[i]))
            targets[i] = ng.Congruent(scale(target.remainder), scale(target.modulus))
    return (rows[0], targets[0]) if len(rows) == 1 else (rows, targets)


def _evaluate_objectives(objectives, x):
    return [
        sum(map(abs, x)) if objective is None else sumprod(objective, x) for objective in objectives
    ]


def check_congruences(rng):
    """Check each function that accepts variable bounds against exhaustive search."""
    variable_count = rng.randint(1, 4)
    rows, targets = _generate_system(rng, variable_count, [int, ng.AtMost])
    sum_limit = rng.choice([None, None, rng.randint(0, 8)])
    lower = [rng.randint(-4 if sum_limit is None else 0, 1) for _ in range(variable_count)]
    upper = [low + rng.randint(0, 6) for low in lower]
    expected = [x for x in iter_box_points(lower, upper) if _is_solution(rows, targets, x)]
    expected = [x for x in expected if sum_limit is None or sum(x) <= sum_limit]
    arguments = _scale_congruences(rng, rows, targets)
    bounds = {"lower": lower, "upper": upper, "max_pieces": sum_limit}
    with annotate_failure(None, (arguments, bounds)):
        assert ng.diophantine_reachable(*arguments, **bounds) == bool(expected)
        assert ng.diophantine_solve(*arguments, **bounds) in (expected or [None])
        assert ng.diophantine_count(*arguments, **bounds) == len(expected)
        assert sorted(ng.diophantine_solutions(*arguments, **bounds)) == expected
        cost_vector = [rng.randint(-3, 3) for _ in range(variable_count)]
        ranked = list(ng.diophantine_solutions(*arguments, costs=cost_vector, **bounds))
        assert sorted(ranked) == expected
        assert [sumprod(cost_vector, x) for x in ranked] == sorted(
            sumprod(cost_vector, x) for x in expected
        )
        for objectives in ([None], [cost_vector], [cost_vector, None], [None, cost_vector]):
            costs = None if objectives == [None] else objectives
            optimum = ng.diophantine_minimize(*arguments, costs=costs, **bounds)
            assert optimum in (expected or [None])
            assert all(
                _evaluate_objectives(objectives, optimum) <= _evaluate_objectives(objectives, x)
                for x in expected
            )


def _assert_reduced_lattice_contains(point, basis, small_solutions):
    # Gram-Schmidt: the basis is independent, size-reduced and satisfies the Lovasz condition.
    orthogonal = []
    for vector in basis:
        mus = [Fraction(sumprod(vector, other), sumprod(other, other)) for other in orthogonal]
        projection = [
            x - sumprod(mus, [other[i] for other in orthogonal]) for i, x in enumerate(vector)
        ]
        assert next(filter(None, vector)) > 0
        assert any(projection)
        assert all(2 * abs(mu) <= 1 for mu in mus)
        for mu, previous in zip(mus[-1:], orthogonal[-1:], strict=True):
            assert sumprod(projection, projection) >= (Fraction(3, 4) - mu**2) * sumprod(
                previous, previous
            )
        orthogonal.append(projection)
    # Each small solution differs from the particular one by an integer combination of the basis.
    for x in small_solutions:
        residual = [a - b for a, b in zip(x, point, strict=True)]
        for vector, projection in zip(reversed(basis), reversed(orthogonal), strict=True):
            multiplier = sumprod(residual, projection) // sumprod(projection, projection)
            residual = [a - multiplier * b for a, b in zip(residual, vector, strict=True)]
        assert not any(residual)


def check_general_congruences(rng):
    """Check the general solution and the minimum L1 norm against the solutions near the origin."""
    variable_count = rng.randint(1, 3)
    rows, targets = _generate_system(rng, variable_count, [int])
    arguments = _scale_congruences(rng, rows, targets)
    small_solutions = [
        x
        for x in iter_box_points([-4] * variable_count, [4] * variable_count)
        if _is_solution(rows, targets, x)
    ]
    with annotate_failure(None, arguments):
        general = ng.diophantine_general(*arguments)
        optimum = ng.diophantine_minimize(*arguments, lower=None)
        assert ng.diophantine_reachable(*arguments, lower=None) == (general is not None)
        if general is None:
            assert (small_solutions, optimum) == ([], None)
            return
        point, basis = general
        for x in (point, optimum, *(map(sum, zip(point, vector, strict=True)) for vector in basis)):
            assert _is_solution(rows, targets, x := tuple(x))
            assert len(x) == variable_count
        assert all(
            _evaluate_objectives([None], optimum) <= _evaluate_objectives([None], x)
            for x in small_solutions
        )
        _assert_reduced_lattice_contains(point, basis, small_solutions)


def check_congruences_against_sympy(rng):
    """Check Chinese remaindering in one variable, with moduli that often share factors."""
    bits, number = rng.choice([3, 8, 30, 100]), rng.getrandbits(500)
    moduli = [rng.getrandbits(bits) + 1 for _ in range(rng.randint(1, 12))]
    pairs = [(number % modulus + (rng.random() < 0.1), modulus) for modulus in moduli]
    arguments = [[1]] * len(pairs), [ng.Congruent(*pair) for pair in pairs]
    with annotate_failure(None, pairs):
        optimum, general = ng.diophantine_minimize(*arguments), ng.diophantine_general(*arguments)
        if (expected := solve_congruence(*pairs)) is None:
            assert optimum is general is None
        else:
            assert optimum == (expected[0],)
            assert general.basis == ((lcm(*moduli),),)
            assert (general.particular[0] - expected[0]) % lcm(*moduli) == 0
