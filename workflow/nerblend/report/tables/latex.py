"""A table as LaTeX that fits a text width of 6.5 inches."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

from nerblend.report.tables.table import NO_MARK, PAGE_WIDTH, Cell, Column, Table, total_width

LONG_LINES = 40
DIGIT = 4.25  # points, in \footnotesize

_GREEK = {
    letter: "$\\" + unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda") + "$"
    for letter in "αβγδεζηθικλμνξπρστυφχψω"
}
_SPECIAL = str.maketrans(
    {
        **{character: f"\\{character}" for character in "&%$#_{}"},
        **{character: f"{{{character}}}" for character in "[]*"},  # arguments of a preceding \\
        **_GREEK,
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        '"': r"\texttt{\char34}",
        "−": "$-$",
        "↑": r"$\uparrow$",
        "↓": r"$\downarrow$",
        "\N{ZERO WIDTH SPACE}": r"\allowbreak{}",
    }
)


def _escape(text: str) -> str:
    return re.sub(r"(?<=-)(?=-)|(?<=')(?=')", "{}", text.translate(_SPECIAL))


def _stack(lines: Iterable[str], numeric: bool) -> str:
    return f"\\shortstack[{'r' if numeric else 'l'}]{{" + "\\\\".join(lines) + "}"


def _wraps(column: Column) -> bool:
    return column.natural_width > column.limit


@cache
def _cell(cell: Cell, stacked: bool, wraps: bool) -> str:
    text = (
        re.sub(r"\S{8}(?=\S{5})", "\\g<0>\N{ZERO WIDTH SPACE}", cell.text) if wraps else cell.text
    )
    text = f"\\textbf{{{_escape(text)}}}" if cell.bold else _escape(text)
    text += r"\hphantom{$\uparrow$}" if cell.mark == NO_MARK else _escape(cell.mark)
    if not cell.interval:
        return text
    interval = f"{{\\scriptsize {cell.interval.replace('–', '--')}}}"
    if cell.interval.isspace():
        digits = "0" * (len(cell.interval) - 5)
        interval = f"\\hphantom{{\\scriptsize (..--{digits})}}"
    if stacked:
        return f"\\begin{{tabular}}[t]{{@{{}}r@{{}}}}{text}\\\\{interval}\\end{{tabular}}"
    return f"{text} {interval}"


def _format(column: Column) -> str:
    if _wraps(column):
        return f">{{\\raggedright\\arraybackslash}}p{{{column.width * DIGIT:.0f}pt}}"
    return "r" if column.numeric else "l"


def _lines(columns: list[Column]) -> float:
    def lines(column: Column) -> list[float]:
        return [
            1 + (len(c.text) // column.limit) + bool(column.stacked and c.interval)
            for c in column.cells
        ]

    return sum(map(max, zip(*map(lines, columns), strict=True)))


def _part(columns: list[Column], caption: str) -> str:
    """A float, or a longtable where it would not fit a page."""

    def line(cells: Iterable[str]) -> str:
        return " & ".join(cells) + " \\\\\n"

    headings = (_stack(map(_escape, c.heading_lines), c.numeric) for c in columns)
    head = f"\\toprule\n{line(headings)}\\midrule\n"
    cells = [
        [_cell(cell, c.stacked, wraps) for cell in c.cells]
        for c in columns
        for wraps in [_wraps(c)]
    ]
    body = "".join(map(line, zip(*cells, strict=True))) + "\\bottomrule\n"
    formats = "".join(map(_format, columns))
    size = "footnotesize" if total_width(columns) <= PAGE_WIDTH else "scriptsize"
    style = f"\\{size}\\setlength{{\\tabcolsep}}{{3pt}}\n"
    if _lines(columns) > LONG_LINES:
        return (
            f"{{{style}\\begin{{longtable}}{{{formats}}}\n{caption} \\\\\n{head}\\endfirsthead\n"
            f"{head}\\endhead\n{body}\\end{{longtable}}}}\n"
        )
    kind = "table" if total_width(columns) <= PAGE_WIDTH / 2 else "table*"
    return (
        f"\\begin{{{kind}}}\n\\centering{style}{caption}\\smallskip\n"
        f"\\begin{{tabular}}{{{formats}}}\n{head}{body}\\end{{tabular}}\n\\end{{{kind}}}\n"
    )


def latex(table: Table, label: str) -> str:
    """Its label is `tab:LABEL`. Columns that do not fit continue in `tab:LABEL:2`, and so on."""
    label = "tab:" + re.sub(r"[^A-Za-z0-9:-]", "-", label)
    first, *rest = table.parts()
    parts = [
        _part(first, f"\\caption{{{_escape(f'{table.title}. {table.legend}')}}}\\label{{{label}}}")
    ]
    caption = _escape(f"{table.title}, continued. {table.basis}".strip())
    parts += [
        _part(columns, f"\\caption{{{caption}}}\\label{{{label}:{number}}}")
        for number, columns in enumerate(rest, 2)
    ]
    return "% Needs the array, booktabs and longtable packages.\n" + "\n".join(parts)
