"""A fitted linear chain model over extracted features: what the CRFs, MEMM and SVM store."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nerblend.archive import State
from nerblend.chain import Lattice, Scores
from nerblend.corpus import Corpus, Integers, Scheme
from nerblend.features.extract import Columns, Extractor
from nerblend.taggers.base import stored_scheme

NEVER = -300.0  # the weight of a step to a label that training never saw
LARGEST = 1e5


def lattice_of(scheme: Scheme, order: int) -> Lattice:
    return (Lattice.first_order if order == 1 else Lattice.second_order)(scheme.legal)


@dataclass(frozen=True, eq=False)
class Linear:
    """`weights[attribute, label]`, and `transitions` indexed like `Lattice.history`.

    `transitions` has an axis for each label of a step: two for first order, three for second.
    The last place on each earlier axis is the start of the sentence.
    """

    scheme: Scheme
    extractor: Extractor
    weights: np.ndarray
    transitions: np.ndarray

    @classmethod
    def of_seen(
        cls,
        scheme: Scheme,
        extractor: Extractor,
        seen: Integers,
        weights: np.ndarray,
        transitions: np.ndarray,
    ) -> "Linear":
        """From a first-order model that knows only the labels `seen`."""
        model = cls(
            scheme,
            extractor,
            np.zeros((len(weights), len(scheme)), np.float32),
            no_transitions(len(scheme)) + NEVER,
        )
        model.weights[:, seen] = weights
        model.transitions[:, seen] = 0
        model.transitions[np.ix_(np.append(seen, -1), seen)] = transitions
        return model

    @cached_property
    def lattice(self) -> Lattice:
        return lattice_of(self.scheme, self.transitions.ndim - 1)

    @cached_property
    def edge_weights(self) -> np.ndarray:
        return self.transitions[tuple(self.lattice.history.T[-self.transitions.ndim :])]

    def scores(self, corpus: Corpus, columns: Columns | None = None) -> Scores:
        return self.extractor.transform(corpus, columns).scores(self.weights)

    def state(self) -> State:
        cells = np.flatnonzero(self.weights)
        arrays = {
            "cells": cells,
            "weights": self.weights.ravel()[cells],
            "transitions": self.transitions,
        }
        values = {"scheme": self.scheme.name, "types": self.scheme.types}
        return State.nest({}, {"chain": State(values, arrays), "extractor": self.extractor.state()})

    @classmethod
    def restore(cls, state: State) -> "Linear":
        chain, extractor = state.part("chain"), Extractor.restore(state.part("extractor"))
        order = 2 if chain.arrays["transitions"].ndim == 3 else 1
        scheme = stored_scheme(chain.values["scheme"], chain, order)
        transitions = chain.numbers("transitions", *[len(scheme) + 1] * order, len(scheme))
        attributes = sum(map(len, extractor.codes))
        state.reserve(4 * attributes * len(scheme))
        weights = np.zeros((attributes, len(scheme)), np.float32)
        cells = chain.indices("cells", weights.size, None)
        weights.ravel()[cells] = chain.numbers("weights", len(cells))
        if max(abs(chain.arrays["weights"]).max(initial=0), abs(transitions).max()) > LARGEST:
            raise ValueError("its weights are larger than training can make them")
        return cls(scheme, extractor, weights, transitions)


def no_transitions(labels: int, order: int = 1) -> np.ndarray:
    return np.zeros((labels + 1,) * order + (labels,), np.float32)
