"""Put the gold and several systems' mentions on one text."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from nerblend.alignment.spelling import first_fault
from nerblend.alignment.tokens import check_lengths, in_order_of
from nerblend.alignment.transfer import transfer
from nerblend.alignment.type_names import type_difference, typed_like
from nerblend.corpus import Corpus, Mentions, Spans
from nerblend.formats.documents import unbroken
from nerblend.formats.labelled import DEFAULTS, Labelled, Note, ReadOptions, log, report
from nerblend.formats.limits import quoted
from nerblend.formats.read import read_all, read_pair, read_quietly
from nerblend.formats.source import Given, Source, named_sources, stem
from nerblend.formats.tags import UNTYPED, respelt


@dataclass(frozen=True, eq=False)
class Aligned:
    """The `gold` and what each system `found`, in characters of `text`. These are scored.

    Combiners get `corpus`, `outputs` and `gold_spans`. The gold has no say in those tokens or
    sentences, unless its file gives them.
    """

    text: Corpus
    gold: Mentions
    found: Mapping[str, Mentions]
    alternatives: Mentions | None = None  # other boundaries that the gold accepts

    @classmethod
    def of(cls, corpus: Corpus, gold: Spans, outputs: Mapping[str, Spans]) -> "Aligned":
        """From spans that lie on one corpus's tokens already."""
        found = {name: corpus.mentions(spans) for name, spans in outputs.items()}
        return cls(corpus, corpus.mentions(gold), found)

    def map(self, change: Callable[[Mentions], Mentions]) -> "Aligned":
        found = {name: change(mentions) for name, mentions in self.found.items()}
        alternatives = None if self.alternatives is None else change(self.alternatives)
        return Aligned(self.text, change(self.gold), found, alternatives)

    def by_sentence(self) -> "Aligned":
        """With each sentence as a document, numbered from 1."""
        old = self.corpus
        starts = np.append(0, old.edges[old.sentence_starts[1:-1], 0])
        texts = tuple(old.characters[a:b] for a, b in pairwise([*starts.tolist(), -1]))
        ids = tuple(map(str, range(1, len(texts) + 1)))
        offsets = old.edges - starts[old.sentence_of, None]

        def moved(mentions: Mentions) -> Mentions:  # by the separators that now come before
            start = mentions.start + np.searchsorted(starts[1:], mentions.start, "right")
            end = mentions.end + np.searchsorted(starts[1:], mentions.end)
            return replace(mentions, start=start, end=end)

        text = Corpus(old.words, old.sentence_starts, old.sentence_starts, ids, texts, offsets)
        return replace(self.map(moved), text=text)

    @cached_property
    def corpus(self) -> Corpus:
        """The same characters, with tokens cut wherever a system's mention starts or ends."""
        edges = [edge for found in self.found.values() for edge in (found.start, found.end)]
        cut = self.text.cut(np.concatenate(edges)) if edges else self.text
        return unbroken(cut, map(cut.spans, self.found.values()))

    @cached_property
    def outputs(self) -> dict[str, Spans]:
        """Every proposal of each system, so one system's spans may overlap."""
        return {name: self.corpus.spans(found) for name, found in self.found.items()}

    @cached_property
    def gold_spans(self) -> Spans:
        """The gold mentions that fit the tokens. No system proposed any of the others."""
        return self.corpus.spans(self.gold, widen=False)


def read_aligned(
    gold: Given,
    systems: Sequence[Given],
    options: ReadOptions = DEFAULTS,
    alternatives: Given | None = None,
) -> Aligned:
    """Read the gold and each system's `[NAME=]PATH`. Oddities are logged as warnings.

    With no `systems`, the gold's file holds a system's labels too.
    """
    if systems:
        reference = read_quietly(gold, options.as_role("gold"))
        files = read_predictions(systems, options, reference)
    else:
        reference, found = read_pair(gold, options)
        files = {stem(Source.of(gold).path): found}
    return align_all(files, reference, read_alternatives(alternatives, options, reference))


def read_alternatives(
    source: Given | None, options: ReadOptions, gold: Labelled
) -> Labelled | None:
    return None if source is None else read_quietly(source, options.as_role("gold"), gold)


def read_predictions(
    systems: Sequence[Given], options: ReadOptions = DEFAULTS, gold: Labelled | None = None
) -> dict[str, Labelled]:
    return read_all(named_sources(systems), options, gold)


def read_systems(
    systems: Sequence[Given], gold: Labelled | None = None, options: ReadOptions = DEFAULTS
) -> tuple[Corpus, dict[str, Spans]]:
    """What a combiner needs: `Aligned.corpus` and `Aligned.outputs`."""
    aligned = align_all(read_predictions(systems, options, gold), gold)
    return aligned.corpus, aligned.outputs


def align_all(
    files: Mapping[str, Labelled],
    gold: Labelled | None = None,
    alternatives: Labelled | None = None,
) -> Aligned:
    """The text is the gold's, or else the one whose tokens most systems share.

    Words and document marks that it lacks come from a system that has them. All the files'
    oddities are logged as warnings.
    """
    if gold is not None:
        report(gold.mention_notes)
        if absent := sorted({*(gold.options.types or ())} - {*gold.spans.types}):
            names = " or ".join(map(quoted, absent))
            log.warning("%s: no entity has the type %s.", gold.path, names)
    reference = gold or _most_typical(list(files.values()))
    for file in files.values():
        reference = _completed(reference, file)
    found: dict[str, Mentions] = {}
    spellings = list(reference.spans.types)
    for name, file in files.items():
        mentions, notes = transfer(file, reference, any_tokens=gold is None)
        report(notes)
        found[name] = respelt(typed_like(mentions, reference.spans), spellings)
        spellings += found[name].types
    _warn_of_types(files, found, gold)
    text = reference.blind or reference.corpus
    aligned = Aligned(text, Mentions.of([]) if gold is None else reference.mentions, found)
    if alternatives is None:
        return aligned
    mentions, notes = transfer(alternatives, reference)
    report(notes)
    return replace(aligned, alternatives=typed_like(mentions, reference.spans))


def check_against(file: Labelled, gold: Labelled) -> list[Note]:
    """Every note on reading `file` as a prediction for `gold`."""
    mentions, notes = transfer(file, gold)
    types, wanted = typed_like(mentions, gold.spans).types, gold.spans.types
    if {*types} - {*wanted} and (difference := type_difference(types, wanted, str(gold.path))):
        notes.append(Note(difference, "", file.path))
    return notes


def _warn_of_types(
    files: Mapping[str, Labelled], found: Mapping[str, Mentions], gold: Labelled | None
) -> None:
    """Without gold types, it is enough to warn of each system that has a type to itself."""
    uses = Counter(name for mentions in found.values() for name in mentions.types)
    for system, mentions in found.items():
        if gold is not None and gold.spans.types:
            difference = type_difference(mentions.types, gold.spans.types, str(gold.path))
        elif any(uses[name] == 1 for name in mentions.types):
            others = uses - Counter(mentions.types)
            difference = type_difference(mentions.types, others, "the other systems")
        else:
            continue
        if difference:
            log.warning("%s: %s", files[system].path, difference)


def _most_typical(files: list[Labelled]) -> Labelled:
    def keys(file: Labelled) -> tuple[int, bytes]:
        return hash(file.corpus.words.values), file.corpus.sentence_starts.tobytes()

    shared = Counter(key for file in files for key in (len(file.corpus), *keys(file)))
    return max(
        files,
        key=lambda file: (
            file.has_words,
            file.spans.types != (UNTYPED,),
            shared[len(file.corpus)],
            sum(shared[key] for key in keys(file)),
        ),
    )


def _completed(reference: Labelled, other: Labelled) -> Labelled:
    ours, theirs = reference.corpus, other.corpus
    if len(ours) != len(theirs) or reference.exact is not None:
        return reference
    if other.has_words and not reference.has_words:
        ordered = in_order_of(other, reference)
        check_lengths(ordered, reference)
        ours = replace(ours, words=ordered.corpus.words)
        reference = replace(reference, corpus=ours)
    if (
        other.has_documents
        and not reference.has_documents
        and np.isin(theirs.document_starts, ours.sentence_starts).all()
        and not (other.has_words and first_fault(theirs.words, ours.words) is not None)
    ):
        starts, ids = theirs.document_starts, theirs.document_ids
        ours = replace(ours, document_starts=starts, document_ids=ids)
        reference = replace(reference, corpus=ours, has_documents=True)
    return reference
