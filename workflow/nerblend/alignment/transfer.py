"""Carry one file's mentions over to another file's text. Nothing is widened, cut or shifted."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from nerblend.alignment.placement import Placement, place, same_documents
from nerblend.alignment.spelling import mismatch, respelling, respellings
from nerblend.alignment.tokens import check_lengths, in_order_of, on_sentences_of, token_fault
from nerblend.corpus import Corpus, Flags, Mentions, Spans
from nerblend.errors import InputError
from nerblend.formats.labelled import Labelled, Note, log, report
from nerblend.formats.limits import quoted

_OPENING = 12  # tokens


def transfer(
    found: Labelled, reference: Labelled, any_tokens: bool = False
) -> tuple[Mentions, list[Note]]:
    """The mentions of `found` on the reference's text, and every note on reading them.

    Two files of tokens must have the same tokens, unless `any_tokens` will do, but for blank ones.
    """
    ours, theirs = found.corpus, reference.corpus
    if not (found.has_words and reference.has_words):
        found, notes = in_order_of(found, reference), []
        check_lengths(found, reference)
    elif ours.texts is not None or theirs.texts is not None:
        return _by_characters(found, reference)
    elif (fault := token_fault(ordered := in_order_of(found, reference), reference)) is None:
        found, notes = ordered, respellings(ordered, reference)
    elif len(ours) != len(theirs) and (any_tokens or _solid_tokens(ours) == _solid_tokens(theirs)):
        return _by_characters(found, reference)
    else:
        raise mismatch(ordered, fault, reference, fault)
    spans, repairs = on_sentences_of(found, reference)
    return theirs.mentions(spans), [*found.notes, *notes, *repairs]


def _solid_tokens(corpus: Corpus) -> int:
    return int(np.count_nonzero(corpus.words.map(str.strip).lengths()))


def _by_characters(found: Labelled, reference: Labelled) -> tuple[Mentions, list[Note]]:
    ours, theirs = found.corpus, reference.corpus
    if (shifts := same_documents(ours, theirs)) is not None:
        mentions = found.mentions
        shift = shifts[ours.document_at(mentions.start)]
        moved = replace(mentions, start=mentions.start + shift, end=mentions.end + shift)
        return moved.distinct(), found.mention_notes
    placement = place(ours, theirs)
    if placement.fault is not None:
        raise mismatch(found, placement.fault[0], reference, placement.fault[1])
    if placement.lost is not None:
        raise _unmatched(
            found,
            placement.lost,
            str(reference.path or "the reference"),
            "Both files must hold the same text. Correct it, or take out what only this file has.",
        )
    if not placement.covered.all():
        token = int(placement.covered.argmin())
        name = theirs.document_ids[theirs.document_of[token]]
        what = f"text of document {quoted(name)}" if reference.has_documents else "a sentence"
        raise InputError(
            f"{what} ({reference.place(token)}) is missing: {_opening(theirs, token)}.\n"
            "Include all the text of every document, even one with no entities.",
            found.path,
            found.line(len(ours)),
        )
    mentions, notes = _moved(found, placement)
    notes += [
        respelling(found, token, quoted(word), reference, quoted(other))
        for token, word, other in placement.respellings()
    ]
    return mentions, [*found.mention_notes, *notes]


def _moved(found: Labelled, placement: Placement) -> tuple[Mentions, list[Note]]:
    mentions = found.mentions
    moved = placement.move(mentions)
    lost = mentions.take(moved.start >= moved.end)
    notes = [
        Note(
            "mentions of blanks or marks that the other file lacks, left out",
            quoted(found.corpus.characters[start:end]),
            found.path,
            found.line(token),
        )
        for (start, end, _), token in zip(
            lost.triples(), found.corpus.covering(lost).start.tolist(), strict=True
        )
    ]
    return moved.take(moved.start < moved.end).distinct(), notes


def _unmatched(labelled: Labelled, document: int, where: str, advice: str) -> InputError:
    corpus = labelled.corpus
    token, name = int(corpus.document_starts[document]), corpus.document_ids[document]
    return InputError(
        f"{'document ' + quoted(name) if labelled.has_documents else 'the sentence'}, which starts "
        f"{_opening(corpus, token)}, matches nothing in {where}, or is given twice.\n{advice}",
        labelled.path,
        labelled.line(token),
    )


def _opening(corpus: Corpus, token: int) -> str:
    end = min(token + _OPENING, corpus.document_starts[corpus.document_of[token] + 1])
    return quoted(" ".join(corpus.words.take(np.arange(token, end)).strings()))


def locate(labelled: Labelled, corpus: Corpus) -> tuple[Flags, Spans]:
    """Which tokens of `corpus` the labelled documents cover, and their entities there.

    Documents may come in any order. Only whole sentences count as covered. A mention that starts
    or ends inside a token is left out, as no system proposed it; the others may overlap.
    """
    whole_text = Labelled(corpus, Spans.of([]), Path("the predictions"))
    if not (whole_text.has_words and labelled.has_words):  # only their order can match them
        return np.ones(len(corpus), bool), corpus.spans(transfer(labelled, whole_text)[0])
    placement = place(labelled.corpus, corpus, is_part=True)
    if placement.lost is not None:
        advice = "The labelled text must be part of the text that the systems tagged."
        raise _unmatched(labelled, placement.lost, "the predictions", advice)
    mentions, notes = _moved(labelled, placement)
    report(notes)
    whole = np.logical_and.reduceat(placement.covered, corpus.sentence_starts[:-1])
    covered, spans = whole[corpus.sentence_of], corpus.spans(mentions, widen=False)
    if partial := np.count_nonzero(placement.covered & ~covered):
        log.warning("%s: tokens in partly labelled sentences, left out: %d", labelled.path, partial)
    return covered, spans.take(covered[spans.start] & covered[spans.end - 1])
