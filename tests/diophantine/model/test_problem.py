"""The repr of a problem, by which a failing random test names its instance."""

from numgames.diophantine.model.problem import PresolvedProblem, Problem


def test_repr_is_the_constructor_call():
    problem = Problem([[3, 5]], [7], [None], [0, 1], [None, 4])
    assert repr(problem) == "Problem([[3, 5]], [7], [None], [0, 1], [None, 4])"
    presolved = PresolvedProblem([[3, 5]], [7], [9], [2, 4])
    assert repr(presolved) == "PresolvedProblem([[3, 5]], [7], [9], [2, 4])"
