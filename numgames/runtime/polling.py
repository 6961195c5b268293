"""Operations on long lists, split into batches with a poll of the budget's monitors after each.

The caller has charged the work. Without a monitor, a sort or a clear is the built-in operation.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

from numgames.runtime.budget import Budget

type SortKey[Item] = Callable[[Item], Any] | None

_BATCH_LENGTH = 10_000  # items that are sorted, merged or freed between two polls


def iter_merged_batches(
    runs: list[list[Any]], key: SortKey[Any], budget: Budget
) -> Iterator[list[Any]]:
    """Yield the stable merge of the sorted ``runs``, in consecutive ranges of keys."""
    starts, step = [0] * len(runs), _BATCH_LENGTH // len(runs) + 1
    # The batch ends before the pivot: the least of the items that are `step` ahead in their runs.
    # So no run contributes more than `step` items. Of equal keys, that of an earlier run is less.
    while candidates := [
        (key(run[start + step]) if key else run[start + step], index)
        for index, (run, start) in enumerate(zip(runs, starts))
        if start + step < len(run)
    ]:
        (pivot_key, pivot_index), batch = min(candidates), []
        for index, (run, start) in enumerate(zip(runs, starts)):
            if index == pivot_index:
                starts[index] += step
            else:
                find_stop = bisect_right if index < pivot_index else bisect_left
                starts[index] = find_stop(run, pivot_key, start, key=key)
            batch += run[start : starts[index]]
        yield sorted(batch, key=key)
        budget.poll_monitors()
    yield sorted(chain.from_iterable(run[start:] for run, start in zip(runs, starts)), key=key)


def merge_in_batches[Item](
    first: list[Item], second: list[Item], budget: Budget, key: SortKey[Item] = None
) -> Iterable[list[Item]]:
    """Return ``sorted(first + second, key=key)`` in consecutive slices, for two sorted lists."""
    if len(first) + len(second) > _BATCH_LENGTH and budget.is_monitored:
        return iter_merged_batches([first, second], key, budget)
    merged: list[Any] = first + second
    merged.sort(key=key)
    return [merged]


def sort_with_polling(
    items: list[Any], budget: Budget, key: SortKey[Any] = None, *, reverse: bool = False
) -> None:
    """Run ``items.sort(key=key, reverse=reverse)``. If a poll raises, ``items`` is invalid."""
    if len(items) <= _BATCH_LENGTH or not budget.is_monitored:
        items.sort(key=key, reverse=reverse)
        return
    runs = []
    while items:
        runs.append(items[-_BATCH_LENGTH:])
        del items[-_BATCH_LENGTH:]
        if reverse:  # reversing before and after the sort keeps equal items in their order
            runs[-1].reverse()
        runs[-1].sort(key=key)
        budget.poll_monitors()
    for batch in iter_merged_batches(runs if reverse else runs[::-1], key, budget):
        items += batch
    if reverse:
        items.reverse()


def clear_with_polling(items: list[Any], budget: Budget) -> None:
    """Run ``items.clear()``, which is slow if it frees many objects."""
    while len(items) > _BATCH_LENGTH and budget.is_monitored:
        del items[-_BATCH_LENGTH:]
        budget.poll_monitors()
    items.clear()
