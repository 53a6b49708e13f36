"""Lay one file of tokens on another, token for token."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from nerblend.alignment.pairing import Documents, Pairing, is_reordering
from nerblend.alignment.spelling import differences, first_fault, plain
from nerblend.corpus import Column, Corpus, Integers, Spans, ranges
from nerblend.errors import InputError
from nerblend.formats.labelled import Labelled, Note
from nerblend.formats.tags import decode


def in_order_of(found: Labelled, reference: Labelled) -> Labelled:
    """`found` with its documents, or else its sentences, in the order of the reference's."""
    ours, theirs = found.corpus, reference.corpus
    by_document = found.has_documents and reference.has_documents
    has_words = found.has_words and reference.has_words
    if len(ours) != len(theirs) or not (
        (by_document and is_reordering(ours.document_ids, theirs.document_ids))
        or (has_words and differences(ours.words, theirs.words)[1].any())
    ):
        return found
    starts, others = (
        c.document_starts if by_document else c.sentence_starts for c in (ours, theirs)
    )
    if len(starts) != len(others):
        return found

    def units(corpus: Corpus, bounds: Integers) -> Documents:
        ids = corpus.document_ids if by_document else ("",) * (len(bounds) - 1)
        if not has_words:  # only the ids can tell
            return Documents(ids, ("",) * len(ids))
        words = corpus.words.map(plain).strings()
        texts = [" ".join(words[a:b]) for a, b in pairwise(bounds.tolist())]
        return Documents(ids if by_document else tuple(map(str, range(len(ids)))), texts)

    pairing = Pairing(units(ours, starts), units(theirs, others))
    pairs = pairing.exact | pairing.likely
    order = np.array(sorted(pairs, key=pairs.__getitem__))
    if (np.diff(order) > 0).all() or not np.array_equal(np.diff(starts)[order], np.diff(others)):
        return found
    return _reordered(found, ranges(starts[:-1][order], starts[1:][order]))


def _reordered(found: Labelled, tokens: Integers) -> Labelled:
    old, spans, size = found.corpus, found.spans, len(tokens)
    place = np.argsort(tokens)

    def moved(starts: Integers) -> Integers:
        return np.append(np.sort(place[starts[:-1]]), size)

    def column(values: Column) -> Column:
        return Column(values.values, values.ids[tokens])

    starts = moved(old.sentence_starts)
    ids = tuple(map(str, range(1, len(starts))))
    return replace(
        found,
        corpus=Corpus(column(old.words), starts, starts, ids),
        spans=replace(spans, start=place[spans.start], end=place[spans.end - 1] + 1).distinct(),
        lines=None if found.lines is None else found.lines[tokens],
        tags=None if found.tags is None else column(found.tags),
    )


def token_fault(found: Labelled, reference: Labelled) -> int | None:
    """The token at which two files with words part ways, if they do."""
    ours, theirs = found.corpus, reference.corpus
    same_lengths = np.array_equal(ours.sentence_starts, theirs.sentence_starts)
    return first_fault(ours.words, theirs.words, same_lengths)


def on_sentences_of(found: Labelled, reference: Labelled) -> tuple[Spans, list[Note]]:
    """The reference's sentences decide what a label continues, unless a splitter guessed them."""
    starts = reference.corpus.sentence_starts
    if (
        found.tags is None
        or reference.corpus.texts
        or np.array_equal(found.corpus.sentence_starts, starts)
    ):
        return found.spans, list(found.repairs)
    return decode(found.tags, starts, found.options, found.path, found.lines)


def check_lengths(found: Labelled, reference: Labelled) -> None:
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
