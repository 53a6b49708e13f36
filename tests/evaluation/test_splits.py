import pytest

from nerblend.corpus import Corpus, Mentions
from nerblend.errors import InputError
from nerblend.evaluation.splits import draw_split, sizes_for

IDS = [str(100 + i) for i in range(30)]
CORPUS = Corpus.of([[["a"]]] * 30, IDS)
GOLD = Mentions.of(
    [(2 * i, 2 * i + 1, {3: "rare", 7: "scarce"}.get(i, "common")) for i in range(30)]
)


def test_a_split_holds_every_type_and_depends_on_seed_size_and_number():
    splits = [draw_split(CORPUS, GOLD, 6, k, seed, True) for k in (1, 2, 3) for seed in (0, 1)]
    assert all(len(set(split)) == 6 and {"103", "107"} <= set(split) for split in splits)
    assert len({tuple(split) for split in splits}) == 6
    assert draw_split(CORPUS, GOLD, 6, 1, 0, True) == splits[0]


def test_the_order_of_documents_and_a_repeated_id_do_not_change_a_split():
    shuffled = Corpus.of([[["a"]]] * 31, [*reversed(IDS), IDS[0]])
    ours, theirs = (draw_split(corpus, GOLD, 5, 1, 0, False) for corpus in (CORPUS, shuffled))
    assert sorted(ours) == sorted(theirs)


def test_an_impossible_split_names_its_cause():
    with pytest.raises(InputError, match=r"all 3 types.*rare is in 1 of 30.*every_type"):
        draw_split(CORPUS, GOLD, 2, 1, 0, True)
    assert len(draw_split(CORPUS, GOLD, 2, 1, 0, False)) == 2
    with pytest.raises(InputError, match="leaves none of the 30"):
        draw_split(CORPUS, GOLD, 30, 1, 0, False)


@pytest.mark.parametrize(
    ("documents", "tokens", "sizes"),
    [
        (400, 250, [5, 10, 15, 20, 50, 100]),
        (30, 250, [5, 10, 15]),
        (500, 20, [50, 100, 150, 200]),
        (40, 20, [10, 20]),
        (10, 5000, [1, 2, 5]),
        (2, 5, [1]),
    ],
)
def test_sizes_follow_from_the_number_and_length_of_documents(documents, tokens, sizes):
    assert sizes_for(Corpus.of([[["a"] * tokens]] * documents)) == sizes
