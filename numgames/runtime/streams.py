"""The generator protocol of drivers and subsolvers, and its combinators.

A yielded ``int`` is a yield point, at which a scheduler may switch to another subsolver. Its value
is a work estimate and nothing else: the work that the generator expects to need before it makes
further progress, or 0 if the next step is small. Any other yielded value is a result, so a result
is never a bare ``int`` or ``None``.

A ``Task`` yields only work estimates, and returns its result. A ``Stream`` yields results as well,
and returns when there are no more.
"""

from collections.abc import Callable, Generator, Iterable, Iterator

from numgames.runtime.budget import Budget, SubsolverMemoryError

type Task[Result] = Generator[int, None, Result]
type Stream[Item] = Generator[int | Item]


def map_stream[Item, Mapped](
    function: Callable[[Item], Mapped | None], stream: Iterable[int | Item]
) -> Stream[Mapped]:
    """Apply ``function`` to each result. Where it returns ``None``, a yield point takes over."""
    for item in stream:
        mapped = item if isinstance(item, int) else function(item)
        yield 0 if mapped is None else mapped


def flat_map_stream[Item, Mapped](
    function: Callable[[Item], Iterable[int | Mapped]], stream: Iterable[int | Item]
) -> Stream[Mapped]:
    """Replace each result with the stream that ``function`` returns for it."""
    for item in stream:
        if isinstance(item, int):
            yield item
        else:
            yield from function(item)
            yield 0


def take_first[Item](stream: Iterable[int | Item]) -> Task[Item | None]:
    """Return the stream's next result, or ``None`` at its end. The stream can be resumed."""
    for item in stream:
        if not isinstance(item, int):
            return item
        yield item
    return None


def run_until[Result](is_done: Callable[[], bool], task: Task[Result]) -> Task[Result | None]:
    """Return the task's result, or close it and return ``None`` once ``is_done()`` holds."""
    try:
        while not is_done():
            yield next(task)
    except StopIteration as stop:
        result: Result = stop.value
        return result
    finally:
        task.close()
    return None


def iter_results[Item](stream: Iterable[int | Item], budget: Budget) -> Iterator[Item]:
    """Run a stream alone, and yield its results. An estimate above the work limit raises."""
    try:
        for item in stream:
            if not isinstance(item, int):
                yield item
            elif item:
                budget.require_resources(item)
    except SubsolverMemoryError:
        raise budget.create_limit_error() from None


def run_to_completion[Result](task: Task[Result], budget: Budget) -> Result:
    """Run a task alone, and return its result. An estimate above the work limit raises."""
    try:
        while True:
            if work_estimate := next(task):
                budget.require_resources(work_estimate)
    except StopIteration as stop:
        result: Result = stop.value
        return result
    except SubsolverMemoryError:
        raise budget.create_limit_error() from None
