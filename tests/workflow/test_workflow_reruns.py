"""Exactly which jobs each kind of change reruns."""

import pytest

from nerblend.formats.tables import read_table

STUDIES = ["jnlpba", "gene-names", "genes-human", "genes-fly", "sample-dictionary"]
LAST = {"manifest", "report"}
JNLPBA = {"combination_tables jnlpba", "statistics jnlpba", "draw jnlpba"} | LAST
FLY = {"gene_counts genes-fly", "statistics genes-fly", "draw genes-fly"} | LAST


def splits(pool, parts=("5 1", "5 2", "10 1", "10 2")):
    return {f"split jnlpba {pool} {part}" for part in parts}


def pool(name):
    return {f"pool jnlpba {name}"} | splits(name)


def test_nothing_is_left_to_do_after_changes_that_no_job_uses(project):
    project.append("workflow/nerblend/cli/score.py", "# edited\n")
    project.append("config/demo.yaml", "# edited\n")
    (project.folder / "resources/sample/jnlpba/train.iob2").touch()
    assert "Nothing to be done" in project.demo().stdout


def test_restyling_a_figure_only_redraws(project):
    project.append("workflow/nerblend/report/plots/figure.py", "# edited\n")
    assert project.planned() == {f"draw {study}" for study in STUDIES} | LAST


def test_the_figures_section_only_redraws(project):
    project.append("config/demo.yaml", "figures: {width: 3.3, names: {span: Ours}}\n")
    assert project.planned() == {f"draw {study}" for study in STUDIES} | LAST


def test_restyling_the_page_only_rewrites_it(project):
    project.append("workflow/nerblend/report/page/style.css", "/* edited */\n")
    assert project.planned() == {"report"}


def test_editing_a_combiner_retrains_no_tagger(project):
    project.append("workflow/nerblend/combiners/exponential.py", "# edited\n")
    alone = {"single_system jnlpba baseline"}
    planned = project.planned()
    other = {job for job in planned if "gene-names" in job}
    assert planned - other == pool("public") | pool("trained") | alone | JNLPBA
    assert "development gene-names trained" in other
    assert not any(job.startswith(("train ", "tag ")) for job in other)


def test_editing_the_chain_core_retrains_the_crfs_in_the_same_run(project):
    project.append("workflow/nerblend/chain/training.py", "# edited\n")
    assert {"compile_kernels", "train jnlpba training crf-basic"} <= project.planned()


def test_editing_one_kind_of_tagger_retrains_no_other(project):
    project.append("workflow/nerblend/taggers/dictionary.py", "# edited\n")
    assert {job for job in project.planned() if job.startswith(("train", "tag", "bootstrap"))} == {
        "train jnlpba training dictionary",
        "tag jnlpba dictionary",
    }


def test_a_changed_system_output_reruns_its_pool(project):
    project.append("resources/sample/systems/elm.iob2", "\n")
    assert project.planned() == pool("public") | JNLPBA


def test_a_changed_file_in_an_input_folder_is_noticed(project):
    project.append("resources/sample/human/papers/99300002.txt", "\n")
    planned = project.planned()
    assert {job for job in planned if job.startswith("gene_gold")} == {
        "gene_gold genes-human papers"
    }
    assert not any("jnlpba" in job or "genes-fly" in job for job in planned)
    assert "development gene-names trained" in planned


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        (
            {"taggers": {"svm": {"c": 0.123}}},
            {"train jnlpba training svm", "tag jnlpba svm"} | pool("trained") | JNLPBA,
        ),
        ({"studies": {"jnlpba": {"seed": 1}}}, splits("public") | splits("trained") | JNLPBA),
        ({"studies": {"genes-fly": {"curve": {"seed": 1}}}}, {"gene_curve genes-fly"} | FLY),
        (
            {"evidence": {"seed": 1}},
            {f"{rule} {study}" for rule in ("statistics", "draw") for study in STUDIES} | LAST,
        ),
    ],
    ids=["tagger", "splits", "curve", "evidence"],
)
def test_a_changed_key_reruns_the_jobs_that_use_it(project, config, expected):
    assert project.planned(config) == expected


def test_a_new_size_and_split_add_jobs_and_rerun_no_old_one(project):
    new = ("3 1", "3 2", "3 3", "5 3", "10 3")
    planned = project.planned({"studies": {"jnlpba": {"sizes": [3, 5, 10], "splits": 3}}})
    assert planned == splits("public", new) | splits("trained", new) | JNLPBA


@pytest.mark.slow
def test_a_new_system_size_and_split_leave_the_old_splits_and_results(finished, project):
    trained = {"outputs": ["sample:systems/elm.iob2"]}
    study = {"sizes": [5, 7, 10], "splits": 3, "pools": {"trained": trained}}
    config = {"studies": {"jnlpba": study}}
    assert not any(job.startswith(("train ", "tag ")) for job in project.planned(config))
    project.demo(config=config)
    for table, kept in (("splits", "split > 0"), ("scores", "pool == 'public'")):
        before, after = (read_table(p.results / f"jnlpba/{table}.tsv") for p in (finished, project))
        assert len(after) > len(before)
        old = after.query(f"{kept} and train_docs != 7 and split != 3")
        assert old.to_dict("records") == before.query(kept).to_dict("records")
