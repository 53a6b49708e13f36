"""The tables of a combination study."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from nerblend.report import common
from nerblend.report.claims import outcomes
from nerblend.report.combination.results import BEST_VOTE, Combination
from nerblend.report.study import (
    BOUNDS,
    INTERVALS,
    RATES,
    both_ways,
    distinct,
    plural,
    where,
    with_rates,
)
from nerblend.report.table import Table, in_order, select, with_interval
from nerblend.studies.combination.methods import SYSTEM, votes

METHOD = {"pool": "Pool", "method": "Method"}
SYSTEMS = {"pool": "Pool", "system": "System"}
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


def tables(study: Combination) -> Iterator[Table]:
    made: list[Table | None] = [make(study) for make in (_corpus, _systems)]
    if study.pools:
        made = [_headline(study), *made, _votes(study)]
        made += [_methods(study, size) for size in study.main_sizes]
        makers = (_types, _learning_curve, _oracles, _relaxed, _even_ids, _weights, _agreement)
        made += [make(study) for make in (*makers, _all_methods)]
    else:
        made.insert(0, replace(_systems(study), name="headline"))
    made += [make(study) for make in (_subsets, _overlap, _errors, common.ablations)]
    made += _significance(study)
    needless = [] if _names_pools(study) else ["Pool"]
    for table in filter(None, made):
        yield replace(table, rows=table.rows.drop(columns=needless, errors="ignore"))


def _names_pools(study: Combination) -> bool:
    return bool(study.paper.label) or study.counts["systems"]["pool"].nunique() > 1


def _beside(ours: pd.DataFrame, theirs: pd.DataFrame) -> pd.DataFrame:
    return pd.concat([theirs, ours], ignore_index=True) if len(theirs) else ours


def _headline(study: Combination) -> Table:
    pools = {pool: study.headline(pool).set_index("method") for pool in study.pools}
    columns = {}
    if study.paper.label:
        theirs = pd.concat(pools.values())["published"]
        columns[f"F, {study.paper.label}"] = theirs.groupby(level=0).first()
    sentences = [f"Exact-match F with {study.protocol}, and {INTERVALS}."]
    for pool, rows in pools.items():
        suffix, place = (f", {pool}", f" in {pool}") if _names_pools(study) else ("", "")
        columns[f"F{suffix}"] = rows.apply(with_interval, axis=1)
        vote = study.best_vote(pool)["method"]
        if not study.paper.label:
            tests = where(study.counts["comparisons"], pool=pool, other="best-single")
            tests = where(tests, train_docs=study.size).set_index("method")
            outcome = outcomes(tests)["Outcome"]
            columns[f"Against best-single{suffix}"] = outcome.rename(
                {vote: BEST_VOTE}
            ).combine_first(outcome)
        system = where(study.systems, pool=pool)["system"].iloc[0]
        sentences.append(f"The best system{place} is {system}, and the best vote is {vote}.")
    sentences.append("A row with (no labels) is scored on the whole test set.")
    names = [method for rows in pools.values() for method in rows.index]
    methods = distinct(["best-single", *votes(names), *names])
    return Table(
        "headline",
        "Combined systems against the best one",
        study.beside_paper(" ".join(sentences)),
        pd.DataFrame(columns, index=methods).rename_axis("Method").reset_index(),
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
    return Table("corpus", "Entities by type", caption, select(rows, headings))


def _systems(study: Combination) -> Table:
    theirs = where(study.theirs, train_docs=0)
    theirs = theirs.assign(
        system=theirs["method"].str.removeprefix(SYSTEM), rank=range(1, len(theirs) + 1)
    )
    headings = {"pool": "Pool", "rank": "Rank", "system": "System", **RATES, **BOUNDS}
    rows = select(_beside(study.systems, theirs), headings)
    caption = study.beside_paper(f"Each system on the whole test set, with {INTERVALS}.")
    return Table("systems", "Single systems", caption, rows)


def _votes(study: Combination) -> Table:
    ours = study.overall()
    iob2 = ours.assign(method=ours["method"].str.removesuffix("-iob2"), iob2=ours["f"])
    iob2 = iob2[ours["method"].str.endswith("-iob2")][["pool", "method", "iob2"]]
    rows = _beside(ours.merge(iob2, how="left"), where(study.theirs, train_docs=study.size))
    rows = in_order(rows, method=["best-single", *votes(rows["method"])])
    headings = {"method": "Method", "pool": "Pool", **RATES, **BOUNDS, "iob2": "F on IOB2"}
    caption = (
        f"Votes of the top k systems on each token's category, with {study.protocol}, and "
        f"{INTERVALS}. The last column votes on IOB2 labels instead."
    )
    return Table("votes", "Majority votes", study.beside_paper(caption), select(rows, headings))


def _methods(study: Combination, size: int) -> Table:
    rows = _beside(study.overall(train_docs=size), where(study.theirs, train_docs=size))
    shown = distinct(method for pool in study.pools for method in study.featured(pool))
    rows = in_order(rows, method=["best-single", *shown])
    return Table(
        f"methods-{size}",
        f"Combiners with {plural(size, 'labelled document')}",
        study.beside_paper(SPREAD),
        select(rows, {"method": "Method", "pool": "Pool", **SPREAD_HEADINGS, **BOUNDS}),
    )


def _types(study: Combination) -> Table:
    shown = distinct(method for pool in study.pools for method in study.featured(pool))
    rows = in_order(
        study.scores,
        pool=study.pools,
        train_docs=study.main_sizes,
        type=study.types,
        method=["best-per-type", *shown],
    )
    about = {"pool": "Pool", "train_docs": "Labelled", "type": "Type", "method": "Method"}
    return Table(
        "types",
        "Scores by entity type",
        f"Means over the splits, with {INTERVALS}. best-per-type is the best system for the type.",
        select(rows, {**about, **RATES, "f_std": "F SD", **BOUNDS}),
    )


def _learning_curve(study: Combination) -> Table:
    scores = where(study.scores, type="all")
    wide = scores.pivot(index=["pool", "method"], columns="train_docs", values="f").reset_index()
    rows = in_order(wide, pool=study.pools, method=study.methods())
    sizes = {size: f"F, {size}" for size in [0, *study.sizes]}
    return Table(
        "learning-curve",
        "F by number of labelled documents",
        "Means over the splits. With 0 labelled documents the whole test set is scored.",
        select(rows, {**METHOD, **sizes}).rename_axis(columns=None),  # type: ignore[dict-item]
    )


def _oracles(study: Combination) -> Table:
    methods = ["best-single", *study.about.learners, "oracle-token", "oracle-span"]
    rows = in_order(study.overall(train_docs=0), pool=study.pools, method=methods)
    return Table(
        "oracles",
        "Upper bounds",
        "On the whole test set. An oracle takes the gold label of a token, or the gold span, "
        "wherever any system has it. No method uses labels here.",
        select(rows, {**METHOD, **RATES, **BOUNDS, "token_f": "Token F"}),
    )


def _relaxed(study: Combination) -> Table:
    systems = study.systems.assign(method=study.systems["system"], kind="system")
    rows = pd.concat([systems, study.overall().assign(kind="method")])
    relaxed = {f"{name}_f": name.capitalize() for name in ("left", "right", "overlap", "token")}
    headings = {"pool": "Pool", "kind": "Kind", "method": "Name", "f": "Exact", **relaxed}
    return Table(
        "relaxed",
        "Exact, relaxed and per-token F",
        "Each needs the right type, and then both boundaries, the left one, the right one or any "
        "shared token. Token counts each token inside an entity. Systems are scored on the whole "
        f"test set, and methods with {study.protocol}.",
        select(in_order(rows, pool=study.pools), headings),
    )


def _even_ids(study: Combination) -> Table | None:
    if study.about.development_documents != "odd":
        return None
    return Table(
        "even-ids",
        "Development and untouched documents apart",
        "Settings may be chosen on test documents with an odd id, and on none with an "
        f"even id. F with {study.protocol}.",
        select(
            in_order(study.overall(), pool=study.pools),
            {**METHOD, "f": "F, all", "odd_f": "F, odd ids", "even_f": "F, even ids"},
        ),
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
        select(rows, {**SYSTEMS, "f": "F, all", **subsets}),
    )


def _overlap(study: Combination) -> Table | None:
    key, counts = ["pool", "system"], ["gold", "found", "exact"]
    apart = where(study.counts["subsets"], subset=UNSHARED).set_index(key)[counts]
    if apart.empty:
        return None
    whole = study.systems.set_index(key).loc[apart.index]
    rows = whole.assign(
        apart=with_rates(apart)["f"],
        shared=with_rates(whole[counts] - apart)["f"].where(whole["gold"] > apart["gold"]),
    )
    rows["change"] = rows["apart"] - rows["f"]
    headings = {"f": "F, all", "apart": "F without", "change": "Change", "shared": "F on them"}
    return Table(
        "overlap",
        "Test documents that are also in the training set",
        f"They hold {(whole['gold'] - apart['gold']).max():,} of the gold entities.",
        select(rows.reset_index(), {**SYSTEMS, **headings}),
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
        select(rows, {**METHOD, **headings}),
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
    return common.errors(study, {**SYSTEMS, "type": "Type"})


def _significance(study: Combination) -> Iterator[Table]:
    comparisons = study.counts["comparisons"]
    between_systems = comparisons["family"] == "systems"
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
        other=study.methods(),
    )
    yield common.significance("significance", "Significance: methods", rows, headings)
    rows = both_ways(comparisons[between_systems], "train_docs")
    rank = study.systems.set_index(["pool", "method"])["rank"]
    rows = rows.join(rank, on=["pool", "method"]).join(
        rank.rename("rank_other"), on=["pool", "other"]
    )
    rows = rows[rows["rank"] < rows["rank_other"]].sort_values(["rank", "rank_other"])
    rows = rows.assign(
        **{name: rows[name].str.removeprefix(SYSTEM) for name in ("method", "other")}
    )
    yield common.significance(
        "significance-systems",
        "Significance: single systems",
        in_order(rows, pool=study.pools),
        {"pool": "Pool", "method": "System", "other": "Against"},
    )


def _all_methods(study: Combination) -> Table:
    rows = in_order(where(study.scores, type="all"), pool=study.pools, train_docs=[0, *study.sizes])
    spread = {"f_std": "F SD", "f_gain": "F gain %"}
    return Table(
        "all-methods",
        "Every method at every size",
        SPREAD,
        select(rows, {**METHOD, "train_docs": "Labelled", **RATES, **spread, **BOUNDS}),
    )
