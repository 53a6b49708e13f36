"""The scorer, beside plain comparisons of sets."""

from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from nerblend.corpus import Mentions
from nerblend.corpus.tokenise import tokenise
from nerblend.evaluation.scores import Scorer, credited, totals

CORPUS = tokenise(["ab c de f"], ["1"])
PLACES = st.lists(st.integers(0, 9), min_size=2, max_size=2, unique=True).map(sorted)
SETS = st.sets(st.builds(lambda p, kind: (*p, kind), PLACES, st.sampled_from("XY")), max_size=8)


def overlap(one, other):
    return one[2] == other[2] and one[0] < other[1] and other[0] < one[1]


def tokens(mentions):
    edges = CORPUS.edges.tolist()
    return {(a, m[2]) for m in mentions for a, b in edges if overlap(m, (a, b, m[2]))}


@given(SETS, SETS)
def test_every_count(gold, found):
    def sharing(edge):
        ours, theirs = (Counter((m[edge], m[2]) for m in side) for side in (gold, found))
        return (ours & theirs).total()

    counts = Scorer(CORPUS, Mentions.of(gold), ("Y", "X")).count(Mentions.of([*found, *found]))
    assert {name: cells.sum() for name, cells in counts.items()} == {
        "gold": len(gold),
        "found": len(found),
        "exact": len(gold & found),
        "left": sharing(0),
        "right": sharing(1),
        "overlap_gold": sum(any(overlap(g, f) for f in found) for g in gold),
        "overlap_found": sum(any(overlap(g, f) for g in gold) for f in found),
        "token_gold": len(tokens(gold)),
        "token_found": len(tokens(found)),
        "token_exact": len(tokens(gold) & tokens(found)),
    }


@given(SETS, SETS, SETS, st.data())
def test_alternatives(gold, alternatives, found, data):
    found |= {m for m in sorted(gold | alternatives) if data.draw(st.booleans())}
    right = [g for g in gold if g in found or any(overlap(g, a) for a in alternatives & found)]
    wrong = found - gold - alternatives
    scored = credited(*map(Mentions.of, (gold, alternatives, found)))
    expected = {"gold": len(gold), "found": len(right) + len(wrong), "exact": len(right)}
    assert totals(Mentions.of(gold), scored) == expected
