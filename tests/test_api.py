import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from seqeval.metrics import classification_report

import nerblend
from nerblend.bundle import ROOT
from tests.formats.small import COUNTS, GOLD, SYSTEM, conll, save, sentences

SAMPLE = ROOT / "resources/sample"
SYSTEMS = sorted(SAMPLE.glob("systems/*.iob2"))[:3]
TAGS = st.sampled_from(["O", "O", "B-a", "I-a", "B-b-c", "I-b-c"])


def tags_of(documents):
    return [[tag for _, tag in sentence] for sentence in sentences(documents)]


@given(st.lists(st.lists(st.tuples(TAGS, TAGS), max_size=12), max_size=8))
def test_scores_equal_seqevals(pairs):
    pairs = [*pairs, [("B-a", "O")]]
    gold, found = ([[pair[side] for pair in sentence] for sentence in pairs] for side in (0, 1))
    expected = classification_report(gold, found, output_dict=True, zero_division=0)
    ours = nerblend.score(gold, found)
    assert len(ours) == len(expected) - 2
    for row in ours.itertuples():
        theirs = expected["micro avg" if row.type == "all" else row.type]
        rates = [row.precision / 100, row.recall / 100, row.f / 100, row.gold]
        assert rates == pytest.approx(list(theirs.values()))


def test_lists_paths_and_frames_mix(tmp_path):
    paths = [save(tmp_path / f"{n}.iob2", conll(d)) for n, d in (("g", GOLD), ("s", SYSTEM))]
    gold, found = (
        [path, str(path), nerblend.read(path), tags_of(d), list(map(np.array, tags_of(d)))]
        for path, d in zip(paths, (GOLD, SYSTEM), strict=True)
    )
    for labels in gold:
        for systems in (*found, dict(enumerate(found)), [paths[1]], found[2:]):
            assert nerblend.score(labels, systems).iloc[-1, 2:7].tolist() == COUNTS["all"]


def test_read(tmp_path):
    frame = nerblend.read(save(tmp_path / "a", conll(GOLD)))
    assert frame.iloc[17].tolist() == ["102", 2, "Naïve", "B-cell"]
    assert nerblend.tag_lists(frame) == tags_of(GOLD)
    frame = nerblend.read(save(tmp_path / "b", "1|t|A  p53\n1\t3\t6\tp53\tGene\n"), types="Gene")
    assert frame.iloc[1].tolist() == ["1", 0, "p53", 3, 6, "B-Gene"]


@pytest.mark.parametrize(
    ("found", "cause"),
    [
        (["O", "B-a"], "list of strings for each sentence"),
        ([[0, 1]], "list of strings for each sentence"),
        ([None], "list of strings for each sentence"),
        ([["O"]], "sentence 1 has 1 labels, but 2"),
        ([["O"], ["O"]], "sentence 1 has 1 labels, but 2"),
        ([["O", "gene"]], 'system:1: the label "gene"'),
        ([], "no predictions"),
    ],
)
def test_bad_lists(found, cause):
    with pytest.raises(nerblend.InputError, match=cause):
        nerblend.score([["O", "B-a"]], found)


def test_a_vote_over_tag_lists():
    outputs = [[["B-a", "O"], ["O"]], [["B-a", "B-b"], ["B-b"]], [["O", "O"], ["B-b"]]]
    frame = nerblend.combine(outputs, method="vote")
    assert nerblend.tag_lists(frame) == [["B-a", "O"], ["B-b"]]
    np.testing.assert_allclose(frame["confidence"], [2 / 3, np.nan, 2 / 3])


def test_gold_as_lists_teaches_what_a_file_does():
    gold = nerblend.read(SAMPLE / "jnlpba/test.iob2")
    known = gold[gold["document"].isin(gold["document"].unique()[:4])]
    lists = nerblend.tag_lists(known)
    lists += [None] * (gold["sentence"].nunique() - len(lists))
    outputs = {path.stem: nerblend.tag_lists(nerblend.read(path)) for path in SYSTEMS}
    tokens = gold.groupby("sentence")["token"].agg(list).tolist()
    from_lists = nerblend.combine(outputs, lists, tokens=tokens, method="exp-iob2")
    from_files = nerblend.combine(SYSTEMS, known, method="exp-iob2")
    assert from_lists[["token", "tag"]].equals(from_files[["token", "tag"]])


def test_the_default_combiner_beats_the_worst_system_without_words_or_labels():
    outputs = {path.stem: nerblend.tag_lists(nerblend.read(path)) for path in SYSTEMS}
    scores = nerblend.score(SAMPLE / "jnlpba/test.iob2", outputs | {"": nerblend.combine(outputs)})
    *singles, combined = scores.query("type == 'all'")["f"]
    assert combined > min(singles)


def test_importing_loads_no_library():
    code = "import sys, nerblend; assert 'numpy' not in sys.modules; print(dir(nerblend))"
    assert b"'score'" in subprocess.check_output([sys.executable, "-c", code])
