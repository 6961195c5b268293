"""A portfolio of subsolvers that share one budget, under deterministic stride scheduling.

No estimate predicts which subsolver suits a hard instance, so all that apply are interleaved. A
subsolver's virtual time is its start delay plus its work so far times the stride of its priority.
The one with the least virtual time runs for the next time slice.

A subsolver is a generator, as in ``streams.py``. Its latest work estimate counts as already used.
So one with an expensive next step waits until the others have had as much work, and one whose
estimate exceeds the work limit runs last.
"""

from collections.abc import Callable, Generator, Iterable
from enum import Enum

from numgames.runtime.budget import WORK_PER_TIME_SLICE, Budget, SubsolverMemoryError


class Priority(Enum):
    """A subsolver's share of the work. The value is the stride: virtual time per unit of work."""

    HIGH = 1
    LOW = 8
    BACKGROUND = 64


class EmptyPortfolioError(Exception):
    """A portfolio has no complete subsolver, so it could never prove a result. This is a bug."""


class SubsolverSpec[Features, **Arguments, Yielded, Result]:
    """One subsolver of a portfolio, and when to run it. The callables take the problem's features.

    :param solve: Creates the generator. It must defer all work to the first ``next``.
    :param is_complete: Whether returning is a proof: that every solution within the cutoff bound
        was yielded, or that the returned value is the result. The portfolio ends when a complete
        subsolver returns. An incomplete one that returns only leaves the portfolio.
    :param get_start_delay: The virtual time at which the subsolver starts.
    :param get_first_time_slice: The work for which it runs uninterrupted once it starts.
    :param rationale: Why the subsolver is in the portfolio. ``nox -s ablation`` measures it.
    """

    __slots__ = (
        "get_first_time_slice",
        "get_priority",
        "get_start_delay",
        "is_applicable",
        "is_complete",
        "name",
        "rationale",
        "solve",
    )

    def __init__(
        self,
        name: str,
        solve: Callable[Arguments, Generator[Yielded, None, Result]],
        *,
        is_applicable: Callable[[Features], object] = lambda _: True,
        is_complete: bool,
        get_priority: Callable[[Features], Priority] = lambda _: Priority.HIGH,
        get_start_delay: Callable[[Features], int] = lambda _: 0,
        get_first_time_slice: Callable[[Features], int] = lambda _: 0,
        rationale: str,
    ) -> None:
        self.name, self.solve, self.rationale = name, solve, rationale
        self.is_applicable, self.is_complete = is_applicable, is_complete
        self.get_priority, self.get_start_delay = get_priority, get_start_delay
        self.get_first_time_slice = get_first_time_slice


class Subsolver[Yielded, Result]:
    """A running instance of a ``SubsolverSpec``, with its scheduling state."""

    __slots__ = (
        "generator",
        "is_complete",
        "name",
        "stride",
        "uninterrupted_work",
        "virtual_time",
        "work_estimate",
    )

    def __init__[Features](
        self,
        spec: SubsolverSpec[Features, ..., Yielded, Result],
        features: Features,
        generator: Generator[Yielded, None, Result],
    ) -> None:
        self.name, self.is_complete, self.generator = spec.name, spec.is_complete, generator
        self.stride: int = spec.get_priority(features).value
        self.virtual_time = spec.get_start_delay(features)
        self.uninterrupted_work = spec.get_first_time_slice(features)  # what is left of it
        self.work_estimate = 0

    def get_rank(self, budget: Budget) -> tuple[bool, int]:
        """Return a sort key that is least for the subsolver to run next."""
        next_time = self.virtual_time + self.work_estimate * self.stride
        return not budget.has_work_for(self.work_estimate), next_time


def create_subsolvers[Features, **Arguments, Yielded, Result](
    specs: Iterable[SubsolverSpec[Features, Arguments, Yielded, Result]],
    features: Features,
    /,
    *arguments: Arguments.args,
    **options: Arguments.kwargs,
) -> list[Subsolver[Yielded, Result]]:
    """Instantiate each spec that applies to ``features``, with the arguments of its ``solve``."""
    return [
        Subsolver(spec, features, spec.solve(*arguments, **options))
        for spec in specs
        if spec.is_applicable(features)
    ]


def _select_subsolver[Yielded, Result](
    subsolvers: list[Subsolver[Yielded, Result]], budget: Budget
) -> tuple[Subsolver[Yielded, Result], int]:
    """Return the subsolver to run, and the virtual time at which its time slice ends."""
    selected, *others = sorted(subsolvers, key=lambda subsolver: subsolver.get_rank(budget))
    return selected, (others[0].get_rank(budget)[1] if others else 0) + WORK_PER_TIME_SLICE


def _close_subsolvers[Yielded, Result](subsolvers: list[Subsolver[Yielded, Result]]) -> None:
    for subsolver in subsolvers:
        subsolver.generator.close()


def run_portfolio[Yielded, Result](
    subsolvers: list[Subsolver[Yielded, Result]], budget: Budget, *, allows_repeats: bool = False
) -> Generator[int | Yielded, None, Result]:
    """Interleave the subsolvers, and return what the first complete one to finish returns.

    With ``allows_repeats``, the results of all subsolvers pass through. Otherwise the first
    complete subsolver to yield a result continues alone, so that it yields each result once. The
    portfolio takes over the list, and is itself a complete subsolver.

    An error that ends the call leaves the subsolvers open. Freeing their memory is slow, so it is
    deferred until the caller has handled the error and drops its traceback.
    """
    if not any(subsolver.is_complete for subsolver in subsolvers):
        raise EmptyPortfolioError
    work_by_subsolver, slice_end = budget.work_by_subsolver, WORK_PER_TIME_SLICE
    current = min(subsolvers, key=lambda subsolver: subsolver.virtual_time)
    try:
        while True:
            work_before, has_ended = budget.work_used, False
            try:
                item = next(current.generator)
            except StopIteration as stop:
                if current.is_complete:
                    result: Result = stop.value
                    break
                has_ended = True
            except SubsolverMemoryError:
                if not any(other.is_complete for other in subsolvers if other is not current):
                    raise
                has_ended = True
            finally:
                work = budget.work_used - work_before
                work_by_subsolver[current.name] = work_by_subsolver.get(current.name, 0) + work
            current.virtual_time += work * current.stride
            current.uninterrupted_work -= work
            if has_ended:
                subsolvers.remove(current)
                current, slice_end = _select_subsolver(subsolvers, budget)
                yield current.work_estimate
                continue
            if isinstance(item, int):
                estimate = current.work_estimate = int(item)
            else:
                estimate = current.work_estimate = 0
                if not allows_repeats and current.is_complete:
                    subsolvers[:] = [current]  # releases the memory of the others
                yield item
                if len(subsolvers) == 1:
                    continue
            is_slice_over = (
                current.virtual_time + estimate * current.stride > slice_end
                and estimate >= current.uninterrupted_work
            )
            if len(subsolvers) > 1 and (is_slice_over or not budget.has_work_for(estimate)):
                current.uninterrupted_work = 0
                current, slice_end = _select_subsolver(subsolvers, budget)
            yield current.work_estimate
    except GeneratorExit, SubsolverMemoryError:  # the call continues, and may need the memory
        _close_subsolvers(subsolvers)
        raise
    _close_subsolvers(subsolvers)
    return result
