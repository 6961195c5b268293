"""Measuring the work of calls, in total and by subsolver."""

import sys
from collections import Counter, deque
from contextlib import ExitStack, contextmanager
from unittest import mock

import numgames


@contextmanager
def record_budgets(max_count=None, max_work=None):
    """Yield a deque of the last ``max_count`` budgets created, with limits capped at ``max_work``.

    This also works for earlier releases, whose ``Budget`` is in another module.
    """
    budgets = deque(maxlen=max_count)
    budget_type = sys.modules[numgames.extended_gcd.__module__].read_budget(None).__class__
    initialize = budget_type.__init__

    def record_budget(budget, work_limit, *arguments):
        if max_work is not None and type(budget) is budget_type:
            work_limit = max_work if work_limit is None else min(work_limit, max_work)
        initialize(budget, work_limit, *arguments)
        budgets.append(budget)

    with mock.patch.object(budget_type, "__init__", record_budget):
        yield budgets


def measure_work_by_subsolver(function, *arguments, **options):
    """Return the work of each subsolver in one call."""
    with record_budgets() as budgets:
        function(*arguments, **options)
    return sum((Counter(budget.work_by_subsolver) for budget in budgets), Counter())


@contextmanager
def disable_subsolver(name, spec_tables):
    """Make every spec with this name inapplicable."""
    specs = [spec for table in spec_tables for spec in table if spec.name == name]
    assert specs, f"no spec is named {name!r}"
    with ExitStack() as stack:
        for spec in specs:
            stack.enter_context(mock.patch.object(spec, "is_applicable", return_value=False))
        yield


def get_work_used(budget):
    """Return the work charged to a budget. Releases up to 0.3.0 name the attribute ``spent``."""
    return budget.work_used if hasattr(budget, "work_used") else budget.spent
