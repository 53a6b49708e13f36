"""A figure, the style that it is drawn in, and its files."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure as Canvas
from matplotlib.font_manager import fontManager

from nerblend.errors import InputError
from nerblend.files import replacing
from nerblend.report.plots.layout import lay_out
from nerblend.report.plots.panels import Panel
from nerblend.studies.figures import ONE_COLUMN, FigureSettings

NARROW = "narrow"  # the subfolder of the copies that the page shows on a phone
DPI, MOST_PIXELS = 300, 30_000

_STYLE = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.axisbelow": True,
    "grid.color": "#e6e6e6",
    "grid.linewidth": 0.6,
    "lines.linewidth": 1.1,
    "lines.markersize": 4,
    "lines.markeredgewidth": 0.9,
}
# What the layout and the files depend on, whatever the user's style.
_FIXED = {
    **dict.fromkeys(("axes.labelsize", "xtick.labelsize", "ytick.labelsize"), "medium"),
    **dict.fromkeys(("xtick.major.size", "ytick.major.size", "axes.labelpad"), 3),
    **dict.fromkeys(("xtick.major.pad", "ytick.major.pad"), 2),
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,
    "savefig.bbox": "standard",
    "text.hinting": "none",
    "text.parse_math": False,  # a name such as $x_1$ is not a formula
    "text.usetex": False,
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "nerblend",
}
_OPTIONS: dict[str, dict[str, Any]] = {
    "png": {"metadata": {"Software": None}, "pil_kwargs": {"compress_level": 3}},
    "svg": {"metadata": {"Date": None, "Creator": None}},
    "pdf": {"metadata": {"CreationDate": None, "Creator": None, "Producer": None}},
}


@dataclass(frozen=True)
class Figure:
    """`published` names the series of others' figures, drawn as crosses.

    `basis` says what data the figure rests on, and is printed at its foot.
    """

    name: str
    title: str
    caption: str
    panels: Sequence[Panel]
    published: str = ""
    basis: str = ""
    one_scale: bool = True  # only panels of dots can have their own


@contextmanager
def styled(settings: FigureSettings) -> Iterator[None]:
    chosen: dict[str, Any] = {"font.size": settings.font_size}
    if settings.font:
        fonts = sorted({font.name for font in fontManager.ttflist})
        if settings.font not in (*fonts, "serif", "sans-serif", "monospace"):
            raise InputError(
                f"no font called {settings.font!r} is installed. Choose serif, sans-serif, "
                f"monospace, or one of {', '.join(fonts)}."
            )
        chosen["font.family"] = settings.font
    style = settings.style or "default"
    if style not in ("default", *matplotlib.style.available) and not Path(style).is_file():
        raise InputError(
            f"{style!r} is neither a file nor one of Matplotlib's styles: "
            f"{', '.join(matplotlib.style.available)}."
        )
    styles: list[Any] = ["default", _STYLE, *filter(None, [settings.style]), _FIXED, chosen]
    with matplotlib.style.context(styles), warnings.catch_warnings():
        # The font lacks Chinese, for one; the SVG and the page still show such names.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def canvas(figure: Figure, settings: FigureSettings, width: float) -> Canvas:
    """Call this, and save its result, within `styled`."""

    def name(text: str) -> str:
        return settings.names.get(text, text)

    return lay_out(figure.panels, width, figure.basis, figure.published, name, figure.one_scale)


def _write(drawn: Canvas, path: Path) -> None:
    dpi = min(DPI, MOST_PIXELS / drawn.get_figheight())
    with replacing(path) as scratch:
        drawn.savefig(scratch, format=path.suffix[1:], dpi=dpi, **_OPTIONS[path.suffix[1:]])


def save(figure: Figure, folder: Path, settings: FigureSettings) -> None:
    """Write NAME.FORMAT for each format, and a one-column SVG for the page."""
    with styled(settings):
        drawn = canvas(figure, settings, settings.width)
        for suffix in settings.formats:
            _write(drawn, folder / f"{figure.name}.{suffix}")
        if settings.width != ONE_COLUMN:
            drawn = canvas(figure, settings, ONE_COLUMN)
        _write(drawn, folder / NARROW / f"{figure.name}.svg")
