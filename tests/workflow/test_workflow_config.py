import re

import pytest
import yaml

from nerblend.errors import InputError
from nerblend.launch.config import Config, resolve
from nerblend.studies.config import named
from tests.workflow.project import BIN, ROOT, run

MINE = {"kind": "combination", "test": "gold.iob2", "pools": {"p": {"outputs": ["a.txt", "b.txt"]}}}
WITH_DEVELOPMENT = {"path": "a.txt", "development": "a.dev", "scheme": "io"}


def jnlpba(**keys):
    return {"studies": {"jnlpba": keys}}


def test_mappings_merge_lists_replace_and_null_removes():
    config = resolve(jnlpba(sizes=[7], pools={"trained": None, 2004: MINE["pools"]["p"]}))
    study = config.studies["jnlpba"]
    assert (study.sizes, study.splits) == ((7,), 5)
    assert list(study.pools) == ["public", "baseline", "2004"]


def test_a_new_study_gets_the_defaults_and_can_run_alone():
    studies = resolve({"only": ["mine"], "studies": {"mine": MINE}}).studies
    assert list(studies) == ["mine"]
    assert studies["mine"].parser.shards == 1
    assert studies["mine"].pools["p"].taggers == ()


def test_a_paper_belongs_to_a_config_and_not_to_a_name():
    shipped = yaml.safe_load((ROOT / "config/config.yaml").read_text())["studies"]
    genes = {
        "kind": "genes",
        "lists": ["l"],
        "names": ["n"],
        "gold": {"abstracts": {"files": ["g"]}},
    }
    studies = resolve({"studies": {"renamed": shipped["jnlpba"], "yeast": genes}}).studies
    assert studies["renamed"].describe() == studies["jnlpba"].describe()
    assert (studies["renamed"].describe().paper, studies["yeast"].describe().paper) == (
        "si2005",
        None,
    )


def test_a_new_method_is_featured_and_tested():
    combination = resolve(jnlpba(combiners=["exp", "exp-iob2", "vote-iob2"])).studies["jnlpba"]
    assert combination.describe().featured == ("vote-3", "vote-all", "majority", "exp", "vote-iob2")
    genes = resolve({"studies": {"genes-fly": {"taggers": ["hmm", "svm"]}}}).studies["genes-fly"]
    assert genes.describe().featured == ("hmm", "svm", "bootstrap")
    assert genes.describe().comparisons["other"] == (("svm", "hmm"), ("svm", "bootstrap"))


def test_a_files_reading_options_go_on_top_of_the_studys():
    outputs = [{"path": "x/a.txt", "map": {"B": "D"}, "label_column": 3}, "n=b.txt::types=E"]
    mine = MINE | {"reading": {"map": {"A": "C", "B": "C"}}, "pools": {"p": {"outputs": outputs}}}
    study = resolve({"studies": {"mine": mine}}).studies["mine"]
    assert study.corpora()["test"] == ["gold.iob2::map=A=C::map=B=C"]
    assert study.outputs("p") == {
        "a": "x/a.txt::map=A=C::map=B=D::label-column=3",
        "n": "b.txt::map=A=C::map=B=C::types=E",
    }


def test_with_a_development_corpus_nothing_is_drawn_from_the_test_set_unless_asked_for():
    pools = {"p": {"outputs": [WITH_DEVELOPMENT], "taggers": ["hmm"]}}
    mine = MINE | {"training": "t", "development": "d", "pools": pools}
    studies = resolve({"studies": {"a": mine, "b": mine | {"sizes": [5], "splits": 1}}}).studies
    assert (studies["a"].draws(), studies["b"].draws()) == ([], [(5, 1)])
    assert studies["a"].outputs("p", development=True) == {"a": "a.dev::scheme=io"}
    assert studies["a"].corpora()["training"] == ["t", "d"]
    assert "training and development" in studies["a"].describe().note


def test_the_suite_has_jnlpba_as_the_papers_do_and_needs_no_parser():
    config = resolve(yaml.safe_load((ROOT / "config/suite.yaml").read_text()))
    assert config.studies["jnlpba"] == resolve({}).studies["jnlpba"]
    studies = [study for study in config.studies.values() if study.kind == "combination"]
    assert all(10 in study.sizes for study in studies)
    pools = {study.pools["trained"].taggers for study in studies if study.training}
    assert len(pools) == 1
    assert not any(config.taggers[name].get("syntax") for name in pools.pop())


@pytest.mark.parametrize(
    ("text", "message"),
    [(None, "no.yaml: this config cannot be read"), ("a: 1\n b: 2\n", "no.yaml:2: not valid YAML")],
)
def test_a_config_file_that_is_missing_or_broken_is_named(tmp_path, text, message):
    if text:
        (tmp_path / "no.yaml").write_text(text)
    done = run(
        BIN / "nerblend", "run", ".", "--", "--configfile=no.yaml", cwd=tmp_path, check=False
    )
    assert done.returncode == 1
    assert done.stdout.splitlines()[-1].startswith(message)


def test_a_tagger_setting_can_be_changed_alone():
    assert resolve({"taggers": {"crf-basic": {"c2": 3}}}).taggers["crf-basic"]["kind"] == "crf"


def test_files_are_named_by_their_stem_unless_a_name_is_given():
    entries = ["runs/a.txt.gz", "source:x.iob2", "my system=b=1.txt", "lr=0.1/c.txt", "x/y=2/d.txt"]
    assert named(entries) == {
        "a": "runs/a.txt.gz",
        "x": "source:x.iob2",
        "my system": "b=1.txt",
        "lr": "0.1/c.txt",
        "d": "x/y=2/d.txt",
    }


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"mirror": []}, "mirror: unknown key; did you mean 'mirrors'?"),
        (jnlpba(size=[5]), "studies.jnlpba.size: unknown key; did you mean 'sizes'?"),
        (jnlpba(sizes=[0]), "studies.jnlpba.sizes.0: Input should be greater than 0"),
        (jnlpba(test=None), "jnlpba.test: this is required"),
        (jnlpba(test="{x}.txt"), "which Snakemake would expand"),
        (jnlpba(test="source:jnlpba/Genia4EReval.iob2"), "did you mean 'jnlpba/Genia4EReval2"),
        (jnlpba(training=None), "hmm needs a corpus to learn from"),
        (jnlpba(pools={"trained": {"taggers": ["hmn"]}}), "no tagger 'hmn'; did you mean 'hmm'?"),
        (jnlpba(pools={"a b": MINE["pools"]["p"]}), "'a b' becomes a file name"),
        (jnlpba(pools={"p": {"outputs": ["x/a.txt", "y/a.txt"]}}), "two systems are named 'a'"),
        (jnlpba(pools={"p": {}}), "pools.p: no systems"),
        (jnlpba(pools={"public": None, "trained": None}), "take out `ablate`"),
        ({"studies": {"reference": MINE}}, "results/reference has another use"),
        ({"studies": {"jnlbpa": {"splits": 2}}}, "studies.jnlbpa: a study needs a `kind`"),
        (jnlpba(combiners=["spam"]), "studies.jnlpba.combiners: "),
        (
            {"studies": {"genes-fly": {"bootstrap": {"x": 1}}}},
            "bootstrap: bad settings (x: unknown",
        ),
        (jnlpba(test={"path": "a", "colum": 2}), 'jnlpba.test: a: unknown option "colum"'),
        (jnlpba(reading={"scheme": "x"}), "jnlpba.reading: unknown scheme"),
        (jnlpba(pools={"p": {"outputs": [WITH_DEVELOPMENT]}}), "set `development`"),
        (
            jnlpba(development="d", pools={"p": {"outputs": [WITH_DEVELOPMENT, "b"]}}),
            "give 'b' a `development` output too",
        ),
        ({"only": ["genes"]}, "only: there is no study 'genes'"),
        ({"taggers": {"hmm": {"order": 2}}}, "taggers.hmm: bad settings (order: unknown key)"),
        ({"sources": {"flybase_release": "latest"}}, "sources.flybase_release: "),
        (
            jnlpba(pools={"public": {"output": []}}),
            "public.output: unknown key; did you mean 'outputs'",
        ),
    ],
)
def test_a_bad_config_is_refused_with_its_place_and_cause(given, message):
    with pytest.raises(InputError, match=re.escape(message)):
        resolve(given)


def test_the_workflow_shows_the_message_alone(tmp_path):
    command = [BIN / "snakemake", "-s", ROOT / "Snakefile", "--dry-run", "--config", "split=3"]
    done = run(*command, cwd=tmp_path, check=False)
    assert done.returncode == 1
    assert "split: unknown key" in done.stdout
    assert "Traceback" not in done.stdout
    assert ".smk" not in done.stdout


def test_the_manual_has_every_key_and_only_valid_examples():
    manual = (ROOT / "config/README.md").read_text()
    schema = Config.model_json_schema()

    def keys(node):
        if isinstance(node, dict):
            yield from node.get("properties", ())
            for inner in node.values():
                yield from keys(inner)

    assert {key for key in keys(schema) if not re.search(rf"[`.]{key}[`.]", manual)} == set()
    examples = re.findall(r"```yaml\n(.*?)```", manual, re.DOTALL)
    assert examples
    for example in examples:
        assert resolve(yaml.safe_load(example)).studies
