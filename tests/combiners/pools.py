"""Simulated corpora, and systems that get a given share of their entities wrong."""

import numpy as np

from nerblend.corpus import Corpus, Spans

TYPES = ("person", "place", "work-of-art")


def simulated_corpus(documents=40, seed=0):
    """Four sentences a document, each with three entities of one to three words."""
    random = np.random.default_rng(seed)
    texts, entities, length = [], [], 0
    for _ in range(documents):
        texts.append([])
        for _ in range(4):
            words = []
            for kind in random.choice(TYPES, 3, p=[0.5, 0.35, 0.15]).tolist():
                words += [f"w{n}" for n in random.integers(60, size=random.integers(3, 6))]
                name = [
                    f"{kind.title()}{n}" for n in random.integers(300, size=random.integers(1, 4))
                ]
                entities.append((length + len(words), length + len(words) + len(name), kind))
                words += name
            texts[-1].append([*words, "."])
            length += len(words) + 1
    return Corpus.of(texts), Spans.of(entities)


def simulated_system(gold, error, seed):
    """Errors are independent, and equally often missed, too long, mistyped or misplaced."""
    random = np.random.default_rng([seed, 1])
    fault = np.where(random.random(len(gold)) < error, random.integers(4, size=len(gold)), -1)
    start = gold.start - (fault == 1) - 3 * (fault == 3)
    end = np.where(fault == 3, start + 1, gold.end)
    kind = (gold.type + (fault == 2) * random.integers(1, 3, len(gold))) % len(gold.types)
    return Spans(start, end, kind, gold.types).take(fault != 0)


def simulated_pool(gold, errors):
    return {f"s{i}": simulated_system(gold, error, i) for i, error in enumerate(errors)}


def first_documents(corpus, number):
    return corpus.document_of < number
