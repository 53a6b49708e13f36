from pathlib import Path

import yaml

from nerblend.launch.config import resolve
from nerblend.studies.stored import read_description

STORED = Path(__file__).parent / "0b01fd4"


def test_a_config_is_accepted():
    config = resolve(yaml.safe_load((STORED / "config.yaml").read_text()))
    assert list(config.studies) == ["chemicals", "yeast"]
    assert config.studies["yeast"].describe().paper is None


def test_count_tables_get_a_description():
    folders = ("counts/jnlpba", "counts/genes-human", "comparison")
    described = [read_description(STORED / folder) for folder in folders]
    assert [(each.kind, each.paper, each.sample) for each in described] == [
        ("combination", "si2005", True),
        ("genes", "vlachos2007", True),
        ("combination", None, False),
    ]
    assert described[1].featured == resolve({}).studies["genes-human"].describe().featured


def test_count_tables_redraw(nerblend, tmp_path):
    result = nerblend("figures", STORED / "counts", "-o", tmp_path, "--format", "svg")
    assert result.code == 0, result.err
    page = (tmp_path / "report.html").read_text()
    assert "alder" in page and "bootstrap" in page
    assert "Vlachos" in page and "Kanungo" in page


def test_a_comparison_redraws_at_one_column(nerblend, tmp_path):
    options = ["--width", "3.3", "--format", "svg", "--name", "alder=Ours"]
    result = nerblend("figures", STORED / "comparison", "-o", tmp_path, *options)
    assert result.code == 0, result.err
    assert "Ours" in (tmp_path / "tables/headline.tex").read_text()
    assert 'width="237.6pt"' in (tmp_path / "figures/headline.svg").read_text()
