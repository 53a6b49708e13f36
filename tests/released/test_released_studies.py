from pathlib import Path

import yaml

from nerblend.launch.config import resolve

STORED = Path(__file__).parent / "0b01fd4"


def test_a_config_is_accepted():
    config = resolve(yaml.safe_load((STORED / "config.yaml").read_text()))
    assert list(config["studies"]) == ["chemicals", "yeast"]


def test_count_tables_redraw(nerblend, tmp_path):
    result = nerblend("step", "redraw", STORED / "counts", "-o", tmp_path)
    assert result.code == 0, result.err
    page = (tmp_path / "report.html").read_text()
    assert "alder" in page and "bootstrap" in page
