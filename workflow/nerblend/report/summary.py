"""The results in a few sentences and one table. Every conclusion is computed."""

from collections import Counter
from collections.abc import Iterator, Sequence

import pandas as pd

from nerblend.report.across import notes
from nerblend.report.study import (
    INTERVALS,
    Study,
    best,
    distinct,
    listed,
    sentences,
    where,
)
from nerblend.report.tables.table import Table, interval


def _groups(study: Study) -> Iterator[tuple[str, pd.DataFrame, pd.DataFrame]]:
    """Each group, with its systems and its combiners."""
    for group in distinct(study.results["group"]):
        rows = where(study.results, group=group, type="all")
        yield group, where(rows, role="system"), where(rows, role="combiner")


def _score(row: pd.Series) -> str:
    return f"F {row['f']:.1f} {interval(row['low'], row['high'])}".strip()


def _systems(study: Study, systems: pd.DataFrame) -> str:
    top = best(systems)
    name = study.label(top["name"])
    if len(systems) == 1:
        return f"{name} has {_score(top)}."
    said = f"{name} has the highest score of {len(systems)} systems, {_score(top)}."
    tested = systems.dropna(subset="outcome")
    if tested.empty or pd.notna(top["outcome"]):  # the system that they met is not shown
        return said
    beaten = (tested["outcome"] == "worse").sum()
    others = f"the {len(tested)} others" + " that it was tested against" * (
        len(tested) < len(systems) - 1
    )
    if len(tested) == 1:
        rival = study.label(tested["name"].iloc[0])
        return f"{said} It is {'' if beaten else 'not '}significantly better than {rival}."
    share = {0: "none", len(tested): "all"}.get(beaten, beaten)
    return f"{said} It is significantly better than {share} of {others}."


def _combiners(study: Study, combiners: pd.DataFrame) -> str:
    top = best(combiners)
    said = f"The best combiner is {study.label(top['name'])}, with {_score(top)}"
    if pd.isna(top["outcome"]):
        return f"{said}."
    side = "below" if top["difference"] < 0 else "above"
    if round(top["difference"], 1) == 0 and top["outcome"] == "undecided":
        return f"{said}: level with the best system."
    verdict = "not significant" if top["outcome"] == "undecided" else "significant"
    return (
        f"{said}: {abs(top['difference']):.1f} points {side} the best system, which is {verdict}."
    )


def of_study(study: Study) -> list[str]:
    """A short paragraph for each group."""
    groups, said = list(_groups(study)), []
    for group, systems, combiners in groups:
        parts = [f"{study.GROUP} “{study.label(group)}”:"] if len(groups) > 1 else []
        parts += [_systems(study, systems)] if len(systems) else []
        parts += [_combiners(study, combiners)] if len(combiners) else []
        said.append(" ".join(parts))
    return said


def _most_often(names: Sequence[str], what: str, places: str) -> list[str]:
    counts = Counter(names)
    most = max(counts.values(), default=0)
    if most < 2:
        return []
    leaders = [name for name, count in counts.items() if count == most]
    verb = "is" if len(leaders) == 1 else "are each"
    return [f"{listed(leaders)} {verb} the best {what} in {most} of {len(names)} {places}."]


def of_studies(studies: Sequence[Study]) -> list[str]:
    groups = [(study, *group) for study in studies for group in _groups(study)]
    pools = [(study, combiners) for study, _, _, combiners in groups if len(combiners)]
    said = []
    if pools:
        gains = sum((combiners["outcome"] == "better").any() for _, combiners in pools)
        count = f"{gains or 'any'} of {len(pools)} pools" if len(pools) > 1 else "the pool"
        lead = "A combiner is" if gains else "No combiner is"
        winners = [
            study.label(best(combiners)["name"].partition(" (")[0]) for study, combiners in pools
        ]
        beats = f"{lead} significantly better than the best single system in {count}."
        said.append(sentences([beats, *_most_often(winners, "combiner", "pools")]))
    for subject in distinct(study.SUBJECT for study in studies):
        own = [
            (s, best(rows)) for s, _, rows, _ in groups if subject == s.SUBJECT and len(rows) > 1
        ]
        if own:
            names = [study.label(row["name"]) for study, row in own]
            said += _most_often(names, f"of the {subject.lower()}", f"{own[0][0].GROUP.lower()}s")
    return said


def groups_explained(studies: Sequence[Study]) -> dict[str, str]:
    """What each pool is. One name with several meanings is explained for each study."""
    users: dict[tuple[str, str], list[str]] = {}
    for study in studies:
        for name, meaning in study.groups_explained().items():
            users.setdefault((study.label(name), meaning), []).append(study.title)
    meanings = Counter(name for name, _ in users)
    return {
        name if meanings[name] == 1 else f"{name} ({', '.join(titles)})": meaning
        for (name, meaning), titles in users.items()
    }


def overview(studies: Sequence[Study]) -> Table:
    rows, caveats = [], []
    for study in studies:
        for group, systems, combiners in _groups(study):
            row: dict[str, object] = {"Study": study.name, "Pool or experiment": group}
            for role, own in (("system", systems), ("combiner", combiners)):
                if len(own):
                    top, f = best(own), f"F of {role}"
                    row |= {f"Best {role}": top["name"], f: top["f"]}
                    row |= {f"{f} {part}": top[part] for part in ("low", "high")}
                    row |= {f"{f} test": top["outcome"]} if role == "combiner" else {}
                    caveats.append(study.caveats([top["name"]]))
            rows.append(row)
    return Table(
        "overview",
        "The best system and combiner of each study",
        sentences([f"Exact-match F, with {INTERVALS}. Both are picked on the test set.", *caveats]),
        pd.DataFrame(rows),
        notes(studies),
    )
