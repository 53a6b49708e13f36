"""The three kinds of panel. Each says how much room it needs, in inches, and draws itself."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import Normalize
from matplotlib.ticker import MaxNLocator

from nerblend.report.plots.lettering import Lettering
from nerblend.report.plots.looks import Looks
from nerblend.report.tables.table import number

PAD = 0.05
MOST_NUMBERED_CELLS = 130
Limits = tuple[float, float]

_label = lru_cache(4096)(Lettering.label)


@dataclass(frozen=True)
class Pen:
    """What the panels of one figure share."""

    text: Lettering
    small: Lettering
    looks: Looks
    name: Callable[[str], str]  # what a system, method or type is called
    label_width: float
    limits: Limits

    def labels(self, names: Iterable[str]) -> list[str]:
        return [_label(self.text, self.name(name), self.label_width) for name in names]

    def ticks(self, count: float) -> list[float]:
        low, high = self.limits
        ticks = MaxNLocator(min(8, max(2, int(count))), steps=[1, 2, 5, 10]).tick_values(low, high)
        return [round(tick, 6) + 0.0 for tick in ticks if low <= tick <= high]


@dataclass(frozen=True, kw_only=True)
class Panel(ABC):
    title: str = ""
    quantity: str = "F (%)"
    rows: Sequence[str] = ()

    @abstractmethod
    def values(self) -> np.ndarray:
        """Every number that the scale must reach."""

    @abstractmethod
    def narrowest(self, pen: Pen) -> float: ...

    @abstractmethod
    def draw(self, axes: Axes, pen: Pen, width: float) -> None: ...

    def series(self) -> list[str]:
        """The names that the legend must explain."""
        return []

    def split(self, pen: Pen, width: float) -> list["Panel"]:
        """Itself, in as many parts as a figure of this width needs."""
        return [self]

    def left(self, pen: Pen) -> float:
        return max(map(pen.text.width, pen.labels(self.rows)), default=0) + PAD

    def right(self, pen: Pen) -> float:
        return pen.text.width("00") / 2

    def below(self, pen: Pen, width: float) -> float:
        return 2 * pen.text.line + 3 * PAD

    def height(self, pen: Pen, width: float) -> float:
        return self._edges(pen)[-1]

    def draw_left(self, axes: Axes, pen: Pen, width: float) -> None:
        for y, label in zip(_middles(self._edges(pen)), pen.labels(self.rows), strict=True):
            _write(axes, -PAD / width, y, label, ha="right")

    def _lowest_row(self, pen: Pen) -> float:
        return 0

    def _edges(self, pen: Pen) -> np.ndarray:
        """Where the rows begin and end, in inches from the top: the unit of the y axis."""
        heights = np.array([pen.text.height(label) + 0.025 for label in pen.labels(self.rows)])
        return np.append(0, heights.clip(self._lowest_row(pen)).cumsum())


@dataclass(frozen=True, kw_only=True)
class Dots(Panel):
    """A row for each name, with a point and its interval for each series.

    `points` has the columns row, series, value, low and high. Where no row has two of our points,
    their values are printed. Without `lanes`, a row's points share one line.
    """

    points: pd.DataFrame
    lanes: bool = True

    def values(self) -> np.ndarray:
        return self.points[["value", "low", "high"]].to_numpy(float).ravel()

    def series(self) -> list[str]:
        named_by_row = self.points["series"] == self.points["row"]
        return [name for name in self.points["series"][~named_by_row].unique() if name]

    def narrowest(self, pen: Pen) -> float:
        return 12 * pen.text.size / 72 * (1 if self._printed(pen) else 0.7)

    def right(self, pen: Pen) -> float:
        return sum(_widest(pen, column) + PAD for column in self._printed(pen)) or PAD

    def _lowest_row(self, pen: Pen) -> float:
        return 0.065 * (self._lanes(pen) + 1)

    def draw(self, axes: Axes, pen: Pen, width: float) -> None:
        position = {name: row for row, name in enumerate(self.rows)}
        lanes, shown, edges = self._lanes(pen), self.series(), self._edges(pen)
        for name, points in self.points.groupby("series", sort=False):
            lane = shown.index(str(name)) if name in shown and lanes > 1 else (lanes - 1) / 2
            rows = points["row"].map(position).to_numpy(int)
            y = edges[rows] + np.diff(edges)[rows] * (lane + 1) / (lanes + 1)
            look = pen.looks[str(name)]
            x, low, high = points[["value", "low", "high"]].to_numpy(float).T
            axes.plot(*_segments(low, high, y), color=look["color"], lw=0.9)
            axes.plot(x, y, ls="", **look)
        left = 1.0
        for theirs, column in enumerate(self._printed(pen)):
            left += (_widest(pen, column) + PAD) / width
            for row, text in column.items():
                style = {"alpha": 0.7 if theirs else 1, **pen.small.style}
                _write(axes, left, _middles(edges)[position[row]], text, ha="right", **style)
        _stripes(axes, edges)
        axes.set(xlim=pen.limits, ylim=(edges[-1], 0), yticks=[])
        axes.set_xticks(ticks := pen.ticks(width / pen.text.width("00000")), map(_tick, ticks))
        axes.set_xlabel(self.quantity)
        axes.grid(True, axis="x")

    def _lanes(self, pen: Pen) -> int:
        ours = self.points["row"][self.points["series"] != pen.looks.published]
        return 1 if ours.is_unique or not self.lanes else len(self.series())

    def _printed(self, pen: Pen) -> list[dict[str, str]]:
        """Our values, and the published ones if any, by row."""
        if self._lanes(pen) > 1 or not self.lanes:
            return []
        columns: list[dict[str, str]] = [{}, {}]
        for row, name, value in zip(
            *(self.points[c] for c in ("row", "series", "value")), strict=True
        ):
            if not math.isnan(value):
                theirs = name == pen.looks.published
                columns[theirs][row] = ("({})" if theirs else "{}").format(number(value))
        if not columns[0].keys() & columns[1].keys():
            columns = [columns[0] | columns[1]]
        return [column for column in columns if column]


@dataclass(frozen=True, kw_only=True)
class Lines(Panel):
    """A line for each series. `points` has the columns x, series, value, low and high."""

    points: pd.DataFrame
    across: str
    logarithmic: bool = True

    def values(self) -> np.ndarray:
        return self.points[["value", "low", "high"]].to_numpy(float).ravel()

    def series(self) -> list[str]:
        return list(self.points["series"].unique())

    def narrowest(self, pen: Pen) -> float:
        return max(1.6, pen.text.width(self.across))

    def left(self, pen: Pen) -> float:
        return max(pen.text.width(_tick(tick)) for tick in pen.ticks(6)) + pen.text.line + 3 * PAD

    def height(self, pen: Pen, width: float) -> float:
        return min(2.1, max(1.6, 0.7 * width))

    def draw(self, axes: Axes, pen: Pen, width: float) -> None:
        scale = np.log if self.logarithmic else np.asarray
        steps = np.unique(self.points["x"])
        places = scale(steps).astype(float)
        extent = np.ptp(places) or 1
        names = self.series()
        for index, name in enumerate(names):
            points = self.points[self.points["series"] == name].sort_values("x")
            # Apart, so that the bars do not hide each other.
            shift = extent * min(0.008, 0.08 / len(names)) * (index - (len(names) - 1) / 2)
            x = scale(points["x"].to_numpy(float)) + shift
            y, low, high = points[["value", "low", "high"]].to_numpy(float).T
            look = pen.looks[name]
            axes.plot(*_segments(low, high, x)[::-1], color=look["color"], lw=0.8)
            axes.plot(
                x,
                y,
                ls=":" if name == pen.looks.published else "--" if look["mfc"] == "none" else "-",
                **look,
            )
        labels = [f"{step:,}" for step in steps]
        kept = _apart(places * width / (1.2 * extent), [pen.text.width(text) for text in labels])
        axes.set_xticks(places[kept], [labels[index] for index in kept])
        axes.set_yticks(ticks := pen.ticks(6), map(_tick, ticks))
        axes.set(xlim=(places[0] - extent / 10, places[-1] + extent / 10), ylim=pen.limits)
        axes.set_xlabel(self.across)
        axes.tick_params(labelleft=False)
        axes.grid(True, axis="y")

    def draw_left(self, axes: Axes, pen: Pen, width: float) -> None:
        axes.tick_params(labelleft=True)
        axes.set_ylabel(self.quantity)


@dataclass(frozen=True, kw_only=True)
class Heat(Panel):
    """A coloured cell for each row and column. `numbered` columns need not all be named."""

    cells: np.ndarray
    columns: Sequence[str]
    numbered: bool = False
    signed: bool = False

    def values(self) -> np.ndarray:
        return self.cells.ravel()

    def narrowest(self, pen: Pen) -> float:
        return max(1.0, len(self.columns) * self._cell(pen))

    def split(self, pen: Pen, width: float) -> list[Panel]:
        room = width - self.left(pen) - self.right(pen)
        count = 1 if self.numbered else math.ceil(len(self.columns) * pen.text.line / room)
        return [
            replace(self, cells=self.cells[:, part], columns=[self.columns[i] for i in part])
            for part in np.array_split(np.arange(len(self.columns)), count)
        ]

    def below(self, pen: Pen, width: float) -> float:
        key = 0 if self._has_numbers(pen, width) else 0.08 + pen.text.line + 2 * PAD
        return self._names_height(pen, width) + key + pen.text.line + 2 * PAD

    def draw(self, axes: Axes, pen: Pen, width: float) -> None:
        x, y = np.arange(len(self.columns) + 1), self._edges(pen)
        if self.signed:
            pen = replace(pen, limits=(-(reach := max(map(abs, pen.limits))), reach))
        scale, height = Normalize(*pen.limits), y[-1]
        mesh = axes.pcolormesh(
            x, y, self.cells, cmap="PuOr_r" if self.signed else "Blues", norm=scale
        )
        axes.set_ylim(y[-1], y[0])
        axes.set_axis_off()
        labels, step = pen.labels(self.columns), width / len(self.columns)
        turned = self._turned(pen, width)
        widths = [0 if turned else pen.text.width(label) for label in labels]
        for column in _apart(x[1:] * step, widths) if self.numbered else range(len(labels)):
            text = self._one_line(pen, column) if turned else labels[column]
            style = {"ha": "center", "va": "top", "rotation": 90 * turned}
            _write(axes, (column + 0.5) / len(labels), height + PAD, text, **style)
        last = height + self.below(pen, width) - pen.text.line / 2
        _write(axes, 0.5, last, self.quantity, ha="center")
        if not self._has_numbers(pen, width):
            top = (self._names_height(pen, width) + 2 * PAD + 0.08) / height
            key = axes.inset_axes((0.1, -top, 0.8, 0.08 / height))
            ticks = pen.ticks(min(5, width / pen.text.width("0000000")))
            axes.figure.colorbar(mesh, key, orientation="horizontal", ticks=ticks)
            return
        for row, column in np.argwhere(~np.isnan(self.cells)):
            value = self.cells[row, column]
            dark = np.dot(mesh.to_rgba(value)[:3], (0.3, 0.59, 0.11)) < 0.5
            style = {"ha": "center", "color": "white" if dark else "black", **pen.small.style}
            _write(
                axes, (column + 0.5) / len(labels), _middles(y)[row], self._number(value), **style
            )

    def _number(self, value: float) -> str:
        return number(value, int(self.signed))

    def _cell(self, pen: Pen) -> float:
        """The width of a cell with its number, or with none if there are too many."""
        if self.cells.size > MOST_NUMBERED_CELLS:
            return pen.text.line
        shown = self.cells[~np.isnan(self.cells)]
        return max((pen.small.width(self._number(value)) for value in shown), default=0) + PAD

    def _has_numbers(self, pen: Pen, width: float) -> bool:
        few = self.cells.size <= MOST_NUMBERED_CELLS
        return few and self._cell(pen) <= width / len(self.columns) + 1e-9

    def _turned(self, pen: Pen, width: float) -> bool:
        widest = max(map(pen.text.width, pen.labels(self.columns)))
        return not self.numbered and widest + PAD > width / len(self.columns)

    def _one_line(self, pen: Pen, column: int) -> str:
        return pen.labels([self.columns[column]])[0].replace("\n", " ").replace(" …", "…")

    def _names_height(self, pen: Pen, width: float) -> float:
        if self._turned(pen, width):
            return max(pen.text.width(self._one_line(pen, i)) for i in range(len(self.columns)))
        return max(map(pen.text.height, pen.labels(self.columns)))


def _write(axes: Axes, x: float, y: float, text: str, **style: Any) -> None:
    """`x` is a share of the panel's width."""
    axes.text(x, y, text, transform=axes.get_yaxis_transform(), **{"va": "center", **style})


def _tick(value: float) -> str:
    return f"{value:g}".replace("-", "−")


def _widest(pen: Pen, column: dict[str, str]) -> float:
    return max(map(pen.small.width, column.values()))


def _segments(low: np.ndarray, high: np.ndarray, at: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Intervals as one broken line, which draws much faster than error bars."""
    gaps = np.full(len(at), np.nan)
    return np.column_stack([low, high, gaps]).ravel(), np.column_stack([at, at, gaps]).ravel()


def _middles(edges: np.ndarray) -> np.ndarray:
    return (edges[:-1] + edges[1:]) / 2


def _stripes(axes: Axes, edges: np.ndarray) -> None:
    boxes = [[(0, a), (1, a), (1, b), (0, b)] for a, b in list(pairwise(edges))[1::2]]
    style: dict[str, Any] = {"fc": rcParams["text.color"], "alpha": 0.05, "lw": 0, "zorder": 0}
    axes.add_collection(PolyCollection(boxes, transform=axes.get_yaxis_transform(), **style), False)


def _apart(centres: np.ndarray, widths: Sequence[float]) -> list[int]:
    """Which labels to keep so that none touches the next."""
    kept, edge = [], -math.inf
    for index, (centre, width) in enumerate(zip(centres, widths, strict=True)):
        if centre - width / 2 >= edge:
            kept.append(index)
            edge = centre + width / 2 + PAD
    return kept
