"""What each column of a file of tokens holds."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import dropwhile, pairwise
from pathlib import Path

from nerblend.errors import InputError
from nerblend.formats.cells import Cells
from nerblend.formats.label_sets import LabelSet, ambiguous, choose, no_pair, not_found, role_of
from nerblend.formats.options import ReadOptions, advice
from nerblend.formats.tags import is_plain_tag, is_tag, types_of

NAMES = {
    "token": re.compile(r"(token|word|form|text|term)s?", re.I),
    "label": re.compile(r"(.*[ _-])?(label|tag|ner?|bio|iob2?|pred|prediction|predicted)s?", re.I),
    "sentence": re.compile(r"sent(ence)?[ _-]?(id|idx|no|number|#)?", re.I),
    "document": re.compile(r"pmid|doc(ument)?[ _-]?(id|idx|no|number|#)?", re.I),
}
_NUMBER = re.compile(r"\d+([.,-]\d+)?(e[+-]?\d+)?|_", re.I)
_WHOLE = re.compile(r"\d+")
_FRACTION = re.compile(r"-?[0-9]*[.,][0-9]+(e-?[0-9]+)?|[0-9]e-[0-9]+|_|", re.I)


@dataclass(frozen=True)
class Layout:
    """Which cell holds what, counting from 0. The label is last if its number is -1.

    `tagged` are the columns of labels, and `rivals` those that only their order has ruled out.
    """

    token: int | None
    label: int
    width: int
    sentence: int | None
    document: int | None
    tagged: Sequence[int] = ()
    rivals: Sequence[LabelSet] = ()


def names_in(row: Cells) -> set[str]:
    """Which kinds of column these cells name, if they are a header."""
    named = {key for key, name in NAMES.items() if any(map(name.fullmatch, row))}
    roles = {role_of(cell) for cell in row} - {"other"}
    return named | ({"label", *roles} if len(roles) > 1 or (roles and named) else set())


def label_columns(sample: Sequence[Cells], width: int) -> list[int]:
    """The columns that hold mostly labels. The first must do so plainly: tokens can look alike."""
    columns = list(zip(*(row for row in sample if len(row) == width), strict=True))
    found = [i for i, cells in enumerate(columns) if 2 * sum(map(is_tag, cells)) > len(cells)]
    if width > 1 and found[:1] == [0]:
        cells = columns[0]
        share = 0.9 if len(found) > 1 else 0.5
        if sum(map(is_plain_tag, cells)) <= share * len(cells) or (len(cells) < 2 and found[1:]):
            return found[1:]
    return found


class Columns:
    """`sample` has the first rows of tokens, from `line` on, and `rows` each distinct one."""

    def __init__(
        self, header: Cells, sample: Sequence[Cells], rows: Sequence[Cells], path: Path, line: int
    ) -> None:
        self.header, self.rows, self.path, self.line = header, rows, path, line
        self.width = Counter(map(len, sample)).most_common(1)[0][0]
        self.sample = [row for row in sample if len(row) == self.width]
        self.tagged = label_columns(sample, self.width)
        self.named = {
            key: [i for i, cell in enumerate(header) if name.fullmatch(cell)]
            for key, name in NAMES.items()
        }

    def layout(self, options: ReadOptions, labelled: bool) -> Layout:
        self.tagged = sorted({*self.tagged, *self._unprefixed(options)})
        given = self._number(options.label_column)
        label = -1
        rivals: list[LabelSet] = []
        if given is not None and given < max(self.width, len(self.header)):
            label = given
        elif labelled:
            label, rivals = self._label(options)
        elif self.tagged[:1] == [0] and len(self.tagged) == self.width > 1:
            self.tagged = self.tagged[1:]
        token = self._token(options, label, labelled)
        sentence, document = (next(iter(self.named[key]), None) for key in ("sentence", "document"))
        if label == self.width - 1 and given is None and not self.header:
            label = -1
        return Layout(token, label, self.width, sentence, document, self.tagged, rivals)

    def _unprefixed(self, options: ReadOptions) -> Iterator[int]:
        """The last columns, as long as they hold the bare types or numbers that are announced."""
        for number in range(self.width - 1, 0, -1):
            is_bare = options.scheme == "io" and any(row[number] == "O" for row in self.sample)
            is_numbered = options.label_names is not None and self._holds(number, _WHOLE)
            if not (is_bare or is_numbered or number in self.tagged):
                break
            yield number

    def _number(self, column: int | str | None) -> int | None:
        if not isinstance(column, str):
            return None if column is None else column - 1
        names = [name.casefold() for name in self.header]
        if column.casefold() not in names:
            raise not_found(column, self.header, self.path, self.line)
        return names.index(column.casefold())

    def _holds(self, number: int, pattern: re.Pattern[str]) -> bool:
        return all(pattern.fullmatch(row[number]) for row in self.sample if number < len(row))

    def _label(self, options: ReadOptions) -> tuple[int, list[LabelSet]]:
        numbers = self._candidates()
        if len(numbers) == 1:
            if options.role == "gold of a pair":
                raise no_pair(self.path)
            return numbers[0], []
        sets = [
            LabelSet(
                number + 1,
                "".join(self.header[number : number + 1]),
                types_of({row[number] for row in self.rows if number < len(row)}),
            )
            for number in numbers
        ]
        chosen, rivals = choose(sets, options, self.path, self.line)
        if rivals and options.label_column is not None:
            why = f", and there is no column {options.label_column}"
            raise ambiguous([*rivals, chosen], self.path, self.line, why)
        return int(chosen.key) - 1, rivals

    def _candidates(self) -> list[int]:
        """The columns that may be meant. Where none holds labels, one to report as wrong."""
        tagged = [number for number in self.tagged if number not in self.named["token"]]
        predicted = [i for i, name in enumerate(self.header) if role_of(name) == "prediction"]
        if not set(predicted) & set(tagged):  # their labels may be class numbers
            tagged = sorted([*tagged, *(i for i in predicted if not self._holds(i, _FRACTION))])
        if not tagged:
            return self.named["label"][-1:] or [self.width - 1]
        later = range(tagged[-1] + 1, self.width)
        lead = tagged == list(range(len(tagged)))
        if self.header or lead or all(self._holds(number, _FRACTION) for number in later):
            return tagged
        raise InputError(
            f"the last column holds no labels such as O and B-gene, but column {tagged[-1] + 1} "
            f"does. To read that one, give {advice(self.path, 'label-column', tagged[-1] + 1)}.",
            self.path,
            self.line,
        )

    def _token(self, options: ReadOptions, label: int, labelled: bool) -> int | None:
        given = self._number(options.token_column)
        if self.width == 1:
            return None if labelled else 0
        if given is not None and given < self.width:
            return given
        if self.named["token"]:
            return self.named["token"][0]
        taken = {label, *self.tagged, *self.named["sentence"], *self.named["document"]}
        free = [number for number in range(self.width) if number not in taken]
        free = list(dropwhile(self._holds_numbers, free)) or free  # of rows or sentences
        if (
            not self.header
            and len(free) > 1
            and self._repeats(free[0])
            and not self._repeats(free[1])
        ):
            way_out = advice(self.path, "token-column", free[1] + 1)
            cause = f"column {free[0] + 1} repeats itself, as ids do. If the tokens are in the next"
            raise InputError(f"{cause}, give {way_out}.", self.path, self.line)
        return next(iter(free), None)

    def _holds_numbers(self, number: int) -> bool:
        cells = [row[number] for row in self.sample]
        return sum(map(bool, map(_NUMBER.fullmatch, cells))) > 0.75 * len(cells)

    def _repeats(self, number: int) -> bool:
        cells = [row[number] for row in self.sample]
        same = sum(a == b and any(map(str.isdecimal, a)) for a, b in pairwise(cells))
        return 2 * same > len(cells)
