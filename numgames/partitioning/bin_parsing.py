"""Validation of the arguments that describe bin types."""

from decimal import Decimal
from fractions import Fraction
from typing import Any

from numgames.diophantine.parsing import ObjectiveConverter, parse_objective
from numgames.errors import create_type_error
from numgames.partitioning.bin_model import BinType
from numgames.partitioning.parsing import ParsedItems
from numgames.runtime.budget import Budget, UnmeteredBudget
from numgames.validation.amounts import (
    format_amount,
    read_amount,
    scale_to_integers,
    unscale_amount,
)
from numgames.validation.integers import read_integer, try_read_integer
from numgames.validation.iterables import Axis, is_collection


def _read_bin_count(value: Any, name: str) -> int | None:
    if value is None:
        return None
    if try_read_integer(value) is None:
        raise create_type_error(name, "an integer, or None for an unlimited number", value)
    return read_integer(value, name, 0)


def _parse_available(available: Any, axis: Axis) -> list[int | None]:
    """Return the number of bins of each type, with ``None`` for an unlimited one."""
    if not is_collection(available):
        return [_read_bin_count(available, "available")] * axis.count
    return [
        _read_bin_count(count, f"available[{index}]")
        for index, count in enumerate(axis.read_matching(available, "available"))
    ]


def parse_bin_types(
    capacity: Any, costs: Any, available: Any, parsed: ParsedItems, budget: Budget
) -> tuple[list[BinType], ObjectiveConverter]:
    """Return the bin types, and the map from a total cost to the caller's units."""
    axis, has_many = Axis("capacity", budget, ordered=False), is_collection(capacity)
    values = axis.read_first(capacity if has_many else [capacity], "capacity")
    names = [f"capacity[{i}]" for i in range(len(values))] if has_many else ["capacity"]
    amounts = list(map(read_amount, values, names))
    for name, amount in zip(names, amounts):
        if amount <= 0:
            raise ValueError(f"{name} must be positive, not {format_amount(amount)}")
    if costs is None:
        last_name = f"capacity[{len(amounts) - 1}]"
        type_costs, scale = scale_to_integers(amounts, "capacity", last_name, budget)

        def convert_cost(cost: int, /) -> int | Fraction | Decimal:
            return unscale_amount(cost, scale, amounts, UnmeteredBudget())

    else:
        type_costs, convert_cost = parse_objective(costs, "costs", axis)
    bin_types, item_count = [], parsed.item_count
    for index, count in enumerate(_parse_available(available, axis)):
        cost = type_costs[index]
        if cost < 0 or (cost == 0 and count is None):
            name = f"costs[{index}]" if is_collection(costs) else "costs"
            requirement = (
                "be positive where available is None" if count is None else "not be negative"
            )
            raise ValueError(f"{name} must {requirement}, not {format_amount(convert_cost(cost))}")
        size = parsed.scale_amount(amounts[index], names[index])[1]
        bin_count = item_count if count is None else min(count, item_count)
        bin_types.append(BinType(size, cost, bin_count, amounts[index]))
    return bin_types, convert_cost
