"""The combiner itself: a weighted vote, corrected by the text and by any labelled documents."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from nerblend.archive import State
from nerblend.combiners.background import Background
from nerblend.combiners.base import Combiner, Outputs, Weight
from nerblend.combiners.span import votes
from nerblend.combiners.span.adjustment import adjust
from nerblend.combiners.span.candidates import Candidates, Features, group_of
from nerblend.combiners.span.features import TextFeatures
from nerblend.combiners.span.parameters import Parameters
from nerblend.combiners.span.proposers import proposer_features
from nerblend.combiners.span.reliability import estimate
from nerblend.combiners.span.second_opinion import SecondOpinion
from nerblend.combiners.span.votes import (
    Reliability,
    design_effect,
    rival_features,
    share_features,
    vote_features,
    weighted_sum,
)
from nerblend.corpus import Corpus, Flags, Spans
from nerblend.corpus.selection import expected_f_threshold
from nerblend.errors import InputError
from nerblend.formats.labelled import has_words

# What an ablation can leave out: `words` are the labelled documents' lexical weights.
PARTS = (
    *("labels", "words", "reliability", "document", "corpus"),
    *("neighbours", "boundaries", "shape", "modifier", "proposers", "training", "tagger"),
)
# Cues that hold in any corpus, in log odds. The other features count only if labels say so.
TEXT_WEIGHTS = {
    "votes.bias": -0.25,
    "document.same": 1.0,
    "document.surplus": 1.0,
    "document.retyped": -1.0,
    "document.head_retyped": -1.0,
    "neighbours.pair_same": 0.5,
    "neighbours.pair_retyped": -1.0,
    "neighbours.list_retyped": -0.5,
    "boundaries.first_opens": 0.2,
    "boundaries.last_closes": 0.2,
    "boundaries.before_joins": -0.2,
    "boundaries.after_joins": -0.2,
    "shape.unbalanced": -2.0,
    "proposers.shape": 3.0,
    "proposers.context": 1.0,
    "training.same": 0.5,
    "training.retyped": -0.5,
    "training.before_joins": -0.25,
    "training.after_joins": -0.25,
    "tagger.pull": 1.0,
}
# The tagger takes its share from these. The others tell what it cannot know, and stay whole.
SHARED_WITH_TAGGER = ("votes", "document", "training")
# A short text is too little to set the threshold by, so these probabilities are added to its own.
TYPICAL_ENTITIES = np.full(20, 0.8)


@dataclass(frozen=True, eq=False)
class _Analysis:
    """One text's candidates and features. No label has a part in them."""

    corpus: Corpus
    outputs: list[Spans]
    candidates: Candidates
    text: TextFeatures
    features: Features
    parameters: Parameters


class SpanCombiner(Combiner):
    """`without` names `PARTS` to leave out."""

    def __init__(self, background: Background | None = None, without: tuple[str, ...] = ()) -> None:
        super().__init__("span")
        self.background, self.without = background, without
        self._fitted_on: _Analysis | None = None

    @classmethod
    def configure(
        cls, method: str, tie_order: Sequence[str], background: Background | None
    ) -> Self:
        return cls(background)

    def _fit(self, corpus: Corpus, outputs: Outputs, gold: Spans, labelled: Flags) -> None:
        ordered = list(outputs.values())
        self._fitted_on = on = self._if_fitted_on(corpus, ordered) or self._analyse(corpus, ordered)
        self.parameters = on.parameters
        known = labelled[on.candidates.spans.start]
        if known.any() and "labels" not in self.without:
            lexical = on.parameters.reads_words and "words" not in self.without
            keys = on.text.keys if lexical else {"type": on.text.keys["type"]}
            runs = on.text.runs if on.parameters.reads_words else np.arange(len(known))
            self.parameters = adjust(
                on.parameters, on.candidates, on.features, keys, runs, known, gold
            )

    def _if_fitted_on(self, corpus: Corpus, outputs: list[Spans]) -> _Analysis | None:
        on = self._fitted_on
        return on if on and (on.corpus, on.outputs) == (corpus, outputs) else None

    def _analyse(
        self, corpus: Corpus, outputs: list[Spans], fitted: Parameters | None = None
    ) -> _Analysis:
        candidates = Candidates.of(outputs)
        text = TextFeatures(corpus, candidates, self.background)
        if fitted:
            parameters = fitted.for_types(candidates.spans.types)
        else:
            parameters = self._unlabelled(candidates, text, has_words(corpus))
        features = vote_features(candidates, parameters.reliability)
        share = features["votes.share"]
        features |= rival_features(candidates, share)
        if parameters.reads_words:
            if not has_words(corpus):
                raise InputError("this model needs the words, and these files hold only labels.")
            first, weights = features | text.features(share, share), parameters.first_weights
            belief = candidates.probabilities(weighted_sum(first, weights))
            features |= text.features(share, belief)
            features |= proposer_features(candidates, parameters.reliability, first, weights)
            consults = fitted.tagger_share.any() if fitted else "tagger" not in self.without
            if self.background and consults:
                shared = {n: w for n, w in weights.items() if group_of(n) in SHARED_WITH_TAGGER}
                opinion = self.background.opinion(corpus)
                second = SecondOpinion(opinion, candidates, weighted_sum(features, shared))
                if not fitted:
                    parameters = replace(parameters, tagger_share=second.share())
                features |= second.features(parameters.tagger_share)
        for name in (name for name in features if group_of(name) in self.without):
            features[name] = np.full(len(share), features[name].sum() / max(len(share), 1))
        return _Analysis(corpus, outputs, candidates, text, features, parameters)

    def _unlabelled(self, candidates: Candidates, text: TextFeatures, words: bool) -> Parameters:
        reliability = estimate(candidates, text if words else None)
        if "reliability" in self.without:
            vote, silence, rule_like, correlation = reliability
            reliability = Reliability(
                1.0 * (vote > 0), 1.0 * (silence > 0), 0 * rule_like, correlation
            )
        weights = votes.WEIGHTS | (TEXT_WEIGHTS if words else {})
        return Parameters(
            candidates.spans.types,
            reliability,
            first_weights=weights,
            weights=dict(weights),
            reads_words=words,
            tagger_share=np.zeros(len(reliability.vote)),
            labelled=False,
            proposal=np.zeros(reliability.vote.shape),
            silence=np.zeros(reliability.vote.shape),
            lexicon={},
        )

    def predict(self, corpus: Corpus, outputs: Outputs) -> Spans:
        return self.predict_with_confidence(corpus, outputs)[0]

    def predict_with_confidence(self, corpus: Corpus, outputs: Outputs) -> tuple[Spans, np.ndarray]:
        """The entities that give the best expected F, and the probability of each."""
        ordered = self.in_order(outputs)
        on = self._if_fitted_on(corpus, ordered) or self._analyse(corpus, ordered, self.parameters)
        candidates = on.candidates
        parameters = self.parameters.for_types(candidates.spans.types)
        keys = on.text.keys if parameters.lexicon else {}
        probability = candidates.probabilities(parameters.scores(candidates, on.features, keys))
        gain = probability - expected_f_threshold(np.append(probability, TYPICAL_ENTITIES))
        settled = _settled(candidates, parameters, gain)
        chosen = candidates.selections.best(gain + len(gain) * settled)
        return candidates.spans.take(chosen), probability[chosen]

    def consult(self, background: Background) -> None:
        if self.background:
            self.background, self._fitted_on = background, None

    def weights(self) -> list[Weight]:
        """What a system's proposal adds to an entity's log odds when all the systems vote."""
        fitted = self.parameters
        vote, silence, _, correlation = fitted.reliability
        covers = silence > 0
        cast = (vote * covers).sum(axis=1, keepdims=True).clip(min=1e-9)
        none, whole = weighted_sum(share_features(np.array([0.0, 1.0])), fitted.weights)
        yielded = fitted.final_tagger_share[:, None] * fitted.first_weights.get("votes.support", 0)
        support = fitted.weights.get("votes.support", 0) - yielded
        slope = support / design_effect(cast, correlation[:, None]) + (whole - none) / cast
        weights = (slope * vote + fitted.proposal).tolist()
        return [
            (system, kind, weights[row][column])
            for column, system in enumerate(self.systems)
            for row, kind in enumerate(fitted.types or ("all",))
            if covers[row, column]
        ]

    def tagger_shares(self) -> dict[str, float]:
        """For each type that the training corpus's tagger knows, its share of the scores."""
        fitted = self.parameters
        rows = zip(fitted.types, fitted.tagger_share, fitted.final_tagger_share, strict=False)
        return {kind: float(share) for kind, known, share in rows if known}

    def state(self) -> State:
        from nerblend.combiners.span.saved import parameters_state

        own = parameters_state(self.parameters)
        if self.background and self.parameters.tagger_share.any():
            self.background.train()
        parts = {"background": self.background.state()} if self.background else {}
        nested = State.nest(own.values, parts)
        return replace(nested, arrays=own.arrays | nested.arrays)

    def restore(self, state: State) -> None:
        from nerblend.combiners.span.saved import parameters_from

        self.parameters = parameters_from(state, len(self.systems))
        if "background" in state.values:
            self.background = Background.restored(state.part("background"))


def _settled(candidates: Candidates, parameters: Parameters, gain: np.ndarray) -> Flags:
    """The candidates to keep whatever their scores, as no system disputes them.

    Labels can overrule that, but a type with no dispute at all is kept or judged as a whole.
    """
    kind, covers = candidates.spans.type, parameters.reliability.silence > 0
    agreed = (candidates.proposed | ~covers[kind]).all(axis=1)
    if parameters.labelled:
        agreed &= ((np.bincount(kind, ~agreed) == 0) & (np.bincount(kind, gain) > 0))[kind]
    return agreed & (candidates.overlapping.sum(axis=1) == 0)
