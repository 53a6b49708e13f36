"""Place a figure's legend, panels and note on a canvas of a given width. Lengths are inches.

Matplotlib's own layout engines draw a figure several times to measure it, and cannot move panels
to a new row.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from matplotlib.figure import Figure as Canvas
from matplotlib.lines import Line2D

from nerblend.report.plots.lettering import Lettering
from nerblend.report.plots.looks import Looks
from nerblend.report.plots.panels import PAD, Limits, Panel, Pen

GAP = 0.14
MARKER = 0.14


@dataclass(frozen=True)
class _Grid:
    """Rows of panels. A panel repeats no labels of the one on its left."""

    panels: Sequence[Panel]
    columns: int
    pen: Pen

    @property
    def rows(self) -> list[Sequence[Panel]]:
        return [self.panels[i : i + self.columns] for i in range(0, len(self.panels), self.columns)]

    def labelled(self, row: Sequence[Panel], column: int) -> bool:
        return not column or list(row[column].rows) != list(row[column - 1].rows)

    def margins(self) -> np.ndarray:
        """The room left and right of each column's plots."""
        margins = np.zeros((self.columns, 2))
        for row in self.rows:
            for column, panel in enumerate(row):
                left = panel.left(self.pen) if self.labelled(row, column) else 0
                sides = (left + GAP * bool(column), panel.right(self.pen))
                margins[column] = np.maximum(margins[column], sides)
        return margins

    def plot_width(self, width: float) -> float:
        return (width - self.margins().sum()) / self.columns


def _grid(panels: Sequence[Panel], pen: Pen, width: float) -> _Grid:
    """With as few rows as fit."""
    needed = max(panel.narrowest(pen) for panel in panels)
    for rows in range(math.ceil(len(panels) * needed / width), len(panels)):
        grid = _Grid(panels, math.ceil(len(panels) / rows), pen)
        if grid.plot_width(width) >= needed:
            return grid
    return _Grid(panels, 1, pen)


def _limits(panels: Sequence[Panel]) -> Limits:
    values = np.concatenate([panel.values() for panel in panels])
    values = values[~np.isnan(values)]
    low, high = (values.min(), values.max()) if len(values) else (0, 100)
    margin = 0.06 * (high - low) or 1
    return low - margin, high + margin


class _Sheet:
    """A canvas that is filled from the top, and cut to length at the end."""

    def __init__(self, width: float) -> None:
        self.canvas = Canvas((width, 1))
        self.width = width - 2 * PAD
        self.top = PAD
        self._placers: list[Callable[[float], object]] = []

    def write(self, x: float, text: str, lettering: Lettering, **style: Any) -> None:
        top = self.top
        style |= {"va": "top", "transform": self.canvas.dpi_scale_trans, **lettering.style}
        self._placers.append(lambda height: self.canvas.text(PAD + x, height - top, text, **style))

    def legend(self, names: Sequence[str], pen: Pen) -> None:
        x, line = 0.0, 0.0
        for name in names:
            text = pen.text.label(pen.name(name), self.width - MARKER)
            if x and x + MARKER + pen.text.width(text) > self.width:
                x, line, self.top = 0, 0, self.top + line
            self._marker(PAD + x + MARKER / 3, self.top + 0.4 * pen.text.line, pen.looks[name])
            self.write(x + MARKER, text, pen.text)
            x += MARKER + pen.text.width(text) + GAP
            line = max(line, pen.text.height(text) + 0.02)
        self.top += line + PAD * bool(names)

    def _marker(self, x: float, top: float, look: dict[str, Any]) -> None:
        style = {"transform": self.canvas.dpi_scale_trans, **look}
        self._placers.append(lambda h: self.canvas.add_artist(Line2D([x], [h - top], **style)))

    def panels(self, grid: _Grid, one_scale: bool) -> None:
        pen, large = grid.pen, Lettering(1)
        width, margins = grid.plot_width(self.width), grid.margins()
        lefts = np.cumsum(margins.sum(axis=1) + width) - width - margins[:, 1]
        for row in grid.rows:
            titles = []
            for panel, left, right in zip(row, lefts, margins[:, 1], strict=False):
                alone = grid.columns == 1 and large.width(panel.title) > width + right
                title = large.wrap(pen.name(panel.title), self.width if alone else width + right)
                self.write(0 if alone else left, title, large)
                titles.append(title)
            self.top += max(map(large.height, titles)) + PAD
            for column, panel in enumerate(row):
                own = pen if one_scale else replace(pen, limits=_limits([panel]))
                self._plot(panel, own, lefts[column], width, grid.labelled(row, column))
            self.top += max(p.height(pen, width) + p.below(pen, width) for p in row) + PAD

    def _plot(self, panel: Panel, pen: Pen, left: float, width: float, labelled: bool) -> None:
        height, across = panel.height(pen, width), self.width + 2 * PAD
        bottom = self.top + height

        def place(total: float) -> None:
            box = ((PAD + left) / across, 1 - bottom / total, width / across, height / total)
            axes = self.canvas.add_axes(box)
            axes.grid(False)
            panel.draw(axes, pen, width)
            if labelled:
                panel.draw_left(axes, pen, width)

        self._placers.append(place)

    def finish(self) -> Canvas:
        self.canvas.set_figheight(self.top + PAD)
        for place in self._placers:
            place(self.top + PAD)
        return self.canvas


def lay_out(
    panels: Sequence[Panel],
    width: float,
    note: str,
    published: str,
    name: Callable[[str], str],
    one_scale: bool,
) -> Canvas:
    """Under the current style. `published` is the series of others' figures."""
    sheet = _Sheet(width)
    legend = list(dict.fromkeys(series for panel in panels for series in panel.series()))
    looks, label_width = Looks(legend, published), min(0.4 * width, 2)
    pen = Pen(Lettering(), Lettering(-1), looks, name, label_width, _limits(panels))
    sheet.legend(legend, pen)
    parts = [part for panel in panels for part in panel.split(pen, sheet.width)]
    sheet.panels(_grid(parts, pen, sheet.width), one_scale)
    note = pen.small.wrap(note, sheet.width)
    sheet.write(0, note, pen.small, alpha=0.7)
    sheet.top += pen.small.height(note)
    return sheet.finish()
