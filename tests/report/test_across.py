"""Tables across studies, and the sentences of the first screen."""

import shutil

import pytest

from nerblend import papers
from nerblend.report import claims, contents, summary
from nerblend.report.tables.markdown import markdown
from tests.report import made_up
from tests.report.conftest import describe


@pytest.fixture(scope="module")
def studies(counts, tmp_path_factory):
    folder = tmp_path_factory.mktemp("across")
    worse = dict.fromkeys(("vote-2", "vote-3", "vote-8", "vote-3-iob2", "exp", "crf", "span"), 60)
    systems = {"b": 85, "a": 80, "mine": 70}
    made_up.combination(folder, worse, pools=["trained"], systems=systems, types=["Chemical", "X"])
    describe(folder, paper=None, corpus="BC5CDR", note="Trained on more data.")
    return [papers.load("jnlpba", counts / "jnlpba"), papers.load("cdr", folder)]


def tables(studies):
    return {table.name: table for table in contents.of_studies(studies).tables}


def test_systems_by_corpus_have_our_scores_and_the_published_ones(studies):
    table = tables(studies)["systems"]
    rows = table.rows.set_index(["Pool", "System"])
    assert rows.loc[("trained", "a"), ["JNLPBA", "BC5CDR"]].tolist() == pytest.approx(
        [72.6, 80], 0.01
    )
    assert rows.loc[("trained", "a"), "BC5CDR test"] == "worse"
    assert rows.loc[("trained", "a"), "BC5CDR low"] < 80 < rows.loc[("trained", "a"), "BC5CDR high"]
    assert rows.loc[("published: transformer", "BioBERT"), "BC5CDR, Chemical"] == 93.47
    assert "public" not in rows.index  # it shares no system with another study
    text = markdown(table)
    assert f"**{rows.loc[('trained', 'b'), 'BC5CDR']:.1f}**" in text and "**93.5**" not in text
    assert "BioNER-Progress" in text and "BC5CDR: Trained on more data." in text


def test_a_sample_stands_beside_no_published_figure(counts, tmp_path):
    folder = shutil.copytree(counts / "jnlpba", tmp_path / "sample")
    assert len(papers.load("real", folder).peers) == 3
    describe(folder, sample=True)
    assert papers.load("sample", folder).peers.empty


def test_combiners_by_pool(studies):
    rows = tables(studies)["combiners"].rows.set_index("Method")
    assert rows.loc["vote-all", "JNLPBA, public"] == pytest.approx(74.1, abs=0.2)
    tests = rows.loc["span", ["JNLPBA, public test", "BC5CDR, trained test"]]
    assert tests.tolist() == ["better", "worse"]


def test_claims_are_judged_on_every_pool(studies):
    [paper] = papers.judge_everywhere(studies)
    table = claims.across(paper, "")[0]
    assert table.rows["A vote beats the best system"].tolist() == ["holds"] * 2 + ["does not hold"]
    assert "“A vote beats the best system” holds on 2" in table.caption
    assert papers.judge_everywhere(studies[:1]) == []


def test_the_sentences_follow_the_counts(studies):
    assert "best single system in 2 of 3 pools" in summary.of_studies(studies)[0]
    good, bad = (summary.of_study(study)[0] for study in studies)
    assert "a has the highest score of 8 systems" in good
    assert "points above the best system, which is significant" in good
    assert "b has the highest score of 3 systems" in bad
    assert "points below the best system" in bad
