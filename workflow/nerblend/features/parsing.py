"""Dependency parses of the project's own tokens, from spaCy or from parses made earlier."""

from dataclasses import replace
from typing import Any

import numpy as np

from nerblend.corpus import Column, Corpus, Syntax, ranges
from nerblend.errors import InputError
from nerblend.progress import progress

BATCH_SENTENCES = 64


def shard(corpus: Corpus, number: int, count: int) -> Corpus:
    """Part `number`, from 1, of `count` parts of about equal size, each of whole sentences."""
    sentences = len(corpus.sentence_starts) - 1
    if not 1 <= number <= count <= sentences:
        raise InputError(
            f"there is no shard {number} of {count} in {sentences:,} sentences; "
            "count shards from 1, and ask for no more shards than sentences."
        )
    return corpus.subset(corpus.sentence_of.astype(np.int64) * count // sentences == number - 1)


def parse(corpus: Corpus, model: str) -> Corpus:
    """`corpus` with a parse by a spaCy model, which is a folder or an installed package.

    The parser is given the words alone and may not split a sentence, so a sentence's parse does
    not depend on the file format that it came from.
    """
    from spacy.tokens import Doc

    pipeline = _load(model)
    sentences = corpus.sentences()
    docs = (
        Doc(pipeline.vocab, words, sent_starts=[i == 0 for i in range(len(words))])
        for words in sentences
    )
    rows: list[tuple[str, str, str, int]] = []
    with progress("Parsing", len(corpus)) as update:
        for doc in pipeline.pipe(docs, batch_size=BATCH_SENTENCES):
            rows += [(t.lemma_ or t.text, t.tag_ or t.pos_, t.dep_, t.head.i - t.i) for t in doc]
            update(len(rows), "")
    lemma, pos, relation, head = zip(*rows, strict=True)
    syntax = Syntax(Column.of(lemma), Column.of(pos), Column.of(relation), np.array(head))
    return replace(corpus, syntax=syntax)


def _load(model: str) -> Any:
    import spacy

    try:
        pipeline = spacy.load(model, exclude=["ner", "senter"])
    except (OSError, ValueError) as error:
        raise InputError(
            f"not a spaCy model that can be loaded ({error}) "
            "Name a model's folder or installed package, or give parses as CoNLL-U.",
            model,
        ) from error
    if not any("token.dep" in pipeline.get_pipe_meta(n).assigns for n in pipeline.pipe_names):
        raise InputError("this spaCy model has no dependency parser; choose another.", model)
    return pipeline


def look_up(corpus: Corpus, parsed: Corpus) -> Corpus:
    """`corpus` with each sentence's parse taken from the same words in `parsed`."""
    assert parsed.syntax is not None
    start_of = dict(zip(map(tuple, parsed.sentences()), parsed.sentence_starts, strict=False))
    starts = np.array([start_of.get(tuple(words), -1) for words in corpus.sentences()])
    if (starts < 0).any():
        sentence = (starts < 0).argmax()
        first, end = corpus.sentence_starts[sentence : sentence + 2]
        raise InputError(
            f"the parses lack {(starts < 0).sum():,} of {len(starts):,} sentences, the first in "
            f"document {corpus.document_ids[corpus.document_of[first]]}: "
            f'"{" ".join(corpus.words.strings()[first:end])}". '
            "Parse the same tokens and sentences, as `nerblend convert` writes them."
        )
    tokens: Any = ranges(starts, starts + np.diff(corpus.sentence_starts))
    return replace(corpus, syntax=parsed.syntax.take(tokens))
