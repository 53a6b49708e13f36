"""The claims of Si, Kanungo and Huang, each measured on every pool."""

import math
from collections.abc import Callable
from functools import partial

from scipy.special import stdtrit

from nerblend.evaluation.significance import LEVEL
from nerblend.report.claims import Claim, Finding, Measure, Paper, beats, within
from nerblend.report.combination.results import PAPER_SIZES, Combination
from nerblend.report.study import one, published, where

TOP = 3
PLACES = ("Best", "Second", "Third")


def paper(study: Combination) -> Paper:
    many, few = PAPER_SIZES
    theirs = study.paper.set_index(["train_docs", "method"])["f"].to_dict()

    def measure(
        name: str, value: float, find: Callable[[str], Finding | None], signed: bool = True
    ) -> Measure:
        return Measure(name, value, {pool: find(pool) for pool in study.pools}, signed)

    def versus(method: str, other: str) -> Measure:
        gap = theirs[many, method] - theirs[many, other]
        return measure(f"F of {method} − {other}", gap, partial(_versus, study, method, other))

    def more_labels(method: str) -> Measure:
        loss = theirs[many, method] - theirs[few, method]
        name = f"F of {method} with more than {few} documents − with {few}"
        return measure(name, loss, partial(_more_labels, study, method, loss))

    def by_type(name: str) -> Measure:
        def find(pool: str) -> Finding | None:
            return beats(study.comparison(pool, "crf", "best-per-type", type=name))

        return measure(f"F of crf − best-per-type, {name}", math.nan, find)

    def by_weight(rank: int) -> Measure:
        name = f"{PLACES[rank]} system's weight − largest outside the top three"
        return measure(name, math.nan, partial(_weight, study, rank))

    best_vote = theirs[many, "vote-3"] - theirs[many, "best-single"]
    level = math.floor(theirs[many, "crf"])
    claims = [
        Claim(
            "A vote beats the best system",
            [measure("F of the best vote − best-single", best_vote, partial(_best_vote, study))],
        ),
        Claim("The top three beat all eight", [versus("vote-3", "vote-8")]),
        Claim("EXP beats the votes", [versus("exp", "vote-3"), versus("exp", "vote-8")]),
        Claim("CRF beats EXP", [versus("crf", "exp")]),
        Claim(
            f"F reaches {level / 100}",
            [measure("F of crf", theirs[many, "crf"], partial(_level, study, level), False)],
            _token_guess(study, theirs[many, "vote-3"]),
        ),
        Claim(
            "Five documents nearly suffice",
            [more_labels("exp"), more_labels("crf")],
            f"Nearly means that {few} documents lose no more F against our largest size than the "
            f"paper's lost against {many}.",
        ),
        Claim("Every type gains", [by_type(name) for name in study.types]),
        Claim(
            "EXP weights the top three most",
            [by_weight(rank) for rank in range(TOP)],
            "Intervals of weights are Student's t intervals across the splits.",
        ),
    ]
    differences = {pool: _difference(study, pool) for pool in study.pools}
    return Paper("Si, Kanungo and Huang (2005)", claims, differences)


def _versus(study: Combination, method: str, other: str, pool: str) -> Finding | None:
    """The paper's vote of all eight is the vote of the whole pool, whatever its size."""
    rival = study.votes(pool)[-1] if other == "vote-8" else other
    return beats(study.comparison(pool, method, rival), "" if rival == other else rival)


def _best_vote(study: Combination, pool: str) -> Finding | None:
    vote = study.best_vote(pool, suffixes=("",))["method"]
    return beats(study.comparison(pool, vote, "best-single"), vote)


def _level(study: Combination, level: float, pool: str) -> Finding | None:
    score = one(study.overall(pool=pool), method="crf")
    return None if score is None else within(score["f"], score["low"], score["high"], least=level)


def _more_labels(study: Combination, method: str, loss: float, pool: str) -> Finding | None:
    most = study.sizes[-1]
    row = study.comparison(pool, method, method, train_docs=most, other_train_docs=PAPER_SIZES[1])
    if row is None:
        return None
    return within(row["difference"], row["low"], row["high"], most=loss, detail=f"{most} documents")


def _weight(study: Combination, rank: int, pool: str) -> Finding | None:
    systems = where(study.systems, pool=pool)["system"].tolist()
    weights = study.weights(pool, "exp").pivot(index="split", columns="system", values="weight")
    if len(systems) <= TOP or len(weights) < 2:
        return None
    rival = weights[systems[TOP:]].mean().idxmax()
    gaps = weights[systems[rank]] - weights[rival]
    mean, reach = gaps.mean(), stdtrit(len(gaps) - 1, 1 - LEVEL / 2) * gaps.sem()
    return within(mean, mean - reach, mean + reach, least=0, detail=f"{systems[rank]} − {rival}")


def _token_guess(study: Combination, their_vote: float) -> str:
    pool = study.pools[0]
    scores = study.overall(pool=pool).set_index("method")
    if not {"vote-3", "crf"} <= set(scores.index):
        return ""
    f, token_f = scores["f"], scores["token_f"]
    return (
        f"On {pool}, taking the gold label wherever any system has it gives F "
        f"{f['oracle-token']:.1f}. Counting tokens instead of entities, vote-3 has "
        f"{token_f['vote-3']:.1f} (published: {their_vote:.1f}) and crf {token_f['crf']:.1f}. "
        "This hints that the paper counted tokens; that is a guess, as it speaks of entities."
    )


def _difference(study: Combination, pool: str) -> str:
    ours = where(study.systems, pool=pool)["f"]
    theirs = where(study.paper, train_docs=0)["f"]
    entities = where(study.counts["corpus"], corpus="test", type="all")["entities"].iloc[0]
    their_entities = where(published("si2005_corpus"), type="all")["occurrences"].iloc[0]
    return (
        f"We combine {len(ours)} systems with F {ours.min():.1f} to {ours.max():.1f}, on a test "
        f"set of {entities:,} entities, with {study.protocol}. The paper combined the "
        f"{len(theirs)} submissions of 2004, with F {theirs.min():.1f} to {theirs.max():.1f}, on "
        f"{their_entities:,} entities."
    )
