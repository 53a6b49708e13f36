"""The figures of a combination study."""

from collections.abc import Iterator

import pandas as pd

from nerblend.glossary import base_of
from nerblend.report.combination.results import BEST_PER_TYPE, BEST_SINGLE, Combination
from nerblend.report.common import BARS, points, ranking
from nerblend.report.plots.figure import Figure
from nerblend.report.plots.panels import Dots, Heat, Lines, Panel
from nerblend.report.study import distinct, plural, where
from nerblend.report.tables.table import in_order

MOST_TYPES = 10
MOST_ROWS_OF_DOTS = 150
MEASURES = {"precision": "Precision", "recall": "Recall", "f": "F"}
SPREAD = "Bars are one standard deviation across splits."


def figures(study: Combination) -> Iterator[Figure]:
    if study.pools:
        yield _headline(study)
    yield _systems(study)
    if study.pools:
        makers = (_types, _voters, _learning_curve, _weights, _weights_by_type, _agreement)
        yield from (make(study) for make in makers)


def _with_spread(rows: pd.DataFrame, deviation: str) -> pd.DataFrame:
    return rows.assign(low=rows["f"] - rows[deviation], high=rows["f"] + rows[deviation])


def _headline(study: Combination) -> Figure:
    rows = where(study.results, type="all")
    rows = rows[rows["role"] != "system"].assign(method=rows["name"])
    return Figure(
        "headline",
        "Combined systems against the best one",
        study.with_crosses(
            f"Exact-match F with {study.protocol}. {BARS} Methods whose bars overlap can still "
            f"differ, as the paired tests show. {study.development_note}".strip()
        ),
        [
            ranking(study.pool_title(pool), where(rows, group=pool), published=study.paper.label)
            for pool in study.pools
        ],
        study.paper.label,
    )


def _systems(study: Combination) -> Figure:
    types = ["all", *study.types] if len(study.types) > 1 else ["all"]
    rows = in_order(study.shown(study.systems_by_type), pool=study.all_pools, type=types)
    rows = rows.drop_duplicates(["system", "type", "gold", "found", "exact"])
    rows = rows.assign(row=rows["system"].map(study.label))
    shared = rows.duplicated(["row", "type"], keep=False)
    rows.loc[shared, "row"] += " (" + rows["pool"][shared] + ")"
    names = distinct(rows["row"])
    panels: list[Panel] = []
    if many := len(names) * len(types) > MOST_ROWS_OF_DOTS:
        for measure, title in MEASURES.items():
            wide = rows.pivot(index="row", columns="type", values=measure)
            cells = wide.reindex(index=names, columns=types).to_numpy(float)
            panels.append(Heat(title=title, quantity="%", rows=names, columns=types, cells=cells))
    else:
        for name in types:
            own = where(rows, type=name)
            marks = [points(own, m, row=own["row"], series=text) for m, text in MEASURES.items()]
            title = name if name != "all" else "All types" * (len(types) > 1)
            panels.append(
                Dots(title=title, quantity="%", rows=names, points=pd.concat(marks), lanes=False)
            )
    return Figure(
        "systems-by-type" if study.pools else "headline",
        "Each system, by entity type",
        "Exact-match precision, recall and F on the whole test set."
        + ("" if many or rows["low"].isna().all() else f" {BARS}"),
        panels if names else [],
    )


def _types(study: Combination) -> Figure:
    types, panels = study.types[:MOST_TYPES], []
    for pool in study.pools:
        for letter, size in zip("ab", study.main_sizes, strict=False):
            rows = where(study.scores, train_docs=size, pool=pool)
            rows = in_order(rows, method=[BEST_PER_TYPE, *study.featured(pool)], type=types)
            title = plural(size, "document") if size else ""
            title = f"({letter}) {title}" if len(study.main_sizes) > 1 else title
            marks = points(rows, row=rows["type"], series=rows["method"])
            panels.append(Dots(title=study.pool_title(pool, title), rows=types, points=marks))
    rarer = f" The {MOST_TYPES} commonest types are drawn." if types != study.types else ""
    caption = (
        "The combiners beside the best single system for each type, by the number of labelled "
    )
    caption += f"documents. {BARS}{rarer}"
    return Figure("types", "Combiners by entity type", caption, panels)


def _voters(study: Combination) -> Figure:
    theirs, panels = where(study.theirs, train_docs=study.size), []
    for pool in study.pools:
        scores, votes = study.shown(study.overall(pool=pool)), study.votes(pool)
        voters = {vote: int(vote.split("-")[1]) for vote in votes}
        ours = scores[scores["method"].map(base_of).isin(votes)]
        if len(distinct(ours["method"].map(base_of))) < 2:
            continue
        single = where(scores, method=BEST_SINGLE).merge(pd.Series(voters, name="x"), how="cross")
        published = in_order(theirs, method=votes)
        marks = [
            points(single.drop(columns=["low", "high"]), x=single["x"], series=BEST_SINGLE),
            points(
                ours,
                x=ours["method"].map(base_of).map(voters),
                series=ours["method"].str.replace(r"-\d+", "", regex=True),
            ),
            points(published, x=published["method"].map(voters), series=study.paper.label),
        ]
        panels.append(
            Lines(
                title=study.pool_title(pool),
                points=pd.concat(marks).astype({"x": int}),
                across="Systems that vote",
                logarithmic=max(voters.values()) > 2 * len(voters) + 2,
            )
        )
    caption = f"Majority votes of the top k systems, with {study.protocol}. {BARS}"
    title = "F by number of voters"
    return Figure("voters", title, study.with_crosses(caption), panels, study.paper.label)


def _learning_curve(study: Combination) -> Figure:
    panels = []
    for pool in study.pools if len(study.sizes) > 1 else ():
        rows = in_order(
            _with_spread(where(study.scores, type="all", pool=pool), "f_std"),
            method=[BEST_SINGLE, *study.featured(pool)],
            train_docs=study.sizes,
        )
        marks = points(rows, x=rows["train_docs"], series=rows["method"])
        panels.append(
            Lines(title=study.pool_title(pool), points=marks, across="Labelled documents")
        )
    return Figure("learning-curve", "Learning curve", f"Mean F over the splits. {SPREAD}", panels)


def _first_weights(study: Combination, by_type: bool) -> tuple[str, dict[str, pd.DataFrame]]:
    """The first method with weights of this form, and its weights in each pool."""
    rows = study.shown(where(study.counts["weights"], train_docs=study.size))
    rows = rows[rows["category"].isin([*study.types, "O"] if by_type else ["all"])]
    method = next(iter(rows["method"]), "")
    pools = {pool: where(rows, pool=pool, method=method) for pool in study.pools}
    return study.label(method), {pool: own for pool, own in pools.items() if len(own)}


def _ranked(study: Combination, pool: str) -> list[str]:
    return study.shown(where(study.systems, pool=pool))["system"].tolist()


def _weights(study: Combination) -> Figure:
    (method, pools), panels = _first_weights(study, False), []
    for pool, weights in pools.items():
        rows = weights.groupby("system")["weight"].agg(f="mean", std="std").reset_index()
        marks = points(_with_spread(rows, "std"), row=rows["system"], series="")
        names = _ranked(study, pool)
        panels.append(
            Dots(title=study.pool_title(pool), quantity="Weight", rows=names, points=marks)
        )
    caption = f"With {study.protocol}. The best system is at the top. {SPREAD}"
    return Figure("weights", f"The weight that {method} gives each system", caption, panels)


def _weights_by_type(study: Combination) -> Figure:
    (method, pools), panels = _first_weights(study, True), []
    for pool, weights in pools.items():
        wide = weights.pivot_table("weight", "system", "category")
        names, columns = _ranked(study, pool), [c for c in (*study.types, "O") if c in wide]
        cells = wide.reindex(index=names, columns=columns).to_numpy(float)
        panels.append(
            Heat(
                title=study.pool_title(pool),
                quantity="Weight",
                rows=names,
                columns=columns,
                cells=cells,
                signed=True,
            )
        )
    title = f"The weight that {method} gives each system, by category"
    return Figure("weights-by-type", title, f"With {study.protocol}.", panels)


def _agreement(study: Combination) -> Figure:
    squares = {pool: study.agreement(pool) for pool in study.pools}
    return Figure(
        "agreement",
        "Agreement between systems",
        "The exact-match F of one system when the one of that number is taken for the gold. "
        "Systems that agree closely give a combiner little to use.",
        [
            Heat(
                title=study.pool_title(pool),
                rows=[f"{n}. {study.label(name)}" for n, name in enumerate(square.index, 1)],
                columns=[str(n + 1) for n in range(len(square))],
                cells=square.to_numpy(float),
                numbered=True,
            )
            for pool, square in squares.items()
            if len(square) > 1
        ],
    )
