"""Turn feature templates into a `Design`, working once for each distinct value."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import repeat

import numpy as np

from nerblend.archive import State
from nerblend.chain import Design
from nerblend.corpus import Column, Corpus, Integers
from nerblend.errors import InputError
from nerblend.features.context import CONTEXT
from nerblend.features.syntax import SYNTAX
from nerblend.features.words import VIEWS

Columns = Mapping[str, Column]
Part = tuple[str, int]  # a feature's name, and its distance from the token
Template = tuple[Part, ...]

OUTSIDE = "\n"  # every feature's value beyond the ends of a sentence
MAX_JOINED = 3
_PART = re.compile(r"([\w-]+)(?:@([+-]?\d{1,2})(?:\.\.([+-]?\d{1,2}))?)?")


def templates(features: Sequence[str]) -> list[Template]:
    """Parse `lower`, `lower@-1`, the window `lower@-2..2` and the pair `lower@-1+shape`."""
    parsed: list[Template] = []
    for feature in features:
        parts = [_PART.fullmatch(part) for part in re.split(r"\+(?=[^\d])", feature)]
        matched = [
            part
            for part in parts
            if part and (not part[3] or (len(parts) == 1 and int(part[2]) <= int(part[3])))
        ]
        if not len(matched) == len(parts) <= MAX_JOINED:
            raise InputError(
                f'cannot read the feature "{feature}"; write it like lower, lower@-1, '
                f"lower@-2..2 or, with up to {MAX_JOINED} parts, lower@-1+shape."
            )
        name, first, last = matched[0].groups()
        others = tuple((part[1], int(part[2] or 0)) for part in matched[1:])
        window = range(int(first or 0), int(last or first or 0) + 1)
        parsed.extend(((name, offset), *others) for offset in window)
    return list(dict.fromkeys(parsed))


@dataclass(eq=False)
class Extractor:
    """Numbers the attributes of a training corpus, and finds the same ones in other text.

    `values` numbers each feature's strings. For each template, `codes` holds the values, or
    combinations of values, that are attributes.
    """

    features: Sequence[str]
    values: dict[str, dict[str, int]] = field(default_factory=dict)
    codes: list[Integers] = field(default_factory=list)

    def fit(self, corpus: Corpus, columns: Columns | None = None, min_count: int = 1) -> Design:
        """Learn the attributes that occur at least `min_count` times."""
        self.values, self.codes = {}, []
        return self._design(corpus, columns or {}, min_count)

    def transform(self, corpus: Corpus, columns: Columns | None = None) -> Design:
        return self._design(corpus, columns or {}, None)

    def state(self) -> State:
        values = {name: list(numbers) for name, numbers in self.values.items()}
        arrays = {str(number): codes for number, codes in enumerate(self.codes)}
        return State({"features": list(self.features), "values": values}, arrays)

    @classmethod
    def restore(cls, state: State) -> "Extractor":
        features, stored = state.strings("features"), State(state.values["values"], {})
        if not 0 < len(features) <= 10 * len(state.arrays):
            raise ValueError("it has more features than tables")
        values = {name: _numbered(stored.strings(name)) for name in stored.values}
        codes = [state.numbers(str(i), None, kinds="i") for i in range(len(templates(features)))]
        if any((np.diff(each) <= 0).any() for each in codes):
            raise ValueError("its attributes are out of order")
        return cls(features, values, codes)

    def _design(self, corpus: Corpus, columns: Columns, min_count: int | None) -> Design:
        """A slot is one column of the index: a source at an offset, or a joined template."""
        wanted = templates(self.features)
        names = dict.fromkeys(name for template in wanted for name, _ in template)
        sources = {name: _source(name, corpus, columns) for name in names}
        coded = {name: self._coded(name, sources[name], name in columns) for name in names}
        slots: dict[object, tuple[Integers, Integers]] = {}
        cells: dict[object, list[tuple[Integers, Integers]]] = defaultdict(list)
        size = 0
        for number, template in enumerate(wanted):
            name, offset = template[0]
            slot = (sources[name], offset) if len(template) == 1 else template
            if len(template) > 1:
                row_of, codes = self._joined(template, corpus, sources, coded)
                rows: Integers = np.flatnonzero(codes >= 0)
                codes, slots[slot] = (
                    codes[rows],
                    (row_of, np.bincount(row_of, minlength=len(codes))),
                )
            else:
                rows, codes = coded[name]
                if slot not in slots:
                    row_of = _shifted(sources[name], offset, corpus)
                    slots[slot] = (
                        row_of,
                        np.bincount(row_of, minlength=len(sources[name].values) + 1),
                    )
            if min_count is not None:
                distinct, which = np.unique(codes, return_inverse=True)
                self.codes.append(distinct[np.bincount(which, slots[slot][1][rows]) >= min_count])
            place = _places(self.codes[number], codes)
            used = (place >= 0) & (slots[slot][1][rows] > 0)
            cells[slot].append((rows[used], size + place[used]))
            size += len(self.codes[number])
        return _assembled([(*slots[slot], cells[slot]) for slot in slots], size)

    def _coded(self, name: str, source: Column, given: bool) -> tuple[Integers, Integers]:
        """Pairs of a source value's number and the number of a value that it has for `name`."""
        view = source.values if given or name not in VIEWS else VIEWS[name](source.values)
        strings, rows = [*view, OUTSIDE], np.arange(len(view) + 1)
        if "\t" in "".join(strings):
            rows = np.repeat(rows, [string.count("\t") + 1 for string in strings])
            strings = "\t".join(strings).split("\t")
        if name not in self.values:
            self.values[name] = _numbered([value for value in dict.fromkeys(strings) if value])
        codes = np.fromiter(map(self.values[name].get, strings, repeat(-1)), np.int64, len(rows))
        return rows[codes >= 0], codes[codes >= 0]

    def _joined(
        self,
        template: Template,
        corpus: Corpus,
        sources: Columns,
        coded: Mapping[str, tuple[Integers, Integers]],
    ) -> tuple[Integers, Integers]:
        """Each token's row, and each row's code: negative where a part has no known value."""
        code = np.zeros(len(corpus), np.int64)
        for name, offset in template:
            code_of = np.full(len(sources[name].values) + 1, -1)
            code_of[coded[name][0]] = coded[name][1]
            part = code_of[_shifted(sources[name], offset, corpus)]
            code = np.where((code < 0) | (part < 0), -1, code * len(self.values[name]) + part)
        codes, row_of = np.unique(code, return_inverse=True)
        return row_of.astype(np.int32), codes


def _numbered(strings: Sequence[str]) -> dict[str, int]:
    return dict(zip(strings, range(len(strings)), strict=True))


def _source(name: str, corpus: Corpus, columns: Columns) -> Column:
    if name in columns:
        return columns[name]
    if name in VIEWS:
        return corpus.words
    if name in CONTEXT:
        return CONTEXT[name](corpus)
    if name not in SYNTAX:
        known = ", ".join([*VIEWS, *CONTEXT, *SYNTAX, *columns])
        raise InputError(f'unknown feature "{name}"; choose from {known}.')
    if corpus.syntax is None:
        raise InputError(
            f'the feature "{name}" needs a dependency parse. Give one as CoNLL-U with --parse; '
            "in the workflow, set `syntax: true` for this tagger."
        )
    return SYNTAX[name](corpus.syntax)


def _shifted(source: Column, offset: int, corpus: Corpus) -> Integers:
    """The value `offset` tokens on, or one past the last value outside the sentence."""
    ids = np.roll(source.ids, -offset).astype(np.int32, copy=False)
    starts, ends = corpus.sentence_starts[:-1], corpus.sentence_starts[1:]
    for step in range(abs(offset)):
        edge = (
            np.minimum(starts + step, ends - 1)
            if offset < 0
            else np.maximum(ends - 1 - step, starts)
        )
        ids[edge] = len(source.values)
    return ids


def _places(ordered: Integers, codes: Integers) -> Integers:
    """Where each code is in `ordered`, or -1."""
    place = np.searchsorted(ordered, codes)
    return np.where(np.append(ordered, -1)[place] == codes, place, -1)


def _assembled(
    slots: Sequence[tuple[Integers, Integers, list[tuple[Integers, Integers]]]], size: int
) -> Design:
    """Stack the slots' rows. All rows without attributes become row 0."""
    index = np.empty((len(slots[0][0]), len(slots)), np.int32)
    lengths, attributes, rows_so_far = [np.zeros(2, np.int64)], [], 0
    for number, (row_of, occurrences, cells) in enumerate(slots):
        rows, members = map(np.concatenate, zip(*cells, strict=True))
        length = np.bincount(rows, minlength=len(occurrences))
        renumbered = np.where(length > 0, rows_so_far + np.cumsum(length > 0), 0)
        index[:, number] = renumbered.astype(np.int32)[row_of]
        lengths.append(length[length > 0])
        attributes.append(members[np.argsort(rows, kind="stable")])
        rows_so_far += len(lengths[-1])
    return Design(index, np.cumsum(np.concatenate(lengths)), np.concatenate(attributes), size)
