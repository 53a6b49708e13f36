"""`nerblend.compare`, which the command calls too."""

import pytest

import nerblend
from tests.conftest import ROOT

SAMPLE = ROOT / "resources/sample"
GOLD = SAMPLE / "jnlpba/test.iob2"
SYSTEMS = {name: SAMPLE / f"systems/{name}.iob2" for name in ("alder", "birch", "cedar")}


def halves(path):
    frame = nerblend.read(path)
    is_first = frame["document"].isin(frame["document"].unique()[:12])
    return frame[is_first], frame[~is_first]


def test_one_system_gets_its_score_and_a_report(tmp_path):
    table = nerblend.compare(GOLD, SYSTEMS["alder"], tmp_path / "out")
    expected = nerblend.score(GOLD, SYSTEMS["alder"]).set_index("type").loc["all", "f"]
    assert table["F"].tolist() == pytest.approx([expected])
    assert "alder" in (tmp_path / "out/report.html").read_text()


def test_frames_with_a_development_corpus_need_no_draw_from_the_test_set():
    development, gold = halves(GOLD)
    parts = {name: halves(path) for name, path in SYSTEMS.items()}
    table = nerblend.compare(
        gold,
        {name: part[1] for name, part in parts.items()},
        development=development,
        development_predictions={name: part[0] for name, part in parts.items()},
        combiners=["exp"],
    )
    names = set(table.iloc[:, :3].to_numpy().ravel())
    assert "exp (development)" in names
    assert "exp" not in names


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"development": GOLD}, "go together"),
        ({"development": GOLD, "development_predictions": [SYSTEMS["alder"]]}, "one name in both"),
        ({"development": GOLD, "development_predictions": SYSTEMS}, "also a test document"),
        ({"combiners": ["spam"]}, "spam"),
        ({"sizes": [0]}, "sizes"),
        ({"sizes": [30]}, "choose a smaller size"),
    ],
)
def test_a_comparison_that_cannot_be_made_says_why_and_writes_nothing(tmp_path, options, cause):
    with pytest.raises(nerblend.InputError, match=cause):
        nerblend.compare(GOLD, SYSTEMS, tmp_path / "out", **options)
    assert not list(tmp_path.iterdir())
