"""An ordinary CRF, python-crfsuite's, with each system's label as an attribute."""

import numpy as np

from nerblend import chain
from nerblend.archive import State
from nerblend.combiners.base import TokenCombiner
from nerblend.combiners.patterns import Patterns
from nerblend.corpus import Integers
from nerblend.taggers.crf import free_weights, seen_steps
from nerblend.taggers.linear import NEVER

C2 = 1.0
_FEATURE = np.dtype([("is_step", "<u4"), ("source", "<u4"), ("label", "<u4"), ("weight", "<f8")])


class UntiedCrf(TokenCombiner):
    """`parameters[row, label]` has a row for each label of each system, then for each label of
    the token before, and last one that rules out the labels that training never saw."""

    @property
    def shape(self) -> tuple[int, ...]:
        return (len(self.systems) + 1) * len(self.scheme) + 1, len(self.scheme)

    def _learn(self, patterns: Patterns, gold: Integers) -> None:
        size, (seen, labels) = len(self.scheme), np.unique(gold, return_inverse=True)
        attributes = len(self.systems) * size
        rows = self._rows(patterns.labels)
        design = chain.Design(rows, np.arange(attributes + 1), np.arange(attributes), attributes)
        design = design.merged().repeated(patterns.of)
        lattice, edges = seen_steps(labels, patterns.sentence_starts, len(seen))
        weights = free_weights(design.counts(labels, len(seen)) > 0, lattice, edges, 1)
        objective = chain.Objective(lattice, design, weights, patterns.sentence_starts, labels, C2)
        best = chain.fit(objective).point
        previous, label = seen[lattice.history[edges, 1:]].T
        self.parameters = np.zeros(self.shape)
        self.parameters[:attributes, seen] = weights.of_attributes(best, lattice, attributes)
        self.parameters[attributes + previous, label] = weights.of_edges(best, lattice)[edges]
        self.parameters[-1] = NEVER
        self.parameters[-1, seen] = 0

    def _choose(self, patterns: Patterns) -> Integers:
        size = len(self.scheme)
        table = self.parameters.astype(np.float32)
        table[:size] += table[-1]
        lattice = chain.Lattice.first_order(np.ones((size, size), bool))
        steps = np.vstack([table[-size - 1 : -1], np.zeros(size)])  # the start comes last
        by_pattern = np.zeros((len(patterns.labels), size))
        for rows in self._rows(patterns.labels).T:
            by_pattern += table[rows]
        scores, starts = chain.Scores(by_pattern, patterns.of[:, None]), patterns.sentence_starts
        return chain.viterbi(lattice, steps[tuple(lattice.history.T[-2:])], scores, starts)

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
