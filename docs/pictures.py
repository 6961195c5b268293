"""The ``picture`` directive: inline SVG in the theme's colors, from results and benchmark data."""

from collections.abc import Iterator
from html import escape
from itertools import groupby
from math import log2, log10
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

import numgames

_WIDTH = 400
_BAR_ROW_HEIGHT = 20
_FOREGROUND = "var(--color-foreground-primary)"
_BACKGROUND = "var(--color-background-primary)"
_BORDER = "var(--color-foreground-border)"
_ACCENT = "var(--color-brand-primary)"


def _render_text(
    x: float, y: float, text: object, color: str = _FOREGROUND, anchor: str = "middle"
) -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" fill="{color}" text-anchor="{anchor}">{text}</text>'


def _render_cell(x: float, y: float, width: float, label: object, *, is_filled: bool) -> str:
    style = f'fill="{_ACCENT}"' if is_filled else f'fill="none" stroke="{_BORDER}"'
    rect = f'<rect x="{x + 1:.1f}" y="{y + 1}" width="{width - 2:.1f}" height="24" rx="3" {style}/>'
    color = _BACKGROUND if is_filled else _FOREGROUND
    return rect + _render_text(x + width / 2, y + 18, label, color)


def _render_gaps() -> Iterator[str]:
    semigroup = numgames.ReachableSet([6, 9, 20])
    for number in range(60):
        column, row = divmod(number, 6)
        yield _render_cell(40 * column, 27 * row, 40, number, is_filled=number in semigroup)


def _render_solution_line() -> Iterator[str]:
    def convert_to_pixels(x: float, y: float) -> tuple[float, float]:
        return 110 + 14 * x, 146 - 14 * y

    def render_point(x: int, y: int, style: str, radius: float) -> str:
        return '<circle cx="{}" cy="{}" r="{}" {}/>'.format(*convert_to_pixels(x, y), radius, style)

    general_solution = numgames.diophantine_general([3, 5], 30)
    assert general_solution is not None
    (x0, y0), [(dx, dy)] = general_solution
    points = [(x0 + t * dx, y0 + t * dy) for t in range(-9, 10) if -6 < x0 + t * dx < 16]
    nonnegative_points = set(numgames.diophantine_solutions([3, 5], 30))
    yield f'<path d="M110 6V200M26 146H380" stroke="{_BORDER}"/>'
    yield _render_text(390, 150, "x") + _render_text(100, 12, "y")
    for x in range(-6, 20):
        yield from (render_point(x, y, f'fill="{_BORDER}"', 1) for y in range(-3, 10))
    endpoints = *convert_to_pixels(*points[0]), *convert_to_pixels(*points[-1])
    yield '<path d="M{} {}L{} {}" stroke="{}"/>'.format(*endpoints, _ACCENT)
    for x, y in points:
        fill = _ACCENT if (x, y) in nonnegative_points else _BACKGROUND
        yield render_point(x, y, f'fill="{fill}" stroke="{_ACCENT}"', 4.5)
        yield _render_text(*convert_to_pixels(x + 0.5, y + 0.5), f"({x}, {y})", anchor="start")


def _render_winner_intervals() -> Iterator[str]:
    max_limit = 425
    scale = (_WIDTH - 24) / log2(max_limit + 1)
    for winner, interval in groupby(range(1, max_limit + 1), numgames.doubling_game_winner):
        limits = list(interval)
        left, right = (12 + scale * log2(limit) for limit in (limits[0], limits[-1] + 1))
        label = winner if right - left > 38 else winner[0]
        yield _render_cell(left, 0, right - left, label, is_filled=winner is numgames.Player.ALICE)
        yield _render_text(left, 42, limits[0])


def _read_summary_rows() -> list[list[str]]:
    """Return the cells of the summary table in ``benchmarks.rst``."""
    page = Path(__file__).with_name("benchmarks.rst").read_text(encoding="utf-8")
    table = page.partition(":name: summary\n")[2].strip().partition("\n\n")[0]
    return [[cell.strip() for cell in line.split("|")] for line in table.splitlines()]


def _render_ratios(rows: list[list[str]]) -> Iterator[str]:
    """Render the mean ratio of each row as a bar on a log scale."""
    axis_x, decade_width = 308, 26  # the axis is at a ratio of 1
    for index, (group, peer, mean, _) in enumerate(rows):
        ratio = float(mean.removeprefix(">").replace(",", ""))
        end_x, y = axis_x + decade_width * log10(ratio), _BAR_ROW_HEIGHT * index
        color = _ACCENT if ratio > 1 else _BORDER
        yield f'<path d="M{axis_x} {y + 10}H{end_x:.1f}" stroke="{color}" stroke-width="14"/>'
        yield _render_text(0, y + 14, escape(f"{group}: {peer}"), anchor="start")
        # The label of a long bar goes left of the axis, where it stays within the view box.
        label_x, anchor = (axis_x - 4, "end") if ratio >= 100 else (max(end_x, axis_x) + 4, "start")
        yield _render_text(label_x, y + 14, escape(mean), anchor=anchor)
    yield f'<path d="M{axis_x} 0V{_BAR_ROW_HEIGHT * len(rows)}" stroke="{_FOREGROUND}"/>'


def _render_picture(name: str) -> tuple[Iterator[str], int]:
    """Return the SVG elements of the picture ``name``, and its height."""
    match name:
        case "gaps":
            return _render_gaps(), 163
        case "line":
            return _render_solution_line(), 204
        case "bands":
            return _render_winner_intervals(), 48
        case "ratios":
            rows = _read_summary_rows()
            return _render_ratios(rows), _BAR_ROW_HEIGHT * len(rows)
    raise ValueError(f"no picture is named {name!r}")


class Picture(SphinxDirective):
    """A figure. The argument is the name of a picture, and the content is its caption."""

    required_arguments = 1
    has_content = True

    def run(self) -> list[nodes.Node]:
        """Return the figure node."""
        elements, height = _render_picture(self.arguments[0])
        caption = " ".join(self.content)
        svg = (
            f'<svg viewBox="0 0 {_WIDTH} {height}" role="img" aria-label="{escape(caption)}" '
            f'font-size="12" style="width:100%;max-width:520px">{"".join(elements)}</svg>'
        )
        picture = nodes.raw("", svg, format="html")
        return [nodes.figure("", picture, nodes.caption("", caption), align="center")]


def setup(app: Sphinx) -> dict[str, bool]:
    """Register the directive."""
    app.add_directive("picture", Picture)
    return {"parallel_read_safe": True}
