"""The figures of a combination study."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import CenteredNorm, Normalize
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import MaxNLocator

from nerblend import glossary
from nerblend.report import figure
from nerblend.report.combination.results import Combination
from nerblend.report.figure import Figure, label, look
from nerblend.report.study import INTERVALS, plural, where
from nerblend.report.table import in_order

MOST_TYPES = 10
MOST_NUMBERED_CELLS = 130


def figures(study: Combination) -> Iterator[Figure]:
    pools = len(study.pools)
    if not pools:
        return
    systems = max(len(where(study.systems, pool=pool)) for pool in study.pools)
    bars = f"Bars are {INTERVALS}."
    rarer = f" The {MOST_TYPES} commonest types are drawn." if len(study.types) > MOST_TYPES else ""
    yield Figure(
        "headline",
        "Combined systems against the best one",
        f"Exact-match F with {study.protocol}. {bars} Methods whose bars overlap can still "
        f"differ, as the paired tests show. {study.paper.caveat}",
        partial(_headline, study),
        3.7,
    )
    yield Figure(
        "types",
        "F by entity type",
        f"The combiners beside the best single system for each type. {bars}{rarer}",
        partial(_types, study),
        0.5 + 2.3 * pools,
    )
    yield Figure(
        "voters",
        "F by number of voters",
        f"Majority votes of the top k systems, with {study.protocol}. {bars} {study.paper.caveat}",
        partial(_voters, study),
        2.9,
    )
    if len(study.sizes) > 1:
        yield Figure(
            "learning-curve",
            "Learning curve",
            "Mean F over the splits. Bars are one standard deviation across splits, which shows "
            "how much the choice of labelled documents matters.",
            partial(_learning_curve, study),
            3.0,
        )
    if len(study.weights(study.pools[0], "exp")):
        yield Figure(
            "weights",
            "Learned weights",
            f"The exponential model's weights with {study.protocol}; the best system is at the "
            "top. Bars are one standard deviation across splits.",
            partial(_weights, study),
            (1.1 + 0.17 * systems) * pools,
        )
    yield Figure(
        "agreement",
        "Agreement between systems",
        "The exact-match F of one system when another is taken for the gold. Systems that agree "
        "closely give a combiner little to use.",
        partial(_agreement, study),
        2.9 if pools > 1 else min(2.0 + 0.2 * systems, 6.2),
    )


def _pool_panels(study: Combination, canvas: Canvas, **sharing: Any) -> Iterator[tuple[str, Axes]]:
    panels = canvas.subplots(1, len(study.pools), squeeze=False, **sharing)[0]
    for pool, axes in zip(study.pools, panels, strict=True):
        axes.set_title(_pool_title(study, pool))
        yield pool, axes


def _pool_title(study: Combination, pool: str, about: str = "") -> str:
    if len(study.pools) == 1:
        return about
    return f"{about}, {label(pool)} pool".removeprefix(", ")


def _headline(study: Combination, canvas: Canvas) -> None:
    alike = len({tuple(study.featured(pool)) for pool in study.pools}) == 1
    for pool, axes in _pool_panels(study, canvas, sharex=True, sharey=alike):
        figure.ranking(axes, study.headline(pool), study.paper.label)


def _types(study: Combination, canvas: Canvas) -> None:
    sizes = study.main_sizes
    grid = canvas.subplots(len(study.pools), len(sizes), squeeze=False, sharey=True)
    for pool, row in zip(study.pools, grid, strict=True):
        row[0].set_ylabel("F (%)")
        for letter, size, axes in zip("ab", sizes, row, strict=False):
            scores = where(study.scores, pool=pool, train_docs=size).set_index("type")
            methods = ["best-per-type", *study.featured(pool)]
            series = {method: where(scores, method=method) for method in methods}
            figure.groups(axes, study.types[:MOST_TYPES], series)
            title = plural(size, "labelled document")
            title = f"({letter}) {title}" if len(sizes) > 1 else title
            axes.set_title(_pool_title(study, pool, title))


def _voters(study: Combination, canvas: Canvas) -> None:
    theirs = where(study.theirs, train_docs=study.size).set_index("method")["f"]
    for pool, axes in _pool_panels(study, canvas, sharey=True):
        scores = study.overall(pool=pool).set_index("method")
        votes = study.votes(pool)
        x = np.arange(len(votes))
        best = scores["f"]["best-single"]
        axes.axhline(best, color=look("best-single")["color"], lw=0.8, label="best-single")
        for suffix, shift, line, name in (
            ("", -0.07, "-", "categories"),
            ("-iob2", 0.07, "--", "IOB2"),
        ):
            rows = scores.reindex([vote + suffix for vote in votes])
            style = {"ls": line, "elinewidth": 0.8, **look(f"vote{suffix}")}
            axes.errorbar(x + shift, rows["f"], figure.bars(rows), label=f"vote on {name}", **style)
        if len(theirs):
            axes.plot(
                x,
                theirs.reindex(votes),
                ls=":",
                lw=0.8,
                label=study.paper.label,
                **figure.PUBLISHED,
            )
        axes.set_xticks(x, [vote.removeprefix("vote-") for vote in votes])
        axes.set(xlabel="Systems that vote", xlim=(-0.5, len(votes) - 0.5))
        axes.grid(axis="y")
    canvas.axes[0].set_ylabel("F (%)")


def _learning_curve(study: Combination, canvas: Canvas) -> None:
    for pool, axes in _pool_panels(study, canvas, sharey=True):
        rows = in_order(where(study.scores, pool=pool, type="all"), train_docs=study.sizes)
        rows = rows.assign(low=rows["f"] - rows["f_std"], high=rows["f"] + rows["f_std"])
        series = {name: where(rows, method=name) for name in ["best-single", *study.featured(pool)]}
        figure.curves(axes, series, "Labelled documents")
    canvas.axes[0].set_ylabel("F (%)")


def _weights(study: Combination, canvas: Canvas) -> None:
    grid = canvas.subplots(len(study.pools), 2, squeeze=False, width_ratios=[2, 3], sharey="row")
    for pool, (overall, by_type) in zip(study.pools, grid, strict=True):
        systems = where(study.systems, pool=pool)["system"].tolist()
        weights = study.weights(pool, "exp").groupby("system")["weight"]
        mean, spread = (weights.agg(name).reindex(systems).fillna(0) for name in ("mean", "std"))
        overall.axvline(0, color=glossary.GREY, lw=0.6)
        overall.errorbar(mean, range(len(systems)), xerr=spread, ls="", **look("exp"))
        overall.set_yticks(range(len(systems)), [label(system) for system in systems])
        overall.set(title=_pool_title(study, pool, "exp"), ylim=(len(systems) - 0.5, -0.5))
        overall.set_xlabel("Weight")
        overall.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        overall.grid(axis="x")
        typed = study.weights(pool, "exp-per-type")
        if typed.empty:
            by_type.remove()
            continue
        square = typed.pivot_table("weight", "system", "category")
        square = square.reindex(index=systems, columns=[*study.types[:MOST_TYPES], "O"])
        _heatmap(by_type, square, "PuOr_r", CenteredNorm(), "Weight", 1)
        figure.name_columns(by_type, list(square.columns))
        by_type.set_title("exp-per-type")


def _agreement(study: Combination, canvas: Canvas) -> None:
    squares = {pool: study.agreement(pool) for pool in study.pools}
    values = np.concatenate([square.to_numpy().ravel() for square in squares.values()])
    scale = Normalize(np.nanmin(values) - 1, np.nanmax(values) + 1)
    for pool, axes in _pool_panels(study, canvas):
        square = squares[pool]
        _heatmap(axes, square, "Blues", scale, "F (%)", 0)
        axes.set_xlabel("F (%) against the system of this rank")
        size = 8 if len(square) <= 20 else 5.5
        names = [f"{label(name)}  {rank}" for rank, name in enumerate(square.index, 1)]
        axes.set_yticks(range(len(names)), names, fontsize=size)
        axes.set_xticks(range(len(names)), map(str, range(1, len(names) + 1)), fontsize=size)


def _heatmap(
    axes: Axes, values: pd.DataFrame, colours: str, norm: Normalize, title: str, digits: int
) -> None:
    cells = values.to_numpy(float)
    y, x = (np.arange(length + 1) - 0.5 for length in cells.shape)
    mesh = axes.pcolormesh(x, y, cells, cmap=colours, norm=norm, edgecolors="white", lw=0.5)
    axes.set_ylim(y[-1], y[0])
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    if cells.size > MOST_NUMBERED_CELLS:
        axes.figure.colorbar(mesh, label=title, aspect=30, pad=0.02)
        return
    for row, column in np.argwhere(~np.isnan(cells)):
        dark = np.dot(mesh.to_rgba(cells[row, column])[:3], (0.3, 0.59, 0.11)) < 0.5
        text = f"{cells[row, column]:z.{digits}f}"
        colour = "white" if dark else "black"
        axes.text(
            column, row, text, ha="center", va="center", color=colour, fontsize=7, in_layout=False
        )
