"""The result of a presolve step that changes the variables of an optimization problem."""

from collections.abc import Callable
from typing import NamedTuple

from numgames.diophantine.model.problem import Problem


class Substitution(NamedTuple):
    """An equivalent problem in other variables.

    ``postsolve`` maps one of its solutions back, and adds ``objective_offset`` to the first
    objective. It maps optimal solutions to optimal solutions.
    """

    problem: Problem
    objectives: list[list[int]]
    postsolve: Callable[[list[int]], list[int]]
    objective_offset: int = 0
