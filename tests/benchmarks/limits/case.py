"""The unit that the limit tables describe. Each table entry builds one from a ``Random``."""

from collections import deque
from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import NamedTuple


class Case(NamedTuple):
    """The call to measure, and a predicate on its result."""

    call: Callable
    check: Callable = lambda _result: True


def build_call(function, *arguments, **options):
    """Return a case that measures a call without checking its result."""
    return Case(partial(function, *arguments, **options))


def build_iteration(create_iterator, item_count):
    """Return a case that consumes ``item_count`` items without storing them."""
    return Case(lambda: deque(islice(create_iterator(), item_count), 1))
