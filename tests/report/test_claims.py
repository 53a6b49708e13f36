import pandas as pd
import pytest

from nerblend import papers
from nerblend.formats.tables import read_table
from nerblend.report import claims, contents
from nerblend.report.claims import beats, within
from tests.report import made_up
from tests.report.made_up import load


def verdicts(name, folder):
    [paper] = papers.judge([load(name, folder)])
    data = next(iter(paper.differences))
    return {claim.statement: claim.verdict(data) for claim in paper.claims}


@pytest.mark.parametrize(
    ("difference", "p", "verdict"),
    [(1, 0.05, "holds"), (-1, 0.01, "does not hold"), (1, 0.06, "undecided"), (-1, 1, "undecided")],
)
def test_a_comparison_is_judged_by_its_adjusted_p(difference, p, verdict):
    row = pd.Series({"difference": difference, "low": 0.1, "high": 2, "p": 0, "p_adjusted": p})
    assert beats(row).verdict == verdict


def test_a_level_is_judged_by_the_whole_interval():
    at_least = [within(2, 1, 3, least=level).verdict for level in (0, 2, 4)]
    at_most = [within(2, 1, 3, most=level).verdict for level in (4, 2, 0)]
    assert at_least == at_most == ["holds", "undecided", "does not hold"]


def test_every_claim_holds_on_counts_like_the_papers(tmp_path):
    found = verdicts("renamed", made_up.combination(tmp_path / "a"))
    found |= verdicts("genes", made_up.genes(tmp_path / "b"))
    assert list(found.values()) == ["holds"] * 16


def test_every_claim_fails_on_counts_that_contradict_it(tmp_path):
    changed = {
        "vote-2": 60,
        "vote-3": 65,
        "vote-3-iob2": 65,
        "vote-8": 68,
        "exp": 66.5,
        "crf": 62,
        ("crf", 5): 50,
    }
    folder = made_up.combination(tmp_path, changed, weights=(3, 1, 3, 1, 1, 2, 1, 1))
    assert set(verdicts("renamed", folder).values()) == {"does not hold"}


def test_a_study_without_full_papers_leaves_their_claims_untested(tmp_path):
    found = verdicts("fly", made_up.genes(tmp_path, with_papers=False))
    assert [claim for claim, verdict in found.items() if verdict == "not tested"] == [
        "The CRF wins on full papers",
        "Noisy data beats a little gold",
        "The switch helps on full papers",
    ]


def test_each_row_has_the_published_figure_ours_and_how_the_data_differs(tmp_path):
    studies = [
        load("jnlpba", made_up.combination(tmp_path / "a", {"crf": 75})),
        load("fly", made_up.genes(tmp_path / "b")),
    ]
    claims.save(papers.judge(studies), tmp_path, "")
    rows = read_table(tmp_path / "claims.tsv").groupby("Claim").first()
    level = rows.loc["F reaches 0.96"]
    assert level["Published"] == 96.4
    assert level["Low"] < level["Ours"] == pytest.approx(75, abs=0.2)
    row = rows.loc["The CRF wins on full papers"]
    assert row["Published"] == pytest.approx(72.73 - 67.87)
    assert row["Low"] < row["Ours"] < row["High"]
    assert "93 noisy abstracts (lists: GO lists)" in row["Where our data differs"]
    assert rows["Where our data differs"].str.contains("The paper").all()


@pytest.mark.parametrize(
    ("entity_f", "token_f", "hint"), [(75, 83.5, True), (75, 76, False), (92, 94.5, False)]
)
def test_counting_tokens_is_suggested_only_if_that_gives_the_papers_figure(
    counts, entity_f, token_f, hint
):
    study = load("jnlpba", counts / "jnlpba")
    study.scores[["f", "high", "token_f"]] = entity_f, entity_f + 1, token_f
    notes = "".join(claim.note for claim in papers.judge([study])[0].claims)
    assert ("counted tokens; that is a guess" in notes) == hint


def test_the_best_vote_is_the_same_in_the_claim_and_the_headline(tmp_path):
    study = load("jnlpba", made_up.combination(tmp_path, {"vote-3-iob2": 85}))
    [measure] = papers.judge([study])[0].claims[0].measures
    assert measure.findings["jnlpba (public)"].detail == "vote-3-iob2"
    assert "The best vote is vote-3-iob2." in contents.headline(study).caption
