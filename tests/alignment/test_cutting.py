"""Combining keeps every system's boundaries, and never sees the gold's."""

import json

from hypothesis import given
from hypothesis import strategies as st

from nerblend.alignment.align import align_all
from nerblend.formats.documents import Document, Mention, to_labelled
from tests.alignment.offsets import columns, jsonl, record
from tests.formats.small import save

TEXT = "hTERT/IL-2R.Binds蓝河大学。Abc.Def"
PLACES = st.lists(st.integers(0, len(TEXT)), min_size=2, max_size=2, unique=True).map(sorted)
LABELLINGS = st.lists(st.builds(lambda p, t: Mention(*p, t), PLACES, st.sampled_from("XY")))


def labelled(mentions):
    return to_labelled([Document("1", TEXT, tuple(mentions))])


@given(LABELLINGS, LABELLINGS, LABELLINGS)
def test_no_proposal_changes_and_the_gold_leaves_no_trace(gold, a, b):
    systems = {"a": labelled(a), "b": labelled(b)}
    aligned, blind = (align_all(systems, labelled(each)) for each in (gold, []))
    corpus = aligned.corpus
    for name, mentions in (("a", a), ("b", b)):
        spans = aligned.outputs[name]
        assert corpus.mentions(spans).triples() == sorted(
            {(m.start, m.end, m.type) for m in mentions}
        )
        assert (corpus.sentence_of[spans.start] == corpus.sentence_of[spans.end - 1]).all()
    assert corpus.sentences() == blind.corpus.sentences()
    assert "".join(corpus.words.strings()) == TEXT
    assert set(corpus.mentions(aligned.gold_spans).triples()) <= set(aligned.gold.triples())


@given(LABELLINGS, LABELLINGS)
def test_splitting_into_sentences_keeps_each_mention(gold, found):
    def strings(aligned):
        text = aligned.text.characters
        sides = aligned.gold, aligned.found["a"]
        return [[text[a:b].replace("\n", "") for a, b, _ in side.triples()] for side in sides]

    aligned = align_all({"a": labelled(found)}, labelled(gold))
    assert strings(aligned.by_sentence()) == strings(aligned)


def combined(nerblend, tmp_path, method, *contents):
    paths = [save(tmp_path / str(number), content) for number, content in enumerate(contents)]
    result = nerblend("combine", *paths, "--method", method, "--to", "jsonl")
    assert result.code == 0, result.err
    document = json.loads(result.out)
    return [document["text"][span["start"] : span["end"]] for span in document["spans"]]


def test_part_of_a_word_can_win(nerblend, tmp_path):
    part, whole = jsonl("h[TERT|X] in [蓝河|X]大学"), jsonl("[hTERT|X] in [蓝河大学|X]")
    for method in ("vote", "majority"):
        assert combined(nerblend, tmp_path, method, part, whole, part) == ["TERT", "蓝河"]


def test_a_nested_proposal_counts(nerblend, tmp_path):
    nested = json.dumps(record("[IL-2|X] receptor") | {"spans": [[0, 4, "X"], [0, 13, "X"]]})
    inner, nothing = jsonl("[IL-2|X] receptor"), jsonl("IL-2 [receptor|X]")
    assert combined(nerblend, tmp_path, "majority", nested, inner, nothing) == ["IL-2"]


def test_systems_may_cut_their_tokens_differently(nerblend, tmp_path):
    coarse, fine = columns("IL-2-induced growth/B-X"), columns("IL-2/B-X - induced growth/B-X")
    finest = columns("IL/B-X -/I-X 2/I-X - induced growth")
    assert combined(nerblend, tmp_path, "majority", coarse, fine, finest) == ["IL-2", "growth"]
