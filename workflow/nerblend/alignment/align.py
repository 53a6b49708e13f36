"""Put the entities of several files on one corpus. Nothing is cut, padded or shifted."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from nerblend.alignment.search import Letters, place
from nerblend.alignment.spelling import first_fault, mismatch, respellings
from nerblend.corpus import Corpus, Flags, Spans
from nerblend.errors import InputError
from nerblend.formats.documents import unbroken
from nerblend.formats.labelled import DEFAULTS, Labelled, Note, ReadOptions, log, report
from nerblend.formats.limits import quoted
from nerblend.formats.read import read_quietly
from nerblend.formats.source import Given, named_sources
from nerblend.formats.tags import UNTYPED, decode, respelt


def read_aligned(path: Given, reference: Labelled, options: ReadOptions = DEFAULTS) -> Spans:
    """The entities in `path`, over `reference.corpus`."""
    spans, notes = align(read_quietly(path, options.as_role("prediction")), reference, options)
    report(notes)
    return spans


def read_systems(
    arguments: Sequence[Given],
    reference: Labelled | None = None,
    options: ReadOptions = DEFAULTS,
) -> tuple[Corpus, dict[str, Spans]]:
    """Each system's entities by name, and the corpus that they lie on. See `align_systems`."""
    files = {
        name: read_quietly(path, options.as_role("prediction"))
        for name, path in named_sources(arguments).items()
    }
    return align_systems(files, reference, options)


def align_systems(
    files: dict[str, Labelled], reference: Labelled | None = None, options: ReadOptions = DEFAULTS
) -> tuple[Corpus, dict[str, Spans]]:
    """The tokens are the reference's, or else those that most systems share.

    Words and document marks that the reference lacks come from a system that has them.
    """
    reference = reference or _most_typical(list(files.values()))
    for found in files.values():
        reference = _completed(reference, found)
    outputs: dict[str, Spans] = {}
    names = list(reference.spans.types)
    for name, found in files.items():
        spans, notes = align(found, reference, options)
        report(notes)
        outputs[name] = respelt(spans, names)
        names += outputs[name].types
    return unbroken(reference.corpus, outputs.values()), outputs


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
    if len(ours) != len(theirs):
        return reference
    if other.has_words and not reference.has_words:
        _check_lengths(other, reference)
        ours = replace(ours, words=theirs.words)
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


def align(
    found: Labelled, reference: Labelled, options: ReadOptions = DEFAULTS
) -> tuple[Spans, list[Note]]:
    """The entities of `found` over `reference.corpus`, and every note on reading them."""
    spans, notes = _on_reference(found, reference, options)
    spans, wanted = typed_like(spans, reference.spans), reference.spans.types
    if spans.types and wanted and not set(spans.types) & set(wanted):
        kind = f"files that share no entity type with {reference.path or 'the reference'}"
        detail = f"{quoted(', '.join(spans.types))} against {quoted(', '.join(wanted))}"
        notes.append(Note(kind, detail, found.path))
    return spans, notes


def _on_reference(
    found: Labelled, reference: Labelled, options: ReadOptions
) -> tuple[Spans, list[Note]]:
    ours, theirs = found.corpus, reference.corpus
    notes = list(found.notes)
    if not (found.has_words and reference.has_words):
        _check_lengths(found, reference)
    elif (fault := first_fault(ours.words, theirs.words)) is None:
        notes += respellings(found, reference)
    elif ours.texts is None and theirs.texts is None:
        raise mismatch(found, fault, reference, fault)
    else:
        spans, changes = _by_characters(found, reference)
        return spans, [*found.all_notes, *changes]
    # The reference's sentences decide what a label continues, unless they are a splitter's guess.
    starts = theirs.sentence_starts
    if found.tags is None or theirs.texts or np.array_equal(ours.sentence_starts, starts):
        return found.spans, [*notes, *found.repairs]
    spans, repairs = decode(found.tags, starts, found.options, found.path, found.lines)
    return spans, [*notes, *repairs]


def typed_like(spans: Spans, model: Spans) -> Spans:
    """With types spelt as in `model`. Bare B and I labels take its type, if it has just one."""
    if spans.types == (UNTYPED,) and len(model.types) == 1:
        return replace(spans, types=model.types)
    return respelt(spans, model.types)


def _check_lengths(found: Labelled, reference: Labelled) -> None:
    """Without words to compare, sentence lengths are the only sign of a shift."""
    ours, theirs = found.corpus.sentence_starts, reference.corpus.sentence_starts
    may_break_elsewhere = found.has_words or reference.has_words
    if np.array_equal(ours, theirs) or (
        may_break_elsewhere and ours[-1] == theirs[-1] and len(ours) != len(theirs)
    ):
        return
    size = min(len(ours), len(theirs))
    number = int(np.append(ours[:size] != theirs[:size], True).argmax())
    here, there = (int(np.diff(s[number - 1 : number + 1]).sum()) for s in (ours, theirs))
    raise InputError(
        f"sentence {number} has {here:,} labels, but "
        f"{there:,} in {reference.place(theirs[number - 1])} "
        f"({ours[-1]:,} against {theirs[-1]:,} in all).\n"
        f"There are {'missing' if here < there else 'extra'} tokens; label each gold token once.",
        found.path,
        found.line(ours[number - 1]),
    )


def _by_characters(found: Labelled, reference: Labelled) -> tuple[Spans, list[Note]]:
    """Where a file gives offsets, its tokens are our own, so only the text has to agree."""
    source, target = Letters(found.corpus), Letters(reference.corpus)
    placement = place(source, target)
    if placement.lost is None and placement.covered.all():
        return placement.move(found, target)
    if placement.lost is None and reference.has_documents:
        token = int(placement.covered.argmin())
        name = reference.corpus.document_ids[reference.corpus.document_of[token]]
        raise InputError(
            f"text of document {quoted(name)} ({reference.place(token)}) is missing. "
            "Include every document, even one with no entities.",
            found.path,
            found.line(len(found.corpus)),
        )
    here, there = source.parts_from(target)
    raise mismatch(found, here, reference, there)


def locate(
    labelled: Labelled, corpus: Corpus, options: ReadOptions = DEFAULTS
) -> tuple[Flags, Spans]:
    """Which tokens of `corpus` the labelled documents cover, and their entities there.

    Documents are found by their text, in any order. Only whole sentences count as covered.
    """
    whole_text = Labelled(corpus, Spans.of([]), Path("the predictions"))
    if not (whole_text.has_words and labelled.has_words):  # only their order can match them
        return np.ones(len(corpus), bool), align(labelled, whole_text, options)[0]
    target = Letters(corpus)
    placement = place(Letters(labelled.corpus), target)
    if (token := placement.lost) is not None:
        name = labelled.corpus.document_ids[labelled.corpus.document_of[token]]
        first_words = labelled.corpus.words.take(
            np.arange(len(labelled.corpus))[token : token + 12]
        )
        opening = " ".join(first_words.strings())
        raise InputError(
            f"{'document ' + quoted(name) if labelled.has_documents else 'the sentence'}, which "
            f"starts {quoted(opening)}, matches nothing in the predictions, or is given twice.\n"
            "The labelled text must be part of the text that the systems tagged.",
            labelled.path,
            labelled.line(token),
        )
    spans, notes = placement.move(labelled, target)
    report(notes)
    whole = np.logical_and.reduceat(placement.covered, corpus.sentence_starts[:-1])
    covered = whole[corpus.sentence_of]
    if partial := np.count_nonzero(placement.covered & ~covered):
        log.warning("%s: tokens in partly labelled sentences, left out: %d", labelled.path, partial)
    return covered, spans.take(covered[spans.start] & covered[spans.end - 1])
