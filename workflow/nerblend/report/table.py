"""A table for people, and its TSV, Markdown and LaTeX forms. Every cell stays text in each."""

import re
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from nerblend.files import write_text
from nerblend.formats.tables import write_table

P_VALUES = ("p", "Adjusted p")
SMALLEST_P = 1e-4
LONG_ROWS = 40
HEADING_WIDTH = 9
WIDE_CELL = 36

_MARKDOWN_SPECIAL = re.compile(r"[\\`*\[\]<>|&$~]|(?<![^\W_])_|_(?![^\W_])")
_LATEX = str.maketrans(
    {
        **{character: f"\\{character}" for character in "&%$#_{}"},
        **{character: f"{{{character}}}" for character in "[]*"},  # arguments of a preceding \\
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        '"': r"\texttt{\char34}",
        "−": "$-$",
    }
)


@dataclass(frozen=True)
class Table:
    """`basis` says what data the figures rest on; it appears in every form of the table."""

    name: str
    title: str
    caption: str
    rows: pd.DataFrame
    basis: str = ""
    digits: int = 1

    @property
    def numeric(self) -> list[bool]:
        return [pd.api.types.is_numeric_dtype(kind) for kind in self.rows.dtypes]

    @property
    def legend(self) -> str:
        return f"{self.caption} {self.basis}".strip()

    def cells(self) -> list[list[str]]:
        columns = [
            [self._cell(str(name), value) for value in column.tolist()]
            for name, column in self.rows.items()
        ]
        return [list(row) for row in zip(*columns, strict=True)]

    def _cell(self, column: str, value: Any) -> str:
        if pd.isna(value):
            return ""
        if isinstance(value, str):
            return " ".join(value.split())
        if column in P_VALUES:
            return p_value(value)
        return f"{value:,}" if isinstance(value, int) else number(value, self.digits)


def number(value: float, digits: int = 1, sign: str = "") -> str:
    return f"{value:{sign}z.{digits}f}".replace("-", "−")


def p_value(value: float) -> str:
    return f"{max(value, SMALLEST_P):.4f}"


def with_interval(score: pd.Series) -> str:
    return f"{score['f']:.1f} ({score['low']:.1f}–{score['high']:.1f})"


def select(frame: pd.DataFrame, headings: Mapping[str, str]) -> pd.DataFrame:
    """Those of the named columns that `frame` has, under their headings."""
    present = [name for name in headings if name in frame]
    return frame[present].rename(columns=headings).reset_index(drop=True)


def in_order(frame: pd.DataFrame, **orders: Iterable[Any]) -> pd.DataFrame:
    """The rows whose columns hold the listed values, sorted as those are listed."""
    ranks = pd.DataFrame(
        {
            name: frame[name].map({value: rank for rank, value in enumerate(order)}).to_numpy(float)
            for name, order in orders.items()
        }
    )
    return frame.iloc[ranks.dropna().sort_values(list(orders), kind="stable").index]


def markdown(table: Table) -> str:
    """With aligned columns, so that it also reads well as plain text."""

    def escape(text: str) -> str:
        return _MARKDOWN_SPECIAL.sub(r"\\\g<0>", text)

    rows = [list(map(escape, row)) for row in [list(table.rows.columns), *table.cells()]]
    columns = []
    for numeric, (heading, *cells) in zip(table.numeric, zip(*rows, strict=True), strict=True):
        width = max(3, len(heading), *map(len, cells))
        rule = "-" * (width - 1) + (":" if numeric else "-")
        pad = str.rjust if numeric else str.ljust
        columns.append([pad(cell, width) for cell in (heading, rule, *cells)])
    lines = (f"| {' | '.join(row)} |\n" for row in zip(*columns, strict=True))
    return f"**{escape(table.title)}.** {escape(table.legend)}\n\n{''.join(lines)}"


def latex(table: Table) -> str:
    """A float, or a longtable where it would not fit a page."""

    def escape(text: str) -> str:
        return re.sub(r"(?<=-)(?=-)|(?<=')(?=')", "{}", text.translate(_LATEX))

    def line(cells: Iterable[str]) -> str:
        return " & ".join(cells) + " \\\\\n"

    def heading(text: str, numeric: bool) -> str:
        lines = map(
            escape,
            textwrap.wrap(text, HEADING_WIDTH, break_long_words=False, break_on_hyphens=False),
        )
        return f"\\shortstack[{'r' if numeric else 'l'}]{{" + "\\\\".join(lines) + "}"

    cells = table.cells()
    columns = "".join(
        "r" if numeric else "p{3.3cm}" if any(len(row[i]) > WIDE_CELL for row in cells) else "l"
        for i, numeric in enumerate(table.numeric)
    )
    caption = f"\\caption{{{escape(f'{table.title}. {table.legend}')}}}"
    head = f"\\toprule\n{line(map(heading, table.rows.columns, table.numeric))}\\midrule\n"
    body = "".join(line(map(escape, row)) for row in cells) + "\\bottomrule\n"
    style = "\\footnotesize\\setlength{\\tabcolsep}{3pt}\n"
    if len(cells) > (LONG_ROWS // 2 if "p" in columns else LONG_ROWS):
        return (
            f"% Needs the booktabs and longtable packages.\n{{{style}"
            f"\\begin{{longtable}}{{{columns}}}\n{caption} \\\\\n{head}\\endfirsthead\n"
            f"{head}\\endhead\n{body}\\end{{longtable}}}}\n"
        )
    return (
        f"% Needs the booktabs package.\n\\begin{{table*}}\n\\centering{style}{caption}\n"
        f"\\begin{{tabular}}{{{columns}}}\n{head}{body}\\end{{tabular}}\n\\end{{table*}}\n"
    )


def save_tsv(table: Table, folder: Path) -> None:
    digits = {name: 6 if name in P_VALUES else table.digits + 1 for name in table.rows}
    rows = table.rows.round(digits)
    write_table(
        folder / f"{table.name}.tsv", rows.assign(Basis=table.basis) if table.basis else rows
    )


def save_for_print(tables: Sequence[Table], folder: Path) -> None:
    """Write NAME.md and NAME.tex, each with all of these tables of one name."""
    for suffix, form in (("md", markdown), ("tex", latex)):
        write_text(folder / f"{tables[0].name}.{suffix}", "\n".join(map(form, tables)))
