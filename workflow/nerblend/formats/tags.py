"""Tag strings to spans and back: recognising the scheme, and repairing what it forbids."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from nerblend.corpus import Column, Corpus, Flags, Integers, Scheme, Spans
from nerblend.corpus.intervals import Entities
from nerblend.formats.class_names import class_names
from nerblend.formats.labelled import Labelled, Note, refuse
from nerblend.formats.limits import MAX_TYPES, check_types, quoted
from nerblend.formats.options import ReadOptions, TagScheme, advice

UNTYPED = "entity"

_TAG = re.compile(r"O|([BIMESLUW])(?:[-_](\S.*))?", re.IGNORECASE | re.ASCII)
_CLASS = re.compile(r"(?:LABEL_)?([0-9]+)(?:\.0)?")
_MISPLACED_PREFIX = re.compile(r"[BI]\W.*|.*[\W_][BI]|[A-Z][-_].*|.*(,|\t|[ /|][OBI]\b).*")
_PIECE_LABELS = ("X", "[PAD]", "-100")
_OUT, _BEGIN, _IN, _END, _ONLY = range(5)
_ROLES = dict(zip("OBIELSUW", (_OUT, _BEGIN, _IN, _END, _END, _ONLY, _ONLY, _ONLY), strict=True))
_PREFIXES: dict[TagScheme, str] = {
    "iob2": "OBI",
    "iob1": "OBI",
    "io": "OBI",
    "bioes": "OBIES",
    "bilou": "OBILU",
    "bioew": "OBIEW",
}


def is_tag(text: str) -> bool:
    return _TAG.fullmatch(text.strip()) is not None


def is_plain_tag(text: str) -> bool:
    """Whether it is O, or has a capital prefix and a type. Few words look like that."""
    return text == "O" or (len(text) > 2 and text[0].isupper() and is_tag(text))


def types_of(tags: Iterable[str]) -> frozenset[str]:
    """The case-folded types that these labels name."""
    parts = (_split(tag.strip(), None) for tag in tags)
    return frozenset((name or UNTYPED).casefold() for prefix, name in parts if prefix != "O")


def named_classes(tags: Column, options: ReadOptions) -> Column:
    """With the options' `label_names` in place of class numbers."""
    if options.label_names is None or not any(map(_CLASS.fullmatch, tags.values)):
        return tags
    names = class_names(options.label_names)
    return tags.map(lambda tag: names.get(m[1], tag) if (m := _CLASS.fullmatch(tag)) else tag)


def iob2_tags(spans: Spans, length: int) -> Column:
    names = ("O", *(f"{role}-{name}" for name in spans.types for role in "IB"))
    return Column(names, Scheme("iob2", spans.types).encode(spans, length))


def respelt(spans: Entities, names: Iterable[str]) -> Entities:
    """With each type spelt like the first of `names` that differs from it only in case."""
    spelling = {name.casefold(): name for name in reversed(list(names))}
    types = tuple(spelling.get(name.casefold(), name) for name in spans.types)
    return replace(spans, types=types).with_types(sorted(set(types)))


def _chosen(spans: Spans, options: ReadOptions) -> Spans:
    """With types renamed by the options' `map`, and then only those among their `types`."""
    if options.map:
        spans = respelt(
            replace(spans, types=options.renamed(spans.types)), options.renamed(spans.types)
        )
    if options.types is None:
        return spans
    spans = respelt(spans, options.types)
    return spans.with_types([name for name in spans.types if name in options.types])


def from_tags(
    corpus: Corpus, tags: Column, path: Path | None, lines: Integers | None, options: ReadOptions
) -> Labelled:
    """Decode a tag for each token of `corpus`. `lines` says where each one is in the file."""
    tags = named_classes(tags, options)
    spans, repairs = decode(tags, corpus.sentence_starts, options, path, lines)
    return Labelled(corpus, spans, path, lines=lines, tags=tags, repairs=repairs, options=options)


def decode(
    tags: Column,
    sentence_starts: Integers,
    options: ReadOptions,
    path: Path | None = None,
    lines: Integers | None = None,
) -> tuple[Spans, list[Note]]:
    """The entities that `tags` mark, and a note of each repair."""
    labels = _Labels(tags, options, path, lines)
    inside = np.flatnonzero((labels.role != _OUT)[tags.ids])
    role, kind = labels.role[tags.ids[inside]], labels.type[tags.ids[inside]]
    opens_sentence = np.zeros(len(tags) + 1, bool)
    opens_sentence[sentence_starts] = True
    follows = np.zeros(len(inside), bool)  # a token of the same type, in the same sentence
    follows[1:] = (np.diff(inside) == 1) & (kind[1:] == kind[:-1]) & ~opens_sentence[inside[1:]]
    joined = np.append(follows & ((role == _IN) | (role == _END)), False)
    joined[1:] &= role <= _IN
    first, last = np.flatnonzero(~joined[:-1]), np.flatnonzero(~joined[1:])
    spans = Spans(inside[first], inside[last] + 1, kind[first], labels.types)

    scheme = options.scheme or _recognise(role[first], role[last], follows[first])
    hint = ""
    if options.repair == "drop" and scheme == "iob1" and not options.scheme:
        opened = role[first] == _BEGIN
        if not opened.any() or (opened & ~follows[first]).any():  # nothing shows it to be IOB1
            labels.refuse_unless_predicted(spans.start[~opened])
            scheme, hint = "iob2", " (unless --scheme says iob1 or io)"
    has_ends = len(_PREFIXES[scheme]) > 3
    if options.scheme or not has_ends:
        labels.check_prefixes(scheme)

    illegal = (role[first] == _IN) | (role[first] == _END)
    if has_ends:
        illegal |= role[last] <= _IN
    elif scheme != "iob2":
        illegal[:] = False
    problem = "entities that are not opened or not closed" if has_ends else "stray I- labels"
    kind_of_note = (
        f"{problem}, {'dropped' if options.repair == 'drop' else 'read as entities'}{hint}"
    )
    notes = labels.notes + labels.notes_at(spans.start[illegal], kind_of_note)
    return _chosen(spans.take(~illegal) if options.repair == "drop" else spans, options), notes


def _recognise(first: Integers, last: Integers, adjacent: Flags) -> TagScheme:
    """The scheme that explains how most entities start and end. IO is a case of IOB1."""
    if 4 * np.count_nonzero(last >= _END) > len(last):
        return "bioes"
    needless_b = np.count_nonzero((first == _BEGIN) & ~adjacent)
    return "iob1" if 4 * needless_b < np.count_nonzero(first == _IN) else "iob2"


class _Labels:
    """The role and type of each distinct tag."""

    def __init__(
        self, tags: Column, options: ReadOptions, path: Path | None, lines: Integers | None
    ) -> None:
        self.tags, self.options, self.path, self.lines = tags, options, path, lines
        self.notes: list[Note] = []
        parts = [_split(tag.strip(), options.scheme) for tag in tags.values]
        parts = _without_typed_outsides(tags.values, parts)
        self._refuse_unknown(parts)
        if any(prefix and name for prefix, name in parts):
            bare = [prefix not in ("O", "") and not name for prefix, name in parts]
            self._refuse(bare, "has no type, but other labels in this file do. Add its type.")
            parts = [(prefix, name) if prefix and name else ("O", "") for prefix, name in parts]
        else:
            parts = [("O", "") if prefix in ("O", "") else (prefix, UNTYPED) for prefix, _ in parts]
        self.prefixes, names = [prefix for prefix, _ in parts], [name for _, name in parts]
        self.role = np.array([_ROLES[prefix] for prefix in self.prefixes], np.int8)

        keys = list(dict.fromkeys(name.casefold() for name in names if name))
        if len(keys) > MAX_TYPES:
            over = self._where([name.casefold() == keys[MAX_TYPES] for name in names])
            check_types(keys, path, self._lines(over)[0])
        spelling = usual_spellings(Column(tuple(names), tags.ids))
        self.types = tuple(sorted(spelling[key] for key in keys))
        number = {name.casefold(): i for i, name in enumerate(self.types)}
        self.type = np.array([number.get(name.casefold(), -1) for name in names], np.int64)
        odd = self._where([name != spelling[name.casefold()] for name in names])
        self.notes += self.notes_at(odd, "types in another letter case, read as the usual one")

    def check_prefixes(self, scheme: TagScheme) -> None:
        self._refuse(
            [prefix not in _PREFIXES[scheme] for prefix in self.prefixes],
            f"does not fit the file's scheme, {scheme.upper()}. Correct it."
            + (
                " If that scheme is the wrong one, leave out --scheme."
                if self.options.scheme
                else ""
            ),
        )

    def refuse_unless_predicted(self, strays: Integers) -> None:
        """Dropping most of a prediction is what strict scoring asks for; most of the gold, not."""
        if self.options.role != "prediction":
            cause = (
                "most entities start with I-, so --repair drop would discard them. If the file is "
                f"IOB1 or IO, give {advice(self.path, 'scheme', 'iob1')}. To drop them, name iob2."
            )
            self.notes += refuse([Note(cause, "", self.path, self._lines(strays)[0])], self.options)

    def _refuse_unknown(self, parts: list[tuple[str, str]]) -> None:
        """Say what is wrong with each label that has no prefix, and a way out that fits it."""
        unknown = {name for prefix, name in parts if not prefix}
        if not unknown:
            return
        example = "Labels look like O, B-gene and I-gene"
        numbers = {name for name in unknown if _CLASS.fullmatch(name)}
        has_outside = ("O", "") in parts
        if any(prefix not in ("", "O") and name for prefix, name in parts) and numbers == {"0"}:
            for_numbers = "is a zero; write the letter O."
        elif self.options.label_names is not None:
            for_numbers = "is a class number that --label-names has no name for; list them all."
        else:
            way_out = advice(self.path, "label-names", "O,B-gene,I-gene")
            for_numbers = f"is a number. Name class numbers, in order from 0, as in {way_out}"
        if sum(bool(prefix and name) for prefix, name in parts) > len(unknown) / 2 or not all(
            name[:1].isalpha() and not _MISPLACED_PREFIX.fullmatch(name) for name in unknown
        ):
            for_others = f"{example}; correct it."
        elif has_outside:
            way_out = advice(self.path, "scheme", "io")
            for_others = f"{example}. If they are bare type names, give {way_out}."
        else:
            for_others = f"{example}, and none here does. Is this a file of labels?"
        pieces = unknown & set(_PIECE_LABELS)
        causes = {
            "fits no label scheme. If it marks word pieces, write one line per gold token.": pieces,
            for_numbers: numbers,
            f"fits no label scheme. {for_others}": unknown - pieces - numbers,
        }
        for cause, names in causes.items():
            self._refuse([not prefix and name in names for prefix, name in parts], cause)

    def notes_at(self, tokens: Integers, kind: str) -> list[Note]:
        places = zip(self.tags.take(tokens).map(quoted).strings(), self._lines(tokens), strict=True)
        return [Note(kind, tag, self.path, line) for tag, line in places]

    def _refuse(self, wrong: list[bool], cause: str) -> None:
        tokens = self._where(wrong)
        self.notes += refuse(
            (
                Note(f"the label {quoted(self.tags.values[tag])} {cause}", "", self.path, line)
                for tag, line in zip(self.tags.ids[tokens], self._lines(tokens), strict=True)
            ),
            self.options,
        )

    def _where(self, marked: list[bool]) -> Integers:
        """The tokens that have one of the marked tags."""
        return np.flatnonzero(np.array(marked)[self.tags.ids] if any(marked) else [])

    def _lines(self, tokens: Integers) -> list[int | None]:
        return [None] * len(tokens) if self.lines is None else self.lines[tokens].tolist()


def _without_typed_outsides(
    tags: Sequence[str], parts: list[tuple[str, str]]
) -> list[tuple[str, str]]:
    """BioBERT's scripts write O-MISC for O, beside B-MISC and I-MISC, and conlleval accepts it."""
    outsides = {tag for tag in tags if tag[:2] in ("O-", "O_")}
    if not outsides:
        return parts
    types = {name for tag, (_, name) in zip(tags, parts, strict=True) if is_plain_tag(tag)} - {""}
    if not types and "O" not in tags:
        types = {tag[2:] for tag in outsides}
    return [
        ("O", "") if tag in outsides and tag[2:] in types else part
        for tag, part in zip(tags, parts, strict=True)
    ]


def usual_spellings(names: Column) -> dict[str, str]:
    """For each case-folded name, the way that it is written most often."""
    uses: Counter[str] = Counter()
    counts = np.bincount(names.ids, minlength=len(names.values)).tolist()
    for name, count in zip(names.values, counts, strict=True):
        uses[name] += count
    return {name.casefold(): name for name, _ in reversed(uses.most_common())}


def _split(tag: str, scheme: TagScheme | None) -> tuple[str, str]:
    """A tag's prefix, which is empty if it has none, and its type."""
    if match := _TAG.fullmatch(tag):
        return tag[0].upper().replace("M", "I"), match[2] or ""
    is_name = tag[:1].isalpha() and tag not in _PIECE_LABELS[1:] and not _CLASS.fullmatch(tag)
    return ("I" if scheme == "io" and is_name else ""), tag
