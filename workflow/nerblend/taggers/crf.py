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
from nerblend.features.extract import Columns, Extractor
from nerblend.progress import progress
from nerblend.taggers import crfsuite
from nerblend.taggers.base import CrfSettings
from nerblend.taggers.linear import Linear, lattice_of, no_transitions

log = logging.getLogger(__name__)


class Crf:
    model: Linear

    def __init__(self, settings: CrfSettings, threads: int = 1) -> None:
        self.settings, self.threads = settings, threads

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
        settings, scheme = self.settings, Scheme(self.settings.scheme, spans.types)
        extractor = Extractor(settings.features)
        design = extractor.fit(corpus, columns, settings.min_count)
        labels = scheme.encode(spans, len(corpus))
        with progress("Training:") as update:

            def report(iteration: int, loss: float) -> bool | None:
                update(iteration, f"iteration {iteration}, loss {loss:,.1f}")
                return watch and watch(iteration, loss)

            if settings.engine == "native":
                fitted = self._train(
                    design, scheme, corpus.sentence_starts, labels, allowed, report
                )
            elif allowed is None:
                with tempfile.TemporaryDirectory() as folder:
                    path = Path(folder, "model")
                    crfsuite.write_model(
                        path, design, corpus.sentence_starts, labels, settings, report
                    )
                    fitted = crfsuite.read_model(path, design.size, len(scheme))
            else:
                raise ValueError("partial labels need the native engine")
        self.model = Linear(scheme, extractor, *fitted)
        return self

    def _train(
        self,
        design: Design,
        scheme: Scheme,
        starts: Integers,
        labels: Integers,
        allowed: Flags | None,
        watch: Watcher,
    ) -> tuple[np.ndarray, np.ndarray]:
        settings = self.settings
        # A fully labelled first-order model has python-crfsuite's objective exactly: any label
        # may follow any other in training, and only the transitions seen there have weights.
        plain = settings.order == 1 and allowed is None
        lattice = (
            Lattice.first_order(np.ones_like(scheme.legal))
            if plain
            else lattice_of(scheme, settings.order)
        )
        if settings.all_labels:
            weighed = np.ones((design.size, len(scheme)), bool)
        elif allowed is None:
            weighed = design.counts(labels, len(scheme)) > 0
        else:
            tokens, possible = np.nonzero(allowed)
            weighed = design.counts(possible, len(scheme), tokens) > 0
        edges = np.arange(lattice.edges)
        if plain:
            edges = np.unique(lattice.follow(labels, starts))
            edges = edges[lattice.history[edges, 1] != START]
        weights = _free_weights(weighed, lattice, edges, settings.order)
        known = labels if allowed is None else allowed
        objective = Objective(lattice, design, weights, starts, known, settings.c2)
        best = chain.fit(
            objective, settings.tolerance, settings.max_iterations, self.threads, watch
        )
        log.info(
            "Fitted %d weights in %d iterations; loss %.1f.",
            len(weights),
            best.iterations,
            best.loss,
        )
        transitions = no_transitions(len(scheme), settings.order)
        steps = tuple(lattice.history.T[-transitions.ndim :])
        transitions[steps] = weights.of_edges(best.point, lattice)
        return weights.of_attributes(best.point, lattice, design.size), transitions

    def predict(
        self, corpus: Corpus, allowed: Flags | None = None, columns: Columns | None = None
    ) -> Spans:
        model, starts = self.model, corpus.sentence_starts
        scores = model.scores(corpus, columns)
        labels = chain.viterbi(model.lattice, model.edge_weights, scores, starts, allowed)
        return self.scheme.decode(labels, starts)

    def marginals(self, corpus: Corpus, columns: Columns | None = None) -> np.ndarray:
        """The probability of each of the scheme's labels at each token."""
        model = self.model
        scores = model.scores(corpus, columns)
        return chain.marginals(model.lattice, model.edge_weights, scores, corpus.sentence_starts)[0]

    def state(self) -> State:
        return State.nest({"settings": self.settings.model_dump()}, {"model": self.model.state()})

    @classmethod
    def restore(cls, state: State) -> Self:
        tagger = cls(CrfSettings.parse(state.values["settings"]))
        tagger.model = Linear.restore(state.part("model"))
        return tagger


def _free_weights(weighed: Flags, lattice: Lattice, edges: Integers, order: int) -> Weights:
    """A parameter for each weighed cell and each edge; in second order, for each pair too."""
    attribute, column = np.nonzero(weighed)
    parameter = np.arange(len(edges))
    if order == 2:
        pair = np.unique(lattice.history[edges, 1:], axis=0, return_inverse=True)[1]
        edges, parameter = np.tile(edges, 2), np.append(parameter, len(edges) + pair)
    return Weights(attribute, column, np.arange(len(column)), edges, len(column) + parameter)
