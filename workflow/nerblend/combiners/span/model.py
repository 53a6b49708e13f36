"""The combiner itself: a log-linear model of sets of candidates, in two passes."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np

from nerblend.archive import State
from nerblend.combiners.background import Background
from nerblend.combiners.base import Combiner, Outputs, Weight
from nerblend.combiners.span.adjustment import Adjustment, Prior, adjust
from nerblend.combiners.span.candidates import Candidates
from nerblend.combiners.span.evidence import Columns, group_of, vote_columns
from nerblend.combiners.span.reading import Reading, weighted_sum
from nerblend.combiners.span.reliability import vote_weights
from nerblend.corpus import Corpus, Flags, Spans
from nerblend.corpus.selection import expected_f_threshold
from nerblend.errors import InputError
from nerblend.formats.labelled import has_words

PRIOR_FILE = Path(__file__).with_name("prior.json")


class SpanCombiner(Combiner):
    """Built-in weights make it work without labels; labelled documents adjust them.

    `without` names parts to leave out, for ablations: a group of evidence, `reliability`,
    `second-pass`, `words` or `labels`.
    """

    def __init__(self, background: Background | None = None, without: tuple[str, ...] = ()) -> None:
        super().__init__("span")
        self.background, self.without = background, without
        self.prior = Prior(**json.loads(PRIOR_FILE.read_bytes()))
        self._fitted_on: tuple[Corpus, list[Spans], Reading, Columns] | None = None

    @classmethod
    def configure(
        cls, method: str, tie_order: Sequence[str], background: Background | None
    ) -> Self:
        return cls(background)

    def _fit(self, corpus: Corpus, outputs: Outputs, gold: Spans, labelled: Flags) -> None:
        candidates = Candidates.of(list(outputs.values()))
        if "reliability" in self.without:
            self.votes = np.full(len(outputs), 1 / len(outputs))
        else:
            self.votes = vote_weights(candidates.proposed)
        self.wordless = not has_words(corpus)
        reading, columns, weights = self._read(corpus, candidates)
        self._fitted_on = (corpus, list(outputs.values()), reading, columns)
        self.adjustment = Adjustment(weights, np.zeros(len(outputs)), {})
        known = labelled[candidates.spans.start]
        if known.any() and "labels" not in self.without:
            evidence = reading.evidence
            keys = {} if "words" in self.without else evidence.keys
            self.adjustment = adjust(
                weights,
                self.prior.variations,
                candidates,
                columns,
                keys,
                evidence.runs,
                known,
                gold,
            )

    def _read(
        self, corpus: Corpus, candidates: Candidates
    ) -> tuple[Reading, Columns, dict[str, float]]:
        """The evidence that the final scores rest on, and its built-in weights."""
        reading = Reading(corpus, candidates, self.background, self.votes)
        if self.wordless:
            return reading, reading.without_words(), self.prior.wordless
        if not has_words(corpus):
            raise InputError("this model needs the words, and these files hold only labels.")
        first = self._kept(reading.first_pass())
        if "second-pass" in self.without:
            return reading, first, self.prior.first
        return reading, self._kept(reading.second_pass(first, self.prior.first)), self.prior.second

    def _kept(self, columns: Columns) -> Columns:
        return {
            name: np.full(len(each), each.sum() / max(len(each), 1))
            if group_of(name) in self.without
            else each
            for name, each in columns.items()
        }

    def predict(self, corpus: Corpus, outputs: Outputs) -> Spans:
        return self.predict_with_confidence(corpus, outputs)[0]

    def predict_with_confidence(self, corpus: Corpus, outputs: Outputs) -> tuple[Spans, np.ndarray]:
        """The entities that give the best expected F, and the probability of each."""
        ordered = self.in_order(outputs)
        if self._fitted_on is not None and self._fitted_on[:2] == (corpus, ordered):
            reading, columns = self._fitted_on[2:]
        else:
            reading, columns, _ = self._read(corpus, Candidates.of(ordered))
        candidates, adjustment = reading.candidates, self.adjustment
        scores = weighted_sum(columns, adjustment.columns)
        scores += candidates.proposed @ adjustment.systems
        for name, weights in adjustment.keys.items():
            key = reading.evidence.keys[name]
            scores += np.array([weights.get(value, 0.0) for value in key.values])[key.ids]
        probability, _ = reading.selections.marginals(scores)
        chosen = reading.selections.best(probability - expected_f_threshold(probability))
        return candidates.spans.take(chosen), probability[chosen]

    def weights(self) -> list[Weight]:
        """What a system's vote adds to a candidate's score, as the votes go from none to all."""
        ends = vote_columns(np.array([0.0, 1.0]))
        whole_range = np.diff(weighted_sum(ends, self.adjustment.columns))
        weights = (whole_range * self.votes + self.adjustment.systems).tolist()
        return [(name, "all", weight) for name, weight in zip(self.systems, weights, strict=True)]

    def state(self) -> State:
        parts = {"background": self.background.state()} if self.background else {}
        columns, systems, keys = self.adjustment
        values = {"prior": self.prior, "votes": self.votes.tolist(), "wordless": self.wordless}
        return State.nest(values | {"adjustment": [columns, systems.tolist(), keys]}, parts)

    def restore(self, state: State) -> None:
        self.prior, self.votes = Prior(*state.values["prior"]), np.array(state.values["votes"])
        self.wordless = state.values["wordless"]
        columns, systems, keys = state.values["adjustment"]
        self.adjustment = Adjustment(columns, np.array(systems), keys)
        if "background" in state.values:
            self.background = Background.restored(state.part("background"))
