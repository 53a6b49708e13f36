"""python-crfsuite with each system's label as an attribute, which `crf-untied` must equal."""

from itertools import chain, pairwise

import numpy as np
import pycrfsuite

from nerblend.combiners.patterns import label_matrix


def sentences(scheme, corpus, outputs):
    names = np.array([[f"{s}={n}" for n in range(len(scheme))] for s in range(len(outputs))], "O")
    labels = label_matrix(scheme, outputs.values(), len(corpus))
    tokens = names[np.arange(len(outputs)), labels].tolist()
    return [tokens[a:b] for a, b in pairwise(corpus.sentence_starts.tolist())]


def crfsuite_combiner(path, scheme, corpus, outputs, gold, labelled, tolerance=1e-4):
    trainer = pycrfsuite.Trainer("lbfgs", {"c2": 1.0, "delta": tolerance}, verbose=False)
    known = corpus.subset(labelled)
    items = sentences(scheme, known, {name: s.subset(labelled) for name, s in outputs.items()})
    right = scheme.encode(gold, len(corpus))[labelled].astype(str)
    for tokens, labels in zip(items, np.split(right, known.sentence_starts[1:-1]), strict=True):
        trainer.append(tokens, labels.tolist())
    trainer.train(str(path))
    tagger = pycrfsuite.Tagger()
    tagger.open(str(path))
    return tagger


def crfsuite_entities(tagger, scheme, corpus, outputs):
    labels = chain.from_iterable(map(tagger.tag, sentences(scheme, corpus, outputs)))
    return scheme.decode(np.array(list(map(int, labels))), corpus.sentence_starts)
