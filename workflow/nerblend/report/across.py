"""Tables and figures across studies: systems by corpora, and combiners by pools."""

from collections.abc import Iterator, Sequence

import pandas as pd

from nerblend.report.common import BARS, points, ranking
from nerblend.report.plots.figure import Figure
from nerblend.report.plots.panels import Dots
from nerblend.report.study import INTERVALS, Study, distinct, listed, sample_note, sentences, where
from nerblend.report.tables.table import APART, Table
from nerblend.studies.combination.methods import votes

PUBLISHED = "published"
OWN_SCALE = "Each panel has its own scale."
_PARTS = {"f": "", "low": " low", "high": " high", "outcome": " test"}


def _heading(study: Study, studies: Sequence[Study]) -> str:
    """Its corpus, unless the user named it or another study has the same one."""
    corpus = study.about.corpus
    is_own = sum(other.about.corpus == corpus for other in studies) == 1
    return corpus if corpus and is_own and study.title == study.name else study.title


def _rows(study: Study, role: str, studies: Sequence[Study]) -> pd.DataFrame:
    """Our rows over all types and on whatever else others published, then theirs."""
    ours = study.results[(study.results["role"] == "system") == (role == "system")]
    theirs = where(study.peers, role=role) if len(study.peers) else ours.iloc[:0]
    ours = ours[ours["type"].isin(["all", *theirs["type"]])]
    rows = ours.assign(**{APART: ours["role"] == "bound"}, caveat="")
    if len(theirs) and len(ours):
        theirs = theirs[theirs["type"].isin(ours["type"])]
        theirs = theirs.assign(name=theirs["system"], group=f"{PUBLISHED}: " + theirs["setting"])
        rows = pd.concat([rows, theirs.assign(role=PUBLISHED, **{APART: True})])
    scored = rows["type"].map(lambda name: "" if name == "all" else f", {study.label(name)}")
    return rows.assign(study=study.name, column=_heading(study, studies) + scored.astype("str"))


def _systems(studies: Sequence[Study]) -> pd.DataFrame:
    """The groups whose systems recur in other studies, or all groups if there are none."""
    rows = pd.concat([_rows(study, "system", studies) for study in studies], ignore_index=True)
    is_ours = rows["role"] != PUBLISHED
    groups = rows[is_ours].groupby("study")["group"].unique()
    if (groups.map(len) == 1).all() and groups.str[0].nunique() > 1:  # one each, named apart
        rows.loc[is_ours, "group"] = "ours"
    recurs = is_ours & (rows.groupby(["group", "name"])["study"].transform("nunique") > 1)
    share = recurs.groupby([rows["study"], rows["group"]]).transform("mean")
    kept = (share > 0) & (share.groupby(rows["group"]).transform("max") >= 0.5)
    if not kept.any():
        return rows
    return rows[kept | (~is_ours & rows["study"].isin(rows["study"][kept]))]


def _combiners(studies: Sequence[Study]) -> pd.DataFrame:
    parts = []
    for study in studies:
        rows = _rows(study, "combiner", studies)
        theirs = where(rows, role=PUBLISHED)
        for pool in distinct(rows["group"][rows["role"] != PUBLISHED]):
            own = where(rows, group=pool)
            # The vote of a whole pool is one row, whatever the pool's size.
            everyone = votes(where(study.counts["scores"], pool=pool)["method"].unique())[-1:]
            whole = own["name"].isin(everyone)
            own = pd.concat(
                [
                    own[~whole | own["name"].isin(study.about.featured)],
                    own[whole].assign(name="vote-all"),
                ]
            )
            named = theirs.assign(name=theirs["name"] + f" ({PUBLISHED})")
            own = pd.concat([own.sort_index(kind="stable"), named])
            parts.append(own.assign(column=own["column"] + f", {study.label(pool)}", group=""))
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()


def _ordered(rows: pd.DataFrame) -> pd.DataFrame:
    """The distinct rows of a wide table, with the upper bounds and published figures last."""
    keys = rows.drop_duplicates(["group", "name"])[["group", "name", "role", APART]]
    group = keys.groupby("group", sort=False).ngroup()
    role = keys["role"].map({"baseline": -1, "bound": 1, PUBLISHED: 2}).fillna(0)
    return keys.assign(role=role, block=group).sort_values(["role", "block"], kind="stable")


def _wide(rows: pd.DataFrame, headings: dict[str, str]) -> tuple[pd.DataFrame, list[str]]:
    keys, columns = _ordered(rows), distinct(rows["column"])
    wide = {heading: keys[name].to_numpy() for name, heading in headings.items()}
    for column in columns:
        own = keys[["group", "name"]].merge(where(rows, column=column), how="left")
        wide |= {column + suffix: own[part].to_numpy() for part, suffix in _PARTS.items()}
    return pd.DataFrame(wide | {APART: keys[APART].to_numpy()}), columns


def notes(studies: Sequence[Study]) -> str:
    """What a table of these studies must say about their data."""
    noted: dict[str, list[str]] = {}
    for study in studies:
        if study.note:
            noted.setdefault(study.note, []).append(_heading(study, studies))
    said = [f"{listed(names)}: {note}" for note, names in noted.items()]
    return sentences([sample_note(studies), *said])


def _panels(rows: pd.DataFrame, name: str) -> list[Dots]:
    """Every panel has the same rows, so that a system can be followed across them."""
    rows = rows[rows["role"] != PUBLISHED]
    twice = rows.groupby("name")["group"].transform("nunique") > 1
    rows = rows.assign(
        **{name: rows["name"].mask(twice, rows["name"] + " (" + rows["group"] + ")")}
    )
    order = distinct(_ordered(rows)[["group", "name"]].merge(rows)[name])
    return [
        Dots(title=column, rows=order, points=ranking("", where(rows, column=column), name).points)
        for column in distinct(rows["column"])
    ]


def _systems_figure(rows: pd.DataFrame) -> list[Dots]:
    """With a cross for the highest published figure of each setting."""
    theirs = where(rows, role=PUBLISHED).groupby(["column", "group"], sort=False)["f"].max()
    tops, panels = theirs.reset_index(), []
    for panel in _panels(rows, "system"):
        own = where(tops, column=panel.title)
        marks = pd.concat([panel.points, points(own, row=own["group"], series=PUBLISHED)])
        panels.append(
            Dots(title=panel.title, rows=[*panel.rows, *distinct(tops["group"])], points=marks)
        )
    return panels


def contents(studies: Sequence[Study]) -> Iterator[Table | Figure]:
    for kind in distinct(study.about.kind for study in studies):
        own = [study for study in studies if study.about.kind == kind]
        rows = _systems(own)
        if rows["study"].nunique() < 2:
            continue
        first, basis = own[0], notes([s for s in own if s.name in set(rows["study"])])
        name, title = first.SUBJECT.lower().replace(" ", "-"), f"{first.SUBJECT} by corpus"
        said = sentences([*rows["caveat"], first.caveats(distinct(rows["name"]))])
        wide, columns = _wide(rows, {"group": first.GROUP, "name": "System"})
        caption = f"F on each test set, with {INTERVALS}. {said}".strip()
        rival = f"the best system of its {first.GROUP.lower()}, where the two were tested"
        yield Table(
            name, title, caption, wide, basis, best=columns, within=[first.GROUP], rival=rival
        )
        crosses = " Crosses and brackets give the highest published figures." * (
            PUBLISHED in rows["role"].to_numpy()
        )
        yield Figure(
            name,
            title,
            f"{BARS} {OWN_SCALE}{crosses} {said}".strip(),
            _systems_figure(rows),
            PUBLISHED,
            basis,
            False,
        )
    rows = _combiners(studies)
    if len(rows) and rows["column"].nunique() > 1:
        protocols: dict[str, list[str]] = {}
        for study in studies:
            if study.name in rows["study"].to_numpy():
                protocols.setdefault(study.protocol, []).append(_heading(study, studies))
        how = "; ".join(
            text + f" ({listed(names)})" * (len(protocols) > 1) for text, names in protocols.items()
        )
        said = sentences([f"F with {how}.", "vote-all is the vote of the whole pool."])
        wide, columns = _wide(rows, {"name": "Method"})
        title, basis = (
            "Combiners by pool",
            notes([s for s in studies if s.name in set(rows["study"])]),
        )
        caption = sentences([said, f"In brackets are {INTERVALS}.", *rows["caveat"]])
        yield Table("combiners", title, caption, wide, basis, best=columns)
        yield Figure(
            "combiners",
            title,
            f"{said} {BARS} {OWN_SCALE}",
            _panels(rows, "method"),
            "",
            basis,
            False,
        )
