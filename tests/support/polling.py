"""A monitor that counts polls, for the tests of steps that are charged in advance."""

import sys
from collections import Counter
from contextlib import ExitStack, contextmanager
from unittest import mock

from numgames.runtime import budget, polling


class PollCounter:
    """Counts the calls of ``poll_monitors``, by the name of their caller outside the runtime."""

    def __init__(self):
        self.counts = Counter()

    def attach_budget(self, _budget):
        return True

    def poll_budget(self, _budget):
        frame = sys._getframe(1)
        if frame.f_code is budget.Budget.poll_monitors.__code__:
            while frame.f_globals["__package__"] == "numgames.runtime":
                frame = frame.f_back
            self.counts[frame.f_code.co_name] += 1


@contextmanager
def count_polls(batch_length=4):
    """Yield the counts of a ``PollCounter`` on all new budgets, with batches of a few items."""
    counter = PollCounter()
    with ExitStack() as stack:
        stack.enter_context(budget.ACTIVE_MONITORS.set((counter,)))
        stack.enter_context(mock.patch.object(budget, "WORK_PER_POLL", batch_length - 1))
        stack.enter_context(mock.patch.object(polling, "_BATCH_LENGTH", batch_length))
        yield counter.counts
