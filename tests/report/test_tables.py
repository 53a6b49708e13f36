import re
import shutil
import subprocess
from dataclasses import replace

import pandas as pd
import pytest
from markdown_it import MarkdownIt

from nerblend import papers
from nerblend.report import claims, contents
from nerblend.report.tables.files import save, save_tsv
from nerblend.report.tables.latex import latex
from nerblend.report.tables.markdown import markdown
from nerblend.report.tables.table import APART, Table
from tests.report.made_up import load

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
    source = latex(table(), "names")
    for text in (r"\$x\_1\$", r"a\&b", r"\textbackslash{}input\{x\}", r"50\%\#", "{[}x{]}(y)"):
        assert f"\n{text} & $-$1.2 & 1,234 & 0.0001 \\\\" in source


def test_the_best_of_our_rows_is_bold_and_tests_are_marked():
    rows = pd.DataFrame(
        {"Name": list("abcd"), "F": [70.01, 70.04, 60, 99], "F low": 1.0, "F high": 2.0}
        | {"F test": ["better", "undecided", "worse", None], APART: [False] * 3 + [True]}
    )
    source = latex(Table("t", "T", "", rows, best=["F"]), "my study:t")
    assert r"\label{tab:my-study:t}" in source
    assert re.findall(r"^. & (\S+) \{\\scriptsize \(1.0--2.0\)", source, re.MULTILINE) == [
        r"\textbf{70.0}$\uparrow$",
        r"\textbf{70.0}\hphantom{$\uparrow$}",
        r"60.0$\downarrow$",
        r"99.0\hphantom{$\uparrow$}",
    ]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="no pdflatex")
def test_every_table_compiles_and_fits_the_page(counts, crowded, tmp_path):
    studies = [load(path.name, path) for path in [*sorted(counts.iterdir()), crowded]]
    across = claims.across(papers.judge_everywhere(studies)[0], "")
    for shown in [*map(contents.of_study, studies), contents.of_studies(studies, across)]:
        for each in shown.tables:
            save(replace(each, rows=each.rows.head(120)), tmp_path / shown.name, shown.name)
    save(table(), tmp_path, "names")
    claims.save(papers.judge(studies[:3]), tmp_path, "")
    sources = [path.read_text() for path in sorted(tmp_path.rglob("*.tex"))]
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage[margin=1in]{geometry}"
        r"\usepackage{array,booktabs,longtable}\begin{document}"
        + "".join(f"\n{source}\\clearpage" for source in sources)
        + r"\end{document}"
    )
    command = ["pdflatex", "-halt-on-error", "-no-shell-escape", "-draftmode", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, stdin=subprocess.DEVNULL)
    log = done.stdout.decode(errors="replace")
    assert done.returncode == 0, log[-2000:]
    assert (
        re.findall(r"Overfull \\hbox.*(?:alignment|paragraph).*\n.*|Float too large.*", log) == []
    )
    labels = re.findall(r"\\newlabel\{(.*?)\}", (tmp_path / "paper.aux").read_text())
    assert len(labels) == len(set(labels)) >= len(sources) > 60
