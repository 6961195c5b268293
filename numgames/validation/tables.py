"""Arrays and tables of other libraries, recognized by duck typing so that none is imported.

An array is any value for which ``get_shape`` is not empty; a table is an array of two dimensions.
An array is read through its own conversion method. Iteration is not reliable: depending on the
library, it yields the column labels, the columns or the entries.
"""

from collections.abc import Sequence
from operator import index
from typing import Any

from numgames.errors import create_type_error

_CONVERSION_METHODS = "tolist", "to_list", "to_pylist", "toarray", "rows", "to_numpy"  # by priority
_MISSING_TYPE_NAMES = frozenset(["NoneType", "NAType", "NaTType", "MaskedConstant"])


def get_shape(value: Any) -> tuple[int, ...]:
    """Return the length of each dimension of an array, and ``()`` for any other value."""
    if hasattr(value, "shape"):
        try:
            return tuple(map(index, value.shape))
        except TypeError:  # a symbolic dimension
            return ()
    if hasattr(value, "nrows"):  # python-flint
        return value.nrows(), value.ncols()
    return (len(value),) if hasattr(type(value), "to_pylist") else ()  # pyarrow


def is_masked(value: Any) -> bool:
    """Return whether ``value`` is a masked array or scalar with at least one masked entry."""
    return callable(getattr(value, "filled", None)) and bool(value.mask.any())


def _is_arrow_table(value: Any) -> bool:
    return hasattr(type(value), "num_columns")


def _apply_conversions(array: Any) -> Any:
    """Apply conversion methods until none is left, as in sparse matrix to array to lists."""
    if _is_arrow_table(array):  # its to_pylist returns dicts, which lose columns of equal name
        columns = [column.to_pylist() for column in array.columns]
        return [[column[i] for column in columns] for i in range(len(array))]
    for method_name in _CONVERSION_METHODS:
        if callable(method := getattr(array, method_name, None)):
            # The common dtype of integer columns can be float, so request objects.
            return _apply_conversions(
                method(dtype=object) if method_name == "to_numpy" else method()
            )
    return array


def convert_to_lists(array: Any, name: str) -> list[Any]:
    """Return the entries of a one-dimensional array, or the rows of a table."""
    # The conversion can turn a datetime or timedelta into an integer without its unit.
    if getattr(getattr(array, "dtype", None), "kind", None) in ("m", "M"):
        raise TypeError(f"{name} must contain numbers, not dates or times")
    try:
        if type(converted := _apply_conversions(array)) is list or len(get_shape(array)) == 1:
            return list(converted)
    except TypeError, ValueError, NotImplementedError:
        pass
    raise create_type_error(name, "a supported array or table", array, "; convert it to lists")


def reject_missing_values(entries: Sequence[Any], name: str) -> None:
    """Raise ``TypeError`` if ``entries``, which come from an array, include a missing value.

    A null or masked entry converts to ``None``, which would otherwise be read as "no bound" or as
    the default objective.
    """
    if set(map(type, entries)) <= {int}:
        return
    for i, entry in enumerate(entries):
        is_nan = isinstance(entry, float) and entry != entry
        if is_nan or type(entry).__name__ in _MISSING_TYPE_NAMES:
            raise TypeError(
                f"{name}[{i}] must not be a missing value (null, NaN or masked): fill it in; "
                "where None is valid, pass it in a list"
            )


def get_labels(array: Any) -> list[Any]:
    """Return the labels along each dimension, with ``None`` for an unlabeled dimension."""
    if hasattr(array, "iloc"):  # pandas
        return list(array.axes)
    return [None, array.column_names if _is_arrow_table(array) else getattr(array, "columns", None)]


def are_labels_equal(labels: Any, other_labels: Any) -> bool:
    """Return whether the labels are equal, in order. A NaN or NA label equals itself."""
    # A set compares without calling bool(pandas.NA), which raises.
    return all(len({a, b}) == 1 or repr(a) == repr(b) for a, b in zip(labels, other_labels))
