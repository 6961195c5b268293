from decimal import Decimal
from math import sumprod

import pytest

import numgames as ng
from numgames.diophantine.prepared import equation
from numgames.diophantine.prepared.growing_table import MAX_TABLE_WORK, TABLE_MISS
from numgames.diophantine.prepared.optimal_solutions import OptimalSolutionTable
from tests.diophantine.prepared.rows import create_row
from tests.support import oracles


@pytest.fixture
def disable_fallback(monkeypatch):
    monkeypatch.setattr(equation, "queries", None)


@pytest.mark.usefixtures("disable_fallback")
@pytest.mark.parametrize("unit", [1, Decimal("0.01")])
def test_typical_queries_need_no_fallback(unit):
    sizes, stock, prices = [6, 12, 25, 100], [40, 12, 3, 2], [5, 9, 17, 60]
    min_costs = oracles.tabulate_min_costs(sizes, stock, prices, 1000)
    shop = ng.PreparedEquation([size * unit for size in sizes], costs=prices, upper=stock)
    for order in range(max(min_costs) + 1):
        solution = shop.minimize(ng.AtLeast(order * unit))
        assert sumprod(sizes, solution) >= order
        assert sumprod(prices, solution) == min(
            cost for total, cost in min_costs.items() if total >= order
        )
        assert shop.nearest(order * unit) == oracles.find_nearest(min_costs, order, "either") * unit
        assert (
            shop.reachable(order * unit) == (shop.count(order * unit) > 0) == (order in min_costs)
        )
    assert shop.minimize(ng.AtLeast((max(min_costs) + 1) * unit)) is None
    assert list(shop.totals(ng.AtLeast(0))) == [total * unit for total in sorted(min_costs)]


def test_long_scan_is_a_miss():
    table = OptimalSolutionTable(create_row([2, 9001], [None, None]), [[1, 1]])
    assert table.find_optimum(ng.Between(5000, 9500), MAX_TABLE_WORK) == (0, 1)
    assert table.find_optimum(ng.Between(3000, 9500), MAX_TABLE_WORK) is TABLE_MISS
