"""Conditional random fields of first and second order."""

import logging
import tempfile
from pathlib import Path
from typing import Self

import numpy as np

from nerblend import chain
from nerblend.archive import State
from nerblend.chain import Design, Lattice, Objective, Weights
from nerblend.chain.lattice import START
from nerblend.chain.optimise import Watcher
from nerblend.corpus import Corpus, Flags, Integers, Scheme, Spans
from nerblend.errors import InputError
from nerblend.features.extract import Columns, Extractor
from nerblend.progress import progress
from nerblend.taggers import crfsuite
from nerblend.taggers.base import CrfSettings, Tagger, scheme_for
from nerblend.taggers.confidence import confidences
from nerblend.taggers.linear import Linear, lattice_of, no_transitions
from nerblend.taggers.shares import Shares

log = logging.getLogger(__name__)
Tables = tuple[np.ndarray, np.ndarray]  # the weights and transitions of a `Linear`


class Crf(Tagger):
    settings: CrfSettings
    model: Linear

    @property
    def scheme(self) -> Scheme:
        return self.model.scheme

    def fit(
        self,
        corpus: Corpus,
        spans: Spans,
        allowed: Flags | None = None,
        columns: Columns | None = None,
        watch: Watcher | None = None,
    ) -> Self:
        """`allowed[token, label]` gives partial labels, in the scheme of `spans.types`.

        `watch(iteration, loss)` may end training by returning true.
        """
        settings = self.settings
        scheme = scheme_for(settings.scheme, spans, settings.order)
        extractor = Extractor(settings.features)
        design = extractor.fit(corpus, columns, settings.min_count)
        labels = scheme.encode(spans, len(corpus))
        starts = corpus.sentence_starts
        with progress("Training:") as update:

            def report(iteration: int, loss: float) -> bool | None:
                update(iteration, f"iteration {iteration}, loss {loss:,.1f}")
                return watch(iteration, loss) if watch else None

            if settings.order == 1 and allowed is None:
                seen, labels = np.unique(labels, return_inverse=True)
                fitted = self._train_plain(design, starts, labels, report)
                self.model = Linear.of_seen(scheme, extractor, seen, *fitted)
            elif settings.engine == "native":
                lattice, known = (
                    lattice_of(scheme, settings.order),
                    labels if allowed is None else allowed,
                )
                fitted = self.train(
                    lattice, np.arange(lattice.edges), design, starts, known, report
                )
                self.model = Linear(scheme, extractor, *fitted)
            else:
                raise InputError("partial labels need the native engine.")
        return self

    def _train_plain(
        self, design: Design, starts: Integers, labels: Integers, watch: Watcher
    ) -> Tables:
        """One objective for both engines, python-crfsuite's."""
        size = int(labels.max(initial=0)) + 1
        if self.settings.engine == "crfsuite":
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "model")
                crfsuite.write_model(path, design, starts, labels, self.settings, watch)
                return crfsuite.read_model(path, design.size, size)
        return self.train(*seen_steps(labels, starts, size), design, starts, labels, watch)

    def train(
        self,
        lattice: Lattice,
        edges: Integers,
        design: Design,
        starts: Integers,
        labels: np.ndarray,
        watch: Watcher | None,
    ) -> Tables:
        """`edges` are those that have weights; `labels` may be a mask."""
        settings = self.settings
        if settings.all_labels:
            weighed = np.ones((design.size, lattice.columns), bool)
        elif labels.ndim == 1:
            weighed = design.counts(labels, lattice.columns) > 0
        else:
            tokens, possible = np.nonzero(labels)
            weighed = design.counts(possible, lattice.columns, tokens) > 0
        weights = free_weights(weighed, lattice, edges, settings.order)
        objective = Objective(lattice, design, weights, starts, labels, settings.c2)
        best = chain.fit(
            objective, settings.tolerance, settings.max_iterations, self.threads, watch
        )
        log.info(
            "Fitted %d weights in %d iterations; loss %.1f.",
            len(weights),
            best.iterations,
            best.loss,
        )
        transitions = no_transitions(lattice.columns, settings.order)
        steps = tuple(lattice.history.T[-transitions.ndim :])
        transitions[steps] = weights.of_edges(best.point, lattice)
        return weights.of_attributes(best.point, lattice, design.size), transitions

    def predict(
        self, corpus: Corpus, allowed: Flags | None = None, columns: Columns | None = None
    ) -> Spans:
        return self._best(self.model.scores(corpus, columns), corpus, allowed)

    def predict_with_confidence(self, corpus: Corpus) -> tuple[Spans, np.ndarray]:
        if self.settings.algorithm != "lbfgs":  # the others' scores are not log probabilities
            return super().predict_with_confidence(corpus)
        scores = self.model.scores(corpus)
        found = self._best(scores, corpus)
        return found, confidences(self.model, scores, corpus, found)

    def _best(self, scores: chain.Scores, corpus: Corpus, allowed: Flags | None = None) -> Spans:
        model, starts = self.model, corpus.sentence_starts
        labels = chain.viterbi(model.lattice, model.edge_weights, scores, starts, allowed)
        return self.scheme.decode(labels, starts)

    def marginals(self, corpus: Corpus, columns: Columns | None = None) -> np.ndarray:
        """The probability of each of the scheme's labels at each token."""
        model = self.model
        scores = model.scores(corpus, columns)
        return chain.marginals(model.lattice, model.edge_weights, scores, corpus.sentence_starts)[0]

    def shares(self, corpus: Corpus) -> Shares:
        return Shares.of(self.marginals(corpus), self.scheme, corpus.sentence_starts)

    def state(self) -> State:
        return State.nest({"settings": self.settings.model_dump()}, {"model": self.model.state()})

    @classmethod
    def restore(cls, state: State) -> Self:
        tagger = cls(CrfSettings.parse(state.values["settings"]))
        tagger.model = Linear.restore(state.part("model"))
        return tagger


def seen_steps(labels: Integers, starts: Integers, size: int) -> tuple[Lattice, Integers]:
    """As in python-crfsuite, any label may follow any other, and the steps in `labels` are the
    edges that have weights."""
    lattice = Lattice.first_order(np.ones((size, size), bool))
    edges = np.unique(lattice.follow(labels, starts))
    return lattice, edges[lattice.history[edges, 1] != START]


def free_weights(weighed: Flags, lattice: Lattice, edges: Integers, order: int) -> Weights:
    """A parameter for each weighed cell and each edge; in second order, for each pair too."""
    attribute, column = np.nonzero(weighed)
    parameter = np.arange(len(edges))
    if order == 2:
        pair = np.unique(lattice.history[edges, 1:], axis=0, return_inverse=True)[1]
        edges, parameter = np.tile(edges, 2), np.append(parameter, len(edges) + pair)
    return Weights(attribute, column, np.arange(len(column)), edges, len(column) + parameter)
