"""Si, Kanungo and Huang (2005): their figures, and their claims measured on every pool."""

import math
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

from scipy.special import stdtrit

from nerblend.evaluation.significance import LEVEL
from nerblend.papers.published import published
from nerblend.report.claims import Claim, Finding, Measure, Paper, beats, within
from nerblend.report.combination.results import Combination
from nerblend.report.study import RATES, Publication, distinct, one, where

KIND = "combination"
SIZES = (10, 5)
NEAR = 2  # points of F
TOP = 3
PLACES = ("Best", "Second", "Third")


@cache
def publication() -> Publication:
    scores = published("si2005").drop_duplicates(["method", "train_docs"], keep="last")
    scores[[*RATES, *(f"{rate}_std" for rate in RATES)]] *= 100
    tables = ("corpus", "systems", "votes", *(f"methods-{size}" for size in SIZES))
    return Publication(
        "Si et al.",
        "published (2004 systems)",
        "Published figures come from other systems: the eight submissions of 2004.",
        scores.drop(columns="table"),
        published("si2005_corpus").assign(corpus="test"),
        {name: f"Table {n}" for n, name in enumerate(tables, 1)} | {"types": "Figure 3"},
        {"corpus": "The paper's percentage of words is, on JNLPBA, the entities per document."}
        | dict.fromkeys(tables[3:], "Published gains are recomputed."),
    )


def judge(studies: Sequence[Any]) -> Paper:
    many, few = SIZES
    theirs = publication().scores.set_index(["train_docs", "method"])["f"].to_dict()
    pools = {
        f"{study.title} ({study.label(pool)})": (study, pool)
        for study in studies
        for pool in study.pools
    }

    def measure(
        name: str, value: float, find: Callable[..., Finding | None], signed: bool = True
    ) -> Measure:
        return Measure(name, value, {data: find(*each) for data, each in pools.items()}, signed)

    def versus(method: str, other: str) -> Measure:
        gap = theirs[many, method] - theirs[many, other]
        return measure(f"F of {method} − {other}", gap, partial(_versus, method, other))

    def more_labels(method: str) -> Measure:
        loss = theirs[many, method] - theirs[few, method]
        name = f"F of {method} with more than {few} documents − with {few}"
        return measure(name, loss, partial(_more_labels, method, loss))

    def by_type(name: str) -> Measure:
        def find(study: Combination, pool: str) -> Finding | None:
            return beats(study.comparison(pool, "crf", "best-per-type", type=name))

        return measure(f"F of crf − best-per-type, {name}", math.nan, find)

    def by_weight(rank: int) -> Measure:
        name = f"{PLACES[rank]} system's weight − largest outside the top three"
        return measure(name, math.nan, partial(_weight, rank))

    best_vote = theirs[many, "vote-3"] - theirs[many, "best-single"]
    level = math.floor(theirs[many, "crf"])
    claims = [
        Claim(
            "A vote beats the best system",
            "votes",
            [measure("F of the best vote − best-single", best_vote, _best_vote)],
        ),
        Claim("The top three beat all eight", "significance", [versus("vote-3", "vote-8")]),
        Claim(
            "EXP beats the votes",
            "significance",
            [versus("exp", "vote-3"), versus("exp", "vote-8")],
        ),
        Claim("CRF beats EXP", "significance", [versus("crf", "exp")]),
        Claim(
            f"F reaches {level / 100}",
            "relaxed",
            [measure("F of crf", theirs[many, "crf"], partial(_level, level), False)],
            _token_guess(studies[0], theirs[many, "vote-3"]),
        ),
        Claim(
            "Five documents nearly suffice",
            "learning-curve",
            [more_labels("exp"), more_labels("crf")],
            f"Nearly means that {few} documents lose no more F against our largest size than the "
            f"paper's lost against {many}.",
        ),
        Claim(
            "Every type gains",
            "types",
            [by_type(name) for name in distinct(t for s in studies for t in s.types)],
        ),
        Claim(
            "EXP weights the top three most",
            "weights",
            [by_weight(rank) for rank in range(TOP)],
            "Intervals of weights are Student's t intervals across the splits.",
        ),
    ]
    differences = {data: _difference(*each) for data, each in pools.items()}
    return Paper(
        "Si, Kanungo and Huang (2005)",
        claims,
        differences,
        {data: study.name for data, (study, _) in pools.items()},
        "The paper made them of one pool of eight on JNLPBA; here “all eight” is the whole pool.",
    )


def _versus(method: str, other: str, study: Combination, pool: str) -> Finding | None:
    """The paper's vote of all eight is the vote of the whole pool."""
    rival = study.votes(pool)[-1] if other == "vote-8" else other
    return beats(study.comparison(pool, method, rival), "" if rival == other else rival)


def _best_vote(study: Combination, pool: str) -> Finding | None:
    vote = study.best_vote(pool)
    return beats(study.comparison(pool, vote, "best-single"), vote)


def _level(level: float, study: Combination, pool: str) -> Finding | None:
    score = one(study.overall(pool=pool), method="crf")
    return None if score is None else within(score["f"], score["low"], score["high"], least=level)


def _more_labels(method: str, loss: float, study: Combination, pool: str) -> Finding | None:
    if not study.sizes:  # its combiners learnt from a development corpus alone
        return None
    most = study.sizes[-1]
    row = study.comparison(pool, method, method, train_docs=most, other_train_docs=SIZES[1])
    if row is None:
        return None
    return within(row["difference"], row["low"], row["high"], most=loss, detail=f"{most} documents")


def _weight(rank: int, study: Combination, pool: str) -> Finding | None:
    systems = where(study.systems, pool=pool)["system"].tolist()
    weights = study.weights(pool, "exp").pivot(index="split", columns="system", values="weight")
    if len(systems) <= TOP or len(weights) < 2:
        return None
    rival = weights[systems[TOP:]].mean().idxmax()
    gaps = weights[systems[rank]] - weights[rival]
    mean, reach = gaps.mean(), stdtrit(len(gaps) - 1, 1 - LEVEL / 2) * gaps.sem()
    return within(mean, mean - reach, mean + reach, least=0, detail=f"{systems[rank]} − {rival}")


def _token_guess(study: Combination, their_vote: float) -> str:
    """What other ways of counting give. They hint at the paper's only if they come near it."""
    pool = next(iter(study.pools), "")
    scores = study.overall(pool=pool).set_index("method")
    if not {"vote-3", "crf"} <= set(scores.index):
        return ""
    vote = scores.loc["vote-3"].to_dict()
    said = (
        f"On {study.label(pool)}, taking the gold label wherever any system has it gives F "
        f"{scores['f']['oracle-token']:.1f}. Counting tokens instead of entities, vote-3 has "
        f"{vote['token_f']:.1f} (published: {their_vote:.1f}) and crf "
        f"{scores['token_f']['crf']:.1f}."
    )
    if vote["high"] < their_vote and abs(vote["token_f"] - their_vote) <= NEAR:
        said += (
            " This hints that the paper counted tokens; that is a guess, as it speaks of entities."
        )
    return said


def _difference(study: Combination, pool: str) -> str:
    ours = where(study.systems, pool=pool)["f"]
    theirs = where(publication().scores, train_docs=0)["f"]
    entities = where(study.counts["corpus"], corpus="test", type="all")["entities"].iloc[0]
    their_entities = where(publication().corpus, type="all")["occurrences"].iloc[0]
    return (
        f"We combine {len(ours)} systems with F {ours.min():.1f} to {ours.max():.1f}, on a test "
        f"set of {entities:,} entities, with {study.protocol}. The paper combined the "
        f"{len(theirs)} submissions of 2004, with F {theirs.min():.1f} to {theirs.max():.1f}, on "
        f"{their_entities:,} entities."
    )


JUDGES = {KIND: judge}  # by kind of study
