"""The column in which a frame of tokens keeps the mentions that its tags cannot express."""

import json
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from nerblend.corpus import Column, Corpus
from nerblend.formats.documents import Collection, Document, Mention, to_labelled
from nerblend.formats.labelled import Labelled
from nerblend.formats.tags import iob2_tags

COLUMN = "mentions"


def with_exact_mentions(frame: pd.DataFrame, labelled: Labelled) -> pd.DataFrame:
    """If any mention is nested or cuts a token, list each one, as JSON, at its first token."""
    corpus, mentions = labelled.corpus, labelled.mentions
    if sorted(mentions.triples()) == sorted(corpus.mentions(labelled.spans).triples()):
        return frame
    document = corpus.document_at(mentions.start)
    tokens = np.minimum(corpus.covering(mentions).start, corpus.document_starts[document + 1] - 1)
    origins = corpus.origins[document]
    local = replace(mentions, start=mentions.start - origins, end=mentions.end - origins)
    listed: dict[int, list[tuple[int, int, str]]] = {}
    for token, triple in zip(tokens.tolist(), local.triples(), strict=True):
        listed.setdefault(token, []).append(triple)
    cells = [json.dumps(listed[i]) if i in listed else "" for i in range(len(corpus))]
    frame.insert(len(frame.columns) - 1, COLUMN, cells)
    return frame


def exact_mentions(frame: pd.DataFrame, corpus: Corpus, tags: Column) -> Collection | None:
    """What `with_exact_mentions` kept, unless the frame's tokens or tags were edited since."""
    if not {COLUMN, "start", "end"} <= set(frame.columns):
        return None
    try:
        offsets = frame[["start", "end"]].to_numpy(np.int64)
        cells = frame[COLUMN].fillna("").tolist()
        listed = [
            [Mention(int(a), int(b), str(t)) for a, b, t in json.loads(c or "[]")] for c in cells
        ]
    except (TypeError, ValueError):  # the user's own columns of these names
        return None
    words, documents = corpus.words.strings(), []
    bounds = pairwise(corpus.document_starts.tolist())
    for name, (first, last) in zip(corpus.document_ids, bounds, strict=True):
        start, end = offsets[first:last].T
        gaps = start - np.append(0, end[:-1])
        if (gaps < 0).any() or (end - start).tolist() != list(map(len, words[first:last])):
            return None
        text = "".join(" " * gap + word for gap, word in zip(gaps, words[first:last], strict=True))
        mentions = tuple(mention for cell in listed[first:last] for mention in cell)
        documents.append(Document(name, text.ljust(max([0, *(m.end for m in mentions)])), mentions))
    corpus = replace(corpus, texts=tuple(d.text for d in documents), offsets=offsets)
    spans = to_labelled(documents, corpus=corpus).spans
    is_unedited = iob2_tags(spans, len(corpus)).strings() == tags.strings()
    return Collection(documents, corpus=corpus) if is_unedited else None
