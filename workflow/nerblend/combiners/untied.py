"""An ordinary CRF on python-crfsuite, with each system's label as an attribute."""

import tempfile
from itertools import pairwise
from pathlib import Path

import numpy as np
import pycrfsuite

from nerblend.combiners.base import TokenCombiner
from nerblend.corpus import Integers

C2 = 1.0
TOLERANCE = 1e-4  # the chain core stops at the same relative gain


class UntiedCrf(TokenCombiner):
    """Its `parameters` are the bytes of python-crfsuite's own model file."""

    def _learn(self, labels: Integers, gold: Integers, sentence_starts: Integers) -> None:
        trainer = pycrfsuite.Trainer("lbfgs", {"c2": C2, "delta": TOLERANCE}, verbose=False)
        items, tags = self._items(labels), gold.astype(str).tolist()
        for start, end in pairwise(sentence_starts.tolist()):
            trainer.append(items[start:end], tags[start:end])
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "model")
            trainer.train(str(path))
            self.parameters = np.fromfile(path, np.uint8)

    def _choose(self, labels: Integers, sentence_starts: Integers) -> Integers:
        model, items = self.parameters.tobytes(), self._items(labels)
        tagger = pycrfsuite.Tagger()
        with tagger.open_inmemory(model):
            tags = [
                tagger.tag(items[start:end]) for start, end in pairwise(sentence_starts.tolist())
            ]
        return np.array([int(tag) for sentence in tags for tag in sentence], np.int32)

    def _items(self, labels: Integers) -> list[list[bytes]]:
        systems, size = labels.shape[1], len(self.scheme)
        names = np.array([b"%d" % number for number in range(systems * size)], object)
        return names[labels + np.arange(systems) * size].tolist()
