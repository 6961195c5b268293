"""Counting solutions."""

from numgames.diophantine.drivers.enumeration import presolve_for_enumeration
from numgames.diophantine.model.problem import Problem
from numgames.diophantine.portfolios.counting import run_counting_portfolio
from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_product_work
from numgames.runtime.streams import Task


def count_solutions(problem: Problem, budget: Budget) -> Task[int]:
    """Return the number of solutions.

    :raises ValueError: if there are infinitely many.
    """
    if (presolved := (yield from presolve_for_enumeration(problem, budget))) is None:
        return 0
    count = 1
    if presolved.problem.rows:
        count = yield from run_counting_portfolio(problem, presolved, budget)
    for _, domain_width in presolved.empty_columns:
        budget.charge_work(estimate_product_work(count.bit_length(), domain_width.bit_length()))
        count *= domain_width + 1
    return count
