import csv

import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from nerblend.formats.tables import read_table, rows_to_tsv, write_table

AWKWARD = ["NA", "null", "nan", "007", "", "=1+1", "'=1", "-", " @x", '"', "a\tb", "a\nb", "#"]


@given(st.lists(st.sampled_from(AWKWARD) | st.text("'=a\r\" "), min_size=1))
def test_text_survives_and_is_never_a_formula(tmp_path_factory, names):
    path = tmp_path_factory.getbasetemp() / "table.tsv"
    frame = pd.DataFrame({"type": names, "count": range(-1, len(names) - 1)})
    write_table(path, frame)
    pd.testing.assert_frame_equal(read_table(path, ["type"]), frame)
    with path.open(newline="") as stream:
        cells = [row[0] for row in csv.reader(stream, delimiter="\t")]
    assert not any(cell.strip().startswith(("=", "+", "-", "@")) for cell in cells)


def test_numbers(tmp_path):
    values = [1 / 3, -0.0, np.nan, 2.5e-9, 123456.789]
    write_table(tmp_path / "a.tsv", pd.DataFrame({"document": "1", "x": values}))
    expected = "document\tx\n1\t0.333333\n1\t0.0\n1\t\n1\t2.5e-09\n1\t123456.79\n"
    assert (tmp_path / "a.tsv").read_text() == expected
    assert rows_to_tsv(["document", "x"], [["1", value] for value in values]) == expected
    back = read_table(tmp_path / "a.tsv", ["document"])
    assert back["document"].tolist() == ["1"] * 5
    np.testing.assert_allclose(back["x"], values, rtol=1e-5)
