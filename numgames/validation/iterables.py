"""Conversion of iterable arguments to lists, with checks of their length, order and labels."""

import sys
from array import array
from collections.abc import Iterable, MappingView, Sequence, Set, Sized
from itertools import chain, islice
from math import prod
from typing import Any
lazy from decimal import Decimal

from numgames.errors import create_type_error
from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_integer_bytes
from numgames.validation.integers import has_only_ints, try_read_integers, try_read_ratio
from numgames.validation.tables import (
    are_labels_equal,
    convert_to_lists,
    get_labels,
    get_shape,
    reject_missing_values,
)

WORK_PER_INDEX = 60  # the fixed work of any call for one variable or row, including its memory
_WORK_PER_ENTRY = 2  # to copy and check a further value at an index that is already charged
_WORK_PER_ITERATION = 20  # to get one value from an iterator and estimate its size
_BITS_PER_WORK_UNIT = 32  # of the values that iteration allocates
_BYTES_PER_ENTRY = estimate_integer_bytes(64)
_MAX_UNCHARGED_ENTRIES = 10_000  # of a matrix that is checked before it is charged
_CHUNK_LENGTH = 32  # values consumed between two charges


def is_collection(value: Any) -> bool:
    """Return whether ``value`` is a collection. Strings and subscriptable integers are scalars."""
    if type(value) is int:
        return False
    if type(value) is list or type(value) is tuple:
        return True
    if not (hasattr(value, "__iter__") or hasattr(value, "__getitem__")):
        return False
    if hasattr(value, "shape"):  # a NumPy array of any dimension has __index__
        return bool(get_shape(value))
    return not (hasattr(value, "__index__") or isinstance(value, str | bytes | bytearray | type))


def _is_unordered(values: Any) -> bool:
    is_set = isinstance(values, Set) or hasattr(type(values), "issubset")
    return is_set and not isinstance(values, Sequence | MappingView)


def _create_unordered_error(name: str, values: Any) -> TypeError:
    hint = "; its order is significant, and a set is unordered"
    return create_type_error(name, "a sequence", values, hint)


def _estimate_bits(value: Any) -> int:
    """Estimate the memory of ``value`` in bits, independent of the platform."""
    if type(value) is int:
        return value.bit_length()
    if isinstance(value, Decimal):
        return 4 * len(str(value))
    if ratio := try_read_ratio(value):
        return sum(map(int.bit_length, ratio))
    if isinstance(value, Sized) and type(value) is not range and not hasattr(value, "shape"):
        return 64 * len(value)
    return 64 * sum(get_shape(value))


def _read_iterator(iterator: Iterable[Any], work_per_value: int, budget: Budget) -> list[Any]:
    """List ``iterator``, charging each value by size. An infinite one exhausts ``budget``."""
    values: list[Any] = []
    while chunk := list(islice(iterator, _CHUNK_LENGTH)):
        chunk_bits = sum(map(_estimate_bits, chunk))
        budget.charge_work(work_per_value * len(chunk) + chunk_bits // _BITS_PER_WORK_UNIT)
        values += chunk
    return values


def _read_vector(vector: Any, name: str, work_per_value: int, budget: Budget) -> list[Any]:
    """List a one-dimensional array, or a table of one row or one column."""
    shape = get_shape(vector)
    if len(shape) > 2 or (len(shape) == 2 and 1 not in shape):
        dimensions = " by ".join(map(str, shape))
        raise TypeError(f"{name} must be one row or one column, not a table of {dimensions}")
    budget.charge_work(work_per_value * prod(shape))
    entries = convert_to_lists(vector, name)
    if len(shape) == 2:
        entries = list(chain.from_iterable(entries))
    reject_missing_values(entries, name)
    return entries


def read_sequence(
    values: Any,
    name: str,
    budget: Budget,
    ordered: bool = False,
    max_length: int | None = None,
    work_per_value: int = WORK_PER_INDEX,
) -> list[Any]:
    """Return ``values`` as a new list, without validating the elements' types.

    A range or an iterator is truncated to ``max_length`` values. A set is a ``TypeError`` if
    ``ordered`` is true, and is sorted otherwise.
    """
    if type(values) is list or type(values) is tuple or type(values) is array:
        budget.charge_work(work_per_value * len(values))
        return list(values)
    if type(values) is range:
        values = values[: sys.maxsize if max_length is None else max_length]
        extra_bits = max(values.start.bit_length(), values.stop.bit_length(), 64) - 64
        budget.charge_work((work_per_value + extra_bits // _BITS_PER_WORK_UNIT) * len(values))
        return list(values)
    if not is_collection(values):
        raise create_type_error(name, "an iterable of numbers", values)
    if get_shape(values):
        return _read_vector(values, name, work_per_value, budget)
    if hasattr(values, "keys") and hasattr(values, "items"):
        raise create_type_error(name, "a sequence", values, "; pass its .keys() or its .values()")
    if ordered and _is_unordered(values):
        raise _create_unordered_error(name, values)
    work_per_value = max(work_per_value, _WORK_PER_ITERATION)
    try:
        result = _read_iterator(islice(values, max_length), work_per_value, budget)
    except (TypeError, LookupError) as error:
        if hasattr(values, "__iter__"):
            raise  # the exception comes from the caller's iterator
        raise create_type_error(name, "an iterable of numbers", values) from error
    if _is_unordered(values):
        try:  # noqa: SIM105, as importing contextlib is slow
            result.sort()
        except TypeError, ArithmeticError:
            pass  # validating the elements reports the invalid one, with its index
    return result


class Axis:
    """One dimension of a problem, such as its variables or rows, shared by several arguments.

    The first argument read sets the length, ``count``. Each later argument must have that length,
    and the same labels if it has any. The first argument may be a set only if ``ordered`` is false
    and no later argument is read. Error messages call one element ``element_name``.
    """

    __slots__ = ("_element_name", "_first_labels", "_ordered", "_set_argument", "budget", "count")

    def __init__(self, element_name: str, budget: Budget, ordered: bool = True) -> None:
        self._element_name = element_name
        self.budget = budget
        self._ordered = ordered
        self.count = 0
        self._first_labels: tuple[str, Any] | None = None  # (argument name, labels)
        self._set_argument: tuple[str, Any] | None = None  # (argument name, set)

    def read_integers(self, values: Any) -> list[int] | None:
        """Run ``read_first`` on a list or tuple of integers; return ``None`` for other values."""
        if type(values) is not list and type(values) is not tuple:
            return None
        if integers := try_read_integers(values):
            self.count = count = len(integers)
            self.budget.charge_work(WORK_PER_INDEX * count)
        return integers

    def read_integer_rows(self, matrix: list[Any]) -> list[list[int]] | None:
        """Run ``read_rows`` on a list of equally long lists of ``int``; else return ``None``."""
        if not matrix or type(matrix[0]) is not list:
            return None
        count, row_count = len(matrix[0]), len(matrix)
        if count * row_count > _MAX_UNCHARGED_ENTRIES:
            return None
        for row in matrix:
            if type(row) is not list or len(row) != count or not has_only_ints(row):
                return None
        self.count = count
        self.budget.charge_work(
            WORK_PER_INDEX * (count + row_count) + _WORK_PER_ENTRY * count * row_count
        )
        return list(map(list, matrix))

    def read_first(self, values: Any, name: str) -> list[Any]:
        """List the argument that sets ``count``, and charge the fixed work of each index."""
        if type(values) is list or type(values) is tuple:
            self.count = count = len(values)
            self.budget.charge_work(WORK_PER_INDEX * count)
            return [*values]
        result = read_sequence(values, name, self.budget, self._ordered)
        self.count = len(result)
        if type(values) is not range:
            self._set_argument = (name, values) if _is_unordered(values) else None
            self._check_vector_labels(values, name)
        return result

    def read_matching(self, values: Any, name: str) -> list[Any]:
        """List a later argument, which must have ``count`` values."""
        if self._set_argument:
            raise _create_unordered_error(*self._set_argument)
        count = self.count
        if (type(values) is list or type(values) is tuple) and len(values) == count:
            self.budget.charge_work(_WORK_PER_ENTRY * count)
            return [*values]
        result = read_sequence(values, name, self.budget, True, count + 1, _WORK_PER_ENTRY)
        if len(result) != count:
            actual = len(result) if len(result) < count else "more"
            raise ValueError(
                f"{name} must have one value for each {self._element_name} ({count}), not {actual}"
            )
        self._check_vector_labels(values, name)
        return result

    def read_rows(self, matrix: Any, name: str, row_axis: Axis) -> list[list[Any]] | None:
        """List a table or an iterable of rows, as the first argument of this axis and ``row_axis``.

        Return ``None`` if ``matrix`` is a sequence of scalars.
        """
        if type(matrix) is not list and len(get_shape(matrix)) == 2:
            return self._read_table(matrix, name, row_axis)
        rows = row_axis.read_first(matrix, name)
        if not rows:
            return []
        if not is_collection(rows[0]):
            return None
        self._ordered = True
        rows[0] = self.read_first(rows[0], f"{name}[0]")
        self.budget.require_resources(0, _BYTES_PER_ENTRY * row_axis.count * self.count)
        for i in range(1, row_axis.count):
            rows[i] = self.read_matching(rows[i], f"{name}[{i}]")
        return rows

    def _read_table(self, table: Any, name: str, row_axis: Axis) -> list[list[Any]]:
        shape = row_axis.count, self.count = get_shape(table)
        self.budget.require_resources(0, _BYTES_PER_ENTRY * prod(shape))
        self.budget.charge_work(WORK_PER_INDEX * sum(shape) + _WORK_PER_ENTRY * prod(shape))
        for axis, labels in zip((row_axis, self), get_labels(table)):
            axis._check_labels(labels, name)
        rows = list(map(list, convert_to_lists(table, name)))
        for i, row in enumerate(rows):
            reject_missing_values(row, f"{name}[{i}]")
        return rows

    def _check_labels(self, labels: Any, name: str) -> None:
        """Raise ``ValueError`` if ``labels`` differ from the first labels. ``None`` matches any."""
        if labels is None:
            return
        if self._first_labels is None:
            self._first_labels = name, labels
            return
        first_name, first_labels = self._first_labels
        if not are_labels_equal(labels, first_labels):
            raise ValueError(
                f"{name} must have the same {self._element_name} labels as {first_name}, in the "
                "same order: reorder it, or pass .to_numpy() to pair values by position"
            )

    def _check_vector_labels(self, vector: Any, name: str) -> None:
        # For a table of one row or one column, compare the dimension whose length is count.
        shape = get_shape(vector)
        if shape.count(self.count) == 1:
            self._check_labels(get_labels(vector)[shape.index(self.count)], name)
