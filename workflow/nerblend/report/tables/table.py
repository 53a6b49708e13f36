"""A table's rows, and the cells that a reader sees of them."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product, takewhile
from typing import Any, NamedTuple

import pandas as pd

from nerblend.evaluation.significance import LEVEL

APART = "apart"  # a column that is true for rows which are never bold, such as published ones
P_VALUES = ("p", "Adjusted p")
SMALLEST_P = 1e-4
MARKS = {"better": "↑", "worse": "↓"}
NO_MARK = " "  # keeps the digits in line with those that have a mark

# Widths are in digits of the table's font.
PAGE_WIDTH = 106
WIDEST = 120  # in the smallest type
COLUMN_GAP = 1.5
_TEXT_WIDTHS = (44, 28, 20, 14)
_HEADING_WIDTH = 9
_MOST_INLINE_INTERVALS = 3


class Cell(NamedTuple):
    text: str
    interval: str = ""
    mark: str = ""
    bold: bool = False


@dataclass(frozen=True)
class Column:
    """In a `stacked` column an interval stands under its value. Wider text than `limit` wraps."""

    heading: str
    numeric: bool
    cells: list[Cell]
    stacked: bool = False
    limit: float = PAGE_WIDTH

    @cached_property
    def natural_width(self) -> float:
        def width(cell: Cell) -> float:
            parts = (_width(cell.text + cell.mark) * (1 + cell.bold / 6), _width(cell.interval))
            return max(parts) if self.stacked else sum(parts)

        return max(map(width, set(self.cells)), default=0)

    @cached_property
    def heading_lines(self) -> list[str]:
        room = max(_HEADING_WIDTH, int(min(self.natural_width, self.limit)))
        words = textwrap.wrap(self.heading, room, break_long_words=False)
        return [line for word in words for line in textwrap.wrap(word, max(room, 16))]

    @property
    def width(self) -> float:
        return max([min(self.natural_width, self.limit), *map(_width, self.heading_lines)])


@dataclass(frozen=True)
class Table:
    """`rows` is what the TSV holds. `basis` says what data they rest on, in every form.

    Columns `X low` and `X high` are shown as the interval of `X`, and `X test` (better, worse or
    undecided, against `rival`) as its mark. The highest value of each column in `best` is bold,
    among the rows that agree on the columns `within`.
    """

    name: str
    title: str
    caption: str
    rows: pd.DataFrame
    basis: str = ""
    digits: int = 1
    best: Sequence[str] = ()
    within: Sequence[str] = ()
    rival: str = "the best system"
    only_in_tsv: Sequence[str] = ()

    @cached_property
    def legend(self) -> str:
        cells = {cell[2:] for column in self.columns if column.numeric for cell in column.cells}
        sentences = [self.caption]
        if any(bold for _, bold in cells):
            sentences.append("The best values are in bold.")
        if any(mark.strip() for mark, _ in cells):
            sentences.append(
                f"↑ is significantly better than {self.rival}, and ↓ worse (adjusted p at most "
                f"{LEVEL})."
            )
        return " ".join(filter(None, [*sentences, self.basis]))

    @cached_property
    def columns(self) -> list[Column]:
        companions = {f"{name} {part}" for name in self.rows for part in ("low", "high", "test")}
        names = [
            str(name) for name in self.rows if name not in {*companions, *self.only_in_tsv, APART}
        ]
        stacked = sum(f"{name} low" in self.rows for name in names) > _MOST_INLINE_INTERVALS
        return [self._column(name, stacked) for name in names]

    def parts(self) -> list[list[Column]]:
        """The columns, in as many blocks as a page needs. Each repeats those that name a row."""
        for room, limit in product((PAGE_WIDTH, WIDEST), _TEXT_WIDTHS):
            columns = [c if c.numeric else replace(c, limit=limit) for c in self.columns]
            if total_width(columns) <= room:
                return [columns]
        columns = [c if c.numeric else replace(c, limit=_TEXT_WIDTHS[2]) for c in self.columns]
        named = list(takewhile(lambda c: not c.numeric or c.heading == "Rank", columns))
        named = named if total_width(named) < 0.8 * PAGE_WIDTH else named[:1]
        rest = columns[len(named) :]
        for count in range(2, len(rest) + 1):
            size = -(-len(rest) // count)
            parts = [named + rest[start : start + size] for start in range(0, len(rest), size)]
            if max(map(total_width, parts)) <= PAGE_WIDTH or size == 1:
                return parts
        return [columns]

    def _column(self, name: str, stacked: bool) -> Column:
        values = self.rows[name]
        codes, different = values.factorize()
        texts = [*(self._text(name, value) for value in different.tolist()), ""]
        parts: dict[str, Iterable[Any]] = {"interval": [""] * len(values)}
        parts |= {"mark": parts["interval"], "bold": [False] * len(values)}
        if f"{name} low" in self.rows:
            bounds = zip(self.rows[f"{name} low"], self.rows[f"{name} high"], strict=True)
            parts["interval"] = [interval(low, high, self.digits) for low, high in bounds]
            if not stacked:  # a value with no interval stays in line with the others
                blank = " " * max(map(len, parts["interval"]), default=0)
                parts["interval"] = [text or blank for text in parts["interval"]]
        if f"{name} test" in self.rows:
            outcomes = self.rows[f"{name} test"]
            blank = NO_MARK if outcomes.isin(MARKS).any() else ""
            parts["mark"] = [MARKS.get(outcome, blank) for outcome in outcomes]
        if name in self.best:
            parts["bold"] = self._highest(name)
        cells = list(map(Cell, map(texts.__getitem__, codes.tolist()), *parts.values()))
        return Column(name, pd.api.types.is_numeric_dtype(values), cells, stacked)

    def _highest(self, name: str) -> list[bool]:
        """Values that print alike are equal. A value with no rival is not the best."""
        values = self.rows[name].astype(float).map(lambda value: round(value, self.digits))
        if APART in self.rows:
            values = values.mask(self.rows[APART].eq(True))
        keys = [self.rows[key] for key in self.within if key in self.rows]
        groups = values.groupby(keys or values.isna())
        return ((values == groups.transform("max")) & (groups.transform("count") > 1)).tolist()

    def _text(self, column: str, value: Any) -> str:
        if isinstance(value, str):
            return " ".join(value.split())
        if column in P_VALUES:
            return p_value(value)
        return f"{value:,}" if isinstance(value, int) else number(value, self.digits)


def _width(text: str) -> float:
    return len(text) + sum(c.isupper() or c in "mw%−_<>" for c in text) * 0.6


def total_width(columns: Iterable[Column]) -> float:
    return sum(column.width + COLUMN_GAP for column in columns)


def number(value: float, digits: int = 1, sign: str = "") -> str:
    return f"{value:{sign}z.{digits}f}".replace("-", "−")


def p_value(value: float) -> str:
    return f"{max(value, SMALLEST_P):.4f}"


def interval(low: float, high: float, digits: int = 1) -> str:
    return "" if pd.isna(low) else f"({low:.{digits}f}–{high:.{digits}f})"


def select(frame: pd.DataFrame, headings: Mapping[Any, str]) -> pd.DataFrame:
    """Those of the named columns that `frame` has, under their headings."""
    present = [name for name in (*headings, APART) if name in frame]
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
