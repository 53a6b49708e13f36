import itertools
import math
from collections import Counter, defaultdict

import numpy as np
import pytest

from nerblend.corpus import Corpus, Scheme
from nerblend.taggers import hmm


def steps(words, tags):
    padded = ["<s>", "<s>", *words]
    for t, tag in enumerate(tags):
        yield padded[t], padded[t + 1], words[t], min(tags[t - 1], 1) if t else 0, tag


class PlainHmm:
    """The model written out with dictionaries, for one type: 0 is O, 1 is I and 2 is B."""

    def __init__(self, sentences, tags):
        self.words = Counter(itertools.chain(*sentences))
        self.counts = defaultdict(Counter)
        classed = [[w if self.words[w] >= 8 else hmm._word_class(w) for w in s] for s in sentences]
        for sentence, labels in zip(sentences + classed, tags * 2, strict=True):
            for w2, w1, w, s, t in steps(sentence, labels):
                for context in [("tag", s), ("tag", s, w1), ("tag", s, w1, w2)]:
                    self.counts[context][t] += 1
                for context in [("word", t), ("word", t, s), ("word", t, s, w1)]:
                    self.counts[context][w] += 1

    def smoothed(self, outcome, context, shortest, share):
        for size in range(shortest, len(context) + 1):
            if counts := self.counts[context[:size]]:
                weight = counts.total() / (counts.total() + 4 * len(counts))
                share = weight * counts[outcome] / counts.total() + (1 - weight) * share
        return share

    def log_probability(self, words, tags):
        total = 0
        for w2, w1, w, s, t in steps(
            [w if w in self.words else hmm._word_class(w) for w in words], tags
        ):
            if (s, t) == (0, 1):
                return -math.inf
            base = (self.counts["tag", s][t] + 1) / (self.counts["tag", s].total() + 2 + s)
            total += math.log(self.smoothed(t, ("tag", s, w1, w2), 3, base))
            total += math.log(self.smoothed(w, ("word", t, s, w1), 2, 1e-6))
        return total


def test_the_best_path_equals_a_plain_model_searched_by_brute_force(monkeypatch):
    monkeypatch.setattr(hmm, "BLOCK", 70)
    random, scheme = np.random.default_rng(0), Scheme("iob2", ("gene",))
    words = ["the"] * 8 + ["of"] * 4 + ["p53", "IL-2", "Ras", "binds", "kinase", "3"]
    train = random.choice(words, (20, 4)).tolist()
    test = random.choice([*words[6:], "p21", "Myc", "%"], (40, 4)).tolist()
    corpus = Corpus.of([train])
    spans = scheme.decode(random.integers(0, 3, len(corpus)), corpus.sentence_starts)
    plain = PlainHmm(train, scheme.encode(spans, len(corpus)).reshape(-1, 4).tolist())
    found = hmm.Hmm(hmm.HmmSettings()).fit(corpus, spans).predict(Corpus.of([test]))
    assert len(found) > 10
    for sentence, tags in zip(test, scheme.encode(found, 160).reshape(-1, 4).tolist(), strict=True):
        best = max(
            plain.log_probability(sentence, p) for p in itertools.product(range(3), repeat=4)
        )
        assert plain.log_probability(sentence, tags) == pytest.approx(best)
