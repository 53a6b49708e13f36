"""The paper's conditional random field (equation 4), with weights tied across labels."""

import numpy as np

from nerblend import chain
from nerblend.combiners.base import MAX_CRF_TYPES, TokenCombiner, Weight
from nerblend.combiners.patterns import Patterns
from nerblend.corpus import Integers
from nerblend.errors import InputError

C2 = 1.0
MOST_MERGED_CELLS = 1 << 21  # a larger table of scores costs more than it saves


class TiedCrf(TokenCombiner):
    """Its parameters are each system's weight for agreeing with the label, each system's weight
    for agreeing with the label pair, and a weight for each transition."""

    @property
    def shape(self) -> tuple[int, ...]:
        if len(self.scheme.types) > MAX_CRF_TYPES:
            raise ValueError("it has too many types")
        return (2 * len(self.systems) + chain.Lattice.first_order(self.scheme.legal).edges,)

    def _learn(self, patterns: Patterns, gold: Integers) -> None:
        if len(self.scheme.types) > MAX_CRF_TYPES:
            raise InputError(f"`{self.method}` takes up to {MAX_CRF_TYPES} types; use `span`.")
        lattice, design, weights = self._model(patterns)
        objective = chain.Objective(lattice, design, weights, patterns.sentence_starts, gold, C2)
        self.parameters = chain.fit(objective).point.astype(float)

    def _choose(self, patterns: Patterns) -> Integers:
        lattice, design, weights = self._model(patterns)
        scores = design.scores(weights.of_attributes(self.parameters, lattice, design.size))
        transitions = weights.of_edges(self.parameters, lattice)
        return chain.viterbi(lattice, transitions, scores, patterns.sentence_starts)

    def _model(self, patterns: Patterns) -> tuple[chain.Lattice, chain.Design, chain.Weights]:
        """A design row for each label pair that a system uses, with two attributes: that the
        system has the pair, and that it has the pair's second label. Only those pairs need a
        score column of their own."""
        plain = chain.Lattice.first_order(self.scheme.legal)
        previous, labels, step_of = patterns.steps
        systems, size, edges = labels.shape[1], len(self.scheme), np.arange(plain.edges)
        edge_of = np.zeros((size + 1, size), np.int32)  # the last row is the sentence's start
        edge_of[plain.history[:, 1], plain.history[:, 2]] = edges
        pairs = edge_of[previous, labels] + np.arange(systems) * len(edges)
        used = np.bincount(pairs.ravel("K")) > 0
        system, edge = np.divmod(np.flatnonzero(used), len(edges))
        used_edges, column = np.unique(edge, return_inverse=True)
        lattice = chain.Lattice.pairwise(self.scheme.legal, used_edges)
        rows, columns = np.arange(len(edge)), np.arange(lattice.columns)
        label_attribute = len(rows) + np.arange(systems * size).reshape(systems, size)
        design = chain.Design(
            (np.cumsum(used, dtype=np.int32) - 1)[pairs],
            np.arange(len(rows) + 1) * 2,
            np.column_stack([rows, label_attribute[system, plain.history[edge, 2]]]).ravel(),
            len(rows) + label_attribute.size,
        )
        weights = chain.Weights(
            attribute=np.append(rows, label_attribute[:, lattice.column_label]),
            column=np.append(column, np.tile(columns, systems)),
            cell_parameter=np.append(systems + system, np.repeat(np.arange(systems), len(columns))),
            edge=edges,
            edge_parameter=2 * systems + edge_of[lattice.history[:, 1], lattice.history[:, 2]],
        )
        if len(labels) * lattice.columns <= MOST_MERGED_CELLS:
            design = design.merged()
        return lattice, design.repeated(step_of), weights

    def weights(self) -> list[Weight]:
        names = [(system, category) for category in ("all", "pair") for system in self.systems]
        values = self.parameters[: len(names)].tolist()
        return [(*name, value) for name, value in zip(names, values, strict=True)]
