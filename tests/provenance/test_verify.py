import json

import pytest

MANIFEST = {
    "nerblend": {"version": "1.0", "commit": None},
    "python": "3.11.0",
    "platform": {"system": "Linux", "machine": "x86_64"},
    "packages": {"numpy": "2.0.0"},
    "config": {"seed": 1},
    "inputs": [
        {"study": "one", "name": "test.iob2", "sha256": "aaaa", "origin": "mirror"},
        {"study": "two", "name": "abstracts", "sha256": "bbbb", "origin": "mirror"},
    ],
}
SCORES = "method\tsplit\tgold\tfound\ncrf\t1\t8000\t7000\ncrf\t2\t90\t50\n"
FILES = {
    "manifest.json": json.dumps(MANIFEST),
    "one/scores.tsv": SCORES,
    "one/corpus.tsv": "corpus\ttokens\ntest\t5000\n",
    "one/splits.tsv": "split\tdocument\n1\t11\n1\t12\n",
    "one/weights.tsv": "system\tweight\na\t0.5\nb\t\n",
    "one/examples.tsv": "text\ncorpus text\n",
    "one/documents.tsv.gz": "",
    "one/figures/headline.png": "picture",
    "one/figures/other.png": "picture",
    "two/scores.tsv": SCORES,
}


@pytest.fixture
def run(nerblend, tmp_path):
    folder = tmp_path / "run"
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    assert nerblend("step", "keep-reference", folder, folder / "reference").code == 0
    return folder


@pytest.fixture
def verify(nerblend, run):
    return lambda *options: nerblend("step", "verify", run, run / "reference", *options)


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def kept(run):
    reference = run / "reference"
    return {path.relative_to(reference).as_posix() for path in reference.rglob("*.*")}


def test_the_reference_holds_no_corpus_text_and_no_outdated_table(nerblend, run):
    expected = set(FILES) - {"one/examples.tsv", "one/documents.tsv.gz", "one/figures/other.png"}
    assert kept(run) == expected
    (run / "one/weights.tsv").unlink()
    (run / "reference/one/ablations.tsv").write_text(SCORES)
    nerblend("step", "keep-reference", run, run / "reference")
    assert kept(run) == expected - {"one/weights.tsv"} | {"one/ablations.tsv"}


def test_a_run_of_some_studies_is_verified_alone_and_leaves_the_others_in_the_reference(
    nerblend, run, verify
):
    (run / "manifest.json").write_text(json.dumps(MANIFEST | {"inputs": MANIFEST["inputs"][1:]}))
    assert verify().out.startswith("two: identical\n\nTolerance")
    assert verify("--exact").code == 1
    nerblend("step", "keep-reference", run, run / "reference")
    assert json.loads((run / "reference/manifest.json").read_text())["inputs"] == MANIFEST["inputs"]


def test_a_manifest_keeps_an_earlier_runs_studies_while_their_tables_exist(nerblend, run):
    def recorded(study):
        config = json.dumps({"studies": {study: {"seed": 1}}})
        options = ("--config", config, "--input", f"{study}={run / 'one/corpus.tsv'}")
        (run / "manifest.json").unlink()
        nerblend(
            "step", "manifest", *options, "--benchmarks", run / "x", "-o", run / "manifest.json"
        )
        manifest = json.loads((run / "manifest.json").read_text())
        assert len(manifest["seeds"]) == len(manifest["inputs"])
        return sorted(manifest["config"]["studies"])

    assert [recorded("one"), recorded("two")] == [["one"], ["one", "two"]]
    (run / "one/scores.tsv").unlink()
    assert recorded("two") == ["two"]


def test_an_unfinished_run_leaves_the_reference_alone(nerblend, run):
    edit(run / "one/scores.tsv", "7000", "1")
    (run / "two/scores.tsv").unlink()
    assert "finish the run" in nerblend("step", "keep-reference", run, run / "reference").err
    assert (run / "reference/one/scores.tsv").read_text() == SCORES


def test_the_same_run_is_identical_and_the_tolerance_is_stated(verify, run):
    (run / "reference/one/ablations.tsv").write_text(SCORES)
    result = verify()
    assert result.out.startswith("one: identical\ntwo: identical\n\nTolerance")
    assert result.code == verify("--exact").code == 0


@pytest.mark.parametrize(
    ("table", "old", "new", "code", "message"),
    [
        ("scores", "7000", "7070", 0, "found is 7070, not 7000, at method=crf split=1"),
        ("scores", "7000", "7071", 1, "1 of 4 values differ, 1 beyond the tolerance"),
        ("scores", "\t50", "\t40", 0, "0 beyond"),
        ("scores", "7000\ncrf\t2\t90\t50", "7060\ncrf\t2\t90\t39", 1, "found is 39, not 50"),
        ("scores", "8000", "8001", 1, "gold is 8001, not 8000"),
        ("scores", "7000", "many", 1, "found is nan"),
        (
            "scores",
            "crf\t2\t90\t50\n",
            "",
            1,
            "1 only in the reference, such as method=crf split=2",
        ),
        ("scores", "\t50\n", "\t50\ncrf\t2\t90\t50\n", 1, "1 rows only here"),
        ("scores", "found", "exact", 1, "columns exact, found"),
        ("scores", "\n", "\n\n", 0, "the same values"),
        ("corpus", "5000", "5001", 1, "tokens is 5001"),
        ("splits", "12", "13", 1, "document=12"),
        ("weights", "0.5", "0.6", 0, "1 of 2 values differ (estimates)"),
    ],
)
def test_a_difference_is_located_and_measured(verify, run, table, old, new, code, message):
    edit(run / f"one/{table}.tsv", old, new)
    result = verify()
    assert result.code == code
    assert f"one: {'different' if code else 'within tolerance'}\n  {table}.tsv: " in result.out
    assert message in result.out
    assert verify("--exact").code == 1


def test_a_missing_table_fails_and_likely_causes_are_listed(verify, run):
    (run / "two/scores.tsv").unlink()
    edit(run / "manifest.json", "2.0.0", "2.1.0")
    edit(run / "manifest.json", '"seed": 1', '"seed": 2')
    result = verify()
    assert result.code == 1
    assert "scores.tsv: missing from this run" in result.out
    assert "packages.numpy: 2.1.0 here, 2.0.0 in the reference" in result.out
    assert "config.seed: 2 here, 1 in the reference" in result.out


def test_other_inputs_make_a_study_not_comparable(verify, run):
    edit(run / "manifest.json", "bbbb", "cccc")
    edit(run / "two/scores.tsv", "7000", "1")
    result = verify()
    assert (result.code, verify("--exact").code) == (0, 1)
    assert "one: identical\ntwo: not comparable" in result.out
    assert "only in this run: abstracts (SHA-256 cccc" in result.out


def test_another_accepted_form_of_a_source_is_the_same_input(verify, run):
    edit(run / "manifest.json", '"sha256": "bbbb"', '"sha256": "cccc", "pinned": "bbbb"')
    assert verify("--exact").code == 0


def test_a_folder_that_is_no_run_is_refused(verify, run):
    (run / "manifest.json").write_text("[]")
    assert "not a manifest" in verify().err
    (run / "manifest.json").unlink()
    assert "not a finished run" in verify().err
