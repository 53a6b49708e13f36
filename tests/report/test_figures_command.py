import json
import shutil

import pytest

import nerblend as package
from nerblend.formats.tables import read_table
from tests.report import made_up
from tests.report.conftest import describe


def test_it_needs_only_counts_and_marks_every_file_of_a_sample(nerblend, tmp_path):
    counts, out = tmp_path / "reference", tmp_path / "out"
    describe(made_up.genes(counts / "genes-fly", with_papers=False), sample=True)
    (counts / "genes-fly/examples.tsv").unlink()
    manifest = {"nerblend": {"version": "1"}, "python": "3.11", "platform": {}, "packages": {}}
    manifest |= {"config": {}, "seeds": {}, "inputs": [], "rules": []}
    (counts / "manifest.json").write_text(json.dumps(manifest))
    assert nerblend("figures", counts, "-o", out, "--format", "svg,pdf").code == 0

    assert sorted(path.name for path in out.glob("genes-fly/figures/*.*")) == [
        f"{name}.{suffix}"
        for name in ("corpus-size", "headline", "seen-unseen")
        for suffix in ("pdf", "svg")
    ]
    texts = [p for p in out.rglob("[!.]*.*") if p.suffix != ".pdf"]
    assert {path.suffix for path in texts} == {".tsv", ".md", ".tex", ".svg", ".html"}
    for path in texts:
        assert "From the bundled sample" in path.read_text(), path


def test_settings_choose_and_rename_what_is_shown(nerblend, counts, tmp_path):
    config = tmp_path / "config.yaml"
    config.write_text("figures: {width: 5, formats: [svg], studies: [jnlpba], names: {b: Ours}}")
    chosen = ["--system", "b", "--system", "c", "--method", "vote-2", "--name", "vote-2=Pair"]
    out = tmp_path / "out"
    result = nerblend("figures", counts, "-o", out, "--config", config, "--width", "3.3", *chosen)
    assert result.code == 0, result.err
    assert not (out / "genes-fly").exists()
    shown = set(read_table(out / "jnlpba/tables/headline.tsv")["Method"])
    assert shown == {"best-single", "best-per-type", "Pair", "Ours", "c"}
    assert 'width="237.6pt"' in (out / "jnlpba/figures/headline.svg").read_text()
    assert ">Pair<" in (out / "jnlpba/figures/headline.svg").read_text()
    systems = (out / "jnlpba/figures/systems-by-type.svg").read_text()
    assert ">Ours" in systems and ">a<" not in systems and ">a (" not in systems


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--width", "2"], "width"),
        (["--font", "No Such Font"], "no font called"),
        (["--style", "nonesuch"], "ggplot"),
        (["--format", "gif"], "'png', 'svg' or 'pdf'"),
        (["--system", "nonesuch"], "Choose from bootstrap"),
        (["--name", "span"], "OLD=NEW"),
        (["--config", __file__ + ".missing"], "No such file"),
    ],
)
def test_a_bad_setting_is_named_and_leaves_no_folder(nerblend, counts, tmp_path, options, message):
    result = nerblend("figures", counts / "genes-fly", "-o", tmp_path / "out", *options)
    assert (result.code, list(tmp_path.iterdir())) == (1, [])
    assert message in result.err


def test_it_says_when_there_is_no_study(tmp_path):
    with pytest.raises(package.InputError, match="no study here"):
        package.figures(tmp_path, tmp_path / "out")


def test_count_tables_are_never_replaced(counts, tmp_path):
    folder = shutil.copytree(counts / "genes-fly", tmp_path / "study")
    for output in (folder, tmp_path):
        with pytest.raises(package.InputError, match="holds count tables"):
            package.figures(folder, output)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\tfound\t", "\tx\t", ":1: the column 'found'"),
        ("\t70000\t", "\t\t", ":2: the column 'gold'"),
    ],
)
def test_a_damaged_count_table_is_named(nerblend, counts, tmp_path, old, new, message):
    scores = shutil.copytree(counts / "genes-fly", tmp_path / "study") / "scores.tsv"
    scores.write_text(scores.read_text().replace(old, new, 1))
    assert f"scores.tsv{message}" in nerblend("figures", scores.parent, "-o", tmp_path / "out").err
