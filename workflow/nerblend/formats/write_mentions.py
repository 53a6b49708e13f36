"""Write mentions as exactly as a format allows: they may nest, and need not fit the tokens."""

from pathlib import Path

import numpy as np

from nerblend.corpus import Corpus, Mentions
from nerblend.formats.documents import to_documents, unbroken
from nerblend.formats.labelled import Format, log
from nerblend.formats.write import OFFSET_FORMATS, format_of, write, write_documents


def write_mentions(
    path: Path,
    corpus: Corpus,
    mentions: Mentions,
    confidence: np.ndarray | None = None,
    form: Format | None = None,
) -> None:
    """In a format of tokens, our own tokens are cut to fit, and a file's are kept as they are."""
    form = form or format_of(path)
    if confidence is not None and np.isnan(confidence).any():
        log.warning("This tagger gives no confidences.")
        confidence = None
    if form not in OFFSET_FORMATS and corpus.texts is not None:
        corpus = corpus.cut(np.concatenate([mentions.start, mentions.end]))
    spans = corpus.covering(mentions)
    kept = np.flatnonzero(spans.start < spans.end)
    kept = kept[spans.take(kept).largest((mentions.end - mentions.start)[kept])]
    spans = spans.take(kept)
    changed = len(mentions) - np.count_nonzero(mentions.found_in(corpus.mentions(spans)))
    crosses = (corpus.sentence_of[spans.start] != corpus.sentence_of[spans.end - 1]).any()
    if (changed or crosses) and form in OFFSET_FORMATS:
        sure = None if confidence is None else confidence.round(4).tolist()
        write_documents(path, to_documents(corpus, mentions, sure), form)
        return
    if changed:
        log.warning(
            "%s: one label a token cannot hold %s of the entities, which nest or lie inside a "
            "token; they are left out or widened. A .jsonl file keeps them as they are.",
            path,
            f"{changed:,}",
        )
    sure_of_kept = None if confidence is None else confidence[kept]
    write(path, unbroken(corpus, [spans]) if crosses else corpus, spans, sure_of_kept, form, True)
