"""How every figure looks and is saved: one style, and one colour and marker for each method."""

import textwrap
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib.style
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import NullLocator

from nerblend import glossary
from nerblend.files import replacing

WIDTH = 7.0  # inches: the text width of a two-column paper
LONGEST_LABEL = 28
PUBLISHED: dict[str, Any] = {"color": glossary.BLACK, "marker": "x"}
SOFT = "#555555"

_STYLE = {
    "font.size": 8,
    "axes.titlesize": 8.5,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": "#e6e6e6",
    "grid.linewidth": 0.6,
    "legend.frameon": False,
    "legend.columnspacing": 1.2,
    "legend.handletextpad": 0.4,
    "lines.linewidth": 1.2,
    "lines.markersize": 4.5,
    "savefig.dpi": 300,
    "text.parse_math": False,  # a name such as $x_1$ is not a formula
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "nerblend",
}
_STRIPE: dict[str, Any] = {"color": "#f4f4f4", "lw": 0, "zorder": 0}
_UNDATED: dict[str, dict[str, Any]] = {
    "png": {"Software": None},
    "svg": {"Date": None, "Creator": None},
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
}


@dataclass(frozen=True)
class Figure:
    """`draw` fills an empty canvas of `height` inches; `basis` is printed at its foot."""

    name: str
    title: str
    caption: str
    draw: Callable[[Canvas], None]
    height: float
    basis: str = ""


def look(method: str) -> dict[str, Any]:
    """A method's colour and marker; hollow for its variants, such as on IOB2 labels."""
    _, colour, marker = glossary.entry(method)
    fill = colour if glossary.base_of(method) == method else "white"
    return {"color": colour, "marker": marker, "mfc": fill}


def label(name: str) -> str:
    """A user's name for something, short enough for an axis and legal in SVG."""
    name = "".join(character if character.isprintable() else "?" for character in name)
    return name if len(name) <= LONGEST_LABEL else f"{name[:13]}…{name[-14:]}"


def bars(scores: pd.DataFrame) -> np.ndarray:
    """How far each interval reaches below and above its F."""
    reach = np.array([scores["f"] - scores["low"], scores["high"] - scores["f"]], float)
    return np.nan_to_num(reach).clip(0)


def ranking(axes: Axes, scores: pd.DataFrame, published: str) -> None:
    """A row for each method: its F, its interval and its value, and the `published` F if any."""

    def write(value: float, row: float, offset: tuple[float, float], **style: Any) -> None:
        if pd.notna(value):
            text = f"{value:.1f}"
            axes.annotate(text, (value, row), offset, textcoords="offset points", size=7, **style)

    for row, (method, f, reach) in enumerate(
        zip(scores["method"], scores["f"], bars(scores).T, strict=True)
    ):
        axes.errorbar(f, row, xerr=reach[:, None], **look(method))
        write(f, row, (0, 4), ha="center")
    if scores["published"].notna().any():
        rows = np.arange(len(scores)) + 0.27
        axes.plot(scores["published"], rows, ls="", ms=4, label=published, **PUBLISHED)
        for value, y in zip(scores["published"], rows, strict=True):
            write(value, y, (4, -0.5), va="center", color=SOFT)
    for row in range(1, len(scores), 2):
        axes.axhspan(row - 0.55, row + 0.45, **_STRIPE)
    axes.margins(x=0.16)
    axes.set_yticks(range(len(scores)), [label(method) for method in scores["method"]])
    axes.set(ylim=(len(scores) - 0.45, -0.6), xlabel="F (%)")
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")


def name_columns(axes: Axes, names: Sequence[str]) -> None:
    """Label the x axis at 0, 1, ..., on a slant if the names would collide."""
    shown = [label(name) for name in names]
    slanted = len(names) * max(map(len, shown)) > 48
    slant: dict[str, Any] = (
        {"rotation": 35, "ha": "right", "rotation_mode": "anchor"} if slanted else {}
    )
    axes.set_xticks(range(len(names)), shown, **slant)


def groups(axes: Axes, names: Sequence[str], series: Mapping[str, pd.DataFrame]) -> None:
    """Each method's F and interval side by side within each group; frames are indexed by group."""
    step = 0.76 / len(series)
    for index, (method, frame) in enumerate(series.items()):
        scores = frame.reindex(list(names))
        x = np.arange(len(names)) + step * (index - (len(series) - 1) / 2)
        style = {"ls": "", "elinewidth": 0.8, "ms": 3.5, "label": label(method), **look(method)}
        axes.errorbar(x, scores["f"], bars(scores), **style)
    for index in range(1, len(names), 2):
        axes.axvspan(index - 0.5, index + 0.5, **_STRIPE)
    name_columns(axes, names)
    axes.set_xlim(-0.5, len(names) - 0.5)
    axes.tick_params(axis="x", length=0)
    axes.grid(axis="y")


def curves(axes: Axes, series: Mapping[str, pd.DataFrame], title: str) -> None:
    """Each method's F and interval against `train_docs`, on a logarithmic axis."""
    sizes = sorted({size for scores in series.values() for size in scores["train_docs"]})
    apart = (sizes[-1] / sizes[0]) ** 0.007  # so that the bars do not hide each other
    for index, (method, scores) in enumerate(series.items()):
        x = scores["train_docs"] * apart ** (index - (len(series) - 1) / 2)
        style = {"elinewidth": 0.8, "ms": 4, "label": label(method), **look(method)}
        axes.errorbar(x, scores["f"], bars(scores), **style)
    axes.set(xscale="log", xlabel=title)
    axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.grid(axis="y")


def _add_legend(canvas: Canvas) -> None:
    entries: dict[str, Any] = {}
    for axes in canvas.axes:
        handles, names = axes.get_legend_handles_labels()
        entries.update(zip(names, handles, strict=True))
    if entries:
        canvas.legend([*entries.values()], list(entries), loc="outside upper center", ncols=7)


def save(figure: Figure, folder: Path) -> None:
    """Write NAME.png, NAME.svg and NAME.pdf."""
    foot = textwrap.wrap(figure.basis, 135)
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        # The font lacks Chinese, for one; the SVG and the page still show such names.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        canvas = Canvas((WIDTH, figure.height + 0.13 * len(foot)), layout="constrained")
        FigureCanvasAgg(canvas)
        figure.draw(canvas)
        _add_legend(canvas)
        if foot:
            canvas.supxlabel("\n".join(foot), x=0.01, ha="left", fontsize=6.5, color=SOFT)
        canvas.get_layout_engine().execute(canvas)  # type: ignore[union-attr]
        canvas.set_layout_engine(None)  # or saving would lay it out again, twice a format
        for suffix, metadata in _UNDATED.items():
            with replacing(folder / f"{figure.name}.{suffix}") as scratch:
                canvas.savefig(scratch, format=suffix, metadata=metadata)
