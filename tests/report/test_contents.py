import json
import re
from dataclasses import replace

import pytest
from matplotlib.figure import Figure as Canvas

from nerblend import papers
from nerblend.report import contents, figure, table
from nerblend.report.study import SAMPLE
from tests.report import made_up
from tests.report.made_up import load


@pytest.fixture(scope="module")
def counts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reference")
    made_up.combination(folder / "jnlpba", pools=("public", "trained"))
    made_up.genes(folder / "genes-human")
    made_up.genes(folder / "genes-fly", with_papers=False)
    return folder


def tables(folder, name, sample=False):
    return {each.name: each for each in contents.tables(load(name, folder, sample=sample))}


def test_studies_come_in_the_order_of_the_report(counts):
    names = [study.name for study in papers.load_all(counts)]
    assert names == ["jnlpba", "genes-human", "genes-fly"]


def test_table_4_sets_ours_beside_the_published_figures(counts):
    four = tables(counts / "jnlpba", "jnlpba")["table4-methods-10"]
    rows = four.rows[four.rows["Method"] == "crf"].set_index("Pool").round(1)
    assert list(rows.index) == ["published (2004 systems)", "public", "trained"]
    printed = {"Recall": 95.6, "R SD": 1.2, "Precision": 97.1, "P gain %": 39.5, "F gain %": 32.6}
    assert rows.iloc[0][list(printed)].to_dict() == printed
    assert rows.loc["public", "F gain %"] == pytest.approx(100 * (96.4 / 72.7 - 1), abs=0.3)
    assert "other systems" in four.caption


def test_every_table_of_both_papers_is_made(counts):
    def numbers(name):
        return [stem[5] for stem in tables(counts / name, name) if stem.startswith("table")]

    assert numbers("jnlpba") == list("12345")
    assert numbers("genes-human") == list("1234")
    assert numbers("genes-fly") == list("12")


def test_gene_tables_have_the_published_figures_and_our_own(counts):
    made = tables(counts / "genes-human", "genes-human")
    row = made["table3-noisy-papers"].rows.set_index(["Names", "Method"]).loc["unseen", "crf2"]
    assert row[["Published gold", "Published R", "Published F"]].tolist() == [1173, 53.03, 65.03]
    assert row["F low"] < row["F"] == pytest.approx(65, abs=0.5)
    assert len(made["in-text"].rows) == 8
    assert made["ablations"].rows["Change in F"].tolist() == pytest.approx([0, -5])
    assert made["corpus-size"].rows["Noisy abstracts"].tolist() == [20, 40, 93]
    assert made["corpus-size"].rows["F low"].notna().all()


def test_agreement_is_f_against_the_other_system(counts):
    rows = tables(counts / "jnlpba", "jnlpba")["agreement"].rows
    assert rows["With 2"][0] == pytest.approx(200 * 40 / (100 + 60))


@pytest.mark.parametrize("name", ["jnlpba", "genes-human"])
def test_a_study_of_no_paper_gets_no_published_figure_and_no_claim(counts, name):
    study = load(name, counts / name, paper=None)
    text = "".join(map(table.markdown, contents.tables(study)))
    text += "".join(each.title + each.caption for each in contents.figures(study))
    assert not re.search(r"published|paper's|2004 |Table \d|Figure \d", text, re.IGNORECASE)
    assert papers.judge([study]) == []


def test_a_config_with_few_methods_still_gets_its_tables_and_claims(counts):
    def without(name, methods):
        study = load(name, counts / name)
        kept = {stem: rows[~rows.isin(methods).any(axis=1)] for stem, rows in study.counts.items()}
        return replace(study, counts=kept)

    studies = [
        without("jnlpba", ["exp", "exp-per-type", "crf", "span"]),
        without("genes-fly", ["hmm", "crf2", "crf2-no-syntax", "switch", "bootstrap"]),
    ]
    names = [{each.name for each in (*contents.tables(s), *contents.figures(s))} for s in studies]
    assert {"headline", "table4-methods-10", "voters"} <= names[0]
    assert {"headline", "table2-noisy-abstracts", "seen-unseen"} <= names[1]
    assert not {"weights", "corpus-size"} & (names[0] | names[1])
    si, vlachos = papers.judge(studies)
    assert si.tally("public") == {"holds": 2, "not tested": 6}
    assert vlachos.tally("genes-fly") == {"not tested": 8}


def test_a_combiner_that_the_description_features_is_in_the_headline(counts):
    study = load("mine", counts / "jnlpba", featured=("vote-2",), learners=())
    assert "vote-2" in contents.tables(study)[0].rows["Method"].tolist()


def test_a_study_with_one_system_has_tables(counts):
    study = load("mine", counts / "jnlpba", paper=None)
    kept = {name: rows.iloc[:0] for name, rows in study.counts.items()}
    kept |= {name: study.counts[name] for name in ("corpus", "intervals")}
    kept["systems"] = study.counts["systems"].query("pool == 'public' and system == 'b'")
    study = replace(study, counts=kept)
    contents.figures(study)
    assert contents.tables(study)[0].rows["System"].tolist() == ["b"]


def test_everything_from_the_sample_is_marked(counts):
    study = load("jnlpba", counts / "jnlpba", sample=True)
    shown = [*contents.tables(study), *contents.figures(study)]
    assert {each.basis for each in shown} == {SAMPLE}


def test_a_method_has_one_colour_in_every_figure(counts):
    colours = {}
    for each in contents.figures(load("jnlpba", counts / "jnlpba")):
        canvas = Canvas()
        each.draw(canvas)
        for axes in canvas.axes:
            for bars in axes.containers:
                colours.setdefault(bars.get_label(), []).append(bars[0].get_color())
    for method in ("vote-3", "exp", "crf", "span"):
        assert colours[method] == [figure.look(method)["color"]] * 6


def test_redraw_needs_only_counts_and_marks_every_file(nerblend, tmp_path):
    counts, out = tmp_path / "reference", tmp_path / "out"
    made_up.genes(counts / "genes-fly", with_papers=False)
    (counts / "genes-fly/examples.tsv").unlink()
    about = counts / "genes-fly/study.json"
    about.write_text(json.dumps(json.loads(about.read_text()) | {"sample": True}))
    manifest = {"nerblend": {"version": "1"}, "python": "3.11", "platform": {}, "packages": {}}
    manifest |= {"config": {"sample": True}, "seeds": {}, "inputs": [], "rules": []}
    (counts / "manifest.json").write_text(json.dumps(manifest))
    assert nerblend("step", "redraw", counts, "-o", out).code == 0

    assert sorted(path.name for path in out.glob("genes-fly/figures/*")) == [
        f"{name}.{suffix}"
        for name in ("corpus-size", "headline", "seen-unseen")
        for suffix in ("pdf", "png", "svg")
    ]
    texts = [p for p in out.rglob("*.*") if p.suffix not in (".png", ".pdf")]
    assert {path.suffix for path in texts} == {".tsv", ".md", ".tex", ".svg", ".html"}
    for path in texts:
        assert "From the bundled sample" in path.read_text(), path
        assert "GO lists" in path.read_text(), path

    first = contents.figures(papers.load_all(counts)[0])[0]
    figure.save(first, tmp_path / "again")
    for path in (tmp_path / "again").iterdir():
        assert path.read_bytes() == (out / "genes-fly/figures" / path.name).read_bytes()


def test_redraw_says_when_there_is_no_study(nerblend, tmp_path):
    result = nerblend("step", "redraw", tmp_path, "-o", tmp_path / "out")
    assert result.code == 1
    assert "no subfolder has a scores.tsv" in result.err
