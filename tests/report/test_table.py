import shutil
import subprocess

import pandas as pd
import pytest
from markdown_it import MarkdownIt

from nerblend.report.table import LONG_ROWS, Table, latex, markdown, save_tsv

NAMES = ["<script>", "=1+1", "$x_1$", "a&b", "a|b", "[x](y)", "*_z_*", "\\input{x}", "50%#", "`~^"]


def table(repeat=1):
    rows = pd.DataFrame({"Name": NAMES * repeat, "F <b>": -1.25, "Count": 1234, "p": 0.00002})
    return Table("names", "A & B", " ".join(NAMES), rows, "From 100% of the sample.")


def test_markdown_renders_every_name_as_the_text_it_is():
    parsed = MarkdownIt().enable(["table", "strikethrough"]).parse(markdown(table()))
    cells = [token.children for token in parsed if token.type == "inline"][1:]
    assert {child.type for cell in cells for child in cell} == {"text"}
    texts = ["".join(child.content for child in cell) for cell in cells]
    assert texts[4::4] == NAMES
    assert texts[:8] == ["Name", "F <b>", "Count", "p", "<script>", "−1.2", "1,234", "0.0001"]


def test_a_spreadsheet_sees_no_formula_but_still_sees_numbers(tmp_path):
    save_tsv(table(), tmp_path)
    row = (tmp_path / "names.tsv").read_text().splitlines()[2].split("\t")
    assert row == ["'=1+1", "-1.25", "1234", "2e-05", "From 100% of the sample."]


def test_latex_escapes_what_it_would_otherwise_run():
    source = latex(table())
    for text in (r"\$x\_1\$", r"a\&b", r"\textbackslash{}input\{x\}", r"50\%\#", "{[}x{]}(y)"):
        assert f"\n{text} & $-$1.2 & 1,234 & 0.0001 \\\\" in source


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="no pdflatex")
def test_short_and_long_tables_compile(tmp_path):
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs,longtable}\begin{document}"
        f"\n{latex(table())}{latex(table(LONG_ROWS))}\\end{{document}}"
    )
    command = ["pdflatex", "-halt-on-error", "-no-shell-escape", "-draftmode", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, stdin=subprocess.DEVNULL)
    assert done.returncode == 0, done.stdout.decode()
