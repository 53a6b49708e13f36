import re
from dataclasses import replace

import pytest

from nerblend import papers
from nerblend.report import contents
from nerblend.report.study import SAMPLE
from nerblend.report.tables.markdown import markdown
from tests.report import made_up
from tests.report.made_up import load


def tables(folder, name, sample=False):
    return {each.name: each for each in contents.of_study(load(name, folder, sample=sample)).tables}


def test_studies_come_in_the_order_of_the_report(counts):
    names = [s.name for s in papers.in_order([load(p.name, p) for p in sorted(counts.iterdir())])]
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
    study = replace(study, peers=study.peers.iloc[:0])
    text = "".join(map(markdown, contents.of_study(study).tables))
    text += "".join(each.title + each.caption for each in contents.of_study(study).figures)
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
    names = [
        {each.name for each in (*contents.of_study(s).tables, *contents.of_study(s).figures)}
        for s in studies
    ]
    assert {"headline", "table4-methods-10", "voters"} <= names[0]
    assert {"headline", "table2-noisy-abstracts", "seen-unseen"} <= names[1]
    assert not {"weights", "corpus-size"} & (names[0] | names[1])
    si, vlachos = papers.judge(studies)
    assert si.tally("jnlpba (public)") == {"holds": 2, "not tested": 6}
    assert vlachos.tally("genes-fly") == {"not tested": 8}


def test_a_combiner_that_the_description_features_is_in_the_headline(counts):
    study = load("mine", counts / "jnlpba", featured=("vote-2",), learners=())
    assert "vote-2" in contents.of_study(study).tables[0].rows["Method"].tolist()


def test_a_study_with_one_system_has_tables(counts):
    study = load("mine", counts / "jnlpba", paper=None)
    kept = {name: rows.iloc[:0] for name, rows in study.counts.items()}
    kept |= {name: study.counts[name] for name in ("corpus", "intervals")}
    kept["systems"] = study.counts["systems"].query("pool == 'public' and system == 'b'")
    study = replace(study, counts=kept)
    assert [each.name for each in contents.of_study(study).figures] == ["headline"]
    assert contents.of_study(study).tables[0].rows["Method"].tolist() == ["b"]


def test_everything_from_the_sample_is_marked(counts):
    study = load("jnlpba", counts / "jnlpba", sample=True)
    shown = [*contents.of_study(study).tables, *contents.of_study(study).figures]
    assert {each.basis for each in shown} == {SAMPLE}


def test_each_system_has_its_rates_for_each_type(counts):
    rows = tables(counts / "jnlpba", "jnlpba")["systems-by-type"].rows
    assert len(rows) == 2 * len(made_up.SYSTEMS) * len(made_up.TYPES)
    row = rows.set_index(["Pool", "Type", "System"]).sort_index().loc["public", "DNA", "h"]
    assert row[["Precision", "Recall", "F"]].tolist() == pytest.approx([49.1] * 3, abs=0.5)


def test_the_headline_names_every_system_and_judges_every_combiner(counts):
    rows = tables(counts / "jnlpba", "jnlpba")["headline"].rows
    assert set(made_up.SYSTEMS) <= set(rows["Method"])
    combiners = rows[rows["Kind"] == "combiner"]
    assert "span (no labels)" in combiners["Method"].tolist()
    assert set(combiners["Outcome"]) == {"better"}


def test_a_papers_numbers_are_marked_as_its_own(counts):
    title = tables(counts / "jnlpba", "renamed")["table2-systems"].title
    assert title == "Single systems (Table 2 of Si et al.)"


def test_the_headline_says_what_bootstrap_reads(counts):
    assert "whole table of names" in tables(counts / "genes-fly", "fly")["headline"].caption


@pytest.mark.parametrize("development", ["odd", ()])
def test_a_headline_says_whether_it_includes_development_documents(tmp_path, development):
    folder = made_up.combination(tmp_path / "mine")
    made = contents.of_study(load("mine", folder, development_documents=development))
    for each in (*made.tables, *made.figures):
        if each.name == "headline":
            assert ("odd ids" in each.caption) == bool(development)
    assert ("even-ids" in {table.name for table in made.tables}) == bool(development)
