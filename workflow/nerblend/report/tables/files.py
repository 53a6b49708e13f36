"""Write tables."""

from collections.abc import Sequence
from pathlib import Path

from nerblend.files import write_text
from nerblend.formats.tables import write_table
from nerblend.report.tables.latex import latex
from nerblend.report.tables.markdown import markdown
from nerblend.report.tables.table import APART, P_VALUES, Table

SUFFIXES = ("tsv", "md", "tex")


def save_tsv(table: Table, folder: Path) -> None:
    digits = {name: 6 if name in P_VALUES else table.digits + 1 for name in table.rows}
    rows = table.rows.drop(columns=APART, errors="ignore").round(digits)
    write_table(
        folder / f"{table.name}.tsv", rows.assign(Basis=table.basis) if table.basis else rows
    )


def save_for_print(tables: Sequence[Table], stem: Path, prefix: str = "") -> None:
    """Write STEM.md and STEM.tex, each with all of these tables. `prefix` starts their labels."""
    write_text(Path(f"{stem}.md"), "\n".join(map(markdown, tables)))
    write_text(Path(f"{stem}.tex"), "\n".join(latex(t, f"{prefix}{t.name}") for t in tables))


def save(table: Table, folder: Path, study: str) -> None:
    save_tsv(table, folder)
    save_for_print([table], folder / table.name, f"{study}:")
