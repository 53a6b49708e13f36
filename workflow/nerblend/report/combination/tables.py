"""The tables of a combination study."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from nerblend.glossary import WITH_TRAINING, base_of
from nerblend.report import common
from nerblend.report.combination.results import BEST_PER_TYPE, BEST_SINGLE, ORACLES, Combination
from nerblend.report.study import (
    BOUNDS,
    INTERVALS,
    RATES,
    both_ways,
    distinct,
    listed,
    plural,
    sentences,
    where,
    with_rates,
)
from nerblend.report.tables.table import APART, Table, in_order
from nerblend.studies.combination.methods import DEVELOPMENT, NO_LABELS, OFFICIAL, SYSTEM, votes

METHOD = {"pool": "Pool", "method": "Method"}
SYSTEMS = {"pool": "Pool", "system": "System"}
BEST_IN_POOL: dict[str, Any] = {
    "best": list(RATES.values()),
    "within": ["Pool", "Labelled", "Type"],
}
UNSHARED = "not-in-training"
SPREAD = (
    "Mean and standard deviation (SD) over the splits, relative gain over best-single, and "
    f"{INTERVALS}."
)
SPREAD_HEADINGS = {
    column: heading
    for rate, name in RATES.items()
    for column, heading in (
        (rate, name),
        (f"{rate}_std", f"{name[0]} SD"),
        (f"{rate}_gain", f"{name[0]} gain %"),
    )
}


def _tables(study: Combination) -> Iterator[Table | None]:
    yield from (make(study) for make in (_headline, _corpus, _systems, _systems_by_type))
    if study.pools:
        yield _votes(study)
        yield from (_methods(study, size) for size in study.main_sizes)
        makers = (_types, _learning_curve, _all_methods, _oracles, _relaxed, _even_ids, _weights)
        yield from (make(study) for make in (*makers, _agreement))
        yield from _significance(study)
    yield from (make(study) for make in (_subsets, _overlap, _errors, common.ablations))


def tables(study: Combination) -> Iterator[Table]:
    needless = [] if study.paper.label or len(study.all_pools) > 1 else ["Pool"]
    for table in filter(None, _tables(study)):
        yield replace(table, rows=table.rows.drop(columns=needless, errors="ignore"))


def _bounds_apart(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.assign(**{APART: rows["method"].isin(ORACLES)})


def _beside(ours: pd.DataFrame, theirs: pd.DataFrame) -> pd.DataFrame:
    return pd.concat([theirs, ours], ignore_index=True) if len(theirs) else ours


def _headline(study: Combination) -> Table:
    rows = where(study.results, type="all").drop(columns="method").dropna(axis=1, how="all")
    rows[APART] = rows["role"] == "bound"
    said = [f"Exact-match F, with {INTERVALS}."]
    endings = [end for end in (NO_LABELS, DEVELOPMENT) if rows["name"].str.endswith(end).any()]
    if study.size:
        whole = listed(["Systems", *(f"rows with {ending}" for ending in endings)])
        said.append(
            f"{whole} are scored on the whole test set. The others use {study.protocol}, and are "
            "scored on the rest."
        )
    if DEVELOPMENT in endings:
        said.append(f"Rows with {DEVELOPMENT} learn from the development corpus.")
    if len(official := where(study.results, type=OFFICIAL)):
        scores = official.set_index(["group", "role", "name"])["f"].rename(OFFICIAL)
        rows = rows.join(scores, on=["group", "role", "name"])
        said.append("The official F also accepts the alternative boundaries that the corpus lists.")
    for pool in study.pools if not study.hidden["method"] else ():
        place = f" in {study.label(pool)}" if len(study.all_pools) > 1 else ""
        said.append(f"The best vote{place} is {study.label(study.best_vote(pool))}.")
    if study.pools and len(where(study.counts["corpus"], corpus="training")):
        said += [
            WITH_TRAINING.get(base_of(name), "") for name in where(rows, role="combiner")["name"]
        ]
    about = {
        "group": "Pool",
        "role": "Kind",
        "name": "Method",
        "f": "F",
        **BOUNDS,
        OFFICIAL: "Official F",
    }
    tested = {
        "difference": "Against the best system",
        "verdict": "Outcome",
        "f_published": "Published F",
    }
    if "outcome" in rows:
        rows["verdict"] = rows["outcome"]
    return Table(
        "headline",
        "Systems and their combinations" if study.pools else "Single systems",
        study.beside_paper(sentences([*said, study.development_note])),
        study.select(rows, about | tested),
        best=["F", "Official F"],
        within=["Pool"],
    )


def _corpus(study: Combination) -> Table:
    rows = in_order(study.counts["corpus"], corpus=["test", "training"], type=[*study.types, "all"])
    rows = rows.assign(
        per_document=rows["entities"] / rows["documents"],
        share=100 * rows["entity_tokens"] / rows["tokens"],
    )
    caption = " ".join(
        f"The {row.corpus} set has {row.documents:,} documents, {row.sentences:,} sentences and "
        f"{row.tokens:,} tokens."
        for row in rows.drop_duplicates("corpus").itertuples()
    )
    if study.paper.label:
        rows = rows.merge(study.paper.corpus, how="left", on=["corpus", "type"])
        rows = rows.astype({"occurrences": "Int64"})
    headings = {
        "corpus": "Set",
        "type": "Type",
        "entities": "Entities",
        "per_document": "Per document",
        "share": "% of tokens",
        "occurrences": "Published entities",
        "percent": "Published %",
    }
    return Table("corpus", "Entities by type", caption, study.select(rows, headings))


def _systems(study: Combination) -> Table:
    theirs = where(study.theirs, train_docs=0)
    theirs = theirs.assign(
        system=theirs["method"].str.removeprefix(SYSTEM), rank=range(1, len(theirs) + 1)
    )
    headings = {"pool": "Pool", "rank": "Rank", "system": "System", **RATES, **BOUNDS}
    rows = study.select(_beside(study.systems, theirs), headings)
    caption = study.beside_paper(f"Each system on the whole test set, with {INTERVALS}.")
    return Table("systems", "Single systems", caption, rows, **BEST_IN_POOL)


def _systems_by_type(study: Combination) -> Table:
    types = distinct([*study.types, *study.systems_by_type["type"]])
    rows = in_order(
        study.systems_by_type, pool=study.all_pools, type=[t for t in types if t != "all"]
    )
    about = {"pool": "Pool", "type": "Type", "system": "System", "gold": "Gold", "found": "Found"}
    return Table(
        "systems-by-type",
        "Each system, by entity type",
        "On the whole test set" + (f", with {INTERVALS}." if rows["low"].notna().any() else "."),
        study.select(rows, {**about, **RATES, **BOUNDS}),
        **BEST_IN_POOL,
        rival="the best system for the type",
    )


def _votes(study: Combination) -> Table:
    ours = study.overall()
    iob2 = ours.assign(method=ours["method"].str.removesuffix("-iob2"), iob2=ours["f"])
    iob2 = iob2[ours["method"].str.endswith("-iob2")][["pool", "method", "iob2"]]
    rows = _beside(ours.merge(iob2, how="left"), where(study.theirs, train_docs=study.size))
    rows = in_order(rows, method=[BEST_SINGLE, *votes(rows["method"])])
    headings = {"method": "Method", "pool": "Pool", **RATES, **BOUNDS, "iob2": "F on IOB2"}
    caption = (
        f"Votes of the top k systems on each token's category, with {study.protocol}, and "
        f"{INTERVALS}. The last column votes on IOB2 labels instead."
    )
    return Table(
        "votes",
        "Majority votes",
        study.beside_paper(caption),
        study.select(rows, headings),
        **BEST_IN_POOL,
    )


def _methods(study: Combination, size: int) -> Table:
    rows = _beside(study.overall(train_docs=size), where(study.theirs, train_docs=size))
    shown = distinct(method for pool in study.pools for method in study.featured(pool))
    rows = in_order(rows, method=[BEST_SINGLE, *shown])
    return Table(
        f"methods-{size}",
        f"Combiners with {plural(size, 'labelled document')}",
        study.beside_paper(SPREAD),
        study.select(rows, {"method": "Method", "pool": "Pool", **SPREAD_HEADINGS, **BOUNDS}),
        **BEST_IN_POOL,
    )


def _types(study: Combination) -> Table:
    shown = distinct(method for pool in study.pools for method in study.featured(pool))
    rows = in_order(
        study.scores,
        pool=study.pools,
        train_docs=study.main_sizes,
        type=study.types,
        method=[BEST_PER_TYPE, *shown],
    )
    about = {"pool": "Pool", "train_docs": "Labelled", "type": "Type", "method": "Method"}
    return Table(
        "types",
        "Combiners by entity type",
        f"Means over the splits, with {INTERVALS}. best-per-type is the best system for the type.",
        study.select(rows, {**about, **RATES, "f_std": "F SD", **BOUNDS}),
        **BEST_IN_POOL,
        rival=BEST_PER_TYPE,
    )


def _learning_curve(study: Combination) -> Table:
    scores = where(study.scores, type="all")
    wide = scores.pivot(index=["pool", "method"], columns="train_docs", values="f").reset_index()
    rows = _bounds_apart(in_order(wide, pool=study.pools, method=distinct(study.scores["method"])))
    sizes = {size: f"F, {size}" for size in [0, *study.sizes]}
    return Table(
        "learning-curve",
        "F by number of labelled documents",
        "Means over the splits. With 0 labelled documents the whole test set is scored.",
        study.select(rows, {**METHOD, **sizes}).rename_axis(columns=None),
        best=list(sizes.values()),
        within=["Pool"],
    )


def _oracles(study: Combination) -> Table:
    methods = [BEST_SINGLE, *study.about.learners, *ORACLES]
    rows = in_order(study.overall(train_docs=0), pool=study.pools, method=methods)
    return Table(
        "oracles",
        "Upper bounds",
        "On the whole test set. An oracle takes the gold label of a token, or the gold span, "
        "wherever any system has it. No method uses labels here.",
        study.select(rows, {**METHOD, **RATES, **BOUNDS, "token_f": "Token F"}),
    )


def _relaxed(study: Combination) -> Table:
    systems = study.systems.assign(name=study.systems["system"], kind="system")
    methods = study.overall().assign(name=study.overall()["method"], kind="method")
    rows = _bounds_apart(pd.concat([systems, methods], ignore_index=True))
    relaxed = {f"{name}_f": name.capitalize() for name in ("left", "right", "overlap", "token")}
    headings = {"pool": "Pool", "kind": "Kind", "name": "Name", "f": "Exact", **relaxed}
    return Table(
        "relaxed",
        "Exact, relaxed and per-token F",
        "Each needs the right type, and then both boundaries, the left one, the right one or any "
        "shared token. Token counts each token inside an entity. Systems are scored on the whole "
        f"test set, and methods with {study.protocol}.",
        study.select(in_order(rows, pool=study.pools), headings),
        best=["Exact", *relaxed.values()],
        within=["Pool", "Kind"],
    )


def _even_ids(study: Combination) -> Table | None:
    if study.about.development_documents != "odd":
        return None
    return Table(
        "even-ids",
        "Scores with and without the development documents",
        "Settings may be chosen on test documents with an odd id, and on none with an "
        f"even id. F with {study.protocol}.",
        study.select(
            _bounds_apart(in_order(study.overall(), pool=study.pools)),
            {**METHOD, "f": "F, all", "odd_f": "F, odd ids", "even_f": "F, even ids"},
        ),
        best=["F, all", "F, odd ids", "F, even ids"],
        within=["Pool"],
    )


def _subsets(study: Combination) -> Table | None:
    counts = study.counts["subsets"]
    counts = counts[counts["subset"] != UNSHARED]
    if counts.empty:
        return None
    wide = with_rates(counts).pivot(index=["pool", "system"], columns="subset", values="f")
    rows = study.systems.join(wide.add_prefix("F, "), on=["pool", "system"])
    subsets = {f"F, {name}": f"F, {name}" for name in distinct(counts["subset"])}
    return Table(
        "subsets",
        "Systems on subsets of the test set",
        "Exact-match F on each listed set of documents, such as a range of years.",
        study.select(rows, {**SYSTEMS, "f": "F, all", **subsets}),
        best=["F, all", *subsets],
        within=["Pool"],
    )


def _overlap(study: Combination) -> Table | None:
    key, counts = ["pool", "system"], ["gold", "found", "exact"]
    apart = where(study.counts["subsets"], subset=UNSHARED).set_index(key)[counts]
    if apart.empty:
        return None
    whole = study.systems.set_index(key).loc[apart.index]
    rows = whole.assign(
        without=with_rates(apart)["f"],
        shared=with_rates(whole[counts] - apart)["f"].where(whole["gold"] > apart["gold"]),
    )
    rows["change"] = rows["without"] - rows["f"]
    headings = {"f": "F, all", "without": "F without", "change": "Change", "shared": "F on them"}
    return Table(
        "overlap",
        "Test documents that are also in the training set",
        f"They hold {(whole['gold'] - apart['gold']).max():,} of the gold entities.",
        study.select(rows.reset_index(), {**SYSTEMS, **headings}),
        digits=2,
    )


def _weights(study: Combination) -> Table:
    counts = where(study.counts["weights"], train_docs=study.size)
    key = ["pool", "method", "category", "system"]
    rows = counts.groupby(key, sort=False)["weight"].agg(["mean", "std"]).reset_index()
    rows = rows.merge(study.systems[["pool", "system", "rank"]])
    rows = rows.assign(block=rows.groupby(key[:-1], sort=False).ngroup()).sort_values(
        ["block", "rank"]
    )
    headings = {"category": "Category", "system": "System", "mean": "Weight", "std": "SD"}
    return Table(
        "weights",
        "Learned weights",
        f"With {study.protocol}. Weights of different methods are not on one scale.",
        study.select(rows, {**METHOD, **headings}),
        digits=2,
    )


def _agreement(study: Combination) -> Table:
    def square(pool: str) -> pd.DataFrame:
        f = study.agreement(pool)
        ranks = range(1, len(f) + 1)
        numbered = pd.DataFrame(f.to_numpy(), columns=[f"With {rank}" for rank in ranks])
        return pd.DataFrame({"Pool": pool, "Rank": ranks, "System": f.index}).join(numbered)

    return Table(
        "agreement",
        "Agreement between systems",
        "The exact-match F of one system when the one of that rank is taken for the gold.",
        pd.concat(map(square, study.pools), ignore_index=True),
    )


def _errors(study: Combination) -> Table:
    return common.errors(
        study, {**SYSTEMS, "type": "Type"}, "A combiner that learns is counted on its first split."
    )


def _significance(study: Combination) -> Iterator[Table]:
    comparisons = study.counts["comparisons"]
    between_systems = comparisons["method"].str.startswith(SYSTEM)
    headings = {
        "pool": "Pool",
        "family": "Family",
        "type": "Type",
        "method": "Method",
        "train_docs": "Labelled",
        "other": "Against",
        "other_train_docs": "Its labelled",
    }
    rows = in_order(
        comparisons[~between_systems],
        pool=study.pools,
        train_docs=distinct([study.size, 0, *study.sizes]),
        family=["methods", "types", "sizes"],
        type=distinct(["all", *study.types]),
        other=distinct(study.scores["method"]),
    )
    yield common.significance(study, "significance", "Significance: methods", rows, headings)
    rows = both_ways(where(comparisons[between_systems], type="all"), "train_docs")
    rank = study.systems.set_index(["pool", "method"])["rank"]
    rows = rows.join(rank, on=["pool", "method"]).join(
        rank.rename("rank_other"), on=["pool", "other"]
    )
    rows = rows[rows["rank"] < rows["rank_other"]].sort_values(["rank", "rank_other"])
    rows = rows.assign(
        system=rows.pop("method").str.removeprefix(SYSTEM),
        rival=rows.pop("other").str.removeprefix(SYSTEM),
    )
    rows = rows[~rows["rival"].isin(study.hidden["system"])]
    yield common.significance(
        study,
        "significance-systems",
        "Significance: single systems",
        in_order(rows, pool=study.pools),
        {"pool": "Pool", "system": "System", "rival": "Against"},
    )


def _all_methods(study: Combination) -> Table:
    rows = _bounds_apart(
        in_order(where(study.scores, type="all"), pool=study.pools, train_docs=[0, *study.sizes])
    )
    spread = {"f_std": "F SD", "f_gain": "F gain %"}
    return Table(
        "all-methods",
        "Every method at every size",
        SPREAD,
        study.select(rows, {**METHOD, "train_docs": "Labelled", **RATES, **spread, **BOUNDS}),
        **BEST_IN_POOL,
    )
