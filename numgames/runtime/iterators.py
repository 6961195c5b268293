"""The iterators that API functions return, which cannot mistake an interruption for their end.

A generator that has raised looks exhausted, so Ctrl-C or a limit would pass for "no more results".
A guard therefore follows the generator, and raises on every ``next`` unless that ran to its end.
"""

from collections.abc import Iterable, Iterator
from copy import copy
from itertools import chain, islice
from typing import Any

from numgames.errors import TooHardError
from numgames.runtime.budget import Budget

_ITEMS_PER_CHECKPOINT = 1000  # items within a batch are free, so no charge would poll the contexts


def create_result_iterator[Item](
    batches: Iterable[Iterable[Item]], budget: Budget
) -> Iterator[Item]:
    """Flatten ``batches``, with the whole ``max_work`` for each. After an error, always raise."""
    is_exhausted = False
    stop_error: TooHardError | None = None

    def iter_items() -> Iterator[Item]:
        nonlocal is_exhausted, stop_error
        try:
            budget.reset_work_limit()
            for batch in batches:
                items = iter(batch)
                for first_item in items:
                    yield first_item
                    for item in islice(items, _ITEMS_PER_CHECKPOINT):  # noqa: UP028
                        yield item  # "yield from" would not notice Ctrl-C
                    budget.reset_work_limit()
                    budget.run_checkpoint()
        except TooHardError as error:
            stop_error = copy(error)  # without the traceback, which would keep the search alive
            raise
        is_exhausted = True

    def require_exhausted() -> None:
        if stop_error is not None:
            raise copy(stop_error)
        if not is_exhausted:
            raise RuntimeError("this iterator was interrupted and cannot resume: create a new one")

    guard: Iterator[Any] = iter(require_exhausted, None)
    return chain(iter_items(), guard)
