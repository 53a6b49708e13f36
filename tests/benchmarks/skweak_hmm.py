"""skweak's HMM with its default settings, as a function and as `skweak_hmm.py PRED... OUTPUT`."""

import contextlib
import io
import sys
from itertools import pairwise
from pathlib import Path

import numpy as np

from nerblend.corpus import Spans, shared_types


def aggregate(corpus, outputs):
    from skweak.generative import HMM
    from spacy.tokens import Doc, Span
    from spacy.vocab import Vocab

    # skweak takes a hyphen in a label for the end of its B or I prefix.
    types = shared_types(outputs.values())
    flat = [found.flat().with_types(types) for found in outputs.values()]
    vocabulary, words, docs = Vocab(), corpus.words.strings(), []
    for start, end in pairwise(corpus.document_starts.tolist()):
        doc = Doc(vocabulary, words=words[start:end])
        for system, found in enumerate(flat):
            own = found.take(np.arange(*np.searchsorted(found.start, [start, end])))
            rows = np.array([own.start - start, own.end - start, own.type]).T.tolist()
            doc.spans[f"s{system}"] = [Span(doc, a, b, f"T{kind}") for a, b, kind in rows]
        docs.append(doc)
    hmm = HMM("hmm", [f"T{kind}" for kind in range(len(types))])
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        docs = hmm.fit_and_aggregate(docs)
    return Spans.of(
        (start + span.start, start + span.end, types[int(span.label_[1:])])
        for start, doc in zip(corpus.document_starts.tolist(), docs, strict=False)
        for span in doc.spans["hmm"]
    )


if __name__ == "__main__":
    from nerblend.alignment.align import read_systems
    from nerblend.formats.write import write

    corpus, outputs = read_systems(sys.argv[1:-1])
    write(Path(sys.argv[-1]), corpus, aggregate(corpus, outputs))
