from nerblend.corpus import Corpus, Mentions, Spans
from nerblend.evaluation.mistakes import find_mistakes

CORPUS = Corpus.of([[list("abcdef")], [list("ghijkl")]], ["one", "two"])
GOLD = Spans.of([(0, 1, "X"), (1, 3, "Y"), (4, 5, "X"), (6, 7, "X"), (10, 12, "Y")])
FOUND = Spans.of([(0, 2, "Y"), (4, 5, "Y"), (8, 9, "Z"), (10, 12, "Y")])
GOLD, FOUND = CORPUS.mentions(GOLD), CORPUS.mentions(FOUND)


def rows(columns):
    return set(zip(*columns.values(), strict=True))


def test_each_kind_is_told_apart_and_shown_in_its_sentence():
    assert rows(find_mistakes(GOLD, FOUND).examples(CORPUS)) == {
        ("Y", "boundary", "one", "", "a b", "c d e f", "b c", "Y", "Y"),
        ("X", "type", "one", "a b c d", "e", "f", "e", "X", "Y"),
        ("X", "missed", "two", "", "g", "h i j k l", "g", "X", ""),
        ("Z", "spurious", "two", "g h", "i", "j k l", "", "", "Z"),
    }


def test_an_empty_side_gives_only_missed_or_only_spurious():
    def counted(gold, found):
        return {row for row in rows(find_mistakes(gold, found).counts()) if row[2]}

    nothing = Mentions.of([])
    assert counted(GOLD, nothing) == {("all", "missed", 5), ("X", "missed", 3), ("Y", "missed", 2)}
    assert {kind for _, kind, _ in counted(nothing, GOLD)} == {"spurious"}
    assert counted(GOLD, GOLD) == counted(nothing, nothing) == set()


def test_examples_are_capped_for_each_type_and_kind():
    assert find_mistakes(GOLD, Mentions.of([])).examples(CORPUS, limit=1)["type"] == ["X", "Y"]


def test_a_nested_mention_is_missed_though_the_outer_one_is_found():
    gold = Mentions.of([(0, 5, "X"), (2, 3, "Y")])
    assert rows(find_mistakes(gold, Mentions.of([(0, 5, "X")])).examples(CORPUS)) == {
        ("Y", "missed", "one", "a", "b", "c d e f", "b", "Y", "")
    }
