"""An ordinary CRF, trained by python-crfsuite, with each system's label as an attribute."""

import tempfile
from itertools import pairwise
from pathlib import Path

import numpy as np
import pycrfsuite

from nerblend import chain
from nerblend.archive import State
from nerblend.combiners.base import TokenCombiner
from nerblend.corpus import Integers
from nerblend.taggers.linear import NEVER

C2 = 1.0
TOLERANCE = 1e-4  # the chain core stops at the same relative gain
_FEATURE = np.dtype([("is_step", "<u4"), ("source", "<u4"), ("label", "<u4"), ("weight", "<f8")])


class UntiedCrf(TokenCombiner):
    """`parameters[row, label]` has a row for each label of each system, then for each label of
    the token before, and last one that rules out the labels that training never saw."""

    @property
    def shape(self) -> tuple[int, ...]:
        return (len(self.systems) + 1) * len(self.scheme) + 1, len(self.scheme)

    def _learn(self, labels: Integers, gold: Integers, sentence_starts: Integers) -> None:
        trainer = pycrfsuite.Trainer("lbfgs", {"c2": C2, "delta": TOLERANCE}, verbose=False)
        names = np.array([b"%d" % number for number in range(self.shape[0])], object)
        items, tags = names[self._rows(labels)].tolist(), gold.astype(str).tolist()
        for start, end in pairwise(sentence_starts.tolist()):
            trainer.append(items[start:end], tags[start:end])
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "model")
            trainer.train(str(path))
            self.parameters = self._from_crfsuite(path.read_bytes())

    def _choose(self, labels: Integers, sentence_starts: Integers) -> Integers:
        size = len(self.scheme)
        table = self.parameters.astype(np.float32)
        table[:size] += table[-1]
        lattice = chain.Lattice.first_order(np.ones((size, size), bool))
        steps = np.vstack([table[-size - 1 : -1], np.zeros(size)])  # the start comes last
        scores = chain.Scores(table, self._rows(labels).astype(np.int32, order="C"))
        return chain.viterbi(lattice, steps[tuple(lattice.history.T[-2:])], scores, sentence_starts)

    def _rows(self, labels: Integers) -> Integers:
        return labels + np.arange(labels.shape[1]) * len(self.scheme)

    def _stored_parameters(self, state: State) -> np.ndarray:
        if state.format >= 2:
            return super()._stored_parameters(state)
        state.reserve(8 * self.shape[0] * self.shape[1])
        return self._from_crfsuite(state.numbers("parameters", None, kinds="u").tobytes())

    def _from_crfsuite(self, model: bytes) -> np.ndarray:
        """The weights in python-crfsuite's file. Its own reader crashes on a damaged one."""

        def numbers(place: int, count: int) -> list[int]:
            return np.frombuffer(model, "<u4", count, place).tolist()

        def names(table: int) -> Integers:
            count, index = numbers(table + 16, 2)
            starts = (table + record + 8 for record in numbers(table + index, count))
            return np.array([int(model[a : model.index(0, a)]) for a in starts], np.int64)

        features_at, labels_at, attributes_at = numbers(28, 3)
        count = numbers(features_at + 8, 1)[0]
        features = np.frombuffer(model, _FEATURE, count, features_at + 12)
        if not np.isfinite(features["weight"]).all():
            raise ValueError("its weights hold NaN or infinity")
        labels, attributes = names(labels_at), names(attributes_at)
        rows = np.append(attributes, len(self.systems) * len(self.scheme) + labels)
        source = features["source"] + features["is_step"] * len(attributes)
        table = np.zeros(self.shape)
        table[rows[source], labels[features["label"]]] = features["weight"]
        table[-1] = NEVER
        table[-1, labels] = 0
        return table
